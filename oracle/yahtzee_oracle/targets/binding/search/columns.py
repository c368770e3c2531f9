"""A call, and the columns of numbers that it gives for the sample rolls."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from yahtzee_oracle.programs.guards import Forbidden
from yahtzee_oracle.programs.limits import Endless, Stopped, meter
from yahtzee_oracle.programs.reading import as_points, is_deliberate
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.arguments import Option
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.places import Place
from yahtzee_oracle.targets.binding.search.question import words_of
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.tokens import Token
from yahtzee_oracle.targets.binding.search.workbench import Workbench

CRASHED = "crashed"
UNUSABLE = "unusable"
"""We stopped the call, or it lacks something that we did not load: no fault of the program's."""
RESULT = ("result",)
OUR_TALLY = re.compile(r"dice\.count\(face\)|^Counter\(dice\)")
_PLAIN_LACKS = re.compile(r"'(?:int|str|list|tuple|dict)' object has no attribute '(\w+)'")
_LIBRARY_LACKS = re.compile(r"module '([\w.]+)' has no attribute")
_WORK_A_CALL = 1_500_000


@dataclass(eq=False)
class Call:
    callee: Callee
    picks: tuple[Option, ...]
    make: tuple[str, ...]
    steps: tuple[str, ...]
    text: str
    roots: list[Place]
    """The variables that it may change."""

    @property
    def arguments(self) -> tuple[Option, ...]:
        """The picks after those for the object, the set-up and what the player types."""
        return self.picks[3:]

    @property
    def has_box(self) -> bool:
        return bool(self.callee.tokens) or any(pick.has_box for pick in self.picks)

    @property
    def is_excerpt(self) -> bool:
        return bool(self.callee.lines)

    @property
    def guessed(self) -> bool:
        return self.is_excerpt or any(pick.guessed for pick in self.picks)

    @property
    def takes_our_tally(self) -> bool:
        return any(OUR_TALLY.search(line) for pick in self.picks for line in pick.lines)

    def attempt(self, bench: Workbench, dice: Sequence[int], box: object) -> BaseException | None:
        bench.start(dice, box)
        bench.scope["result"] = None
        return bench.run((*self.make, *self.steps, f"result = {self.text}"))

    def before(self, bench: Workbench, dice: Sequence[int]) -> dict[Place, Any]:
        if not self.roots:
            return {}
        bench.start(dice)
        bench.run((*self.make, *self.steps))
        return places.leaves(bench, self.roots)


