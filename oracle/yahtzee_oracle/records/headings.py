"""The second stage begins: which rows are headers, and what each heading says."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from yahtzee_oracle.records.cells import (
    DELIMITERS,
    SPACES,
    DiceReader,
    Row,
    is_comment,
    is_value,
    split,
)
from yahtzee_oracle.records.free_text import FreeText
from yahtzee_oracle.records.spellings import (
    REMEMBERED_CELLS,
    Spellings,
    is_game_name,
    meanings_in,
    tidy,
    without_remark,
    words_in,
)

NUMBER_ROLES = ("points", "total", "final", "score")
_WORD = re.compile(r"[0-9]+|[^\W_0-9]+")
_CAPITAL_INSIDE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NUMBER_ALONE = re.compile(r"\b\d+\b")
_NO_DIGITS = str.maketrans("", "", "0123456789")
FEWEST_BOX_HEADINGS = 3
"""With so many boxes in its header, a table has a row for each card."""
_MOST_WORDS_IN_A_HEADING = 2


class Heading(NamedTuple):
    text: str
    role: str | None
    """As `spellings.toml` names it."""
    owner: str = ""
    """The words that are left over, which may name a player or a game: `Ann` in `Ann's dice`."""
    group: str = ""
    """The name on the row above that spans this heading and its neighbours."""


class Table(NamedTuple):
    """A header, if there is one, and the rows down to the next."""

    line: int
    headings: tuple[Heading, ...]
    delimiter: str
    rows: list[Row]


@lru_cache(REMEMBERED_CELLS)
def heading_of(cell: str) -> Heading:
    text = cell.strip(" *_`")
    roles = meanings_in("columns")
    pieces = _WORD.findall(tidy(_CAPITAL_INSIDE.sub(" ", without_remark(text))))
    words = [piece for piece in pieces if not piece.isdigit()]
    role = "turn" if text == "#" else roles.get("".join(words))
    if role in ("player", "game") and words != pieces:
        return Heading(text, None, text)
    if role or not pieces:
        return Heading(text, role)
    telling = [word for word in words if word not in words_in("fillers")]
    found = [roles[word] for word in telling if word in roles]
    left_over = [word for word in telling if word not in roles]
    numbered = re.search(r"([^\W\d]+)\W*\d+", tidy(text).replace("_", " "))
    if numbered and (left_over == [numbered[1]] or roles.get(numbered[1]) in ("player", "game")):
        left_over, found = [numbered[0]], [r for r in found if r not in ("player", "game")]
    if not found:
        return Heading(text, None, text)
    role = "score" if set(found) & set(NUMBER_ROLES) else "held" if "held" in found else found[-1]
    return Heading(text, role, " ".join(left_over).title())


class TableFinder:
    def __init__(self, spellings: Spellings, dice: DiceReader, free: FreeText) -> None:
        self._spellings, self._dice, self._free = spellings, dice, free
        self._has_heading_words = lru_cache(REMEMBERED_CELLS)(self._heading_words_in)

    def tables(self, rows: Sequence[Row]) -> Iterator[Table]:
        table = Table(0, (), SPACES, [])
        for at, row in enumerate(rows):
            text = row.text
            # Most rows are turns, which this tells quickly: without digits, few of them differ.
            has_words = self._has_heading_words(text.translate(_NO_DIGITS))
            if has_words or not _NUMBER_ALONE.search(text):
                below = (row.text for row in rows[at + 1 : at + 4] if not is_comment(row.text))
                if header := self._named(text) or self._inferred(text, list(below)):
                    headings, delimiter = header
                    if table.rows and (grouped := _grouped(headings, table.rows[-1], delimiter)):
                        headings = grouped
                        table.rows.pop()
                    yield table
                    table = Table(row.line, headings, delimiter, [])
                    continue
            table.rows.append(row)
        yield table

    def _heading_words_in(self, text: str) -> bool:
        cells = re.split(f"[{DELIMITERS}]", text)
        boxes = sum(bool(self._spellings.boxes_named(cell)) for cell in cells)
        words = _WORD.findall(tidy(text))
        roles = meanings_in("columns")
        return not words or boxes >= FEWEST_BOX_HEADINGS or any(word in roles for word in words)

    def _named(self, text: str) -> tuple[tuple[Heading, ...], str] | None:
        """A header that has a heading for the box, or one for each of several boxes."""
        for delimiter in (*(each for each in DELIMITERS + ":" if each in text), SPACES):
            cells = split(text, delimiter)
            if delimiter == SPACES:
                cells = _run_together(cells)
            if len(cells) < 2 or any(map(self._dice.fills, cells)):
                continue
            headings = tuple(map(heading_of, cells))
            roles = {heading.role for heading in headings if not heading.owner}
            if {"box", "dice"} <= roles:
                return headings, delimiter
            if delimiter == ":" or (is_comment(text) and cells[0] != "#"):
                continue
            boxes = [c for c in cells if not c.isdigit() and self._spellings.boxes_named(c)]
            if len(set(boxes)) >= FEWEST_BOX_HEADINGS or (
                not boxes and "box" in roles and sum(map(bool, cells)) > 1
            ):
                return headings, delimiter
        return None

    def _inferred(self, text: str, below: list[str]) -> tuple[tuple[Heading, ...], str] | None:
        """A header that the rows below give away: it has a word over each of their numbers."""
        if is_comment(text):
            return None
        for delimiter in (*(each for each in DELIMITERS if each in text), SPACES):
            cells = split(text, delimiter)
            if len(cells) < 2 or not self._may_be_headings(cells):
                continue
            for row in below:
                if delimiter != SPACES:
                    under = split(row, delimiter)
                elif (under := self._free.card_cells(row) or []) and len(under) == len(cells) + 1:
                    cells = ["", *cells]
                if self._stands_over(cells, under):
                    return tuple(map(heading_of, cells)), delimiter
                if any(map(str.isdigit, row)):
                    break
        return None

    def _may_be_headings(self, cells: list[str]) -> bool:
        label, *rest = cells[1:] if not cells[0] and cells[1:] and not cells[-1] else cells
        values = [cell for cell in rest if is_value(cell)]
        counts_games = values == [str(n + 1) for n in range(len(values))] and (
            not label or heading_of(label).role == "game"
        )
        boxes = [c for c in cells if not c.isdigit() and self._spellings.boxes_named(c)]
        is_corner = boxes == [label] and is_game_name(label)
        has_role = any(heading_of(cell).role in ("dice", *NUMBER_ROLES) for cell in rest)
        return (
            (not values or counts_games)
            and not is_value(label)
            and not any(map(self._dice.fills, cells))
            and (not boxes or is_corner or (has_role and label not in boxes))
        )

    def _stands_over(self, cells: list[str], under: list[str]) -> bool:
        boxes = [at for at, c in enumerate(under) if self._spellings.boxes_named(c)]
        # A card may call its upper boxes 1 to 6.
        is_first_box = under[:1] == ["1"] and heading_of(cells[0]).role is None
        boxes = [at for at in boxes if not under[at].isdigit()] or [0] * is_first_box
        if not boxes or any(under[len(cells) :]):
            return False
        box = boxes[0]
        above = [cells[at] for at, cell in enumerate(under) if at != box and cell]
        roles = {heading_of(cell).role for cell in cells}
        if any(under[:box]) or any(map(self._dice.fills, under)):
            return len(under) == len(cells) and bool(roles & {"dice", *NUMBER_ROLES}) and all(above)
        # A printed card's hints on how to score need no heading.
        over_values = [cells[at] for at, cell in enumerate(under) if at != box and is_value(cell)]
        return any(cells[box + 1 :]) and all(over_values or above)


def _grouped(headings: Sequence[Heading], above: Row, delimiter: str) -> tuple[Heading, ...] | None:
    """`,Ann,,Bob,` over `Box,Dice,Points,Dice,Points`: each name spans the same headings."""
    names = split(above.text, delimiter)
    starts = [at for at, name in enumerate(names) if name]
    if delimiter == SPACES or len(starts) < 2 or any(map(is_value, names)):
        return None
    texts = [heading.text for heading in headings]
    size = starts[1] - starts[0]
    spans = {tuple(filter(None, texts[start : start + size])) for start in starts}
    if len(spans) > 1 or not spans.pop():
        return None
    groups = {at: names[start] for start in starts for at in range(start, start + size)}
    return tuple(each._replace(group=groups.get(at, "")) for at, each in enumerate(headings))


def _run_together(cells: list[str]) -> list[str]:
    """Parts headings that have single spaces between them, if every word is part of one."""
    parted = []
    for cell in cells:
        words, found = cell.split(), []
        while words and (length := _length_of_heading(words)):
            found.append(" ".join(words[:length]))
            words = words[length:]
        is_one = words or (
            len(cells) > 1 and len({"box", "dice"} & {heading_of(w).role for w in found}) == 0
        )
        parted += [cell] if is_one else found
    return parted


def _length_of_heading(words: list[str]) -> int:
    for length in range(min(_MOST_WORDS_IN_A_HEADING, len(words)), 0, -1):
        text = " ".join(words[:length])
        key = "".join(word for word in _WORD.findall(tidy(text)) if not word.isdigit())
        is_total_score = (
            length > 1 and tidy(words[0]) == "total" and heading_of(text).role == "score"
        )
        if text == "#" or (key in meanings_in("columns") and words[0] != "#") or is_total_score:
            return length
    return 0
