"""Every game at once, as one formula.

Unrolling a game turn by turn makes a solver try each order of the boxes. Here the unknowns belong
to the boxes instead: whether each is played, in what turn of throws, and when. The state before a
box is the start plus what each earlier box changed, so the order matters only where a rule says so.

The formula describes the games that fill no box twice, finished or not.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.backends.symbolic import Symbolic, World, leaves
from yahtzee_oracle.backends.terms import Formula, Term, Variable
from yahtzee_oracle.language.tree import Level, State
from yahtzee_oracle.proving.any_turn import AnyTurn, Entry
from yahtzee_oracle.proving.lemmas import Lemmas
from yahtzee_oracle.proving.solver import Model

KindOfTurn: TypeAlias = Callable[[Lemmas, str], AnyTurn]


class AnyGame:
    """`end` is the state after the whole turns of any game that meets `constraints`."""

    def __init__(self, lemmas: Lemmas, kind: KindOfTurn = Entry, prefix: str = "") -> None:
        spec = self._spec = lemmas.spec
        self._names = [prefix + box for box in spec.boxes]
        self._boxes = range(len(spec.boxes))
        self.played = [Variable(f"{name}.played", is_bool=True) for name in self._names]
        self.turns = [kind(lemmas, name) for name in self._names]
        self.times = [Variable(f"{name}.time") for name in self._names]
        self.length = terms.total(terms.ite(played, 1, 0) for played in self.played)
        self.next_turn = kind(lemmas, f"{prefix}now")
        self.level = self.next_turn.level

        self._start = lemmas.start
        self._states = spec.states_of(self.level)
        self._initial = self._cells(self._start)
        self._writes = self._declare_writes()
        self.end = self._state_after(self.played)
        self.constraints: list[Term] = []
        ends_the_game = [self._constrain(box) for box in self._boxes]
        if self.level > Level.CARD:
            # Implied by the rest, but a solver is slow to see that some turn comes last.
            self.constraints.append(terms.or_(terms.equal(self.length, 0), *ends_the_game))

    @cached_property
    def within_a_turn(self) -> tuple[Term, World]:
        """Any moment of the turn after `end`: when it is possible, and the state then."""
        possible, world = self.next_turn.begin(self.end)
        return possible, world.anywhere(s for s in self._spec.states if s.level > Level.GAME)

    def before(self, box: int) -> World:
        """The state in which the box's turn begins."""
        return self._state_after([self._is_before(other, box) for other in self._boxes])

    def boxes(self, model: Model) -> list[int]:
        """The boxes that are played, in order."""
        played = (box for box in self._boxes if model.value(self.played[box]))
        return sorted(played, key=lambda box: (model.value(self.times[box]), box))

    def moves(self, model: Model) -> list[Move]:
        return [move for box in self.boxes(model) for move in self.turns[box].moves(model, box)]

    def _cells(self, world: World) -> list[Term]:
        return list(leaves(tuple(world.state[state] for state in self._states)))

    def _declare_writes(self) -> list[dict[int, Term]]:
        """For each cell of the state, an unknown for each box that can change it.

        It is the new value if only one box can, and otherwise the change that the box makes.
        """
        anywhere = self._start.anywhere(self._states)
        before = self._cells(anywhere)
        results: list[dict[int, Term]] = [{} for _ in before]
        for box in self._boxes:
            _, moved = self.turns[box].fill(anywhere, box)
            for cell, (old, new) in enumerate(zip(before, self._cells(moved), strict=True)):
                if new is not old:
                    results[cell][box] = new
        for variable, initial, written in zip(before, self._initial, results, strict=True):
            assert isinstance(variable, Variable)
            if all(terms.equal(new, initial) is True for new in written.values()):
                written.clear()
            alone = len(written) == 1
            for box, new in written.items():
                if isinstance(new, Formula) or not alone:
                    name = f"{self._names[box]}.{'sets' if alone else 'adds'}.{variable.name}"
                    written[box] = Variable(name, is_bool=alone and variable.is_bool)
        return results

    def _state_after(self, counted: Sequence[Term]) -> World:
        """The state once just the counted boxes have been played."""
        cells = iter(map(_cell, self._initial, self._writes, [counted] * len(self._writes)))
        return self._start.having({s: self._shaped(s, cells) for s in self._states})

    def _shaped(self, state: State, cells: Iterator[Term]) -> Symbolic:
        shape: Any = self._start.state[state]
        return tuple(next(cells) for _ in shape) if isinstance(shape, tuple) else next(cells)

    def _is_before(self, other: int, box: int) -> Term:
        # Of two boxes with the same time, the first on the card goes first.
        first, second = sorted((other, box))
        in_card_order = terms.at_most(self.times[first], self.times[second])
        earlier = in_card_order if other < box else terms.not_(in_card_order)
        return other != box and terms.and_(self.played[other], earlier)

    def _constrain(self, box: int) -> Term:
        """Adds the rules of the box's turn. Returns what holds if that turn is the last."""
        before = self.before(box)
        allowed, moved = self.turns[box].fill(before, box)
        parts = [terms.implies(self.played[box], allowed)]
        if_last: list[Term] = [self.played[box]]
        cells = zip(self._writes, *map(self._cells, (before, moved, self.end)), strict=True)
        for written, old, new, at_the_end in cells:
            if box in written:
                meant = new if len(written) == 1 else terms.minus(_number(new), _number(old))
                parts.append(terms.equal(written[box], meant))
            if len(written) > 1:
                if_last.append(terms.equal(new, at_the_end))
        self.constraints.append(terms.all_of(parts))
        return terms.all_of(if_last)


def _cell(initial: Term, written: dict[int, Term], counted: Sequence[Term]) -> Term:
    if len(written) == 1:
        [(box, new)] = written.items()
        return terms.ite(counted[box], new, initial)
    changes = (terms.ite(counted[box], change, 0) for box, change in written.items())
    number = terms.total((_number(initial), *changes))
    return terms.equal(number, 1) if terms.is_bool(initial) else number


def _number(term: Term) -> Term:
    return terms.ite(term, 1, 0) if terms.is_bool(term) else term
