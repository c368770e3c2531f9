"""The facts that other proofs start from: the invariants and ranges that induction proves."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import (
    Arguments,
    UnknownDice,
    World,
    split,
    unknown,
    unknown_arguments,
)
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Expr, Level, Operation, Property, Read, Spec, State
from yahtzee_oracle.proving import implicit
from yahtzee_oracle.proving.budget import Budget, Undecided
from yahtzee_oracle.proving.solver import satisfy

# Assertions that the solver has shown cannot all hold.
Obligation: TypeAlias = Sequence[Term]


@dataclass(frozen=True)
class Proof:
    method: str
    obligations: tuple[Obligation, ...]


def attempt(method: str, obligations: Sequence[Obligation], budget: Budget) -> Proof | None:
    """A proof, if the solver shows each obligation unsatisfiable within the budget."""
    with suppress(Undecided):
        if all(satisfy(obligation, budget) is None for obligation in obligations):
            return Proof(method, tuple(obligations))
    return None


class Lemmas:
    """Proves a level's lemmas when they are first needed, within `seconds` for each level."""

    def __init__(
        self,
        spec: Spec,
        seconds: float | None = None,
        parts: Sequence["Lemmas"] = (),
        guesses: Sequence[Property] = (),
    ) -> None:
        """`diff` joins two rule sets into one. Their lemmas, the `parts`, hold in it too."""
        self.spec = spec
        self.start = World({}).start(spec.states)
        self.follows = {lv: implicit.follows(spec, lv) for lv in spec.levels if lv > Level.CARD}
        own = () if parts else spec.states
        self.ranges = {claim: state for state in own if (claim := implicit.range_of(state))}
        self._guesses = [] if parts else [*implicit.candidate_growth_bounds(spec), *guesses]
        self._parts = parts
        self._seconds = seconds
        self.proofs: dict[Property, Proof] = {}
        self._proved_at: dict[Level, dict[Property, Proof]] = {}
        self._any_state = self.start.anywhere(spec.states)
        self._worlds: dict[Hashable, World] = {}
        self._dice_in_range = {
            claim.condition: state
            for lemmas in (self, *parts)
            for claim, state in lemmas.ranges.items()
            if state.type == spec.dice.type and state in spec.states
        }
        self._usable: dict[Level, list[Expr]] = {}
        self._cases = {
            action: split(action.parameters, unknown_arguments(action.parameters, f"{name}."))
            for name, action in spec.actions.items()
        }

    def proof_of(self, property: Property) -> Proof | None:
        if property.kind != "invariant" and property not in self.follows.values():
            return None
        level = self.played_level(property.level)
        self._lemmas_of(level)
        return self._proved_at[level].get(property)

    def played_level(self, level: Level) -> Level:
        """The level whose games settle a question about this one.

        What holds for all entries on the card says nothing of a turn that can break its rules.
        """
        if level == Level.CARD and Level.GAME in self.follows:
            return level if self.follow_from(Level.CARD, Level.GAME) else Level.GAME
        return level

    def facts(self, world: World, level: Level) -> list[Term]:
        """What is proved of every reachable state of the level, said of this world."""
        return [world.value(lemma) for lemma in self._lemmas_of(level)]

    def of_turn(self, world: World) -> list[Term]:
        """Those facts that say something of the turn."""
        return [
            world.value(lemma) for lemma in self._lemmas_of(Level.GAME) if lemma.level > Level.CARD
        ]

    def follow_from(self, below: Level, level: Level) -> bool:
        """Whether every game of the level is proved to be a legal game of the one below too."""
        return all(self.proof_of(p) for upper, p in self.follows.items() if below < upper <= level)

    @cached_property
    def each_box_once(self) -> Proof | None:
        property = implicit.each_box_once(self.spec, self.spec.actions["enter"])
        return self._from_facts(property, self._lemmas_of(Level.CARD))

    @cached_property
    def each_box_chosen_once(self) -> Proof | None:
        """That only a choice changes the card, and that no game chooses a box twice."""
        roll, choose = self.spec.actions["roll"], self.spec.actions["choose"]
        if any(state.level == Level.CARD for state in implicit.written_by(roll)):
            return None
        return self._from_facts(
            implicit.each_box_once(self.spec, choose), self._lemmas_of(Level.GAME)
        )

    @cached_property
    def dice_on_the_table(self) -> list[State]:
        """The state `dice` and those proved equal to it, if its faces are proved to be faces."""
        world = self.world(Level.GAME)
        shown = world.value(self.spec.observed["dice"])
        is_counted = isinstance(shown, UnknownDice)
        return [state for state, value in world.state.items() if is_counted and value is shown]

    def world(self, level: Level) -> World:
        """Any state, of which no more is known than `facts` says."""
        return self._assuming(self._lemmas_of(level))

    def induction(
        self, world: World, condition: Expr, arguments: Arguments, level: Level, facts: list[Term]
    ) -> list[Obligation]:
        """That the condition holds at the start, and that no move of the level breaks it."""
        before = world.value(condition, arguments)
        breaks = []
        for action in self.spec.moves_of(level):
            for case, given in self._cases[action]:
                allowed, moved = world.step(action, list(given.values()))
                if (after := moved.value(condition, arguments)) is not before:
                    breaks.append(terms.and_(case, allowed, terms.not_(after)))
        at_start = self.start.value(condition, arguments)
        return [[terms.not_(at_start)], [*facts, before, terms.any_of(breaks)]]

    def induction_over_two_moves(
        self, world: World, condition: Expr, arguments: Arguments, level: Level, facts: list[Term]
    ) -> list[Obligation]:
        """That neither a game's first move breaks it, nor a move that follows another.

        So a choice may count on what the guards of the throw before it have ruled out.
        """
        obligations = self.induction(self.start, condition, arguments, level, [])
        for action in self.spec.moves_of(level):
            given = unknown_arguments(action.parameters, "first.")
            allowed, moved = world.step(action, list(given.values()))
            known = [*facts, world.value(condition, arguments), allowed, *self.facts(moved, level)]
            obligations.append(self.induction(moved, condition, arguments, level, known)[-1])
        return obligations

    def _assuming(self, conditions: Sequence[Expr]) -> World:
        """States that are assumed equal share their unknowns, so what depends on them cancels.

        Dice that are assumed to show faces get counts, over which solvers are quicker.
        """
        equal_states = []
        for condition in conditions:
            match condition:
                case Operation(operator="==", operands=(Read(state=one), Read(state=other))):
                    equal_states.append((other, one))
        dice = tuple(self._dice_in_range[c] for c in conditions if c in self._dice_in_range)
        if (key := (dice, *equal_states)) not in self._worlds:
            world = self._any_state.having({s: unknown(s.rule.name, s.type) for s in dice})
            self._worlds[key] = world.having(
                {other: world.state[one] for other, one in equal_states}
            )
        return self._worlds[key]

    def _lemmas_of(self, level: Level) -> list[Expr]:
        if level not in self._usable:
            declared = (*self.ranges, *self.spec.properties, *self._guesses)
            candidates = [p for p in declared if p.kind == "invariant" and p.level <= level]
            if level == Level.CARD or self._parts or not self._build_on_below(level, candidates):
                given = [lemma for part in self._parts for lemma in part._lemmas_of(level)]
                self._record(level, given, self._prove_together(candidates, level, given))
        return self._usable[level]

    def _build_on_below(self, level: Level, candidates: list[Property]) -> bool:
        """Inherits the lemmas of the level below, if each move here is proved a legal one there."""
        below = self._lemmas_of(Level(level - 1))
        proofs = self._prove_together([p for p in candidates if p.level == level], level, below)
        facts = [*below, *(property.condition for property in proofs)]
        if follows := self._from_facts(self.follows[level], facts):
            self._record(level, below, proofs)
            self.proofs[self.follows[level]] = self._proved_at[level][self.follows[level]] = follows
        return follows is not None

    def _record(self, level: Level, given: list[Expr], proofs: dict[Property, Proof]) -> None:
        self.proofs.update({p: proof for p, proof in proofs.items() if p.level == level})
        self._proved_at[level] = dict(proofs)
        self._usable[level] = [*given, *(property.condition for property in proofs)]

    def _from_facts(self, property: Property, facts: Sequence[Expr]) -> Proof | None:
        world, parameters = self._assuming(facts), property.parameters
        broken = build.negation(property.condition)
        met = world.meets(broken, parameters, unknown_arguments(parameters))
        obligation = [*map(world.value, facts), met]
        return attempt("for every move", [obligation], Budget.of(self._seconds))

    def _prove_together(
        self, candidates: list[Property], level: Level, inherited: list[Expr]
    ) -> dict[Property, Proof]:
        """The Houdini algorithm: each assumes the others; drop failures until none is left."""
        budget = Budget.of(self._seconds)
        while True:
            conditions = (*inherited, *(candidate.condition for candidate in candidates))
            world = self._assuming(conditions)
            assumed = [world.value(condition) for condition in conditions]
            proofs = {}
            for candidate in candidates:
                obligations = self.induction(world, candidate.condition, {}, level, assumed)
                if proof := attempt("by induction", obligations, budget.share(1 / 3)):
                    proofs[candidate] = proof
            if len(proofs) == len(candidates):
                return proofs
            failed = (candidate for candidate in candidates if candidate not in proofs)
            candidates = [*proofs, *(part for whole in failed for part in _conjuncts(whole))]


def _conjuncts(property: Property) -> Iterator[Property]:
    """What may be left of a lemma that fails as a whole, such as one end of a range."""
    condition, rule = property.condition, property.rule
    if isinstance(condition, Operation) and condition.operator == "and":
        for number, part in enumerate(condition.operands, 1):
            yield replace(
                property, rule=replace(rule, name=f"{rule.name}.{number}"), condition=part
            )
