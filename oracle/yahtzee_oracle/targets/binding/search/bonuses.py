"""Where a program's text may pay a bonus that the calls of its card do not earn."""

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
    """A place that pays the amount of the last bonus, for a bonus or for the last box.

    In Yahtzee, that is 100 for another Yahtzee. Other 100s are widths and percentages.
    """
    amount, last_box = rules.games[-1].bonuses[-1], list(rules.points)[-1]
    files = {unit.file for unit in run}
    for unit in sorted(bench.source.units, key=lambda each: each.file not in files):
        for line, context in _payments(bench, unit.node, amount, []):
            words = _words([node for part in context for node in ast.walk(part)])
            names_the_box = any((rules.split(each) or [""])[0] == last_box for each in words)
            if names_the_box or _speak_of_a_bonus(bench, [unit.name, *words]):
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
    """Each line that stores or returns the amount, with its statement and the tests before it."""
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return)):
        if node.value and _may_give(node.value, amount):
            yield node.lineno, [*tests, node]
        for table in (each for each in ast.walk(node) if isinstance(each, ast.Dict)):
            for key, value in zip(table.keys, table.values):
                if key and _may_give(value, amount):
                    # In `{"name": "Bonus", "points": 100}`, the other values say what it is for.
                    is_a_row = any(bench.question.suggests(w, "points") for w in _words([key]))
                    yield value.lineno, [table if is_a_row else key]
    else:
        tests = [*tests, node.test] if isinstance(node, ast.If) else tests
        for child in ast.iter_child_nodes(node):
            yield from _payments(bench, child, amount, tests)


def _may_give(value: ast.expr, amount: int) -> bool:
    """As in `100`, `total + 100 * count` and `100 if is_due else 0`."""
    if isinstance(value, ast.IfExp):
        return _may_give(value.body, amount) or _may_give(value.orelse, amount)
    if isinstance(value, ast.BinOp) and isinstance(value.op, (ast.Add, ast.Mult)):
        sides = value.left, value.right
        is_text = any(isinstance(getattr(side, "value", 0), str) for side in sides)
        is_share = any(isinstance(getattr(side, "op", 0), ast.Div) for side in sides)
        return not (is_text or is_share) and any(_may_give(side, amount) for side in sides)
    return _is_amount(value, amount)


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
