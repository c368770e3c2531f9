"""Yahtzee by the rules `plain`, as a learning environment with Gymnasium's `reset` and `step`.

Actions 0 to 30 throw again, holding the dice whose bits are set. Actions 31 to 43 fill a box.
"""

import numpy as np

FIRST_BOX = 31


def points(dice):
    """What the dice earn in each box."""
    counts, pips = np.bincount(dice, minlength=7)[1:].tolist(), int(dice.sum())
    faces = "".join("x" if count else " " for count in counts)
    return [
        *(face * count for face, count in enumerate(counts, 1)),
        pips * (max(counts) >= 3),
        pips * (max(counts) >= 4),
        25 * (2 in counts and 3 in counts),
        30 * ("xxxx" in faces),
        40 * ("xxxxx" in faces),
        pips,
        50 * (max(counts) == 5),
    ]


class YahtzeeEnv:
    def reset(self, seed=None):
        self.np_random = np.random.default_rng(seed)
        self.open, self.upper = np.ones(13, bool), 0
        self.dice, self.throws = self.np_random.integers(1, 7, size=5), 1
        return self._observation(), self._info()

    def step(self, action):
        reward = 0
        if action < FIRST_BOX:
            thrown = [die for die in range(5) if not action >> die & 1]
            self.dice[thrown] = self.np_random.integers(1, 7, size=len(thrown))
            self.throws += 1
        else:
            reward = self._fill(action - FIRST_BOX)
            self.dice, self.throws = self.np_random.integers(1, 7, size=5), 1
        return self._observation(), reward, not self.open.any(), False, self._info()

    def _fill(self, box):
        reward = points(self.dice)[box]
        self.open[box] = False
        if box < 6:
            before, self.upper = self.upper, self.upper + reward
            reward += 35 * (before < 63 <= self.upper)
        return reward

    def _observation(self):
        return {"dice": self.dice.copy(), "throws": self.throws, "open": self.open.copy()}

    def _info(self):
        may_throw = self.throws < 3 and self.open.any()
        return {"action_mask": np.concatenate([np.full(FIRST_BOX, may_throw), self.open])}
