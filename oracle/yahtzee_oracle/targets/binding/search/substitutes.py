"""Doubts about code that may only stand in for the game's own, and so hide a fault in that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from yahtzee_oracle.targets.binding.search.choice import Choice, is_most
from yahtzee_oracle.targets.binding.search.columns import UNUSABLE, Column
from yahtzee_oracle.targets.binding.search.matching import Candidate
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST_BOXES = 3


def doubt(
    bench: Workbench,
    choice: Choice,
    columns: list[Column],
    units_run: Callable[[Column], set[Unit]],
) -> None:
    _doubt_substitutes(bench, choice)
    _doubt_beside_a_dead_box(bench, choice, units_run)
    _doubt_beside_a_lost_function(bench, choice, columns, units_run)
    _doubt_inner_scorers(choice, units_run)
    _doubt_the_unreached(bench, choice)
    _doubt_other_versions(bench, choice)


def twinned_boxes(bench: Workbench, choice: Choice) -> set[str]:
    """Those with two functions in use whose names differ in digits, as `p1_ones` and `p2_ones`."""
    named = ((bench.question.box_in(unit.name, choice.rules), unit) for unit in bench.source.units)
    found = ((each.box, each.column.call.callee.unit) for each in choice.candidates)
    names = {(box, u.file, u.name) for box, u in (*named, *found) if u and u in bench.source.live}
    alike = Counter((box, file, re.sub(r"\d", "", name)) for box, file, name in names)
    return {box for (box, _, _), count in alike.items() if box and count > 1}


def _doubt_substitutes(bench: Workbench, choice: Choice) -> None:
    """Where the game's code for a box is broken, other code may be found that hides the fault."""

    def origins(candidate: Candidate) -> set[object]:
        unit = candidate.column.call.callee.unit
        return {candidate.column.call, unit and unit.file}

    boxes = Counter(origin for each in choice.boxes.values() for origin in origins(each))
    usual = {origin for origin, count in boxes.items() if 2 * count > len(choice.rules.points)}
    for box, each in choice.boxes.items():
        takes_a_number = each.column.token and each.column.token.number is not None
        is_for_few = min(each.coverage, boxes[each.column.call]) <= _FEWEST_BOXES
        is_helper = not each.is_named or (takes_a_number and is_for_few)
        is_outvoted = each.column.call not in usual and any(
            usual & (origins(other) - origins(each))
            or (is_helper and other.coverage > each.coverage)
            for other in choice.candidates
            if other.box == box and other.is_named and other.column.values != each.column.values
        )
        if is_outvoted:
            each.add_doubt("scores it otherwise than the code for most boxes does")
        helper = each.column.call.callee.unit
        if not is_helper or not helper:
            continue
        for unit in bench.source.units:
            if not unit.is_function or bench.question.box_in(unit.name, choice.rules) != box:
                continue
            # A game is named after a box, and so may be the function that plays it.
            if any(u.draws for u in bench.source.reach(unit)):
                continue
            is_beside = (unit.file, unit.owner) == (helper.file, helper.owner)
            if helper in bench.source.reach(unit)[1:]:
                each.add_doubt(f"only helps `{unit.name}`, which gave no points")
            elif is_beside and not each.is_named and unit not in bench.source.reach(helper):
                each.add_doubt(f"has no box's name, and the box's own `{unit.name}` gave no points")
                choice.conflicts.add(box)


def _doubt_beside_a_dead_box(
    bench: Workbench, choice: Choice, units_run: Callable[[Column], set[Unit]]
) -> None:
    """Of two scorers, we chose the one that pays in a box. The game may use the broken one."""
    right = {(each.column.call, each.box) for each in choice.candidates if each.fit == 1}
    boxes_right = Counter(call for call, _ in right)
    for dead in (each for each in choice.candidates if each.is_dead and each.box in choice.boxes):
        chosen, column = choice.boxes[dead.box], dead.column
        unit, scorer = column.call.callee.unit, chosen.column.call.callee.unit
        if not unit or unit not in bench.source.live or chosen.is_dead:
            continue
        knows_the_box = not column.is_default or (column.token and column.token.is_own)
        if (
            knows_the_box
            and is_most(boxes_right[column.call], len(choice.boxes))
            and not bench.question.suggests(f"{unit.owner} {unit.name}", "advice")
            and scorer not in units_run(column)
            and unit not in units_run(chosen.column)
        ):
            other = f"`{unit.name}` ({bench.place(unit.file, unit.line)})"
            chosen.add_doubt(f"gives points, but the game may use {other}, which never does")
            choice.conflicts.add(dead.box)


