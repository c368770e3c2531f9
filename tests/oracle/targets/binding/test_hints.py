"""Which game a program plays, where its points fit two about as well."""

import pytest

from tests.oracle.targets.binding.shapes import (
    NAMES,
    SCORER,
    YAHTZEE,
    program,
    verdict,
    written,
    wrong_boxes,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.targets.binding import bind

HOUSE = "sum(d) if sorted(map(d.count, set(d))) == [2, 3] else 0"
RUN = "{} * (sorted(d) == list(range({}, {})))"


def yacht(straights, straight_points):
    """Its full house is Yacht's, and its four of a kind is Yacht Dice's."""
    names = [*NAMES[:6], "Full House", "Four of a Kind", *straights, "Choice", "Yacht"]
    points = [*YAHTZEE[:6], HOUSE, YAHTZEE[7], *straight_points, "sum(d)", YAHTZEE[11]]
    return program(SCORER, names=names, points=points)


def test_a_bonus_rules_out_a_game_that_has_none(tmp_path):
    text = yacht(NAMES[9:11], [RUN.format(15, 1, 6), RUN.format(30, 2, 7)])
    text += "print('-' * 35)\n"
    with pytest.raises(InputError, match="which game it plays"), bind(written(tmp_path, text)):
        pass
    with bind(written(tmp_path, f"{text}def bonus(upper): return 35 * (upper > 62)")) as binding:
        assert binding.rules.name == "yacht-dice"


def test_a_name_that_only_one_game_has_speaks_for_that_game(tmp_path):
    points = [RUN.format(30, 1, 6), YAHTZEE[10].replace("40", "30")]
    text = yacht(["Little Straight", "Big Straight"], points)
    with bind(written(tmp_path, text)) as binding:
        assert binding.rules.name == "yacht"
        assert wrong_boxes(binding) == {"four_of_a_kind", "big_straight"}


def test_boxes_that_only_the_turn_reaches_show_the_game(tmp_path):
    alike = "max(n * {0} * (d.count(n) >= {0}) for n in d)"
    lower = {
        "One Pair": alike.format(2),
        "Three of a Kind": alike.format(3),
        "Four of a Kind": alike.format(4),
        "Small Straight": RUN.format(15, 1, 6),
        "Large Straight": RUN.format(20, 2, 7),
        "Full House": HOUSE,
    }
    text = program(SCORER, names=NAMES[:6], points=YAHTZEE[:6]) + (
        f"import random\ncard, LOWER = {{}}, {lower!r}\n"
        "while True:\n"
        "    d = [random.randint(1, 6) for _ in range(5)]\n"
        "    name = input('Which box? ')\n"
        "    card[name] = eval(LOWER[name], {'d': d}) if name in LOWER else score(d, name)\n"
    )
    with bind(written(tmp_path, text)) as binding:
        assert (binding.rules.name, len(binding.calls)) == ("yatzy", 12)
        assert wrong_boxes(binding) == set()


YATZY = """
def alike(d, n): return [f for f in range(6, 0, -1) if d.count(f) >= n] + [0]
def one_pair(d): return 2 * alike(d, 2)[0]
def two_pairs(d): return 2 * sum(alike(d, 2)) * (len(alike(d, 2)) == 3)
def three_of_a_kind(d): return 3 * alike(d, 3)[0]
def four_of_a_kind(d): return 4 * alike(d, 4)[0]
def small_straight(d): return 15 * (sorted(d) == [1, 2, 3, 4, 5])
def large_straight(d): return 20 * (sorted(d) == [2, 3, 4, 5, 6])
def full_house(d): return sum(d) * (sorted(map(d.count, set(d))) == [2, 3])
"""


def test_a_library_with_the_scorers_of_two_games_is_asked_which(tmp_path):
    with pytest.raises(InputError, match="not clear: Yatzy or Yahtzee"):
        bind(written(tmp_path, program(SCORER) + YATZY, "yatzy.py")).__enter__()


def test_a_yatzy_card_with_yachts_straights_is_yatzy(tmp_path):
    names, points = [*NAMES[:6], "Yatzy", "Chance"], [*YAHTZEE[:6], *YAHTZEE[11:]]
    text = program("def {identifier}(d): return {points}", names=names, points=points)
    text += YATZY.replace("15 *", "30 *").replace("20 *", "30 *")
    assert verdict(tmp_path, text) == {"small_straight", "large_straight"}


def test_pairs_is_one_pair_beside_two_pairs(tmp_path):
    pair = "max([2 * face for face in d if d.count(face) > 1], default=0)"
    twos = "[2 * face for face in set(d) if d.count(face) > 1]"
    names = [*NAMES[:6], "Pairs", "Two Pairs", "Chance", "Yatzy"]
    points = [*YAHTZEE[:6], pair, f"sum({twos}) * (len(set(d)) < 4)", "sum(d)", YAHTZEE[11]]
    text = program("def {identifier}(d): return {points}", names=names, points=points)
    text += program(
        "while input():\n    card[{name!r}] = {identifier}(hand)  # {points}",
        names=names,
        points=points,
    )
    with bind(written(tmp_path, text), load_spec("yatzy")) as binding:
        assert binding.calls["one_pair"] == "game.pairs(dice)" and len(binding.calls) == len(names)
        assert wrong_boxes(binding) == {"two_pairs"}
