"""A recorded game, whatever form it came in."""

from dataclasses import dataclass

from yahtzee_oracle.protocol.messages import Request


@dataclass(frozen=True)
class Step:
    line: int
    request: Request
    """Well formed, and never `hello`. A sheet's turns are all `enter`."""
    total: int | None = None
    """The running total that a sheet states after this turn."""
    points: int | None = None
    """What a sheet says this turn earned. People count bonuses in, or leave them out."""


@dataclass(frozen=True)
class Record:
    steps: tuple[Step, ...]
    """To be sent after `new` and `reset`. Saved steps may hold either again."""
    rules: str | None = None
    """The rule set that a saved `hello` names."""
    final_total: int | None = None
    """The total that a sheet states below its last turn."""
    final_total_line: int | None = None
    ignored: tuple[tuple[int, str], ...] = ()
    """The number and text of each line taken for a title, a footer or an aside."""


class Mistake(Exception):
    """What is wrong with a line, and the fix."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause
