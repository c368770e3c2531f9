"""A case is a script for a target, with the replies that the rules give. A `Player` writes one."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeAlias

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Action, Definition, Do, Expr, Level
from yahtzee_oracle.language.types import NOTHING_HELD, ROLLS
from yahtzee_oracle.protocol.messages import Reply, Request
from yahtzee_oracle.protocol.oracle import answer, moves_of, observations

Dice: TypeAlias = tuple[int, ...]

NEW: Request = {"op": "new"}
RESET: Request = {"op": "reset"}
TICK: Request = {"op": "tick"}
SETTLE: Request = {"op": "settle"}
UP: Request = {"op": "up", "button": "roll"}
ON, NEW_GAME, SELECT, ENTER = (
    {"op": "press", "button": button} for button in ("on", "new_game", "select", "enter")
)
OPENERS = {Level.CARD: NEW, Level.GAME: NEW, Level.DEVICE: RESET}
MACHINES_REMEMBERED = 32


class Case(NamedTuple):
    level: Level
    script: list[Request]
    """It starts with `new` or `reset`, except at the level `score`."""
    expected: list[Reply]
    """A reply to each request, with every observation that a target may show."""
    refusals: dict[int, str]
    """The guard that refuses a request, by the request's place in the script."""

    def until(self, index: int) -> "Case":
        """The case that ends with this request."""
        refusals = {at: guard for at, guard in self.refusals.items() if at <= index}
        return Case(self.level, self.script[: index + 1], self.expected[: index + 1], refusals)

    @property
    def steps(self) -> list[Request]:
        """The script without its opening `new` or `reset`, unless that is all there is."""
        return self.script[self.script[0] in (NEW, RESET) :] or self.script


def entry(dice: Iterable[int], box: str) -> Request:
    return {"op": "enter", "dice": list(dice), "box": box}


def point_at(box: str) -> Request:
    """For `Player.perform` alone: SELECT, as often as it takes."""
    return {"op": "point_at", "box": box}