@dataclass(eq=False)
class Column:
    call: Call
    token: Token | None
    place: Place
    values: list[Any] = field(default_factory=list)
    """For each sample roll: points, `True`, `CRASHED` or `UNUSABLE`."""
    title: str = ""
    """The name that the place has, if it is a box's."""
    optional: int = 0
    """How deep in the place the key is that is missing for some rolls, if one is."""
    is_default: bool = False
    """Whether a token that means nothing gives the same."""
    negatives: set[int] = field(default_factory=set)
    """The index of each roll that gave a negative number, which `values` has as 0."""
    _pays: list[bool] = field(default_factory=list)

    @property
    def number(self) -> int | None:
        """Its position on the card, counted from wherever the program counts."""
        if self.token:
            return self.token.number
        keys = self.call.callee.name, *self.place[1:]
        numbers = [n for n in map(places.number_of, keys) if n is not None]
        return numbers[-1] if numbers else None

    @property
    def pays(self) -> list[bool]:
        if len(self._pays) != len(self.values):
            self._pays = [type(value) is int and value > 0 for value in self.values]
        return self._pays

    @property
    def is_test(self) -> bool:
        says_yes = any(value is True for value in self.values) or {0, 1} <= set(self.values)
        return says_yes and all(value in (0, 1, CRASHED) for value in self.values)

    @property
    def length(self) -> int:
        """Of its text, roughly. Of two equal columns, the shorter is shown."""
        return len("".join((*self.call.make, *self.call.steps, self.call.text))) + 8 * len(
            self.place
        )

    def is_exact(self, points: Sequence[int]) -> bool:
        """Whether it ever pays just what is due."""
        return any(value == due for value, due in zip(self.values, points) if due)

    def statements(self, bench: Workbench) -> list[str]:
        """The call as it is written for this box, ending in the expression for the points."""
        call = self.call
        is_attribute = isinstance(self.place[-1], places.Attribute)
        can_use_get = self.optional == len(self.place) - 1 and not is_attribute
        if self.place[0] == RESULT[0] and self.optional and not can_use_get:
            lines = [
                *call.steps,
                f"result = {call.text}",
                places.text_of(bench, self.place, "", self.optional),
            ]
        elif self.place[0] == RESULT[0]:
            lines = [*call.steps, places.text_of(bench, self.place, call.text, self.optional)]
        else:
            lines = [*call.steps, call.text, places.text_of(bench, self.place, "", self.optional)]
        return [with_token(line, self.token) for line in (*call.make, *lines)]

    def for_every_roll(self, bench: Workbench) -> list[Any]:
        column, box = replace(self, values=list(self.values)), self.token and self.token.value
        for dice in bench.question.rolls[len(self.values) :]:
            _extend(bench, [column], self.call.attempt(bench, dice, box))
        return column.values

    def units_run(self, bench: Workbench, rolls: Sequence[Sequence[int]]) -> set[Unit]:
        codes = set()
        for dice in rolls:
            bench.start(dice, self.token and self.token.value)
            bench.run((*self.call.make, *self.call.steps))
            sys.setprofile(lambda frame, event, _: codes.add(frame.f_code))
            try:
                bench.run((self.call.text,))
            finally:
                sys.setprofile(None)
        return {unit for code in codes if (unit := bench.source.unit_of(code))}


