"""Finds slips in a menu that calls the boxes' scorers: a wrong name, number or place."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from yahtzee_oracle.targets.binding.search.choice import Choice
from yahtzee_oracle.targets.binding.search.question import words_of
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_NUMBERED_ROW = re.compile(r"^\W*(\d{1,2}) *[-:=.)\]]+ *(\w.{2,30}?) *$", re.MULTILINE)
_BRANCHES_A_SLIP = 3
"""With fewer branches than this for each slip, we have more likely misread the menu."""


@dataclass
class _Branch:
    box: str
    """The one box whose scorer it calls."""
    line: int
    named: set[str]
    """The boxes whose names it tests for or stores under."""
    test: str
    """Such as `choice == 3`."""
    number: str
    """The `3` in that test."""
    slot: str
    """Such as `card[2]`."""


def slips(bench: Workbench, choice: Choice, units: list[Unit]) -> Iterator[tuple[str, str]]:
    """Boxes, each with the slip that puts it in doubt."""
    printed = _printed_menu(bench, choice)
    for unit in units:
        yield from _slips_in(bench, choice, unit, printed)


def _slips_in(
    bench: Workbench, choice: Choice, unit: Unit, printed: dict[str, str]
) -> Iterator[tuple[str, str]]:
    branches = [
        branch
        for test, body in _arms(unit)
        if (branch := _branch(bench, choice, test, body)) is not None
    ]
    named = [each for each in branches if each.named]
    numbered = [each for each in branches if each.number in printed]
    pairs = [(a, b) for a, b in combinations(branches, 2) if a.box != b.box]
    kinds = [
        (named, [(each, box) for each in named for box in sorted(each.named - {each.box})]),
        (numbered, [(e, printed[e.number]) for e in numbered if printed[e.number] != e.box]),
        (branches, [(b, a.box) for a, b in pairs if a.test and a.test == b.test]),
        (branches, [(b, a.box) for a, b in pairs if a.slot and a.slot == b.slot]),
    ]
    for among, odd in kinds:
        if len({each.box for each in among}) >= _BRANCHES_A_SLIP * len(odd):
            for branch, other in odd:
                place = bench.place(unit.file, branch.line)
                reason = f"may be right, but {place} seems to mix up {branch.box} and {other}"
                yield from ((branch.box, reason), (other, reason))


def _arms(unit: Unit) -> Iterator[tuple[ast.expr | None, list[ast.AST]]]:
    """Each arm of an `if`, row of a dict and assignment: its test, and its other parts."""
    in_arms: set[ast.AST] = set()
    for node in unit.nodes:
        if isinstance(node, ast.If):
            in_arms.update(node.body if isinstance(node.test, ast.Compare) else ())
            yield node.test, list(node.body)
        elif isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values):
                # As a look-up, so that its key is read like any other.
                yield None, [ast.Subscript(value, key, ast.Load())] if key else []
        elif isinstance(node, ast.Assign) and node not in in_arms:
            yield None, [node]


def _branch(
    bench: Workbench, choice: Choice, test: ast.expr | None, body: list[ast.AST]
) -> _Branch | None:
    nodes = [node for part in filter(None, [test, *body]) for node in ast.walk(part)]
    called = {box: node for node in nodes if (box := _box_scored_by(choice, node))}
    if len(called) != 1:
        return None
    box, call = called.popitem()
    # In `card["Pairs"] = pairs(dice)`, the key is this scorer's box, and not two pairs.
    scorer = words_of(last_name(getattr(call, "func", call)))
    names = (
        box if words_of(key) == scorer else bench.question.box_in(key, choice.rules)
        for key in keys_in(nodes)
    )
    equal = test if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq) else None
    tested = getattr(equal.comparators[0], "value", None) if equal else None
    is_a_choice = isinstance(tested, (int, str)) and isinstance(
        getattr(equal, "left", None), ast.Name
    )
    slots = [
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        if isinstance(node.slice, ast.Constant)
    ]
    return _Branch(
        box,
        getattr(call, "lineno", 0),
        set(filter(None, names)),
        ast.unparse(equal) if equal and is_a_choice else "",
        str(tested) if is_a_choice else "",
        slots[0] if len(slots) == 1 else "",
    )


def _box_scored_by(choice: Choice, node: ast.AST) -> str | None:
    """The box of a function such as `full_house`, or of a call such as `upper(dice, 5)`."""
    name = last_name(node.func if isinstance(node, ast.Call) else node)
    tokens = {
        box: each.column.token
        for box, each in choice.boxes.items()
        if (unit := each.column.call.callee.unit) and unit.name == name != ""
    }
    arguments = node.args if isinstance(node, ast.Call) else []
    passed = [each.value for each in arguments if isinstance(each, ast.Constant)]
    boxes = [box for box, token in tokens.items() if not token or token.value in passed]
    return boxes[0] if len(boxes) == 1 else None


def keys_in(nodes: list[ast.AST]) -> Iterator[str]:
    """The texts that code tests for or looks up, and the attributes that it sets."""
    for node in nodes:
        values = node.comparators if isinstance(node, ast.Compare) else []
        values = [node.slice] if isinstance(node, ast.Subscript) else values
        texts = (each.value for each in values if isinstance(each, ast.Constant))
        yield from (text for text in texts if isinstance(text, str))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr


def _printed_menu(bench: Workbench, choice: Choice) -> dict[str, str]:
    """The box for each number in texts such as "9. Full house", unless menus differ on it."""
    texts = (
        each for unit in bench.source.units for each in unit.constants if isinstance(each, str)
    )
    rows = {
        (number, box)
        for text in texts
        for number, name in _NUMBERED_ROW.findall(text)
        if (box := bench.question.box_in(name, choice.rules))
    }
    numbers = [number for number, _ in rows]
    return {number: box for number, box in rows if numbers.count(number) == 1}
