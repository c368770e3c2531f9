"""Directed games: those that are chosen to reach the branch goals of a rule set.

They depend on the rule set alone, and z3 is bounded by work and not by the clock, so every machine
finds the same ones. They are cached, unless z3 has left a goal of the card undecided.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, cast

from msgspec import Struct, msgpack

from yahtzee_oracle import cache
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import Case, CaseBuilder, case_of
from yahtzee_oracle.check.cases.coverage import Coverage, rules_in_play
from yahtzee_oracle.game.oracle import is_mid_turn
from yahtzee_oracle.game.steps import AnyStep, Enter, Step
from yahtzee_oracle.language.tree import Level, Spec

if TYPE_CHECKING:
    from yahtzee_oracle.check.cases.goals import BranchGoal
    from yahtzee_oracle.proving.search import Search

CACHED_AS = "directed"


class Directed(Struct, frozen=True):
    """The games for one level's own rules."""

    games: list[list[AnyStep]]
    """The steps after `New` or `Reset`, among them some that the rules refuse."""
    coverage: Coverage
    idle_rules: list[str]
    """The rules in play at this level that the games do not exercise."""


def cached(spec: Spec, level: Level) -> Directed | None:
    content = cache.load(CACHED_AS, f"{spec.digest} {level}")
    return None if content is None else msgpack.decode(content, type=Directed)


class Director:
    """Finds the directed games of each level when they are first wanted."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.found: dict[Level, Directed] = {}

    def has(self, level: Level) -> bool:
        """Whether a level's games are at hand, without a search."""
        if level not in self.found and (stored := cached(self._machine.spec, level)):
            self.found[level] = stored
        return level in self.found

    def at(self, level: Level) -> Directed:
        if not self.has(level):
            self.found[level] = self._for_card() if level == Level.CARD else self._for_turn(level)
            if not self.at(Level.CARD).coverage.undecided:
                key = f"{self._machine.spec.digest} {level}"
                cache.store(CACHED_AS, key, msgpack.encode(self.found[level]))
        return self.found[level]

    def cases(self, level: Level) -> Iterator[Case]:
        """The level's own games, and the card's played at this level."""
        if level > Level.CARD:
            yield from (case_of(self._machine, level, steps) for steps in self.at(level).games)
        yield from card_games_at(self._machine, level, self.at(Level.CARD).games)

    # The searches are imported late, as z3 is slow to load and a cached check needs none of it.

    @cached_property
    def _solver(self) -> "Search":
        from yahtzee_oracle.proving.search import Search

        return Search(self._machine)

    def _for_card(self) -> Directed:
        from yahtzee_oracle.check.cases.card_search import CardSearch

        search = CardSearch(self._machine, self._solver)
        games, coverage = search.run()
        idle = self._idle_rules(Level.CARD, search.goals, search.reached)
        return Directed([[*game] for game in games], coverage, idle)

    def _for_turn(self, level: Level) -> Directed:
        from yahtzee_oracle.check.cases.turn_search import TurnSearch

        machine, card = self._machine, self.at(Level.CARD)
        search = TurnSearch(machine, level, self._solver)
        missed = search.run(
            card_games_at(machine, level, _one_for_each_guard(machine, card.games)),
            card_games_at(machine, level, card.games),
        )
        guards = _guards(machine.spec)
        idle = self._idle_rules(level, search.goals, search.reached)
        idle += [rule for rule in card.idle_rules if rule not in guards]
        games = cast(list[list[AnyStep]], search.games)
        return Directed(games, Coverage(missed=tuple(map(_sentence, missed))), idle)

    def _idle_rules(
        self, level: Level, goals: list["BranchGoal"], reached: list["BranchGoal"]
    ) -> list[str]:
        """A guard is exercised if it refuses some move, and lets another through."""
        spec = self._machine.spec
        idle = _guards(spec).union(*(goal.rules for goal in goals))
        idle = idle.difference(*(goal.rules for goal in reached))
        for action in (action for name, action in spec.actions.items() if name in idle):
            idle |= {guard.rule.name for guard in action.guards}
        return [rule for rule in rules_in_play(spec, [level]) if rule in idle]


def card_games_at(
    machine: Machine, level: Level, games: Iterable[Iterable[Step]]
) -> Iterator[Case]:
    """Each game without its refused entries, and then with those of one guard at a time.

    A target that wrongly allows one of them has another card from then on, and says no more.
    """
    for game in games:
        on_card = case_of(machine, Level.CARD, game)
        refused = on_card.refusals
        entries = [(e, refused.get(at)) for at, e in enumerate(on_card.script) if type(e) is Enter]
        if level == Level.DEVICE:
            # SELECT passes over a refused box, so nothing is entered that could spoil the game.
            yield from _played(machine, level, entries)
            continue
        for guard in (None, *dict.fromkeys(refused.values())):
            yield from _played(machine, level, [e for e in entries if e[1] in (None, guard)])


def _played(
    machine: Machine, level: Level, entries: list[tuple[Enter, str | None]]
) -> Iterator[Case]:
    """A refused entry takes throws. If the turn has none to spare, it gets a game of its own."""
    builder = CaseBuilder(machine, level).begin()
    for entry, guard in entries:
        if guard and level > Level.CARD:
            trial = builder.copy().play([entry])
            is_spent = machine.spec.scoring_throws or not trial.may_throw()
            if is_spent and is_mid_turn(machine, trial.position):
                yield trial.close()
            else:
                builder = trial
        else:
            builder.turn(entry)
    yield builder.close()


def _one_for_each_guard(machine: Machine, games: list[list[AnyStep]]) -> list[list[AnyStep]]:
    shortest_last = sorted(games, key=len, reverse=True)
    refusals = ((game, case_of(machine, Level.CARD, game).refusals) for game in shortest_last)
    return [*{guard: game for game, refused in refusals for guard in refused.values()}.values()]


def _guards(spec: Spec) -> set[str]:
    return {guard.rule.name for action in spec.actions.values() for guard in action.guards}


def _sentence(goal: "BranchGoal") -> str:
    move = f"`{goal.action.rule.name}` is tried and " if goal.action else ""
    return f"No game was found in which {move}{goal.wording}."
