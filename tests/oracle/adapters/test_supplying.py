"""Dice supplied through each way of drawing them. A fresh process fixes the order of imports."""

import json
import subprocess
import sys

import pytest

DRAWS = [
    "[random.randint(1, 6) for _ in range(3)]",
    "[randint(a=1, b=6) for _ in range(3)]",
    "[random.randrange(1, 7) for _ in range(3)]",
    "[random.randrange(6) + 1 for _ in range(3)]",
    "[own.choice([6, 5, 4, 3, 2, 1]) for _ in range(3)]",
    "[int(secrets.choice('123456')) for _ in range(3)]",
    "random.choices(range(1, 7), k=3)",
    "[int(random.random() * 6) + 1 for _ in range(3)]",
    "[random.randint(1, 6) + 0 * random.choices('ab')[0].count('a') for _ in range(3)]",
    "np.random.randint(1, 7, 3)",
    "[np.random.choice(6) + 1 for _ in range(3)]",
    "np.random.default_rng(1).integers(1, 6, size=(1, 3), endpoint=True)[0]",
    "np.random.Generator(np.random.PCG64(1)).choice(np.arange(1, 7), 3)",
    "deepcopy(np.random.RandomState(1)).randint(6, size=3) + 1",
    "deepcopy(early).integers(low=1, high=7, size=3, dtype=np.int8)",
    "(early.random(3) * 6).astype(int) + 1",
]
PROGRAM = """
import json, random, secrets, sys
from copy import deepcopy
from random import randint
import numpy as np
own, early = random.Random(1), np.random.default_rng(1)
def unsupplied():
    random.seed(7), np.random.seed(7)
    return [randint(1, 6), random.random(), np.random.rand(), np.random.default_rng(7).random()]
before = unsupplied()
from yahtzee_oracle.adapters import supplied_dice
def draw(text):
    try:
        with supplied_dice([6, 1, 4]):
            return list(map(int, eval(text)))
    except RuntimeError as error:
        return str(error)
with supplied_dice([8], sides=8):
    results = {"eight": randint(1, 8)}
results |= {text: draw(text) for text in sys.argv[1:]}
print(json.dumps(results | {"unchanged": unsupplied() == before}))
"""
TOO_MANY, NO_SIX = "np.random.randint(1, 7, 4)", "[random.randrange(1, 6)]"


@pytest.fixture(scope="module")
def drawn():
    command = [sys.executable, "-c", PROGRAM, *DRAWS, TOO_MANY, NO_SIX]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.mark.parametrize("draw", DRAWS)
def test_a_draw_shows_the_supplied_faces(drawn, draw):
    assert drawn[draw] == [6, 1, 4]


def test_dice_with_other_sides(drawn):
    assert drawn["eight"] == 8


def test_outside_the_block_seeded_generators_give_what_they_always_did(drawn):
    assert drawn["unchanged"]


def test_a_draw_that_does_not_fit_is_explained(drawn):
    assert "more than the 3 dice" in drawn[TOO_MANY]
    assert "`randrange(1, 6)`, which is not a die with 6 sides" in drawn[NO_SIX]
