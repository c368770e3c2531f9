import pytest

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
        saves = Saves(folder, position.rules if position else rules, seed)
        if position:
            saves.open_game()
            saves.save_game(position)
            saves.close()
        running.append(saves)
        return Session(saves)

    yield start
    end_all()
