"""What optimal play scores under a rule set."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from math import isclose, sqrt

from yahtzee_oracle import cache
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.progress import Progress, unreported

KIND = "solutions"


@dataclass(frozen=True)
class Solution:
    """Of the final total, when every choice makes its mean as high as it can be."""

    mean: float
    sd: float
    boxes: Mapping[str, float]  # the mean points of each
    bonuses: Mapping[str, float]  # the mean of each other definition that `total` adds up
    other: float  # what is left of the mean, if `total` is more than those
    summaries: int


def solve(spec: Spec, fresh: bool = False, progress: Progress = unreported) -> Solution:
    """Raises `InputError` for a rule set that cannot be solved exactly."""
    if not fresh and (stored := cache.load(KIND, spec.digest)):
        return Solution(**json.loads(stored))
    solution = _solve(spec, progress)
    cache.store(KIND, spec.digest, json.dumps(asdict(solution)).encode())
    return solution


def _solve(spec: Spec, progress: Progress) -> Solution:
    # Only now, as a stored result needs no Numba.
    from yahtzee_oracle.sweeps.shares import shares_of
    from yahtzee_oracle.sweeps.solving import find_values

    machine = Machine(spec)
    values = find_values(machine, progress)
    shares = shares_of(values, progress)
    mean = machine.observe(machine.start, "total") + float(values.to_come[0][0])
    boxes = dict(zip(spec.boxes, shares.boxes, strict=True))
    bonuses = {
        name: machine.function(part)(machine.start) + gain
        for (name, part), gain in zip(spec.bonus_parts.items(), shares.bonuses, strict=True)
    }
    listed = sum(boxes.values()) + sum(bonuses.values())
    other = 0.0 if isclose(listed, mean, abs_tol=1e-9) else mean - listed
    return Solution(mean, sqrt(shares.variance), boxes, bonuses, other, values.reachable.count)
