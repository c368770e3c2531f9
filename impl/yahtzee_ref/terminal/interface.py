"""What the terminal needs to know of a game. Whoever supplies a `Rules` can have it played."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from yahtzee_ref.device import Display
from yahtzee_ref.engine.dice import Dice


class Bonus(NamedTuple):
    """A part of the total that stands in no box."""

    title: str
    points: int
    times: int | None = None  # how often it was paid, if that is counted


@dataclass(frozen=True)
class GameView:
    """A game at one moment. It moves at the push of a button, while the display may lag."""

    dice: Dice | None
    throws: int
    last_throw: int | None  # of this turn; None if the throws have no end
    offers: Mapping[str, int]  # the boxes that the dice may fill, each with its points
    closed: Mapping[str, str]  # the other open boxes, each with the reason as a sentence
    remark: str  # about these dice
    scores: Mapping[str, int]
    upper_subtotal: int
    bonuses: tuple[Bonus, ...]
    total: int
    over: bool


class Game(Protocol):
    """A game without buttons. A refused move changes nothing, and returns the reason."""

    @property
    def view(self) -> GameView: ...
    def roll(self, held: Sequence[bool], faces: Dice) -> str | None: ...
    def choose(self, box: str) -> str | None: ...


class Device(Protocol):
    """A game with the buttons of `yahtzee_ref.Device`. An ignored one may return the reason."""

    @property
    def view(self) -> GameView: ...
    @property
    def display(self) -> Display: ...
    def press(self, button: str) -> str | None: ...
    def push_roll(self, faces: Dice) -> str | None: ...
    def release_roll(self) -> None: ...
    def tick(self) -> None: ...


@dataclass(frozen=True)
class Rules:
    name: str
    dice_count: int
    face_count: int
    rows: tuple[tuple[str, ...], ...]  # of boxes, in display order
    turns: int | None  # None if a game can end before its card is full
    upper_goal: int | None  # the Sub-Total that earns the first of a view's bonuses
    text: str  # the rules in short
    new_device: Callable[[], Device]
    file: str | None = None  # the path of a player's own rules
    fingerprint: str = ""  # of that file, so that each version of it has its own saves

    @property
    def boxes(self) -> tuple[str, ...]:
        return tuple(box for row in self.rows for box in row)

    @property
    def nothing_held(self) -> tuple[bool, ...]:
        return (False,) * self.dice_count
