"""A question about a rule set is whether some game reaches a goal. These are the answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Constant, Definition, Expr, Level, Local, Rule
from yahtzee_oracle.language.types import Value


@dataclass(frozen=True)
class Goal:
    """A state of the level in which the condition holds, for some values of the parameters."""

    condition: Expr
    level: Level = Level.CARD
    parameters: tuple[Local, ...] = ()
    # For a goal of the card: any legal entries will do, even those that no turn could make.
    entries_only: bool = False

    def with_values(self, given: Sequence[Value]) -> "Goal":
        """The goal for just these values of its parameters."""
        return replace(
            self, condition=with_arguments(self.condition, self.parameters, given), parameters=()
        )


def with_arguments(
    expr: Expr, parameters: Sequence[Local], given: "Sequence[Value | Expr]"
) -> Expr:
    """The expression, with a value or another expression for each parameter."""
    if not parameters:
        return expr
    place = expr.place
    arguments = (
        Constant(parameter.type, place, value) if isinstance(value, int | tuple) else value
        for parameter, value in zip(parameters, given, strict=True)
    )
    definition = Definition(Rule("goal", "", (), place), tuple(parameters), expr)
    return build.call(definition, arguments, place)


@dataclass(frozen=True)
class Reached:
    """A game that the oracle has replayed, and the values for which it meets the goal."""

    moves: tuple[Move, ...]  # of the goal's level, unless the turn can break the card's rules
    values: tuple[Value, ...]
    is_shortest: bool
    played: tuple[Move, ...]  # the same game, with any entries as throws and choices


@dataclass(frozen=True)
class Unknown:
    tried: tuple[str, ...]


class BackEndsDisagree(AssertionError):
    """The oracle does not confirm a game that the solver found: a fault in this package."""
