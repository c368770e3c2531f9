"""Tiny games, and their best play by trying every hold and every way that the dice can fall."""

from functools import cache
from itertools import compress, product
from math import inf

from yahtzee_oracle.backends.python import Move

TINY = """
extends card, turn
override type Die = 1..2
override type Face = 1..3
row upper_row = ones, threes
row lower_row = double
box ones(dice) = showing(dice, 1)
box threes(dice) = 3 * showing(dice, 3)
box double(dice) = 2 * pips(dice) if alike(dice, 2) else 0
def bonus = 5 if upper_subtotal >= 5 else 0
override def total = box_points + bonus
override summary filled, min(upper_subtotal, 5)
"""

VARIANTS = {
    "ordinary": "",
    "served": """
override def points(dice: Dice, box: Box, throw: 1..3) =
  value(dice, box) + (4 if throw == 1 and value(dice, box) > 0 else 0)
""",
    "saved": """
level game
state saved: 0..3 = 0
override state throws: 0..5 = 0
override def throw_left = throws < 2 + saved
extend action choose(box: Box)
  saved := saved + 2 - throws
""",
    "early end": "override def over = turns >= 2",
}

# With `double` left to fill, a third throw may fit no box. A player can stop before it.
RISKY = """
level game
extend action choose(box: Box)
  require early: box != double or throws < 3 or alike(dice, 2)
"""

# No turn leaves this state as it was at the start.
CARRYING = """
type Form = unknown | cold | hot
level game
state form: Form = unknown
override def throw_left = throws < (3 if form == hot else 2)
extend action choose(box: Box)
  form := hot if alike(dice, 2) else cold
"""


class EveryWay:
    """Works on whole positions and ordered dice. `prize` is what a final total is worth."""

    def __init__(self, machine, prize=float, if_stuck=-inf):
        self.machine, self.prize, self.if_stuck = machine, prize, if_stuck
        self.worth = cache(self._worth)

    def _worth(self, position):
        if self.machine.observe(position, "over"):
            return float(self.prize(self.machine.observe(position, "total")))
        return max(self.options(position).values(), default=self.if_stuck)

    def options(self, position):
        machine, dice, found = self.machine, self.machine.spec.dice, {}
        for number, box in enumerate(machine.spec.boxes):
            if not machine.refusal(position, move := Move("choose", (number,))):
                found[box] = self.worth(machine.after(position, move))
        falls = list(product(dice.faces, repeat=dice.count))
        for hold in product((False, True), repeat=dice.count):
            moves = [Move("roll", (hold, faces)) for faces in falls]
            if not machine.refusal(position, moves[0]):
                keep = tuple(sorted(compress(machine.observe(position, "dice"), hold)))
                worths = [self.worth(machine.after(position, move)) for move in moves]
                found[keep] = sum(worths) / len(worths)
        return found


def random_game(machine, random):
    """Each position of a game of random legal moves, with the move made in it."""
    dice, position = machine.spec.dice, machine.start
    while not machine.observe(position, "over"):
        hold = tuple(random.random() < 0.4 for _ in range(dice.count))
        roll = Move("roll", (hold, tuple(random.choices(dice.faces, k=dice.count))))
        choose = Move("choose", (random.randrange(len(machine.spec.boxes)),))
        if not machine.refusal(position, move := random.choice([roll, roll, choose])):
            yield position, move
            position = machine.after(position, move)
