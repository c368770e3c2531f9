"""Doubts about where a call writes its points: on the card, and in a running total."""

from __future__ import annotations

from collections import Counter, defaultdict

from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.choice import MOST_ODD, Choice
from yahtzee_oracle.targets.binding.search.columns import RESULT, Column
from yahtzee_oracle.targets.binding.search.matching import Candidate
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST_BOXES = 3


def doubt(bench: Workbench, choice: Choice, columns: list[Column]) -> None:
    _doubt_shared_places(choice)
    _doubt_borrowed_names(bench, choice)
    _doubt_the_unwritten(choice)
    _doubt_the_uncounted(bench, choice, columns)


def _doubt_shared_places(choice: Choice) -> None:
    """Where boxes have places of their own on a card, two in one place cannot both be right."""
    written = [each for each in choice.boxes.values() if each.column.place[0] != RESULT[0]]
    if len({each.column.place for each in written}) <= _FEWEST_BOXES:
        return
    for each in written:
        others = [c.box for c in written if c.column.place == each.column.place and c is not each]
        if len(others) == 1:
            each.add_doubt(f"writes its points in the same place as {others[0]}")
            choice.conflicts.add(each.box)


def _doubt_borrowed_names(bench: Workbench, choice: Choice) -> None:
    """A box's points may be stored under another box's name, as in `found["Chance"] = 50`."""
    titles = {box: each.column.title for box, each in choice.boxes.items() if each.column.title}
    owners = {t: box for box, t in titles.items() if bench.question.box_in(t, choice.rules) == box}
    for box, title in titles.items() if len(owners) > _FEWEST_BOXES else []:
        if owners.get(title, box) != box:
            choice.boxes[box].add_doubt(f"puts its points under {title!r}, which is another box")
            choice.conflicts.add(box)


def _doubt_the_unwritten(choice: Choice) -> None:
    """Where like functions write their points on the card, it is not enough to return them."""
    columns = [each.column for each in choice.boxes.values()]
    writers = Counter(c.call.callee.family for c in columns if c.place[0] != RESULT[0] and c.title)
    for each in choice.boxes.values():
        alike = writers[each.column.call.callee.family]
        is_odd = alike >= max(_FEWEST_BOXES, len(choice.rules.points) - MOST_ODD)
        if is_odd and each.column.place[0] == RESULT[0] and each.fit == 1:
            each.add_doubt("returns its points, but unlike other boxes' code does not write them")
            choice.conflicts.add(each.box)


def _doubt_the_uncounted(bench: Workbench, choice: Choice, columns: list[Column]) -> None:
    """Where the other boxes' code keeps a running total, a box's own place is not enough."""
    boxes = {(c.column.call, c.column.token): c for c in choice.boxes.values() if not c.is_dead}
    adders: dict[str, set[Candidate]] = defaultdict(set)
    for column in columns:
        each, name = boxes.get((column.call, column.token)), places.name_of(column.place[-1])
        if each and bench.is_grand_total(name) and any(column.pays):
            adders[name].add(each)
    for name, adding in adders.items():
        rest = [each for each in boxes.values() if each not in adding]
        for each in rest if len(adding) > 2 * len(rest) else []:
            if any(c.column.call.callee.family == each.column.call.callee.family for c in adding):
                each.add_doubt(f"does not add its points to `{name}`, as other boxes' code does")
                choice.conflicts.add(each.box)
