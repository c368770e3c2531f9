"""Blames a single step, for a fault that no one edit reproduces in every game.

A rule is a suspect if the target's reply is what the rules give when, just in this step, that
rule comes out otherwise.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.check.cases.case import MACHINES_REMEMBERED
from yahtzee_oracle.check.diagnose.explanations import Explanation, Rank, explanations
from yahtzee_oracle.check.diagnose.model import Mismatch, Model
from yahtzee_oracle.game.oracle import (
    answer,
    bonuses_between,
    entry_arguments,
    moves_of,
    observations,
)
from yahtzee_oracle.game.positions import with_state
from yahtzee_oracle.game.replies import OBSERVATIONS, REFUSED, MoveReply, Reply, differences
from yahtzee_oracle.game.steps import Enter, Settle, Step
from yahtzee_oracle.language.tree import Assign, Call, Cases, Level, When, statements
from yahtzee_oracle.language.types import Range

# By how much a target may have miscounted something, such as its bonuses.
MISCOUNTS = (-1, 1, 2, 3)


class Suspect(NamedTuple):
    rank: Rank
    rule: str


class Blame:
    def __init__(self, model: Model) -> None:
        self._model, self._machine, self._spec = model, model.machine, model.machine.spec
        # With one of the device's own conditions stuck, it might never come to rest.
        self._switches = [
            each
            for each in explanations(self._spec)
            if each.rank < Rank.DETAIL
            or (
                each.rank == Rank.STUCK
                and each.rule in self._spec.definitions
                and each.level < Level.DEVICE
            )
        ]
        self._switched = cache(self._with_switch)

    def suspects(self, mismatch: Mismatch, only: str | None = None) -> list[Suspect]:
        """The likeliest first. With `only`, no other rule is tried."""
        if mismatch.actual is None:
            return []
        before, steps = self._lead_up(mismatch)
        found = self._giving(before, steps, mismatch.actual, mismatch.level, only)
        guard = mismatch.guard
        if guard and "ok" in mismatch.wrong:
            # What the target then pays for an illegal move is beside the point.
            own = Suspect(Rank.GUARD, guard.rule.name)
            found = [own, *found] if only in (None, own.rule) else found
        return list(dict.fromkeys(found))

    def rule_behind(self, before: Position, entry: Enter, error: int) -> str | None:
        """The rule which, had it come out otherwise, would put the total out by this much."""
        after = answer(self._machine, before, entry)[1]
        stated = MoveReply(True, total=self._machine.observe(after, "total") + error)
        found = self._giving(before, [entry], stated, Level.CARD, None)
        return found[0].rule if found else None

    def rule_in_play(self, mismatch: Mismatch) -> str:
        """For a step with no suspect: the rule whose part of the reply went wrong."""
        machine, wrong, step = self._machine, set(mismatch.wrong), mismatch.step
        before, steps = self._lead_up(mismatch)
        entry = (
            mismatch.entry
            or mismatch._replace(at=mismatch.at + 1 - len(steps), before=before).entry
        )
        if mismatch.trouble and mismatch.trouble.field in OBSERVATIONS:
            return mismatch.trouble.field
        if guard := mismatch.guard:
            return guard.rule.name
        if entry and "ok" not in wrong and (mismatch.trouble or wrong & {"total", "roll_value"}):
            after = answer(machine, before, steps[0])[1]
            special = [
                *self._special_points(before, entry),
                *bonuses_between(machine, before, after),
            ]
            if special:
                return special[-1] if mismatch.trouble or len(special) == 1 else "total"
        if mismatch.level == Level.SCORE:
            return "points"
        if "ok" in wrong and entry:
            return "enter"
        if "ok" not in wrong and mismatch.level < Level.DEVICE and "total" in wrong:
            return "total"
        if len(wrong) == 1 and wrong <= {*OBSERVATIONS, "roll_value"} - {"total"}:
            return wrong.pop()
        moves = [] if isinstance(step, Settle) else moves_of(machine, mismatch.before, step)
        action = moves[0].action if moves else "tick" if isinstance(step, Settle) else "total"
        if action == "tick" and wrong & {"dice", "rolling"}:
            return "push_roll" if "rolling" in wrong else "roll"
        return action

    def _giving(
        self, before: Position, steps: list[Step], actual: Reply, level: Level, only: str | None
    ) -> list[Suspect]:
        found = []
        for each in self._switches:
            if only in (None, each.rule) and each.level <= max(level, Level.CARD):
                machine = self._switched(each)
                if self._gives(machine, before, steps, actual):
                    found.append(Suspect(each.rank, each.rule))
        for state, rule in self._counters():
            if only in (None, rule) and not found:
                count = before[[s.rule.name for s in self._spec.states].index(state)]
                miscounted = (
                    with_state(self._machine, before, state, count + n) for n in MISCOUNTS
                )
                if any(self._is_miscount(before, each, steps, actual) for each in miscounted):
                    found.append(Suspect(Rank.DETAIL, rule))
        if not found:
            repaid = self._bonuses_paid_again(before, steps, actual)
            found += [Suspect(Rank.DETAIL, rule) for rule in repaid if only in (None, rule)]
        return sorted(found, key=lambda suspect: suspect.rank)

    def _bonuses_paid_again(self, before: Position, steps: list[Step], actual: Reply) -> list[str]:
        """Those that the total is out by, as if paid once more or taken back."""
        reply = _last_reply(self._machine, before, steps)
        if differences(reply, actual) != ("total",):
            return []
        error = getattr(actual, "total", 0) - getattr(reply, "total", 0)
        paid = bonuses_between(self._machine, self._machine.start, before)
        return [name for name, points in paid.items() if points == abs(error)]

    def _gives(
        self, machine: Machine, position: Position, steps: list[Step], actual: Reply
    ) -> bool:
        wrong = differences(_last_reply(machine, position, steps), actual)
        return self._model.ignored.issuperset(wrong)

    def _is_miscount(
        self, before: Position, miscounted: Position, steps: list[Step], actual: Reply
    ) -> bool:
        """Whether the target has just counted one too many or too few, or had done so unseen."""
        if self._gives(self._machine, miscounted, steps, actual):
            return True
        shift = self._machine.observe(miscounted, "total") - self._machine.observe(before, "total")
        reply = _last_reply(self._machine, miscounted, steps)
        is_sum_alone = set(differences(reply, actual)) <= {"total", "bonuses"}
        totals = getattr(reply, "total", None), getattr(actual, "total", None)
        return is_sum_alone and None not in totals and totals[0] - shift == totals[1]

    def _with_switch(self, switch: Explanation) -> Machine:
        return self._model.edited(switch.edit).machine

    def _lead_up(self, mismatch: Mismatch) -> tuple[Position, list[Step]]:
        """The step and the position before it. On the device, a count goes back to its ENTER."""
        script, replies, start = mismatch.run.case.script, mismatch.run.replies, mismatch.at
        while start and getattr(replies[start - 1], "counting", False):
            start -= 1
        if start == mismatch.at:
            return mismatch.before, [mismatch.step]
        position = self._machine.start
        for step in script[:start]:
            position = answer(self._machine, position, step)[1]
        return position, script[start : mismatch.at + 1]

    def _counters(self) -> Iterator[tuple[str, str]]:
        """Each number on the card that an entry changes under a named condition, with that name."""
        for block in statements(self._spec.actions["enter"].body):
            if isinstance(block, When) and isinstance(block.condition, Call):
                for write in block.body:
                    if isinstance(write, Assign) and isinstance(write.state.type, Range):
                        yield write.state.rule.name, block.condition.definition.rule.name

    def _special_points(self, position: Position, entry: Enter) -> list[str]:
        """The rule that gives these dice their points, if it is not the box's own."""
        points, arguments = self._spec.definitions["points"], entry_arguments(self._spec, entry)
        for test, value in points.body.arms if isinstance(points.body, Cases) else ():
            if self._machine.function(test, points.parameters)(position, *arguments):
                takes_dice = any(child.type == self._spec.dice.type for child in value.children)
                giver = value.definition if isinstance(value, Call) and takes_dice else points
                return [giver.rule.name]
        return []


def _last_reply(machine: Machine, position: Position, steps: list[Step]) -> Reply:
    for step in steps:
        reply, position = answer(machine, position, step)
    return MoveReply(False, **observations(machine, position)) if reply is REFUSED else reply


@lru_cache(MACHINES_REMEMBERED)
def _blame(machine: Machine) -> Blame:
    return Blame(Model(machine))


def rule_behind(machine: Machine, before: Position, entry: Enter, error: int) -> str | None:
    """For a score sheet: see `Blame.rule_behind`."""
    return _blame(machine).rule_behind(before, entry, error)
