"""Cards that number their rows, and lack a box."""

import pytest

from tests.oracle.targets.binding.shapes import NAMES, YAHTZEE, program, written, wrong_boxes
from yahtzee_oracle.targets.binding import bind

ROWS = [*NAMES[:9], "Straight", *NAMES[11:]]
SCORER = """
    def worth(index, d):
        if index == {index}: return {points}
"""
FLAGS = """
    def offer(flags, d):
        flags[{index}] = {index} < 6 or bool({points})
    def pay(d, at):
        upper = [n * d.count(n) for n in range(1, 7)]
        return [*upper, sum(d), sum(d), 25, 40, 50, sum(d)][at]
    def press(at, d):
        flags = [False] * 12
        offer(flags, d)
        if flags[at]: print(pay(d, at))
    button = Button(command=press)
"""


def with_one_straight(template, *faults, straight=YAHTZEE[10]):
    return program(template, *faults, names=ROWS, points=[*YAHTZEE[:9], straight, *YAHTZEE[11:]])


@pytest.mark.parametrize("template", [SCORER, FLAGS], ids=["scorer", "flags"])
def test_the_rows_after_the_missing_box_are_not_blamed(template, tmp_path):
    with bind(written(tmp_path, with_one_straight(template, "four_of_a_kind"))) as binding:
        assert binding.unbound_boxes == ("small_straight",)
        assert wrong_boxes(binding) == {"four_of_a_kind"}


def test_a_row_that_may_be_either_straight_is_not_checked(tmp_path):
    text = with_one_straight(SCORER, straight=YAHTZEE[10].replace("40", "30"))
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("small_straight", "large_straight")
        assert wrong_boxes(binding) == set()


@pytest.mark.parametrize("between", ["\n", ", "])
def test_a_scorer_that_skips_a_row_of_the_menu_is_at_fault(between, tmp_path):
    menu = between.join(f"{number}. {name}" for number, name in enumerate(NAMES))
    with bind(written(tmp_path, with_one_straight(SCORER) + f"print({menu!r})")) as binding:
        assert "small_straight" in wrong_boxes(binding)


@pytest.mark.parametrize("otherwise", ["0", "sum(d)"])
def test_a_last_else_is_not_taken_for_the_missing_box(otherwise, tmp_path):
    text = program(SCORER, names=[*NAMES[:11], "Chance"], points=[*YAHTZEE[:11], "sum(d)"])
    with bind(written(tmp_path, f"{text}    return {otherwise}")) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("yahtzee",), set())
