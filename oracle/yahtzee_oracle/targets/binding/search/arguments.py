"""What a parameter might be given: the dice in some form, an object, a card or a plain value."""

from __future__ import annotations

import ast
import heapq
import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from itertools import islice
from typing import Any

from yahtzee_oracle.programs.limits import Stopped, meter
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import call_sites, places
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.workbench import FAILED, Workbench

IT = "__it__"
"""Stands for the variable that an option's statements make."""
UNSTARTED = "program.unstarted"
BARE = "object.__new__"
MOST_DRAWS = 40
"""Code that throws more dice than this plays on by itself."""
_CARD_SIZE = 5
_CONSTRUCTIONS = 40
_MANY_STEPS = 1500


@dataclass(frozen=True)
class Option:
    text: str
    cost: float = 0
    """Cheaper options are likelier, and are tried first."""
    make: tuple[str, ...] = ()
    """Statements that do not depend on the dice."""
    steps: tuple[str, ...] = ()
    """Statements that do."""
    has_dice: bool = False
    has_box: bool = False
    guessed: bool = False
    """Whether the program itself might never come to this value or this state."""

    @property
    def lines(self) -> tuple[str, ...]:
        return (*self.make, *self.steps, self.text)

    @property
    def is_written_out(self) -> bool:
        """Whether it is a dict that we copied from the program's text."""
        return any(line.partition(" = ")[2].startswith("{") for line in self.make)

    def dearer(self, cost: float) -> Option:
        return replace(self, cost=self.cost + cost)

    def replaced(self, old: str, new: str) -> Option:
        def rename(lines: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(line.replace(old, new) for line in lines)

        text = self.text.replace(old, new)
        return replace(self, text=text, make=rename(self.make), steps=rename(self.steps))


NOTHING = Option("")


def made(expression: str, cost: float = 0, guessed: bool = False) -> Option:
    """The expression's value, kept in a variable so that changes to it can be seen."""
    if mentions(expression, "dice"):
        return Option(expression, cost, has_dice=True, guessed=guessed)
    return Option(IT, cost, make=(f"{IT} = {expression}",), guessed=guessed)


def mentions(text: str, variable: str) -> bool:
    return bool(re.search(rf"(?<![\w.'\"]){variable}(?![\w'\"]|=[^=])", text))


def cheapest_first(slots: Sequence[Sequence[Option]]) -> Iterator[tuple[Option, ...]]:
    """Every way to take one option from each slot, by rising cost."""
    slots = [sorted(slot, key=lambda option: option.cost) for slot in slots]
    if not all(slots):
        return
    heap = [(0.0, (0,) * len(slots), 0)]
    while heap:
        cost, picks, first = heapq.heappop(heap)
        yield tuple(slot[pick] for slot, pick in zip(slots, picks))
        for at in range(first, len(slots)):
            if picks[at] + 1 < len(slots[at]):
                more = slots[at][picks[at] + 1].cost - slots[at][picks[at]].cost
                after = (*picks[:at], picks[at] + 1, *picks[at + 1 :])
                heapq.heappush(heap, (cost + more, after, at))


def parameters_of(function: Any) -> list[inspect.Parameter]:
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError, Stopped):  # A stand-in has no signature.
        return []
    return [each for each in found if each.kind is not each.VAR_KEYWORD]


def required(function: Any) -> list[inspect.Parameter]:
    return [
        each
        for each in parameters_of(function)
        if each.default is each.empty and each.kind is not each.VAR_POSITIONAL
    ]


