"""Yahtzee's relatives, held to scorers that are written here, in another way than their rules."""

from collections import Counter
from itertools import combinations, combinations_with_replacement

import pytest

from tests.running import shipped
from yahtzee_oracle import Refused, Rules

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]


def rules(name):
    return Rules(shipped(name))


def upper(dice):
    return {box: sum(die for die in dice if die == face) for face, box in enumerate(UPPER, 1)}


def shape(dice):
    return sorted(Counter(dice).values(), reverse=True)


def best_with_shape(dice, *wanted):
    """The highest sum of some of the dice that fall into groups of just these sizes."""
    picks = combinations(dice, sum(wanted))
    return max((sum(pick) for pick in picks if shape(pick) == list(wanted)), default=0)


def has(dice, *runs):
    return any(set(map(int, run)) <= set(dice) for run in runs)


def crag(dice, throw):
    return upper(dice) | {
        "low_straight": 20 * (dice == (1, 2, 3)),
        "high_straight": 20 * (dice == (4, 5, 6)),
        "odd_straight": 20 * (dice == (1, 3, 5)),
        "even_straight": 20 * (dice == (2, 4, 6)),
        "three_of_a_kind": 25 * (shape(dice) == [3]),
        "thirteen": 26 * (sum(dice) == 13),
        "crag": 50 * (dice in [(1, 6, 6), (3, 5, 5), (4, 4, 5)]),
    }


def generala(dice, throw):
    straight, full_house, four = (25, 35, 45) if throw == 1 else (20, 30, 40)
    return upper(dice) | {
        "straight": straight * has(dice, "12345", "23456"),
        "full_house": full_house * (shape(dice) == [3, 2]),
        "four_of_a_kind": four * (shape(dice) in ([4, 1], [5])),
        "generala": 50 * (shape(dice) == [5]),
    }


def maxi_yatzy(dice, throw):
    return upper(dice) | {
        "one_pair": best_with_shape(dice, 2),
        "two_pairs": best_with_shape(dice, 2, 2),
        "three_pairs": best_with_shape(dice, 2, 2, 2),
        "three_of_a_kind": best_with_shape(dice, 3),
        "four_of_a_kind": best_with_shape(dice, 4),
        "five_of_a_kind": best_with_shape(dice, 5),
        "small_straight": 15 * has(dice, "12345"),
        "large_straight": 20 * has(dice, "23456"),
        "full_straight": 21 * has(dice, "123456"),
        "full_house": best_with_shape(dice, 3, 2),
        "villa": best_with_shape(dice, 3, 3),
        "tower": best_with_shape(dice, 4, 2),
        "chance": sum(dice),
        "maxi_yatzy": 100 * (shape(dice) == [6]),
    }


def forced_yatzy(dice, throw):
    return upper(dice) | {
        "one_pair": best_with_shape(dice, 2),
        "two_pairs": best_with_shape(dice, 2, 2),
        "three_of_a_kind": best_with_shape(dice, 3),
        "four_of_a_kind": best_with_shape(dice, 4),
        "small_straight": 15 * has(dice, "12345"),
        "large_straight": 20 * has(dice, "23456"),
        "full_house": best_with_shape(dice, 3, 2),
        "chance": sum(dice),
        "yatzy": 50 * (shape(dice) == [5]),
    }


def yacht_dice(dice, throw):
    return upper(dice) | {
        "choice": sum(dice),
        "four_of_a_kind": sum(dice) * (shape(dice) in ([4, 1], [5])),
        "full_house": sum(dice) * (shape(dice) in ([3, 2], [5])),
        "small_straight": 15 * has(dice, "1234", "2345", "3456"),
        "large_straight": 30 * has(dice, "12345", "23456"),
        "yacht": 50 * (shape(dice) == [5]),
    }


@pytest.mark.parametrize(
    ("name", "count", "scorer", "throw"),
    [
        ("crag", 3, crag, None),
        *(("generala", 5, generala, throw) for throw in (1, 2, 3, None)),
        ("maxi-yatzy", 6, maxi_yatzy, None),
        ("forced-yatzy", 5, forced_yatzy, None),
        ("yacht-dice", 5, yacht_dice, None),
    ],
)
def test_every_roll_in_every_box(name, count, scorer, throw):
    ours = rules(name)
    for dice in combinations_with_replacement(range(1, 7), count):
        scored = [(box, ours.score(dice, box, throw=throw)) for box in ours.boxes]
        assert scored == list(scorer(dice, throw).items()), dice


@pytest.mark.parametrize(
    ("name", "each", "bonus"),
    [
        ("crag", 3, 0),
        ("generala", 3, 0),
        ("maxi-yatzy", 4, 100),
        ("forced-yatzy", 2, 50),
        ("yacht-dice", 3, 35),
    ],
)
@pytest.mark.parametrize("short", [0, 1])
def test_the_upper_bonus_needs_so_many_of_each_face(name, each, bonus, short):
    ours = rules(name)
    game = ours.new_game()
    for face, box in enumerate(UPPER, 1):
        alike = each - short * (face == 1)
        game.enter([face] * alike + [7 - face] * (ours.dice_count - alike), box)
    assert game.total == 21 * each + (-1 if short else bonus)


def throw_until_refused(game, dice):
    while True:
        try:
            game.roll(None, dice)
        except Refused as refused:
            return game.throws, refused.rule


def test_crag_has_two_throws():
    assert throw_until_refused(rules("crag").new_game(), [1, 2, 3]) == (2, "two_throws")


def test_maxi_yatzy_saves_unused_throws_until_they_are_used():
    game, dice = rules("maxi-yatzy").new_game(), [1, 2, 3, 4, 5, 6]
    for box, throws, may_use in zip(UPPER, [1, 2, 5, 4, 3], [3, 5, 6, 4, 3], strict=False):
        assert throw_until_refused(game.copy(), dice) == (may_use, "throw_in_hand")
        for _ in range(throws):
            game.roll(None, dice)
        game.choose(box)


@pytest.mark.parametrize(("throws", "points"), [(1, 25), (2, 20), (3, 20)])
def test_generala_is_served_only_by_the_first_throw(throws, points):
    game = rules("generala").new_game()
    for _ in range(throws):
        game.roll(None, [1, 2, 3, 4, 5])
    assert game.points(game.dice, "straight") == points
    game.choose("straight")
    assert game.total == points


def test_forced_yatzy_offers_one_box_at_a_time():
    ours = rules("forced-yatzy")
    game = ours.new_game()
    for box in ours.boxes:
        assert game.legal_boxes([6] * 5) == (box,)
        game.enter([6] * 5, box)
    assert game.over
