"""Finds what to type in a console game, from its start to the question of which box to fill."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from yahtzee_oracle.programs.limits import meter
from yahtzee_oracle.programs.playing import FirstTurn, Prompt, Site, Typed, text_to_type
from yahtzee_oracle.targets.binding.search import places
from yahtzee_oracle.targets.binding.search.columns import cell
from yahtzee_oracle.targets.binding.search.guesses import Guesses
from yahtzee_oracle.targets.binding.search.places import Place
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_MOST_QUESTIONS = 40
_MOST_ANSWERS = 30
_MOST_STATES = 8
"""A question is explored for at most so many states of the game's variables."""
_BUDGET = 3_000_000
_LAST_RESORT_BUDGET = 12_000_000
_MOST_SECONDS = 20
"""By the clock, for a game that pauses in a way that we cannot skip."""
_DEPTH = 8

_Stage = tuple[Site, int, bool]
"""A question, the throws before it (none, one or more), and whether it is asked again."""
_Plan = dict[_Stage, str]


@dataclass(eq=False)
class Route:
    file: Path
    answers: list[str]
    prompts: list[Prompt]
    """One for each answer, and then the menu."""

    @property
    def shown(self) -> str:
        return "\n".join(each.shown for each in self.prompts)


class Outcome(NamedTuple):
    changed: dict[Place, Any]
    """What the choice of a box has written, and where."""
    error: BaseException | None = None
    follow_up: Site | None = None
    """Where the game went on to ask a new question, such as "Are you sure?"."""
    is_stuck: bool = False
    """Whether we could not get past that question."""
    is_waiting: bool = False
    """Whether the game asked for more before it threw again, as it does after a refusal."""


class _AtMenu(NamedTuple):
    shown: str
    values: dict[Place, Any]


