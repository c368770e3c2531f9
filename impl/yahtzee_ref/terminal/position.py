"""Where a game stands, in the plain values that a save holds."""

from dataclasses import dataclass
from typing import Any, Self

from yahtzee_ref.device import NOTHING_HELD
from yahtzee_ref.engine.dice import Dice
from yahtzee_ref.terminal.interface import Rules

Entry = tuple[Dice, str]

# No turn is replayed for longer than this, whatever a save says.
_MOST_THROWS = 1000


@dataclass(frozen=True)
class Roll:
    """A throw: the dice that were `held` for it, and all the `dice` after it."""

    turn: int
    held: tuple[bool, ...]
    dice: Dice


@dataclass(frozen=True)
class Position:
    """It holds moves and no points: the device plays them again, so it cannot break a rule."""

    rules: str
    seed: int
    entries: tuple[Entry, ...] = ()
    dice: Dice | None = None
    throws: int = 0
    held: tuple[bool, ...] = NOTHING_HELD
    arrow: str | None = None
    rolls: tuple[Roll, ...] = ()  # of each turn all, or in an older save none

    @property
    def turn(self) -> int:
        return len(self.entries) + 1

    def rolls_of(self, turn: int) -> list[Roll]:
        return [roll for roll in self.rolls if roll.turn == turn]

    @classmethod
    def from_json(cls, document: dict[str, Any], rules: Rules) -> Self:
        """Raises KeyError, TypeError or ValueError unless all values are of the right kind."""
        if document["rules"] != rules.name or type(document["seed"]) is not int:
            raise ValueError("not a game of these rules")

        def dice(faces: list[Any]) -> Dice:
            if len(faces) != rules.dice_count:
                raise ValueError("not the dice of these rules")
            return tuple(range(1, rules.face_count + 1).index(face) + 1 for face in faces)

        return cls(
            rules.name,
            document["seed"],
            entries=tuple((dice(faces), box) for faces, box in document["entries"]),
            dice=None if document["dice"] is None else dice(document["dice"]),
            throws=range(_MOST_THROWS).index(document["throws"]),
            held=tuple(document["held"]),
            arrow=document["arrow"],
            rolls=tuple(
                Roll(roll["turn"], tuple(roll["held"]), dice(roll["dice"]))
                for roll in document.get("rolls", ())
            ),
        )
