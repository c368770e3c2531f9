"""Tries move after move in the oracle, for goals that lie within a turn or on the device.

This can find a game, but never shows that there is none.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice, product

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.game.oracle import RELEASE_MOVE, ticks_to_rest
from yahtzee_oracle.game.playing import lift
from yahtzee_oracle.language.tree import Level, Local, Spec
from yahtzee_oracle.language.types import DiceSet, Value
from yahtzee_oracle.proving.any_turn import MOST_THROWS
from yahtzee_oracle.proving.budget import WORK_OF_A_MOVE, Budget
from yahtzee_oracle.proving.parameters import each_value

MOST_POSITIONS = 100_000
MOST_OPTIONS = 100


def default_dice(dice: DiceSet) -> list[tuple[int, ...]]:
    """Dice that are as different as can be, and dice that are all the same."""
    highest_first = [dice.faces[-1 - die % len(dice.faces)] for die in range(dice.count)]
    return [tuple(sorted(highest_first)), (dice.faces[0],) * dice.count]


def explore(
    machine: Machine,
    level: Level,
    meets_goal: Callable[[Position], bool],
    game: Sequence[Move],
    dice: Sequence[Value],
    budget: Budget,
) -> tuple[Move, ...] | None:
    """Follows a promising game, then searches on from its last turns, throwing only `dice`."""
    path = _at_level(machine, game, level)
    positions = list(accumulate(path, machine.after, initial=machine.start))
    for length, position in enumerate(positions):
        if meets_goal(position):
            return tuple(path[:length])

    # Search breadth first, from the game's end and from the ends of its last two turns.
    turn_ends = [0, *(made for made, move in enumerate(game, 1) if move.action != "roll")]
    lengths = [*(len(_at_level(machine, game[:made], level)) for made in turn_ends[-2:]), len(path)]
    routes = {positions[length]: tuple(path[:length]) for length in reversed(lengths)}
    frontier = deque(reversed(routes))
    choices = list(_choices(machine, level, dice))
    while frontier and len(routes) < MOST_POSITIONS and not budget.is_spent:
        start = frontier.popleft()
        waiting = [ticks_to_rest(machine, start)] if level == Level.DEVICE else []
        tried = 0
        for moves in (*choices, *waiting):
            position, made = start, 0
            for move in moves:
                before, position = position, machine.after(position, move)
                if position is before:
                    break
                made += 1
                if position not in routes and meets_goal(position):
                    return (*routes[start], *moves[:made])
            tried += made + 1
            if position not in routes:
                routes[position] = (*routes[start], *moves[:made])
                frontier.append(position)
        budget.spend(tried * WORK_OF_A_MOVE)
    return None


def some_arguments(
    spec: Spec, parameters: Iterable[Local], dice: Sequence[Value]
) -> Iterator[tuple[Value, ...]]:
    """Values to try for parameters: these dice, all of a small type, and otherwise some."""
    types = (parameter.type for parameter in parameters)
    return product(
        *(dice if t == spec.dice.type else islice(each_value(t), MOST_OPTIONS) for t in types)
    )


def _at_level(machine: Machine, game: Sequence[Move], level: Level) -> list[Move]:
    return lift(machine, game, level) if level == Level.DEVICE else list(game)


def _choices(machine: Machine, level: Level, dice: Sequence[Value]) -> Iterator[list[Move]]:
    """Single moves, and runs of moves that are worth trying in one go."""
    if level == Level.GAME:
        yield [Move("roll", (machine.spec.dice.nothing_held, dice[0]))] * MOST_THROWS
    for action in machine.spec.moves_of(level):
        for arguments in some_arguments(machine.spec, action.parameters, dice):
            move = Move(action.rule.name, arguments)
            if move.action == "push_roll":
                yield [move, RELEASE_MOVE]
            yield [move]
