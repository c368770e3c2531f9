"""The loaded program, and a place to run pieces of Python text against it."""

from __future__ import annotations

import builtins
import keyword
import re
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from yahtzee_oracle import programs
from yahtzee_oracle.programs.limits import Blocked, Overdue, Stopped, at_most, meter
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search.question import Question
from yahtzee_oracle.targets.binding.search.source import Source
from yahtzee_oracle.targets.binding.search.versions import Versions

FAILED: Any = object()
RESET = "program.reset()"
_STEPS_A_CALL = 20_000
_COST_OF_A_CALL = 100
_COST_OF_AN_ALARM = 300_000
_MOST_SECONDS = 30
_DEADLINE = time.monotonic() + 40
"""By the clock. On a busy machine, the search must still answer before it is stopped."""
_MOST_STEPS_TO_LOAD_TWICE = 200_000
_BUDGET = 6_000_000
_ADAPTER_NAMES = (
    "dice",
    "box",
    "program",
    "result",
    "score",
    "throw",
    "target",
    "self",
    "Card",
    "card",
    "earned",
    "die",
    "face",
    "place",
    "allowed",
    "remembering",
    "variables",
)


@cache
def _compiled(lines: tuple[str, ...]) -> CodeType:
    return compile("\n".join(lines), "<binding>", "exec")


class Workbench:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.program = program = programs.Program(question.folder)
        self.unreadable: list[tuple[str, Exception]] = []
        for file in question.files:
            try:
                program.load(file)
            except (SyntaxError, ValueError, OSError, RecursionError) as error:
                self.unreadable.append((file, error))
        program.count_steps()
        self.loaded = {path: dict(vars(module)) for path, module in program.modules.items()}
        """Each file's globals after loading. The modules themselves have what a trial left."""
        self.source = Source(program)
        self.versions = Versions(program.trees, self.source)
        self.scope: dict[str, Any] = {name: getattr(programs, name) for name in programs.__all__}
        self.scope.update(dict.fromkeys(_ADAPTER_NAMES), program=program)
        self.scope.update(re=re, Counter=Counter, SimpleNamespace=SimpleNamespace)
        self.modules: dict[str, ModuleType] = {}
        self.alias: dict[Path, str] = {}
        for path, module in program.modules.items():
            if path.exists():
                name = re.sub(r"\W|^(?=\d)", "_", path.stem, flags=re.ASCII)
                name = path.parent.name if name == "__init__" else name
                name = name if name.isidentifier() else "package"
                while name in self.scope or keyword.iskeyword(name) or hasattr(builtins, name):
                    name += "_py"
                self.scope[name] = self.modules[name] = module
                self.alias[path] = name
        self._reserved = set(self.scope) | set(keyword.kwlist) | set(vars(builtins))
        self._reserved -= {"card", "die"}
        self._own = {module.__name__: name for name, module in self.modules.items()}
        self._start = meter.used
        self.descending = False
        """The search sorts the dice, as some games do before they score. This says which way."""

    @property
    def exhausted(self) -> bool:
        return meter.used - self._start > _BUDGET or self.is_overdue

    @property
    def is_overdue(self) -> bool:
        return time.process_time() > _MOST_SECONDS or time.monotonic() > _DEADLINE

    def loaded_again(self) -> Workbench | None:
        """A second copy of the program, unless it is so heavy that two might not fit."""
        if self._start > _MOST_STEPS_TO_LOAD_TWICE:
            return None
        copy = Workbench(self.question)
        self._start = meter.used
        return copy

    def extend_budget(self) -> None:
        """Leaves a last stage of the search some work to do, whatever the others have used."""
        self._start = max(self._start, meter.used - _BUDGET // 2)

    def variable(self, wanted: str) -> str:
        return f"the_{wanted}" if wanted in self._reserved else wanted

    def is_dice(self, name: str) -> bool:
        """Whether a variable seems to hold dice, by its name or by what is put in it."""
        return self.question.suggests(name, "dice") or name in self.source.thrown

    def is_grand_total(self, name: str) -> bool:
        return self.question.suggests(name, "whole") and not self.question.suggests(name, "part")

    def is_own(self, thing: object) -> bool:
        """Whether the program defines this class or function."""
        return getattr(thing, "__module__", None) in self._own

    @cached_property
    def classes(self) -> list[tuple[str, type]]:
        return [
            (f"{alias}.{name}", value)
            for alias, module in self.modules.items()
            for name, value in vars(module).items()
            if isinstance(value, type) and value.__module__ == module.__name__
        ]

    @cached_property
    def data(self) -> list[tuple[str, str, Any]]:
        """Each global variable that is no code: its module's name, its own name, its value."""
        return [
            (alias, name, value)
            for path, alias in self.alias.items()
            for name, value in self.loaded[path].items()
            if not (name.startswith("__") or callable(value) or isinstance(value, ModuleType))
        ]

    def text_of(self, value: object) -> str | None:
        """Python text for a simple value."""
        if isinstance(value, Enum):
            kind = type(value)
            known = self.is_own(kind) and "<" not in kind.__qualname__
            return (
                f"{self._own[kind.__module__]}.{kind.__qualname__}.{value.name}" if known else None
            )
        return repr(value) if type(value) in (int, str) else None

    def start(self, dice: Sequence[int], box: object = None, in_order: bool = True) -> None:
        """Begins a trial, as if the program had just been loaded."""
        self.program.reset()
        supply.faces.clear()
        supply.answers.clear()
        supply.unanswered = None
        self.scope["dice"] = sorted(dice, reverse=self.descending) if in_order else list(dice)
        self.scope["box"] = box

    def run(self, lines: tuple[str, ...]) -> BaseException | None:
        """Runs statements, and gives what they raised."""
        return self.attempt(lambda: exec(_compiled(lines), self.scope))

    def attempt(self, call: Callable[[], object]) -> BaseException | None:
        """Calls into the program, for a bounded time, and gives what that raised."""
        meter.used += _COST_OF_A_CALL
        try:
            with at_most(_STEPS_A_CALL):
                call()
        except BaseException as error:
            meter.used += _COST_OF_AN_ALARM * isinstance(error, (Overdue, Blocked))
            return error
        return None

    def value(self, lines: Sequence[str], dice: Sequence[int] | None = None) -> Any:
        """The last line's value after the others have run, or `FAILED`."""
        self.start(dice or self.question.rolls[0])
        return self.then(lines)

    def then(self, lines: Sequence[str]) -> Any:
        """Like `value`, within the trial that is under way."""
        return FAILED if self.run((*lines[:-1], f"result = {lines[-1]}")) else self.scope["result"]

    @contextmanager
    def wary(self) -> Iterator[None]:
        """Even a look at an object may run the program's code. The search outlives its errors."""
        try:
            yield
        except (Exception, Stopped) as error:
            if not self.raised(error) and not isinstance(error, (Stopped, RecursionError)):
                raise

    def raised(self, error: BaseException) -> bool:
        """Whether the program's own code was running when it was raised."""
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
        return any(file.startswith(str(self.program.folder)) for file in files)

    def changes_globals(self, lines: Sequence[str]) -> bool:
        """Whether one call could affect the next."""
        for dice in self.question.rolls[: self.question.samples]:
            self.start(dice)
            self.run(tuple(lines))
            if self.program.has_changed():
                return True
        return False

    def file_name(self, file: Path | str) -> str:
        return str(Path(file).relative_to(self.program.folder))

    def place(self, file: Path | str, line: int) -> str:
        return f"{self.file_name(file)}:{line}"
