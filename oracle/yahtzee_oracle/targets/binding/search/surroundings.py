"""Doubts that come from the game's code that our calls do not run, such as its menu."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from yahtzee_oracle.targets.binding.search import call_sites, menus
from yahtzee_oracle.targets.binding.search.choice import MOST_ODD, Choice
from yahtzee_oracle.targets.binding.search.columns import RESULT, Column, cell
from yahtzee_oracle.targets.binding.search.inline import amounts_paid
from yahtzee_oracle.targets.binding.search.signatures import failing_call
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.tokens import Token
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST_AMOUNTS = 3
_FEWEST_BOXES = 6
_BOX_ARGUMENT = re.compile(r", box\b|\(box,")
_Reasons = Iterator[tuple[str, str]]
"""Boxes, each with why it is in doubt."""


def doubt(bench: Workbench, choice: Choice, units_run: Callable[[Column], set[Unit]]) -> None:
    run = {unit for each in choice.boxes.values() for unit in units_run(each.column)}
    files = {unit.file for c in choice.boxes.values() if (unit := c.column.call.callee.unit)}
    files.update(unit.file for unit in run)
    left_out = [
        unit
        for unit in bench.source.units
        if unit in bench.source.live and unit not in run and not _is_a_copy(bench, unit, files)
        if not bench.question.suggests(f"{unit.owner} {unit.name}", "advice")
    ]
    slips = list(menus.slips(bench, choice, left_out))
    for find in (_miscalled, _spelt_otherwise, _stored_elsewhere, _typed_as_text):
        slips += find(bench, choice)
    slips += _untried_callers(bench, choice, left_out, units_run)
    for box, reason in slips:
        if box in choice.boxes:
            choice.boxes[box].add_doubt(reason)
            choice.conflicts.add(box)
    for box, reason in [*_never_called(bench, choice), *_other_scorers(bench, choice, left_out)]:
        choice.boxes[box].add_doubt(reason)


def _is_a_copy(bench: Workbench, unit: Unit, files: set[Path]) -> bool:
    """Whether another version of the game has taken it from these files, word for word."""
    namesakes = (each for each in bench.source.named.get(unit.name, []) if each.file in files)
    return unit.file not in files and any(
        ast.dump(e.node) == ast.dump(unit.node) for e in namesakes
    )


def _other_scorers(bench: Workbench, choice: Choice, left_out: list[Unit]) -> _Reasons:
    """Code that pays points, and that could not be called, may be the scorer of the real game."""
    tried = {each.column.call.callee.unit for each in choice.candidates}
    units = {box: each.column.call.callee.unit for box, each in choice.boxes.items()}
    are_in_use = all(unit in bench.source.live for unit in units.values())
    for other in left_out:
        if are_in_use and bench.question.suggests(other.file.stem, "training"):
            continue
        choices = [node for node in other.nodes if isinstance(node, (ast.If, ast.IfExp))]
        amounts = amounts_paid(bench, other.nodes)
        if other in tried or not choices or len(amounts) < _FEWEST_AMOUNTS:
            continue
        place = bench.place(other.file, other.line)
        # A caller may put its own points in place of the scorer's, as a joker does.
        calls_a_scorer = any(unit and unit.name in other.reads for unit in tried)
        # Numbers that it sets whatever happens are sizes, as of a window's rows.
        pays_sometimes = amounts_paid(bench, [n for each in choices for n in ast.walk(each)])
        for box, unit in units.items() if calls_a_scorer and pays_sometimes else []:
            if set(choice.rules.points[box]) <= {0, *amounts} and unit in bench.source.reach(other):
                yield box, f"is called by the code at {place}, which may pay other points instead"
        apart = [
            box
            for box, unit in units.items()
            if unit and unit not in bench.source.reach(other)
            if unit not in bench.source.live or unit.file != other.file
        ]
        if 2 * len(apart) > len(units):
            reason = f"may not be the game's scorer, as the code at {place} pays points too"
            yield from ((box, reason) for box in apart)


def _untried_callers(
    bench: Workbench, choice: Choice, left_out: list[Unit], units_run: Callable[[Column], set[Unit]]
) -> _Reasons:
    """If the callers of several right scorers spoil the points, so may one that we cannot run."""
    right = [each for each in choice.candidates if each.fit == 1 and each.is_named]
    spoilt = {
        outer.box: (unit.file, unit.owner)
        for outer in choice.candidates
        if outer.is_named and outer.fit < 1 and not outer.is_dead
        if (unit := outer.column.call.callee.unit) and unit in bench.source.live
        for inner in right
        if inner.box == outer.box
        and inner.column.call.callee.unit in units_run(outer.column) - {unit}
    }
    for caller in left_out if len(spoilt) > MOST_ODD else []:
        box = bench.question.box_in(caller.name, choice.rules) or ""
        is_alike = box in choice.boxes and (caller.file, caller.owner) in spoilt.values()
        if is_alike and choice.boxes[box].column.call.callee.unit in bench.source.reach(caller):
            where = f"`{caller.name}` ({bench.place(caller.file, caller.line)})"
            why = "Functions like it change the points of other boxes"
            yield box, f"is called by {where}, which could not be run. {why}"


def _never_called(bench: Workbench, choice: Choice) -> _Reasons:
    """Where the game makes the other boxes' calls, it scores this box in some other way."""

    def is_called(column: Column) -> bool:
        unit, token = column.call.callee.unit, column.token
        if not unit or unit not in bench.source.live:
            return False
        is_argument = token and type(token.value) is int and _BOX_ARGUMENT.search(column.call.text)
        passed = bench.source.constants_passed(unit.name) if is_argument else None
        return not (token and passed) or token.value in passed

    unused = [box for box, each in choice.boxes.items() if not is_called(each.column)]
    # A script that only prints some boxes' points, and has no player, may leave out any number.
    has_player = "input" in bench.source.call_sites or bench.program.stand_ins
    is_odd = len(unused) <= MOST_ODD or (has_player and 2 * len(unused) <= len(choice.boxes))
    if is_odd and len(choice.boxes) >= _FEWEST_BOXES and not _calls_by_name(bench):
        for box in unused:
            yield box, "is never called for this box, although the game scores the other boxes"


