"""Gives each property its verdict, with a proof or with a game."""

from dataclasses import replace

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import After, Allowed, Expr, Operation, Operator, Property, walk
from yahtzee_oracle.language.types import Enum, Map, Range, Type, Value
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Proof
from yahtzee_oracle.proving.results import Result, undisputed
from yahtzee_oracle.proving.search import Search

BY_A_GAME = "by a game"


def all_properties(search: Search) -> list[Property]:
    """Those that the rule set states and those that it implies, level by level."""
    lemmas = search.lemmas
    properties = (*lemmas.follows.values(), *search.spec.properties, *lemmas.ranges)
    return sorted(properties, key=lambda property: property.level)


def prove(search: Search, property: Property, budget: Budget) -> Result:
    if proof := search.lemmas.proof_of(property):
        return undisputed(property.rule, proof)
    if property.measure is not None:
        return _Extreme(search, property, property.measure, budget).result()
    if property.kind == "sometimes":
        return _sometimes(search, property, budget)
    outcome = search.decide(_goal(property, build.negation(property.condition)), budget)
    if isinstance(outcome, Reached):
        return _shown(search.machine, property, outcome, holds=False)
    return undisputed(property.rule, outcome)


def _goal(property: Property, condition: Expr) -> Goal:
    return Goal(condition, property.level, property.parameters)


def _sometimes(search: Search, property: Property, budget: Budget) -> Result:
    goal = _goal(property, property.condition)
    outcome = search.reach(goal, budget.share(0.8))
    if isinstance(outcome, Unknown):
        outcome = search.decide(goal, budget)
    if isinstance(outcome, Reached):
        return _shown(search.machine, property, outcome, holds=True)
    result = undisputed(property.rule, outcome)
    if isinstance(outcome, Proof):
        return replace(result, verdict="refuted", note="No game reaches it.")
    return result


class _Extreme:
    """A highest or lowest value is a bound, and a game that reaches it."""

    def __init__(self, search: Search, property: Property, measure: Expr, budget: Budget):
        self.search, self.property, self.measure, self.budget = (
            search,
            property,
            measure,
            budget,
        )
        self.beyond: Operator = ">" if property.kind == "highest" else "<"

    def result(self) -> Result:
        property, search, budget = self.property, self.search, self.budget
        bound = search.decide(self._goal(self.beyond, property.bound), budget.share(0.5))
        if isinstance(bound, Reached):
            assert isinstance(self.measure.type, Range)
            end = self.measure.type.high if self.beyond == ">" else self.measure.type.low
            return self._corrected(bound, end)
        reached = search.reach(self._goal("==", property.bound), budget.share(0.5))
        if isinstance(reached, Proof):
            some = search.reach(_goal(property, property.condition), budget, shortest=False)
            if isinstance(some, Reached):
                return self._corrected(some, property.bound)
            note = f"No game reaches {property.bound}."
            return replace(undisputed(property.rule, reached), verdict="refuted", note=note)
        if isinstance(reached, Unknown):
            return undisputed(property.rule, reached)
        if isinstance(bound, Unknown):
            return undisputed(property.rule, bound)
        return replace(
            _shown(search.machine, property, reached, holds=True),
            method=f"{bound.method}, and {BY_A_GAME}",
            obligations=bound.obligations,
        )

    def _corrected(self, best: Reached, end: int) -> Result:
        """Refutes the property with the true extreme, sought between a game's value and `end`."""
        sign = 1 if self.beyond == ">" else -1
        note = "The {} `{}` is {}, not {}, in this game:"
        while True:
            value = self._value(best)
            # The last question asked is always whether any game goes beyond the best one.
            middle = value + sign * max(0, sign * (end - value) // 2)
            outcome = self.search.reach(self._goal(self.beyond, middle), self.budget, False)
            if isinstance(outcome, Reached):
                best = outcome
            elif isinstance(outcome, Unknown):
                note = "The {} `{}` found is {}, not {}, in this game (there may be a better one):"
                break
            elif middle == value:
                break
            else:
                end = middle
        shorter = self.search.reach(self._goal("==", value), self.budget)
        best = shorter if isinstance(shorter, Reached) else best
        said = (self.property.kind, self.measure.place.text, value, self.property.bound)
        shown = _shown(self.search.machine, self.property, best, holds=False)
        return replace(shown, note=note.format(*said))

    def _goal(self, comparison: Operator, value: int) -> Goal:
        place = self.measure.place
        compared = build.condition(comparison, (self.measure, build.number(value, place)), place)
        return _goal(
            self.property, build.condition("and", (self.property.condition, compared), place)
        )

    def _value(self, reached: Reached) -> int:
        machine = self.search.machine
        measure = machine.function(self.measure, self.property.parameters)
        return int(measure(machine.after(machine.start, *reached.moves), *reached.values))


def _shown(machine: Machine, property: Property, reached: Reached, holds: bool) -> Result:
    named = zip(property.parameters, reached.values, strict=True)
    given = ", ".join(f"{p.name} = {_written(p.type, value)}" for p, value in named)
    note = "A shortest game that" if reached.is_shortest else "A game that"
    note += " reaches it" if holds else " breaks it"
    note += f", with {given}:" if given else ":"
    game = (*reached.moves, *_moves_spoken_of(machine, property, reached))
    return Result(property.rule, "proved" if holds else "refuted", BY_A_GAME, note, (game,))


def _moves_spoken_of(machine: Machine, property: Property, reached: Reached) -> list[Move]:
    """A property about what a move does is shown with that move at the end of the game."""
    position, parameters = machine.after(machine.start, *reached.moves), property.parameters
    expr = property.measure or property.condition

    def is_false(part: Expr) -> bool:
        return not machine.function(part, parameters)(position, *reached.values)

    while isinstance(expr, Operation) and expr.operator == "and" and is_false(expr):
        expr = next(filter(is_false, expr.operands))
    nodes = [node for node in walk(expr) if isinstance(node, After)]
    nodes = nodes or [build.after(n, n, n.place) for n in walk(expr) if isinstance(n, Allowed)]
    moves: list[Move] = []
    node: Expr | None = next(iter(nodes), None)
    while isinstance(node, After) and node.move.action.level == property.level:
        moves.append(machine.move_of(node.move, parameters, position, *reached.values))
        position, node = machine.after(position, moves[-1]), node.value
    return moves


def _written(type: Type, value: Value) -> str:
    if isinstance(type, Map) and isinstance(value, tuple):
        return f"[{', '.join(_written(type.value, entry) for entry in value)}]"
    return (
        type.members[value]
        if isinstance(type, Enum) and isinstance(value, int)
        else str(value).lower()
    )
