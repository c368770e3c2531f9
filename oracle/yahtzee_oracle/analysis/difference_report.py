"""A comparison of two rule sets, written out for people and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from yahtzee_oracle.analysis.difference import Comparison, Difference, answers
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language.tree import (
    Assign,
    Call,
    Expr,
    Read,
    Spec,
    Statement,
    When,
    statements,
    walk,
)
from yahtzee_oracle.reporting.layout import WIDTH, counted, table
from yahtzee_oracle.reporting.narration import describe, facts
from yahtzee_oracle.reporting.printable import one_line, printable


def as_json(comparison: Comparison, names: Sequence[str]) -> dict[str, object]:
    return {
        "rules": list(names),
        "verdict": comparison.verdict,
        "levels": [str(level) for level in comparison.levels],
        "dice": [
            {"count": machine.spec.dice.count, "faces": len(machine.spec.dice.faces)}
            for machine in comparison.machines
        ],
        "unshared_boxes": comparison.unshared_boxes,
        "differences": [
            {
                "rule": found.rule,
                "steps": [step.as_json() for step in found.steps],
                "replies": found.replies,
            }
            for found in comparison.differences
        ],
        "undecided": comparison.undecided,
    }


def as_text(comparison: Comparison, names: Sequence[str]) -> str:
    if not comparison.levels:
        return printable(_other_dice(comparison, names))
    unshared = [box for boxes in comparison.unshared_boxes for box in boxes]
    shared = [found for found in comparison.differences if found.rule not in unshared]
    paragraphs = [_boxes(comparison, names)] if unshared else []
    paragraphs += [_paragraph(comparison, names, found) for found in shared]
    both, levels = " and ".join(names), ", ".join(map(str, comparison.levels))
    rules = counted(len(shared), "rule")
    closing = {
        "same": f"{both} are proved to answer every move alike",
        "unknown": f"No difference between {both} was found, but that is not proved",
        "different": f"{both} differ in {'their boxes and in ' if unshared else ''}{rules}",
    }[comparison.verdict]
    closing += f" (levels compared: {levels})."
    if comparison.undecided:
        closing += f" Not decided: {', '.join(comparison.undecided)}."
    paragraphs.append(wrap(closing, WIDTH))
    return printable("\n\n".join("\n".join(lines) for lines in paragraphs))


def _other_dice(comparison: Comparison, names: Sequence[str]) -> str:
    lines = ["The dice differ, so no game can be played under both rule sets."]
    for name, machine, boxes in zip(
        names, comparison.machines, comparison.unshared_boxes, strict=True
    ):
        lines += _indented(f"{name} is played with {machine.spec.dice}.")
        lines += _indented(f"Only {name} has: {', '.join(boxes)}") if boxes else []
    closing = f"{' and '.join(names)} differ in their dice. Their other rules were not compared."
    return "\n".join([*lines, "", *wrap(closing, WIDTH)])


def _boxes(comparison: Comparison, names: Sequence[str]) -> list[str]:
    lines = ["The boxes differ, so games are compared on the boxes that both have."]
    for name, boxes in zip(names, comparison.unshared_boxes, strict=True):
        lines += _indented(f"Only {name} has: {', '.join(boxes)}") if boxes else []
    return lines


def _paragraph(comparison: Comparison, names: Sequence[str], found: Difference) -> list[str]:
    a, b = (machine.spec for machine in comparison.machines)
    cause = _cause(a, b, found)
    lines = [found.rule if cause == found.rule else f"{found.rule}, through {cause}"]
    if cause in a.rules or cause in b.rules:
        for name, spec, other in zip(names, (a, b), (b, a), strict=True):
            lines += _indented(f"{name}: {_quoted(spec, other, cause)}")
    columns = [_outcomes(machine, found) for machine in comparison.machines]
    rows = zip(map(describe, found.steps), *columns, strict=True)
    heading = "a shortest game" if found.is_shortest else "a game"
    return [*lines, "", *(f"    {line}" for line in table([[heading, *names], *rows]))]


def _quoted(spec: Spec, other: Spec, name: str) -> str:
    """The rule's sentence; for a state, also where just this rule set changes it."""
    if (rule := spec.rules.get(name)) is None:
        return "no such rule"
    words = [rule.sentence, *(f"Reading: {text}" for text in rule.readings), f"[{rule.place}]"]
    theirs = [expr.place.text for expr in _changes_to(other, name)]
    own = (str(expr.place) for expr in _changes_to(spec, name) if expr.place.text not in theirs)
    if places := ", ".join(dict.fromkeys(own)):
        words.append(f"It is changed differently at {places}.")
    return " ".join(words)


def _outcomes(machine: Machine, found: Difference) -> list[str]:
    """The total after each step, and after the last all that the two sides differ in."""
    *earlier, last = answers(machine, found.steps)
    a, b = found.replies
    keys = ["ok"] if a.get("ok") != b.get("ok") else [key for key in a if a[key] != b[key]]

    def brief(reply: Mapping[str, object]) -> str:
        return "" if "on" in reply else facts({"total": reply["total"]})

    return [*map(brief, earlier), facts({key: last[key] for key in keys})]


def _cause(a: Spec, b: Spec, found: Difference) -> str:
    """The rule itself if the two word it differently, else the nearest such rule that it uses."""

    def wording(spec: Spec, name: str) -> list[str]:
        text = spec.rules[name].place.text if name in spec.rules else ""
        return [text.removeprefix("override "), *(e.place.text for e in _changes_to(spec, name))]

    # If nothing in the rule differs, try what its reply shows, such as `points` for a box.
    one, other = found.replies
    for start in (found.rule, *(key for key in one if one[key] != other.get(key))):
        queue = [start]
        for current in queue:
            if wording(a, current) != wording(b, current):
                return current
            queue += [used for used in dict.fromkeys(_used_by(a, current)) if used not in queue]
    return found.rule


def _used_by(spec: Spec, name: str) -> Iterator[str]:
    exprs: list[Expr] = [spec.definitions[name].body] if name in spec.definitions else []
    for action in spec.actions.values():
        if action.rule.name == name:
            exprs += action.expressions
        exprs += [guard.condition for guard in action.guards if guard.rule.name == name]
    for node in (node for expr in (*exprs, *_changes_to(spec, name)) for node in walk(expr)):
        if isinstance(node, Call | Read):
            yield (node.definition if isinstance(node, Call) else node.state).rule.name


def _changes_to(spec: Spec, state: str) -> Iterator[Expr]:
    """What is assigned to a state, and when."""

    def sets_it(statement: Statement) -> bool:
        return isinstance(statement, Assign) and statement.state.rule.name == state

    for action in spec.actions.values():
        for statement in statements(action.body):
            if isinstance(statement, When) and any(map(sets_it, statements(statement.body))):
                yield statement.condition
            elif isinstance(statement, Assign) and sets_it(statement):
                yield statement.value


def _indented(text: str) -> list[str]:
    return wrap(
        one_line(text), WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
