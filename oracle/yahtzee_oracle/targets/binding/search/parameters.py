"""The options for each parameter of a call."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator
from dataclasses import replace

from yahtzee_oracle.targets.binding.search import call_sites, places
from yahtzee_oracle.targets.binding.search.arguments import (
    IT,
    NOTHING,
    Option,
    Values,
    attributes_used,
    parts_used,
    rows_written,
)
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.columns import (
    Call,
)
from yahtzee_oracle.targets.binding.search.giving_dice import DiceGiver
from yahtzee_oracle.targets.binding.search.source import last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_ROW = 6
RECEIVER = "__self__"
"""In an argument, the object whose method is called."""


class Parameters:
    def __init__(self, bench: Workbench, values: Values, giver: DiceGiver) -> None:
        self.bench, self.values, self.giver = bench, values, giver
        self._learned: dict[str, dict[tuple[str, ...], Option]] = {}

    def learn(self, call: Call) -> None:
        """What worked for a parameter is tried first for others of its name."""
        takes, picks = call.callee.parameters or [], call.arguments
        for parameter, pick in zip(takes, picks) if len(takes) == len(picks) else ():
            if not pick.has_box and _is_positional(parameter):
                self._learned.setdefault(parameter.name, {})[pick.lines] = replace(pick, cost=-0.2)

    def has_lesson_for(self, callee: Callee) -> bool:
        return any(each.name in self._learned for each in callee.parameters or [])

    def slots(self, callee: Callee) -> list[list[Option]]:
        question = self.bench.question
        takes = callee.parameters or []
        stems = [re.sub(r"\d", "", each.name) for each in takes]
        slots: list[list[Option]] = []
        at = 0
        while at < len(takes):
            parameter, run = takes[at], stems[at : at + question.count]
            is_run = len(run) == question.count and (len(set(run)) == 1 or max(map(len, run)) == 1)
            if is_run and callee.lines:
                names = [each.name for each in takes[at : at + question.count]]
                given = ", ".join(f"{name}=dice[{index}]" for index, name in enumerate(names))
                slots.append([Option(given, 0.1, has_dice=True), NOTHING])
                at += question.count
                continue
            if parameter.kind is parameter.VAR_POSITIONAL or is_run:
                slots.append([Option("*dice", has_dice=True), Option("dice", 1, has_dice=True)])
                at += question.count if is_run else 1
                continue
            options = self._options(callee, at, parameter.name)
            if parameter.default is not parameter.empty or parameter.kind is parameter.KEYWORD_ONLY:
                needed = parameter.default is parameter.empty
                kept = [o for o in options if needed or ((o.has_dice or o.has_box) and o.cost < 2)]
                if callee.lines and not needed:
                    kept = [o for o in kept if o.has_dice == self.bench.is_dice(parameter.name)]
                options = [replace(each, text=f"{parameter.name}={each.text}") for each in kept]
                options = options if needed else [NOTHING, *(each.dearer(0.3) for each in options)]
            slots.append(options)
            at += 1
        return slots

    def _options(self, callee: Callee, at: int, name: str) -> list[Option]:
        question = self.bench.question
        function = callee.text.rpartition(".")[2]
        nodes = callee.unit.nodes if callee.unit and not callee.tokens else []
        is_declared = any(getattr(node, "arg", "") == name for node in nodes)
        if is_declared and not any(getattr(node, "id", "") == name for node in nodes):
            # It is never used. Only a box's own function may ignore its dice.
            return [Option("None"), Option("dice", 5, has_dice=True)]
        others = self.values.for_parameter(callee.unit, function, at, name)
        is_dice = self.bench.is_dice(name) or call_sites.gets_dice(self.bench, function, at)
        # `selected_list` is no list of dice, if the game passes a flag for each box.
        flags = [each for each in others if _are_box_flags(self.values.sample(each))]
        is_dice = is_dice and not flags
        needs_dice = is_dice or any(each.has_dice for each in flags)
        is_box = question.suggests(name, "box")
        is_card, is_counts = question.suggests(name, "card"), question.suggests(name, "counts")
        dice_cost = 0 if is_dice or is_counts else 3 if is_box or is_card else 1
        form = _form_used(nodes, name)
        options = [
            each.dearer(dice_cost - (each.cost + 0.1) * bool(form and re.search(form, each.text)))
            for each in self.giver.encodings
        ]
        read = [node.attr for node in nodes if isinstance(node, ast.Attribute)] * (not is_box)
        for face in [each for each in dict.fromkeys(read) if question.suggests(each, "face")][:1]:
            objects = f"[SimpleNamespace({face}=face) for face in dice]"
            options.append(Option(objects, dice_cost + 1.3, has_dice=True, guessed=True))
        indexes = (node.slice for node in nodes if isinstance(node, ast.Subscript) and is_dice)
        keys = [each.value for each in indexes if isinstance(each, ast.Constant)]
        for key in [k for k in keys if isinstance(k, str) and question.suggests(k, "face")][:1]:
            dicts = f"[{{{key!r}: face}} for face in dice]"
            options.append(Option(dicts, dice_cost + 1.3, has_dice=True, guessed=True))
        if is_counts:
            options += [
                replace(each, cost=each.cost / 4) for each in options if "ount" in each.text
            ]
        box_cost: float = 0 if is_box else 4 if is_dice or is_card else 1
        if callee.lines and at == len(callee.parameters or []) - 1 and not is_dice:
            box_cost = -1  # An excerpt's likeliest variable for the box comes last.
        cost = box_cost + bool(question.box_in(callee.name))
        if question.box_in(callee.name) and call_sites.gets_several_constants(
            self.bench, function, at
        ):
            cost = -0.1  # Its name fits one box, but the game uses it for several.
        options.append(Option("box", cost, has_box=True))
        options += [each.dearer(box_cost) for each in self._rows(callee, name)]
        for other in others:
            value = self.values.sample(other)
            is_object = self.bench.is_own(type(value))
            # Flags that the code sets are its answer, and not our choice of a box.
            if _are_box_flags(value) and len(rows_written(callee.unit, name)) < _ROW:
                ticked = f"[place == box for place in range({len(value)})]"
                options.append(Option(ticked, box_cost - 0.1, has_box=True))
            if other.make and (is_object or isinstance(value, dict)):
                options += [way.dearer(0.2) for way in self.giver.holding(other)]
            options.append(
                other.dearer(1 if needs_dice and not is_object and not other.has_dice else 0)
            )
        used = attributes_used(callee.unit, name).union(
            *(attributes_used(unit, name) for unit in callee.units)
        )
        for text, kind in self.bench.classes:
            if used or is_dice:
                fits = used and all(hasattr(kind, each) for each in used)
                ways = self.giver.constructed(text, kind)
                if is_dice:
                    ways += [
                        way
                        for each in self.values.instances(text, kind)[:1]
                        for way in self.giver.holding(each)
                    ]
                options += [way.dearer(0.3 if fits else 1.2) for way in ways]
        unique = {each.lines: each for each in sorted(options, key=lambda each: -each.cost)}
        named = [each.replaced(IT, f"{IT}{name}__") for each in unique.values()]
        return list(({each.lines: each for each in named} | self._learned.get(name, {})).values())

    def _rows(self, callee: Callee, name: str) -> Iterator[Option]:
        """A row of the program's own card may stand for the box, if the code looks into it."""
        used = parts_used(callee.unit, name)
        tables = [(f"{alias}.{variable}", value) for alias, variable, value in self.bench.data]
        for holder in self.values.instances(callee.owner, callee.kind)[:1] if callee.kind else []:
            parts = places.parts_of(self.bench, self.values.sample(holder))
            tables += [(places.text_of(self.bench, (RECEIVER, key)), part) for key, part in parts]
        for text, table in tables if used and not callee.tokens else []:
            rows = list(table.values()) if isinstance(table, dict) else table
            last = rows[-1] if isinstance(rows, (list, tuple)) and len(rows) > _ROW else None
            if text and used & {key for key, _ in places.parts_of(self.bench, last)}:
                yield Option(f"{text}[box]", -0.1, has_box=True)


def _are_box_flags(value: object) -> bool:
    return isinstance(value, list) and {*map(type, value)} == {bool} and len(value) > _ROW


def _form_used(nodes: list[ast.AST], name: str) -> str:
    """A pattern for the encodings that the code's use of a variable calls for, or ""."""
    keys = {
        ast.unparse(node.target)
        for node in nodes
        if isinstance(node, (ast.For, ast.comprehension)) and getattr(node.iter, "id", "") == name
    }
    for node in nodes:
        is_lookup = isinstance(node, ast.Subscript) and getattr(node.value, "id", "") == name
        if is_lookup and ast.unparse(node.slice) in keys:  # type: ignore[attr-defined]
            return r"^dict\(|^\{"
        # `dice == 3` is false for any list, and picks out the threes of an array.
        is_compared = isinstance(node, ast.Compare) and getattr(node.left, "id", "") == name
        if is_compared and any(last_name(each) == "count_nonzero" for each in nodes):
            return r"\.array\(dice\)"
    return ""


def _is_positional(parameter: inspect.Parameter) -> bool:
    is_named = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_POSITIONAL)
    return parameter.default is parameter.empty and not is_named
