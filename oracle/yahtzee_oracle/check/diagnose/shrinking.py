"""Cuts a failing case down, for as long as it goes on failing for the same cause."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import Case, CaseBuilder, empty_card_points, plainest_rolls
from yahtzee_oracle.check.diagnose.model import Mismatch
from yahtzee_oracle.check.run.turns import entries_in
from yahtzee_oracle.game.replies import Display, differences
from yahtzee_oracle.game.steps import (
    NEW_GAME,
    ON,
    SELECT,
    SETTLE,
    TICK,
    Dice,
    Enter,
    Roll,
    Step,
)
from yahtzee_oracle.language.tree import Level

T = TypeVar("T")
# An `Enter` stands for a whole turn, and a box's name for SELECT until the arrow is under it.
Plan = tuple[Step | str, ...]

MOST_STEPS_SENT = 6000


def shrink(
    machine: Machine, mismatch: Mismatch, fails: Callable[[Case], Mismatch | None]
) -> Mismatch:
    """`fails` gives a case's first mismatch, if that is of the same cause."""
    tried, sent = set[Plan](), 0
    is_smaller = mismatch.level > Level.SCORE
    while is_smaller:
        is_smaller = False
        for plan in _smaller_plans(machine, mismatch.run.case.until(mismatch.at)):
            if sent > MOST_STEPS_SENT:
                break
            if plan not in tried:
                tried.add(plan)
                case = _case(machine, mismatch.level, plan)
                sent += len(case.script)
                if (found := fails(case)) and size(found) < size(mismatch):
                    mismatch, is_smaller = found, True
                    break
    return mismatch


def size(mismatch: Mismatch) -> tuple[int, int, int, int]:
    """Smaller is easier to read: no other fault, few steps, and plain dice in order."""
    script = mismatch.run.case.script[: mismatch.at + 1]
    rolls = list(map(_dice_of, script))
    clutter = sum(list(roll) != sorted(roll) for roll in rolls)
    clutter += sum(isinstance(step, Roll) and any(step.hold) for step in script)
    striking = sum(max(map(roll.count, roll)) >= len(roll) - 1 for roll in rolls if roll)
    return steps_with_other_faults(mismatch), len(script), clutter, striking


def steps_with_other_faults(mismatch: Mismatch) -> int:
    """How often, up to the mismatch, its model is led away from the rules by other faults."""
    case, at = mismatch.run.case, mismatch.at
    pairs = zip(case.expected, [*mismatch.run.replies[:at], mismatch.expected], strict=False)
    return sum(bool(differences(*pair)) for pair in pairs)


def without_some(items: Sequence[T]) -> Iterator[list[T]]:
    """The items less a stretch of them, the longest stretches first."""
    length = len(items)
    while length > 3:
        for start in range(0, len(items), length):
            yield [*items[:start], *items[start + length :]]
        length //= 2
    for length in range(min(3, len(items)), 0, -1):
        for start in range(len(items) - length + 1):
            yield [*items[:start], *items[start + length :]]


def _case(machine: Machine, level: Level, plan: Plan) -> Case:
    builder = CaseBuilder(machine, level)
    for item in plan:
        if isinstance(item, str):
            builder.select(item)
        elif isinstance(item, Enter):
            builder.turn(item)
        else:
            builder.send(item)
    return builder.case


def _smaller_plans(machine: Machine, case: Case) -> Iterator[Plan]:
    kept = [0] if case.level == Level.CARD else [0, 1, 2, len(case.script)]
    plans = [_as_turns(machine, case, turns) for turns in kept]
    yield from plans
    for plan in filter(None, plans):
        yield from ((*fewer, plan[-1]) for fewer in without_some(plan[:-1]))
        yield from _with_richer_dice(machine, plan)
        yield from _with_plainer_dice(machine, plan)
    if TICK in case.script:
        yield (*(SETTLE if step == TICK else step for step in case.script[1:-1]), case.script[-1])


def _with_richer_dice(machine: Machine, plan: Plan) -> Iterator[Plan]:
    """A sum may be reached in one turn fewer, if the other turns earn all that they can."""

    def richest(item: Step | str) -> Step | str:
        if not isinstance(item, Enter):
            return item
        points = empty_card_points(machine)[item.box]
        return replace(item, dice=max(points, key=points.__getitem__))

    richer = tuple(map(richest, plan))
    for at, item in enumerate(plan[:-1]):
        if isinstance(item, Enter):
            yield richer[:at] + richer[at + 1 :]


def _with_plainer_dice(machine: Machine, plan: Plan) -> Iterator[Plan]:
    rolls, worth = plainest_rolls(machine), empty_card_points(machine)
    for at, item in enumerate(plan):
        if isinstance(item, str) or not (dice := tuple(sorted(_dice_of(item)))):
            continue
        if isinstance(item, Enter):
            plain, points = rolls[item.box], worth[item.box]
            same = next(roll for roll in plain if points[roll] == points[dice])
            # A few more rolls get round a box that has a fault of its own for the plainest.
            others: list[Step] = [
                replace(item, dice=d) for d in (dice, plain[0], same, *plain[1::40])
            ]
        else:
            others = [replace(item, faces=d) for d in (dice, rolls[machine.spec.boxes[0]][0])]
        if isinstance(item, Roll) and any(item.hold):
            others.append(replace(item, hold=machine.spec.dice.nothing_held))
        yield from ((*plan[:at], other, *plan[at + 1 :]) for other in others)


def _dice_of(step: Step) -> Dice:
    return getattr(step, "dice", None) or getattr(step, "faces", None) or ()


def _as_turns(machine: Machine, case: Case, kept: int) -> Plan:
    """The steps with each turn as one `Enter`, but for the last few, which are kept as they are."""
    entries, last = dict(entries_in(case, machine.spec)), len(case.script) - 1
    turns: list[tuple[list[Step | str], list[Step | str]]] = []
    steps: list[Step | str] = []
    for at, (step, reply) in enumerate(zip(case.script, case.expected, strict=True)):
        if step == SELECT and isinstance(reply, Display) and reply.arrow and at < last:
            # Once a turn is gone, it takes another number of presses to get to the same box.
            steps = steps[:-1] if steps and isinstance(steps[-1], str) else steps
            steps.append(reply.arrow)
        elif at:
            steps.append(step)
        if step == NEW_GAME and at not in case.refusals:
            turns.append((steps, [NEW_GAME] if turns else [ON, NEW_GAME]))
            steps = []
        elif at in entries and (at not in case.refusals or at == last or step == entries[at]):
            turns.append((steps, [entries[at]]))
            steps = []
    cut = max(0, len(turns) - kept)
    short = [item for _, items in turns[:cut] for item in items]
    return (*short, *(item for items, _ in turns[cut:] for item in items), *steps)
