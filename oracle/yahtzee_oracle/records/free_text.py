"""Reads a line that no header cuts into cells: its words are the box, and the rest numbers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from yahtzee_oracle.game.steps import Dice
from yahtzee_oracle.records.cells import DiceReader, is_value, number_in, plain, whole_number
from yahtzee_oracle.records.entries import box_named
from yahtzee_oracle.records.record import SCRATCHED, Unreadable
from yahtzee_oracle.records.spellings import (
    REMEMBERED_CELLS,
    Spellings,
    is_everyday_word,
    is_game_name,
    is_unit,
    meanings_in,
    words_in,
)

# A number or a word, after the spaces and punctuation that stand before it.
Token: TypeAlias = tuple[str, str]
GAP, TEXT = 0, 1

_TOKEN = re.compile(r"([\W_]*+)([0-9]+|[^\W_0-9]+)")
# "Turn 3", "#3", "3." and "3)" are turn numbers whatever the rest of the sheet looks like.
_MARKED_NUMBER = re.compile(r"\s*(?:(?:#|([^\W\d]+)\s*#?)(\d\d?)\b|(\d\d?)[.):]\s(?!\s*\d[.):]))")
_FORMATTED = re.compile(r"\d[.,'\u2019]\d")
_QUOTED_NUMBER = re.compile(r'"[\d,.\s]+"')
_DOTTED = r"(?<![\d.,])\d[.,]\d+e\+?\d+|(?<![\d.])\d{1,3}(?:[.'\u2019]\d{3})+(?![\d.])"
_NUMBER = re.compile(_DOTTED + r"|(?<![\d.])\d+\.00?(?![\d.])")
_NUMBER_WITH_COMMAS = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})*[.,](?:00?|\d{3})(?![\d,])")
_IN_THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:[ ,]\d{3})+(?:[.,]00?)?(?!\d)")
_NEGATIVE = re.compile(r"[\s,;|\"][-\u2013\u2212]\d")
_ENDS_IN_A_DASH = re.compile(r"[\s,;|][-/\u2013\u2014]+[\s,;|]*$")
_EMPTY_CELL = re.compile(r"([,;|\t])[ \"]*\1")
_INSIDE_A_NAME = frozenset(["", *" _'\u2019-:"])
_DATE = re.compile(
    r"(?<![\d./-])(\d{4}([-/.])\d\d?\2\d\d?t?|\d\d?([-/.])\d\d?\3(\d\d){1,2})(?![./-]?\d{3}|[./-]\d)"
    r"|\b\d\d?:\d\d(:\d\d)?|\b(19|20)\d\d(\d{4})?\b|#\d+"
)
WORDY_REMARK = re.compile(r"\([^)]*[^\W\d][^)]*\)")
_MOST_WORDS_IN_A_BOX = 4
_MOST_TOKENS = 200


class FreeTurn(NamedTuple):
    turn: int | None
    rolls: tuple[Dice, ...]
    box: str
    numbers: list[int]
    box_leads: bool
    has_dash: bool
    """Whether a dash stands before the numbers, which may be a separator or a crossed-out box."""

    def by_column(self, columns: Sequence[str]) -> dict[str, int]:
        numbers = self.numbers
        if self.has_dash and len(numbers) == len(columns) - 1:
            numbers = [SCRATCHED, *numbers]
        if numbers[-1:] == [SCRATCHED] and len(numbers) == len(columns) + 1:
            numbers = numbers[:-1]
        if numbers and len(numbers) != len(columns):
            written = " and ".join(str(max(number, 0)) for number in numbers)[:60]
            raise Unreadable(
                f"It is unclear what {written} stand{'s' * (len(numbers) == 1)} for. "
                "Give as many numbers as the other lines do, or name the columns in a header such "
                "as `dice,box,points,total`."
            )
        return dict(zip(columns, numbers, strict=False))


def tokens_of(text: str) -> list[Token]:
    """Undoes a spreadsheet's formatting too: 30.0 is 30, and 1,050 is 1050."""
    if _FORMATTED.search(text):
        text = _QUOTED_NUMBER.sub(lambda quoted: f'"{_digits(quoted[0][1:-1])}"', text)
        if text.count(",") == 1 or any(mark in text for mark in ";\t|"):
            text = _NUMBER_WITH_COMMAS.sub(lambda number: _digits(number[0]), text)
        text = _NUMBER.sub(lambda number: _digits(number[0]), text)
    return _TOKEN.findall(text)


