"""Decides a goal: finds a shortest game that reaches it, or proves that none does."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.backends.symbolic import Arguments, World, unknown_arguments
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import DICE, FACE, Value, values
from yahtzee_oracle.proving.any_game import AnyGame
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.explore import SPARE_DICE, explore
from yahtzee_oracle.proving.goals import BackEndsDisagree, Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Lemmas, Proof, attempt
from yahtzee_oracle.proving.plain_dice import with_plain_dice
from yahtzee_oracle.proving.solver import Model, satisfy

FROM_INVARIANTS = "from the invariants"
BY_INDUCTION = "by induction"
OVER_WHOLE_GAMES = "over all whole games"
BY_EXPLORING = "by trying moves in the oracle"

DEFAULT_SECONDS = None  # until every caller has stopped passing it


class Search:
    def __init__(
        self, machine: Machine, seconds: float | None = None, parts: Sequence[Lemmas] = ()
    ) -> None:
        self.machine = machine
        self.spec = machine.spec
        self.lemmas = Lemmas(self.spec, seconds, parts)

    @cached_property
    def game(self) -> AnyGame:
        return AnyGame(self.spec, self.lemmas.start)

    @cached_property
    def _within_a_turn(self) -> World:
        return self.game.end.anywhere(s for s in self.spec.states if s.level > Level.CARD)

    def decide(self, goal: Goal, budget: Budget) -> Reached | Proof | Unknown:
        """For a goal that is expected to be out of reach: tries the cheaper proofs first."""
        arguments = unknown_arguments(goal.parameters)
        anywhere = self.lemmas.world(goal.level)
        facts = self.lemmas.facts(anywhere, goal.level)
        met = anywhere.meets(goal.condition, goal.parameters, arguments)
        if proof := attempt(FROM_INVARIANTS, [[*facts, met]], budget.share(0.1)):
            return proof
        never = build.negation(goal.condition)
        obligations = self.lemmas.induction(anywhere, never, arguments, goal.level, facts)
        if proof := attempt(BY_INDUCTION, obligations, budget.share(0.05)):
            return proof
        outcome = self.reach(goal, budget)
        if isinstance(outcome, Unknown):
            return Unknown((FROM_INVARIANTS, BY_INDUCTION, *outcome.tried))
        return outcome

    def reach(self, goal: Goal, budget: Budget, shortest: bool = True) -> Reached | Proof | Unknown:
        """For a goal that is expected to be reached: asks about all whole games at once."""
        arguments = unknown_arguments(goal.parameters)
        world, query = self._query(goal, arguments)
        try:
            model = self._any_model(query, budget)
        except Undecided:
            return Unknown((OVER_WHOLE_GAMES,))
        if model is None and (proof := self.whole_game_proof(query, goal.level)):
            return proof
        is_shortest = False
        if model and shortest:
            model, is_shortest = shorten(query, model, [self.game], budget.share(0.9))
        entries = self.game.moves(model) if model else []
        is_real = model is not None and goal.level == Level.CARD
        model = model or Model({})
        given = tuple(model.value(argument) for argument in arguments.values())
        holds = self.machine.function(goal.condition, goal.parameters)
        if is_real:
            if not holds(self.replay(entries), *given):
                raise BackEndsDisagree(f"{entries} does not meet `{goal.condition.place.text}`")
            if shortest:
                entries = with_plain_dice(self.machine, entries, lambda p: holds(p, *given))
            return Reached(tuple(entries), given, is_shortest and bool(self.lemmas.each_box_once))

        dice = self._dice_to_try(goal, given, world, model)
        moves = explore(self.machine, goal.level, lambda p: holds(p, *given), entries, dice, budget)
        if moves is None:
            return Unknown((OVER_WHOLE_GAMES, BY_EXPLORING))
        return Reached(moves, given, is_shortest=False)

    def is_ruled_out(self, goal: Goal, budget: Budget) -> bool:
        """Whether the goal is proved out of reach. No game is sought."""
        _, query = self._query(goal, unknown_arguments(goal.parameters))
        with suppress(Undecided):
            if satisfy(query, budget) is None:
                return self.whole_game_proof(query, goal.level) is not None
        return False

    def whole_game_proof(self, impossible: Sequence[Term], level: Level) -> Proof | None:
        """A query about `AnyGame` that has no model is a proof if that covers every game."""
        once = self.lemmas.each_box_once
        if once and self.lemmas.stands_on_card(level):
            return Proof(OVER_WHOLE_GAMES, (*once.obligations, impossible))
        return None

    def replay(self, moves: Sequence[Move]) -> Position:
        position = self.machine.start
        for move in moves:
            if guard := self.machine.refusal(position, move):
                raise BackEndsDisagree(f"{guard.rule.name} refuses {move} of {moves}")
            position = self.machine.after(position, move)
        return position

    def _any_model(self, query: list[Term], budget: Budget) -> Model | None:
        """A solver can lose itself among long games while a short one would do."""
        with suppress(Undecided):
            return satisfy(query, budget.share(0.1))
        for turns in range(len(self.spec.boxes)):
            with suppress(Undecided):
                limited = [*query, terms.at_most(self.game.turns, turns)]
                if model := satisfy(limited, budget.share(0.02)):
                    return model
        return satisfy(query, budget)

    def _query(self, goal: Goal, arguments: Arguments) -> tuple[World, list[Term]]:
        """The card is that of any game. Of the levels above it, only their lemmas are known."""
        world = self.game.end if goal.level == Level.CARD else self._within_a_turn
        facts = self.lemmas.facts(world, goal.level)
        met = world.meets(goal.condition, goal.parameters, arguments)
        return world, [*self.game.constraints, *facts, met]

    def _dice_to_try(
        self, goal: Goal, given: tuple[Value, ...], world: World, model: Model
    ) -> list[Value]:
        found = [value for p, value in zip(goal.parameters, given, strict=True) if p.type == DICE]
        if goal.level > Level.CARD:
            on_table = (s for s in self.spec.states if s.type == DICE and s.level > Level.CARD)
            found += [model.value(world.state[state]) for state in on_table]
        found += [entry.arguments[0] for entry in self.game.moves(model)[-1:]]
        is_dice: Callable[..., bool] = set(values(FACE)).issuperset
        return list(dict.fromkeys([*filter(is_dice, found), *SPARE_DICE]))


def shorten(
    query: Sequence[Term], model: Model, games: Sequence[AnyGame], budget: Budget
) -> tuple[Model, bool]:
    """A model with the fewest turns in these games, and whether time allowed showing that."""
    turns = terms.total(game.turns for game in games)
    too_few, tries = -1, 0
    while (length := sum(len(game.moves(model)) for game in games)) > too_few + 1:
        # The first model is often the shortest, which one query shows. After that, bisect.
        limit = (too_few + length) // 2 if tries else length - 1
        tries += 1
        try:
            shorter = satisfy([*query, terms.at_most(turns, limit)], budget)
        except Undecided:
            return model, False
        model, too_few = (shorter, too_few) if shorter else (model, limit)
    return model, True
