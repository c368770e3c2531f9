"""yahtzee-spec check docs/examples/console_adapter.py:target --rules plain"""

from pathlib import Path

from yahtzee_oracle.adapters import Console, DiceTracker

GAME = Path(__file__).with_name("console_game.py")


class Adapter:
    def __init__(self):
        self.game = Console(GAME)
        self.game.type("Ada")
        self.tracker = DiceTracker()
        self.shown = lambda: self.game.numbers(r"Dice: \[(.*?)\]")
        self.dice = lambda: self.tracker.in_place(self.shown())
        self.total = lambda: self.game.number(r"Total: \d+", default=0)
        self.over = lambda: self.game.ended

    def roll(self, hold, faces):
        if self.game.wants_line:  # in the middle of a turn
            places = self.tracker.places_to_throw(hold, self.shown())
            self.game.type("throw " + " ".join(str(place + 1) for place in places))
        if not self.game.wants_dice:
            return False
        return self.game.supply(self.tracker.throw(hold, faces))

    def choose(self, box):
        return self.game.wants_line and "cannot" not in self.game.type(box)


target = {"game": Adapter, "score": Console(GAME).variables["points"]}
