"""The errors that the user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad usage or a bad file. The message names the mistake and the fix; the command exits 2."""


def did_you_mean(word: str, known: Iterable[str], closeness: float = 0.6) -> str:
    """A sentence that suggests the nearest known word, or nothing when none is near."""
    spelled = {name.lower(): name for name in known}
    nearest = get_close_matches(word.lower(), spelled, n=1, cutoff=closeness)
    return f"Did you mean `{spelled[nearest[0]]}`?" if nearest else ""
