"""Puts every roll and box to an engine, in every reachable position.

The engine's state is a number that means nothing here. Both sides are walked together from the
empty card, and all games with one summary must leave the engine in one state.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.chunks import Chunk, map_chunks
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.key_table import Numbers
from yahtzee_oracle.sweeps.lanes import Indices, Table, pointer_to
from yahtzee_oracle.sweeps.programs import run
from yahtzee_oracle.sweeps.reachable import Reachable

AGREES, ANSWERS_WRONGLY, WRONG_STATE = 0, 1, 2
NOT_MET = -1


@dataclass(frozen=True)
class Engine:
    """Functions of `(table, state, roll, box)` that Numba can call. Rolls go by their number."""

    step: Callable[..., tuple[bool, int, int]]  # legal, gain of the total, next state
    points: Callable[..., int]
    code_digest: str  # names the code of those two, in the cache
    table: NDArray[Any]  # Compiled code passes a pointer to it, so count from its start.
    start: int


@dataclass(frozen=True)
class Divergence:
    """The first place where the engine and the rules part."""

    game: list[Move]  # whose last entry goes wrong
    # If the engine's state went wrong: two games with one summary that it tells apart.
    games_with_one_summary: tuple[list[Move], list[Move]] | None = None
    has_wrong_answer: bool = (
        True  # False if only the engine's state is wrong, and none of its answers
    )


@dataclass(frozen=True)
class EngineComparison:
    summaries: int  # in which every case agreed
    cases: int
    divergence: Divergence | None


class _Visits(NamedTuple):
    """For each position of a layer, the engine's state, and the entry that first led to it."""

    state: NDArray[np.int64]
    parent: Numbers  # in the layer before, or NOT_MET
    outcome: Numbers


def compare(reachable: Reachable, engine: Engine, progress: Progress) -> EngineComparison:
    """Stops at the first divergence, which is in a game of the fewest turns."""
    walk = _Walk(reachable, engine, [], 0)
    divergence = walk.run(lambda done: progress("Comparing every state", done, reachable.count))
    if divergence and divergence.games_with_one_summary:
        divergence = _first_wrong_answer(reachable, engine, divergence, walk.reached, progress)
    return EngineComparison(walk.summaries, walk.cases, divergence)


def _first_wrong_answer(
    reachable: Reachable, engine: Engine, divergence: Divergence, number: int, progress: Progress
) -> Divergence:
    """Plays on from each of the engine's two states for one summary, until an answer is wrong."""
    for game in divergence.games_with_one_summary or ():
        walk = _Walk(reachable, engine, game, number)
        if shown := walk.run(
            lambda _: progress("Following a wrong state", 0, 1), with_states=False
        ):
            return Divergence(shown.game, divergence.games_with_one_summary)
    return divergence


def arguments_of(spec: Spec, move: Move) -> tuple[int, int]:
    dice, box = move.arguments
    return spec.dice.rolls.index(dice), box


def state_after(spec: Spec, engine: Engine, game: list[Move]) -> int:
    state = engine.start
    for move in game:
        state = int(engine.step(engine.table, state, *arguments_of(spec, move))[2])
    return state


