"""Which box a number stands for, in a program that numbers its boxes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from yahtzee_oracle.targets.binding.search.columns import Column
from yahtzee_oracle.targets.binding.search.question import RuleSet
from yahtzee_oracle.targets.binding.search.trials import FAINT, GOOD
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEW = 3
_ORDER_SIZE = 5
_MOST_SUMS = 3
"""So many rows, such as a subtotal and a bonus, may lie between a card's two sections."""


def likely_orders(bench: Workbench, rules: RuleSet) -> Iterator[list[str | None]]:
    """The orders of the program's own lists of boxes, and then the usual ones."""
    for names in bench.source.lists:
        order = [bench.question.box_in(name, rules) for name in names]
        if len(set(order)) > _ORDER_SIZE:
            yield order
    usual: list[str | None] = list(rules.points)
    swapped = [*usual[:-2], *reversed(usual[-2:])]
    upper = len(bench.question.faces)
    for sums in range(_MOST_SUMS + 1):
        for order in (usual, swapped):
            yield [*order[:upper], *[None] * sums, *order[upper:]]


def by_position(
    columns: list[Column],
    orders: list[list[str | None]],
    points: dict[str, list[int]],
    fit: Callable[[Column, str], float],
) -> Iterator[tuple[Column, str]]:
    """Each numbered column with its box, under the order and the first number that fit best."""
    by_number = _numbered(columns)
    if len(by_number) < _FEW:
        return
    fits = {(n, box): fit(column, box) for n, column in by_number.items() for box in points}
    layouts = [
        [(start + at, box) for at, box in enumerate(order) if box and start + at in by_number]
        for order in orders
        for start in (1, 0, *range(-1, -len(order), -1), *range(2, max(by_number)))
    ]
    layout = max(layouts, key=lambda pairs: sum(fits[pair] ** 2 for pair in pairs))
    good = {number: box for number, box in layout if fits[number, box] >= GOOD}
    alive = [n for n, _ in layout if any(by_number[n].pays) and not by_number[n].is_default]
    if len(good) < _FEW or 2 * len(good) < len(alive):
        return
    is_whole = len(layout) == len(points) and len(good) > len(points) * 2 / 3
    for number, box in layout:
        column, is_alike = by_number[number], fits[number, box] >= FAINT
        is_inside = min(good) < number < max(good)
        if any(fits[number, other] > 0.9 for other in points.keys() - good.values()):
            is_kept = number in good or (is_whole and is_alike)
        elif len(set(column.values)) == 1 and len(set(points[box])) > 2:
            is_dead = not any(column.pays) or (column.is_default and number not in good)
            is_kept = is_whole or (is_inside and is_dead)
        else:
            is_kept = is_alike or is_inside or is_whole
        # The program may have a row of its own here, such as a bonus, and this box further on.
        is_further_on = (
            not is_alike
            and any(column.pays)
            and any(fits[other, box] == 1 for other in by_number.keys() - dict(layout).keys())
        )
        if is_kept and not is_further_on:
            yield column, box


def _numbered(columns: list[Column]) -> dict[int, Column]:
    """A program counts with 1, 2, 3 or with "1", "2", "3", and never with some of each."""
    kinds = Counter(
        _kind(c) for c in columns if c.number is not None and any(c.pays) and not c.is_default
    )
    found: dict[int, Column] = {}
    for column in sorted(columns, key=lambda each: each.is_default or not any(each.pays)):
        if column.number is not None and kinds and _kind(column) is kinds.most_common(1)[0][0]:
            found.setdefault(column.number, column)
    return found


def _kind(column: Column) -> type:
    return type(column.token and column.token.value)
