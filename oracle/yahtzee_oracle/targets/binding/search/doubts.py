"""Sets aside what would be called right or wrong, but may well come of how we call it."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from yahtzee_oracle.targets.binding.search import (
    call_sites,
    substitutes,
    surroundings,
    writing,
)
from yahtzee_oracle.targets.binding.search.choice import MOST_ODD, Choice
from yahtzee_oracle.targets.binding.search.columns import (
    CRASHED,
    OUR_TALLY,
    RESULT,
    Call,
    Column,
    cell,
    fit,
    uses_undefined_name,
)
from yahtzee_oracle.targets.binding.search.gates import never_declines
from yahtzee_oracle.targets.binding.search.matching import Candidate
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.trials import GOOD
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST_BOXES = 3
_THEIR_TALLY = re.compile(r"[\w.]+\(dice\)")


def doubt(
    bench: Workbench,
    choice: Choice,
    columns: list[Column],
    units_run: Callable[[Column], set[Unit]],
) -> None:
    """Gives each chosen candidate that cannot be trusted its `doubt`, the most telling first.

    Drops those that only resemble a box by chance, of which the user need not hear.
    """
    points, chosen = choice.rules.points, list(choice.boxes.values())
    # So far, the only boxes with doubts are those that two scorers disagree on.
    most_are_disputed = len(choice.doubts) > len(chosen)
    for each in chosen:
        if picks_the_box(choice, each):
            each.add_doubt("picks the box itself, so a box that it leaves empty may be no fault")
        if tally := _other_tally(bench, each.column):
            each.add_doubt(f"scores otherwise with the game's `{tally}` than with a true count")
    _doubt_counts(chosen, points, bench.question.faces[-1])
    _doubt_the_untested(chosen, points)
    _doubt_the_unpaid(bench, chosen, points)
    _doubt_guesses(bench, chosen, points)
    _doubt_the_stale(bench, chosen, points, units_run)
    upper = list(points)[: len(bench.question.faces)]
    _doubt_the_unnamed(chosen, len(points) - len(upper))
    _doubt_a_roller_from_zero(bench, choice, upper)
    _doubt_a_shifted_row(chosen, upper)
    _doubt_a_lone_count(chosen, upper)
    _doubt_a_lone_sum(bench, chosen, points)
    _doubt_numbers(bench, chosen, points)
    writing.doubt(bench, choice, columns)
    substitutes.doubt(bench, choice, columns, units_run)
    surroundings.doubt(bench, choice, units_run)
    for each in chosen:
        if most_are_disputed and each.fit < 1:
            each.add_doubt("may not be the game's, as most boxes have two scorers")
    if sum(each.fit >= GOOD and not each.doubt for each in chosen) < min(
        _FEWEST_BOXES, len(points)
    ):
        for each in chosen:
            each.add_doubt("may score it, but too little else was found to be sure")
    if 2 * sum(each.is_named or each.coverage > 2 for each in chosen) < len(points):
        for each in chosen:
            if not each.is_named and each.coverage <= 2:
                del choice.boxes[each.box]


def picks_the_box(choice: Choice, candidate: Candidate) -> bool:
    """Whether its call, told no box, pays in only one of its boxes where several are due."""
    call, root = candidate.column.call, candidate.column.place[0]
    alike = {
        each.box: each.column
        for each in choice.candidates
        if each.column.call is call and each.column.place[0] == root
    }
    if len(alike) < _FEWEST_BOXES or len({column.token for column in alike.values()}) > 1:
        return False
    paid = map(sum, zip(*(column.pays for column in alike.values())))
    due = map(sum, zip(*(map(bool, choice.rules.points[box]) for box in alike)))
    return max(paid) == 1 < max(due)


def _doubt_the_unnamed(chosen: list[Candidate], lower_boxes: int) -> None:
    """Only its points say which box it is for, so wrong points may mean that it is for none."""
    for each in chosen:
        # A word of the program's own, among those for a section, is a name that we do not know.
        token, key = each.column.token, each.column.place[-1]
        is_word = token.number is None if token else type(key) is str and key != RESULT[0]
        is_named = each.is_named or (is_word and each.coverage >= lower_boxes)
        if not is_named and each.fit < 1:
            each.add_doubt("scores much like it, but nothing says that it is meant to")


def _doubt_a_roller_from_zero(bench: Workbench, choice: Choice, upper: list[str]) -> None:
    """`rig` counts from a draw's lowest option. If that is 0, each die shows one too few."""
    rigged = [each for each in choice.boxes.values() if "rig(dice)" in each.column.call.steps]
    rolls, faces = bench.question.rolls, bench.question.faces
    shifted = {}
    for face, box in zip(faces, upper):
        due = dict(zip((tuple(sorted(dice)) for dice in rolls), choice.rules.points[box]))
        # No roll has a 0, so a face that is not this box's stands in for it.
        other = face % len(faces) + 1
        lowered = ([die - 1 or other for die in dice] for dice in rolls[: bench.question.samples])
        shifted[box] = [due.get(tuple(sorted(dice))) for dice in lowered]
    if sum(each.column.values == shifted.get(each.box) for each in rigged) > MOST_ODD:
        for each in rigged:
            each.add_doubt("counts the faces from 1, but its dice seem to be thrown from 0")
            choice.conflicts.add(each.box)