class Player:
    """Plays in the oracle, and leaves out any request that the rules leave open."""

    def __init__(self, machine: Machine, level: Level) -> None:
        self.machine, self.level, self.position = machine, level, machine.start
        self.case = Case(level, [], [], {})
        self.roll_is_down = False
        self._settled = settled_moves(machine, level)
        if level in OPENERS:
            self.send(OPENERS[level])

    def sees(self, name: str) -> Any:
        return self.machine.observe(self.position, name)

    def send(self, request: Request) -> None:
        if not self._is_settled(request):
            return
        before = self.position
        reply, self.position = answer(self.machine, before, request)
        if self.position is before and self.level > Level.SCORE:
            moves = moves_of(self.machine, before, request)
            if moves and (guard := self.machine.refusal(before, moves[0])):
                self.case.refusals[len(self.case.script)] = guard.rule.name
            if self.level < Level.DEVICE:
                reply = {**reply, **observations(self.machine, before)}
        if request["op"] in ("down", "up"):
            self.roll_is_down = request["op"] == "down"
        self.case.script.append(request)
        self.case.expected.append(reply)

    def _is_settled(self, request: Request) -> bool:
        if request["op"] == "up":
            return self.roll_is_down
        if self.roll_is_down and request in (RESET, ON, NEW_GAME):
            return False
        if not self._settled or request is SETTLE:
            return True
        for move in moves_of(self.machine, self.position, request):
            is_settled = self._settled.get(move.action)
            if is_settled and not is_settled(self.position, *move.arguments):
                return False
        return True

    def perform(self, acts: Iterable[Request]) -> Self:
        """Sends requests, but plays an `enter` as a whole turn of this level."""
        for act in acts:
            if act["op"] == "enter":
                self.turn(act["dice"], act["box"])
            elif act["op"] == "point_at":
                self.point_at(act["box"])
            else:
                self.send(act)
        return self

    def turn(self, dice: Sequence[int], box: str) -> None:
        """Throws the dice, and tries to fill the box with them."""
        if self.level == Level.CARD:
            self.send(entry(dice, box))
        else:
            self.throw(dice)
            self.choose(box)

    def throw(self, faces: Sequence[int], hold: Sequence[bool] = NOTHING_HELD) -> None:
        if self.level == Level.GAME:
            self.send({"op": "roll", "hold": list(hold), "faces": list(faces)})
            return
        self.send(UP)
        self.settle()
        for die, (held, wanted) in enumerate(zip(self.sees("held"), hold, strict=True), 1):
            if held != wanted:
                self.send({"op": "press", "button": f"hold{die}"})
        self.send({"op": "press", "button": "roll", "faces": list(faces)})
        self.settle()

    def choose(self, box: str) -> None:
        if self.level == Level.GAME:
            self.send({"op": "choose", "box": box})
        elif self.point_at(box):
            self.send(ENTER)
            self.settle()

    def point_at(self, box: str) -> bool:
        """Presses SELECT until the arrow is under the box, or has gone round without it."""
        seen = set()
        while (arrow := self.case.expected[-1]["arrow"]) != box and arrow not in seen:
            seen.add(arrow)
            self.send(SELECT)
        return bool(arrow == box)

    def settle(self) -> None:
        shown = self.case.expected[-1]
        if shown["rolling"] or shown["counting"]:
            self.send(SETTLE)

    def begin(self) -> Self:
        """Gets ready for the first turn."""
        return self.perform([ON, NEW_GAME] if self.level == Level.DEVICE else [])

    def finish(self) -> Self:
        """Fills the card in the dullest way, as a target need show no total before that."""
        boxes = self.machine.spec.boxes
        for _ in boxes:
            filled = self.sees("filled")
            if all(filled):
                break
            on_table = self.level > Level.CARD and self.sees("throws")
            for box in (number for number, done in enumerate(filled) if not done):
                options = [self.sees("dice")] if on_table else dullest(self.machine)[box]
                legal = (
                    dice for dice in options if is_legal(self.machine, self.position, dice, box)
                )
                if dice := next(legal, None):
                    self.choose(boxes[box]) if on_table else self.turn(dice, boxes[box])
                    break
        return self


def is_legal(machine: Machine, position: Position, dice: Dice, box: int) -> bool:
    return machine.refusal(position, Move("enter", (dice, box))) is None


def case_of(machine: Machine, level: Level, acts: Iterable[Request]) -> Case:
    """The case of steps that follow `new` or `reset`."""
    return Player(machine, level).perform(acts).case


@lru_cache(MACHINES_REMEMBERED)
def worth(machine: Machine) -> list[dict[Dice, int]]:
    """For each box, what each sorted roll earns on an empty card."""
    points, boxes = machine.definition("points"), range(len(machine.spec.boxes))
    return [{dice: points(machine.start, dice, box) for dice in ROLLS} for box in boxes]


@lru_cache(MACHINES_REMEMBERED)
def dullest(machine: Machine) -> list[list[Dice]]:
    """For each box, the rolls in order: those with no more than a pair first, and the poorest."""
    alike = {dice: max(2, *Counter(dice).values()) for dice in ROLLS}
    return [sorted(ROLLS, key=lambda dice: (alike[dice], box[dice])) for box in worth(machine)]


@lru_cache(MACHINES_REMEMBERED)
def settled_moves(machine: Machine, level: Level) -> dict[str, Callable[..., bool]]:
    """For each move of the level with an `unchecked` guard, whether it passes every such guard."""

    def conditions(action: Action) -> list[Expr]:
        found = [guard.condition for guard in action.guards if not guard.checked]
        for move in (statement.move for statement in action.body if isinstance(statement, Do)):
            inner = move.action
            for condition in conditions(inner):
                wrapped = Definition(inner.rule, inner.parameters, condition)
                found.append(build.call(wrapped, move.arguments, move.place))
        return found

    return {
        name: machine.function(build.condition("and", found, action.rule.place), action.parameters)
        for name, action in machine.spec.actions.items()
        if action.level == level and (found := conditions(action))
    }
