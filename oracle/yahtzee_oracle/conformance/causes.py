"""Sorts mismatches by cause: the fewest rules that explain them all."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from yahtzee_oracle.conformance.blame import Blame, TrackRecord
from yahtzee_oracle.conformance.cases import Dice, Player, case_of, entry
from yahtzee_oracle.conformance.comparing import Mismatch
from yahtzee_oracle.conformance.examiner import Examiner
from yahtzee_oracle.conformance.twists import Rank, Suspect
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.targets import Trouble, TroubleKind

# Mismatches that look alike are taken to have one cause, and only a few of each look are studied.
STUDIED_OF_A_LOOK = 3
MOST_STUDIED = {Level.SCORE: 10_000, Level.CARD: 700, Level.GAME: 400, Level.DEVICE: 150}
SIDE_EFFECT = Suspect(Rank.GUARD, "a refused move changes something")


class Studied(NamedTuple):
    mismatch: Mismatch
    suspects: list[Suspect]
    alike: list[Mismatch]
    """Those that it stands for, itself among them."""


@dataclass
class Cause:
    name: str
    """A rule's name, or else words for some trouble or a side effect."""
    studied: list[Studied] = field(default_factory=list)

    @property
    def mismatches(self) -> list[Mismatch]:
        return [mismatch for each in self.studied for mismatch in each.alike]


class Detective:
    """Asks the target further questions, where the replies so far do not settle the blame."""

    def __init__(self, examiner: Examiner, record: TrackRecord) -> None:
        self._examiner, self._machine = examiner, examiner.machine
        self.blame = Blame(self._machine, cache(self._box_error), record)

    def suspects(self, mismatch: Mismatch) -> list[Suspect]:
        if mismatch.trouble:
            return [Suspect(Rank.BOX, _signature(mismatch.trouble))]
        if mismatch.earlier and any(at <= mismatch.index for at in mismatch.case.refusals):
            return []  # Too tangled. The same game is also played without its illegal moves.
        return [SIDE_EFFECT] if self._is_side_effect(mismatch) else self.blame.suspects(mismatch)

    def causes(self, mismatches: Iterable[Mismatch]) -> list[Cause]:
        studied = [
            Studied(alike[0], self.suspects(alike[0]), alike) for alike in _looks(mismatches)
        ]
        exact = [s for s in studied if s.suspects and s.suspects[0].rank < Rank.IN_PLAY]
        causes: dict[str, Cause] = {}
        _cover(exact, causes)
        vague = []
        for each in (s for s in studied if s.suspects and s.suspects[0].rank >= Rank.IN_PLAY):
            # Two known faults that meet in one step give a reply that neither explains.
            if known := next((s.rule for s in each.suspects if s.rule in causes), None):
                causes[known].studied.append(each)
            else:
                vague.append(each)
        _cover(vague, causes)
        return list(causes.values())

    def _box_error(self, level: Level, dice: Dice, box: int) -> int:
        alone = entry(dice, self._machine.spec.boxes[box])
        case = Player(self._machine, level).begin().perform([alone]).case
        [found] = self._examiner.mismatches([case])
        shown = "roll_value" if level == Level.DEVICE else "total"
        ours = (m for m in found if m.expected.get("arrow", alone["box"]) == alone["box"])
        return next((m.error(shown) for m in ours if m.index and shown in m.wrong), 0)

    def _is_side_effect(self, mismatch: Mismatch) -> bool:
        """Whether the step is a refusal that changes something, or goes wrong only after one."""
        case, index = mismatch.case, mismatch.index
        if index in case.refusals and case.level < Level.DEVICE and "ok" not in mismatch.wrong:
            return True
        if not any(at < index for at in case.refusals):
            return False
        legal = [step for at, step in enumerate(case.script[:index]) if at not in case.refusals]
        without = case_of(self._machine, case.level, [*legal[1:], mismatch.request])
        return self._examiner.mismatches([without]) == [[]]


def _cover(studied: list[Studied], causes: dict[str, Cause]) -> None:
    """Again and again, takes the suspect that explains most of what is left."""
    while studied:
        weights: Counter[Suspect] = Counter()
        for each in studied:
            weights.update(dict.fromkeys(each.suspects, len(each.alike)))
        order = {s: n for each in studied for n, s in enumerate(each.suspects)}
        best = min(
            weights, key=lambda s: (s.rank == Rank.FAR_FETCHED, -weights[s], s.rank, order[s], s)
        )
        cause = causes.setdefault(best.rule, Cause(best.rule))
        left: list[Studied] = []
        for each in studied:
            (cause.studied if best in each.suspects else left).append(each)
        studied = left


def _looks(mismatches: Iterable[Mismatch]) -> list[list[Mismatch]]:
    """Groups that each have their shortest member first."""
    looks: dict[Hashable, list[Mismatch]] = defaultdict(list)
    for mismatch in sorted(mismatches, key=lambda m: (len(m.earlier), m.case.level, m.index)):
        looks[_look(mismatch)].append(mismatch)
    groups, taken = [], Counter[Level]()
    shares = STUDIED_OF_A_LOOK
    counts = Counter(alike[0].case.level for alike in looks.values())
    for alike in _varied(list(looks.values())):
        level = alike[0].case.level
        parts = max(1, min(shares, len(alike), MOST_STUDIED[level] // counts[level]))
        taken[level] += parts
        if taken[level] <= MOST_STUDIED[level]:
            groups += [
                alike[n * len(alike) // parts : (n + 1) * len(alike) // parts] for n in range(parts)
            ]
        else:
            kin = (group for group in groups if _kind(group[0]) == _kind(alike[0]))
            next(kin, []).extend(alike)
    return groups


def _varied(looks: Sequence[list[Mismatch]]) -> list[list[Mismatch]]:
    """One look of each kind, then a second of each, and so on."""
    seen: Counter[Hashable] = Counter()
    rounds = []
    for alike in looks:
        seen[_kind(alike[0])] += 1
        rounds.append(seen[_kind(alike[0])])
    return [looks[n] for n in sorted(range(len(looks)), key=rounds.__getitem__)]


def _kind(mismatch: Mismatch) -> Hashable:
    request, case = mismatch.request, mismatch.case
    if mismatch.trouble:
        return case.level, _signature(mismatch.trouble), request.get("box")
    place = request.get("box") or mismatch.expected.get("arrow") or request.get("button")
    guard = case.refusals.get(mismatch.index)
    return case.level, request["op"], place, mismatch.wrong, guard, bool(mismatch.earlier)


def _look(mismatch: Mismatch) -> Hashable:
    case, index = mismatch.case, mismatch.index
    if mismatch.trouble or case.level == Level.SCORE:
        return _kind(mismatch)
    before, expected = case.expected[max(index - 1, 0)], mismatch.expected
    dice = mismatch.request.get("dice") or before.get("dice") or ()
    gain = expected["total"] - before["total"]
    if "ok" in mismatch.wrong or case.level == Level.DEVICE:
        gain = min(gain, 1)
    errors = (
        () if "ok" in mismatch.wrong else (mismatch.error("total"), mismatch.error("roll_value"))
    )
    after_refusal = any(at < index for at in case.refusals)
    return _kind(mismatch), gain, errors, len(set(dice)) == 1, after_refusal


def _signature(trouble: Trouble) -> str:
    """The same for all trouble of one cause: for a crash, the line that raised it."""
    places = re.findall(r'File ".*", line \d+', trouble.detail)
    if trouble.kind is TroubleKind.CRASH:
        return f"{trouble.cause} {places[-1:]}"
    return f"{trouble.kind} {trouble.fix}"
