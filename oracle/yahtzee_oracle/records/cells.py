"""The first stage: lines into rows, rows into cells, and a cell into a number or dice."""

import csv
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from yahtzee_oracle.game.steps import Dice
from yahtzee_oracle.protocol.requests import Vocabulary, in_words
from yahtzee_oracle.records.record import SCRATCHED, Mistake, Unreadable
from yahtzee_oracle.records.spellings import (
    REMEMBERED_CELLS,
    is_unit,
    squeeze,
    tidy,
    words_in,
)

DELIMITERS = "\t;,|"
SPACES = " "
"""As a delimiter, it stands for a gap of two or more."""
LONGEST_LINE = 2000
LONGEST_ROW = 100_000
MOST_LINES_IN_A_CELL = 100
_LONGEST_NUMBER = 9
_LONGEST_TOTAL = 4

_QUOTED = r'(?:^|(?<=[\t;,|])) *"(?:[^"]|"")*+'
_CLOSED_QUOTES = re.compile(_QUOTED + '"')
_OPEN_QUOTE = re.compile(_QUOTED + r"\Z")
_CLOSES_A_CELL = re.compile(r'(?:[^"]|"")*+" *(?:[\t;,|]|$)')
# A spreadsheet writes "#REF!", "#N/A" or "####" in a cell that it cannot show.
_COMMENT = re.compile(r'(?:^|(?<=\s))(?:#(?![a-z/0]+[!?]|n/a|#+"?(?:[,;|\t]|$))|//)', re.I)
_QUOTED_COMMENT = re.compile(r'\s*"\s*(#\s|//)[^"]*"\W*$')
_TURN_MARK = re.compile(r"\s*#\d\d?\b")
_CONTENT = re.compile(r"[^\W_]|[⚀-⚅]")
_SEPARATOR_NOTE = re.compile(r"\W*sep=.?\W*$", re.I)

_DIE_PICTURES = {ord("\N{DIE FACE-1}") + index: f" {index + 1} " for index in range(6)}
_PICTURED_DICE = re.compile(r"[⚀-⚅](?:[\s\ufe0f]*[⚀-⚅])*")
_GROUPED = re.compile(r"(\d{1,3}(?:([ ,.'\u2019])\d{3})(?:\2\d{3})*|\d+)(?:[.,]0+)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,20})?e\+?0?\d")
_CROSSED_OUT = re.compile(r"[-/\\\u2010-\u2015\u2212\u00d7\u2715-\u2718\u274c]+")
FAILED_FORMULA = re.compile(r"#(?:[A-Z/0]+[!?]|N/A)")
NEGATIVE = re.compile(r"[-\u2013\u2212]\d")
DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}")


class Row(NamedTuple):
    line: int
    text: str


def rows_of(lines: Sequence[str]) -> Iterator[Row]:
    """The lines that hold anything. A quoted cell may run over several, which make one row."""
    at = 0
    while at < len(lines):
        end = _end_of_row(lines, at) if '"' in lines[at] else at + 1
        text = lines[at] if end == at + 1 else " ".join(lines[at:end])
        if len(text) > LONGEST_LINE:
            text = text.rstrip(" \t,;")
            has_cells = any(delimiter in text for delimiter in DELIMITERS)
            if len(text) > (LONGEST_ROW if has_cells else LONGEST_LINE):
                raise Mistake(at + 1, "This line is far too long. Write one turn a line.")
        if _CONTENT.search(text) and not _SEPARATOR_NOTE.match(text):
            yield Row(at + 1, text)
        at = end


def _end_of_row(lines: Sequence[str], start: int) -> int:
    """A quote that no later line closes is a slip of the pen, and swallows nothing."""
    if is_comment(lines[start]) or not _opens_a_quote(lines[start]):
        return start + 1
    for at in range(start + 1, min(start + MOST_LINES_IN_A_CELL, len(lines))):
        if closed := _CLOSES_A_CELL.match(lines[at]):
            if not _opens_a_quote(lines[at][closed.end() :]):
                return at + 1
        elif '"' in lines[at].replace('""', ""):
            break
    return start + 1


def _opens_a_quote(text: str) -> bool:
    return text.count('"') % 2 == 1 and bool(_OPEN_QUOTE.search(_CLOSED_QUOTES.sub("_", text)))


def split(text: str, delimiter: str) -> list[str]:
    if delimiter == SPACES:
        return re.split(r"\s{2,}|\t", text.strip())
    if '"' not in text:
        return [cell.strip() for cell in text.split(delimiter)]
    [cells] = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in cells]


def is_comment(text: str) -> bool:
    """`#3` starts a turn."""
    whole = _COMMENT.match(text.lstrip()) and not _TURN_MARK.match(text)
    return bool(whole or _QUOTED_COMMENT.match(text))


def comment_marks(text: str) -> list[int]:
    """Where, outside quotes, a remark may start within the line."""
    unquoted = _CLOSED_QUOTES.sub(lambda quoted: "_" * len(quoted[0]), text)
    return [mark.start() for mark in _COMMENT.finditer(unquoted) if text[: mark.start()].strip()]


def plain(text: str) -> str:
    """Tidied, with digits for pictures of dice."""
    return text.lower() if text.isascii() else tidy(text.translate(_DIE_PICTURES))


def whole_number(text: str) -> str | None:
    """The digits that a spreadsheet may show as `30.0`, `11 123`, `11,123.00` or `1.1123E4`."""
    text = tidy(text).strip(" '+*_`")
    if grouped := _GROUPED.fullmatch(text):
        return re.sub(r"\D", "", grouped[1]) if text.replace("\u2019", "").isascii() else None
    if _SCIENTIFIC.fullmatch(text) and (number := Decimal(text.replace(",", "."))) % 1 == 0:
        return str(int(number))
    return None


