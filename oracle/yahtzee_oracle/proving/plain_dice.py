"""Makes a solver's game easier to read, by showing striking dice only where they matter."""

from collections.abc import Callable, Sequence

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.language.types import ROLLS

PLAINEST_FIRST = sorted(ROLLS, key=lambda roll: max(map(roll.count, roll)))
TRIES_A_TURN = 8


def with_plain_dice(
    machine: Machine, entries: Sequence[Move], meets_goal: Callable[[Position], bool]
) -> list[Move]:
    """The same boxes and points, and the goal still met, but with as few dice alike as will do."""
    game, points = list(entries), machine.definition("points")
    for turn, (action, (dice, box)) in enumerate(entries):
        before = machine.after(machine.start, *game[:turn])
        earned, plainness = points(before, dice, box), PLAINEST_FIRST.index(tuple(sorted(dice)))
        rolls = [r for r in PLAINEST_FIRST[:plainness] if points(before, r, box) == earned]
        for roll in rolls[:TRIES_A_TURN]:
            rest = [Move(action, (roll, box)), *game[turn + 1 :]]
            end = _played(machine, before, rest)
            if end is not None and meets_goal(end):
                game[turn:] = rest
                break
    return game


def _played(machine: Machine, position: Position, moves: Sequence[Move]) -> Position | None:
    for move in moves:
        if machine.refusal(position, move):
            return None
        position = machine.after(position, move)
    return position
