"""What a program might call a box: names, numbers, a menu's codes, constants and enum members."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.source import Unit, last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST_BOXES = 5
_LONGEST_TOKEN = 32
_UNNAMED_TOKENS = 40
# Numbers are left to `positions`, since a game may count from 1 in its menu and from 0 in its code.
_MENU_ROW = re.compile(r"^[ \t(\[]*(\d?[^\W\d]{1,3}) *[-:=.)\]]+ *(\w.{2,30}?) *$", re.MULTILINE)


@dataclass(frozen=True)
class Token:
    """What a program calls a box."""

    text: str
    value: Any = field(compare=False)
    name: str = ""
    number: int | None = None
    is_own: bool = False
    """Whether the code that is called mentions it, so that it must mean something there."""


class Tokens:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._question = bench, bench.question

    def of(self, value: object, is_own: bool = False) -> Token:
        text = self._bench.text_of(value) or ""
        return Token(text, value, places.name_of(value), places.number_of(value), is_own)

    def for_code(self, units: list[Unit]) -> list[Token]:
        """What might name a box to this code, the likeliest first."""
        names = {name for unit in units for name in unit.reads}
        own = [each for unit in units for each in unit.constants]
        texts = [each for each in own if isinstance(each, str) and 0 < len(each) <= _LONGEST_TOKEN]
        compared = [each for unit in units for each in _compared(unit) if each in texts]
        most = max(len(rules.points) for rules in self._question.rule_sets) + 3
        found = [
            Token(
                each.text, each.value, each.name, each.number, last_name(_parse(each.text)) in names
            )
            for each in self._constants
        ]
        if len(self._menu.keys() & texts) >= _FEWEST_BOXES:
            found += [
                Token(repr(code), code, name, None, True) for code, name in self._menu.items()
            ]
        found += [self.of(text, True) for text in texts if self._question.box_in(text)]
        found += [self.of(text) for text in self._box_names]
        found += [self.of(kind(n), kind(n) in own) for kind in (int, str) for n in range(most)]
        holds = self._question.holds
        if any(unit.name == "step" for unit in units[:1]) or {holds - 1, holds} & set(own):
            # A learning environment's actions may count the ways to keep dice first.
            found += [self.of(number) for number in range(holds - 1, holds + most)]
        found += [self.of(text, True) for text in compared[:_UNNAMED_TOKENS]]
        unique = {token.text: token for token in reversed(found)}
        return [unique[text] for text in dict.fromkeys(token.text for token in found)]

    @cached_property
    def _constants(self) -> list[Token]:
        """Members of enums, and constants and functions that are named after a box."""
        bench, found = self._bench, []
        owners: list[tuple[str, Any]] = [*bench.modules.items(), *bench.classes]
        seen: set[tuple[str, int]] = set()
        for text, owner in owners:
            if isinstance(owner, type) and issubclass(owner, Enum):
                found += [self.of(each) for each in owner] * (len(owner) >= _FEWEST_BOXES)
                continue
            named = [
                Token(f"{text}.{name}", getattr(owner, name), name)
                for name, value in list(vars(owner).items())
                if self._question.box_in(name) and (name, id(value)) not in seen
                if name.isupper() or (inspect.ismodule(owner) and inspect.isfunction(value))
            ]
            seen.update((each.name, id(each.value)) for each in named)
            # `FULL_HOUSE = 25` is a number of points, unless every box has a constant of its own.
            found += named * (
                len({self._question.box_in(each.name) for each in named}) > _FEWEST_BOXES
            )
        return [token for token in found if token.text]

    @cached_property
    def _menu(self) -> dict[str, str]:
        """Each code that a menu offers for a box, as in "fh - Full house", with the box's name."""
        texts = (each for unit in self._bench.source.units for each in unit.constants)
        rows = (row for text in texts if isinstance(text, str) for row in _MENU_ROW.findall(text))
        return {code: name for code, name in rows if self._is_only_a_name(name)}

    @cached_property
    def _box_names(self) -> list[str]:
        """The program's texts that name a box, what it may make of them, and our own names."""
        units = self._bench.source.units
        texts = [each for unit in units for each in unit.constants if isinstance(each, str)]
        texts += [box for rules in self._question.rule_sets for box in rules.points]
        lists = list(self._bench.source.lists)
        for _, _, value in self._bench.data:
            for side in zip(*places.parts_of(self._bench, value)):
                lists.append([each for each in side if type(each) is str])
                texts += lists[-1]
        if any("getattr" in unit.reads or "globals" in unit.reads for unit in units):
            names = [unit.name for unit in units if unit.is_function]
            texts += names + [name.partition("_")[2] for name in names]
        names = [t for t in texts if len(t) <= _LONGEST_TOKEN and self._is_only_a_name(t)]
        for listed in lists:
            # In a list of boxes, the names that we do not know are boxes too.
            if (
                len(set(listed).intersection(names)) >= _FEWEST_BOXES
                and len(listed) < _UNNAMED_TOKENS
            ):
                names += [text for text in listed if 0 < len(text) <= _LONGEST_TOKEN]
        return list(dict.fromkeys(names))

    def _is_only_a_name(self, text: str) -> bool:
        found = (rules.split(text) for rules in self._question.rule_sets)
        return any(each and len(each[1]) < 2 for each in found) and bool(
            self._question.box_in(text)
        )


def _parse(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _compared(unit: Unit) -> Iterator[object]:
    """The constants that the code tests for, or looks up."""
    for node in unit.nodes:
        if isinstance(node, ast.Dict):
            yield from (getattr(key, "value", None) for key in node.keys)
        elif isinstance(node, ast.Compare) or type(node).__name__ == "MatchValue":
            yield from (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
