"""The errors that the user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad usage or a bad file. The message names the mistake and the fix; the command exits 2."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known word, or nothing when none is near."""
    nearest = get_close_matches(word.lower(), list(known), n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else ""
