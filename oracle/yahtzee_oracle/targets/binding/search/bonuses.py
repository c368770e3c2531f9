"""Finds code that may pay a bonus, so that a card is not blamed for one that we failed to earn."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from yahtzee_oracle.targets.binding.search.question import RuleSet
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench


def unused_bonus_code(bench: Workbench, run: set[Unit], amount: int) -> str:
    """A place in code that we do not run, which has the amount or speaks of a bonus."""
    for unit in bench.source.units:
        is_definition = unit.name and not unit.is_function
        for node in unit.nodes if unit not in run and not is_definition else []:
            is_text = isinstance(node, ast.Constant)
            names = [] if is_text else _words([node])
            if _is_amount(node, amount) or _speak_of_a_bonus(bench, names):
                return bench.place(unit.file, getattr(node, "lineno", unit.line))
    return ""


def last_bonus_code(bench: Workbench, rules: RuleSet, run: set[Unit]) -> str:
    """A place that seems to pay the rules' last bonus, which in Yahtzee is 100.

    Many a 100 is a width or a percentage. So the code must speak of a bonus, or else add the
    amount where it names the last box.
    """
    amount, last_box = rules.games[-1].bonuses[-1], list(rules.points)[-1]
    files = {unit.file for unit in run}
    for unit in sorted(bench.source.units, key=lambda each: each.file not in files):
        for line, context in _payments(bench, unit.node, amount, []):
            words = _words([node for part in context for node in ast.walk(part)])
            names_the_box = any((rules.split(each) or [""])[0] == last_box for each in words)
            is_added = isinstance(context[-1], ast.AugAssign)
            if (is_added and names_the_box) or _speak_of_a_bonus(bench, [unit.name, *words]):
                return bench.place(unit.file, line)
    return ""


def joker_code(bench: Workbench, rules: RuleSet, run: set[Unit]) -> str:
    """If the rules have a joker, a place of code for it that our calls do not run."""
    suggests = bench.question.suggests
    if not any(suggests(name, "joker") for name in rules.rule_names):
        return ""
    unused = (unit for unit in bench.source.units if unit not in run)
    for unit in (*unused, *sorted(run, key=lambda each: each.line)):
        names = [unit.name, *unit.reads] if unit not in run and unit.is_function else []
        arguments = getattr(unit.node, "args", None)
        if isinstance(arguments, ast.arguments) and not any(
            caller in run for _, caller in bench.source.call_sites.get(unit.name, [])
        ):
            names += [each.arg for each in arguments.args + arguments.kwonlyargs]
        if any(suggests(name, "joker") for name in names):
            return bench.place(unit.file, unit.line)
    return ""


def _payments(
    bench: Workbench, node: ast.AST, amount: int, tests: list[ast.AST]
) -> Iterator[tuple[int, list[ast.AST]]]:
    """Each line that may give the amount out, with the tests before it and then its own code."""
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Expr)):
        if node.value and _may_give(node.value, amount):
            yield node.lineno, [*tests, node]
        for table in (each for each in ast.walk(node) if isinstance(each, ast.Dict)):
            for key, value in zip(table.keys, table.values):
                if key and _may_give(value, amount):
                    # In `{"name": "Bonus", "points": 100}`, the other values say what it is for.
                    is_a_row = any(bench.question.suggests(w, "points") for w in _words([key]))
                    yield value.lineno, [table if is_a_row else key]
        return
    for child in ast.iter_child_nodes(node):
        passed = [node.test] if isinstance(node, ast.If) and child in node.body else []
        yield from _payments(bench, child, amount, [*tests, *passed])


def _may_give(value: ast.expr, amount: int) -> bool:
    """As in `100`, `total + 100 * count`, `100 if is_due else 0` and `add(100)`."""
    parts: list[ast.expr] = []
    if isinstance(value, ast.IfExp):
        parts = [value.body, value.orelse]
    elif isinstance(value, ast.Lambda):
        parts = [value.body]
    elif isinstance(value, ast.Call):
        # In `draw("Bonus", 100, 20)`, a bare number beside others is a position.
        parts = [e for e in value.args if len(value.args) == 1 or not isinstance(e, ast.Constant)]
    elif isinstance(value, ast.BinOp) and isinstance(value.op, (ast.Add, ast.Mult)):
        sides = [value.left, value.right]
        is_text = any(isinstance(getattr(side, "value", 0), str) for side in sides)
        is_share = any(isinstance(getattr(side, "op", 0), ast.Div) for side in sides)
        parts = [] if is_text or is_share else sides
    return _is_amount(value, amount) or any(_may_give(part, amount) for part in parts)


def _is_amount(node: ast.AST, amount: int) -> bool:
    return isinstance(node, ast.Constant) and node.value == amount


def _words(nodes: list[ast.AST]) -> list[str]:
    """The names and texts among them."""
    found = (
        node.value if isinstance(node, ast.Constant) else getattr(node, "name", last_name(node))
        for node in nodes
    )
    return [each for each in found if isinstance(each, str) and each]


def _speak_of_a_bonus(bench: Workbench, words: list[str]) -> bool:
    return any(bench.question.suggests(each, "bonus") for each in words)
