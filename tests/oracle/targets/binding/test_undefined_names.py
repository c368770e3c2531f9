"""A name that the program defines nowhere is its own fault, however the code is called."""

import pytest

from tests.oracle.targets.binding.shapes import YAHTZEE, program, verdict, written, wrong_boxes
from yahtzee_oracle.targets.binding import bind

FUNCTIONS = "def score_{identifier}(d): return {points}"
NUMBERED = """
    def score(row, d, jokers):
        if row == {number}: return {points}, jokers
        return 0, jokers
"""
UPPER = {"aces", "twos", "threes", "fours", "fives", "sixes"}


def test_it_is_blamed_although_the_games_loop_was_left_out(tmp_path):
    points = [*YAHTZEE[:-1], "sum(dce)"]
    text = program(FUNCTIONS, points=points) + "answer = int(input('Play? ')[9])\n"
    assert verdict(tmp_path, text) == {"chance"}


def test_one_slip_in_the_upper_row_is_blamed_for_all_its_boxes(tmp_path):
    points = ["row * d.count(rwo)"] * 6 + YAHTZEE[6:]
    assert verdict(tmp_path, program(NUMBERED, points=points)) == UPPER


@pytest.mark.parametrize(
    "setting",
    ["dce = d", "globals()['d' + 'ce'] = d", "from library import *", "gettext.install(d)"],
)
def test_a_name_that_the_games_loop_may_set_is_not_blamed(setting, tmp_path):
    text = program(FUNCTIONS, points=[*YAHTZEE[:-1], "sum(dce) + 0 * len(d)"])
    text += f"answer = int(input('Play? ')[9])\nwhile True: d = input(); {setting}\n"
    with bind(written(tmp_path, text)) as binding:
        assert wrong_boxes(binding) == set()
