"""Puts cases to a subject, and bounds the time that a slow or unruly one can cost."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import tee
from math import inf
from time import monotonic
from typing import NamedTuple

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.check.run.subject import Subject
from yahtzee_oracle.game.replies import MoveReply, Reply, differences
from yahtzee_oracle.game.steps import UP, Down, Step, Up
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.requests import show
from yahtzee_oracle.targets import Trouble, TroubleKind

# What each loss of the process counts toward a limit, in proportion to the time that it costs.
COST_OF_A_LOSS = {TroubleKind.HANG: 8, TroubleKind.EXIT: 1, TroubleKind.NOISE: 1}


class Purpose(Enum):
    SWEEP = auto()
    """One of the suite's exhaustive cases."""
    GAME = auto()
    """One of the suite's directed or random games."""
    PROBE = auto()
    """A single turn on an empty card, which the diagnosis asks for."""
    RETRY = auto()
    """A game that the diagnosis sends again, without the turn that went wrong."""


class Run(NamedTuple):
    """A case, and what the target made of it."""

    case: Case
    replies: list[Reply]
    trouble: Trouble | None = None
    """What happened in place of the next reply."""
    purpose: Purpose = Purpose.GAME

    @property
    def is_sweep(self) -> bool:
        return self.purpose is Purpose.SWEEP

    @property
    def is_probe(self) -> bool:
        return self.purpose is Purpose.PROBE

    @property
    def has_one_turn(self) -> bool:
        return self.purpose is Purpose.PROBE or self.case.level == Level.SCORE

    @property
    def is_of_the_suite(self) -> bool:
        return self.purpose in (Purpose.SWEEP, Purpose.GAME)

    def first_wrong(self) -> int | None:
        """The index of the first step that is not answered as the rules say."""
        if self.replies == self.case.expected:
            return None
        for index, pair in enumerate(zip(self.case.expected, self.replies, strict=False)):
            if differences(*pair):
                return index
        return len(self.replies) if self.trouble else None


@dataclass(eq=False)
class Session:
    machine: Machine
    subject: Subject
    deadline: float = inf
    legal_only: bool = False
    """Whether to leave out each case with an illegal move, also of those that a diagnosis makes."""
    losses: int = field(default=0, init=False)

    @property
    def is_out_of_time(self) -> bool:
        return monotonic() > self.deadline

    def run(
        self, cases: Iterable[Case], purpose: Purpose = Purpose.GAME, patience: float = 1.0
    ) -> Iterator[Run]:
        """Ends early at the deadline."""
        if self.is_out_of_time:
            return
        sent, kept = tee(case for case in cases if not (self.legal_only and case.refusals))
        outcomes = self.subject.run(map(_script, sent), patience)
        for (_, replies, trouble, _), case in zip(outcomes, kept, strict=False):
            if trouble:
                self.losses += COST_OF_A_LOSS.get(trouble.kind, 0)
            if case.level == Level.SCORE:
                yield Run(case, replies, trouble, purpose)
            elif case.level == Level.DEVICE and len(replies) >= len(case.script):
                yield Run(case, replies[: len(case.script)], None, purpose)
            else:
                yield _requiring_a_total(Run(case, replies, trouble, purpose))
            if self.deadline < inf and self.is_out_of_time:
                return

    def run_one(self, case: Case, fresh: bool = False, patience: float = 1.0) -> Run | None:
        """With `fresh`, in a process that has seen nothing else. None if it is not sent."""
        if fresh:
            self.subject.restart()
        return next(self.run([case], Purpose.RETRY, patience), None)


def _script(case: Case) -> list[Step]:
    """What `Reset` does to a button that is down is left open, so no script ends that way."""
    if case.level == Level.DEVICE:
        last = next((step for step in case.script[::-1] if isinstance(step, Down | Up)), UP)
        if last != UP:
            return [*case.script, UP]
    return case.script


def _requiring_a_total(run: Run) -> Run:
    """A target may leave out every observation, but for the total of a finished game."""
    if not run.replies or getattr(run.replies[-1], "total", 0) is not None:
        return run
    for index, (ours, theirs) in enumerate(zip(run.case.expected, run.replies, strict=False)):
        ends_the_game = isinstance(ours, MoveReply) and ours.ok and ours.over
        if ends_the_game and isinstance(theirs, MoveReply) and theirs.ok and theirs.total is None:
            cause = f"The game is over, but its reply {show(theirs.as_json())} has no `total`."
            fix = "Show `total`: it is required once the game is over."
            lack = Trouble(TroubleKind.BAD_REPLY, cause, fix, field="total")
            return run._replace(replies=run.replies[:index], trouble=lack)
    return run
