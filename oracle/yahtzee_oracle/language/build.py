"""Makes tree nodes from operands that are known to fit, and works out their types."""

import operator
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import cast

from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import (
    Action,
    After,
    Allowed,
    Call,
    Cases,
    Constant,
    Definition,
    Expr,
    Index,
    Operation,
    Operator,
    Read,
    State,
)
from yahtzee_oracle.language.types import BOOL, Map, Range, Snapshot, Type, join


def number(value: int, place: Place) -> Constant:
    return Constant(Range(value, value), place, value)


def truth(value: bool, place: Place) -> Constant:
    return Constant(BOOL, place, value)


def condition(op: Operator, operands: Iterable[Expr], place: Place) -> Operation:
    return Operation(BOOL, place, op, tuple(operands))


def negation(expr: Expr) -> Operation:
    return condition("not", [expr], expr.place)


def equal(a: Expr, b: Expr) -> Operation:
    return condition("==", (a, b), a.place)


def arithmetic(op: Operator, operands: Sequence[Expr], place: Place) -> Operation:
    ranges = [cast(Range, operand.type) for operand in operands]
    lows, highs = [r.low for r in ranges], [r.high for r in ranges]
    match op:
        case "+":
            ends = [sum(lows), sum(highs)]
        case "negative":
            ends = [-highs[0], -lows[0]]
        case "min" | "max":
            pick = min if op == "min" else max
            ends = [pick(lows), pick(highs)]
        case "%":
            ends = [0, highs[1] - 1]
        case _:
            apply = operator.mul if op == "*" else operator.floordiv
            ends = [apply(a, b) for a in (lows[0], highs[0]) for b in (lows[1], highs[1])]
    return Operation(Range(min(ends), max(ends)), place, op, tuple(operands))


def showing(dice: Expr, face: Expr, place: Place) -> Operation:
    return Operation(Range(0, cast(Map, dice.type).key.high), place, "showing", (dice, face))


def common_type(exprs: Iterable[Expr]) -> Type:
    return reduce(lambda a, b: join(a, b) or a, (expr.type for expr in exprs))


def cases(arms: Sequence[tuple[Expr, Expr]], otherwise: Expr, place: Place) -> Expr:
    if not arms:
        return otherwise
    type = common_type([*(value for _, value in arms), otherwise])
    return Cases(type, place, tuple(arms), otherwise)


def clamped(value: Expr, within: Range) -> Expr:
    """The nearest number to the value that is within the range."""
    place = value.place
    capped = arithmetic("min", [value, number(within.high, place)], place)
    return arithmetic("max", [capped, number(within.low, place)], place)


def position(map_type: Map, key: Expr) -> Expr:
    """Where a key's entry stands in a map."""
    low, place = map_type.key.low, key.place
    if not isinstance(map_type.key, Range):
        return key
    if isinstance(key, Constant):
        return number(cast(int, key.value) - low, place)
    # The key's type rests on declared ranges, which may turn out false. Stay in the map anyway.
    return arithmetic("+", [clamped(key, map_type.key), number(-low, place)], place)


def index(map: Expr, key: Expr, place: Place) -> Index:
    map_type = cast(Map, map.type)
    return Index(map_type.value, place, map, position(map_type, key))


def read(state: State, place: Place) -> Read:
    return Read(state.type, place, state)


def call(definition: Definition, arguments: Iterable[Expr], place: Place) -> Call:
    return Call(definition.body.type, place, definition, tuple(arguments))


def move(action: Action, arguments: Iterable[Expr] | None = None) -> Allowed:
    """A move of the action; by default, with its own parameters as the arguments."""
    given = action.parameters if arguments is None else tuple(arguments)
    return Allowed(BOOL, action.rule.place, action, given)


def after(move: Allowed, value: Expr, place: Place) -> After:
    return After(value.type, place, move, value)


def gain(move: Allowed, value: Expr) -> Operation:
    """What the move adds to a number."""
    lost = arithmetic("negative", [value], value.place)
    return arithmetic("+", [after(move, value, value.place), lost], value.place)


def snapshot(level: str, parts: Iterable[Expr], place: Place) -> Operation:
    return Operation(Snapshot(level), place, "tuple", tuple(parts))
