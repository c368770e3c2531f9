"""One answer to a console game's menu, and what it earns for each roll."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from yahtzee_oracle.programs.limits import Stopped
from yahtzee_oracle.programs.playing import Site, Typed
from yahtzee_oracle.programs.reading import is_deliberate
from yahtzee_oracle.targets.binding.search.columns import CRASHED, points_in
from yahtzee_oracle.targets.binding.search.places import Place
from yahtzee_oracle.targets.binding.search.routes import Outcome, Route

ALIKE = 0.6
"""The fit from which points are taken to be meant for a box."""
MOST_SHARING = 2
"""A place that more boxes write in is a sum or a passing variable. Two may be a slip."""


@dataclass(eq=False)
class Move:
    route: Route
    choice: Typed
    outcomes: dict[int, Outcome | None] = field(default_factory=dict)
    """By the roll's place among the question's rolls."""
    label: str | None = None
    """The box that the menu offers it for."""
    is_listed: bool = False
    """Whether a row of the menu gives it as that box's key. Else only its name says so."""
    place: Place | None = None
    """Where its points are written."""
    is_broken: bool = False
    """Whether it always crashes, and not where a nonsense answer crashes."""

    @property
    def description(self) -> str:
        return f"{self.choice!r} is typed" if isinstance(self.choice, str) else "it is chosen"

    @property
    def is_offered(self) -> bool:
        """A name that we typed in vain is not. One that the game prints may just never pay."""
        is_shown = isinstance(self.choice, str) and self.choice in self.route.shown
        is_written = any(each and self.place in each.changed for each in self.outcomes.values())
        return is_written or is_shown or self.is_broken

    @property
    def places(self) -> list[Place]:
        """Those where it writes a number, in the order of the turn that writes most."""
        changes = (each.changed.items() for each in self.outcomes.values() if each)
        written = ([at for at, value in some if points_in(value)] for some in changes)
        return list({at: None for some in sorted(written, key=len, reverse=True) for at in some})

    @property
    def follow_ups(self) -> set[Site]:
        return {each.follow_up for each in self.outcomes.values() if each and each.follow_up}

    def column(self, place: Place | None) -> dict[int, Any]:
        """The points, or `CRASHED`, for each roll whose turn could be followed."""
        return {
            at: CRASHED if is_crash(each.error) else points_in(each.changed.get(place or ()))
            for at, each in self.outcomes.items()
            if each and not isinstance(each.error, (Stopped, OSError))
        }

    def errors(self, due: Sequence[int]) -> list[int]:
        """The rolls for which it does not earn what is due."""
        return [at for at, value in self.column(self.place).items() if value != due[at]]

    def fit(self, place: Place | None, due: Sequence[int]) -> float:
        """From 0 to 1: how well it agrees where either pays. Another amount counts half."""
        pairs = [(v, due[at]) for at, v in self.column(place).items() if v != CRASHED]
        both = sum(1 + (value == points) for value, points in pairs if value and points)
        return both / max(1, sum(bool(value) + bool(points) for value, points in pairs))


def is_crash(error: BaseException | None) -> bool:
    return error is not None and not is_deliberate(error)
