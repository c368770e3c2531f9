"""Works out what a sweep must keep track of to tell whether a finished game meets a condition.

Comparisons of the total with a number are left to a window of totals in each position. All else
goes into the key, as coarsely as z3 proves to be enough: for `upper_subtotal >= 70`, the Sub-Total
up to 70, and for `score[yahtzee] > 0` just whether that is so.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.batch import Program, assemble
from yahtzee_oracle.backends.symbolic import Symbolic, World, choose
from yahtzee_oracle.backends.terms import Formula, Term, Variable
from yahtzee_oracle.language.tree import Expr, Level
from yahtzee_oracle.sweeps.any_position import AnyPosition
from yahtzee_oracle.sweeps.chunks import map_chunks, table_of
from yahtzee_oracle.sweeps.formulas import mentions, substitute
from yahtzee_oracle.sweeps.lanes import Floats
from yahtzee_oracle.sweeps.programs import run


class Condition:
    def __init__(self, position: AnyPosition, condition: Expr) -> None:
        self._position, self._total = position, Variable("total")
        whole = position.world.value(condition)
        compared = dict(self._comparisons_of_the_total(whole))
        self._term = substitute(whole, {old: new for old, (new, _) in compared.items()})
        bounds = [bound for _, bound in compared.values()]
        self.reads_total = mentions(self._term, [self._total])
        self.reads_only_total = not mentions(self._term, position.state_values(position.world))
        # All totals up to the first are alike to the condition, and so are all from the second on.
        self.totals = ceil(min(bounds, default=0)) - 1, floor(max(bounds, default=0)) + 1

    @cached_property
    def target(self) -> int | None:
        """N, if the condition comes to `total >= N`."""
        low, high = self.totals
        if not self.reads_only_total or high - low > 2:
            return None
        met = [substitute(self._term, {self._total: total}) for total in range(low, high + 1)]
        return low + met.index(True) if met == sorted(met) and met[0] != met[-1] else None  # type: ignore[type-var]

    def is_met_by_total(self, total: int) -> bool:
        """For a condition that `reads_only_total`."""
        return substitute(self._term, {self._total: total}) is True

    def is_met(self, positions: NDArray[Any], numbers: NDArray[Any], totals: Floats) -> Floats:
        """1 or 0, for each of these numbered positions with its total."""

        def of_chunk(chunk: NDArray[Any]) -> Floats:
            inputs = np.vstack((positions.take(numbers[chunk], axis=1), totals[chunk]))
            return run(self._program, table_of(inputs))[0, : len(chunk)]

        return np.concatenate([[], *(met for _, met in map_chunks(of_chunk, len(numbers)))])

    @cached_property
    def _program(self) -> Program:
        return assemble(
            (*self._position.state_values(self._position.world), self._total), [self._term]
        )

    def tracked(self) -> list[Term]:
        """Terms that decide the condition along with the total, and that a key can follow."""
        return list(dict.fromkeys(self._tracked_for(self._term)))

    def _comparisons_of_the_total(
        self, whole: Term
    ) -> Iterator[tuple[Term, tuple[Term, Fraction]]]:
        """Each, with the same said of one unknown total, and the number that it is compared to."""
        total = self._position.world.value(self._position.spec.observed["total"])
        first = next(iter(terms.addends(total)[1]), None)
        for formula in terms.in_order([whole]):
            if first and (gap := _gap(formula)) is not None:
                factors = {part: factor for factor, part in terms.addends(gap)[1]}
                times = factors.get(first[1], 0) // first[0]
                rest = terms.linear([(1, gap), (-times, total)])
                if times and isinstance(rest, int):
                    compare = terms.equal if formula.op == "=" else terms.at_most
                    restated = compare(terms.linear([(times, self._total), (1, rest)]), 0)
                    yield formula, (restated, Fraction(-rest, times))

    def _tracked_for(self, term: Term) -> list[Term]:
        position = self._position
        card = position.state_values(position.world, Level.CARD)
        if not isinstance(term, Formula) or not mentions(term, card):
            return []
        if not mentions(term, [self._total]):
            for candidate in _candidates(term):
                if self._can_follow([candidate]):
                    return [candidate]
            if _gap(term) is not None or not terms.is_bool(term) or term.op == "var":
                read = [number for number in card if mentions(term, [number])]
                return read if self._can_follow(read) else list(card)
        return [tracked for argument in term.args for tracked in self._tracked_for(argument)]

    def _can_follow(self, tracked: list[Term]) -> bool:
        """Whether their values after a turn are settled by those before it and the summary."""
        position = self._position

        def after_each_box(world: World) -> Symbolic:
            before = position.values_in(world, tracked)
            choices = (position.choose(world, box) for box in range(len(position.spec.boxes)))
            return tuple(
                choose(ok, position.values_in(then, tracked), before) for ok, then in choices
            )

        return position.determines(tracked, after_each_box)


def _gap(formula: Formula) -> Term | None:
    """For a comparison of numbers, the left one minus the right one."""
    if formula.op in ("=", "<=") and not terms.is_bool(formula.args[0]):
        return terms.minus(*formula.args)
    return None


def _candidates(term: Formula) -> Iterator[Term]:
    """Terms whose value decides this one's, those with the fewest values first."""
    yield term
    if (gap := _gap(term)) is not None:
        yield terms.ite(terms.at_most(gap, -1), -1, gap)
        yield terms.ite(terms.at_most(1, gap), 1, gap)
        yield gap
    elif term.op in ("and", "or") and len(term.args) > 2:
        yield terms.total(terms.ite(part, 1, 0) for part in term.args)
