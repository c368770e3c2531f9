"""Spares a bound program the calls whose points are known already. A check makes 100,000."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from contextlib import suppress

from yahtzee_oracle.programs.limits import Stopped

_Score = Callable[[list[int], str], object]


def remembering(
    score: _Score,
    sorted_for: Collection[str],
    together: Collection[str],
    score_together: Callable[[list[int]], dict[str, object]],
) -> _Score:
    """Some boxes' calls sort the dice first, and some boxes all get their points from one call."""
    known: dict[tuple[str, tuple[int, ...]], object] = {}

    def remembered(dice: list[int], box: str) -> object:
        # A traced call is made to see which lines it runs.
        if (box not in sorted_for and box not in together) or sys.gettrace():
            return score(dice, box)
        roll = tuple(sorted(dice) if box in sorted_for else dice)
        if (box, roll) not in known and box in together:
            with suppress(Exception, Stopped):  # The box's own call will show what went wrong.
                known.update(((b, roll), each) for b, each in score_together(list(dice)).items())
        if (box, roll) not in known:
            known[box, roll] = score(dice, box)
        return known[box, roll]

    return remembered
