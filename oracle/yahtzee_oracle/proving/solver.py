"""Puts questions to z3. No other module imports it."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import z3

from yahtzee_oracle.backends.smtlib import script
from yahtzee_oracle.backends.symbolic import Symbolic, UnknownDice
from yahtzee_oracle.backends.terms import Term, Variable
from yahtzee_oracle.language.types import FACE, Value, values

LONGEST_WAIT_MS = 2**31 - 1


class Undecided(Exception):
    """The solver gave no answer in the time allowed. That is never a proof."""


@dataclass(frozen=True)
class Deadline:
    at: float

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    @property
    def seconds_left(self) -> float:
        return self.at - time.monotonic()

    def share(self, fraction: float) -> "Deadline":
        """An earlier deadline, which leaves the rest of the time for something else."""
        return Deadline.after(self.seconds_left * fraction)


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


def satisfy(assertions: Sequence[Term], deadline: Deadline) -> Model | None:
    """A model of the assertions, or None if there is provably none. Raises `Undecided`."""
    wait_ms = min(int(deadline.seconds_left * 1000), LONGEST_WAIT_MS)
    if wait_ms <= 0:
        raise Undecided
    if any(assertion is False for assertion in assertions):
        return None
    query = script(assertions)
    # A context of its own makes the answer independent of earlier queries, and of other threads.
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.set(timeout=wait_ms, ctrl_c=False)
    solver.from_string(query.text)
    # z3 would take Ctrl-C for a time-out, so it works in a thread while this one listens.
    with ThreadPoolExecutor(1) as worker:
        try:
            answer = worker.submit(solver.check).result()
        except KeyboardInterrupt:
            solver.interrupt()
            raise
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
