"""The batch engine, held to the oracle through its public interface."""

import numpy as np
import pytest

from yahtzee_oracle import Refused, load_rules
from yahtzee_ref import BOXES, RULE_SETS
from yahtzee_ref.batch import THROW, WAIT, Batch

GAMES = 120
HOLDS = [[bool(bits >> die & 1) for die in range(5)] for bits in range(32)]


def loaded_faces(rng):
    faces = rng.integers(1, 7, (GAMES, 5))
    alike = rng.random(GAMES) < 0.6
    faces[alike] = faces[alike, :1]
    return faces


def legal_actions(game):
    actions = [BOXES.index(box) for box in game.legal_boxes()]
    for bits, hold in enumerate(HOLDS):
        try:
            game.copy().roll(hold, [1] * 5)
        except Refused:
            continue
        actions.append(THROW + bits)
    return actions or [WAIT]


def greediest(game):
    def total_after(box):
        (trial := game.copy()).choose(box)
        return trial.total

    return BOXES.index(max(game.legal_boxes(), key=total_after))


@pytest.mark.slow
@pytest.mark.parametrize("name", RULE_SETS)
def test_every_mask_and_every_total(name):
    rng, rules, batch = np.random.default_rng(0), load_rules(name), Batch(GAMES, name, seed=0)
    games = [rules.new_game() for _ in range(GAMES)]
    batch.reset(faces=(faces := loaded_faces(rng)))
    for game, thrown in zip(games, faces, strict=True):
        game.roll(None, thrown)
    while not all(game.over for game in games):
        faces, masks, actions = loaded_faces(rng), batch.legal_actions(), []
        for game, mask, thrown in zip(games, masks, faces, strict=True):
            legal = legal_actions(game)
            assert np.flatnonzero(mask).tolist() == legal
            boxes = [action for action in legal if action < THROW]
            action = rng.choice(boxes if boxes and rng.random() < 0.7 else legal)
            actions.append(action := greediest(game) if boxes and rng.random() < 0.5 else action)
            if action < THROW:
                game.choose(BOXES[action])
            if not game.over:
                game.roll(HOLDS[action - THROW] if action >= THROW else None, thrown)
        batch.step(np.array(actions), faces)
        for shown in ("total", "upper_subtotal", "bonuses", "over"):
            assert getattr(batch, shown).tolist() == [getattr(game, shown) for game in games]
        playing = [number for number, game in enumerate(games) if not game.over]
        assert batch.dice[playing].tolist() == [list(games[number].dice) for number in playing]
    assert batch.bonuses.max() >= 3
