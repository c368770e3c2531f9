"""What a loaded program gets for `input`, `random`, `time` and `os`."""

from __future__ import annotations

import os
import random
import re
import subprocess
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from types import ModuleType
from typing import Any

from yahtzee_oracle.adapters.supplying import SIDES, Supply
from yahtzee_oracle.programs.limits import Stopped, Waiting, step


class Playing(Stopped):
    """It began to play where it should only set itself up."""


class _Supply:
    def __init__(self) -> None:
        self.faces: deque[int] = deque()
        self.answers: deque[str] = deque()
        self.draws = 0
        self.may_draw = True
        self.unanswered: object = None
        """Where the program last waited for an answer in vain."""


supply = _Supply()


class _OwnGenerators(Supply):
    """Rigs NumPy's generators and each `random.Random`, for as long as rigged faces are left."""

    may_get_numpy = False  # It is slow to load, and is wrapped when the program imports it.

    def __init__(self) -> None:
        super().__init__(self._take, SIDES)

    def faces_among(self, options: Any) -> Any:
        return super().faces_among(options) if supply.faces else None

    def _take(self) -> int:
        return supply.faces.popleft() if supply.faces else random.randrange(self.sides) + 1


def prepare_generators() -> None:
    """Lets `rig` reach each `random.Random`, and the NumPy generators that are made from now on."""
    generators = _OwnGenerators()  # Making any supply wraps the generators.
    Supply.current = Supply.current or generators


def rig(dice: Iterable[int]) -> None:
    """The next dice that a loaded program throws, with `random` or NumPy, show these faces."""
    supply.faces = deque(dice)
    if not Supply.current:
        prepare_generators()


def answer(*lines: object) -> None:
    """The next calls of `input()` in a loaded program get these lines."""
    supply.answers = deque(map(str, lines))


def until_input(call: Callable[[], object]) -> None:
    """Runs code that scores and then goes on to the next turn, until it waits for the player."""
    with suppress(Waiting):
        call()


def typed(prompt: object = "") -> str:
    if not supply.answers:
        frame = sys._getframe(1)
        callers = (each for each, _ in traceback.walk_stack(frame) if "__step__" in each.f_builtins)
        supply.unanswered = tuple((each.f_code, each.f_lineno) for each in islice(callers, 2))
        raise Waiting("it waits for `input()`")
    return supply.answers.popleft()


def _pick(options: Sequence[Any]) -> Any:
    """Counts from the lowest option, so that `randint(0, 5) + 1` shows the face too."""
    face = supply.faces.popleft()
    if isinstance(options, range):
        return options.start + face - 1
    return options[(face - 1) % len(options)]


_RIGGED: dict[str, Callable[..., Any]] = {
    "randint": lambda a, b: _pick(range(a, b + 1)),
    "randrange": lambda *limits: _pick(range(*limits)),
    "choice": _pick,
    "choices": lambda population, *_, k=1, **__: [_pick(population) for _ in range(k)],
    "sample": lambda population, k: [_pick(population) for _ in range(k)],
}


def _drawing(name: str) -> Callable[..., Any]:
    rigged = _RIGGED.get(name)

    def draw(*arguments: Any, **keywords: Any) -> Any:
        if not supply.may_draw and not (rigged and supply.faces):
            raise Playing("it starts to play")
        step(10)
        if rigged and supply.faces:
            return rigged(*arguments, **keywords)
        drawn = getattr(random, name)(*arguments, **keywords)
        played = Supply.current if name == "sample" and arguments else None
        if played and (faces := played.faces_among(arguments[0])):
            drawn = [faces[played.next_face() - 1] for _ in drawn]
        supply.draws += len(drawn) if name in ("choices", "sample") else 1
        return drawn

    return draw


def _unless_clearing(name: str) -> Callable[..., Any]:
    def start(command: object, *arguments: Any, **keywords: Any) -> Any:
        is_clearing = re.search(r"\b(clear|cls|reset)\W*$", str(command))
        return 0 if is_clearing else getattr(subprocess, name)(command, *arguments, **keywords)

    return start


def _with(module: ModuleType, **changes: object) -> ModuleType:
    changed = ModuleType(module.__name__)
    vars(changed).update(vars(module), **changes)
    return changed


REPLACED = {
    "random": _with(random, **{name: _drawing(name) for name in (*_RIGGED, "random", "uniform")}),
    "time": _with(time, sleep=lambda seconds: None),
    # Games clear the screen this way, even while they score. No command is run.
    "os": _with(os, system=lambda command: 1),
    "subprocess": _with(subprocess, call=_unless_clearing("call"), run=_unless_clearing("run")),
}