def with_token(line: str, token: Token | None) -> str:
    class Substitute(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.AST:
            return ast.parse(token.text, mode="eval").body if token and name.id == "box" else name

    return ast.unparse(Substitute().visit(ast.parse(line)))


def outcome_of(bench: Workbench, error: BaseException) -> int | str:
    if is_deliberate(error):
        return 0
    if uses_undefined_name(bench, error):
        return CRASHED
    if isinstance(error, NameError):
        name = str(error).split("'")[1:2]
        units = bench.source.units
        was_skipped = any(unit.writes.intersection(name) for unit in units) or any(
            not unit.is_function for unit in bench.source.named.get("".join(name), [])
        )
        is_ours = not isinstance(error, UnboundLocalError) and (
            was_skipped or bench.program.skipped or bench.source.may_define_any_name
        )
        return UNUSABLE if is_ours else CRASHED
    if isinstance(error, Endless):
        return CRASHED
    if isinstance(error, AttributeError) and (library := _LIBRARY_LACKS.match(str(error))):
        # The program may have been written for another version of it.
        return CRASHED if library[1] in bench.modules else UNUSABLE
    lacking = _PLAIN_LACKS.match(str(error)) if isinstance(error, AttributeError) else None
    if lacking and any(
        unit.owner and lacking[1] in (unit.name, *unit.writes) for unit in bench.source.units
    ):
        return UNUSABLE  # We gave a plain value where the game gives an object of its own.
    is_ours = isinstance(error, (Stopped, Forbidden, OSError, MemoryError, NotImplementedError))
    return UNUSABLE if is_ours or "StandIn" in str(error) else CRASHED


def uses_undefined_name(bench: Workbench, error: BaseException | None) -> bool:
    """Whether the program uses a name that it defines nowhere. No way to call it can help that."""
    if type(error) is not NameError or not bench.raised(error):
        return False
    return any(map(bench.source.never_defines, str(error).split("'")[1:2]))


def cell(value: Any) -> Any:
    """What a place holds, as an entry of a column."""
    value = as_points(value)
    return value if type(value) in (int, bool) else UNUSABLE


def points_in(value: object) -> int:
    points = cell(value)
    return points if type(points) is int else 0


def columns_of(bench: Workbench, call: Call, tokens: Sequence[Token | None]) -> list[Column]:
    question = bench.question
    probes, start = question.rolls[: question.probes], meter.used
    before = [call.before(bench, dice) for dice in probes]
    nonsense = [Token("", value) for value in ("?!", 99)] if tokens != [None] else []
    defaults = [_probe(bench, call, token, before) for token in nonsense]
    found: list[Column] = []
    for token in tokens:
        if token and not token.is_own and _has_every_box(bench, found):
            break
        if meter.used - start > _WORK_A_CALL or bench.exhausted:
            return []
        draws = supply.draws
        columns = _probe(bench, call, token, before)
        for column in columns:
            column.is_default = any(
                column.values == other.values and _is_same_place(bench, column, other)
                for others in defaults
                for other in others
            )
        written = {
            question.box_in(c.title) for c in columns if c.place[0] != RESULT[0] and any(c.pays)
        }
        if any("answer(box" in step for step in call.steps) and len(written - {None}) > 1:
            return []  # Its menu is numbered anew for each roll.
        is_idle = all(each.is_default or not any(each.values) for each in columns)
        if is_idle and token and not token.is_own and token.number is None:
            # The last `else` of a chain may be this box's code.
            box = question.box_in(token.name)
            columns = [each for each in columns if box and _pays_like(bench, each, box)]
        if columns and all(each.is_default and set(each.values) == {CRASHED} for each in columns):
            # It fails as nonsense does, so more rolls would show nothing.
            found += [replace(each, values=[CRASHED] * question.samples) for each in columns]
            continue
        probed = {column: column.values for column in columns}
        for column in columns:
            column.values = []
        for dice in question.rolls[: question.samples] if columns else []:
            _extend(bench, columns, call.attempt(bench, dice, token and token.value))
        columns = [each for each in columns if each.values[: question.probes] == probed[each]]
        found += _repeatable(bench, columns) if supply.draws > draws else columns
    return found


def _is_same_place(bench: Workbench, column: Column, nonsense: Column) -> bool:
    """`card[box] = points` makes a row for any text, so a name that we made up proves nothing."""
    token, place = column.token, column.place
    if token and nonsense.token and type(token.value) is str and not bench.source.says(token.value):
        # The key may be `box.title()`.
        is_ours = [type(key) is str and words_of(key) == words_of(token.value) for key in place]
        place = tuple(nonsense.token.value if ours else key for key, ours in zip(place, is_ours))
    return nonsense.place in (column.place, place)


def _has_every_box(bench: Workbench, columns: list[Column]) -> bool:
    """Whether every box has paid under its own name, so that no other token need be tried."""
    names = {c.token.name for c in columns if c.token and any(c.pays) and not c.is_default}
    boxes = set(map(bench.question.box_in, names)) - {None}
    return any(boxes == rules.points.keys() for rules in bench.question.rule_sets)


def _repeatable(bench: Workbench, columns: list[Column]) -> list[Column]:
    """A call may throw dice for the next turn, but those must have no part in the points."""
    again = [replace(each, values=[]) for each in columns]
    for dice in bench.question.rolls[: bench.question.samples] if columns else []:
        first = columns[0]
        _extend(bench, again, first.call.attempt(bench, dice, first.token and first.token.value))
    return [each for each, other in zip(columns, again) if each.values == other.values]


def _pays_like(bench: Workbench, column: Column, box: str) -> bool:
    tables = (rules.points.get(box, []) for rules in bench.question.rule_sets)
    return any(table[: len(column.values)] == column.values for table in tables)


def _extend(bench: Workbench, columns: list[Column], error: BaseException | None) -> None:
    for column in columns:
        value = None if error else places.read(bench, column.place)
        if type(value) is int and value < 0:
            column.negatives.add(len(column.values))
        column.values.append(outcome_of(bench, error) if error else cell(value))
        if not error and value is None:
            column.optional = column.optional or places.missing_at(bench, column.place)


def _probe(
    bench: Workbench, call: Call, token: Token | None, before: list[dict[Place, Any]]
) -> list[Column]:
    """A column for each place that gets a number, or that is named after the call's box."""
    question = bench.question
    seen: list[dict[Place, Any] | int | str] = []
    titles: dict[Place, str] = {}
    moving: set[Place] = set()  # Such as in a list that is sorted by points.
    in_lists: set[Place] = set()
    written: set[Place] = set()
    box = question.box_in(token.name if token else call.callee.name)
    for dice, old in zip(question.rolls, before):
        if error := call.attempt(bench, dice, token and token.value):
            seen.append(outcome_of(bench, error))
            continue
        seen.append(found := places.leaves(bench, [*call.roots, RESULT]))
        for place, value in found.items():
            is_new = place not in old or old[place] != value
            if is_scratch(bench, call, place):
                continue
            if is_new:
                written.add(place)
            # A box that stays empty may be a fault. One that holds points already is a constant.
            is_own_box = box and box == question.box_in(places.name_of(place[-1]))
            if place in titles and _is_in_a_row(place) and _title(bench, place) != titles[place]:
                moving.add(place)
            if place not in titles and (is_new or (is_own_box and not as_points(value))):
                titles[place] = _title(bench, place)
                if type(place[-1]) is int and isinstance(places.read(bench, place[:-1]), list):
                    in_lists.add(place)
    states = [each for each in seen if isinstance(each, dict)]
    columns = []
    for place, title in (titles if states else {RESULT: ""}).items():
        values = [cell(each.get(place)) if isinstance(each, dict) else each for each in seen]
        if place not in written and any(as_points(state.get(place)) for state in states):
            continue  # Those points were there before the call, as when a constructor scores.
        # In a list that grows and shrinks, a position means nothing.
        comes_and_goes = place in in_lists and any(place not in state for state in states)
        drifts = comes_and_goes and not _is_alone(place, states)
        if places.text_of(bench, place) and (token or not (drifts or place in moving)):
            columns.append(Column(call, token, place, values, title))
    return columns


def _is_alone(place: Place, states: list[dict[Place, Any]]) -> bool:
    """Whether its list is under a key of its own, and never holds anything else."""
    others = (at for state in states for at in state if at[: len(place) - 1] == place[:-1])
    return len(place) > 2 and all(at == place for at in others)


def is_scratch(bench: Workbench, call: Call, place: Place) -> bool:
    """Whether it is one of an excerpt's working variables, which are never taken for points."""
    if not call.is_excerpt or place[0] != RESULT[0]:
        return False
    name = places.name_of(place[1]) if place[1:] else ""
    if call.callee.name:
        return len(place) != 2 or not bench.question.suggests(name, "points")
    return name in bench.source.thrown


def _title(bench: Workbench, place: Place) -> str:
    for key in reversed(place[1:]):
        if bench.question.box_in(places.name_of(key)):
            return places.name_of(key)
    title = places.title_of(bench, places.read(bench, place[:-1])) if len(place) > 2 else ""
    return title if _is_in_a_row(place) and bench.question.box_in(title) else ""


def _is_in_a_row(place: Place) -> bool:
    return any(places.number_of(key) is not None for key in place[1:-1])


def fit(column: Column, points: Sequence[int]) -> float:
    """From 0 to 1: how well it agrees where either pays. Paying another amount counts half."""
    pays = column.pays
    both = sum(
        2 if value == due else 1
        for value, paid, due in zip(column.values, pays, points)
        if paid and due
    )
    return both / max(1, sum(pays) + sum(map(bool, points[: len(pays)])))
