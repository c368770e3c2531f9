"""A turn's throws, from a log's rolls and what it says was kept of each."""

import re
from collections.abc import Sequence

from yahtzee_oracle.game.steps import Dice, Hold
from yahtzee_oracle.records.cells import DiceReader, plain
from yahtzee_oracle.records.entries import BoxEntry
from yahtzee_oracle.records.record import Mistake, Throw, Unreadable

MOST_THROWS = 100
_MARKS = dict.fromkeys(["true", "t", "yes", "y", "h", "x", "1"], True)
_MARKS |= dict.fromkeys(["false", "f", "no", "n", "-", ".", "_", "0"], False)
_MARK = re.compile("true|false|yes|no|[a-z0-9._-]")


def throws_of(rows: Sequence[BoxEntry], dice: DiceReader) -> list[Throw]:
    """The rows are those of one turn."""
    throws: list[Throw] = []
    kept: str | None = None
    written: Dice = ()
    for row in rows:
        rolls = row.rolls
        is_counted = row.throw is not None and row.throw > len(throws)
        repeats = sorted(rolls[0] if rolls else ()) == sorted(written)
        if throws and row.box and repeats and not is_counted:
            continue  # The row that names the box repeats the dice.
        for at, roll in enumerate(rolls):
            kept = kept if row.kept_before is None else row.kept_before
            try:
                throw = _throw(
                    row.line, roll, throws[-1].dice if throws else (), written, kept, dice
                )
            except Unreadable as error:
                raise Mistake(row.line, str(error)) from None
            # A log may show that the player stood by keeping all the dice.
            if not (throws and _keeps_all(throw) and throw.dice == throws[-1].dice):
                throws.append(throw)
            written = roll if len(roll) == dice.count else throw.dice
            kept = row.kept[at] if at < len(row.kept) else None
        if row.throw is not None and rolls and not (len(throws) > 1 and _keeps_all(throw)):
            if not len(throws) <= row.throw <= MOST_THROWS:
                raise Mistake(
                    row.line, f"This throw is numbered {row.throw}, where {len(throws)} is due."
                )
            # Throws that are counted but not shown are taken to have shown these dice.
            unseen = [Throw(row.line, throws[-1].dice, None)] * (row.throw - len(throws))
            throws += unseen
    _require_kept_of_last_roll(rows[-1], written, dice)
    if len(throws) > MOST_THROWS:
        raise Mistake(rows[-1].line, f"This turn has over {MOST_THROWS} throws. Is a box missing?")
    return throws


def _keeps_all(throw: Throw) -> bool:
    return throw.held is not None and all(throw.held)


def _require_kept_of_last_roll(row: BoxEntry, roll: Dice, dice: DiceReader) -> None:
    """No throw follows, but what is kept must still be among the dice."""
    for text in row.kept[max(len(row.rolls) - 1, 0) :]:
        try:
            if roll and any(map(str.isdigit, text)):
                _kept_faces(text, roll, dice)
        except Unreadable as error:
            raise Mistake(row.line, str(error)) from None


def _throw(
    line: int, roll: Dice, before: Dice, written: Dice, kept: str | None, dice: DiceReader
) -> Throw:
    """A log may sort the dice, so those that were kept are put back in their places."""
    if not before or kept is None:
        whole = dice.in_pieces(tuple(map(str, roll)))
        return Throw(line, whole, None if before else (False,) * dice.count)
    faces = _kept_faces(kept, written, dice)
    held = _places_of(faces, before)
    thrown = list(roll)
    if len(roll) + len(faces) != dice.count:
        dice.in_pieces(tuple(map(str, roll)))
        if any(roll.count(face) < faces.count(face) for face in faces):
            return Throw(line, roll, held)
        for face in faces:
            thrown.remove(face)
    new = iter(thrown)
    return Throw(
        line,
        tuple(old if stays else next(new) for old, stays in zip(before, held, strict=True)),
        held,
    )


def _kept_faces(text: str, roll: Dice, dice: DiceReader) -> Dice:
    """The faces, as in `6 6`, or a mark for each die, as in `10100` or `true false ...`."""
    text = plain(text).strip()
    marks = _MARK.findall(text)
    if (
        len(marks) == dice.count
        and all(mark in _MARKS for mark in marks)
        and not re.fullmatch("1(-1)+", text)
    ):
        return tuple(face for face, mark in zip(roll, marks, strict=True) if _MARKS[mark])
    if text in ("all", "none", "0"):
        return roll if text == "all" else ()
    faces = dice.in_cells((text,), False)
    if any(faces.count(face) > roll.count(face) for face in faces):
        raise Unreadable(
            f"`{text[:60]}` is kept, but the dice were {' '.join(map(str, roll))}. Write the faces "
            "that were kept."
        )
    return faces


def _places_of(faces: Dice, dice: Dice) -> Hold:
    return tuple(dice[: at + 1].count(face) <= faces.count(face) for at, face in enumerate(dice))