def _doubt_beside_a_lost_function(
    bench: Workbench,
    choice: Choice,
    columns: list[Column],
    units_run: Callable[[Column], set[Unit]],
) -> None:
    """If `add_ones` and `add_twos` give points and `add_threes` gives none, it may be broken."""

    def kind_of(unit: Unit) -> object:
        _, other_words = choice.rules.split(unit.name) or ("", ())
        return unit.file, unit.owner, other_words

    alive = (each for each in choice.candidates if not each.is_dead)
    scorers = {unit: each for each in alive if (unit := each.column.call.callee.unit)}
    stopped = {each.call.callee.unit for each in columns if UNUSABLE in each.values}
    in_use = (u for u in bench.source.units if u in bench.source.live and u not in stopped)
    boxes = {unit: bench.question.box_in(unit.name, choice.rules) for unit in in_use}
    paying = Counter(kind_of(u) for u, c in scorers.items() if c.fit == 1 and boxes.get(u) == c.box)
    for unit, box in boxes.items():
        chosen = choice.boxes.get(box or "")
        if (
            chosen
            and unit.is_function
            and paying[kind_of(unit)] >= _FEWEST_BOXES
            and unit not in {*scorers, *units_run(chosen.column)}
            and not (chosen.gate and chosen.gate.column.call.callee.unit is unit)
            and not any(each.draws for each in bench.source.reach(unit))
        ):
            other = f"`{unit.name}` ({bench.place(unit.file, unit.line)})"
            chosen.add_doubt(f"gives points, but the game also uses {other}, which never did")
            choice.conflicts.add(chosen.box)


def _doubt_inner_scorers(choice: Choice, units_run: Callable[[Column], set[Unit]]) -> None:
    """A call may hand every box but one to a scorer. Asking that scorer would hide the gap."""
    calls = Counter(each.column.call for each in choice.boxes.values())
    for outer in (call for call, count in calls.items() if count == len(choice.rules.points) - 1):
        usual = [each for each in choice.boxes.values() if each.column.call is outer]
        for each in (each for each in choice.boxes.values() if each not in usual):
            inner = each.column.call.callee.unit
            if each.coverage > len(usual) and all(inner in units_run(c.column) for c in usual):
                name = outer.callee.name or outer.callee.text
                each.add_doubt(
                    f"is reached through `{name}` for every other box. That may refuse this one"
                )
                choice.conflicts.add(each.box)


def _doubt_the_unreached(bench: Workbench, choice: Choice) -> None:
    """A right function may have one caller, such as `score(box, dice)`, that never gets to it."""
    with_a_box = [each for each in choice.candidates if each.column.token and each.fit == 1]
    boxes_paid = Counter(each.column.call.callee.unit for each in with_a_box)
    for each in choice.boxes.values():
        unit = each.column.call.callee.unit
        if not unit or each.column.token or each.fit < 1:
            continue
        users = [other for other in bench.source.units if unit.name in other.reads]
        rivals = (c for c in choice.candidates if c.box == each.box and not c.is_dead)
        paying = {c.column.call.callee.unit for c in rivals}
        if len(users) == 1 and users[0] not in paying and boxes_paid[users[0]] >= _FEWEST_BOXES:
            caller = f"`{users[0].name}` ({bench.place(users[0].file, users[0].line)})"
            each.add_doubt(f"is right, but its only caller, {caller}, never gave its points")
            choice.conflicts.add(each.box)


def _doubt_other_versions(bench: Workbench, choice: Choice) -> None:
    """A second game in the folder must not fill the gaps of the one that has most boxes."""
    file_of = {c: unit.file for c in choice.candidates if (unit := c.column.call.callee.unit)}
    chosen = [each for each in choice.boxes.values() if each in file_of]
    candidates_with = {
        file: [each for each in file_of if bench.versions.are_together(file, file_of[each])]
        for file, _ in Counter(file_of[each] for each in chosen).most_common()
    }
    if len(candidates_with) < 2:
        return
    main = max(candidates_with, key=lambda file: len({c.box for c in candidates_with[file]}))
    in_main = candidates_with[main]
    # A file that only has other boxes is no version: it may be the other half of a card.
    boxes = {each.box for each in in_main}
    other_versions = {file_of[c] for c in file_of if c not in in_main and c.box in boxes}
    for each in (each for each in chosen if file_of[each] in other_versions):
        if not any(c.box == each.box and c.column.values == each.column.values for c in in_main):
            each.add_doubt(f"seems to be of another version than {bench.file_name(main)}")
            choice.conflicts.add(each.box)
