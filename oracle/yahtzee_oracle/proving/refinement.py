"""Asks the solver about all whole games at once, in as little detail as settles the question.

This is counterexample-guided abstraction refinement. The first formula knows only the card. If its
game cannot be played, or does not lead to the goal, the next one adds each turn's last throw, and
the last ones spell out every throw.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property, partial

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.backends.symbolic import leaves, unknown_arguments
from yahtzee_oracle.backends.terms import Term, Variable
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import Value
from yahtzee_oracle.proving.any_game import AnyGame, KindOfTurn
from yahtzee_oracle.proving.any_turn import Entry, RoughTurn, WholeTurn
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.explore import default_dice, explore
from yahtzee_oracle.proving.goals import BackEndsDisagree, Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Lemmas, Proof, attempt
from yahtzee_oracle.proving.parameters import among, each_choice
from yahtzee_oracle.proving.plain_dice import with_plain_dice
from yahtzee_oracle.proving.playable import after_all, entries_of, play
from yahtzee_oracle.proving.solver import Model, Query, satisfy

OVER_WHOLE_GAMES = "over all whole games"
BY_EXPLORING = "by trying moves in the oracle"

KINDS_OF_TURN: tuple[KindOfTurn, ...] = (
    Entry,
    RoughTurn,
    partial(WholeTurn, most=3),
    partial(WholeTurn, most=6, is_exact=True),
)
# The work spent on trying moves in the oracle before a more detailed formula is built.
WORK_BEFORE_REFINING = 300_000


class Refinement:
    """One goal. It can be asked again, once some values of its parameters have been excluded."""

    def __init__(
        self, machine: Machine, lemmas: Lemmas, games: Callable[[KindOfTurn], AnyGame], goal: Goal
    ) -> None:
        self._machine, self._lemmas, self._games, self._goal = machine, lemmas, games, goal
        self._arguments = unknown_arguments(goal.parameters)
        self._exclusions: list[Term] = []
        self._has_turns = Level.GAME in machine.spec.levels and not goal.entries_only
        self._kinds = list(KINDS_OF_TURN if self._has_turns else [Entry])
        self._build_query()
        # The most promising game so far: its moves, the parameters' values, and dice to throw.
        lowest = next(each_choice([parameter.type for parameter in goal.parameters]))
        self._candidate: tuple[Sequence[Move], tuple[Value, ...], Sequence[Value]]
        self._candidate = (), lowest, default_dice(machine.spec.dice)
        self._is_candidate_playable = False

    def exclude(self, choices: Collection[tuple[Value, ...]]) -> None:
        unknowns = list(leaves(tuple(self._arguments.values())))
        self._exclusions.append(terms.not_(among(unknowns, [[*leaves(c)] for c in choices])))
        self._query.assertions.append(self._exclusions[-1])

    def answer(self, budget: Budget, shortest: bool) -> Reached | Proof | Unknown:
        while True:
            is_first = self._kinds[0] is Entry
            share = budget if is_first else budget.share(0.6)
            try:
                model = self._any_model(share)
            except Undecided:
                if is_first:
                    return Unknown((OVER_WHOLE_GAMES,))
                break
            if model is None:
                if proof := self.proof(share):
                    return proof
            elif found := self._replay(model, share, shortest):
                return found
            if not self._is_worth_refining(model):
                break
            if found := self._explore(budget.share(0.1, WORK_BEFORE_REFINING)):
                return found
            del self._kinds[0]
            self._build_query()
        return self._explore(budget) or Unknown((OVER_WHOLE_GAMES, BY_EXPLORING))

    def is_ruled_out(self, budget: Budget) -> bool:
        with suppress(Undecided):
            return self._query.satisfy(budget) is None and self.proof(budget) is not None
        return False

    def proof(self, budget: Budget) -> Proof | None:
        """Once the query has no model, that is a proof if its formula covers every game."""
        return covering_proof(
            self._lemmas, self._game, self._query.assertions, self._goal.level, budget
        )

    def _is_worth_refining(self, model: Model | None) -> bool:
        lemmas, level = self._lemmas, self._goal.level
        if len(self._kinds) == 1:
            return False
        if model is None:
            return bool(lemmas.each_box_chosen_once) and lemmas.follow_from(Level.GAME, level)
        # No formula follows the device, so it helps there only by a better game to start from.
        return (
            level < Level.DEVICE
            or not self._is_candidate_playable
            or bool(lemmas.spec.carried_states)
        )

    def _build_query(self) -> None:
        """That some game meets the goal. Levels that the formula omits obey only their lemmas."""
        goal, game = self._goal, self._games(self._kinds[0])
        possible, world = (True, game.end) if goal.level == Level.CARD else game.within_a_turn
        facts = self._lemmas.facts(world, goal.level)
        met = world.meets(goal.condition, goal.parameters, self._arguments)
        self._game, self._world = game, world
        self._query = Query([*game.constraints, possible, *facts, *self._exclusions, met])

    def _any_model(self, budget: Budget) -> Model | None:
        """Solving times vary widely, so tries other seeds and short games before one long run."""
        with suppress(Undecided):
            return self._query.satisfy(budget.share(0.1))
        query = self._query.assertions
        for seed in (1, 2):
            with suppress(Undecided):
                return Query(query, seed).satisfy(budget.share(0.02))
        for turns in range(len(self._game.turns)):
            with suppress(Undecided):
                limited = [*query, terms.at_most(self._game.length, turns)]
                if model := satisfy(limited, budget.share(0.02)):
                    return model
        return self._query.satisfy(budget)

    # ---- From a model to a game in the oracle

    @cached_property
    def _holds(self) -> Callable[..., bool]:
        return self._machine.function(self._goal.condition, self._goal.parameters)

    def _replay(self, model: Model, budget: Budget, shortest: bool) -> Reached | None:
        """Plays the model's game. One that does not reach the goal becomes the candidate."""
        machine, goal, game = self._machine, self._goal, self._game
        is_shortest = False
        if shortest:
            model, is_shortest = shorten(self._query.assertions, model, [game], budget.share(0.9))
        given = tuple(map(model.value, self._arguments.values()))
        moves = game.moves(model)
        if goal.level > Level.CARD:
            moves += game.next_turn.moves(model, None)
        if game.next_turn.is_exact and goal.level <= game.level:
            end = after_all(machine, machine.start, moves)
            if end is None or not self._holds(end, *given):
                raise BackEndsDisagree(f"{moves} does not meet `{goal.condition.place.text}`")
        played = play(machine, moves, goal.entries_only)
        if goal.level == Level.CARD and played.is_whole and self._holds(played.end, *given):
            is_shortest = is_shortest and self.proof(budget) is not None
            return self._as_entries(played.moves, given, is_shortest, tidy=shortest)
        self._candidate = played.moves, given, self._dice_to_try(model, given)
        self._is_candidate_playable = played.is_whole
        return None

    def _explore(self, budget: Budget) -> Reached | None:
        (game, given, dice), goal = self._candidate, self._goal
        level = max(goal.level, Level.GAME if self._has_turns else Level.CARD)

        def meets_goal(position: Position) -> bool:
            return self._holds(position, *given)

        moves = explore(self._machine, level, meets_goal, game, dice, budget)
        if moves is None:
            return None
        if goal.level == Level.CARD:
            return self._as_entries(moves, given, is_shortest=False, tidy=False)
        return Reached(moves, given, False, moves)

    def _as_entries(
        self, played: tuple[Move, ...], given: tuple[Value, ...], is_shortest: bool, tidy: bool
    ) -> Reached:
        """The game as entries on the card, unless only its throws and choices meet the goal."""
        machine, entries = self._machine, entries_of(self._machine, played)
        end = after_all(machine, machine.start, entries)
        if end is None or not self._holds(end, *given):
            return Reached(played, given, is_shortest, played)
        if tidy:
            plainer = with_plain_dice(machine, entries, lambda end: self._holds(end, *given))
            if (replayed := play(machine, plainer, self._goal.entries_only)).is_whole:
                entries, played = plainer, replayed.moves
        return Reached(tuple(entries), given, is_shortest, played)

    def _dice_to_try(self, model: Model, given: tuple[Value, ...]) -> list[Value]:
        spec, parameters = self._machine.spec, self._goal.parameters
        found = [v for p, v in zip(parameters, given, strict=True) if p.type == spec.dice.type]
        if self._goal.level > Level.CARD:
            on_table = self._world.value(spec.observed["dice"])
            if all(isinstance(die, Variable) for die in on_table):
                found.append(model.value(on_table))
        found += [model.value(self._game.turns[box].dice) for box in self._game.boxes(model)[-1:]]
        is_dice: Callable[..., bool] = set(spec.dice.faces).issuperset
        return list(dict.fromkeys([*filter(is_dice, found), *default_dice(spec.dice)]))


