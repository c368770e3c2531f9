import os
import signal
from itertools import combinations
from threading import Timer

import pytest
import z3

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import unknown
from yahtzee_oracle.language.types import Range
from yahtzee_oracle.proving.solver import Deadline, Undecided, satisfy

# More pigeons than holes: impossible, but far too hard for z3 to show.
PIGEONS = [unknown("pigeon", Range(1, 29)) for _ in range(30)]
APART = [terms.not_(terms.equal(a, b)) for a, b in combinations(PIGEONS, 2)]


def test_a_time_out_is_no_proof():
    with pytest.raises(Undecided):
        satisfy(APART, Deadline.after(0.2))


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
            satisfy(APART, Deadline.after(60))
    finally:
        signal.signal(signal.SIGINT, before)
