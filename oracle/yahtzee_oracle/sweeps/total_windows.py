"""A number for each total that matters in each position: a *window* of cells in one long row."""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.chunks import Chunk, map_chunks
from yahtzee_oracle.sweeps.lanes import LANES, Flags, Floats
from yahtzee_oracle.sweeps.reachable import LARGEST_TOTAL, Reachable

Integers: TypeAlias = NDArray[np.int64]

MOST_CELLS = 160_000_000  # in two neighbouring layers: 1.3 GB


class Windows(NamedTuple):
    """By position of a layer. A total outside its window has the chance of the nearest inside."""

    lowest: Integers
    highest: Integers
    starts: Integers  # of its cells, and last the number of all cells
    most_to_gain: Floats
    is_settled: Flags  # whether all its games end on one side of the totals that matter


def whole_blocks(widths: NDArray[Any]) -> Integers:
    return (widths.astype(np.int64) + LANES - 1) // LANES * LANES


def cells_of(numbers: NDArray[Any], widths: Integers) -> tuple[Integers, Integers]:
    """For each cell of these windows, its position's number and its offset in the window."""
    firsts = np.cumsum(widths) - widths
    return numbers.repeat(widths), np.arange(widths.sum()) - firsts.repeat(widths)


def windows_for(
    reachable: Reachable,
    to_gain: list[Floats],
    totals: tuple[int, int],
    with_head_starts: bool = False,
) -> list[Windows]:
    """For each layer, the totals that games have there; `with_head_starts`, higher ones too.

    Totals from which every game ends below the range `totals`, or above it, share one cell.
    """
    found = []
    low, high = (max(-4 * LARGEST_TOTAL, min(total, 4 * LARGEST_TOTAL)) for total in totals)
    for layer, (least, most) in zip(reachable.layers, to_gain, strict=True):
        lowest = np.clip(layer.lowest, low - most, high - least).astype(np.int64)
        highest = np.clip(np.inf if with_head_starts else layer.highest, low - most, high - least)
        starts = np.append(0, np.cumsum(whole_blocks(highest - lowest + 1)))
        is_settled = (highest <= low - most) | (lowest >= high - least)
        found.append(Windows(lowest, highest.astype(np.int64), starts, most, is_settled))
    return found


def cell_count(windows: list[Windows]) -> int:
    return sum(int(layer.starts[-1]) for layer in windows)


def cells_at_once(windows: list[Windows]) -> int:
    return max(cell_count(windows[turns : turns + 2]) for turns in range(len(windows)))


def still_to_gain(reachable: Reachable, progress: Progress) -> list[Floats]:
    """By layer: the least and the most that the rest of a game can gain from each position."""
    found, done = [np.zeros((2, len(layer))) for layer in reachable.layers], 0

    def bounds(turns: int, chunk: Chunk) -> None:
        turn, later = reachable.turn(turns, chunk)
        least, most = np.empty((2, *later.shape))
        for destination, (first, end) in enumerate(pairwise(reachable.rules.destination_starts)):
            gains = turn.gains[first:end]
            gains.min(axis=0, out=least[destination], where=gains > -np.inf, initial=np.inf)
            gains.max(axis=0, out=most[destination])
        least += found[turns + 1][0].take(later)
        most += found[turns + 1][1].take(later)
        by_column = -1, len(turn.over)
        both = np.array([least.reshape(by_column).min(axis=0), most.reshape(by_column).max(axis=0)])
        both = both[:, : len(chunk)]
        found[turns][:, chunk] = np.where(np.isfinite(both), both, 0)

    for turns in reversed(range(len(found) - 2)):
        for chunk, _ in map_chunks(partial(bounds, turns), len(reachable.layers[turns])):
            progress("Finding the totals that matter", done := done + len(chunk), reachable.count)
    return found
