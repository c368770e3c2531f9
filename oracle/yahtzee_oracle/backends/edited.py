"""A running rule set with some of its parts replaced, made without compiling the rest again."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from types import CodeType, FunctionType
from typing import Any

from yahtzee_oracle.backends.python import Machine, _OnDemand
from yahtzee_oracle.language.tree import (
    Action,
    Allowed,
    Assign,
    Call,
    Definition,
    Expr,
    Level,
    Read,
    Reset,
    Statement,
)

FILE_NAME = "<rules>"
REMEMBERED_SOURCES = 4096
REMEMBERED_MACHINES = 32


@dataclass(frozen=True, eq=False)
class Edit:
    """A replacement may come from a variant's tree: its names then mean the original's rules."""

    rules: tuple[str, ...] = ()
    """The rules in which anything is replaced."""
    expressions: Mapping[Expr, Expr] = field(default_factory=dict)
    statements: Mapping[Statement, tuple[Statement, ...]] = field(default_factory=dict)
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Python functions in place of definitions that read no state."""

    def __or__(self, other: "Edit") -> "Edit":
        return Edit(
            tuple(dict.fromkeys([*self.rules, *other.rules])),
            {**self.expressions, **other.expressions},
            {**self.statements, **other.statements},
            {**self.functions, **other.functions},
        )


class EditedMachine(Machine):
    """Its positions are those of the original, so the two can take turns within one game."""

    def __init__(self, original: Machine, edit: Edit) -> None:
        self.spec, self._original, self._edit = original.spec, original, edit
        if isinstance(original, EditedMachine):
            self._edit = original._making_way_for(edit) | edit
        else:
            _compile_all(original)
        self._states = {state.rule.name: state for state in self.spec.states}
        self._being_replaced: set[Expr] = set()
        self._compiling = original._compiling
        self._slots, self._names = original._slots, dict(original._names)
        self._namespace = {}
        self._copy_functions(edit)
        for name in (name for name in edit.rules if name not in self._edit.functions):
            self._write_again(name)
        for name, function in edit.functions.items():
            self._namespace[self._definition(self.spec.definitions[name])] = function
        self.function, self.observer = cache(self._function), cache(self._observer)
        self._actions = _OnDemand(self._refusal_and_after)
        self._observers = _OnDemand(lambda name: self.function(self.spec.observed[name]))
        self.start = original.start
        if self._states.keys() & edit.rules:
            self.start = tuple(self.function(state.initial)(()) for state in self.spec.states)

    def _making_way_for(self, later: Edit) -> Edit:
        """A variant's definition has none of the parts that a later edit replaces, so it goes."""
        definitions = self.spec.definitions
        bodies = {definitions[name].body for name in later.rules if name in definitions}
        kept = {
            old: new
            for old, new in self._edit.expressions.items()
            if old not in bodies or new.place.source == old.place.source
        }
        return replace(self._edit, expressions=kept)

    def _copy_functions(self, edit: Edit) -> None:
        """The original's compiled code, but calling the functions of this machine."""
        definitions = self.spec.definitions
        edited = (definitions.get(name) for name in (*edit.rules, *edit.functions))
        forgets = any(each and each.body.level == Level.SCORE for each in edited)
        namespace, theirs = self._namespace, self._original._namespace
        for name, value in theirs.items():
            plain = getattr(value, "__wrapped__", value) if forgets else value
            if isinstance(plain, FunctionType) and plain.__code__.co_filename == FILE_NAME:
                copy = FunctionType(plain.__code__, namespace)
                value = copy if plain is value else theirs["remember"](copy)
            namespace[name] = value

    def _write_again(self, name: str) -> None:
        if definition := self.spec.definitions.get(name):
            del self._names[definition]
            self._definition(definition)
            return
        for action in self.spec.actions.values():
            guards = [guard.rule.name for guard in action.guards]
            resets = name in self._states and any(isinstance(s, Reset) for s in action.body)
            if name == action.rule.name or name in guards or resets:
                del self._names[action]
                self._action(action)

    def _name(self, item: Definition | Action) -> str:
        name = self._original._names.get(item) or f"{item.rule.name}_new_{len(self._names)}"
        self._names[item] = name
        return name

    def _expr(self, expr: Expr) -> str:
        if expr in self._edit.expressions and expr not in self._being_replaced:
            # A replacement may hold what it replaces, as `not x` holds `x`.
            self._being_replaced.add(expr)
            text = self._expr(self._edit.expressions[expr])
            self._being_replaced.remove(expr)
            return text
        spec = self.spec
        if isinstance(expr, Read) and expr.state not in self._slots:
            expr = replace(expr, state=self._states[expr.state.rule.name])
        elif isinstance(expr, Call) and expr.definition not in self._names:
            ours = spec.definitions.get(expr.definition.rule.name, expr.definition)
            expr = replace(expr, definition=ours)
        elif isinstance(expr, Allowed) and expr.action not in self._names:
            expr = replace(expr, action=spec.actions[expr.action.rule.name])
        return super()._expr(expr)

    def _block(self, body: Iterable[Statement], line: Callable[[Statement], str]) -> list[str]:
        replaced = (new for old in body for new in self._edit.statements.get(old, (old,)))
        return super()._block(replaced, line)

    def _write(self, statement: Statement) -> str:
        if isinstance(statement, Assign):
            statement = replace(statement, state=self._states[statement.state.rule.name])
        return super()._write(statement)

    def _compiled(self, source: str) -> Callable[..., Any]:
        function: Callable[..., Any] = eval(_code(source, "eval"), self._namespace)
        return function

    def _run(self, lines: Iterable[str]) -> None:
        exec(_code("\n".join(lines), "exec"), self._namespace)


@lru_cache(REMEMBERED_MACHINES)
def _compile_all(machine: Machine) -> None:
    with machine._compiling:
        for definition in machine.spec.definitions.values():
            machine._definition(definition)
        for action in machine.spec.actions.values():
            machine._action(action)


@lru_cache(REMEMBERED_SOURCES)
def _code(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, FILE_NAME, mode)
    return code
