"""Stops a program's code when it waits for a player, starts to play or does not end."""

from __future__ import annotations

import ast
import atexit
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_UNLIMITED = 1 << 62
_STEPS_A_SECOND = 200_000
_IDLE_SECONDS = 0.002
"""Less CPU time than this in a second is waiting. A busy machine gives far more."""


class Stopped(BaseException):
    """We stopped the program's code. It is no `Exception`, so that no handler takes it for one."""


class Waiting(Stopped):
    """It called `input()`, and no answer was left."""


class Endless(Stopped):
    """It used up its steps."""


class Overdue(Endless):
    """It took far more time than its steps would."""


class Blocked(Stopped):
    """It waited for a lock, a thread or a timer."""


class _Meter:
    """Work is counted in steps, not timed, so that a busy machine finds the same binding."""

    left = _UNLIMITED
    used = 0
    has_alarm = False
    depth = 0


meter = _Meter()


def step(cost: int = 1) -> None:
    meter.left -= cost
    if meter.left < 0:
        raise Endless("it did not end")


@contextmanager
def at_most(steps: int) -> Iterator[None]:
    """Raises `Endless` after so many steps, or after far more CPU time than they would take."""
    outer, meter.left = meter.left, steps
    outer_alarm = _alarm(0.5 + steps / _STEPS_A_SECOND)
    meter.depth += 1
    try:
        yield
    finally:
        meter.depth -= 1
        _alarm(outer_alarm)
        meter.used += steps - meter.left
        meter.left = outer


def stop_blocked_calls() -> None:
    """From now on, code within `at_most` gets `Blocked` once it has been idle for a second."""
    last = time.process_time()

    def look(*_: object) -> None:
        nonlocal last
        before, last = last, time.process_time()
        if meter.depth and last - before < _IDLE_SECONDS:
            raise Blocked("it waits for something that does not come")

    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, look)
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
        # As Python ends it drops the handler, and the signal would then kill it.
        atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)


def _alarm(seconds: float) -> float:
    """Catches what takes no steps, such as one huge power. Gives the time that was left."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return 0
    if not meter.has_alarm:
        meter.has_alarm = True
        signal.signal(signal.SIGVTALRM, _ring)
    return signal.setitimer(signal.ITIMER_VIRTUAL, seconds)[0]


def _ring(*_: object) -> None:
    raise Overdue("it did not end")


class Stoppable(ast.NodeTransformer):
    """Makes each loop count its steps, and keeps a bare `except:` from catching `Stopped`.

    A constructor goes on past the errors in `__tolerated__`, which is empty as a rule.
    """

    def visit_For(self, loop: ast.For | ast.While, hook: str = "__step__") -> ast.AST:
        self.generic_visit(loop)
        loop.body.insert(0, parsed_at(f"{hook}()", loop.body[0]))
        return loop

    def visit_While(self, loop: ast.While) -> ast.AST:
        return self.visit_For(loop, "__while__")

    def visit_FunctionDef(self, function: ast.FunctionDef) -> ast.AST:
        self.generic_visit(function)
        for at, statement in enumerate(function.body if function.name == "__init__" else []):
            guard: Any = parsed_at("try: pass\nexcept __tolerated__: pass", statement)
            guard.body, function.body[at] = [statement], guard
        return function

    def visit_ExceptHandler(self, handler: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(handler)
        if handler.type is None or getattr(handler.type, "id", "") == "BaseException":
            handler.body.insert(0, parsed_at("__pass_on__()", handler.body[0]))
        return handler


def pass_on() -> None:
    error = sys.exc_info()[1]
    if isinstance(error, Stopped):
        raise error


def parsed_at(text: str, beside: ast.AST) -> ast.stmt:
    """A statement of ours, which tracebacks show at the place of one of the program's."""
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, beside)
    return statement
