"""The ways to get dice into a program: as an argument, inside an object, or in a global."""

from __future__ import annotations

import ast
import inspect
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from functools import cached_property
from itertools import islice
from typing import Any

from yahtzee_oracle.programs.stand_ins import StandIn
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.programs.widgets import CONTENT, Holder
from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.arguments import (
    IT,
    Option,
    Values,
    attributes_kept,
    cheapest_first,
    has_attribute,
    parameters_of,
    required,
)
from yahtzee_oracle.targets.binding.search.question import words_of
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import FAILED, Workbench

_DEPTH = 3
_FROM_ZERO = "[face - 1 for face in dice]"
_THROWS_FROM_ONE = re.compile(r"[(\[]1, (2, 3|[67]\b)|6\) \+ 1|5\) \+ 1")
_TEXTS = "[str(face) for face in dice]"


class DiceGiver:
    def __init__(self, bench: Workbench, values: Values) -> None:
        self._bench, self._values = bench, values
        self._question = bench.question
        self._fewest_boxes = min(len(rules.points) for rules in bench.question.rule_sets)
        self._constructed: dict[type, list[Option]] = {}
        self._holding: dict[Option, list[Option]] = {}

    @cached_property
    def encodings(self) -> list[Option]:
        end = self._question.faces[-1] + 1
        texts = {
            "dice": 0,
            _TEXTS: 1,
            f"[dice.count(face) for face in range(1, {end})]": 1.5,
            f"{{face: dice.count(face) for face in range(1, {end})}}": 1.6,
            "tuple(dice)": 1.8,
            f"tuple(dice.count(face) for face in range(1, {end}))": 1.9,
            "Counter(dice)": 2,
            "''.join(map(str, dice))": 2,
            f"[dice.count(face) for face in range({end})]": 2.5,
            "dict(enumerate(dice, 1))": 2.5,
            "dict(enumerate(dice))": 3,
            "{str(place): face for place, face in enumerate(dice, 1)}": 3,
            _FROM_ZERO: 3.5,
            "[[face, False] for face in dice]": 3.6,
            "[[False for _ in dice], list(dice)]": 3.7,
        }
        for array in self.array_makers.values():
            texts[f"{array}(dice)"] = 0.9
            texts[f"{array}([dice.count(face) for face in range(1, {end})])"] = 1.7
        return [Option(text, cost, has_dice=True) for text, cost in texts.items()] + self._dice

    @cached_property
    def array_makers(self) -> dict[str, str]:
        """NumPy's `array`, for each name that the program has for NumPy."""
        return {
            name: f"{alias}.{name}.array"
            for alias, module in self._bench.modules.items()
            for name, value in vars(module).items()
            if inspect.ismodule(value) and value.__name__ == "numpy"
        }

    @cached_property
    def _dice(self) -> list[Option]:
        """Lists of the program's own die objects."""
        found = []
        for text, kind in self._bench.classes:
            if not self._is_die(kind):
                continue
            ways = [Option(f"[{text}(face) for face in dice]")]
            if len(needs := required(kind)) > 1:
                slots = [self._values.for_constructor(kind, *e)[0].text for e in enumerate(needs)]
                at = max(range(len(needs)), key=lambda at: self._is_face(needs[at].name))
                slots[at] = "face"
                ways = [Option(f"[{text}({', '.join(slots)}) for face in dice]")]
            for fresh in self._values.instances(text, kind)[:1]:
                many = f"[{fresh.make[0].partition(' = ')[2]} for _ in dice]"
                ways.insert(0, Option(IT, steps=("rig(dice)", f"{IT} = {many}")))
                ways += [
                    Option(f"set_faces({many}, {name!r}, dice)", guessed=True)
                    for name in self._face_attributes(self._values.sample(fresh))
                ]
            works = (way for way in ways if self._varies(way))
            found += [replace(way, cost=0.8, has_dice=True) for way in islice(works, 2)]
        return found

    @cached_property
    def _may_count_from_zero(self) -> bool:
        """Not if it throws from 1 up. Fives that counts fours would look right with such dice."""
        nodes = (node for unit in self._bench.source.units if unit.draws for node in unit.nodes)
        texts = (ast.unparse(node) for node in nodes if isinstance(node, (ast.Call, ast.BinOp)))
        return not any(map(_THROWS_FROM_ONE.search, texts))

    def _is_die(self, kind: type) -> bool:
        """By its name, or because the program makes a list of them for its dice."""
        source = self._bench.source
        lists = [
            (name, value)
            for table in (source.assigned, source.appended)
            for name, values in table.items()
            for value, _ in values
            if table is source.appended or isinstance(value, (ast.List, ast.ListComp))
        ]
        return self._question.suggests(kind.__name__, "die") or any(
            self._bench.is_dice(name) and last_name(node.func) == kind.__name__
            for name, value in lists
            for node in ast.walk(value)
            if isinstance(node, ast.Call)
        )

    def _is_face(self, name: str) -> bool:
        return self._question.suggests(name, "face")

    def _face_attributes(self, die: object) -> list[str]:
        if isinstance(die, dict):
            return [key for key in die if type(key) is str and self._is_face(key)][:1]
        if not self._bench.is_own(type(die)):
            return [CONTENT] * isinstance(die, Holder)
        names: list[str] = [
            name
            for name, value in self._parts(die)
            if isinstance(name, places.Attribute) and (value is None or type(value) is int)
        ]
        return sorted(names, key=lambda name: not self._is_face(name))[:2]

    def _parts(self, holder: object) -> list[tuple[Any, Any]]:
        """Some attributes are the class's, and some exist only after the first throw."""
        parts, kind = places.parts_of(self._bench, holder), type(holder)
        if not self._bench.is_own(kind):
            return parts
        units = [unit for unit in self._bench.source.units if unit.owner == kind.__name__]
        later = {name for unit in units for name in unit.writes}
        shared = (each for base in kind.__mro__ for each in places.parts_of(self._bench, base))
        later = later.union(name for name, value in shared if type(value) is list) - set(
            dict(parts)
        )
        return parts + [(places.Attribute(n), getattr(kind, n, None)) for n in sorted(later)]

    def holding(self, holder: Option) -> list[Option]:
        """The object with the dice inside it. The program's own ways come before ours."""
        if holder not in self._holding:
            value = self._values.sample(holder)
            own = (
                replace(holder, steps=steps, cost=holder.cost + cost, has_dice=True)
                for steps, cost in self._by_methods(IT, value, 0)
            )
            ours = [
                replace(holder, steps=(step,), cost=holder.cost + cost, has_dice=True, guessed=True)
                for step, cost in self.assignments(IT, value, 0)
            ]
            self._holding[holder] = [*islice(filter(self._varies, own), 4), *ours]
        return self._holding[holder]

    def constructed(self, text: str, kind: type) -> list[Option]:
        """Objects that get their dice when they are made."""
        if kind not in self._constructed:
            self._constructed[kind] = []  # Two classes may each take the other.
            self._constructed[kind] = self._construct(text, kind)
        return self._constructed[kind]

    def _construct(self, text: str, kind: type) -> list[Option]:
        ways = [
            Option(IT, 0.1, steps=("rig(dice)", *fresh.make))
            for fresh in self._values.instances(text, kind)[:1]
        ]
        needs, count = required(kind), self._question.count
        takes = parameters_of(kind)
        if len(needs) == count or any(each.kind is each.VAR_POSITIONAL for each in takes):
            ways.append(Option(IT, steps=(f"{IT} = {text}(*dice)",)))
        if takes and len(needs) < 2 and self._question.suggests(takes[0].name, "how_many"):
            ways.append(Option(IT, 0.15, steps=("rig(dice)", f"{IT} = {text}({count})")))
        if not needs and issubclass(kind, (list, tuple, Counter)):
            ways.append(Option(IT, steps=(f"{IT} = {text}(dice)",)))
        others = [self._values.for_constructor(kind, *each)[:3] for each in enumerate(needs)]
        for at, parameter in enumerate(takes):
            may_be = at < len(needs) < 4 and not self._question.suggests(parameter.name, "person")
            if parameter.kind is parameter.VAR_POSITIONAL or issubclass(kind, Enum):
                continue
            is_named = self._question.suggests(parameter.name, "dice")
            if may_be or is_named:
                prefix = "" if at < len(needs) else f"{parameter.name}="
                given = [replace(each, text=prefix + each.text) for each in self._in_line]
                for picks in islice(cheapest_first([*others[:at], given, *others[at + 1 :]]), 15):
                    call = f"{IT} = {text}({', '.join(pick.text for pick in picks)})"
                    cost = sum(pick.cost for pick in picks) + (not is_named)
                    ways.append(Option(IT, cost, steps=(call,)))
                for cup in self._cups(kind, parameter.name):
                    given = [replace(cup, text=prefix + cup.text)]
                    for picks in islice(
                        cheapest_first([*others[:at], given, *others[at + 1 :]]), 1
                    ):
                        call = f"{IT} = {text}({', '.join(pick.text for pick in picks)})"
                        ways.insert(0, Option(IT, cup.cost, steps=(*cup.make, *cup.steps, call)))
        return [replace(way, has_dice=True) for way in islice(filter(self._varies, ways), 5)]

    def _cups(self, kind: type, parameter: str) -> list[Option]:
        """Objects with the dice inside, that have what the class uses of this parameter."""
        used = attributes_kept(self._bench, kind.__name__, parameter)
        ways: list[Option] = []
        for text, other in self._bench.classes:
            for fresh in self._values.instances(text, other)[:1] if used and other != kind else []:
                if all(has_attribute(self._values.sample(fresh), name) for name in used):
                    ways += [*self.constructed(text, other), *self.holding(fresh)]
        cheapest = sorted(ways, key=lambda each: each.cost)[:2]
        return [each.replaced(IT, f"{IT}{parameter}__") for each in cheapest]

    @cached_property
    def _in_line(self) -> list[Option]:
        plain = [each for each in self.encodings if not each.steps]
        return sorted(plain, key=lambda each: each.cost)[:5]

    @cached_property
    def _all_dice(self) -> list[str]:
        """Ways to tell a roller to throw them all: which to keep, how many, or which to throw."""
        count = self._question.count
        return [
            "[]",
            str(count),
            f"list(range({count}))",
            f"[True] * {count}",
            f"[False] * {count}",
        ]

    def _by_methods(
        self, text: str, value: Any, depth: int
    ) -> Iterator[tuple[tuple[str, ...], float]]:
        if not self._bench.is_own(type(value)) or depth == 2:
            return
        for name, function in inspect.getmembers(type(value), inspect.isfunction):
            unit = self._bench.source.unit_of(function.__code__)
            if not unit or name.startswith("__"):
                continue
            needs = required(function)[1:]
            if any(each.draws for each in self._bench.source.reach(unit)):
                if self._question.suggests(name, "roll") and len(needs) < 2:
                    for argument in self._all_dice if needs else [""]:
                        yield ("rig(dice)", f"{text}.{name}({argument})"), 0.2 + depth / 10
            elif len(needs) == 1 and self._question.suggests(name, "setter"):
                yield (f"{text}.{name}(dice)",), 0.3 + depth / 10
            elif len(needs) == 2 and words_of(name) == ("set", "dice"):  # Kept, and thrown.
                yield (f"{text}.{name}(dice, [])",), 0.4 + depth / 10
        for key, part in places.parts_of(self._bench, value):
            if isinstance(key, places.Attribute):
                yield from self._by_methods(f"{text}.{key}", part, depth + 1)

    def assignments(self, text: str, holder: Any, depth: int) -> Iterator[tuple[str, float]]:
        """Statements that write the dice where the holder seems to keep them."""
        parts = self._parts(holder)
        if self._bench.is_own(type(holder)):
            if isinstance(holder, list):
                yield from self._assign(text, "dice", holder)
        elif isinstance(holder, dict) and len(holder) == self._question.count and not depth:
            yield from self._assign(text, "dice", holder)
        written = [(places.text_of(self._bench, (text, key)), key, part) for key, part in parts]
        yield from self._assign_among(
            [(t, places.name_of(k), v) for t, k, v in written if t], depth
        )

    def _assign_among(
        self, parts: list[tuple[str, str, Any]], depth: int
    ) -> Iterator[tuple[str, float]]:
        numbered: dict[str, list[str]] = {}
        for text, name, value in parts:
            for step, cost in self._assign(text, name, value):
                yield step, cost + depth / 2
            if depth < _DEPTH and (isinstance(value, dict) or self._bench.is_own(type(value))):
                yield from self.assignments(text, value, depth + 1)
            if re.search(r"\d", name) and (stem := re.sub(r"\d", "", name)):
                faces = self._face_attributes(value)
                numbered.setdefault(stem, []).append(f"{text}.{faces[0]}" if faces else text)
            elif name in self._bench.source.thrown and type(value) is int:
                numbered.setdefault("", []).append(text)
        for texts in numbered.values():
            if len(texts) == self._question.count:
                yield f"{', '.join(texts)} = dice", 1 + depth / 2

    def _assign(self, text: str, name: str, value: Any) -> Iterator[tuple[str, float]]:
        is_named = self._bench.is_dice(name)
        size = len(value) if isinstance(value, (list, tuple, dict)) else None
        is_array = getattr(type(value), "__module__", "") == "numpy"
        if is_array and value.shape == (self._question.count,) and value.dtype == object:
            yield from self._assign(text, name, list(value))
        elif is_array and value.shape == (self._question.count,):
            yield f"{text}[:] = dice", 0.6
            yield from [(f"{text}[:] = {_FROM_ZERO}", 0.9)] * self._may_count_from_zero
        elif is_array and is_named and value.shape == (len(self._question.faces),):
            yield f"{text}[:] = [dice.count(face) for face in range(1, {len(value) + 1})]", 0.8
        elif size == self._question.count:
            cost = 0.6 if is_named else 1.5
            items = list(value.values()) if isinstance(value, dict) else value
            if faces := self._face_attributes(items[0]):
                dice = f"{text}.values()" if isinstance(value, dict) else text
                for face in faces:
                    yield f"set_faces({dice}, {face!r}, dice)", cost + faces.index(face)
            elif isinstance(items[0], list) and items[0] and type(items[0][0]) is int:
                dice = f"{text}.values()" if isinstance(value, dict) else text
                yield f"set_faces({dice}, 0, dice)", cost  # Such as `[face, is_held]`.
            elif type(items[0]) is bool:
                return
            elif isinstance(value, dict):
                yield f"{text}.update(zip({text}, dice))", cost
            else:
                whole = "[:]" if isinstance(value, list) else ""
                yield f"{text}{whole} = dice", cost
                yield f"{text}{whole} = {_TEXTS}", cost + 1.5
                from_zero = f"{text}{whole} = {_FROM_ZERO}", cost + 1.8
                yield from [from_zero] * self._may_count_from_zero
        elif is_named and (size == 0 or value is None or isinstance(value, (str, StandIn))):
            whole = "[:]" if isinstance(value, list) else ""
            for encoding in self._in_line[:4]:
                yield f"{text}{whole} = {encoding.text}", 0.8 + encoding.cost
        elif size == len(self._question.faces) and self._question.suggests(name, "counts"):
            keys = text if isinstance(value, dict) else f"range(1, {size + 1})"
            counts = (
                "{{face: dice.count(face) for face in {}}}"
                if isinstance(value, dict)
                else "[dice.count(face) for face in {}]"
            )
            yield f"{text} = {counts.format(keys)}", 2
        elif size and size >= self._fewest_boxes and not isinstance(value, tuple):
            # Some cards keep each box's dice, and work out the points when they are shown.
            items = value.values() if isinstance(value, dict) else value
            if all(item is None or (type(item) is list and not item) for item in items):
                if isinstance(value, dict):
                    yield f"{text}.update({{key: list(dice) for key in {text}}})", 3
                else:
                    yield f"{text}[:] = [list(dice) for _ in {text}]", 3

    def in_globals(self, unit: Unit) -> list[Option]:
        """Ways to put the dice in the global variables that a function may read."""
        bench = self._bench
        reach = bench.source.reach(unit)
        read = {name for each in reach for name in each.reads}
        parts = [(f"{a}.{name}", name, value) for a, name, value in bench.data if name in read]
        defined = {name for _, name, _ in parts}
        # Some globals are first made in play.
        unmade = {
            name
            for each in reach
            if each.file == unit.file
            for name in each.reads.intersection(getattr(node, "id", "") for node in each.nodes)
            if name in bench.source.assigned and name not in {*defined, *bench.loaded[unit.file]}
        }
        parts += [(f"{bench.alias[unit.file]}.{name}", name, None) for name in sorted(unmade)]
        steps = list(self._assign_among(parts, 0))
        for text, kind in bench.classes:
            if kind.__name__ in read or kind.__name__ == unit.owner:
                steps += self.assignments(text, kind, 1)
        ways = [
            Option("", cost, steps=(step,), has_dice=True, guessed=True) for step, cost in steps
        ]
        for other in bench.source.units:
            function = vars(bench.program.modules[other.file]).get(other.name)
            if other.draws and other.is_function and other.writes & read and not required(function):
                steps_ = ("rig(dice)", f"{bench.alias[other.file]}.{other.name}()")
                ways += [Option("", 0.4, steps=steps_, has_dice=True)] * (not other.owner)
        return ways

    def _varies(self, option: Option) -> bool:
        """Whether the object is the same for the same dice, and differs for others."""
        states = []
        for roll in (0, 0, 1):
            self._bench.start(self._question.rolls[roll])
            if self._bench.then(option.lines) is FAILED or supply.faces:
                return False
            states.append(places.leaves(self._bench, [("result",)]))
        return states[0] == states[1] != states[2]
