"""The shape of a turn, read from a rule set's `roll` and `choose`."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from yahtzee_oracle import cache
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import UnknownDice, World, same
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Level, Read, Spec, State
from yahtzee_oracle.language.types import DIE, FACE, values
from yahtzee_oracle.sweeps.entries import card_numbers
from yahtzee_oracle.sweeps.premises import Premises

MOST_THROWS = 20

# The 462 sets of dice that can be kept, smallest first. They end with the rolls.
KEEPS = tuple(
    keep
    for size in range(DIE.high + 1)
    for keep in combinations_with_replacement(values(FACE), size)
)


class Choices(NamedTuple):
    """What a player may do after a throw."""

    may_score: bool
    may_keep: Sequence[int]  # how many dice, before throwing again


def turn_of(spec: Spec) -> list[Choices]:
    """The choices after each throw. Raises `InputError` unless they are the whole of the turn."""
    if Level.GAME not in spec.levels:
        raise InputError(f"`{spec.name}` has no throws to play. Let it extend `turn`.")
    stored = cache.cached_json("turns", spec.digest, lambda: _Reader(spec).turn())
    return [Choices(*choices) for choices in stored]


class _Reader:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._premises = Premises(spec)
        self._dice, self._throws = self._state("dice"), self._state("throws")
        self._playing = terms.not_(self._premises.anywhere.value(spec.observed["over"]))
        self._table, self._faces = UnknownDice("table"), UnknownDice("faces")

    def turn(self) -> list[Choices]:
        starts_at = self._premises.anywhere.value(self._throws.initial)
        if starts_at != 0 or self._choices(0) != (False, [0]):
            raise self._refusal("roll", "a turn does not start with a throw of all the dice")
        turn = [self._choices(1)]
        while turn[-1].may_keep:
            if len(turn) == MOST_THROWS:
                raise self._refusal("roll", f"a turn may have more than {MOST_THROWS} throws")
            turn.append(self._choices(len(turn) + 1))
        if not turn[-1].may_score:
            raise self._refusal("choose", "no box may be chosen after the last throw")
        return turn

    def _choices(self, throws: int) -> Choices:
        world = self._premises.anywhere.having({self._dice: self._table, self._throws: throws})
        holds = product((False, True), repeat=DIE.high)
        sizes = {(sum(hold), self._may_throw(world, hold)) for hold in holds}
        if len(sizes) > len(dict(sizes)):
            raise self._refusal("roll", "it matters where the held dice lie")
        return Choices(self._may_score(world), sorted(size for size, allowed in sizes if allowed))

    def _may_throw(self, world: World, hold: tuple[bool, ...]) -> bool:
        allowed, after = world.step(self._spec.actions["roll"], (hold, self._faces))
        if self._always(terms.not_(allowed)):
            return False
        if not self._always(allowed):
            raise self._refusal("roll", "a throw depends on more than how many dice are held")
        thrown = tuple((self._table if held else self._faces)[i] for i, held in enumerate(hold))
        expected = (thrown, world.state[self._throws] + 1, card_numbers(self._spec, world))
        actual = after.state[self._dice], after.state[self._throws], card_numbers(self._spec, after)
        if not self._always(same(actual, expected)):
            raise self._refusal("roll", "a throw does not just change the free dice and count one")
        return True

    def _may_score(self, world: World) -> bool:
        spec, boxes = self._spec, range(len(self._spec.boxes))
        choices = [world.step(spec.actions["choose"], (box,)) for box in boxes]
        if all(self._always(terms.not_(allowed)) for allowed, _ in choices):
            return False
        for box, (allowed, after) in enumerate(choices):
            legal, entered = world.step(spec.actions["enter"], (self._table, box))
            actual = (after.state[self._throws], card_numbers(spec, after))
            alike = same(actual, (0, card_numbers(spec, entered)))
            if not self._always(terms.and_(same(allowed, legal), terms.implies(legal, alike))):
                raise self._refusal(
                    "choose", "a choice does not just enter the dice and end the turn"
                )
        return True

    def _always(self, claim: Term) -> bool:
        return self._premises.proved(claim, given=self._playing)

    def _state(self, name: str) -> State:
        expr = self._spec.observed[name]
        if not isinstance(expr, Read):
            raise self._refusal("roll", f"`{name}` is not a `state`")
        return expr.state

    def _refusal(self, action: str, why: str) -> InputError:
        return InputError(
            f"the solver cannot model the turn of `{self._spec.name}`: {why} (see `{action}`, at"
            f" {self._spec.actions[action].rule.place}). It needs a turn whose throws and holds"
            " depend only on the number of throws made and of dice held."
        )
