"""The review of a game: what each decision cost, and how much of the result was luck.

The final total to expect under the best play starts at the rule set's mean and ends at the game's
total. Each throw moves it by luck, and each decision lowers it by its cost, so the two add up.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import compress
from math import fsum, inf
from typing import Any

from yahtzee_oracle.analysis.advice import RISKS_GETTING_STUCK, Adviser, Option, ranked
from yahtzee_oracle.analysis.turn_plan import Choice, TurnPlan, after_step, before_choosing
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.oracle import answer, entry_made_by, is_mid_turn, refusal
from yahtzee_oracle.game.replies import REFUSED
from yahtzee_oracle.game.steps import (
    DEVICE_STEPS,
    NEW,
    NEW_GAME,
    RESET,
    Choose,
    Dice,
    Enter,
    Roll,
    Step,
)
from yahtzee_oracle.reporting.layout import counted, table
from yahtzee_oracle.reporting.narration import describe, faces


@dataclass(frozen=True)
class Decision:
    line: int
    turn: int
    throw: int | None  # None if only the turn's final dice are known
    dice: Dice
    played: Option
    best: Option

    @property
    def cost(self) -> float:
        return self.played.cost

    def as_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "turn": self.turn,
            "throw": self.throw,
            "dice": list(self.dice),
            "played": self.played.as_json(),
            "best": self.best.as_json(),
            "cost": self.cost,
        }


@dataclass(frozen=True)
class Review:
    """`mean` + `luck` - `cost` = `result`."""

    mean: float  # of the rule set
    luck: float
    result: float  # the final total; for an unfinished game, the final total to expect
    over: bool
    decisions: tuple[Decision, ...]

    @property
    def cost(self) -> float:
        return fsum(decision.cost for decision in self.decisions)

    @property
    def turns_without_holds(self) -> int:
        return sum(decision.throw is None for decision in self.decisions)

    def as_json(self) -> dict[str, Any]:
        return {
            "cost": self.cost,
            "luck": self.luck,
            "mean": self.mean,
            "result": self.result,
            "over": self.over,
            "turns_without_holds": self.turns_without_holds,
            "decisions": [decision.as_json() for decision in self.decisions],
        }

    def lines(self, costliest: int | None = None) -> list[str]:
        """Lists each decision that cost points with its line, or only the `costliest` few."""
        mistakes = [decision for decision in self.decisions if decision.cost]
        made = counted(len(self.decisions), "decision")
        heading = f"Review: the best choice in {len(self.decisions) - len(mistakes)} of {made}."
        if costliest is not None and len(mistakes) > costliest:
            heading += f" The costliest {costliest}:"
            mistakes = sorted(mistakes, key=lambda decision: -decision.cost)[:costliest]
        columns = ["line", "turn", "throw", "dice", "played", "best", "cost"]
        # A save of `play` has all its turns on one line.
        on_one_line = len({decision.line for decision in self.decisions}) == 1
        if costliest is not None or (on_one_line and len(self.decisions) > 1):
            columns.remove("line")
        if not any(decision.throw for decision in mistakes):
            columns.remove("throw")
        rows = [[str(cells[column]) for column in columns] for cells in map(_cells, mistakes)]
        numbers = [*range(columns.index("dice")), len(columns) - 1]
        listed = table([columns, *rows], right=numbers)
        blocks = [[heading], listed if mistakes else [], self._account(), self._limits()]
        return [line for block in blocks if block for line in ["", *block]][1:]

    def _account(self) -> list[str]:
        # Luck takes the rounding, so that the printed figures add up too.
        mean, cost, result = (round(value, 2) for value in (self.mean, self.cost, self.result))
        luck = "luck, and holds that are not recorded" if self.turns_without_holds else "luck"
        rows = [
            ["the mean of the best play", f"{mean:.2f}"],
            [luck, f"{result - mean + cost:+z.2f}"],
            ["skill: the cost of the choices", f"{-cost:z.2f}"],
            ["the total" if self.over else "the final total to expect now", f"{result:.2f}"],
        ]
        return table(rows, right={1})

    def _limits(self) -> list[str]:
        if not self.turns_without_holds:
            return []
        turns = counted(self.turns_without_holds, "turn")
        return [f"Only the final dice of {turns} are known: just the box is reviewed."]


def _cells(decision: Decision) -> dict[str, object]:
    return vars(decision) | {
        "throw": decision.throw or "",
        "dice": faces(decision.dice),
        "cost": f"{max(decision.cost, 0.01):.2f}",
    }


def review_with(adviser: Adviser, steps: Iterable[tuple[int, Step]]) -> Review:
    """Of one game, given as steps of any level, each with its line in the record."""
    machine = adviser.machine
    reviewer, position = _Reviewer(adviser), machine.start
    for line, step in steps:
        reply, after = answer(machine, position, step)
        if reply == REFUSED:
            guard = refusal(machine, position, step)
            why = guard.rule.sentence if guard else "A turn is under way."
            raise InputError(f"line {line} cannot be reviewed: {describe(step)} is refused. {why}")
        if step in (NEW, RESET, NEW_GAME):
            reviewer = _Reviewer(adviser)
        elif move := _game_step(machine, position, step, after):
            reviewer.follow(line, move)
        position = after_step(machine, position, step) if isinstance(step, Enter) else after
    return reviewer.review()


def _game_step(machine: Machine, before: Position, step: Step, after: Position) -> Step | None:
    """What a step did to the game, whatever button it was."""
    if not isinstance(step, DEVICE_STEPS):
        return step if isinstance(step, Enter | Roll | Choose) else None
    more_throws = machine.observe(after, "throws") - machine.observe(before, "throws")
    if more_throws > 0:
        held = machine.observe(before, "held") if is_mid_turn(machine, before) else None
        return Roll(held or machine.spec.dice.nothing_held, machine.observe(after, "dice"))
    entry = entry_made_by(machine, before, step)
    return Choose(entry.box) if more_throws and entry else None


class _Reviewer:
    """Follows a game's throws, choices and entries."""

    def __init__(self, adviser: Adviser) -> None:
        self._adviser, self._machine = adviser, adviser.machine
        self._position, self._turn = adviser.machine.start, 1
        self._mean = self._expected = adviser.mean(self._position)
        self._plan: TurnPlan | None = None
        self._luck_of_throws: list[float] = []
        self._decisions: list[Decision] = []

    def review(self) -> Review:
        over = self._machine.observe(self._position, "over")
        return Review(
            self._mean, fsum(self._luck_of_throws), self._expected, over, tuple(self._decisions)
        )

    def follow(self, line: int, step: Step) -> None:
        machine, before = self._machine, self._position
        throws, dice = machine.observe(before, "throws"), machine.observe(before, "dice")
        self._position = after_step(machine, before, step)
        if isinstance(step, Enter):
            self._decide_box(line, before, step)
        elif isinstance(step, Choose) and self._plan:
            self._decide(line, throws, dice, self._plan.choices(throws, dice), step.box)
        elif isinstance(step, Roll):
            plan = self._plan = self._plan or self._adviser.plan(before)
            if throws:
                keep = tuple(sorted(compress(dice, step.hold)))
                self._decide(line, throws, dice, plan.choices(throws, dice), keep)
            thrown = machine.observe(self._position, "dice")
            self._luck(plan.best(throws + 1, thrown))
            return
        self._plan = None
        self._turn += 1

    def _luck(self, expected: float) -> None:
        self._luck_of_throws.append(expected - self._expected)
        self._expected = expected

    def _decide(
        self, line: int, throw: int | None, dice: Dice, means: dict[Choice, float], choice: Choice
    ) -> None:
        options = ranked(dice, means)
        played = next(option for option in options if option.choice == choice)
        if played.mean == -inf:
            raise InputError(f"line {line} cannot be reviewed: {played} {RISKS_GETTING_STUCK}")
        best = options[0] if played.cost else played
        self._decisions.append(Decision(line, self._turn, throw, dice, played, best))
        self._expected = played.mean

    def _decide_box(self, line: int, card: Position, entry: Enter) -> None:
        """For a turn of which only the final dice are known."""
        machine, means = self._machine, dict[Choice, float]()
        if (moment := before_choosing(machine, card, entry)) is None:
            raise InputError(
                f"line {line} cannot be reviewed: no throws were found for {describe(entry)}"
            )
        for box in machine.spec.boxes:
            reply, after = answer(machine, moment, Choose(box))
            if reply != REFUSED:
                means[box] = self._adviser.mean(after)
        self._luck(max(means.values()))
        self._decide(line, None, entry.dice, means, entry.box)


def percentile(distribution: Mapping[int, float], total: int) -> str:
    """Where a final total stands among those of the best play, as a sentence."""
    lower = 100 * fsum(chance for points, chance in distribution.items() if points < total)
    share = "over 99.9" if lower > 99.9 else "under 0.1" if 0 < lower < 0.1 else f"{lower:.1f}"
    return f"Percentile: the best play scores less in {share}% of games."
