"""Rows that the layout cannot read. One is passed over only if it could not be a mistyped turn."""

import re
from collections.abc import Sequence
from contextlib import suppress

from yahtzee_oracle.records.cells import is_value, number_in
from yahtzee_oracle.records.entries import BoxEntry, Label, Name, Owner, Text, box_named
from yahtzee_oracle.records.layout import POINTS, Layout
from yahtzee_oracle.records.page import Page
from yahtzee_oracle.records.record import SCRATCHED, Mistake, Unreadable
from yahtzee_oracle.records.spellings import is_game_name, is_word_of_a_sum, meanings_in, squeeze

_NAME_LINE = re.compile(r"\W*([^\W\d]+)(?:\s*:\s*([^\W_][\w .'-]{0,30}?)|[\s#]*(\d{1,6}))\W*")
_ONE_WORD = re.compile(r"\W*([^\W\d_]{1,30})\W*")


def as_name(line: int, text: str, page: Page) -> Name | None:
    """`Game 2` or `Player: Ann`."""
    named = _NAME_LINE.fullmatch(text)
    if not named or page.spellings.boxes_named(named[2] or ""):
        return None
    role = meanings_in("columns").get(squeeze(named[1]))
    if role not in ("player", "game"):
        return None
    return Name(line, role, named[2] or f"{named[1]} {named[3]}")


def as_label(line: int, text: str) -> list[Label]:
    """A lone word, unless it names a part of the card."""
    word = _ONE_WORD.fullmatch(text)
    return [Label(line, word[1])] if word and not is_word_of_a_sum(word[1]) else []


def in_a_markdown_heading(line: int, text: str, page: Page) -> Sequence[Name | Label]:
    """It looks like a comment, but `## Game 2` and `## Bob` still part two cards."""
    if not re.match("#+ ", text):
        return []
    name = as_name(line, text, page)
    return [name] if name else as_label(line, text)


def as_box_without_dice(line: int, text: str, page: Page) -> BoxEntry | None:
    """Among lines with dice, a box that is crossed out, or that has empty cells beside it."""
    label, *values = page.free.card_cells(re.sub("[,;|]", " ", text)) or [""]
    with suppress(Unreadable):
        box = box_named(label, page.spellings)
        if values and all(number_in(value) == SCRATCHED for value in values):
            page.record.columns[POINTS] = "points"
            return BoxEntry(line, Owner(), box, (), {POINTS: SCRATCHED}, box_leads=True)
        if not values and re.search("[,;|]", text) and not is_game_name(label):
            return BoxEntry(line, Owner(), box, (), {}, box_leads=True)
    return None


def as_text(
    line: int, text: str, cells: list[str] | None, why_no_turn: str, layout: Layout, page: Page
) -> Text:
    """Raises a `Mistake` if the row looks too much like a turn."""
    why = f"{why_no_turn} If this is no turn, start it with #."
    is_sum = any(map(page.spellings.sum_named, re.findall(r"[^\W\d_]+", text)))
    is_sum_of_a_card = is_sum and not layout.has_dice
    if (cells and _holds_a_turn(cells, layout, page)) or (
        not is_sum_of_a_card and page.free.may_be_turn(text, layout.has_dice)
    ):
        raise Mistake(line, why)
    for label in as_label(line, text):
        # To pass over a name would put two players' boxes on one card.
        why += f" If it is a player, write `Player: {label.word}`."
        return Text(line, why, may_head_a_section=not layout.has_dice)
    if layout.has_dice:
        return Text(line, why)
    if is_sum or not any(map(str.isdigit, text)):
        return Text(line, "")
    places = (column.at for card in layout.cards for column in card.numbers)
    return Text(line, why, has_points=bool(cells and any(is_value(cells[at]) for at in places)))


def _holds_a_turn(cells: list[str], layout: Layout, page: Page) -> bool:
    boxes = (cells[card.box] for card in layout.cards if card.box is not None)
    rolls = (cells[roll[0]] for card in layout.cards for roll in card.rolls)
    return (
        any(is_value(cells[at]) for at in layout.boxes)
        or any(box and page.spellings.resembles_a_box(box) for box in boxes)
        or any(roll[:1].isdigit() for roll in rolls)
    )
