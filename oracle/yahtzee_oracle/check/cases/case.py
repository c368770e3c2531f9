"""A case is a script of steps for a target, with the replies that the rules give."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import NamedTuple, Self

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.game.oracle import (
    entry_arguments,
    is_mid_turn,
    moves_of,
    observations,
    points_of,
    refusal,
)
from yahtzee_oracle.game.playing import Player
from yahtzee_oracle.game.replies import MoveReply, Reply
from yahtzee_oracle.game.steps import (
    NEW,
    NEW_GAME,
    ON,
    RESET,
    UP,
    Dice,
    Down,
    Enter,
    Hold,
    Score,
    Settle,
    Step,
    Up,
)
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Action, Definition, Do, Expr, Level

OPENING_STEP = {Level.CARD: NEW, Level.GAME: NEW, Level.DEVICE: RESET}
MACHINES_REMEMBERED = 32
# A variant may allow any number of throws in a turn.
MOST_THROWS = 100


class Case(NamedTuple):
    level: Level
    script: list[Step]
    """It starts with `New` or `Reset`. At the level `score` it has only `Score` steps."""
    expected: list[Reply]
    """A reply to each step, with every observation that a target may show."""
    refusals: dict[int, str]
    """The guard that refuses a step, by the step's index in the script."""

    def until(self, index: int) -> "Case":
        """The case that ends with this step."""
        refusals = {at: guard for at, guard in self.refusals.items() if at <= index}
        return Case(self.level, self.script[: index + 1], self.expected[: index + 1], refusals)

    @property
    def steps(self) -> list[Step]:
        """The script without its opening `New` or `Reset`, unless that is all there is."""
        return self.script[self.script[0] in (NEW, RESET) :] or self.script


class CaseBuilder(Player):
    """Writes a case as it plays. It leaves out any step on which implementations may differ."""

    def __init__(self, machine: Machine, level: Level) -> None:
        super().__init__(machine, level)
        self.case = Case(level, self.steps, self.replies, {})
        self.roll_is_down = False
        self._specified = specified_moves(machine, level)
        if level in OPENING_STEP:
            self.send(OPENING_STEP[level])

    def send(self, step: Step) -> None:
        if not self._is_specified(step):
            return
        before = self.position
        super().send(step)
        if self.position is before and (guard := refusal(self.machine, before, step)):
            self.case.refusals[len(self.steps) - 1] = guard.rule.name
            if self.level < Level.DEVICE:
                # A refused move changes nothing, so whatever a target shows with it is checked.
                self.replies[-1] = MoveReply(False, **observations(self.machine, before))
        if isinstance(step, Down | Up):
            self.roll_is_down = isinstance(step, Down)

    def throw(self, faces: Dice, hold: Hold | None = None) -> None:
        if self.roll_is_down:
            self.send(UP)
        super().throw(faces, hold)

    def turn(self, entry: Enter) -> None:
        if self.level == Level.CARD:
            self.send(entry)
        else:
            self.throw_for(entry)
            self.choose(entry.box)

    def throw_for(self, entry: Enter) -> None:
        """Throws the entry's dice as often as it says, or until the turn's guards allow its box."""
        machine = self.machine
        for _ in range(entry.throw or len(machine.spec.scoring_throws) or 1):
            self.throw(entry.dice)
        if entry.throw or self.may_choose(entry.box) or not is_legal(machine, self.position, entry):
            return
        choice = Move("choose", (machine.spec.boxes.index(entry.box),))
        for more, position in enumerate(_after_each_throw(machine, self.position, entry.dice), 1):
            if not machine.refusal(position, choice):
                for _ in range(more):
                    self.throw(entry.dice)
                break

    def may_choose(self, box: str) -> bool:
        move = Move("choose", (self.machine.spec.boxes.index(box),))
        return self.machine.refusal(self.position, move) is None

    def may_throw(self) -> bool:
        return any(_after_each_throw(self.machine, self.position, self.sees("dice")))

    def copy(self) -> Self:
        """A builder that goes on from here by itself."""
        twin = copy(self)
        twin.steps, twin.replies = [*self.steps], [*self.replies]
        twin.case = Case(self.level, twin.steps, twin.replies, {**self.case.refusals})
        return twin

    def close(self) -> Case:
        """The case, with the game finished; or on the device, at rest and with ROLL let go."""
        if self.level < Level.DEVICE:
            return self.finish().case
        self.settle()
        return self.play([UP]).case

    def finish(self) -> Self:
        """Ends the game with the plainest dice, as a target need show no total before the end."""
        for _ in range(2 * len(self.machine.spec.boxes)):
            if not self.play_plain_turn():
                break
        return self

    def play_plain_turn(self) -> bool:
        """Ends the turn under way, or plays a new one. Returns whether the rules allowed any."""
        machine, before = self.machine, self.position
        if self.sees("over"):
            return False
        boxes = zip(machine.spec.boxes, self.sees("filled"), strict=True)
        open_boxes = [box for box, is_filled in boxes if not is_filled]
        if is_mid_turn(machine, before) and (box := next(filter(self.may_choose, open_boxes), "")):
            self.choose(box)
        else:
            rolls = plainest_rolls(machine)
            entries = (Enter(dice, box) for box in open_boxes for dice in rolls[box])
            if entry := next((each for each in entries if is_legal(machine, before, each)), None):
                self.turn(entry)
        return self.position != before

    def _is_specified(self, step: Step) -> bool:
        if isinstance(step, Up):
            return self.roll_is_down
        if self.roll_is_down and step in (RESET, ON, NEW_GAME):
            return False
        if not self._specified or isinstance(step, Settle):
            return True
        for move in moves_of(self.machine, self.position, step):
            is_specified = self._specified.get(move.action)
            if is_specified and not is_specified(self.position, *move.arguments):
                return False
        return True


