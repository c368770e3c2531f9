"""Hints: the final total to expect from each option, under optimal play from then on.

The solver supplies what each summary will still gain. The turn in hand is played out here, in the
oracle, so that a hint from stored values needs no Numba.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from typing import TypeAlias

from yahtzee_oracle.analysis.values import StoredValues
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.types import DIE, FACE, ROLLS, values
from yahtzee_oracle.sweeps.keys import key_of

Dice: TypeAlias = tuple[int, ...]
Entry: TypeAlias = tuple[Dice, str]
Options: TypeAlias = Mapping[Dice | str, float]


def advisor(rules: str) -> Callable[[Sequence[Entry], Dice, int], Options]:
    """A function of the turns so far, the dice and the throws made this turn.

    It rates every legal option: a box's name, or the sorted faces to keep before throwing again.
    """
    return _Advisor(rules).options


class _Advisor:
    def __init__(self, rules: str) -> None:
        spec = load_spec(rules)
        self._machine, self._values = Machine(spec), StoredValues(rules, spec)
        assert spec.summary, "there are no values without one"
        self._key_of = partial(key_of, spec.summary)
        self._parts = [self._machine.function(part) for part in spec.summary.parts]
        self._turn = self._values.turn

    def options(self, entries: Sequence[Entry], dice: Dice, throws: int) -> Options:
        card = self._card(entries)
        if not 1 <= throws <= len(self._turn):
            raise InputError(f"a hint needs 1 to {len(self._turn)} throws, not {throws}")
        to_come = cache(lambda parts: self._values.to_come(len(entries) + 1, self._key_of(parts)))

        @cache
        def boxes(roll: Dice) -> Options:
            found: dict[Dice | str, float] = {}
            for box, name in enumerate(self._machine.spec.boxes):
                if not self._machine.refusal(card, move := Move("enter", (roll, box))):
                    after = self._machine.after(card, move)
                    future = to_come(tuple(part(after) for part in self._parts))
                    found[name] = self._machine.observe(after, "total") + future
            return found

        def rated(roll: Dice, made: int) -> Options:
            may_score, may_keep = self._turn[made - 1]
            keeps = (keep for size in may_keep for keep in combinations(roll, size))
            return {**(boxes(roll) if may_score else {}), **{k: worth(k, made) for k in keeps}}

        @cache
        def worth(keep: Dice, made: int) -> float:
            if len(keep) == DIE.high:
                return max(rated(keep, made + 1).values())
            more = [worth(tuple(sorted((*keep, face))), made) for face in values(FACE)]
            return sum(more) / len(more)

        return rated(_roll(dice), throws)

    def _card(self, entries: Sequence[Entry]) -> Position:
        machine, card = self._machine, self._machine.start
        for dice, box in entries:
            if box not in machine.spec.boxes:
                raise InputError(f"`{machine.spec.name}` has no box {box!r}")
            move = Move("enter", (_roll(dice), machine.spec.boxes.index(box)))
            if guard := machine.refusal(card, move):
                raise InputError(f"{dice} in {box} is refused by {guard.rule.name}")
            card = machine.after(card, move)
            if machine.observe(card, "over"):
                raise InputError("the game is over")
        return card


def _roll(dice: Dice) -> Dice:
    if (roll := tuple(sorted(dice))) not in ROLLS:
        raise InputError(f"dice are five whole numbers from 1 to 6, not {dice!r}")
    return roll
