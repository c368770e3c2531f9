"""The second stage ends: each row of a table becomes entries, by the table's layout.

A row is passed over only if it could not be a mistyped turn.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from yahtzee_oracle.game.steps import Dice
from yahtzee_oracle.records.cells import (
    SPACES,
    DiceReader,
    Row,
    comment_marks,
    is_comment,
    is_value,
    number_in,
    split,
    turn_number_in,
    whole_number,
)
from yahtzee_oracle.records.entries import BoxEntry, Entry, Name, Owner, SumEntry, Text, box_named
from yahtzee_oracle.records.free_text import FreeText, FreeTurn, has_dice
from yahtzee_oracle.records.headings import Table, heading_of
from yahtzee_oracle.records.headless import HeadlessLines, as_card
from yahtzee_oracle.records.layout import POINTS, Card, Layout, Planner
from yahtzee_oracle.records.record import SCRATCHED, Aside, Mistake, Record, Unreadable
from yahtzee_oracle.records.spellings import Spellings, is_game_name, meanings_in, squeeze

_ROWS_SAMPLED = 200
_NAME_LINE = re.compile(r"\W*([^\W\d]+)(?:\s*:\s*([^\W_][\w .'-]{0,30}?)|[\s#]*(\d{1,6}))\W*")
_NOBODY = Owner()
# In place of headings, for the numbers on a line of sums.
_UNHEADED = (" ", "")


class Page(NamedTuple):
    """A text file or a worksheet, and what is needed to read it."""

    worksheet: str
    spellings: Spellings
    dice: DiceReader
    free: FreeText
    record: Record


def entries_of(table: Table, page: Page) -> Iterator[Entry]:
    if not table.headings:
        table = as_card(table, page.free, page.spellings) or table
    return _Rows(table, page).entries()


class _Rows:
    def __init__(self, table: Table, page: Page) -> None:
        self._table, self._page, self._free = table, page, page.free
        self._width = len(table.headings)
        self._player = self._game = ""
        self._layout = layout = Layout(table.headings)
        sample: list[list[str]] = []
        if table.headings:
            rows = [row for row in table.rows[:_ROWS_SAMPLED] if not is_comment(row.text)]
            sample = [cells for row in rows if (cells := self._sample_cells(row.text))]
            self._layout = layout = Planner(
                table.headings, sample, page.spellings, page.dice
            ).layout()
        self._values, self._unread = layout.values, layout.unread
        self._notes = [
            at for at in self._unread if not any(is_value(row[at]) for row in sample)
        ] * (len(layout.cards) == 1)
        self._has_dice = not table.headings or any(card.rolls for card in layout.cards)
        self._kept_before = any(self._keeps_before(card) for card in layout.cards)
        self._headless = None if table.headings else HeadlessLines(table.rows, page.free)

    def _sample_cells(self, text: str) -> list[str] | None:
        """A row of sums says little about what the columns hold."""
        cells = self._cells(text)
        return None if not cells or any(map(self._page.spellings.sum_named, cells)) else cells

    def _keeps_before(self, card: Card) -> bool:
        """With a row for each throw, a log that keeps nothing on first throws looks back."""
        if not card.kept or len(card.rolls) > 1 or card.throw is None:
            return False
        rows = filter(None, (self._cells(row.text) for row in self._table.rows[:_ROWS_SAMPLED]))
        first = [
            cells for cells in rows if whole_number(cells[card.throw]) == str(card.first_throw)
        ]
        return bool(first) and not any(
            re.search("[1-9th]", cells[at], re.I) for cells in first for at in card.kept[0]
        )

    def entries(self) -> Iterator[Entry]:
        record = self._page.record
        for row in self._table.rows:
            text = self._without_comment(row) if "#" in row.text or "//" in row.text else row.text
            if not text:
                continue
            try:
                yield from self._row(row.line, text)
            except Unreadable as error:
                yield self._no_turn(row.line, text, str(error))
        for card in self._layout.cards:
            record.columns |= {column.name: column.reading for column in card.numbers}
        if self._layout.boxes:
            record.columns[POINTS] = "points"
        record.columns |= dict.fromkeys(self._headless.columns if self._headless else ())
        named = [at for at in self._unread if self._table.headings[at].text or self._is_used(at)]
        names = map(self._layout.name_of, named)
        record.unread_columns += [name for name in names if name not in record.unread_columns]

    def _is_used(self, at: int) -> bool:
        rows = (self._cells(row.text) for row in self._table.rows)
        return any(cells and cells[at] for cells in rows)

    def _without_comment(self, row: Row) -> str:
        kept = "" if is_comment(row.text) else row.text
        for at in comment_marks(kept):
            if self._comment_starts(kept[:at], kept[at:]):
                kept = kept[:at]
                break
        if any(map(str.isdigit, row.text[len(kept) :])):
            comment = Aside(row.line, row.text[len(kept) :].strip(), self._page.worksheet)
            self._page.record.comments.append(comment)
        return kept

    def _comment_starts(self, before: str, rest: str) -> bool:
        """Not in a cell of notes or names, and not while the dice are still to come."""
        delimiter = self._table.delimiter
        if delimiter != SPACES and delimiter in before + rest:
            column = len(split(before, delimiter)) - 1
            return column in self._values or column >= self._width - 1
        return has_dice(before, self._page.dice.count) or not has_dice(rest, least=3)

    def _cells(self, text: str) -> list[str] | None:
        """None if the row does not line up with the headings."""
        if not self._width:
            return None
        cells = split(text, self._table.delimiter)
        if self._table.delimiter == SPACES:
            choices = (cells, self._free.card_cells(text), text.split())
            return next((each for each in choices if each and len(each) == self._width), None)
        if len(cells) < 2 or any(cells[self._width :]):
            return None
        return cells + [""] * (self._width - len(cells))

    def _row(self, line: int, text: str) -> Sequence[Entry]:
        if cells := self._cells(text):
            try:
                return self._from_cells(line, cells)
            except Unreadable:
                # Spaces may have cut the row in the wrong places.
                if self._table.delimiter != SPACES or not self._has_dice:
                    raise
        if self._has_dice and len(self._layout.cards) < 2:
            return [self._from_free_text(line, text)]
        label, *values = self._free.card_cells(text) or [text]
        if not values and len(boxes := self._page.spellings.boxes_named(label)) == 1:
            return [BoxEntry(line, card.owner, boxes[0], (), {}) for card in self._layout.cards]
        if self._table.delimiter == SPACES and not values:
            box_named(re.sub(r"(\s+[\d.-]+)+\s*$", "", text), self._page.spellings)
        raise Unreadable(
            f"This row does not line up with the {self._width} columns of the others. Put commas "
            "between the cells, so that an empty one shows."
        )

    def _from_cells(self, line: int, cells: list[str]) -> Sequence[Entry]:
        layout = self._layout
        if layout.boxes:
            return self._whole_card(line, cells)
        entries: list[Entry] = []
        for card in layout.cards:
            written = "" if card.box is None else cells[card.box]
            if not self._page.spellings.boxes_named(written) and (
                sums := self._sums(line, cells, card)
            ):
                entries += sums
            elif len(layout.cards) == 1 or any(cells[at] for at in card.columns):
                entries.append(self._box_entry(line, cells, card, written))
        return entries

    def _owner(self, cells: list[str], own: Owner, label: str = "") -> Owner:
        """A name that is left out is the one above, as under a merged cell."""
        layout = self._layout
        if not (layout.players or layout.games):
            return own
        player, game = (
            " ".join([cells[at] for at in columns if cells[at] not in ("", label)])
            for columns in (layout.players, layout.games)
        )
        self._player, self._game = player or self._player, game or self._game
        return Owner(own.player or self._player, own.game or self._game, own.place)

    def _box_entry(self, line: int, cells: list[str], card: Card, written: str) -> BoxEntry:
        dice, layout = self._page.dice, self._layout
        is_throw = not written and (card.throw is not None or card.kept or layout.turn is not None)
        box = None if is_throw else box_named(written, self._page.spellings)
        rolls: list[Dice] = []
        for columns in card.rolls:
            # After a hold, a log may list only the dice that were thrown.
            if roll := dice.in_cells(tuple([cells[at] for at in columns]), not card.kept):
                rolls.append(roll)
        if card.ends_with_scored_dice and rolls[1:] and sorted(rolls[-1]) == sorted(rolls[-2]):
            rolls.pop()
        numbers = {}
        for at, name, reading in card.numbers:
            cell = cells[at]
            if not card.rolls and not cell.isdigit():
                roll, cell = dice.beside_number(cell)
                rolls = [roll] if roll else rolls
            if (
                number := number_in(
                    cell, "total" if reading == "total" else f"entry under `{layout.name_of(at)}`"
                )
            ) is not None:
                numbers[name] = number
        for reading, names in card.twins:
            if len({numbers[name] for name in names if name in numbers}) > 1:
                raise Unreadable(f"Two columns give the {reading}. Keep one, or rename the other.")
        if box is None and not rolls:
            box_named(written, self._page.spellings)
        turn = None if layout.turn is None else turn_number_in(cells[layout.turn])
        throw = None if card.throw is None else turn_number_in(cells[card.throw], "throw")
        kept = tuple([" ".join(cells[at] for at in columns) for columns in card.kept])
        return BoxEntry(
            line,
            self._owner(cells, card.owner),
            box,
            tuple(rolls),
            numbers,
            turn,
            None if throw is None else throw + 1 - card.first_throw,
            () if self._kept_before else kept,
            kept[0] if self._kept_before else None,
            box_leads=not card.rolls or (card.box or 0) < card.rolls[0][0],
        )

    def _sums(self, line: int, cells: list[str], card: Card) -> list[Entry]:
        """A label such as `Total` may stand in any column that is read, or in the first."""
        layout, named = self._layout, self._page.spellings.sum_named
        places = sorted({0, *card.columns, *layout.players, *layout.games, layout.turn or 0})
        label = next((cells[at] for at in places if named(cells[at])), "")
        if not label or any(
            self._page.dice.fills(cells[roll[0]]) for roll in card.rolls if self._page.dice.are_many
        ):
            return []
        columns = {column.at: column.name for column in card.numbers}
        # The number may stand in a column for text, but under `Seconds` it adds up seconds.
        spare = [
            at for at in (*card.columns, *self._notes) if at not in columns and is_value(cells[at])
        ]
        if spare and not any(cells[at] for at in columns):
            columns = {spare.pop(): ""}
        names = [cells[at] not in ("", label) for at in (*layout.players, *layout.games)]
        owner = self._owner(cells, card.owner, label)
        row = SumEntry(line, owner, label, named(label) or "", {}, bool(names) and not any(names))
        entries = _with_numbers(row, {name: cells[at] for at, name in columns.items()})
        return [*entries, Text(line, "")] if set(spare) & set(card.columns) else entries

    def _whole_card(self, line: int, cells: list[str]) -> Sequence[Entry]:
        layout = self._layout
        if min(layout.boxes) > 0 and heading_of(cells[0]).role in ("total", "other"):
            return [Text(line, "")]  # The total or the average of the games above.
        if not any(is_value(cells[at]) for at in layout.boxes) and not self._is_pictured(cells):
            raise Unreadable("No box on this row holds points.")
        owner = self._owner(cells, Owner(place=line))
        entries: list[Entry] = []
        for at, box in layout.boxes.items():
            roll, cell = self._page.dice.beside_number(cells[at])
            points = number_in(cell, f"entry under `{layout.name_of(at)}`")
            numbers = {} if points is None else {POINTS: points}
            entries.append(
                BoxEntry(line, owner, box, (roll,) if roll else (), numbers, box_leads=True)
            )
        for at, kind in layout.sums.items():
            if cells[at]:
                row = SumEntry(line, owner, layout.name_of(at), kind, {})
                entries += _with_numbers(row, {POINTS: cells[at]})
        return entries

    def _is_pictured(self, cells: list[str]) -> bool:
        return any(self._page.dice.beside_number(cells[at])[0] for at in self._layout.boxes)

    def _from_free_text(self, line: int, text: str) -> BoxEntry:
        if self._headless:
            return self._entry(line, _NOBODY, *self._headless.turn(text))
        layout, [card] = self._layout, self._layout.cards
        names = {*layout.players, *layout.games}
        leading = next(at for at in range(self._width) if at not in names)
        *cells, rest = (
            re.split(rf"[\s{self._table.delimiter}]+", text.strip(), maxsplit=leading)
            if leading
            else [text]
        )
        if len(cells) < len(names):
            raise Unreadable(
                "This row does not line up with the header. Put commas between its cells."
            )
        turn = self._free.turn(rest, numbered=layout.turn == leading)
        if len(turn.rolls) > len(card.rolls):
            raise Unreadable(self._free.several_rolls)
        columns = {column.at: column.name for column in card.numbers}
        if len(turn.numbers) > len(columns) and self._table.delimiter == SPACES:
            columns = {at: columns.get(at, "") for at in sorted([*columns, *self._unread])}
        if not columns and turn.numbers:
            columns = {0: HeadlessLines.column(0, 1)}
            self._page.record.columns.setdefault(columns[0], None)
        numbers = turn.by_column(list(columns.values()))
        numbers.pop("", None)
        return self._entry(line, self._owner(cells, _NOBODY), turn, numbers)

    @staticmethod
    def _entry(line: int, owner: Owner, turn: FreeTurn, numbers: dict[str, int]) -> BoxEntry:
        return BoxEntry(
            line, owner, turn.box, turn.rolls, numbers, turn.turn, box_leads=turn.box_leads
        )

    def _no_turn(self, line: int, text: str, why: str) -> Entry:
        if (named := _NAME_LINE.fullmatch(text)) and not self._page.spellings.boxes_named(
            named[2] or ""
        ):
            role = meanings_in("columns").get(squeeze(named[1]))
            if role in ("player", "game"):
                return Name(line, role, named[2] or f"{named[1]} {named[3]}")
        if len(self._layout.cards) < 2 and (found := self._free.sum(text)):
            label, kind, numbers = found
            if len(numbers) > 1 and kind != "total":
                return Text(line, "")  # Either may be the sum, as in `Bonus 63 35`.
            cards, has_names = self._layout.cards, bool(self._layout.players or self._layout.games)
            owner = self._owner([""] * self._width, cards[0].owner if cards else _NOBODY)
            return SumEntry(
                line,
                owner,
                label,
                kind,
                dict(zip(_UNHEADED[-len(numbers) :], numbers, strict=False)),
                has_names,
            )
        if self._has_dice and (entry := self._without_dice(line, text)):
            return entry
        why += " If this is no turn, start it with #."
        if self._may_be_turn(text):
            raise Mistake(line, why)
        is_label = not any(map(str.isdigit, text)) or self._speaks_of_a_sum(text)
        if is_label and not self._has_dice:
            return Text(line, "")
        cells = self._cells(text)
        places = (column.at for card in self._layout.cards for column in card.numbers)
        return Text(
            line,
            why,
            bool(cells and not self._has_dice and any(is_value(cells[at]) for at in places)),
        )

    def _without_dice(self, line: int, text: str) -> BoxEntry | None:
        """Among lines with dice, a box that is crossed out, or that has empty cells beside it."""
        label, *values = self._free.card_cells(re.sub("[,;|]", " ", text)) or [""]
        with suppress(Unreadable):
            box = box_named(label, self._page.spellings)
            if values and all(number_in(value) == SCRATCHED for value in values):
                self._page.record.columns[POINTS] = "points"
                return BoxEntry(line, _NOBODY, box, (), {POINTS: SCRATCHED}, box_leads=True)
            if not values and re.search("[,;|]", text) and not is_game_name(label):
                return BoxEntry(line, _NOBODY, box, (), {}, box_leads=True)
        return None

    def _may_be_turn(self, text: str) -> bool:
        cells = self._cells(text)
        if cells and any(is_value(cells[at]) for at in self._layout.boxes):
            return True
        for card in self._layout.cards if cells else ():
            assert cells
            box = "" if card.box is None else cells[card.box]
            if box and self._page.spellings.resembles_a_box(box):
                return True
            if any(cells[roll[0]][:1].isdigit() for roll in card.rolls):
                return True
        is_sum = not self._has_dice and self._speaks_of_a_sum(text)
        return not is_sum and self._free.may_be_turn(text, self._has_dice)

    def _speaks_of_a_sum(self, text: str) -> bool:
        return any(map(self._page.spellings.sum_named, re.findall(r"[^\W\d_]+", text)))


def _with_numbers(row: SumEntry, cells: dict[str, str]) -> list[Entry]:
    """`X` may as well count a bonus as cross it out, so only a dash is read as 0."""
    read = {name: cell for name, cell in cells.items() if is_value(cell) and not cell.isalpha()}
    numbers = {name: number_in(cell) or 0 for name, cell in read.items()}
    unread: list[Entry] = [Text(row.line, "")] if sum(map(bool, cells.values())) > len(read) else []
    return [row._replace(label=row.label.strip(" *_`:"), numbers=numbers), *unread]
