"""The third stage: entries into games, one for each player.

A new game starts after a full card, a total, a repeated header, or a new game or player. Anywhere
else, a box that comes again is a fault of the game.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from yahtzee_oracle.game.steps import Enter, Roll
from yahtzee_oracle.records import limits
from yahtzee_oracle.records.cells import is_comment, whole_number
from yahtzee_oracle.records.entries import (
    BoxEntry,
    Entry,
    Header,
    Label,
    Name,
    Owner,
    SumEntry,
    Text,
)
from yahtzee_oracle.records.layout import UPPER_BOXES
from yahtzee_oracle.records.page import Page
from yahtzee_oracle.records.record import Aside, Game, Mistake, OnTable, Sum, Turn
from yahtzee_oracle.records.spellings import tidy
from yahtzee_oracle.records.throws import throws_of


@dataclass
class _Open:
    """A game that may get more entries."""

    game: Game
    last_line: int
    boxes: dict[str, None] = field(default_factory=dict)
    """Those listed so far, filled or not."""
    boxes_above: set[str] = field(default_factory=set)
    """Those of the game that this may continue."""
    turn_rows: list[BoxEntry] = field(default_factory=list)
    turn_due: int | None = None
    is_closed: bool = False
    boxes_lead: bool = True
    may_be_a_list: bool = False


class GameBuilder:
    def __init__(self, page: Page, lines: Sequence[str]) -> None:
        self._page, self._lines = page, lines
        self._upper_boxes = list(page.spellings.boxes[:UPPER_BOXES])
        self._open: dict[Owner, _Open] = {}
        self._all: list[_Open] = []
        self._names = {"player": "", "game": ""}
        self._text: Text | None = None
        self._header_line = self._label_line = 0
        self._last_owner = Owner()
        self._last_turn: int | None = None
        self._unread: set[int] = set()
        self._spellings: dict[str, str] = {}
        self._usual = cache(self._spelling)
        self._since_a_total: set[Owner] = set()

    def games(self, entries: Iterable[Entry]) -> list[Game]:
        for entry in entries:
            match entry:
                case BoxEntry():
                    self._add_box(entry)
                case SumEntry():
                    self._add_sum(entry)
                case Header(line):
                    self._header_line, self._text = line, None
                case Name(line, role, value):
                    self._names[role], self._text = value, None
                    if not is_comment(self._lines[line - 1]):
                        self._unread.add(line)
                case Label(line):
                    self._label_line = line
                case Text(line, why, has_points):
                    if has_points and not self._is_between_games():
                        raise Mistake(line, why)
                    self._text = entry if why else self._text
                    self._unread.add(line)
        games = list(map(self._finished, self._all))
        # Of a card that was left blank, only sums other than 0 are worth a mention.
        continued = {game.continues for game in games}
        blank = {game for game in games if not (game.turns or game.continues or game in continued)}
        self._unread.update(s.line for game in blank for s in game.sums if any(s.numbers.values()))
        games = [game for game in games if game not in blank]
        record, unread = self._page.record, self._unread
        record.unread_lines += map(self._aside, sorted(unread))
        finals = {
            game.sums[-1].line for game in games if game.sums and game.sums[-1].kind == "total"
        }
        sums = {each.line for game in games for each in game.sums} - finals - unread
        turns = {turn.line for game in games for turn in game.turns} if sums else set()
        record.sum_lines += map(self._aside, sorted(sums - turns))
        return games

    def _is_between_games(self) -> bool:
        last = self._open.get(self._named(self._last_owner))
        return bool(last and (last.is_closed or self._lists_every_box(last)))

    def _lists_every_box(self, current: _Open) -> bool:
        return len(current.boxes) + len(current.boxes_above) >= len(self._page.spellings.boxes)

    def _aside(self, line: int) -> Aside:
        return Aside(line, self._lines[line - 1].strip(), self._page.worksheet)

    def _named(self, owner: Owner) -> Owner:
        """`Ann` and `ann` are one player, who goes by the first spelling."""
        names = owner.player or self._names["player"], owner.game or self._names["game"]
        return (
            Owner(self._usual(names[0]), self._usual(names[1]), owner.place)
            if any(names)
            else owner
        )

    def _spelling(self, name: str) -> str:
        name = whole_number(name) or name
        return self._spellings.setdefault(tidy(name).strip(" ."), name)

    def _add_sum(self, entry: SumEntry) -> None:
        current = self._open.get(self._named(entry.owner))
        # Below several players' turns, a sum that names nobody is none of theirs.
        if not current or (entry.names_nobody and len(self._since_a_total) > 1):
            self._unread.add(entry.line)
            return
        self._end_turn(current)
        game = current.game
        if entry.kind == "total":
            game.demote_totals()
            current.is_closed = True
            self._since_a_total.clear()
        if entry.numbers:
            game.sums.append(
                Sum(entry.line, entry.label, entry.kind, entry.numbers, len(game.turns))
            )
        elif len(self._open) == 1:
            self._unread.add(entry.line)

    def _add_box(self, entry: BoxEntry) -> None:
        owner = self._named(entry.owner)
        current = self._open.get(owner)
        if current and current.turn_rows and _goes_on(current.turn_rows[-1], entry):
            current.turn_rows.append(entry)
            return
        if current and current.turn_rows:
            self._end_turn(current)
        if current is None or self._is_full(current, entry):
            current = self._start(owner, entry)
        elif current.is_closed or current.last_line < self._header_line:
            current = self._after_a_break(current, owner, entry)
        elif self._text and self._text.line > current.last_line:
            is_between_sections = list(current.boxes) == self._upper_boxes
            if not (self._text.may_head_a_section and is_between_sections):
                raise Mistake(self._text.line, self._text.why_no_turn)
        self._last_owner, current.last_line = entry.owner, entry.line
        self._since_a_total.add(owner._replace(place=0) if owner.place else owner)
        current.turn_rows.append(entry)
        if entry.box and entry.throw is None:
            self._end_turn(current)

    def _is_full(self, current: _Open, entry: BoxEntry) -> bool:
        """While a column still names the same game, that game goes on."""
        owner = entry.owner
        is_named = owner.game and not owner.place and owner.game == self._last_owner.game
        return self._lists_every_box(current) and not is_named

    def _start(self, owner: Owner, entry: BoxEntry) -> _Open:
        if len(self._all) + len(self._page.record.games) == limits.MOST_GAMES:
            raise Mistake(
                entry.line, f"This is game {limits.MOST_GAMES + 1:,}. Split the file into several."
            )
        game = Game(owner.player, owner.game, self._page.worksheet, self._header_line)
        self._open[owner] = current = _Open(game, entry.line)
        self._all.append(current)
        return current

    def _after_a_break(self, above: _Open, owner: Owner, entry: BoxEntry) -> _Open:
        """A total or a header may also stand within a game, as below the upper boxes."""
        if entry.turn is not None and entry.turn == above.turn_due:
            above.game.demote_totals()
            above.is_closed = False
            return above
        current = self._start(owner, entry)
        is_labelled = self._label_line > above.last_line and list(above.boxes) != self._upper_boxes
        if (entry.turn is None or above.turn_due is None) and not is_labelled:
            current.game.continues = above.game
            current.boxes_above = {*above.boxes_above, *above.boxes}
        return current

    def _end_turn(self, current: _Open, is_last: bool = False) -> None:
        rows, game = current.turn_rows, current.game
        if not rows:
            return
        current.turn_rows = []
        last = rows[-1]
        is_simple = len(rows) == 1 and len(last.rolls) < 2 and last.throw is None and not last.kept
        throws = () if is_simple else tuple(throws_of(rows, self._page.dice))
        self._unread.update(row.line for row in rows[:-1] if any(row.numbers.values()))
        if last.box is None:
            if not is_last or not throws or last.numbers:
                raise Mistake(last.line, "The box is missing. Name it on the turn's last row.")
            nothing = (False,) * len(throws[0].dice)
            game.turns += [Turn(line, Roll(held or nothing, dice)) for line, dice, held in throws]
            game.on_table = OnTable(throws[-1].dice, len(throws))
            return
        if last.box in current.boxes_above:
            game.continues, current.boxes_above = None, set()
        current.boxes[last.box] = None
        current.boxes_lead &= last.box_leads
        dice = throws[-1].dice if throws else last.rolls[0] if last.rolls else ()
        if dice or last.numbers:
            self._count(current, rows[0])
            game.turns.append(Turn(last.line, Enter(dice, last.box), last.numbers, throws))

    def _count(self, current: _Open, row: BoxEntry) -> None:
        """Turns are numbered within each game, or down the whole sheet."""
        due, number = current.turn_due, row.turn
        if number is not None:
            turns = len(current.game.turns)
            first = (0, 1) if turns == 0 else (turns + 1,)
            down_the_sheet = self._last_turn is not None and number == self._last_turn + 1
            if number not in (first if due is None else (due,)) and not down_the_sheet:
                raise Mistake(
                    row.line,
                    f"This turn is numbered {number}, where {due or turns + 1} is due. "
                    "Give every turn once, in the order of play.",
                )
            current.game.is_numbered = True
            current.may_be_a_list = row.may_number_a_list
            self._last_turn = due = number
        current.turn_due = None if due is None else due + 1

    def _finished(self, current: _Open) -> Game:
        self._end_turn(current, is_last=True)
        game = current.game
        upper = self._upper_boxes
        game.is_in_card_order = current.boxes_lead and list(current.boxes)[: len(upper)] == upper
        game.is_numbered &= not (current.may_be_a_list and game.is_in_card_order)
        return game


def _goes_on(row: BoxEntry, then: BoxEntry) -> bool:
    """Whether two rows are of one turn. A log may name the box on each of them."""
    if None not in (row.turn, then.turn) and row.turn != then.turn:
        return False
    if row.throw is None or then.throw is None:
        return row.box is None
    if row.box is None:
        return then.throw > row.throw or (then.throw == row.throw and then.box is not None)
    return then.throw > row.throw and then.box == row.box
