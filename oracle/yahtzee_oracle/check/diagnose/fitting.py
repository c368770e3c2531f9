"""Tests explanations against what the target did, in the manner of automated program repair.

An explanation fits if it carries some run past its mismatch, and spoils next to no step that
agreed. A few may be spoiled because two faults cancel out there, until the second is found too.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain, islice, zip_longest
from typing import NamedTuple, TypeVar

from yahtzee_oracle.check.diagnose.explanations import Explanation
from yahtzee_oracle.check.diagnose.model import Mismatch, Model, agreement
from yahtzee_oracle.check.run.session import Run

T = TypeVar("T")

# The trials widen, so that most explanations are dropped after a few runs. Each pair is the
# number of steps taken from failing runs, and from agreeing ones.
TRIALS = ((300, 400), (1500, 1500))
LAST_TRIAL = (20_000, 20_000)
TIES_IN_A_RULE = 3
MOST_TIES = 12
MOST_REJECTED = 4
MENDED_FOR_EACH_SPOILED = 8
LOOKED_AT = 600


def mends(model: Model, mismatch: Mismatch) -> bool:
    """Whether the model agrees with the target further than the mismatch's own model does."""
    found = model.mismatch(mismatch.run, until=mismatch.at)
    return agreement(found) > agreement(mismatch) and _is_part(found, mismatch)


def _is_part(found: Mismatch | None, mismatch: Mismatch) -> bool:
    return found is None or set(found.wrong) < set(mismatch.wrong)


class Fit(NamedTuple):
    best: list[Explanation]
    """Those that fit equally well, in order of rank."""
    spoiled: list[Mismatch]
    """The steps that agreed, and do not under the first of them."""


class EditSearch:
    """Looks for a new fault, among the edits that mend one of a few mismatches, the witnesses."""

    def __init__(
        self,
        model: Model,
        witnesses: Sequence[Mismatch],
        candidates: Callable[[Mismatch], Iterable[Explanation]],
    ) -> None:
        self._model, self._witnesses, self._candidates = model, witnesses, candidates
        self._mending: dict[int, list[Explanation]] = {}

    def best(
        self, mismatches: Sequence[Mismatch], agreeing: Callable[[], Sequence[Run]]
    ) -> Fit | None:
        model, agreeing = self._model, cache(agreeing)
        found: list[list[Explanation]] = []
        for number, witness in enumerate(self._witnesses):
            if any(mends(model.edited(ties[0].edit), witness) for ties in found):
                continue
            if number not in self._mending:
                candidates = self._candidates(witness)
                self._mending[number] = [
                    c for c in candidates if mends(model.edited(c.edit), witness)
                ]
            if mending := self._mending[number]:
                found += filter(None, [best_fitting(model, mending, mismatches, agreeing())])
        if not found:
            return None
        # A new fault is not claimed on a small sample, in which an edit may fit by chance.
        varied = varied_sample(mismatches)
        first, last = (_Trial(varied, agreeing(), *sizes) for sizes in (TRIALS[-1], LAST_TRIAL))
        found.sort(key=lambda ties: -first.gain(model.edited(ties[0].edit))[0])
        for ties in found:
            for number, each in enumerate(ties[:MOST_REJECTED]):
                gain, spoiled = last.gain(model.edited(each.edit))
                if gain > 0:
                    return Fit(ties[number:], spoiled)
        return None


def best_fitting(
    model: Model,
    candidates: Iterable[Explanation],
    mismatches: Sequence[Mismatch],
    agreeing: Sequence[Run],
) -> list[Explanation]:
    """Those that gain most, unless even they do harm. `agreeing` runs have no mismatch."""
    left, varied = (
        [(each, model.edited(each.edit)) for each in candidates],
        varied_sample(mismatches),
    )
    for sizes in TRIALS:
        trial = _Trial(varied, agreeing, *sizes)
        gains = [trial.gain(edited)[0] for _, edited in left]
        most = max(gains, default=0)
        left = _few([pair for pair, gain in zip(left, gains, strict=True) if 0 <= gain == most])
    return [each for each, _ in left]


def _few(ties: list[tuple[Explanation, Model]]) -> list[tuple[Explanation, Model]]:
    counts: Counter[object] = Counter()
    kept = []
    for each, model in sorted(ties, key=lambda pair: pair[0].rank):
        counts[each.variant or each.rule] += 1
        kept += [(each, model)] * (counts[each.variant or each.rule] <= TIES_IN_A_RULE)
    return kept[:MOST_TIES] + [pair for pair in kept[MOST_TIES:] if pair[0].variant]


class _Trial:
    """Some runs, each with the mismatch that it has before any explanation is tried."""

    def __init__(
        self,
        failing: Sequence[Mismatch],
        agreeing: Sequence[Run],
        failing_steps: int,
        agreeing_steps: int,
    ) -> None:
        wrong = _within(failing, (len(m.run.replies) for m in failing), failing_steps)
        right = _within(agreeing, (len(run.replies) for run in agreeing), agreeing_steps)
        self._runs: list[tuple[Run, Mismatch | None]] = [(run, None) for run in right]
        self._runs += [(mismatch.run, mismatch) for mismatch in wrong]
        self._failing = len(wrong)

    def gain(self, model: Model) -> tuple[int, list[Mismatch]]:
        """What the model mends less what it spoils, and the steps that it spoils."""
        gain, spoiled = 0, []
        for number, (run, old) in enumerate(self._runs):
            new = model.mismatch(run)
            if new and agreement(new) < agreement(old):
                # This run is likely to rule out the next explanation too, so it moves to the front.
                self._runs.insert(0, self._runs.pop(number))
                spoiled.append(new)
                if len(spoiled) > self._failing // MENDED_FOR_EACH_SPOILED:
                    return -1, spoiled
            elif agreement(new) > agreement(old):
                gain += 2 + (new is None)
        return gain - 2 * MENDED_FOR_EACH_SPOILED * len(spoiled), spoiled


def varied_sample(mismatches: Sequence[Mismatch]) -> list[Mismatch]:
    """The earliest mismatch of each kind, then the next of each kind, and so on."""
    kinds: dict[Hashable, list[Mismatch]] = defaultdict(list)
    games = [m for m in mismatches if not m.run.is_sweep]
    sweeps = [m for m in mismatches if m.run.is_sweep]
    for mismatch in sorted([*spread(games), *spread(sweeps)], key=lambda m: m.at):
        kinds[mismatch.likeness()].append(mismatch)
    return [m for m in chain.from_iterable(zip_longest(*kinds.values())) if m]


def spread(items: Sequence[T], most: int = LOOKED_AT) -> Sequence[T]:
    return items[:: len(items) // most + 1]


def _within(items: Sequence[T], sizes: Iterable[int], limit: int) -> list[T]:
    count = 0
    for size in sizes:
        if limit <= 0:
            break
        count, limit = count + 1, limit - size
    return list(islice(items, count))
