"""Plays a card's entries at a higher level: as throws and choices, or as buttons and ticks."""

from collections.abc import Iterable

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import NOTHING_HELD

TICK = Move("tick")
# A variant's device may never come to rest.
MOST_TICKS = 10_000


def settle(machine: Machine, position: Position) -> tuple[int, Position]:
    """How many ticks pass until nothing moves, and the position then."""
    motion, ticks = machine.observer("rolling", "counting"), 0
    while ticks < MOST_TICKS and True in motion(position).values():
        position = machine.after(position, TICK)
        ticks += 1
    return ticks, position


def ticks_to_rest(machine: Machine, position: Position) -> list[Move]:
    return [TICK] * settle(machine, position)[0]


def bonuses_between(machine: Machine, before: Position, after: Position) -> dict[str, int]:
    """What each bonus has added to the total, leaving out those that have added nothing."""
    parts = {name: machine.function(part) for name, part in machine.spec.bonus_parts.items()}
    return {name: gain for name, part in parts.items() if (gain := part(after) - part(before))}


def lift(machine: Machine, entries: Iterable[Move], level: Level) -> list[Move]:
    """The moves of a level that make these entries from the start, with one throw a turn."""
    moves: list[Move] = []
    position = machine.start

    def make(*more: Move) -> None:
        nonlocal position
        position = machine.after(position, *more)
        moves.extend(more)

    if level == Level.DEVICE:
        make(Move("press_on"), Move("press_new_game"))
    for entry in entries:
        dice, box = entry.arguments
        if level == Level.CARD:
            make(entry)
        elif level == Level.GAME:
            make(Move("roll", (NOTHING_HELD, dice)), Move("choose", (box,)))
        else:
            make(Move("push_roll", (dice,)), Move("release_roll"))
            make(*ticks_to_rest(machine, position))
            for _ in machine.spec.boxes:
                make(Move("press_select"))
                if machine.observe(position, "arrow") == box:
                    break
            make(Move("press_enter"))
            make(*ticks_to_rest(machine, position))
    return moves
