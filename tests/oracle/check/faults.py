"""The kinds of fault that real implementations have, each with the rule that it breaks."""

from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

from tests.oracle.check.miniature import FIXED, LOWER, UPPER, Miniature, having

RIGHT = Miniature


class Fault(NamedTuple):
    rule: str
    steps: int  # in the shortest game that shows it, at the lowest level that does
    methods: dict
    house_rule: str | None = None

    @property
    def kind(self):
        return having(**self.methods)


def _small_straight(test):
    return {"is_straight": lambda s, d, n: test(d) if n == 4 else RIGHT.is_straight(s, d, n)}


def _longest_run(dice):
    faces, best, run = sorted(dice), 1, 1
    for low, high in pairwise(faces):
        run = run + 1 if high == low + 1 else 1
        best = max(best, run)
    return best


def _upper_scores(self):
    return [points for box, points in self.scores.items() if box in UPPER]


def _matching(_, dice, n):
    return sum(n * face for face, count in Counter(dice).items() if count >= n)


def _pays_for_a_throw(self, hold, faces):
    thrown = RIGHT.roll(self, hold, faces)
    self.bonuses += thrown and RIGHT.earns_bonus(self, self.dice, None)
    return thrown


def _chooses_unthrown(self, box):
    self.throws = self.throws or 1
    return RIGHT.choose(self, box)


def _counts_a_refused_bonus(self, dice, box):
    if not self.allows(dice, box):
        self.bonuses += self.earns_bonus(dice, box)
    return RIGHT.enter(self, dice, box)


def _refusal_frees_a_throw(self, box):
    self.throws = min(self.throws, 1)
    return RIGHT.choose(self, box)


OF_SCORES = {
    "exactly N alike": Fault(
        "three_of_a_kind", 1, {"alike": lambda _, dice, n: n in Counter(dice).values()}
    ),
    "only the matching dice": Fault(
        "three_of_a_kind", 1, {"of_a_kind": _matching}, "matching-dice-only"
    ),
    "the fifth die is dropped": Fault(
        "four_of_a_kind",
        1,
        {"of_a_kind": lambda s, d, n: RIGHT.of_a_kind(s, d, n) - d[0] * (n == 4 and s.alike(d, 5))},
    ),
    "any two faces": Fault("full_house", 1, {"is_full_house": lambda _, d: len(set(d)) == 2}),
    "five alike are a full house": Fault(
        "full_house",
        1,
        {"is_full_house": lambda s, d: RIGHT.is_full_house(s, d) or len(set(d)) == 1},
        "five-alike-full-house",
    ),
    "one order of a full house": Fault(
        "full_house",
        1,
        {"is_full_house": lambda s, d: RIGHT.is_full_house(s, d) and d != [5, 2, 5, 2, 5]},
    ),
    "a duplicate hides a straight": Fault(
        "small_straight", 1, _small_straight(lambda d: _longest_run(d) >= 4)
    ),
    "an outlier hides a straight": Fault(
        "small_straight", 1, _small_straight(lambda d: max(d) - min(d) + 1 == len(set(d)) >= 4)
    ),
    "a large straight is no small one": Fault(
        "small_straight", 1, _small_straight(lambda d: _longest_run(set(d)) == 4)
    ),
    "one adjacent pair": Fault("small_straight", 1, _small_straight(lambda d: _longest_run(d) > 1)),
    "dice are counted, not summed": Fault(
        "twos",
        1,
        {
            "value": lambda s, d, b: (
                d.count(UPPER.index(b) + 1) if b in UPPER else RIGHT.value(s, d, b)
            )
        },
    ),
}

