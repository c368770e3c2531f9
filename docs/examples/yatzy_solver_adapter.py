"""yatzy-solver 1.0.0 at the level card, with a class for each of three rule sets.

yahtzee-spec check docs/examples/yatzy_solver_adapter.py:Official --rules official
yahtzee-spec check docs/examples/yatzy_solver_adapter.py:FreeJoker --rules free-joker
yahtzee-spec check docs/examples/yatzy_solver_adapter.py:Yatzy --rules yatzy
"""

from yatzy_solver import Game, Variant

THEIR_NAMES = {"aces": "ones", "yahtzee": "five_of_a_kind"}


class Official:
    variant = Variant("american+forced-joker")

    def __init__(self):
        self.game = Game(self.variant)

    def enter(self, dice, box):
        self.game.score(dice, THEIR_NAMES.get(box, box))  # refuses with ValueError

    def total(self):
        return self.game.total

    def bonuses(self):
        return self.game.bonus // 100

    def over(self):
        return self.game.is_over


class FreeJoker(Official):
    variant = Variant("american")


class Yatzy(Official):
    variant = Variant("yatzy-scandinavian")