def _doubt_a_shifted_row(chosen: list[Candidate], upper: list[str]) -> None:
    """A function that is off by one pays rightly for other numbers, in all but an end box."""
    rows: dict[Call, list[Candidate]] = defaultdict(list)
    for each in chosen:
        if each.box in upper and each.column.token and each.column.token.number is not None:
            rows[each.column.call].append(each)
    if {each.box for each in chosen}.issuperset(upper):
        return
    for row in rows.values():
        if [each.box for each in row] in (upper[1:], upper[:-1]):
            for each in row:
                each.add_doubt("pays in all upper boxes but one, so it may be off by one")


def _doubt_numbers(bench: Workbench, chosen: list[Candidate], points: dict[str, list[int]]) -> None:
    """A constant such as `SIXES = 5` may be a place on the card, and no argument of this call."""
    astray = [
        (each, token)
        for each in chosen
        if (token := each.column.token) and type(token.value) is int and each.fit < 1
        if any(fit(each.column, due) == 1 for due in points.values())
    ]
    calls = Counter(each.column.call for each, _ in astray)
    for each, token in astray:
        unit = each.column.call.callee.unit
        callers = (
            [caller for _, caller in bench.source.call_sites.get(unit.name, [])] if unit else []
        )
        users = bench.source.reach(unit) + callers if unit else []
        is_constant = token.text.endswith(f".{token.name}")
        is_unused = is_constant and not any(token.name in other.reads for other in users)
        # A list that lacks a box has the later ones in other places.
        most = MOST_ODD if each.coverage >= len(points) else 1
        if is_unused or calls[each.column.call] > most:
            each.add_doubt("pays for another box, so the game may give it another number")


def _doubt_a_lone_count(chosen: list[Candidate], upper: list[str]) -> None:
    """Any tally of the dice pays like the first box, whose face is 1."""
    row = [each for each in chosen if each.box in upper and not each.doubt]
    if [each.box for each in row] == upper[:1] and not row[0].is_named:
        row[0].add_doubt("may only count the dice, as no other upper box was found")


def _doubt_a_lone_sum(
    bench: Workbench, chosen: list[Candidate], points: dict[str, list[int]]
) -> None:
    """Any helper that adds up the dice pays like the box that takes every roll."""
    scorers = {each.column.call.callee.unit for each in chosen if each.is_named}
    for each in chosen:
        if all(points[each.box]) and not each.is_named and each.coverage <= 2:
            unit = each.column.call.callee.unit
            users = {other for other in bench.source.units if unit and unit.name in other.reads}
            is_helper = users & scorers and (users <= scorers or not _is_named(bench, each.box))
            if is_helper or len(points) - len(chosen) > MOST_ODD:
                each.add_doubt("may only add up the dice for other boxes")


