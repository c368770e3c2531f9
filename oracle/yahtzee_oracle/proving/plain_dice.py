"""Makes a solver's game easier to read, by showing striking dice only where they matter."""

from collections.abc import Callable, Sequence
from itertools import islice, takewhile

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.proving.playable import after_all

TRIES_A_TURN = 8


def with_plain_dice(
    machine: Machine, entries: Sequence[Move], meets_goal: Callable[[Position], bool]
) -> list[Move]:
    """The same boxes and points, and the goal still met, but with as few dice alike as will do."""
    game, points = list(entries), machine.definition("points")
    plainest_first = sorted(machine.spec.dice.rolls, key=lambda roll: max(map(roll.count, roll)))
    before = machine.start
    for turn, (action, (dice, *rest)) in enumerate(entries):
        earned = points(before, dice, *rest)
        plainer = takewhile(tuple(sorted(dice)).__ne__, plainest_first)
        rolls = (roll for roll in plainer if points(before, roll, *rest) == earned)
        for roll in islice(rolls, TRIES_A_TURN):
            changed = [Move(action, (roll, *rest)), *game[turn + 1 :]]
            end = after_all(machine, before, changed)
            if end is not None and meets_goal(end):
                game[turn:] = changed
                break
        before = machine.after(before, game[turn])
    return game