@lru_cache(REMEMBERED_CELLS)
def number_in(cell: str, what: str = "number") -> int | None:
    """None for an empty cell, and `SCRATCHED` for a box that is crossed out."""
    _require_result(cell, f"The {what} is")
    text = tidy(cell).strip(" *_`")
    if _CROSSED_OUT.fullmatch(text) or (text.isalpha() and text in words_in("scratched")):
        return SCRATCHED
    if not _CONTENT.search(text) or text in words_in("unfilled"):
        return None
    if NEGATIVE.match(text):
        raise Unreadable(
            f"The {what} is `{text[:60]}`, but points are never negative. Write 0 or a dash for a "
            "box that is crossed out, and nothing for one that is open."
        )
    if unit := re.fullmatch(r"(.*\d) ?([a-z]+)\.?", text):
        text = unit[1] if is_unit(unit[2]) else text
    digits = whole_number(text)
    if digits is None or len(digits) > _LONGEST_NUMBER:
        raise Unreadable(f"The {what} is `{text[:60]}`. Write a whole number, or leave it empty.")
    return int(digits)


def _require_result(cell: str, subject: str) -> None:
    if FAILED_FORMULA.fullmatch(cell):
        raise Unreadable(
            f"{subject} `{cell.lower()}`, a formula without a result. Open the file in a "
            "spreadsheet, mend the formula if it shows an error, and save it again."
        )


def points_in(cell: str, what: str) -> int | None:
    """In a box without dice, a mark such as a tick or `?` does not mean that the box is open."""
    if not _CONTENT.search(cell) and not is_value(cell) and tidy(cell).strip(" *_`.'\u00b7"):
        raise Unreadable(f"The {what} is `{cell[:60]}`. Write the points, or leave it empty.")
    return number_in(cell, what)


def is_value(cell: str) -> bool:
    try:
        return number_in(cell) is not None
    except Unreadable:
        return False


def turn_number_in(cell: str, what: str = "turn") -> int | None:
    """`Turn 3` and `3/13` are turn 3, but a spreadsheet's `#DIV/0!` is no turn 0."""
    if not cell.isdigit():
        cell = next(iter(re.findall(r"(?<![/\d])\d+", whole_number(cell) or cell)), cell)
    number = number_in(cell, what)
    return None if number == SCRATCHED else number


class DiceReader:
    """Reads the dice of one rule set."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.count, self._faces = vocabulary.dice, vocabulary.faces
        self.count_in_words = in_words(self.count)
        self.are_many = self.count > _LONGEST_TOTAL
        """Whether a roll has too many digits to be mistaken for a total."""
        faces = (min(face, self._faces) for face in (1, 2, 3, 3, 4, 5, 5, 6)[: self.count])
        self.example = " ".join(map(str, faces))
        self.in_cells = lru_cache(REMEMBERED_CELLS)(self._in_cells)
        self.in_pieces = lru_cache(REMEMBERED_CELLS)(self._in_pieces)

    def _in_cells(self, cells: tuple[str, ...], whole: bool = True) -> Dice:
        """No dice if the cells are empty or crossed out. Unless `whole`, any number will do."""
        pieces: list[str] = []
        for cell in cells:
            _require_result(cell, "The dice are")
            if DATE.match(cell):
                raise Unreadable(
                    f"The dice are `{cell[:60]}`: a spreadsheet took them for a date. Write them "
                    "without dashes or slashes."
                )
            if re.match(r"-\d", cell):
                raise Unreadable(f"A die cannot be negative. The faces are 1 to {self._faces}.")
            digits = whole_number(cell)
            if digits or squeeze(cell) not in words_in("scratched"):
                pieces += [digits] if digits else re.findall(r"[0-9]+|[^\W_0-9]+", plain(cell))
        return self._in_pieces(tuple(pieces), whole) if pieces else ()

    def _in_pieces(self, pieces: tuple[str, ...], whole: bool = True) -> Dice:
        digits, written, count = "".join(pieces), " ".join(pieces)[:60], self.count_in_words
        if not digits:
            raise Unreadable(f"The dice are missing. Write all {count}, as in `{self.example}`.")
        for digit in digits:
            if not "1" <= digit <= str(self._faces):
                raise Unreadable(
                    f"`{digit}` in `{written}` is not a die's face. "
                    f"The faces are 1 to {self._faces}."
                )
        if whole and len(digits) != self.count:
            made = "1 die" if len(digits) == 1 else f"{len(digits)} dice"
            raise Unreadable(f"`{written}` makes {made}. Write exactly {count}.")
        if whole and len(pieces) not in (1, self.count):
            raise Unreadable(
                f"`{written}` is unclear. Write the {count} dice all together or all apart."
            )
        return tuple(map(int, digits))

    def fills(self, cell: str) -> bool:
        """Whether the cell holds a whole roll."""
        try:
            return bool(self.in_cells((cell,)))
        except Unreadable:
            return False

    def beside_number(self, cell: str) -> tuple[Dice, str]:
        """Takes the dice out of a cell such as `2 ⚀⚀⚂⚃⚅` or `2 (11346)`, and leaves the rest."""
        found = _PICTURED_DICE.search(cell) or re.search(r"[(\[][\d ,-]+[)\]]", cell)
        if not found:
            return (), cell
        rest = cell[: found.start()] + cell[found.end() :]
        return self.in_cells((found[0],)), rest.strip(" =:")
