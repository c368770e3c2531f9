"""The handheld as a pure state machine: buttons and ticks go in, a display comes out.

It has no clock and no randomness, and it asks the engine about every rule of the game.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from yahtzee_ref.engine.card import IllegalMove
from yahtzee_ref.engine.dice import THROWS_PER_TURN, Dice, as_dice
from yahtzee_ref.engine.game import Game

__all__ = ["BUTTONS", "Device", "Display"]

HOLD_BUTTONS = ("hold1", "hold2", "hold3", "hold4", "hold5")
BUTTONS = ("on", "new_game", "roll", *HOLD_BUTTONS, "select", "enter")

TICKS_PER_THROW = 12
SLOW_COUNT = 1
FAST_COUNT = 5

NOTHING_HELD = (False,) * len(HOLD_BUTTONS)


@dataclass(frozen=True, slots=True)
class Display:
    """All that the device shows."""

    on: bool
    rolling: bool
    counting: bool
    over: bool
    dice: Dice | None
    held: tuple[bool, ...]
    arrow: str | None
    scored: tuple[str, ...]
    roll_value: int | None
    upper_subtotal: int
    total: int


class Device:
    """The handheld, as with new batteries: off.

    A button that has no use at the moment is ignored. An unknown button, or ROLL without five
    faces, raises ValueError and changes nothing.
    """

    def __init__(self, rules: str = "handheld") -> None:
        self._rules = rules
        self._on = False
        self._started = False
        # The position of a finger, which neither power nor NEW GAME changes.
        self._roll_is_down = False
        self._clear()

    def _clear(self) -> None:
        self._game = Game(self._rules)
        self._held: tuple[bool, ...] = NOTHING_HELD
        self._arrow: str | None = None
        self._ticks_left = 0
        self._shown_total = 0

    @property
    def display(self) -> Display:
        game, card = self._game, self._game.card
        dice = None if self._ticks_left else game.dice
        return Display(
            on=self._on,
            rolling=self._ticks_left > 0,
            counting=self._shown_total < card.total,
            over=card.over,
            dice=dice,
            held=self._held,
            arrow=self._arrow,
            scored=tuple(card.scores),
            roll_value=card.points(dice, self._arrow) if dice and self._arrow else None,
            upper_subtotal=card.upper_subtotal,
            total=self._shown_total,
        )

    @property
    def game(self) -> Game:
        """A copy of the game behind the display. It moves at the push; the display may lag."""
        return self._game.copy()

    def press(self, button: str, faces: Sequence[int] | None = None) -> None:
        """Pushes a button and lets go. ROLL needs `faces`: what each die shows if it is thrown."""
        if button not in BUTTONS:
            raise ValueError(f"{button!r} is not a button; use one of {', '.join(BUTTONS)}")
        if button == "roll":
            self.down(button, faces)
            self.up(button)
        elif button == "on":
            self._on = True
        elif button == "new_game":
            self._started = self._on
            self._clear()
        elif self._game.dice is not None and not self._moving:
            if button == "select":
                self._select()
            elif button == "enter":
                self._enter()
            else:
                self._hold(HOLD_BUTTONS.index(button))

    def down(self, button: str, faces: Sequence[int] | None) -> None:
        """Pushes ROLL and keeps it down. Only the push itself can start a throw."""
        _require_roll(button)
        thrown = _five_faces(faces)
        if self._started and not self._moving and not self._roll_is_down:
            with suppress(IllegalMove):
                self._game.roll(hold=self._held, faces=thrown)
                self._ticks_left = TICKS_PER_THROW
                self._arrow = None
        self._roll_is_down = True

    def up(self, button: str) -> None:
        """Lets go of ROLL."""
        _require_roll(button)
        self._roll_is_down = False

    def tick(self) -> None:
        """One step of time."""
        self._ticks_left = max(self._ticks_left - 1, 0)
        step = FAST_COUNT if self._roll_is_down else SLOW_COUNT
        self._shown_total = min(self._shown_total + step, self._game.total)

    def settle(self) -> None:
        """Ticks until nothing moves."""
        while self._moving:
            self.tick()

    @property
    def _moving(self) -> bool:
        return self._ticks_left > 0 or self._shown_total < self._game.total

    def _hold(self, position: int) -> None:
        if self._game.throws < THROWS_PER_TURN:
            self._held = tuple(held != (i == position) for i, held in enumerate(self._held))

    def _select(self) -> None:
        legal = self._game.legal_boxes()
        following = 0 if self._arrow is None else legal.index(self._arrow) + 1
        self._arrow = legal[following % len(legal)]

    def _enter(self) -> None:
        if self._arrow is not None:
            self._game.choose(self._arrow)
            self._held = NOTHING_HELD
            self._arrow = None


def _require_roll(button: str) -> None:
    if button != "roll":
        raise ValueError(f"only 'roll' can be held down and let go, not {button!r}; use a press")


def _five_faces(faces: Sequence[int] | None) -> Dice:
    """Checked at every push, so that bad faces are an error even when ROLL is ignored."""
    try:
        return as_dice(() if faces is None else faces, "the faces for 'roll'")
    except TypeError as error:
        raise ValueError(str(error)) from None