class Driver:
    """Starts the game again and again, with a bound on the work in all."""

    def __init__(self, bench: Workbench, has_every_box: bool) -> None:
        self._bench, self._start = bench, meter.used
        self._budget = _BUDGET if has_every_box else _LAST_RESORT_BUDGET
        self._deadline = time.monotonic() + _MOST_SECONDS
        self.guesses = Guesses(bench.question, bench.source)
        self._menus: dict[tuple[object, ...], _AtMenu | None] = {}
        self._outcomes: dict[tuple[object, ...], Outcome | None] = {}

    @property
    def exhausted(self) -> bool:
        is_late = time.monotonic() > self._deadline or self._bench.is_overdue
        return is_late or meter.used - self._start > self._budget

    @property
    def has_time_to_spare(self) -> bool:
        return meter.used - self._start < self._budget / 2 and not self.exhausted

    def games(self) -> list[list[Route]]:
        """For each game, a route to each menu, as each half of a card may have its own."""
        bench = self._bench
        if "input" not in bench.source.call_sites:
            return []
        files = [path for path in bench.alias if path in bench.versions.scripts]
        # A game's main file is one that no other imports, as a rule.
        for is_imported in (False, True):
            some = (path for path in files if bench.versions.is_imported(path) == is_imported)
            if games := [routes for path in some if (routes := list(self._explore(path)))]:
                return games if len(games) > 1 or not self.exhausted else []
        return []

    def choices(self, route: Route) -> list[Typed]:
        return self.guesses.choices(route.prompts[-1].site, route.shown)

    def menu_shown(self, route: Route, dice: Sequence[int]) -> str:
        menu = self._at_menu(route, dice)
        return menu.shown if menu else ""

    def places_at_menu(self, route: Route) -> list[Place]:
        menu = self._at_menu(route, self._telling_rolls[0][0])
        return list(menu.values) if menu else []

    def choose(self, route: Route, choice: Typed, dice: Sequence[int]) -> Outcome | None:
        """`None` if these dice lead the game another way, or the choice fits several rows."""
        key = route, choice, *dice
        if key not in self._outcomes:
            self._outcomes[key] = self._choose(route, choice, dice)
        return self._outcomes[key]

    def _choose(self, route: Route, choice: Typed, dice: Sequence[int]) -> Outcome | None:
        menu = self._at_menu(route, dice)
        if not menu or (not isinstance(choice, str) and len(set(choice.findall(menu.shown))) > 1):
            return None
        if (text := text_to_type(choice, menu.shown)) is None:
            return Outcome({})
        return self.type_at_menu(route, [text], dice)

    def type_at_menu(self, route: Route, texts: list[str], dice: Sequence[int]) -> Outcome | None:
        """Types the first text at the menu, and the others at the questions that follow."""
        if not (menu := self._at_menu(route, dice)):
            return None
        answers = [*route.answers, *texts]
        turn, error = self._follow(route, answers, dice)
        after = self._values(turn).items()
        changed = {at: value for at, value in after if menu.values.get(at, ...) != value}
        asked = len(answers)
        follow_up = turn.prompts[asked].site if len(turn.answers) > asked else None
        return Outcome(changed, error, follow_up, turn.is_stuck, len(turn.prompts) > asked)

    def _at_menu(self, route: Route, dice: Sequence[int]) -> _AtMenu | None:
        key = route, *dice
        if key not in self._menus:
            turn, _ = self._follow(route, route.answers, dice)
            # An answer that holds dice by their faces throws other dice again for each roll.
            is_there = _course(turn.prompts) == _course(route.prompts)
            self._menus[key] = (
                _AtMenu(turn.prompts[-1].shown, self._values(turn)) if is_there else None
            )
        return self._menus[key]

    def _explore(self, file: Path) -> Iterator[Route]:
        """Breadth first. A plan gives the answer to each question that has been met so far.

        An answer that adds a player makes progress, and yet leads back to a known question. Such
        detours, and answers that suit only some dice, are tried only if no other plan finds a menu.
        """
        plans: deque[_Plan] = deque([{}])
        detours: deque[_Plan] = deque()
        states: dict[_Stage, list[object]] = {}
        menus: set[object] = set()
        count, dice = self._bench.question.count, self._telling_rolls[0][0]
        earned: set[object] = set()
        while plans or (detours and not menus):
            if (
                self.exhausted
                or len(states) > _MOST_QUESTIONS
                or self._covers_both_sections(earned)
            ):
                return
            is_detour = not plans
            plan = (plans or detours).popleft()
            turn, _ = self._start_game(file, dice, _by_plan(plan), _MOST_ANSWERS)
            if not turn.is_waiting:
                continue
            prompt, throws, stage = turn.prompts[-1], _throws(turn.prompts), _stage(turn)
            has_our_dice = bool(throws) and throws[-1] >= count
            is_spoilt = sum(throws) >= count and not has_our_dice  # Some were thrown again.
            if is_spoilt or menus & {prompt.site, prompt.shown} or stage in plan:
                continue
            route = Route(file, turn.answers, turn.prompts)
            if not is_detour and (stage in states or not self._suits_other_dice(route)):
                detours.append(plan)
                continue
            known, state = states.setdefault(stage, []), self._state(turn)
            if state in known or len(known) == _MOST_STATES:
                continue
            known.append(state)
            earnings = self._earnings(route) if has_our_dice and len(known) == 1 else set()
            if len(earnings) > 1:
                menus |= {prompt.site, prompt.shown}
                earned.update(*earnings)
                yield route
            else:
                plans += [{**plan, stage: answer} for answer in self.guesses.answers(prompt)]

    def _suits_other_dice(self, route: Route) -> bool:
        """An answer such as 1 may keep the ones, and so throw other dice again for each roll."""
        rolls = self._bench.question.rolls[: self._bench.question.samples]
        return bool(self._at_menu(route, min(rolls, key=lambda d: (-len(set(d)), sum(d)))))

    def _state(self, turn: FirstTurn) -> object:
        """The game's variables, apart from one that only keeps an answer that was turned down."""
        asks_again = len({each.site for each in turn.prompts[-2:]}) == 1
        typed = {each.strip().lower() for each in turn.answers[-1:] if asks_again}
        values = self._values(turn).items()
        return {at: v for at, v in values if len(at) > 2 or str(v).strip().lower() not in typed}

    def _earnings(self, route: Route) -> set[frozenset[object]]:
        """The points that each answer to its last question earns. At a menu, they differ."""
        (dice, due), (other_dice, _) = self._telling_rolls
        earned: set[frozenset[object]] = set()
        for choice in self.choices(route):
            outcome = None if self.exhausted else self.choose(route, choice, dice)
            paid = {at: v for at, v in outcome.changed.items() if cell(v) in due} if outcome else {}
            # What was typed is kept somewhere too, but is the same for all dice.
            if paid and (other := self.choose(route, choice, other_dice)):
                earned.add(frozenset(v for at, v in paid.items() if other.changed.get(at) != v))
        return earned - {frozenset()}

    def _covers_both_sections(self, earned: set[object]) -> bool:
        """Whether these are the points of both halves of a card, so that no menu is missing."""
        question, (dice, due) = self._bench.question, self._telling_rolls[0]
        at = question.rolls.index(dice)
        cards = ({points[at] for points in each.points.values()} for each in question.rule_sets)
        return bool(earned) and any(card & due <= earned for card in cards)

    def _follow(
        self, route: Route, answers: list[str], dice: Sequence[int]
    ) -> tuple[FirstTurn, BaseException | None]:
        left, length = iter(answers), max(len(answers), len(route.prompts))
        return self._start_game(route.file, dice, lambda _: next(left, None), length)

    def _start_game(
        self, file: Path, dice: Sequence[int], reply: Callable[[FirstTurn], str | None], length: int
    ) -> tuple[FirstTurn, BaseException | None]:
        turn = FirstTurn(dice, reply, length, self.guesses.yes, len(self._bench.question.faces))
        self._bench.start(dice)
        return turn, self._bench.attempt(lambda: self._bench.program.start_game(file, turn))

    def _values(self, turn: FirstTurn) -> dict[Place, Any]:
        variables = self._bench.scope["variables"] = turn.variables()
        roots: list[Place] = [
            ("variables", name)
            for name, value in variables.items()
            if name[:2] != "__" and (isinstance(value, type) or not callable(value))
        ]
        order = {name: at for at, name in enumerate(variables)}
        values = places.leaves(self._bench, roots, _DEPTH)
        return dict(sorted(values.items(), key=lambda each: order[each[0][1]]))

    @cached_property
    def _telling_rolls(self) -> list[tuple[list[int], set[int]]]:
        """Two rolls, each with those of its points that stand out from the dice themselves."""
        question = self._bench.question
        tables = [points for rules in question.rule_sets for points in rules.points.values()]
        rolls = [
            (dice, {points[at] for points in tables} - {0, *question.faces})
            for at, dice in enumerate(question.rolls[: question.samples])
        ]
        first = max(rolls, key=lambda each: len(each[1]))
        return [first, max(rolls, key=lambda each: len(each[1] - first[1]))]


def _by_plan(plan: _Plan) -> Callable[[FirstTurn], str | None]:
    return lambda turn: plan.get(_stage(turn)) if len(turn.answers) + 1 < _MOST_ANSWERS else None


def _stage(turn: FirstTurn) -> _Stage:
    last = turn.prompts[-1]
    thrown_at = max((at for at, each in enumerate(turn.prompts) if each.drawn), default=0)
    is_repeated = any(each.site == last.site for each in turn.prompts[thrown_at:-1])
    return last.site, min(2, len(_throws(turn.prompts))), is_repeated


def _course(prompts: list[Prompt]) -> list[tuple[Site, int]]:
    return [(each.site, each.drawn) for each in prompts]


def _throws(prompts: list[Prompt]) -> list[int]:
    return [each.drawn for each in prompts if each.drawn]
