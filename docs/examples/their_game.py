"""A first Yahtzee program, as a student might write it. It has one common fault."""

import random

UPPER = ["Ones", "Twos", "Threes", "Fours", "Fives", "Sixes"]
LOWER = ["3 of a Kind", "4 of a Kind", "Full House", "Small Straight", "Large Straight"]
CATEGORIES = [*UPPER, *LOWER, "Yahtzee", "Chance"]


def roll_dice():
    return [random.randint(1, 6) for _ in range(5)]


def calculate(category, dice):
    counts = sorted(dice.count(face) for face in set(dice))
    faces = sorted(set(dice))
    if category in UPPER:
        face = UPPER.index(category) + 1
        return face * dice.count(face)
    if category == "3 of a Kind":
        return sum(dice) if counts[-1] >= 3 else 0
    if category == "4 of a Kind":
        return sum(dice) if counts[-1] >= 4 else 0
    if category == "Full House":
        return 25 if counts == [2, 3] else 0
    if category == "Small Straight":
        return 30 if len(faces) >= 4 and faces[3] - faces[0] == 3 else 0
    if category == "Large Straight":
        return 40 if len(faces) == 5 and faces[4] - faces[0] == 4 else 0
    if category == "Yahtzee":
        return 50 if counts == [5] else 0
    return sum(dice)


total = 0
for _ in CATEGORIES:
    dice = roll_dice()
    total += calculate(input(f"You rolled {dice}. Which category? "), dice)
print("Your score is", total)
