"""Which column of a table holds what, and for whom. Where headings do not say, the cells do."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, groupby
from typing import NamedTuple

from yahtzee_oracle.records.cells import (
    DATE,
    FAILED_FORMULA,
    NEGATIVE,
    DiceReader,
    is_value,
    whole_number,
)
from yahtzee_oracle.records.entries import Owner, box_named
from yahtzee_oracle.records.headings import FEWEST_BOX_HEADINGS, NUMBER_ROLES, Heading, heading_of
from yahtzee_oracle.records.record import Reading, Unreadable
from yahtzee_oracle.records.spellings import Spellings, squeeze, words_in

POINTS = "Points"
"""The heading that stands in for a player's name, above that player's points."""
UPPER_BOXES = 6
"""A printed card lists so many boxes first, and then leaves a gap."""
_CLEAR: dict[str | None, Reading] = {"points": "points", "total": "total", "final": "final"}


class NumberColumn(NamedTuple):
    at: int
    name: str
    reading: Reading | None


@dataclass
class Card:
    """The columns that make one card's entries. A table may have several cards side by side."""

    owner: Owner = field(default_factory=Owner)
    box: int | None = None
    rolls: list[list[int]] = field(default_factory=list)
    """For each throw, its one column or its column for each die."""
    kept: list[list[int]] = field(default_factory=list)
    numbers: list[NumberColumn] = field(default_factory=list)
    throw: int | None = None
    first_throw: int = 1
    """The number that the sheet gives a turn's first throw."""
    ends_with_scored_dice: bool = False
    """Whether the last roll is under a heading such as `Final dice`, and may repeat a throw."""
    is_right_half: bool = False
    """Whether it goes on from the card to its left."""

    @cached_property
    def twins(self) -> list[tuple[Reading, list[str]]]:
        """Columns whose clear headings say the same."""
        alike = {r: [c.name for c in self.numbers if c.reading == r] for r in _CLEAR.values()}
        return [(reading, names) for reading, names in alike.items() if len(names) > 1]

    @cached_property
    def columns(self) -> list[int]:
        alone = [at for at in (self.box, self.throw) if at is not None]
        return [*alone, *chain(*self.rolls, *self.kept), *(column.at for column in self.numbers)]


@dataclass
class Layout:
    headings: Sequence[Heading]
    cards: list[Card] = field(default_factory=list)
    players: list[int] = field(default_factory=list)
    games: list[int] = field(default_factory=list)
    turn: int | None = None
    boxes: dict[int, str] = field(default_factory=dict)
    """Where each row is a whole card: the box or, in `sums`, the sum that each column holds."""
    sums: dict[int, str] = field(default_factory=dict)

    @cached_property
    def has_dice(self) -> bool:
        return not self.headings or any(card.rolls for card in self.cards)

    @cached_property
    def may_number_a_list(self) -> bool:
        return self.turn is not None and squeeze(self.name_of(self.turn)) in words_in(
            "list_numbers"
        )

    @property
    def values(self) -> set[int]:
        """The columns that hold boxes, dice and points, as opposed to names."""
        return {*self.boxes, *self.sums, *(at for card in self.cards for at in card.columns)}

    @property
    def unread(self) -> list[int]:
        read = {*self.values, *self.players, *self.games, self.turn}
        return [at for at in range(len(self.headings)) if at not in read]

    def name_of(self, at: int) -> str:
        return self.headings[at].text or f"column {at + 1}"


