"""Puts questions to z3. No other module imports it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

import z3

from yahtzee_oracle.backends.smtlib import script
from yahtzee_oracle.backends.symbolic import Symbolic, UnknownDice
from yahtzee_oracle.backends.terms import Term, Variable
from yahtzee_oracle.language.types import FACE, Value, values
from yahtzee_oracle.proving.budget import Budget, Undecided

MOST_WORK = 2**32 - 1  # that z3 takes as a limit
SECONDS_BETWEEN_LOOKS = 0.05


class Deadline(Budget):
    """The former name, until every caller has moved to `Budget`."""

    after = Budget.of


@dataclass(frozen=True)
class Model:
    """Values that satisfy a query."""

    assigned: Mapping[Variable, int]

    def value(self, unknown: Symbolic) -> Value:
        """The value of something from `unknown()`. What the query left free gets its lowest."""
        if isinstance(unknown, UnknownDice) and unknown[0] not in self.assigned:
            counts = zip(values(FACE), unknown.counts, strict=True)
            faces = tuple(face for face, n in counts for _ in range(self.assigned.get(n, 0)))
            return faces or (FACE.low,) * len(unknown)
        if isinstance(unknown, tuple):
            return tuple(self.value(part) for part in unknown)
        return self.assigned.get(unknown, unknown.fallback)


def satisfy(assertions: Sequence[Term], budget: Budget) -> Model | None:
    """A model of the assertions, or None if there is provably none. Raises `Undecided`."""
    if budget.is_spent:
        raise Undecided
    if any(assertion is False for assertion in assertions):
        return None
    query = script(assertions)
    # A context of its own makes the answer independent of earlier queries, and of other threads.
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.set(ctrl_c=False, rlimit=int(budget.work) if budget.work <= MOST_WORK else 0)
    solver.from_string(query.text)
    answer = _check(solver, budget)
    budget.spend(solver.statistics().get_key_value("rlimit count"))
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise Undecided
    model = solver.model()
    assigned = {}
    for name in model.decls():
        if (variable := query.variables.get(name.name())) is not None:
            found = model[name]
            assigned[variable] = z3.is_true(found) if variable.is_bool else found.as_long()
    return Model(assigned)


def _check(solver: z3.Solver, budget: Budget) -> z3.CheckSatResult:
    """z3 works in a thread, while this one watches the clock and listens for Ctrl-C.

    z3's own `timeout` hangs under Wine, and its own handler takes Ctrl-C for a time-out.
    """
    with ThreadPoolExecutor(1) as worker:
        checking = worker.submit(solver.check)
        try:
            while not checking.done() and budget.seconds_left > 0:
                wait([checking], min(budget.seconds_left, SECONDS_BETWEEN_LOOKS))
        finally:
            # An interrupt is lost if it comes before z3 has started, so it is repeated.
            while not checking.done():
                solver.interrupt()
                wait([checking], SECONDS_BETWEEN_LOOKS)
    return checking.result()
