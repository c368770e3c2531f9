"""Tests explanations against what the target did, in the manner of automated program repair.

An explanation fits if it carries some run past its mismatch, and spoils no step that agreed.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from yahtzee_oracle.check.diagnose.explanations import Explanation
from yahtzee_oracle.check.diagnose.model import Mismatch, Model, agreement
from yahtzee_oracle.check.run.session import Run

T = TypeVar("T")

# The trials widen, so that most explanations are dropped after a few runs. Each pair is the
# number of steps of failing runs, and of agreeing ones.
TRIALS = ((400, 600), (5000, 8000))
MOST_TIES = 30
LOOKED_AT = 3000


def mends(model: Model, mismatch: Mismatch) -> bool:
    """Whether the model agrees with the target further than the mismatch's own model does."""
    found = model.mismatch(mismatch.run, until=mismatch.at)
    return agreement(found) > agreement(mismatch) and _is_part(found, mismatch)


def _is_part(found: Mismatch | None, mismatch: Mismatch) -> bool:
    return found is None or set(found.wrong) < set(mismatch.wrong)


def best_fitting(
    model: Model,
    candidates: Iterable[Explanation],
    mismatches: Sequence[Mismatch],
    agreeing: Sequence[Run],
    must_mend: Mismatch | None = None,
) -> list[Explanation]:
    """Those that fit and mend most, in order of rank. `agreeing` runs have no mismatch."""
    left = [(each, model.edited(each.edit)) for each in candidates]
    left = [pair for pair in left if must_mend is None or mends(pair[1], must_mend)]
    varied = varied_sample(mismatches) if left else []
    for failing_steps, agreeing_steps in TRIALS:
        failing = _within(varied, [m.at + 1 for m in varied], failing_steps)
        right = _within(agreeing, [len(run.replies) for run in agreeing], agreeing_steps)
        gains = [_gain(edited, failing, right) for _, edited in left]
        most = max(gains, default=0)
        left = [pair for pair, gain in zip(left, gains, strict=True) if most > 0 and gain == most]
        left = sorted(left, key=lambda pair: pair[0].rank)[:MOST_TIES]
    return [each for each, _ in left]


def _gain(model: Model, failing: list[Mismatch], right: list[Run]) -> int:
    """Nothing if the model spoils a step. The run that shows it moves to the front for the next."""
    for number, run in enumerate(right):
        if model.mismatch(run):
            right.insert(0, right.pop(number))
            return 0
    gain = 0
    for number, mismatch in enumerate(failing):
        found = model.mismatch(mismatch.run)
        if agreement(found) < agreement(mismatch):
            failing.insert(0, failing.pop(number))
            return 0
        gain += 2 * (agreement(found) > agreement(mismatch)) + (found is None)
    return gain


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
