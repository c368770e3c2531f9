"""A rule set as a rulebook in Markdown, made of the spec's own sentences."""

from collections.abc import Iterable, Iterator
from textwrap import fill

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language.tree import Call, Example, Guard, Level, Rule, Spec, walk
from yahtzee_oracle.protocol.narration import describe
from yahtzee_oracle.protocol.oracle import request_of
from yahtzee_oracle.proving.examples import examples_in_force, holds, moves_in

WIDTH = 100
TITLES = {
    Level.CARD: "The card",
    Level.GAME: "The turn",
    Level.DEVICE: "The buttons and the display",
}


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
    for row, boxes in spec.rows.items():
        blocks += [f"## {row.replace('_', ' ').capitalize()}"]
        blocks += [_items(spec.rules[box] for box in boxes)]
    for level in spec.levels:
        blocks += [f"## {TITLES[level]}", _items(_rules_of(spec, level))]
    examples = [_example(machine, example) for example in examples_in_force(machine)]
    blocks += ["## Worked examples", "\n".join(examples)] if examples else []
    theorems = [rule for rule in spec.levels.values() if rule]
    theorems += [property.rule for property in sorted(spec.properties, key=lambda p: p.level)]
    if theorems:
        blocks += ["## Theorems", "`yahtzee-spec prove` decides each of these, for every game."]
        blocks.append(_items(theorems))
    return "\n\n".join(filter(None, blocks))


def _rules_of(spec: Spec, level: Level) -> Iterator[Rule]:
    """A level's moves, each with its guards, and then the definitions that play depends on."""
    for action in spec.moves_of(level):
        yield action.rule
        yield from (guard.rule for guard in action.guards)
    in_play = _definitions_in_play(spec)
    for name, definition in spec.definitions.items():
        is_here = max(definition.body.level, Level.CARD) == level
        if is_here and name in in_play and name not in spec.boxes:
            yield definition.rule


def _definitions_in_play(spec: Spec) -> set[str]:
    """Leaves out those that only theorems use."""
    exprs = [*spec.observed.values(), *(e for a in spec.actions.values() for e in a.expressions)]
    found: set[str] = set()
    for expr in exprs:
        for node in walk(expr):
            if isinstance(node, Call) and node.definition.rule.name not in found:
                found.add(node.definition.rule.name)
                exprs.append(node.definition.body)
    return found


def _example(machine: Machine, example: Example) -> str:
    moves = ", ".join(describe(request_of(machine, move)) for move in moves_in(machine, example))
    outcome = example.outcome
    if isinstance(outcome, Guard):
        ending = f"the last is refused by `{outcome.rule.name}`."
    else:
        ending = f"then `{outcome.place.text}`."
    warning = "" if holds(machine, example) else " **This does not hold.**"
    return _item(f"{moves.capitalize()}: {ending}{warning}")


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
