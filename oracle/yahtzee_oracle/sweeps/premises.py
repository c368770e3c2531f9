"""Proves what a sweep takes for granted of every card, beside its summary."""

from functools import cached_property

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.proving.lemmas import Lemmas, attempt
from yahtzee_oracle.proving.search import DEFAULT_SECONDS, FROM_INVARIANTS
from yahtzee_oracle.proving.solver import Deadline


class Premises:
    def __init__(self, spec: Spec) -> None:
        self._lemmas = Lemmas(spec, DEFAULT_SECONDS)
        self.anywhere = self._lemmas.start.anywhere(spec.states)

    def proved(self, claim: Term, given: Term = True) -> bool:
        """Whether the claim holds on every reachable card. Most need no solver."""
        if claim is True or claim is given:
            return True
        obligation = [*self._facts, given, terms.not_(claim)]
        return attempt(FROM_INVARIANTS, [obligation], Deadline.after(DEFAULT_SECONDS)) is not None

    @cached_property
    def _facts(self) -> list[Term]:
        return self._lemmas.facts(self.anywhere, Level.CARD)
