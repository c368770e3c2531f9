"""Doubts that come from the game's code that our calls do not run, such as its menu."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterator

from yahtzee_oracle.targets.binding.search.choice import Choice
from yahtzee_oracle.targets.binding.search.columns import Column
from yahtzee_oracle.targets.binding.search.inline import amounts_paid
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST = 3


def doubt(bench: Workbench, choice: Choice, units_run: Callable[[Column], set[Unit]]) -> None:
    run = {unit for each in choice.boxes.values() for unit in units_run(each.column)}
    left_out = [
        unit
        for unit in bench.source.units
        if unit in bench.source.live and unit not in run
        if not bench.question.suggests(f"{unit.owner} {unit.name}", "advice")
    ]
    tried = {each.column.call.callee.unit for each in choice.candidates}
    paying = [u for u in left_out if len(amounts_paid(bench, u.nodes)) >= _FEWEST]
    doubts = [
        *_other_scorers(bench, choice, [unit for unit in paying if unit not in tried]),
        *_never_called(bench, choice),
        *(each for unit in left_out for each in _mix_ups(bench, choice, unit)),
    ]
    for box, reason in doubts:
        if candidate := choice.boxes.get(box):
            candidate.doubt = candidate.doubt or reason


def _other_scorers(
    bench: Workbench, choice: Choice, paying: list[Unit]
) -> Iterator[tuple[str, str]]:
    """Code that pays points, and that could not be called, may be the scorer of the real game."""
    units = {box: each.column.call.callee.unit for box, each in choice.boxes.items()}
    for other in paying:
        used = set(bench.source.reach(other))
        apart = [
            box
            for box, unit in units.items()
            if unit and unit not in used
            if unit not in bench.source.live or unit.file != other.file
        ]
        place = bench.place(other.file, other.line)
        for box in apart if 2 * len(apart) > len(units) else []:
            yield box, f"may not be the game's scorer, as the code at {place} pays points too"


def _never_called(bench: Workbench, choice: Choice) -> Iterator[tuple[str, str]]:
    """Where the game calls the other boxes' functions, it scores this box in some other way."""
    units = {box: each.column.call.callee.unit for box, each in choice.boxes.items()}
    unused = [box for box, unit in units.items() if unit not in bench.source.live]
    for box in unused if len(unused) < _FEWEST < len(units) - len(unused) else []:
        yield box, "is never called, although the functions for other boxes are"


def _mix_ups(bench: Workbench, choice: Choice, unit: Unit) -> Iterator[tuple[str, str]]:
    """A branch that calls one box's function but names another box, among branches that agree."""
    scorers = [(box, each.column.call.callee.unit) for box, each in choice.boxes.items()]
    uses = Counter(scorer.name for _, scorer in scorers if scorer)
    own = {scorer.name: box for box, scorer in scorers if scorer and uses[scorer.name] == 1}
    pairs = []
    for line, parts in _branches(unit):
        nodes = [node for part in parts for node in ast.walk(part)]
        called = {own[name] for node in nodes if (name := last_name(node)) in own}
        named = {bench.question.box_in(name, choice.rules) for name in _keys(nodes)} - {None}
        if len(called) == 1 and named:
            pairs.append((called.pop(), named, line))
    odd = [(box, named - {box}, line) for box, named, line in pairs if named != {box}]
    for box, others, line in odd if len(pairs) >= _FEWEST * len(odd) else []:
        for other in sorted(filter(None, others)):
            place = bench.place(unit.file, line)
            reason = f"is not all there is to it: the game mixes {box} with {other} at {place}"
            yield from ((box, reason), (other, reason))


def _branches(unit: Unit) -> Iterator[tuple[int, list[ast.AST]]]:
    """The arms of each choice, the rows of each dict, and each assignment, with their lines."""
    for node in unit.nodes:
        if isinstance(node, ast.If):
            yield node.lineno, [node.test, *node.body]
        elif isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values):
                if key:
                    yield key.lineno, [ast.Subscript(value, key)]
        elif isinstance(node, ast.Assign):
            yield node.lineno, [node]


def _keys(nodes: list[ast.AST]) -> Iterator[str]:
    """The texts that code tests for or looks up, and the attributes that it sets."""
    for node in nodes:
        values = node.comparators if isinstance(node, ast.Compare) else []
        values = [node.slice] if isinstance(node, ast.Subscript) else values
        texts = (each.value for each in values if isinstance(each, ast.Constant))
        yield from (text for text in texts if isinstance(text, str))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
