"""Reads from a rule set's `choose` what each roll does in each box.

Rolls that do the same in a box, whatever the position, make one *outcome*. A box has few of them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.batch import evaluate
from yahtzee_oracle.backends.symbolic import Symbolic, World, choose, same
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Expr, Level
from yahtzee_oracle.sweeps.any_position import AnyPosition
from yahtzee_oracle.sweeps.formulas import conjuncts, mentions, parts_that_read_only
from yahtzee_oracle.sweeps.keys import key_of, key_parts
from yahtzee_oracle.sweeps.throw_rules import cannot_model, throw_effects


class Outcome(NamedTuple):
    legal: Term
    gain: Term  # of the total
    contributions: tuple[Term, ...]  # the box's points, and the gain of each bonus
    key: tuple[Term, ...]  # of the next position
    state_values: tuple[Term, ...]  # of the next position

    @property
    def observable(self) -> Symbolic:
        """All that the result of a sweep depends on."""
        results = (self.gain, *self.contributions, *self.key)
        return self.legal, choose(self.legal, results, (0,) * len(results))


class Choices:
    """The choice of a box, in any position. Keys also hold the values of the `tracked` terms."""

    def __init__(self, position: AnyPosition, tracked: Sequence[Term]) -> None:
        self._position, self._spec, self._tracked = position, position.spec, tracked
        self._boxes = range(len(self._spec.boxes))
        self._dice = (*position.dice, *position.dice.counts)
        self._key_parts = key_parts(self._spec)
        guards = [conjuncts(position.choose(position.world, box)[0]) for box in self._boxes]
        everywhere = [guard for guard in guards[0] if all(guard in others for others in guards)]
        # Those that are the same for every box and roll, such as "throw first", are tested once.
        self.common_guards = [guard for guard in everywhere if not mentions(guard, self._dice)]
        self.are_just_entries = all(map(self._is_just_an_entry, self._boxes))

    def key(self, world: World) -> tuple[Term, ...]:
        tracked = self._position.values_in(world, self._tracked)
        return tuple(key_of(self._key_parts, world.value, tracked))

    def outcomes(self, box: int) -> dict[Outcome, list[int]]:
        """The rolls of each outcome of the box. Its `legal` leaves out the common guards."""
        rolls, position = self._spec.dice.rolls, self._position
        general = self._outcome(position.world, box)
        self._require_any_order(box, general)
        # Working out an outcome is slow, so do it once for all rolls that it cannot tell apart.
        features = parts_that_read_only(general, self._dice)
        columns = [(*roll, *map(roll.count, self._spec.dice.faces)) for roll in rolls]
        table = evaluate(self._dice, [0, *features], np.array(columns).T)
        alike: dict[tuple[int, ...], list[int]] = {}
        for roll, description in enumerate(zip(*table, strict=True)):
            alike.setdefault(description, []).append(roll)
        found: dict[Outcome, list[int]] = {}
        for some in alike.values():
            outcome = self._outcome(position.showing(rolls[some[0]]), box)
            own = (guard for guard in conjuncts(outcome.legal) if guard not in self.common_guards)
            found.setdefault(outcome._replace(legal=terms.all_of(own)), []).extend(some)
        return found

    def require_complete_key(self) -> None:
        """A summary is proved for `enter` alone. If the turn does more, prove it for that too."""
        spec, position = self._spec, self._position
        if self.are_just_entries and not self._turn_reads_the_card():
            return
        filled = spec.observed["filled"]
        for box in self._boxes:
            legal, after = position.choose(position.world, box)
            fills = terms.and_(
                terms.not_(position.world.value(filled)[box]), after.value(filled)[box]
            )
            if fills not in conjuncts(legal) and not position.proves(fills, given=legal):
                raise cannot_model(spec, "choose", "a choice does not always fill an open box")

        def future(world: World) -> Symbolic:
            outcomes = tuple(self._outcome(world, box).observable for box in self._boxes)
            return world.value(spec.observed["over"]), throw_effects(position, world), outcomes

        if not position.determines(self._tracked, future):
            assert spec.summary
            raise InputError(
                f"the turn of `{spec.name}` is not proved to depend only on the summary at"
                f" {spec.summary.rule.place}. Add all that `roll` and `choose` read from the card,"
                " with `override summary`."
            )

    def _outcome(self, before: World, box: int) -> Outcome:
        spec = self._spec
        legal, after = self._position.choose(before, box)

        def gain(part: Expr) -> Term:
            return terms.minus(after.value(part), before.value(part))

        contributions = (
            after.value(spec.observed["score"])[box],
            *map(gain, spec.bonus_parts.values()),
        )
        state_values = self._position.state_values(after)
        return Outcome(
            legal, gain(spec.observed["total"]), contributions, self.key(after), state_values
        )

    def _require_any_order(self, box: int, outcome: Outcome) -> None:
        position, dice = self._position, self._position.dice
        if not mentions(outcome.observable, dice):
            return  # it only counts faces
        # A swap and a rotation lead to every order.
        for other in ((dice[1], dice[0], *dice[2:]), (*dice[1:], dice[0])):
            if not position.proves(
                same(outcome.observable, self._outcome(position.showing(other), box).observable)
            ):
                raise InputError(
                    f"under `{self._spec.name}`, an entry in `{self._spec.boxes[box]}` may depend"
                    " on the order of the dice, and only sorted rolls are tried. State its rules"
                    " with `showing`."
                )

    def _is_just_an_entry(self, box: int) -> bool:
        if self._spec.scoring_throws:
            return False
        position = self._position
        may_choose, chosen = position.choose(position.world, box)
        may_enter, entered = position.world.step(self._spec.actions["enter"], (position.dice, box))
        cards = [position.state_values(world, Level.CARD) for world in (chosen, entered)]
        guards = {*conjuncts(may_enter), *self.common_guards}
        return set(conjuncts(may_choose)) == guards and cards[0] == cards[1]

    def _turn_reads_the_card(self) -> bool:
        """Whether it does so for more than to see that the game goes on."""
        position, world = self._position, self._position.world
        may_throw, thrown = throw_effects(position, world)
        guards = conjuncts(terms.all_of(self.common_guards))
        guards += [part for guard in may_throw for part in conjuncts(guard)]
        others = [guard for guard in guards if guard not in conjuncts(position.playing)]
        worlds = [position.choose(world, box)[1] for box in self._boxes]
        carried = [position.state_values(after, Level.GAME) for after in worlds]
        return mentions((*others, *thrown, *carried), position.state_values(world, Level.CARD))
