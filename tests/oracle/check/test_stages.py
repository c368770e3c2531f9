"""Each stage of the diagnosis by itself, on a few runs."""

from itertools import product

import pytest

from tests.oracle.check.helpers import oracle, variant
from tests.running import shipped
from yahtzee_oracle.check.cases.case import case_of
from yahtzee_oracle.check.diagnose import extent
from yahtzee_oracle.check.diagnose.blame import Blame, rule_behind
from yahtzee_oracle.check.diagnose.box_faults import BoxFaults, tables
from yahtzee_oracle.check.diagnose.box_names import own_box_names
from yahtzee_oracle.check.diagnose.empty_card import EmptyCard
from yahtzee_oracle.check.diagnose.explanations import explanations
from yahtzee_oracle.check.diagnose.fitting import EditSearch
from yahtzee_oracle.check.diagnose.leaks import LeakSearch
from yahtzee_oracle.check.diagnose.model import Model
from yahtzee_oracle.check.diagnose.readings import deciding_readings, known_readings
from yahtzee_oracle.check.diagnose.shrinking import shrink
from yahtzee_oracle.check.diagnose.variants import house_rules, variant_explanations
from yahtzee_oracle.check.run.hidden_totals import with_totals
from yahtzee_oracle.check.run.session import Session
from yahtzee_oracle.check.run.subject import InProcess
from yahtzee_oracle.check.run.turns import entries_in
from yahtzee_oracle.game.oracle import answer, points_of, replies
from yahtzee_oracle.game.replies import MoveReply, Points
from yahtzee_oracle.game.steps import NEW_GAME, ON, Enter, New, Score
from yahtzee_oracle.language.load import spec_from
from yahtzee_oracle.language.source import Source
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.server import OracleResponder

OFFICIAL = shipped("official")
SIXES, FIVES = Enter((6,) * 5, "sixes"), Enter((5,) * 5, "fives")
TO_63 = [SIXES, FIVES, Enter((1, 2, 3, 4, 4), "fours")]
TO_67 = [SIXES, FIVES, Enter((1, 2, 4, 4, 4), "fours")]
CHANCE = Enter((1, 2, 3, 4, 6), "chance")
LATE_BONUS = "override def upper_bonus = 35 if upper_subtotal > 63 else 0"


def session_with(change):
    return Session(OFFICIAL, InProcess(oracle(variant(f"extends official\n{change}"))))


def run_of(session, entries, level=Level.CARD):
    return session.run_one(case_of(OFFICIAL, level, entries))


@pytest.mark.parametrize("level", [Level.CARD, Level.GAME, Level.DEVICE])
def test_a_case_of_any_level_reads_as_its_turns(level):
    machine = shipped("handheld")
    case = case_of(machine, level, [ON, NEW_GAME] * (level == Level.DEVICE) + TO_63)
    assert [entry for _, entry in entries_in(case, machine.spec)] == TO_63


def test_the_model_finds_the_first_step_that_differs():
    mismatch = Model(OFFICIAL).mismatch(run_of(session_with(LATE_BONUS), [*TO_63, CHANCE]))
    assert (mismatch.at, mismatch.wrong, mismatch.error("total")) == (3, ("total",), -35)
    assert mismatch.entry == TO_63[-1]


@pytest.mark.parametrize("rules", ["handheld", "generala", "maxi-yatzy"])
def test_every_edit_runs_and_leaves_the_rules_as_they_were(rules):
    machine = shipped(rules)
    spec, model = machine.spec, Model(machine)
    case = case_of(machine, Level.GAME, [Enter(spec.dice.rolls[-1], spec.boxes[-1])])
    edited = [replies(model.edited(e.edit).machine, case.script) for e in explanations(spec)[::3]]
    assert any(each != case.expected for each in edited)
    assert replies(machine, case.script) == case.expected


