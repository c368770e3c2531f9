"""Small rule sets, drawn at random.

Each rule is one expression that reads the same in the rule language and in Python. So a rule set
can be written as a rule file, and also be played by `playing.py` without any code of the tool.
"""

from dataclasses import dataclass, fields, replace
from random import Random

BOXES = ("ones", "middle", "last")

VALUES = [
    "pips(dice)",
    "2 * showing(dice, 2)",
    "5 if alike(dice, 2) else 0",
    "pips(dice) if pips(dice) >= 4 else 0",
    "3 if pips(dice) % 2 == 1 else 1",
    "pips(dice) / 2",
]
# What each field of `SmallRules` is drawn from. The first choice is the plain one.
CHOICES = {
    "middle": VALUES,
    "last": VALUES,
    "throws": [2, 1, 2, 3],
    "served": [0, 0, 0, 2],
    "over": ["turns == 3", "turns >= 2", "turns == 3 or total >= 7", "turns == 3 or filled[last]"],
    "may_enter": [
        "true",
        "true",
        "box != last or filled[ones]",
        "box != ones or turns == 2 or showing(dice, 1) > 0",
    ],
    "may_choose": [
        "true",
        "box != middle or turns == 2 or not alike(dice, 2)",
        "box != ones or showing(dice, 1) < 2",
        "not throw_left or box != last",
        "not throw_left or pips(dice) > 2",
        "box != last or turns == 2 or dice[1] >= dice[2]",
    ],
    "may_roll": [
        "true",
        "true",
        "throws == 0 or not alike(dice, 2)",
        "throws == 0 or hold[1] or hold[2]",
        "throws == 0 or not filled[ones]",
    ],
    "streak": ["0", "0", "streak + 1 if alike(dice, 2) else 0", "showing(dice, 1)"],
    "saved": ["0", "0", "saved + max(1 - throws / 2, 0)", "1 if throws == 1 else 0"],
    "bonus": ["0", "4 if upper_subtotal >= 2 else 0", "3 * streak", "2 if total_is_odd else 0"],
}


@dataclass(frozen=True)
class SmallRules:
    faces: int
    middle: str  # what dice are worth in that box
    last: str
    throws: int  # in a turn, without those that were saved
    served: int  # more points for scoring on the first throw
    over: str
    may_enter: str  # a guard of the card
    may_choose: str  # and two of the turn
    may_roll: str
    streak: str  # the next value of some state of the card
    saved: str  # and of some state of the turn, which carries over
    bonus: str

    ones = "showing(dice, 1)"

    @classmethod
    def drawn(cls, random: Random):
        drawn = {field.name: random.choice(CHOICES[field.name]) for field in fields(cls)[1:]}
        return cls(faces=random.choice([2, 2, 3]), **drawn)

    def varied(self, random: Random):
        """With one rule changed, which may or may not change any game."""
        name = random.choice(list(CHOICES))
        others = [choice for choice in CHOICES[name] if choice != getattr(self, name)]
        return replace(self, **{name: random.choice(others)})

    def __str__(self):
        served = (
            "override def points(dice: Dice, box: Box, throw: 1..2) ="
            f" value(dice, box) + ({self.served} if throw == 1 else 0)"
        )
        return f"""extends card, turn
withdraw box_bounds, one_box_a_turn, filled_box_never_changes, total_never_falls, never_stuck
withdraw dice_order_never_matters, at_most_three_throws, every_throw_counts
withdraw held_dice_keep_their_faces
override type Die = 1..2
override type Face = 1..{self.faces}
row upper_row = ones
row lower_row = middle, last
box ones(dice) = {self.ones}
box middle(dice) = {self.middle}
box last(dice) = {self.last}
{served if self.served else ""}
state streak: 0..3 = 0
def total_is_odd = box_points % 2 == 1
def bonus = {self.bonus}
override def total = box_points + bonus
override def over = {self.over}
override summary filled, score[ones], score[middle], score[last], streak
extend action enter(dice: Dice, box: Box)
  require may_enter: {self.may_enter}
  streak := {self.streak}

level game
{"" if self.saved == "0" else "state saved: 0..3 = 0"}
{"def saved = 0" if self.saved == "0" else ""}
override state throws: 0..5 = 0
override def throw_left = throws < {self.throws} + saved
extend action roll(hold: Die -> bool, faces: Dice)
  require may_roll: {self.may_roll}
extend action choose(box: Box)
  require may_choose: {self.may_choose}
  {"" if self.saved == "0" else f"saved := {self.saved}"}
"""
