"""For a target that shows its total only at the end: works out what the total was on the way."""

from collections.abc import Iterable

from msgspec.structs import replace

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import Case, CaseBuilder
from yahtzee_oracle.check.run.session import Run, Session
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.game.replies import MoveReply, Reply
from yahtzee_oracle.game.steps import Roll
from yahtzee_oracle.language.tree import Level


def hides_total(runs: Iterable[Run]) -> bool:
    """Whether the total is missing after some move that fills a box."""
    for case, answered, *_ in runs:
        for step, reply in zip(case.script[1:], answered[1:], strict=False):
            if isinstance(reply, MoveReply) and reply.ok and not isinstance(step, Roll):
                return reply.total is None
    return False


def finished(machine: Machine, case: Case) -> Case:
    """The case, played on to the end with the plainest dice."""
    return CaseBuilder(machine, case.level).play(case.script[1:]).finish().case


def final_error(model: Machine, run: Run) -> int | None:
    """By how much the last total is higher than the model's, if the two played the same game."""
    ours = replies(model, run.case.script)
    if run.trouble or list(map(_is_accepted, ours)) != list(map(_is_accepted, run.replies)):
        return None
    right, stated = (getattr(reply, "total", None) for reply in (ours[-1], run.replies[-1]))
    return None if right is None or stated is None else int(stated - right)


def with_totals(session: Session, model: Machine, run: Run) -> Run:
    """Ends the game plainly after each turn. What a turn adds to the final error is its own."""
    case = run.case
    if run.trouble:
        return run
    # In the middle of a turn, the game could only be finished with the dice on the table.
    ends = [
        index
        for index, step in enumerate(case.script)
        if not isinstance(step, Roll) and (case.level == Level.CARD or index not in case.refusals)
    ]
    games = session.run(finished(session.machine, case.until(index)) for index in ends)
    errors = {index: final_error(model, game) for index, game in zip(ends, games, strict=False)}
    shown = [replace(reply, total=None) for reply in run.replies]
    for index, ours in enumerate(replies(model, case.script)):
        right, error = getattr(ours, "total", None), errors.get(index)
        if right is not None and error is not None:
            # The plain turns may have faults of their own, which are no step's doing.
            shown[index] = replace(shown[index], total=right + error - (errors[0] or 0))
    return run._replace(replies=shown)


def _is_accepted(reply: Reply) -> bool:
    return isinstance(reply, MoveReply) and reply.ok
