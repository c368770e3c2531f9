"""No box is filled once a game is over, however a rule set is put together."""

import pytest

from tests.running import spec_of
from yahtzee_oracle import Refused, Rules
from yahtzee_oracle.backends.python import Machine

TWO_TURNS = "override def over = turns >= 2\n"
ENDS_AFTER_TWO_TURNS = {
    "another end": "extends plain\n" + TWO_TURNS,
    "another enter": f"""extends plain
        {TWO_TURNS}
        override action enter(dice: Dice, box: Box)
          filled[box] := true""",
    "over as a state": """extends plain
        override state over: bool = false
        extend action enter(dice: Dice, box: Box)
          over := turns == 1""",
    "over asks what enter allows": """extends plain
        override def over = count(allowed enter([1, 2, 3, 4, 5], box) for box in Box) <= 11""",
    "no parent": """
        row all_boxes = aces, twos, chance
        box aces(dice) = 1  box twos(dice) = 2  box chance(dice) = 3
        state filled: Box -> bool = false
        state score: Box -> 0..3 = 0
        def points(dice: Dice, box: Box) = value(dice, box)
        def box_points = 0  def total = 0  def upper_subtotal = 0  def bonuses = 0
        def over = filled[twos]
        action enter(dice: Dice, box: Box) filled[box] := true""",
}


def new_game(text):
    return Rules(Machine(spec_of(text))).new_game()


@pytest.mark.parametrize("way", ENDS_AFTER_TWO_TURNS)
def test_enter_is_refused_once_the_game_is_over(way):
    game = new_game(ENDS_AFTER_TWO_TURNS[way])
    game.enter([1] * 5, "aces")
    game.enter([2] * 5, "twos")
    assert game.over
    assert game.legal_boxes([3] * 5) == ()
    with pytest.raises(Refused, match=r"game_not_over: No box .*spec/parts/basics.rules"):
        game.enter([3] * 5, "chance")
    assert list(game.scores) == ["aces", "twos"]


def test_on_a_full_card_it_is_the_filled_box_that_refuses():
    game = new_game("extends card\nrow upper_row = one\nbox one(dice) = 1")
    game.enter([1] * 5, "one")
    with pytest.raises(Refused, match="box_open"):
        game.enter([1] * 5, "one")
