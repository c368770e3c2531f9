"""What optimal play scores under a rule set."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from math import isclose, sqrt
from typing import Any

import msgspec

from yahtzee_oracle import cache
from yahtzee_oracle.analysis import solver_process
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.progress import Progress, unreported

KIND = "solutions"
PERCENTS = (1, 5, 10, 25, 50, 75, 90, 95, 99)
ROUNDING = 1e-12  # how far a sum of chances may fall short of its true value


@dataclass(frozen=True)
class Solution:
    """Of the final total, when every choice makes its mean as high as it can be."""

    mean: float
    sd: float
    boxes: Mapping[str, float]  # the mean points of each
    bonuses: Mapping[str, float]  # the mean of each other definition that `total` adds up
    other: float  # what is left of the mean, if `total` is more than those
    summaries: int
    # Both are empty if the totals lie too far apart for their chances to fit in memory.
    percentiles: Mapping[int, int]  # the lowest total that so many games in 100 do not pass
    distribution: Mapping[int, float]  # the chance of each total that can occur, lowest first


def solve(spec: Spec, fresh: bool = False, progress: Progress = unreported) -> Solution:
    """Raises `InputError` for a rule set that cannot be solved exactly."""
    if not fresh and (stored := stored_solution(spec)):
        return stored
    solution = _solve(spec, progress)
    cache.store(KIND, spec.digest, msgspec.json.encode(solution))
    return solution


def stored_solution(spec: Spec) -> Solution | None:
    content = cache.load(KIND, spec.digest)
    return msgspec.json.decode(content, type=Solution) if content else None


def solution_from_another_process(rules: str) -> Solution:
    """Like `solve`, for a daemon thread."""
    return stored_solution(load_spec(rules)) or msgspec.json.decode(
        solver_process.output_of(__name__, rules), type=Solution
    )


def _solve(spec: Spec, progress: Progress) -> Solution:
    # Only now, as a stored result needs neither NumPy nor Numba.
    from yahtzee_oracle.analysis.values import find_and_store

    machine = Machine(spec)
    values, _ = find_and_store(machine, progress)

    import numpy as np

    from yahtzee_oracle.sweeps.distribution import follow_best_play

    chance_of: dict[int, float] = defaultdict(float)

    def count(_: object, __: object, totals: Any, chances: Any) -> None:
        different, places = np.unique(totals, return_inverse=True)
        for total, chance in zip(different, np.bincount(places, chances).tolist(), strict=True):
            chance_of[int(total)] += chance

    statistics = follow_best_play(values, count, progress)
    distribution = dict(sorted(chance_of.items())) if statistics.has_totals else {}
    mean = machine.observe(machine.start, "total") + float(values.to_come[0][0])
    boxes = dict(zip(spec.boxes, statistics.boxes, strict=True))
    bonuses = {
        name: machine.function(part)(machine.start) + gain
        for (name, part), gain in zip(spec.bonus_parts.items(), statistics.bonuses, strict=True)
    }
    listed = sum(boxes.values()) + sum(bonuses.values())
    other = 0.0 if isclose(listed, mean, abs_tol=1e-9) else mean - listed
    sd, summaries = sqrt(statistics.variance), values.reachable.count
    percentiles = _percentiles(distribution) if distribution else {}
    return Solution(mean, sd, boxes, bonuses, other, summaries, percentiles, distribution)


def _percentiles(distribution: Mapping[int, float]) -> dict[int, int]:
    at_most = dict(zip(distribution, accumulate(distribution.values()), strict=True))
    return {
        percent: next(total for total in at_most if at_most[total] >= percent / 100 - ROUNDING)
        for percent in PERCENTS
    }


if __name__ == "__main__":
    solver_process.serve(lambda spec: msgspec.json.encode(solve(spec)))
