"""Describes an exception from the target: where it was raised, and what to do about it."""

from __future__ import annotations

import sys
import traceback

from .files import UserFiles, is_machinery

TEXT_LIMIT = 300
_TRACEBACK_LIMIT = 4000
_FRAMES = 12
_REMEMBERED = 1000


class Unusable(Exception):
    """The target cannot be used in this way. The two arguments are the cause and the fix."""


class Crashes:
    def __init__(self, files: UserFiles) -> None:
        self._files = files
        # Formatting a traceback takes a hundred times as long as a move, and most recur.
        self._known: dict[object, dict[str, str]] = {}

    def refusal(self, error: ValueError) -> dict[str, object]:
        # Worth showing, since a slip such as `list.index` raises ValueError too.
        return {"ok": False, "reason": _summary(error), **self._locate(error)}

    def crash(self, error: BaseException, op: str) -> dict[str, object]:
        if isinstance(error, Unusable):
            cause, fix = error.args
            return {"error": cause, "fix": fix, "traceback": "", "place": ""}
        cause, fix = _advise(error, op)
        if isinstance(error, NotImplementedError):  # Its place says more than a traceback.
            return {"error": cause, "fix": fix, **self._locate(error), "traceback": ""}
        return {"error": cause, "fix": fix, **self._locate(error)}

    def _locate(self, error: BaseException) -> dict[str, str]:
        path = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        key = (_summary(error), *((code.co_filename, line) for code, line in path[-2 * _FRAMES :]))
        if key not in self._known:
            if len(self._known) == _REMEMBERED:
                self._known.clear()
            self._known[key] = self._format(error)
        return self._known[key]

    def _format(self, error: BaseException) -> dict[str, str]:
        report = traceback.TracebackException.from_exception(error, lookup_lines=False)
        frames = [frame for frame in report.stack if not is_machinery(frame.filename)]
        own = [frame for frame in frames if self._files.is_own(frame.filename)] or frames
        # What leads up to the user's code, such as a binding's adapter, is of no help to them.
        frames = frames[frames.index(own[0]) :] if own else []
        for frame in frames:
            frame.filename = self._files.original(frame.filename)
        report.stack = traceback.StackSummary.from_list(frames[-_FRAMES:])
        return {
            "traceback": "".join(report.format()).rstrip()[-_TRACEBACK_LIMIT:],
            "place": f"{own[-1].filename}:{own[-1].lineno}" if own else "",
        }


def _summary(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"[:TEXT_LIMIT]
    except Exception:  # Its `__str__` is the user's code too.
        return type(error).__name__


def _advise(error: BaseException, op: str) -> tuple[str, str]:
    cause, fix = f"It raised {type(error).__name__}.", ""
    if isinstance(error, (SystemExit, EOFError)):
        exited = isinstance(error, SystemExit)
        cause = "It called `exit()`." if exited else "It waited for `input()`, and there is none."
        fix = "Keep the rules apart from the code that talks to the player."
        if op == "hello":
            fix = 'Put the code that runs the program under `if __name__ == "__main__":`.'
    elif isinstance(error, ImportError) and "relative import" in _summary(error):
        fix = "Name it as `package.module:NAME`, from the folder that holds the package."
    elif isinstance(error, ModuleNotFoundError):
        fix = (
            f"Install what it imports for this Python: {sys.executable}\n"
            "Or name your project's own Python, with `--python PATH`."
        )
    elif isinstance(error, NotImplementedError):
        cause = f"It raised {_summary(error).rstrip(': .')}."
        fix = "This code is not written yet."
    elif op == "score":
        fix = "Return 0 for dice that do not qualify. Any exception here is a crash."
    elif op not in ("hello", "throw"):
        fix = "Only a move may refuse, by returning False or raising ValueError. This is a crash."
    return cause, fix
