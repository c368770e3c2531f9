"""Replays the step that went wrong, to ask what would have given the target's reply."""

from collections.abc import Callable

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.conformance.cases import ENTER, Dice
from yahtzee_oracle.conformance.comparing import RUNNING_SUMS, Mismatch, agrees
from yahtzee_oracle.conformance.twists import Suspect, Twisted
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.messages import Reply, Request
from yahtzee_oracle.protocol.oracle import answer, moves_of, observations

# How many points too many the target gives these dice in this box of an empty card, at a level.
BoxError = Callable[[Level, Dice, int], int]


class Scene:
    """The step that went wrong, on a card that holds the target's own points for each box."""

    def __init__(
        self, machine: Machine, twisted: Twisted, mismatch: Mismatch, box_error: BoxError
    ) -> None:
        self.mismatch, self._machine, self._twisted = mismatch, machine, twisted
        self._box_error = box_error
        states = [state.rule.name for state in machine.spec.states]
        self._score_slot = states.index("score") if "score" in states else None
        case, index = mismatch.case, mismatch.index
        start = _start_of_step(mismatch)
        self._requests = case.script[start : index + 1]
        position = true = machine.start
        for at, request in enumerate(case.script[:start]):
            error = 0
            if at in mismatch.earlier and case.level < Level.DEVICE:
                entry = self._entry_of(position, request)
                error = self._error_in(position, entry)
            moved = answer(machine, position, request)[1]
            true = moved if true is position else answer(machine, true, request)[1]
            position = self._with_error(moved, entry, error) if error else moved
        self.before = self.after = position
        self.entry = self._entry_of(position, self._requests[0])
        for request in self._requests:
            moves = moves_of(machine, self.after, request)
            self.after = answer(machine, self.after, request)[1]
        if mismatch.expected.get("arrow"):
            self.entry = machine.observe(self.after, "dice"), machine.observe(self.after, "arrow")
        self.action = moves[0].action if moves else "tick" if request["op"] == "settle" else "total"
        self.box_error = 0 if mismatch.trouble else self._error_in(position, self.entry)
        ours, theirs = observations(machine, position), observations(machine, true)
        self._shift = {
            key: theirs[key] - ours[key] + mismatch.carried.get(key, 0) for key in RUNNING_SUMS
        }

    @property
    def follows_the_target(self) -> bool:
        """Whether wrong points in boxes account for all that has gone wrong before."""
        return not self._shift["total"]

    def is_explained(self, suspect: Suspect | None, with_box_error: bool = True) -> bool:
        twisted = self._twisted
        position = twisted.thrown(self.before, suspect)
        error = self.box_error if with_box_error else 0
        reply: Reply = {}
        for number, request in enumerate(self._requests):
            reply, position = answer(twisted.machine, position, request)
            if error and number == 0 and reply.get("ok", request == ENTER):
                position = self._with_error(position, self.entry, error)
                shown = observations(twisted.machine, position)
                reply |= shown if "ok" in reply else {"upper_subtotal": shown["upper_subtotal"]}
        if "ok" in reply:
            reply = observations(twisted.machine, position) | reply
        if reply.get("roll_value") is not None:
            reply["roll_value"] += error
        actual = self.mismatch.actual
        for key in RUNNING_SUMS:
            # A sum that has come right again is right.
            if key in reply and (key in self.mismatch.wrong or not self.mismatch.earlier):
                reply[key] += self._shift[key]
            else:
                reply.pop(key, None)
        return agrees(reply, actual) and reply.keys() >= set(self.mismatch.wrong)

    def _entry_of(self, position: Position, request: Request) -> tuple[Dice, int] | None:
        """The dice and the box that a request would put on the card."""
        machine = self._machine
        if request["op"] in ("enter", "choose"):
            dice = request.get("dice") or machine.observe(position, "dice")
            return tuple(dice), machine.spec.boxes.index(request["box"])
        if request == ENTER and machine.observe(position, "flashing"):
            return machine.observe(position, "dice"), machine.observe(position, "arrow")
        return None

    def _error_in(self, position: Position, entry: tuple[Dice, int] | None) -> int:
        if entry is None or self._score_slot is None:
            return 0
        points = self._machine.definition("points")
        if points(position, *entry) != points(self._machine.start, *entry):
            return 0
        return self._box_error(self.mismatch.case.level, *entry)

    def _with_error(
        self, position: Position, entry: tuple[Dice, int] | None, error: int
    ) -> Position:
        slot = self._score_slot
        assert entry and slot is not None
        score = list(position[slot])
        score[entry[1]] += error
        return (*position[:slot], tuple(score), *position[slot + 1 :])


def _start_of_step(mismatch: Mismatch) -> int:
    """On the device, what ENTER does to the total shows only as the count goes on."""
    case, index = mismatch.case, mismatch.index
    if case.level == Level.DEVICE:
        while index > 0 and case.expected[index - 1]["counting"]:
            index -= 1
    return index
