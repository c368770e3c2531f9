"""The highest chance that any play has of meeting a condition, from the last turn back.

If the condition reads the total, each position has a chance for each total so far. Those totals
fill the lanes of a block, and the ones from which the result is already settled are left out.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.best_turn import Options, TurnSolver
from yahtzee_oracle.sweeps.chunks import Chunk, map_chunks
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.conditions import Condition
from yahtzee_oracle.sweeps.key_table import Numbers
from yahtzee_oracle.sweeps.lanes import (
    LANES,
    Flags,
    Floats,
    Indices,
    Table,
    broadcast,
    empty,
    read,
    write,
)
from yahtzee_oracle.sweeps.mean_values import options_of
from yahtzee_oracle.sweeps.reachable import Reachable
from yahtzee_oracle.sweeps.total_windows import Integers, Windows, cell_count, cells_of

_BLOCKS = 63  # whose outcomes are looked up together


def best_chance_by_card(reachable: Reachable, condition: Condition, progress: Progress) -> float:
    """From the first position, for a condition that does not read the total."""
    solver, done = TurnSolver(reachable.spec.dice, reachable.rules), 0

    def solve(turns: int, chances: Floats, chunk: Chunk) -> tuple[Floats, Flags]:
        turn, later = reachable.turn(turns, chunk)
        without_gains = turn._replace(gains=np.where(turn.gains > -np.inf, 0.0, -np.inf))
        values = solver.values(options_of(without_gains, later, chances), 0.0)
        return values[: len(chunk)], turn.over[: len(chunk)]

    chances = np.zeros(1)
    for turns, layer in reversed(list(enumerate(reachable.layers[:-1]))):
        chunks = map_chunks(partial(solve, turns, chances), len(layer))
        chances = np.empty(len(layer))
        for chunk, (values, over) in chunks:
            progress("Finding the best chance", done := done + len(chunk), reachable.count)
            values[over] = condition.is_met(layer.positions, chunk[over], layer.lowest[chunk[over]])
            chances[chunk] = values
    return float(chances[0])


def best_chance_by_total(
    reachable: Reachable, condition: Condition, windows: list[Windows], progress: Progress
) -> Callable[[int, int], float]:
    """The best chance from a position of the first layer, by its number and its total."""
    solver, rules = TurnSolver(reachable.spec.dice, reachable.rules), reachable.rules

    def solve(turns: int, cells: Table, later_cells: Table, chunk: Chunk) -> Chunk:
        """Fills the cells of the unfinished games, and returns the others."""
        turn, later = reachable.turn(turns, chunk)
        here, over = windows[turns], turn.over[: len(chunk)]
        widths = here.starts[chunk + 1] - here.starts[chunk]
        columns, offsets = cells_of(np.flatnonzero(~over), widths[~over] // LANES)
        totals = here.lowest[chunk[columns]] + offsets * LANES
        rows = here.starts[chunk[columns]] // LANES + offsets
        throws = np.arange(0, later.shape[1], len(turn.over))[:, None]  # their first columns
        outcomes = turn.gains, rules.box_starts, rules.destination_of, later
        no_futures = np.zeros((len(later), len(throws) * _BLOCKS * LANES))  # `worth` has them
        for first in range(0, len(columns), _BLOCKS):
            some = slice(first, first + _BLOCKS)
            blocks = (throws + columns[some]).ravel(), np.tile(totals[some], len(throws))
            worth = empty(len(rules.box_of), len(blocks[0]) * LANES)
            open_boxes = np.zeros((len(turn.open_boxes), len(columns[some])), np.bool_)
            _look_up(*blocks, *outcomes, *windows[turns + 1][:3], later_cells, worth, open_boxes)
            allowed = turn.allowed.take(columns[some], axis=2).repeat(LANES, axis=2)
            options = Options(allowed, open_boxes, worth, no_futures)
            cells.reshape(-1, LANES)[rows[some]] = solver.values(options, 0.0).reshape(-1, LANES)
        return chunk[over]

    def fill(turns: int, cells: Table, ended: Chunk) -> None:
        """For positions whose result no longer depends on the play."""
        here, layer = windows[turns], reachable.layers[turns]
        numbers, offsets = cells_of(ended, here.highest[ended] - here.lowest[ended] + 1)
        totals = here.lowest[numbers] + offsets + here.most_to_gain[numbers]
        cells[0, here.starts[numbers] + offsets] = condition.is_met(
            layer.positions, numbers, totals
        )

    cells, done, whole = empty(1, LANES), 0, cell_count(windows)
    for turns in reversed(range(len(windows) - 1)):
        here, later_cells = windows[turns], cells
        cells = empty(1, int(here.starts[-1]))
        is_settled = here.is_settled & condition.reads_only_total
        fill(turns, cells, np.flatnonzero(is_settled))
        work = partial(solve, turns, cells, later_cells)
        for chunk, ended in map_chunks(work, np.flatnonzero(~is_settled)):
            progress("Finding the best chance", done + int(here.starts[chunk[-1] + 1]), whole)
            fill(turns, cells, ended)
        done += int(here.starts[-1])

    def chance(number: int, total: int) -> float:
        lowest, highest, start = (int(part[number]) for part in windows[0][:3])
        return float(cells[0, start + min(max(total, lowest), highest) - lowest])

    return chance


@kernel
def _look_up(
    columns: Integers,  # by block: its position's column in `gains` and `later`
    totals: Integers,  # by block: the total in its first lane
    gains: Table,
    box_starts: Indices,
    destination_of: Indices,
    later: Numbers,
    lowest: Integers,
    highest: Integers,
    starts: Integers,
    cells: Table,
    worth: Table,
    open_boxes: Flags,
) -> None:
    """Each outcome's worth is the next position's chance, at the total that it leads to."""
    for box in range(box_starts.shape[0] - 1):
        for outcome in range(box_starts[box], box_starts[box + 1]):
            for block in range(columns.shape[0]):
                gain, first = gains[outcome, columns[block]], block * LANES
                if gain == -np.inf:
                    write(worth, outcome, first, broadcast(-np.inf))
                    continue
                open_boxes[box, block % open_boxes.shape[1]] = True
                number = later[destination_of[outcome], columns[block]]
                offset = totals[block] + np.int64(gain) - lowest[number]
                start, last = starts[number], highest[number] - lowest[number]
                if offset >= 0 and offset + LANES - 1 <= last:
                    write(worth, outcome, first, read(cells, 0, start + offset))
                elif offset >= last:
                    write(worth, outcome, first, broadcast(cells[0, start + last]))
                elif offset + LANES - 1 <= 0:
                    write(worth, outcome, first, broadcast(cells[0, start]))
                else:
                    for lane in range(LANES):
                        at = offset + lane
                        at = 0 if at < 0 else last if at > last else at
                        worth[outcome, first + lane] = cells[0, start + at]
