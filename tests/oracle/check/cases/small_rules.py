"""Rule sets that are small enough for their whole suites to be made in a quick test."""

from functools import cache

from tests.running import spec_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.game.replies import differences

SMALL = """
extends card, turn
override type Die = 1..3
override type Face = 1..3
row upper_row = ones, twos, threes
box ones(dice) = showing(dice, 1)
box twos(dice) = 2 * showing(dice, 2)
box threes(dice) = 3 * showing(dice, 3)
row lower_row = chance, triple
box chance(dice) = pips(dice)
box triple(dice) = 20 if alike(dice, 3) else 0
def upper_bonus = 10 if upper_subtotal >= 14 else 0
override def total = box_points + upper_bonus
"""
SAVED_THROWS = """
level game
state saved: 0..10 = 0
override def throw_left = throws < 3 + saved
override state throws: 0..13 = 0
extend action choose(box: Box)
  saved := saved + 3 - throws
"""
NO_TRIPLE = """
level game
extend action choose(box: Box)
  require no_triple: box == triple implies not alike(dice, 3)
"""
LATE_CHANCE = """
level game
extend action choose(box: Box)
  require chance_comes_late: box == chance implies throws == 3
"""
THREE_TURNS = "override def over = turns >= 3\n"
IN_ORDER = """
extend action enter(dice: Dice, box: Box)
  require in_order: all(filled[other] for other in Box if other < box)
"""
SERVED = """
override def points(dice: Dice, box: Box, throw: 1..3) = value(dice, box) + (1 if throw == 1 else 0)
"""
FIRST_DIE = "override def points(dice: Dice, box: Box) = value(dice, box) + dice[1]\n"


@cache
def small(more=""):
    return Machine(spec_of(SMALL + more))


@cache
def small_suite(more=""):
    return Suite(small(more))


def cases_of(suite, level, method=None):
    parts = suite.parts([level])
    return [case for part in parts if method in (None, part.method) for case in part]


def wrong_cases(cases, machine):
    """Those that the oracle of these rules answers otherwise."""
    return [
        case
        for case in cases
        if any(map(differences, case.expected, replies(machine, case.script)))
    ]
