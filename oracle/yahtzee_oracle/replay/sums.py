"""What a row such as `Bonus` or `Upper total` adds up, as `spellings.toml` gives it."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeAlias

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.language.tree import Assign, Call, Expr, Read, Spec, State, When, statements
from yahtzee_oracle.records.spellings import spellings_file

# Each part is a sign and the name of a quantity.
Formula: TypeAlias = tuple[tuple[int, str], ...]
_SUMS_OF_BOXES = ("total", "box_points", "upper_subtotal")


@cache
def meanings(kind: str, is_zero: bool = False) -> tuple[Formula, ...]:
    """The usual meaning first."""
    texts = spellings_file()["sums"].get(kind, [kind])
    # `Bonus 0` would be true of some bonus or other on nearly any card.
    texts = texts[:1] if is_zero and kind == "bonus" else texts
    parts = (re.findall(r"([+-]?)\s*(\w+)", text) for text in texts)
    return tuple(tuple((-1 if sign == "-" else 1, name) for sign, name in each) for each in parts)


def quantities(spec: Spec, evaluate: Callable[[Expr], Any]) -> dict[str, Any]:
    """What formulas are made of, as numbers or as a solver's terms."""
    named = {name: spec.observed[name] for name in (*_SUMS_OF_BOXES, "bonuses")} | dict(
        spec.bonus_parts
    )
    return {name: evaluate(expr) for name, expr in named.items()}


def quantities_at(machine: Machine, position: Position) -> dict[str, int]:
    return quantities(machine.spec, lambda expr: machine.function(expr)(position))


def value_of(formula: Formula, known: Mapping[str, Any]) -> Any:
    return terms.linear((sign, known.get(name, 0)) for sign, name in formula)


def meant(kind: str, known: Mapping[str, int], stated: int) -> Formula:
    """Of a sum that is wrong. A subtotal has no usual meaning, so the nearest is taken."""
    choices = meanings(kind) if kind == "subtotal" else meanings(kind)[:1]
    return min(choices, key=lambda formula: abs(value_of(formula, known) - stated))


def adds_up_boxes(kind: str) -> bool:
    """As a total does, and a bonus does not."""
    return any(name in _SUMS_OF_BOXES for _, name in meanings(kind)[0])


def name_of(kind: str) -> str:
    """What a finding calls a sum of this kind."""
    [(_, first), *others] = meanings(kind)[0]
    return kind if others or kind == "subtotal" else first


def rule_of_sum(machine: Machine, kind: str, position: Position, stated: int) -> str:
    """The rule that best explains why the sum is not what it is on this card."""
    spec, known = machine.spec, quantities_at(machine, position)
    formula = meant(kind, known, stated)
    error = stated - value_of(formula, known)
    for name in spec.bonus_parts:
        without = known | {name: 0, "total": known["total"] - known[name]}
        if known[name] and error < 0 and value_of(formula, without) == stated:
            return name
    for state, rule in _counters(spec).items():
        slot = spec.states.index(state)
        for count in range(len(spec.boxes) + 1):
            other = (*position[:slot], count, *position[slot + 1 :])
            if value_of(formula, quantities_at(machine, other)) == stated:
                return rule
    [(_, first), *others] = formula
    return first if first in spec.rules and not others else "total"


def _counters(spec: Spec) -> dict[State, str]:
    """Each number on the card that an entry changes under a named condition, with that name."""
    return {
        write.state: block.condition.definition.rule.name
        for block in statements(spec.actions["enter"].body)
        if isinstance(block, When) and isinstance(block.condition, Call)
        for write in block.body
        if isinstance(write, Assign) and write.position is None
    }


def with_points(machine: Machine, position: Position, points: Mapping[int, int]) -> Position:
    """The card as the sheet has it, with other points in some boxes."""
    score = machine.spec.observed["score"]
    if not points or not isinstance(score, Read):
        return position
    slot = machine.spec.states.index(score.state)
    written = tuple(points.get(box, right) for box, right in enumerate(position[slot]))
    return (*position[:slot], written, *position[slot + 1 :])
