"""How much effort a question may take.

Effort is counted in z3's own units of work, so an answer does not depend on how busy the machine
is. Only a limit that the user gives is measured by the clock.
"""

import time
from dataclasses import dataclass
from math import inf

# About a minute of z3's time on an idle machine.
DEFAULT_WORK = 200_000_000
# What a move in the oracle is charged, in the same units.
WORK_OF_A_MOVE = 30


class Undecided(Exception):
    """The budget ran out before there was an answer. That is never a proof."""


@dataclass
class Budget:
    """The work that is left, and the moment to stop at. Each question spends some of the work."""

    work: float = DEFAULT_WORK
    ends_at: float = inf
    _whole: "Budget | None" = None

    @classmethod
    def of(cls, seconds: float | None) -> "Budget":
        """So many seconds by the clock, or without them the default amount of work."""
        return cls() if seconds is None else cls(inf, time.monotonic() + seconds)

    @property
    def seconds_left(self) -> float:
        return self.ends_at - time.monotonic()

    @property
    def is_spent(self) -> bool:
        return self.work < 1 or self.seconds_left <= 0

    def share(self, fraction: float, most: float = inf) -> "Budget":
        """A part of what is left. Whatever it does not use stays in this budget."""
        ends_at = time.monotonic() + self.seconds_left * fraction
        return Budget(min(self.work * fraction, most), ends_at, self)

    def spend(self, work: float) -> None:
        self.work -= work
        if self._whole:
            self._whole.spend(work)
