"""Puts together the calls that are worth trying, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.arguments import (
    IT,
    Option,
    Values,
    cheapest_first,
)
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.columns import (
    Call,
)
from yahtzee_oracle.targets.binding.search.giving_dice import DiceGiver
from yahtzee_oracle.targets.binding.search.parameters import RECEIVER, Parameters
from yahtzee_oracle.targets.binding.search.preparations import PLAYS_ON, Preparations
from yahtzee_oracle.targets.binding.search.question import words_of
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_COMBINATIONS = 3000
_GLOBAL_ROW = re.compile(r"(\w+)\.(\w+)\[box\]")


class Caller:
    def __init__(self, bench: Workbench, values: Values) -> None:
        self.bench = bench
        self.giver = DiceGiver(bench, values)
        self.parameters = Parameters(bench, values, self.giver)
        self._preparations = Preparations(bench, values, self.giver)
        self._globals: dict[Callee, list[places.Place]] = {}

    def calls(self, callee: Callee) -> Iterator[Call]:
        """The ways to call it that give it the dice, and a box at most once."""
        slots = self._preparations.slots(callee) + self.parameters.slots(callee)
        for picks in islice(cheapest_first(slots), _COMBINATIONS):
            boxes = sum(pick.has_box for pick in picks) + bool(callee.tokens)
            dice = sum(pick.has_dice for pick in picks)
            if boxes < 2 and dice and (dice == 1 or self._may_share_dice(picks)):
                yield self.call(callee, picks)

    def _may_share_dice(self, picks: tuple[Option, ...]) -> bool:
        """As in `score(dice, counts)`: several forms of the dice, each of which is likely."""
        given = [pick for pick in picks if pick.has_dice]
        return len({pick.lines for pick in given}) == len(given) and all(p.cost < 1 for p in given)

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
            return text.replace(IT, variable).replace(RECEIVER, variable)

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
        roots += [(m[1], places.Attribute(m[2])) for m in rows if m and m[1] != RECEIVER]
        if callee not in self._globals:
            self._globals[callee] = self.globals_of(callee.reach(self.bench))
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
