import os
import subprocess
import sys
import time

import pytest

from tests.oracle.check.cases.small_rules import cases_of, small, small_suite
from yahtzee_oracle.cache import FOLDER_VARIABLE
from yahtzee_oracle.check.cases.card_search import CardSearch
from yahtzee_oracle.check.cases.suite import AIMED, Suite
from yahtzee_oracle.language.tree import Level


@pytest.fixture
def expected(tmp_path, monkeypatch):
    """The directed games. After this, the cache can be neither read nor written."""
    games = cases_of(small_suite(), Level.GAME, AIMED)
    (tmp_path / "file").touch()
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "file"))
    return games


def test_the_other_process_finds_the_same_games_and_needs_no_cache(expected, monkeypatch):
    monkeypatch.delattr(CardSearch, "run")
    suite = Suite(small())
    with suite.prefetch([Level.GAME]):
        assert cases_of(suite, Level.GAME, AIMED) == expected
        assert all(part.is_ready() for part in suite.parts([Level.GAME]))


@pytest.mark.parametrize("python", ["false", "no-such-program"])
def test_if_it_fails_this_process_searches(expected, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    suite = Suite(small())
    with suite.prefetch([Level.GAME]):
        assert cases_of(suite, Level.GAME, AIMED) == expected


KILLED = """
import os, signal, time
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.language.load import load_spec

suite = Suite(Machine(load_spec("maxi-yatzy")))
with suite.prefetch(suite.levels):
    time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGKILL)
"""


def running_in_group(group):
    table = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True).splitlines()
    return [row for row in map(str.split, table) if row[0] == str(group) and row[1][0] != "Z"]


def test_it_ends_with_a_parent_that_is_killed(tmp_path):
    environment = os.environ | {FOLDER_VARIABLE: str(tmp_path)}
    parent = subprocess.Popen([sys.executable, "-c", KILLED], env=environment, process_group=0)
    assert parent.wait() == -9
    while running_in_group(parent.pid):
        time.sleep(0.05)
    # Had it lived on, it would have stored its games.
    assert not (tmp_path / "directed").exists()
