"""Dice and choices loaded toward the rare rules, without knowing what those rules are."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.conformance.cases import MACHINES_REMEMBERED, Dice, is_legal, worth
from yahtzee_oracle.language.types import DIE, FACE, values

FACES = values(FACE)
ALL_ALIKE = [(face,) * DIE.high for face in FACES]
TRIES = 40


@lru_cache(MACHINES_REMEMBERED)
def _by_worth(machine: Machine) -> list[list[list[Dice]]]:
    """For each box, the rolls that earn each of its values, the poorest first."""
    return [
        [[dice for dice in box if box[dice] == points] for points in sorted(set(box.values()))]
        for box in worth(machine)
    ]


class Style:
    """One game's leanings. Games that lean hard reach cards that even-handed play never sees."""

    def __init__(self, machine: Machine, random: Random) -> None:
        self._machine, self._random, self._rolls = machine, random, _by_worth(machine)
        spec = machine.spec
        self._kinds = random.choices(range(6), k=random.choice((1, 2, 3, 6)))
        rank = {box: random.random() for box in spec.boxes}
        for row in spec.rows.values():
            delay = random.choice((0, 0, 1))
            rank.update({box: rank[box] + delay for box in row})
        self._order = sorted(range(len(rank)), key=lambda box: rank[spec.boxes[box]])
        # What the hardest box to earn holds is apt to change the rest of the game.
        self._opening = min(self._order, key=lambda box: -len(self._rolls[box][0]))
        if random.random() < 0.7:
            self._order.remove(self._opening)
            self._order.insert(0, self._opening)

    def dice(self, box: int) -> Dice:
        random, rolls = self._random, self._rolls[box]
        kind = random.choice(self._kinds)
        if box == self._opening == self._order[0]:
            kind = random.choice((0, 0, 2))
        match kind:
            case 0:
                dice = list(random.choice(rolls[-1]))
            case 1:
                return random.choice(ALL_ALIKE)
            case 2:
                dice = list(random.choice(random.choice(rolls)))
            case 3:
                dice = list(random.choice(random.choice(rolls[len(rolls) // 2 :])))
            case 4:
                dice = [*random.choice(ALL_ALIKE)[1:], random.choice(FACES)]
            case _:
                return tuple(random.choices(FACES, k=DIE.high))
        random.shuffle(dice)
        return tuple(dice)

    def legal_entries(self, position: Position) -> Iterator[tuple[Dice, int]]:
        """A few entries that the rules allow, starting in the style's own next box."""
        filled = self._machine.observe(position, "filled")
        boxes = [box for box in self._order if not filled[box]]
        for attempt in range(TRIES if boxes else 0):
            box = self._random.choice(boxes) if attempt else boxes[0]
            dice = self.dice(box)
            if is_legal(self._machine, position, dice, box):
                yield dice, box

    def any_entry(self) -> tuple[Dice, int]:
        """An entry with no regard to the card."""
        random = self._random
        box = random.choice(self._order)
        return random.choice(ALL_ALIKE) if random.random() < 0.7 else self.dice(box), box
