"""Which box each column is meant for: by its name, by its position, or by how it behaves."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property

from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.arguments import IT
from yahtzee_oracle.targets.binding.search.columns import (
    CRASHED,
    RESULT,
    UNUSABLE,
    Call,
    Column,
    fit,
)
from yahtzee_oracle.targets.binding.search.gates import Gate, gates_among, never_declines
from yahtzee_oracle.targets.binding.search.positions import Orders, by_position
from yahtzee_oracle.targets.binding.search.question import RuleSet, words_of
from yahtzee_oracle.targets.binding.search.tokens import Token
from yahtzee_oracle.targets.binding.search.trials import FAINT, GOOD
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEW = 3
_HALF = 0.45
_PERFECT = 0.95
_KINDS = (3, 4)


@dataclass(eq=False)
class Candidate:
    column: Column
    box: str
    fit: float
    is_named: bool
    """Whether its name or its position says which box it is, and not only its behaviour."""
    coverage: int = 1
    """How many boxes its function, or its functions of like names, score."""
    gate: Gate | None = None
    """A test that the program makes before it calls this."""
    doubt: str = ""

    def add_doubt(self, reason: str) -> None:
        """The first reason is the one that is shown."""
        self.doubt = self.doubt or reason

    @property
    def is_dead(self) -> bool:
        return not any(self.column.pays) or (self.column.is_default and self.fit < GOOD)


class Matcher:
    def __init__(self, bench: Workbench, rules: RuleSet, columns: list[Column]) -> None:
        self._bench, self._rules = bench, rules
        self._orders = Orders(bench, rules)
        texts = {each for unit in bench.source.units for each in unit.constants}
        rolls = bench.question.rolls[: bench.question.samples]
        faces = list(map(list, zip(*(sorted(dice) for dice in rolls))))
        echoes = _tallies_given_back(bench, columns)
        self._columns = [
            each
            for each in columns
            # A key such as "Pair of 3" is there only for some of the dice that qualify.
            if not (each.optional and each.title not in texts and any(map(str.isdigit, each.title)))
            if UNUSABLE not in each.values and each.values not in faces
            if not _is_a_die(bench, each, faces) and each not in echoes
        ]
        # A round's number and a flag are written for any dice, and make a call no wider.
        varying = (each for each in columns if len(set(each.values)) > 1)
        self._widths = Counter((each.call, each.token) for each in varying)
        stopped = (each for each in columns if each.token and each.place == RESULT)
        self._partly_unusable = {each.call for each in stopped if UNUSABLE in each.values}
        self._writers = {each.call for each in columns if each.place != RESULT and any(each.pays)}

    def candidates(self) -> list[Candidate]:
        groups: dict[object, list[Column]] = defaultdict(list)
        for column in self._columns:
            is_idle_result = column.place == RESULT and column.call in self._writers
            if not column.is_test and not (is_idle_result and not any(column.pays)):
                groups[self._group(column)].append(column)
        found = []
        # A box that always crashes shows no place, so it may belong in any group of its call.
        crashing = [
            c for c in self._columns if c.token and not c.is_default and set(c.values) == {CRASHED}
        ]
        for columns in _joined(list(groups.values())):
            lost = (c for c in crashing if c.call is columns[0].call and c not in columns)
            matched = self._match([*columns, *lost])
            patterns = Counter(self._pattern(each) for each in matched if not each.is_dead)
            for candidate in matched:
                candidate.coverage = patterns[self._pattern(candidate)]
            found += matched
        # Without its test, three of a kind pays like Chance.
        named = [each for each in found if self.box_of(each.column) == each.box]
        boxes = {_choice_made(each.column): each.box for each in named}
        return [c for c in found if c in named or boxes.get(_choice_made(c.column), c.box) == c.box]

    def gates(self, box: str, like: Column) -> list[Gate]:
        """The tests for the box by their name or position, and those that take the same token."""
        return [
            gate
            for gate, meant in self._gates.items()
            if meant == box or (not meant and like.token and gate.column.token == like.token)
            if gate.ever_passes(self._rules.points[box])
        ]

    @cached_property
    def _gates(self) -> dict[Gate, str | None]:
        """The box that each is for, if that is known."""
        found = {gate: self.box_of(gate.column) for gate in gates_among(self._bench, self._columns)}
        rows: dict[Call, dict[int, Gate]] = defaultdict(dict)
        for gate, box in found.items():
            if not box and not gate.column.token and gate.column.number is not None:
                rows[gate.column.call][gate.column.number] = gate
        for row in rows.values():
            found.update(self._gates_by_position(row))
        return found

    def _gates_by_position(self, row: dict[int, Gate]) -> dict[Gate, str]:
        @cache
        def agrees(at: int, box: str) -> bool:
            points = self._rules.points[box]
            return all(passed == bool(due) for passed, due in zip(row[at].passes, points))

        starts = (0, 1, -len(self._bench.question.faces))
        layout = self._orders.best_layout(row, starts, agrees)
        # An upper box may always be offered.
        telling = sum(not all(gate.passes) for gate in row.values())
        is_sure = 2 * sum(agrees(at, box) for at, box in layout.items()) > telling >= _FEW
        return {row[at]: box for at, box in layout.items() if is_sure}

    def _fit(self, column: Column, box: str) -> float:
        """Code that pays for any dice is judged together with the test that comes before it."""
        due = self._rules.points[box]
        gates = (
            self.gates(box, column)
            if column.call.callee.text != IT and never_declines(column, due)
            else []
        )
        return max(fit(each, due) for each in (column, *(g.applied_to(column) for g in gates)))

    def box_of(self, column: Column) -> str | None:
        return self._bench.question.box_in(self._name(column), self._rules)

    def _name(self, column: Column) -> str:
        is_alone = not column.token and self._widths[column.call, None] <= _FEW
        names = [column.token.name if column.token else "", column.title]
        names.insert(0, column.call.callee.name * is_alone)
        # `n_of_a_kind(dice, 3)`. Five alike has a box of its own, with other points.
        is_kind = self._bench.question.suggests(column.call.callee.name, "alike")
        if is_kind and column.token and column.token.value in _KINDS:
            upper_box = dict(enumerate(self._rules.points.values(), 1)).get(column.token.value, [])
            is_a_count = self._is_passed(column) and fit(column, upper_box) < 1
            names.append(f"{column.token.value} of a kind" * is_a_count)
        return next((name for name in names if self._bench.question.box_in(name)), "")

    def _is_passed(self, column: Column) -> bool:
        """Whether the game passes this number. A variable may be any count from 2 up."""
        unit = column.call.callee.unit
        passed = unit and self._bench.source.constants_passed(unit.name)
        return column.number in passed if passed else (column.number or 0) >= 2

    def _pattern(self, candidate: Candidate) -> object:
        column = candidate.column
        if column.token or self._widths[column.call, None] > _FEW:
            return column.call
        if not candidate.is_named:
            return column
        split = self._rules.split(column.call.callee.name)
        return split and split[1]

    def _group(self, column: Column) -> object:
        """Columns that differ only in which box they are for."""
        question, call = self._bench.question, column.call
        shape = [
            "*"
            if question.box_in(places.name_of(key)) or places.number_of(key) is not None
            else key
            for key in column.place[1:]
        ]
        if column.token:
            # In `(points, name)` and in `players[0].total`, a number is no box.
            if column.place[0] == RESULT[0] and self._widths[call, column.token] <= _FEW:
                shape = shape if call.is_excerpt else list(column.place[1:])
            shape = ["*" if key == column.token.value else key for key in shape]
        elif self._widths[call, None] > _FEW and shape and "*" not in shape:
            shape[-1] = "*"
        is_one_box = not column.token and self._widths[call, None] <= _FEW and call.callee.name
        owner = call.callee.owner.partition(".")[0]
        alike = () if call.is_excerpt else call.callee.family[1:]
        whose = (owner, *alike) if is_one_box else call
        root = column.place[0] == RESULT[0]
        return whose, root, *shape

    def _match(self, columns: list[Column]) -> list[Candidate]:
        named = [
            Candidate(column, box, self._fit(column, box), True)
            for column in columns
            if (box := self.box_of(column))
        ]
        named = [each for each in named if not self._is_misnamed(each, named)]
        named = [each for each in named if not self._is_outdone(each, columns)]
        named = [each for each in named if not _is_name_shared(each, named)]
        rest = [c for c in columns if not self._name(c) or self.box_of(c)]
        rest = [c for c in rest if c not in [each.column for each in named]]
        placed = self._by_position(rest)
        if len(placed) <= _FEW:  # Those are a helper's counts, and no card's rows.
            placed = [c for c in placed if not c.column.token or self._is_passed(c.column)]
        found = self._trusted(named, placed) + placed
        live = {each.box for each in found if not each.is_dead}
        loose = [c for c in rest if c not in [each.column for each in found if not each.is_dead]]
        guessed = self._by_behaviour(loose, live)
        # "One alike" may pay like a box, but that counts only if the game calls the helper so.
        is_helper = len({each.box for each in found + guessed}) <= _FEW + 2
        found += [
            each
            for each in guessed
            if not (is_helper and each.column.token and type(each.column.token.value) is int)
            or self._is_passed(each.column)
        ]
        # Where an enum's members stand for most boxes, a text can only reach some last `else`.
        by_enum = Counter(c.column.call for c in found if _takes_a_member(c) and not c.is_dead)
        half = len(self._rules.points) / 2
        found = [c for c in found if _takes_a_member(c) or by_enum[c.column.call] <= half]
        # A box's real token may be among the unusable ones, so no unknown token is blamed for it.
        found = [
            c
            for c in found
            if not (c.column.is_default and c.is_dead and c.column.call in self._partly_unusable)
        ]
        # A function may know a box by several tokens, of which the first is kept.
        best: dict[object, Candidate] = {}
        for each in sorted(found, key=self._unlikeliness):
            best.setdefault((each.box, each.column.call), each)
        return list(best.values())

    def _unlikeliness(self, candidate: Candidate) -> tuple[bool, ...]:
        """Ranks the tokens and places that one call has for a box."""
        column = candidate.column
        titled = self._bench.question.box_in(column.title, self._rules)
        return (
            bool(column.token and titled and titled != candidate.box),
            candidate.is_dead,
            candidate.fit < FAINT,
            column.is_default,
            2 * column.values.count(CRASHED) > len(column.values),
            # Beside "yatzy", "five of a kind" is a box of another game.
            words_of(self._name(column)) != words_of(candidate.box),
        )

    def _is_misnamed(self, candidate: Candidate, others: list[Candidate]) -> bool:
        """`three` may mean three of a kind. A plain name is believed, whatever its code does."""
        name = self._name(candidate.column)
        split = self._rules.split(name)
        said = [word for word in words_of(name) if not split or word not in split[1]]
        if len(said) > 1 or not set(said) & set(self._bench.question.words["vague"]):
            return False
        if candidate.fit < GOOD and self._bench.question.suggests(said[0], "box"):
            return True  # `choice` is more often the player's choice.
        rivals = [each for each in others if each.box == candidate.box and not each.column.token]
        is_spelt_out = any(words_of(self._name(e.column)) == words_of(e.box) for e in rivals)
        if candidate in rivals and is_spelt_out and words_of(name) != words_of(candidate.box):
            return True  # Beside `small_straight`, `short` is something else.
        taken = {each.box for each in others if each.fit >= GOOD}
        fits = {box: fit(candidate.column, due) for box, due in self._rules.points.items()}
        return any(fits[box] > max(candidate.fit, _HALF) for box in fits if box not in taken)

    def _is_outdone(self, candidate: Candidate, columns: list[Column]) -> bool:
        """Finnish `kolmoset` is threes, unless it scores three of a kind and "3" scores threes."""
        column, points = candidate.column, self._rules.points
        if not column.token or candidate.fit == 1:
            return False
        is_taken = any(c.token and fit(c, points[candidate.box]) == 1 for c in columns)
        exact = [box for box in points if is_taken and fit(column, points[box]) == 1]
        return any(box not in map(self.box_of, columns) for box in exact)

    def _trusted(self, named: list[Candidate], placed: list[Candidate]) -> list[Candidate]:
        """A box that is unlike the rules is still that box, if its neighbours are like them."""
        alive = [each for each in named if not each.is_dead]
        good = {each.box for each in alive + placed if each.fit >= GOOD}
        if len(good) >= _FEW and 3 * len(good) >= len({each.box for each in alive}):
            return [each for each in named if not each.is_dead or self._is_meant(each.column)]
        return [
            each
            for each in alive
            if len(set(each.column.values)) > 1
            if each.fit >= FAINT or _pays_only_when_due(each.column, self._rules.points[each.box])
        ]

    def _is_meant(self, column: Column) -> bool:
        """Whether a column that never pays is there by the program's doing."""
        is_shared = column.place[0] != RESULT[0] and not column.title
        if column.token and column.token.value in column.place[1:]:
            is_shared = False
        return not is_shared and (not column.token or column.token.is_own)

    def _by_position(self, columns: list[Column]) -> list[Candidate]:
        placed = by_position(columns, self._orders, self._rules.points, self._fit)
        return [Candidate(column, box, self._fit(column, box), True) for column, box in placed]

    def _by_behaviour(self, columns: list[Column], taken: set[str]) -> list[Candidate]:
        """The best fits take their boxes first, and what is left may be a faulty box."""
        points = self._rules.points
        fits = {(c, box): fit(c, due) for c in columns for box, due in points.items()}
        best = {c: max(fits[c, box] for box in points) for c in columns}
        known = len(taken) + sum(each >= GOOD for each in best.values())
        # A function that takes words may be for the lower section alone.
        takes_words = any(c.token and c.token.number is None and best[c] >= GOOD for c in columns)
        is_card = known > (_FEW if takes_words else len(points) / 2)
        found: dict[Column, Candidate] = {}
        for (column, box), each in sorted(fits.items(), key=lambda item: -item[1]):
            is_free = box not in taken and all(other.box != box for other in found.values())
            is_left_over = (
                is_card
                and each >= _HALF
                and best[column] < _PERFECT
                and (column.is_exact(points[box]) or _pays_when_due(column, points[box]))
            )
            if column not in found and is_free and (each == best[column] >= GOOD or is_left_over):
                found[column] = Candidate(column, box, each, False)
        # Two functions for one box: which is the game's is not for their fits to decide.
        for (column, box), each in fits.items():
            if column not in found and box not in taken and each == best[column] >= GOOD:
                found[column] = Candidate(column, box, each, False)
        return list(found.values())


