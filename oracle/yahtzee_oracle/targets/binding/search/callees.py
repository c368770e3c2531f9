"""Everything in a program that could be called for points."""

from __future__ import annotations

import ast
import inspect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, cast

from yahtzee_oracle.targets.binding.search import call_sites, places
from yahtzee_oracle.targets.binding.search.arguments import (
    IT,
    Option,
    Values,
    made,
    mentions,
    parameters_of,
    required,
)
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.tokens import Token, Tokens
from yahtzee_oracle.targets.binding.search.workbench import FAILED, Workbench

_TABLE_SIZE = 5
_MOST_COPIES = 3


@dataclass(eq=False)
class Callee:
    text: str
    """With `IT` for the object that it belongs to."""
    name: str
    unit: Unit | None
    parameters: list[inspect.Parameter] | None
    """`None` for what is read and not called, such as a property."""
    owner: str = ""
    kind: type | None = None
    """The class of the object that it needs."""
    holder: Option | None = None
    """That object, if it must be this one."""
    tokens: list[Token] | None = None
    """For a table of scorers, its keys."""
    units: list[Unit] = field(default_factory=list)
    lines: range = range(0)
    """The lines of the unit that it runs, if it is only an excerpt."""
    given: str = ""
    """An argument that it always gets."""

    @property
    def family(self) -> tuple[object, ...]:
        """Callees of one family are likely to be called alike."""
        is_named_as_its_class = self.owner.endswith(f".{self.name}")
        whose = self.text.rpartition(".")[2] if is_named_as_its_class else self.owner
        return whose, bool(self.kind), tuple(each.name for each in self.parameters or [])

    def reach(self, bench: Workbench) -> list[Unit]:
        """All the code that a call may run."""
        starts = [self.unit, *self.units]
        if self.kind and len(required(self.kind)) == 1:  # Its constructor may get the dice.
            starts += bench.source.named.get(self.kind.__name__, [])
        reach = (unit for start in starts if start for unit in bench.source.reach(start))
        return list(dict.fromkeys(reach))


