"""Yahtzee for one at the console, by the rules `plain`. It throws its own dice and sorts them."""

from random import randint

UPPER = ["aces", "twos", "threes", "fours", "fives", "sixes"]
LOWER = ["three_of_a_kind", "four_of_a_kind", "full_house", "small_straight", "large_straight"]
BOXES = [*UPPER, *LOWER, "chance", "yahtzee"]


def points(dice, box):
    counts = sorted(map(dice.count, set(dice)))
    faces = "".join("x" if face in dice else " " for face in range(1, 7))
    if box in UPPER:
        return sum(die for die in dice if UPPER[die - 1] == box)
    if box == "three_of_a_kind":
        return sum(dice) if counts[-1] >= 3 else 0
    if box == "four_of_a_kind":
        return sum(dice) if counts[-1] >= 4 else 0
    if box == "full_house":
        return 25 if counts == [2, 3] else 0
    if box == "small_straight":
        return 30 if "xxxx" in faces else 0
    if box == "large_straight":
        return 40 if "xxxxx" in faces else 0
    if box == "yahtzee":
        return 50 if counts == [5] else 0
    return sum(dice)


def play_turn(card):
    dice, throws = sorted(randint(1, 6) for _ in range(5)), 1
    while True:
        word, *places = input(f"Dice: {dice}. Name a box, or `throw 1 4`: ").split() or [""]
        if word == "throw" and throws < 3 and set(places) <= set("12345"):
            for place in set(places):
                dice[int(place) - 1] = randint(1, 6)
            dice, throws = sorted(dice), throws + 1
        elif word in BOXES and word not in card:
            card[word] = points(dice, word)
            return
        else:
            print("You cannot do that.")


name, card = input("Your name: "), {}
while len(card) < len(BOXES):
    play_turn(card)
    bonus = 35 if sum(card.get(box, 0) for box in UPPER) >= 63 else 0
    print(f"Total: {sum(card.values()) + bonus}")
print(f"Well played, {name}!")