def _is_named(bench: Workbench, box: str) -> bool:
    """Whether any text or name in the program speaks of the box."""
    words = (each for unit in bench.source.units for each in (*unit.constants, *unit.reads))
    texts = (each for each in words if isinstance(each, str))
    return any(box in text.lower() or bench.question.box_in(text) == box for text in texts)


def _other_tally(bench: Workbench, column: Column) -> str:
    """The game's own count of the dice, if the scorer would give other points with that."""
    call, rolls = column.call, bench.question.rolls[: bench.question.samples]
    takes, picks = call.callee.parameters or [], call.arguments
    if call.is_excerpt or not call.callee.unit or len(takes) != len(picks):
        return ""

    def points(text: str) -> list[object]:
        lines = replace(column, call=replace(call, text=text)).statements(bench)
        return [cell(bench.value(lines, dice)) for dice in rolls]

    for at, (parameter, pick) in enumerate(zip(takes, picks)):
        if OUR_TALLY.search(pick.text):
            passed = call_sites.passed(bench, call.callee.unit.name, at, parameter.name)
            theirs = [
                text
                for text in passed
                if _THEIR_TALLY.fullmatch(text)
                and isinstance(bench.value([text]), (list, tuple, dict))
            ]
            outcomes = [points(call.text.replace(pick.text, text)) for text in theirs]
            if outcomes and points(call.text) not in outcomes:
                return theirs[0]
    return ""


def _doubt_the_stale(
    bench: Workbench,
    chosen: list[Candidate],
    points: dict[str, list[int]],
    units_run: Callable[[Column], set[Unit]],
) -> None:
    """A box may always or never pay because it tests a value that our call leaves stale."""
    for each in chosen:
        if each.is_dead or (not each.gate and never_declines(each.column, points[each.box])):
            uses = Counter(unit for c in chosen if c.fit == 1 for unit in units_run(c.column))
            # A function that only asks "Is the box free?" works for the right boxes too.
            harmless = {
                unit
                for unit, count in uses.items()
                if 2 * count > len(chosen)
                and sum(isinstance(node, ast.Compare) for node in unit.nodes) == 1
            }
            if name := _kept_elsewhere(bench, units_run(each.column) - harmless):
                reason = "which the game may bring up to date before this call"
                each.add_doubt(f"tests `{name}`, {reason}")


def _kept_elsewhere(bench: Workbench, run: set[Unit]) -> str:
    """An attribute that the scorer tests and that another method sets, such as a tally."""
    tested = {
        (side.attr, unit)
        for unit in run
        for node in unit.nodes
        if isinstance(node, ast.Compare)
        for side in (node.left, *node.comparators)
        if isinstance(side, ast.Attribute) and not bench.is_dice(side.attr)
    }
    methods = [u for u in bench.source.live if u.is_function and u.name != "__init__"]
    kept = (
        name
        for name, unit in tested
        if name not in unit.writes and any(name in each.writes for each in methods)
    )
    return min(kept, default="")


def _doubt_the_untested(chosen: list[Candidate], points: dict[str, list[int]]) -> None:
    """A box that pays for any dice is a fault only among boxes that do test them."""
    ungated = [c for c in chosen if not c.gate and never_declines(c.column, points[c.box])]
    careful = [
        c
        for c in chosen
        if _is_selective(points[c.box]) and not (c in ungated or c.is_dead or c.gate)
    ]
    reason = "pays for any dice, so the game may test them somewhere else"
    for each in ungated:
        if len(ungated) > MOST_ODD or len(careful) <= MOST_ODD or each.column.call.is_excerpt:
            each.add_doubt(reason)
    # A test that we missed may also refuse Chance.
    untested = Counter(each.column.call for each in ungated if each.doubt)
    for each in chosen:
        if untested[each.column.call] > 1 and all(points[each.box]):
            each.add_doubt(reason)


