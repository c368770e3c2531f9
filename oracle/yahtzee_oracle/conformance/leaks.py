"""Finds what a target must be sent first, for a failure that a fresh process does not repeat."""

from collections.abc import Sequence
from dataclasses import replace

from yahtzee_oracle.conformance.cases import Case, case_of
from yahtzee_oracle.conformance.comparing import Mismatch, compare
from yahtzee_oracle.conformance.examiner import Examiner
from yahtzee_oracle.conformance.findings import FRESH_START, Finding
from yahtzee_oracle.conformance.shrinking import without_some

# Each try takes a fresh process.
MOST_TRIES = 40
MOST_REQUESTS = 400_000
FEW_CASES = 16

LEAKS = (
    "The last step is answered rightly in a fresh process, but not after those before it. Look for "
    "state in a global, a class attribute, a default argument or a cache."
)
UNREPEATABLE = (
    "This did not happen again in a fresh process, even after the same requests. Look for dice or "
    "choices of the target's own, or for replies that depend on timing."
)


class _Hunt:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._tries, self._requests = examiner, 0, 0
        self.cases: Sequence[Case] = ()
        self.mismatch: Mismatch | None = None

    def attempt(self, cases: Sequence[Case]) -> bool:
        """Keeps these cases, if in a fresh process the last of them fails."""
        self._tries += 1
        if self._tries > MOST_TRIES or self._requests > MOST_REQUESTS:
            return False
        self._requests += sum(len(case.script) for case in cases)
        self._examiner.subject.restart()
        *_, (case, outcome) = self._examiner.run(cases)
        found = compare(case, outcome.replies, outcome.trouble)
        if found:
            self.cases, self.mismatch = [*cases[:-1], case.until(found[0].index)], found[0]
        return bool(found)

    def drop_cases(self) -> None:
        while len(self.cases) > 2 and any(
            self.attempt([*fewer, self.cases[-1]])
            for fewer in without_some(self.cases[:-1])
            if fewer
        ):
            pass

    def drop_steps(self, number: int) -> None:
        """Shortens one case, but never so far that it fails by itself."""
        machine = self._examiner.machine
        while len(self.cases[number].script) > 1 and self._tries < MOST_TRIES:
            case, cases = self.cases[number], list(self.cases)
            for fewer in without_some(case.script[1:]):
                cases[number] = case_of(machine, case.level, fewer)
                if self.attempt(cases):
                    break
            else:
                return


def leak_finding(examiner: Examiner, mismatch: Mismatch, history: Sequence[Case]) -> Finding:
    """`history` is what was sent before the mismatch's case."""
    hunt, last = _Hunt(examiner), mismatch.case.until(mismatch.index)
    recent = ([last], history[-1:], [last] * FEW_CASES, history[-FEW_CASES:], history)
    if not any(hunt.attempt([*before, last]) for before in recent):
        return Finding.of(FRESH_START, mismatch, notes=(UNREPEATABLE,))
    hunt.drop_cases()
    if len(hunt.cases) == 2:
        hunt.drop_steps(0)
        hunt.drop_steps(1)
    assert hunt.mismatch
    script = [request for case in hunt.cases for request in case.script]
    steps = hunt.cases[0]._replace(script=script).steps
    return replace(Finding.of(FRESH_START, hunt.mismatch, notes=(LEAKS,)), steps=steps)
