from pathlib import Path

import pytest

from tests.oracle.proving import helpers
from tests.oracle.proving.helpers import SMALL, replies_to, slow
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


@pytest.mark.parametrize(("a", "b"), [slow(*pair) for pair in SHIPPED_PAIRS])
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


@pytest.mark.slow
@pytest.mark.parametrize("change", SAME)
def test_no_difference_is_proved(change):
    found = compare(load_spec("handheld"), spec_of("extends handheld\n" + SAME[change]))
    assert (found.verdict, len(found.levels)) == ("same", 4)


@pytest.mark.slow
def test_a_change_to_a_state_that_never_moves_makes_no_difference():
    never_thrown = "extends handheld\noverride def throw_left = false\n"
    clears_holds = "extend action release_roll held := false\n"
    assert compare(spec_of(never_thrown), spec_of(never_thrown + clears_holds)).verdict == "same"


CHANGES = [
    ("plain", "override def throw_left = throws < 2", "three_throws"),
    ("plain", "extend action roll(hold: Die -> bool, faces: Dice) dice := faces", "roll"),
    ("plain", "override def over = turns >= 12", "over"),
    ("plain", "override def total = box_points + upper_bonus + 1", "the start"),
    ("plain", "override def upper_bonus = 35 if 63 <= upper_subtotal < 105 else 0", "upper_bonus"),
    ("handheld", TICK + "shown_total := min(shown_total + (4 if roll_down else 1), total)", "tick"),
    ("handheld", "override def roll_value = value(dice, arrow)", "press_select"),
]


@pytest.mark.parametrize(("base", "change", "rule"), [slow(*c, id=c[2]) for c in CHANGES])
def test_a_change_is_found_at_its_own_level(base, change, rule):
    changed = spec_of(f"extends {base}\n{change}")
    [found] = compare(load_spec(base), changed).differences
    assert found.rule == rule
    assert replies(shipped(base), found.steps)[-1] != replies(Machine(changed), found.steps)[-1]


@pytest.mark.slow
def test_different_boxes_are_accounted_for():
    run = command("diff", "yacht", "yatzy")
    assert run.status == 1
    assert "Only yacht has: little_straight, big_straight, choice, yacht" in run.out
    assert "upper_bonus\n  yacht: no such rule" in run.out


CHOOSE = "level game\nextend action choose(box: Box)\n"
NO_FIVE_ALIKE = CHOOSE + "require mixed: not alike(dice, 5)\n"
SERVED = "override def points(dice: Dice, box: Box, throw: 1..{}) = value(dice, box) + {}\n"


def bonus_at(points):
    return (
        f"def bonus = 9 if box_points >= {points} else 0\noverride def total = box_points + bonus\n"
    )


def compared(a, b):
    return compare(spec_of(SMALL + a), spec_of(SMALL + b))


def test_games_that_no_turn_can_play_make_no_difference():
    assert compared(bonus_at(43), bonus_at(44)).verdict == "different"
    assert compared(bonus_at(43) + NO_FIVE_ALIKE, bonus_at(44) + NO_FIVE_ALIKE).verdict == "same"


def test_a_difference_is_shown_by_a_game_that_both_can_play():
    guard = CHOOSE + "require late_sixes: turns == 2 or showing(dice, 6) == 0\n"
    [found] = compared(bonus_at(26) + guard, bonus_at(27) + guard).differences
    assert found.rule == "bonus"
    assert all(6 not in entry.dice for entry in found.steps[:2])


@pytest.mark.slow
def test_the_throw_is_compared():
    first = "(1 if throw == 1 else 0)"
    assert compared(SERVED.format(2, first), SERVED.format(3, first)).verdict == "same"
    assert compared("", SERVED.format(3, 0)).verdict == "same"
    found = compared(SERVED.format(3, "throw / 3"), SERVED.format(2, 0)).differences
    assert [(each.rule, each.steps[0].throw) for each in found[:1]] == [("aces", 3)]


@pytest.mark.parametrize(
    ("extra", "rules"),
    [
        ("(5 if box == aces else 0)", ["aces"]),
        ("(5 if box == aces and throw == 1 else 0)", ["aces"]),
        ("(0 if box != aces else 5 if turns == 0 else 7)", ["aces", "points"]),
    ],
)
def test_what_points_changes_on_an_empty_card_is_not_shown_again(extra, rules):
    assert [each.rule for each in compared("", SERVED.format(3, extra)).differences] == rules


def test_saved_throws_are_compared():
    def saving(most):
        return f"""{CHOOSE} saved := min(saved + 3 - throws, {most})
            state saved: 0..6 = 0
            override state throws: 0..7 = 0
            override def throw_left = throws < 3 + saved"""

    [found] = compared(saving(3), saving(6)).differences
    assert (found.rule, len(found.steps)) == ("three_throws", 2 + 2 + 7)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (SERVED.format(3, "throw / 3"), "aces, through points"),
        ("override def total = box_points + 1", "the start, through total"),
        (
            "extend action enter(dice: Dice, box: Box)\nwhen filled[aces]:\nscore[aces] := 0 end",
            "changed differently at b.rules:3, b.rules:4.",
        ),
    ],
)
def test_the_report_quotes_the_rule_that_is_worded_differently(
    tmp_path, monkeypatch, change, words
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.rules").write_text(SMALL)
    (tmp_path / "b.rules").write_text(f"extends a\n{change}")
    assert words in " ".join(command("diff", "a.rules", "b.rules").out.split())


def test_different_dice_are_said_to_differ():
    run = command("diff", "crag", "yacht")
    assert run.status == 1
    assert "crag is played with 3 dice of 6 faces" in run.out
    assert "Their other rules were not compared" in run.out
    found = command("diff", "crag", "yacht", "--json").json
    assert (found["verdict"], found["differences"][0]["rule"]) == ("different", "Die")
    assert found["dice"] == [{"count": 3, "faces": 6}, {"count": 5, "faces": 6}]


def test_the_exit_statuses():
    small = Path(helpers.__file__).with_name("small.rules")
    assert command("diff", small, small).status == 0
    assert command("diff", small, small, "--timeout", "1e-9").status == 3
    assert command("diff", "yacht", "nothing").status == 2


@pytest.mark.slow
def test_what_a_change_is_worth():
    run = command("diff", "plain", "official", "--worth", "--json")
    assert run.json["worth"] == pytest.approx(254.587729 - 245.870775, abs=1e-6)
