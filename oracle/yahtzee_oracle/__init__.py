"""The rules of Yahtzee as an executable oracle. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yahtzee_oracle.advising import Odds, Option, advise, odds
    from yahtzee_oracle.errors import InputError
    from yahtzee_oracle.library import Game, Refused, Rules, load_rules

__all__ = [
    "Game",
    "InputError",
    "Odds",
    "Option",
    "Refused",
    "Rules",
    "advise",
    "load_rules",
    "odds",
]

_ADVISING = ("Odds", "Option", "advise", "odds")


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` and a target's host start without the parser.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "advising" if name in _ADVISING else "library"
    return getattr(import_module(f"{__name__}.{module}"), name)
