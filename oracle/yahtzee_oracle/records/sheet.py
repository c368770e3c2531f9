"""A score sheet: which of its lines are turns, and what the others are.

A line is passed over only when it could not be a mistyped turn.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from yahtzee_oracle.protocol.messages import DICE_COUNT
from yahtzee_oracle.records.header import Header, read_header
from yahtzee_oracle.records.old_spellings import Spellings, Token, tidy, tokenize
from yahtzee_oracle.records.record import Mistake, Record, Step
from yahtzee_oracle.records.turns import (
    NotATurn,
    Turn,
    free_tokens,
    read_cells,
    read_free,
    turn_number,
)

_LINE_LIMIT = 2000
_LONGEST_BOX = 4
# A spreadsheet writes "#REF!", "#N/A" or "####" in a cell that it cannot show.
_COMMENT = re.compile(r'(?:^[\s"]*|(?<=\s))(?:#(?![a-z/0]+[!?]|n/a|#+"?[,;|\t])|//)')
_TURN_MARK = re.compile(r"\s*#\d\d?\b")
_SEPARATOR_NOTE = re.compile(r"\W*sep=.?\W*$")
_DATE = re.compile(
    r"(?<![\d./-])(\d{4}([-/.])\d\d?\2\d\d?t?|\d\d?([-/.])\d\d?\3(\d\d){1,2})(?![./-]?\d{3}|[./-]\d)"
    r"|\b\d\d?:\d\d(:\d\d)?|\b(19|20)\d\d(\d{4})?\b|#\d+"
)


class Row(NamedTuple):
    line: int
    text: str
    header: Header | None

    @property
    def roles(self) -> list[str]:
        """What the numbers other than the dice and the turn's own stand for, in order."""
        named = self.header.roles if self.header else ()
        return [role for role in named if role in ("total", "points", "score")] or ["total"]

    @property
    def cells(self) -> dict[str, list[str]] | None:
        return self.header.cells(self.text) if self.header else None


def read_sheet(lines: Sequence[str], boxes: Sequence[str]) -> Record:
    spellings = Spellings(boxes)
    rows = _rows(lines, spellings)
    labelled = {row.line: label for row in rows if (label := _label(row, spellings))}
    likely = [row.line for row in rows if row.line not in labelled and _may_be_turn(row, spellings)]
    if not likely:
        return Record(())
    # Among the turns, even a line that looks like none must be one.
    played = [
        row for row in rows if likely[0] <= row.line <= likely[-1] and row.line not in labelled
    ]
    turns = _turns(played, spellings)

    totals = [
        (label.total, line)
        for line, label in labelled.items()
        if line > likely[-1] and label.total is not None
    ]
    final_total, final_line = totals[-1] if totals else (None, None)
    used = {*turns, final_line}
    ignored = tuple((row.line, lines[row.line - 1].strip()) for row in rows if row.line not in used)
    return Record(_steps(turns), None, final_total, final_line, ignored)


def _rows(lines: Sequence[str], spellings: Spellings) -> list[Row]:
    """All lines but the blank ones, comments and headers."""
    rows, header = [], None
    for line, original in enumerate(lines, 1):
        if len(original.rstrip(" \t,;")) > _LINE_LIMIT:
            raise Mistake(line, "This line is far too long. Write one turn a line.")
        text = tidy(original[:_LINE_LIMIT])
        if not _has_dice(tokenize(text), DICE_COUNT + 1) and (
            found := read_header(text, spellings)
        ):
            header = found
            continue
        text = _without_comment(text)
        if tokenize(text) and not _SEPARATOR_NOTE.match(text):
            rows.append(Row(line, text, header))
    return rows


def _without_comment(text: str) -> str:
    """A # within a line starts no comment while the dice are still to come."""
    for mark in _COMMENT.finditer(text):
        kept, comment = text[: mark.start()], text[mark.start() :]
        if not kept:
            if not _TURN_MARK.match(text):
                return ""
        elif _has_dice(tokenize(kept), DICE_COUNT) or not _has_dice(tokenize(comment), least=3):
            return kept
    return text


