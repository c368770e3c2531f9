"""Decides a goal: finds a shortest game that reaches it, or proves that none does."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.backends.symbolic import unknown_arguments
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.proving.any_game import AnyGame
from yahtzee_oracle.proving.any_turn import Entry
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.goals import Goal, Reached, Unknown
from yahtzee_oracle.proving.lemmas import Lemmas, Proof, attempt
from yahtzee_oracle.proving.refinement import Refinement

FROM_INVARIANTS = "from the invariants"
BY_INDUCTION = "by induction"


class Search:
    """Answers questions about one rule set, and keeps what they have in common."""

    def __init__(
        self, machine: Machine, seconds: float | None = None, parts: Sequence[Lemmas] = ()
    ) -> None:
        self.machine = machine
        self.spec = machine.spec
        self.lemmas = Lemmas(self.spec, seconds, parts)
        self.games = cache(partial(AnyGame, self.lemmas))

    @property
    def game(self) -> AnyGame:
        """Every game of entries on the card."""
        return self.games(Entry)

    def decide(self, goal: Goal, budget: Budget) -> Reached | Proof | Unknown:
        """For a goal that is expected to be out of reach: tries the cheaper proofs first."""
        goal, arguments = self._as_played(goal), unknown_arguments(goal.parameters)
        anywhere = self.lemmas.world(goal.level)
        facts = self.lemmas.facts(anywhere, goal.level)
        met = anywhere.meets(goal.condition, goal.parameters, arguments)
        if proof := attempt(FROM_INVARIANTS, [[*facts, met]], budget.share(0.1)):
            return proof
        never = build.negation(goal.condition)
        inductions = [self.lemmas.induction]
        if goal.level == Level.GAME and self.spec.carried_states:
            inductions.append(self.lemmas.induction_over_two_moves)
        for induction in inductions:
            obligations = induction(anywhere, never, arguments, goal.level, facts)
            if proof := attempt(BY_INDUCTION, obligations, budget.share(0.05)):
                return proof
        outcome = self.reach(goal, budget)
        if isinstance(outcome, Unknown):
            return Unknown((FROM_INVARIANTS, BY_INDUCTION, *outcome.tried))
        return outcome

    def reach(self, goal: Goal, budget: Budget, shortest: bool = True) -> Reached | Proof | Unknown:
        """For a goal that is expected to be reached: asks about all whole games at once."""
        return self.refinement(goal).answer(budget, shortest)

    def is_ruled_out(self, goal: Goal, budget: Budget) -> bool:
        """Whether the card and the invariants prove the goal out of reach. No game is sought."""
        return self.refinement(goal).is_ruled_out(budget)

    def refinement(self, goal: Goal) -> Refinement:
        return Refinement(self.machine, self.lemmas, self.games, self._as_played(goal))

    def _as_played(self, goal: Goal) -> Goal:
        if goal.entries_only:
            return goal
        return replace(goal, level=self.lemmas.played_level(goal.level))
