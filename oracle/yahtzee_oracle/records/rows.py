"""The second stage ends: each row of a table becomes entries, by the table's layout."""

import re
from collections.abc import Iterator, Sequence

from yahtzee_oracle.game.steps import Dice
from yahtzee_oracle.records.cells import (
    SPACES,
    Row,
    comment_marks,
    is_comment,
    is_value,
    number_in,
    points_in,
    split,
    turn_number_in,
    whole_number,
)
from yahtzee_oracle.records.entries import BoxEntry, Entry, Owner, SumEntry, Text, box_named
from yahtzee_oracle.records.free_text import WORDY_REMARK, FreeTurn, has_dice, marked_number
from yahtzee_oracle.records.headings import Table, heading_of
from yahtzee_oracle.records.headless import HeadlessLines, as_card
from yahtzee_oracle.records.layout import POINTS, Card, Layout, Planner
from yahtzee_oracle.records.other_rows import (
    as_box_without_dice,
    as_label,
    as_name,
    as_text,
    in_a_markdown_heading,
)
from yahtzee_oracle.records.page import Page
from yahtzee_oracle.records.record import Mistake, Unreadable
from yahtzee_oracle.records.spellings import remarks_in, squeeze, words_in

_ROWS_SAMPLED = 200
_NOBODY = Owner()
# In place of headings, for the numbers on a line of sums.
_UNHEADED = (" ", "")


def entries_of(table: Table, page: Page) -> Iterator[Entry]:
    if not table.headings:
        table = as_card(table, page.free, page.spellings) or table
    return _Rows(table, page).entries()


