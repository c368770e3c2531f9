"""Where a game stands, in the plain values that a save holds, and the way back to a device."""

from dataclasses import dataclass
from typing import Any, Self

from yahtzee_ref.device import HOLD_BUTTONS, NOTHING_HELD, Device
from yahtzee_ref.engine.boxes import BOXES
from yahtzee_ref.engine.dice import THROWS_PER_TURN, Dice, as_dice

Entry = tuple[Dice, str]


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

    @classmethod
    def from_json(cls, document: dict[str, Any], rules: str) -> Self:
        """Raises KeyError, TypeError or ValueError unless a game of `rules` can stand so."""
        if document["rules"] != rules or type(document["seed"]) is not int:
            raise ValueError("not a game of these rules")
        position = cls(
            rules,
            document["seed"],
            entries=tuple((as_dice(dice, "dice"), box) for dice, box in document["entries"]),
            dice=None if document["dice"] is None else as_dice(document["dice"], "dice"),
            throws=range(THROWS_PER_TURN + 1).index(document["throws"]),
            held=tuple(document["held"]),
            arrow=document["arrow"],
        )
        if position.after(position.device(), position.entries) != position:
            raise ValueError("no game reaches this position")
        return position

    def after(self, device: Device, entries: tuple[Entry, ...]) -> "Position":
        """The position of the same game, now that it has moved on to this device and entries."""
        game, display = device.game, device.display
        return Position(
            self.rules, self.seed, entries, game.dice, game.throws, display.held, display.arrow
        )

    def device(self) -> Device:
        """A device at rest in this position, brought there by its buttons."""
        device = Device(self.rules)
        device.press("on")
        device.press("new_game")
        for dice, box in self.entries:
            _throw(device, dice)
            select(device, box)
            device.press("enter")
            device.settle()
        for throw in range(1, self.throws + 1):
            _throw(device, self.dice)
            if throw == min(self.throws, THROWS_PER_TURN - 1):
                for button, held in zip(HOLD_BUTTONS, self.held, strict=True):
                    if held:
                        device.press(button)
        if self.arrow is not None:
            select(device, self.arrow)
        return device


def select(device: Device, box: str) -> None:
    """Presses SELECT until the arrow flashes under a box."""
    for _ in BOXES:
        device.press("select")
        if device.display.arrow == box and box is not None:
            return
    raise ValueError(f"the arrow does not stop under {box!r}")


def _throw(device: Device, dice: Dice | None) -> None:
    device.press("roll", dice)
    device.settle()
