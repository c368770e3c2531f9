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
    machine, found = session.machine, dict[str, str]()
    for box, points in empty_card_points(machine).items():
        rolls = [max(points, key=points.__getitem__), plainest_rolls(machine)[box][0]]
        kind = Score if level == Level.SCORE else Enter
        cases = [case_of(machine, level, [kind(dice, box)]) for dice in rolls]

        def runs(name: str) -> list[Run]:
            renamed = Session(machine, Renamed(session.subject, {box: name}), session.deadline)  # noqa: B023
            played = list(renamed.run(cases))  # noqa: B023
            session.losses += renamed.losses
            return played

        def is_right(name: str) -> bool:
            played = [] if session.losses else runs(name)
            return len(played) > 1 and all(run.first_wrong() is None for run in played)

        if session.losses or not points[rolls[0]] or any(map(_may_have_paid, runs(box))):
            continue
        # Code that ends in a bare `else` is right for one box under any name.
        if not is_right(NO_BOX):
            names = (name for name in _names(machine.spec.boxes, box) if is_right(name))
            found |= {box: name} if (name := next(names, None)) else {}
    return found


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
