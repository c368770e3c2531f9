"""Starts a console game as its author would, and plays its first turn with given dice."""

from __future__ import annotations

import ast
import io
import random
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple, Union

from yahtzee_oracle.adapters.supplying import SIDES, Supply
from yahtzee_oracle.programs.limits import Stoppable, Stopped, Waiting

_MOST_FOLLOW_UPS = 3
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
Site = frozenset[tuple[str, int]]
"""Where a question is asked: the file and line of each call that is under way."""
Typed = Union[str, re.Pattern[str]]
"""An answer, or a pattern that finds it in what the game has just printed."""
_COLOURS = re.compile(r"\x1b\[[0-9;]*m|<\S+\.StandIn object at \w+>")
"""A terminal's codes, and the stand-ins for a library that gives them."""


class Prompt(NamedTuple):
    site: Site
    asker: tuple[str, int]
    """The file and line of the `input()` itself."""
    shown: str
    """All that was printed since the last answer, and the question."""
    drawn: int
    """How many dice were thrown since the last answer."""


class _TurnOver(Stopped):
    """The game throws again after the last answer."""


class _Screen(io.StringIO):
    def write(self, text: object, /) -> int:
        return super().write(str(text))  # It may be a stand-in for a colour.


class _AnyDie(Supply):
    """Takes a range that is one too short or too long for a die, too."""

    may_get_numpy = False  # The program's imports have run, and NumPy is slow to load.

    def faces_among(self, options: Any) -> Any:
        if isinstance(options, range) and abs(len(options) - self.sides) == 1:
            first = 1 if options.start or len(options) > self.sides else 0
            return range(first, first + self.sides)
        is_plain = isinstance(options, range) and len(options) == self.sides and options.step > 0
        return options if is_plain else super().faces_among(options)


class FirstTurn:
    """A game from its start. Every throw shows the same dice, and `reply` answers the questions.

    It ends when `reply` gives `None`, or at the first throw after `length` answers. Until that
    throw, a new question such as "Are you sure?" is answered with `then`.
    """

    def __init__(
        self,
        dice: Sequence[int],
        reply: Callable[[FirstTurn], str | None],
        length: int,
        then: str | None = None,
        sides: int = SIDES,
    ) -> None:
        self.prompts: list[Prompt] = []
        self.answers: list[str] = []
        self.is_stuck = False
        """Whether `then` did not get it past a new question."""
        self._dice, self._reply, self._length = dice, reply, length
        self._then, self._sides = then, sides
        self._shown = _Screen()
        self._drawn = 0
        self._frames: list[FrameType] = []
        self._modules: list[ModuleType] = []

    @property
    def is_waiting(self) -> bool:
        return len(self.prompts) > len(self.answers)

    def run(self, script: CodeType, modules: list[ModuleType], builtins: dict[str, Any]) -> None:
        """Runs the script in the first of the modules."""
        self._modules, scope = modules, vars(modules[0])
        usual = {name: builtins[name] for name in ("input", "print")}
        name, chance, supply = scope["__name__"], random.getstate(), Supply.current
        builtins.update(input=self._input, print=self._print)
        scope["__name__"], Supply.current = "__main__", _AnyDie(self._next_face, self._sides)
        random.seed(0)  # The same player must begin each time.
        try:
            with suppress(_TurnOver, Waiting, SystemExit), redirect_stdout(self._shown):
                exec(script, scope)
        except Exception:
            if len(self.answers) <= self._length:
                raise
            self.is_stuck = True  # The question wanted something else than `then`.
        finally:
            builtins.update(usual)
            scope["__name__"], Supply.current = name, supply
            random.setstate(chance)

    def variables(self) -> dict[str, Any]:
        """The globals and the locals, as they are now, of the code that asked for the last answer.

        The outermost come first, since they live longest. A local variable whose name an outer one
        has taken is under `FUNCTION.NAME`, even if both are one object, as the outer may move on.
        """
        main, *others = map(vars, self._modules)
        found = dict(main)
        for frame in reversed(self._frames):
            for name, value in frame.f_locals.items():
                key = f"{frame.f_code.co_name}.{name}" if name in found else name
                found.setdefault(key, value)
        for scope in others:
            found |= {name: value for name, value in scope.items() if name not in found}
        return found

    def _next_face(self) -> int:
        if len(self.answers) >= self._length:
            raise _TurnOver
        self._drawn += 1
        return self._dice[(self._drawn - 1) % len(self._dice)]

    def _print(self, *values: object, sep: Any = None, end: Any = None, **_: object) -> None:
        text = (" " if sep is None else sep).join(map(str, values))
        self._shown.write(text + ("\n" if end is None else end))

    def _input(self, question: object = "") -> str:
        frames, outermost = [], FirstTurn.run.__code__
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code is not outermost:
            if "__step__" in frame.f_builtins:
                frames.append(frame)
            frame = frame.f_back
        calls = [(frame.f_code.co_filename, frame.f_lineno) for frame in frames]
        site = frozenset(calls)
        shown = _COLOURS.sub("", self._shown.getvalue() + str(question))
        self.prompts.append(Prompt(site, calls[0], shown, self._drawn))
        self._shown.seek(0)
        self._shown.truncate()
        self._drawn = 0
        if len(self.answers) < self._length:
            self._frames, answer = frames, self._reply(self)
        else:
            answer = self._follow_up(site)
        if answer is None:
            raise Waiting("it waits for `input()`")
        self.answers.append(answer)
        return answer

    def _follow_up(self, site: Site) -> str | None:
        follow_ups = len(self.answers) - self._length
        # A function that asks again by calling itself has more calls under way.
        is_known = any(site >= each.site for each in self.prompts[: self._length])
        if is_known or follow_ups == _MOST_FOLLOW_UPS or self._then is None:
            self.is_stuck = bool(follow_ups) or not is_known
            return None
        return self._then


def text_to_type(answer: object, shown: str) -> str | None:
    if isinstance(answer, re.Pattern):
        return next(map(str, answer.findall(shown)), None)
    return str(answer)


def in_order(answers: Sequence[object]) -> Callable[[FirstTurn], str | None]:
    def reply(turn: FirstTurn) -> str | None:
        return text_to_type(answers[len(turn.answers)], turn.prompts[-1].shown)

    return reply


def script_of(module: ModuleType, tree: ast.Module) -> CodeType:
    """A file's statements, without the imports and definitions that loading has seen to."""
    acting = [each for each in tree.body if not isinstance(each, _DEFINITIONS)]
    names = (node for each in acting for node in ast.walk(each) if isinstance(node, ast.Name))
    kept = vars(module).keys() - {name.id for name in names if isinstance(name.ctx, ast.Store)}
    body = [
        each
        for each in tree.body
        if not isinstance(each, (ast.Import, ast.ImportFrom))
        if not (isinstance(each, _DEFINITIONS) and each.name in kept)
    ]
    script = Stoppable().visit(ast.Module(body, []))
    return compile(script, str(module.__file__), "exec", dont_inherit=True)
