"""What people call the boxes, the columns and the sums, from `spellings.toml`."""

import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe"})


def tidy(text: str) -> str:
    """In lower case, without accents, invisible characters, or fancy spaces and digits."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))


def squeeze(text: str) -> str:
    """The form in which names are compared: `Sm. Straight` and `smStraight` are `smstraight`."""
    return "".join(filter(str.isalnum, tidy(text)))


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads((files("yahtzee_spec") / "spellings.toml").read_text("utf-8"))


def listed(table: str, english_only: bool = False) -> dict[str, list[str]]:
    """One of the tables that each language has, with the languages merged."""
    merged: dict[str, list[str]] = {}
    for language, tables in vocabulary().items():
        if isinstance(tables, dict) and (language == "english" or not english_only):
            for meaning, names in tables.get(table, {}).items():
                merged.setdefault(meaning, []).extend(names)
    return merged


def box_spellings(boxes: Sequence[str], english_only: bool = False) -> dict[str, list[str]]:
    """Every name of each box, its own first, in lower case with a space between the words.

    A box's own name means it alone. Any other name is given for each box that it may mean.
    """
    groups = {
        name: [spelling for each in (name, *others) for spelling in _rewordings(each)]
        for name, others in listed("boxes", english_only).items()
    }
    own = {box: list(_rewordings(box)) for box in boxes}
    for name, instead in vocabulary()["otherwise"].items():
        if not any(names[0] in groups[name] for names in own.values()):
            groups[instead] += groups.pop(name)
    found = {}
    for box, names in own.items():
        usual = [name for group in groups.values() if names[0] in group for name in group]
        taken = {squeeze(other) for other in boxes if other != box} - {squeeze(box)}
        found[box] = [name for name in dict.fromkeys(names + usual) if squeeze(name) not in taken]
    return found


def _rewordings(name: str) -> Iterator[str]:
    """The name itself first: `small straight`, then `small st`, `sm straight` and so on."""
    words = "".join(letter if letter.isalnum() else " " for letter in tidy(name)).split()
    alike = [[tidy(word) for word in line] for line in vocabulary()["alike"]]
    choices = [[word, *(each for line in alike if word in line for each in line)] for word in words]
    # A long name of the user's own would have too many rewordings to list.
    return map(" ".join, product(*map(dict.fromkeys, choices[:5]), *([word] for word in words[5:])))
