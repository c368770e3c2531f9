"""What a game answers to a step."""

from msgspec.structs import astuple

from yahtzee_oracle.game.steps import Dice, Hold, Message

# What a card may show after any move.
OBSERVATIONS = ("total", "upper_subtotal", "bonuses", "over")


class Reply(Message, frozen=True):
    """Fields that are None are left out on the wire, but for those of a `Display`."""


class Points(Reply, frozen=True):
    points: int


class MoveReply(Reply, frozen=True):
    """The reply to `New`, `Enter`, `Roll` and `Choose`. What is not shown is None."""

    ok: bool
    dice: Dice | None = None
    total: int | None = None
    upper_subtotal: int | None = None
    bonuses: int | None = None
    over: bool | None = None
    reason: str | None = None
    """The message of the ValueError by which a Python target refused."""
    traceback: str | None = None
    place: str | None = None
    """The file and line that raised it."""


class Display(Reply, frozen=True):
    on: bool
    rolling: bool
    counting: bool
    over: bool
    dice: Dice | None
    held: Hold
    arrow: str | None
    scored: tuple[str, ...]
    roll_value: int | None
    upper_subtotal: int
    total: int


class Thrown(Reply, frozen=True):
    """The reply to `Throw`."""

    dice: Dice


class Greeting(Reply, frozen=True):
    """The reply to `Hello`."""

    protocol: int
    name: str
    levels: tuple[str, ...]


REFUSED = MoveReply(ok=False)


def differences(expected: Reply, actual: Reply) -> tuple[str, ...]:
    """The fields in which they differ, among those that both show."""
    if expected == actual:
        return ()
    if type(expected) is MoveReply is type(actual):
        # Most targets leave something out, so this is worth settling quickly.
        if (
            actual.ok == expected.ok
            and actual.total in (expected.total, None)
            and actual.dice == expected.dice
            and actual.upper_subtotal in (expected.upper_subtotal, None)
            and actual.bonuses in (expected.bonuses, None)
            and actual.over in (expected.over, None)
        ):
            return ()
        pairs = zip(expected.__struct_fields__, astuple(expected), astuple(actual), strict=True)
        return tuple(name for name, *both in pairs if both[0] != both[1] and None not in both)
    pairs = zip(expected.__struct_fields__, astuple(expected), astuple(actual), strict=True)
    return tuple(name for name, ours, theirs in pairs if ours != theirs)