def _miscalled(bench: Workbench, choice: Choice) -> _Reasons:
    """Our call may work where the game's cannot, as for a method that lacks `self`."""
    for box, each in choice.boxes.items():
        callee = each.column.call.callee
        if callee.unit and not callee.units and (found := failing_call(bench, callee.unit)):
            call, caller = found
            place = bench.place(caller.file, call.lineno)
            yield box, f"cannot be called as the game does at {place}, with `{ast.unparse(call)}`"


def _calls_by_name(bench: Workbench) -> bool:
    """As in `getattr(card, name)(dice)`. `eval(input())` only reads a number."""
    sites = bench.source.call_sites
    calls = (call for name in ("eval", "getattr", "globals") for call, _ in sites.get(name, []))
    return any("input(" not in ast.unparse(call) for call in calls)


def _stored_elsewhere(bench: Workbench, choice: Choice) -> _Reasons:
    """A function may give the right points, and write them in another box when asked to."""
    stores: dict[str, dict[str, int]] = {}
    for box, each in choice.boxes.items():
        unit = each.column.call.callee.unit
        is_its_own = unit and bench.question.box_in(unit.name, choice.rules) == box
        if unit and is_its_own and each.column.place[0] == RESULT[0]:
            stores[box] = {
                named: node.lineno
                for node in unit.nodes
                if isinstance(node, (ast.Attribute, ast.Subscript))
                if isinstance(node.ctx, ast.Store)
                for key in menus.keys_in([node])
                if (named := bench.question.box_in(key, choice.rules))
            }
    odd = [box for box, lines in stores.items() if len(lines) == 1 and box not in lines]
    if len(odd) <= MOST_ODD < sum(box in lines for box, lines in stores.items()):
        for box in odd:
            ((other, line),) = stores[box].items()
            yield box, f"writes its points in the place of {other}, at line {line}"


def _spelt_otherwise(bench: Workbench, choice: Choice) -> _Reasons:
    """The game's list of boxes may say "Full House" where its scorer says "Full house"."""
    columns = {box: each.column for box, each in choice.boxes.items()}
    keys = {box: c.token.value if c.token else c.place[-1] for box, c in columns.items()}
    if _calls_by_name(bench):
        keys |= {box: columns[box].call.callee.name for box in keys if keys[box] == RESULT[0]}
    texts = {box: key for box, key in keys.items() if type(key) is str and key != RESULT[0]}
    constants = [value for _, name, value in bench.data if name.isupper() and type(value) is str]
    for listed in (*bench.source.lists, constants):
        unlisted = [box for box, text in texts.items() if text not in listed]
        if len(unlisted) > MOST_ODD or len(texts) < _FEWEST_BOXES:
            continue
        for name in listed:
            box = bench.question.box_in(name, choice.rules)
            if box not in unlisted or not get_close_matches(name.lower(), [texts[box].lower()]):
                continue
            # A scorer may accept several names for a box.
            unit = columns[box].token and columns[box].call.callee.unit
            if not (unit and any(name in each.constants for each in bench.source.reach(unit))):
                yield box, f"calls it {texts[box]!r}, but elsewhere the game spells it {name!r}"


def _typed_as_text(bench: Workbench, choice: Choice) -> _Reasons:
    """A scorer that knows boxes by number may only ever get the text that is typed."""
    rolls = bench.question.rolls[: bench.question.samples]
    for box, each in choice.boxes.items():
        column = each.column
        unit, token = column.call.callee.unit, column.token
        at = next((at for at, pick in enumerate(column.call.arguments) if pick.has_box), None)
        if not (unit and token and type(token.value) is int) or at is None:
            continue
        sites = bench.source.call_sites.get(unit.name, [])
        # Variables are matched by name, and another game in the folder may have a namesake.
        askers = (asker.file for _, asker in bench.source.call_sites.get("input", []))
        is_asked = any(bench.versions.are_together(file, unit.file) for file in askers)
        if (
            is_asked
            and sites
            and all(at < len(c.args) and call_sites.is_typed(bench, c.args[at]) for c, _ in sites)
        ):
            as_text = replace(column, token=Token(repr(str(token.value)), str(token.value)))
            if [cell(bench.value(as_text.statements(bench), d)) for d in rolls] != column.values:
                yield box, "pays for a number, but the game gives it the text that is typed"
