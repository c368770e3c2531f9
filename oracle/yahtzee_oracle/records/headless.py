"""The layout of lines that have no header: what most of them look like."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from yahtzee_oracle.records.cells import (
    DELIMITERS,
    SPACES,
    Row,
    comment_marks,
    is_comment,
    is_value,
    number_in,
    split,
)
from yahtzee_oracle.records.free_text import FreeText, FreeTurn
from yahtzee_oracle.records.headings import Heading, Table
from yahtzee_oracle.records.record import SCRATCHED, Unreadable
from yahtzee_oracle.records.spellings import Spellings

_LINES_SAMPLED = 60
_TURNS_COUNTED = 7
_ARROW = re.compile("[>\u2192\u21d2]")


class HeadlessLines:
    """Lines with dice. A line that differs in shape from the others is more likely mistyped."""

    def __init__(self, rows: Sequence[Row], free: FreeText) -> None:
        self._free = free
        texts = _sample(rows)
        self._numbered = _count_up(texts, free)
        turns = [turn for text in texts if (turn := _turn_in(text, free, self._numbered))]
        counts = Counter(len(turn.numbers) for turn in turns if set(turn.numbers) - {SCRATCHED})
        width = max(sorted(counts), key=counts.__getitem__, default=1)
        self.columns = [self.column(at, width) for at in range(width)]
        with_throws = sum(len(turn.rolls) > 1 for turn in turns)
        self._has_throws = with_throws > 1 or 2 * with_throws >= len(turns)

    @staticmethod
    def column(at: int, width: int) -> str:
        return "the number on each line" if width == 1 else f"number {at + 1} on each line"

    def turn(self, text: str) -> tuple[FreeTurn, dict[str, int]]:
        turn = self._free.turn(text, self._numbered)
        if len(turn.rolls) > 1 and not (self._has_throws or _ARROW.search(text)):
            raise Unreadable(self._free.several_rolls)
        return turn, turn.by_column(self.columns)


def as_card(table: Table, free: FreeText, spellings: Spellings) -> Table | None:
    """The table with the header that it lacks, if most lines are a box and its points."""
    texts = _sample(table.rows)
    with_dice = {
        text for text in texts if _turn_in(text, free, False) or _turn_in(text, free, True)
    }

    def lines_under(delimiter: str) -> list[list[str]]:
        found = []
        for text in texts:
            cells = free.card_cells(text) if delimiter == SPACES else split(text, delimiter)
            label, *values = cells or [""]
            is_card_line = any(values) and all(is_value(value) for value in values if value)
            if is_card_line and text not in with_dice and spellings.boxes_named(label):
                found.append(values)
        return found

    delimiter = max((*DELIMITERS, SPACES), key=lambda each: len(lines_under(each)))
    lines = lines_under(delimiter)
    # One line with several numbers is more likely a turn with mistyped dice.
    if len(lines) <= len(with_dice) or (len(lines) == 1 and sum(map(bool, lines[0])) > 2):
        return None
    width = max(at + 1 for values in lines for at, value in enumerate(values) if value)
    if width == 1 or (width == 2 and _second_adds_up_first(lines)):
        columns = [Heading(HeadlessLines.column(at, width), "score") for at in range(width)]
    else:
        columns = [Heading(f"Game {at + 1}", None) for at in range(width)]
    return table._replace(headings=(Heading("Box", "box"), *columns), delimiter=delimiter)


def _second_adds_up_first(lines: list[list[str]]) -> bool:
    pairs = [
        [max(number_in(cell) or 0, 0) for cell in values[:2]] for values in lines if values[1:]
    ]
    adds_up = [b[1] - a[1] == b[0] for a, b in pairwise([[0, 0], *pairs])]
    return len(pairs) > 1 and sum(adds_up) > len(adds_up) / 2


def _sample(rows: Sequence[Row]) -> list[str]:
    texts: list[str] = []
    for row in rows:
        if len(texts) == _LINES_SAMPLED:
            break
        if not is_comment(row.text):
            marks = [at for at in comment_marks(row.text) if any(map(str.isdigit, row.text[:at]))]
            texts.append(row.text[: marks[0]] if marks else row.text)
    return texts


def _turn_in(text: str, free: FreeText, numbered: bool) -> FreeTurn | None:
    with suppress(Unreadable):
        return free.turn(text, numbered)
    return None


def _count_up(texts: list[str], free: FreeText) -> bool:
    """Whether lines start with the turn's number."""
    lines = [text for text in texts if _turn_in(text, free, True) or _turn_in(text, free, False)]
    turns = [_turn_in(text, free, True) for text in lines[:_TURNS_COUNTED]]
    numbers = [turn and turn.turn for turn in turns]
    if len(lines) == 1:
        # One line shows no count, and a row of digits may as well have a die too many.
        return numbers == [1] and not re.match(r"\W*1(\W+)\d\1\d", lines[0])
    counted = sum(a is not None and b == a + 1 for a, b in pairwise([0, *numbers]))
    return counted > len(numbers) / 2 or numbers[:2] in ([0, 1], [1, 2])
