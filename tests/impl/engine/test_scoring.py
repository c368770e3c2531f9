import subprocess
import sys
from itertools import product

import numpy as np
import pytest
import yatzy_solver

from yahtzee_ref import BOXES, RULE_SETS, Card, Game, IllegalMove, score

BAD_DICE = [
    *([1, 2, bad, 4, 5] for bad in (0, 7, -1, -6, 2.5, "3", None, [3], 10**30, float("nan"))),
    [],
    [1, 2, 3, 4],
    [1, 2, 3, 4, 5, 6],
    "12345",
    12345,
    np.array(3),
    np.ones((5, 5), dtype=int),
]
BAD_BOXES = ["", " ", "ones", "Chance", 0, None, ["aces"]]


def test_the_boxes_are_in_display_order():
    assert " ".join(BOXES) == (
        "aces twos threes fours fives sixes three_of_a_kind four_of_a_kind full_house "
        "small_straight large_straight chance yahtzee"
    )


def test_every_throw_in_every_box_agrees_with_yatzy_solver():
    peer = yatzy_solver.Variant("american")
    names = {"aces": "ones", "yahtzee": "five_of_a_kind"}
    for dice, box in product(product(range(1, 7), repeat=5), BOXES):
        assert score(dice, box) == peer.score(names.get(box, box), dice), (dice, box)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_score_is_what_an_empty_card_gains(rules):
    for dice, box in product([[6] * 5, [3, 2, 3, 2, 3], [4, 1, 3, 2, 3]], BOXES):
        assert score(dice, box) == Card(rules).enter(dice, box)


def test_dice_may_be_any_sequence_and_are_left_alone():
    dice = [5, 3, 4, 2, 6]
    for given in (dice, tuple(dice), np.array(dice), bytes(dice), range(2, 7)):
        assert score(given, "large_straight") == 40
    assert dice == [5, 3, 4, 2, 6]


@pytest.mark.parametrize("dice", BAD_DICE, ids=repr)
def test_bad_dice_are_refused_everywhere(dice):
    game = Game()
    for call in (
        lambda: score(dice, "chance"),
        lambda: game.card.enter(dice, "chance"),
        lambda: game.card.points(dice, "chance"),
        lambda: game.card.legal_boxes(dice),
        lambda: game.roll(faces=dice),
    ):
        with pytest.raises((ValueError, TypeError), match="five whole numbers from 1 to 6") as bad:
            call()
        assert not isinstance(bad.value, IllegalMove)
    assert (game.card.scores, game.dice) == ({}, None)


@pytest.mark.parametrize("box", BAD_BOXES, ids=repr)
def test_bad_boxes_are_refused_everywhere(box):
    game, dice = Game(), [1] * 5
    game.roll(faces=dice)
    for call in (
        lambda: score(dice, box),
        lambda: game.card.enter(dice, box),
        lambda: game.card.points(dice, box),
        lambda: game.choose(box),
        lambda: Game().choose(box),
    ):
        with pytest.raises((ValueError, TypeError), match="chance") as bad:
            call()
        assert not isinstance(bad.value, IllegalMove)
    assert (game.card.scores, game.throws) == ({}, 1)


@pytest.mark.parametrize(
    ("dice", "box", "message"),
    [
        ([1, 2, 7, 4, 5], "aces", "number 3 is 7"),
        ([1, 2], "aces", "got 2 of them"),
        ([1] * 5, "Full House", "did you mean 'full_house'"),
        ([1] * 5, "", "name is empty"),
    ],
)
def test_an_error_names_the_mistake(dice, box, message):
    with pytest.raises(ValueError, match=message):
        score(dice, box)


def test_importing_the_engine_loads_nothing_heavy():
    code = "import sys, yahtzee_ref; print({'numpy', 'numba', 'textual'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
