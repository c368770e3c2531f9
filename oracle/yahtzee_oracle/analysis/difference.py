"""Where two rule sets differ in meaning: a game for each such rule, or a proof of none."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from yahtzee_oracle.analysis.disagreements import disagreements
from yahtzee_oracle.analysis.pairing import Pair
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.backends.symbolic import UnknownDice
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.language.types import DIE, FACE
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.protocol.messages import ON_DEVICE, Reply, Request
from yahtzee_oracle.protocol.oracle import replies, request_of, steps_of
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Lemmas, Proof
from yahtzee_oracle.proving.search import Search
from yahtzee_oracle.proving.solver import satisfy

# Above the card, games are found by trying moves. Once one difference is known, look only briefly.
SHARE_FOR_MORE = 0.1


@dataclass(frozen=True)
class Difference:
    rule: str
    steps: list[Request]
    replies: tuple[Reply, Reply]  # to the last step
    is_shortest: bool = True


@dataclass
class Comparison:
    machines: tuple[Machine, Machine]
    levels: list[Level]
    unshared_boxes: tuple[list[str], list[str]]
    differences: list[Difference] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "different" if self.differences else "unknown" if self.undecided else "same"


def compare(
    a: Spec,
    b: Spec,
    seconds: float | None = None,
    progress: Progress = unreported,
) -> Comparison:
    """`a` and `b` must have been loaded separately, even if from the same file."""
    pair = Pair.of(a, b)
    only_a, only_b = ([box for box in s.boxes if box not in pair.a.shared.members] for s in (a, b))
    found = Comparison((Machine(a), Machine(b)), [Level.SCORE, *pair.levels], (only_a, only_b))
    found.differences += _unshared_boxes(found)
    if pair.a.shared.members:
        comparer = _Comparer(pair, found, seconds)
        comparer.compare_boxes()
        for done, level in enumerate(pair.levels):
            progress(f"comparing the level {level}", done, len(pair.levels))
            comparer.compare_level(level)
    return found


def _unshared_boxes(found: Comparison) -> Iterator[Difference]:
    for side, boxes in enumerate(found.unshared_boxes):
        for box in boxes:
            steps = [{"op": "score", "dice": [FACE.high] * DIE.high, "box": box}]
            one, other = replies(found.machines[side], steps)[0], {"error": f"no box `{box}`"}
            yield Difference(box, steps, (other, one) if side else (one, other))


class _Comparer:
    def __init__(self, pair: Pair, found: Comparison, seconds: float | None) -> None:
        self.pair, self.found, self.seconds = pair, found, seconds
        parts = [Lemmas(side.spec, seconds) for side in pair.sides]
        self.search = Search(Machine(pair.as_spec()), seconds, parts)
        self.unlike_boxes: list[str] = []

    def compare_boxes(self) -> None:
        dice, start = UnknownDice("dice"), self.search.lemmas.start
        for box in self.pair.a.shared.members:
            specs = (side.spec for side in self.pair.sides)
            a, b = (start.call(s.definitions["points"], (dice, s.boxes.index(box))) for s in specs)
            try:
                model = satisfy([terms.not_(terms.equal(a, b))], Budget.of(self.seconds))
            except Undecided:
                self.found.undecided.append(box)
                continue
            if model:
                self.unlike_boxes.append(box)
                step = request_of(self.search.machine, Move("enter", (model.value(dice), 0)))
                self._record(box, [{**step, "op": "score", "box": box}])

    def compare_level(self, level: Level) -> None:
        machine = self.search.machine
        if not machine.function(self.pair.in_step(level))(machine.start):
            if self.found.verdict == "same":
                self._record("the start", [{"op": "reset" if level == Level.DEVICE else "new"}])
            return
        for way in disagreements(self.pair, level, self.unlike_boxes):
            goal = Goal(way.condition, level, self.pair.parameters(way.action))
            budget = Budget.of(self.seconds)
            is_further = level > Level.CARD and self.found.differences
            outcome = self.search.decide(goal, budget.share(SHARE_FOR_MORE if is_further else 1))
            if isinstance(outcome, Unknown):
                self.found.undecided.append(way.rule)
            elif isinstance(outcome, Reached):
                last = request_of(machine, Move(way.action, outcome.values))
                self._record(
                    way.rule, [*steps_of(machine, outcome.moves), last], outcome.is_shortest
                )
        if level == Level.CARD and self.found.verdict == "same":
            # The levels above count on equal replies coming from equal cards.
            apart = Goal(build.negation(self.pair.in_step(level)))
            if not isinstance(self.search.decide(apart, Budget.of(self.seconds)), Proof):
                self.found.undecided.append("what the card holds")

    def _record(self, rule: str, steps: list[Request], is_shortest: bool = True) -> None:
        """Replays a difference under each rule set alone. One that no reply shows stays open."""
        on_device = steps[-1]["op"] in ON_DEVICE
        for shown in [steps, *[[*steps, {"op": "settle"}]] * on_device]:
            a, b = (replies(machine, shown)[-1] for machine in self.found.machines)
            if a != b:
                self.found.differences.append(Difference(rule, shown, (a, b), is_shortest))
                return
        self.found.undecided.append(rule)
