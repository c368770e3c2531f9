"""Gives each property its verdict, with a proof or with a game. Parameters mean "for all"."""

import re
from dataclasses import replace

from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Expr, Level, Operator, Property, State
from yahtzee_oracle.language.types import Map, Range, Value
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.every_value import Unreached, reach_for_every_value
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.parameters import named
from yahtzee_oracle.proving.results import (
    BY_A_GAME,
    Result,
    decided_by_game,
    never_reached,
    without_counterexample,
)
from yahtzee_oracle.proving.search import Search


def all_properties(search: Search) -> list[Property]:
    """Those that the rule set states and those that it implies, level by level."""
    lemmas = search.lemmas
    properties = (*lemmas.follows.values(), *search.spec.properties, *lemmas.ranges)
    return sorted(properties, key=lambda property: property.level)


def prove(search: Search, property: Property, budget: Budget) -> Result:
    if proof := search.lemmas.proof_of(property):
        return without_counterexample(property.rule, proof)
    if property.measure is not None:
        return _Extreme(search, property, property.measure, budget).result()
    if property.kind == "sometimes":
        return _sometimes(search, property, budget)
    outcome = search.decide(_goal(property, build.negation(property.condition)), budget)
    if not isinstance(outcome, Reached):
        return without_counterexample(property.rule, outcome)
    result = decided_by_game(search.machine, property, outcome, holds=False)
    if state := search.lemmas.ranges.get(property):
        return replace(result, note=f"{_wider_range(search, state, outcome)} {result.note}")
    return result


def _wider_range(search: Search, state: State, broken: Reached) -> str:
    machine = search.machine
    value = machine.after(machine.start, *broken.played)[search.spec.states.index(state)]
    declared = state.type.value if isinstance(state.type, Map) else state.type
    assert isinstance(declared, Range)
    numbers = [declared.low, declared.high, *(value if isinstance(value, tuple) else [value])]
    wider = Range(min(numbers), max(numbers))
    line = " ".join(state.rule.place.text.removeprefix("override ").split())
    wanted = re.sub(r"-?\d+ ?\.\. ?-?\d+(?= ?=)", str(wider), line, count=1)
    if wanted == line:
        return f"If that is meant, declare it with a range of {wider} or wider."
    level = f", under `level {state.level}`" if state.level > Level.CARD else ""
    return f"If that is meant, widen the range at least to `override {wanted}`{level}."


def _goal(property: Property, condition: Expr) -> Goal:
    return Goal(condition, property.level, property.parameters)


def _sometimes(search: Search, property: Property, budget: Budget) -> Result:
    outcome = reach_for_every_value(search, _goal(property, property.condition), budget)
    if isinstance(outcome, Reached):
        return decided_by_game(search.machine, property, outcome, holds=True)
    if isinstance(outcome, Unreached):
        return never_reached(property, "it", outcome)
    return without_counterexample(property.rule, outcome)


class _Extreme:
    """A highest or lowest value is a bound, and for each value of the parameters a game at it."""

    def __init__(self, search: Search, property: Property, measure: Expr, budget: Budget) -> None:
        self.search, self.property, self.measure, self.budget = search, property, measure, budget
        self.beyond: Operator = ">" if property.kind == "highest" else "<"

    def result(self) -> Result:
        property, search, budget = self.property, self.search, self.budget
        bound = search.decide(self._goal(self.beyond, property.bound), budget.share(0.5))
        if isinstance(bound, Reached):
            assert isinstance(self.measure.type, Range)
            end = self.measure.type.high if self.beyond == ">" else self.measure.type.low
            return self._corrected(bound, bound.values, end)
        reached = reach_for_every_value(search, self._goal("==", property.bound), budget.share(0.5))
        if isinstance(reached, Unreached):
            return self._short_of_the_bound(reached)
        if isinstance(reached, Unknown):
            return without_counterexample(property.rule, reached)
        if isinstance(bound, Unknown):
            return without_counterexample(property.rule, bound)
        return replace(
            decided_by_game(search.machine, property, reached, holds=True),
            method=f"{bound.method}, and {BY_A_GAME}",
            obligations=bound.obligations,
        )

    def _short_of_the_bound(self, unreached: Unreached) -> Result:
        property, given = self.property, unreached.choices[0]
        never = never_reached(property, str(property.bound), unreached)
        at_all = _goal(property, property.condition).with_values(given)
        some = self.search.reach(at_all, self.budget, shortest=False)
        if not isinstance(some, Reached):
            return never
        corrected = self._corrected(some, given, property.bound)
        note = f"{never.note} {corrected.note}" if given else corrected.note
        return replace(
            corrected, note=note, unreached=never.unreached, obligations=never.obligations
        )

    def _corrected(self, best: Reached, given: tuple[Value, ...], end: int) -> Result:
        """Refutes the property with the true extreme, sought between a game's value and `end`."""
        property, machine, sign = (
            self.property,
            self.search.machine,
            1 if self.beyond == ">" else -1,
        )
        measure = machine.function(self.measure, property.parameters)
        note = "`{}` is {}, not {}, in this game:"
        ruled_out = None  # no game goes beyond this
        while True:
            value = measure(machine.after(machine.start, *best.played), *given)
            if value == ruled_out:
                break
            middle = value + sign * max(0, sign * (end - value) // 2)
            further = self._goal(self.beyond, middle).with_values(given)
            outcome = self.search.reach(further, self.budget, shortest=False)
            if isinstance(outcome, Reached):
                best = outcome
            elif isinstance(outcome, Unknown):
                note = "`{}` found is {}, not {}, in this game (there may be a better one):"
                break
            else:
                end = ruled_out = middle
        shorter = self.search.reach(self._goal("==", value).with_values(given), self.budget)
        best = replace(shorter if isinstance(shorter, Reached) else best, values=given)
        opening = f"With {named(property.parameters, given)}, the" if given else "The"
        note = note.format(self.measure.place.text, value, property.bound)
        result = decided_by_game(machine, property, best, holds=False)
        return replace(result, note=f"{opening} {property.kind} {note}")

    def _goal(self, comparison: Operator, value: int) -> Goal:
        place = self.measure.place
        compared = build.condition(comparison, (self.measure, build.number(value, place)), place)
        return _goal(
            self.property, build.condition("and", (self.property.condition, compared), place)
        )