def _is_a_die(bench: Workbench, column: Column, faces: list[list[int]]) -> bool:
    """A result may hold the roll beside the points, and only for dice that qualify."""
    holder, key = (None, *column.place)[-2:]
    is_in_a_roll = type(key) is int and bench.question.suggests(
        places.name_of(holder), "surely_dice"
    )
    return is_in_a_roll and any(
        all(value in (0, face) for value, face in zip(column.values, die)) for die in faces
    )


def _tallies_given_back(bench: Workbench, columns: list[Column]) -> set[Column]:
    """Any function may hand back the count of each face that we gave it. Those are no points."""
    rolls = bench.question.rolls[: bench.question.samples]
    tally = {tuple(dice.count(face) for dice in rolls) for face in bench.question.faces}
    rows: dict[object, list[Column]] = defaultdict(list)
    for each in columns:
        if tuple(each.values) in tally and each.call.takes_our_tally:
            rows[each.call, each.place[:-1]].append(each)
    whole = (row for row in rows.values() if {tuple(each.values) for each in row} == tally)
    return {each for row in whole for each in row}


def _takes_a_member(candidate: Candidate) -> bool:
    token = candidate.column.token
    return bool(token and isinstance(token.value, Enum))


def _choice_made(column: Column) -> object:
    return (column.call, column.token.value) if column.token else column


