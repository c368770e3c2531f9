"""The play with the best mean: what each position will still gain, from the last turn back."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.best_turn import Options, TurnSolver
from yahtzee_oracle.sweeps.chunks import Chunk, map_chunks, split
from yahtzee_oracle.sweeps.key_table import Numbers
from yahtzee_oracle.sweeps.lanes import Floats
from yahtzee_oracle.sweeps.reachable import Reachable
from yahtzee_oracle.sweeps.transitions import Turn


@dataclass(frozen=True)
class MeanValues:
    reachable: Reachable
    to_come: list[Floats]  # by layer and position


def find_mean_values(reachable: Reachable, progress: Progress) -> MeanValues:
    to_come = [np.empty(len(layer)) for layer in reachable.layers]
    solver, done = TurnSolver(reachable.spec.dice, reachable.rules), 0

    def solve(turns: int, chunk: Chunk) -> Floats:
        turn, later = reachable.turn(turns, chunk)
        values = solver.values(options_of(turn, later, to_come[turns + 1]), -np.inf)
        return np.where(turn.over, 0, values)

    for turns in reversed(range(len(to_come) - 1)):
        for chunk, values in map_chunks(partial(solve, turns), len(to_come[turns])):
            progress("Finding the best play", done := done + len(chunk), reachable.count)
            to_come[turns][chunk] = values[: len(chunk)]
        if (stuck := np.flatnonzero(np.isinf(to_come[turns]))).size:
            raise _stuck(reachable, turns, int(stuck[0]))
    return MeanValues(reachable, to_come)


def options_of(turn: Turn, later: Numbers, to_come: Floats) -> Options:
    # An outcome that leads nowhere gains minus infinity, so any future will do for it.
    futures = to_come.take(later, mode="clip") if len(to_come) else np.zeros(later.shape)
    return Options(turn.allowed, turn.open_boxes, turn.gains, futures)


def _stuck(reachable: Reachable, turns: int, number: int) -> InputError:
    spec, rules = reachable.spec, reachable.rules
    outcome_of = np.array(rules.outcome_of)

    def faces(roll: int) -> str:
        return " ".join(map(str, spec.dice.rolls[roll]))

    turn = reachable.turn(turns, np.array([number]))[0]
    last_choice = np.flatnonzero(turn.inputs[-1])[-1]
    roll = turn.gains[outcome_of, last_choice].max(axis=1).argmin()
    lines = []
    for before in reversed(range(turns)):
        number, outcome = _entry_that_leads_to(reachable, before, number)
        box = rules.box_of[outcome]
        dice = faces(int(np.argmax(outcome_of[:, box] == outcome)))
        lines.append(f"\n  turn {before + 1}: {dice} in {spec.boxes[box]}")
    return InputError(
        f"a game of `{spec.name}` can get stuck, so it has no mean. Let every roll fill some box."
        f" No box takes {faces(roll)} "
        + (f"after this:{''.join(reversed(lines))}" if lines else "on the empty card.")
    )


def _entry_that_leads_to(reachable: Reachable, turns: int, wanted: int) -> tuple[int, int]:
    """A position of this layer, and its outcome that leads to that position of the next."""
    for chunk in split(np.arange(len(reachable.layers[turns]))):
        turn, later = reachable.turn(turns, chunk)
        leads = (later[reachable.rules.destination_of] == wanted) & (turn.gains > -np.inf)
        for column, outcome in np.argwhere(leads.T):
            return int(chunk[column % len(turn.over)]), int(outcome)
    raise AssertionError("every position was reached from the layer before")
