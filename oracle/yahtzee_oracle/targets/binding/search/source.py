"""What a program's text says: who uses whom, with which arguments, and what is never used."""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import CodeType

from yahtzee_oracle.programs import Program

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_HOPS = 3
_ADDING = ("append", "extend", "insert")
_MAKE_NAMES = ("exec", "globals", "vars", "setattr", "install")
"""Calls that define names unseen. The last is `gettext.install`."""
DRAWS = {"randint", "randrange", "choice", "choices", "sample", "random", "integers", "randbelow"}


@dataclass(eq=False)
class Unit:
    """A function, or a statement outside any function."""

    name: str
    file: Path
    node: ast.AST
    owner: str = ""
    """The class that it is in."""
    reads: set[str] = field(default_factory=set)
    """Variables and attributes alike."""
    writes: set[str] = field(default_factory=set)
    """Attributes and global variables that it assigns to, or whose items it assigns to."""
    constants: dict[object, None] = field(default_factory=dict)
    calls: list[ast.Call] = field(default_factory=list)
    nodes: list[ast.AST] = field(default_factory=list)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, _FUNCTIONS)

    @cached_property
    def draws(self) -> bool:
        return any(last_name(call.func) in DRAWS for call in self.calls)

    @property
    def line(self) -> int:
        return int(getattr(self.node, "lineno", 1))

    def is_around(self, line: int) -> bool:
        return self.line <= line <= (getattr(self.node, "end_lineno", 0) or 0)


def last_name(node: ast.AST) -> str:
    """`c` for `a.b.c`, and for `c[0]`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


class Source:
    """Names are matched without regard to scope, so `reach` may find too much."""

    def __init__(self, program: Program) -> None:
        self.units: list[Unit] = []
        self.named: dict[str, list[Unit]] = defaultdict(list)
        self.assigned: dict[str, list[tuple[ast.expr, Unit]]] = defaultdict(list)
        self.appended: dict[str, list[tuple[ast.expr, Unit]]] = defaultdict(list)
        self.call_sites: dict[str, list[tuple[ast.Call, Unit]]] = defaultdict(list)
        self.lists: list[list[str]] = []
        """The texts in each list and dict, which may give the order of the boxes."""
        self._at: dict[tuple[str, int], Unit] = {}
        self._held: dict[str, set[str]] = defaultdict(set)
        """For an attribute that is a table, the names of what is in it."""
        self._reach: dict[Unit, list[Unit]] = {}
        self._program = program
        for file, tree in program.trees.items():
            self._read(tree.body, file, "")
        starts = [
            unit
            for unit in self.units
            if not unit.name or (not unit.owner and getattr(unit.node, "decorator_list", None))
        ]
        self.live = set(self._closure(starts))
        """What the program can come to run, once it is started."""

    @cached_property
    def thrown(self) -> set[str]:
        """The variables that get random numbers, directly or by way of others."""
        found: set[str] = set()
        throwers = set(DRAWS)
        for _ in range(_HOPS):
            for unit in self.units:
                for node in unit.nodes:
                    receivers = [last_name(target) for target in _targets(node)]
                    value = getattr(node, "value", None)
                    if isinstance(node, ast.Call) and last_name(node.func) in _ADDING and node.args:
                        receivers, value = [last_name(node.func.value)], node.args[-1]  # type: ignore[attr-defined]
                    if receivers and _is_thrown(value, throwers, found):
                        found.update(receivers)
                    elif isinstance(node, ast.Return) and _is_thrown(value, throwers, found):
                        throwers.add(unit.name)
        return found

    @cached_property
    def thrown_lists(self) -> set[str]:
        """Those of them that start as a list, such as `[]` or `[0] * 5`."""
        return {
            name
            for name in self.thrown
            for value, _ in self.assigned.get(name, [])
            if isinstance(getattr(value, "left", value), (ast.List, ast.ListComp))
        }

    def says(self, text: str) -> bool:
        """Whether the text is a constant anywhere in the program."""
        return any(text in unit.constants for unit in self.units)

    def never_defines(self, name: str) -> bool:
        """Whether no statement could give the name a value, whichever of them were run."""
        return not (self.may_define_any_name or name in self._defined or hasattr(builtins, name))

    @cached_property
    def may_define_any_name(self) -> bool:
        """Whether it has ways to define a name that its text does not show."""
        errors = (error for _, _, error in self._program.skipped)
        # An `import *` inside another statement may not have run.
        imported = (n.name for unit in self.units for n in unit.nodes if isinstance(n, ast.alias))
        calls = (call for name in _MAKE_NAMES for call, _ in self.call_sites.get(name, []))
        return (
            any(isinstance(each, (SyntaxError, ImportError)) for each in errors)
            or "*" in imported
            or any(list(map(last_name, call.args[:1])) != ["self"] for call in calls)
        )

    @cached_property
    def _defined(self) -> set[str]:
        nodes = [node for tree in self._program.trees.values() for node in ast.walk(tree)]
        stored = (each for each in nodes if isinstance(getattr(each, "ctx", None), ast.Store))
        fields = ("name", "asname", "arg", "rest")
        others = (getattr(node, field, None) for node in nodes for field in fields)
        modules = (vars(each) for each in self._program.modules.values())  # After `import *`.
        return {each.partition(".")[0] for each in others if each}.union(
            map(last_name, stored), *modules
        )

    def constants_passed(self, function: str) -> list[object] | None:
        """Those that the program's calls give a function, or `None` if it may get any value."""
        passed = [
            [each.value for each in call.args if isinstance(each, ast.Constant)]
            for call, _ in self.call_sites.get(function, [])
        ]
        return [each for some in passed for each in some] if passed and all(passed) else None

    def unit_of(self, code: CodeType) -> Unit | None:
        return self._at.get((code.co_filename, code.co_firstlineno))

    def reach(self, unit: Unit) -> list[Unit]:
        """The unit, and then all that it may use, the nearest first."""
        if unit not in self._reach:
            self._reach[unit] = self._closure([unit])
        return self._reach[unit]

    def _closure(self, units: Iterable[Unit]) -> list[Unit]:
        found = list(units)
        seen = set(found)
        for unit in found:
            held = (self._held.get(name, ()) for name in unit.reads)
            for name in sorted(unit.reads.union(*held) & self.named.keys()):
                new = [other for other in self.named[name] if other not in seen]
                seen.update(new)
                found += new
        return found

    def _read(self, body: list[ast.stmt], file: Path, owner: str) -> None:
        for statement in body:
            if isinstance(statement, ast.ClassDef):
                self._read(statement.body, file, statement.name)
                bases = self._add(ast.Tuple(statement.bases), "", file, owner, [statement.name])
                bases.name = statement.name
            elif isinstance(statement, _FUNCTIONS):
                # Python itself calls the special methods of any class that is used.
                names = (
                    [owner] if owner and statement.name[:2] == "__" == statement.name[-2:] else []
                )
                self._add(statement, statement.name, file, owner, names or [statement.name])
            elif not isinstance(statement, (ast.Import, ast.ImportFrom)):
                targets = [last_name(target) for target in _targets(statement)]
                acts = not targets or isinstance(getattr(statement, "value", None), ast.Call)
                self._add(statement, "" if acts else targets[0], file, owner, targets)

    def _add(self, node: ast.AST, name: str, file: Path, owner: str, known_as: list[str]) -> Unit:
        unit = Unit(name, file, node, owner, nodes=list(_walk(node)))
        self.units.append(unit)
        for known in known_as:
            self.named[known].append(unit)
        local = {part.arg for part in unit.nodes if isinstance(part, ast.arg)}
        shared = {
            name for part in unit.nodes if isinstance(part, ast.Global) for name in part.names
        }
        for part in unit.nodes:
            if isinstance(part, _FUNCTIONS):
                first = min(each.lineno for each in [part, *getattr(part, "decorator_list", [])])
                self._at.setdefault((str(file), first), unit)
            elif isinstance(part, ast.Call):
                unit.calls.append(part)
                self.call_sites[last_name(part.func)].append((part, unit))
                if isinstance(part.func, ast.Attribute) and part.func.attr == "append":
                    self.appended[last_name(part.func.value)] += [(a, unit) for a in part.args]
            elif isinstance(part, (ast.List, ast.Tuple)):
                self._list(part.elts)
            elif isinstance(part, ast.Dict):
                self._list(part.keys)
                self._list(part.values)
            elif isinstance(part, ast.Constant):
                unit.constants[part.value] = None
            elif isinstance(part, (ast.Name, ast.Attribute, ast.Subscript)):
                is_variable = isinstance(part, ast.Name) and part.id not in shared
                if not isinstance(part.ctx, ast.Load):
                    (local if is_variable else unit.writes).add(last_name(part))
                elif not (is_variable and unit.is_function and last_name(part) in local):
                    unit.reads.update([] if isinstance(part, ast.Subscript) else [last_name(part)])
            for target, value in _assignments(part):
                if isinstance(target, (ast.Name, ast.Attribute)):
                    self.assigned[last_name(target)].append((value, unit))
                if isinstance(target, ast.Attribute):
                    self._held[target.attr].update(_names_in_table(value))
        return unit

    def _list(self, items: Sequence[ast.expr | None]) -> None:
        texts = [getattr(item, "value", None) for item in items]
        if len(items) > 2:
            names = (last_name(item) if item else "" for item in items)
            self.lists.append([t if isinstance(t, str) else name for t, name in zip(texts, names)])