def _doubt_the_unpaid(
    bench: Workbench, chosen: list[Candidate], points: dict[str, list[int]]
) -> None:
    dead = [each for each in chosen if each.is_dead and not _always_slips(bench, each.column)]
    for each in dead:
        # Code that crashes for just the dice that qualify has plainly been given them.
        crashes = [value == CRASHED for value in each.column.values]
        saw_dice = crashes == list(map(bool, points[each.box][: len(crashes)]))
        call = each.column.call
        # A guessed empty card is trusted if most boxes score rightly with it.
        guesses = [pick for pick in call.picks if pick.guessed]
        is_on_a_card = all(not pick.has_dice and "{}" in "".join(pick.make) for pick in guesses)
        is_sure = is_on_a_card and not call.is_excerpt and _is_mostly_right(call, chosen, points)
        if len(dead) > MOST_ODD or (call.guessed and not saw_dice and not is_sure):
            each.add_doubt("never paid, perhaps because it needs something that it was not given")


def _is_mostly_right(call: Call, chosen: list[Candidate], points: dict[str, list[int]]) -> bool:
    """Whether this one call scores over two thirds of the boxes well."""
    good = sum(each.column.call is call and each.fit >= GOOD for each in chosen)
    return 3 * good > 2 * len(points)


def _always_slips(bench: Workbench, column: Column) -> bool:
    """Whether a box that the code names crashes in a way that no form of dice explains."""
    call, token = column.call, column.token
    if CRASHED not in column.values:
        return False
    dice = bench.question.rolls[column.values.index(CRASHED)]
    error = call.attempt(bench, dice, token and token.value)
    if uses_undefined_name(bench, error) and not call.is_excerpt and not column.is_default:
        return True
    is_own = token and token.is_own and token.name
    if call.guessed or not is_own or set(column.values) != {CRASHED}:
        return False
    return type(error) is NameError or "invalid literal for int" in str(error)


def _doubt_guesses(bench: Workbench, chosen: list[Candidate], points: dict[str, list[int]]) -> None:
    for each in chosen:
        call = each.column.call
        is_guess = any(pick.guessed and not pick.has_dice for pick in call.picks)
        # If most boxes score rightly, the guessed argument is not the points to award.
        is_unsure = is_guess and not _is_mostly_right(call, chosen, points)
        is_unpaid = not each.column.is_exact(points[each.box])
        if is_unsure and is_unpaid and not _always_slips(bench, each.column):
            each.add_doubt("never paid what is due, but an argument had to be guessed")


def _doubt_counts(chosen: list[Candidate], points: dict[str, list[int]], top_face: int) -> None:
    """Boxes that never pay more than a die's top face. A lone one on a whole card is a fault."""
    reason = "gives a count or a face, which the game may turn into points elsewhere"
    small = [
        each
        for each in chosen
        if not each.is_dead and each.fit < 1
        if max(_numbers(each.column)) <= top_face < max(points[each.box])
    ]
    for each in small if len(small) > 1 or len(chosen) < len(points) else []:
        each.add_doubt(reason)
    # A count of the ones is right by chance, beside the counts of the other faces.
    counters = Counter(each.column.call for each in small)
    for each in chosen:
        if max(points[each.box]) <= top_face and counters[each.column.call] > MOST_ODD:
            each.add_doubt(reason)


def _numbers(column: Column) -> list[int]:
    return [value for value in column.values if type(value) is int]


def _is_selective(points: list[int]) -> bool:
    """Whether most rolls get nothing in this box."""
    return 2 * points.count(0) > len(points)
