"""A rule set as a rulebook in Markdown, made of the spec's own sentences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from textwrap import fill

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import Call, Example, Guard, Level, Rule, Spec, walk
from yahtzee_oracle.protocol.narration import WIDTH, describe
from yahtzee_oracle.protocol.oracle import request_of
from yahtzee_oracle.proving.examples import examples_in_force, holds, moves_in

HEADING = re.compile(r"^# ---- (.*\S)", re.MULTILINE)


def rulebook(machine: Machine) -> str:
    spec = machine.spec
    files = ", ".join(f"`{source.name}`" for source in reversed(spec.sources))
    blocks = [f"# The rules of `{spec.name}`", _paragraph(spec.description)]
    blocks.append(
        _paragraph(
            f"`yahtzee-spec rules` makes this page from {files}. A *reading* settles something that"
            " the game's own manual leaves open."
        )
    )
    sections: defaultdict[str, list[str]] = defaultdict(list)
    for title, rule in _rules_by_section(spec):
        sections[title].append(_items([rule]))
    for example in examples_in_force(machine):
        sections[_heading_above(example.place)].append(_example(machine, example))
    for title, items in sections.items():
        blocks += [f"## {title}", "\n".join(items)]
    theorems = [rule for rule in spec.levels.values() if rule]
    theorems += [property.rule for property in sorted(spec.properties, key=lambda p: p.level)]
    if theorems:
        blocks += ["## Theorems", "`yahtzee-spec prove` decides each of these, for every game."]
        blocks.append(_items(theorems))
    return "\n\n".join(filter(None, blocks))


def _rules_by_section(spec: Spec) -> Iterator[tuple[str, Rule]]:
    """The boxes, row by row. Then the rest as the files have it, but with the device last."""
    for row, boxes in spec.rows.items():
        yield from ((f"The {row.replace('_', ' ')}", spec.rules[box]) for box in boxes)
    rules = [spec.rules[name] for name in _definitions_in_play(spec) if name not in spec.boxes]
    for action in spec.actions.values():
        rules += [action.rule, *(guard.rule for guard in action.guards)]
    device = spec.levels.get(Level.DEVICE)
    files = sorted(spec.sources, key=lambda file: bool(device and device.place.source is file))
    for rule in sorted(rules, key=lambda rule: (files.index(rule.place.source), rule.place.start)):
        yield _heading_above(rule.place), rule


def _heading_above(place: Place) -> str:
    headings: list[str] = HEADING.findall(place.source.text, 0, place.start)
    return headings[-1] if headings else f"From `{place.source.name}`"


def _definitions_in_play(spec: Spec) -> set[str]:
    """Leaves out those that only theorems use."""
    exprs = [*spec.observed.values(), *(e for a in spec.actions.values() for e in a.expressions)]
    found: set[str] = set()
    for expr in exprs:
        for node in walk(expr):
            if isinstance(node, Call) and node.definition.rule.name not in found:
                found.add(node.definition.rule.name)
                exprs.append(node.definition.body)
    return found & spec.rules.keys()


def _example(machine: Machine, example: Example) -> str:
    moves = ", ".join(describe(request_of(machine, move)) for move in moves_in(machine, example))
    outcome = example.outcome
    if isinstance(outcome, Guard):
        ending = f"the last is refused by `{outcome.rule.name}`."
    else:
        ending = f"then `{outcome.place.text}`."
    warning = "" if holds(machine, example) else " **This does not hold.**"
    return _item(f"*Example:* {moves}; {ending}{warning}")


def _items(rules: Iterable[Rule]) -> str:
    lines = []
    for rule in rules:
        lines.append(_item(f"`{rule.name}`: {rule.sentence}"))
        lines += [_item(f"*Reading:* {reading}", "  ") for reading in rule.readings]
    return "\n".join(lines)


def _item(text: str, indent: str = "") -> str:
    return _paragraph(text, f"{indent}- ")


def _paragraph(text: str, bullet: str = "") -> str:
    hanging = " " * len(bullet)
    return fill(
        text, WIDTH, initial_indent=bullet, subsequent_indent=hanging, break_on_hyphens=False
    )
