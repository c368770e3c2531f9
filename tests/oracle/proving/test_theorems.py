"""What is proved of the rule sets that ship."""

from functools import cache
from itertools import product
from pathlib import Path

import cvc5
import pytest

from tests.oracle.proving.helpers import SMALL, replies_to, slow
from tests.running import command, shipped
from yahtzee_oracle.language.files import shipped_names

HIGHEST = {"official": 1575, "free-joker": 1575, "plain": 375, "yatzy": 374, "yacht": 297}
HIGHEST |= {"crag": 244, "generala": 260, "maxi-yatzy": 649, "forced-yatzy": 374, "yacht-dice": 325}
LOWEST = {"crag": 0, "generala": 0, "maxi-yatzy": 6}
QUICK = ("handheld", "crag")


@cache
def proved(name):
    run = command("prove", "--rules", name, "--json")
    assert (run.status, run.json["warnings"]) == (0, [])
    return {result["name"]: result for result in run.json["results"]}


@pytest.mark.parametrize("name", [n if n in QUICK else slow(n) for n in shipped_names()])
def test_all_is_proved_and_the_extremes_come_with_games(name):
    results = proved(name)
    assert {result["verdict"] for result in results.values()} == {"proved"}
    assert {"summary_loses_nothing", "range_of_score", "game_follows_card"} <= results.keys()
    assert ("device_follows_game" in results) == name.startswith("handheld")
    extremes = {"maximum_score": HIGHEST.get(name, 675), "minimum_score": LOWEST.get(name, 5)}
    for (theorem, total), key in product(extremes.items(), ("steps", "played")):
        answers = replies_to(shipped(name), results[theorem][key])
        assert all(reply["ok"] for reply in answers)
        assert (answers[-1]["total"], answers[-1]["over"]) == (total, True)


def test_three_bonuses_take_four_turns():
    steps = proved("handheld")["three_bonuses_can_be_reached"]["steps"]
    assert [reply["bonuses"] for reply in replies_to(shipped("handheld"), steps)] == [0, 1, 2, 3]


def cvc5_answer(path):
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    answer = ""
    while not (instruction := parser.nextCommand()).isNull():
        answer += instruction.invoke(solver, parser.getSymbolManager())
    return answer.strip()


@pytest.mark.slow
def test_a_second_solver_confirms_every_obligation_of_the_handheld(tmp_path):
    claim = "bonuses == 2 implies total >= 265"
    assert command("prove", "--smtlib", tmp_path / "all").status == 0
    assert command("prove", "--smtlib", tmp_path / "claim", "--claim", claim).status == 0
    files = sorted(tmp_path.glob("*/*.smt2"))
    exported = {path.read_text().split(":")[0].removeprefix("; ") for path in files}
    assert exported == proved("handheld").keys() - {"three_bonuses_can_be_reached"} | {claim}
    assert {path.name: cvc5_answer(path) for path in files} == {p.name: "unsat" for p in files}


@pytest.mark.slow
def test_a_second_solver_confirms_proofs_that_divide_or_follow_the_turn(tmp_path):
    (tmp_path / "mine.rules").write_text(f"""{SMALL}
        theorem even: score[twos] % 2 == 0 and score[twos] / 2 <= 5
        theorem no_six: score[chance] < 30
        theorem no_five: score[aces] < 5
        level game
        extend action roll(hold: Die -> bool, faces: Dice) require stays_low: faces[1] < 6
        extend action choose(box: Box) require mixed: box == aces implies not alike(dice, 5)""")
    assert command("prove", "--rules", tmp_path / "mine.rules", "--smtlib", tmp_path).status == 0
    files = sorted(tmp_path.glob("*.smt2"))
    dividing = [text for text in map(Path.read_text, files) if "(mod " in text]
    assert dividing and all("(set-logic QF_NIA)" in text for text in dividing)
    assert {cvc5_answer(path) for path in files} == {"unsat"}


def test_an_obligation_without_its_goal_is_satisfiable(tmp_path):
    """So `unsat` comes from the theorem, and not from assumptions that contradict each other."""
    assert command("prove", "--smtlib", tmp_path, "--claim", "total <= 675").status == 0
    [path] = tmp_path.glob("*total*")
    *assumptions, _goal, check = path.read_text().splitlines()
    path.write_text("\n".join([*assumptions, check]))
    assert cvc5_answer(path) == "sat"


def test_earlier_obligations_are_not_overwritten(tmp_path):
    (tmp_path / "old.smt2").write_text("kept")
    run = command("prove", "--smtlib", tmp_path)
    assert (run.status, (tmp_path / "old.smt2").read_text()) == (2, "kept")
    assert "already holds" in run.err
