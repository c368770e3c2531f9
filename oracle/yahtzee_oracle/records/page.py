"""A text file or a worksheet, and what is needed to read it."""

from typing import NamedTuple

from yahtzee_oracle.records.cells import DiceReader
from yahtzee_oracle.records.free_text import FreeText
from yahtzee_oracle.records.record import Aside, Record
from yahtzee_oracle.records.spellings import Spellings


class Page(NamedTuple):
    worksheet: str
    spellings: Spellings
    dice: DiceReader
    free: FreeText
    record: Record

    def add_comment(self, line: int, text: str) -> None:
        """Only one with a number is worth a mention, and only once."""
        comment = Aside(line, text.strip(), self.worksheet)
        if any(map(str.isdigit, text)) and comment not in self.record.comments[-1:]:
            self.record.comments.append(comment)
