"""Where two rule sets differ in meaning: a game for each such rule, or a proof of none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from yahtzee_oracle.analysis.disagreements import (
    Disagreement,
    cards_diverge,
    disagreements,
    during_a_turn,
)
from yahtzee_oracle.analysis.pairing import Pair
from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.backends.symbolic import unknown_arguments
from yahtzee_oracle.game.oracle import moves_of, replies, step_of, steps_of
from yahtzee_oracle.game.steps import DEVICE_STEPS, NEW, RESET, SETTLE, Enter, Score, Step
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Lemmas
from yahtzee_oracle.proving.playable import entries_of, play
from yahtzee_oracle.proving.sample import Sample
from yahtzee_oracle.proving.search import Search
from yahtzee_oracle.proving.solver import satisfy

# Above the card, games are found by trying moves. Once one difference is known, look only briefly.
SHARE_FOR_MORE = 0.1


@dataclass(frozen=True)
class Difference:
    rule: str
    steps: list[Step]
    replies: tuple[dict[str, Any], dict[str, Any]]  # to the last step, as JSON
    is_shortest: bool = True


@dataclass
class Comparison:
    machines: tuple[Machine, Machine]
    levels: list[Level]  # none if the dice differ
    unshared_boxes: tuple[list[str], list[str]]
    differences: list[Difference] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "different" if self.differences else "unknown" if self.undecided else "same"


def compare(
    a: Spec, b: Spec, seconds: float | None = None, progress: Progress = unreported
) -> Comparison:
    """`a` and `b` must have been loaded separately, even if from the same file."""
    pair = Pair.of(a, b)
    only_a, only_b = ([box for box in s.boxes if box not in pair.a.shared.members] for s in (a, b))
    levels = [Level.SCORE, *pair.levels] if a.dice == b.dice else []
    found = Comparison((Machine(a), Machine(b)), levels, (only_a, only_b))
    found.differences += _unshared(found)
    if levels and pair.a.shared.members:
        comparer = _Comparer(pair, found, seconds)
        comparer.compare_boxes()
        for done, level in enumerate(pair.levels):
            progress(f"comparing the level {level}", done, len(pair.levels))
            comparer.compare_level(level)
    return found


def answers(machine: Machine, steps: Sequence[Step]) -> list[dict[str, Any]]:
    """One side's replies, as JSON."""
    return [reply.as_json() for reply in replies(machine, _for_side(machine, steps))]


def _for_side(machine: Machine, steps: Sequence[Step]) -> list[Step]:
    """A throw beyond the last that a rule set tells apart counts as that last one."""
    throws = machine.spec.scoring_throws
    return [
        replace(s, throw=None) if isinstance(s, Enter | Score) and s.throw not in throws else s
        for s in steps
    ]


def _unshared(found: Comparison) -> Iterator[Difference]:
    """Dice and boxes that only one side can be asked about."""

    def asked_of(side: int, rule: str, box: str, error: str) -> Difference:
        dice = found.machines[side].spec.dice
        steps: list[Step] = [Score((dice.faces[-1],) * dice.count, box)]
        one, other = answers(found.machines[side], steps)[0], {"error": error}
        return Difference(rule, steps, (other, one) if side else (one, other))

    specs = [machine.spec for machine in found.machines]
    a, b = (spec.dice for spec in specs)
    side = int(len(b.faces) > len(a.faces))
    for rule, differs in (("Die", a.count != b.count), ("Face", a.faces != b.faces)):
        if differs:
            yield asked_of(side, rule, specs[side].boxes[0], f"it has {specs[1 - side].dice}")
    for side, boxes in enumerate(found.unshared_boxes):
        yield from (asked_of(side, box, box, f"no box `{box}`") for box in boxes)


