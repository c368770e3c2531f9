"""Advice and odds as a library. The first call for a rule set solves it, and the result is kept."""

from functools import lru_cache
from numbers import Integral

from yahtzee_oracle.analysis import odds as exact
from yahtzee_oracle.analysis.advice import Adviser, Option
from yahtzee_oracle.analysis.odds import Odds
from yahtzee_oracle.analysis.values import load_values
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.library import Game, Rules

__all__ = ["Odds", "Option", "advise", "odds"]


def advise(game: Game, target: int | None = None) -> list[Option]:
    """Every legal hold and box for the dice on the table, best first.

    They are ranked by the final total to expect, or by the chance that it is at least `target`.
    """
    if not isinstance(game, Game):
        raise InputError(f"advice needs a game from `load_rules(...).new_game()`, not {game!r}")
    if target is not None and (isinstance(target, bool) or not isinstance(target, Integral)):
        raise InputError(f"a target is a whole number of points, not {target!r}")
    return _adviser(game._machine).options(game._position, None if target is None else int(target))


def odds(rules: Rules, condition: str) -> Odds:
    """The chance that a finished game meets a condition, such as `total >= 300`."""
    if not isinstance(rules, Rules) or not isinstance(condition, str):
        raise InputError('odds need rules and a condition: odds(load_rules(), "total >= 300")')
    return exact.odds(rules._machine.spec, condition)


@lru_cache(maxsize=4)
def _adviser(machine: Machine) -> Adviser:
    return Adviser(machine, load_values(machine.spec))
