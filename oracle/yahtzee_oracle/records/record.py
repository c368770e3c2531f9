"""Recorded games, whatever form they came in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from yahtzee_oracle.game.steps import Dice, Enter, Hold, Step

# What a column of numbers holds: the turn's points, the running total or the final total.
Reading: TypeAlias = Literal["points", "total", "final"]
# A cell's value where a box is crossed out. A negative number on a sheet is refused.
SCRATCHED = -1


class Throw(NamedTuple):
    line: int
    dice: Dice
    """All the dice, after the throw."""
    held: Hold | None
    """The dice that were kept out of it. None if the sheet does not say."""


class Turn(NamedTuple):
    """A sheet's turn, which is an `Enter`, or any saved step."""

    line: int
    step: Step
    numbers: Mapping[str, int] = {}
    """What the sheet says of the points and totals, by the heading of each column."""
    throws: tuple[Throw, ...] = ()

    @property
    def lacks_dice(self) -> bool:
        return isinstance(self.step, Enter) and not self.step.dice


class Sum(NamedTuple):
    """A row such as `Bonus 35` or `Total 303`."""

    line: int
    label: str
    kind: str
    """One of `[sums]` in `spellings.toml`, or the name of one of the rule set's bonuses."""
    numbers: Mapping[str, int]
    turns_above: int


class OnTable(NamedTuple):
    """The turn that is under way at the end of a record."""

    dice: Dice
    throws: int


@dataclass(eq=False)
class Game:
    """One player's game."""

    player: str = ""
    title: str = ""
    """What the record calls the game, which several players may share."""
    worksheet: str = ""
    header_line: int = 0
    turns: list[Turn] = field(default_factory=list)
    sums: list[Sum] = field(default_factory=list)
    on_table: OnTable | None = None
    is_saved_steps: bool = False
    is_numbered: bool = False
    """Whether its turns have numbers, and so stand in the order of play."""
    is_in_card_order: bool = False
    """Whether it is laid out as a printed card, so that the order of play may be another."""
    continues: "Game | None" = None
    """The game above a total line or a repeated header, if this may be just the rest of it."""

    def demote_totals(self) -> None:
        """Once more follows, a row that says `Total` was not the final total."""
        self.sums = [s._replace(kind="subtotal") if s.kind == "total" else s for s in self.sums]


class Aside(NamedTuple):
    """A line that is neither a turn nor a header."""

    line: int
    text: str
    worksheet: str = ""


@dataclass
class Record:
    games: list[Game] = field(default_factory=list)
    columns: dict[str, Reading | None] = field(default_factory=dict)
    """Each column of numbers, with what it holds if its heading is clear about that."""
    unread_columns: list[str] = field(default_factory=list)
    unread_lines: list[Aside] = field(default_factory=list)
    sum_lines: list[Aside] = field(default_factory=list)
    """Bonuses and subtotals, which are checked."""
    comments: list[Aside] = field(default_factory=list)
    """Those that have a number in them."""


class Mistake(Exception):
    """What is wrong with a line, and the fix."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause


class Unreadable(Exception):
    """A `Mistake` whose line is not yet known."""
