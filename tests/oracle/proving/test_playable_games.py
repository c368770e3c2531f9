"""A game in a proof is a game that can be played."""

import pytest

from tests.oracle.proving.helpers import SMALL, decided, played_out, proved

CHOOSE = "level game\nextend action choose(box: Box)\n"
ROLL = "level game\nextend action roll(hold: Die -> bool, faces: Dice)\n"
SAVED_THROWS = f"""{CHOOSE} saved := saved + 3 - throws
state saved: 0..26 = 0
override state throws: 0..29 = 0
override def throw_left = throws < 3 + saved
withdraw at_most_three_throws
"""


def test_a_game_stops_when_it_is_over():
    text = SMALL + "override def over = turns >= 2\ntheorem most: highest total is 45"
    result = decided(text, "most")
    assert (result["verdict"], len(result["steps"])) == ("refuted", 2)
    assert played_out(text, result)["total"] == 40


@pytest.mark.slow
def test_the_best_of_ten_turns():
    text = """extends plain
        override def over = turns >= 10
        override theorem length_of_game: over == (turns >= 10)
        override theorem minimum_score: lowest total is 0 when over"""
    result = decided(text, "maximum_score")
    assert "is 345, not 375" in result["note"]
    assert (played_out(text, result)["total"], len(result["steps"])) == (345, 10)


def test_a_guard_on_the_turn_is_respected():
    text = f"extends plain\n{CHOOSE} require no_fifty: box == yahtzee implies not alike(dice, 5)"
    assert decided(text, "score[yahtzee] == 0")["verdict"] == "proved"


@pytest.mark.parametrize(
    ("rule", "highest"),
    [
        (CHOOSE + "require mixed: not alike(dice, 5)", 41),
        (CHOOSE + "require patient: throws == 3", 45),
        (CHOOSE + "require low_first: dice[1] < dice[5]", 41),
        (ROLL + "require first_is_one: throws > 0 or faces[1] == 1", 45),
        (ROLL + "require stays_one: faces[1] == 1", 38),
        (ROLL + "require needs_hold: throws == 0 and faces[1] == 1 or hold[2]", 45),
    ],
)
def test_an_extreme_is_that_of_the_games_that_the_turn_allows(rule, highest):
    text = f"{SMALL}theorem most: highest total is {highest}\n{rule}"
    result = decided(text, "most")
    assert (result["verdict"], played_out(text, result)["total"]) == ("proved", highest)


def test_nothing_is_proved_of_the_card_by_entries_that_the_turn_does_not_make():
    text = SMALL + "override box chance(dice) = dice[1]\n" + ROLL + "dice := 40"
    result = decided(text, "score[chance] <= 6")
    assert (result["verdict"], played_out(text, result)["total"]) == ("refuted", 40)
    assert decided(text, "box_bounds")["verdict"] == "refuted"


@pytest.mark.slow
def test_saved_throws_are_followed_through_a_whole_game(tmp_path):
    text = f"""extends plain\n{SAVED_THROWS}
        theorem most_saved: highest saved is 26
        theorem longest_turn: highest throws is 27"""
    results = proved(tmp_path, text)
    assert {result["verdict"] for result in results.values()} == {"proved"}
    assert played_out(text, results["most_saved"])["over"]
    assert [step["op"] for step in results["longest_turn"]["played"][-28:-26]] == ["choose", "roll"]


def test_an_entry_that_no_turn_makes_is_marked():
    text = f"""{SMALL}theorem few(dice: Dice): score[aces] after enter(dice, aces) < 5
        {CHOOSE} require mixed: not alike(dice, 5)"""
    result = decided(text, "few")
    assert (result["verdict"], result["played"]) == ("refuted", [])
    assert "perhaps no turn can make it" in result["note"]


def test_the_throw_is_part_of_a_witness():
    text = f"""{SMALL}withdraw box_bounds
        override def points(dice: Dice, box: Box, throw: 1..3) = value(dice, box) + throw % 3
        theorem most: highest total is 51"""
    result = decided(text, "most")
    assert [step["throw"] for step in result["steps"]] == [2, 2, 2]
    assert (result["verdict"], played_out(text, result)["total"]) == ("proved", 51)


@pytest.mark.parametrize(("dice", "highest"), [("Face = 1..8", 55), ("Die = 1..3", 27)])
def test_the_dice_are_those_of_the_rule_set(dice, highest):
    text = f"{SMALL}override type {dice}\ntheorem most: highest total is 45"
    result = decided(text, "most")
    assert (result["verdict"], played_out(text, result)["total"]) == ("refuted", highest)


def test_a_carried_number_stays_in_its_range():
    assert decided(SMALL + SAVED_THROWS, "range_of_saved")["verdict"] == "proved"
    assert decided(SMALL + SAVED_THROWS, "saved < 6")["verdict"] == "refuted"