def _pays_when_due(column: Column, due: list[int]) -> bool:
    """Whether it pays some amount for just the dice that qualify, and those are not all."""
    return not all(due) and all(paid == bool(each) for paid, each in zip(column.pays, due))


def _pays_only_when_due(column: Column, due: list[int]) -> bool:
    """Whether it pays only for dice that qualify, in a box that refuses half the rolls or more."""
    is_rare = 2 * due.count(0) >= len(due)
    return is_rare and all(each for paid, each in zip(column.pays, due) if paid)


def _is_name_shared(candidate: Candidate, named: list[Candidate]) -> bool:
    """Keys such as `ones_to_sixes_2` and `ones_to_sixes_3` spell one box, and mean several."""
    call = candidate.column.call
    alike = (c.column for c in named if c.box == candidate.box and c.column.call is call)
    return len({tuple(each.values) for each in alike if not each.token and each.title}) > _FEW


def _joined(groups: list[list[Column]]) -> list[list[Column]]:
    """One call may write some boxes in an upper section, and the others in a lower one."""
    joined: list[list[Column]] = []

    def written(columns: list[Column]) -> set[Token | None]:
        is_card = columns[0].place[0] != RESULT[0] and len({c.place for c in columns}) >= _FEW
        return {c.token for c in columns if is_card and any(c.pays) and not c.is_default} - {None}

    for group in groups:
        for other in joined if written(group) else []:
            is_apart = written(other) and written(other).isdisjoint(written(group))
            if other[0].call is group[0].call and is_apart:
                other += group
                break
        else:
            joined.append(group)
    return joined
