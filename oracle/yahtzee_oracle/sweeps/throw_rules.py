"""Reads from a rule set's `roll` when the dice may be thrown, and what a throw does."""

from itertools import product
from typing import NamedTuple

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import World, same, unknown
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.sweeps.any_position import AnyPosition


class ThrowEffects(NamedTuple):
    may_throw: tuple[Term, ...]  # by the number of dice that are held
    after: tuple[Term, ...]  # the values of the turn's states


def cannot_model(spec: Spec, action: str, why: str) -> InputError:
    return InputError(
        f"the solver cannot model the turn of `{spec.name}`: {why} (see `{action}`, at"
        f" {spec.actions[action].rule.place})."
    )


def throw_effects(position: AnyPosition, world: World) -> ThrowEffects:
    """What `roll` does with one sample of dice and holds, which must stand for all."""
    spec = position.spec
    count, sample = spec.dice.count, spec.dice.rolls[0]
    holds = [(True,) * held + (False,) * (count - held) for held in range(count + 1)]
    world = world.having({position.dice_state: sample})
    throws = [world.step(spec.actions["roll"], (hold, sample)) for hold in holds]
    return ThrowEffects(
        tuple(allowed for allowed, _ in throws), position.state_values(throws[0][1], Level.GAME)
    )


def require_ordinary_throws(position: AnyPosition) -> None:
    """Proves that `throw_effects` misses nothing: only the number of held dice matters."""
    spec, world = position.spec, position.world
    sampled, faces = throw_effects(position, world), unknown("faces", spec.dice.type)
    with_sample = position.showing(spec.dice.rolls[0])
    for hold in product((False, True), repeat=spec.dice.count):
        allowed, after = world.step(spec.actions["roll"], (hold, faces))
        if not position.proves(same(allowed, sampled.may_throw[sum(hold)])):
            by_hold = with_sample.step(spec.actions["roll"], (hold, spec.dice.rolls[0]))[0]
            if position.proves(same(allowed, by_hold)):
                raise cannot_model(spec, "roll", "it matters where the held dice lie")
            raise cannot_model(
                spec, "roll", "a throw depends on more than how many dice are held: on their faces"
            )
        thrown = tuple((position.dice if held else faces)[die] for die, held in enumerate(hold))
        ordinary = terms.and_(
            same(after.state[position.dice_state], thrown),
            same(position.state_values(after, Level.GAME), sampled.after),
            same(
                position.state_values(after, Level.CARD), position.state_values(world, Level.CARD)
            ),
        )
        if allowed is not False and not position.proves(ordinary, given=allowed):
            raise cannot_model(spec, "roll", "a throw does not just change the free dice and count")
