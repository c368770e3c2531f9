"""A question about a rule set is whether some game reaches a goal. These are the answers."""

from dataclasses import dataclass

from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.language.tree import Expr, Level, Local
from yahtzee_oracle.language.types import Value


@dataclass(frozen=True)
class Goal:
    """A state of the level in which the condition holds, for some values of the parameters."""

    condition: Expr
    level: Level = Level.CARD
    parameters: tuple[Local, ...] = ()
    # For a goal of the card: any legal entries will do, even those that no turn could make.
    entries_only: bool = False


@dataclass(frozen=True)
class Reached:
    """A game that the oracle has replayed, and the values for which it meets the goal."""

    moves: tuple[Move, ...]
    values: tuple[Value, ...]
    is_shortest: bool


@dataclass(frozen=True)
class Unknown:
    tried: tuple[str, ...]


class BackEndsDisagree(AssertionError):
    """The oracle does not confirm a game that the solver found: a fault in this package."""