def covering_proof(
    lemmas: Lemmas, game: AnyGame, impossible: Sequence[Term], level: Level, budget: Budget
) -> Proof | None:
    """Makes a proof of an unsatisfiable query, if `game` is shown to cover the level's games."""
    once = lemmas.each_box_once if game.level == Level.CARD else lemmas.each_box_chosen_once
    if not (once and lemmas.follow_from(game.level, level)):
        return None
    obligations = [*once.obligations, tuple(impossible)]
    if isinstance(turn := game.next_turn, WholeTurn):
        # The first turn with more throws would come after turns that the formula does cover.
        longer = WholeTurn(lemmas, "longer", turn.most + 1, turn.is_exact).is_all_thrown(game.end)
        if not attempt(OVER_WHOLE_GAMES, [[*game.constraints, longer]], budget):
            return None
        obligations.append([*game.constraints, longer])
    return Proof(OVER_WHOLE_GAMES, tuple(obligations))


def shorten(
    query: Sequence[Term], model: Model, games: Sequence[AnyGame], budget: Budget
) -> tuple[Model, bool]:
    """A model with the fewest turns in these games, and whether the budget allowed showing that."""
    turns = terms.total(game.length for game in games)
    too_few, tries = -1, 0
    while (length := sum(len(game.boxes(model)) for game in games)) > too_few + 1:
        # The first model is often the shortest, which one query shows. After that, bisect.
        limit = (too_few + length) // 2 if tries else length - 1
        tries += 1
        try:
            shorter = satisfy([*query, terms.at_most(turns, limit)], budget)
        except Undecided:
            return model, False
        model, too_few = (shorter, too_few) if shorter else (model, limit)
    return model, True
