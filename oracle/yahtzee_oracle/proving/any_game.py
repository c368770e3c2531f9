"""Every game at once, as one formula.

Unrolling a game turn by turn makes a solver try each order of the boxes. Here the unknowns belong
to the boxes instead: whether each is played, with which dice, and when. The card before a box is
the empty card plus what each earlier box changed, so the order matters only where a rule says so.

The formula describes exactly the games that enter no box twice, finished or not.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.backends.symbolic import Symbolic, UnknownDice, World, leaves
from yahtzee_oracle.backends.terms import Formula, Term, Variable
from yahtzee_oracle.language.tree import Level, Spec, State
from yahtzee_oracle.proving.solver import Model


class AnyGame:
    """`end` is the card after any game that meets `constraints`, and `turns` is its length."""

    def __init__(self, spec: Spec, origin: World, prefix: str = "") -> None:
        self._states = spec.states_of(Level.CARD)
        self._enter = spec.actions["enter"]
        self._start = origin.start(self._states)
        self._names = [prefix + box for box in spec.boxes]
        self._boxes = range(len(spec.boxes))
        self.played = [Variable(f"{name}.played", is_bool=True) for name in self._names]
        self.dice = [UnknownDice(f"{name}.dice") for name in self._names]
        self.times = [Variable(f"{name}.time") for name in self._names]
        self.turns = terms.total(terms.ite(played, 1, 0) for played in self.played)

        self._initial = self._cells(self._start)
        self._writes = self._declare_writes()
        self.constraints = [self._constrain(box) for box in self._boxes]
        self.end = self._card_after(self.played)

    def moves(self, model: Model) -> list[Move]:
        played = [box for box in self._boxes if model.value(self.played[box])]
        played.sort(key=lambda box: (model.value(self.times[box]), box))
        return [Move("enter", (model.value(self.dice[box]), box)) for box in played]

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
            _, moved = anywhere.step(self._enter, (self.dice[box], box))
            for cell, (old, new) in enumerate(zip(before, self._cells(moved), strict=True)):
                if new is not old:
                    results[cell][box] = new
        for variable, written in zip(before, results, strict=True):
            assert isinstance(variable, Variable)
            alone = len(written) == 1
            for box, new in written.items():
                if isinstance(new, Formula) or not alone:
                    name = f"{self._names[box]}.{'sets' if alone else 'adds'}.{variable.name}"
                    written[box] = Variable(name, is_bool=alone and variable.is_bool)
        return results

    def _card_after(self, counted: Sequence[Term]) -> World:
        """The card once just the counted boxes have been played."""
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
        card = self._card_after([self._is_before(other, box) for other in self._boxes])
        allowed, moved = card.step(self._enter, (self.dice[box], box))
        parts = [terms.implies(self.played[box], allowed)]
        for written, old, new in zip(
            self._writes, self._cells(card), self._cells(moved), strict=True
        ):
            if box in written:
                meant = new if len(written) == 1 else terms.minus(_number(new), _number(old))
                parts.append(terms.equal(written[box], meant))
        return terms.all_of(parts)


def _cell(initial: Term, written: dict[int, Term], counted: Sequence[Term]) -> Term:
    if len(written) == 1:
        [(box, new)] = written.items()
        return terms.ite(counted[box], new, initial)
    changes = (terms.ite(counted[box], change, 0) for box, change in written.items())
    number = terms.total((_number(initial), *changes))
    return terms.equal(number, 1) if terms.is_bool(initial) else number


def _number(term: Term) -> Term:
    return terms.ite(term, 1, 0) if terms.is_bool(term) else term
