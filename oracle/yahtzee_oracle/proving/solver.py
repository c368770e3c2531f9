"""Puts questions to z3. No other module imports it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from typing import Any

import z3

from yahtzee_oracle.backends.smtlib import script
from yahtzee_oracle.backends.symbolic import Symbolic, UnknownDice
from yahtzee_oracle.backends.terms import Term, Variable
from yahtzee_oracle.proving.budget import Budget, Undecided

MOST_WORK = 2**32 - 1  # that z3 takes as a limit
POLL_SECONDS = 0.05


class Model:
    """Values that satisfy a query."""

    def __init__(self, found: z3.ModelRef, variables: Mapping[str, Variable]) -> None:
        self._found = found
        self._names = {variable: name for name, variable in variables.items()}

    def value(self, unknown: Symbolic) -> Any:
        """The value of something from `unknown()`. What the query left free gets its lowest."""
        if isinstance(unknown, UnknownDice) and unknown[0] not in self._names:
            counts = enumerate(map(self.value, unknown.counts), 1)
            return tuple(face for face, n in counts for _ in range(n)) or (1,) * len(unknown)
        if isinstance(unknown, tuple):
            return tuple(map(self.value, unknown))
        if (name := self._names.get(unknown)) is None:
            return unknown.fallback
        constant = (z3.Bool if unknown.is_bool else z3.Int)(name, self._found.ctx)
        found = self._found.eval(constant, model_completion=True)
        return z3.is_true(found) if unknown.is_bool else found.as_long()


def satisfy(assertions: Sequence[Term], budget: Budget) -> Model | None:
    """A model of the assertions, or None if there is provably none. Raises `Undecided`."""
    return Query(assertions).satisfy(budget)


class Query:
    """Assertions that can be added to, while z3 keeps what it has learnt of the earlier ones."""

    def __init__(self, assertions: Sequence[Term], seed: int = 0) -> None:
        self.assertions, self._seed = list(assertions), seed
        self._sent = self._work = 0
        self._variables: dict[str, Variable] = {}
        self._assumptions: dict[Term, z3.BoolRef] = {}

    @cached_property
    def _solver(self) -> z3.Solver:
        # A context of its own makes the answer independent of other queries, and of other threads.
        solver = z3.SimpleSolver(ctx=z3.Context())
        solver.set(ctrl_c=False, random_seed=self._seed)
        return solver

    def satisfy(self, budget: Budget, assuming: Sequence[Term] = ()) -> Model | None:
        """The terms in `assuming` are asserted for this call only."""
        if budget.is_spent:
            raise Undecided
        if any(assertion is False for assertion in (*self.assertions, *assuming)):
            return None
        solver = self._solver
        if unsent := self.assertions[self._sent :]:
            solver.add(self._translated(unsent))
            self._sent += len(unsent)
        for term in assuming:
            if term not in self._assumptions:
                self._assumptions[term] = z3.And(*self._translated([term]), solver.ctx)
        solver.set(rlimit=int(budget.work) if budget.work <= MOST_WORK else 0)
        answer = _check(solver, [self._assumptions[term] for term in assuming], budget)
        before, self._work = self._work, solver.statistics().get_key_value("rlimit count")
        budget.spend(self._work - before)
        if answer == z3.unsat:
            return None
        if answer != z3.sat:
            raise Undecided
        return Model(solver.model(), self._variables)

    def _translated(self, assertions: Sequence[Term]) -> z3.AstVector:
        written = script(assertions, self._variables)
        self._variables = written.variables
        return z3.parse_smt2_string(written.text, ctx=self._solver.ctx)


def _check(solver: z3.Solver, assumed: Sequence[z3.BoolRef], budget: Budget) -> z3.CheckSatResult:
    """z3 works in a thread, while this one watches the clock and listens for Ctrl-C.

    z3's own `timeout` hangs under Wine, and its own handler takes Ctrl-C for a time-out.
    """
    with ThreadPoolExecutor(1) as worker:
        checking = worker.submit(solver.check, *assumed)
        try:
            while not checking.done() and budget.seconds_left > 0:
                wait([checking], min(budget.seconds_left, POLL_SECONDS))
        finally:
            # An interrupt is lost if it comes before z3 has started, so it is repeated.
            while not checking.done():
                solver.interrupt()
                wait([checking], POLL_SECONDS)
    return checking.result()
