"""What a check should reach: both sides of each condition and boundary of the card's rules.

A condition counts only where it decides the outcome: the rest of its `and` holds, the rest of its
`or` does not, and its branch is the one taken.
"""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from yahtzee_oracle.conformance.rewriting import inlined
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import (
    Allowed,
    Assign,
    Call,
    Cases,
    Constant,
    Expr,
    Index,
    Level,
    Local,
    Operation,
    Read,
    Spec,
    Statement,
    When,
)
from yahtzee_oracle.language.types import BOOL, Range
from yahtzee_oracle.protocol.messages import OBSERVATIONS

Context = tuple[Expr, ...]

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# A number that the card keeps is aimed at each of its values, if it has no more than these.
FEW_VALUES = 20


class Goals(NamedTuple):
    of_entries: list[Expr]
    """Conditions on a card and on the `dice` and `box` of the entry that is tried on it."""
    of_cards: list[Expr]
    boundaries: list[Expr]
    """Those of `of_cards` that lie on or beside a boundary."""
    extremes: list[Expr]
    """The games that the rule set's theorems say exist, such as that with the highest total."""


def goals_of(spec: Spec) -> Goals:
    enter = spec.actions["enter"]
    guards = [guard.condition for guard in enter.guards]
    of_entries = [
        goal
        for guard in enter.guards
        if guard.checked
        for goal in _within(guard.condition, tuple(g for g in guards if g is not guard.condition))
    ]
    of_entries += _of_statements(enter.body, (build.move(enter),))
    shown = [goal for name in OBSERVATIONS for goal in _within(spec.observed[name], ())]
    boundaries = [goal for goal in shown if _is_equation(goal[-1])]
    return Goals(
        _distinct(of_entries),
        _distinct([*shown, *_values_of_counters(spec)]),
        _distinct(boundaries),
        list(_extremes(spec)),
    )


def _of_statements(body: Iterable[Statement], context: Context) -> Iterator[Context]:
    for statement in body:
        if isinstance(statement, When):
            yield from _within(statement.condition, context)
            yield from _of_statements(statement.body, (*context, statement.condition))
        elif isinstance(statement, Assign):
            yield from _within(statement.value, context)


def _within(expr: Expr, context: Context) -> Iterator[Context]:
    """Each goal, as the conditions that must all hold."""
    if isinstance(expr, Call) and expr.definition.body.level > Level.SCORE:
        yield from _within(inlined(expr), context)
        return
    if expr.type == BOOL and not isinstance(expr, Constant):
        yield (*context, expr)
        yield (*context, build.negation(expr))
    # What depends on the dice and the box alone is swept whole.
    if expr.level > Level.SCORE:
        yield from ((*context, side) for side in _sides_of_boundary(expr))
        for part, needed in _deciding_parts(expr):
            yield from _within(part, (*context, *needed))


def _deciding_parts(expr: Expr) -> Iterator[tuple[Expr, Context]]:
    match expr:
        case Operation(operator="and" | "or" as operator, operands=operands):
            for part in operands:
                others = [other for other in operands if other is not part]
                yield part, tuple(others if operator == "and" else map(build.negation, others))
        case Operation(operator="implies", operands=(premise, conclusion)):
            yield premise, (build.negation(conclusion),)
            yield conclusion, (premise,)
        case Cases(arms=arms, otherwise=otherwise):
            passed: Context = ()
            for test, value in arms:
                yield test, passed
                yield value, (*passed, test)
                passed += (build.negation(test),)
            yield otherwise, passed
        case Operation() | Index() | Call():
            yield from ((child, ()) for child in expr.children)


def _sides_of_boundary(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Operation) and expr.operator in COMPARISONS:
        left, right = expr.operands
        if isinstance(left.type, Range) and isinstance(right.type, Range):
            for step in (-1, 0, 1):
                if left.type.low - right.type.high <= step <= left.type.high - right.type.low:
                    beside = build.arithmetic(
                        "+", [right, build.number(step, expr.place)], expr.place
                    )
                    yield build.condition("==", (left, beside), expr.place)


def _is_equation(expr: Expr) -> bool:
    return isinstance(expr, Operation) and expr.operator == "=="


def _values_of_counters(spec: Spec) -> Iterator[Context]:
    for state in spec.states_of(Level.CARD):
        type, place = state.type, state.rule.place
        if isinstance(type, Range) and type.high - type.low < FEW_VALUES:
            for value in range(type.low, type.high + 1):
                sides = (build.read(state, place), build.number(value, place))
                yield (build.condition("==", sides, place),)


def _extremes(spec: Spec) -> Iterator[Expr]:
    for theorem in spec.properties:
        place = theorem.rule.place
        if theorem.level == Level.CARD and theorem.measure is not None and not theorem.parameters:
            at_bound = build.condition(
                "==", (theorem.measure, build.number(theorem.bound, place)), place
            )
            yield build.condition("and", (theorem.condition, at_bound), place)


def _distinct(goals: Iterable[Context]) -> list[Expr]:
    # Cheap conditions come first, as most goals fail at once.
    found = {frozenset(map(_shape, goal)): goal for goal in goals}
    return [
        build.condition("and", sorted(goal, key=_cost), goal[-1].place) for goal in found.values()
    ]


def _cost(expr: Expr) -> tuple[bool, Level]:
    return isinstance(expr, Allowed), expr.level


def _shape(expr: Expr) -> Hashable:
    """Equal for two expressions that say the same in the same way."""
    own: Hashable = None
    match expr:
        case Operation(operator="not", operands=(Operation(operator="not", operands=(twice,)),)):
            return _shape(twice)
        case Constant(value=own) | Local(name=own) | Read(state=own) | Operation(operator=own):
            pass
        case Call(definition=own) | Allowed(action=own):
            pass
    return type(expr).__name__, own, tuple(map(_shape, expr.children))
