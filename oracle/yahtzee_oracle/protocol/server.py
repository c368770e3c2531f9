"""Puts a responder behind the protocol. Whatever a line holds, it gets exactly one reply."""

import json
from collections.abc import Sequence
from io import BufferedIOBase
from typing import Protocol

from yahtzee_oracle.protocol.lines import LINE_LIMIT, answer_lines, encode
from yahtzee_oracle.protocol.messages import (
    LEVEL_OPS,
    PROTOCOL,
    BadRequest,
    Reply,
    Request,
    show,
    validate_request,
)


class Responder(Protocol):
    """One side of a game. It starts as after `new` and `reset`.

    `enter`, `roll` and `choose` act on the same card, and `enter` is refused in mid-turn.
    """

    @property
    def name(self) -> str:
        """What the reply to `hello` calls it."""

    @property
    def levels(self) -> Sequence[str]: ...

    @property
    def boxes(self) -> Sequence[str]: ...

    def answer(self, request: Request) -> Reply:
        """Answers a well-formed request of one of its levels. It is never sent `hello`."""


def parse_line(line: bytes) -> object:
    """The JSON value on a line. Raises `BadRequest` if there is none."""
    if len(line) > LINE_LIMIT:
        raise BadRequest(f"The line is longer than {LINE_LIMIT} bytes. Send one request a line.")
    try:
        return json.loads(line.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError:
        mistake = "is not UTF-8"
    except json.JSONDecodeError as error:
        mistake = f"is not JSON ({error.msg}: column {error.colno})" if line.strip() else "is empty"
    except (ValueError, RecursionError):
        mistake = "holds a number too long, or brackets too deep, to read"
    raise BadRequest(f'The line {mistake}. A request is one JSON object, such as {{"op":"new"}}.')


def serve(responder: Responder, rules: str, source: BufferedIOBase, sink: BufferedIOBase) -> None:
    """Answers until `source` ends. `rules` is the one rule set that a `hello` may name."""
    boxes = dict.fromkeys(responder.boxes)
    offered = {op for level in responder.levels for op in LEVEL_OPS[level]}

    def answer(line: bytes) -> str:
        try:
            request = validate_request(parse_line(line), boxes)
            if request["op"] in offered:
                return encode(responder.answer(request))
            if request["op"] == "hello":
                return encode(_greeting(request, responder, rules))
            raise BadRequest(
                f"`{request['op']}` belongs to a level that is not served under `{rules}`. "
                f"The levels are: {', '.join(responder.levels)}."
            )
        except BadRequest as error:
            return encode({"error": str(error)})

    answer_lines(answer, source, sink)


def _greeting(hello: Request, responder: Responder, rules: str) -> Reply:
    version = hello.get("protocol", PROTOCOL)
    if version != PROTOCOL or isinstance(version, bool):
        raise BadRequest(f"This server speaks protocol {PROTOCOL}, not {show(version)}.")
    if hello.get("rules", rules) != rules:
        raise BadRequest(
            f"This server plays `{rules}`, not {show(hello['rules'])}. "
            "Start it with `--rules` to pick another rule set."
        )
    return {"protocol": PROTOCOL, "name": responder.name, "levels": list(responder.levels)}
