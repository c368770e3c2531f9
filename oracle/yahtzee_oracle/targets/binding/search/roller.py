"""Finds the code with which the game throws all its dice. In any doubt, it finds none."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from yahtzee_oracle.programs.limits import meter
from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import places, throws
from yahtzee_oracle.targets.binding.search.question import Answer
from yahtzee_oracle.targets.binding.search.source import DRAWS, last_name
from yahtzee_oracle.targets.binding.search.throws import Throw
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.workbench import FAILED, RESET, Workbench

_THROWS = 40
_MOST_STEPS = 1000
"""For one throw by an excerpt, with the making of its object. A check needs 30,000 throws."""


class _Untestable(Exception):
    """It throws the dice, but in a way that may or may not be a fault."""


class _Roller(NamedTuple):
    throw: Throw
    lines: list[str]
    """They end in a list of faces."""
    throws_all: bool
    """Whether one call throws every die."""


def find_roller(trials: Trials, answer: Answer) -> None:
    """Fills in the answer's roller, or a note if the only ones cannot be tested."""
    bench = trials.bench
    found, reasons = _rollers(trials, throws.functions(trials))
    if not (found or reasons or other_dice_count(bench)):
        found, reasons = _rollers(trials, throws.lines(trials))
    found = [each for each in found if each.throws_all] or found
    # The second throw of a turn often has a function of its own.
    found = [r for r in found if not bench.question.suggests(r.throw.unit.name, "again")] or found
    ways = {each.throw.draws: each.throw for each in reversed(found)}
    if len(ways) == 1:
        roller = min(found, key=lambda each: len(bench.source.reach(each.throw.unit)))
        answer.roller = roller.lines
        answer.notes += _other_draws(bench, roller.throw)[:1]
    elif ways:
        one, other, *_ = sorted(_where(bench, each) for each in ways.values())
        answer.notes.append(f"The dice were not tested, since {one} and {other} draw differently.")
    elif reasons:
        answer.notes.append(f"The dice were not tested, since {reasons[0]}.")


def _rollers(
    trials: Trials, candidates: Iterable[Iterable[Throw]]
) -> tuple[list[_Roller], list[str]]:
    """The first way that works for each candidate, and why any other cannot be tested."""
    found, reasons = [], []
    for ways in candidates:
        for throw in ways:
            try:
                roller = next(_readings(trials, throw), None)
            except _Untestable as reason:
                reasons.append(f"{_where(trials.bench, throw)} {reason}")
                break
            if roller:
                found.append(roller)
                break
    return found, reasons


def _where(bench: Workbench, throw: Throw) -> str:
    place = bench.place(throw.unit.file, throw.line)
    return f"the code at {place}" if throw.is_excerpt else f"`{throw.unit.name}` ({place})"


def _other_draws(bench: Workbench, throw: Throw) -> list[str]:
    """A slip in the code for a reroll would pass unseen."""
    source = bench.source
    return [
        f"Dice are also drawn by `{text}` at {bench.place(unit.file, value.lineno)}, "
        "which was not tested."
        for unit in source.units
        if unit in source.live
        for node in unit.nodes
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
        if bench.question.suggests(last_name(node.targets[0]), "surely_dice")
        for value in throws.draws_in(node.value)
        if (text := ast.unparse(value)) not in throw.draws
    ]


