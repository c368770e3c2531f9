"""The best play within one turn, given what each way of ending it is worth.

The turn is played out in the oracle with the rule set's own `roll` and `choose`, so it follows
points that depend on the throw, and throws that were saved. It relies on what the solver proves of
every rule set that it takes: only the number of dice held decides whether a throw is allowed, and
nothing but the dice depends on what is thrown.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from math import inf
from typing import TypeAlias

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.oracle import answer, entry_on_table
from yahtzee_oracle.game.positions import with_state
from yahtzee_oracle.game.replies import REFUSED
from yahtzee_oracle.game.steps import Choose, Dice, Enter, Step
from yahtzee_oracle.language.tree import Level, Read, State

# A box to fill, or the sorted faces to keep before throwing again.
Choice: TypeAlias = Dice | str

# Positions between turns -> what each is worth, such as its mean final total.
Worth: TypeAlias = Callable[[Sequence[Position]], Sequence[float]]

# A variant's turn may never end.
_MOST_THROWS = 1000


class TurnPlan:
    """The rest of the turn from a position, before its first throw or after any.

    A last throw that no box takes is worth `if_stuck`.
    """

    def __init__(
        self, machine: Machine, position: Position, worth: Worth, if_stuck: float = -inf
    ) -> None:
        self._machine, self._if_stuck = machine, if_stuck
        self._stages = {
            machine.observe(stage, "throws"): (stage, sizes)
            for stage, sizes in stages(machine, position)
        }
        (first, _), *later = self._stages.items()
        on_table = [(first, tuple(sorted(machine.observe(position, "dice"))))] if first else []
        to_come = [(throws, roll) for throws, _ in later for roll in machine.spec.dice.rolls]
        self._endings = {moment: self._ends(*moment) for moment in on_table + to_come}
        ends = list(dict.fromkeys(end for ends in self._endings.values() for end in ends.values()))
        self._worth = dict(zip(ends, worth(ends), strict=True))
        self._kept: dict[tuple[int, Dice], float] = {}

    def choices(self, throws: int, dice: Dice) -> dict[Choice, float]:
        """What each legal choice is worth after so many throws."""
        roll = tuple(sorted(dice))
        found: dict[Choice, float] = {
            box: self._worth[end] for box, end in self._endings[throws, roll].items()
        }
        for size in self._stages[throws][1]:
            found |= {keep: self._keeping(throws, keep) for keep in combinations(roll, size)}
        return found

    def best(self, throws: int, dice: Dice) -> float:
        return max(self.choices(throws, dice).values(), default=self._if_stuck)

    def _keeping(self, throws: int, keep: Dice) -> float:
        """The mean worth of throwing all dice but these, which are thrown here one at a time."""
        if (throws, keep) not in self._kept:
            dice = self._machine.spec.dice
            if len(keep) == dice.count:
                worth = self.best(throws + 1, keep)
            else:
                more = (tuple(sorted((*keep, face))) for face in dice.faces)
                worth = sum(self._keeping(throws, each) for each in more) / len(dice.faces)
            self._kept[throws, keep] = worth
        return self._kept[throws, keep]

    def _ends(self, throws: int, roll: Dice) -> dict[str, Position]:
        """The position after each box that this roll may fill."""
        machine, found = self._machine, {}
        position = with_dice(machine, self._stages[throws][0], roll)
        any_roll = machine.spec.dice.rolls[0]
        for number, box in enumerate(machine.spec.boxes):
            move = Move("choose", (number,))
            if (end := machine.after(position, move)) is not position:
                # The dice that are left lying do not matter, and without them many ends are equal.
                found[box] = with_dice(machine, end, any_roll)
        return found


def stages(machine: Machine, position: Position) -> Iterator[tuple[Position, list[int]]]:
    """This position and one after each further throw, with how many dice may be kept in each."""
    count, dice = machine.spec.dice.count, machine.observe(position, "dice")
    rolls = [
        Move("roll", (tuple(n < size for n in range(count)), dice)) for size in range(count + 1)
    ]
    while True:
        sizes = [size for size, roll in enumerate(rolls) if not machine.refusal(position, roll)]
        yield position, sizes
        if not sizes:
            return
        throws = machine.observe(position, "throws")
        position = machine.after(position, rolls[sizes[0]])
        if machine.observe(position, "throws") != throws + 1:
            raise InputError(
                f"advice needs each throw of `{machine.spec.name}` to add 1 to `throws`"
            )


def after_throws(machine: Machine, card: Position, throws: int, dice: Dice) -> Position:
    """The position in which so many throws of a turn have led to these dice."""
    found = [stage for stage, _ in islice(stages(machine, card), _MOST_THROWS)]
    if not 1 <= throws < len(found):
        raise InputError(
            f"this turn has throws 1 to {len(found) - 1}, so there is no throw {throws}"
        )
    return with_dice(machine, found[throws], dice)


def before_choosing(machine: Machine, card: Position, entry: Enter) -> Position | None:
    """A position in which choosing the entry's box makes that entry, if the turn has one.

    An entry hides the turn's throws. This takes it that they left the carried state as it was, such
    as the throws saved, if that can be; and that the dice came from the last throw that fits.
    """
    spec, entered = machine.spec, answer(machine, card, entry)[1]

    def is_as_entered(moment: Position, states: Sequence[State]) -> bool:
        reply, chosen = answer(machine, moment, Choose(entry.box))
        slots = map(spec.states.index, states)
        return reply != REFUSED and all(chosen[slot] == entered[slot] for slot in slots)

    def likelihood(moment: Position) -> tuple[bool, bool, int]:
        on_its_throw = entry.throw in (None, entry_on_table(machine, moment, entry.box).throw)
        carries_on = is_as_entered(moment, spec.carried_states)
        return on_its_throw, carries_on, machine.observe(moment, "throws")

    thrown = islice(stages(machine, card), 1, _MOST_THROWS)
    moments = (with_dice(machine, stage, entry.dice) for stage, _ in thrown)
    fitting = (moment for moment in moments if is_as_entered(moment, spec.states_of(Level.CARD)))
    return max(fitting, key=likelihood, default=None)


def after_step(machine: Machine, position: Position, step: Step) -> Position:
    """An entry is played as a whole turn if it can be, since turns may carry state over."""
    if isinstance(step, Enter) and (moment := before_choosing(machine, position, step)):
        position, step = moment, Choose(step.box)
    return answer(machine, position, step)[1]


def with_dice(machine: Machine, position: Position, dice: Dice) -> Position:
    table = machine.spec.observed["dice"]
    if not isinstance(table, Read):
        raise InputError(f"advice needs the `dice` of `{machine.spec.name}` to be a `state`")
    return with_state(machine, position, table.state.rule.name, dice)
