"""Runs some lines from the middle of a function or a loop, for games that score where they play."""

from __future__ import annotations

import ast
import copy
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

from yahtzee_oracle.programs.limits import Stoppable, Stopped, parsed_at
from yahtzee_oracle.programs.reading import is_deliberate
from yahtzee_oracle.programs.supplying import answer, supply

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_JUMPS = (ast.Return, ast.Continue, ast.Break, ast.Raise, ast.Assert)


@dataclass
class Surroundings:
    """Some statements of one block, and what the program runs around them."""

    statements: list[ast.stmt]
    before: list[ast.stmt]
    """Those on the way there that may bear on them. Of a loop around them, only its heading."""
    after: list[ast.stmt]
    """The rest of their block, as far as it uses their results."""
    functions: list[ast.FunctionDef | ast.AsyncFunctionDef]
    """Those that they are in, the outermost first."""
    owner: str
    """The class that they are in."""
    first_values: dict[str, ast.stmt]
    """The first constant that each of their variables gets, as the way there may not set it."""
    throws: bool = False
    """Whether the statements themselves may throw dice that are not rigged."""

    def for_a_throw(self) -> Surroundings:
        """Without the rest of the turn, which would change the dice or slow each throw."""
        # The game may seed its generator once, and not for each of our throws.
        unseeded = [each for each in self.before if "seed(" not in ast.unparse(each)]
        before = _bearing_on(names_in(self.statements), unseeded, with_actions=False)
        return replace(self, before=before, after=[], throws=True)


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for holder in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        for field in ("body", "orelse", "finalbody"):
            if block := getattr(holder, field, None):
                yield block


def surroundings(tree: ast.Module, first: int, last: int) -> Surroundings:
    found = Surroundings([], [], [], [], "", {})
    node: ast.AST = tree
    while not found.statements:
        inside = (
            (block, at)
            for block in blocks_of(node)
            for at, each in enumerate(block)
            if each.lineno <= first <= (each.end_lineno or 0)
        )
        block, at = next(inside, ([], 0))
        if not block:
            raise ValueError(f"No statement starts at line {first}.")
        # What stands at the top of a file or a class has run already.
        if not isinstance(node, (ast.Module, ast.ClassDef)):
            found.before += block[:at]
        node = block[at]
        is_one_liner = isinstance(node, FUNCTIONS) and node.body[0].lineno == first
        if node.lineno == first and not is_one_liner:
            found.statements = [each for each in block[at:] if each.lineno <= last]
            found.after = block[at + len(found.statements) :]
        elif isinstance(node, FUNCTIONS):
            found.functions.append(node)
        elif isinstance(node, ast.ClassDef):
            found.owner = node.name
        elif isinstance(node, ast.For):
            heading = copy.copy(node)
            heading.body, heading.orelse = [parsed_at("break", node)], []
            found.before.append(heading)
    results = changed_by(found.statements)
    found.after = [each for each in found.after if names_in([each]) & results]
    found.before = _bearing_on(names_in(found.statements + found.after), found.before)
    needed = names_in(found.before + found.statements)
    taken = {each.arg for function in found.functions for each in function.args.args}
    assignments = (n for n in _nodes(found.functions[:1] or [tree]) if isinstance(n, ast.Assign))
    for each in sorted(assignments, key=lambda each: -each.lineno):
        if isinstance(each.value, ast.Constant) and each.lineno < first:
            for name in (
                names_in(t for t in each.targets if isinstance(t, ast.Name)) & needed - taken
            ):
                found.first_values[name] = parsed_at(f"{name} = {ast.unparse(each.value)}", each)
    return found


def _bearing_on(
    needed: set[str], statements: list[ast.stmt], with_actions: bool = True
) -> list[ast.stmt]:
    """A backward slice. A call of a function, or a jump, may bear on anything."""
    kept: list[ast.stmt] = []
    for statement in reversed(statements):
        acts = with_actions and any(
            isinstance(node, _JUMPS)
            or (isinstance(node, ast.Expr) and _called(node.value) not in ("", "print"))
            for node in ast.walk(statement)
        )
        if acts or changed_by([statement]) & needed:
            needed = needed | names_in([statement])
            kept.insert(0, statement)
    return [each for each in kept if not isinstance(each, (ast.Global, ast.Nonlocal))]


def _called(node: ast.AST) -> str:
    return str(getattr(getattr(node, "func", None), "id", ""))