OF_CARDS = {
    "no upper bonus at 63": Fault(
        "upper_bonus", 3, {"upper_bonus": lambda s: 35 * (s.upper_subtotal() > 63)}
    ),
    "an upper bonus at 62": Fault(
        "upper_bonus", 3, {"upper_bonus": lambda s: 35 * (s.upper_subtotal() >= 62)}
    ),
    "an upper bonus of 50": Fault(
        "upper_bonus", 3, {"upper_bonus": lambda s: 50 * (s.upper_subtotal() >= 63)}
    ),
    "the upper bonus is summed wrongly": Fault(
        "upper_bonus",
        3,
        {"upper_bonus": lambda s: 35 * (s.upper_subtotal() - s.scores.get("sixes", 0) >= 63)},
    ),
    "the upper bonus is paid again and again": Fault(
        "upper_bonus",
        4,
        {"upper_bonus": lambda s: 35 * sum(n >= 63 for n in accumulate(_upper_scores(s)))},
    ),
    "a joker while the Yahtzee box is open": Fault(
        "joker",
        1,
        {"points": lambda s, d, b: FIXED[b] if b in FIXED and s.alike(d, 5) else s.value(d, b)},
    ),
    "no joker after a zero": Fault(
        "repeat_yahtzee",
        2,
        {"is_repeat": lambda s, d: s.alike(d, 5) and s.scores.get("yahtzee", 0) > 0},
    ),
    "the forced box is not enforced": Fault("own_box_first", 2, {"keeps_own_box": lambda *_: True}),
    "a joker goes up": Fault("joker_goes_low", 3, {"goes_low": lambda *_: True}, "joker-may-go-up"),
    "a box is filled twice": Fault("box_open", 2, {"is_open": lambda *_: True}),
    "a zero is refused": Fault(
        "enter", 1, {"allows": lambda s, d, b: RIGHT.allows(s, d, b) and s.points(d, b) > 0}
    ),
    "the game ends a turn early": Fault("over", 12, {"turns": 12}),
    "the game ends a turn late": Fault("over", 13, {"turns": 14}),
    "no Yahtzee bonus": Fault(
        "earns_bonus", 2, {"earns_bonus": lambda *_: False}, "no-yahtzee-bonus"
    ),
    "no eleventh bonus": Fault(
        "earns_bonus",
        12,
        {"earns_bonus": lambda s, d, b: RIGHT.earns_bonus(s, d, b) and s.bonuses < 10},
    ),
    "no bonus in the turn of the upper bonus": Fault(
        "earns_bonus",
        4,
        {
            "earns_bonus": lambda s, d, b: (
                RIGHT.earns_bonus(s, d, b)
                and not (
                    b in UPPER and s.upper_subtotal() < 63 <= s.upper_subtotal() + s.value(d, b)
                )
            )
        },
    ),
    "no joker of threes in the small straight": Fault(
        "repeat_yahtzee",
        3,
        {
            "points": lambda s, d, b: (
                s.value(d, b) if (d[0], b) == (3, "small_straight") else RIGHT.points(s, d, b)
            )
        },
    ),
    "a joker may go up when only Chance is open": Fault(
        "joker_goes_low",
        8,
        {
            "goes_low": lambda s, d, b: (
                RIGHT.goes_low(s, d, b) or set(LOWER) - set(s.scores) == {"chance"}
            )
        },
    ),
    "a refused entry earns a bonus": Fault("own_box_first", 2, {"enter": _counts_a_refused_bonus}),
}

OF_TURNS = {
    "the 100 is paid for a throw": Fault(
        "earns_bonus", 3, {"roll": _pays_for_a_throw, "earns_bonus": lambda *_: False}
    ),
    "a fourth throw from the second turn on": Fault(
        "three_throws", 6, {"may_throw": lambda s: s.throws < (4 if s.scores else 3)}
    ),
    "no third throw": Fault("three_throws", 3, {"may_throw": lambda s: s.throws < 2}),
    "scoring before any throw": Fault("throw_first", 1, {"choose": _chooses_unthrown}),
    "a held die is thrown": Fault(
        "roll", 2, {"roll": lambda s, hold, faces: RIGHT.roll(s, [*hold[:4], False], faces)}
    ),
    "a refused box gives a throw back": Fault("box_open", 7, {"choose": _refusal_frees_a_throw}),
}
