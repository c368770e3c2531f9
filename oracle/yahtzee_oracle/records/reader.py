"""A file's games. What cannot be read gets its line, the cause and the fix, and never a guess."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.protocol.requests import Vocabulary
from yahtzee_oracle.records.cells import DiceReader, rows_of
from yahtzee_oracle.records.entries import Entry, Header
from yahtzee_oracle.records.files import read_pages
from yahtzee_oracle.records.free_text import FreeText
from yahtzee_oracle.records.games import GameBuilder
from yahtzee_oracle.records.headings import TableFinder
from yahtzee_oracle.records.page import Page
from yahtzee_oracle.records.record import Aside, Mistake, Record
from yahtzee_oracle.records.rows import entries_of
from yahtzee_oracle.records.spellings import Spellings, is_game_name
from yahtzee_oracle.records.steps import read_steps, rules_named
from yahtzee_oracle.reporting.printable import one_line

# A sheet's line may start with a bracket too, but then dice follow.
_JSON = re.compile(r"\s*(\[\s*)?(\{\s*([\"'}]|op\b|$)|\[\s*\]?\s*$)")
_LINES_BEFORE_JSON = 1000
_LINES_QUICKLY_READ = 20_000
_spellings = lru_cache(16)(Spellings)


class RecordFile:
    """Its methods raise `InputError`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        self._pages = read_pages(path)
        lines = self._pages.get("", [])
        self._is_json = any(map(_JSON.match, lines[:_LINES_BEFORE_JSON]))
        self.is_small = sum(map(len, self._pages.values())) < _LINES_QUICKLY_READ

    def rules(self) -> tuple[str | None, str | None]:
        """The rule set that the file names, and the path of its rule file if it gives one."""
        with self._placing_mistakes(""):
            return rules_named(self._pages[""]) if self._is_json else (None, None)

    def read(self, vocabulary: Vocabulary, bonuses: Sequence[str] = ()) -> Record:
        """`bonuses` are the names of the rule set's bonuses, which rows may go by."""
        dice = DiceReader(vocabulary)
        if self._is_json:
            with self._placing_mistakes(""):
                record = read_steps(self._pages[""], vocabulary)
        else:
            record = self._sheets(_spellings(tuple(vocabulary.boxes), tuple(bonuses)), dice)
        if not any(game.turns or game.on_table for game in record.games):
            box = next(iter(vocabulary.boxes))
            raise InputError(
                f"{self.path} holds no turn. Write one a line: the dice, the box and the points, "
                f"as in `{dice.example}  {box}  1`. The dice or the points may be left out."
            )
        return record

    def _sheets(self, spellings: Spellings, dice: DiceReader) -> Record:
        record, free = Record(), FreeText(spellings, dice)
        several = len(self._pages) > 1
        for name, lines in self._pages.items():
            page = Page(name if several else "", spellings, dice, free, record)
            if several and not _names_a_box(lines, spellings):
                rows = (Aside(line, text.strip(), name) for line, text in enumerate(lines, 1))
                record.unread_lines += [row for row in rows if row.text.strip('"')]
                continue
            with self._placing_mistakes(name):
                record.games += GameBuilder(page, lines).games(_entries(lines, page))
        return record

    @contextmanager
    def _placing_mistakes(self, page: str) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            shown = one_line(self._pages[page][mistake.line - 1].strip()[:100])
            where = f"sheet `{one_line(page)}`, line" if page else "line"
            raise InputError(
                f"{self.path}, {where} {mistake.line}: {one_line(mistake.cause)}\n    {shown}"
            ) from None


def _entries(lines: Sequence[str], page: Page) -> Iterator[Entry]:
    for table in TableFinder(page.spellings, page.dice, page.free).tables(list(rows_of(lines))):
        if table.headings:
            yield Header(table.line)
        yield from entries_of(table, page)


def _names_a_box(lines: Sequence[str], spellings: Spellings) -> bool:
    """A workbook may have other sheets than those of games, such as a league table."""
    cells = (cell for line in lines for cell in line.split("\t") if not cell.isdigit())
    words = (word for cell in cells for word in (cell, re.sub(r"^[\d\W]{3,}|[\d\W]+$", "", cell)))
    boxes = (word for word in words if spellings.boxes_named(word))
    # The game's own name is a box as well, but on the first row it is a title.
    return any(not is_game_name(box) or any(box in line for line in lines[1:]) for box in boxes)
