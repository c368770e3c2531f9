import copy
import pickle
from random import Random

import pytest
import yatzy_solver

from yahtzee_ref import BOXES, RULE_SETS, Card, IllegalMove

UPPER, LOWER = BOXES[:6], BOXES[6:12]
FIFTY, ZERO = "11111 yahtzee", "12346 yahtzee"
TWOS_FILLED = "22134 twos"
LOWER_FILLED = [f"11246 {box}" for box in LOWER]
THREE_BONUSES = [FIFTY, "11111 aces", "33333 threes", "44444 fours"]
TWOS = [2] * 5


def card_after(rules, *entries):
    card = Card(rules)
    for dice, box in map(str.split, entries):
        card.enter([int(die) for die in dice], box)
    return card


def gains(card, dice):
    return {box: card.copy().enter(dice, box) for box in card.legal_boxes(dice)}


def ordinary(twos=None):
    """What five twos earn when they are no joker."""
    found = dict(zip(BOXES, [0, twos, 0, 0, 0, 0, 10, 10, 0, 0, 0, 10], strict=False))
    return {box: gain for box, gain in found.items() if gain is not None}


def plus_100(found):
    return {box: gain + 100 for box, gain in found.items()}


JOKER = dict(zip(LOWER, [10, 10, 25, 30, 40, 10], strict=True))
UPPER_ZEROS = {box: 0 for box in UPPER if box != "twos"}


@pytest.mark.parametrize(
    ("rules", "entries", "expected"),
    [
        *((rules, [TWOS_FILLED], ordinary() | {"yahtzee": 50}) for rules in RULE_SETS),
        ("handheld", [FIFTY], ordinary(twos=110)),
        ("handheld", [FIFTY, TWOS_FILLED], JOKER),
        ("handheld", [FIFTY, TWOS_FILLED, *LOWER_FILLED], UPPER_ZEROS),
        ("handheld", [ZERO], ordinary(twos=10)),
        ("handheld", [ZERO, TWOS_FILLED], ordinary()),
        ("official", [FIFTY], {"twos": 110}),
        ("official", [FIFTY, TWOS_FILLED], plus_100(JOKER)),
        ("official", [FIFTY, TWOS_FILLED, *LOWER_FILLED], plus_100(UPPER_ZEROS)),
        ("official", [ZERO], {"twos": 10}),
        ("official", [ZERO, TWOS_FILLED], JOKER),
        ("free-joker", [FIFTY], plus_100(ordinary(twos=10))),
        ("free-joker", [FIFTY, TWOS_FILLED], plus_100(UPPER_ZEROS | JOKER)),
        ("free-joker", [ZERO], ordinary(twos=10)),
        ("free-joker", [ZERO, TWOS_FILLED], UPPER_ZEROS | JOKER),
    ],
)
def test_where_five_twos_may_go_and_what_they_gain(rules, entries, expected):
    assert gains(card_after(rules, *entries), TWOS) == expected


def test_after_three_bonuses_the_handheld_pays_no_fourth_and_makes_no_joker():
    card = card_after("handheld", *THREE_BONUSES)
    assert gains(card, TWOS).items() <= ordinary(twos=10).items()
    assert (card.enter(TWOS, "twos"), card.bonuses) == (10, 3)
    assert gains(card, TWOS) == JOKER


def test_points_count_the_joker_and_no_bonus():
    card = card_after("official", FIFTY, TWOS_FILLED)
    assert {box: card.points(TWOS, box) for box in LOWER} == JOKER
    assert card.points([6] * 5, "sixes") == 30


@pytest.mark.parametrize(("aces", "subtotal", "bonus"), [("11234", 62, 0), ("11123", 63, 35)])
def test_the_upper_bonus_comes_at_63(aces, subtotal, bonus):
    card = card_after("handheld", "66661 sixes", "55551 fives", "44441 fours", f"{aces} aces")
    assert (card.upper_subtotal, card.upper_bonus) == (subtotal, bonus)
    card.enter([2, 2, 1, 1, 1], "twos")
    assert (card.upper_subtotal, card.upper_bonus, card.total) == (subtotal + 4, 35, subtotal + 39)


def test_the_hundreds_are_no_part_of_the_subtotal():
    card = card_after("handheld", *THREE_BONUSES)
    assert (card.upper_subtotal, card.upper_bonus, card.bonuses, card.total) == (40, 0, 3, 390)
    assert list(card.scores.items()) == [
        ("aces", 5),
        ("threes", 15),
        ("fours", 20),
        ("yahtzee", 50),
    ]


@pytest.mark.parametrize(
    ("entries", "box", "message"),
    [
        ([TWOS_FILLED], "twos", "twos is already filled"),
        ([FIFTY, TWOS_FILLED], "aces", "further Yahtzee: choose three_of_a_kind or"),
        ([f"11246 {box}" for box in BOXES], "chance", "game is over"),
    ],
)
def test_an_illegal_entry_says_why_and_changes_nothing(entries, box, message):
    card = card_after("handheld", *entries)
    before = pickle.dumps(card)
    with pytest.raises(IllegalMove, match=message):
        card.enter(TWOS, box)
    assert pickle.dumps(card) == before


@pytest.mark.parametrize("duplicate", [Card.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(duplicate):
    card = card_after("official", FIFTY)
    twin = duplicate(card)
    assert (twin.enter(TWOS, "twos"), twin.total, twin.rules) == (110, 160, "official")
    assert (card.scores, card.total) == ({"yahtzee": 50}, 50)


@pytest.mark.parametrize("rules", ["yatzy", "", None, ["official"]])
def test_an_unknown_rule_set_lists_the_known_ones(rules):
    with pytest.raises(ValueError, match="handheld, official, free-joker"):
        Card(rules)


@pytest.mark.parametrize(
    ("rules", "variant"), [("official", "american+forced-joker"), ("free-joker", "american")]
)
def test_loaded_games_agree_with_yatzy_solver(rules, variant):
    peer_rules, random = yatzy_solver.Variant(variant), Random(1)
    names = {box: box for box in BOXES} | {"aces": "ones", "yahtzee": "five_of_a_kind"}
    for _ in range(1000):
        card, peer = Card(rules), yatzy_solver.Game(peer_rules)
        while not peer.is_over:
            dice = random.choices(random.sample(range(1, 7), random.choice([1, 2, 6])), k=5)
            legal = card.legal_boxes(dice)
            actions = peer_rules.legal_actions(peer_rules.start_turn(peer.state, dice))
            assert {f"score {names[box]}" for box in legal} == {
                action for action in actions if action.startswith("score")
            }
            box = random.choice(legal)
            earned = peer.score(dice, names[box])
            assert (card.points(dice, box), card.enter(dice, box)) == (
                earned["points"],
                earned["total"],
            )
            assert (card.total, card.upper_bonus, 100 * card.bonuses, card.over) == (
                peer.total,
                peer.upper_bonus,
                peer.bonus,
                peer.is_over,
            )
