"""Brute force over whole games in the oracle, with ordered dice and every hold, for tiny dice."""

from functools import cache
from itertools import product
from statistics import fmean

import pytest

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language.load import claim_from

TINY = """
extends card, turn
## Two dice.
override type Die = 1..2
## Three faces.
override type Face = 1..3
## A row.
row upper_row = ones, threes
## Another.
row lower_row = pair, chance
## Ones.
box ones(dice) = showing(dice, 1)
## Threes.
box threes(dice) = 3 * showing(dice, 3)
## A pair.
box pair(dice) = 19 if alike(dice, 2) else 0
## The sum.
box chance(dice) = pips(dice)
## A bonus.
def bonus = 23 if upper_subtotal >= 5 else 0
## The total.
override def total = box_points + bonus
## Two throws.
override def throw_left = throws < 2
## The summary.
override summary filled, min(upper_subtotal, 5)
"""

SAVED_THROWS = """
level game
## Throws saved from earlier turns.
state saved: 0..4 = 0
## They may be used.
override def throw_left = throws < 2 + saved
## The throws made.
override state throws: 0..6 = 0
extend action choose(box: Box)
  saved := saved + 2 - throws
"""

SERVED = """
## Two more for the first throw.
override def points(dice: Dice, box: Box, throw: 1..2) = value(dice, box) + (2 if throw == 1 else 0)
"""


def slow(case):
    return pytest.param(case, marks=pytest.mark.slow)


class WholeGames:
    def __init__(self, spec):
        self.machine, self._spec = Machine(spec), spec
        self._slot = spec.states.index(spec.observed["dice"].state)
        self.options = cache(self._options)
        self.mean = self._best_mean_of(lambda end: self.machine.observe(end, "total"))

    def _options(self, position):
        """For each legal move, its equally likely results."""
        machine, dice = self.machine, self._spec.dice
        choices = [[Move("choose", (box,))] for box in range(len(self._spec.boxes))]
        throws = [
            [Move("roll", (hold, faces)) for faces in product(dice.faces, repeat=dice.count)]
            for hold in product((False, True), repeat=dice.count)
        ]
        legal = (moves for moves in choices + throws if not machine.refusal(position, moves[0]))
        return [[self._tidy(machine.after(position, move)) for move in moves] for moves in legal]

    def _tidy(self, position):
        """Between turns, clears the dice from the table."""
        if self.machine.observe(position, "throws"):
            return position
        slot = self._slot
        return (*position[:slot], self.machine.start[slot], *position[slot + 1 :])

    def _best_mean_of(self, payoff, pick=max, only_best_for_the_mean=False):
        @cache
        def value(position):
            if self.machine.observe(position, "over"):
                return float(payoff(position))
            options = self.options(position)
            if only_best_for_the_mean:
                enough = self.mean(position) - 1e-9
                options = [some for some in options if fmean(map(self.mean, some)) > enough]
            return pick(fmean(map(value, results)) for results in options)

        return value

    def _meets(self, condition):
        return self.machine.function(claim_from(self._spec, condition).condition)

    def best_chance(self, condition):
        """As a function of the position."""
        return self._best_mean_of(self._meets(condition))

    def usual_chances(self, condition):
        """The lowest and the highest among the plays that have the best mean."""
        meets, start = self._meets(condition), self.machine.start
        return [self._best_mean_of(meets, pick, True)(start) for pick in (min, max)]

    def positions_after(self, turns):
        found, waiting = set(), [self.machine.start]
        while waiting:
            if (position := waiting.pop()) not in found:
                found.add(position)
                if sum(self.machine.observe(position, "filled")) < turns:
                    waiting += [after for results in self.options(position) for after in results]
        return sorted(p for p in found if sum(self.machine.observe(p, "filled")) == turns)
