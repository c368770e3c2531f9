"""Reads a recorded game, as saved steps or as a score sheet, into protocol requests."""

import os
import re
from collections.abc import Sequence

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.records.record import Mistake, Record, Step
from yahtzee_oracle.records.sheet import read_sheet
from yahtzee_oracle.records.steps import read_steps
from yahtzee_oracle.records.text import read_lines

__all__ = ["Record", "Step", "read_record"]

# A sheet's line may start with a bracket too, but then dice follow.
_JSON = re.compile(r"\s*(\[\s*)?(\{\s*([\"'}]|op\b|$)|\[\s*\]?\s*$)")


def read_record(path: str | os.PathLike[str], boxes: Sequence[str]) -> Record:
    """Raises `InputError`, with the line, the cause and the fix, rather than guess or skip."""
    lines = read_lines(path)
    try:
        record = (read_steps if any(map(_JSON.match, lines)) else read_sheet)(lines, boxes)
    except Mistake as mistake:
        shown = lines[mistake.line - 1].strip()[:100]
        shown = "".join(letter if letter.isprintable() else " " for letter in shown)
        raise InputError(f"{path}, line {mistake.line}: {mistake.cause}\n    {shown}") from None
    if all(step.request["op"] in ("new", "reset") for step in record.steps):
        raise InputError(
            f"{path} holds no turn. Write one a line: five dice, the box, and optionally the "
            f"running total, as in `1 2 3 3 4  {boxes[0]}`."
        )
    return record
