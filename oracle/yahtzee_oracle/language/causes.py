"""Moves an error in an inherited rule to the change that caused it, in the user's own file."""

import re
from dataclasses import replace

from yahtzee_oracle.language import files
from yahtzee_oracle.language.dice import COUNTED
from yahtzee_oracle.language.merge import Merged
from yahtzee_oracle.language.names import Resolver
from yahtzee_oracle.language.parser import parse
from yahtzee_oracle.language.properties import property_from
from yahtzee_oracle.language.source import Place, RuleError, Source


def at_its_cause(error: RuleError, merged: Merged, sources: list[Source]) -> RuleError:
    later = sources[sources.index(error.place.source) + 1 :]
    for name in re.findall(r"\w+", error.place.text):
        found = merged.declarations.get(name)
        place = found.rule.place if found else merged.withdrawn.get(name)
        if place and place.source in later and name not in COUNTED:
            if found:
                problem = f"this `{name}` does not fit its use at {error.place}: {error.problem}"
                fix = "Keep the parameters and the kind of value, or override that rule too."
            else:
                problem = f"`{name}` is withdrawn, but the rule at {error.place} needs it"
                fix = "Override or withdraw that rule too."
            return RuleError(place, problem, fix)
    for name in COUNTED:
        place = merged.declarations[name].rule.place
        if place.source not in later:
            continue
        if error.place == merged.declarations["Die"].rule.place:  # Together they are too many.
            return RuleError(place, error.problem, error.fix)
        if misfits := _misfits(merged, sources[0], place):
            return RuleError(
                place,
                f"these dice do not suit the inherited {', '.join(misfits)}."
                f" At {error.place}, {error.problem}",
                "Override those rules, or withdraw them and leave their boxes out of an"
                " `override row`.\nOr start from `extends card, turn` with boxes of your own,"
                " as the rule set `crag` does.",
            )
    return _not_inherited(error, sources) or error


def _not_inherited(error: RuleError, sources: list[Source]) -> RuleError | None:
    """For an unknown name that the usual rule sets have."""
    name = error.place.text
    if not error.problem.endswith("is not known"):
        return None
    if name == "upper_row" and error.place.source != sources[-1]:
        return RuleError(
            Place(sources[-1], 0, 0),
            "there is no row `upper_row`, whose boxes make the Sub-Total",
            "Give the first row that name, as in `row upper_row = ones, twos`.",
        )
    for file in files.with_ancestors(files.source_at(files.shipped_path("plain"))):
        if re.search(rf"^def {name}\b", (source := file.place.source).text, re.MULTILINE):
            parent = "plain" if source.name.endswith("plain.rules") else "card, turn"
            fix = f"It is declared in {source.name}. Copy it, or write `extends {parent}`."
            return RuleError(error.place, error.problem, fix)
    return None


def _misfits(merged: Merged, basics: Source, start: Place) -> list[str]:
    """The rules that make sense with the usual dice, and not with those chosen."""
    usual = Merged()
    usual.add_file(parse(basics))
    types = {name: usual.declarations[name] for name in COUNTED}
    before = _faulty(replace(merged, declarations=merged.declarations | types), start)
    return [f"`{name}`" for name in _faulty(merged, start) if name not in before]


def _faulty(merged: Merged, start: Place) -> list[str]:
    """The declarations that have a mistake in their own text."""
    names, places = Resolver(merged, start), []
    for declaration in merged.of_kind("state", "box", "def", "action", "invariant", "theorem"):
        names.written_out = 0
        try:
            if declaration.kind in ("invariant", "theorem"):
                property_from(names, declaration)
            else:
                names.checked(declaration)
        except RuleError as error:
            places.append(error.place)
    return [
        name
        for name, declaration in merged.declarations.items()
        if any(_contains(declaration.rule.place, place) for place in places)
    ]


def _contains(outer: Place, inner: Place) -> bool:
    return outer.source == inner.source and outer.start <= inner.start < outer.end
