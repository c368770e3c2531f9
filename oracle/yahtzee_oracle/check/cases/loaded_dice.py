"""Random entries that are loaded toward the rare rules, without knowing what those rules are."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.check.cases.case import MACHINES_REMEMBERED, empty_card_points, is_legal
from yahtzee_oracle.game.steps import Dice, Enter

TRIES_FOR_A_BOX = 4
FEWEST_TRIES = 20


@lru_cache(MACHINES_REMEMBERED)
def rolls_by_points(machine: Machine) -> dict[str, list[list[Dice]]]:
    """For each box, its rolls in groups that earn the same, from the poorest to the richest."""
    return {
        box: [[dice for dice in points if points[dice] == n] for n in sorted({*points.values()})]
        for box, points in empty_card_points(machine).items()
    }


def hardest_boxes(machine: Machine) -> list[str]:
    """Those that the most rolls fail to earn. What they hold is apt to change the game."""
    failures = {box: len(groups[0]) for box, groups in rolls_by_points(machine).items()}
    return [box for box, count in failures.items() if count == max(failures.values())]


class LoadedDice:
    """The dice of one game, and its order of boxes.

    Each game draws on only a few kinds of roll, which is known as swarm testing. A game of nothing
    but rich rolls, or of dice all alike, reaches cards that an even mix never does.
    """

    def __init__(self, machine: Machine, random: Random) -> None:
        spec = machine.spec
        self._machine, self._random, self._groups = machine, random, rolls_by_points(machine)
        self._faces, self._count = spec.dice.faces, spec.dice.count
        self._throws = [None, *spec.scoring_throws]
        kinds: list[Callable[[str], Dice]] = [
            *(self._richest, self._rich, self._of_any_points),
            *(self._all_alike, self._all_but_one_alike, self._fair),
        ]
        self._kinds = random.choices(kinds, k=random.choice((1, 2, 3, 6)))

        # Some games leave a whole row for last, and most start with the hardest box.
        rank = {box: random.random() for box in spec.boxes}
        for row in spec.rows.values():
            delay = random.choice((0, 0, 1))
            rank.update({box: rank[box] + delay for box in row})
        self._opening = random.choice(hardest_boxes(machine)) if random.random() < 0.7 else None
        self._order = sorted(
            enumerate(spec.boxes), key=lambda box: (box[1] != self._opening, rank[box[1]])
        )

    def legal_entries(self, position: Position) -> Iterator[Enter]:
        """A few entries that the card allows, starting in this game's next box."""
        if self._machine.observe(position, "over"):
            return
        filled = self._machine.observe(position, "filled")
        boxes = [box for number, box in self._order if not filled[number]]
        for box in islice(cycle(boxes), max(FEWEST_TRIES, TRIES_FOR_A_BOX * len(boxes))):
            entry = self._entry(self._dice_for(box), box)
            if is_legal(self._machine, position, entry):
                yield entry

    def any_entry(self) -> Enter:
        """An entry with no regard to the card."""
        _, box = self._random.choice(self._order)
        is_alike = self._random.random() < 0.7
        return self._entry(self._all_alike(box) if is_alike else self._dice_for(box), box)

    def _entry(self, dice: Dice, box: str) -> Enter:
        return Enter(dice, box, self._random.choice(self._throws) if self._throws[1:] else None)

    def _dice_for(self, box: str) -> Dice:
        if box == self._opening:
            return self._richest(box) if self._random.random() < 2 / 3 else self._of_any_points(box)
        return self._random.choice(self._kinds)(box)

    def _richest(self, box: str) -> Dice:
        return self._one_of(self._groups[box][-1:])

    def _rich(self, box: str) -> Dice:
        return self._one_of(self._groups[box][len(self._groups[box]) // 2 :])

    def _of_any_points(self, box: str) -> Dice:
        return self._one_of(self._groups[box])

    def _all_alike(self, box: str) -> Dice:
        return (self._random.choice(self._faces),) * self._count

    def _all_but_one_alike(self, box: str) -> Dice:
        return self._shuffled((*self._all_alike(box)[1:], self._random.choice(self._faces)))

    def _fair(self, box: str) -> Dice:
        return tuple(self._random.choices(self._faces, k=self._count))

    def _one_of(self, groups: list[list[Dice]]) -> Dice:
        return self._shuffled(self._random.choice(self._random.choice(groups)))

    def _shuffled(self, dice: Dice) -> Dice:
        order = list(dice)
        self._random.shuffle(order)
        return tuple(order)
