"""Reads a line of a target's output as the reply to a request, or says why it is none."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from msgspec import MsgspecError
from msgspec.json import Decoder

from yahtzee_oracle.game.replies import (
    OBSERVATIONS,
    Display,
    Greeting,
    MoveReply,
    Points,
    Reply,
    Thrown,
)
from yahtzee_oracle.game.steps import (
    DEVICE_STEPS,
    Choose,
    Enter,
    Hello,
    New,
    Roll,
    Score,
    Step,
    Throw,
)
from yahtzee_oracle.protocol.requests import LEVELS, LINE_LIMIT, PROTOCOL, in_words, show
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
_LONGEST_NAME = 80


class Shape(NamedTuple):
    reply: type[Reply]
    required: tuple[str, ...]
    types: dict[str, Type]
    example: str


@cache
def _shapes(dice_count: int) -> dict[type[Step], Shape]:
    def one_for_each_die(kind: type, wording: str) -> Type:
        return Type(
            f"a list of {in_words(dice_count)} {wording}",
            lambda value: _is_list_of(value, kind) and len(value) == dice_count,
        )

    dice = one_for_each_die(int, "whole numbers")
    move = {"ok": _FLAG} | dict.fromkeys(OBSERVATIONS, _NUMBER) | {"over": _FLAG}
    display = dict.fromkeys(("on", "rolling", "counting", "over"), _FLAG) | {
        "dice": _or_null(dice),
        "held": one_for_each_die(bool, "booleans"),
        "arrow": _or_null(Type("a box's name", lambda value: type(value) is str)),
        "scored": Type("a list of box names", lambda value: _is_list_of(value, str)),
        "roll_value": _or_null(_NUMBER),
        "upper_subtotal": _NUMBER,
        "total": _NUMBER,
    }
    hello = {
        "protocol": Type(
            f"{PROTOCOL}, the only version there is",
            lambda value: type(value) is int and value == PROTOCOL,
        ),
        "levels": Type(
            f"a list with at least one of {', '.join(map(show, LEVELS))}",
            lambda value: type(value) is list and any(level in value for level in LEVELS),
        ),
    }
    greeting = '{"protocol":1,"name":"my game","levels":["score"]}'
    thrown = f'"dice":{show([1] * dice_count)}'
    whole_display = f"the whole display: {', '.join(display)}"
    return {
        Hello: Shape(Greeting, tuple(hello), hello, greeting),
        Score: Shape(Points, ("points",), {"points": _NUMBER}, '{"points":12}'),
        Roll: Shape(MoveReply, ("ok", "dice"), move | {"dice": dice}, f'{{"ok":true,{thrown}}}'),
        Throw: Shape(Thrown, ("dice",), {"dice": dice}, f"{{{thrown}}}"),
        **dict.fromkeys(
            (New, Enter, Choose), Shape(MoveReply, ("ok",), move, '{"ok":true,"total":0}')
        ),
        **dict.fromkeys(DEVICE_STEPS, Shape(Display, tuple(display), display, whole_display)),
    }


def _number(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number


_QUICK_DECODERS: dict[type[Step], Callable[[bytes], Any]] = {
    Score: Decoder(Points).decode,
    Throw: Decoder(Thrown).decode,
    **dict.fromkeys((New, Enter, Roll, Choose), Decoder(MoveReply).decode),
}
_decode = json.JSONDecoder(parse_float=_number).decode


def read_reply(step: Step, line: bytes, dice_count: int, from_host: bool) -> Reply | Trouble:
    """The reply, if every required key is present and every known key has the right type."""
    if quick := _read_quickly(step, line, dice_count):
        return quick
    try:
        reply = _decode(line.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        reply = None
    if type(reply) is not dict or len(line) > LINE_LIMIT:
        return _noise(line)

    # Before a turn's first throw there are no dice to show, so a refusal's `dice` mean nothing.
    is_refusal = reply.get("ok") is False
    shape = _shapes(dice_count)[Choose if isinstance(step, Roll) and is_refusal else type(step)]
    for key in shape.required:
        if key not in reply:
            return _incomplete(step, shape, reply, key, from_host)
    fields = {key: reply[key] for key in shape.types if key in reply}
    for key, value in fields.items():
        if not shape.types[key].fits(value):
            return _wrong_type(shape, key, value, from_host)
        fields[key] = tuple(value) if type(value) is list else value
    if shape.reply is Greeting:
        name = reply.get("name")
        is_usable = isinstance(name, str) and name.isprintable()
        fields["name"] = str(name).strip()[:_LONGEST_NAME] if is_usable else ""
    elif shape.reply is MoveReply and is_refusal:
        fields |= {
            k: reply[k] for k in ("reason", "traceback", "place") if type(reply.get(k)) is str
        }
    return shape.reply(**fields)


def _read_quickly(step: Step, line: bytes, dice_count: int) -> Reply | None:
    """Nearly every reply is plainly well formed. None leaves the others to the careful reading."""
    decode = _QUICK_DECODERS.get(type(step))
    if decode is None or b"null" in line or len(line) > LINE_LIMIT:
        return None
    try:
        reply: Reply = decode(line)
    except (MsgspecError, ValueError, RecursionError):
        return None
    dice = getattr(reply, "dice", None)
    is_thrown = isinstance(step, Throw) or (isinstance(step, Roll) and getattr(reply, "ok", False))
    return reply if (len(dice or ()) == dice_count if is_thrown else dice is None) else None


def quote(output: bytes) -> str:
    return show(output[:200].decode(errors="replace").rstrip("\r"), limit=80)


def _noise(line: bytes) -> Trouble:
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
    return Trouble(TroubleKind.NOISE, cause, fix)


def _incomplete(
    step: Step, shape: Shape, reply: Mapping[str, Any], key: str, from_host: bool
) -> Trouble:
    if "error" not in reply:
        cause = f"Its reply {show(reply)} has no `{key}`."
        fix = f"Answer `{step.op}` with one line, like {shape.example}."
        return Trouble(TroubleKind.BAD_REPLY, cause, fix, field=key)
    if from_host:
        told = (reply.get(key, "") for key in ("error", "fix", "traceback", "place"))
        return Trouble(TroubleKind.CRASH, *told)
    if isinstance(step, Hello):
        fix = "Give `--rules` the rule set that it plays."
    else:
        fix = "Answer every request of each level that `hello` lists."
        if "ok" in shape.required:
            fix += ' To refuse a move, reply {"ok":false}.'
    cause = f"It replied with the error {show(reply['error'], limit=400)}."
    return Trouble(TroubleKind.ERROR, cause, fix)


def _wrong_type(shape: Shape, key: str, value: object, from_host: bool) -> Trouble:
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
    return Trouble(TroubleKind.BAD_REPLY, cause, fix, field=key)
