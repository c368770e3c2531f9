"""What a player can do: one type for each request of the protocol."""

from typing import Any, TypeAlias

from msgspec import Struct, to_builtins

from yahtzee_oracle.language.tree import Level

Dice: TypeAlias = tuple[int, ...]
Hold: TypeAlias = tuple[bool, ...]


class Message(Struct, frozen=True, omit_defaults=True, gc=False):
    """A step or a reply."""

    def as_json(self) -> dict[str, Any]:
        fields = to_builtins(self).items()
        return {key: list(value) if type(value) is tuple else value for key, value in fields}


class Step(Message, frozen=True, tag_field="op", tag=str.lower):
    """On the wire, `op` is the name of the class in lower case."""

    @property
    def op(self) -> str:
        return type(self).__name__.lower()


class Hello(Step, frozen=True):
    protocol: int
    rules: str
    dice: int | None = None
    faces: int | None = None


class Score(Step, frozen=True):
    """Asks what the dice earn in a box of an empty card."""

    dice: Dice
    box: str
    throw: int | None = None
    """The throw on which they are scored, where that matters. None is the last."""


class New(Step, frozen=True):
    """Starts a game with an empty card."""


class Enter(Step, frozen=True):
    """A whole turn, also called an entry: these dice fill this box."""

    dice: Dice
    box: str
    throw: int | None = None


class Roll(Step, frozen=True):
    """Each die that is not held shows its entry of `faces`."""

    hold: Hold
    faces: Dice


class Choose(Step, frozen=True):
    """The dice on the table fill this box."""

    box: str


class Throw(Step, frozen=True):
    """Asks a target for dice from its own generator."""


class Reset(Step, frozen=True):
    """Gives the device new batteries."""


class Press(Step, frozen=True):
    button: str
    faces: Dice | None = None


class Down(Step, frozen=True):
    button: str
    faces: Dice


class Up(Step, frozen=True):
    button: str


class Tick(Step, frozen=True):
    """One step of the device's time."""


class Settle(Step, frozen=True):
    """Ticks until nothing moves."""


# For decoding stored steps.
AnyStep: TypeAlias = Score | New | Enter | Roll | Choose | Reset | Press | Down | Up | Tick | Settle

NEW, RESET, TICK, SETTLE, UP = New(), Reset(), Tick(), Settle(), Up("roll")
ON, NEW_GAME, SELECT, ENTER = map(Press, ("on", "new_game", "select", "enter"))

STEPS_OF_LEVEL: dict[Level, tuple[type[Step], ...]] = {
    Level.SCORE: (Score,),
    Level.CARD: (New, Enter),
    Level.GAME: (New, Roll, Choose),
    Level.DEVICE: (Reset, Press, Down, Up, Tick, Settle),
}
DEVICE_STEPS = STEPS_OF_LEVEL[Level.DEVICE]


def hold_button(die: int) -> Press:
    """The HOLD button of a die, counting from 1."""
    return Press(f"hold{die}")


def box_of(step: Step) -> str | None:
    return step.box if isinstance(step, Score | Enter | Choose) else None
