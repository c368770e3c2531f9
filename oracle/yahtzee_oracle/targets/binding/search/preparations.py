"""The options for what a call needs beside its arguments: an object, a set-up and answers."""

from __future__ import annotations

import ast
import inspect
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import call_sites, places
from yahtzee_oracle.targets.binding.search.arguments import (
    BARE,
    IT,
    NOTHING,
    Option,
    Values,
    made,
    mentions,
    parts_used,
    required,
)
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.giving_dice import DiceGiver
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import FAILED, Workbench

PLAYS_ON = "until_input"
_ROW = 6
_ATTRIBUTE = re.compile(rf"{IT}\.(\w+)(?![\w(])")
_CALLED_BY_PYTHON = ("__iter__", "__next__", "__getitem__", "__contains__", "__str__", "__call__")


class Preparations:
    def __init__(self, bench: Workbench, values: Values, giver: DiceGiver) -> None:
        self.bench, self.values, self.giver = bench, values, giver

    def slots(self, callee: Callee) -> list[list[Option]]:
        """Options for the object, for what is done before the call, and for what is typed."""
        self.bench.program.reset()  # The options go by what the globals hold before any play.
        reach = callee.reach(self.bench)
        context = [NOTHING, *(self.giver.in_globals(callee.unit) if callee.unit else [])]
        context += self._prepared(context[1:], callee, None) + self._derived(context[1:], reach)
        if callee.lines:
            context.append(Option("", 0.2, steps=("rig(dice)",), has_dice=True))
        if joining := self._joining(reach, self.bench.data):
            context += [replace(each, make=joining, cost=each.cost + 0.3) for each in context]
        typing = self._typing(callee, reach) + self._box_variables(callee)
        return [self._receivers(callee), context, typing]

    def _typing(self, callee: Callee, reach: list[Unit]) -> list[Option]:
        """What the player may have to type: the box, or that they are sure."""
        if not any("input" in unit.reads for unit in reach[:6]):
            return [NOTHING]
        question = self.bench.question
        texts = (each for unit in reach[:6] for each in unit.constants if isinstance(each, str))
        yes = next((text for text in texts if text.lower() in question.words["yes"]), "y")
        knows_box = 1.7 * bool(question.box_in(callee.name))
        box = -0.1 if callee.lines else 0.5 + knows_box
        return [
            NOTHING,
            Option("", box, steps=("answer(box)",), has_box=True),
            Option("", 1.5 + knows_box, steps=(f"answer(box, {yes!r})",), has_box=True),
            Option(PLAYS_ON, 1.2 + knows_box, steps=("answer(box)",), has_box=True),
            Option(PLAYS_ON, 1.3, steps=("answer()",)),
            Option("", 2.1 - knows_box, steps=("answer('')",)),
            Option("", 2 - knows_box, steps=(f"answer({yes!r})",)),
        ]

    def _box_variables(self, callee: Callee) -> list[Option]:
        """The box may be in a global or an attribute, such as the round in a forced order."""
        if not (unit := callee.unit) or callee.lines:
            return []
        tests = (node.left for node in unit.nodes if isinstance(node, ast.Compare))
        tested = Counter(ast.unparse(each) for each in tests if last_name(each) in unit.reads)
        alias = self.bench.alias[unit.file]
        return [
            Option("", 0.3, steps=(f"{IT if found[1] else alias}.{found[2]} = box",), has_box=True)
            for name, count in tested.items()
            if count >= _ROW and (found := re.fullmatch(r"(self\.)?(\w+)", name))
            if callee.kind or not found[1]
        ]

    def _derived(self, ways: list[Option], reach: list[Unit]) -> list[Option]:
        """Each way, followed by the game's own statements that work globals out of the dice."""
        bench = self.bench
        read = {name for unit in reach for name in unit.reads}
        written = {name for unit in reach if unit.is_function for name in unit.writes}
        steps = []
        for name in sorted(read - written - bench.source.thrown):
            for value, unit in bench.source.assigned.get(name, []):
                shared = (getattr(node, "names", ()) for node in unit.nodes)
                is_global = not unit.is_function or any(name in names for names in shared)
                if is_global and isinstance(value, ast.Call):
                    text, draws = call_sites.portable(bench, value, unit), supply.draws
                    is_made = mentions(text, "dice") and bench.value([text]) is not FAILED
                    if is_made and supply.draws == draws:
                        steps.append(f"{bench.alias[unit.file]}.{name} = {text}")
                        break
        return [
            replace(way, steps=(*way.steps, *steps), cost=way.cost - 0.05, has_dice=True)
            for way in (sorted(ways, key=lambda each: each.cost)[:2] or [Option("", 0.6)])
            if steps
        ]

    def _joining(self, reach: list[Unit], data: list[tuple[str, str, Any]]) -> tuple[str, ...]:
        """Statements that put a first player in the empty lists that the code looks into."""
        nodes = (node for unit in reach for node in unit.nodes)
        indexed = {last_name(node) for node in nodes if isinstance(node, ast.Subscript)}
        return tuple(
            f"{owner}.{name}.append({item})"
            for owner, name, value in data
            if name in indexed and type(value) is list and not value
            for item in call_sites.first_items(self.bench, name)[:1]
            if self.values.sample(Option(item)) is not FAILED
        )

    def _with_a_player(self, game: Option, reach: list[Unit]) -> Option:
        data = [
            (IT, str(name), value)
            for name, value in places.parts_of(self.bench, self.values.sample(game))
            if isinstance(name, places.Attribute) and self.bench.question.suggests(name, "person")
        ]
        return replace(game, make=(*game.make, *self._joining(reach, data))) if game.make else game

    def _receivers(self, callee: Callee) -> list[Option]:
        if not callee.kind:
            return [NOTHING]
        fresh = (
            [callee.holder] if callee.holder else self.values.instances(callee.owner, callee.kind)
        )
        fresh = [self._with_a_player(each, callee.reach(self.bench)) for each in fresh]
        if fresh and self._needs_only_dice(callee) and self.values.is_slow_to_make(fresh[0]):
            # A window is too slow to build for every roll.
            bare = made(f"{BARE}({callee.owner})", guessed=True)
            fresh = [bare, *(each.dearer(1) for each in fresh)]
        holding = [way for each in fresh for way in self.giver.holding(each)]
        is_own = self.bench.is_own(callee.kind)
        if is_own:
            text = next(text for text, kind in self.bench.classes if kind is callee.kind)
            holding += self.giver.constructed(text, callee.kind)
            needs = required(callee.kind)
            if (
                len(needs) == 1
                and not callee.tokens
                and self.bench.question.suggests(needs[0].name, "box")
                and needs[0].name != "name"
            ):
                fresh = [*fresh, Option(IT, 0.05, steps=(f"{IT} = {text}(box)",), has_box=True)]
            holding += self._told_the_box(text, needs) * (not callee.tokens)
        if callee.text == IT:
            return [each for each in holding if not each.make]
        prepared = self._prepared(holding, callee, callee.kind)
        return [*fresh, *self._within_sight(holding, callee), *prepared]

    def _needs_only_dice(self, callee: Callee) -> bool:
        """Whether the method, and those that it calls, use just one attribute of their object."""
        source = self.bench.source
        units, attributes = [callee.unit] if callee.unit and not callee.holder else [], set()
        for unit in units:
            for name in sorted(parts_used(unit, "self"), key=str):
                method = getattr(getattr(callee.kind, str(name), None), "__code__", None)
                if not (called := method and source.unit_of(method)):
                    attributes.add(name)
                elif called not in units:
                    units.append(called)
        return len(attributes) == 1 and self.bench.is_dice(str(attributes.pop()))

    def _told_the_box(self, kind: str, needs: list[inspect.Parameter]) -> list[Option]:
        """As in `Turn(dice, "chance")`."""
        roles = ["dice" if self.bench.is_dice(each.name) else "box" for each in needs]
        if sorted(roles) != ["box", "dice"]:
            return []
        is_box = self.bench.question.suggests(needs[roles.index("box")].name, "box")
        making = f"{IT} = {kind}({', '.join(roles)})"
        return [Option(IT, 0.2, steps=(making,), has_dice=True, has_box=True)] * is_box

    def _within_sight(self, ways: list[Option], callee: Callee) -> list[Option]:
        """Without those that put the dice in an attribute that the code never looks at."""
        special = [unit for unit in self.bench.source.units if unit.name in _CALLED_BY_PYTHON]
        read = {name for unit in callee.reach(self.bench) + special for name in unit.reads}
        found = ((way, _ATTRIBUTE.search(way.steps[0]) if way.guessed else None) for way in ways)
        return [way for way, name in found if not name or read & {name[1], "getattr"}]

    def _prepared(self, ways: list[Option], callee: Callee, kind: type | None) -> list[Option]:
        """Each way, followed by calls that work out what the callee reads, such as counts."""
        reach = callee.reach(self.bench)
        read = {name for unit in reach for name in unit.reads}
        calls = []
        for unit in self.bench.source.units:
            owner = kind or self.bench.program.modules[unit.file]
            function = getattr(owner, unit.name, None) if unit.is_function else None
            is_quiet = not any(
                u.draws or "input" in u.reads for u in self.bench.source.reach(unit)[:3]
            )
            is_fit = inspect.isfunction(function) and len(required(function)) == bool(kind)
            if is_fit and is_quiet and unit not in reach and unit.writes & read:
                is_tidying = self.bench.question.suggests(unit.name, "tidying")
                if not is_tidying and not self.bench.question.box_in(unit.name):
                    calls.append(f"{IT if kind else self.bench.alias[unit.file]}.{unit.name}()")
        # One may need another's results, so all of them are tried too, in the text's order.
        runs = [calls] * (1 < len(calls) < _ROW) + [[call] for call in calls[:3]]
        return [
            replace(way, steps=(*way.steps, *run), cost=way.cost + 0.7 + (len(run) > 1) / 10)
            for way in sorted(ways, key=lambda each: each.cost)[:2]
            for run in runs
        ]
