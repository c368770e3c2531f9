"""Right points are not passed if they may miss their box or the total."""

import pytest

from tests.oracle.targets.binding.shapes import (
    NAMES,
    YAHTZEE,
    program,
    written,
    wrong_boxes,
)
from yahtzee_oracle.targets.binding import bind


def test_two_boxes_that_write_in_one_place_are_not_passed(tmp_path):
    game = """
        card = [None] * 13
        def {identifier}(d): card[{index}] = {points}
    """
    with bind(written(tmp_path, program(game).replace("card[5]", "card[4]"))) as binding:
        assert binding.unbound_boxes == ("fives", "sixes")
        assert "writes its points in the same place as sixes" in binding.not_checked[0]


def test_a_box_that_is_left_out_of_the_running_total_is_not_passed(tmp_path):
    template = """
        class Card:
            def __init__(self): self.rows, self.total = {{}}, 0
            def {identifier}(self, d): self.rows[{index}] = p = {points}; self.total += p
    """
    text = program(template).replace("p = sum(d); self.total += p", "sum(d)")
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("chance",)
        assert "does not add its points to `total`" in binding.not_checked[0]


def test_points_that_are_returned_do_not_pass_where_other_boxes_write_theirs(tmp_path):
    text = program("""
        card = dict.fromkeys({names!r})
        def {identifier}(d): card[{name!r}] = earned = {points}; return earned
    """)
    with bind(written(tmp_path, text.replace("card['Twos']", "card['Tows']"))) as binding:
        assert binding.unbound_boxes == ("twos",)


def test_points_that_are_offered_under_another_boxs_name_are_not_passed(tmp_path):
    game = """
        class Round:
            def __init__(self): self.dice, self.found = [1] * 5, {{}}
            def set_yahtzee(self): self.found["Chance"] = 50 * (len(set(self.dice)) == 1)
            def offers(self):
                d, self.found = self.dice, {{}}
                self.set_yahtzee()
                self.found[{name!r}] = {points}
                found, self.found = self.found, {{}}
                return found
    """
    text = program(game, names=[*NAMES[:11], "Chance"], points=[*YAHTZEE[:11], "sum(d)"])
    with bind(written(tmp_path, text)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("yahtzee",), set())
        assert "under 'Chance', which is another box" in binding.not_checked[0]


def test_points_that_a_constructor_wrote_are_not_taken_for_a_methods(tmp_path):
    game = """
        class Roll:
            def __init__(self, dice):
                self.dice = dice
                self.scores = {{name: self.score_as(name) for name in {names!r}}}
            def score_as(self, category):
                d = self.dice
                if category == {name!r}: return {points}
    """
    with bind(written(tmp_path, program(game))) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), set())


@pytest.mark.slow
def test_a_card_may_hold_numpys_floats(tmp_path):
    game = """
        import numpy
        card = dict.fromkeys({names!r}, numpy.float64(0))
        def {identifier}(d): card[{name!r}] = numpy.float64({points})
    """
    with bind(written(tmp_path, program(game, "full_house"))) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), {"full_house"})
