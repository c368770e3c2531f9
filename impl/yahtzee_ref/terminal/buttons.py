"""The handheld's buttons for a game whose rules say nothing of a device."""

from collections.abc import Callable

from yahtzee_ref.device import FAST_COUNT, SLOW_COUNT, TICKS_PER_THROW, Display
from yahtzee_ref.engine.dice import Dice
from yahtzee_ref.terminal.interface import Game, GameView

# A gain of more points than this is counted in larger steps.
_LONGEST_COUNT = 200


class Buttons:
    """They behave as the reference device's do, for any dice and boxes, and are always on."""

    def __init__(self, new_game: Callable[[], Game], dice_count: int) -> None:
        self._new_game = new_game
        self._nothing_held = (False,) * dice_count
        self._roll_is_down = False
        self._clear()

    def _clear(self) -> None:
        self._game = self._new_game()
        self._held = self._nothing_held
        self._arrow: str | None = None
        self._ticks_left = 0
        self._shown_total = self.view.total
        self._count_step = 1

    @property
    def view(self) -> GameView:
        return self._game.view

    @property
    def display(self) -> Display:
        view = self.view
        return Display(
            on=True,
            rolling=self._ticks_left > 0,
            counting=self._shown_total < view.total,
            over=view.over,
            dice=None if self._ticks_left else view.dice,
            held=self._held,
            arrow=self._arrow,
            scored=tuple(view.scores),
            roll_value=view.offers[self._arrow] if self._arrow else None,
            upper_subtotal=view.upper_subtotal,
            total=self._shown_total,
        )

    def press(self, button: str) -> None:
        if button == "new_game":
            self._clear()
        elif self.view.dice is None or self._moving:
            return
        elif button == "select":
            self._select()
        elif button == "enter":
            self._enter()
        elif button.startswith("hold") and self.view.throws != self.view.last_throw:
            die = int(button.removeprefix("hold"))
            self._held = tuple(held != (place == die) for place, held in enumerate(self._held, 1))

    def push_roll(self, faces: Dice) -> str | None:
        was_down, self._roll_is_down = self._roll_is_down, True
        if was_down or self._moving:
            return None
        refusal = self._game.roll(self._held, faces)
        if refusal is None:
            self._ticks_left = TICKS_PER_THROW
            self._arrow = None
        return refusal

    def release_roll(self) -> None:
        self._roll_is_down = False

    def tick(self) -> None:
        self._ticks_left = max(self._ticks_left - 1, 0)
        step = self._count_step * (FAST_COUNT if self._roll_is_down else SLOW_COUNT)
        self._shown_total = min(self._shown_total + step, self.view.total)

    @property
    def _moving(self) -> bool:
        return self._ticks_left > 0 or self._shown_total < self.view.total

    def _select(self) -> None:
        if legal := list(self.view.offers):
            following = 0 if self._arrow is None else legal.index(self._arrow) + 1
            self._arrow = legal[following % len(legal)]

    def _enter(self) -> None:
        if self._arrow is not None:
            self._game.choose(self._arrow)
            self._held = self._nothing_held
            self._arrow = None
            self._shown_total = min(self._shown_total, self.view.total)
            self._count_step = 1 + (self.view.total - self._shown_total) // _LONGEST_COUNT
