"""Makes mutants of a rule set: its text, with one small change to a rule that play depends on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from yahtzee_oracle.language import files
from yahtzee_oracle.language.load import spec_from
from yahtzee_oracle.language.merge import Merged
from yahtzee_oracle.language.parser import Syntax
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import Level, Spec

COMPARISONS = {
    "<": ("<=", ">"),
    "<=": ("<", "=="),
    ">": (">=", "<"),
    ">=": (">", "=="),
    "==": ("!=", "<=", ">="),
    "!=": ("==", "<", ">"),
}
OPPOSITES = {"+": "-", "-": "+", "*": "+", "min": "max", "max": "min", "any": "all", "all": "any"}
JUNCTIONS = {"conjunction": (" and ", " or "), "disjunction": (" or ", " and ")}

Change = tuple[str, Syntax, str]


class Mutant(NamedTuple):
    kind: str
    rule: str
    level: Level
    place: Place
    text: str
    """What stands in the place instead."""

    def __str__(self) -> str:
        place = self.place
        return f"{place}:{place.column} {self.rule}: `{place.text}` -> `{self.text}`"


def applied(spec: Spec, mutants: Iterable[Mutant]) -> Spec:
    """Raises `RuleError` if a change makes no sense, such as six dice alike."""
    texts = {source: source.text for source in spec.sources}
    for mutant in sorted(mutants, key=lambda mutant: -mutant.place.start):
        source, start, end = mutant.place.source, mutant.place.start, mutant.place.end
        texts[source] = texts[source][:start] + mutant.text + texts[source][end:]
    return spec_from(*(replace(source, text=text) for source, text in texts.items()))


def mutants_of(spec: Spec) -> list[Mutant]:
    merged = Merged()
    for file in files.with_ancestors(*spec.sources):
        merged.add_file(file)
    in_force = {guard.syntax for guard in merged.of_kind("require")}
    waiting = [*spec.actions, *spec.observed, *spec.boxes, "points"]
    seen, found = set(), {}
    while waiting:
        name = waiting.pop(0)
        declaration = merged.declarations.get(name)
        if name in seen or not declaration or name not in spec.rules:
            continue
        seen.add(name)
        definition = spec.definitions.get(name)
        level = definition.body.level if definition else declaration.level
        # The last part is a body or a first value. Those before it declare names and ranges.
        bodies = [whole.parts[-1] for whole in (declaration.syntax, *declaration.extensions)]
        for body in bodies + merged.last_guards * (name == "enter"):
            for node in _played(body, in_force):
                waiting += [node.text] if node.kind == "NAME" else []
                for kind, part, text in _changes(node):
                    rule = _guard_around(part.place, merged) or name
                    mutant = Mutant(kind, rule, level, part.place, text)
                    found.setdefault((part.place, text), mutant)
    return list(found.values())


def _guard_around(place: Place, merged: Merged) -> str | None:
    for guard in merged.of_kind("require"):
        around = guard.syntax.place
        if around.source == place.source and around.start <= place.start < around.end:
            return guard.rule.name
    return None


def _played(node: Syntax, guards_in_force: set[Syntax]) -> Iterator[Syntax]:
    parts = node.parts
    if node.kind == "require":
        if node not in guards_in_force or "unchecked" in parts[0].text:
            return
        parts = parts[-1:]
    yield node
    for part in filter(None, parts):
        yield from _played(part, guards_in_force)


def _changes(node: Syntax) -> Iterator[Change]:
    """Each change to this node itself: its kind, the part that goes, and the text that comes."""
    parts = node.parts
    match node.kind:
        case "INT":
            beside = (int(node.text) + step for step in (1, -1))
            yield from (("constant", node, str(number)) for number in beside)
        case "TRUE" | "FALSE":
            yield "constant", node, "false" if node.kind == "TRUE" else "true"
        case "COMPARE":
            yield from (("comparison", node, other) for other in COMPARISONS[node.text])
        case "PLUS" | "MINUS" | "TIMES" | "NAME" if node.text in OPPOSITES:
            yield "operator", node, OPPOSITES[node.text]
        case "conjunction" | "disjunction":
            own, other = JUNCTIONS[node.kind]
            yield "operator", node, other.join(map(_closed, parts))
            for rest in _all_but_one([_closed(part) for part in parts]):
                yield "dropped condition", node, own.join(rest)
        case "choices":
            for rest in _all_but_one([part.text for part in parts]):
                yield "dropped condition", node, f"({', '.join(rest)})"
        case "implies":
            yield "dropped condition", parts[0], "true"
        case "negate":
            yield "dropped condition", node, _closed(parts[0])
        case "fold" if parts[4]:
            yield "dropped condition", parts[4], "true"
        case "when":
            yield "dropped condition", parts[0], "true"
            yield "swapped branches", parts[0], f"not {_closed(parts[0])}"
        case "cases":
            for test in parts[1::2]:
                yield from (("dropped condition", test, truth) for truth in ("true", "false"))
                yield "swapped branches", test, f"not {_closed(test)}"
        case "sum":
            yield "dropped term", parts[0], "0"
            yield from (("dropped term", term, "0") for term in parts[2::2])
        case "require":
            yield "dropped guard", parts[-1], "true"
        case "assign" | "do" | "reset":
            yield "dropped statement", node, ""


def _closed(node: Syntax) -> str:
    return f"({node.text})"


def _all_but_one(texts: list[str]) -> Iterator[list[str]]:
    return (texts[:at] + texts[at + 1 :] for at in range(len(texts)))
