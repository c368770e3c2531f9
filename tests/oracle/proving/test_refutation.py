"""The prover can fail: a changed rule refutes the theorems concerned, each with a game."""

import re

import pytest

from tests.oracle.proving.helpers import SMALL, slow
from tests.running import command, spec_of
from yahtzee_oracle import InputError
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.oracle import replies, steps_of
from yahtzee_oracle.language.files import SHIPPED
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.prover import all_properties, prove
from yahtzee_oracle.proving.search import Search
from yahtzee_oracle.proving.session import prove_all
from yahtzee_oracle.proving.summary import require_proved_summary


def refuted(text):
    """Each theorem that is not proved, with its note and the replies to its first game."""
    session = prove_all(spec_of(text))
    machine, found = session.search.machine, {}
    for result in session.results:
        if result.verdict != "proved":
            assert result.verdict == "refuted", result
            steps = steps_of(machine, result.games[0]) if result.games else []
            found[result.rule.name] = (result.note, [r.as_json() for r in replies(machine, steps)])
    return found


@pytest.mark.slow
def test_a_cap_of_four():
    text = (SHIPPED / "handheld.rules").read_text()
    found = refuted(text.replace("and bonuses < 3", "and bonuses < 4"))
    assert found.keys() == {"three_bonus_cap", "fourth_yahtzee_earns_no_bonus", "maximum_score"}
    assert [reply["bonuses"] for reply in found["three_bonus_cap"][1]] == [0, 1, 2, 3, 4]
    assert found["fourth_yahtzee_earns_no_bonus"][1][-1]["bonuses"] == 4
    assert found["maximum_score"][1][-1]["total"] == 775


@pytest.mark.parametrize(
    ("change", "theorem", "total"),
    [
        slow("box large_straight(dice) = 45 if run(dice, 2, 6) else 0", "maximum_score", 380),
        slow("box large_straight(dice) = 35 if run(dice, 2, 6) else 0", "maximum_score", 370),
        slow("box chance(dice) = max(pips(dice), 9)", "minimum_score", 9),
        slow("box chance(dice) = pips(dice) if pips(dice) > 20 else 0", "minimum_score", 0),
    ],
)
def test_a_changed_box_gives_the_new_extreme(change, theorem, total):
    found = refuted("extends plain\noverride " + change)
    assert found.keys() == {theorem}
    note, answers = found[theorem]
    assert f"`total` is {total}, not" in note
    assert answers[-1]["total"] == total


@pytest.mark.slow
def test_a_declared_range_is_proved_and_not_assumed():
    found = refuted("extends official\noverride state bonuses: 0..3 = 0\ntheorem cap: bonuses <= 3")
    assert found.keys() == {"range_of_bonuses", "cap"}
    assert found["cap"][1][-1]["bonuses"] == 4


@pytest.mark.slow
def test_a_bonus_at_70_breaks_the_inherited_summary():
    text = "extends plain\noverride def upper_bonus = 35 if upper_subtotal >= 70 else 0\n"
    assert refuted(text).keys() == {"upper_bonus_paid_once", "summary_loses_nothing"}
    with pytest.raises(InputError, match="not proved to lose nothing"):
        require_proved_summary(Machine(spec_of(text)))
    restated = spec_of(text + "override summary filled, min(upper_subtotal, 70)")
    assert require_proved_summary(Machine(restated)) is restated.summary


def test_the_summary_must_hold_what_the_turn_reads_from_the_card():
    text = SMALL + "override def throw_left = throws < (2 if score[chance] > 20 else 3)\n"
    [result] = [r for r in prove_all(spec_of(text)).results if r.verdict != "proved"]
    assert (result.rule.name, result.verdict) == ("summary_loses_nothing", "refuted")
    machine = Machine(spec_of(text))
    assert {replies(machine, steps_of(machine, g))[-1].ok for g in result.games} == {True, False}
    assert not refuted(text + "override summary filled, score[chance] > 20")


def test_a_range_that_is_too_narrow_gets_advice():
    note, _ = refuted(SMALL + "override box chance(dice) = 2 * pips(dice)")["range_of_score"]
    assert re.search(
        r"widen the range at least to `override state score: Box -> 0..\d\d = 0`", note
    )


