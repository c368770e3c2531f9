"""Finds scoring code that stands inside a game's loop or turn, where it cannot be called."""

from __future__ import annotations

import ast
import inspect
from collections import Counter
from collections.abc import Iterator, Sequence

from yahtzee_oracle.programs import excerpts
from yahtzee_oracle.targets.binding.search.arguments import IT
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.source import DRAWS, Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_SIGNS = 3
_BLOCKS_A_UNIT = 3
_MOST = 6
_VARIABLES = 3
_CHOICES = (ast.If, ast.Try, ast.With, getattr(ast, "Match", ast.If))


def inline_scorers(bench: Workbench, has_scorer: bool = False) -> list[Callee]:
    """The runs of lines with the most signs of scoring, as callees.

    If the game `has_scorer` in use already, lines that it never runs are only a draft.
    """
    found = []
    for unit in bench.source.units:
        if not bench.question.suggests(f"{unit.owner} {unit.name}", "advice"):
            blocks = [*_blocks(bench, unit.node, [unit.node] * (not unit.is_function))]  # type: ignore[list-item]
            blocks.sort(key=lambda block: (-len(_signs(bench, block)), -block[0].lineno))
            found += [(unit, block) for block in blocks[:_BLOCKS_A_UNIT]]
    live = [each for each in found if each[0] in bench.source.live]
    found = live if live or has_scorer else found
    found.sort(key=lambda each: -len(_signs(bench, each[1])))
    return _one_for_each_box(bench) + [_callee(bench, *each, "") for each in found[:_MOST]]


def _one_for_each_box(bench: Workbench) -> list[Callee]:
    """Functions that work out a box's points, and then only show them or save them."""
    question, found = bench.question, []
    for unit in bench.source.units:
        body = getattr(unit.node, "body", []) if unit.is_function else []
        ends = [
            at + 1
            for at, each in enumerate(body)
            if any(question.suggests(name, "points") for name in excerpts.assigned_by([each]))
        ]
        gives = any(
            isinstance(node, ast.Return) and not isinstance(node.value, (ast.Constant, type(None)))
            for node in unit.nodes
        )
        if ends and not gives:
            found.append(_callee(bench, unit, body[: ends[-1]], unit.name))
    return found if sum(bool(question.box_in(each.name)) for each in found) >= _SIGNS else []


