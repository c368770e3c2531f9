"""Which box a number stands for, in a program that numbers its boxes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from yahtzee_oracle.targets.binding.search.columns import Column
from yahtzee_oracle.targets.binding.search.question import RuleSet
from yahtzee_oracle.targets.binding.search.trials import FAINT, GOOD
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST_MATCHES = 3
_NEARLY_EXACT = 0.9
_ORDER_SIZE = 5
_MOST_ROWS_BETWEEN_SECTIONS = 3
"""Such as a subtotal and a bonus."""


def likely_orders(bench: Workbench, rules: RuleSet) -> Iterator[list[str | None]]:
    """The orders of the program's own lists of boxes, and then the usual ones."""
    for names in bench.source.lists:
        order = [bench.question.box_in(name, rules) for name in names]
        if len(set(order)) > _ORDER_SIZE:
            yield order
    usual: list[str | None] = list(rules.points)
    swapped = [*usual[:-2], *reversed(usual[-2:])]
    upper = len(bench.question.faces)
    for sums in range(_MOST_ROWS_BETWEEN_SECTIONS + 1):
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
    if len(by_number) < _FEWEST_MATCHES:
        return
    fits = {(n, box): fit(column, box) for n, column in by_number.items() for box in points}
    layouts = [
        [(start + at, box) for at, box in enumerate(order) if box and start + at in by_number]
        for order in orders
        for start in (1, 0, *range(-1, -len(order), -1), *range(2, max(by_number)))
    ]
    layout = max(layouts, key=lambda pairs: sum(fits[pair] ** 2 for pair in pairs))
    good = {number: box for number, box in layout if fits[number, box] >= GOOD}
    paying = [n for n, _ in layout if any(by_number[n].pays) and not by_number[n].is_default]
    if len(good) < _FEWEST_MATCHES or 2 * len(good) < len(paying):
        return
    covers_the_card = len(layout) == len(points) and len(good) > len(points) * 2 / 3
    # A last `else` pays for any number, so it shows no end of the card.
    known = [n for n in good if covers_the_card or not by_number[n].is_default] or list(good)
    unplaced_boxes = points.keys() - good.values()
    unplaced_numbers = by_number.keys() - dict(layout).keys()

    def keeps_its_place(number: int, box: str) -> bool:
        column, is_alike = by_number[number], fits[number, box] >= FAINT
        is_between_good_fits = min(known) < number < max(known)
        if column.is_default and number not in good and not is_between_good_fits:
            return covers_the_card
        # The program may have a row of its own here, such as a bonus, and this box further on.
        if not is_alike and any(column.pays) and any(fits[n, box] == 1 for n in unplaced_numbers):
            return False
        # It scores like a box that has no place yet, so the order may differ here.
        if any(fits[number, other] > _NEARLY_EXACT for other in unplaced_boxes):
            return number in good or (covers_the_card and is_alike)
        # It ignores the dice, so it is a box only if that box is broken.
        if len(set(column.values)) == 1 and len(set(points[box])) > 2:
            is_dead = not any(column.pays) or (column.is_default and number not in good)
            return covers_the_card or (is_between_good_fits and is_dead)
        return is_alike or is_between_good_fits or covers_the_card

    yield from ((by_number[n], box) for n, box in layout if keeps_its_place(n, box))


def _numbered(columns: list[Column]) -> dict[int, Column]:
    """A program counts with 1, 2, 3 or with "1", "2", "3", and never with some of each."""
    kinds = Counter(
        _kind(c) for c in columns if c.number is not None and any(c.pays) and not c.is_default
    )
    found: dict[int, Column] = {}
    varying = sorted(columns, key=lambda each: len(set(each.values)) == 1)
    for column in sorted(varying, key=lambda each: each.is_default or not any(each.pays)):
        if column.number is not None and kinds and _kind(column) is kinds.most_common(1)[0][0]:
            found.setdefault(column.number, column)
    return found


def _kind(column: Column) -> type:
    return type(column.token and column.token.value)
