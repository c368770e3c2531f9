"""Tests explanations against what the target did, in the manner of automated program repair.

An explanation fits if it carries some run past its mismatch, and spoils no step that agreed.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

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
LOOKED_AT = 600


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
    for sizes in TRIALS:
        failing, right = _sample(varied, agreeing, *sizes)
        gains = [_gain(edited, failing, right) for _, edited in left]
        most = max(gains, default=0)
        left = _few([pair for pair, gain in zip(left, gains, strict=True) if 0 < gain == most])
    if must_mend:
        # A new fault is not claimed on a small sample, in which an edit may fit by chance.
        failing, right = _sample(varied, agreeing, *LAST_TRIAL)
        tried = range(min(len(left), MOST_REJECTED))
        left = left[next((n for n in tried if _gain(left[n][1], failing, right)), len(left)) :]
    return [each for each, _ in left]


def _few(ties: list[tuple[Explanation, Model]]) -> list[tuple[Explanation, Model]]:
    counts: Counter[object] = Counter()
    kept = []
    for each, model in sorted(ties, key=lambda pair: pair[0].rank):
        counts[each.variant or each.rule] += 1
        kept += [(each, model)] * (counts[each.variant or each.rule] <= TIES_IN_A_RULE)
    return kept[:MOST_TIES] + [pair for pair in kept[MOST_TIES:] if pair[0].variant]


def _sample(
    failing: Sequence[Mismatch], agreeing: Sequence[Run], failing_steps: int, agreeing_steps: int
) -> tuple[list[Mismatch], list[Run]]:
    return (
        _within(failing, (len(m.run.replies) for m in failing), failing_steps),
        _within(agreeing, (len(run.replies) for run in agreeing), agreeing_steps),
    )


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
