"""The commands that need no Numba. `make versions` runs this in each of its environments."""

import subprocess
import sys
from functools import partialmethod
from pathlib import Path

import pytest
from hypothesis import find, given, settings
from textual.app import App

import yahtzee_oracle
from tests.oracle.replay.workbooks import xlsx
from tests.running import command
from yahtzee_oracle.strategies import games
from yahtzee_ref import Card
from yahtzee_ref.terminal.app import HandheldApp

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SCRIPT = Path(sys.executable).with_name("yahtzee-spec")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    assert Path(yahtzee_oracle.__file__).is_relative_to(sys.prefix)
    monkeypatch.chdir(tmp_path)


def broken_rules(run):
    assert run.status == 1, run
    return [finding["rule"] for finding in run.json["findings"]]


def test_proving():
    run = command("prove", "--rules", "handheld")
    assert run.status == 0, run
    true, false = (
        command("prove", "--rules", "crag", "--claim", f"total <= {most}") for most in (244, 243)
    )
    assert (true.status, false.status) == (0, 1), (true, false)


def test_checking_a_function():
    Path("mine.py").write_text(
        "import yahtzee_ref\n"
        "def score(dice, box):\n"
        "    return yahtzee_ref.score(dice, box) + (box == 'chance')\n"
    )
    assert broken_rules(command("check", "mine.py:score", "--json")) == ["chance"]


def test_checking_a_program():
    run = command("check", EXAMPLES / "their_game.py", "--json")
    assert broken_rules(run) == ["small_straight"]


def test_checking_a_game():
    run = command("check", "--timeout", "30")
    assert (run.status, "conforms to handheld" in run.out) == (0, True), run


def test_replaying_a_workbook():
    rows = [["Dice", "Box", "Points"], [55512, "Fives", 15], [23456, "Large straight", 30]]
    Path("card.xlsx").write_bytes(xlsx({"Sunday": rows}))
    assert broken_rules(command("replay", "card.xlsx", "--json")) == ["large_straight"]


def test_playing_by_lines(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    words = [SCRIPT, "play", "--plain", "--seed", "3"]
    printed = subprocess.check_output(words, input="roll\nenter chance\n", text=True)
    assert "Chance: 17. Total 17." in printed


def test_playing_on_the_full_screen(tmp_path, monkeypatch):
    screens = []

    async def roll(pilot):
        await pilot.press("space")
        screens.append(pilot.app.export_screenshot())
        await pilot.press("q")

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr("yahtzee_ref.terminal._has_screen", lambda: True)
    monkeypatch.setattr(HandheldApp, "run", partialmethod(App.run, headless=True, auto_pilot=roll))
    assert command("play", "--seed", "3").status == 0
    assert "SELECT" in screens[0]


def test_strategies_make_legal_games_and_find_rare_ones():
    @settings(max_examples=20)
    @given(games("handheld"))
    def agrees(game):
        game.play_on(card := Card("handheld"))
        assert card.total == game.total

    agrees()
    game = find(games("handheld"), lambda game: game.scores["yahtzee"] == 50)
    assert any(len(set(turn.dice)) == 1 for turn in game.turns)
