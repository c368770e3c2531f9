import io
import sys
from types import SimpleNamespace

import pytest

from tests.impl.terminal.moves import FAKE_COACH, SOLVER
from yahtzee_oracle.cli.main import main
from yahtzee_ref.terminal.engine_rules import engine_rules
from yahtzee_ref.terminal.saves import Saves
from yahtzee_ref.terminal.session import Session


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The data folder."""
    folder = tmp_path / "data"
    monkeypatch.setattr("yahtzee_ref.terminal.data_folder", lambda: folder)
    return folder


@pytest.fixture
def start(folder):
    """Starts the game as a new run would. Earlier runs have ended, unless it is `beside` them."""
    running = []

    def end_all():
        while running:
            running.pop().close()

    def start(position=None, *, rules="handheld", seed=3, beside=False):
        if not beside:
            end_all()
        if isinstance(rules, str):
            rules = engine_rules(position.rules if position else rules)
        saves = Saves(folder, rules, seed)
        if position:
            saves.open_game()
            saves.save_game(position)
            saves.close()
        running.append(saves)
        return Session(saves)

    yield start
    end_all()


@pytest.fixture
def fake_solver(monkeypatch):
    """Stands in for the solver, and lists the rule sets that it was loaded for."""
    loaded = []
    module = SimpleNamespace(SolverCoach=lambda rules, spec: loaded.append(rules) or FAKE_COACH)
    monkeypatch.setitem(sys.modules, SOLVER, module)
    return loaded


@pytest.fixture
def play(folder, monkeypatch, capsys):
    """Types lines into `play`, and returns all that it prints."""

    def play(typed, *options, encoding="utf-8"):
        raw = typed if isinstance(typed, bytes) else typed.replace("; ", "\n").encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(raw), encoding=encoding))
        assert main(["play", "--seed", "3", *map(str, options)]) == 0
        printed = capsys.readouterr()
        return printed.err + printed.out

    return play
