import io
import os
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.impl.terminal.moves import FAKE_COACH, JOKER, SIXES, SOLVER, last_turn
from yahtzee_oracle.cli.main import main
from yahtzee_ref import BOXES, terminal

pytestmark = pytest.mark.usefixtures("fake_solver")


def test_a_whole_game_adds_up_and_sets_the_high_score(play):
    out = play("; ".join(f"roll; enter {box}" for box in BOXES))
    card = dict(line.split(": ") for line in out.splitlines()[-20:-2])
    points = [int(card[name]) for name in card if name not in ("Sub-Total", "Total", "High score")]
    assert f"Game over: {sum(points)} points. A new high score!" in out
    assert f"High score: {sum(points)}\n" in play("card")
    assert out.isascii()


def test_the_end_of_the_input_saves_and_the_next_run_resumes(play):
    assert play("roll; keep 3 3; select threes").endswith("yahtzee-spec play --seed 3\n")
    assert "2 4 5 3 3. Holding 3 3. Selected Threes: 6." in play("")


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("hold 1", "Roll first."),
        ("hint", "roll first"),
        ("rol", "Did you mean roll?"),
        ("roll 1 2", "Type roll alone"),
        ("r; hold 6", "places from 1 to 5"),
        ("r; hold \u00b2", "places from 1 to 5"),
        ("r; keep 4 4", "too few show 4"),
        ("r; h 12345; r", "All five dice are held."),
        ("r; h 1,3; h 2", "Holding 4."),
        ("r; r; r; r", "That was the last throw."),
        ("r; r; r; h 1", "That was the last throw."),
        ("r; enter", "Name a box"),
        ("r; enter three", "Threes or Three of a kind?"),
        ("r; enter 3", "There is no box '3'."),
        ("r; ENTER  Sm", "Small straight: 30. Total 30."),
        ("r; e ss", "Small straight: 30."),
        ("r; e fh", "Full house: 0."),
        ("r; e 3K", "Three of a kind: 0."),
        ("r; e lg str", "Large straight: 0."),
        ("r; e 3s", "Threes: 6."),
        ("r; e kniffel", "There is no box 'kniffel'."),
        ("r; take", "(expected total 255.2).\nHolding 2 4 5 3."),
        ("r; s; s; e", "Twos: 2. Total 2."),
        ("r; e ones; r; e aces", "Aces is already filled."),
        ("r; new; no; dice", "The game goes on.\nTurn 1 of 13, throw 1"),
        ("r; new", "The game goes on."),
        ("r; new game; yes", "no.\nTurn 1 of 13. Type roll."),
        ("rules", "up to three times"),
        (b"\xef\xbb\xbfroll\r\n\xff\r\n", "There is no command '\\ufffd'."),
    ],
)
def test_each_line_gets_its_answer(play, typed, answer):
    assert answer in play(typed)


def test_a_joker_is_explained(start, play):
    start(JOKER).saves.close()
    out = play("enter aces; enter large")
    assert "Sixes" not in out
    assert "The joker rule keeps these dice out of Aces." in out
    assert "Large straight: 40. Total 220." in out


def test_the_solver_is_loaded_once_for_the_rules_in_play(play, fake_solver):
    out = play("r; keep 2 5; hint; r; hint", "--rules", "official")
    assert "(expected total 255.2).\nKeeping 2 5 costs 12.25 points." in out
    assert fake_solver == ["official"]


def test_a_solver_that_does_not_load_leaves_the_game_going(play, monkeypatch):
    monkeypatch.setitem(sys.modules, SOLVER, None)
    out = play("r; hint; enter chance")
    assert "No hint: " in out
    assert "Total 17." in out


@pytest.mark.parametrize(
    ("option", "message"),
    [("--rules=yatzee", "no rule set"), ("--seed=" + "9" * 300, "too long")],
)
def test_what_cannot_be_played_is_status_2(folder, capsys, option, message):
    assert main(["play", option]) == 2
    assert message in capsys.readouterr().err
    assert not folder.exists()


def test_the_end_of_a_game_has_its_review_and_percentile(start, play):
    start(last_turn(SIXES)).saves.close()
    assert "Total 150.\nA review of 13 turns.\nThe percentile of 150.\n" in play("enter")


def test_only_the_command_review_waits_for_a_first_solution(start, play, monkeypatch):
    coach = replace(FAKE_COACH, is_prepared=lambda: False)
    monkeypatch.setitem(sys.modules, SOLVER, SimpleNamespace(SolverCoach=lambda *_: coach))
    start(last_turn(SIXES)).saves.close()
    unasked, asked = play("review; enter; review").split("Type new or quit.\n")
    assert "The review comes when the game is over." in unasked
    assert "Total 150.\nType review" in unasked
    assert "A review of" not in unasked
    assert asked.startswith("A review of 13 turns.\nThe percentile of 150.\n")


def test_without_numba_the_game_says_that_it_has_no_hints(start, play, monkeypatch, fake_solver):
    monkeypatch.setitem(sys.modules, "numba", None)
    start(last_turn(SIXES)).saves.close()
    out = play("hint; enter")
    assert out.count("no hints or reviews: they need Numba") == 2
    assert "Game over: 150 points." in out
    assert not fake_solver


@pytest.mark.parametrize("written_as", ["utf-8-sig", "utf-16", "cp437"])
def test_lines_as_windows_writes_them(play, written_as):
    out = play("roll\r\nenter chance\r\n".encode(written_as), encoding="cp1252")
    assert "Chance: 17. Total 17." in out
    assert "no command" not in out


def test_the_library_takes_an_advisor_of_entries_dice_and_throws(start, monkeypatch, capsys):
    start(JOKER).saves.close()
    monkeypatch.setattr("sys.stdin", io.StringIO("hint"))
    asked = []
    assert terminal.play(seed=3, advisor=lambda *ask: asked.append(ask) or {"chance": 400})
    assert asked == [(JOKER.entries, SIXES, 1)]
    assert "Best: score Chance (expected total 400.0)." in capsys.readouterr().out


def test_a_killed_game_resumes_and_nothing_heavy_is_loaded(tmp_path):
    command = [sys.executable, "-X", "importtime", "-c"]
    command += ["from yahtzee_oracle.cli.main import main; main(['play'])"]
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "env": environment, "text": True}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, **pipes
    ) as game:
        print("roll", file=game.stdin, flush=True)
        dice = next(line for line in game.stdout if "throw 1" in line)
        game.kill()
    resumed = subprocess.run(command, input="", stderr=subprocess.PIPE, check=True, **pipes)
    assert dice in resumed.stdout
    imported = {line.split()[-1] for line in resumed.stderr.splitlines()}
    assert "platformdirs" in imported
    assert not imported & {"z3", "numba", "numpy", "lark", "textual"}
