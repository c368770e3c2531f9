"""Puts every roll and box to an engine, in every reachable summary.

The engine's state is a number that means nothing here. Both sides are walked together from the
empty card, and all games with one summary must leave the engine in one state.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.language.types import ROLLS
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.blocks import new_registers, run_stage, start_block
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.entries import FIRST_BOX, Entries, Indices
from yahtzee_oracle.sweeps.lanes import LANES, Rows
from yahtzee_oracle.sweeps.reach import ABSENT, Layer, Reachable, game_to, slot_of

PIECE = 8192  # summaries between two reports of progress, and two chances for Ctrl-C
AGREES, ANSWERS_WRONGLY, STRAYS = 0, 1, 2


@dataclass(frozen=True)
class Engine:
    """Functions of `(table, state, roll, box)` that Numba can call. `roll` is a place in ROLLS."""

    step: Callable[..., tuple[bool, int, int]]  # legal, gain of the total, next state
    points: Callable[..., int]
    code_digest: str  # names the code of those two, in the cache
    table: NDArray[Any]
    start: int


@dataclass(frozen=True)
class Fault:
    game: list[Move]  # whose last entry goes wrong
    # If the engine's state went wrong: two games with one summary that it tells apart.
    twins: tuple[list[Move], list[Move]] | None = None
    shows: bool = True  # False if only the engine's state is wrong, and none of its answers


@dataclass(frozen=True)
class Comparison:
    summaries: int  # in which every case agreed
    cases: int
    fault: Fault | None


class _Trail(NamedTuple):
    """For each summary of a layer, the engine's state, and the entry that first led to it."""

    state: NDArray[np.int64]
    parent: Indices  # ABSENT until one does
    outcome: Indices


def compare(reachable: Reachable, engine: Engine, progress: Progress) -> Comparison:
    """Stops at the first fault, which is in a game of the fewest turns."""
    walk = _Walk(reachable, engine, [], 0, engine.start)
    fault = walk.run(True, lambda done: progress("Comparing every state", done, reachable.count))
    if fault and fault.twins:
        fault = _consequence(reachable, engine, fault, walk.reached, progress)
    return Comparison(walk.summaries, walk.cases, fault)


def _consequence(
    reachable: Reachable, engine: Engine, fault: Fault, number: int, progress: Progress
) -> Fault:
    """Plays on from each of two states for one summary, until an answer is wrong."""
    for game in fault.twins or ():
        walk = _Walk(reachable, engine, game, number, state_after(engine, game))
        if shown := walk.run(False, lambda _: progress("Following a wrong state", 0, 1)):
            return Fault(shown.game, fault.twins)
    return fault


def arguments_of(move: Move) -> tuple[int, int]:
    dice, box = move.arguments
    return ROLLS.index(dice), box


def state_after(engine: Engine, game: list[Move]) -> int:
    state = engine.start
    for move in game:
        state = int(engine.step(engine.table, state, *arguments_of(move))[2])
    return state


class _Walk:
    """Through all that can follow an opening, which ends in the summary with that number."""

    def __init__(
        self, reachable: Reachable, engine: Engine, opening: list[Move], number: int, state: int
    ) -> None:
        self._entries, self._layers = reachable.entries, reachable.layers[len(opening) :]
        self._engine, self._opening = engine, opening
        self._trails = [_new_trail(len(layer.keys)) for layer in self._layers]
        self._trails[0].state[number], self._trails[0].parent[number] = state, 0
        self.summaries = self.cases = self.reached = 0

    def run(self, with_states: bool, report: Callable[[int], None]) -> Fault | None:
        sweep, registers = _sweep_for(self._engine), new_registers(self._entries)
        where = np.zeros(4, np.int64)
        for turns, layer in enumerate(self._layers[:-1]):
            here, later = self._trails[turns : turns + 2]
            met = layer.order[here.parent[layer.order] != ABSENT]
            for first in range(0, len(met), PIECE):
                report(self.summaries)
                piece = met[first : first + PIECE]
                spec_side = self._entries, registers, layer.cards, piece, self._layers[turns + 1]
                engine_side = self._engine.table, here.state, later, with_states
                verdict, cases = sweep(*spec_side, *engine_side, where)
                self.cases += cases
                self.summaries += cases // self._entries.outcome_of.size
                if verdict != AGREES:
                    number, roll, box, self.reached = where.tolist()
                    game = [*self._game_to(turns, number), Move("enter", (ROLLS[roll], box))]
                    if verdict == ANSWERS_WRONGLY:
                        return Fault(game)
                    return Fault(game, (game, self._game_to(turns + 1, self.reached)), shows=False)
        return None

    def _game_to(self, turns: int, number: int) -> list[Move]:
        return [*self._opening, *game_to(self._entries, self._trails[: turns + 1], number)]


def _new_trail(size: int) -> _Trail:
    return _Trail(np.zeros(size, np.int64), *np.full((2, size), ABSENT, np.uint32))


def _sweep_for(engine: Engine) -> Callable[..., tuple[int, int]]:
    step, points = engine.step, engine.points

    def sweep(
        entries: Entries,
        registers: Rows,
        cards: NDArray[np.int32],
        piece: Indices,
        later: Layer,
        table: NDArray[Any],
        states: NDArray[np.int64],
        trail: _Trail,
        with_states: bool,
        where: NDArray[np.int64],
    ) -> tuple[int, int]:
        cases = 0
        for first in range(0, len(piece), LANES):
            block = piece[first : first + LANES]
            start_block(entries, registers, cards, block)
            for stage in range(FIRST_BOX, FIRST_BOX + len(entries.filled)):
                run_stage(entries, registers, stage)
            for lane in range(len(block)):
                here, state = block[lane], states[block[lane]]
                for outcome in range(len(entries.box)):
                    box, starts = np.int64(entries.box[outcome]), entries.roll_starts
                    rolls = entries.rolls[starts[outcome] : starts[outcome + 1]]
                    legal = registers[entries.legal[outcome], lane] != 0
                    gain = int(registers[entries.gain[outcome], lane]) if legal else 0
                    earned = int(registers[entries.points[outcome], lane])
                    key = int(registers[entries.key[outcome], lane])
                    number = later.slots[slot_of(later, key)] if legal else ABSENT
                    if number != ABSENT and trail.parent[number] == ABSENT:
                        trail.state[number] = step(table, state, np.int64(rolls[0]), box)[2]
                        trail.parent[number], trail.outcome[number] = here, outcome
                    after = state if number == ABSENT else trail.state[number]
                    has_after = with_states and not (legal and registers[entries.over, lane])
                    for place in range(len(rolls)):
                        roll = np.int64(rolls[place])
                        answer = step(table, state, roll, box)
                        right = answer[0] == legal and answer[1] == gain
                        right &= not legal or points(table, state, roll, box) == earned
                        if not right or (has_after and answer[2] != after):
                            where[0], where[1], where[2], where[3] = here, roll, box, number
                            return STRAYS if right and legal else ANSWERS_WRONGLY, cases
                        cases += 1
        return AGREES, cases

    sweep.__qualname__ += f"_{engine.code_digest}"  # which names it in the cache
    return kernel(sweep)
