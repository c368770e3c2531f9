"""A card and its turns: throws and holds."""

from collections.abc import Callable, Sequence
from struct import Struct
from typing import Self

from yahtzee_ref.engine.boxes import BOX_NAMES, box_of
from yahtzee_ref.engine.card import GAME_OVER, Card, IllegalMove
from yahtzee_ref.engine.dice import (
    DICE_COUNT,
    HOLD_OF,
    LOOKUP_FAILED,
    PICKERS,
    ROLL_INDEX,
    THROWS,
    Dice,
    as_dice,
    hold_error,
    random_bytes,
)
from yahtzee_ref.engine.kernel import (
    BOX_COUNT,
    HOLD_NONE,
    THROWS_PER_TURN,
    legal_boxes,
    legal_holds,
)

# One random number for each throw that a game can have, drawn when it starts. Unlike a
# generator, they can be shared by the copies of a game.
_LUCK = Struct(f"<{BOX_COUNT * THROWS_PER_TURN}Q")
_THROW_COUNT = len(THROWS)


class Game:
    """A game under one of RULE_SETS.

    The same `seed` and the same moves give the same dice. In place of a seed, `dice_source` is
    called once for each die thrown, and returns its face.
    """

    __slots__ = ("_card", "_dice", "_drawn", "_luck", "_roll", "_source", "_throws")

    def __init__(
        self,
        rules: str = "handheld",
        *,
        seed: int | None = None,
        dice_source: Callable[[], int] | None = None,
    ) -> None:
        if dice_source is not None:
            if seed is not None:
                raise ValueError("give a seed or a dice_source, not both")
            if not callable(dice_source):
                raise TypeError(
                    "dice_source must be a function that returns one face, such as "
                    f"iter(faces).__next__, not {dice_source!r}"
                )
        self._card = Card(rules)
        self._source = dice_source
        self._luck = _LUCK.unpack(random_bytes(seed, _LUCK.size))
        self._drawn = 0
        self._dice: Dice = ()
        self._roll = 0
        self._throws = 0

    def roll(self, hold: Sequence[bool] | None = None, faces: Sequence[int] | None = None) -> Dice:
        """Throw the dice that `hold` does not keep, and return all five.

        `faces`, when given, is what each position shows if it is thrown.
        """
        try:
            held = HOLD_NONE if hold is None else HOLD_OF[tuple(hold)]
        except LOOKUP_FAILED:
            raise hold_error(hold) from None
        if faces is not None:
            faces = as_dice(faces, "faces")
        if held >= legal_holds(self._card._summary, self._throws):
            raise self._refused_throw()

        if faces is not None:
            dice = faces
        elif self._source is None:
            dice = THROWS[self._luck[self._drawn] % _THROW_COUNT]
            self._drawn += 1
        else:
            dice = _ask(self._source, held)
        if held:
            dice = PICKERS[held](self._dice + dice)

        a, b, c, d, e = self._dice = dice
        self._roll = ROLL_INDEX[a][b][c][d][e]
        self._throws += 1
        return dice

    def choose(self, box: str) -> int:
        """End the turn by filling a box, and return what the total gains, bonuses included."""
        if not self._throws:
            box_of(box)  # a bad name is the worse mistake
            raise IllegalMove(GAME_OVER if self.over else "no dice have been thrown: roll first")
        gain = self._card._enter(self._roll, box)
        self._throws = 0
        return gain

    def legal_boxes(self) -> tuple[str, ...]:
        """The boxes that the dice may fill, in display order; none before a turn's first throw."""
        card = self._card
        return BOX_NAMES[legal_boxes(card._table, card._summary, self._roll) if self._throws else 0]

    @property
    def dice(self) -> Dice | None:
        """The five faces, or None before a turn's first throw."""
        return self._dice if self._throws else None

    @property
    def throws(self) -> int:
        """How many throws this turn has had."""
        return self._throws

    @property
    def card(self) -> Card:
        """The game's own scorecard: what is entered on it counts in the game."""
        return self._card

    @property
    def total(self) -> int:
        """All points so far, bonuses included."""
        return self._card.total

    @property
    def upper_subtotal(self) -> int:
        """The sum of the upper row, without any bonus."""
        return self._card.upper_subtotal

    @property
    def bonuses(self) -> int:
        """How many Yahtzee bonuses have been paid."""
        return self._card.bonuses

    @property
    def over(self) -> bool:
        """Whether every box is filled."""
        return self._card.over

    def copy(self) -> Self:
        """An independent game with the same dice to come. A `dice_source` is shared."""
        twin = object.__new__(type(self))
        twin._card = self._card.copy()
        twin._source = self._source
        twin._luck = self._luck
        twin._drawn = self._drawn
        twin._dice = self._dice
        twin._roll = self._roll
        twin._throws = self._throws
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<Game: dice {self.dice}, throws {self._throws}, on {self._card!r}>"

    def _refused_throw(self) -> IllegalMove:
        if self.over:
            return IllegalMove(GAME_OVER)
        if not self._throws:
            return IllegalMove("no die can be held before a turn's first throw: hold none")
        if self._throws == THROWS_PER_TURN:
            return IllegalMove("this turn has had its three throws: choose a box")
        return IllegalMove("all five dice are held: release one, or choose a box")


def _ask(source: Callable[[], int], held: int) -> Dice:
    """A face from the source for each position thrown. A held position gets a filler."""
    faces = [1 if held >> die & 1 else source() for die in range(DICE_COUNT)]
    return as_dice(faces, "the faces from dice_source")
