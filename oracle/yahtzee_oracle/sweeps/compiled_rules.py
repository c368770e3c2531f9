"""A rule set as programs, whose inputs are the state values of a position.

The outcomes of a box that always lead to the same key share one *destination*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import msgspec
import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle import cache
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.batch import NOTHING, Program, assemble
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.backends.symbolic import choose
from yahtzee_oracle.backends.terms import Term, Variable
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.proving.summary import require_proved_summary
from yahtzee_oracle.sweeps.any_position import AnyPosition
from yahtzee_oracle.sweeps.choice_rules import Choices, Outcome
from yahtzee_oracle.sweeps.formulas import mentions, substitute
from yahtzee_oracle.sweeps.throw_rules import require_ordinary_throws, throw_effects

KIND = "compiled-rules"


@dataclass
class CompiledRules:
    """Each program is listed with its outputs."""

    status: Program  # whether the game is over; whether each box is filled
    key: Program
    # In a game that goes on: whether a box may be chosen; whether 0, 1, ... dice may be held; the
    # turn's state after a throw.
    throw: Program
    # These two have a stage for each box. `entry` also takes whether a box may be chosen.
    entry: Program  # the total's gain, by outcome; then the key, by destination; or NOTHING
    contributions: Program  # the box's points, by outcome; then likewise each bonus's gain
    successor: Program  # takes a destination too: the next position's state values
    outcome_of: list[list[int]]  # by roll and box
    box_of: list[int]  # by outcome
    destination_starts: list[int]  # in the outcomes
    depends_on_throw: bool  # whether `entry` must run again after each throw
    choices_are_entries: bool  # whether `choose` is just `enter`, at the throws that allow it

    @cached_property
    def box_starts(self) -> NDArray[np.uint32]:
        """In the outcomes."""
        return np.append(0, np.bincount(self.box_of).cumsum()).astype(np.uint32)

    @cached_property
    def destination_of(self) -> NDArray[np.uint32]:
        """By outcome."""
        sizes = np.diff(self.destination_starts)
        return np.arange(len(sizes), dtype=np.uint32).repeat(sizes)


def compile_rules(machine: Machine) -> CompiledRules:
    """Raises `InputError` unless the programs are proved to miss nothing."""
    require_proved_summary(machine)
    if stored := cache.load(KIND, machine.spec.digest):
        return msgspec.msgpack.decode(stored, type=CompiledRules)
    compiled = compile_tracking(AnyPosition(machine.spec), ())
    cache.store(KIND, machine.spec.digest, msgspec.msgpack.encode(compiled))
    return compiled


def compile_tracking(position: AnyPosition, tracked: Sequence[Term]) -> CompiledRules:
    """With a key that also tells apart positions that differ in the tracked terms.

    The summary must have been proved, as `compile_rules` does.
    """
    spec, world = position.spec, position.world
    require_ordinary_throws(position)
    choices = Choices(position, tracked)
    choices.require_complete_key()

    destinations: list[list[Outcome]] = []
    box_of: list[int] = []
    outcome_of = [[0] * len(spec.boxes) for _ in spec.dice.rolls]
    for box in range(len(spec.boxes)):
        rolls_of = choices.outcomes(box)
        for key in dict.fromkeys(outcome.key for outcome in rolls_of):
            destinations.append([outcome for outcome in rolls_of if outcome.key == key])
            for outcome in destinations[-1]:
                for roll in rolls_of[outcome]:
                    outcome_of[roll][box] = len(box_of)
                box_of.append(box)
    outcomes = tuple(outcome for alike in destinations for outcome in alike)
    starts = list(accumulate(map(len, destinations), initial=0))

    inputs, may_choose = position.state_values(world), Variable("may_choose", is_bool=True)
    may_throw, thrown = throw_effects(position, world)
    of_turn = zip(position.state_values(world, Level.GAME), thrown, strict=True)
    stages = [1 + box for box in box_of]
    boxes = [box_of[first] for first in starts[:-1]]  # by destination
    key_stages = [1 + box for box in boxes for _ in outcomes[0].key]
    parts = range(len(outcomes[0].contributions))
    contributions = [outcome.contributions[part] for part in parts for outcome in outcomes]
    over, filled = (world.value(spec.observed[name]) for name in ("over", "filled"))
    allowed = terms.all_of(choices.common_guards), *may_throw
    return CompiledRules(
        status=assemble(inputs, [over, *filled]),
        key=assemble(inputs, choices.key(world)),
        throw=assemble(inputs, [*(substitute(term, {over: False}) for term in allowed), *thrown]),
        entry=assemble(
            (*inputs, may_choose), _gains_and_keys(may_choose, destinations), stages + key_stages
        ),
        contributions=assemble(inputs, contributions, stages * len(parts)),
        successor=_successor(inputs, destinations, boxes),
        outcome_of=outcome_of,
        box_of=box_of,
        destination_starts=starts,
        depends_on_throw=mentions(outcomes, (old for old, new in of_turn if old is not new)),
        choices_are_entries=choices.are_just_entries,
    )


def _gains_and_keys(may_choose: Term, destinations: list[list[Outcome]]) -> list[Term]:
    gains: list[Term] = []
    keys: list[Term] = []
    for outcomes in destinations:
        legal = {outcome: terms.and_(may_choose, outcome.legal) for outcome in outcomes}
        gains += [terms.ite(legal[outcome], outcome.gain, NOTHING) for outcome in outcomes]
        first, *rest = outcomes[0].key
        keys += [terms.ite(terms.any_of(legal.values()), first, NOTHING), *rest]
    return gains + keys


def _successor(
    inputs: tuple[Term, ...], destinations: list[list[Outcome]], boxes: list[int]
) -> Program:
    """Takes any legal outcome of the destination, as all lead to the same key."""
    wanted, state_values = Variable("destination"), list(inputs)
    for box in dict.fromkeys(boxes):
        own = [destination for destination, other in enumerate(boxes) if other == box]
        after = _one_of(
            {
                terms.equal(wanted, d): _one_of({o.legal: o.state_values for o in destinations[d]})
                for d in own
            }
        )
        is_wanted = terms.between(own[0], wanted, own[-1])
        for place, new in enumerate(after):
            if new is not inputs[place]:
                state_values[place] = terms.ite(is_wanted, new, state_values[place])
    return assemble((*inputs, wanted), state_values)


def _one_of(cases: dict[Term, tuple[Term, ...]]) -> tuple[Term, ...]:
    """The values of a case whose condition holds, given that there is one."""
    (_, state_values), *others = cases.items()
    for condition, theirs in others:
        state_values = choose(condition, theirs, state_values)
    return state_values
