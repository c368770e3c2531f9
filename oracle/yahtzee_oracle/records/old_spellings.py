"""The words of a score sheet, from `spellings.toml`, and the tokens that a line breaks into."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from importlib.resources import files
from typing import NamedTuple

_TOKEN = re.compile(r"([\W_]*+)([0-9]+|[^\W_0-9]+)")
_DIE_PICTURES = {ord("\N{DIE FACE-1}") + index: f" {index + 1} " for index in range(6)}
_NEAR = 0.8
_SHORT = 3


class Token(NamedTuple):
    gap: str
    """The spaces and punctuation before it."""
    text: str

    @property
    def is_number(self) -> bool:
        return "0" <= self.text[0] <= "9"


def tidy(text: str) -> str:
    """In lower case, without accents, invisible characters, or fancy spaces and digits."""
    letters = unicodedata.normalize("NFKD", text.translate(_DIE_PICTURES)).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))


def tokenize(text: str) -> list[Token]:
    return [Token(*match) for match in _TOKEN.findall(text)]


class Spellings:
    """Looks up tokens, for a rule set with these boxes."""

    def __init__(self, boxes: Sequence[str]) -> None:
        path = files("yahtzee_oracle.records") / "old_spellings.toml"
        data = tomllib.loads(path.read_text("utf-8"))
        self.boxes = boxes
        self._words: dict[str, str] = data["words"]
        self._games = self._keys(data["games"])
        self._asides = self._keys(data["asides"])
        self._final_totals = self._keys(data["final_total"])
        self._columns = {
            key: role for role, names in data["columns"].items() for key in self._keys(names)
        }
        self._meanings: dict[str, list[str]] = {}
        for name, others in data["boxes"].items():
            keys = self._keys([name, *others])
            meant = [box for box in boxes if self._keys([box]) & keys]
            self._meanings |= dict.fromkeys(keys, meant)
        for key in self._keys(boxes):
            self._meanings[key] = [box for box in boxes if key in self._keys([box])]

    def meanings(self, tokens: Sequence[Token]) -> list[str]:
        """The rule set's boxes that these words may name. A box's own name means it alone."""
        meant = self._meanings.get(self._key(tokens), [])
        written = "".join(token.text for token in tokens)
        return [box for box in meant if tidy(box).replace("_", "") == written] or meant

    def nearest_box(self, tokens: Sequence[Token]) -> str | None:
        known = [key for key, meant in self._meanings.items() if meant]
        nearest = get_close_matches(self._key(tokens), known, n=1, cutoff=0.7)
        return self._meanings[nearest[0]][0] if nearest else None

    def resembles_a_box(self, tokens: Sequence[Token]) -> bool:
        """Whether these words are, or nearly are, a box of this or another rule set."""
        key = self._key(tokens)
        if not tokens[-1].is_number and key in self._meanings:
            return True
        # An everyday word such as "two" is no misspelling.
        if key in self._words.values() or any(token.is_number for token in tokens):
            return False
        known = [name for name in self._meanings if name[:1] == key[0] and len(name) > _SHORT]
        return bool(get_close_matches(key, known, 1, _NEAR))

    def is_game(self, tokens: Sequence[Token]) -> bool:
        return bool(get_close_matches(self._key(tokens), self._games, 1, _NEAR))

    def is_aside(self, tokens: Sequence[Token]) -> bool:
        return self._key(tokens) in self._asides

    def is_final_total(self, tokens: Sequence[Token]) -> bool:
        return self._key(tokens) in self._final_totals

    def column(self, tokens: Sequence[Token]) -> str | None:
        """What a column with this heading holds. A number in it, as in `Die 1`, is ignored."""
        return self._columns.get(self._key(token for token in tokens if not token.is_number))

    def _key(self, tokens: Iterable[Token]) -> str:
        return "".join(self._words.get(token.text, token.text) for token in tokens)

    def _keys(self, names: Iterable[str]) -> set[str]:
        """Each name as it stands, and with its words' stand-ins resolved."""
        split = [tokenize(tidy(name)) for name in names]
        return {*map(self._key, split), *("".join(part.text for part in name) for name in split)}
