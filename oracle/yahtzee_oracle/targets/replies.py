"""Reads a line of a target's output as the reply to a request, or says why it is none."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from yahtzee_oracle.protocol.lines import LINE_LIMIT
from yahtzee_oracle.protocol.messages import (
    DICE_COUNT,
    DISPLAY_KEYS,
    LEVEL_OPS,
    LEVELS,
    OBSERVATIONS,
    PROTOCOL,
    Reply,
    Request,
    is_holds,
    show,
)
from yahtzee_oracle.targets.trouble import Trouble, TroubleKind

ONLY_REPLIES = (
    "Standard output is for replies alone, one line for each request: "
    "print banners and debug text to standard error."
)


class Type(NamedTuple):
    wording: str
    fits: Callable[[Any], bool]


def _is_list_of(value: Any, kind: type) -> bool:
    return type(value) is list and set(map(type, value)) <= {kind}


def _or_null(wanted: Type) -> Type:
    return Type(f"{wanted.wording}, or null", lambda value: value is None or wanted.fits(value))


_NUMBER = Type("a whole number", lambda value: type(value) is int)
_FLAG = Type("true or false", lambda value: type(value) is bool)
_DICE = Type(
    "a list of five whole numbers",
    lambda value: _is_list_of(value, int) and len(value) == DICE_COUNT,
)
_MOVE = {"ok": _FLAG} | dict.fromkeys(OBSERVATIONS, _NUMBER) | {"over": _FLAG}
_DISPLAY = dict.fromkeys(("on", "rolling", "counting", "over"), _FLAG) | {
    "dice": _or_null(_DICE),
    "held": Type("a list of five booleans", is_holds),
    "arrow": _or_null(Type("a box's name", lambda value: type(value) is str)),
    "scored": Type("a list of box names", lambda value: _is_list_of(value, str)),
    "roll_value": _or_null(_NUMBER),
    "upper_subtotal": _NUMBER,
    "total": _NUMBER,
}
_HELLO = {
    "protocol": Type(
        f"{PROTOCOL}, the only version there is",
        lambda value: type(value) is int and value == PROTOCOL,
    ),
    "levels": Type(
        f"a list with at least one of {', '.join(map(show, LEVELS))}",
        lambda value: type(value) is list and any(level in value for level in LEVELS),
    ),
}


class Shape(NamedTuple):
    required: tuple[str, ...]
    types: dict[str, Type]
    example: str


_MOVE_SHAPE = Shape(("ok",), _MOVE, '{"ok":true,"total":0}')
_DISPLAY_SHAPE = Shape(DISPLAY_KEYS, _DISPLAY, f"the whole display: {', '.join(DISPLAY_KEYS)}")
_SHAPES = {
    "hello": Shape(tuple(_HELLO), _HELLO, '{"protocol":1,"name":"my game","levels":["score"]}'),
    "score": Shape(("points",), {"points": _NUMBER}, '{"points":12}'),
    "roll": Shape(("ok", "dice"), _MOVE | {"dice": _DICE}, '{"ok":true,"dice":[1,3,4,5,6]}'),
    **dict.fromkeys(("new", "enter", "choose"), _MOVE_SHAPE),
    **dict.fromkeys(LEVEL_OPS["device"], _DISPLAY_SHAPE),
}
# Before a turn's first throw there are no dice to show, so a refusal's `dice` mean nothing.
_REFUSED_ROLL = _MOVE_SHAPE


def _number(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number


_decode = json.JSONDecoder(parse_float=_number).decode


def read_reply(request: Request, line: bytes, from_host: bool) -> Reply | Trouble:
    """The reply, with every required key present and every known key of the right type."""
    try:
        reply = _decode(line.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        reply = None
    if type(reply) is not dict or len(line) > LINE_LIMIT:
        return _noise(request, line)

    shape = _SHAPES[request["op"]]
    if request["op"] == "roll" and reply.get("ok") is False:
        reply.pop("dice", None)
        shape = _REFUSED_ROLL
    for key in shape.required:
        if key not in reply:
            return _incomplete(request, reply, key, from_host)
    for key, wanted in shape.types.items():
        if key in reply and not wanted.fits(reply[key]):
            return _wrong_type(request, reply, key, from_host)
    return reply


def quote(output: bytes) -> str:
    return show(output[:200].decode(errors="replace").rstrip("\r"), limit=80)


def _noise(request: Request, line: bytes) -> Trouble:
    cause, fix = f"It printed {quote(line)}, which is not a JSON object.", ONLY_REPLIES
    text = line.strip()
    if len(line) > LINE_LIMIT:
        cause = f"It printed an endless line, of more than {LINE_LIMIT} bytes: {quote(line)}."
        fix = "End each reply with a newline, and look for a loop that keeps printing."
    elif not text:
        cause, fix = "It printed an empty line.", "End each reply with exactly one newline."
    elif text == b"{":
        fix = "Print each reply on one line, without indentation."
    elif b"\0" in text or text.decode(errors="ignore").encode() != text:
        fix = "Write replies as UTF-8 text."
    elif text.startswith(b"{"):
        fix = (
            "Write one object a line in strict JSON: keys and strings in double quotes, "
            "and `true`, `false` and `null` in lower case. Debug text goes to standard error."
        )
    return Trouble(TroubleKind.NOISE, request, cause, fix)


def _incomplete(request: Request, reply: Reply, key: str, from_host: bool) -> Trouble:
    op = request["op"]
    if "error" not in reply:
        cause = f"Its reply {show(reply)} has no `{key}`."
        fix = f"Answer `{op}` with one line, like {_SHAPES[op].example}."
        return Trouble(TroubleKind.BAD_REPLY, request, cause, fix)
    if from_host:
        return Trouble(TroubleKind.CRASH, request, reply["error"], reply["fix"], reply["traceback"])
    if op == "hello":
        fix = "Give `--rules` the rule set that it plays."
    else:
        fix = "Answer every request of each level that `hello` lists."
        if "ok" in _SHAPES[op].required:
            fix += ' To refuse a move, reply {"ok":false}.'
    cause = f"It replied with the error {show(reply['error'], limit=400)}."
    return Trouble(TroubleKind.ERROR, request, cause, fix)


def _wrong_type(request: Request, reply: Reply, key: str, from_host: bool) -> Trouble:
    shape, value = _SHAPES[request["op"]], reply[key]
    wanted = shape.types[key].wording
    cause = f"In its reply, `{key}` is {show(value)}, which is the wrong type or value."
    fix = f"Make `{key}` {wanted}."
    if from_host and key == "points":
        cause = f"It returned {value!r}, which is not {wanted}."
        fix = "Return the points as an int on every path, and 0 for dice that do not qualify."
    elif from_host:
        cause = f"Its `{key}` is {value!r}, which is the wrong type."
    if key not in shape.required:
        fix = f"Make `{key}` {wanted}, or leave it out." if key != "total" else fix
    return Trouble(TroubleKind.BAD_REPLY, request, cause, fix)
