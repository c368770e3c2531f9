"""Proves what a sweep takes for granted of every position, before it relies on it."""

from collections.abc import Callable, Sequence
from functools import cached_property

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import Symbolic, UnknownDice, World, leaves, same, unknown
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Level, Read, Spec
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.lemmas import Lemmas, attempt
from yahtzee_oracle.proving.search import FROM_INVARIANTS
from yahtzee_oracle.sweeps.formulas import substitute
from yahtzee_oracle.sweeps.keys import position_states


class AnyPosition:
    """An unknown card and turn, with unknown dice on the table."""

    def __init__(self, spec: Spec) -> None:
        if Level.GAME not in spec.levels:
            raise InputError(f"`{spec.name}` has no throws to play. Let it extend `turn`.")
        dice = spec.observed["dice"]
        if not isinstance(dice, Read):
            raise InputError(f"the solver needs the `dice` of `{spec.name}` to be a `state`")
        self.spec, self.dice_state = spec, dice.state
        self._lemmas = Lemmas(spec)
        self.dice: UnknownDice = unknown("table", spec.dice.type)
        self.world = self._lemmas.start.anywhere(spec.states).having({dice.state: self.dice})
        self.playing = terms.not_(self.world.value(spec.observed["over"]))

    def state_values(self, world: World, level: Level | None = None) -> tuple[Term, ...]:
        """The values of a position's states, or of one level's, with each map written out."""
        states = (state for state in position_states(self.spec) if level in (None, state.level))
        return tuple(leaves(tuple(world.state[state] for state in states)))

    def choose(self, world: World, box: int) -> tuple[Term, World]:
        return world.step(self.spec.actions["choose"], (box,))

    def showing(self, dice: Symbolic) -> World:
        return self.world.having({self.dice_state: dice})

    def proves(self, claim: Term, given: Term = True) -> bool:
        """Whether the claim holds throughout every unfinished game. Most need no solver."""
        if claim is True or claim is given:
            return True
        return self._impossible([*self._facts, self.playing, given, terms.not_(claim)])

    def determines(self, tracked: Sequence[Term], rest: Callable[[World], Symbolic]) -> bool:
        """Whether two cards that agree in their summary and the tracked terms agree in `rest`."""
        assert self.spec.summary
        one, other = self.world, self._other_card
        summaries = (tuple(map(world.value, self.spec.summary.parts)) for world in (one, other))
        agree = [same(*summaries), same(tuple(tracked), self.values_in(other, tracked))]
        facts = [*self._facts, *self._lemmas.facts(other, Level.GAME)]
        return self._impossible([*facts, *agree, terms.not_(same(rest(one), rest(other)))])

    def values_in(self, world: World, tracked: Sequence[Term]) -> tuple[Term, ...]:
        """Terms about `self.world`, restated for another world."""
        changes = dict(zip(self.state_values(self.world), self.state_values(world), strict=True))
        return tuple(substitute(term, changes) for term in tracked)

    @cached_property
    def _other_card(self) -> World:
        states = self.spec.states_of(Level.CARD)
        other = self._lemmas.start.anywhere(states, "other.")
        return self.world.having({state: other.state[state] for state in states})

    @cached_property
    def _facts(self) -> list[Term]:
        return self._lemmas.facts(self.world, Level.GAME)

    def _impossible(self, assertions: list[Term]) -> bool:
        return attempt(FROM_INVARIANTS, [assertions], Budget().share(1 / 4)) is not None
