"""What a card claims of its game. One definition serves a game in the oracle and the solver's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeAlias

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.game.steps import Dice
from yahtzee_oracle.replay.sums import meanings, value_of


class Facts(NamedTuple):
    """Of one game, by the number of each box: as numbers, or as a solver's terms."""

    filled: Sequence[Term]
    score: Sequence[Term]
    showing: Mapping[int, Sequence[Term]]
    """How many of the box's dice show each face."""
    total_before: Mapping[int, Term]
    total_after: Mapping[int, Term]
    quantities: Mapping[str, Any]


@dataclass(frozen=True)
class Filled:
    """The box is filled, with these points and dice as far as they are known."""

    box: int
    points: int | None = None
    dice: Dice = ()
    may_count_bonuses: bool = False
    line: int = field(default=0, compare=False)

    def holds(self, facts: Facts) -> Term:
        box, parts = self.box, [facts.filled[self.box]]
        if self.points is not None:
            earned = [facts.score[box]]
            if self.may_count_bonuses:
                earned.append(terms.minus(facts.total_after[box], facts.total_before[box]))
            parts.append(terms.any_of(terms.equal(each, self.points) for each in earned))
        if self.dice:
            counts = enumerate(facts.showing[box], 1)
            parts += [terms.equal(count, self.dice.count(face)) for face, count in counts]
        return terms.all_of(parts)


@dataclass(frozen=True)
class Open:
    box: int
    line: int = field(default=0, compare=False)

    def holds(self, facts: Facts) -> Term:
        return terms.not_(facts.filled[self.box])


@dataclass(frozen=True)
class RunningTotal:
    """It is judged by its rise since an earlier one, so that a mistake is not carried along."""

    box: int
    total: int
    since: tuple[tuple[int | None, int], ...]
    """Earlier boxes, any of which will do, with their stated totals. None is the start."""
    line: int = field(default=0, compare=False)

    def holds(self, facts: Facts) -> Term:
        return terms.any_of(
            terms.equal(self.rise(facts, box), self.total - total) for box, total in self.since
        )

    def rise(self, facts: Facts, since: int | None) -> Any:
        return terms.minus(
            facts.total_after[self.box], 0 if since is None else facts.total_after[since]
        )


@dataclass(frozen=True)
class Summed:
    kind: str
    values: tuple[int, ...]
    """The stated value, and what it would be without the mistakes above it."""
    label: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)

    def holds(self, facts: Facts) -> Term:
        return terms.any_of(
            terms.equal(value_of(formula, facts.quantities), value)
            for value in self.values
            for formula in meanings(self.kind, value == 0)
        )

    def carrying(self, error: int) -> Self:
        return replace(self, values=(*self.values, self.values[0] - error, self.values[-1] - error))


Claim: TypeAlias = Filled | Open | RunningTotal | Summed


class Setting(NamedTuple):
    """What holds of every game that is looked for."""

    order: tuple[int, ...] = ()
    """The boxes in the order of play, if that is known."""
    written: tuple[tuple[int, int], ...] = ()
    """Boxes whose points are impossible, with those points: the card's sums still count them."""