class Planner:
    def __init__(
        self,
        headings: Sequence[Heading],
        sample: Sequence[Sequence[str]],
        spellings: Spellings,
        dice: DiceReader,
    ) -> None:
        self._headings, self._spellings, self._dice = list(headings), spellings, dice
        self._sample = sample
        self._all = range(len(headings))

    def layout(self) -> Layout:
        boxes = {at: box for at in self._all if (box := self._box_heading(at))}
        if len(boxes) >= FEWEST_BOX_HEADINGS and not self._headed("box"):
            return self._card_a_row(boxes)
        self._spread_merged_headings()
        for at, heading in enumerate(self._headings):
            # `Upper total` and `Bonus points` are clear, and are none of a turn's three numbers.
            if self._spellings.sum_named(heading.text) not in (None, "total"):
                self._headings[at] = Heading(heading.text, "other")
        layout = self._shared_columns()
        layout.cards = (
            self._halves()
            or self._repeated_cards()
            or self._grouped_cards()
            or self._owned_cards()
            or self._cards_in(self._all, self._box_column())
        )
        taken = layout.values
        layout.players = [at for at in layout.players if at not in taken]
        layout.games = [at for at in layout.games if at not in taken]
        layout.turn = None if layout.turn in taken else layout.turn
        return layout

    def _box_heading(self, at: int) -> str | None:
        return next(iter(self._spellings.boxes_named(self._headings[at].text)), None)

    def _with_role(self, columns: Sequence[int], *roles: str | None) -> list[int]:
        return [at for at in columns if self._headings[at].role in roles]

    def _headed(self, *roles: str) -> list[int]:
        """A heading that has words left over, as `Game date` has, does not count."""
        return [at for at in self._with_role(self._all, *roles) if not self._headings[at].owner]

    def _cells(self, at: int) -> list[str]:
        return [row[at] for row in self._sample if at < len(row) and row[at]]

    def _mostly(self, at: int, test: Callable[[str], object]) -> bool:
        cells = self._cells(at)
        return sum(bool(test(cell)) for cell in cells) > len(cells) / 2

    def _shared_columns(self) -> Layout:
        turn = next(iter(self._headed("turn")), None)
        players, games = self._headed("player"), self._headed("game")
        return Layout(self._headings, players=players, games=games, turn=turn)

    def _card_a_row(self, boxes: dict[int, str]) -> Layout:
        layout = self._shared_columns()
        layout.boxes, layout.turn = boxes, None
        others = {at: self._headings[at].text for at in self._all if at not in boxes}
        kinds = {at: self._spellings.sum_named(text) for at, text in others.items()}
        layout.sums = {at: kind for at, kind in kinds.items() if kind}
        # Beside a plain total, a column such as `High score` is about something else.
        if "total" not in layout.sums.values():
            vague = dict.fromkeys(self._with_role([*others], *NUMBER_ROLES), "total")
            layout.sums = dict(sorted((vague | layout.sums).items()))
        for at in layout.unread:
            # To leave a mistyped box unread, or one of another game, would make the total wrong.
            text, spellings = others[at], self._spellings
            is_missing = spellings.nearest_box(text) not in (None, *boxes.values())
            if spellings.is_any_box(text) or (is_missing and spellings.resembles_a_box(text)):
                box_named(text, spellings)
        if not layout.players and 0 in layout.unread and not self._headings[0].text:
            (layout.games if self._mostly(0, is_value) else layout.players).append(0)
        if layout.players and not layout.games:
            layout.games = self._headed("date")[:1]
        return layout

    def _spread_merged_headings(self) -> None:
        """One heading may stand over a cell for each die."""
        for at in self._all[1:]:
            left = self._headings[at - 1]
            if not self._headings[at].text and left.role == "dice" and self._mostly(at, _is_digit):
                self._headings[at] = left

    def _halves(self) -> list[Card]:
        """One card, with its upper boxes on the left and the others beside them."""
        upper = set(self._spellings.boxes[:UPPER_BOXES])
        named = {at: boxes for at in self._all if (boxes := self._boxes_in(at))}
        if len(named) != 2:
            return []
        (left, on_the_left), (right, on_the_right) = named.items()
        if on_the_left != upper or on_the_right & upper:
            return []
        start = max(right - left, left + 1)
        first, second = (
            self._cards_in(self._all[:start], left),
            self._cards_in(self._all[start:], right),
        )
        if [card.owner[:2] for card in first] != [card.owner[:2] for card in second]:
            return []
        for card, rest in zip(first, second, strict=True):
            rest.owner, rest.is_right_half = card.owner, True
        return first + second

    def _repeated_cards(self) -> list[Card]:
        """`Dice, Box, Total, Dice, Box, Total`."""
        texts = [squeeze(heading.text) for heading in self._headings]
        boxes = self._headed("box")
        if len(boxes) < 2 or len({texts[at] for at in boxes}) > 1:
            return []
        step = boxes[1] - boxes[0]
        first = next(at for at in self._all if texts[at] and texts[at] == texts[at + step])
        cards = []
        for number, box in enumerate(boxes):
            start = first + box - boxes[0]
            for card in self._cards_in(self._all[start : start + step], box):
                if not card.owner.place:
                    card.owner = _owner(number + 1, self._headings[box].group)
                cards.append(card)
        return cards

    def _grouped_cards(self) -> list[Card]:
        """`Ann` and `Bob`, each over `Dice, Points` or over `Game 1, Game 2`."""
        box, cards = self._box_column(), list[Card]()
        for group, columns in groupby(self._all, lambda at: self._headings[at].group):
            for card in self._cards_in([*columns], box) if group else ():
                if not card.owner.place:
                    card.owner = _owner(len(cards) + 1, group)
                cards.append(card)
        return cards

    def _owned_cards(self) -> list[Card]:
        """`Ann's dice, Ann's points, Bob's dice, Bob's points`."""
        owned: dict[str, list[int]] = {}
        for at, heading in enumerate(self._headings):
            if heading.owner and heading.role in ("box", "dice", "held", *NUMBER_ROLES):
                owned.setdefault(heading.owner, []).append(at)
        shapes = {tuple(self._headings[at].role for at in columns) for columns in owned.values()}
        if len(owned) < 2 or len(shapes) > 1 or self._headed("dice", "points", "score"):
            return []
        cards = [
            self._card(columns, _owner(number, name))
            for number, (name, columns) in enumerate(owned.items(), 1)
        ]
        for card in cards:
            card.box = self._box_column() if card.box is None else card.box
        return cards

    def _boxes_in(self, at: int) -> set[str]:
        cells = (cell for cell in self._cells(at) if not cell.isdigit())
        return {box for cell in cells for box in self._spellings.boxes_named(cell)}

    def _box_column(self) -> int:
        named = self._headed("box")
        return named[0] if named else max(self._all, key=lambda at: len(self._boxes_in(at)))

    def _cards_in(self, columns: Sequence[int], box: int) -> list[Card]:
        """The cards that share one column of boxes: one with dice, or one for each player."""
        others = [at for at in columns if at != box]
        plain = [at for at in others if not self._headings[at].owner]
        dice = self._with_role(plain, "dice") or [
            at for at in self._with_role(others, None, "dice") if self._holds_rolls(at)
        ]
        numbers = self._with_role(others, *NUMBER_ROLES)
        players = self._players_among(others)
        # Columns left of the boxes tend to number the rows.
        players = [at for at in players if at > box] or ([] if numbers else players)
        if not (dice or players) and _are_numbered([self._headings[at].text for at in numbers]):
            players, numbers = numbers, []
        # Beside a column for each player, `Total` adds up the row.
        only_sums = len(players) > 1 and all(self._headings[at].role == "total" for at in numbers)
        if players and set(dice) <= set(players) and (not numbers or only_sums):
            return [
                Card(
                    _owner(at + 1, self._headings[at].text, self._headings[at].group),
                    box,
                    numbers=[NumberColumn(at, POINTS, "points")],
                )
                for at in players
            ]
        for at in dice:
            self._headings[at] = self._headings[at]._replace(role="dice")
        card = self._card(sorted({*dice, *numbers, *self._with_role(plain, "held", "throw")}))
        card.box = box
        return [card]

    def _players_among(self, columns: Sequence[int]) -> list[int]:
        """Columns of points under a name."""
        named = self._with_role(columns, None, "player", "game")
        found = [
            at
            for at in named
            if 2 * sum(map(self._holds_points, self._cells(at))) >= len(self._cells(at))
            and (self._headings[at].text or self._cells(at))
        ]
        # Among names, a lone `D` is an initial, and no die.
        initials = [at for at in self._with_role(columns, "dice") if self._mostly(at, _is_small)]
        if found and len(initials) == 1 and self._dice.are_many:
            return sorted([*found, *initials])
        return found

    def _holds_rolls(self, at: int) -> bool:
        is_clear = self._dice.are_many or self._headings[at].role == "dice"
        return is_clear and self._mostly(at, self._dice.fills)

    def _holds_points(self, cell: str) -> bool:
        """Or is meant to: a column of negative numbers or failed formulas is still a player's."""
        if NEGATIVE.match(cell) or FAILED_FORMULA.fullmatch(cell):
            return True
        try:
            return is_value(self._dice.beside_number(cell)[1])
        except Unreadable:
            return False

    def _card(self, columns: Sequence[int], owner: Owner = Owner()) -> Card:  # noqa: B008
        having = partial(self._with_role, columns)
        card = Card(owner, next(iter(having("box")), None))
        card.throw = next((at for at in having("throw") if self._mostly(at, is_value)), None)
        self._place_dice(card, having("dice"))
        if card.throw is not None and "0" in map(whole_number, self._cells(card.throw)):
            card.first_throw = 0
        held, count = having("held"), self._dice.count
        is_one_row_a_throw = card.throw is not None or self._has_rows_without_a_box()
        if len(card.rolls) > 1 or (card.rolls and is_one_row_a_throw):
            card.kept = _in_groups(held, count if len(held) % count == 0 else 1)
        names: Counter[str] = Counter()
        for at in having(*NUMBER_ROLES):
            heading = self._headings[at]
            names[heading.text] += 1
            name = heading.text + (f" ({names[heading.text]})" if names[heading.text] > 1 else "")
            card.numbers.append(NumberColumn(at, name, _CLEAR.get(heading.role)))
        return card

    def _has_rows_without_a_box(self) -> bool:
        return len(self._cells(self._box_column())) < len(self._sample)

    def _place_dice(self, card: Card, columns: list[int]) -> None:
        """A column holds whole rolls, one die of each, or, beside these, the throw's number."""
        count, is_die = self._dice.count, False
        single = []
        for at in columns:
            is_die = self._mostly(at, _is_digit) if self._cells(at) else is_die
            single += [at] * is_die
        if len(single) % count == 1 and len(columns) > 1:
            texts = [_letters(self._headings[at].text) for at in single]
            odd = [at for at, text in zip(single, texts, strict=True) if texts.count(text) == 1]
            card.throw = (odd or single)[0]
            single.remove(card.throw)
            columns = [at for at in columns if at != card.throw]
        groups = _in_groups(single, count if len(single) % count == 0 else len(single))
        card.rolls = sorted([*groups, *([at] for at in columns if at not in single)])
        kinds = [_letters(self._headings[roll[0]].text) for roll in card.rolls]
        card.ends_with_scored_dice = len(set(kinds[-2:])) > 1


def _owner(place: int, *names: str) -> Owner:
    """`Game 2`, `2. Spiel`, just `2` or a date is a game. Any other name is a player's."""
    games = [
        name
        for name in names
        if name.isdigit()
        or DATE.match(name)
        or heading_of(name.strip("0123456789 #.")).role == "game"
    ]
    players = [name for name in names if name and name not in games]
    return Owner(" ".join(players), " ".join(games), place)


def _are_numbered(texts: list[str]) -> bool:
    """As `Score 1, Score 2` are."""
    return len(set(texts)) > 1 and len(set(map(_letters, texts))) == 1


def _is_small(cell: str) -> bool:
    return is_value(cell) and len(cell) <= 2


def _is_digit(cell: str) -> bool:
    return len(whole_number(cell) or cell) == 1


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _in_groups(columns: list[int], size: int) -> list[list[int]]:
    return [columns[start : start + size] for start in range(0, len(columns), size or 1)]
