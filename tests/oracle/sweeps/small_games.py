"""Rule sets that are small enough to solve by brute force, and that brute force."""

from collections import Counter
from functools import cache
from itertools import combinations, product

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language.load import load_spec

# With only this box, each die is played on its own, so the answers can be had on paper.
ONE_BOX = """
extends card, turn
## A row.
row upper_row = chance
## The sum.
box chance(dice) = pips(dice)
"""

THREE_BOXES = """
extends card, turn
## A row.
row upper_row = ones, sixes
## Another.
row lower_row = triple
## Ones.
box ones(dice) = showing(dice, 1)
## Sixes.
box sixes(dice) = 6 * showing(dice, 6)
## Half the sum, rounded up.
box triple(dice) = pips(dice) / 2 + pips(dice) % 2 if alike(dice, 3) else 0
## A bonus.
def bonus = 10 if upper_subtotal >= 20 else 0
## The total.
override def total = box_points + bonus
extend action enter(dice: Dice, box: Box)
  ## Four alike must go low.
  require goes_low: alike(dice, 4) and not filled[triple] implies box == triple
## The summary.
override summary filled, min(upper_subtotal, 20)
"""


def write_rules(folder, base, change=""):
    (folder / "base.rules").write_text(base)
    (folder / "house.rules").write_text(f"extends base\n{change}\n")
    return folder / "house.rules"


def spec_of(folder, base, change=""):
    return load_spec(write_rules(folder, base, change))


def with_throws(count):
    return f"## So many throws.\noverride def throw_left = throws < {count}"


@cache
def throws_from(keep):
    thrown = list(product(range(1, 7), repeat=5 - len(keep)))
    rolls = Counter(tuple(sorted(keep + faces)) for faces in thrown)
    return [(roll, ways / len(thrown)) for roll, ways in rolls.items()]


class BruteForce:
    """Three throws a turn, over whole cards in the oracle: no summary, no kernel, no die by die."""

    def __init__(self, spec):
        self.machine = Machine(spec)
        self.worth = cache(self._worth)
        self.best = cache(lambda *where: max(self.options(*where).values()))

    def options(self, card, roll, throws):
        found = {}
        for box, name in enumerate(self.machine.spec.boxes):
            if not self.machine.refusal(card, move := Move("enter", (roll, box))):
                found[name] = self.worth(self.machine.after(card, move), (), 0)
        for size in range(5 if throws < 3 else 0):
            found |= {keep: self.worth(card, keep, throws) for keep in combinations(roll, size)}
        return found

    def _worth(self, card, keep, throws):
        if self.machine.observe(card, "over"):
            return self.machine.observe(card, "total")
        return sum(chance * self.best(card, roll, throws + 1) for roll, chance in throws_from(keep))
