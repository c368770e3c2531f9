"""Paragraphs, tables, lists and counts."""

from collections.abc import Collection, Iterable, Sequence
from textwrap import fill

WIDTH = 100


def wrapped(text: str, width: int = WIDTH, hanging: str = "") -> str:
    return fill(
        text, width, subsequent_indent=hanging, break_on_hyphens=False, break_long_words=False
    )


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith(("x", "ch", "s")) else "s"
    return f"{count:,} {noun}{plural * (count != 1)}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    *others, last = [*map(str, items)] or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def table(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """Rows with their columns lined up, on the left but for those numbered in `right`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(widths[i]) if i in right else cell.ljust(widths[i])
            for i, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]