class Label(NamedTuple):
    total: int | None


def _label(row: Row, spellings: Spellings) -> Label | None:
    """Recognises a row of sums, such as a bonus or the final total."""
    tokens = free_tokens(row.text)
    words = [token for token in tokens if not token.is_number]
    numbers = [token for token in tokens if token.is_number]
    if len(numbers) > 2 or any(len(number.text) > 4 for number in numbers):
        return None
    if spellings.column(words[-1:]) == "points":
        words.pop()
    if spellings.is_final_total(words):
        return Label(int(numbers[-1].text) if numbers else None)
    return Label(None) if spellings.is_aside(words) else None


def _has_dice(tokens: list[Token], least: int) -> bool:
    """Whether there is a long number, or `least` numbers."""
    numbers = [token.text for token in tokens if token.is_number]
    return len(numbers) >= least or any(len(number) >= 4 for number in numbers)


def _may_be_turn(row: Row, spellings: Spellings) -> bool:
    """Whether the line has something like dice, or something like a box."""
    cells = row.cells
    box = tokenize(cells["box"][0]) if cells else []
    if cells and box and (spellings.resembles_a_box(box) or cells["dice"][0][:1].isdigit()):
        return True
    tokens = tokenize(_DATE.sub(" date ", row.text))
    if _has_dice(tokens, least=3):
        return True
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + _LONGEST_BOX, len(tokens)) + 1):
            phrase, beside = tokens[start:end], tokens[max(start - 1, 0) : end + 1]
            if spellings.resembles_a_box(phrase) and (
                not spellings.is_game(phrase) or any(token.is_number for token in beside)
            ):
                return True
    return False


def _turns(rows: list[Row], spellings: Spellings) -> dict[int, Turn]:
    numbered = _is_numbered(rows, spellings)
    turns: dict[int, Turn] = {}
    first = 1
    for index, row in enumerate(rows):
        try:
            turns[row.line] = turn = _turn(row, spellings, numbered)
        except NotATurn as error:
            raise Mistake(row.line, f"{error} If this is no turn, start it with #.") from None
        number = turn.numbers.get("turn")
        if index == 0 and number == 0:
            first = 0
        if number not in (None, first + index):
            raise Mistake(
                row.line,
                f"This turn is numbered {number}, where {first + index} is due. "
                "Give every turn once, in the order of play.",
            )
    return turns


def _turn(row: Row, spellings: Spellings, numbered: bool) -> Turn:
    if cells := row.cells:
        return read_cells(cells, spellings)
    return read_free(row.text, spellings, numbered, row.roles)


def _is_numbered(rows: list[Row], spellings: Spellings) -> bool:
    """Whether lines start with the turn's number: the header says so, or they count up."""
    if rows[0].header and rows[0].header.roles[0] == "turn":
        return True
    numbers = [turn_number(row.text, spellings, row.roles) for row in rows]
    if len(rows) == 1:
        # One line shows no count, and six digits in a row may as well be a die too many.
        tokens = tokenize(rows[0].text)
        in_a_row = len({token.gap for token in tokens[1:3]}) == 1 and len(tokens[1].text) == 1
        return numbers == [1] and not in_a_row
    counted = sum(a is not None and b == a + 1 for a, b in pairwise([0, *numbers]))
    return counted > len(rows) / 2 or numbers[:2] in ([0, 1], [1, 2])


def _steps(turns: dict[int, Turn]) -> tuple[Step, ...]:
    scores = [turn.numbers["score"] for turn in turns.values() if "score" in turn.numbers]
    # One fall may be a slip in a running total. With more, the column is each turn's own score.
    score_is = "points" if sum(a > b for a, b in pairwise(scores)) > 1 else "total"
    steps = []
    for line, (dice, box, numbers) in turns.items():
        stated = {score_is if role == "score" else role: value for role, value in numbers.items()}
        request = {"op": "enter", "dice": dice, "box": box}
        steps.append(Step(line, request, stated.get("total"), stated.get("points")))
    return tuple(steps)
