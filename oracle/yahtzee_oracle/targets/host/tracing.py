"""Records which lines of the user's code a request runs."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .files import UserFiles

_MOST_EVENTS = 200_000
# The reply is one line, of bounded length.
_MOST_LINES = 1500


class _Endless(BaseException):
    """Ends a request that has run too many lines, so that those lines can still be reported."""


class Tracer:
    def __init__(self, files: UserFiles) -> None:
        self._files = files
        self._is_own: dict[str, bool] = {}
        self._ran: dict[tuple[str, int], int | None] = {}
        self._events = 0
        # A console program runs in a thread, which starts before the request of interest.
        threading.settrace(self._call)

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._ran, self._events = {}, 0
        sys.settrace(self._call)
        try:
            yield
        finally:
            sys.settrace(None)

    def as_json(self) -> dict[str, object]:
        """`lines` has a place in `files`, a line, and any number that the line returned.

        They come in the order of their first run.
        """
        ran = list(self._ran)[-_MOST_LINES:]
        files = sorted({file for file, _ in ran})
        return {
            "files": [self._files.original(file) for file in files],
            "lines": [[files.index(file), line, self._ran[file, line]] for file, line in ran],
        }

    def _call(self, frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        file = frame.f_code.co_filename
        if file not in self._is_own:
            self._is_own[file] = self._files.is_own(file)
        return self._line if self._is_own[file] else None

    def _line(self, frame: FrameType, event: str, value: object) -> Callable[..., Any]:
        if event == "return" and type(value) is int and abs(value) < 1 << 53:
            self._ran[frame.f_code.co_filename, frame.f_lineno] = value
        elif event == "line":
            self._ran.setdefault((frame.f_code.co_filename, frame.f_lineno))
            self._events += 1
            if self._events > _MOST_EVENTS:
                raise _Endless
        return self._line
