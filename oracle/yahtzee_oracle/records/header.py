"""A sheet's header, and the cells of the rows under it."""

import csv
import re
from dataclasses import dataclass

from yahtzee_oracle.records.old_spellings import Spellings, tokenize

_DELIMITERS = "\t;,|:"
_LONGEST_HEADING = 2


@dataclass(frozen=True)
class Header:
    roles: tuple[str | None, ...]
    """What each column holds, as `spellings.toml` names it, or None for one to ignore."""
    delimiter: str | None
    """None when there are only spaces between the headings."""

    def cells(self, text: str) -> dict[str, list[str]] | None:
        """The row's cells by role, or None if it does not line up with the headings."""
        cells = _split(text, self.delimiter) if self.delimiter else []
        if len(cells) < 2 or any(cells[len(self.roles) :]):
            return None
        found: dict[str, list[str]] = {}
        for role, cell in zip(self.roles, cells + [""] * len(self.roles), strict=False):
            if role:
                found.setdefault(role, []).append(cell)
        return found


def read_header(text: str, spellings: Spellings) -> Header | None:
    """A header is a line that has headings for the dice and the box."""
    for delimiter in _DELIMITERS:
        roles = _cell_roles(_split(text, delimiter), spellings)
        if {"dice", "box"} <= set(roles):
            return Header(_settle_score(roles), delimiter)
    roles = _word_roles(text, spellings)
    return Header(_settle_score(roles), None) if {"dice", "box"} <= set(roles) else None


def _split(text: str, delimiter: str) -> list[str]:
    return [
        cell.strip()
        for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    ]


def _cell_roles(cells: list[str], spellings: Spellings) -> list[str | None]:
    roles: list[str | None] = []
    for cell in cells:
        # A remark in brackets, as in "Total (so far)", is no part of a heading.
        role = spellings.column(tokenize(re.sub(r"\(.*\)", "", cell)))
        if cell == "#":
            role = "turn"
        elif not cell and roles[-1:] == ["dice"]:
            role = "dice"  # One heading over five merged cells.
        roles.append(role)
    return roles


def _word_roles(text: str, spellings: Spellings) -> list[str | None]:
    """Empty unless every word belongs to a heading."""
    words = [token for token in tokenize(text) if not token.is_number]
    roles: list[str | None] = []
    while words:
        for length in range(_LONGEST_HEADING, 0, -1):
            wide_gap = any(len(word.gap) > 1 for word in words[1:length])
            if not wide_gap and (role := spellings.column(words[:length])):
                roles.append(role)
                words = words[length:]
                break
        else:
            return []
    return roles


def _settle_score(roles: list[str | None]) -> tuple[str | None, ...]:
    if "total" not in roles:
        return tuple(roles)
    return tuple("points" if role == "score" else role for role in roles)
