"""Plays a console program by what it prints and what is typed.

The program runs in a thread, which stops whenever it wants a line or a die. It and its caller
take turns, so they never run at once.
"""

from __future__ import annotations

import io
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable
from functools import cache
from types import CodeType
from typing import Any

from yahtzee_oracle.adapters.supplying import Supply

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_NUMBER = re.compile(r"(?:(?<!\d)-)?\d+")
_SCREEN_COMMANDS = {"cls", "clear", "pause"}
_PRINTS_LIMIT = 100_000
_TRIES_TO_STOP = 50
_system = os.system


class _Stop(BaseException):
    """Unwinds a program that is no longer needed."""


class Console:
    """Starts a program, given as a file or a function, and ends the one that was started before.

    After each call the program has ended, or waits for a line, or waits for dice.
    """

    _latest: Console | None = None

    def __init__(self, program: str | os.PathLike[str] | Callable[[], object], sides: int = 6):
        if Console._latest:
            Console._latest._stop()
        Console._latest = self
        self.wants_dice = False
        """Whether it is in the middle of a throw, and waits for `supply`."""
        self.ended = False
        self.variables: dict[str, Any] = {}
        """A file's global variables, for what the program knows and does not print."""
        self._screens = [""]
        self._prints: list[str] = []
        self._line = ""
        self._faces: list[int] = []
        self._supply = Supply(self._next_face, sides)
        self._error: BaseException | None = None
        self._stops = 0
        self._its_turn, self._our_turn = threading.Lock(), threading.Lock()
        self._its_turn.acquire()
        self._our_turn.acquire()
        self._file = None if callable(program) else _ProgramFile(program)
        start = program if callable(program) else self._run_file
        threading.Thread(target=self._run, args=(start,), daemon=True).start()
        self._resume()

    @property
    def wants_line(self) -> bool:
        """Whether it waits for `type`."""
        return not (self.ended or self.wants_dice)

    @property
    def screen(self) -> str:
        """What it has printed since the last line was typed, without colours."""
        return self._screens[-1]

    def type(self, *lines: object) -> str:
        """Types each line and presses Enter. Returns `screen`."""
        for line in lines:
            if not self.wants_line:
                raise RuntimeError(f"Cannot type {str(line)!r}. {self._describe()}")
            self._line = f"{line}\n"
            self._screens.append("")
            self._resume()
        return self.screen

    def supply(self, faces: Iterable[int]) -> str:
        """Lets it throw these dice. Any that it does not draw are dropped. Returns `screen`."""
        if not self.wants_dice:
            hint = self._supply.explain_other_draw() if self._supply.other_draw else ""
            raise RuntimeError(f"Cannot supply dice. {self._describe()} {hint}".strip())
        self._faces = list(faces)[::-1]
        self._resume()
        self._faces.clear()
        return self.screen

    def numbers(self, pattern: str) -> list[int]:
        """The numbers in the latest printed text that a regular expression matches, if any does.

        If the expression has groups, only they are read.
        """
        for screen in reversed(self._screens):
            if matches := re.findall(pattern, screen):
                text = matches[-1] if isinstance(matches[-1], str) else " ".join(matches[-1])
                return list(map(int, _NUMBER.findall(text)))
        return []

    def number(self, pattern: str, default: int | None = None) -> int:
        """The first of `numbers`, or else `default`."""
        if numbers := self.numbers(pattern):
            return numbers[0]
        if default is None:
            raise RuntimeError(f"No number matches {pattern!r}. {self._describe()}")
        return default

    def _describe(self) -> str:
        state = "has ended" if self.ended else "waits for a line"
        state = "waits for dice" if self.wants_dice else state
        return f"The program {state}, after printing {self.screen[-150:]!r}."

    def _resume(self) -> None:
        """Lets the program run until it next waits."""
        outside = (sys.stdin, sys.stdout, time.sleep, os.system, Supply.current)
        inside: Any = (_TERMINAL, _TERMINAL, _no_sleep, _no_screen_commands, self._supply)
        sys.stdin, sys.stdout, time.sleep, os.system, Supply.current = inside
        try:
            self._its_turn.release()
            self._our_turn.acquire()
        finally:
            sys.stdin, sys.stdout, time.sleep, os.system, Supply.current = outside
        self._screens[-1] += _COLOURS.sub("", "".join(self._prints))
        self._prints.clear()
        error, self._error = self._error, None
        if error and not self._stops:
            # Under its own type, a ValueError would be taken for a refusal.
            crash = RuntimeError(f"The program crashed with {type(error).__name__}: {error}")
            raise crash.with_traceback(error.__traceback__)

    def _stop(self) -> None:
        if not self.ended:
            self._stops = 1
            self._resume()
            self.ended, self.wants_dice = True, False
        if self._file:
            self._file.forget_its_modules()

    # The rest runs in the program's thread.

    def _run(self, start: Callable[[], object]) -> None:
        self._its_turn.acquire()
        try:
            start()
        except SystemExit:
            pass
        except BaseException as error:
            self._error = error
        self.ended = True
        self._our_turn.release()

    def _run_file(self) -> None:
        assert self._file
        self.variables.update(__name__="__main__", __file__=self._file.path)
        exec(_compiled(self._file.path), self.variables)

    def _wait(self) -> None:
        self._obey_stop()
        self._our_turn.release()
        self._its_turn.acquire()
        self._obey_stop()

    def _obey_stop(self) -> None:
        if self._stops > _TRIES_TO_STOP:
            # A bare `except:` in a loop swallows every try, so the thread is left asleep.
            self._our_turn.release()
            threading.Event().wait()
        if self._stops:
            self._stops += 1
            raise _Stop

    def _next_face(self) -> int:
        while not self._faces:
            self.wants_dice = True
            self._wait()
            self.wants_dice = False
        return self._faces.pop()

    def _print(self, text: str) -> None:
        if self._stops:
            self._obey_stop()
        if len(self._prints) < _PRINTS_LIMIT:
            self._prints.append(text)


class _Terminal(io.TextIOBase):
    """Standard input and output in one. A module may keep it, so it serves every program."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        assert Console._latest
        Console._latest._print(text)
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        assert Console._latest
        Console._latest._wait()
        return Console._latest._line

    def reconfigure(self, **_: object) -> None:
        """Programs call it to set an encoding, and text needs none."""

    def close(self) -> None:
        """`exit()` closes standard input, which the next game still needs."""


_TERMINAL = _Terminal()


def _no_sleep(seconds: float) -> None:
    """Nobody is watching."""


def _no_screen_commands(command: str) -> int:
    return 0 if command.strip().lower() in _SCREEN_COMMANDS else _system(command)


class _ProgramFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(path)
        self._folder = os.path.dirname(self.path)
        self._modules_before = set(sys.modules)
        if self._folder not in sys.path:
            sys.path.insert(0, self._folder)

    def forget_its_modules(self) -> None:
        """The next game imports the program's other files again, and so gets fresh variables."""
        for name in sys.modules.keys() - self._modules_before:
            file = getattr(sys.modules[name], "__file__", None) or ""
            if file.startswith(os.path.join(self._folder, name.partition(".")[0])):
                del sys.modules[name]


@cache
def _compiled(path: str) -> CodeType:
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)
