import copy
import pickle
from collections import Counter
from itertools import product

import numpy as np
import pytest

from yahtzee_ref import BOXES, Game, IllegalMove

FIRST_TWO = [True, True, False, False, False]


def every_throw(game):
    """Play on, using all three throws of each turn."""
    seen = []
    while not game.over:
        seen += [game.roll() for _ in range(3 - game.throws)]
        game.choose(game.legal_boxes()[0])
    return seen


def game_after(throws, turns=0):
    game = Game(seed=1)
    for box in BOXES[:turns]:
        game.card.enter([1, 1, 2, 4, 6], box)
    for _ in range(throws):
        game.roll()
    return game


def test_a_turn():
    game = Game()
    assert (game.dice, game.throws, game.legal_boxes()) == (None, 0, ())
    assert game.roll([False] * 5, [6, 6, 1, 2, 3]) == (6, 6, 1, 2, 3)
    assert game.roll(FIRST_TWO, [1, 1, 6, 5, 4]) == (6, 6, 6, 5, 4)
    assert (game.dice, game.throws, game.legal_boxes()) == ((6, 6, 6, 5, 4), 2, BOXES)
    assert game.choose("sixes") == 18
    assert (game.dice, game.throws, game.total, game.upper_subtotal) == (None, 0, 18, 18)


def test_every_hold_keeps_exactly_its_dice():
    before, faces = (1, 2, 3, 4, 5), (2, 3, 4, 5, 6)
    for hold in list(product([False, True], repeat=5))[:-1]:
        game = Game()
        game.roll(faces=before)
        assert game.roll(hold, faces) == tuple(np.where(hold, before, faces))


def test_numpy_input_gives_plain_ints():
    game = Game(seed=np.int64(3))
    game.roll(faces=np.array([1, 2, 3, 4, 5]))
    assert {type(die) for die in game.roll(np.array(FIRST_TWO))} == {int}


@pytest.mark.parametrize(
    ("game", "move", "message"),
    [
        (game_after(3), Game.roll, "three throws"),
        (game_after(3, turns=5), Game.roll, "three throws"),
        (game_after(0), lambda game: game.roll(FIRST_TWO), "first throw"),
        (game_after(1), lambda game: game.roll([True] * 5), "all five"),
        (game_after(0), lambda game: game.choose("chance"), "roll first"),
        (game_after(1, turns=1), lambda game: game.choose("aces"), "already filled"),
        (game_after(0, turns=13), Game.roll, "game is over"),
        (game_after(0, turns=13), lambda game: game.choose("chance"), "game is over"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(game, move, message):
    before = pickle.dumps(game)
    with pytest.raises(IllegalMove, match=message):
        move(game)
    assert pickle.dumps(game) == before


@pytest.mark.parametrize("hold", [[], [True], [0, 1, 2, 3, 4], "11000", 3, [None] * 5, [[]] * 5])
def test_a_bad_hold_is_no_illegal_move_and_uses_no_dice(hold):
    game = game_after(1)
    with pytest.raises((ValueError, TypeError), match="five booleans") as bad:
        game.roll(hold)
    assert not isinstance(bad.value, IllegalMove)
    assert every_throw(game) == every_throw(game_after(1))


def test_a_seed_fixes_the_dice_for_good():
    assert Game(seed=1).roll() == (2, 5, 6, 2, 2)
    games = [every_throw(Game(seed=seed)) for seed in (0, 0, 1, -1, 2**80, None, None)]
    assert games[0] == games[1]
    assert len({tuple(game) for game in games}) == 6
    assert len(games[0]) == 39


def test_the_dice_are_fair_and_independent():
    throws = [dice for seed in range(1000) for dice in every_throw(Game(seed=seed))]
    stream = [die for dice in throws for die in dice]
    for gap in range(1, 7):
        pairs = Counter(zip(stream, stream[gap:], strict=False))
        expected = pairs.total() / 36
        assert len(pairs) == 36
        assert sum((count - expected) ** 2 / expected for count in pairs.values()) < 80


def test_a_dice_source_is_asked_only_for_the_dice_thrown():
    faces = iter([1, 2, 3, 4, 5, 6, 6, 6, 4])
    game = Game(dice_source=faces.__next__)
    assert game.roll() == (1, 2, 3, 4, 5)
    assert game.roll(FIRST_TWO) == (1, 2, 6, 6, 6)
    assert game.roll(faces=[1] * 5) == (1,) * 5
    with pytest.raises(IllegalMove):
        game.roll()
    assert list(faces) == [4]


def test_a_bad_face_from_the_source_uses_no_throw():
    game = Game(dice_source=lambda: 0)
    with pytest.raises(ValueError, match="dice_source"):
        game.roll()
    assert (game.dice, game.throws) == (None, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": "abc"}, "whole number"),
        ({"seed": 1.5}, "whole number"),
        ({"dice_source": [1, 2]}, "function"),
        ({"seed": 1, "dice_source": int}, "not both"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Game(**options)


def test_the_game_sees_what_is_entered_on_its_card():
    game = Game("official")
    game.card.enter([1] * 5, "yahtzee")
    game.roll(faces=[2] * 5)
    assert game.legal_boxes() == ("twos",)
    assert (game.choose("twos"), game.bonuses, game.total) == (110, 1, 160)


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent_and_has_the_same_dice_to_come(duplicate):
    game = Game()
    dice = game.roll()
    twin = duplicate(game)
    assert twin.dice == dice
    seen = every_throw(twin)
    assert (game.dice, game.throws, game.card.scores) == (dice, 1, {})
    assert every_throw(game) == seen