class _Walk:
    """Visits every position that can follow `opening`, a game that ends in position `number`."""

    def __init__(
        self, reachable: Reachable, engine: Engine, opening: list[Move], number: int
    ) -> None:
        self._reachable, self._engine, self._opening = reachable, engine, opening
        self._visits = [
            _Visits(np.zeros(len(layer), np.int64), *np.full((2, len(layer)), NOT_MET, np.int32))
            for layer in reachable.layers
        ]
        start = self._visits[len(opening)]
        start.state[number], start.parent[number] = state_after(reachable.spec, engine, opening), 0
        outcome_of = np.array(reachable.rules.outcome_of)
        self._rolls = (outcome_of.argsort(axis=None, kind="stable") // outcome_of.shape[1]).astype(
            np.uint32
        )
        self._roll_starts = np.append(0, np.bincount(outcome_of.ravel()).cumsum()).astype(np.uint32)
        self.summaries = self.cases = self.reached = 0

    def run(self, report: Callable[[int], None], with_states: bool = True) -> Divergence | None:
        """Compares the engine's answers, and `with_states` also the state that it moves to."""
        rules, engine = self._reachable.rules, self._engine
        sweep = _sweep_for(engine.step, engine.points, engine.code_digest, engine.table.dtype)
        outcomes = np.array(rules.box_of), rules.destination_of, self._rolls, self._roll_starts
        failing_case = np.zeros(4, np.int64)
        for turns in range(len(self._opening), len(self._visits) - 1):
            here, later = self._visits[turns : turns + 2]
            met = np.flatnonzero(here.parent != NOT_MET)
            for chunk, expected in map_chunks(partial(self._expected, turns), met):
                report(self.summaries)
                engine_side = engine.table, here.state, *later, with_states
                verdict, cases = sweep(chunk, *outcomes, *expected, *engine_side, failing_case)
                self.cases += cases
                self.summaries += cases // len(self._rolls)
                if verdict != AGREES:
                    number, roll, box, self.reached = failing_case.tolist()
                    game = [*self._game_to(turns, number), self._entry(roll, box)]
                    if verdict == ANSWERS_WRONGLY:
                        return Divergence(game)
                    return Divergence(
                        game, (game, self._game_to(turns + 1, self.reached)), has_wrong_answer=False
                    )
        return None

    def _expected(self, turns: int, chunk: Chunk) -> tuple[Table, Table, Numbers]:
        turn, later = self._reachable.turn(turns, chunk)
        return (
            turn.gains,
            run(self._reachable.rules.contributions, turn.inputs, turn.open_boxes),
            later,
        )

    def _entry(self, roll: int, box: int) -> Move:
        return Move("enter", (self._reachable.spec.dice.rolls[roll], box))

    def _game_to(self, turns: int, number: int) -> list[Move]:
        moves = []
        for visits in self._visits[turns : len(self._opening) : -1]:
            outcome, number = visits.outcome[number], visits.parent[number]
            roll = self._rolls[self._roll_starts[outcome]]
            moves.append(self._entry(roll, self._reachable.rules.box_of[outcome]))
        return [*self._opening, *reversed(moves)]


@cache
def _sweep_for(
    step: Any, points: Any, code_digest: str, table_type: object
) -> Callable[..., tuple[int, int]]:
    """A kernel serves one signature, so `table_type` is here to be part of the cache's key."""

    def sweep(
        chunk: Chunk,
        box_of: NDArray[np.int64],
        destination_of: Indices,
        rolls: Indices,  # those of each outcome together
        roll_starts: Indices,
        gains: Table,
        contributions: Table,
        later: Numbers,
        engine_table: NDArray[Any],
        states: NDArray[np.int64],
        later_states: NDArray[np.int64],
        later_parents: Numbers,
        later_outcomes: Numbers,
        with_states: bool,
        failing_case: NDArray[np.int64],  # gets its position, roll, box and next position
    ) -> tuple[int, int]:
        # Numba would count an array's references in every call, which takes longer than the call.
        table, cases = pointer_to(engine_table), 0
        for column in range(chunk.shape[0]):
            here, state = chunk[column], states[chunk[column]]
            for outcome in range(box_of.shape[0]):
                box, first = box_of[outcome], roll_starts[outcome]
                legal = gains[outcome, column] > -np.inf
                gain = np.int64(gains[outcome, column]) if legal else 0
                earned, number = (
                    np.int64(contributions[outcome, column]),
                    later[destination_of[outcome], column],
                )
                if legal and later_parents[number] == NOT_MET:
                    later_states[number] = step(table, state, np.int64(rolls[first]), box)[2]
                    later_parents[number], later_outcomes[number] = here, outcome
                after = later_states[number] if legal else state
                for place in range(first, roll_starts[outcome + 1]):
                    roll = np.int64(rolls[place])
                    answer = step(table, state, roll, box)
                    right = answer[0] == legal and answer[1] == gain
                    right &= not legal or points(table, state, roll, box) == earned
                    if not right or (with_states and answer[2] != after):
                        failing_case[0], failing_case[1] = here, roll
                        failing_case[2], failing_case[3] = box, number
                        return WRONG_STATE if right and legal else ANSWERS_WRONGLY, cases
                    cases += 1
        return AGREES, cases

    sweep.__qualname__ += f"_{code_digest}"  # which names it in the cache
    return kernel(sweep)
