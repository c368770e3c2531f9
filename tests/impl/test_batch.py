import copy

import numpy as np
import pytest

from yahtzee_ref import BOXES, RULE_SETS, Game, IllegalMove
from yahtzee_ref.batch import ACTION_COUNT, THROW, WAIT, Batch

OBSERVATIONS = ("dice", "throws", "filled", "scores", "total", "upper_subtotal", "bonuses", "over")
CHANCE, YAHTZEE = BOXES.index("chance"), BOXES.index("yahtzee")


def seen(batch):
    """One tuple a game, of all that it shows."""
    arrays = [*(getattr(batch, name) for name in OBSERVATIONS), batch.legal_actions()]
    return list(zip(*(array.tolist() for array in arrays), strict=True))


def seen_in(game):
    scores, boxes = game.card.scores, game.legal_boxes()
    return (
        list(game.dice or [0] * 5),
        game.throws,
        [box in scores for box in BOXES],
        [scores.get(box, 0) for box in BOXES],
        game.total,
        game.upper_subtotal,
        game.bonuses,
        game.over,
        [*(box in boxes for box in BOXES), *[game.throws in (1, 2)] * 31, game.over],
    )


def take(game, action, faces):
    if action < THROW:
        gain = game.choose(BOXES[action])
        if not game.over:
            game.roll(faces=faces)
        return gain
    if action != WAIT:
        game.roll([action - THROW >> die & 1 for die in range(5)], faces)
    return 0


@pytest.mark.parametrize("rules", RULE_SETS)
def test_loaded_games_agree_with_the_scalar_engine(rules):
    count, random = 400, np.random.default_rng(1)

    def loaded_faces():
        alike = random.random((count, 1)) < np.linspace(0, 1, count)[:, None]
        return np.where(alike, random.integers(1, 7, (count, 1)), random.integers(1, 7, (count, 5)))

    batch, games, faces = Batch(count, rules), [Game(rules) for _ in range(count)], loaded_faces()
    batch.reset(faces=faces)
    for game, first in zip(games, faces, strict=True):
        game.roll(faces=first)
    while not batch.over.all():
        liking = random.random((count, ACTION_COUNT))
        liking[:, YAHTZEE] *= 2
        liking[np.arange(count), batch.dice[:, 0] - 1] *= 1.5  # toward the bonuses
        actions, faces = (liking * batch.legal_actions()).argmax(axis=1), loaded_faces()
        assert batch.step(actions, faces).tolist() == list(map(take, games, actions, faces))
        assert seen(batch) == list(map(seen_in, games))
    assert batch.bonuses.max() >= 3
    assert batch.upper_subtotal.max() >= 63


def test_step_takes_exactly_the_actions_in_the_mask():
    batch = Batch(1, "official", seed=1)
    for following in [YAHTZEE, THROW, THROW + 3, 1, *range(6, 12), 0, 2, 3, 4, 5, WAIT]:
        for action, legal in enumerate(batch.legal_actions()[0]):
            if legal:
                batch.copy().step([action])
            else:
                with pytest.raises(IllegalMove, match=f"game 0 may not take action {action}"):
                    batch.step([action])
        batch.step([following], [[2] * 5])