def is_legal(machine: Machine, position: Position, entry: Enter) -> bool:
    return machine.refusal(position, Move("enter", entry_arguments(machine.spec, entry))) is None


def _after_each_throw(machine: Machine, position: Position, dice: Dice) -> Iterator[Position]:
    """The positions as all the dice are thrown again and again, for as long as that is allowed."""
    throw = Move("roll", (machine.spec.dice.nothing_held, dice))
    for _ in range(MOST_THROWS):
        if machine.refusal(position, throw):
            break
        yield (position := machine.after(position, throw))


@lru_cache(MACHINES_REMEMBERED)
def throws_of_first_turn(machine: Machine) -> int:
    """How often the first turn may throw. A later one may have saved more."""
    return max(1, len([*_after_each_throw(machine, machine.start, machine.spec.dice.sample)]))


def case_of(machine: Machine, level: Level, steps: Iterable[Step]) -> Case:
    """The case of steps that follow `New` or `Reset`. Each `Enter` becomes a turn of the level."""
    return CaseBuilder(machine, level).play(steps).case


@lru_cache(MACHINES_REMEMBERED)
def empty_card_points(machine: Machine) -> dict[str, dict[Dice, int]]:
    """For each box, what each sorted roll earns on an empty card, on the last throw."""
    spec, start = machine.spec, machine.start
    return {
        box: {dice: points_of(machine, start, Score(dice, box)) for dice in spec.dice.rolls}
        for box in spec.boxes
    }


@lru_cache(MACHINES_REMEMBERED)
def plainest_rolls(machine: Machine) -> dict[str, list[Dice]]:
    """For each box, the rolls in order: those with at most a pair first, and then the poorest."""
    alike = {dice: max(2, *Counter(dice).values()) for dice in machine.spec.dice.rolls}
    return {
        box: sorted(points, key=lambda dice: (alike[dice], points[dice]))
        for box, points in empty_card_points(machine).items()
    }


@lru_cache(MACHINES_REMEMBERED)
def specified_moves(machine: Machine, level: Level) -> dict[str, Callable[..., bool]]:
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
