"""Which box a number stands for, in a program that numbers its boxes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from yahtzee_oracle.targets.binding.search.columns import Column
from yahtzee_oracle.targets.binding.search.question import RuleSet, words_of
from yahtzee_oracle.targets.binding.search.trials import FAINT, GOOD
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST_MATCHES = 3
_NEARLY_EXACT = 0.9
_ORDER_SIZE = 5
_CLEAR_GAIN = 0.5
"""In boxes: one that fits exactly counts as 1."""
_LONGEST_NAME = 4
"""In words, as in "three of a kind"."""
_MOST_ROWS_BETWEEN_SECTIONS = 3
"""Such as a subtotal and a bonus."""


class Orders:
    """The orders in which a program may number its boxes."""

    def __init__(self, bench: Workbench, rules: RuleSet) -> None:
        self._bench, self._rules = bench, rules
        self._likely = list(_likely_orders(bench, rules))
        self.upper_count = len(bench.question.faces)
        self.longest = max(map(len, self._likely))

    def best_layout(
        self, numbers: Collection[int], starts: Sequence[int], fit: Callable[[int, str], float]
    ) -> dict[int, str]:
        """The box of each number, under the order and the first number that fit best."""

        def laid_out(order: list[str | None], start: int) -> dict[int, str]:
            return {at: box for at, box in enumerate(order, start) if box and at in numbers}

        def likeness(layout: dict[int, str]) -> float:
            return sum(fit(at, box) ** 2 for at, box in layout.items())

        layouts = ((laid_out(order, start), start) for order in self._likely for start in starts)
        whole, start = max(layouts, key=lambda each: likeness(each[0]))
        # A card may lack a box, which moves the later ones up.
        shorter = (
            (laid_out(order[:at] + order[at + 1 :], start), start + at, box)
            for order in self._likely
            for at, box in enumerate(order)
        )
        short, gap, missing = max(shorter, key=lambda each: likeness(each[0]))
        if likeness(short) < likeness(whole) + _CLEAR_GAIN:
            return whole
        # But a scorer that skips an upper box, or one of the game's own menu, is at fault.
        upper = list(self._rules.points)[: self.upper_count]
        if missing in upper or missing in self._mentioned:
            return whole
        # A faulty row beside the gap may as well be the box that seems to be missing.
        beside = (gap - 1, gap)
        return {at: box for at, box in short.items() if at not in beside or fit(at, box) == 1}

    @cached_property
    def _mentioned(self) -> set[str | None]:
        """The boxes that a function's name or any part of a text stands for."""
        units = self._bench.source.units
        texts = {each for unit in units for each in [unit.name, *unit.constants]}
        phrases = {
            " ".join(words[at : at + length])
            for words in (words_of(text) for text in texts if isinstance(text, str))
            for at in range(len(words))
            for length in range(1, _LONGEST_NAME + 1)
        }
        return {self._bench.question.box_in(phrase, self._rules) for phrase in phrases}


def _likely_orders(bench: Workbench, rules: RuleSet) -> Iterator[list[str | None]]:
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
    orders: Orders,
    points: dict[str, list[int]],
    fit: Callable[[Column, str], float],
) -> Iterator[tuple[Column, str]]:
    """Each numbered column with its box."""
    by_number = _numbered(columns)
    if len(by_number) < _FEWEST_MATCHES:
        return
    fits = {(n, box): fit(column, box) for n, column in by_number.items() for box in points}
    starts = (1, 0, *range(-1, -orders.longest, -1), *range(2, max(by_number)))
    layout = orders.best_layout(by_number, starts, lambda n, box: fits[n, box]).items()
    good = {number: box for number, box in layout if fits[number, box] >= GOOD}
    paying = [n for n, _ in layout if any(by_number[n].pays) and not by_number[n].is_default]
    if len(good) < _FEWEST_MATCHES or 2 * len(good) < len(paying):
        return
    # One line scores all upper boxes, so one slip may spoil them all.
    upper = list(points)[: orders.upper_count]
    lower_boxes_fit = points.keys() - set(upper) <= set(good.values())
    upper_boxes_have_code = all(not by_number[n].is_default for n, box in layout if box in upper)
    is_mostly_good = len(good) > len(points) * 2 / 3 or (lower_boxes_fit and upper_boxes_have_code)
    covers_the_card = len(layout) == len(points) and is_mostly_good
    # A last `else` pays for any number, so it shows no end of the card.
    known = [n for n in good if covers_the_card or not by_number[n].is_default] or list(good)
    unplaced_boxes = points.keys() - good.values()
    unplaced_numbers = by_number.keys() - dict(layout).keys()

    def keeps_its_place(number: int, box: str) -> bool:
        column, is_alike = by_number[number], fits[number, box] >= FAINT
        is_between_good_fits = min(known) < number < max(known)
        if column.is_default and number not in good and not is_between_good_fits:
            # A last `else` that pays nothing, or is another box, is no code for this one.
            is_taken = any(by_number[n].values == column.values for n in good)
            return covers_the_card and any(column.pays) and not is_taken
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
