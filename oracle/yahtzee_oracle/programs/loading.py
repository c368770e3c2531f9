"""Runs a program's files one statement at a time, leaving out those that play the game."""

from __future__ import annotations
import __future__

import ast
import builtins
import inspect
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from yahtzee_oracle.programs import stand_ins
from yahtzee_oracle.programs.excerpts import Excerpt, surroundings
from yahtzee_oracle.programs.guards import Forbidden, harmless
from yahtzee_oracle.programs.limits import Stoppable, Stopped, at_most, meter, pass_on, step
from yahtzee_oracle.programs.playing import FirstTurn, in_order, script_of
from yahtzee_oracle.programs.setting_up import DEFINING, may_set_up_players, set_up_statements
from yahtzee_oracle.programs.snapshot import Snapshot
from yahtzee_oracle.programs.stand_ins import StandIn
from yahtzee_oracle.programs.supplying import (
    REPLACED,
    Playing,
    answer,
    prepare_generators,
    supply,
    typed,
)

_STEPS_TO_DEFINE = 1_000_000
_STEPS_TO_ACT = 100_000
_STEPS_TO_OPEN = 500
_STEPS_IN_ALL = 4_000_000


class Program:
    """The Python files under a folder. Their `print` shows nothing, and their windows stay shut."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(os.path.abspath(folder))
        self.modules: dict[Path, ModuleType] = {}
        self.trees: dict[Path, ast.Module] = {}
        self.stand_ins: set[str] = set()
        self.skipped: list[tuple[Path, int, BaseException]] = []
        """The file and line of each statement that did not run to its end, and why."""
        self._may_stand_in = True
        self._imported: dict[object, Any] = {}
        self._excerpts: dict[tuple[str, int, int, bool], Excerpt] = {}
        self._scripts: dict[Path, CodeType] = {}
        self._snapshot = Snapshot([])
        self._start = meter.used
        self._builtins: dict[str, object] = {
            **vars(builtins),
            "__import__": self._import,
            "__step__": step,
            "__while__": step,
            "__tolerated__": (),
            "__pass_on__": pass_on,
            "input": typed,
            "print": _print,
            "open": _open,
            "exit": sys.exit,
            "quit": sys.exit,
        }

    def load(self, file: str) -> Any:
        """The module in this file, with its functions, classes and global variables."""
        path = self.folder / file
        if not path.is_file():
            raise FileNotFoundError(f"There is no file {path}.")
        self.count_steps()
        with harmless(), _inside(path.parent), redirect_stdout(io.StringIO()):
            module = self._module(path)
        # `int` is the quickest thing to call that does nothing.
        self._builtins.update(__step__=int, __while__=int)
        self._snapshot = Snapshot(self.modules.values())
        return module

    def count_steps(self) -> None:
        """Lets `at_most` stop the program's loops, as it does while they load."""
        self._builtins.update(__step__=step, __while__=step)

    def lines(self, file: str, first: int, last: int, *, throws: bool = False) -> Excerpt:
        """These lines of a loaded file, as a function from some variables to those they change.

        With `throws`, they may throw dice, and only the statements that they need run with them.
        """
        key = file, first, last, throws
        if key not in self._excerpts:
            path = self.folder / file
            around = surroundings(ast.parse(path.read_bytes()), first, last)
            around = around.for_a_throw() if throws else around
            self._excerpts[key] = Excerpt(self.modules[path], around)
        return self._excerpts[key]

    def play(
        self, file: str, dice: Sequence[int], *answers: object, then: str | None = None
    ) -> dict[str, Any]:
        """The variables of a loaded game, after it has thrown these dice and got these answers."""
        turn = FirstTurn(dice, in_order(answers), len(answers), then)
        self.reset()
        self.start_game(self.folder / file, turn)
        return turn.variables()

    def start_game(self, path: Path, turn: FirstTurn) -> None:
        """Runs a loaded file as the main program."""
        if path not in self._scripts:
            self._scripts[path] = script_of(self.modules[path], ast.parse(path.read_bytes()))
        modules = [self.modules[path], *self.modules.values()]
        with harmless(), _inside(path.parent):
            turn.run(self._scripts[path], modules, self._builtins)

    def unstarted(self, kind: type, *arguments: object) -> Any:
        """A new object, made without those statements of its constructor that play or fail."""
        usual = {name: self._builtins[name] for name in ("__while__", "__tolerated__")}
        self._builtins.update(__while__=_refuse_to_play, __tolerated__=(Exception, Stopped))
        if inspect.isabstract(kind):
            kind.__abstractmethods__ = frozenset()  # type: ignore[attr-defined]
        try:
            return kind(*arguments)
        finally:
            self._builtins.update(usual)

    def reset(self) -> None:
        """Puts every global variable back as it was after loading."""
        self._snapshot.restore()

    def has_changed(self) -> bool:
        """Whether `reset` has anything to do."""
        return self._snapshot.is_stale()

    def _module(self, path: Path) -> ModuleType:
        """The module for a file, or for a folder that is imported as a package."""
        if path.is_dir():
            path /= "__init__.py"
        if path in self.modules:
            return self.modules[path]
        text = path.read_bytes() if path.exists() else b""
        self.trees[path] = ast.parse(text, str(path))
        module = ModuleType(f"_program{len(sys.modules)}_{path.stem}")
        vars(module).update(__file__=str(path), __builtins__=self._builtins)
        self.modules[path] = sys.modules[module.__name__] = module
        tree = Stoppable().visit(ast.parse(text))
        outer = self._may_stand_in, supply.may_draw
        for statement in set_up_statements(tree.body, vars(module)):
            # Without a stand-in first, since the program may have its own way to do without.
            for self._may_stand_in in (False, True)[not isinstance(statement, ast.Try) :]:
                error = self._run_statement(statement, path)
                if not error:
                    break
            if error:
                self.skipped.append((path, statement.lineno, error))
        self._may_stand_in, supply.may_draw = outer
        return module

    def _run_statement(self, statement: ast.stmt, path: Path) -> BaseException | None:
        supply.may_draw = defines = isinstance(statement, DEFINING)
        # "How many players?" and "Your name?" may stand before what the scoring needs.
        answer(*["1"] * 3 * (defines or may_set_up_players(statement, vars(self.modules[path]))))
        steps = _STEPS_TO_DEFINE if defines else _STEPS_TO_ACT
        spent = meter.used - self._start > _STEPS_IN_ALL
        try:
            flags = __future__.annotations.compiler_flag * _postpones_annotations(self.trees[path])
            code = compile(ast.Module([statement], []), str(path), "exec", flags, dont_inherit=True)
            with at_most(1000 if spent else steps):
                exec(code, vars(self.modules[path]))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error.with_traceback(None)
        finally:
            answer()
        return None

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        # An import inside a function runs again for each roll.
        key = name, (globals or {}).get("__file__"), tuple(fromlist or ()), level
        if key not in self._imported:
            self._imported[key] = self._find_import(name, globals, fromlist, level)
        return self._imported[key]

    def _find_import(self, name: str, globals: Any, fromlist: Sequence[str], level: int) -> Any:
        importer = Path((globals or {}).get("__file__", self.folder / "_"))
        parts = name.split(".") if name else []
        if home := self._home(parts, importer, level):
            chain = [self._module(home)] if level else []
            for part in parts:
                found = _find(home, part)
                if not found:
                    raise ModuleNotFoundError(f"No module named {name!r}", name=name)
                chain.append(self._module(found))
                if len(chain) > 1:
                    setattr(chain[-2], part, chain[-1])
                home /= part
            for part in fromlist or ():
                if not hasattr(chain[-1], part) and (found := _find(home, part)):
                    setattr(chain[-1], part, self._module(found))
            return chain[-1] if fromlist else chain[0]
        if parts[0] in REPLACED and (len(parts) == 1 or not fromlist):
            return REPLACED[parts[0]]
        if parts[0] not in stand_ins.ALWAYS:
            try:
                module = builtins.__import__(name, None, None, fromlist)
                if parts[0] == "numpy":
                    prepare_generators()
                return module
            except ImportError:
                if not self._may_stand_in:
                    raise
        self.stand_ins.add(parts[0])
        stand_in = StandIn(parts[0])
        if "*" in (fromlist or ()):
            vars(stand_in)["__all__"] = sorted(_undefined(self.trees[importer]) - set(globals))
        return stand_in

    def _home(self, parts: list[str], importer: Path, level: int) -> Path | None:
        """The folder in which an import of the program's own code starts."""
        if level:
            return importer.parents[level - 1]
        near = [folder for folder in importer.parents if folder.is_relative_to(self.folder)]
        for folder in (*near, self.folder / "src"):
            found = _find(folder, parts[0])
            if found and found != importer and (found.is_file() or any(found.rglob("*.py"))):
                return folder
        is_top_package = parts[0] == self.folder.name and (self.folder / "__init__.py").exists()
        return self.folder.parent if is_top_package else None


def _refuse_to_play() -> None:
    raise Playing("it starts to play")


def _find(folder: Path, name: str) -> Path | None:
    package, file = folder / name, folder / f"{name}.py"
    if (package / "__init__.py").exists():
        return package
    return file if file.is_file() else package if package.is_dir() else None


def _postpones_annotations(tree: ast.Module) -> bool:
    return any(getattr(statement, "module", "") == "__future__" for statement in tree.body[:3])


def _undefined(tree: ast.Module) -> set[str]:
    """The names that only `from MODULE import *` can have given."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names if name.id[:2] != "__"} - stored - set(vars(builtins))


def _open(file: Any, *arguments: Any, **options: Any) -> Any:
    if isinstance(file, int):
        # A guessed number would be taken for one of our own pipes, and close it.
        raise Forbidden(
            f"it tries to open the file descriptor {file}, which a check does not allow"
        )
    step(_STEPS_TO_OPEN)
    return open(file, *arguments, **options)


def _print(*values: Any, file: Any = None, **options: Any) -> None:
    if file not in (None, sys.stdout, sys.stderr):
        print(*values, file=file, **options)


@contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """Programs open their data files by relative paths."""
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)
