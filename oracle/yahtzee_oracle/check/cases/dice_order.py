"""The orders in which a roll is sent, and whether the rules can tell them apart."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from random import Random

from yahtzee_oracle.check.cases.case import MACHINES_REMEMBERED
from yahtzee_oracle.game.steps import Dice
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
    statements,
)
from yahtzee_oracle.language.types import DiceSet

MOST_ORDERED_ROLLS = 8_000

# The orders in which to send each roll, by its sorted dice.
Orders = dict[Dice, list[Dice]]


def shuffled_rolls(dice: DiceSet, seed: int) -> Orders:
    """One order of each roll."""
    random = Random(seed)
    return {roll: [tuple(random.sample(roll, len(roll)))] for roll in dice.rolls}


def unsorted_orders(dice: DiceSet, seed: int) -> Orders:
    """Each roll's orders but the sorted one. Of too many, the falling one and a random few."""
    orders: Orders = {roll: [] for roll in dice.rolls}
    if len(dice.faces) ** dice.count <= MOST_ORDERED_ROLLS:
        for order in product(dice.faces, repeat=dice.count):
            orders[tuple(sorted(order))].append(order)
        return {roll: each[1:] for roll, each in orders.items()}
    random, share = Random(seed), MOST_ORDERED_ROLLS // len(orders) - 1
    for roll in orders:
        shuffled = (tuple(random.sample(roll, len(roll))) for _ in range(2 * share))
        orders[roll] = [*dict.fromkeys([roll, roll[::-1], *shuffled])][1 : share + 1]
    return orders


@lru_cache(MACHINES_REMEMBERED)
def ignores_order(spec: Spec, level: Level) -> bool:
    """Whether the text shows that the order of the dice cannot matter, while none is held.

    That is so if the rules only ever count faces or pass the dice on, and a throw puts them on the
    table as they come. Then one order's replies serve for all, which saves most of the work.
    """
    waiting = [spec.observed[name] for name in ("total", "upper_subtotal", "bonuses", "over")]
    waiting.append(spec.definitions["points"].body)
    for action in (action for action in spec.actions.values() if action.level <= level):
        assigned = (each for each in statements(action.body) if isinstance(each, Assign))
        throws = [each.value for each in assigned if _is_plain_throw(spec, each)]
        waiting += [expr for expr in action.expressions if expr not in throws]
    seen = set(waiting)
    while waiting:
        expr = waiting.pop()
        if expr.type == spec.dice.type:
            return False
        fresh = set(_parts_that_may_see_order(spec, expr)) - seen
        seen |= fresh
        waiting += fresh
    return True


def _parts_that_may_see_order(spec: Spec, expr: Expr) -> Iterator[Expr]:
    counts = isinstance(expr, Operation) and expr.operator == "showing"
    for part in expr.children:
        is_whole_roll = part.type == spec.dice.type and isinstance(part, Local | Read | Constant)
        if not (is_whole_roll and (counts or isinstance(expr, Call | Allowed))):
            yield part
    if isinstance(expr, Call):
        yield expr.definition.body


def _is_plain_throw(spec: Spec, assignment: Assign) -> bool:
    """Whether it says `dice := [... if hold[die] else faces[die] for die in Die]`."""
    table, value = spec.observed.get("dice"), assignment.value
    if not (isinstance(table, Read) and table.state is assignment.state):
        return False
    if not (isinstance(value, Operation) and value.operator == "tuple"):
        return False
    for number, die in enumerate(value.operands):
        match die:
            case Cases(
                arms=[(Index(map=Local(type=hold)), _)],
                otherwise=Index(map=Local(), position=Constant(value=position)),
            ) if hold == spec.dice.hold_type and position == number:
                continue
        return False
    return True