def test_escape_codes_in_a_sentence_stay_text(tmp_path):
    (tmp_path / "mine.rules").write_text(f"{SMALL}## Red \x1b[31m text.\ntheorem low: total < 9")
    out = command("prove", "--rules", tmp_path / "mine.rules").out
    assert "\x1b" not in out and "Red \\x1b[31m text." in out


def test_a_goal_that_no_game_reaches():
    found = refuted(SMALL + "theorem seven: sometimes score[aces] == 7")
    assert found == {"seven": ("No game reaches it.", [])}


def test_an_example_that_does_not_hold():
    found = refuted(SMALL + "example 66666 in chance gives total == 31")
    assert [answers[-1]["total"] for _, answers in found.values()] == [30]


def verdict_on(theorem, text):
    search = Search(Machine(spec_of(text)))
    [property] = [p for p in all_properties(search) if p.rule.name == theorem]
    result = prove(search, property, Budget())
    return result.verdict, [steps_of(search.machine, game) for game in result.games]


ENTER = "extend action enter(dice: Dice, box: Box)\n"
TICK = "extend action tick\n"
BROKEN = [
    ("filled_box_never_changes", "withdraw box_open"),
    ("total_never_falls", "override box chance(dice) = pips(dice) - 6"),
    ("never_stuck", ENTER + "require no_zero: points(dice, box) > 0"),
    ("one_box_a_turn", ENTER + "when alike(dice, 5): filled[chance] := true end"),
    ("dice_order_never_matters", "override box chance(dice) = dice[5]"),
    ("at_most_three_throws", "override def throw_left = throws < 4"),
    (
        "held_dice_keep_their_faces",
        "extend action roll(hold: Die -> bool, faces: Dice) dice := faces",
    ),
    (
        "game_follows_card",
        "extend action choose(box: Box) when box != aces: do enter(dice, aces) end",
    ),
    ("shown_total_never_ahead", TICK + "when counting and roll_down: shown_total := total + 1 end"),
    ("comes_to_rest", TICK + "when roll_down: shown_total := shown_total end"),
    ("arrow_is_legal", "extend action press_select arrow := aces"),
    ("no_dead_end", "extend action press_select require some_left: throw_left"),
]
BROKEN_HANDHELDS = [
    ("length_of_game", "override def over = turns >= 12"),
    ("roll_value_is_entered", "override def roll_value = value(dice, arrow)"),
    ("three_digits_suffice", "override def yahtzee_bonus = 300 * bonuses"),
]
SMALL_DEVICE = SMALL + "extends device\n"


@pytest.mark.parametrize(
    ("theorem", "text"),
    [
        *(pytest.param(name, SMALL_DEVICE + change, id=name) for name, change in BROKEN),
        *(slow(name, f"extends handheld\n{change}", id=name) for name, change in BROKEN_HANDHELDS),
    ],
)
def test_each_theorem_can_be_refuted(theorem, text):
    verdict, [steps] = verdict_on(theorem, text)
    assert verdict == "refuted"
    assert steps


def test_nothing_is_proved_over_whole_games_if_a_box_can_be_filled_twice():
    counted = "state entries: 0..99 = 0\n" + ENTER + "entries := entries + 1\n"
    text = f"{SMALL}withdraw box_open\n{counted}theorem one_each: entries == turns"
    verdict, [steps] = verdict_on("one_each", text)
    assert (verdict, len(steps)) == ("refuted", 2)


def test_the_cards_theorems_do_not_carry_over_to_a_turn_with_impossible_dice():
    text = f"""{SMALL}
        override box chance(dice) = dice[1]
        extend action roll(hold: Die -> bool, faces: Dice) dice := 40
        theorem small_choice: throws == 0 implies score[chance] <= 6"""
    assert verdict_on("small_choice", text)[0] == "refuted"
    assert verdict_on("game_follows_card", text)[0] == "refuted"


@pytest.mark.slow
def test_the_exit_status_and_the_scorecard(tmp_path):
    (tmp_path / "low.rules").write_text("extends yacht\noverride box choice(dice) = 5")
    run = command("prove", "--rules", tmp_path / "low.rules")
    assert run.status == 1
    assert "The highest `total` is 272, not 297" in run.out
    assert "turn  dice       box              points  total" in run.out
