"""What needs Numba says so. `make versions` runs this where it is not installed."""

import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec

import pytest

from tests.running import command


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    assert find_spec("numba") is None
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "game.txt").write_text("66666 Yahtzee 50\n")


@pytest.mark.parametrize(
    "words",
    [
        ["solve"],
        ["odds", "total >= 200"],
        ["advise", "--dice", "11346"],
        ["replay", "game.txt", "--review"],
        ["check", "--exhaustive"],
        ["diff", "official", "free-joker", "--worth"],
    ],
    ids=lambda words: words[0],
)
def test_a_command_says_what_it_needs(words):
    run = command(*words)
    assert (run.status, "Numba" in run.err, "Traceback" in run.err) == (2, True, False), run


def test_a_game_goes_on_without_hints():
    words = [sys.executable, "-m", "yahtzee_oracle", "play", "--plain", "--seed", "3"]
    printed = subprocess.check_output(words, input="roll\nhint\nenter chance\n", text=True)
    assert "they need Numba" in printed and "Chance: 17. Total 17." in printed


def test_the_batch_engine_says_what_it_needs():
    with pytest.raises(ImportError, match="needs the compiler Numba"):
        import_module("yahtzee_ref.batch")
