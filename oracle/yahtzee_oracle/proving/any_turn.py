"""One turn as a formula, in several degrees of detail. The coarser ones are far quicker to solve.

A coarse turn is an over-approximation: it can do all that a real one can, and perhaps more. So it
can prove that a goal is out of reach, but a game that it finds must be tried in the oracle.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.backends.symbolic import Symbolic, World, choose, same, unknown
from yahtzee_oracle.backends.terms import Term, Variable
from yahtzee_oracle.language.tree import Action, Level, State
from yahtzee_oracle.proving.implicit import written_by
from yahtzee_oracle.proving.lemmas import Lemmas
from yahtzee_oracle.proving.solver import Model

# A rough turn may count any number of throws. No more than these are tried in the oracle.
MOST_THROWS = 200


class AnyTurn(ABC):
    """The unknowns of one turn. Their names start with `name`."""

    level: Level  # whose state the turn reads and writes
    is_exact = True  # whether all that it allows is legal at that level

    def __init__(self, lemmas: Lemmas, name: str) -> None:
        self._lemmas, self._spec, self._name = lemmas, lemmas.spec, name
        self.dice = unknown(f"{name}.dice", self._spec.dice.type)

    @abstractmethod
    def fill(self, before: World, box: int) -> tuple[Term, World]:
        """When the turn can be played and end in the box, and the world that it leads to."""

    @abstractmethod
    def begin(self, before: World) -> tuple[Term, World]:
        """The same for a turn that is not finished, or has not even begun."""

    @abstractmethod
    def moves(self, model: Model, box: int | None) -> list[Move]:
        """The moves of a finished turn, or without a box of an unfinished one."""

    def _unknowns(self, action: Action, name: str) -> list[Symbolic]:
        return [unknown(f"{self._name}.{name}{p.name}", p.type) for p in action.parameters]


class Entry(AnyTurn):
    """Any legal entry on the card, whether or not throws and choices can make it."""

    level = Level.CARD

    def __init__(self, lemmas: Lemmas, name: str) -> None:
        super().__init__(lemmas, name)
        self._enter = self._spec.actions["enter"]
        self.throw = self._unknowns(self._enter, "")[2:]

    def fill(self, before: World, box: int) -> tuple[Term, World]:
        return before.step(self._enter, (self.dice, box, *self.throw))

    def begin(self, before: World) -> tuple[Term, World]:
        states = (state for state in self._spec.states if state.level == Level.GAME)
        return True, before.anywhere(states, f"{self._name}.")

    def moves(self, model: Model, box: int | None) -> list[Move]:
        if box is None:
            return []
        return [Move("enter", (model.value(self.dice), box, *map(model.value, self.throw)))]


class _Throws(AnyTurn):
    """Throws, and then the choice of a box."""

    level = Level.GAME

    def __init__(self, lemmas: Lemmas, name: str) -> None:
        super().__init__(lemmas, name)
        self._roll = self._spec.actions["roll"]
        # `self.dice` stands for these states, as solvers are quicker over counts of faces.
        self._table = dict.fromkeys(lemmas.dice_on_the_table, self.dice)
        self._thrown = list(dict.fromkeys([*written_by(self._roll), *self._table]))

    def fill(self, before: World, box: int) -> tuple[Term, World]:
        possible, thrown = self.begin(before)
        allowed, chosen = thrown.step(self._spec.actions["choose"], (box,))
        # A turn that is not exact starts from any dice, so those of this one need not be kept.
        forgotten = {} if self.is_exact else _only(before, self._table)
        return terms.and_(possible, allowed), chosen.having(forgotten)

    def _either(self, test: Term, then: World, otherwise: World) -> World:
        pick = ((s, choose(test, then.state[s], otherwise.state[s])) for s in self._thrown)
        return otherwise.having(dict(pick))


class RoughTurn(_Throws):
    """Only the last throw is spelt out, and it may show any dice.

    The earlier throws may have left any state that the invariants allow.
    """

    is_exact = False

    def __init__(self, lemmas: Lemmas, name: str) -> None:
        super().__init__(lemmas, name)
        self._throws = Variable(f"{name}.throws")
        self._is_begun = Variable(f"{name}.begun", is_bool=True)
        self._last = self._unknowns(self._roll, "last.")
        self._earlier = _only(lemmas.start.anywhere(self._thrown, f"{name}.earlier."), self._thrown)

    def begin(self, before: World) -> tuple[Term, World]:
        earlier = before.having(self._earlier)
        allowed, thrown = earlier.step(self._roll, self._last)
        now = self._either(self._is_begun, thrown, before).having(self._table)
        possible = terms.and_(
            terms.implies(self._is_begun, terms.and_(*self._lemmas.of_turn(earlier), allowed)),
            terms.equal(self._throws, now.value(self._spec.observed["throws"])),
        )
        return possible, now

    def moves(self, model: Model, box: int | None) -> list[Move]:
        throw = Move("roll", (self._spec.dice.nothing_held, model.value(self.dice)))
        count = min(max(model.value(self._throws), 1), MOST_THROWS)
        throws = [throw] * count if model.value(self._is_begun) else []
        return throws if box is None else [*throws, Move("choose", (box,))]


class WholeTurn(_Throws):
    """Up to `most` throws, each with its holds and its faces.

    Unless it `is_exact`, the dice that the turn before has left on the table may show anything.
    """

    def __init__(self, lemmas: Lemmas, name: str, most: int, is_exact: bool = False) -> None:
        super().__init__(lemmas, name)
        self.most, self.is_exact = most, is_exact
        left = unknown(f"{name}.left", self._spec.dice.type)
        self._left_on_table = {} if is_exact else dict.fromkeys(self._table, left)
        self._count = Variable(f"{name}.throws")
        self._count.domain = terms.between(0, self._count, most)
        self._rolls = [self._unknowns(self._roll, f"throw{n + 1}.") for n in range(most)]

    def begin(self, before: World) -> tuple[Term, World]:
        now, conditions = before.having(self._left_on_table), []
        for number, (allowed, thrown) in enumerate(self._throw_by_throw(before), 1):
            is_made = terms.at_most(number, self._count)
            conditions.append(terms.implies(is_made, allowed))
            now = self._either(is_made, thrown, now)
        conditions += [same(self.dice, now.state[state]) for state in self._table]
        return terms.all_of(conditions), now.having(self._table)

    def is_all_thrown(self, before: World) -> Term:
        """That every one of the throws is allowed."""
        return terms.all_of(allowed for allowed, _ in self._throw_by_throw(before))

    def moves(self, model: Model, box: int | None) -> list[Move]:
        made = self._rolls[: model.value(self._count)]
        throws = [Move("roll", tuple(map(model.value, arguments))) for arguments in made]
        return throws if box is None else [*throws, Move("choose", (box,))]

    def _throw_by_throw(self, world: World) -> Iterable[tuple[Term, World]]:
        world = world.having(self._left_on_table)
        for arguments in self._rolls:
            allowed, world = world.step(self._roll, arguments)
            yield allowed, world


def _only(world: World, states: Iterable[State]) -> dict[State, Symbolic]:
    return {state: world.state[state] for state in states}
