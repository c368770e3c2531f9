"""Tries move after move in the oracle, for goals that lie within a turn or on the device.

This can find a game, but never shows that there is none.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, islice, product

from yahtzee_oracle.backends.playing import lift, ticks_to_rest
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import DICE, DIE, FACE, Enum, Map, Range, Type, Value, values
from yahtzee_oracle.proving.budget import Budget

MOST_POSITIONS = 100_000
MOST_OPTIONS = 100
# Dice that are all different, and dice that are all the same.
SPARE_DICE = (tuple(values(FACE))[1:], (FACE.low,) * DIE.high)


def explore(
    machine: Machine,
    level: Level,
    meets_goal: Callable[[Position], bool],
    entries: Sequence[Move],
    dice: Sequence[Value],
    budget: Budget,
) -> tuple[Move, ...] | None:
    """Follows a promising card's entries, then searches on from there, throwing only `dice`."""
    path = lift(machine, entries, level)
    positions = list(accumulate(path, machine.after, initial=machine.start))
    for length, position in enumerate(positions):
        if meets_goal(position):
            return tuple(path[:length])

    # The card's last turn may be the one in which the goal is met.
    lengths = [len(lift(machine, entries[:-1], level)) if entries else 0, len(path)]
    routes = {positions[length]: tuple(path[:length]) for length in reversed(lengths)}
    frontier = deque(reversed(routes))
    choices = list(_choices(machine, level, dice))
    while frontier and len(routes) < MOST_POSITIONS and not budget.is_spent:
        start = frontier.popleft()
        waiting = [ticks_to_rest(machine, start)] if level == Level.DEVICE else []
        for moves in (*choices, *waiting):
            position = start
            for made, move in enumerate(moves, 1):
                position = machine.after(position, move)
                if position not in routes and meets_goal(position):
                    return (*routes[start], *moves[:made])
            if position not in routes:
                routes[position] = (*routes[start], *moves)
                frontier.append(position)
    return None


def options(type: Type, dice: Sequence[Value]) -> Sequence[Value]:
    """The values to try for a parameter: all of a small type, and otherwise some."""
    if type == DICE:
        return dice
    if isinstance(type, Map):
        entries = product(options(type.value, dice), repeat=len(values(type.key)))
        return list(islice(entries, MOST_OPTIONS))
    return values(type)[:MOST_OPTIONS] if isinstance(type, Range | Enum) else (False, True)


def _choices(machine: Machine, level: Level, dice: Sequence[Value]) -> Iterator[list[Move]]:
    for action in machine.spec.moves_of(level):
        for arguments in product(*(options(p.type, dice) for p in action.parameters)):
            move = Move(action.rule.name, arguments)
            if move.action == "push_roll":
                yield [move, Move("release_roll")]
            yield [move]
