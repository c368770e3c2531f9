"""Directed games for the turn and the device: a search in the oracle for their branch goals.

From each position in a queue, the search tries each thing that a player may do next. The position
that follows joins the queue if it is of a new kind: the device shows something new, or a number in
the turn's state has a new value. A condition on such a number is met anew for each of its values.
So if throws can be saved, for each number of saved throws a game uses them all and tries one more.
"""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from random import Random

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.check.cases.case import Case, CaseBuilder, throws_of_first_turn
from yahtzee_oracle.check.cases.goals import BranchGoal, goals_of
from yahtzee_oracle.check.cases.random_games import DETOURS, Detour, RandomPlayer, whole_games
from yahtzee_oracle.game.oracle import moves_of, settle, steps_of
from yahtzee_oracle.game.steps import (
    ENTER,
    NEW_GAME,
    ON,
    SELECT,
    SETTLE,
    TICK,
    UP,
    Down,
    Press,
    Step,
    hold_button,
)
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Action, Expr, Level, Read, State
from yahtzee_oracle.language.types import Range
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.search import Search

MOST_POSITIONS = 300
LAST_RESORT_GAMES = 100
# A few seconds of z3's time.
WORK_FOR_A_GOAL = 10_000_000


class TurnSearch:
    def __init__(self, machine: Machine, level: Level, solver: Search) -> None:
        self._machine, self._level, self._solver = machine, level, solver
        spec = machine.spec
        self.goals = goals_of(spec, level)
        self.reached: list[BranchGoal] = []
        self._counters = {
            state: slot
            for slot, state in enumerate(spec.states)
            if state.level == Level.GAME and isinstance(state.type, Range)
        }
        self._slots = {
            goal: [slot for state, slot in self._counters.items() if state in _read(goal.branch)]
            for goal in self.goals
        }
        # The goals that can still be met in a new way, by the name of their action.
        self._watched: dict[str | None, list[BranchGoal]] = {None: []}
        for goal in self.goals:
            self._watched.setdefault(goal.action.rule.name if goal.action else None, []).append(
                goal
            )
        self._seen: set[Hashable] = set()
        self.games: list[list[Step]] = []

    def run(self, with_refusals: Iterable[Case], others: Iterable[Case]) -> list[BranchGoal]:
        """Returns the goals that it has missed.

        The cases are the card's directed games at this level. They reach what depends on a rare
        card. They are many, so `others` are only looked at if some goal needs them.
        """
        self._explore()
        self._look_through(with_refusals)
        missed = self._not_ruled_out([goal for goal in self.goals if self._is_wanted(goal)])
        if missed:
            self._look_through(others)
        if any(map(self._is_wanted, missed)):
            self._look_through(whole_games(self._machine, self._level, 0, LAST_RESORT_GAMES))
        return [goal for goal in missed if self._is_wanted(goal) and not self._is_decided(goal)]

    def _is_wanted(self, goal: BranchGoal) -> bool:
        return goal.is_essential and goal not in self.reached

    def _explore(self) -> None:
        new = CaseBuilder(self._machine, self._level)
        queue = deque([new, new.copy().begin(), new.copy().begin().finish()])
        random, acts = Random(0), self._acts()
        for _ in range(MOST_POSITIONS):
            if not queue:
                break
            start = queue.popleft()
            player = RandomPlayer(start, random)
            for act in acts:
                builder = player.builder = start.copy()
                act(player)
                if self._meets_more(start.position, builder.steps[len(start.steps) :]):
                    self.games.append(builder.copy().close().script[1:])
                if self._note(self._kinds_of(builder)):
                    queue.append(builder)

    def _acts(self) -> list[Detour]:
        throws = range(1, throws_of_first_turn(self._machine) + 1)
        turns: list[Detour] = [partial(RandomPlayer.play_turn, throws=n) for n in throws]
        if self._level == Level.GAME:
            return [RandomPlayer.throw_once, *DETOURS[self._level], *turns]
        faces = self._machine.spec.dice.sample
        steps = [ON, NEW_GAME, SELECT, ENTER, hold_button(1), UP, TICK, SETTLE]
        steps += [Press("roll", faces), Down("roll", faces)]
        return [
            *(partial(_send, step) for step in steps),
            *(_wait_until_last_tick, RandomPlayer.throw_too_often, RandomPlayer.hold_every_die),
            *turns,
        ]

    def _kinds_of(self, builder: CaseBuilder) -> Iterator[Hashable]:
        position = builder.position
        yield from ((slot, position[slot]) for slot in self._counters.values())
        if self._level == Level.DEVICE:
            shown = (goal.condition for goal in self.goals if not goal.action)
            truths = (self._machine.function(condition, ())(position) for condition in shown)
            yield (*truths, builder.sees("flashing"), builder.roll_is_down, builder.sees("over"))

    def _look_through(self, cases: Iterable[Case]) -> None:
        for case in cases:
            if self._meets_more(self._machine.start, case.script[1:]):
                self.games.append(case.script[1:])

    def _meets_more(self, position: Position, steps: Iterable[Step]) -> bool:
        machine, is_new = self._machine, False
        for step in steps:
            for move in moves_of(machine, position, step):
                is_new |= self._meet(move.action, position, move.arguments)
                position = machine.after(position, move)
                is_new |= self._meet(None, position, ())
        return is_new

    def _meet(self, action: str | None, position: Position, arguments: tuple[object, ...]) -> bool:
        is_new = False
        for goal in self._watched[action]:
            parameters = goal.action.parameters if goal.action else ()
            if not self._machine.function(goal.condition, parameters)(position, *arguments):
                continue
            slots = self._slots[goal]
            if goal not in self.reached:
                self.reached.append(goal)
                is_new = True
            if not slots:
                self._watched[action] = [g for g in self._watched[action] if g is not goal]
            is_new |= self._note({(goal.condition, slot, position[slot]) for slot in slots})
        return is_new

    def _note(self, facts: Iterable[Hashable]) -> bool:
        """Returns whether any is new."""
        count = len(self._seen)
        self._seen.update(facts)
        return len(self._seen) > count

    def _not_ruled_out(self, goals: list[BranchGoal]) -> list[BranchGoal]:
        """Usually one proof for each action shows that no game reaches any of its goals."""
        left = []
        for action in dict.fromkeys(goal.action for goal in goals):
            own = [goal for goal in goals if goal.action is action]
            if not self._is_ruled_out(action, own):
                left += [g for g in own if len(own) == 1 or not self._is_ruled_out(action, [g])]
        return left

    def _is_ruled_out(self, action: Action | None, goals: list[BranchGoal]) -> bool:
        any_goal = build.condition("or", (goal.condition for goal in goals), goals[0].branch.place)
        goal = Goal(any_goal, self._level, action.parameters if action else ())
        return self._solver.is_ruled_out(goal, Budget(WORK_FOR_A_GOAL))

    def _is_decided(self, goal: BranchGoal) -> bool:
        """z3 can follow whole games of throws and choices, but not of buttons."""
        if self._level != Level.GAME or not goal.action:
            return False
        question = Goal(goal.condition, self._level, goal.action.parameters)
        found = self._solver.decide(question, Budget(WORK_FOR_A_GOAL))
        if not isinstance(found, Reached):
            return not isinstance(found, Unknown)
        steps = steps_of(self._machine, [*found.moves, Move(goal.action.rule.name, found.values)])
        self._look_through([CaseBuilder(self._machine, self._level).play(steps).close()])
        return goal in self.reached


def _send(step: Step, player: RandomPlayer) -> None:
    player.builder.send(step)


def _wait_until_last_tick(player: RandomPlayer) -> None:
    builder = player.builder
    builder.play([TICK] * (settle(builder.machine, builder.position)[0] - 1))


def _read(expr: Expr) -> set[State]:
    """The state that an expression names itself, leaving aside the definitions that it calls."""
    own = {expr.state} if isinstance(expr, Read) else set()
    return own.union(*map(_read, expr.children))