class Values:
    """Objects and plain values, which have nothing to do with the dice on the table."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._instances: dict[type, list[Option]] = {}
        self._works: dict[Option, Any] = {}
        self._steps: dict[Option, int] = {}

    def sample(self, option: Option) -> Any:
        """A value of the option, or `FAILED`."""
        if option not in self._works:
            start = meter.used
            self._works[option] = self._bench.value(option.lines)
            self._steps[option] = meter.used - start
        return self._works[option]

    def is_slow_to_make(self, option: Option) -> bool:
        return self.sample(option) is not FAILED and self._steps[option] > _MANY_STEPS

    def for_parameter(self, unit: Unit | None, function: str, at: int, name: str) -> list[Option]:
        question = self._bench.question
        options: list[Option] = []
        for text in call_sites.passed(self._bench, function, at, name):
            option, draws = made(text, 0.1 * len(options), text in ("[]", "{}")), supply.draws
            value = self._bench.value(option.lines)
            throws = supply.draws > draws and not self._bench.is_own(type(value))
            if value is not FAILED and not throws and text != "dice":
                is_plain = isinstance(value, (int, str, Enum, type(None))) and not option.has_dice
                options.append(Option(text, option.cost + 1, guessed=True) if is_plain else option)
        used = attributes_used(unit, name)
        is_made = unit and unit.name == "__init__"
        kept = attributes_kept(self._bench, unit.owner, name) if unit and is_made else set()
        of_items = {
            node.attr
            for node in (unit.nodes if unit else [])
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Subscript)
            if getattr(node.value.value, "id", "") == name
        }
        wants_card = question.suggests(name, "card")
        for option in self.objects:
            value = self.sample(option)
            fits = bool(used) and all(has_attribute(value, attribute) for attribute in used)
            # The attributes may be used by other methods, through `self`.
            fits = fits or (
                bool(kept) and all(has_attribute(value, attribute) for attribute in kept)
            )
            alike = type(value).__name__.lower() in name.lower().replace("_", "")
            if self._bench.is_own(type(value)) and (fits or alike):
                options.append(option.dearer(0.5))
            if (
                len(option.make) == 1
                and of_items
                and all(has_attribute(value, each) for each in of_items)
            ):
                options.append(made(f"[{option.make[0].partition(' = ')[2]}]", 0.3, option.guessed))
        options += [card.dearer(1 if wants_card else 3) for card in self.cards]
        is_name = question.suggests(name, "person")
        options.append(Option("'Player'", 1 if is_name else 4, guessed=True))
        if used or question.suggests(name, "window"):
            cost = 0.4 if question.suggests(name, "window") else 4
            options.append(Option(f"StandIn({name!r})", cost, guessed=True))
        plain = {"False": 2.1, "0": 2, "1": 3, "None": 3.5, "2": 5}
        if question.suggests(name, "person") and question.suggests(name, "position"):
            plain.update({"0": 0.2, "1": 0.3})
        options += [Option(text, cost, guessed=True) for text, cost in plain.items()]
        options += [made("{}", 2 if wants_card else 4, True), made("[]", 4, True)]
        if len(rows := rows_written(unit, name)) > _CARD_SIZE:
            options.append(made(f"[0] * {max(rows) + 1}", 0.9, True))
        if card := _card_tested_for(unit, name):
            options.append(made(card, 0.9, True))
        options.append(made("Counter()", 2.2 if wants_card else 4.2, True))
        unique = {option.lines: option for option in sorted(options, key=lambda each: -each.cost)}
        return list(unique.values())

    @cached_property
    def objects(self) -> list[Option]:
        found = [each for text, kind in self._bench.classes for each in self.instances(text, kind)]
        return found + self.cards

    @cached_property
    def cards(self) -> list[Option]:
        """The program's own empty cards, as dicts and lists."""
        bench, found = self._bench, []
        for alias, name, _ in bench.data:
            found.append(made(f"{alias}.{name}", 0.3))
        for unit in bench.source.units:
            function = vars(bench.program.modules[unit.file]).get(unit.name)
            if unit.is_function and not unit.owner and len(needs := required(function)) < 2:
                argument = "'Player'" * len(needs)
                found.append(made(f"{bench.alias[unit.file]}.{unit.name}({argument})"))
        for assigned in bench.source.assigned.values():
            for value, unit in assigned:
                if unit.is_function and isinstance(value, (ast.Dict, ast.DictComp)):
                    found.append(made(call_sites.portable(bench, value, unit) or "None", 0.6))
        cards = [each for each in found if not each.has_dice and self._is_empty_card(each)][:4]
        # A list of cards has one for each player.
        lists = [each for each in cards if isinstance(self.sample(each), list)]
        firsts = [replace(each, make=(f"{each.make[0]}[0]",)) for each in lists]
        return cards + [each for each in firsts if self._is_empty_card(each)]

    def _is_empty_card(self, option: Option) -> bool:
        self._bench.scope["result"] = value = self._bench.value(option.lines)
        if not isinstance(value, (dict, list)):
            return False
        found = places.leaves(self._bench, [("result",)])
        boxes = {
            self._bench.question.box_in(places.name_of(key))
            for place, leaf in found.items()
            if not leaf or leaf == -1 or (isinstance(leaf, str) and not leaf.strip(" -_"))
            for key in place[1:]
        }
        return len(boxes - {None}) >= _CARD_SIZE

    def instances(self, text: str, kind: type) -> list[Option]:
        """Ways to get a fresh object of a class."""
        if kind not in self._instances:
            self._instances[kind] = []  # While it is being made, it is no argument for itself.
            if not issubclass(kind, (Enum, BaseException)):
                self._instances[kind] = list(islice(self._construct(text, kind), 1))
            # A learning environment has no state until it is reset.
            if hasattr(kind, "reset") and hasattr(kind, "step"):
                ready = [replace(o, make=(*o.make, f"{IT}.reset()")) for o in self._instances[kind]]
                ready = [each for each in ready if self.sample(each) is not FAILED]
                self._instances[kind] = ready or self._instances[kind]
            else:
                self._instances[kind] = [self._set_up(kind, o) for o in self._instances[kind]]
            shared = [f"{a}.{name}" for a, name, value in self._bench.data if type(value) is kind]
            self._instances[kind] += [made(name, 1.5) for name in shared[:1]]
        return self._instances[kind]

    def _set_up(self, kind: type, new: Option) -> Option:
        """With a call such as `reset()`, if that and not the constructor lays out the card."""

        def size(option: Option) -> int:
            self._bench.scope["result"] = self._bench.value(option.lines)
            return len(places.leaves(self._bench, [("result",)]))

        for name, method in inspect.getmembers(kind, inspect.isfunction):
            is_named = name[0] != "_" and self._bench.question.suggests(name, "set_up")
            if is_named and len(required(method)) == 1:
                ready = replace(new, make=(*new.make, f"{IT}.{name}()"))
                if size(ready) > size(new) + _CARD_SIZE:
                    return ready
        return new

    def _construct(self, text: str, kind: type) -> Iterator[Option]:
        slots = [self.for_constructor(kind, *each) for each in enumerate(required(kind))]
        bare = made(f"{BARE}({text})", 0.6, guessed=True)
        for picks in islice(cheapest_first(slots), _CONSTRUCTIONS):
            call = f"{text}({', '.join(pick.text for pick in picks)})"
            # A number of players or a name changes no points, but any other guess might.
            guessed = any(pick.text in ("None", "[]", "{}") for pick in picks)
            option = made(call, 0.1 * len(picks), guessed)
            asking = replace(option, make=("answer('1', '1', '1')", *option.make, "answer()"))
            for way in (option, asking):
                draws = supply.draws
                if self.sample(way) is not FAILED:
                    yield way if supply.draws - draws <= MOST_DRAWS else bare
        # Its constructor may start the game.
        for picks in islice(cheapest_first(slots), 1):
            given = ", ".join([text, *(pick.text for pick in picks)])
            option = made(f"{UNSTARTED}({given})", 0.5, guessed=True)
            yield from (way for way in (option, bare) if self.sample(way) is not FAILED)

    def for_constructor(self, kind: type, at: int, parameter: inspect.Parameter) -> list[Option]:
        """Whole expressions, with no statements before them."""
        name = parameter.name
        texts = []
        for text, other in self._bench.classes:
            if other.__name__.lower().endswith(name.lower().replace("_", "")):
                simple = [each for each in self.instances(text, other) if len(each.make) == 1]
                texts += [each.make[0].partition(" = ")[2] for each in simple]
        texts += sorted(call_sites.passed(self._bench, kind.__name__, at, name), key=len)[:2]
        is_name = self._bench.question.suggests(name, "person") and not name.endswith("s")
        texts += [str(self._bench.question.count)] * self._bench.question.suggests(
            name, "surely_dice"
        )
        texts += ["'Player'"] * is_name + ["1", "['Player']", "'Player'", "None", "[]", "2"]
        if self._bench.question.suggests(name, "window"):
            texts.insert(0, f"StandIn({name!r})")
        usable = [text for text in dict.fromkeys(texts) if not mentions(text, "dice")]
        return [Option(text, cost) for cost, text in enumerate(usable)]


