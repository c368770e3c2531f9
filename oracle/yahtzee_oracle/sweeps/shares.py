"""Follows optimal play forward from the empty card, for where its points come from and vary."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.best_play import (
    FACE_COUNT,
    FIRST_ROLL,
    KEEP_COUNT,
    MORE,
    Desk,
    new_desk,
    new_picks,
    play_turn,
)
from yahtzee_oracle.sweeps.blocks import start_block
from yahtzee_oracle.sweeps.compiling import inlined, kernel
from yahtzee_oracle.sweeps.entries import Entries, Indices
from yahtzee_oracle.sweeps.lanes import LANES, Rows, every, load, rows, store, where
from yahtzee_oracle.sweeps.reach import Layer, slot_of
from yahtzee_oracle.sweeps.solving import Floats, Values, in_pieces


class Shares(NamedTuple):
    variance: float
    boxes: list[float]  # the mean points of each
    bonuses: list[float]  # the mean gain of each part


class _Tally(NamedTuple):
    picks: Rows
    flow: Rows  # the chance of each keep, and then of each outcome
    rolled: Rows  # the chance of each roll
    sums: Rows  # of each box, then of each bonus part, then of the variance
    later_chance: Floats


def shares_of(values: Values, progress: Progress) -> Shares:
    entries, layers = values.reachable.entries, values.reachable.layers
    boxes = len(entries.filled)
    sums = np.zeros(boxes + entries.bonuses.shape[1] + 1)

    def follow_piece(turns: int, chance: Floats, piece: Indices) -> tuple[Floats, Floats]:
        later, desk = layers[turns + 1], new_desk(entries, values.turn)
        flow, rolled = rows(KEEP_COUNT + len(entries.legal)), rows(KEEP_COUNT)
        tally = _Tally(
            new_picks(values.turn), flow, rolled, rows(len(sums)), np.zeros(len(later.keys))
        )
        cards, to_come = layers[turns].cards, values.to_come[turns + 1]
        _follow(entries, desk, tally, cards, piece, chance, later, to_come)
        return tally.sums.sum(axis=1), tally.later_chance

    chance, done = np.ones(1), 0
    for turns, layer in enumerate(layers[:-2]):
        progress("Following the best play", done, values.reachable.count)
        met = layer.order[chance[layer.order] > 0]
        tallies = in_pieces(partial(follow_piece, turns, chance), met)
        chance = np.zeros(len(layers[turns + 1].keys))
        for piece_sums, piece_chance in tallies:
            sums += piece_sums
            chance += piece_chance
        done += len(layer.keys)
    return Shares(float(sums[-1]), sums[:boxes].tolist(), sums[boxes:-1].tolist())


@kernel
def _follow(
    entries: Entries,
    desk: Desk,
    tally: _Tally,
    cards: NDArray[np.int32],
    piece: Indices,
    chance: Floats,
    later: Layer,
    to_come: Floats,
) -> None:
    for first in range(0, len(piece), LANES):
        block = piece[first : first + LANES]
        start_block(entries, desk.registers, cards, block)
        open_count = play_turn(entries, desk, later, to_come, tally.picks)
        for lane in range(len(block)):
            tally.flow[0, lane] = 0 if desk.registers[entries.over, lane] else chance[block[lane]]
        for throw in range(len(desk.may_score)):
            _throw_and_pick(tally, throw)
        for place in range(open_count):
            box = desk.open_boxes[place]
            for outcome in range(entries.box_starts[box], entries.box_starts[box + 1]):
                _count(entries, desk, tally, later, outcome)


@inlined
def _add(table: Rows, row: int, more: Rows) -> None:
    store(table, row, load(table, row) + more)


@inlined
def _throw_and_pick(tally: _Tally, throw: int) -> None:
    flow, rolled, picks = tally.flow, tally.rolled, tally.picks
    for keep in range(KEEP_COUNT):
        here = load(flow, keep)
        store(flow, keep, every(0))
        if keep < FIRST_ROLL:
            for face in range(FACE_COUNT):
                _add(flow, MORE[keep, face], here * every(1 / FACE_COUNT))
        else:
            store(rolled, keep, here)
    for roll in range(FIRST_ROLL, KEEP_COUNT):
        for lane in range(LANES):
            pick = np.uint32(picks[np.uint32(throw * KEEP_COUNT + roll), lane])
            flow[pick, lane] += rolled[roll, lane]


@inlined
def _count(entries: Entries, desk: Desk, tally: _Tally, later: Layer, outcome: int) -> None:
    registers, row = desk.registers, KEEP_COUNT + outcome
    chance = load(tally.flow, row)
    _add(tally.sums, entries.box[outcome], chance * load(registers, entries.points[outcome]))
    for part in range(entries.bonuses.shape[1]):
        gain = load(registers, entries.bonuses[outcome, part])
        _add(tally.sums, len(entries.filled) + part, chance * gain)
    # The turns' surprises are uncorrelated, so their variances add up to that of the total.
    surprise = where(chance, load(desk.worth, outcome) - load(desk.kept, 0), every(0))
    _add(tally.sums, len(tally.sums) - 1, chance * surprise * surprise)
    for lane in range(LANES):
        if tally.flow[row, lane]:
            number = later.slots[slot_of(later, int(registers[entries.key[outcome], lane]))]
            tally.later_chance[number] += tally.flow[row, lane]
    store(tally.flow, row, every(0))
