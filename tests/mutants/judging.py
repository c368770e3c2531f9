"""What becomes of a mutant: the check kills it, or `diff` proves that it plays the same game."""

from enum import StrEnum

from tests.mutants.checking import passes
from tests.mutants.mutating import Mutant, applied
from yahtzee_oracle.analysis.difference import compare
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.language.source import RuleError


class Fate(StrEnum):
    KILLED = "killed"
    EQUIVALENT = "proved equivalent"
    SURVIVED = "survived"
    """The check passes it, and `diff` has a game that it plays differently."""
    UNDECIDED = "undecided"
    ILL_FORMED = "not a rule set"


def fate_of(mutant: Mutant, suite: Suite) -> Fate:
    try:
        spec = applied(suite.machine.spec, [mutant])
    except RuleError:
        return Fate.ILL_FORMED
    if not passes(suite, spec, mutant.level):
        return Fate.KILLED
    verdict = compare(suite.machine.spec, spec).verdict
    return {"same": Fate.EQUIVALENT, "different": Fate.SURVIVED}.get(verdict, Fate.UNDECIDED)
