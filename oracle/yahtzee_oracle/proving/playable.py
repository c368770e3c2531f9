"""Plays a solver's game in the oracle as throws and choices, which shows that it can be played."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.game.oracle import entry_arguments, entry_on_table
from yahtzee_oracle.language.tree import Level

# An entry is tried after up to so many throws. A turn that needs more is left to the solver.
THROWS_TRIED = 4


class Played(NamedTuple):
    moves: tuple[Move, ...]
    end: Position
    is_whole: bool  # False if the game stops short, at a move that could not be played


def play(machine: Machine, moves: Iterable[Move], entries_only: bool = False) -> Played:
    """Makes the moves from the start, each entry as a turn, for as long as the rules allow."""
    made: list[Move] = []
    position = machine.start
    has_turns = Level.GAME in machine.spec.levels and not entries_only
    for move in moves:
        is_turn = has_turns and move.action == "enter"
        for way in _turns_for(machine, position, move) if is_turn else [[move]]:
            if (after := after_all(machine, position, way)) is not None:
                made, position = made + way, after
                break
        else:
            return Played(tuple(made), position, False)
    return Played(tuple(made), position, True)


def after_all(machine: Machine, position: Position, moves: Iterable[Move]) -> Position | None:
    """Where the moves lead, unless one of them is refused."""
    for move in moves:
        if machine.refusal(position, move):
            return None
        position = machine.after(position, move)
    return position


def entries_of(machine: Machine, moves: Sequence[Move]) -> list[Move]:
    """A game of throws and choices as entries: the dice on the table at each choice."""
    entries, position = [], machine.start
    for move in moves:
        if move.action == "choose":
            entry = entry_on_table(machine, position, machine.spec.boxes[move.arguments[0]])
            entries.append(Move("enter", entry_arguments(machine.spec, entry)))
        elif move.action == "enter":
            entries.append(move)
        position = machine.after(position, move)
    return entries


def _turns_for(machine: Machine, position: Position, entry: Move) -> Iterator[list[Move]]:
    """Turns that throw the entry's dice, with nothing held, and leave the card as it would."""
    dice, box, *throw = entry.arguments
    roll = Move("roll", (machine.spec.dice.nothing_held, dice))
    wanted = _card(machine, machine.after(position, entry))
    for count in dict.fromkeys([*throw, *range(1, THROWS_TRIED + 1)]):
        turn = [*[roll] * count, Move("choose", (box,))]
        if _card(machine, machine.after(position, *turn)) == wanted:
            yield turn


def _card(machine: Machine, position: Position) -> list[object]:
    cells = zip(machine.spec.states, position, strict=True)
    return [value for state, value in cells if state.level == Level.CARD]