def _nodes(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (node for statement in statements for node in ast.walk(statement))


def names_in(statements: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in _nodes(statements) if isinstance(node, ast.Name)}


def assigned_by(statements: Iterable[ast.AST]) -> set[str]:
    names = (node for node in _nodes(statements) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def changed_by(statements: Iterable[ast.AST]) -> set[str]:
    """The variables that they assign to, write into, or call a method of for its effect."""
    found = set()
    for node in _nodes(statements):
        if isinstance(node, FUNCTIONS):
            found.add(node.name)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name)
        is_method = isinstance(node, ast.Expr) and not _called(node.value)
        if is_method or isinstance(getattr(node, "ctx", None), ast.Store):
            while inner := getattr(node, "func", None) or getattr(node, "value", None):
                node = inner
            found.add(getattr(node, "id", ""))
    return found - {""}


class Excerpt:
    """Call it with some variables by name. It gives the variables that the lines change.

    The statements that lead to the lines run first. Any of those that asks the player, throws dice
    that are not rigged or fails is cut short, and the given variables stand for what it would set.
    """

    def __init__(self, module: ModuleType, around: Surroundings) -> None:
        self._module, self._around = module, around
        self._functions: dict[tuple[str, ...], FunctionType] = {}
        self._results = sorted(changed_by(around.statements + around.after))
        self._locals = _locals_of(around.functions[:1])
        around.before[:0] = [
            statement
            for name, statement in around.first_values.items()
            if name in self._locals or name not in vars(module)
        ]
        self._before = [(each, assigned_by([each]), _replaced_by(each)) for each in around.before]
        statements = around.before + around.statements + around.after
        self._assigned = assigned_by(statements)
        Stoppable().visit(_WithoutDeclarations().visit(ast.Module(statements, [])))

    def __call__(self, /, **given: object) -> dict[str, Any]:
        names = tuple(given)
        if names not in self._functions:
            self._functions[names] = self._compile(names)
        run = _Run(given, list(supply.answers), self._around.throws)
        may_draw, supply.may_draw = supply.may_draw, False
        answer()
        try:
            returned = self._functions[names](run)
        finally:
            supply.may_draw = may_draw
        scopes = (vars(self._module), run.variables)
        found = {name: each[name] for each in scopes for name in self._results if name in each}
        return found if returned is None else {**found, "return": returned}

    def _compile(self, given: tuple[str, ...]) -> FunctionType:
        around, place = self._around, self._around.statements[0]

        def give(name: str) -> ast.stmt:
            return parsed_at(f"{name} = __run__.value({name!r})", place)

        def mend(name: str) -> ast.stmt:
            return parsed_at(f"{name} = __run__.mended({name!r}, {name})", place)

        body = list(map(give, given))
        for statement, assigned, replaced in self._before:
            if not (isinstance(statement, ast.For) and replaced.intersection(given)):
                again = [give(name) if name in assigned else mend(name) for name in given]
                body.append(_attempt([statement], [parsed_at("__run__.heed()", place), *again]))
                body += [give(name) for name in given if name in replaced]
        body += [parsed_at("__run__.arrive()", place), *around.statements]
        body += [_attempt(around.after, [])] if around.after else []
        shared = sorted(self._assigned.union(given) - self._locals)
        # The loop is for `break` and `continue`, and the class for private names.
        frame: Any = parsed_at(
            f"class {around.owner or 'Excerpt'}:\n"
            " def excerpt(__run__):\n"
            f"  {'global ' + ', '.join(shared) if shared else 'pass'}\n"
            "  try:\n"
            "   for __once__ in [0]: pass\n"
            "  finally: __run__.variables = __run__.locals()",
            place,
        )
        frame.body[0].body[1].body[0].body = body
        code = compile(
            ast.Module([frame], []), str(self._module.__file__), "exec", dont_inherit=True
        )
        for _ in ("class", "function"):
            code = next(each for each in code.co_consts if isinstance(each, CodeType))
        return FunctionType(code, vars(self._module))


def _attempt(statements: list[ast.stmt], otherwise: list[ast.stmt]) -> ast.stmt:
    guard = cast(ast.Try, parsed_at("try: pass\nexcept __run__.failures: pass", statements[0]))
    guard.body = statements
    guard.handlers[0].body += otherwise
    return guard


def _replaced_by(statement: ast.stmt) -> set[str]:
    """The variables that it sets without regard to what they held."""
    if isinstance(statement, ast.For):
        return names_in([statement.target])
    if isinstance(statement, ast.Assign):
        return assigned_by(statement.targets) - names_in([statement.value])
    return set()


def _locals_of(functions: Iterable[ast.AST]) -> set[str]:
    nodes = list(_nodes(functions))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    taken = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return (assigned_by(functions) | taken) - declared


class _WithoutDeclarations(ast.NodeTransformer):
    """An excerpt declares its global variables at its top. Functions inside it keep theirs."""

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            return ast.copy_location(ast.Pass(), node)
        return node if isinstance(node, FUNCTIONS) else self.generic_visit(node)


class _Run:
    """What an excerpt's code needs. It comes by argument, since a program may redefine any name."""

    failures = (Exception, Stopped, SystemExit)
    locals = staticmethod(locals)

    def __init__(self, given: dict[str, Any], answers: list[str], throws: bool) -> None:
        self._given, self._answers, self._throws = given, answers, throws
        self.variables: dict[str, Any] = {}

    def value(self, name: str) -> Any:
        value = self._given[name]
        return list(value) if type(value) is list else value

    def mended(self, name: str, now: Any) -> Any:
        """A throw that is cut short may have emptied the list of dice."""
        given = self._given[name]
        is_list = type(given) is list and type(now) is list
        is_spoiled = is_list and sorted(map(id, now)) != sorted(map(id, given))
        return self.value(name) if is_spoiled else now

    def heed(self) -> None:
        """A `raise` or an `assert` on the way is the program's own refusal to go on."""
        error = sys.exc_info()[1]
        if isinstance(error, Exception) and (is_deliberate(error) or type(error) is AssertionError):
            raise error

    def arrive(self) -> None:
        answer(*self._answers)
        supply.unanswered, supply.may_draw = None, self._throws
