"""Sends the cases of the level `score` many to a script, which takes a third of the time."""

from collections.abc import Iterator

from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.check.run.session import Purpose, Run, Session
from yahtzee_oracle.language.tree import Level

# The first batches are small, so that a slow target is noticed soon.
LARGEST_BATCH = 1000


def in_batches(session: Session, whole: Case) -> Iterator[Run]:
    """A batch that goes well is one run. Any other is given as a run for each step."""
    for run in session.run(_batches(whole), Purpose.SWEEP):
        if run.replies == run.case.expected:
            yield run
            continue
        yield from unbatched(run)
        # Trouble ends a script, so the steps behind it are sent again, each by itself.
        unanswered = range(len(run.replies) + 1, len(run.case.script))
        if unanswered:
            yield from session.run(
                (_slice(run.case, at, at + 1) for at in unanswered), Purpose.SWEEP
            )


def unbatched(run: Run) -> Iterator[Run]:
    """A run for each step of a batch, up to its trouble."""
    case, replies, trouble, purpose = run
    if case.level > Level.SCORE or len(case.script) == 1:
        yield run
        return
    for step, right, reply in zip(case.script, case.expected, replies, strict=False):
        yield Run(Case(case.level, [step], [right], case.refusals), [reply], None, purpose)
    if trouble:
        yield Run(_slice(case, len(replies), len(replies) + 1), [], trouble, purpose)


def _batches(whole: Case) -> Iterator[Case]:
    start, size = 0, 1
    while start < len(whole.script):
        yield _slice(whole, start, start + size)
        start, size = start + size, min(2 * size, LARGEST_BATCH)


def _slice(case: Case, start: int, end: int) -> Case:
    return Case(case.level, case.script[start:end], case.expected[start:end], case.refusals)
