"""Picks and runs the sweeps that answer a question about odds. Importing this needs Numba."""

import json
from collections.abc import Sequence
from math import fsum
from typing import Any

from yahtzee_oracle import cache
from yahtzee_oracle.analysis.optimal import solve
from yahtzee_oracle.analysis.values import reachable_positions
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.language.load import claim_from
from yahtzee_oracle.language.tree import Expr, Spec
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.any_position import AnyPosition
from yahtzee_oracle.sweeps.best_chance import best_chance_by_card, best_chance_by_total
from yahtzee_oracle.sweeps.compiled_rules import compile_rules, compile_tracking
from yahtzee_oracle.sweeps.conditions import Condition
from yahtzee_oracle.sweeps.distribution import follow_best_play
from yahtzee_oracle.sweeps.mean_values import find_mean_values
from yahtzee_oracle.sweeps.reachable import LARGEST_TOTAL, Layer, Reachable, find_reachable
from yahtzee_oracle.sweeps.refusals import TooLarge
from yahtzee_oracle.sweeps.total_windows import (
    MOST_CELLS,
    Windows,
    cell_count,
    cells_at_once,
    still_to_gain,
    windows_for,
)

TARGETS = "best-chances"
# Every lower target is answered too, unless that is more than so many times the work.
EXTRA_WORK_FOR_LOWER_TARGETS = 3


def find_odds(machine: Machine, expr: Expr, fresh: bool, progress: Progress) -> tuple[float, float]:
    """The usual chance and the best."""
    position = AnyPosition(machine.spec)
    condition = Condition(position, expr)
    if condition.reads_only_total:
        return _odds_of_the_total(machine, condition, fresh, progress)
    reachable_positions(machine, progress)  # A refusal of the rules themselves comes first.
    progress("Preparing the condition", 0, 1)
    rules = compile_tracking(position, condition.tracked())
    try:
        # What a condition tracks multiplies turn by turn, so the first layers do not give it away.
        reachable = find_reachable(machine, rules, progress, estimate_first=True)
    except TooLarge as refusal:
        raise _too_large(f"to tell apart {refusal.size}") from None
    if not condition.reads_total:
        usual = _usual_chance(reachable, condition, progress)
        return usual, best_chance_by_card(reachable, condition, progress)
    windows = _fitting(windows_for(reachable, still_to_gain(reachable, progress), condition.totals))
    usual = _usual_chance(reachable, condition, progress)
    chance = best_chance_by_total(reachable, condition, windows, progress)
    return usual, chance(0, machine.observe(machine.start, "total"))


def find_best_chances(
    machine: Machine, positions: Sequence[Position], target: int, progress: Progress
) -> list[float]:
    spec, target = machine.spec, max(-2 * LARGEST_TOTAL, min(target, 2 * LARGEST_TOTAL))
    progress("Preparing the rules", 0, 1)
    reachable = find_reachable(machine, compile_rules(machine), progress, positions)
    condition = Condition(AnyPosition(spec), claim_from(spec, f"total >= {target}").condition)
    windows = _fitting(windows_for(reachable, still_to_gain(reachable, progress), condition.totals))
    chance = best_chance_by_total(reachable, condition, windows, progress)
    totals = (machine.observe(position, "total") for position in positions)
    return list(map(chance, reachable.starts, totals))


def _odds_of_the_total(
    machine: Machine, condition: Condition, fresh: bool, progress: Progress
) -> tuple[float, float]:
    spec, target = machine.spec, condition.target
    best = None if fresh or target is None else _stored_chance(spec, target)
    if best is None:
        best = _best_chance_of_the_total(machine, condition, progress)
    distribution = solve(spec, fresh, progress).distribution
    if not distribution:
        raise _too_large("more totals to follow than fit in memory")
    usual = fsum(c for total, c in distribution.items() if condition.is_met_by_total(total))
    return usual, best


def _best_chance_of_the_total(machine: Machine, condition: Condition, progress: Progress) -> float:
    reachable, start = (
        reachable_positions(machine, progress),
        machine.observe(machine.start, "total"),
    )
    to_gain = still_to_gain(reachable, progress)
    windows = _fitting(windows_for(reachable, to_gain, condition.totals))
    # A target that is n lower is this target for a game that starts with n points.
    wider = windows_for(reachable, to_gain, condition.totals, with_head_starts=True)
    is_cheap = cell_count(wider) <= EXTRA_WORK_FOR_LOWER_TARGETS * cell_count(windows)
    if condition.target is None or not is_cheap or cells_at_once(wider) > MOST_CELLS:
        return best_chance_by_total(reachable, condition, windows, progress)(0, start)
    chance = best_chance_by_total(reachable, condition, wider, progress)
    totals = range(wider[0].lowest[0], wider[0].highest[0] + 1)
    highest = condition.target + start - totals[0]
    if condition.target <= highest and _stored_chance(machine.spec, condition.target) is None:
        table = json.dumps([highest, [chance(0, total) for total in totals]])
        cache.store(TARGETS, machine.spec.digest, table.encode())
    return chance(0, start)


def _stored_chance(spec: Spec, target: int) -> float | None:
    """The table runs from its highest target down to one that every game reaches."""
    highest, chances = json.loads(cache.load(TARGETS, spec.digest) or "[0, []]")
    if not chances or target > highest:
        return None
    return float(chances[min(highest - target, len(chances) - 1)])


def _usual_chance(reachable: Reachable, condition: Condition, progress: Progress) -> float:
    found: list[float] = []

    def count(layer: Layer, numbers: Any, totals: Any, chances: Any) -> None:
        found.append((chances * condition.is_met(layer.positions, numbers, totals)).sum())

    values = find_mean_values(reachable, progress)
    statistics = follow_best_play(values, count, progress, condition.reads_total)
    if statistics.has_totals != condition.reads_total:
        raise _too_large("more totals to follow than fit in memory")
    return fsum(found)


def _fitting(windows: list[Windows]) -> list[Windows]:
    if (cells := cells_at_once(windows)) > MOST_CELLS:
        needed, room = (f"{count * 8 / 1e9:,.1f} GB" for count in (cells, MOST_CELLS))
        raise _too_large(f"{needed} of chances to hold at once, and there is room for {room}")
    return windows


def _too_large(size: str) -> TooLarge:
    return TooLarge(
        "this question is too large to answer",
        size,
        "Ask about fewer boxes at once, and compare `total` only with a number.",
    )
