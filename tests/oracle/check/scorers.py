"""Correct scoring programs in several shapes. A comment gives the box that a line is code for."""

import re

UPPER = 'UPPER = ["aces", "twos", "threes", "fours", "fives", "sixes"]\n'

CHAIN = """
def score(dice, box):
    counts = [dice.count(face) for face in range(1, 7)]
    if box in UPPER:
        face = UPPER.index(box) + 1
        return face * counts[face - 1]
    elif box == "three_of_a_kind":  # three_of_a_kind
        if max(counts) >= 3:  # three_of_a_kind
            return sum(dice)  # three_of_a_kind
    elif box == "four_of_a_kind":  # four_of_a_kind
        if max(counts) >= 4:  # four_of_a_kind
            return sum(dice)  # four_of_a_kind
    elif box == "full_house":  # full_house
        if 3 in counts and 2 in counts:  # full_house
            return 25  # full_house
    elif box == "small_straight":  # small_straight
        for low in range(3):  # small_straight
            if all(counts[low : low + 4]):  # small_straight
                return 30  # small_straight
    elif box == "large_straight":  # large_straight
        if sorted(dice) in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]):  # large_straight
            return 40  # large_straight
    elif box == "yahtzee":  # yahtzee
        if max(counts) == 5:  # yahtzee
            return 50  # yahtzee
    else:
        return sum(dice)  # chance
    return 0
"""

METHODS = """
class Hand:
    def __init__(self, dice):
        self.dice = sorted(dice)
    def showing(self, face):
        return face * self.dice.count(face)
    def alike(self, count):
        for die in self.dice:
            if self.dice.count(die) >= count:
                return True
        return False
    def in_a_row(self, length):
        run = 0
        for face in range(1, 7):
            run = run + 1 if face in self.dice else 0
            if run == length:
                return True
        return False
    def aces(self): return self.showing(1)  # aces
    def twos(self): return self.showing(2)  # twos
    def threes(self): return self.showing(3)  # threes
    def fours(self): return self.showing(4)  # fours
    def fives(self): return self.showing(5)  # fives
    def sixes(self): return self.showing(6)  # sixes
    def three_of_a_kind(self):
        return sum(self.dice) if self.alike(3) else 0  # three_of_a_kind
    def four_of_a_kind(self):
        return sum(self.dice) if self.alike(4) else 0  # four_of_a_kind
    def full_house(self):
        if len(set(self.dice)) == 2 and not self.alike(4):  # full_house
            return 25  # full_house
        return 0  # full_house
    def small_straight(self):
        return 30 if self.in_a_row(4) else 0  # small_straight
    def large_straight(self):
        return 40 if self.in_a_row(5) else 0  # large_straight
    def chance(self):
        return sum(self.dice)  # chance
    def yahtzee(self):
        return 50 if self.alike(5) else 0  # yahtzee
def score(dice, box):
    return getattr(Hand(dice), box)()
"""

TABLE = """
def score(dice, box):
    alike = max(map(dice.count, dice))
    faces = "".join("x" if face in dice else " " for face in range(1, 7))
    return {
        "aces": 1 * dice.count(1),  # aces
        "twos": 2 * dice.count(2),  # twos
        "threes": 3 * dice.count(3),  # threes
        "fours": 4 * dice.count(4),  # fours
        "fives": 5 * dice.count(5),  # fives
        "sixes": 6 * dice.count(6),  # sixes
        "three_of_a_kind": sum(dice) * (alike >= 3),  # three_of_a_kind
        "four_of_a_kind": sum(dice) * (alike >= 4),  # four_of_a_kind
        "full_house": 25 * (alike == 3 and len(set(dice)) == 2),  # full_house
        "small_straight": 30 * ("x" * 4 in faces),  # small_straight
        "large_straight": 40 * ("x" * 5 in faces),  # large_straight
        "chance": sum(dice),  # chance
        "yahtzee": 50 * (alike == 5),  # yahtzee
    }[box]
"""

