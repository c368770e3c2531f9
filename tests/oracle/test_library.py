import numpy
import pytest

import yahtzee_oracle
from tests.running import shipped
from yahtzee_oracle import InputError, Refused, Rules, load_rules

RULES = load_rules()


def test_the_public_names():
    assert yahtzee_oracle.__all__ == [
        "Game",
        "InputError",
        "Odds",
        "Option",
        "Refused",
        "Rules",
        "advise",
        "load_rules",
        "odds",
    ]
    assert isinstance(RULES, yahtzee_oracle.Rules)
    assert isinstance(RULES.new_game(), yahtzee_oracle.Game)
    assert not hasattr(yahtzee_oracle, "Machine")


def test_a_turn_with_holds():
    game = RULES.new_game()
    assert (game.dice, game.legal_boxes()) == (None, ())
    game.roll(None, [6, 1, 6, 2, 6])
    game.roll([True, False, True, False, True], numpy.array([1, 5, 1, 5, 1]))
    assert (game.dice, game.throws, game.legal_boxes()) == ((6, 5, 6, 5, 6), 2, RULES.boxes)
    game.choose("full_house")
    assert (game.scores, game.total, game.dice, game.over) == ({"full_house": 25}, 25, None, False)


def test_a_refusal_names_its_rule_and_changes_nothing():
    game = RULES.new_game()
    game.enter([1] * 5, "yahtzee")
    game.enter([2] * 5, "twos")
    with pytest.raises(Refused) as caught:
        game.enter([2] * 5, "aces")
    refused = caught.value.rule, caught.value.sentence
    assert refused == (
        "joker_goes_low",
        "A joker must go in the lower row while that row has an open box.",
    )
    assert caught.value.where.startswith("spec/handheld.rules:")
    assert (game.total, game.bonuses, game.upper_subtotal) == (160, 1, 10)
    assert game.legal_boxes([2] * 5) == RULES.boxes[6:-1]
    assert (game.points([2] * 5, "full_house"), RULES.score([2] * 5, "full_house")) == (25, 0)


def test_a_copy_goes_its_own_way():
    game = RULES.new_game()
    game.copy().enter([1] * 5, "yahtzee")
    assert game.total == 0


@pytest.mark.parametrize(
    "dice", [[1, 2, 3, 4], [1, 2, 3, 4, 7], [0] * 5, [True] * 5, [1.5] * 5, "12345", None, 12345]
)
def test_bad_dice(dice):
    with pytest.raises(InputError, match="five whole numbers"):
        RULES.score(dice, "chance")


@pytest.mark.parametrize("box", ["", "Aces", "full house", None, 0])
def test_bad_boxes(box):
    with pytest.raises(InputError, match="there is no box"):
        RULES.new_game().enter([1] * 5, box)


@pytest.mark.parametrize("hold", [[True], [2] * 5, "hold!", 3])
def test_bad_holds(hold):
    with pytest.raises(InputError, match="five booleans"):
        RULES.new_game().roll(hold, [1] * 5)


def test_a_whole_turn_cannot_be_entered_within_one():
    game = RULES.new_game()
    game.roll(None, [1] * 5)
    with pytest.raises(InputError, match="under way"):
        game.enter([6] * 5, "chance")


def test_the_boxes_for_the_dice_on_the_table_are_those_that_may_be_chosen(tmp_path):
    (tmp_path / "mine.rules").write_text(
        "extends plain\nextend action choose(box: Box)\n  require only_chance: box == chance"
    )
    game = load_rules(tmp_path / "mine.rules").new_game()
    game.roll(None, [1] * 5)
    assert game.legal_boxes() == ("chance",)


@pytest.mark.parametrize("throw", [0, 4, True, 1.0, "1"])
def test_bad_throws(throw):
    with pytest.raises(InputError, match="from 1 to 3"):
        Rules(shipped("generala")).score([1] * 5, "ones", throw=throw)


def test_the_throw_may_be_given_where_it_makes_no_difference():
    assert (RULES.dice_count, RULES.faces) == (5, range(1, 7))
    assert RULES.score([1] * 5, "yahtzee", throw=7) == 50
