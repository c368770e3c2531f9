"""Puts together the calls that are worth trying, the likeliest first."""

from __future__ import annotations

import ast
import inspect
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import call_sites, places
from yahtzee_oracle.targets.binding.search.arguments import (
    BARE,
    IT,
    Option,
    Values,
    attributes_used,
    cheapest_first,
    made,
    mentions,
    parts_used,
    required,
    rows_written,
)
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.columns import (
    Call,
)
from yahtzee_oracle.targets.binding.search.giving_dice import DiceGiver
from yahtzee_oracle.targets.binding.search.question import words_of
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import FAILED, Workbench

_NOTHING = Option("")
PLAYS_ON = "until_input"
_COMBINATIONS = 3000
_ROW = 6
_RECEIVER = "__self__"
"""In an argument, the object whose method is called."""
_ATTRIBUTE = re.compile(rf"{IT}\.(\w+)(?![\w(])")
_GLOBAL_ROW = re.compile(r"(\w+)\.(\w+)\[box\]")
_CALLED_BY_PYTHON = ("__iter__", "__next__", "__getitem__", "__contains__", "__str__", "__call__")


class Caller:
    def __init__(self, bench: Workbench, values: Values) -> None:
        self.bench, self.values = bench, values
        self.giver = DiceGiver(bench, values)
        self._learned: dict[str, dict[tuple[str, ...], Option]] = {}
        self._globals: dict[Callee, list[places.Place]] = {}

    def learn(self, call: Call) -> None:
        """What worked for a parameter is tried first for others of its name."""
        takes, picks = call.callee.parameters or [], call.arguments
        for parameter, pick in zip(takes, picks) if len(takes) == len(picks) else ():
            if not pick.has_box and _is_positional(parameter):
                self._learned.setdefault(parameter.name, {})[pick.lines] = replace(pick, cost=-0.2)

    def has_lesson_for(self, callee: Callee) -> bool:
        return any(each.name in self._learned for each in callee.parameters or [])

    def reach(self, callee: Callee) -> list[Unit]:
        starts = [callee.unit, *callee.units]
        if callee.kind and len(required(callee.kind)) == 1:
            starts += self.bench.source.named.get(callee.kind.__name__, [])
        reach = (unit for start in starts if start for unit in self.bench.source.reach(start))
        return list(dict.fromkeys(reach))

    def calls(self, callee: Callee) -> Iterator[Call]:
        """The ways to call it that give it the dice, and a box at most once."""
        for picks in islice(cheapest_first(self.slots(callee)), _COMBINATIONS):
            boxes = sum(pick.has_box for pick in picks) + bool(callee.tokens)
            dice = sum(pick.has_dice for pick in picks)
            if boxes < 2 and dice and (dice == 1 or self._may_share_dice(picks)):
                yield self.call(callee, picks)

    def _may_share_dice(self, picks: tuple[Option, ...]) -> bool:
        """As in `score(dice, counts)`: several forms of the dice, each of which is likely."""
        given = [pick for pick in picks if pick.has_dice]
        return len({pick.lines for pick in given}) == len(given) and all(p.cost < 1 for p in given)

    def slots(self, callee: Callee) -> list[list[Option]]:
        """Options for the object, for what is done before the call, and for each parameter."""
        reach = self.reach(callee)
        context = [_NOTHING, *(self.giver.in_globals(callee.unit) if callee.unit else [])]
        context += self._prepared(context[1:], callee, None) + self._derived(context[1:], reach)
        if callee.lines:
            context.append(Option("", 0.2, steps=("rig(dice)",), has_dice=True))
        if joining := self._joining(reach, self.bench.data):
            context += [replace(each, make=joining, cost=each.cost + 0.3) for each in context]
        typing = self._typing(callee, reach) + self._box_variables(callee)
        return [self.receivers(callee), context, typing, *self._parameter_slots(callee)]

    def _typing(self, callee: Callee, reach: list[Unit]) -> list[Option]:
        """What the player may have to type: the box, or that they are sure."""
        if not any("input" in unit.reads for unit in reach[:6]):
            return [_NOTHING]
        question = self.bench.question
        texts = (each for unit in reach[:6] for each in unit.constants if isinstance(each, str))
        yes = next((text for text in texts if text.lower() in question.words["yes"]), "y")
        knows_box = 1.7 * bool(question.box_in(callee.name))
        box = -0.1 if callee.lines else 0.5 + knows_box
        return [
            _NOTHING,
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

    def receivers(self, callee: Callee) -> list[Option]:
        if not callee.kind:
            return [_NOTHING]
        fresh = (
            [callee.holder] if callee.holder else self.values.instances(callee.owner, callee.kind)
        )
        fresh = [self._with_a_player(each, self.reach(callee)) for each in fresh]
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
        read = {name for unit in self.reach(callee) + special for name in unit.reads}
        found = ((way, _ATTRIBUTE.search(way.steps[0]) if way.guessed else None) for way in ways)
        return [way for way, name in found if not name or read & {name[1], "getattr"}]

    def _prepared(self, ways: list[Option], callee: Callee, kind: type | None) -> list[Option]:
        """Each way, followed by calls that work out what the callee reads, such as counts."""
        reach = self.reach(callee)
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

    def _parameter_slots(self, callee: Callee) -> list[list[Option]]:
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
                slots.append([Option(given, 0.1, has_dice=True), _NOTHING])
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
                options = options if needed else [_NOTHING, *(each.dearer(0.3) for each in options)]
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
        options.append(Option("box", box_cost + bool(question.box_in(callee.name)), has_box=True))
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
            tables += [(places.text_of(self.bench, (_RECEIVER, key)), part) for key, part in parts]
        for text, table in tables if used and not callee.tokens else []:
            rows = list(table.values()) if isinstance(table, dict) else table
            last = rows[-1] if isinstance(rows, (list, tuple)) and len(rows) > _ROW else None
            if text and used & {key for key, _ in places.parts_of(self.bench, last)}:
                yield Option(f"{text}[box]", -0.1, has_box=True)

    def call(self, callee: Callee, picks: tuple[Option, ...]) -> Call:
        bench = self.bench
        variable = (
            bench.variable("_".join(words_of(callee.kind.__name__)) or "it") if callee.kind else ""
        )

        def rename(text: str) -> str:
            def argument(match: re.Match[str]) -> str:
                name = bench.variable(match[1])
                return f"other_{name}" if name == variable else name

            text = re.sub(rf"{IT}(\w+?)__(?!\w)", argument, text)
            return text.replace(IT, variable).replace(_RECEIVER, variable)

        make = tuple(rename(line) for pick in picks for line in pick.make)
        ordered = (picks[0], picks[1], *picks[3:], picks[2])
        steps = tuple(rename(line) for pick in ordered for line in pick.steps)
        given = ", ".join(filter(None, [callee.given, *(pick.text for pick in picks[3:])]))
        text = rename(callee.text if callee.parameters is None else f"{callee.text}({given})")
        if picks[2].text == PLAYS_ON:
            text = f"{PLAYS_ON}(lambda: {text})"
        variables = [m[1] for line in make + steps if (m := re.match(r"(\w+) = ", line))]
        roots: list[places.Place] = [(name,) for name in dict.fromkeys(variables) if name != text]
        rows = (_GLOBAL_ROW.fullmatch(pick.text) for pick in picks)
        roots += [(m[1], places.Attribute(m[2])) for m in rows if m and m[1] != _RECEIVER]
        if callee not in self._globals:
            self._globals[callee] = self.globals_of(self.reach(callee))
        return Call(callee, picks, make, steps, text, roots + self._globals[callee])

    def globals_of(self, reach: list[Unit]) -> list[places.Place]:
        """The global variables and classes that this code may change."""
        bench = self.bench
        names = {name for unit in reach for name in unit.reads | unit.writes}
        written = {name for unit in reach if unit.is_function for name in unit.writes}
        changes = bool(written) or bool({"append", "update", "insert"} & names)
        found: list[places.Place] = [
            (alias, places.Attribute(name))
            for alias, name, value in bench.data
            if name in written
            or (changes and name in names and not isinstance(value, (int, str, tuple)))
        ]
        found += [
            (bench.alias[u.file], places.Attribute(n))
            for u in reach[:1]
            for n in sorted(u.writes)
            if any(n in getattr(node, "names", ()) for node in u.nodes)
        ]
        for text, kind in bench.classes:
            if written & vars(kind).keys():
                alias, name = text.split(".")
                found.append((alias, places.Attribute(name)))
        return list(dict.fromkeys(found))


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
