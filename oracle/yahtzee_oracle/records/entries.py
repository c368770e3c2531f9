"""What a row can turn out to be. The layout makes these, and games are made of them."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from yahtzee_oracle.game.steps import Dice
from yahtzee_oracle.records.record import Unreadable
from yahtzee_oracle.records.spellings import Spellings


class Owner(NamedTuple):
    """Whose card an entry belongs on."""

    player: str = ""
    game: str = ""
    place: int = 0
    """Tells apart cards that stand side by side, or whole on one row each."""


class BoxEntry(NamedTuple):
    """A turn, one throw of a turn, or a box that is left empty."""

    line: int
    owner: Owner
    box: str | None
    rolls: tuple[Dice, ...]
    numbers: Mapping[str, int]
    turn: int | None = None
    throw: int | None = None
    kept: tuple[str, ...] = ()
    """For each roll, the text that says which of its dice were kept."""
    kept_before: str | None = None
    """The same of the roll on the row above, where a log puts it that way."""
    box_leads: bool = False
    """Whether the box stands before the dice, as on a printed card."""
    may_number_a_list: bool = False
    """Whether `turn` is under a heading such as `#`, which does not speak of turns."""


class SumEntry(NamedTuple):
    line: int
    owner: Owner
    label: str
    kind: str
    numbers: Mapping[str, int]
    names_nobody: bool = False
    """Whether the table has a column for the player or the game, which this row leaves empty."""


class Header(NamedTuple):
    line: int


class Name(NamedTuple):
    """A line such as `Game 2` or `Player: Ann`."""

    line: int
    role: str
    value: str


class Label(NamedTuple):
    """A word on a line of its own, which may be a player's name."""

    line: int
    word: str


class Text(NamedTuple):
    """A title or a footer, unless it stands among one game's turns."""

    line: int
    why_no_turn: str
    """Empty if it may stand even there."""
    has_points: bool = False
    """Whether it has numbers where a card has points, and so may only stand below a whole card."""
    may_head_a_section: bool = False
    """Whether it may also stand right below the upper boxes."""


Entry: TypeAlias = BoxEntry | SumEntry | Header | Name | Label | Text


def box_named(written: str, spellings: Spellings) -> str:
    """The one box that the text names, or the reason why it names none."""
    meant = spellings.boxes_named(written)
    if len(meant) == 1:
        return meant[0]
    choices = f"The boxes are: {', '.join(spellings.boxes)}."
    written = written.strip().lower()[:60]
    if not any(map(str.isalnum, written)):
        raise Unreadable(f"The box is missing. {choices}")
    if meant:
        raise Unreadable(f"`{written}` could be {' or '.join(meant)}. Write which.")
    nearest = spellings.nearest_box(written)
    hint = f"Did you mean `{nearest}`? " if nearest else ""
    raise Unreadable(f"`{written}` is not a box of this rule set. {hint}{choices}")
