import pytest

from tests.oracle.check.cases import small_rules as rules
from tests.oracle.check.cases.small_rules import SMALL, cases_of, small, small_suite, wrong_cases
from tests.running import shipped, spec_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cache import FOLDER_VARIABLE
from yahtzee_oracle.check.cases.coverage import rules_in_play
from yahtzee_oracle.check.cases.goals import goals_of
from yahtzee_oracle.check.cases.suite import AIMED, Suite
from yahtzee_oracle.game.steps import Roll
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.proving.goals import Unknown
from yahtzee_oracle.proving.search import Search

CARD, GAME = Level.CARD, Level.GAME


def shown(suite, name):
    return {getattr(r, name) for case in cases_of(suite, CARD, AIMED) for r in case.expected}


def test_a_boundary_gives_five_goals():
    wordings = [goal.wording for goal in goals_of(small().spec, CARD) if ">= 14" in goal.wording]
    assert len(wordings) == 5
    assert shown(small_suite(), "upper_subtotal") >= {13, 14, 15}


def test_a_boundary_gets_a_shortest_game():
    games = cases_of(small_suite(), CARD, AIMED)
    assert any(game.expected[2].upper_subtotal == 13 for game in games)


def test_each_goal_of_the_card_is_reached_or_proved_out_of_reach():
    coverage = small_suite().coverage([CARD, GAME])
    assert coverage.reached + coverage.unreachable == len(goals_of(small().spec, CARD))
    assert (coverage.undecided, coverage.missed) == (0, ())
    assert coverage.reached > coverage.unreachable > 0


def test_the_highest_total_is_played_even_if_no_theorem_names_it():
    assert max(shown(small_suite(), "total")) == 3 + 6 + 9 + 10 + 9 + 20


def test_a_theorem_gives_a_game_for_each_value_of_its_parameter():
    suite = small_suite("theorem each(n: 47..57): sometimes over and total == n\n")
    assert {game.expected[-1].total for game in cases_of(suite, CARD, AIMED)} >= set(range(47, 58))


@pytest.mark.parametrize("cap", range(8))
def test_any_cap_on_saved_throws_shows(cap):
    capped = small(rules.SAVED_THROWS.replace("< 3 + saved", f"< 3 + min(saved, {cap})"))
    assert wrong_cases(cases_of(small_suite(rules.SAVED_THROWS), GAME, AIMED), capped)


def test_a_guard_of_the_turn_refuses_an_entry_that_the_card_allows():
    suite = small_suite(rules.NO_TRIPLE)
    assert "no_triple" in suite.rules_exercised([GAME])
    assert "no_triple" not in suite.rules_exercised([CARD])
    assert wrong_cases(cases_of(suite, GAME, AIMED), small())


def test_after_an_early_end_an_open_box_is_tried():
    suite = small_suite(rules.THREE_TURNS)
    games = cases_of(suite, CARD, AIMED)
    assert "game_not_over" in {guard for game in games for guard in game.refusals.values()}
    assert max(sum(reply.ok for reply in game.expected[1:]) for game in games) == 3
    assert "game_not_over" in suite.rules_exercised([CARD])


def test_a_rule_that_no_game_gets_to_is_in_play_but_not_exercised():
    suite = small_suite(
        "def jackpot = 7 * turns\n"
        "override def points(dice: Dice, box: Box) = jackpot if total > 99 else value(dice, box)\n"
        "extend action enter(dice: Dice, box: Box)\n"
        "  require not_too_rich: total < 99\n"
    )
    idle = set(rules_in_play(suite.machine.spec, [CARD])) - set(suite.rules_exercised([CARD]))
    assert idle == {"jackpot", "turns", "not_too_rich", "game_not_over"}


def test_a_guard_is_exercised_only_if_some_case_is_refused_by_it():
    suite = small_suite(rules.SAVED_THROWS)
    guards = {g.rule.name for action in suite.machine.spec.actions.values() for g in action.guards}
    refusing = {guard for case in cases_of(suite, GAME) for guard in case.refusals.values()}
    assert guards & set(suite.rules_exercised([GAME])) == refusing
    assert refusing == {"box_open", "game_goes_on", "three_throws", "throw_first"}


ODD_ROLL = """
level game
extend action roll(hold: Die -> bool, faces: Dice)
  require odd: not (faces == [3, 1, 2] and hold == [true, false, true] and dice == [2, 2, 1]
                    and total == 33)
"""


def test_z3_finds_a_goal_of_the_turn_that_the_search_misses():
    suite = small_suite(ODD_ROLL)
    games = cases_of(suite, GAME, AIMED)
    refused = [g.script[at] for g in games for at, guard in g.refusals.items() if guard == "odd"]
    assert Roll((True, False, True), (3, 1, 2)) in refused


@pytest.fixture
def helpless_solver(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
        patch.setattr(Search, "reach", lambda *_, **__: Unknown(()))
        patch.setattr(Search, "decide", lambda *_: Unknown(()))
        patch.setattr(Search, "is_ruled_out", lambda *_: False)
        yield patch


def test_what_is_undecided_is_counted_and_never_cached(helpless_solver):
    machine = Machine(spec_of(f"{SMALL}theorem top: highest total is 57\n"))
    suite = Suite(machine)
    assert cases_of(suite, GAME, AIMED)
    coverage = suite.coverage([GAME])
    assert coverage.unreachable == 0
    assert coverage.undecided == len(goals_of(machine.spec, CARD)) - coverage.reached + 1

    helpless_solver.undo()
    later = Suite(machine)
    assert later.coverage([GAME]).undecided == 0
    assert 57 in {case.expected[-1].total for case in cases_of(later, GAME, AIMED)}


def test_a_missed_goal_of_the_turn_is_named(helpless_solver):
    suite = Suite(small(ODD_ROLL))
    missed = suite.coverage([GAME]).missed
    assert any("`roll` is tried and `total == 33` (mine.rules:" in goal for goal in missed)
    assert "odd" not in suite.rules_exercised([GAME])


@pytest.mark.slow
def test_the_handheld_misses_nothing_and_exercises_every_rule_that_can_be():
    suite = Suite(shipped("handheld"))
    coverage = suite.coverage(suite.levels)
    assert (coverage.undecided, coverage.missed) == (0, ())
    in_play = rules_in_play(suite.machine.spec, suite.levels)
    assert set(in_play) - set(suite.rules_exercised(suite.levels)) == {"game_not_over"}
    assert shown(suite, "total") >= {5, 675}
    assert shown(suite, "upper_subtotal") >= {62, 63, 64}


@pytest.mark.slow
def test_a_cap_of_twelve_saved_throws_shows_on_a_whole_card():
    text = "extends plain\n" + rules.SAVED_THROWS.replace("0..10", "0..26").replace("..13", "..29")
    capped = Machine(spec_of(text.replace("< 3 + saved", "< 3 + min(saved, 12)")))
    assert wrong_cases(cases_of(Suite(Machine(spec_of(text))), GAME, AIMED), capped)
