"""Other code does not stand in for the game's own, and so hide a fault in that."""

import pytest

from tests.oracle.targets.binding.shapes import (
    NAMES,
    SCORER,
    YAHTZEE,
    program,
    written,
    wrong_boxes,
)
from yahtzee_oracle.targets.binding import bind


def test_a_helper_does_not_pass_for_the_broken_function_that_calls_it(tmp_path):
    broken = """
def alike(d, n): return sum(d) if max(map(d.count, d)) >= n else 0
def four_of_a_kind(d): print(alike(d, 4))
"""
    names, points = NAMES[:7], YAHTZEE[:7]
    text = program("def {identifier}(dice): d = dice; return {points}", names=names, points=points)
    with bind(written(tmp_path, text + broken)) as binding:
        assert "four_of_a_kind" in binding.unbound_boxes


def test_a_second_scorer_does_not_pass_for_a_box_that_never_pays_in_the_first(tmp_path):
    other = f"def yahtzee(d): return {YAHTZEE[11]}"
    with bind(written(tmp_path, program(SCORER, "yahtzee") + other)) as binding:
        assert binding.unbound_boxes == ("yahtzee",)


def test_an_older_version_does_not_pass_for_a_box_that_never_pays(tmp_path):
    functions = "def {identifier}(d): return {points}"
    written(tmp_path, program(functions, "yahtzee"))
    written(tmp_path, program(functions, names=NAMES[11:], points=YAHTZEE[11:]), "before.py")
    with bind(tmp_path) as binding:
        assert binding.unbound_boxes == ("yahtzee",)


def test_a_scorer_does_not_stand_in_for_the_one_action_that_is_refused(tmp_path):
    environment = """
        class Env:
            def __init__(self): self.dice, self.card = [1] * 5, [None] * 13
            def step(self, action):
                assert 0 <= action < 12
                self.card[action] = self._score(action)
            def _score(self, row):
                d = self.dice
                if row == {index}: return {points}
    """
    with bind(written(tmp_path, program(environment))) as binding:
        assert binding.unbound_boxes == ("chance",)


@pytest.mark.parametrize(
    ("slip", "unchecked", "wrong"),
    [("upper(d, 1)", (), {"twos"}), ("upper(d, 2) > 0", ("twos",), set())],
)
def test_a_helper_does_not_hide_a_box_that_pays_little(slip, unchecked, wrong, tmp_path):
    points = [*(f"upper(d, {face})" for face in range(1, 7)), *YAHTZEE[6:]]
    points[1] = slip
    text = program("def {identifier}(d): return {points}", points=points)
    with bind(written(tmp_path, text + "def upper(d, n): return n * d.count(n)")) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (unchecked, wrong)


def test_a_sum_does_not_stand_in_for_a_box_whose_own_function_is_broken(tmp_path):
    broken = "max(d) if len(d) == 5 and min(d) == min(map(int, d)) > 0 else None"
    text = program("def {identifier}(d): return {points}", points=[*YAHTZEE[:-1], broken])
    text += "def upper_row(d): return sum(face * d.count(face) for face in range(1, 7))\n"
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("chance",)
        assert "the box's own `chance` gave no points" in " ".join(binding.not_checked)


def test_a_box_that_pays_does_not_hide_one_that_never_does_in_a_second_scorer(tmp_path):
    second = program(SCORER.replace("score", "score_again"), "yahtzee")
    loop = "while True: print(score(input(), input()), score_again(input(), input()))\n"
    with bind(written(tmp_path, program(SCORER) + second + loop)) as binding:
        assert binding.unbound_boxes == ("yahtzee",)


@pytest.mark.slow
@pytest.mark.parametrize("slip", ["dice.count(5) * fife", "0 if True else dice"])
def test_a_second_players_function_does_not_stand_in_for_the_firsts(slip, tmp_path):
    game = """
        first, second = [None] * 13, [None] * 13
        def {identifier}(d): first[{index}] = {points}
        def {identifier}2(d): second[{index}] = {points}
        while True:
            if input() == {name!r}: {identifier}([1] * 5); {identifier}2([1] * 5)  # {points}
    """
    text = program(game).replace("first[4] = 5 * d.count(5)", f"dice = d; {slip}")
    with bind(written(tmp_path, text)) as binding:
        assert {*binding.unbound_boxes, *wrong_boxes(binding)} == {"fives"}


def test_functions_that_their_only_caller_never_reaches_are_not_passed(tmp_path):
    game = """
        def {identifier}(d): return {points}
        def score(row, d):
            if row >= 0 or row < 6: return (row + 1) * d.count(row + 1)
            if row == {index}: return {identifier}(d)  # {points}
    """
    with bind(written(tmp_path, program(game))) as binding:
        assert len({*binding.unbound_boxes, *wrong_boxes(binding)}) == len(NAMES[6:])


def test_a_tally_that_is_handed_back_for_any_name_does_not_stand_in_for_aces(tmp_path):
    game = """
        class Summary:
            def __init__(self, name, counts):
                self.name, self.counts, self.sum = name, counts, sum(counts[:6]) + 0 * counts[5]
        class Game:
            def __init__(self): self.dice, self.score = [1] * 5, 0
            def step(self, action):
                d = self.dice
                if action == {name!r}: self.score += {points}
        Game().step(input())
        Summary(input(), [1])
    """
    text = program(game, names=NAMES[1:], points=YAHTZEE[1:])
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("aces",)
