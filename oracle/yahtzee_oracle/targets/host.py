"""A process that speaks the protocol for a Python function or class: `host.py SOURCE NAME`.

It keeps the protocol's pipes on descriptors of its own, out of the target's reach. A crash is the
reply `{"error": cause, "fix": ..., "traceback": ...}`.
"""

import faulthandler
import importlib
import inspect
import io
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from types import MemberDescriptorType, ModuleType
from typing import Any

from yahtzee_oracle.errors import did_you_mean
from yahtzee_oracle.protocol.lines import answer_lines, encode
from yahtzee_oracle.protocol.messages import OBSERVATIONS, PROTOCOL, Reply, Request

_decode = json.JSONDecoder().raw_decode
_ABSENT = object()
_TEXT_LIMIT = 300
_LIST_LIMIT = 10
_TRACEBACK_LIMIT = 4000
_FRAMES = 12
_WHAT_A_TARGET_IS = (
    "A target is a function `(dice, box) -> int`, or a class with `enter(dice, box)` "
    "or with `roll(hold, faces)`, `choose(box)` and `dice`."
)


class Unusable(Exception):
    """Its two arguments are the cause and the fix."""


class Host:
    def __init__(self, source: str, name: str) -> None:
        self._source, self._name = source, name
        self._target: Any = None
        self._game: Any = None
        self._computed: set[str] = set()

    def answer(self, line: bytes) -> str:
        request = _decode(line.decode())[0]
        try:
            if request["op"] == "score":
                points = _plain(self._target(request["dice"], request["box"]))
                return f'{{"points":{points if type(points) is int else encode(points)}}}'
            return encode(self._load() if request["op"] == "hello" else self._play(request))
        except Unusable as error:
            cause, fix = error.args
            return encode({"error": cause, "fix": fix, "traceback": ""})
        except BaseException as error:
            return encode(_crash(error, request["op"]))

    def _load(self) -> Reply:
        self._target = _find(_import(self._source), self._name, self._source)
        levels = _levels(self._target, self._name)
        # An AttributeError from one of these is the target's fault, not a missing observation.
        self._computed = {
            key
            for key in OBSERVATIONS
            if not isinstance(getattr(self._target, key, None), MemberDescriptorType | None)
        }
        return {"protocol": PROTOCOL, "levels": levels}

    def _play(self, request: Request) -> Reply:
        op, game = request["op"], self._game
        if op == "new":
            self._game = None
            self._game = game = self._target()
            reply: Reply = {"ok": True}
        elif op == "enter":
            reply = _attempt(game.enter, request["dice"], request["box"])
        elif op == "choose":
            reply = _attempt(game.choose, request["box"])
        else:
            reply = _attempt(game.roll, request["hold"], request["faces"])
            if reply["ok"]:
                reply["dice"] = _observed(game.dice)
        for key in OBSERVATIONS:
            value = getattr(game, key) if key in self._computed else getattr(game, key, _ABSENT)
            if value is not _ABSENT:
                reply[key] = value if type(value) is int else _observed(value)
        return reply


def _attempt(move: Callable[..., object], *arguments: object) -> Reply:
    try:
        result = move(*arguments)
    except ValueError as error:
        # Worth showing, since a slip such as `list.index` raises it too.
        return {"ok": False, "reason": f"{type(error).__name__}: {error}"[:_TEXT_LIMIT]}
    # NumPy has a False of its own.
    refused = result is False or (type(result).__module__ == "numpy" and _plain(result) is False)
    return {"ok": not refused}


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
        return value[:_TEXT_LIMIT]
    if isinstance(value, list | tuple) and not nested:
        return [item if type(item) is int else _plain(item, True) for item in value[:_LIST_LIMIT]]
    return f"<{type(value).__name__} object>"


def _import(source: str) -> ModuleType:
    sys.argv = [source]
    if source.endswith(".py") or os.sep in source:
        return _import_file(source)
    sys.path.insert(0, os.getcwd())
    try:
        return importlib.import_module(source)
    except ModuleNotFoundError as error:
        if not f"{source}.".startswith(f"{error.name}."):
            raise
        raise Unusable(
            f"There is no module `{error.name}`, installed or in the current folder.",
            "For a file, write `path/to/file.py:NAME`. For another language, `-- COMMAND`.",
        ) from None


