"""What people call the boxes, the columns and the sums, from `spellings.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any

_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe"})
_REMARK = re.compile(r"\(.*\)|=.*|^[A-Za-z]+\.(?=[A-Z]{3})")
_SHORTEST_MISSPELLED = 4
REMEMBERED_CELLS = 1 << 16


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
def spellings_file() -> dict[str, Any]:
    return tomllib.loads((files("yahtzee_spec") / "spellings.toml").read_text("utf-8"))


def listed(table: str, english_only: bool = False) -> dict[str, list[str]]:
    """One of the tables that each language has, with the languages merged."""
    merged: dict[str, list[str]] = {}
    for language, tables in spellings_file().items():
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
    for name, instead in spellings_file()["otherwise"].items():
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
    alike = [[tidy(word) for word in line] for line in spellings_file()["alike"]]
    choices = [[word, *(each for line in alike if word in line for each in line)] for word in words]
    # A long name of the user's own would have too many rewordings to list.
    return map(" ".join, product(*map(dict.fromkeys, choices[:5]), *([word] for word in words[5:])))


@cache
def meanings_in(table: str) -> dict[str, str]:
    """What each name in the languages' `columns` or `sums` stands for."""
    return {squeeze(name): meaning for meaning, names in listed(table).items() for name in names}


@cache
def words_in(key: str) -> frozenset[str]:
    """One of the lists at the top of the file."""
    return frozenset(map(squeeze, spellings_file()[key]))


def without_remark(text: str) -> str:
    """`Total (so far)`, `Aces = 1` and `Category.ACES` have more in them than the name."""
    return _REMARK.sub("", text)


def remarks_in(text: str) -> list[str]:
    return _REMARK.findall(text) if "(" in text or "=" in text else []


class Spellings:
    """Looks up names, for a rule set with these boxes and bonuses."""

    def __init__(self, boxes: Sequence[str], bonuses: Sequence[str] = ()) -> None:
        self.boxes = boxes
        self._boxes: dict[str, list[str]] = {}
        for box, names in box_spellings(boxes).items():
            for name in dict.fromkeys(map(squeeze, names)):
                self._boxes.setdefault(name, []).append(box)
        self.numbers_in_boxes = set(re.findall("[0-9]+", " ".join(self._boxes)))
        self._sums = {squeeze(bonus): bonus for bonus in bonuses} | meanings_in("sums")
        # A box of another game must not pass for a title either.
        foreign = listed("boxes", english_only=True)
        self._english = {squeeze(name) for box in foreign for name in (box, *foreign[box])}
        self._english |= set(map(squeeze, boxes))
        self._any_box = {squeeze(name) for names in listed("boxes").values() for name in names}
        self._any_box |= self._english | set(self._boxes)
        self.boxes_named = lru_cache(REMEMBERED_CELLS)(self._boxes_named)
        self.resembles_a_box = lru_cache(REMEMBERED_CELLS)(self._resembles_a_box)

    def _boxes_named(self, text: str) -> list[str]:
        return self._boxes.get(squeeze(text)) or self._boxes.get(squeeze(without_remark(text)), [])

    def nearest_box(self, text: str) -> str | None:
        nearest = get_close_matches(squeeze(text), self._boxes, n=1, cutoff=0.7)
        return self._boxes[nearest[0]][0] if nearest else None

    def is_any_box(self, text: str) -> bool:
        """Of this or another rule set."""
        return squeeze(text) in self._any_box

    def _resembles_a_box(self, text: str, in_any_language: bool = True) -> bool:
        """Whether this is, or nearly is, a box of this or another rule set."""
        key = squeeze(text)
        known = self._any_box if in_any_language else self._english
        if key in known:
            return True
        near = [name for name in known if name[0] == key[:1] and len(name) >= _SHORTEST_MISSPELLED]
        return key.isalpha() and bool(get_close_matches(key, near, 1, 0.8))

    def sum_named(self, text: str) -> str | None:
        """The kind of sum that a row with this label holds. `Total points` is a total."""
        *words, last = tidy(without_remark(text)).split() or [""]
        if words[1:] and words[1] in words_in("conditions") and self.sum_named(words[0]) == "bonus":
            return "upper_bonus"
        if words and meanings_in("columns").get(squeeze(last)) in ("points", "score"):
            return self._sums.get(squeeze(text)) or self._sums.get(squeeze("".join(words)))
        return self._sums.get(squeeze(without_remark(text)))


def is_everyday_word(text: str) -> bool:
    """`Two` names a box on a card, but in a title it is just a word."""
    return any(squeeze(text) in line for line in spellings_file()["alike"])


@lru_cache(REMEMBERED_CELLS)
def is_word_of_a_sum(word: str) -> bool:
    """`Lower` and `Oben` are, so they may head a part of the card."""
    names = (name for names in listed("sums").values() for name in names)
    return any(tidy(word) in tidy(name).split() for name in names)


def is_unit(word: str) -> bool:
    return word in ("p", "pt") or meanings_in("columns").get(word) == "points"


def is_game_name(text: str) -> bool:
    return bool(get_close_matches(squeeze(text), words_in("games"), 1, 0.8))