# It works out every box at once, and no line names its box.
POSITIONS = """
LOWER = "three_of_a_kind four_of_a_kind full_house small_straight large_straight yahtzee chance"
def offers(dice):
    counts = [dice.count(face) for face in range(1, 7)]
    row = [face * count for face, count in enumerate(counts, 1)] + [0] * 6 + [sum(dice)]
    if max(counts) >= 3:  # three_of_a_kind
        row[6] = sum(dice)  # three_of_a_kind
    if max(counts) >= 4:  # four_of_a_kind
        row[7] = sum(dice)  # four_of_a_kind
    if 3 in counts and 2 in counts:  # full_house
        row[8] = 25  # full_house
    if any(all(counts[low : low + 4]) for low in range(3)):  # small_straight
        row[9] = 30  # small_straight
    if all(counts[:5]) or all(counts[1:]):  # large_straight
        row[10] = 40  # large_straight
    if max(counts) == 5:  # yahtzee
        row[11] = 50  # yahtzee
    return row
def score(dice, box):
    return offers(dice)[(UPPER + LOWER.split()).index(box)]
"""

# It calls every box's function, whichever box is wanted.
ALL_FUNCTIONS = """
def three_kind(dice):
    for die in dice:  # three_of_a_kind
        if dice.count(die) > 2:  # three_of_a_kind
            return sum(dice)  # three_of_a_kind
    return 0  # three_of_a_kind
def four_kind(dice):
    middle = sorted(dice)[2]  # four_of_a_kind
    return sum(dice) if dice.count(middle) > 3 else 0  # four_of_a_kind
def house(dice):
    if sorted(map(dice.count, set(dice))) == [2, 3]:  # full_house
        return 25  # full_house
    return 0  # full_house
def sm_straight(dice):
    runs = [set(range(low, low + 4)) for low in (1, 2, 3)]  # small_straight
    if any(run <= set(dice) for run in runs):  # small_straight
        return 30  # small_straight
    return 0  # small_straight
def lg_straight(dice):
    if len(set(dice)) == 5 and max(dice) - min(dice) == 4:  # large_straight
        return 40  # large_straight
    return 0  # large_straight
def five_alike(dice):
    if len(set(dice)) == 1:  # yahtzee
        return 50  # yahtzee
    return 0  # yahtzee
LOWER = "three_of_a_kind four_of_a_kind full_house small_straight large_straight yahtzee chance"
def score(dice, box):
    row = [face * dice.count(face) for face in range(1, 7)]
    row += [f(dice) for f in (three_kind, four_kind, house, sm_straight, lg_straight, five_alike)]
    return [*row, sum(dice)][(UPPER + LOWER.split()).index(box)]
"""

SHAPES = {
    "chain": UPPER + CHAIN,
    "methods": METHODS,
    "table": TABLE,
    "positions": UPPER + POSITIONS,
    "all functions": UPPER + ALL_FUNCTIONS,
}

CHANGES = [
    (r"\b\d+\b", lambda text: str(int(text) + 1)),
    (r"\b\d+\b", lambda text: str(int(text) - 1)),
    ("[<>]=|==", lambda text: text[0] if text != "==" else "!="),
    (r"\band\b", lambda _: "or"),
    (r"\bsum\b", lambda _: "max"),
]


def seeded_faults(source):
    """Each program that differs by one change in the code for a box, with that box."""
    lines = source.splitlines()
    for at, line in enumerate(lines):
        code, _, box = line.partition("  # ")
        for pattern, change in CHANGES if box else []:
            for found in re.finditer(pattern, code):
                changed = code[: found.start()] + change(found[0]) + code[found.end() :]
                faulty = [*lines[:at], changed, *lines[at + 1 :]]
                yield box, "\n".join(line.partition("  # ")[0] for line in faulty)
