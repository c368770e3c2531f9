"""Finds the code with which the game throws all its dice. In any doubt, it finds none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from yahtzee_oracle.programs.limits import meter
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import places, throws
from yahtzee_oracle.targets.binding.search.draws import (
    correcting_place,
    other_dice_count,
    other_draws,
    seeding_place,
)
from yahtzee_oracle.targets.binding.search.question import Answer
from yahtzee_oracle.targets.binding.search.source import Unit
from yahtzee_oracle.targets.binding.search.throws import Throw
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.workbench import FAILED, RESET, Workbench

_THROWS = 80
_NOT_FOUND = (
    "no code was found that can throw them all on its own. "
    "A function such as `roll_dice()`, which returns the dice, could be tested"
)
_MOST_STEPS = 1000
"""For one throw by an excerpt, with the making of its object. A check needs 30,000 throws."""


class _Untestable(Exception):
    """Says why a verdict on the dice would be a guess."""


class _Roller(NamedTuple):
    throw: Throw
    lines: list[str]
    """They end in a list of faces."""
    throws_all: bool
    """Whether one call throws every die."""
    faces: frozenset[int]
    are_alike: bool
    """Whether all the dice of each throw were the same."""

    def agrees_with(self, other: _Roller) -> bool:
        """If so, both would get the same verdict."""
        ours, theirs = ((r.throw.draws, r.faces, r.are_alike) for r in (self, other))
        return ours == theirs


def find_roller(trials: Trials, answer: Answer) -> None:
    """Fills in the answer's roller. A note says how the dice are thrown, or why that is unknown."""
    bench = trials.bench
    try:
        roller = _the_games_roller(trials)
    except _Untestable as reason:
        if any(unit.draws for unit in bench.source.units):
            answer.untested_dice.append(f"The dice were not tested, since {reason}.")
        return
    throw, answer.roller = roller.throw, roller.lines
    where = _where(bench, throw)
    if roller.throws_all:
        how = where if throw.is_excerpt else f"`{'; '.join(roller.lines)}`"
        answer.notes.insert(0, f"The dice are thrown by {how}.")
    else:
        answer.notes.insert(0, f"For a throw, {where} is run once for each die.")
        answer.untested_dice.append(
            f"The code that puts a whole throw together. Only {where} was tested, "
            "which throws one die."
        )
    if others := other_draws(bench, throw.draws):
        answer.untested_dice.append(
            f"Dice are also drawn by {others[0].place}, which was not tested."
        )


def _the_games_roller(trials: Trials) -> _Roller:
    """Raises `_Untestable` unless all that may be the first throw agrees."""
    bench = trials.bench
    if place := seeding_place(bench):
        raise _Untestable(f"the game calls `seed` at {place}. Equal seeds give equal dice")
    lines = () if other_dice_count(bench) else throws.lines(trials)
    found, reasons = _rollers(trials, chain(throws.functions(trials), lines))
    found = [each for each in found if each.throws_all] or found
    # The second throw of a turn often has a function of its own.
    found = [r for r in found if not bench.question.suggests(r.throw.unit.name, "again")] or found
    if not found:
        raise _Untestable(reasons[0] if reasons else _NOT_FOUND)
    roller = min(found, key=lambda r: (r.throw.is_excerpt, len(bench.source.reach(r.throw.unit))))
    rivals = [_where(bench, each.throw) for each in found if not each.agrees_with(roller)]
    rivals += [each.place for each in other_draws(bench, roller.throw.draws) if each.may_be_first]
    if rivals:
        raise _Untestable(
            f"{_where(bench, roller.throw)} and {rivals[0]} draw differently. "
            "If both throw dice, see that each gives every face"
        )
    strays = sorted(roller.faces - set(bench.question.faces))
    if strays and (place := correcting_place(bench, roller.throw.draws)):
        raise _Untestable(
            f"{_where(bench, roller.throw)} can give {strays[0]}, "
            f"but the code at {place} may put that right"
        )
    return roller


def _rollers(
    trials: Trials, candidates: Iterable[Iterable[Throw]]
) -> tuple[list[_Roller], list[str]]:
    """The first way that works for each candidate, and why any other cannot be tested."""
    found = []
    reasons: dict[Unit, str] = {}
    for ways in candidates:
        for throw in ways:
            if throw.unit in reasons:  # Its lines may look fair where the whole of it does not.
                break
            if trials.bench.is_overdue:
                raise _Untestable("the search ran out of time")
            try:
                roller = next(_readings(trials, throw), None)
            except _Untestable as reason:
                reasons[throw.unit] = f"{_where(trials.bench, throw)} {reason}"
                break
            if roller:
                found.append(roller)
                break
    return found, list(reasons.values())


def _where(bench: Workbench, throw: Throw) -> str:
    place = bench.place(throw.unit.file, throw.line)
    return f"the code at {place}" if throw.is_excerpt else f"`{throw.unit.name}` ({place})"


