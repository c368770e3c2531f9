"""Cuts a failing case down, for as long as it goes on failing for the same cause."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.cases import (
    ENTER,
    NEW_GAME,
    ON,
    SELECT,
    SETTLE,
    TICK,
    Case,
    case_of,
    dullest,
    entry,
    point_at,
    worth,
)
from yahtzee_oracle.conformance.comparing import Mismatch
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.messages import Request

T = TypeVar("T")
Acts = list[Request]

MOST_REQUESTS = 6000


def shrink(
    machine: Machine, mismatch: Mismatch, fails: Callable[[Case], Mismatch | None]
) -> Mismatch:
    """`fails` gives a case's first mismatch of the same cause, if it has one."""
    level, tried, sent = mismatch.case.level, set[str](), 0
    is_smaller = level > Level.SCORE
    while is_smaller:
        is_smaller = False
        for acts in _candidates(machine, mismatch.case.until(mismatch.index)):
            if (key := repr(acts)) in tried or sent > MOST_REQUESTS:
                continue
            tried.add(key)
            case = case_of(machine, level, acts)
            sent += len(case.script)
            if (found := fails(case)) and size(found) < size(mismatch):
                mismatch, is_smaller = found, True
                break
    return mismatch


def size(mismatch: Mismatch) -> tuple[int, int, int, int]:
    """Smaller is easier to read: no other mistake first, few steps, and plain dice in order."""
    script = mismatch.case.script[: mismatch.index + 1]
    rolls = [step.get("dice") or step.get("faces") or [] for step in script]
    clutter = sum(
        (roll != sorted(roll)) + any(step.get("hold", ()))
        for roll, step in zip(rolls, script, strict=True)
    )
    alike = sum(max(map(roll.count, roll), default=0) > 3 for roll in rolls)
    return len(mismatch.earlier), len(script), clutter, alike


def without_some(items: Sequence[T]) -> Iterator[list[T]]:
    """The items less a run of them, the longest runs first."""
    length = len(items)
    while length > 3:
        for start in range(0, len(items), length):
            yield [*items[:start], *items[start + length :]]
        length //= 2
    for length in range(min(3, len(items)), 0, -1):
        for start in range(len(items) - length + 1):
            yield [*items[:start], *items[start + length :]]


def _candidates(machine: Machine, case: Case) -> Iterator[Acts]:
    if case.level == Level.CARD:
        forms = [case.script[1:]]
    else:
        forms = [_in_turns(case, raw) for raw in (0, 1, 2, len(case.script))]
    yield from forms
    for acts in filter(None, forms):
        *rest, last = acts
        yield from ([*fewer, last] for fewer in without_some(rest))
        yield from _with_other_dice(machine, acts)
    if TICK in case.script:
        yield [SETTLE if step == TICK else step for step in case.script[1:-1]] + case.script[-1:]


def _with_other_dice(machine: Machine, acts: Acts) -> Iterator[Acts]:
    boxes = machine.spec.boxes
    entries = {at: boxes.index(act["box"]) for at, act in enumerate(acts) if act["op"] == "enter"}

    def richest(at: int) -> Request:
        points = worth(machine)[entries[at]]
        return entry(max(points, key=points.__getitem__), acts[at]["box"])

    # A sum may be reached in fewer turns with better dice.
    enriched = [richest(at) if at in entries else act for at, act in enumerate(acts)]
    for at in list(entries)[:-1]:
        yield enriched[:at] + enriched[at + 1 :]
    for at, act in enumerate(acts):
        others = [act | {key: sorted(act[key])} for key in ("dice", "faces") if key in act]
        if any(act.get("hold", ())):
            others.append(act | {"hold": [False] * len(act["hold"])})
        if at in entries:
            dull = dullest(machine)[entries[at]]
            points = worth(machine)[entries[at]]
            same = [dice for dice in dull if points[dice] == points[tuple(sorted(act["dice"]))]]
            others += [entry(dice, act["box"]) for dice in (dull[0], same[0])]
        elif "faces" in act:
            others.append(act | {"faces": list(dullest(machine)[0][0])})
        yield from ([*acts[:at], other, *acts[at + 1 :]] for other in others)


def _in_turns(case: Case, raw: int) -> Acts:
    """The steps with each turn as one `enter`, but for the last few, which stay as they are.

    SELECT becomes the box that it points at, as that takes other presses once a turn is gone.
    """
    turns: list[tuple[Acts, Acts]] = []
    steps: Acts = []
    dice = arrow = None
    for at, (step, reply) in enumerate(zip(case.script, case.expected, strict=True)):
        if step == SELECT and reply["arrow"] and at < len(case.script) - 1:
            steps = steps[:-1] if steps and steps[-1]["op"] == "point_at" else steps
            steps.append(point_at(reply["arrow"]))
        elif at:
            steps.append(step)
        box = step.get("box") or arrow
        if step == NEW_GAME and at not in case.refusals:
            turns.append((steps, [NEW_GAME] if turns else [ON, NEW_GAME]))
            steps = []
        elif dice and box and (step["op"] == "choose" or step == ENTER):
            is_last = at == len(case.script) - 1
            if at not in case.refusals or is_last:
                turns.append((steps, [entry(dice, box)]))
                steps = []
        dice, arrow = reply.get("dice", dice), reply.get("arrow")
    cut = max(0, len(turns) - raw)
    whole = [act for _, acts in turns[:cut] for act in acts]
    return whole + [step for kept, _ in turns[cut:] for step in kept] + steps
