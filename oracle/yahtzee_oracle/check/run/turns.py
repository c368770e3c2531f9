"""Reads a case as turns, whatever its level."""

from collections.abc import Iterator

from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.game.replies import Display, MoveReply
from yahtzee_oracle.game.steps import ENTER, SELECT, Choose, Enter, Roll, Score
from yahtzee_oracle.language.tree import Spec


def entries_in(case: Case, spec: Spec, pointed_at: bool = False) -> Iterator[tuple[int, Enter]]:
    """Each step that tries to fill a box, by its index, with the dice that it would put there.

    With `pointed_at`, a press of SELECT counts too, as the device then shows the box's points.
    """
    dice, arrow, throws, was_rolling = None, None, 0, False
    last_throw = len(spec.scoring_throws)
    for index, (step, reply) in enumerate(zip(case.script, case.expected, strict=True)):
        if isinstance(step, Enter):
            yield index, step
        elif isinstance(step, Score):
            yield index, Enter(step.dice, step.box, step.throw)
        elif isinstance(reply, MoveReply):
            if isinstance(step, Choose) and dice and throws:
                yield index, Enter(dice, step.box, min(throws, last_throw) or None)
            if reply.ok:
                dice, throws = reply.dice, throws + 1 if isinstance(step, Roll) else 0
        elif isinstance(reply, Display):
            box = arrow if step == ENTER else reply.arrow if step == SELECT and pointed_at else None
            if box and dice:
                yield index, Enter(dice, box, min(throws, last_throw) or None)
            throws += reply.rolling and not was_rolling
            throws *= reply.rolling or reply.dice is not None
            dice, arrow, was_rolling = reply.dice, reply.arrow, reply.rolling
