"""yahtzee-spec check docs/examples/environment_adapter.py:target --rules plain

The total is the sum of the rewards, and a move is refused exactly when the mask forbids it.
"""

from copy import deepcopy

import numpy as np
from environment import FIRST_BOX, YahtzeeEnv, points

from yahtzee_oracle.adapters import supplied_dice

BOXES = [
    *("aces", "twos", "threes", "fours", "fives", "sixes", "three_of_a_kind", "four_of_a_kind"),
    *("full_house", "small_straight", "large_straight", "chance", "yahtzee"),
]


class Adapter:
    def __init__(self):
        self.env, self.total, self.over = YahtzeeEnv(), 0, False
        self.first_throw = self.env.reset  # None in the middle of a turn

    def roll(self, hold, faces):
        action = sum(held << die for die, held in enumerate(hold))
        if self.over or not (self.first_throw or self.mask[action]):
            return False
        with supplied_dice(face for die, face in enumerate(faces) if not hold[die]):
            seen, *_, info = self.first_throw() if self.first_throw else self.env.step(action)
        self.dice, self.mask, self.first_throw = seen["dice"], info["action_mask"], None
        return True

    def choose(self, box):
        action = FIRST_BOX + BOXES.index(box)
        if self.first_throw or not self.mask[action]:
            return False
        # This step also throws the next turn's dice, which the checker has not yet sent. So a
        # copy takes it now, for the reward, and the environment takes it with the next `roll`.
        _, reward, self.over, _, _ = deepcopy(self.env).step(action)
        self.total += reward
        self.first_throw = lambda: self.env.step(action)
        return True


target = {"game": Adapter, "score": lambda dice, box: points(np.array(dice))[BOXES.index(box)]}
