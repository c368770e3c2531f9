"""Sends the parts of a suite, and keeps count of what was sent."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from time import monotonic

from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.check.cases.suite import EXHAUSTIVE, Part
from yahtzee_oracle.check.run.score_batches import in_batches, unbatched
from yahtzee_oracle.check.run.session import Purpose, Run, Session
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.progress import Progress, unreported

# Each loss of the process takes long, so one ends its part, and a few end the check.
LOSSES_A_CHECK = 8
# Under a budget the parts take turns, so that each gets its first and most telling cases sent.
FIRST_SHARE = 8
# Under a budget, this much of the time is kept for diagnosing what has gone wrong.
DIAGNOSIS_SHARE = 0.4
# A target counts as slow if, after so many seconds, it has answered so few steps a second.
SECONDS_BEFORE_AN_ESTIMATE = 2.0
SLOW_STEPS_A_SECOND = 2000


@dataclass
class Tally:
    level: Level
    method: str
    what: str
    cases: int = 0
    is_whole: bool = True
    """False if trouble with the target, or the budget, cut it short."""


@dataclass
class Evidence:
    runs: list[Run] = field(default_factory=list)
    """Every case with its replies, part by part. If none fails, some are left in batches."""
    failures: list[Run] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    ran_out_of_time: bool = False


@dataclass(eq=False)
class _Queue:
    part: Part
    cases: Iterator[Case]
    tally: Tally


class Sender:
    def __init__(
        self,
        session: Session,
        wanted: Callable[[Case], bool] | None = None,
        progress: Progress = unreported,
        tell: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._session, self._wanted, self._progress, self._tell = session, wanted, progress, tell
        self._evidence = Evidence()
        self._sent: dict[Part, Evidence] = {}
        self._has_failed = False
        self._steps, self._seconds, self._has_estimated = 0, 0.0, False

    def send(self, parts: Sequence[Part]) -> Evidence:
        session, evidence = self._session, self._evidence
        tallies = {(p.level, p.what): Tally(p.level, p.method, p.what) for p in parts}
        evidence.tallies = sorted(tallies.values(), key=lambda tally: tally.level)
        queues = [_Queue(p, self._cases_of(p), tallies[p.level, p.what]) for p in parts]
        began, has_budget = monotonic(), session.deadline < inf
        stop_if_failing = began + (1 - DIAGNOSIS_SHARE) * (session.deadline - began)
        share = FIRST_SHARE if has_budget else None
        while queues and session.losses < LOSSES_A_CHECK and not evidence.ran_out_of_time:
            queue = self._next(queues)
            if queue is None:
                break
            part, done = queue.part, len(parts) - len(queues) - 1
            self._progress(f"{part.level}: {part.what}", done, len(parts))
            if self._send_some(queue, share, stop_if_failing, parts):
                queues.append(queue)
                share = share and share + max(1, share // len(queues))
        for queue in queues:
            queue.tally.is_whole = False
        # The order in which parts became ready must not show in the report.
        order = {part: place for place, part in enumerate(parts)}
        for part in sorted(self._sent, key=order.__getitem__):
            evidence.runs += self._sent[part].runs
            evidence.failures += self._sent[part].failures
        if evidence.failures:
            evidence.runs = [each for run in evidence.runs for each in unbatched(run)]
        return evidence

    def _next(self, queues: list[_Queue]) -> _Queue | None:
        """The first part that can be made without waiting. None if the time ends in the wait."""
        ready = next((queue for queue in queues if queue.part.is_ready()), queues[0])
        left = self._session.deadline - monotonic()
        if left < inf and not ready.part.is_ready(max(0, left)):
            self._evidence.ran_out_of_time = True
            return None
        queues.remove(ready)
        return ready

    def _as_one(self, part: Part) -> Case | None:
        """A part of the level `score` is for one box, so it is wanted whole or not at all."""
        whole = part.as_one
        return whole if whole and (not self._wanted or self._wanted(whole)) else None

    def _cases_of(self, part: Part) -> Iterator[Case]:
        yield from filter(self._wanted, part) if self._wanted else part

    def _send_some(
        self, queue: _Queue, share: int | None, stop_if_failing: float, parts: Sequence[Part]
    ) -> bool:
        """Returns whether the part has cases left that can be sent."""
        session, evidence = self._session, self._evidence
        sent = self._sent.setdefault(queue.part, Evidence())
        runs, failures = sent.runs, sent.failures
        before, losses, began = len(runs), session.losses, None
        purpose = Purpose.SWEEP if queue.part.method == EXHAUSTIVE else Purpose.GAME
        whole = None if share else self._as_one(queue.part)
        cases = islice(queue.cases, share)
        for run in in_batches(session, whole) if whole else session.run(cases, purpose):
            runs.append(run)
            queue.tally.cases += len(run.case.script) if whole else 1
            if run.replies != run.case.expected and run.first_wrong() is not None:
                failures.append(run)
                self._has_failed = True
            if session.losses > losses:
                queue.tally.is_whole = False
                break
            if share and self._has_failed and monotonic() > stop_if_failing:
                evidence.ran_out_of_time = True
                break
            if not self._has_estimated:
                # The wait for a part's first reply is ours, as the cases are made then.
                began = self._time(run, began, parts)
        evidence.ran_out_of_time |= session.is_out_of_time
        if evidence.ran_out_of_time:
            return True
        return len(runs) - before == share and session.losses == losses

    def _time(self, run: Run, began: float | None, parts: Sequence[Part]) -> float:
        now = monotonic()
        if began is not None:
            self._steps += len(run.case.script)
            self._seconds += now - began
        if self._seconds > SECONDS_BEFORE_AN_ESTIMATE or self._steps > 10 * SLOW_STEPS_A_SECOND:
            self._has_estimated = True
            if self._steps < SLOW_STEPS_A_SECOND * self._seconds and self._session.deadline == inf:
                steps = sum(len(case.script) for part in parts for case in self._cases_of(part))
                self._tell(
                    _estimate(self._session.subject.name, self._seconds / self._steps, steps)
                )
        return now


def _estimate(name: str, seconds_a_step: float, steps: int) -> str:
    seconds = seconds_a_step * steps
    duration = f"{seconds / 60:.0f} minutes" if seconds > 90 else f"{seconds:.0f} seconds"
    return (
        f"{name} takes about {1000 * seconds_a_step:.1f} ms a reply, so all {steps:,} requests "
        f"will take about {duration}. `--budget SECONDS` sends only the most telling ones."
    )
