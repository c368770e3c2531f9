"""Puts a responder behind the protocol. Whatever a line holds, it gets exactly one reply."""

import json
from collections.abc import Mapping, Sequence
from io import BufferedIOBase
from typing import Any, Protocol

from msgspec.json import encode

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.oracle import answer
from yahtzee_oracle.game.replies import Greeting, Reply
from yahtzee_oracle.game.steps import DEVICE_STEPS, STEPS_OF_LEVEL, Step, Throw
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.requests import (
    DICE_LEVEL,
    LINE_LIMIT,
    PROTOCOL,
    BadRequest,
    Vocabulary,
    is_hello,
    show,
    step_from,
)


class Responder(Protocol):
    """One side of a game. It starts as after `New` and `Reset`.

    `Enter`, `Roll` and `Choose` act on the same card, and the device is a game of its own.
    """

    @property
    def name(self) -> str:
        """What the reply to `hello` calls it."""

    @property
    def levels(self) -> Sequence[str]: ...

    @property
    def vocabulary(self) -> Vocabulary: ...

    def answer(self, step: Step) -> Reply:
        """Answers a step of one of its levels."""


class OracleResponder:
    def __init__(self, machine: Machine) -> None:
        self.name = f"yahtzee-spec oracle ({machine.spec.name})"
        self.levels = [str(level) for level in (Level.SCORE, *machine.spec.levels)]
        self.vocabulary = Vocabulary.of(machine.spec)
        self._machine = machine
        self._positions = {False: machine.start, True: machine.start}

    def answer(self, step: Step) -> Reply:
        on_device = isinstance(step, DEVICE_STEPS)
        reply, self._positions[on_device] = answer(self._machine, self._positions[on_device], step)
        return reply


def parse_line(line: bytes) -> Any:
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
    vocabulary = responder.vocabulary
    levels = [level for level in Level if str(level) in responder.levels]
    offered = {kind for level in levels for kind in STEPS_OF_LEVEL[level]}
    offered |= {Throw} if DICE_LEVEL in responder.levels else set()

    def reply_to(line: bytes) -> bytes:
        try:
            request = parse_line(line)
            if is_hello(request):
                return encode(_greeting(request, responder, rules))
            step = step_from(request, vocabulary)
            if type(step) in offered:
                return encode(responder.answer(step))
            raise BadRequest(
                f"`{step.op}` belongs to a level that is not served under `{rules}`. "
                f"The levels are: {', '.join(responder.levels)}."
            )
        except BadRequest as error:
            return json.dumps({"error": str(error)}, separators=(",", ":")).encode()

    unfinished = b""
    while chunk := source.read1(LINE_LIMIT):
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        # An endless line is kept only far enough to be refused.
        unfinished = unfinished[: LINE_LIMIT + 1]
        sink.write(b"".join(reply_to(line) + b"\n" for line in lines))
        sink.flush()
    if unfinished:
        sink.write(reply_to(unfinished) + b"\n")
        sink.flush()


def _greeting(hello: Mapping[str, Any], responder: Responder, rules: str) -> Greeting:
    version = hello.get("protocol", PROTOCOL)
    if version != PROTOCOL or isinstance(version, bool):
        raise BadRequest(f"This server speaks protocol {PROTOCOL}, not {show(version)}.")
    if hello.get("rules", rules) != rules:
        raise BadRequest(
            f"This server plays `{rules}`, not {show(hello['rules'])}. "
            "Start it with `--rules` to pick another rule set."
        )
    name = responder.name.encode(errors="replace").decode()
    return Greeting(PROTOCOL, name, tuple(responder.levels))
