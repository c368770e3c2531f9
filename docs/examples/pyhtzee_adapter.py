"""pyhtzee 1.2.7 at the levels card and game. Its default mode means to be our `free-joker`.

yahtzee-spec check docs/examples/pyhtzee_adapter.py:Adapter --rules free-joker
"""

from pyhtzee import Pyhtzee
from pyhtzee.classes import Category, PyhtzeeException
from pyhtzee.utils import category_to_action_map, dice_roll_to_action_map


class Adapter:
    """Passes each move on and supplies the dice. It adds only what pyhtzee has no notion of."""

    def __init__(self):
        self.game = Pyhtzee()
        self.total, self.over = self.game.get_total_score, self.game.is_finished
        self.dice = None  # pyhtzee makes a turn's first throw unasked, so we track ours here

    def enter(self, dice, box):
        self.game.dice = list(dice)
        return self._take(category_to_action_map[Category[box.upper()]])

    def roll(self, hold, faces):
        if self.dice is None:
            if self.over() or any(hold):
                return False
        elif not self._take(dice_roll_to_action_map.get(tuple(not held for held in hold))):
            return False
        self.dice = [self.dice[i] if hold[i] else face for i, face in enumerate(faces)]
        return True

    def choose(self, box):
        if self.dice is None or not self.enter(self.dice, box):
            return False
        self.dice = None
        return True

    def _take(self, action):
        try:
            self.game.take_action(action)
        except PyhtzeeException:  # its way to refuse; to the checker it would be a crash
            return False
        return True