def _digits(text: str) -> str:
    return whole_number(text) or text


def _is_number(token: Token) -> bool:
    return "0" <= token[TEXT][0] <= "9"


def _joined(tokens: Sequence[Token]) -> str:
    return "".join([gap + text for gap, text in tokens])[len(tokens[0][GAP]) :] if tokens else ""


def has_dice(text: str, least: int) -> bool:
    """Whether there is a long number, or `least` numbers."""
    numbers = re.findall("[0-9]+", plain(text))
    return len(numbers) >= least or any(len(number) >= 4 for number in numbers)


class FreeText:
    def __init__(self, spellings: Spellings, dice: DiceReader) -> None:
        self._spellings, self._dice = spellings, dice
        self._find_box = lru_cache(REMEMBERED_CELLS)(self._boxes_among)

    def turn(self, text: str, numbered: bool) -> FreeTurn:
        """In a `numbered` sheet, a small number that starts the line is the turn's."""
        text = plain(text)
        try:
            return self._turn(text, numbered)
        except Unreadable:
            # Only now is `11 123` taken for the dice, as a spreadsheet would show them.
            if (mended := _IN_THOUSANDS.sub(self._as_dice, text)) != text:
                with suppress(Unreadable):
                    return self._turn(mended, numbered)
            raise

    def _as_dice(self, number: re.Match[str]) -> str:
        return _digits(number[0]) if self._dice.fills(number[0]) else number[0]

    def _turn(self, text: str, numbered: bool) -> FreeTurn:
        turn, text = marked_number(text)
        tokens = tokens_of(text)
        if len(tokens) > _MOST_TOKENS:
            raise Unreadable("This line is far too long. Write one turn a line.")
        if (
            turn is None
            and numbered
            and tokens
            and _is_number(tokens[0])
            and len(tokens[0][TEXT]) < 3
        ):
            turn = int(tokens.pop(0)[TEXT])
        if _NEGATIVE.search(text):
            raise Unreadable("A number is negative. Remove the minus, or put a space after it.")
        words = [at for at, (_, word) in enumerate(tokens) if word[0] > "9"]
        while len(words) > 1 and _qualifies_a_number(tokens, words[-1]):
            gap, word = tokens[at := words.pop()]
            tokens[at : at + 1] = [(gap, "-")] if word in words_in("scratched") else []
        if _ENDS_IN_A_DASH.search(text):
            tokens.append((" ", "-"))
        if not words:
            box_named("", self._spellings)
        # A name can start or end with a number.
        first, last, numbers = words[0], words[-1] + 1, self._spellings.numbers_in_boxes
        first -= first > 0 and tokens[first - 1][TEXT] in numbers
        last += last < len(tokens) and tokens[last][TEXT] in numbers
        name = tuple(
            (gap if at > first else "", t) for at, (gap, t) in enumerate(tokens[first:last], first)
        )
        failures = []
        for box, start, end in self._find_box(name, words[0] - first, words[-1] + 1 - first):
            try:
                before, after = tokens[: first + start], tokens[first + end :]
                rolls, spare, box_leads = self._dice_and_spare(before, after)
                has_dash = bool(spare) and "-" in spare[0][GAP]
                return FreeTurn(turn, rolls, box, _numbers(spare), box_leads, has_dash)
            except Unreadable as failure:
                failures.append(failure)
        raise failures[0]

    def _boxes_among(
        self, tokens: tuple[Token, ...], first: int, last: int
    ) -> list[tuple[str, int, int]]:
        """Each box that the words from `first` to `last` may name, with its span, best first."""
        named = self._spellings.boxes_named
        starts = [first - 1] if first and tokens[first][GAP] in _INSIDE_A_NAME else []
        ends = [last + 1] if tokens[last:] and tokens[last][GAP] in _INSIDE_A_NAME else []
        spans = [(start, end) for start in [*starts, first] for end in [*ends, last]]
        spans = [span for span in spans if named(_joined(tokens[slice(*span)]))]
        words, written = tokens[first:last], _joined(tokens[first:last])[:60]
        is_unknown = not spans and not self._spellings.is_any_box(written)
        if is_unknown and any(named(_joined(words[:end])) for end in range(1, len(words))):
            raise Unreadable(
                f"`{written}` is more than a box. Give each turn a line, and a remark a #."
            )
        if is_unknown and any(named(_joined(words[start:])) for start in range(1, len(words))):
            raise Unreadable(
                f"`{written}` is more than a box. Write the dice as {self._dice.count_in_words} "
                "digits, and name any other column in a header such as `player,dice,box`."
            )
        return [
            (box_named(_joined(tokens[start:end]), self._spellings), start, end)
            for start, end in spans or [(first, last)]
        ]

    def _dice_and_spare(
        self, before: list[Token], after: list[Token]
    ) -> tuple[tuple[Dice, ...], list[Token], bool]:
        """Picks the rolls from the numbers on either side of the box."""
        found = [
            (run, span)
            for run in (before, after)
            for span in self._dice_spans(run, may_run_on=run is after)
        ]
        if not self._dice.are_many and found and found[0][0] is before:
            found = [(run, span) for run, span in found if run is before]
        if not found:
            longest = max(before, after, key=lambda run: sum(len(t[TEXT]) for t in run))
            return (self._roll([t for t in longest if _is_number(t)]),), [], longest is after
        run, (start, end) = found[0][0], (found[0][1][0], found[-1][1][1])
        if any(a is not b or first[1] != second[0] for (a, first), (b, second) in pairwise(found)):
            raise Unreadable(self.several_rolls)
        rolls = tuple([self._roll(run[slice(*span)]) for _, span in found])
        rest = run[:start] + run[end:]
        return rolls, rest + after if run is before else before + rest, run is after

    @property
    def several_rolls(self) -> str:
        return (
            f"There is more than one set of dice. Give only the {self._dice.count_in_words} that "
            "were scored, or put `>` between the throws."
        )

    def _roll(self, tokens: list[Token]) -> Dice:
        gaps = {gap for gap, _ in tokens[1:]}
        if len(gaps) > 1 and any(map(_EMPTY_CELL.search, gaps)):
            raise Unreadable(
                f"There is an empty cell among the dice. Write all {self._dice.count_in_words}."
            )
        return self._dice.in_pieces(tuple([text for _, text in tokens]))

    def _dice_spans(self, run: list[Token], may_run_on: bool) -> Iterator[tuple[int, int]]:
        """A roll's digits all together, or all apart if no further digit could belong with them.

        With `may_run_on`, a further digit is a small total.
        """
        count, start = self._dice.count, 0
        while start < len(run):
            token, end = run[start], start + count
            # With few dice a total has as many digits, but it stands after the box.
            if len(token[TEXT]) == count:
                is_first = start == 0 or not may_run_on
                if self._dice.are_many or (is_first and self._dice.fills(token[TEXT])):
                    yield start, start + 1
            elif end <= len(run) and all(_is_digit(die) for die in run[start:end]):
                inner = {_spacing(die) for die in run[start + 1 : end]}
                even = len({gap.strip(" ") for gap, _ in run[start + 1 : end]}) == 1
                runs_in = start and _is_digit(run[start - 1]) and _spacing(token) in inner
                runs_on = run[end:] and _is_digit(run[end]) and _spacing(run[end]) in inner
                if not runs_in and (may_run_on or not runs_on) and (even or len(run) == count):
                    yield start, end
                    start = end - 1
            start += 1

    def card_cells(self, text: str) -> list[str] | None:
        """A box or a sum and then only values, as in `3 of a Kind  18  22`."""
        words = marked_number(text)[1].replace(":", " ").replace("=", " ").split()
        for end in range(min(len(words), 2 * _MOST_WORDS_IN_A_BOX), 0, -1):
            label, values = " ".join(words[:end]), words[end:]
            is_box = not label.isdigit() and self._spellings.boxes_named(label)
            is_sum = self._spellings.sum_named(label) and not words[end - 1].isdigit()
            if (is_box or is_sum) and not (
                is_value(words[end - 1]) and not words[end - 1].isalnum()
            ):
                values = [word for word in values if not is_unit(plain(word).strip("."))]
                values = [word for word in values if word.strip(".")]
                if all(map(is_value, values)):
                    return [label, *values]
        return None

    def sum(self, text: str) -> tuple[str, str, list[int]] | None:
        """A line such as `Bonus 35`: its label, its kind and its numbers."""
        tokens = tokens_of(plain(WORDY_REMARK.sub("", text)))
        label = " ".join(token[TEXT] for token in tokens if not _is_number(token))
        numbers = [token[TEXT] for token in tokens if _is_number(token)]
        kind = self._spellings.sum_named(label)
        if _NEGATIVE.search(text):
            return None
        if not kind or len(numbers) > 2 or any(len(number) > 4 for number in numbers):
            return None
        return label.capitalize(), kind, list(map(int, numbers))

    def may_be_turn(self, text: str, with_dice: bool) -> bool:
        """Whether the line has something like dice, or something like a box."""
        text = _DATE.sub(" date ", plain(text))
        if with_dice and has_dice(text, least=min(3, self._dice.count)):
            return True
        tokens = _TOKEN.findall(text)[:_MOST_TOKENS]
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + _MOST_WORDS_IN_A_BOX, len(tokens)) + 1):
                phrase = _joined(tokens[start:end])
                if _is_number(tokens[end - 1]) or is_everyday_word(phrase):
                    continue
                # Among nine languages, nearly any short word is some box's name.
                others = [token for token in tokens[:start] + tokens[end:] if not _is_number(token)]
                if self._spellings.resembles_a_box(phrase, not others) and (
                    not is_game_name(phrase)
                    or any(map(_is_number, tokens[max(start - 1, 0) : end + 1]))
                ):
                    return True
        return False


def marked_number(text: str) -> tuple[int | None, str]:
    """The turn's number, if the line starts with one that is marked as such, and the rest."""
    marked = _MARKED_NUMBER.match(text)
    if marked and (not marked[1] or meanings_in("columns").get(plain(marked[1])) == "turn"):
        return int(marked[2] or marked[3]), text[marked.end() :]
    return None, text


def _qualifies_a_number(tokens: list[Token], at: int) -> bool:
    """`pts` after a number, or `X` in place of one. The `x` of `3x` is part of a box."""
    gap, word = tokens[at]
    if word in words_in("scratched"):
        return gap != ""
    return is_unit(word) and _is_number(tokens[at - 1])


def _is_digit(token: Token) -> bool:
    return len(token[TEXT]) == 1 and _is_number(token)


def _spacing(token: Token) -> str:
    return token[GAP].strip(" ") or token[GAP][:2]


def _numbers(spare: list[Token]) -> list[int]:
    for before, (gap, text) in pairwise(spare):
        if gap == ".":
            raise Unreadable(f"`{before[TEXT]}.{text}` is unclear. Write a whole number.")
    return [SCRATCHED if text == "-" else number_in(text) or 0 for _, text in spare]
