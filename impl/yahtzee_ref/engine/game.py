"""A card and its turns: throws and holds."""

import os
from collections.abc import Callable, Sequence
from hashlib import shake_128
from operator import index
from struct import Struct
from typing import Self

from yahtzee_ref.engine.boxes import box_of
from yahtzee_ref.engine.card import Card, IllegalMove
from yahtzee_ref.engine.dice import (
    HOLD_ALL,
    HOLD_NONE,
    HOLDS,
    LOOKUP_FAILED,
    ROLL_INDEX,
    THROWS,
    THROWS_PER_TURN,
    Dice,
    as_dice,
    hold_error,
)
from yahtzee_ref.engine.kernel import BOX_COUNT

# One random number for each throw that a game can have.
_LUCK = Struct(f"<{BOX_COUNT * THROWS_PER_TURN}Q")
_THROW_COUNT = len(THROWS)


def _draw_luck(seed: int | None) -> tuple[int, ...]:
    """All the randomness of a game. Unlike a generator, copies of the game can share it."""
    if seed is None:
        return _LUCK.unpack(os.urandom(_LUCK.size))
    try:
        key = b"%x" % index(seed)
    except TypeError:
        raise TypeError(f"seed must be a whole number or None, not {seed!r}") from None
    return _LUCK.unpack(shake_128(key).digest(_LUCK.size))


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
        self._luck = _draw_luck(seed)
        self._drawn = 0
        self._dice: Dice = ()
        self._roll = 0
        self._throws = 0

    def roll(self, hold: Sequence[bool] | None = None, faces: Sequence[int] | None = None) -> Dice:
        """Throw the dice that `hold` does not keep, and return all five.

        `faces`, when given, is what each position shows if it is thrown.
        """
        try:
            pick = HOLD_NONE if hold is None else HOLDS[tuple(hold)]
        except LOOKUP_FAILED:
            raise hold_error(hold) from None
        if faces is not None:
            faces = as_dice(faces, "faces")

        throws = self._throws
        if throws:
            if throws == THROWS_PER_TURN:
                raise IllegalMove("this turn has had its three throws: choose a box")
            if pick is HOLD_ALL:
                raise IllegalMove("all five dice are held: release one, or choose a box")
        elif self._card.over:
            raise IllegalMove("the game is over: every box is filled")
        elif pick is not HOLD_NONE:
            raise IllegalMove("no die can be held before a turn's first throw: hold none")

        if faces is not None:
            dice = faces
        elif self._source is None:
            dice = THROWS[self._luck[self._drawn] % _THROW_COUNT]
            self._drawn += 1
        else:
            dice = _ask(self._source, pick)
        if pick is not HOLD_NONE:
            dice = pick(self._dice + dice)

        a, b, c, d, e = self._dice = dice
        self._roll = ROLL_INDEX[a][b][c][d][e]
        self._throws = throws + 1
        return dice

    def choose(self, box: str) -> int:
        """End the turn by filling a box, and return what the total gains, bonuses included."""
        if not self._throws:
            box_of(box)  # a bad name is the worse mistake
            raise IllegalMove(
                "the game is over: every box is filled"
                if self.over
                else "the dice have not been thrown this turn: roll first"
            )
        gain = self._card._enter(self._roll, box)
        self._throws = 0
        return gain

    def legal_boxes(self) -> tuple[str, ...]:
        """The boxes that the dice may fill, in display order; none before a turn's first throw."""
        return self._card._legal_boxes(self._roll) if self._throws else ()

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


def _ask(source: Callable[[], int], pick: Callable[[Dice], Dice]) -> Dice:
    """A face from the source for each position thrown. A held position gets a filler."""
    thrown = pick((False,) * 5 + (True,) * 5)
    return as_dice([source() if needed else 1 for needed in thrown], "the faces from dice_source")
