"""Rewrites what the program itself passes to a function as text that can run anywhere."""

from __future__ import annotations

import ast
import builtins
import copy
import re
from collections.abc import Sequence

from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_DEPTH = 3
_MOST = 4
_LONGEST = 900
_TEXT_METHODS = ("strip", "lstrip", "rstrip", "lower", "upper", "title", "split", "replace")


class _Unknown(Exception):
    pass


def passed(bench: Workbench, function: str, position: int, parameter: str) -> list[str]:
    """Texts for one parameter: from the calls of the function, then from variables of its name."""
    found: list[tuple[ast.expr, Unit]] = []
    for call, unit in bench.source.call_sites.get(function, []):
        given = [word.value for word in call.keywords if word.arg == parameter]
        for argument in given or call.args[position : position + 1]:
            # A variable is better made afresh than shared with the program's last game.
            if not isinstance(argument, ast.Subscript):
                assigned = _assigned_outside(bench, last_name(argument), function)
                found += sorted(assigned, key=lambda each: each[1] is not unit)[:_MOST]
            found.append((argument, unit))
    found += _assigned_outside(bench, parameter, function)
    # In `points = score(dice, points)`, the first call gets what `points` was before.
    found = [each for each in found if not _is_call_of(each[0], function)]
    texts = (portable(bench, *each) for each in found[: 4 * _MOST])
    lists = [f"[{item}]" for item in first_items(bench, parameter)]
    return [text for text in dict.fromkeys([*texts, *lists]) if text]


def _assigned_outside(bench: Workbench, name: str, function: str) -> list[tuple[ast.expr, Unit]]:
    """What the function itself puts in a variable is its result, and no argument."""
    return [each for each in bench.source.assigned.get(name, []) if each[1].name != function]


def _is_call_of(value: ast.expr, function: str) -> bool:
    return isinstance(value, ast.Call) and last_name(value.func) == function


def gets_dice(bench: Workbench, function: str, position: int) -> bool:
    """Whether a call passes a list that was thrown, whatever the parameter is called."""
    given = _given_at(bench, function, position)
    return any(
        last_name(each) in bench.source.thrown_lists
        for each in given
        if not isinstance(each, ast.Subscript)
    )


def gets_several_constants(bench: Workbench, function: str, position: int) -> bool:
    """As in `straight(4)` and `straight(5)`."""
    given = _given_at(bench, function, position)
    return len({each.value for each in given if isinstance(each, ast.Constant)}) > 1


def _given_at(bench: Workbench, function: str, position: int) -> list[ast.expr]:
    calls = (call for call, _ in bench.source.call_sites.get(function, []))
    return [each for call in calls for each in call.args[position : position + 1]]


def is_typed(bench: Workbench, value: ast.expr | None, seen: frozenset[str] = frozenset()) -> bool:
    """Whether it is always text from `input()`, at most trimmed, split or given a default."""
    source, name = bench.source, last_name(getattr(value, "func", value or ast.Pass()))
    origins: Sequence[ast.expr | None] = []
    if isinstance(value, ast.Subscript):
        origins = [value.value]
    elif isinstance(value, ast.BoolOp):
        origins = [each for each in value.values if type(getattr(each, "value", 0)) is not str]
    elif isinstance(value, ast.Name):
        if name in seen:  # As in `choice = choice.strip()`.
            return True
        origins, seen = [each for each, _ in source.assigned.get(name, [])], seen | {name}
    elif isinstance(value, ast.Call):
        if name in ("input", "str"):
            return name == "input" or any(is_typed(bench, each, seen) for each in value.args)
        if isinstance(value.func, ast.Attribute) and name in _TEXT_METHODS:
            origins = [value.func.value]
        elif name not in seen:
            nodes = (node for unit in source.named.get(name, []) for node in unit.nodes)
            origins, seen = [n.value for n in nodes if isinstance(n, ast.Return)], seen | {name}
    return bool(origins) and all(is_typed(bench, each, seen) for each in origins)


def first_items(bench: Workbench, variable: str) -> list[str]:
    """Texts for what the program puts in a list as it starts, such as a player."""
    if bench.is_dice(variable):
        return []
    texts = (portable(bench, *each) for each in bench.source.appended.get(variable, [])[:_MOST])
    return [text for text in dict.fromkeys(texts) if text and not re.search(r"\bdice\b", text)]


def portable(bench: Workbench, expression: ast.expr, unit: Unit) -> str:
    """In terms of `dice` and the program's modules, or "" if it needs anything else."""
    try:
        text = ast.unparse(_Rewriter(bench, unit, expression, ()).visit(copy.deepcopy(expression)))
    except _Unknown:
        return ""
    return text if len(text) <= _LONGEST else ""


class _Rewriter(ast.NodeTransformer):
    def __init__(
        self, bench: Workbench, unit: Unit, whole: ast.expr, within: tuple[str, ...]
    ) -> None:
        self._bench, self._unit, self._within = bench, unit, within
        self._bound = {
            last_name(node)
            for node in ast.walk(whole)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }

    def visit_Call(self, call: ast.Call) -> ast.AST:
        # In `options(player.hand)`, the hand is the dice on the table.
        call.args = [
            ast.Name("dice", ast.Load()) if self._is_dice(getattr(each, "attr", "")) else each
            for each in call.args
        ]
        if ast.unparse(call).startswith("int(input("):
            return ast.Constant(1)
        return ast.Constant("1") if last_name(call.func) == "input" else self.generic_visit(call)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if getattr(node.value, "id", "") == "self":
            return self._variable(node.attr)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        name, bench = node.id, self._bench
        shared = bench.loaded[self._unit.file]
        if name in self._bound:
            return node
        if name in shared and (callable(shared[name]) or not self._is_dice(name)):
            return ast.parse(f"{bench.alias[self._unit.file]}.{name}", mode="eval").body
        return node if hasattr(builtins, name) else self._variable(name)

    def _is_dice(self, name: str) -> bool:
        suggests = self._bench.question.suggests
        is_named = suggests(name, "dice") and not suggests(name, "not_dice")
        return is_named or name in self._bench.source.thrown_lists

    def _variable(self, name: str) -> ast.AST:
        if self._is_dice(name):
            return ast.Name("dice", ast.Load())
        assigned = self._bench.source.assigned.get(name, [])
        if not assigned or len(self._within) == _DEPTH or name in self._within:
            if self._bench.question.suggests(name, "person"):
                return ast.Constant("Player")
            raise _Unknown
        value, unit = min(assigned, key=lambda each: each[1] is not self._unit)
        rewriter = _Rewriter(self._bench, unit, value, (*self._within, name))
        rewritten: ast.AST = rewriter.visit(copy.deepcopy(value))
        return rewritten