def attributes_used(unit: Unit | None, variable: str) -> set[str]:
    return {
        node.attr
        for node in (unit.nodes if unit else [])
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == variable
        if isinstance(node.ctx, ast.Load)
    }


def attributes_kept(bench: Workbench, owner: str, parameter: str) -> set[str]:
    """Those that a class uses of its constructor's parameter, at once or through `self`."""
    units = [unit for unit in bench.source.units if unit.owner == owner]
    return {
        node.attr
        for unit in units
        for node in unit.nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "attr", "") == parameter
    }.union(*(attributes_used(unit, parameter) for unit in units if unit.name == "__init__"))


def parts_used(unit: Unit | None, variable: str) -> set[object]:
    """The attributes and the fixed keys of this variable that the code reads or writes."""
    return {
        node.attr if isinstance(node, ast.Attribute) else getattr(node.slice, "value", None)
        for node in (unit.nodes if unit else [])
        if isinstance(node, (ast.Attribute, ast.Subscript))
        if getattr(node.value, "id", "") == variable
    }


def rows_written(unit: Unit | None, variable: str) -> set[int]:
    """The places in this list that the code assigns to by their number."""
    return {
        node.slice.value
        for node in (unit.nodes if unit else [])
        if isinstance(node, ast.Subscript) and getattr(node.value, "id", "") == variable
        if isinstance(node.slice, ast.Constant) and type(node.slice.value) is int
        if isinstance(node.ctx, ast.Store)
    }


def _card_tested_for(unit: Unit | None, variable: str) -> str:
    """An empty card, if the code asks of its rows whether they are free, as in `card[2] == ""`."""
    tests = [
        (node.left.slice.value, ast.unparse(node.comparators[0]))
        for node in (unit.nodes if unit else [])
        if isinstance(node, ast.Compare) and isinstance(node.left, ast.Subscript)
        if getattr(node.left.value, "id", "") == variable
        if isinstance(node.left.slice, ast.Constant)
    ]
    marks = [mark for _, mark in tests if mark in ("None", "''", "-1", "0", "False")]
    rows = list(dict.fromkeys(row for row, _ in tests))
    if min(len(marks), len(rows)) <= _CARD_SIZE:
        return ""
    mark, numbers = max(marks, key=marks.count), [row for row in rows if type(row) is int]
    return f"[{mark}] * {max(numbers) + 1}" if numbers else f"dict.fromkeys({rows}, {mark})"


def has_attribute(value: object, attribute: str) -> bool:
    return hasattr(type(value), attribute) or attribute in getattr(value, "__dict__", ())
