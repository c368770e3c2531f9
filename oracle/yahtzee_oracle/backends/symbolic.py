"""The tree as terms: what an expression comes to when the state or the arguments are unknown.

This shares nothing with the Python back end, so each is a check on the other.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias, assert_never
from weakref import WeakKeyDictionary

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.terms import Formula, Term, Variable
from yahtzee_oracle.language import limits
from yahtzee_oracle.language.tree import (
    Action,
    After,
    Allowed,
    Assign,
    Call,
    Cases,
    Constant,
    Definition,
    Do,
    Expr,
    Guard,
    Index,
    Level,
    Local,
    Operation,
    Read,
    Reset,
    State,
    Statement,
    When,
)
from yahtzee_oracle.language.types import BOOL, DiceSet, Enum, Map, Range, Type, values

# A term, or for a map or a snapshot a tuple of these. The type checker has matched them up.
Symbolic: TypeAlias = Any
Arguments: TypeAlias = Mapping[str, Symbolic]

NO_ARGUMENTS: Arguments = {}
MOST_CASES = 400
# A call such as `best(box)` tries every roll, and comes to the same in every world.
_CONSTANT_CALLS: WeakKeyDictionary[Definition, dict[tuple[int, ...], Symbolic]]
_CONSTANT_CALLS = WeakKeyDictionary()


class UnknownFace(Variable):
    """The face of one die. It knows all the faces and counts of its dice."""

    __slots__ = ("dice",)
    dice: "UnknownDice"


class UnknownDice(tuple[UnknownFace, ...]):
    """A face for each die, and also a count for each face, over which solvers are far quicker.

    The faces' domain ties them to the counts, and so is left out of a query that only counts.
    """

    counts: tuple[Variable, ...]

    def __new__(cls, name: str, kind: DiceSet) -> "UnknownDice":
        dice = super().__new__(cls, (UnknownFace(f"{name}.{n}") for n in values(kind.die_type)))
        dice.counts = tuple(Variable(f"{name}.showing{face}") for face in kind.faces)
        counted = terms.and_(
            *(terms.between(0, count, len(dice)) for count in dice.counts),
            terms.equal(terms.total(dice.counts), len(dice)),
        )
        tied = terms.and_(
            *(terms.between(1, face, kind.face_type.high) for face in dice),
            *map(terms.equal, dice.counts, (_faces_showing(dice, f) for f in kind.faces)),
        )
        for variables, domain in ((dice.counts, counted), (dice, tied)):
            for variable in variables:
                variable.domain = domain
        for face in dice:
            face.dice = dice
        return dice


def unknown(name: str, type: Type, bounded: bool = True) -> Symbolic:
    """Any value of the type. Unless `bounded`, a number is not held to its declared range."""
    match type:
        case Map(Range(1, count) as die, Range(1, faces) as face) if bounded:
            if count in limits.DICE and faces in limits.FACES:
                return UnknownDice(name, DiceSet(die, face))
    if isinstance(type, Map):
        keys = type.key.members if isinstance(type.key, Enum) else values(type.key)
        return tuple(unknown(f"{name}.{key}", type.value, bounded) for key in keys)
    variable = Variable(name, is_bool=type == BOOL)
    if isinstance(type, Enum) or (isinstance(type, Range) and bounded):
        variable.domain = terms.between(type.low, variable, type.high)
        variable.fallback = type.low
    return variable


def unknown_arguments(parameters: Iterable[Local], prefix: str = "") -> dict[str, Symbolic]:
    return {p.name: unknown(prefix + p.name, p.type) for p in parameters}


def split(parameters: Iterable[Local], arguments: Arguments) -> list[tuple[Term, Arguments]]:
    """Unknown arguments, case by case: each case's condition, and the arguments in that case.

    With a box that is known, most of a formula cancels before a solver sees it.
    """
    cases: list[tuple[Term, Arguments]] = [(True, arguments)]
    for p in parameters:
        if isinstance(p.type, Enum | Range) and len(cases) * len(values(p.type)) <= MOST_CASES:
            cases = [
                (terms.and_(case, terms.equal(arguments[p.name], value)), {**given, p.name: value})
                for case, given in cases
                for value in values(p.type)
            ]
    return cases


def leaves(value: Symbolic) -> Iterator[Term]:
    if isinstance(value, tuple):
        for part in value:
            yield from leaves(part)
    else:
        yield value


def same(a: Symbolic, b: Symbolic) -> Term:
    return terms.all_of(map(terms.equal, leaves(a), leaves(b)))


def choose(test: Term, then: Symbolic, otherwise: Symbolic) -> Symbolic:
    if not isinstance(test, Formula) or then is otherwise:
        return otherwise if test is False else then
    if isinstance(then, tuple):
        return tuple(choose(test, a, b) for a, b in zip(then, otherwise, strict=True))
    return terms.ite(test, then, otherwise)


class World:
    """A value for each state variable, any part of which may be unknown."""

    def __init__(self, state: Mapping[State, Symbolic], stateless: "World | None" = None) -> None:
        self.state = state
        self._stateless = stateless or self
        self._calls: dict[tuple[Definition, tuple[Symbolic, ...]], Symbolic] = {}
        self._steps: dict[tuple[Action, tuple[Symbolic, ...]], tuple[Term, World]] = {}

    def start(self, states: Iterable[State]) -> "World":
        return self.having({state: self.value(state.initial) for state in states})

    def anywhere(self, states: Iterable[State], prefix: str = "") -> "World":
        """Any state at all: a declared range is something to prove, never to assume."""
        return self.having({s: unknown(prefix + s.rule.name, s.type, False) for s in states})

    def having(self, changes: Mapping[State, Symbolic]) -> "World":
        return World({**self.state, **changes}, self._stateless)

    def step(self, action: Action, arguments: Sequence[Symbolic]) -> tuple[Term, "World"]:
        """Whether the move is allowed, and the world that it leads to if so."""
        key = (action, tuple(arguments))
        if key not in self._steps:
            guards: list[Term] = []
            written: dict[State, Symbolic] = {}
            self._run(action.body, _bind(action.parameters, arguments), True, guards, written)
            self._steps[key] = terms.all_of(guards), self.having(written)
        return self._steps[key]

    def _run(
        self,
        body: Iterable[Statement],
        arguments: Arguments,
        active: Term,
        guards: list[Term],
        written: dict[State, Symbolic],
    ) -> None:
        for statement in body:
            match statement:
                case Guard(_, condition):
                    guards.append(terms.implies(active, self.value(condition, arguments)))
                case When(condition, inner):
                    both = terms.and_(active, self.value(condition, arguments))
                    self._run(inner, arguments, both, guards, written)
                case Do(Allowed(action=action, arguments=given)):
                    bound = _bind(action.parameters, self._values(given, arguments))
                    self._run(action.body, bound, active, guards, written)
                case Reset(states):
                    assignments = (Assign(state, None, state.initial) for state in states)
                    self._run(assignments, arguments, active, guards, written)
                case Assign(state, position, expr):
                    old: Symbolic = written.get(state, self.state[state])
                    new = self.value(expr, arguments)
                    if position is not None:
                        at = self.value(position, arguments)
                        new = tuple(choose(terms.equal(at, i), new, x) for i, x in enumerate(old))
                    written[state] = choose(active, new, old)

    def call(self, definition: Definition, arguments: Sequence[Symbolic]) -> Symbolic:
        if definition.body.level == Level.SCORE and all(
            type(argument) is int for argument in arguments
        ):
            return self._constant_call(definition, tuple(arguments))
        world = self if definition.body.level > Level.SCORE else self._stateless
        key = (definition, tuple(arguments))
        if key not in world._calls:
            world._calls[key] = world.value(
                definition.body, _bind(definition.parameters, arguments)
            )
        return world._calls[key]

    def _constant_call(self, definition: Definition, arguments: tuple[int, ...]) -> Symbolic:
        known = _CONSTANT_CALLS.setdefault(definition, {})
        if arguments not in known:
            bound = _bind(definition.parameters, arguments)
            known[arguments] = self._stateless.value(definition.body, bound)
        return known[arguments]

    def value(self, expr: Expr, arguments: Arguments = NO_ARGUMENTS) -> Symbolic:
        match expr:
            case Constant():
                return expr.value
            case Local():
                return arguments[expr.name]
            case Operation():
                operands = (self.value(operand, arguments) for operand in expr.operands)
                return _operate(expr.operator, operands)
            case Call():
                return self.call(expr.definition, self._values(expr.arguments, arguments))
            case Cases():
                return self._cases(expr, arguments)
            case Read():
                return self.state[expr.state]
            case Index():
                return _entry(self.value(expr.map, arguments), self.value(expr.position, arguments))
            case Allowed():
                return self.step(expr.action, self._values(expr.arguments, arguments))[0]
            case After():
                given = self._values(expr.move.arguments, arguments)
                allowed, moved = self.step(expr.move.action, given)
                later = moved.value(expr.value, arguments)
                return choose(allowed, later, self.value(expr.value, arguments))
        assert_never(expr)

    def meets(self, condition: Expr, parameters: Iterable[Local], arguments: Arguments) -> Term:
        """The value of a condition, put case by case."""
        cases = split(parameters, arguments)
        return terms.any_of(terms.and_(case, self.value(condition, given)) for case, given in cases)

    def _values(self, exprs: Iterable[Expr], arguments: Arguments) -> list[Symbolic]:
        return [self.value(expr, arguments) for expr in exprs]

    def _cases(self, expr: Cases, arguments: Arguments) -> Symbolic:
        open_arms, last = [], expr.otherwise
        for condition, result in expr.arms:
            test = self.value(condition, arguments)
            if test is True:
                last = result
                break
            if test is not False:
                open_arms.append((test, self.value(result, arguments)))
        value = self.value(last, arguments)
        for test, then in reversed(open_arms):
            value = choose(test, then, value)
        return value


def _bind(parameters: Iterable[Local], arguments: Iterable[Symbolic]) -> Arguments:
    return {p.name: argument for p, argument in zip(parameters, arguments, strict=True)}


def _entry(entries: Sequence[Term], position: Term) -> Term:
    if isinstance(position, int):
        return entries[position]
    found = entries[-1]
    for i in reversed(range(len(entries) - 1)):
        found = terms.ite(terms.equal(position, i), entries[i], found)
    return found


def _showing(dice: tuple[Term, ...], face: Term) -> Term:
    # The same dice in any order have the same counts.
    whole = dice[0].dice if isinstance(dice[0], UnknownFace) else None
    if whole is not None and (dice is whole or (len(dice), set(dice)) == (len(whole), set(whole))):
        if isinstance(face, int):
            return whole.counts[face - 1] if 1 <= face <= len(whole.counts) else 0
        counts = enumerate(whole.counts, 1)
        return terms.total(terms.ite(terms.equal(face, f), count, 0) for f, count in counts)
    return _faces_showing(dice, face)


def _faces_showing(dice: tuple[Term, ...], face: Term) -> Term:
    if isinstance(face, int) and set(map(type, dice)) == {int}:
        return dice.count(face)
    return terms.total(terms.ite(terms.equal(die, face), 1, 0) for die in dice)


def _smaller(a: Term, b: Term) -> Term:
    return terms.ite(terms.at_most(a, b), a, b)


def _larger(a: Term, b: Term) -> Term:
    return terms.ite(terms.at_most(a, b), b, a)


_OF_MANY: dict[str, Callable[[Iterator[Symbolic]], Symbolic]] = {
    "and": terms.all_of,
    "or": terms.any_of,
    "+": terms.total,
    "min": lambda operands: reduce(_smaller, operands),
    "max": lambda operands: reduce(_larger, operands),
    "tuple": tuple,
}
_OF_FEW: dict[str, Callable[..., Symbolic]] = {
    "not": terms.not_,
    "implies": terms.implies,
    "==": lambda a, b: same(a, b) if isinstance(a, tuple) else terms.equal(a, b),
    "!=": lambda a, b: terms.not_(same(a, b)),
    "<": terms.less,
    "<=": terms.at_most,
    ">": lambda a, b: terms.less(b, a),
    ">=": lambda a, b: terms.at_most(b, a),
    "negative": lambda a: terms.minus(0, a),
    "*": terms.times,
    "/": terms.divide,
    "%": terms.remainder,
    "showing": _showing,
}


def _operate(operator: str, operands: Iterator[Symbolic]) -> Symbolic:
    return _OF_MANY[operator](operands) if operator in _OF_MANY else _OF_FEW[operator](*operands)
