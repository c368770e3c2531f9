import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.running import command
from yahtzee_oracle.cli.main import COMMANDS, main

HEAVY = {"z3", "numba", "numpy", "textual", "hypothesis", "lark"}


def python(*words, **environment):
    return subprocess.run(
        [sys.executable, *map(str, words)],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


def imported_by(*words):
    run = python("-X", "importtime", "-m", "yahtzee_oracle", *words)
    assert run.returncode == 0, run.stderr
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_loads_nothing_heavy(words):
    imported = imported_by(*words, "--help")
    assert "argparse" in imported
    assert imported & HEAVY == set()


def test_proving_loads_z3_and_no_compiler():
    assert imported_by("prove", "--claim", "true") & HEAVY == {"z3", "lark"}


@pytest.mark.parametrize("words", [[], ["dance"], ["prove", "--timeout", "0"], ["diff", "plain"]])
def test_bad_usage_is_exit_status_2(words):
    run = python("-m", "yahtzee_oracle", *words)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("usage: yahtzee-spec")


def test_a_sentence_that_the_terminal_cannot_show(tmp_path):
    (path := tmp_path / "mine.rules").write_text("## Très bon.\nextends yacht", encoding="utf-8")
    run = python("-m", "yahtzee_oracle", "rules", path, PYTHONIOENCODING="ascii")
    assert run.returncode == 0
    assert "Tr\\xe8s bon." in run.stdout


def test_the_version():
    run = python("-m", "yahtzee_oracle", "--version")
    assert (run.returncode, run.stdout) == (0, f"yahtzee-spec {version('yahtzee-spec')}\n")


def test_a_fault_of_our_own_is_not_taken_for_a_verdict(monkeypatch):
    monkeypatch.setattr("yahtzee_oracle.cli.rules.run", lambda args: 1 // 0)
    run = command("rules")
    assert run.status == 2
    assert "ZeroDivisionError" in run.err


def test_a_stray_argument_shows_the_usage_of_its_command(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["solve", "crag"])
    assert "solve [-h] [--rules NAME_OR_PATH]" in capsys.readouterr().err
