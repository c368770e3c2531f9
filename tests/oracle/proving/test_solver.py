import os
import signal
from itertools import combinations, count
from threading import Timer
from unittest.mock import Mock

import pytest
import z3

from tests.running import command
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import unknown
from yahtzee_oracle.language.types import Range
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.solver import satisfy

# More pigeons than holes: impossible, but far too hard for z3 to show.
PIGEONS = [unknown("pigeon", Range(1, 29)) for _ in range(30)]
APART = [terms.not_(terms.equal(a, b)) for a, b in combinations(PIGEONS, 2)]


def test_a_time_out_is_no_proof():
    with pytest.raises(Undecided):
        satisfy(APART, Budget.of(0.2))


def test_a_limit_on_work_is_no_proof_and_stops_at_the_same_point_each_time():
    budgets = [Budget(work=100_000), Budget(work=100_000)]
    for budget in budgets:
        with pytest.raises(Undecided):
            satisfy(APART, budget)
    assert budgets[0].is_spent
    assert budgets[0].work == budgets[1].work


def test_a_share_costs_the_whole_only_what_it_uses():
    whole = Budget()
    share = whole.share(0.5)
    assert satisfy(APART[:3], share) is not None
    assert 0 < Budget().work - whole.work == Budget().work / 2 - share.work


def test_a_slow_machine_changes_no_answer(monkeypatch):
    hours = count(step=3600)
    monkeypatch.setattr("yahtzee_oracle.proving.budget.time", Mock(monotonic=lambda: next(hours)))
    assert command("prove", "--rules", "yacht", "--claim", "total != 296").status == 1


def test_ctrl_c_is_no_time_out(monkeypatch):
    check = z3.Solver.check

    def interrupted_check(solver):
        Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        return check(solver)

    monkeypatch.setattr(z3.Solver, "check", interrupted_check)
    # A job that a shell starts in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            satisfy(APART, Budget())
    finally:
        signal.signal(signal.SIGINT, before)
