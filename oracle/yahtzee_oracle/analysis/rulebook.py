"""A rule set as a rulebook in Markdown, made of the spec's own sentences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.oracle import step_of
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import Call, Example, Guard, Level, Rule, Spec, walk
from yahtzee_oracle.proving.examples import examples_in_force, holds, moves_in
from yahtzee_oracle.reporting.layout import wrapped
from yahtzee_oracle.reporting.narration import describe
from yahtzee_oracle.reporting.printable import markdown

HEADING = re.compile(r"^# ---- (.*\S)", re.MULTILINE)
# A line must not be broken inside `code`, or before what would start a list or a heading.
UNBREAKABLE = re.compile(r"\\.|(`+).+?(?<!`)\1(?!`)| (?=[-+#=]|\d+[.)](?: |$))")
THEOREMS = {
    "proved": ("Theorems", "`yahtzee-spec prove` proves each of these, for every game."),
    "refuted": (
        "Refuted statements",
        "These are stated as theorems, but are **false** under these rules."
        " `yahtzee-spec prove` shows why.",
    ),
    "unknown": (
        "Undecided statements",
        "These are stated as theorems, but are neither proved nor refuted so far.",
    ),
}


def rulebook(machine: Machine, verdicts: Mapping[str, str] | None = None) -> str:
    """A theorem is called one only if its verdict is "proved"."""
    spec = machine.spec
    files = ", ".join(markdown(f"`{source.name}`") for source in reversed(spec.sources))
    blocks = [
        f"# {markdown(f'The rules of `{spec.name}`')}",
        _paragraph(markdown(spec.description)),
    ]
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
        blocks += [f"## {markdown(title)}", "\n".join(items)]
    stated = [rule for rule in spec.levels.values() if rule]
    stated += [property.rule for property in sorted(spec.properties, key=lambda p: p.level)]
    for verdict, (title, introduction) in THEOREMS.items():
        if rules := [r for r in stated if (verdicts or {}).get(r.name, "unknown") == verdict]:
            mark = "" if verdict == "proved" else f" (**{verdict}**)"
            blocks += [f"## {title}", _paragraph(introduction), _items(rules, mark)]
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
    moves = ", ".join(describe(step_of(machine, move)) for move in moves_in(machine, example))
    outcome = example.outcome
    if isinstance(outcome, Guard):
        ending = f"the last is refused by `{outcome.rule.name}`."
    else:
        ending = markdown(f"then `{' '.join(outcome.place.text.split())}`.")
    warning = "" if holds(machine, example) else " **This does not hold.**"
    return _item(f"*Example:* {moves}; {ending}{warning}")


def _items(rules: Iterable[Rule], mark: str = "") -> str:
    lines = []
    for rule in rules:
        lines.append(_item(f"`{rule.name}`{mark}: {markdown(rule.sentence)}"))
        lines += [_item(f"*Reading:* {markdown(reading)}", "  ") for reading in rule.readings]
    return "\n".join(lines)


def _item(text: str, indent: str = "") -> str:
    return _paragraph(text, f"{indent}- ")


def _paragraph(text: str, bullet: str = "") -> str:
    joined = UNBREAKABLE.sub(lambda match: match[0].replace(" ", "\0"), text)
    return wrapped(bullet + joined, hanging=" " * len(bullet)).replace("\0", " ")