def _readings(trials: Trials, throw: Throw) -> Iterator[_Roller]:
    bench, count, call = trials.bench, trials.bench.question.count, throw.text
    start, at_first = meter.used, supply.draws
    bench.value([*throw.make, "None"])
    when_made = supply.draws
    if bench.then([call]) is FAILED or (throw.is_excerpt and meter.used - start > _MOST_STEPS):
        return
    draws = supply.draws - when_made
    if not draws:
        # Only `random` is counted. With NumPy, a method's argument may pick some of its old dice.
        throws_all = throw.is_excerpt or not (throw.make and throw.arguments)
    else:
        # One draw that changes every die, as in `[die()] * 5`, is a throw too.
        throws_all = draws == count or (draws == 1 and when_made == at_first)
    found = _leaves(trials, throw)
    ways = [
        (lines, True)
        for lines in (_lists_of_faces(bench, throw, found) if throws_all else [])
        if _counts_dice(trials, throw, len(found))
    ]
    if draws < 2 and not throw.arguments and type(found.get(("result",))) is int:
        ways.append(([*throw.make, f"[{call} for _ in range({count})]"], False))
    if draws == count and not (throw.is_excerpt or throw.arguments) and _is_stuck(bench, throw):
        raise _Untestable("returned the same dice at every call")
    for lines, at_once in ways:
        if rolls := _sample(bench, lines):
            faces = frozenset(face for roll in rolls for face in roll)
            are_alike = all(len(set(roll)) == 1 for roll in rolls)
            # Otherwise one draw has picked a whole roll from a list, such as of examples.
            if are_alike or not (at_once and draws == 1):
                yield _Roller(throw, _for_the_check(bench, lines, rolls), at_once, faces, are_alike)


def _is_stuck(bench: Workbench, throw: Throw) -> bool:
    """As a function is that adds to a list of old dice, and returns the first five."""
    lines = [*throw.make, throw.text]
    first = bench.value(lines)
    if type(first) is not list or len(first) != bench.question.count:
        return False
    if not all(type(die) is int and die in bench.question.faces for die in first):
        return False
    shown = repr(first)
    return all(repr(bench.value(lines)) == shown for _ in range(_THROWS))


def _leaves(trials: Trials, throw: Throw) -> dict[places.Place, Any]:
    """All that the throw which has just run may have put its dice in."""
    bench = trials.bench
    roots = [("result",), *((line.partition(" = ")[0],) for line in throw.make if " = " in line)]
    shared = trials.caller.globals_of(bench.source.reach(throw.unit))
    # Apart, or a loop's last die would be seen only under the loop's variable.
    return places.leaves(bench, roots) | places.leaves(bench, shared)


def _lists_of_faces(
    bench: Workbench, throw: Throw, found: dict[places.Place, Any]
) -> list[list[str]]:
    """Statements that end in a list, for each row that is as long as a roll."""
    rows = Counter(
        (place[:at], place[at + 1 :])
        for place in found
        for at, key in enumerate(place)
        # An excerpt may throw each die into a variable of its own.
        if type(key) is int or (throw.is_excerpt and at == 1 and place[0] == "result")
    )
    lists = []
    for holder, inside in (row for row, size in rows.items() if size == bench.question.count):
        is_result = holder[0] == "result"
        if throw.is_excerpt and not _is_named_for_dice(bench, throw, holder, found):
            continue
        if dice := places.text_of(bench, holder, throw.text if is_result else ""):
            dice += ".values()" * isinstance(places.read(bench, holder), dict)
            faces = f"[int({places.text_of(bench, ('die', *inside))}) for die in {dice}]"
            lists.append([*throw.make, *[throw.text] * (not is_result), faces])
    return lists


def _is_named_for_dice(
    bench: Workbench, throw: Throw, holder: places.Place, found: Iterable[places.Place]
) -> bool:
    """Lines may as well draw the frames of an animation."""
    keys = holder[1:] or next(iter(found))[1:2]  # With a variable for each die, the first.
    names = (throw.unit.name if key == "return" else places.name_of(key) for key in keys)
    return any(bench.question.suggests(n, kind) for n in names for kind in ("dice", "roll"))


def _counts_dice(trials: Trials, throw: Throw, leaves: int) -> bool:
    """Whether each number that we guessed says how many dice to throw, and not how many sides."""
    for at in throw.counts:
        result = trials.bench.value([*throw.make, throw.with_one_more(at).text])
        if result is not FAILED and len(_leaves(trials, throw)) == leaves:
            return False
    return True


def _sample(bench: Workbench, lines: list[str]) -> list[list[int]]:
    """Some rolls, if the lines throw every die anew. Raises `_Untestable` if faces are odd."""
    rolls: list[Any] = []
    draws = set()
    for _ in range(_THROWS):
        before = supply.draws
        rolls.append(bench.value(lines))
        draws.add(supply.draws - before)
        if len(draws) > 1 or rolls[-1] is FAILED or len(rolls[-1]) != bench.question.count:
            return []  # It may be a whole turn, which keeps some dice.
    if any(len(set(faces)) < 2 for faces in zip(*rolls)):
        return []
    faces, seen = bench.question.faces, {face for roll in rolls for face in roll}
    if seen == {face - 1 for face in faces}:
        raise _Untestable(f"gives faces from 0 to {max(seen)}. That is right only if 0 means 1")
    if seen < set(faces) and 2 < len(seen) < len(faces) - 1:
        shown = ", ".join(map(str, sorted(seen)))
        raise _Untestable(f"gives only {shown}. If those are dice, some faces never show")
    # `dice_to_roll` may give flags or places.
    is_dice = min(seen) >= 0 and max(seen) <= 2 * faces[-1] and len(set(faces) - seen) <= 1
    return rolls if is_dice else []


def _for_the_check(bench: Workbench, lines: list[str], rolls: list[list[int]]) -> list[str]:
    is_sorted = any(
        all(each == sorted(each, reverse=way) for each in rolls) for way in (False, True)
    )
    last = f"shuffled({lines[-1]})" if is_sorted else lines[-1]
    return [RESET] * bench.changes_globals(lines) + [*lines[:-1], last]
