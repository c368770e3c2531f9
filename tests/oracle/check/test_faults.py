"""Each kind of fault is one finding, with the right rule and a shortest game."""

import pytest

from tests.oracle.check.faults import OF_CARDS, OF_SCORES, OF_TURNS
from tests.oracle.check.helpers import Speaker, checked, oracle, rules_of, suite_of, variant
from tests.oracle.check.miniature import Miniature, having
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.game.replies import Points
from yahtzee_oracle.protocol.server import OracleResponder


def result_of(kind, *levels, every_order=False, **options):
    return checked(suite_of("official", every_order), lambda: Speaker(kind, levels, **options))


@pytest.mark.parametrize("shows", [(), ("total",), ("upper_subtotal", "over")])
def test_a_right_target_passes_whatever_it_shows(shows):
    assert result_of(Miniature, "score", "card", "game", shows=shows).findings == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "name"),
    [(level, name) for level, of in [("score", OF_SCORES), ("card", OF_CARDS)] for name in of]
    + [("game", name) for name in OF_TURNS],
)
def test_each_kind(level, name):
    fault = (OF_SCORES | OF_CARDS | OF_TURNS)[name]
    [finding] = result_of(fault.kind, level, every_order="order" in name).findings
    assert (finding.rule.name, len(finding.steps)) == (fault.rule, fault.steps)
    assert (finding.explained_by and finding.explained_by.name) == fault.house_rule


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["one adjacent pair", "an upper bonus at 62", "no bonus in the turn of the upper bonus"],
)
def test_a_game_that_shows_only_its_final_total(name):
    fault = (OF_SCORES | OF_CARDS)[name]
    assert rules_of(result_of(fault.kind, "game", shows=())) == [fault.rule]


def test_one_cause_is_one_finding_over_boxes_and_levels():
    [finding] = result_of(OF_SCORES["exactly N alike"].kind, "score", "card", "game").findings
    assert finding.rules == ("three_of_a_kind", "four_of_a_kind")
    assert finding.levels == ("score", "card", "game")


def test_a_finding_counts_the_cases_that_it_spoils():
    [finding] = result_of(OF_SCORES["any two faces"].kind, "score", every_order=True).findings
    assert finding.cases == 6 * 5 * 5  # four of one face and one of another, in any order


def test_no_fault_hides_another():
    kind = having(
        is_open=lambda *_: True,
        value=lambda s, d, b: Miniature.value(s, d, b) - (b == "sixes" and 6 in d),
        upper_bonus=lambda s: 35 * (s.upper_subtotal() >= 63 and s.over()),
        earns_bonus=lambda s, d, b: Miniature.earns_bonus(s, d, b) and s.bonuses < 5,
    )
    findings = {finding.rule.name: finding for finding in result_of(kind, "card").findings}
    assert findings.keys() == {"box_open", "sixes", "upper_bonus", "earns_bonus"}
    assert findings["upper_bonus"].explained_by.name == "upper-bonus-at-the-end"


def test_a_late_upper_bonus_is_right_if_only_the_final_total_shows():
    kind = having(upper_bonus=lambda s: 35 * (s.upper_subtotal() >= 63 and s.over()))
    assert result_of(kind, "card", shows=()).findings == []


@pytest.mark.parametrize(
    ("rules", "change"),
    [
        ("yacht", "big_straight(dice) = 30 if not alike(dice, 2) else 0"),
        ("yacht", "four_of_a_kind(dice) = 0 if alike(dice, 5) else matching(dice, 4)"),
        ("yatzy", "one_pair(dice) = 0 if alike(dice, 3) else matching(dice, 2)"),
        ("yatzy", "small_straight(dice) = 15 if run(dice, 1, 4) or run(dice, 2, 5) else 0"),
    ],
)
def test_faults_of_other_games(rules, change):
    faulty = variant(f"extends {rules}\noverride box {change}\n")
    [finding] = checked(suite_of(rules), oracle(faulty, "score")).findings
    assert finding.rule.name == change.partition("(")[0]


@pytest.mark.slow
def test_a_fault_in_what_points_alone_uses_is_not_blamed_on_the_boxes():
    faulty = variant(
        "extends generala\n"
        "override def served(dice: Dice, box: Box, throw: 1..3) = throw != 1\n"
        "  and box in (straight, full_house, four_of_a_kind) and value(dice, box) > 0\n"
    )
    assert rules_of(checked(suite_of("generala"), oracle(faulty, "score", "card"))) == ["served"]


@pytest.mark.slow
def test_a_yatzy_is_recognised_by_its_boxes():
    class Yatzy(OracleResponder):
        def answer(self, step):
            return super().answer(step) if step.box in self.vocabulary.boxes else Points(0)

    def make():
        responder = Yatzy(suite_of("yatzy").machine)
        responder.levels = ["score"]
        return responder

    assert checked(suite_of("handheld"), make).matches == ["yatzy", "forced-yatzy"]


@pytest.mark.slow
def test_yatzy_that_ends_after_thirteen_turns():
    faulty = variant("extends yatzy\noverride def over = turns >= 13\n")
    assert rules_of(checked(suite_of("yatzy"), oracle(faulty, "game"))) == ["over"]


@pytest.mark.slow
def test_a_rule_that_is_not_shipped_is_aimed_at():
    text = """extends plain
        def lucky = 7 if box_points == {} and not filled[chance] else 0
        override def total = box_points + upper_bonus + lucky
    """
    suite = Suite(variant(text.format(271)), every_order=False)
    assert checked(suite, oracle(suite.machine, "card")).findings == []
    assert rules_of(checked(suite, oracle(variant(text.format(999)), "card"))) == ["lucky"]


def test_a_move_that_the_rules_leave_open_is_never_sent():
    class Strict(Miniature):
        def roll(self, hold, faces):
            assert not all(hold)
            assert self.throws or not any(hold)
            return super().roll(hold, faces)

    assert result_of(Strict, "game").findings == []
