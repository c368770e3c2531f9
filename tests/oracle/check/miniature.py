"""A small implementation of `official`, with a method for each thing that real ones get wrong."""

from collections import Counter

UPPER = ["aces", "twos", "threes", "fours", "fives", "sixes"]
FIXED = {"full_house": 25, "small_straight": 30, "large_straight": 40}
LOWER = ["three_of_a_kind", "four_of_a_kind", *FIXED, "chance", "yahtzee"]


class Miniature:
    turns = 13

    def __init__(self):
        self.scores, self.bonuses, self.throws, self.dice = {}, 0, 0, [1, 2, 3, 4, 6]

    def alike(self, dice, n):
        return max(Counter(dice).values()) >= n

    def of_a_kind(self, dice, n):
        return sum(dice) if self.alike(dice, n) else 0

    def is_full_house(self, dice):
        return sorted(Counter(dice).values()) == [2, 3]

    def is_straight(self, dice, n):
        return any(set(range(low, low + n)) <= set(dice) for low in (1, 2, 3))

    def value(self, dice, box):
        if box in UPPER:
            return sum(die for die in dice if UPPER[die - 1] == box)
        match box:
            case "three_of_a_kind":
                return self.of_a_kind(dice, 3)
            case "four_of_a_kind":
                return self.of_a_kind(dice, 4)
            case "full_house":
                return 25 * self.is_full_house(dice)
            case "small_straight":
                return 30 * self.is_straight(dice, 4)
            case "large_straight":
                return 40 * self.is_straight(dice, 5)
            case "chance":
                return sum(dice)
        return 50 * (len(set(dice)) == 1)

    def is_repeat(self, dice):
        return len(set(dice)) == 1 and "yahtzee" in self.scores

    def is_joker(self, dice):
        return self.is_repeat(dice) and UPPER[dice[0] - 1] in self.scores

    def earns_bonus(self, dice, box):
        return len(set(dice)) == 1 and self.scores.get("yahtzee", 0) > 0

    def is_open(self, box):
        return box not in self.scores

    def keeps_own_box(self, dice, box):
        own = UPPER[dice[0] - 1]
        return not self.is_repeat(dice) or own in self.scores or box == own

    def goes_low(self, dice, box):
        return not self.is_joker(dice) or box in LOWER or set(LOWER) <= set(self.scores)

    def allows(self, dice, box):
        return self.is_open(box) and self.keeps_own_box(dice, box) and self.goes_low(dice, box)

    def points(self, dice, box):
        return FIXED[box] if box in FIXED and self.is_joker(dice) else self.value(dice, box)

    def upper_subtotal(self):
        return sum(self.scores.get(box, 0) for box in UPPER)

    def upper_bonus(self):
        return 35 * (self.upper_subtotal() >= 63)

    def total(self):
        return sum(self.scores.values()) + self.upper_bonus() + 100 * self.bonuses

    def over(self):
        return len(self.scores) >= self.turns

    def enter(self, dice, box):
        if self.over() or not self.allows(dice, box):
            return False
        self.bonuses += self.earns_bonus(dice, box)
        self.scores[box] = self.points(dice, box)
        return True

    def may_throw(self):
        return self.throws < 3

    def roll(self, hold, faces):
        if self.over() or not self.may_throw():
            return False
        self.dice = [self.dice[i] if hold[i] else face for i, face in enumerate(faces)]
        self.throws += 1
        return True

    def choose(self, box):
        if not self.throws or not self.enter(self.dice, box):
            return False
        self.throws = 0
        return True


def having(**methods):
    return type("Faulty", (Miniature,), methods)
