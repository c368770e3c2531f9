import os
import subprocess
import sys

import pytest

from yahtzee_oracle.cli.main import COMMANDS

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


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_loads_nothing_heavy(command):
    imported = imported_by(*command, "--help")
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