class _Rows:
    def __init__(self, table: Table, page: Page) -> None:
        self._table, self._page, self._free = table, page, page.free
        self._width = len(table.headings)
        self._player = self._game = ""
        self._layout = Layout(table.headings)
        sample: list[list[str]] = []
        if table.headings:
            rows = [row for row in table.rows[:_ROWS_SAMPLED] if not is_comment(row.text)]
            sample = [cells for row in rows if (cells := self._sample_cells(row.text))]
            try:
                self._layout = Planner(table.headings, sample, page.spellings, page.dice).layout()
            except Unreadable as error:
                raise Mistake(table.line, str(error)) from None
        layout = self._layout
        self._values, self._unread = layout.values, layout.unread
        has_notes = len(layout.cards) == 1
        self._notes = [
            at for at in self._unread if has_notes and not any(is_value(row[at]) for row in sample)
        ]
        self._right_half: list[Entry] = []
        """It waits for the end of the left half."""
        self._highest: dict[int, int] = {}
        """Where each row is a card, the most points so far in each column."""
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
        for row in self._table.rows:
            text = self._without_comment(row) if "#" in row.text or "//" in row.text else row.text
            if not text:
                yield from in_a_markdown_heading(row.line, row.text, self._page)
                continue
            try:
                yield from self._row(row.line, text)
            except Unreadable as error:
                yield from self._rest_of_card()
                yield from as_label(row.line, text)
                yield self._no_turn(row.line, text, str(error))
        yield from self._rest_of_card()
        self._record_columns()

    def _rest_of_card(self) -> list[Entry]:
        rest, self._right_half = self._right_half, []
        return rest

    def _record_columns(self) -> None:
        record = self._page.record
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
        self._page.add_comment(row.line, row.text[len(kept) :])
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
                entries = self._from_cells(line, cells)
                is_marked = self._table.delimiter == SPACES and self._layout.turn is None
                return self._with_marked_number(line, text, entries) if is_marked else entries
            except Unreadable:
                # Spaces may have cut the row in the wrong places.
                if self._table.delimiter != SPACES or not self._layout.has_dice:
                    raise
        if self._layout.has_dice and len(self._layout.cards) < 2:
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

    def _with_marked_number(
        self, line: int, text: str, entries: Sequence[Entry]
    ) -> Sequence[Entry]:
        """Before a box, `Turn 3` gives the order of play, but `3.` may just number a list."""
        turn, rest = marked_number(text)
        mark = text.removesuffix(rest)
        if turn is not None and any(map(str.isalpha, mark)):
            return [e._replace(turn=turn) if isinstance(e, BoxEntry) else e for e in entries]
        self._page.add_comment(line, mark)
        return entries

    def _from_cells(self, line: int, cells: list[str]) -> Sequence[Entry]:
        layout, spellings = self._layout, self._page.spellings
        if layout.boxes:
            return self._whole_card(line, cells)
        entries: list[Entry] = []
        for card in layout.cards:
            written = "" if card.box is None else cells[card.box]
            boxes = spellings.boxes_named(written)
            found = [] if boxes else self._sums(line, cells, card)
            if not found and (len(layout.cards) == 1 or any(cells[at] for at in card.columns)):
                found = [self._box_entry(line, cells, card, written)]
                self._note_remarks(line, written)
            if card.is_right_half:
                self._right_half += found
                continue
            if self._right_half and spellings.boxes[0] in boxes and card is layout.cards[0]:
                entries += self._rest_of_card()
            entries += found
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
            what = "total" if reading == "total" else f"entry under `{layout.name_of(at)}`"
            if (number := (number_in if rolls else points_in)(cell, what)) is not None:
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
            may_number_a_list=layout.may_number_a_list,
        )

    def _sums(self, line: int, cells: list[str], card: Card) -> list[Entry]:
        """A label such as `Total` may stand in any column that is read, or in the first.

        On a card without dice, a row that has no box may have it anywhere.
        """
        layout, named = self._layout, self._page.spellings.sum_named
        shared = [] if card.is_right_half else [0, *layout.players, *layout.games, layout.turn or 0]
        is_bare = not (layout.has_dice or cells[card.box or 0])
        places = [*sorted(card.columns), *shared, *(self._unread if is_bare else ())]
        label = next((cells[at] for at in places if named(cells[at])), "")
        if not label or any(
            self._page.dice.fills(cells[roll[0]]) for roll in card.rolls if self._page.dice.are_many
        ):
            return []
        self._note_remarks(line, label)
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
        if min(layout.boxes) > 0 and self._sums_up_the_games(cells):
            return [Text(line, "")]
        if not any(is_value(cells[at]) for at in layout.boxes) and not self._is_pictured(cells):
            raise Unreadable("No box on this row holds points.")
        owner = self._owner(cells, Owner(place=line))
        entries: list[Entry] = []
        for at, box in layout.boxes.items():
            roll, cell = self._page.dice.beside_number(cells[at])
            points = (number_in if roll else points_in)(cell, f"entry under `{layout.name_of(at)}`")
            self._highest[at] = max(self._highest.get(at, 0), points or 0)
            numbers = {} if points is None else {POINTS: points}
            entries.append(
                BoxEntry(line, owner, box, (roll,) if roll else (), numbers, box_leads=True)
            )
        for at, kind in layout.sums.items():
            if cells[at]:
                row = SumEntry(line, owner, layout.name_of(at), kind, {})
                entries += _with_numbers(row, {POINTS: cells[at]})
        return entries

    def _sums_up_the_games(self, cells: list[str]) -> bool:
        """As their total, their average or their highest points. `Max` may also be a player."""
        if squeeze(cells[0]) in words_in("maxima") and self._highest:
            return all(whole_number(cells[at]) == str(n) for at, n in self._highest.items())
        return heading_of(cells[0]).role in ("total", "other")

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
        layout, page = self._layout, self._page
        return (
            as_name(line, text, page)
            or self._free_sum(line, text)
            or (as_box_without_dice(line, text, page) if layout.has_dice else None)
            or as_text(line, text, self._cells(text), why, layout, page)
        )

    def _free_sum(self, line: int, text: str) -> Entry | None:
        """A sum whose row does not line up with the columns."""
        layout = self._layout
        if len(layout.cards) > 1 or not (found := self._free.sum(text)):
            return None
        label, kind, numbers = found
        if len(numbers) > 1 and kind != "total":
            return Text(line, "")  # Either may be the sum, as in `Bonus 63 35`.
        self._note_remarks(line, " ".join(WORDY_REMARK.findall(text)))
        owner = self._owner([""] * self._width, layout.cards[0].owner if layout.cards else _NOBODY)
        by_column = dict(zip(_UNHEADED[-len(numbers) :], numbers, strict=False))
        return SumEntry(line, owner, label, kind, by_column, bool(layout.players or layout.games))

    def _note_remarks(self, line: int, label: str) -> None:
        """The 3 of `Ones (3)` is not read."""
        if remarks := remarks_in(label):
            self._page.add_comment(line, " ".join(remarks))


def _with_numbers(row: SumEntry, cells: dict[str, str]) -> list[Entry]:
    """`X` may as well count a bonus as cross it out, so only a dash is read as 0."""
    read = {name: cell for name, cell in cells.items() if is_value(cell) and not cell.isalpha()}
    numbers = {name: number_in(cell) or 0 for name, cell in read.items()}
    unread: list[Entry] = [Text(row.line, "")] if sum(map(bool, cells.values())) > len(read) else []
    return [row._replace(label=row.label.strip(" *_`:"), numbers=numbers), *unread]
