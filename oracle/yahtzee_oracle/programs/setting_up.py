"""Which of a file's statements set the program up, and which play the game."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

DEFINING = (ast.Assign, ast.AnnAssign, ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def set_up_statements(body: list[ast.stmt], defined: dict[str, Any]) -> Iterator[ast.stmt]:
    """`defined` is the module's variables, which grow as the statements are run."""
    for statement in body:
        if isinstance(statement, ast.If) and "__main__" in ast.dump(statement.test):
            yield from _settings(statement.body, body)
            yield from _new_names(statement.body, defined, set(defined))
            yield from statement.orelse
        elif isinstance(statement, ast.While):
            # A loop of "Play again?" may make the empty card.
            yield from filter(_is_literal, _new_names(statement.body, defined, set(defined)))
        elif not isinstance(statement, ast.Assert) and not _is_print(statement):
            yield statement


def may_set_up_players(statement: ast.stmt, defined: dict[str, Any]) -> bool:
    """Whether it is a `for` loop with no `while`, that calls none of the module's functions."""
    calls = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
    own = (defined.get(getattr(each, "id", "")) for each in calls)
    return (
        isinstance(statement, ast.For)
        and not any(isinstance(node, ast.While) for node in ast.walk(statement))
        and not any(callable(each) and not isinstance(each, type) for each in own)
    )


def _new_names(body: list[ast.stmt], defined: dict[str, Any], old: set[str]) -> Iterator[ast.stmt]:
    """What makes new variables or fills them in. Functions may use those as globals."""
    for statement in body:
        targets = getattr(statement, "targets", [])
        if isinstance(statement, ast.Try):
            yield from _new_names(statement.body, defined, old)
        elif isinstance(statement, DEFINING) and all(
            _variable(each) not in (defined if isinstance(each, ast.Name) else {*old, ""})
            for each in targets
        ):
            yield statement


def _settings(main: list[ast.stmt], module: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Such as `POINTS["full house"] = 25`, for a global that no function changes in play."""
    definitions = (each for each in module if isinstance(each, (ast.FunctionDef, ast.ClassDef)))
    changed = {
        _variable(node)
        for each in definitions
        for node in ast.walk(each)
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", None), ast.Store)
    }
    fixed = {_variable(name) for each in module for name in getattr(each, "targets", [])} - changed
    for statement in main:
        if isinstance(statement, ast.Assign) and _variable(statement.targets[0]) in fixed:
            parts = ast.walk(statement.value)
            if not any(isinstance(each, (ast.Call, ast.Name)) for each in parts):
                yield statement


def _variable(target: ast.expr) -> str:
    """`card` for `card`, `card[0]` and `card.total`."""
    while isinstance(target, (ast.Subscript, ast.Attribute)):
        target = target.value
    return str(getattr(target, "id", ""))


def _is_literal(statement: ast.stmt) -> bool:
    """Whether it gives a variable a list or a dict that is written out in full."""
    value = getattr(statement, "value", None)
    parts = list(ast.walk(value)) if value else []
    return any(isinstance(each, (ast.List, ast.Dict)) for each in parts) and not any(
        isinstance(each, (ast.Call, ast.Name)) for each in parts
    )


def _is_print(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and getattr(call.func, "id", "") == "print"