def test_a_house_rule_as_an_edit_plays_like_its_own_rule_file():
    five = (2,) * 5
    game = [Enter(five, box) for box in ("yahtzee", "full_house", "twos", "aces", "four_of_a_kind")]
    game += [SIXES, FIVES, Enter((2, 2, 2, 2, 6), "three_of_a_kind")]
    edits = {each.variant.name: each.edit for each in variant_explanations(OFFICIAL.spec)}
    for citation, machine in house_rules(OFFICIAL.spec):
        edited = Model(OFFICIAL).edited(edits[citation.name]).machine
        assert replies(edited, game) == replies(machine, game), citation.name


def test_an_edit_must_mend_the_failing_runs_and_spoil_none_that_agree():
    session, model = session_with(LATE_BONUS), Model(OFFICIAL)
    mismatch = model.mismatch(run_of(session, TO_63))

    def fitting(agreeing):
        search = EditSearch(model, [mismatch], lambda _: explanations(OFFICIAL.spec))
        found = search.best([mismatch], lambda: agreeing).best
        return [each.as_if.change for each in found]

    never = "`upper_subtotal >= 63` were never true"
    assert never in fitting([])
    assert never not in fitting([run_of(session, TO_67)])
    assert "were `upper_subtotal > 63`" in " ".join(fitting([run_of(session, TO_67)]))


def paid_by(change):
    faulty, spec = variant(f"extends official\n{change}"), OFFICIAL.spec
    entries = (Enter(*pair) for pair in product(spec.dice.rolls, spec.boxes))
    paid = {entry: points_of(faulty, faulty.start, entry) for entry in entries}
    return {e: n for e, n in paid.items() if n != points_of(OFFICIAL, OFFICIAL.start, e)}


@pytest.mark.parametrize(
    ("change", "groups"),
    [
        (
            "override def pips(dice: Dice) = sum(showing(dice, face) for face in Face)",
            [{"three_of_a_kind", "four_of_a_kind", "chance"}],
        ),
        (
            "override box twos(dice) = 3 * showing(dice, 2)\n"
            "override box fives(dice) = 6 * showing(dice, 5)",
            [{"twos"}, {"fives"}],
        ),
        (
            "override box twos(dice) = 7 if showing(dice, 2) == 4 else 2 * showing(dice, 2)\n"
            "override box sixes(dice) = 99 if run(dice, 3, 6) else 6 * showing(dice, 6)",
            [{"twos"}, {"sixes"}],
        ),
        (
            "override box chance(dice) = 50 if alike(dice, 5) else 0\n"
            "override box yahtzee(dice) = pips(dice)",
            [{"chance", "yahtzee"}],
        ),
    ],
    ids=["a shared helper", "two slips", "two odd slips", "two boxes swapped"],
)
def test_boxes_are_joined_only_by_a_common_cause(change, groups):
    faults = BoxFaults(Model(OFFICIAL), paid_by(change))
    assert [{entry.box for entry in fault.paid} for fault in faults] == groups


def test_the_targets_own_points_in_the_model_explain_a_bonus_that_they_bring():
    change = "override box sixes(dice) = 9 * showing(dice, 6)"
    run, model = run_of(session_with(change), [SIXES, FIVES]), Model(OFFICIAL)
    assert run.replies[-1].total == 45 + 25 + 35
    assert model.edited(tables(model, paid_by(change))[0].edit).mismatch(run) is None


def test_only_entries_that_add_to_the_error_are_probed():
    session = session_with("override box fives(dice) = 0")
    mismatch = Model(OFFICIAL).mismatch(run_of(session, [SIXES, FIVES, CHANCE]))
    assert EmptyCard(session, Level.CARD, False).entries_in_doubt([mismatch]) == [FIVES]


def test_a_single_step_is_blamed_on_the_rule_that_would_give_the_reply():
    before = answer(OFFICIAL, OFFICIAL.start, SIXES)[1]
    early_joker = Enter((6,) * 5, "large_straight")
    assert rule_behind(OFFICIAL, before, early_joker, 40) == "joker"
    assert rule_behind(OFFICIAL, before, early_joker, 100) == "earns_bonus"
    assert rule_behind(OFFICIAL, before, early_joker, 7) is None


