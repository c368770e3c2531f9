"""Finds what a target must be sent first, for a failure that a fresh process does not repeat."""

from collections.abc import Sequence

from yahtzee_oracle.check.cases.case import Case, case_of
from yahtzee_oracle.check.diagnose.shrinking import without_some
from yahtzee_oracle.check.run.session import Run, Session

# Each try takes a fresh process.
MOST_TRIES = 40
MOST_STEPS_SENT = 400_000
FEW_CASES = 16


class LeakSearch:
    def __init__(self, session: Session) -> None:
        self._session, self._tries, self._sent = session, 0, 0
        self.cases: Sequence[Case] = ()
        """The last of them fails, if a fresh process is sent them all."""
        self.run: Run | None = None

    def search(self, failing: Case, history: Sequence[Case]) -> None:
        """`history` is what had been sent before the failing case."""
        recent = ([failing], history[-1:], [failing] * FEW_CASES, history[-FEW_CASES:], history)
        if any(self._attempt([*before, failing]) for before in recent):
            self._drop_cases()
            if len(self.cases) == 2:
                self._drop_steps(0)
                self._drop_steps(1)

    def _attempt(self, cases: Sequence[Case]) -> bool:
        """Keeps these cases, if in a fresh process the last of them fails."""
        self._tries += 1
        if self._tries > MOST_TRIES or self._sent > MOST_STEPS_SENT:
            return False
        self._sent += sum(len(case.script) for case in cases)
        self._session.subject.restart()
        runs = list(self._session.run(cases))
        wrong = runs[-1].first_wrong() if len(runs) == len(cases) else None
        if wrong is not None:
            self.cases, self.run = [*cases[:-1], cases[-1].until(wrong)], runs[-1]
        return wrong is not None

    def _drop_cases(self) -> None:
        while len(self.cases) > 2 and any(
            self._attempt([*fewer, self.cases[-1]])
            for fewer in without_some(self.cases[:-1])
            if fewer
        ):
            pass

    def _drop_steps(self, number: int) -> None:
        while len(self.cases[number].script) > 1 and self._tries < MOST_TRIES:
            case, cases = self.cases[number], list(self.cases)
            for fewer in without_some(case.script[1:]):
                cases[number] = case_of(self._session.machine, case.level, fewer)
                if self._attempt(cases):
                    break
            else:
                return
