from collections import Counter
from itertools import product

import pytest

from tests.oracle.check.cases import small_rules as rules
from tests.oracle.check.cases.small_rules import cases_of, small, small_suite, wrong_cases
from tests.running import shipped, spec_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cache import FOLDER_VARIABLE
from yahtzee_oracle.check.cases import exhaustive
from yahtzee_oracle.check.cases.dice_order import ignores_order
from yahtzee_oracle.check.cases.suite import EXHAUSTIVE, SAMPLED, Suite
from yahtzee_oracle.game.steps import Choose, Enter, Roll
from yahtzee_oracle.language.tree import Level

VARIANTS = ["SAVED_THROWS", "NO_TRIPLE", "LATE_CHANCE", "THREE_TURNS", "IN_ORDER", "SERVED"]
variants = pytest.mark.parametrize("name", [*VARIANTS, "FIRST_DIE"])


def entries_made(case):
    dice = None
    for step, reply in zip(case.script, case.expected, strict=True):
        dice = reply.dice or dice
        if reply.ok and isinstance(step, Enter | Choose):
            yield getattr(step, "dice", dice), step.box


@pytest.mark.slow
@variants
def test_every_expected_reply_is_the_oracles_own(name):
    suite = small_suite(getattr(rules, name))
    for level in suite.levels:
        assert cases_of(suite, level)
        assert wrong_cases(cases_of(suite, level), suite.machine) == []


@variants
@pytest.mark.parametrize("level", [Level.CARD, Level.GAME])
def test_every_ordered_roll_gets_into_every_box_that_takes_it(name, level):
    suite = small_suite(getattr(rules, name))
    wanted = set(product(product((1, 2, 3), repeat=3), suite.machine.spec.boxes))
    if (name, level) == ("NO_TRIPLE", Level.GAME):
        wanted -= {((face,) * 3, "triple") for face in (1, 2, 3)}
    made = {entry for case in cases_of(suite, level, EXHAUSTIVE) for entry in entries_made(case)}
    assert made == wanted


# Under NO_TRIPLE a game can get stuck: three alike on the last throw, and only that box open.
@pytest.mark.parametrize("name", [name for name in VARIANTS if name != "NO_TRIPLE"])
def test_games_are_played_to_the_end_so_that_a_total_must_be_shown(name):
    suite = small_suite(getattr(rules, name))
    parts = [part for part in suite.parts(suite.levels[1:]) if part.what != "unfinished games"]
    assert all(case.expected[-1].over for part in parts for case in part)


def test_some_games_stop_in_the_middle_of_a_turn():
    games = cases_of(small_suite(), Level.GAME, SAMPLED)
    assert any(isinstance(game.script[-1], Roll) and game.expected[-1].ok for game in games)


def test_scoring_by_the_throw_is_sent_with_each_throw_and_without_one():
    suite = small_suite(rules.SERVED)
    scores = Counter(case.script[0].throw for case in cases_of(suite, Level.SCORE))
    assert scores == {None: 27 * 5, 1: 10 * 5, 2: 10 * 5, 3: 10 * 5}
    steps = [step for case in cases_of(suite, Level.CARD) for step in case.script[1:]]
    assert {step.throw for step in steps} == {None, 1, 2, 3}


def test_the_scores_of_a_part_also_come_as_one_script():
    scores, card = small_suite().parts([Level.SCORE])[-1], small_suite().parts([Level.CARD])[0]
    pairs = zip(scores.as_one.script, scores.as_one.expected, strict=True)
    assert [(*case.script, *case.expected) for case in scores] == list(pairs) != []
    assert card.as_one is None


def test_replies_are_shared_between_orders_only_if_no_rule_looks_at_a_die():
    guard = "extend action roll(hold: Die -> bool, faces: Dice)\n  require low: faces[1] < 3\n"
    machines = shipped("handheld"), small(rules.FIRST_DIE), small(f"level game\n{guard}")
    found = [[ignores_order(m.spec, level) for level in (Level.CARD, Level.GAME)] for m in machines]
    assert found == [[True, True], [False, False], [True, False]]


def test_of_too_many_orders_the_report_says_how_many_are_sent():
    parts = Suite(shipped("maxi-yatzy")).parts([Level.SCORE])
    sent = [case.script[0].dice for part in parts[::20] for case in part]
    assert len(set(sent)) == len(sent) < 8_000
    assert len({tuple(sorted(dice)) for dice in sent}) == 462
    assert {part.what for part in parts} == {
        f"all 462 unordered rolls in every box, in {len(sent):,} of their 46,656 orders"
    }


@pytest.mark.parametrize(
    ("name", "count", "words"),
    [
        ("crag", 7, "every hold"),
        ("plain", 31 * 31, "every pair of holds"),
        ("maxi-yatzy", 945, "945 of the 3,969 pairs of holds"),
    ],
)
def test_holds(name, count, words):
    holds, what = exhaustive.holds_to_try(shipped(name), 0)
    assert (len(set(holds)), what) == (count, words)
    for throw in zip(*holds, strict=True):
        assert len(set(throw)) == 2 ** shipped(name).spec.dice.count - 1


def test_two_dice_of_two_faces():
    text = "extends card, turn\noverride type Die = 1..2\noverride type Face = 1..2\n"
    suite = Suite(
        Machine(spec_of(f"{text}row upper_row = sum_of\nbox sum_of(dice) = pips(dice)\n"))
    )
    cases = [case for part in suite.parts(suite.levels) for case in part]
    assert {case.level for case in cases} == set(suite.levels)
    assert wrong_cases(cases, suite.machine) == []


def test_every_level_gets_each_roll_before_any_gets_the_other_orders():
    parts = small_suite().parts([Level.CARD, Level.GAME])
    assert [(str(part.level), part.method) for part in parts[:4]] == [
        *(("card", "exhaustive"), ("game", "exhaustive"), ("card", "aimed"), ("game", "aimed"))
    ]
    assert (len(parts[0].cases), len(parts[-1].cases)) == (10, 27 - 10)


def test_the_cases_depend_on_the_seed_and_not_on_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    cold, warm, other = (cases_of(Suite(small(), seed), Level.GAME) for seed in (0, 0, 1))
    assert cold == warm == cases_of(small_suite(), Level.GAME) != other
