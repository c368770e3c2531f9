"""What `prove` reports of a property."""

from dataclasses import dataclass
from typing import Literal

from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.language.tree import Rule
from yahtzee_oracle.proving.goals import Unknown
from yahtzee_oracle.proving.lemmas import Obligation, Proof


@dataclass(frozen=True)
class Result:
    rule: Rule
    verdict: Literal["proved", "refuted", "unknown"]
    method: str  # what decided it, or what was tried
    note: str = ""  # what the games show
    games: tuple[tuple[Move, ...], ...] = ()  # a witness or a counterexample; for a summary, two
    obligations: tuple[Obligation, ...] = ()


def undisputed(rule: Rule, outcome: Proof | Unknown) -> Result:
    """The result of looking for a counterexample, and finding none."""
    if isinstance(outcome, Proof):
        return Result(rule, "proved", outcome.method, obligations=outcome.obligations)
    return Result(rule, "unknown", "tried " + ", then ".join(outcome.tried))