@pytest.mark.parametrize(
    ("before", "action", "message"),
    [
        ([CHANCE], CHANCE, "chance is already filled"),
        ([THROW, THROW], THROW, "three throws"),
        ([YAHTZEE, 1], 0, "aces may not take this further Yahtzee"),
        ([], WAIT, "only a finished game"),
        (range(13), THROW, "game is over"),
    ],
)
def test_one_illegal_action_says_why_and_moves_no_game(before, action, message):
    batch = Batch(3, seed=1)
    batch.reset(faces=[[2] * 5] * 3)
    for earlier in before:
        batch.step([earlier] * 3, [[2] * 5] * 3)
    untouched, actions = batch.copy(), batch.random_actions()
    actions[2] = action
    with pytest.raises(IllegalMove, match=f"game 2 .*{message}"):
        batch.step(actions)
    assert seen(batch) == seen(untouched)
    assert batch.play_out().tolist() == untouched.play_out().tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda batch: batch.step([0]), r"shape \(2,\)"),
        (lambda batch: batch.step(0), r"shape \(2,\)"),
        (lambda batch: batch.step([0, -1]), "0 to 44, but game 1 has -1"),
        (lambda batch: batch.step([45, 0]), "game 0 has 45"),
        (lambda batch: batch.step([0, 2**32]), "game 1 has 4294967296"),
        (lambda batch: batch.step([0, 1.5]), "whole numbers"),
        (lambda batch: batch.step(["aces", "twos"]), "whole numbers"),
        (lambda batch: batch.step([0, 0], [1] * 5), r"shape \(2, 5\)"),
        (lambda batch: batch.step([0, 0], [[1] * 5, [1, 1, 7, 1, 1]]), "1 to 6, but game 1"),
        (lambda batch: batch.reset(faces=[[0] * 5] * 2), "1 to 6, but game 0"),
        (lambda batch: batch.reset([0, 1]), "booleans"),
        (lambda batch: batch.reset([True]), r"shape \(2,\)"),
        (lambda _: Batch(-1), "count must be at least 0"),
        (lambda _: Batch(1e3), "count must be a whole number"),
        (lambda _: Batch(1, threads=0), "threads must be at least 1"),
        (lambda _: Batch(1, seed="x"), "seed must be"),
        (lambda _: Batch(1, "yacht"), "no rule set"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    batch = Batch(2, seed=1)
    with pytest.raises((ValueError, TypeError), match=message) as bad:
        call(batch)
    assert not isinstance(bad.value, IllegalMove)
    assert seen(batch) == seen(Batch(2, seed=1))


def test_playing_out_is_stepping_with_random_actions():
    stepped, played = Batch(500, seed=2), Batch(500, seed=2)
    while not stepped.over.all():
        stepped.step(stepped.random_actions())
    assert played.play_out().tolist() == stepped.total.tolist()
    assert seen(played) == seen(stepped)


def test_a_game_depends_on_the_seed_and_its_place_alone():
    def totals(count, seed=3, threads=1):
        batch = Batch(count, seed=seed, threads=threads)
        batch.step(batch.legal_actions().argmax(axis=1))
        batch.step(batch.random_actions())
        return batch.play_out()

    alone = totals(150_001)
    assert np.array_equal(alone, totals(150_001, threads=3))
    assert np.array_equal(alone[:50], totals(50))
    assert not np.array_equal(alone[:50], totals(50, seed=4))
    assert not np.array_equal(totals(50, seed=None), totals(50, seed=None))


def chi_squared_per_cell(values, cells):
    counts = np.bincount(values, minlength=cells)
    return counts.var() / counts.mean()


def test_dice_and_random_actions_are_uniform_and_independent():
    batch = Batch(400_000, seed=5)
    first, actions = batch.dice - 1, batch.random_actions()
    batch.step(np.full(len(batch), THROW))
    second = batch.dice - 1
    assert chi_squared_per_cell(first @ 6 ** np.arange(5), 6**5) < 1.1
    assert chi_squared_per_cell((actions * 6 + first[:, 4]) * 6 + second[:, 0], 44 * 36) < 1.15


def test_reset_restarts_only_the_chosen_games_with_new_dice():
    batch = Batch(40, seed=6)
    first = batch.dice
    batch.play_out()
    finished = seen(batch)
    batch.reset(np.arange(40) < 20)
    assert seen(batch)[20:] == finished[20:]
    assert not np.array_equal(batch.dice[:20], first[:20])
    fresh = Batch(20)
    fresh.reset(faces=batch.dice[:20])
    assert seen(batch)[:20] == seen(fresh)


@pytest.mark.parametrize("duplicate", [Batch.copy, copy.copy, copy.deepcopy])
def test_copies_and_observations_are_independent_of_the_batch(duplicate):
    batch = Batch(5, seed=7)
    duplicate(batch).play_out()
    for name in OBSERVATIONS:
        getattr(batch, name)[:] = 1
    assert seen(batch) == seen(Batch(5, seed=7))


def test_an_empty_batch():
    batch = Batch(0)
    assert batch.step([]).shape == batch.copy().play_out().shape == (0,)
    assert batch.legal_actions().shape == (0, ACTION_COUNT)