def _blocks(bench: Workbench, node: ast.AST, whole: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    """Within each block, the statements from the first sign of scoring to the last."""
    for block in [whole] if whole else excerpts.blocks_of(node):
        signed = [at for at, each in enumerate(block) if _signs(bench, [each])]
        if len(_signs(bench, block)) < _SIGNS:
            continue
        inner = [found for at in signed for found in _blocks(bench, block[at], [])]
        yield from inner
        tested = _tested(block[signed[0]])
        alike = signed + [at for at, each in enumerate(block) if tested and _tested(each) == tested]
        run = block[min(alike) : max(alike) + 1]
        run = block[signed[0] : signed[-1] + 1] if any(_plays(bench, e) for e in run) else run
        is_elif = isinstance(node, ast.If) and run[0].col_offset == node.col_offset
        # A choice around the scoring may be part of it. A loop around it is the game.
        loops = [block[at] for at in signed if not isinstance(block[at], _CHOICES)]
        if not is_elif and not any(
            _plays(bench, e) and _signs(bench, [e]) and inner for e in loops
        ):
            yield run


def _tested(statement: ast.stmt) -> set[str]:
    """A row of `if`s that test the same variables is one choice among the boxes."""
    return excerpts.names_in([statement.test]) if isinstance(statement, ast.If) else set()


def _signs(bench: Workbench, statements: list[ast.stmt]) -> set[object]:
    """Fixed points and sums that are paid, and boxes whose names stand beside a calculation."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    question, found = bench.question, set[object](amounts_paid(bench, nodes))
    for node in nodes:
        names: list[object] = []
        given = _given_out(node)
        if isinstance(node, (ast.Assign, ast.AugAssign, ast.Return)):
            if last_name(getattr(node.value, "func", node)) == "sum":
                found.add(("sum", node.lineno))
        elif isinstance(node, ast.Call) and not given:
            names = [last_name(node.func)]
        elif isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values)
            names = [getattr(k, "value", "") for k, v in pairs if excerpts.names_in([v])]
        elif isinstance(node, ast.Compare):
            names = [getattr(each, "value", "") for each in node.comparators]
        names += [value.id for value in given if isinstance(value, ast.Name)]
        found |= {question.box_in(name) for name in names if isinstance(name, str)}
    return found - {None}


def amounts_paid(bench: Workbench, nodes: list[ast.AST]) -> set[int]:
    """The fixed points of boxes that this code gives out."""
    values = (value for node in nodes for value in _given_out(node))
    given = {value.value for value in values if isinstance(value, ast.Constant)}
    return {amount for amount in bench.question.fixed_points if amount in given}


def _given_out(node: ast.AST) -> Sequence[ast.AST | None]:
    """What it assigns, returns or stores."""
    if isinstance(node, (ast.Assign, ast.AugAssign, ast.Return)):
        return [node.value]
    if isinstance(node, ast.Call) and last_name(node.func) in ("append", "update"):
        return node.args
    return [node.body] if isinstance(node, ast.IfExp) else []


def _plays(bench: Workbench, statement: ast.stmt) -> bool:
    source = bench.source
    called = {last_name(n.func) for n in ast.walk(statement) if isinstance(n, ast.Call)}
    reach = {
        u for name in called for unit in source.named.get(name, []) for u in source.reach(unit)
    }
    return bool(called & {*DRAWS, "input"}) or any(u.draws or "input" in u.reads for u in reach)


def _callee(bench: Workbench, unit: Unit, block: list[ast.stmt], name: str) -> Callee:
    first, last = block[0].lineno, block[-1].end_lineno or 0
    around = excerpts.surroundings(bench.program.trees[unit.file], first, last)
    used = excerpts.names_in(around.before + block + around.after)
    taken = [each.arg for function in around.functions for each in function.args.args]
    playing = [each for each in around.before if _plays(bench, each) or isinstance(each, ast.For)]
    read = excerpts.names_in(block)
    needed = read | excerpts.names_in(each for each in around.before if each not in playing)
    left_open = excerpts.changed_by(playing) & needed | set(filter(bench.is_dice, used))
    functions = {unit.name for unit in bench.source.units if unit.is_function}
    left_open -= {*taken, *functions, *bench.modules, *filter(bench.source.never_defines, used)}
    tests = [n for each in block for n in ast.walk(each) if isinstance(n, ast.Compare)]
    tested = Counter(name for test in tests for name in excerpts.names_in([test]))
    tested.update(excerpts.names_in(each.subject for each in block if hasattr(each, "subject")))
    ranked = sorted(left_open, key=lambda name: (name in read, tested[name], name))
    single = sorted(name for name in ranked if name[-1].isdigit() and bench.is_dice(name))
    single = single if len(single) == bench.question.count else []
    dice = [name for name in ranked if bench.is_dice(name) and name not in single]
    others = [name for name in ranked if not bench.is_dice(name)]
    likeliest = single + dice[-_VARIABLES:] + others[-_VARIABLES:]
    keyword = inspect.Parameter.KEYWORD_ONLY
    text, kind = next(((t, k) for t, k in bench.classes if k.__name__ == unit.owner), ("", None))
    receiver = taken.pop(0) if kind and taken[:1] == ["self"] else ""
    parameters = [inspect.Parameter(n, keyword) for n in dict.fromkeys(taken) if n in used]
    parameters += [inspect.Parameter(n, keyword, default=None) for n in likeliest]
    file = unit.file.relative_to(bench.program.folder).as_posix()
    return Callee(
        f"program.lines({file!r}, {first}, {last})",
        name,
        unit,
        parameters,
        text,
        kind if receiver else None,
        lines=range(first, last + 1),
        given=f"self={IT}" * bool(receiver),
    )
