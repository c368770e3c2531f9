"""The facts that other proofs start from: the invariants and ranges that induction proves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import Arguments, World, unknown_arguments
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.language.tree import Expr, Level, Property, Spec
from yahtzee_oracle.proving import implicit
from yahtzee_oracle.proving.solver import Deadline, Undecided, satisfy

# Assertions that the solver has shown cannot all hold.
Obligation: TypeAlias = Sequence[Term]


@dataclass(frozen=True)
class Proof:
    method: str
    obligations: tuple[Obligation, ...]


def attempt(method: str, obligations: Sequence[Obligation], deadline: Deadline) -> Proof | None:
    with suppress(Undecided):
        if all(satisfy(obligation, deadline) is None for obligation in obligations):
            return Proof(method, tuple(obligations))
    return None


class Lemmas:
    """Proves a level's lemmas when they are first needed, within `seconds` for each level."""

    def __init__(self, spec: Spec, seconds: float) -> None:
        self.spec = spec
        self.start = World({}).start(spec.states)
        self.anywhere = self.start.anywhere(spec.states)
        self.follows = {lv: implicit.follows(spec, lv) for lv in spec.levels if lv > Level.CARD}
        self.ranges = list(implicit.ranges(spec))
        self._seconds = seconds
        self.proofs: dict[Property, Proof] = {}
        self._usable: dict[Level, list[Expr]] = {}
        self._arguments = {
            action: list(unknown_arguments(action.parameters, f"{name}.").values())
            for name, action in spec.actions.items()
        }

    def proof_of(self, property: Property) -> Proof | None:
        self._at(property.level)
        return self.proofs.get(property)

    def facts(self, world: World, level: Level) -> list[Term]:
        """What is proved of every reachable state of the level, said of this world."""
        return [world.value(lemma) for lemma in self._at(level)]

    def stands_on_card(self, level: Level) -> bool:
        """Whether every card that the level can show is proved to be that of a legal game."""
        return all(self.proof_of(p) for upper, p in self.follows.items() if upper <= level)

    @cached_property
    def each_box_once(self) -> Proof | None:
        return self._from_facts(implicit.each_box_once(self.spec), self._at(Level.CARD))

    def induction(
        self, condition: Expr, arguments: Arguments, level: Level, assumed: Sequence[Term]
    ) -> list[Obligation]:
        """That the condition holds at the start, and that no move of the level breaks it."""
        before = self.anywhere.value(condition, arguments)
        breaks = []
        for action in self.spec.moves_of(level):
            allowed, moved = self.anywhere.step(action, self._arguments[action])
            breaks.append(terms.and_(allowed, terms.not_(moved.value(condition, arguments))))
        at_start = self.start.value(condition, arguments)
        return [[terms.not_(at_start)], [*assumed, before, terms.any_of(breaks)]]

    def _at(self, level: Level) -> list[Expr]:
        if level not in self._usable:
            inherited: list[Expr] = []
            if level > Level.CARD and (proof := self._from_facts(self.follows[level], [])):
                self.proofs[self.follows[level]] = proof
                inherited = self._at(Level(level - 1))
            proofs = self._prove_together(level, inherited)
            self.proofs.update(proofs)
            self._usable[level] = [*inherited, *(property.condition for property in proofs)]
        return self._usable[level]

    def _from_facts(self, property: Property, facts: Sequence[Expr]) -> Proof | None:
        holds = self.anywhere.value(property.condition, unknown_arguments(property.parameters))
        obligation = [*map(self.anywhere.value, facts), terms.not_(holds)]
        return attempt("for every move", [obligation], Deadline.after(self._seconds))

    def _prove_together(self, level: Level, inherited: list[Expr]) -> dict[Property, Proof]:
        """Each may assume all the others, so drop those that fail and retry, until none does."""
        declared = (*self.ranges, *self.spec.properties)
        candidates = [p for p in declared if p.kind == "invariant" and p.level == level]
        deadline = Deadline.after(self._seconds)
        while True:
            conditions = (*inherited, *(candidate.condition for candidate in candidates))
            assumed = [self.anywhere.value(condition) for condition in conditions]
            proofs = {}
            for candidate in candidates:
                obligations = self.induction(candidate.condition, {}, level, assumed)
                if proof := attempt("by induction", obligations, deadline.share(1 / 3)):
                    proofs[candidate] = proof
            if len(proofs) == len(candidates):
                return proofs
            candidates = list(proofs)
