"""Optimal play: what each summary will still gain, from the last turn back to the first."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.types import ROLLS
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.protocol.narration import faces, narrate
from yahtzee_oracle.protocol.oracle import steps_of
from yahtzee_oracle.sweeps.best_play import Desk, new_desk, play_turn
from yahtzee_oracle.sweeps.blocks import start_block
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.entries import Entries, Indices
from yahtzee_oracle.sweeps.lanes import LANES
from yahtzee_oracle.sweeps.reach import Layer, Reachable, game_to, reach
from yahtzee_oracle.sweeps.turn import Choices, turn_of

T = TypeVar("T")
Floats: TypeAlias = NDArray[np.float64]

# Fixed, so that sums come out the same to the last bit with any number of threads.
PIECES = 16
SMALLEST_PIECE = 1024


@dataclass(frozen=True)
class Values:
    reachable: Reachable
    turn: list[Choices]
    to_come: list[Floats]  # by layer and summary: the mean of the points still to be gained


def find_values(machine: Machine, progress: Progress) -> Values:
    turn = turn_of(machine.spec)
    reachable = reach(machine, progress)
    entries, layers = reachable.entries, reachable.layers
    to_come = [np.empty(len(layer.keys)) for layer in layers]

    def solve_piece(turns: int, piece: Indices) -> None:
        desk, cards, later = new_desk(entries, turn), layers[turns].cards, layers[turns + 1]
        _solve(entries, desk, cards, piece, later, to_come[turns + 1], to_come[turns])

    done = 0
    for turns in reversed(range(len(layers) - 1)):
        progress("Finding the best play", done, reachable.count)
        in_pieces(partial(solve_piece, turns), layers[turns].order)
        if (stuck := np.flatnonzero(np.isinf(to_come[turns]))).size:
            raise _stuck(machine, game_to(entries, layers[: turns + 1], stuck[0]))
        done += len(to_come[turns])
    return Values(reachable, turn, to_come)


def in_pieces(work: Callable[[Indices], T], numbers: Indices) -> list[T]:
    """Shares summaries out among the cores, or among NUMBA_NUM_THREADS threads."""
    pieces = np.array_split(numbers, min(PIECES, 1 + len(numbers) // SMALLEST_PIECE))
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
        return list(pool.map(work, pieces))


def _stuck(machine: Machine, game: list[Move]) -> InputError:
    end, boxes = machine.after(machine.start, *game), range(len(machine.spec.boxes))
    dice = next(
        dice for dice in ROLLS if all(machine.refusal(end, Move("enter", (dice, b))) for b in boxes)
    )
    shown = "\n".join(f"  {line}" for line in narrate(machine, steps_of(machine, game)))
    return InputError(
        f"a game of `{machine.spec.name}` can get stuck, so it has no mean. Let every roll fill"
        f" some box. No box takes {faces(dice)} after this:\n{shown}"
    )


@kernel
def _solve(
    entries: Entries,
    desk: Desk,
    cards: NDArray[np.int32],
    piece: Indices,
    later: Layer,
    later_to_come: Floats,
    to_come: Floats,
) -> None:
    for first in range(0, len(piece), LANES):
        block = piece[first : first + LANES]
        start_block(entries, desk.registers, cards, block)
        play_turn(entries, desk, later, later_to_come, None)
        for lane in range(len(block)):
            to_come[block[lane]] = 0 if desk.registers[entries.over, lane] else desk.kept[0, lane]
