"""Puts cases to a subject, and bounds the time that an unruly one can cost."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.cases import UP, Case, Player
from yahtzee_oracle.conformance.comparing import Mismatch, compare
from yahtzee_oracle.conformance.subjects import Subject
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.messages import Request
from yahtzee_oracle.targets import Outcome, TroubleKind

# What each loss of the process counts toward a limit, in proportion to the time that it costs.
LOSS = {TroubleKind.HANG: 8, TroubleKind.EXIT: 1, TroubleKind.NOISE: 1}


class Examiner:
    def __init__(self, machine: Machine, subject: Subject) -> None:
        self.machine, self.subject = machine, subject
        self.losses = 0
        self.hides_total: set[Level] = set()
        """The levels at which it has shown no total before the card was full."""

    def run(self, cases: Iterable[Case]) -> Iterator[tuple[Case, Outcome]]:
        sent, kept = tee(cases)
        for outcome, case in zip(self.subject.run(map(_script, sent)), kept, strict=False):
            if outcome.trouble:
                self.losses += LOSS.get(outcome.trouble.kind, 0)
            if len(outcome.replies) >= len(case.script) < len(outcome.script):
                outcome = outcome._replace(
                    replies=outcome.replies[: len(case.script)], trouble=None
                )
            yield case, outcome

    def as_seen(self, case: Case, fresh: bool = False) -> list[Mismatch]:
        """What the replies themselves show."""
        if fresh:
            self.subject.restart()
        [(_, outcome)] = self.run([case])
        return compare(case, outcome.replies, outcome.trouble)

    def mismatches(self, cases: Sequence[Case]) -> list[list[Mismatch]]:
        """As `compare`, but a total that is hidden until the end is worked out for each step."""
        outcomes = [outcome for _, outcome in self.run(cases)]
        return [
            compare(case, self._with_totals(case, outcome), outcome.trouble)
            for case, outcome in zip(cases, outcomes, strict=True)
        ]

    def finished(self, case: Case) -> Case:
        return Player(self.machine, case.level).perform(case.script[1:]).finish().case

    def _with_totals(self, case: Case, outcome: Outcome) -> list[Request]:
        """What a step adds to the error is how it changes that of the game, dully finished."""
        if case.level not in self.hides_total or outcome.trouble:
            return outcome.replies
        replies = [{k: v for k, v in reply.items() if k != "total"} for reply in outcome.replies]
        # In the middle of a turn, the game could only be finished with the dice on the table.
        steps = [
            at
            for at, step in enumerate(case.script)
            if step["op"] != "roll" and (case.level == Level.CARD or at not in case.refusals)
        ]
        games = [self.finished(case.until(at)) for at in steps]
        errors = {
            at: seen.replies[-1]["total"] - game.expected[-1]["total"]
            for at, (game, seen) in zip(steps, list(self.run(games)), strict=True)
            if not seen.trouble and "total" in seen.replies[-1]
            if [reply["ok"] for reply in seen.replies] == [reply["ok"] for reply in game.expected]
        }
        if steps[-1] not in errors:
            return outcome.replies
        # The dull turns may have faults of their own, which are no step's doing.
        for at, error in errors.items():
            replies[at]["total"] = case.expected[at]["total"] + error - errors.get(0, 0)
        return replies


def _script(case: Case) -> list[Request]:
    """What `reset` does to a button that is down is left open, so no script ends that way."""
    if case.level == Level.DEVICE:
        halves = [step for step in case.script if step["op"] in ("down", "up")]
        if halves and halves[-1] != UP:
            return [*case.script, UP]
    return case.script
