"""The model of a target: the rules, edited for each fault that has been found so far.

Whatever the model still gets wrong about the target is a fault that has not been found yet.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from yahtzee_oracle.backends.edited import Edit, EditedMachine
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.check.run.session import Run
from yahtzee_oracle.game.oracle import answer, entry_made_by, entry_on_table, observations, refusal
from yahtzee_oracle.game.positions import with_state
from yahtzee_oracle.game.replies import REFUSED, Display, MoveReply, Reply, differences
from yahtzee_oracle.game.steps import Enter, Step
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Call, Definition, Guard, Level
from yahtzee_oracle.targets import Trouble


class Mismatch(NamedTuple):
    """The first step of a run that the target answers otherwise than the model."""

    model: "Model"
    run: Run
    at: int
    before: Position
    expected: Reply
    wrong: tuple[str, ...]
    """The fields that differ. There are none if the target gave no proper reply."""

    @property
    def level(self) -> Level:
        return self.run.case.level

    @property
    def step(self) -> Step:
        return self.run.case.script[self.at]

    @property
    def actual(self) -> Reply | None:
        return self.run.replies[self.at] if self.wrong else None

    @property
    def trouble(self) -> Trouble | None:
        return None if self.wrong else self.run.trouble

    @property
    def entry(self) -> Enter | None:
        """What the step puts on the card, or on the device what the arrow then points at."""
        machine = self.model.machine
        if isinstance(self.expected, Display) and self.expected.arrow:
            after = answer(machine, self.before, self.step)[1]
            return entry_on_table(machine, after, self.expected.arrow)
        return entry_made_by(machine, self.before, self.step)

    @property
    def guard(self) -> Guard | None:
        """The guard by which the model refuses the step."""
        return refusal(self.model.machine, self.before, self.step)

    @property
    def is_wrong_refusal(self) -> bool:
        return "ok" in self.wrong and getattr(self.expected, "ok", False)

    def error(self, name: str) -> int:
        """By how much a number is too high."""
        if name not in self.wrong or getattr(self.actual, name) is None:
            return 0
        return int(getattr(self.actual, name) - (getattr(self.expected, name) or 0))

    def likeness(self) -> Hashable:
        """Equal for mismatches that look alike, so that a small sample can hold every kind."""
        entry, guard, step = self.entry, self.guard, self.step
        is_alike = entry and len(set(entry.dice)) == 1
        place = entry.box if entry else getattr(step, "button", None)
        errors = 0 if "ok" in self.wrong else self.error("total")
        return type(step), place, is_alike, self.wrong, guard and guard.rule.name, errors


def agreement(mismatch: Mismatch | None) -> tuple[float, int]:
    """The higher, the further a model and the target agree on a run."""
    return (mismatch.at, -len(mismatch.wrong)) if mismatch else (inf, 0)


@dataclass(frozen=True, eq=False)
class Model:
    machine: Machine
    follows_dice: bool = False
    """Whether it lays its dice out in the order that the target shows."""
    ignored: frozenset[str] = frozenset()
    """Fields that the target gets wrong nearly everywhere, which would hide all else."""
    _edited: dict[Edit, "Model"] = field(default_factory=dict, init=False, repr=False)

    def edited(self, edit: Edit) -> "Model":
        if edit not in self._edited:
            self._edited[edit] = replace(self, machine=EditedMachine(self.machine, edit))
        return self._edited[edit]

    def function(self, name: str) -> Callable[..., Any]:
        """A definition that reads no state, such as a box, as a function of its parameters."""
        definition = self.machine.spec.definitions[name]
        parameters = definition.parameters
        return partial(self.machine.function(_call_of(definition), parameters), self.machine.start)

    def mismatch(self, run: Run, until: int | None = None) -> Mismatch | None:
        """The first in the run, or in its steps up to and including the index `until`."""
        machine, replies = self.machine, run.replies
        position = machine.start
        for at, step in enumerate(run.case.script[: None if until is None else until + 1]):
            expected, after = answer(machine, position, step)
            if expected is REFUSED:
                expected = MoveReply(False, **observations(machine, position))
            if at == len(replies):
                return Mismatch(self, run, at, position, expected, ()) if run.trouble else None
            if wrong := differences(expected, replies[at]):
                if self.follows_dice and have_moved(expected, replies[at]):
                    after = with_state(machine, after, "dice", getattr(replies[at], "dice", ()))
                    wrong = tuple(name for name in wrong if name != "dice")
                if wrong := tuple(name for name in wrong if name not in self.ignored):
                    return Mismatch(self, run, at, position, expected, wrong)
            position = after
        return None


@lru_cache(1024)
def _call_of(definition: Definition) -> Call:
    return build.call(definition, definition.parameters, definition.rule.place)


def have_moved(expected: Reply, actual: Reply | None) -> bool:
    """Whether both show the same dice, but in another order."""
    ours, theirs = getattr(expected, "dice", None), getattr(actual, "dice", None)
    return bool(ours and theirs and ours != theirs and sorted(ours) == sorted(theirs))
