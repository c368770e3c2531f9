"""Chances and distributions, for people and for spreadsheets."""

from collections.abc import Mapping
from itertools import accumulate
from math import fsum, log10

from yahtzee_oracle.reporting.layout import table

MOST_BARS, LONGEST_BAR = 20, 48


def percentage(chance: float) -> str:
    """100% is kept for what is certain, as far as the arithmetic can tell."""
    return "over 99.9999%" if 0.999999 < chance < 1 - 1e-12 else f"{chance:.4%}"


def in_words(chance: float) -> str:
    """As "1 in N" too, if the chance is small."""
    if chance == 0:
        return "never"
    if chance >= 0.2:
        return percentage(chance)
    games = 1 / chance
    if games >= 1e15:
        digits, power = f"{games:.2e}".split("e")
        return f"1 in {digits} x 10^{int(power)}"
    decimals = 2 - int(log10(games))
    one_in = f"1 in {round(games, decimals):,.{max(decimals, 0)}f}"
    return f"{percentage(chance)}, or {one_in}" if chance >= 1e-5 else one_in


def histogram(distribution: Mapping[int, float], percentiles: Mapping[int, int]) -> list[str]:
    """Bars of equal width for all but the rarest totals, which have a line at each end."""
    low, high = min(percentiles.values()), max(percentiles.values())
    widths = (step * 10**power for power in range(10) for step in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < MOST_BARS)
    first, end = low // width * width, (high // width + 1) * width

    def chance_of(start: float, stop: float) -> float:
        return fsum(chance for total, chance in distribution.items() if start <= total < stop)

    bars = {
        f"{start} to {start + width - 1}" if width > 1 else str(start): chance_of(
            start, start + width
        )
        for start in range(first, end, width)
    }
    if below := chance_of(min(distribution), first):
        bars = {f"below {first}": below, **bars}
    if above := chance_of(end, max(distribution) + 1):
        bars[f"{end} or more"] = above
    scale = LONGEST_BAR / max(bars.values())
    rows = [[label, f"{chance:.2%}", "#" * round(chance * scale)] for label, chance in bars.items()]
    return table([["total", "chance", ""], *rows], right={0, 1})


def as_csv(distribution: Mapping[int, float]) -> str:
    # Summed from the top, so that the smallest chances keep their digits.
    at_least = list(accumulate(reversed(list(distribution.values()))))[::-1]
    rows = zip(distribution.items(), at_least, strict=True)
    lines = (f"{total},{chance!r},{min(tail, 1.0)!r}\n" for (total, chance), tail in rows)
    return "total,chance,chance_of_at_least\n" + "".join(lines)
