"""The rules of Yahtzee as an executable oracle. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yahtzee_oracle.errors import InputError
    from yahtzee_oracle.library import Game, Refused, Rules, load_rules

__all__ = ["Game", "InputError", "Refused", "Rules", "load_rules"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` and a target's host start without the parser.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("yahtzee_oracle.library"), name)