class Callees:
    def __init__(self, bench: Workbench, values: Values) -> None:
        self._bench, self._values = bench, values
        self._question = bench.question
        self.tokens = Tokens(bench)

    def all(self) -> list[Callee]:
        """Those that might score, the likeliest first."""
        found = [*self.functions(), *self.methods()]
        found += list(filter(None, map(self._as_factory, found)))
        with self._bench.wary():
            found.extend(self._tables())
        rated = [(self.promise(callee), callee) for callee in found]
        rated.sort(
            key=lambda each: (
                not self._is_table_of_boxes(each[1]),
                -each[0],
                not self._is_named_scorer(each[1]),
            )
        )
        return [callee for promise, callee in rated if promise]

    def _is_named_scorer(self, callee: Callee) -> bool:
        return bool(self._question.box_in(callee.name)) or self._question.suggests(
            callee.name, "score"
        )

    def _is_table_of_boxes(self, callee: Callee) -> bool:
        is_factory = callee.text.endswith("(box)")
        named = {self._question.box_in(each.name) for each in callee.tokens or [] if each.is_own}
        takes = (each.name for each in callee.parameters or [])
        return not is_factory and len(named) > _TABLE_SIZE and any(map(self._bench.is_dice, takes))

    def promise(self, callee: Callee) -> int:
        """How much it looks like scoring code, from 0 to 3."""
        if callee.lines or self._question.box_in(callee.name):
            return 3
        if callee.units:
            return max(self.promise(replace(callee, unit=each, units=[])) for each in callee.units)
        if not callee.unit:
            return 0
        if self._question.suggests(f"{callee.unit.owner} {callee.name}", "advice"):
            return 1  # It is slow, and is used only for want of anything else.
        reach = self._bench.source.reach(callee.unit)
        nodes = (node for unit in reach for node in unit.nodes)
        adds = any(map(_adds_up, nodes))
        if not adds and not any({"sum", "count", "getattr"} & unit.reads for unit in reach):
            adds = any(self._question.fixed_points & unit.constants.keys() for unit in reach)
            is_row = bool(callee.tokens)  # Such as the test beside each scorer of a table.
            return int(adds or is_row or len(self.boxes_named_in(callee.unit)) >= _TABLE_SIZE)
        is_named = self._question.suggests(callee.name, "score")
        pays = bool(self._question.fixed_points & {c for u in reach for c in u.constants})
        return (
            3
            if len(self.boxes_named_in(callee.unit)) > _TABLE_SIZE and pays
            else 1 + is_named + pays
        )

    def boxes_named_in(self, unit: Unit) -> set[str]:
        names = [*unit.reads, *(each for each in unit.constants if isinstance(each, str))]
        return {box for name in names if (box := self._question.box_in(name))}

    def _unit(self, function: Any) -> Unit | None:
        function = inspect.unwrap(getattr(function, "func", function))
        code = getattr(getattr(function, "__func__", function), "__code__", None)
        return self._bench.source.unit_of(code) if code else None

    def functions(self) -> Iterator[Callee]:
        for alias, module in self._bench.modules.items():
            for name, value in list(vars(module).items()):
                is_function = callable(value) and not isinstance(value, type)
                unit = self._unit(value) if is_function and hasattr(value, "__call__") else None  # noqa: B004
                if unit and self._bench.alias.get(unit.file) == alias:
                    yield Callee(f"{alias}.{name}", name, unit, parameters_of(value), alias)

    def methods(self) -> Iterator[Callee]:
        for text, kind in self._bench.classes:
            members = {k: v for base in reversed(kind.__mro__) for k, v in vars(base).items()}
            for name, member in members.items():
                is_read = isinstance(member, (property, cached_property))
                unit = self._unit(getattr(member, "fget", member))
                if not unit or (name[:2] == "__" and name in vars(object) and name != "__init__"):
                    continue
                takes = parameters_of(getattr(kind, name))
                title = name if self._question.box_in(name) else self._title(kind, name)
                if name == "__init__":
                    yield Callee(IT, "", unit, None, text, kind)
                    if len(takes) > 2:
                        yield Callee(text, "", unit, takes[1:], text)
                elif isinstance(member, (staticmethod, classmethod)) or (
                    not is_read and self._lacks_self(takes)
                ):
                    yield Callee(f"{text}.{name}", title, unit, takes, text)
                elif issubclass(kind, Enum):
                    tokens = [self.tokens.of(each, True) for each in kind]
                    yield Callee(f"box.{name}", "", unit, takes[1:], text, tokens=tokens)
                else:
                    rest = None if is_read else takes[1:]
                    yield Callee(f"{IT}.{name}", title, unit, rest, text, kind)

    def _lacks_self(self, parameters: list[inspect.Parameter]) -> bool:
        """Some classes only group functions, which are called on the class."""
        return not parameters or self._bench.is_dice(parameters[0].name)

    def _as_factory(self, callee: Callee) -> Callee | None:
        """A function that takes a box and gives back its scorer."""
        if not callee.unit or len(callee.parameters or []) != 1:
            return None
        inner = [n for n in callee.unit.nodes[1:] if isinstance(n, (ast.FunctionDef, ast.Lambda))]
        is_lookup = not inner and len(self.boxes_named_in(callee.unit)) >= _TABLE_SIZE
        name = (callee.parameters or [])[0].name
        if self._question.suggests(name, "dice") and not self._question.suggests(name, "box"):
            return None
        if not inner and not is_lookup:
            return None
        takes = [inspect.Parameter("dice", inspect.Parameter.POSITIONAL_ONLY)]
        tokens = self.tokens.for_code(self._bench.source.reach(callee.unit))
        return replace(callee, text=f"{callee.text}(box)", name="", parameters=takes, tokens=tokens)

    def _title(self, kind: type, method: str) -> str:
        """`FullHouse.score` is named after its class, but a class `Yahtzee` is often the game."""
        boxes = {self._question.box_in(each.__name__) for _, each in self._bench.classes} - {None}
        is_a_box = self._question.box_in(kind.__name__) and len(boxes) >= _TABLE_SIZE
        return kind.__name__ if is_a_box else method

    def _tables(self) -> Iterator[Callee]:
        """Dicts and lists of functions, or of objects that each score one box."""
        seen: set[int] = set()
        copies: Counter[tuple[Unit, ...]] = Counter()
        bench = self._bench
        roots: list[tuple[str, Any, Option | None]] = [
            (f"{alias}.{name}", value, None) for alias, name, value in bench.data
        ]
        roots += [(text, kind, None) for text, kind in bench.classes]
        roots += [(IT, self._values.sample(each), each) for each in self._values.objects]
        roots += [
            (f"{each.text}()", bench.value([f"{each.text}()"]), None)
            for each in self.functions()
            if not each.parameters
            and each.unit
            and len(self.boxes_named_in(each.unit)) >= _TABLE_SIZE
        ]
        roots += [(IT, self._values.sample(each), each) for each in self._local_tables()]
        for text, value, holder in roots:
            if value is FAILED or id(value) in seen or text.count(".") + text.count("[") > 4:
                continue
            seen.add(id(value))
            parts = places.parts_of(bench, value)
            keyed = [
                (k, v) for k, v in parts if bench.text_of(k) and not isinstance(k, places.Attribute)
            ]
            found = list(self._table(f"{text}[box]", keyed, holder))
            # Each player's card has the same table.
            copies.update(tuple(each.units) for each in found[:1])
            yield from found if found and copies[tuple(found[0].units)] <= _MOST_COPIES else []
            for key, part in [] if found else parts:
                if inner := places.text_of(bench, (text, key)):
                    roots.append((inner, part, holder))

    def _local_tables(self) -> Iterator[Option]:
        """Those that no global variable keeps, as in `card.add([Kind(3), Kind(4)])`."""
        for unit in self._bench.source.units:
            in_a_global = getattr(unit.node, "value", None)
            for node in [each for each in unit.nodes if each is not in_a_global]:
                rows = node.values if isinstance(node, ast.Dict) else getattr(node, "elts", [])
                names = [last_name(row.func if isinstance(row, ast.Call) else row) for row in rows]
                if sum(name in self._bench.source.named for name in names) > _TABLE_SIZE:
                    text = call_sites.portable(self._bench, cast("ast.expr", node), unit)
                    if text and not mentions(text, "dice"):
                        yield made(text)

    def _table(
        self, text: str, rows: list[tuple[Any, Any]], holder: Option | None
    ) -> Iterator[Callee]:
        ways: dict[str, list[tuple[Any, Any, Any]]] = {}
        for key, row in rows:
            if isinstance(row, type):
                row, suffix = self._bench.value([f"{self._class_text(row)}()"]), "()"
            else:
                suffix = ""
            members = [
                (places.text_of(self._bench, ("_", k))[1:], v)
                for k, v in places.parts_of(self._bench, row)
            ]
            if self._bench.is_own(type(row)):
                names = [name for name, _ in inspect.getmembers(type(row), inspect.isfunction)]
                members += [(f".{name}", getattr(row, name)) for name in names if name[:2] != "__"]
            for member, value in [("", row), *members]:
                if callable(value) and (self._unit(value) or value is sum):
                    ways.setdefault(suffix + member, []).append((key, row, value))
        for suffix, entries in ways.items():
            units = [unit for _, _, value in entries if (unit := self._unit(value))]
            if len(entries) < _TABLE_SIZE or not units:
                continue
            tokens = []
            for key, row, _ in entries:
                token = self.tokens.of(key, True)
                title = (
                    token.name
                    if self._question.box_in(token.name)
                    else places.title_of(self._bench, row)
                )
                tokens.append(Token(token.text, key, title, token.number, True))
            takes = (
                parameters_of(entries[-1][2])
                if entries[-1][2] is not sum
                else parameters_of(entries[0][2])
            )
            kind = type(self._values.sample(holder)) if holder else None
            yield Callee(text + suffix, "", units[0], takes, text, kind, holder, tokens, units)

    def _class_text(self, kind: type) -> str:
        return next((text for text, each in self._bench.classes if each is kind), "None")


def _adds_up(node: ast.AST) -> bool:
    """As in `n * face`, `points += face` and `points = points + face`."""
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
        return last_name(node.value.left) == last_name(node.targets[0])
    return isinstance(node, (ast.AugAssign, ast.Mult))
