"""The text of a rule file, places in it, and errors that point at them."""

import codecs
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language import limits

SHOWN_WIDTH = 110
# The fix for several mistakes, which the parser and the type checker find.
SCORING_BY_THROW = (
    "To score by the throw, write `override def points(dice: Dice, box: Box, throw: 1..3) = ...`,"
    " as the rule set `generala` does."
)


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    path: Path | None = None

    @property
    def heading(self) -> str:
        """The sentence that the file starts with."""
        lines = takewhile(lambda line: line.startswith("##"), self.text.splitlines())
        return " ".join(line.lstrip("# ") for line in lines)


@dataclass(frozen=True)
class Place:
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        """What stands here, on one line and without comments."""
        lines = self.source.text[self.start : self.end].split("\n")
        return " ".join(word for line in lines for word in line.partition("#")[0].split())

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"


class RuleError(InputError):
    """A mistake in a rule file or a claim, shown with its line and the likely fix."""

    def __init__(self, place: Place, problem: str, fix: str) -> None:
        super().__init__(f"{place}:{place.column}: {problem}\n{_excerpt(place)}\n{fix}")
        self.place = place
        self.problem = problem
        self.fix = fix


def _excerpt(place: Place) -> str:
    line = place.source.text.split("\n")[place.line - 1]
    skipped = max(0, place.column - SHOWN_WIDTH + 10)
    shown = "".join(c if c.isprintable() else " " for c in line[skipped : skipped + SHOWN_WIDTH])
    indent = place.column - 1 - skipped
    width = max(1, min(place.end - place.start, len(shown) - indent))
    return f"    {shown}\n    {' ' * indent}{'^' * width}"


def read_source(path: Path, name: str) -> Source:
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    source = Source(name, _decode(content).replace("\r\n", "\n").replace("\r", "\n"), path)
    if len(content) > limits.FILE_BYTES:
        raise RuleError(
            Place(source, 0, 0),
            f"the file is larger than the limit of {limits.FILE_BYTES:,} bytes",
            "Is this a rule file? If so, split it, and join the parts with `extends`.",
        )
    return source


def _decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        # Only comments may leave ASCII, so a wrong guess here cannot change a rule.
        return content.decode("cp1252", errors="replace")
