"""Advice: every legal hold and box in a position, ranked by what it leads to under the best play.

The solver supplies the values between turns, so advice from stored values needs no Numba.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any

from yahtzee_oracle.analysis.turn_plan import Choice, TurnPlan
from yahtzee_oracle.analysis.values import Values
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.oracle import is_mid_turn
from yahtzee_oracle.game.steps import Dice, Hold
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.reporting.narration import faces

# Values that agree to so many digits differ by rounding alone.
_DIGITS = 11

RISKS_GETTING_STUCK = "risks a last throw that no box takes"


@dataclass(frozen=True)
class Option:
    """A move: fill `box`, or else `keep` these faces and throw the other dice.

    If it risks a last throw that no box takes, its `mean` is minus infinity.
    """

    box: str | None
    keep: Dice | None
    hold: Hold | None  # `keep`, as one flag for each die on the table
    mean: float  # the final total to expect, when all later choices make that highest
    chance: float | None  # of reaching the target, when all later choices make that highest
    cost: float  # how far it falls short of the best option: in `chance` if any, else in `mean`

    @property
    def choice(self) -> Choice:
        return self.box or self.keep or ()

    def __str__(self) -> str:
        return self.box or f"keep {faces(self.keep) if self.keep else 'nothing'}"

    def as_json(self) -> dict[str, Any]:
        move = {"box": self.box} if self.box else {"keep": list(self.keep or ())}
        chance = {} if self.chance is None else {"chance": self.chance}
        numbers = {"mean": self.mean, **chance, "cost": self.cost}
        return move | {key: number if isfinite(number) else None for key, number in numbers.items()}


class Adviser:
    def __init__(self, machine: Machine, values: Values) -> None:
        self.machine, self._values = machine, values

    def options(
        self, position: Position, target: int | None = None, progress: Progress = unreported
    ) -> list[Option]:
        """Best first, for the dice on the table."""
        machine = self.machine
        if machine.observe(position, "over"):
            raise InputError("the game is over, so there is nothing to decide")
        if not is_mid_turn(machine, position):
            raise InputError("there are no dice on the table: advice follows a throw")
        throws, dice = machine.observe(position, "throws"), machine.observe(position, "dice")
        means = self.plan(position).choices(throws, dice)
        if max(means.values(), default=-inf) == -inf:
            raise InputError(f"there is no advice, as every play from here {RISKS_GETTING_STUCK}")
        if target is None:
            return ranked(dice, means)

        from yahtzee_oracle.analysis.odds import best_chances

        def chances(ends: Sequence[Position]) -> Sequence[float]:
            return best_chances(machine.spec, ends, target, progress)

        for_the_target = TurnPlan(machine, position, chances, if_stuck=0.0)
        return ranked(dice, means, for_the_target.choices(throws, dice))

    def plan(self, position: Position) -> TurnPlan:
        """The rest of the turn, played for the best mean."""
        return TurnPlan(self.machine, position, lambda ends: [*map(self.mean, ends)])

    def mean(self, position: Position) -> float:
        """The final total to expect between turns."""
        total: int = self.machine.observe(position, "total")
        return total + self._values.to_come(position)


def ranked(
    dice: Dice, means: dict[Choice, float], chances: dict[Choice, float] | None = None
) -> list[Option]:
    """Equal chances are ranked by mean, and of equal options a box comes before a hold."""
    measure = chances or means
    best = max(measure.values())

    def option(choice: Choice) -> Option:
        cost = best - measure[choice] if best - measure[choice] > abs(best) / 10**_DIGITS else 0.0
        chance = chances[choice] if chances else None
        if isinstance(choice, str):
            return Option(choice, None, None, means[choice], chance, cost)
        hold = tuple(dice[:place].count(die) < choice.count(die) for place, die in enumerate(dice))
        return Option(None, choice, hold, means[choice], chance, cost)

    def rank(option: Option) -> tuple[float, float, bool]:
        worth = _rounded(measure[option.choice]) if option.cost else inf
        return worth, _rounded(option.mean), option.box is not None

    return sorted(map(option, means), key=rank, reverse=True)


def _rounded(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")
