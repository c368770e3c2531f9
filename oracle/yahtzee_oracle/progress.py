"""How long work tells the command how far it has come."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]


def unreported(what: str, done: int, total: int) -> None:
    """The `Progress` for when nobody is watching."""
