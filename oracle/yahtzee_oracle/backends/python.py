"""The oracle: the tree as Python source, compiled once and then called.

Only numbers and generated names reach the source, so nothing in a rule file can run Python.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple, TypeAlias, assert_never

from yahtzee_oracle.language.tree import (
    Action,
    After,
    Allowed,
    Assign,
    Call,
    Cases,
    Constant,
    Definition,
    Do,
    Expr,
    Guard,
    Index,
    Level,
    Local,
    Operation,
    Read,
    Reset,
    Spec,
    Statement,
    When,
)
from yahtzee_oracle.language.types import Value

# One value for each of `spec.states`, in that order.
Position: TypeAlias = tuple[Any, ...]

# Python's compiler recurses along a chain of operators, so longer ones are written as loops.
LONGEST_CHAIN = 16
REMEMBERED_CALLS = 1 << 13


class Move(NamedTuple):
    action: str
    arguments: tuple[Any, ...] = ()


class _OnDemand(dict[str, Any]):
    """Compiles a rule when it is first needed: a check of scoring, say, never needs the device."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self._make = make

    def __missing__(self, name: str) -> Any:
        self[name] = self._make(name)
        return self[name]


class Machine:
    """A rule set that runs. Positions are immutable, and moves must be well formed."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._slots = {state: slot for slot, state in enumerate(spec.states)}
        self._names: dict[Definition | Action, str] = {}
        self._namespace: dict[str, Any] = {"remember": lru_cache(REMEMBERED_CALLS)}
        self._compiling = Lock()  # A name is given out before its function is written.
        self.function = cache(self._function)
        self.observer = cache(self._observer)
        self._actions = _OnDemand(self._refusal_and_after)
        self._observers = _OnDemand(lambda name: self.function(spec.observed[name]))
        self.start: Position = tuple(self.function(state.initial)(()) for state in spec.states)

    def refusal(self, position: Position, move: Move) -> Guard | None:
        """The first guard that refuses the move, if any does."""
        guard: Guard | None = self._actions[move.action][0](position, *move.arguments)
        return guard

    def after(self, position: Position, *moves: Move) -> Position:
        """Where the moves lead. If all are refused, that is the very position given."""
        for move in moves:
            position = self._actions[move.action][1](position, *move.arguments)
        return position

    def observe(self, position: Position, name: str) -> Any:
        return self._observers[name](position)

    def _observer(self, *names: str) -> Callable[[Position], dict[str, Any]]:
        """Observes several values in one call, which is quicker."""
        shown = (f"{name!r}: {self._expr(self.spec.observed[name])}" for name in names)
        with self._compiling:
            return self._compiled(f"lambda s: {{{', '.join(shown)}}}")

    def definition(self, name: str) -> Callable[..., Any]:
        """A definition, as a function of a position and its own parameters."""
        definition = self.spec.definitions[name]
        return self.function(definition.body, definition.parameters)

    def move_of(self, move: Allowed, parameters: Sequence[Local], *given: Value) -> Move:
        """The move that an expression names; `given` is a position and the parameters' values."""
        functions = (self.function(argument, tuple(parameters)) for argument in move.arguments)
        return Move(move.action.rule.name, tuple(function(*given) for function in functions))

    def _function(self, expr: Expr, parameters: tuple[Local, ...] = ()) -> Callable[..., Any]:
        """An expression, as a function of a position and the parameters."""
        with self._compiling:
            return self._compiled(f"lambda {_signature(parameters, 's')}: {self._expr(expr)}")

    def _refusal_and_after(self, action: str) -> tuple[Callable[..., Any], ...]:
        with self._compiling:
            name = self._action(self.spec.actions[action])
        return self._namespace[f"refusal_{name}"], self._namespace[f"after_{name}"]

    def _compiled(self, source: str) -> Callable[..., Any]:
        function: Callable[..., Any] = eval(compile(source, "<rules>", "eval"), self._namespace)
        return function

    def _run(self, lines: Iterable[str]) -> None:
        exec(compile("\n".join(lines), "<rules>", "exec"), self._namespace)

    def _expr(self, expr: Expr) -> str:
        match expr:
            case Constant(value=value):
                return f"({value!r})"
            case Local(name=name):
                return f"v_{name}"
            case Read(state=state):
                return f"s[{self._slots[state]}]"
            case Index(map=map, position=position):
                return f"{self._expr(map)}[{self._expr(position)}]"
            case Cases(arms=arms, otherwise=otherwise):
                pairs = [(self._expr(test), self._expr(value)) for test, value in arms]
                if len(pairs) > LONGEST_CHAIN:
                    listed = "".join(f"({test}, {value}), " for test, value in pairs)
                    return f"dict([{listed}][::-1]).get(True, {self._expr(otherwise)})"
                chain = "".join(f"{value} if {test} else " for test, value in pairs)
                return f"({chain}{self._expr(otherwise)})"
            case Operation():
                return self._operation(expr)
            case Call(definition=definition, arguments=arguments):
                leading = ["s"] if definition.body.level > Level.SCORE else []
                return self._call(self._definition(definition), leading, arguments)
            case Allowed(action=action, arguments=arguments):
                return (
                    f"({self._call('refusal_' + self._action(action), ['s'], arguments)} is None)"
                )
            case After(move=move, value=value):
                moved = self._call(f"after_{self._action(move.action)}", ["s"], move.arguments)
                return f"(lambda s: {self._expr(value)})({moved})"
        assert_never(expr)

    def _operation(self, expr: Operation) -> str:
        operands = [self._expr(operand) for operand in expr.operands]
        listed = "(" + "".join(f"{operand}, " for operand in operands) + ")"
        match expr.operator:
            case "not":
                return f"(not {operands[0]})"
            case "negative":
                return f"(-{operands[0]})"
            case "implies":
                return f"(not {operands[0]} or {operands[1]})"
            case "/":
                return f"({operands[0]} // {operands[1]})"
            case "showing":
                return f"{operands[0]}.count({operands[1]})"
            case "tuple":
                return listed
            case "min" | "max":
                return f"{expr.operator}({listed})"
            case "+" if len(operands) > LONGEST_CHAIN:
                return f"sum({listed})"
        return "(" + f" {expr.operator} ".join(operands) + ")"

    def _call(self, function: str, leading: list[str], arguments: Iterable[Expr]) -> str:
        return f"{function}({', '.join([*leading, *map(self._expr, arguments)])})"

    def _name(self, item: Definition | Action) -> str:
        # Numbered, as two rule sets that run side by side share their names.
        self._names[item] = f"{item.rule.name}_{len(self._names)}"
        return self._names[item]

    def _definition(self, definition: Definition) -> str:
        if definition not in self._names:
            name, body = self._name(definition), self._expr(definition.body)
            if definition.body.level > Level.SCORE:
                heading = f"def d_{name}({_signature(definition.parameters, 's')}):"
            else:
                heading = f"@remember\ndef d_{name}({_signature(definition.parameters)}):"
            self._run([heading, f"    return {body}"])
        return f"d_{self._names[definition]}"

    def _action(self, action: Action) -> str:
        """Writes three functions: its first refusing guard, its writes to `n`, and its result."""
        if action not in self._names:
            name, signature = self._name(action), _signature(action.parameters, "s")
            self._run(
                [
                    f"def refusal_{name}({signature}):",
                    *self._block(action.body, self._refusal),
                    f"def write_{name}(n, {signature}):",
                    *self._block(action.body, self._write),
                    f"def after_{name}({signature}):",
                    f"    if refusal_{name}({signature}): return s",
                    "    n = list(s)",
                    f"    write_{name}(n, {signature})",
                    "    return tuple(n)",
                ]
            )
        return self._names[action]

    def _block(self, body: Iterable[Statement], line: Callable[[Statement], str]) -> list[str]:
        lines = []
        for statement in body:
            if isinstance(statement, When):
                lines += [
                    f"if {self._expr(statement.condition)}:",
                    *self._block(statement.body, line),
                ]
            else:
                lines.append(line(statement))
        return [f"    {text}" for text in (*lines, "pass") if text]

    def _refusal(self, statement: Statement) -> str:
        match statement:
            case Guard(_, condition):
                name = f"guard_{len(self._namespace)}"
                self._namespace[name] = statement
                return f"if not {self._expr(condition)}: return {name}"
            case Do(move):
                call = self._call(f"refusal_{self._action(move.action)}", ["s"], move.arguments)
                return f"if guard := {call}: return guard"
        return ""

    def _write(self, statement: Statement) -> str:
        match statement:
            case Assign(state, None, value):
                return f"n[{self._slots[state]}] = {self._expr(value)}"
            case Assign(state, position, value) if position is not None:
                slot, entry = f"n[{self._slots[state]}]", self._expr(value)
                return (
                    f"i = {self._expr(position)}; {slot} = {slot}[:i] + ({entry},) + {slot}[i + 1:]"
                )
            case Do(move):
                return self._call(f"write_{self._action(move.action)}", ["n", "s"], move.arguments)
            case Reset(states):
                return "; ".join(self._write(Assign(s, None, s.initial)) for s in states)
        return ""


def _signature(parameters: Iterable[Local], *leading: str) -> str:
    return ", ".join([*leading, *(f"v_{parameter.name}" for parameter in parameters)])
