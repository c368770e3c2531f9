import pytest

from tests.oracle.proving.helpers import replies_to
from tests.running import command, shipped, spec_of
from yahtzee_oracle.analysis.difference import compare
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.language.load import load_spec

# The rules that differ, each with the length of its shortest game.
SHIPPED_PAIRS = {
    ("official", "free-joker"): {"own_box_first": 2, "joker_goes_low": 3},
    ("plain", "free-joker"): {"points": 3, "yahtzee_bonus": 2},
    ("handheld", "handheld-forced-box"): {"own_box_first": 2},
    ("handheld", "handheld-joker-earns-bonus"): {"yahtzee_bonus": 2},
    ("handheld", "handheld-joker-after-zero"): {"joker_goes_low": 3, "points": 3},
    ("handheld", "handheld-joker-at-cap"): {"joker_goes_low": 5, "points": 5},
}


@pytest.mark.parametrize(("a", "b"), SHIPPED_PAIRS)
def test_each_rule_that_differs_gets_a_shortest_game(a, b):
    run = command("diff", a, b, "--json")
    found = run.json["differences"]
    assert (run.status, run.json["undecided"]) == (1, [])
    assert {each["rule"]: len(each["steps"]) for each in found} == SHIPPED_PAIRS[a, b]
    for each in found:
        last = [replies_to(shipped(name), each["steps"])[-1] for name in (a, b)]
        assert last[0] != last[1]


TICK = "extend action tick\n"
SAME = {
    "the same text": "",
    "no reachable card tells them apart": "override def repeat_yahtzee(dice: Dice) ="
    " alike(dice, 5) and score[yahtzee] == 50",
    "state that never shows": "override state dice: Dice = 2\noverride state arrow: Box = chance",
}


@pytest.mark.parametrize("change", SAME)
def test_no_difference_is_proved(change):
    found = compare(load_spec("handheld"), spec_of("extends handheld\n" + SAME[change]))
    assert (found.verdict, len(found.levels)) == ("same", 4)


CHANGES = [
    ("plain", "override def throw_left = throws < 2", "three_throws"),
    ("plain", "extend action roll(hold: Die -> bool, faces: Dice) dice := faces", "roll"),
    ("plain", "override def over = turns >= 12", "over"),
    ("plain", "override def total = box_points + upper_bonus + 1", "the start"),
    ("plain", "override def upper_bonus = 35 if 63 <= upper_subtotal < 105 else 0", "upper_bonus"),
    ("handheld", TICK + "shown_total := min(shown_total + (4 if roll_down else 1), total)", "tick"),
    ("handheld", "override def roll_value = value(dice, arrow)", "press_select"),
]


@pytest.mark.parametrize(("base", "change", "rule"), CHANGES, ids=[c[2] for c in CHANGES])
def test_a_change_is_found_at_its_own_level(base, change, rule):
    changed = spec_of(f"extends {base}\n{change}")
    [found] = compare(load_spec(base), changed).differences
    assert found.rule == rule
    assert replies(shipped(base), found.steps)[-1] != replies(Machine(changed), found.steps)[-1]


def test_different_boxes_are_accounted_for():
    run = command("diff", "yacht", "yatzy")
    assert run.status == 1
    assert "Only yacht has: little_straight, big_straight, choice, yacht" in run.out
    assert "upper_bonus\n  yacht: no such rule" in run.out


def test_the_exit_statuses():
    assert command("diff", "yacht", "yacht").status == 0
    assert command("diff", "yacht", "yacht", "--timeout", "1e-9").status == 3
    assert command("diff", "yacht", "nothing").status == 2


@pytest.mark.slow
def test_what_a_change_is_worth():
    run = command("diff", "plain", "official", "--worth", "--json")
    assert run.json["worth"] == pytest.approx(254.587729 - 245.870775, abs=1e-6)