def _is_thrown(value: ast.AST | None, throwers: set[str], thrown: set[str]) -> bool:
    if isinstance(value, (ast.ListComp, ast.GeneratorExp)):
        return _is_thrown(value.elt, throwers, thrown)
    if isinstance(value, (ast.List, ast.Tuple)):
        return bool(value.elts) and _is_thrown(value.elts[0], throwers, thrown)
    if isinstance(value, ast.BinOp):
        return isinstance(value.left, ast.Call) and _is_thrown(value.left, throwers, thrown)
    if isinstance(value, ast.Call):
        is_copy = last_name(value.func) in ("sorted", "list", "tuple", "str") and bool(value.args)
        return (
            _is_thrown(value.args[0], throwers, thrown)
            if is_copy
            else last_name(value.func) in throwers
        )
    return isinstance(value, (ast.Name, ast.Attribute)) and last_name(value) in thrown


def _names_in_table(value: ast.expr) -> Iterator[str]:
    if isinstance(value, (ast.Dict, ast.List, ast.Tuple)):
        yield from map(last_name, ast.walk(value))


def _targets(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    return [node.target] if isinstance(node, ast.AnnAssign) and node.value else []


def _assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target with its value. `a, b = 1, 2` has two."""
    for target in _targets(node):
        value: ast.expr = node.value  # type: ignore[attr-defined]
        are_tuples = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
        if are_tuples and not any(isinstance(each, ast.Starred) for each in ast.walk(node)):
            yield from zip(target.elts, value.elts)  # type: ignore[attr-defined]
        else:
            yield target, value


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """In the order of the text, without docstrings."""
    pending = [node]
    while pending:
        part = pending.pop()
        if not (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant)):
            yield part
            pending += reversed(list(ast.iter_child_nodes(part)))
