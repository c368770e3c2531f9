"""From a name or a path to a checked `Spec`, and from a claim's text to a `Property`."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language import build, files, interface, limits
from yahtzee_oracle.language.causes import at_its_cause
from yahtzee_oracle.language.expressions import Scope
from yahtzee_oracle.language.merge import Merged, comment_above
from yahtzee_oracle.language.names import Resolver
from yahtzee_oracle.language.parser import Syntax, parse
from yahtzee_oracle.language.properties import examples_from, property_from, summary_from
from yahtzee_oracle.language.requirements import NUMBER, stay_within
from yahtzee_oracle.language.source import Place, RuleError, Source
from yahtzee_oracle.language.tree import (
    Action,
    Definition,
    Expr,
    Level,
    Property,
    Rule,
    Spec,
)
from yahtzee_oracle.language.types import BOOL, Type, describe, join


def load_spec(name_or_path: str | Path) -> Spec:
    return spec_from(files.source_at(files.find(name_or_path)))


def spec_from(*sources: Source, play_only: bool = False) -> Spec:
    """The rule set of these files, each laid over those before it. The last gives its name.

    `play_only` is quicker, for files that are known to be sound. It leaves out the theorems, the
    examples, the summary and the definitions that play does not use.
    """
    parsed = files.with_ancestors(*sources)
    merged = _merged(parsed)
    try:
        names = Resolver(merged, Place(parsed[-1].place.source, 0, 0))
        return _played(names, parsed) if play_only else _whole(names, parsed)
    except RuleError as error:
        raise at_its_cause(error, merged, [file.place.source for file in parsed]) from None


def _merged(parsed: list[Syntax]) -> Merged:
    merged = Merged()
    for file in parsed:
        merged.add_file(file)
    return merged


def _whole(names: Resolver, parsed: list[Syntax]) -> Spec:
    spec, of_kind = _played(names, parsed, "type", "def"), names.merged.of_kind
    return replace(
        spec,
        properties=tuple(property_from(names, found) for found in of_kind("invariant", "theorem")),
        examples=tuple(examples_from(names, spec.sources[-1])),
        summary=next((summary_from(names, found) for found in of_kind("summary")), None),
    )


def _played(names: Resolver, parsed: list[Syntax], *even_if_unused: str) -> Spec:
    own, merged = parsed[-1], names.merged
    start = Place(own.place.source, 0, 0)
    names.add_last_guards()
    for declaration in merged.of_kind("state", "box", "action", *even_if_unused):
        names.checked(declaration)
    actions = names.checked_so_far("action")
    observed = _check_interface(names, actions, start)
    heading = [part.place for part in own.parts if part.kind == "extends"]
    return Spec(
        name=Path(start.source.name).stem,
        description=comment_above(heading[0]) if heading else "",
        sources=tuple(file.place.source for file in parsed),
        box_type=names.box_type,
        rows=names.rows,
        levels=dict(sorted(merged.levels.items())),
        states=tuple(names.checked_so_far("state").values()),
        definitions=names.checked_so_far("box", "def"),
        actions=actions,
        observed=observed,
        properties=(),
        examples=(),
        summary=None,
    )


def claim_from(spec: Spec, text: str) -> Property:
    if len(text) > limits.FILE_BYTES:
        raise InputError(f"the claim is longer than the limit of {limits.FILE_BYTES:,} characters")
    syntax = parse(Source("claim", text), "claim")
    names = Resolver(_merged(files.with_ancestors(*spec.sources)), syntax.place)
    names.adopt(spec)
    condition = Scope(names, {}).check(syntax.parts[0], BOOL)
    rule = Rule(text, "", (), syntax.place)
    return Property(rule, "always", (), condition, max(Level.CARD, condition.level))


def _check_interface(names: Resolver, actions: dict[str, Action], start: Place) -> dict[str, Expr]:
    levels = [level for level in Level if Level.CARD <= level <= max(names.merged.levels)]
    for level in levels:
        if level not in names.merged.levels:
            raise RuleError(start, f"the level `{level}` is missing", "Add `extends turn`.")
    by_level = interface.moves(names.box_type, names.dice, names.throw_type)
    moves = {name: (level, by_level[level][name]) for level in levels for name in by_level[level]}
    for name in actions.keys() - moves.keys():
        raise RuleError(
            actions[name].rule.place,
            f"`{name}` is not a move that a player can make",
            f"Use `extend action` on one of: {', '.join(moves)}.",
        )
    for name, (level, parameters) in moves.items():
        _check_signature(names, "action", name, parameters, level, start)
    wanted = interface.entry(names.box_type, names.dice, names.throw_type)
    points = _check_signature(names, "def", "points", wanted, Level.CARD, start)
    _check_result(cast(Definition, points).body, NUMBER, "points", Level.CARD)

    observed = {}
    for level in levels:
        for name, type in interface.observed(names.box_type, names.dice)[level].items():
            found = names.merged.declarations.get(name)
            if found and found.kind == "state":
                expr: Expr = build.read(names.checked(found), found.rule.place)
            else:
                definition = cast(
                    Definition, _check_signature(names, "def", name, {}, level, start)
                )
                expr = build.call(definition, (), definition.rule.place)
            _check_result(expr, type, name, level)
            observed[name] = expr
    return observed


def _check_signature(
    names: Resolver, kind: str, name: str, parameters: dict[str, Type], level: Level, start: Place
) -> Action | Definition:
    listed = ", ".join(f"{parameter}: {type}" for parameter, type in parameters.items())
    heading = f"{kind} {name}({listed})" if listed else f"{kind} {name}"
    found = names.merged.declarations.get(name)
    if found and found.kind == kind:
        item: Action | Definition = names.checked(found)
        given = [(parameter.name, parameter.type) for parameter in item.parameters]
        if given == list(parameters.items()) and (kind == "def" or found.level == level):
            return item
    raise RuleError(
        found.rule.place if found else names.merged.withdrawn.get(name, start),
        f"the level `{level}` needs `{heading}`",
        "Declare it just so, or inherit it: `extends card, turn` brings the card and the turn.",
    )


def _check_result(expr: Expr, wanted: Type, name: str, level: Level) -> None:
    if join(expr.type, wanted) is None:
        problem = f"`{name}` is {describe(expr.type)}, but must be {describe(wanted)}"
        raise RuleError(expr.place, problem, "Give this another name.")
    stay_within(expr, level, f"`{name}`", f"Use only the state of the level `{level}`.")