def _import_file(source: str) -> ModuleType:
    if not os.path.isfile(source):
        raise Unusable(f"There is no file `{source}`.", "Give its path from the current folder.")
    path = os.path.abspath(source)
    folder, file_name = os.path.split(path)
    sys.path.insert(0, folder)
    name = os.path.splitext(file_name)[0]
    while name in sys.modules:
        name += "_"
    loader = SourceFileLoader(name, path)
    spec = spec_from_loader(name, loader)
    assert spec
    sys.modules[name] = module = module_from_spec(spec)
    loader.exec_module(module)
    return module


def _find(module: ModuleType, name: str, source: str) -> Any:
    found: Any = module
    for part in name.split("."):
        owner, found = found, getattr(found, part, _ABSENT)
        if found is _ABSENT:
            names = [key for key in dir(owner) if key[0] != "_" and callable(getattr(owner, key))]
            listing = f"It has: {', '.join(names[:20])}." if names else _WHAT_A_TARGET_IS
            raise Unusable(f"`{source}` has no `{name}`.", did_you_mean(part, names) or listing)
    return found


def _levels(target: Any, name: str) -> list[str]:
    if not callable(target):
        raise Unusable(f"`{name}` is neither a function nor a class.", _WHAT_A_TARGET_IS)
    if not isinstance(target, type):
        if not _takes(target, 2):
            raise Unusable(f"`{name}` cannot be called as `{name}(dice, box)`.", _WHAT_A_TARGET_IS)
        return ["score"]
    methods = {"card": ["enter"], "game": ["roll", "choose"]}
    levels = [
        level
        for level, needed in methods.items()
        if all(callable(getattr(target, method, None)) for method in needed)
    ]
    if not levels:
        raise Unusable(f"The class `{name}` lacks the methods of every level.", _WHAT_A_TARGET_IS)
    if not _takes(target, 0):
        raise Unusable(
            f"The class `{name}` cannot be called without arguments.",
            "Give its parameters defaults, or name a subclass that supplies them.",
        )
    return levels


def _takes(target: Callable[..., object], count: int) -> bool:
    try:
        signature = inspect.signature(target, follow_wrapped=False)
    except (TypeError, ValueError):
        return True  # Compiled code may not say.
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True


def _crash(error: BaseException, op: str) -> Reply:
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    theirs = [
        frame
        for frame in report.stack
        if frame.filename not in (__file__, importlib.__file__)
        and not frame.filename.startswith("<frozen ")
    ]
    report.stack = traceback.StackSummary.from_list(theirs[-_FRAMES:])
    text = "".join(report.format()).rstrip()[-_TRACEBACK_LIMIT:]
    cause, fix = f"It raised {type(error).__name__}.", ""
    if isinstance(error, SystemExit | EOFError):
        exited = isinstance(error, SystemExit)
        cause = "It called `exit()`." if exited else "It waited for `input()`, and there is none."
        fix = "Keep the rules apart from the code that talks to the player."
        if op == "hello":
            fix = 'Put the code that runs the program under `if __name__ == "__main__":`.'
    elif isinstance(error, ImportError) and "relative import" in text:
        fix = "Name it as `package.module:NAME`, from the folder that holds the package."
    elif isinstance(error, ModuleNotFoundError):
        fix = f"Install what it imports for this Python: {sys.executable}"
    elif op == "score":
        fix = "Return 0 for dice that do not qualify. Any exception here is a crash."
    elif op != "hello":
        fix = "Only a move may refuse, by returning False or raising ValueError. This is a crash."
    return {"error": cause, "fix": fix, "traceback": text}


class _NoInput(io.StringIO):
    def close(self) -> None:
        """`exit()` closes standard input. Reading it would then raise ValueError, a refusal."""


def main(source: str, name: str) -> None:
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        sys.stdin = _NoInput()
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A failure to encode what it prints would be a ValueError too.
            sys.stdout.reconfigure(errors="replace")
        sys.dont_write_bytecode = True
        stderr = os.dup(2)
        faulthandler.enable(stderr, all_threads=False)
        faulthandler.register(signal.SIGUSR1, stderr, all_threads=False)
        answer_lines(Host(source, name).answer, requests, replies)


if __name__ == "__main__":
    main(*sys.argv[1:])
