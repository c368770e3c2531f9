import json
from dataclasses import replace

import numpy as np
import pytest

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cli import exhaustive
from yahtzee_oracle.cli.main import main
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.sweeps.exhaustive import check_every_state
from yahtzee_ref import BOXES
from yahtzee_ref.engine import compiled, dice, kernel

# The tests share one compiled sweep, so the fault is data at the end of the table.
END = len(compiled.table_array("handheld"))
STATE, ROLL, BOX, FLIP, GAIN, POINTS, NEXT = range(END, END + 7)
ROLLS = dice.ROLLS
YAHTZEE = ((6, 6, 6, 6, 6), "yahtzee")
OPENING = [YAHTZEE, ((4, 4, 4, 4, 4), "fours"), ((2, 3, 5, 5, 5), "fives")]

pytestmark = pytest.mark.slow


@compiled.inlined
def planted(table, state, roll, box):
    return state == table[STATE] and roll == table[ROLL] and box == table[BOX]


@compiled.inlined
def faulty_step(table, state, roll, box):
    legal, gain, after = kernel.step(table, state, roll, box)
    if planted(table, state, roll, box):
        return legal != bool(table[FLIP]), gain + table[GAIN], after + table[NEXT]
    return legal, gain, after


@compiled.inlined
def faulty_points(table, state, roll, box):
    return kernel.points(table, state, roll, box) + table[POINTS] * planted(table, state, roll, box)


def state_after(engine, entries):
    state = 0
    for faces, box in entries:
        state = kernel.step(engine.table, state, dice.roll_of(faces), BOXES.index(box))[2]
    return int(state)


def with_fault(opening, faces, box, flip=0, gain=0, points=0, after=0):
    sound = exhaustive.reference_engine("handheld")
    where = [state_after(sound, opening), ROLLS.index(faces), BOXES.index(box)]
    table = np.append(sound.table, [*where, flip, gain, points, after])
    return replace(
        sound, step=faulty_step, points=faulty_points, code_digest="planted", table=table
    )


@pytest.fixture(scope="module")
def machine():
    return Machine(load_spec("handheld"))


def finding_for(machine, engine, turns):
    """The one finding, whose game must meet the planted fault after so many turns."""
    report = check_every_state(machine, engine, lambda *_: None)
    (finding,) = report.findings
    entries = [(step.dice, step.box) for step in finding.steps]
    faces, box = entries[turns]
    met = state_after(engine, entries[:turns]), ROLLS.index(faces), BOXES.index(box)
    assert met == tuple(engine.table[STATE:FLIP])
    *before, last = (reply.as_json() for reply in replies(machine, finding.steps))
    assert all(reply["ok"] for reply in before)
    assert (last["ok"], last.get("total")) == (
        finding.expected["ok"],
        finding.expected.get("total"),
    )
    assert finding.expected != finding.actual
    assert report.matches == [] and report.summaries < report.reachable
    return finding


def test_both_sides_number_the_rolls_alike(machine):
    assert machine.spec.dice.rolls == ROLLS


@pytest.mark.parametrize(
    ("faces", "box", "fault", "rule"),
    [
        ((4, 4, 4, 4, 4), "aces", {"flip": 1}, "joker_goes_low"),
        ((1, 2, 3, 4, 6), "fours", {"flip": 1}, "box_open"),
        ((1, 2, 3, 4, 6), "fours", {"gain": 1}, "box_open"),
        ((1, 2, 3, 4, 6), "fours", {"after": 1}, "box_open"),
        ((1, 2, 3, 4, 6), "chance", {"flip": 1}, "enter"),
        ((1, 2, 3, 4, 6), "chance", {"points": 1}, "points"),
        ((3, 3, 3, 3, 3), "threes", {"gain": 100}, "total"),
    ],
)
def test_a_wrong_answer_in_one_state_is_found(machine, faces, box, fault, rule):
    finding = finding_for(machine, with_fault(OPENING, faces, box, **fault), len(OPENING))
    assert finding.rule.name == rule
    assert len(finding.steps) == len(OPENING) + 1


def test_the_sweep_goes_on_to_the_last_turn(machine):
    opening = [YAHTZEE, *(((face,) * 5, BOXES[face - 1]) for face in range(1, 7))]
    opening += [((1, 2, 3, 4, 6), box) for box in BOXES[6:11]]
    finding_for(machine, with_fault(opening, (2, 3, 3, 5, 6), "chance", points=1), len(opening))


# The first roll that makes no sixes is the first to reach its summary; the other comes later.
@pytest.mark.parametrize("faces", [(1, 1, 1, 1, 1), (1, 2, 3, 4, 5)])
def test_a_wrong_next_state_is_followed_until_it_shows(machine, faces):
    opening = [((1, 2, 3, 4, 6), "yahtzee")]
    engine = with_fault(opening, faces, "sixes", after=1 << kernel.SUBTOTAL_SHIFT)
    finding = finding_for(machine, engine, len(opening))
    assert abs(finding.actual["total"] - finding.expected["total"]) == 35
    assert "by turn 2" in finding.notes[0]


def test_a_wrong_next_state_that_never_shows_is_still_found(machine):
    # With a zero in the Yahtzee box, the count of bonuses no longer matters.
    opening = [((1, 2, 3, 4, 6), box) for box in ("yahtzee", "sixes", "fives")]
    engine = with_fault(opening, (2, 2, 3, 3, 4), "fours", after=1 << kernel.BONUSES_SHIFT)
    finding = finding_for(machine, engine, len(opening))
    assert finding.actual["state"] != finding.expected["state"]


def test_the_command_reports_a_fault(monkeypatch, capsys):
    engine = with_fault([YAHTZEE], (3, 3, 3, 3, 3), "threes", gain=-1)
    monkeypatch.setattr(exhaustive, "reference_engine", lambda rules: engine)
    assert main(["check", "--exhaustive", "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert report["verdict"] == "fails"
    assert report["findings"][0].keys() >= {"rule", "where", "steps", "expected", "actual", "note"}
    assert main(["check", "--exhaustive"]) == 1
    assert "expected: total 165\n       actual:   total 164" in capsys.readouterr().out


def test_an_engine_with_other_rules_is_matched_to_them(monkeypatch, capsys):
    engine = exhaustive.reference_engine("official")
    monkeypatch.setattr(exhaustive, "reference_engine", lambda rules: engine)
    assert main(["check", "--exhaustive", "--json", "--rules", "free-joker"]) == 1
    assert json.loads(capsys.readouterr().out)["matches"] == ["official"]


def test_rules_that_the_engine_lacks_are_refused(capsys):
    assert main(["check", "--exhaustive", "--rules", "yatzy"]) == 2
    assert "handheld, official, free-joker" in capsys.readouterr().err
