"""Whether the game sorts its dice before it scores them. If so, no other order may be blamed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from yahtzee_oracle.targets.binding.search.question import words_of
from yahtzee_oracle.targets.binding.search.source import DRAWS, Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_SORTED_TOO_LATE = ["throw", "score", "sort"]
_KEEPING_METHODS = ("join", "set", "append", "extend", "array")
_SAID_TO_BE_SORTED = re.compile(rb"\bsorted(?!\s*\()\b", re.IGNORECASE)
"""The word in a comment, and not the function."""


def sorts_downwards(bench: Workbench) -> bool:
    """Whether the code that throws the dice leaves the highest first."""
    throwing = [unit for unit in bench.source.units if _throws(bench, unit)]
    by_hand = (down for unit in bench.source.live for _, down in _sorts_by_hand(bench, unit))
    by_call = (_is_reversed(unit, call) for unit in throwing for call in _sorts(bench, unit))
    return any(by_call) or set(by_hand) == {True}


def sorting_place(bench: Workbench, scorers: set[Unit], run: set[Unit], lines: set[int]) -> str:
    """Where the dice are sorted on their way to the scorers, outside the code that we `run`.

    Where a scorer is an excerpt, we run only those `lines` of it.
    """
    callers = bench.source.live - run
    if any(_stages(bench, unit, scorers)[:3] == _SORTED_TOO_LATE for unit in callers):
        return ""
    for unit in bench.source.units:
        if unit in run or (unit not in bench.source.live and scorers & bench.source.live):
            continue
        leads_there = _throws(bench, unit) or bool(scorers.intersection(bench.source.reach(unit)))
        is_sorter = "sort" in unit.name.lower()
        if is_sorter and bench.question.suggests(unit.name, "dice"):
            return bench.place(unit.file, unit.line)
        for line, _ in _sorts_by_hand(bench, unit):
            users = (each for each in callers if unit.name in each.reads or each is unit)
            if unit not in scorers and any(_throws(bench, each) for each in users):
                return bench.place(unit.file, line)
        for call in _sorts(bench, unit):
            is_dice = bench.question.suggests(_subject(call), "dice")
            is_in_place = last_name(call.func) == "sort" and not bench.question.box_in(unit.name)
            is_stray = _is_reversed(unit, call) != bench.descending
            if is_stray or (unit in scorers and call.lineno in lines):
                continue
            if not (is_dice or unit.draws or _is_passed_on(bench, unit, call)):
                continue
            if leads_there or is_in_place or is_sorter or _hands_out_dice(bench, unit):
                return bench.place(unit.file, call.lineno)
    return _listing_place(bench)


def may_sort_in_time(bench: Workbench, scorer: Unit) -> bool:
    """Whether it scores both before and after a sort. Either may be the one that counts."""
    return any(
        _stages(bench, unit, {scorer})[:4] == [*_SORTED_TOO_LATE, "score"]
        for unit in bench.source.live
    )


def _stages(bench: Workbench, unit: Unit, scorers: set[Unit]) -> list[str]:
    """What it does with dice, in the order of its text and whatever branches are taken."""
    source, stages = bench.source, []
    for call in sorted(unit.calls, key=lambda each: (each.end_lineno, each.end_col_offset)):
        name = last_name(call.func)
        if scorers.intersection(source.named.get(name, [])):
            stages.append("score")
        elif stage := _stage_of(bench, name):
            stages.append(stage)
    # After the first sort, only whether it scores again matters.
    first_sort = stages.index("sort") if "sort" in stages else len(stages)
    rest = ["score"] * ("score" in stages[first_sort:])
    return [stage for stage, _ in groupby(stages[: first_sort + 1])] + rest


@cache
def _stage_of(bench: Workbench, function: str) -> str:
    source = bench.source
    reach = {each for called in source.named.get(function, []) for each in source.reach(called)}
    if function in ("sort", "sorted") or any(_sorts(bench, each) for each in reach):
        return "sort"
    return "throw" if function in DRAWS or any(each.draws for each in reach) else ""


def has_unseen_dice(bench: Workbench, scorer: Unit) -> bool:
    """Whether it neither throws dice nor asks for them, but lists some or calls them sorted."""
    units = bench.source.units
    if any(unit.draws or "input" in unit.reads for unit in units):
        return False
    return bool(_SAID_TO_BE_SORTED.search(scorer.file.read_bytes())) or any(
        isinstance(node, (ast.For, ast.comprehension))
        for unit in units
        if unit is not scorer and scorer in bench.source.reach(unit)
        for node in unit.nodes
    )


def sorting_neighbour(bench: Workbench) -> str:
    """A file of the game that is not searched, and that may sort the dice."""
    files = (bench.program.folder / name for name in bench.question.sorting_neighbours)
    return next((file.name for file in files if file not in bench.program.trees), "")


def _listing_place(bench: Workbench) -> str:
    """A solver throws no dice. It may list every roll instead, each in rising order."""
    if not any(unit.draws for unit in bench.source.units):
        for call, unit in bench.source.call_sites.get("combinations_with_replacement", []):
            return bench.place(unit.file, call.lineno)
    return ""


def _hands_out_dice(bench: Workbench, unit: Unit) -> bool:
    """A method of the class that holds the dice, such as `Hand.values`."""
    return bench.question.suggests(unit.owner, "dice") and not bench.question.box_in(unit.name)


def _throws(bench: Workbench, unit: Unit) -> bool:
    near = [each for name in unit.reads for each in bench.source.named.get(name, [])]
    return any(each.draws for each in [unit, *near])


@cache
def _sorts(bench: Workbench, unit: Unit) -> list[ast.Call]:
    """The sorts of what may be dice, where the result is kept and not merely shown or compared."""
    kept: list[ast.AST | None] = []
    for node in unit.nodes:
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.Return, ast.Expr)):
            kept.append(node.value)
        elif isinstance(node, ast.Call):
            name = last_name(node.func)
            kept += node.args * (
                name in bench.source.named
                or name in ("list", "tuple")
                or isinstance(node.func, ast.Subscript)
            )
    for value in kept:
        if isinstance(value, (ast.ListComp, ast.GeneratorExp)):
            kept.append(value.generators[0].iter)
        elif isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
            kept += value.args * (value.func.attr in _KEEPING_METHODS)
        elif isinstance(value, ast.Call) and last_name(value.func) in ("map", "reversed"):
            kept += value.args
    # In `table[tuple(sorted(dice))] = points`, the sort only makes a key.
    stores = (n for n in unit.nodes if isinstance(n, ast.Subscript) and type(n.ctx) is ast.Store)
    in_keys = {node for store in stores for node in ast.walk(store.slice)}
    sorts = (c for c in unit.calls if last_name(c.func) in ("sort", "sorted") and c not in in_keys)
    # `key=dice.count` puts the alike together, and the faces in no order.
    sorts = (c for c in sorts if not any(".count" in ast.unparse(word) for word in c.keywords))
    return [call for call in sorts if call in kept and _may_be_dice(bench, _subject(call))]


def _sorts_by_hand(bench: Workbench, unit: Unit) -> Iterator[tuple[int, bool]]:
    """The line of each `if a[i] > a[j]:` that swaps the two, and whether the highest go first."""
    for node in unit.nodes:
        test = node.test if isinstance(node, (ast.If, ast.While)) else None
        if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], (ast.Lt, ast.Gt)):
            continue
        left, right = map(ast.unparse, (test.left, test.comparators[0]))
        items = (each for each in ast.walk(node) if isinstance(each, ast.Subscript))
        written = {ast.unparse(each) for each in items if isinstance(each.ctx, ast.Store)}
        if {left, right} <= written and _may_be_dice(bench, left.partition("[")[0]):
            first = min(left, right, key=lambda each: (each.count("+") - each.count("-"), each))
            yield test.lineno, (first == left) == isinstance(test.ops[0], ast.Lt)


def _may_be_dice(bench: Workbench, subject: str) -> bool:
    """`player.hand` is dice, although `player` alone is not."""
    last = "" if subject.endswith(")") else "".join(words_of(subject)[-1:])
    question = bench.question
    return question.suggests(last, "surely_dice") or not question.suggests(subject, "not_dice")


def _subject(sort: ast.Call) -> str:
    return ast.unparse(sort.args[0] if sort.args else sort.func).removesuffix(".sort")


def _is_passed_on(bench: Workbench, unit: Unit, sort: ast.Call) -> bool:
    """Whether what is sorted leaves the function: as an argument, an attribute or its result."""
    subject = _subject(sort)
    given = [
        each
        for call in unit.calls
        if last_name(call.func) in bench.source.named
        for each in call.args
    ]
    given += [node.value for node in unit.nodes if isinstance(node, ast.Return) and node.value]
    return "." in subject or any(each is sort or ast.unparse(each) == subject for each in given)


def _is_reversed(unit: Unit, sort: ast.Call) -> bool:
    told = any(word.arg == "reverse" and getattr(word.value, "value", 0) for word in sort.keywords)
    then = f"{_subject(sort)}.reverse"
    is_turned = any(
        (ast.unparse(each.func) == then and each.lineno > sort.lineno)
        or (last_name(each.func) == "reversed" and sort in each.args)
        for each in unit.calls
    )
    return told != is_turned
