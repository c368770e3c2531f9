"""Answers each request by calling the target."""

from __future__ import annotations

import json
from types import MemberDescriptorType
from typing import Any

from .calling import Calls
from .crashes import TEXT_LIMIT, Crashes
from .files import UserFiles
from .loading import find, import_source
from .tracing import Tracer

PROTOCOL = 1
OBSERVATIONS = ("total", "upper_subtotal", "bonuses", "over")
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_ABSENT = object()
_LIST_LIMIT = 10


class Host:
    _calls: Calls

    def __init__(self, source: str, name: str, files: UserFiles) -> None:
        self._source, self._name, self._files = source, name, files
        self._crashes = Crashes(files)
        self._tracer: Tracer | None = None
        self._game: Any = None
        self._computed: set[str] = set()

    def answer(self, request: dict[str, Any]) -> str:
        """The reply, as a line."""
        op = request["op"]
        try:
            if op == "score" and len(request) == 3:
                # Nearly all the requests of a check come this way.
                points = self._calls.score(request["dice"], request["box"])
                if type(points) is int:
                    return f'{{"points":{points}}}\n'
                return _encode({"points": _plain(points)}) + "\n"
            return _encode(self.reply(request)) + "\n"
        except BaseException as error:
            return _encode(self._crashes.crash(error, op)) + "\n"

    def reply(self, request: dict[str, Any]) -> dict[str, object]:
        """Raises whatever the target raises, but for a refusal."""
        op = request["op"]
        if op == "hello":
            return self._load()
        if op == "throw":
            return {"dice": _plain(self._calls.throw())}
        if op == "trace":
            return self._trace(request["steps"])
        more = {}
        if request.get("throw") is not None:
            self._calls.require_throw(op)
            more["throw"] = request["throw"]
        if op == "score":
            return {"points": _plain(self._calls.score(request["dice"], request["box"], **more))}
        if op == "new":
            self._game = None
            self._game = self._calls.game_class()
            return self._observe({"ok": True})
        return self._observe(self._move(op, request, more))

    def _load(self) -> dict[str, object]:
        module = import_source(self._source)
        if file := getattr(module, "__file__", None):
            self._files.include(file)
        self._calls = Calls(find(module, self._name, self._source), self._name)
        game_class = self._calls.game_class
        # An AttributeError from one of these is the target's fault, not a missing observation.
        self._computed = {
            key
            for key in OBSERVATIONS
            if not isinstance(getattr(game_class, key, None), (MemberDescriptorType, type(None)))
        }
        return {"protocol": PROTOCOL, "levels": self._calls.levels}

    def _trace(self, steps: list[dict[str, Any]]) -> dict[str, object]:
        """Answers the steps, and returns the last one's reply with the lines that it ran."""
        self._tracer = self._tracer or Tracer(self._files)
        for step in steps[:-1]:
            self.answer(step)
        with self._tracer.recording():
            reply = self.answer(steps[-1])
        return {"reply": json.loads(reply), **self._tracer.as_json()}

    def _move(self, op: str, request: dict[str, Any], more: dict[str, int]) -> dict[str, object]:
        game = self._game
        try:
            if op == "enter":
                result = self._calls.enter(game, request["dice"], request["box"], **more)
            elif op == "choose":
                result = game.choose(request["box"])
            else:
                result = game.roll(request["hold"], request["faces"])
        except ValueError as error:
            return self._crashes.refusal(error)
        # NumPy has a False of its own.
        if result is False or (type(result).__module__ == "numpy" and _plain(result) is False):
            return {"ok": False}
        return {"ok": True, "dice": _observed(game.dice)} if op == "roll" else {"ok": True}

    def _observe(self, reply: dict[str, object]) -> dict[str, object]:
        game = self._game
        for key in OBSERVATIONS:
            value = getattr(game, key) if key in self._computed else getattr(game, key, _ABSENT)
            if value is not _ABSENT:
                reply[key] = value if type(value) is int else _observed(value)
        return reply


def _observed(value: Any) -> object:
    return _plain(value() if callable(value) else value)


def _plain(value: Any, nested: bool = False) -> object:
    """The value as JSON can carry it. What has no such form becomes the name of its type."""
    if type(value) is int or type(value) is bool or value is None:
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int):
        return value if isinstance(value, bool) else int(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(value)
    if isinstance(value, str):
        return value[:TEXT_LIMIT]
    if isinstance(value, (list, tuple)) and not nested:
        return [item if type(item) is int else _plain(item, True) for item in value[:_LIST_LIMIT]]
    return f"<{type(value).__name__} object>"
