"""Finds the code with which the game throws all its dice. In any doubt, it finds none."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from typing import Any

from yahtzee_oracle.programs.supplying import supply
from yahtzee_oracle.targets.binding.search import call_sites, places
from yahtzee_oracle.targets.binding.search.arguments import IT, mentions
from yahtzee_oracle.targets.binding.search.callees import Callee
from yahtzee_oracle.targets.binding.search.question import Answer, words_of
from yahtzee_oracle.targets.binding.search.source import DRAWS, Unit, last_name
from yahtzee_oracle.targets.binding.search.trials import Trials
from yahtzee_oracle.targets.binding.search.workbench import FAILED, RESET, Workbench

_THROWS = 40


class _Untestable(Exception):
    """It throws the dice, but in a way that may or may not be a fault."""


def find_roller(trials: Trials, answer: Answer) -> None:
    """Fills in the answer's roller, or a note if the only ones cannot be tested."""
    bench = trials.bench
    source = bench.source
    callees = [
        (callee, callee.unit)
        for callee in (*trials.callees.functions(), *trials.callees.methods())
        if callee.unit and callee.parameters is not None and _is_roller(bench, callee, callee.unit)
    ]
    if any(unit.draws for unit in source.live):
        callees = [(callee, unit) for callee, unit in callees if unit in source.live]
    found, odd = [], []
    for callee, unit in callees:
        where = f"`{unit.name}` ({bench.place(unit.file, unit.line)})"
        ways = (
            lines for call in _calls(trials, callee) for lines in _readings(trials, unit, *call)
        )
        try:
            if way := next(ways, None):
                found.append((callee, unit, *way))
        except _Untestable as reason:
            odd.append(f"{where} {reason}")
        if any(last_name(call.func) == "seed" and call.args for call in unit.calls):
            odd.append(f"{where} calls `seed` at every throw. The same seed gives the same dice")
    if odd and not found:
        answer.notes.append(f"The dice were not tested, since {odd[0]}.")
    found = [each for each in found if each[3]] or found
    # The second throw of a turn often has a function of its own.
    found = [each for each in found if not bench.question.suggests(each[0].name, "again")] or found
    generators = {next(u for u in source.reach(unit) if u.draws) for _, unit, _, _ in found}
    if len(generators) == 1:
        answer.roller = min(found, key=lambda each: len(source.reach(each[1])))[2]


def _is_roller(bench: Workbench, callee: Callee, unit: Unit) -> bool:
    suggests = bench.question.suggests
    draws = any(each.draws for each in bench.source.reach(unit))
    return (
        draws
        and suggests(callee.name, "roll")
        and not suggests(f"{callee.owner} {callee.name}", "advice")
    )


def _calls(trials: Trials, callee: Callee) -> Iterator[tuple[list[str], str, bool]]:
    """Statements before the call, the call, and whether any argument was guessed."""
    bench, count = trials.bench, trials.bench.question.count
    needs = [each for each in callee.parameters or [] if each.default is inspect.Parameter.empty]
    makes: list[list[str]] = [[]]
    name = ""
    if callee.kind:
        name = bench.variable("_".join(words_of(callee.kind.__name__)) or "it")
        fresh = trials.values.instances(callee.owner, callee.kind)
        makes = [list(each.replaced(IT, name).make) for each in fresh[:1] if not each.guessed]
    given = [""]
    if len(needs) == 1:
        passed = call_sites.passed(bench, callee.name, 0, needs[0].name)
        given = [*[text for text in passed if not mentions(text, "dice")][:2], str(count), "[]"]
    for make in makes if len(needs) < 2 else []:
        for argument in given:
            yield make, f"{callee.text.replace(IT, name)}({argument})", bool(needs)


def _readings(
    trials: Trials, unit: Unit, make: list[str], call: str, has_argument: bool
) -> Iterator[tuple[list[str], bool]]:
    """Lines that end in a list of faces, and whether one call throws them all."""
    bench = trials.bench
    bench.value([*make, "None"])
    before = supply.draws
    if bench.then([call]) is FAILED:
        return
    # Only `random` is counted. With another generator, an argument might pick some dice only.
    draws = supply.draws - before
    throws_all = draws == bench.question.count or not (draws or (has_argument and make))
    roots = [("result",), *((line.partition(" = ")[0],) for line in make if " = " in line)]
    found = places.leaves(bench, roots + trials.caller.globals_of(bench.source.reach(unit)))
    groups: dict[tuple[places.Place, places.Place], int] = {}
    for place in found:
        for at, key in enumerate(place):
            if type(key) is int:
                groups[place[:at], place[at + 1 :]] = (
                    groups.get((place[:at], place[at + 1 :]), 0) + 1
                )
    for (holder, inside), size in groups.items():
        is_result = holder[0] == "result"
        dice = places.text_of(bench, holder, call if is_result else "")
        if throws_all and size == bench.question.count and dice:
            dice += ".values()" * isinstance(places.read(bench, holder), dict)
            faces = f"[int({places.text_of(bench, ('die', *inside))}) for die in {dice}]"
            if lines := _verified(bench, [*make, *[call] * (not is_result), faces]):
                yield lines, True
    is_one_die = draws < 2 and not has_argument and type(found.get(("result",))) is int
    one_by_one = [*make, f"[{call} for _ in range({bench.question.count})]"]
    if is_one_die and (lines := _verified(bench, one_by_one)):
        yield lines, False


def _verified(bench: Workbench, lines: list[str]) -> list[str]:
    """The lines, if they throw every die anew. Raises `_Untestable` if faces start at 0."""
    throws: list[Any] = []
    draws = set()
    for _ in range(_THROWS):
        before = supply.draws
        throws.append(bench.value(lines))
        draws.add(supply.draws - before)
    if len(draws) > 1:
        return []  # It is a whole turn, which keeps some dice.
    if FAILED in throws or any(len(set(faces)) < 2 for faces in zip(*throws)):
        return []
    faces, seen = bench.question.faces, {face for throw in throws for face in throw}
    if seen == {face - 1 for face in faces}:
        raise _Untestable(f"gives faces from 0 to {max(seen)}. That is right only if 0 means 1")
    if min(seen) < 0 or max(seen) > 2 * faces[-1]:
        return []
    is_sorted = any(
        all(each == sorted(each, reverse=way) for each in throws) for way in (False, True)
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
