"""Follows the play with the best mean forward: how games end, and where their points come from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.best_turn import TurnSolver
from yahtzee_oracle.sweeps.chunks import Chunk, map_chunks
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.key_table import Numbers
from yahtzee_oracle.sweeps.lanes import (
    LANES,
    Floats,
    Indices,
    Table,
    any_lane,
    broadcast,
    read,
    write,
)
from yahtzee_oracle.sweeps.mean_values import MeanValues, options_of
from yahtzee_oracle.sweeps.programs import run
from yahtzee_oracle.sweeps.reachable import Layer
from yahtzee_oracle.sweeps.total_windows import MOST_CELLS, Integers, cells_of, whole_blocks
from yahtzee_oracle.sweeps.transitions import Turn

# A callback for finished games: their layer, and for each its position, its total and its chance.
Endings: TypeAlias = Callable[[Layer, Integers, Floats, Floats], None]

_NO_WINDOW = -1


@dataclass(frozen=True)
class PlayStatistics:
    variance: float
    boxes: list[float]  # the mean points of each
    bonuses: list[float]  # the mean gain of each
    has_totals: bool  # False if they were not wanted, or did not fit in memory


class _PlayedTurn(NamedTuple):
    """A chunk's turn under the best play, weighted by the chance of each position."""

    turn: Turn
    later: Numbers
    chances: Table  # by outcome
    variance: float
    contributions: Floats  # of the boxes and each bonus, by outcome


class _LayerChances(NamedTuple):
    """The chance of each position, and of each total there. Only those reached get a window."""

    of_position: Floats
    lowest: Floats
    widths: Integers
    starts: Integers  # of each position's totals in `of_total`
    of_total: Table  # one long row
    used: Integers  # how much of that row is taken; more than there is, if it was too short


def _no_chances(layer: Layer, room: int) -> _LayerChances:
    widths = whole_blocks(layer.highest - layer.lowest + 1)
    of_total = np.zeros((1, min(int(widths.sum()), room) + LANES))  # untouched pages cost nothing
    starts = np.full(len(layer), _NO_WINDOW)
    return _LayerChances(
        np.zeros(len(layer)), layer.lowest, widths, starts, of_total, np.zeros(1, np.int64)
    )


def follow_best_play(
    values: MeanValues, endings: Endings, progress: Progress, with_totals: bool = True
) -> PlayStatistics:
    """Without totals, `endings` gets each final position once, with its lowest total."""
    reachable, rules = values.reachable, values.reachable.rules
    solver = TurnSolver(reachable.spec.dice, rules)
    contributions = np.zeros((1 + len(reachable.spec.bonus_parts), len(rules.box_of)))
    variance, done = 0.0, 0

    def follow(turns: int, chance: Floats, chunk: Chunk) -> _PlayedTurn:
        turn, later = reachable.turn(turns, chunk)
        playing = np.zeros(len(turn.over))
        playing[: len(chunk)] = chance[chunk]
        options = options_of(turn, later, values.to_come[turns + 1])
        chances, variance = solver.follow(options, playing * ~turn.over)
        parts = run(rules.contributions, turn.inputs, turn.open_boxes).reshape(-1, *chances.shape)
        return _PlayedTurn(turn, later, chances, variance, np.einsum("poc,oc->po", parts, chances))

    now = _no_chances(reachable.layers[0], LANES)
    now.of_position[0], now.starts[0], now.of_total[0, 0] = 1, 0, 1
    for turns, layer in enumerate(reachable.layers[:-1]):
        room = MOST_CELLS - int(now.used[0]) if with_totals else 0
        then = _no_chances(reachable.layers[turns + 1], room)
        met = np.flatnonzero(now.of_position)
        for chunk, found in map_chunks(partial(follow, turns, now.of_position), met):
            progress("Following the best play", done + int(chunk[-1]), reachable.count)
            # Each turn's change to the expected total is uncorrelated with the others' (they
            # are a martingale's steps), so their variances add up to that of the final total.
            variance += found.variance
            contributions += found.contributions
            outcomes = found.chances, found.turn.gains, rules.destination_of, found.later
            _propagate(chunk, len(found.turn.over), *outcomes, with_totals, *now[:-1], *then)
            with_totals &= bool(then.used[0] <= room)
            if (ended := chunk[found.turn.over[: len(chunk)]]).size:
                endings(layer, *_ended(now, ended, with_totals))
        now, done = then, done + len(layer)
    boxes = np.bincount(rules.box_of, contributions[0])
    return PlayStatistics(
        variance, boxes.tolist(), contributions[1:].sum(axis=1).tolist(), with_totals
    )


def _ended(now: _LayerChances, ended: Chunk, with_totals: bool) -> tuple[Integers, Floats, Floats]:
    if not with_totals:
        return ended, now.lowest[ended], now.of_position[ended]
    numbers, offsets = cells_of(ended, now.widths[ended])
    chances = now.of_total[0, now.starts[numbers] + offsets]
    met = chances > 0
    return numbers[met], (now.lowest[numbers] + offsets)[met], chances[met]


@kernel
def _propagate(
    chunk: Chunk,
    columns: int,  # for each throw
    chances: Table,
    gains: Table,
    destination_of: Indices,
    later: Numbers,
    with_totals: bool,
    of_position: Floats,
    lowest: Floats,
    widths: Integers,
    starts: Integers,
    of_total: Table,
    later_of_position: Floats,
    later_lowest: Floats,
    later_widths: Integers,
    later_starts: Integers,
    later_of_total: Table,
    used: Integers,
) -> None:
    """Adds each position's chances to those of the next layer, by the chance of each outcome."""
    for column in range(chances.shape[1]):
        if column % columns >= chunk.shape[0]:
            continue
        source = chunk[column % columns]
        start, blocks = starts[source], widths[source] // LANES * with_totals
        while blocks and not any_lane(read(of_total, 0, start + (blocks - 1) * LANES)):
            blocks -= 1
        for outcome in range(chances.shape[0]):
            chance = chances[outcome, column]
            if chance == 0:
                continue
            target = later[destination_of[outcome], column]
            later_of_position[target] += chance
            if later_starts[target] == _NO_WINDOW:
                later_starts[target] = used[0]
                used[0] += later_widths[target]
            if used[0] + LANES > later_of_total.shape[1]:
                continue
            # The last block may reach into the next window, but only with zeros.
            to = later_starts[target]
            to += np.int64(lowest[source] + gains[outcome, column] - later_lowest[target])
            share = broadcast(chance / of_position[source])
            for block in range(blocks):
                more = share * read(of_total, 0, start + block * LANES)
                at = to + block * LANES
                write(later_of_total, 0, at, read(later_of_total, 0, at) + more)