def test_a_step_that_nothing_explains_is_not_given_to_a_rule_that_was_not_in_play():
    session = session_with("override def total = box_points + upper_bonus + 7 * (turns / 2)")
    mismatch = Model(OFFICIAL).mismatch(run_of(session, [SIXES, CHANCE]))
    blame = Blame(mismatch.model)
    assert (blame.suspects(mismatch), blame.rule_in_play(mismatch)) == ([], "total")


def test_shrinking_drops_the_turns_that_do_not_matter():
    session, model = session_with(LATE_BONUS), Model(OFFICIAL)
    start = model.mismatch(run_of(session, [CHANCE, Enter((2, 3, 4, 5, 6), "aces"), *TO_63]))
    smallest = shrink(OFFICIAL, start, lambda case: model.mismatch(session.run_one(case)))
    assert [step.box for step in smallest.run.case.until(smallest.at).steps] == [
        entry.box for entry in TO_63
    ]


def test_a_hidden_total_is_worked_out_for_each_turn():
    class Hiding(OracleResponder):
        def answer(self, step):
            reply = super().answer(step)
            return reply if reply.over else MoveReply(reply.ok)

    faulty = variant(f"extends official\n{LATE_BONUS}")
    session = Session(OFFICIAL, InProcess(lambda: Hiding(faulty)))
    run = with_totals(session, OFFICIAL, run_of(session, TO_63))
    assert [reply.total for reply in run.replies] == [0, 30, 55, 63]


def test_a_leak_is_cut_down_to_the_game_before():
    class Leaking(OracleResponder):
        def answer(self, step):
            return MoveReply(True) if isinstance(step, New) else super().answer(step)

    search = LeakSearch(Session(OFFICIAL, InProcess(lambda: Leaking(OFFICIAL))))
    search.search(case_of(OFFICIAL, Level.CARD, [CHANCE]), [case_of(OFFICIAL, Level.CARD, TO_63)])
    assert [case.script[1:] for case in search.cases] == [[CHANCE], [CHANCE]]


def test_a_bare_else_is_not_taken_for_another_name():
    class Responder(OracleResponder):
        def answer(self, step):
            box = {"ones": "aces", "aces": None, "chance": None}.get(step.box, step.box)
            if box is None:
                return Points(0)
            return super().answer(Score(step.dice, box if box in OFFICIAL.spec.boxes else "chance"))

    session = Session(OFFICIAL, InProcess(lambda: Responder(OFFICIAL)))
    assert own_box_names(session, Level.SCORE) == {"aces": "ones"}


@pytest.mark.parametrize(
    ("is_wrong", "words"),
    [
        (
            lambda d: extent.pattern(d) == (4, 1),
            "150 of 7,776 rolls: those with four alike and one",
        ),
        (lambda d: 6 in d, "4,651 of 7,776 rolls: those that show a 6."),
        (lambda d: d == (5, 2, 5, 2, 5), "1 of 7,776 rolls: 5 2 5 2 5, in just that order."),
        (lambda d: d[0] == 6, "those that show a 6, but only in some orders."),
        (lambda d: True, "all of them."),
    ],
)
def test_which_rolls_go_wrong_in_words(is_wrong, words):
    rolls = set(product(range(1, 7), repeat=5))
    assert words in extent.of_rolls(OFFICIAL, "chance", set(filter(is_wrong, rolls)), rolls)


@pytest.mark.parametrize(
    ("dice", "points", "decides"),
    [((2,) * 5, 25, True), ((2,) * 5, 10, False), ((2, 2, 2, 2, 3), 25, False)],
)
def test_a_reading_decides_only_where_the_target_takes_the_rival(dice, points, decides):
    steps = [Score(dice, "full_house")]
    assert (
        bool(deciding_readings(OFFICIAL.spec, "full_house", steps, {"points": points})) == decides
    )


def test_each_rival_is_a_rule_file_for_a_reading_that_the_handheld_states():
    spec = shipped("handheld").spec
    for reading in known_readings():
        assert len(spec.rules[reading.rule].readings) >= reading.number
        assert set(reading.decides) <= spec.rules.keys()
        assert reading.shows_in or spec_from(
            *spec.sources, Source("rival.rules", reading.rival), play_only=True
        )
