"""Names the rules that could be at fault for one mismatch."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.conformance.cases import Dice
from yahtzee_oracle.conformance.comparing import Mismatch
from yahtzee_oracle.conformance.scene import BoxError, Scene
from yahtzee_oracle.conformance.twists import Rank, Suspect, Twisted
from yahtzee_oracle.language.tree import Call, Cases, Level, walk
from yahtzee_oracle.language.types import DICE


@dataclass
class TrackRecord:
    """What a target has got right at least once."""

    guards: set[str] = field(default_factory=set)
    has_filled_a_card: bool = False


class Blame:
    def __init__(
        self,
        machine: Machine,
        box_error: BoxError = lambda *_: 0,
        record: TrackRecord | None = None,
    ) -> None:
        self._machine, self._spec = machine, machine.spec
        self._box_error = box_error
        self._record = record or TrackRecord(has_filled_a_card=True)

    @cached_property
    def _twisted(self) -> Twisted:
        return Twisted(self._spec)

    def suspects(self, mismatch: Mismatch) -> list[Suspect]:
        """The likeliest first. There are none for what only follows from an earlier mistake."""
        if mismatch.case.level == Level.SCORE:
            return [Suspect(Rank.BOX, mismatch.request["box"])]
        scene = Scene(self._machine, self._twisted, mismatch, self._box_error)
        if mismatch.trouble:
            return list(self._in_play(scene))
        if mismatch.earlier and scene.is_explained(None, with_box_error=False):
            return []
        # Of two definitions, the one that uses the other says more.
        found = sorted(self._explanations(scene), key=lambda s: (s.rank, -s.switch))
        guard = mismatch.case.refusals.get(mismatch.index)
        if guard and "ok" in mismatch.wrong:
            kin = self._named_by(guard)
            found = [s for s in found if guard in self._record.guards or s.rule in kin]
            return [Suspect(Rank.GUARD, guard), *(s for s in found if s.rule != guard)]
        near = [suspect for suspect in found if suspect.rank < Rank.FAR_FETCHED]
        if "ok" in mismatch.wrong:
            return self._of_wrong_refusal(scene, near)
        if near or not scene.follows_the_target:
            return near
        return [*self._in_play(scene), *found]

    def has_box_error(self, mismatch: Mismatch) -> bool:
        """Whether the step's dice get wrong points in its box even on an empty card."""
        if mismatch.case.level == Level.SCORE or mismatch.trouble:
            return False
        return Scene(self._machine, self._twisted, mismatch, self._box_error).box_error != 0

    def _explanations(self, scene: Scene) -> Iterator[Suspect]:
        if scene.box_error and scene.entry and scene.is_explained(None):
            yield Suspect(Rank.BOX, self._spec.boxes[scene.entry[1]])
        for suspect in self._twisted.suspects:
            if scene.is_explained(suspect, with_box_error=False) or (
                scene.box_error and not scene.is_explained(None) and scene.is_explained(suspect)
            ):
                yield suspect

    def _of_wrong_refusal(self, scene: Scene, near: list[Suspect]) -> list[Suspect]:
        filled = self._machine.observe(scene.before, "filled")
        if not self._record.has_filled_a_card and 2 * sum(filled) > len(filled):
            return [Suspect(Rank.DEFINITION, "over")]
        return [*near, Suspect(Rank.MOVE, "enter" if scene.entry else scene.action)]

    def _named_by(self, guard: str) -> set[str]:
        """The definition that a guard merely passes on, if it does no more."""
        [found] = (g for a in self._spec.actions.values() for g in a.guards if g.rule.name == guard)
        parts = list(walk(found.condition))
        is_alias = len(parts) <= 2 and isinstance(parts[-1], Call)
        return {part.definition.rule.name for part in parts if is_alias and isinstance(part, Call)}

    def _in_play(self, scene: Scene) -> Iterator[Suspect]:
        """With no exact explanation: the rules that had a hand in what went wrong."""
        mismatch, machine = scene.mismatch, self._machine
        wrong, names = set(mismatch.wrong), []
        if guard := mismatch.case.refusals.get(mismatch.index):
            names.append(guard)
        if scene.entry and (wrong & {"total", "roll_value", "counting"} or mismatch.trouble):
            names += [
                name
                for name, part in self._spec.bonus_parts.items()
                if machine.function(part)(scene.before) != machine.function(part)(scene.after)
            ]
            names += self._special_points(scene.before, *scene.entry)
        if mismatch.case.level < Level.DEVICE and "total" in wrong:
            names.append("total")
        elif len(wrong) == 1 and wrong <= {"upper_subtotal", "bonuses", "over", "roll_value"}:
            names += wrong
        elif scene.action == "tick" and wrong & {"dice", "rolling"}:
            names.append("push_roll" if "rolling" in wrong else "roll")
        else:
            names.append(scene.action)
        if scene.entry and wrong & {"total", "roll_value"}:
            names.append(self._spec.boxes[scene.entry[1]])
        return (Suspect(Rank.IN_PLAY, name) for name in names)

    def _special_points(self, position: Position, dice: Dice, box: int) -> list[str]:
        """The rule that gives these dice their points, if it is not the box's own."""
        points = self._spec.definitions["points"]
        for test, value in points.body.arms if isinstance(points.body, Cases) else ():
            if self._machine.function(test, points.parameters)(position, dice, box):
                takes_dice = any(child.type == DICE for child in value.children)
                giver = value.definition if isinstance(value, Call) and takes_dice else points
                return [giver.rule.name]
        return []
