"""What the search makes of a program under one rule set."""

from __future__ import annotations

from dataclasses import dataclass, field

from yahtzee_oracle.targets.binding.search.matching import Candidate
from yahtzee_oracle.targets.binding.search.question import RuleSet

MOST_ODD = 2
"""More boxes than this with the same oddity suggest that our call is what is wrong."""
CLEAR_LEAD = 0.5
"""How much more like one rule set than another a program must be, for it to be chosen."""


@dataclass
class Choice:
    rules: RuleSet
    boxes: dict[str, Candidate] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    rivals: list[Candidate] = field(default_factory=list)
    conflicts: set[str] = field(default_factory=set)
    """The boxes on which the game's own code disagrees. No other way to call it can settle them."""
    candidates: list[Candidate] = field(default_factory=list)
    prior: float = 0
    """What speaks for this rule set, apart from the points."""

    @property
    def exact_boxes(self) -> int:
        return len({each.box for each in self.candidates if each.fit == 1 and each.is_named})

    @property
    def likeness(self) -> float:
        """How much the program is like this rule set, to tell one game from another."""
        best = {each.box: each.fit for each in sorted(self.candidates, key=lambda each: each.fit)}
        return self.prior + likeness_to(self.rules, best)


def likeness_to(rules: RuleSet, fits: dict[str, float]) -> float:
    """From how well each box that was found fits."""
    # A finished game has all its boxes. An unfinished one may lack any number.
    missing = len(rules.points) - len(fits)
    # Games differ most in how much they pay, so a box that pays other amounts says little.
    return sum(fit**2 for fit in fits.values()) - 0.6 * min(missing, MOST_ODD)


def is_most(count: int, of: int) -> bool:
    return 3 * count >= 2 * of
