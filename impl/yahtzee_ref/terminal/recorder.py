"""A device whose moves are written down, and the way from what was written back to a device."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from yahtzee_ref.engine.dice import Dice
from yahtzee_ref.terminal.interface import GameView, Rules
from yahtzee_ref.terminal.position import Position, Roll

# A variant's own device may never come to rest.
_MOST_TICKS = 100_000


class Recorder:
    """Moves are read off the game, not off the buttons, to which a variant may give other uses."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self._rules = rules
        self._device = rules.new_device()
        self._device.press("on")
        self._device.press("new_game")
        self.view, self.display = self._device.view, self._device.display
        self.position = Position(rules.name, seed, held=self.display.held)
        self.before_last_entry: GameView = self.view

    @classmethod
    def restored(cls, rules: Rules, saved: Position) -> Self:
        """A device brought to a position by its buttons. Raises ValueError if none gets there."""
        recorder = cls(rules, saved.seed)
        for turn, (dice, box) in enumerate(saved.entries, 1):
            recorder._throw_all(saved.rolls_of(turn) or [Roll(turn, rules.nothing_held, dice)])
            if recorder.position.turn == turn:
                recorder.select(box)
                recorder.press("enter")
                recorder.settle()
        recorder._throw_all(saved.rolls_of(saved.turn) or _some_rolls_to(saved, rules))
        recorder.hold_just(saved.held)
        if saved.arrow is not None:
            recorder.select(saved.arrow)
        turns = {roll.turn for roll in saved.rolls}
        known = tuple(roll for roll in recorder.position.rolls if roll.turn in turns)
        recorder.position = replace(recorder.position, rolls=known)
        if recorder.position != saved:
            raise ValueError("no game reaches this position")
        return recorder

    def press(self, button: str) -> str | None:
        refusal = self._device.press(button)
        self._record()
        return refusal

    def push_roll(self, faces: Dice) -> str | None:
        refusal = self._device.push_roll(faces)
        self._record()
        return refusal

    def release_roll(self) -> None:
        self._device.release_roll()
        self._record()

    def tick(self) -> None:
        self._device.tick()
        self._record()

    def settle(self) -> None:
        """Ticks until nothing moves."""
        for _ in range(_MOST_TICKS):
            display = self._device.display
            if not display.rolling and not display.counting:
                break
            self._device.tick()
        self._record()

    def hold_just(self, wanted: Sequence[bool]) -> str | None:
        """Frees dice first, in case only so many may be held at a time."""
        changes = zip(wanted, self.display.held, strict=True)
        places = sorted((want, place) for place, (want, held) in enumerate(changes) if want != held)
        refusals = [self.press(f"hold{place + 1}") for _, place in places]
        return next(filter(None, refusals), None)

    def select(self, box: str) -> str | None:
        """Presses SELECT until the arrow flashes under a box, but for one round at most."""
        for _ in self._rules.boxes:
            if self.display.arrow == box:
                break
            if refusal := self.press("select"):
                return refusal
        return None

    def _throw_all(self, rolls: Sequence[Roll]) -> None:
        for roll in rolls:
            self.hold_just(roll.held)
            self.push_roll(roll.dice)
            self.release_roll()
            self.settle()

    def _record(self) -> None:
        was, before = self.position, self.view
        view = self.view = self._device.view
        display = self.display = self._device.display
        entries, rolls = was.entries, was.rolls
        if view.dice and view.throws > was.throws == len(was.rolls_of(was.turn)):
            held = was.held if was.throws else self._rules.nothing_held
            rolls += (Roll(was.turn, held, view.dice),)
        elif was.dice and not view.dice:
            filled = (box for box in view.scores if box not in before.scores)
            if box := next(filled, was.arrow):
                entries += ((was.dice, box),)
                self.before_last_entry = before
        self.position = Position(
            was.rules, was.seed, entries, view.dice, view.throws, display.held, display.arrow, rolls
        )


def _some_rolls_to(saved: Position, rules: Rules) -> list[Roll]:
    """For an older save, which has only the last throw of the turn under way."""
    if saved.dice is None:
        return []
    earlier = [Roll(saved.turn, rules.nothing_held, saved.dice)] * saved.throws
    if saved.throws > 1 and not all(saved.held):
        earlier[-1] = Roll(saved.turn, saved.held, saved.dice)
    return earlier