class _Comparer:
    def __init__(self, pair: Pair, found: Comparison, seconds: float | None) -> None:
        self.pair, self.found, self.seconds = pair, found, seconds
        parts = [Lemmas(m.spec, seconds, guesses=Sample(m).constants()) for m in found.machines]
        self.machine = Machine(pair.as_spec())
        self.search = Search(self.machine, seconds, parts)
        self.unlike_boxes: list[str] = []

    def compare_boxes(self) -> None:
        pair, parameters = self.pair, self.pair.parameters("enter")
        unlike = build.negation(pair.alike(lambda side: side.points(parameters)))
        arguments = unknown_arguments(parameters)
        dice, _, *throw = arguments.values()
        for number, box in enumerate(pair.a.shared.members):
            differs = self.search.lemmas.start.value(unlike, {**arguments, "box": number})
            try:
                model = satisfy([differs], Budget.of(self.seconds))
            except Undecided:
                self.found.undecided.append(box)
                continue
            if model:
                self.unlike_boxes.append(box)
                self._record(box, [Score(model.value(dice), box, *map(model.value, throw))])

    def compare_level(self, level: Level) -> None:
        if not self.machine.function(self.pair.in_step(level))(self.machine.start):
            if self.found.verdict == "same":
                self._record("the start", [RESET if level == Level.DEVICE else NEW])
            return
        for disagreement in disagreements(self.pair, level, self.unlike_boxes):
            self._look_for(disagreement, level)
        if level == Level.CARD and self.found.verdict == "same":
            # The levels above count on equal replies coming from equal cards.
            self._look_for(cards_diverge(self.pair), level)

    def _look_for(self, disagreement: Disagreement, level: Level) -> None:
        # On the card, try any entries first: with throws, the pair stops at its first difference.
        on_card, budget = level == Level.CARD, Budget.of(self.seconds)
        goal = Goal(
            disagreement.condition,
            level,
            self.pair.parameters(disagreement.action),
            entries_only=on_card,
        )
        is_further = not on_card and self.found.differences
        outcome = self.search.decide(goal, budget.share(SHARE_FOR_MORE if is_further else 1))
        if isinstance(outcome, Unknown):
            self.found.undecided.append(disagreement.rule)
        elif isinstance(outcome, Reached):
            steps = steps_of(self.machine, outcome.moves)
            steps.append(step_of(self.machine, Move(disagreement.action, outcome.values)))
            if not on_card or self._can_be_played(steps):
                self._record(disagreement.rule, steps, outcome.is_shortest)
            elif Level.GAME in self.pair.levels:
                self._look_during_a_turn(disagreement, budget)
            else:
                self.found.undecided.append(disagreement.rule)

    def _can_be_played(self, entries: list[Step]) -> bool:
        """As throws and choices: under both rule sets, and the last entry under one at least."""
        wholes = []
        for machine in self.found.machines:
            steps = _for_side(machine, entries)
            moves = [move for step in steps for move in moves_of(machine, machine.start, step)]
            if not play(machine, moves[:-1]).is_whole:
                return False
            wholes.append(play(machine, moves).is_whole)
        return any(wholes)

    def _look_during_a_turn(self, disagreement: Disagreement, budget: Budget) -> None:
        """Seeks a difference between two entries that a turn can make."""
        goal = Goal(
            during_a_turn(self.pair, disagreement), Level.GAME, self.pair.parameters("choose")
        )
        outcome = self.search.decide(goal, budget)
        if isinstance(outcome, Unknown):
            self.found.undecided.append(disagreement.rule)
        elif isinstance(outcome, Reached):
            entries = entries_of(self.machine, [*outcome.moves, Move("choose", outcome.values)])
            self._record(disagreement.rule, steps_of(self.machine, entries), is_shortest=False)

    def _record(self, rule: str, steps: list[Step], is_shortest: bool = True) -> None:
        """Replays a difference under each rule set alone. One that no reply shows stays open."""
        on_device = isinstance(steps[-1], DEVICE_STEPS)
        for shown in [steps, *[[*steps, SETTLE]] * on_device]:
            a, b = (answers(machine, shown)[-1] for machine in self.found.machines)
            if a != b:
                self.found.differences.append(Difference(rule, shown, (a, b), is_shortest))
                return
        self.found.undecided.append(rule)
