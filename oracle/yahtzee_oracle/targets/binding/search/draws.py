"""What a program's text says about its random numbers."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from yahtzee_oracle.targets.binding.search.source import DRAWS, Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

if TYPE_CHECKING:
    from typing import TypeGuard


class Draw(NamedTuple):
    place: str
    """The call as it is written, with its file and line."""
    may_be_first: bool
    """False where it may be for one die (`dice[i] = ...`, `die = call()`), or in a reroll."""


def draws_in(code: ast.AST) -> list[ast.Call]:
    calls = (node for node in ast.walk(code) if isinstance(node, ast.Call))
    return [call for call in calls if last_name(call.func) in DRAWS]


def draws_through(code: ast.AST, units: Iterable[Unit]) -> frozenset[str]:
    """The text of each draw in the code, and in those of the units that it calls."""
    called = {last_name(node.func) for node in ast.walk(code) if isinstance(node, ast.Call)}
    reached = [code, *(unit.node for unit in units if unit.name in called)]
    return frozenset(ast.unparse(call) for each in reached for call in draws_in(each))


def other_draws(bench: Workbench, known: Collection[str]) -> list[Draw]:
    """The calls that the game assigns to its dice, apart from those that are written like these."""
    suggests = bench.question.suggests
    return [
        Draw(
            f"`{text}` ({bench.place(unit.file, call.lineno)})",
            not isinstance(node.targets[0], ast.Subscript)
            and not isinstance(node.value, ast.Call)
            and not suggests(unit.name, "again"),
        )
        for unit in bench.source.units
        if unit in bench.source.live and not suggests(f"{unit.owner} {unit.name}", "advice")
        for node in unit.nodes
        if isinstance(node, ast.Assign) and suggests(last_name(node.targets[0]), "surely_dice")
        for call in draws_in(node.value)
        if (text := ast.unparse(call)) not in known
    ]


def correcting_place(bench: Workbench, draws: Collection[str]) -> str:
    """Where the game tests what it drew against a number that is no face, or takes a remainder."""
    units = bench.source.units
    for unit in units:
        drawn = {
            last_name(target)
            for node in unit.nodes
            if isinstance(node, ast.Assign) and draws_through(node.value, units).intersection(draws)
            for target in node.targets
        } - {""}
        for node in unit.nodes:
            if _may_correct(node, bench.question.faces) and last_name(node.left) in drawn:
                return bench.place(unit.file, node.lineno)
    return ""


def _may_correct(node: ast.AST, faces: Collection[int]) -> TypeGuard[ast.BinOp | ast.Compare]:
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Mod)
    if not isinstance(node, ast.Compare):
        return False
    number = getattr(node.comparators[0], "value", None)
    # `die == 3` counts a face.
    return type(number) is int and (number not in faces or not isinstance(node.ops[0], ast.Eq))


def seeding_place(bench: Workbench) -> str:
    """Where the game is sure to seed its generator while it plays, which our throws leave out."""
    live = bench.source.live if any(unit.draws for unit in bench.source.live) else None
    for unit in bench.source.units:
        # What stands at the top of a file runs as it loads, and so is tested with the dice.
        if (live is None or unit in live) and not isinstance(unit.node, ast.Expr):
            for node in _always_run(unit.node):
                if isinstance(node, ast.Call) and last_name(node.func) == "seed" and node.args:
                    return bench.place(unit.file, node.lineno)
    return ""


def _always_run(code: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(code, ast.If) or "__name__" in ast.unparse(code.test):
        yield code
        for part in ast.iter_child_nodes(code):
            yield from _always_run(part)


def other_dice_count(bench: Workbench) -> int:
    """How many dice the program makes or throws in one go, if it is never the expected number."""
    counts = set()
    for unit in bench.source.units:
        for node in unit.nodes:
            loop = node.generators[0] if isinstance(node, ast.ListComp) else node
            limits = getattr(getattr(loop, "iter", None), "args", [])
            numbers = [getattr(each, "value", None) for each in limits]
            is_range = numbers and all(type(each) is int for each in numbers)
            body = [node.elt] if isinstance(node, ast.ListComp) else getattr(node, "body", [])
            if is_range and len(body) == 1 and not hasattr(body[0], "body"):
                called = {last_name(n.func) for n in ast.walk(body[0]) if isinstance(n, ast.Call)}
                makers = (
                    u
                    for name in called
                    for u in bench.source.named.get(name, [])
                    if u.name == "__init__"
                )
                if called & DRAWS or any(bench.question.suggests(u.owner, "die") for u in makers):
                    counts.add(len(range(*numbers)))  # type: ignore[arg-type]
    return counts.pop() if len(counts) == 1 and counts != {bench.question.count} else 0
