"""The best play of one turn, for a block of cards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.language.types import FACE, ROLLS, values
from yahtzee_oracle.sweeps.blocks import new_registers, run_if_open
from yahtzee_oracle.sweeps.compiling import inlined
from yahtzee_oracle.sweeps.entries import Entries, Indices
from yahtzee_oracle.sweeps.lanes import LANES, Lanes, Rows, every, load, rows, store, where
from yahtzee_oracle.sweeps.reach import ABSENT, Layer, slot_of
from yahtzee_oracle.sweeps.turn import KEEPS, Choices

KEEP_COUNT, ROLL_COUNT = len(KEEPS), len(ROLLS)
FIRST_ROLL = KEEP_COUNT - ROLL_COUNT
FACE_COUNT = len(values(FACE))

_NUMBERS = {keep: number for number, keep in enumerate(KEEPS)}
# For each keep, those with one die more, and those with one die fewer.
MORE = np.array(
    [[_NUMBERS[tuple(sorted((*keep, f)))] for f in values(FACE)] for keep in KEEPS[:FIRST_ROLL]],
    np.uint16,
)
_FEWER = [sorted({_NUMBERS[k[:i] + k[i + 1 :]] for i in range(len(k))}) for k in KEEPS]
FEWER = np.array([number for fewer in _FEWER for number in fewer], np.uint16)
FEWER_STARTS = np.cumsum([0, *map(len, _FEWER)]).astype(np.uint16)


class Desk(NamedTuple):
    """The turn, and one thread's room to work in."""

    may_score: NDArray[np.bool_]  # by throw
    may_keep: NDArray[np.bool_]  # by throw and keep
    registers: Rows
    open_boxes: Indices  # on any card of the block
    worth: Rows  # by outcome: its gain and all that is still to come
    scored: Rows  # by roll: the worth of its best box
    kept: Rows  # by keep: what it is worth at the throw in hand


def new_desk(entries: Entries, turn: Sequence[Choices]) -> Desk:
    return Desk(
        may_score=np.array([choices.may_score for choices in turn]),
        may_keep=np.array([[len(keep) in c.may_keep for keep in KEEPS] for c in turn]),
        registers=new_registers(entries),
        open_boxes=np.empty_like(entries.filled),
        worth=rows(len(entries.legal)),
        scored=rows(ROLL_COUNT),
        kept=rows(KEEP_COUNT),
    )


def new_picks(turn: Sequence[Choices]) -> Rows:
    """By throw and keep: the keep that is best, or KEEP_COUNT plus the outcome that is."""
    return rows(len(turn) * KEEP_COUNT)


@inlined
def play_turn(
    entries: Entries, desk: Desk, later: Layer, to_come: NDArray[np.float64], picks: Rows | None
) -> int:
    """Leaves in `desk.kept[0]` what the block's cards will still gain, given the next layer's.

    That is minus infinity if some roll fits no box. Returns how many `desk.open_boxes` there are.
    """
    open_count = _weigh_outcomes(entries, desk, later, to_come)
    _score(entries, desk, desk.open_boxes[:open_count], picks)
    for roll in range(ROLL_COUNT):
        store(desk.kept, FIRST_ROLL + roll, load(desk.scored, roll))
    for throw in range(len(desk.may_score) - 1, -1, -1):
        if throw < len(desk.may_score) - 1:
            _choose(desk, throw, picks)
        _average(desk.kept)
    return open_count


@inlined
def _weigh_outcomes(
    entries: Entries, desk: Desk, later: Layer, to_come: NDArray[np.float64]
) -> int:
    registers, count = desk.registers, 0
    for box in range(len(entries.filled)):
        if not run_if_open(entries, registers, box):
            continue
        desk.open_boxes[count] = box
        count += 1
        future = every(0)
        for outcome in range(entries.box_starts[box], entries.box_starts[box + 1]):
            key_at = entries.key[outcome]
            if outcome == entries.box_starts[box] or key_at != entries.key[outcome - 1]:
                for lane in range(LANES):
                    number = later.slots[slot_of(later, int(registers[key_at, lane]))]
                    desk.worth[outcome, lane] = 0 if number == ABSENT else to_come[number]
                future = load(desk.worth, outcome)
            worth = load(registers, entries.gain[outcome]) + future
            legal = load(registers, entries.legal[outcome])
            store(desk.worth, outcome, where(legal, worth, every(-np.inf)))
    return count


@inlined
def _better(best: Lanes, pick: Lanes, other: Lanes, other_pick: Lanes) -> tuple[Lanes, Lanes]:
    return where(other > best, other, best), where(other > best, other_pick, pick)


@inlined
def _score(entries: Entries, desk: Desk, open_boxes: Indices, picks: Rows | None) -> None:
    last_throw = (len(desk.may_score) - 1) * KEEP_COUNT
    for roll in range(ROLL_COUNT):
        best, pick = every(-np.inf), every(KEEP_COUNT)
        for place in range(len(open_boxes)):
            outcome = entries.outcome_of[roll, open_boxes[place]]
            best, pick = _better(best, pick, load(desk.worth, outcome), every(KEEP_COUNT + outcome))
        store(desk.scored, roll, best)
        if picks is not None:
            store(picks, last_throw + FIRST_ROLL + roll, pick)


@inlined
def _average(kept: Rows) -> None:
    """From what each roll is worth to what each keep is, by throwing one die at a time."""
    for keep in range(FIRST_ROLL - 1, -1, -1):
        total = load(kept, MORE[keep, 0])
        for face in range(1, FACE_COUNT):
            total = total + load(kept, MORE[keep, face])
        store(kept, keep, total * every(1 / FACE_COUNT))


@inlined
def _choose(desk: Desk, throw: int, picks: Rows | None) -> None:
    """From what each keep is worth to the best that each roll offers, one die at a time."""
    this_throw, last_throw = throw * KEEP_COUNT, (len(desk.may_score) - 1) * KEEP_COUNT
    for keep in range(KEEP_COUNT):
        best, pick, other_pick = every(-np.inf), every(keep), every(keep)
        if keep >= FIRST_ROLL and desk.may_score[throw]:
            best = load(desk.scored, keep - FIRST_ROLL)
            if picks is not None:
                pick = load(picks, last_throw + keep)
        if desk.may_keep[throw, keep]:
            best, pick = _better(best, pick, load(desk.kept, keep), every(keep))
        for place in range(FEWER_STARTS[keep], FEWER_STARTS[keep + 1]):
            if picks is not None:
                other_pick = load(picks, this_throw + FEWER[place])
            best, pick = _better(best, pick, load(desk.kept, FEWER[place]), other_pick)
        store(desk.kept, keep, best)
        if picks is not None:
            store(picks, this_throw + keep, pick)
