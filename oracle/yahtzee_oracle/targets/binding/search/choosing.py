"""Which candidate the game itself uses for each box. Agreement with the rules has no say."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.choice import MOST_ODD, Choice, is_most
from yahtzee_oracle.targets.binding.search.columns import RESULT, Column, fit
from yahtzee_oracle.targets.binding.search.doubts import doubt, picks_the_box
from yahtzee_oracle.targets.binding.search.gates import never_declines
from yahtzee_oracle.targets.binding.search.hints import prior_of
from yahtzee_oracle.targets.binding.search.matching import Candidate, Matcher
from yahtzee_oracle.targets.binding.search.question import RuleSet, words_of
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.trials import FAINT
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST = 3


class Chooser:
    def __init__(self, bench: Workbench, columns: list[Column]) -> None:
        self._bench, self._columns = bench, columns
        self._run: dict[Column, set[Unit]] = {}

    def recognize_each(self) -> list[Choice]:
        """A choice for each rule set. One that lacks a box of the program's is less likely."""
        choices = [self._recognize(rules) for rules in self._bench.question.rule_sets]
        for choice in choices:
            known = {each.column for each in choice.candidates}
            lacking = {
                each.box
                for other in choices
                for each in other.candidates
                if each.is_named and each.fit >= FAINT and each.coverage > _FEWEST
                if each.column not in known and each.box not in choice.rules.points
            }
            choice.prior -= 0.5 * min(len(lacking), MOST_ODD)
        return choices

    def _recognize(self, rules: RuleSet) -> Choice:
        candidates = Matcher(self._bench, rules, self._columns).candidates()
        return Choice(rules, candidates=candidates, prior=prior_of(self._bench, rules))

    def choose(self, choice: Choice) -> None:
        for box in choice.rules.points:
            left = self._best(choice, box)
            others = [each for each in left[1:] if self._differ(each.column, left[0].column)]
            if others:
                choice.rivals += [left[0], others[0]]
                choice.conflicts.add(box)
                where = " and ".join(self.where(each) for each in (left[0], others[0]))
                choice.doubts[box] = f"{where} score it differently, and either may be the game's"
            elif left:
                choice.boxes[box] = left[0]
        if not self._bench.question.call:
            self._find_gates(choice)
            doubt(self._bench, choice, self._columns, self.units_run)
        doubted = [each for each in choice.boxes.values() if each.doubt]
        for candidate in doubted:
            wheres = [self.where(each) for each in doubted if each.doubt == candidate.doubt]
            where = self.where(candidate)
            if len(set(wheres)) > _FEWEST:  # One sentence will do for all of them.
                where = f"the code for each, such as {wheres[0]},"
            choice.doubts[candidate.box] = f"{where} {candidate.doubt}"
            choice.rivals.append(choice.boxes.pop(candidate.box))

    def where(self, candidate: Candidate) -> str:
        callee = candidate.column.call.callee
        if not callee.unit:
            return f"`{callee.text}`"
        if callee.lines:
            return f"the code at {self._bench.place(callee.unit.file, callee.lines[0])}"
        # A table is known by its first function, which may be another box's.
        table = "the table with " * (len(set(callee.units)) > 1)
        place = self._bench.place(callee.unit.file, callee.unit.line)
        return f"{table}`{callee.unit.name}` ({place})"

    def units_run(self, column: Column) -> set[Unit]:
        if column not in self._run:
            question = self._bench.question
            self._run[column] = column.units_run(self._bench, question.rolls[: question.probes])
        return self._run[column]

    def _differ(self, one: Column, other: Column) -> bool:
        """Two scorers may agree on the sample rolls, and not on the others."""
        if one.values != other.values:
            return True
        if self.units_run(one) == self.units_run(other):
            return False
        return one.for_every_roll(self._bench) != other.for_every_roll(self._bench)

    def _best(self, choice: Choice, box: str) -> list[Candidate]:
        candidates = [each for each in choice.candidates if each.box == box]
        question, live = self._bench.question, self._bench.source.live

        def is_advice(each: Candidate) -> bool:
            callee = each.column.call.callee
            return question.suggests(f"{callee.owner} {callee.name}", "advice")

        def is_in_an_old_copy(each: Candidate) -> bool:
            unit, folder = each.column.call.callee.unit, self._bench.program.folder
            return bool(unit and question.suggests(str(unit.file.relative_to(folder)), "old"))

        def gives_faces(each: Candidate) -> bool:
            """It never exceeds a face, so it may only list the dice to keep for each box."""
            alike = [c.column for c in choice.candidates if c.column.call is each.column.call]
            numbers = [value for column in alike for value in column.values if type(value) is int]
            return len(alike) > _FEWEST and max(numbers, default=0) <= question.faces[-1]

        def lets_us_pick_the_box(each: Candidate) -> bool:
            """A computer player calls the scorer too, but pays only in the box that it picks."""
            alike = [c for c in choice.candidates if c.column.call is each.column.call]
            is_mostly_dead = len(alike) >= _FEWEST and 2 * sum(c.is_dead for c in alike) > len(
                alike
            )
            return not is_mostly_dead and not picks_the_box(choice, each)

        def is_outermost(each: Candidate) -> bool:
            unit, owner = each.column.call.callee.unit, each.column.call.callee.owner
            if unit and unit.name == "__init__":
                # A method that is called after the constructor has the last word.
                callees = (other.column.call.callee for other in candidates)
                if any(
                    c.owner == owner
                    and c.unit is not unit
                    and c.unit not in self.units_run(each.column)
                    for c in callees
                ):
                    return False
            # Die objects may be made within one call's text, and before the other's.
            makers = {u for u in self.units_run(each.column) if u.name == "__init__"} - {unit}
            is_table = bool(each.column.call.callee.units)
            return not any(
                (is_table or unit in self.units_run(other.column))
                and self.units_run(each.column) - makers < self.units_run(other.column)
                and not self.units_run(other.column) - makers <= self.units_run(each.column)
                for other in candidates
                if other is not each
            )

        def is_recorded(each: Candidate) -> bool:
            """What a call writes on the card counts, and not what it returns, such as a reward."""
            writing = [c.column.call for c in candidates if not is_returned(c)]
            return not is_returned(each) or each.column.call not in writing

        def is_returned(each: Candidate) -> bool:
            return bool(each.column.place[0] == RESULT[0])

        def is_only_a_sum(each: Candidate) -> bool:
            """Other boxes write there too, while this call has a place for this box alone."""
            alike = (c for c in candidates if c.column.call is each.column.call)
            writers = Counter(at for at, _ in {(c.column.place, c.box) for c in choice.candidates})
            return writers[each.column.place] > 1 and any(
                writers[c.column.place] == 1 and c.column.values == each.column.values
                for c in alike
                if not is_returned(c) and not is_returned(each)
            )

        in_games = filter(self._is_in_a_game, candidates)
        is_the_only_game_old = set(map(is_in_an_old_copy, in_games)) == {True}
        enough = self._enough_boxes(candidates, len(choice.rules.points))
        preferences: list[Callable[[Candidate], object]] = [
            lambda each: each.is_named or each.coverage > 2,
            lambda each: not is_advice(each),
            lambda each: is_the_only_game_old or not is_in_an_old_copy(each),
            lambda each: not question.suggests(each.column.call.callee.name, "joker"),
            lets_us_pick_the_box,
            lambda each: not gives_faces(each),
            lambda each: each.column.call.callee.unit in live,
            is_outermost,
            lambda each: not each.is_dead,
            lambda each: _has_own_place(each.column),
            lambda each: not is_only_a_sum(each),
            lambda each: min(each.coverage, enough),
            lambda each: each.is_named,
            lambda each: not question.suggests(places.name_of(each.column.place[-1]), "whole"),
            is_recorded,
            lambda each: not each.column.call.callee.name.startswith("_"),
        ]
        for preference in preferences:
            if len(candidates) > 1:
                marks = [preference(each) for each in candidates]
                candidates = [c for c, mark in zip(candidates, marks) if mark == max(marks)]  # type: ignore[type-var]
        return sorted(candidates, key=lambda each: (-each.coverage, each.column.length))

    def _enough_boxes(self, candidates: list[Candidate], boxes: int) -> int:
        """Beyond this, more boxes do not speak for a scorer. Two versions may each have most."""
        wide = [each for each in candidates if is_most(each.coverage, boxes)]
        files = {unit.file for each in wide if (unit := each.column.call.callee.unit)}
        if all(self._bench.versions.are_together(*pair) for pair in combinations(files, 2)):
            return boxes - MOST_ODD
        return min(each.coverage for each in wide)

    def _is_in_a_game(self, candidate: Candidate) -> bool:
        """Whether it is used together with code that throws dice."""
        bench, unit = self._bench, candidate.column.call.callee.unit
        rollers = {each.file for each in bench.source.units if each.draws}
        return any(unit and bench.versions.are_together(unit.file, file) for file in rollers)

    def _is_an_opponents(self, unit: Unit | None) -> bool:
        """As in `ComputerPlayer`, and not in `ScoreComputer`."""
        names = (unit.owner, unit.name) if unit else ()
        first_words = (word for name in names for word in words_of(name)[:1])
        return any(self._bench.question.suggests(word, "opponent") for word in first_words)

    def _find_gates(self, choice: Choice) -> None:
        """Gives the game's test to each scorer that pays for any dice, and to its fellows."""
        matcher = Matcher(self._bench, choice.rules, self._columns)
        best_gate = {}
        for box, each in choice.boxes.items():
            gates = [g for g in matcher.gates(box, each.column) if self._guards(g.column, each)]
            # A test of several boxes is nearer to the player than the helpers that it uses.
            best_gate[each] = max(gates, key=lambda g: len(self.units_run(g.column)), default=None)
            if never_declines(each.column, choice.rules.points[box]):
                each.gate = best_gate[each]
        # A test that guards some other file's code says nothing of how this scorer is called.
        tests_in_use = {(each.gate.column.call, _file_of(each)) for each in best_gate if each.gate}
        for each, gate in best_gate.items():
            if not gate or each.gate:
                continue
            gated = gate.applied_to(each.column)
            if gated.values == each.column.values:
                continue
            mends_it = fit(gated, choice.rules.points[each.box]) > each.fit
            if (gate.column.call, _file_of(each)) in tests_in_use:
                each.gate = gate
            elif gate.column.place[0] != RESULT[0] or self._only_advises(gate.column, each.column):
                continue
            elif mends_it or self._are_called_together(gate.column, each.column):
                name = gate.column.call.callee.name
                each.add_doubt(f"disagrees with `{name}`, which the game may ask first")
                choice.conflicts.add(each.box)

    def _only_advises(self, test: Column, scorer: Column) -> bool:
        """Whether it shows what the dice are good for, or works that out from their points."""
        shows = self._bench.question.suggests(test.call.callee.name, "tidying")
        return shows or scorer.call.callee.unit in self.units_run(test)

    def _are_called_together(self, *columns: Column) -> bool:
        names = {unit.name if (unit := each.call.callee.unit) else "" for each in columns}
        return any(names <= unit.reads for unit in self._bench.source.live)

    def _guards(self, gate: Column, candidate: Candidate) -> bool:
        """Whether the program may make this test before the call, and not inside it."""
        source = self._bench.source
        test, scorer = gate.call.callee.unit, candidate.column.call.callee.unit
        # What a computer player thinks worth taking is not what the rules allow.
        if self._is_an_opponents(test) and not self._is_an_opponents(scorer):
            return False
        is_used = test in source.live or scorer not in source.live
        if test and scorer and test in source.live:
            is_used = self._bench.versions.are_together(test.file, scorer.file)
        # The tests and the scorers of one table are written in the same place.
        run = self.units_run(candidate.column)
        # In `if self.is_large:` the scorer means to make the test itself.
        is_within = test in run or any(test and test.name in unit.reads for unit in run)
        is_apart = bool(gate.call.callee.units) or not is_within
        # A scorer may give both, as in `return is_made, points`.
        is_apart = is_apart or (gate.call is candidate.column.call and type(gate.place[-1]) is int)
        return is_used and is_apart


def _file_of(candidate: Candidate) -> Path | None:
    unit = candidate.column.call.callee.unit
    return unit.file if unit else None


def _has_own_place(column: Column) -> bool:
    """Whether the points are in the box's own place, and not only in a sum."""
    keys = column.place[1:]
    is_keyed = bool(column.token and column.token.value in keys)
    is_numbered = bool(keys) and places.number_of(keys[-1]) is not None
    is_returned = column.place[0] == RESULT[0] and not column.call.is_excerpt
    return is_returned or bool(column.title) or is_keyed or is_numbered
