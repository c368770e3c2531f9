"""A theorem's parameters mean "for all", whatever kind of theorem it is."""

import pytest

from tests.oracle.proving.helpers import SMALL, proved

THEOREMS = {
    "all_reached": "(n: 0..5): sometimes score[aces] == n",
    "numbers": "(n: 0..50): sometimes over and total == n",
    "pairs": "(box: Box, n: 9..10): sometimes score[box] == n",
    "flags": "(a: bool, b: bool): sometimes filled[aces] == a and over == b",
    "any_dice": "(dice: Dice): sometimes allowed enter(dice, chance)",
    "some_dice": "(dice: Dice): sometimes score[chance] == pips(dice) and score[chance] < 30",
    "huge": "(n: 0..1000000000000): sometimes score[aces] == n",
    "unused": "(n: 1..3): sometimes over",
    "of_the_turn": "(n: 0..5): sometimes throws == n",
    "highest_of_one": "(box: Box): highest score[box] is 30",
    "highest_of_all": "(box: Box): highest score[box] - best(box) is 0",
    "lowest_of_two": "(box: Box): lowest score[box] is 0 when filled[box]",
    "too_low": "(box: Box): highest score[box] is 10",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    stated = "\n".join(f"theorem {name}{text}" for name, text in THEOREMS.items())
    return proved(tmp_path_factory.mktemp("rules"), SMALL + stated)


@pytest.mark.parametrize(
    ("name", "cases"),
    [("all_reached", "6"), ("any_dice", "7,776"), ("unused", "3"), ("highest_of_all", "3")],
)
def test_a_game_for_every_value_proves_it(results, name, cases):
    assert results[name]["verdict"] == "proved"
    assert f"Each of the {cases} cases has a game" in results[name]["note"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("numbers", "No game reaches it with n = 0..4, 46..50."),
        ("pairs", "with box = aces and n = 9, 10; or with box = twos and n = 9."),
        ("flags", "with a = false and b = true."),
        ("some_dice", "with dice = [6, 6, 6, 6, 6]."),
        ("huge", "with n = 6..10005; or with 999,999,989,995 more."),
        ("of_the_turn", "with n = 4, 5."),
        ("highest_of_one", "No game reaches 30 with box = aces, twos. With box = aces, the"),
        ("lowest_of_two", "With box = chance, the lowest `score[box]` is 5, not 0"),
        ("too_low", "With box = chance, the highest `score[box]` is 30, not 10"),
    ],
)
def test_the_values_that_fail_are_named(results, name, said):
    assert results[name]["verdict"] == "refuted"
    assert said in results[name]["note"]


def test_json_lists_the_values_that_no_game_reaches(results):
    assert results["highest_of_one"]["unreached"] == [{"box": "aces"}, {"box": "twos"}]
    assert results["some_dice"]["unreached"] == [{"dice": [6] * 5}]


@pytest.mark.slow
def test_every_total_of_the_plain_game(tmp_path):
    text = "extends plain\ntheorem every_total(n: 0..999): sometimes over and total == n"
    result = proved(tmp_path, text)["every_total"]
    assert result["note"] == "No game reaches it with n = 0..4, 376..999."