def _readings(trials: Trials, throw: Throw) -> Iterator[_Roller]:
    bench, count, call = trials.bench, trials.bench.question.count, throw.text
    start = meter.used
    bench.value([*throw.make, "None"])
    before = supply.draws
    if bench.then([call]) is FAILED or (throw.is_excerpt and meter.used - start > _MOST_STEPS):
        return
    # Only `random` is counted. With another generator, an argument might pick some dice only.
    draws = supply.draws - before
    may_pick_some = throw.make and throw.arguments and not throw.is_excerpt
    throws_all = draws == count or not (draws or may_pick_some)
    found = _leaves(trials, throw)
    one_by_one = [*throw.make, f"[{call} for _ in range({count})]"]
    is_one_die = draws < 2 and not throw.arguments and type(found.get(("result",))) is int
    for lines in _lists_of_faces(bench, throw, found) if throws_all else []:
        if _counts_dice(trials, throw, len(found)) and (tested := _verified(bench, throw, lines)):
            yield _Roller(throw, tested, True)
    if is_one_die and (tested := _verified(bench, throw, one_by_one)):
        yield _Roller(throw, tested, False)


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
        if dice := places.text_of(bench, holder, throw.text if is_result else ""):
            dice += ".values()" * isinstance(places.read(bench, holder), dict)
            faces = f"[int({places.text_of(bench, ('die', *inside))}) for die in {dice}]"
            lists.append([*throw.make, *[throw.text] * (not is_result), faces])
    return lists


def _counts_dice(trials: Trials, throw: Throw, leaves: int) -> bool:
    """Whether each number that we guessed says how many dice to throw, and not how many sides."""
    for at in throw.counts:
        result = trials.bench.value([*throw.make, throw.with_one_more(at).text])
        if result is not FAILED and len(_leaves(trials, throw)) == leaves:
            return False
    return True


def _verified(bench: Workbench, throw: Throw, lines: list[str]) -> list[str]:
    """The lines, if they throw every die anew. Raises `_Untestable` for an odd roller."""
    rolls: list[Any] = []
    draws = set()
    for _ in range(_THROWS):
        before = supply.draws
        rolls.append(bench.value(lines))
        draws.add(supply.draws - before)
    if len(draws) > 1 or FAILED in rolls:
        return []  # It may be a whole turn, which keeps some dice.
    seeds = [c.args[0] for c in throw.unit.calls if last_name(c.func) == "seed" and c.args]
    if any(len(set(faces)) < 2 for faces in zip(*rolls)):
        if seeds:
            raise _Untestable("calls `seed` at every throw. The same seed gives the same dice")
        return []
    # An excerpt leaves that call out, and would seem fair.
    if throw.is_excerpt and any(type(getattr(each, "value", "")) is int for each in seeds):
        raise _Untestable("runs with a fixed `seed`. The same seed gives the same dice")
    faces, seen = bench.question.faces, {face for roll in rolls for face in roll}
    if seen == {face - 1 for face in faces}:
        raise _Untestable(f"gives faces from 0 to {max(seen)}. That is right only if 0 means 1")
    # `dice_to_roll` may give flags or places. For an excerpt, not even a name speaks of dice.
    odd = seen.symmetric_difference(faces) if throw.is_excerpt else set(faces) - seen
    if min(seen) < 0 or max(seen) > 2 * faces[-1] or len(odd) > 1:
        return []
    is_sorted = any(
        all(each == sorted(each, reverse=way) for each in rolls) for way in (False, True)
    )
    last = f"shuffled({lines[-1]})" if is_sorted else lines[-1]
    return [RESET] * bench.changes_globals(lines) + [*lines[:-1], last]


def other_dice_count(bench: Workbench) -> int:
    """How many dice the program makes or throws in one go, if it is never the expected number."""
    counts = set()
    for unit in bench.source.units:
        for node in unit.nodes:
            loop = node.generators[0] if isinstance(node, ast.ListComp) else node
            limits = getattr(getattr(loop, "iter", None), "args", [])
            numbers = [getattr(each, "value", None) for each in limits]
            is_range = numbers and all(type(each) is int for each in numbers)
            body = [node.elt] if isinstance(node, ast.ListComp) else getattr(node, "body", [])
            if is_range and len(body) == 1 and not hasattr(body[0], "body"):
                called = {last_name(n.func) for n in ast.walk(body[0]) if isinstance(n, ast.Call)}
                makers = (
                    u
                    for name in called
                    for u in bench.source.named.get(name, [])
                    if u.name == "__init__"
                )
                if called & DRAWS or any(bench.question.suggests(u.owner, "die") for u in makers):
                    counts.add(len(range(*numbers)))  # type: ignore[arg-type]
    return counts.pop() if len(counts) == 1 and counts != {bench.question.count} else 0
