"""Short, plain games to the boundaries of the card's rules, such as that of the upper bonus.

A target's other faults would spoil an eventful game, and so hide one at the boundary. A short game
also makes a short counterexample, which dropping turns from a long one seldom gives.
"""

from collections.abc import Sequence
from itertools import chain, islice, product

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.check.cases.case import empty_card_points, plainest_rolls
from yahtzee_oracle.check.cases.goals import BranchGoal
from yahtzee_oracle.game.oracle import entry_arguments, points_of
from yahtzee_oracle.game.steps import Enter

MOST_ENTRIES_TRIED = 20_000


def short_game(machine: Machine, goal: BranchGoal, known: list[Enter]) -> list[Enter]:
    """A game that ends at the boundary, as the known one does, and is no longer."""
    game = _simplified(machine, goal, known)
    return _breadth_first(machine, goal, len(game) - 1) or game


def _simplified(machine: Machine, goal: BranchGoal, game: list[Enter]) -> list[Enter]:
    """Without the entries that the goal can do without, and with plainer dice in the others."""
    is_met, start = machine.function(goal.condition), machine.start
    for at in reversed(range(len(game))):
        entry, points = game[at], points_of(machine, start, game[at])
        rolls = plainest_rolls(machine)[entry.box]
        plainer = (Enter(dice, entry.box, entry.throw) for dice in rolls)
        as_rich = (each for each in plainer if points_of(machine, start, each) == points)
        for instead in chain([()], product(islice(as_rich, 1))):
            simpler = [*game[:at], *instead, *game[at + 1 :]]
            if (end := _after(machine, start, simpler)) and is_met(end):
                game = simpler
                break
    return game


def _breadth_first(machine: Machine, goal: BranchGoal, most_turns: int) -> list[Enter] | None:
    """Keeps only the first card for each value of the boundary's left side, so it may miss one."""
    is_met, measure = machine.function(goal.condition), machine.function(goal.branch.children[0])
    start = machine.start
    # The plainest roll for each box and number of points, if that entry changes the measure.
    one_each = {
        (box, empty_card_points(machine)[box][dice]): Enter(dice, box)
        for box, rolls in plainest_rolls(machine).items()
        for dice in reversed(rolls)
    }
    entries = [
        entry
        for entry in one_each.values()
        if measure(_after(machine, start, [entry]) or start) != measure(start)
    ]
    queue: list[tuple[Position, list[Enter]]] = [(start, [])]
    seen = {measure(start)}
    for position, game in islice(queue, MOST_ENTRIES_TRIED // (len(entries) + 1)):
        for entry in entries if len(game) < most_turns else ():
            if after := _after(machine, position, [entry]):
                if is_met(after):
                    return [*game, entry]
                if measure(after) not in seen:
                    seen.add(measure(after))
                    queue.append((after, [*game, entry]))
    return None


def _after(machine: Machine, position: Position, entries: Sequence[Enter]) -> Position | None:
    """None if the rules refuse an entry."""
    for entry in entries:
        before = position
        position = machine.after(position, Move("enter", entry_arguments(machine.spec, entry)))
        if position is before:
            return None
    return position
