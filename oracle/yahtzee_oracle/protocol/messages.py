"""Version 1 of the protocol: its names, and what makes a request well formed."""

import json
from collections.abc import Callable, Collection
from typing import Any

from yahtzee_oracle.errors import InputError, did_you_mean

Request = dict[str, Any]
Reply = dict[str, Any]

PROTOCOL = 1
LEVELS = ("score", "card", "game", "device")
OBSERVATIONS = ("total", "upper_subtotal", "bonuses", "over")
DISPLAY_KEYS = (
    *("on", "rolling", "counting", "over", "dice", "held"),
    *("arrow", "scored", "roll_value", "upper_subtotal", "total"),
)
BUTTONS = ("on", "new_game", "roll", "hold1", "hold2", "hold3", "hold4", "hold5", "select", "enter")
LEVEL_OPS = {
    "score": ("score",),
    "card": ("new", "enter"),
    "game": ("new", "roll", "choose"),
    "device": ("reset", "press", "down", "up", "tick", "settle"),
}
ON_DEVICE = frozenset(LEVEL_OPS["device"])
# Each op, with the keys that it needs. A push of the button `roll` needs `faces` as well.
OP_KEYS: dict[str, tuple[str, ...]] = {
    "hello": (),
    "score": ("dice", "box"),
    "new": (),
    "enter": ("dice", "box"),
    "roll": ("hold", "faces"),
    "choose": ("box",),
    "reset": (),
    "press": ("button",),
    "down": ("button",),
    "up": ("button",),
    "tick": (),
    "settle": (),
}
DICE_COUNT = 5
FACES = frozenset(range(1, 7))


class BadRequest(InputError):
    """A request that is not well formed. An illegal move is well formed, and is refused instead."""


def show(value: object, limit: int = 120) -> str:
    """A value as it stands on the wire, cut to a length that suits a message."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=repr)
    text = text.encode(errors="backslashreplace").decode()
    return text if len(text) <= limit else text[:limit] + "..."


def is_dice(value: Any) -> bool:
    return _is_row_of(value, int) and FACES.issuperset(value)


def is_holds(value: Any) -> bool:
    return _is_row_of(value, bool)


def _is_row_of(value: Any, kind: type) -> bool:
    return type(value) is list and len(value) == DICE_COUNT and set(map(type, value)) == {kind}


_ROWS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "dice": (is_dice, "five whole numbers from 1 to 6, such as [1,2,3,3,4]"),
    "faces": (is_dice, "five whole numbers from 1 to 6, such as [1,2,3,3,4]"),
    "hold": (is_holds, "five booleans, such as [true,false,false,false,false]"),
}


def validate_request(request: object, boxes: Collection[str]) -> Request:
    """Returns `request` if it is well formed for a rule set with these boxes, else raises."""
    if not isinstance(request, dict):
        raise BadRequest(f'A request is a JSON object such as {{"op":"new"}}, not {show(request)}.')
    op = _name(request, "op", OP_KEYS)
    for key in OP_KEYS[op]:
        if key == "box":
            _name(request, key, boxes)
        elif key == "button":
            button = _name(request, key, BUTTONS if op == "press" else ("roll",))
            if button == "roll" and op != "up":
                _row(request, "faces")
        else:
            _row(request, key)
    return request


def _name(request: Request, key: str, known: Collection[str]) -> str:
    name = request.get(key)
    if isinstance(name, str) and name in known:
        return name
    mistake = f"`{key}` cannot be {show(name)}." if key in request else f"`{key}` is missing."
    nearest = did_you_mean(name[:100], known) if isinstance(name, str) else ""
    raise BadRequest(f"{mistake} {nearest or 'Use one of: ' + ', '.join(known) + '.'}")


def _row(request: Request, key: str) -> None:
    fits, wanted = _ROWS[key]
    if key not in request:
        raise BadRequest(f"`{key}` is missing. It is a list of {wanted}.")
    if not fits(request[key]):
        raise BadRequest(f"`{key}` must be a list of {wanted}, not {show(request[key])}.")
