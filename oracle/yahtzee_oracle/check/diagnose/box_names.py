"""Finds the target's own name for a box that it does not know by ours."""

from collections.abc import Iterator

from yahtzee_oracle.check.cases.case import case_of, empty_card_points, plainest_rolls
from yahtzee_oracle.check.run.session import Run, Session
from yahtzee_oracle.check.run.subject import Renamed
from yahtzee_oracle.game.replies import MoveReply, Points
from yahtzee_oracle.game.steps import Enter, Score
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.records.spellings import box_spellings

NO_BOX = "no_such_box"


def own_box_names(session: Session, level: Level) -> dict[str, str]:
    """A name is taken if ours earns nothing at all, and that one earns what the box should."""
    names = {box: _own_name(session, level, box) for box in session.machine.spec.boxes}
    return {box: name for box, name in names.items() if name}


def _own_name(session: Session, level: Level, box: str) -> str | None:
    machine, points = session.machine, empty_card_points(session.machine)[box]
    rolls = [max(points, key=points.__getitem__), plainest_rolls(machine)[box][0]]
    kind = Score if level == Level.SCORE else Enter
    cases = [case_of(machine, level, [kind(dice, box)]) for dice in rolls]

    def runs(name: str) -> list[Run]:
        renamed = Session(machine, Renamed(session.subject, {box: name}), session.deadline)
        played = [] if session.losses else list(renamed.run(cases))
        session.losses += renamed.losses
        return played

    def is_right(name: str) -> bool:
        return [run.first_wrong() for run in runs(name)] == [None] * len(cases)

    # Code that ends in a bare `else` is right for one box under any name.
    if not points[rolls[0]] or any(map(_may_have_paid, runs(box))) or is_right(NO_BOX):
        return None
    return next(filter(is_right, _names(machine.spec.boxes, box)), None)


def _may_have_paid(run: Run) -> bool:
    last = None if run.trouble else run.replies[-1]
    if isinstance(last, MoveReply):
        return last.ok and last.total != 0
    return isinstance(last, Points) and last.points != 0


def _names(boxes: tuple[str, ...], box: str) -> Iterator[str]:
    for spelling in box_spellings(boxes, english_only=True)[box]:
        snake, title = spelling.replace(" ", "_"), spelling.title()
        joined = title.replace(" ", "")
        styles = (snake, spelling, title, spelling.capitalize(), joined, snake.upper())
        camel = joined[:1].lower() + joined[1:]
        yield from (name for name in dict.fromkeys([*styles, camel]) if name not in boxes)
