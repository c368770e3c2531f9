"""Reads one line of a sheet as a turn."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from yahtzee_oracle.protocol.messages import DICE_COUNT, FACES
from yahtzee_oracle.records.old_spellings import Spellings, Token, tokenize

# "Turn 3", "#3", "3." and "3)" are turn numbers whatever the rest of the sheet looks like.
_MARKED_NUMBER = re.compile(r"\s*(?:(?:#|([^\W\d]+)\s*#?)(\d\d?)\b|(\d\d?)[.):]\s(?!\s*\d[.):]))")
_NO_FRACTION = re.compile(r"(?<![\d.])(\d+)\.00?(?![\d.])")
_THOUSANDS = re.compile(r"(?<![\d.])(\d\d?)[.'\u2019](\d{3})(?![\d.])")
_NEGATIVE = re.compile(r"[\s,;|\"][-\u2212]$")
_EMPTY_CELL = re.compile(r"([,;|\t])[ \"]*\1")
_INSIDE_A_NAME = re.compile(r"[ _'\u2019-]?")
_LONGEST_NUMBER = 9


class NotATurn(Exception):
    """Its text gives the cause and the fix."""


class Turn(NamedTuple):
    dice: list[int]
    box: str
    numbers: dict[str, int]
    """By the role of their column: `turn`, `total`, `points` or `score`."""


def read_cells(cells: dict[str, list[str]], spellings: Spellings) -> Turn:
    """A row whose header says what each cell holds."""
    for role, several in cells.items():
        if role != "dice" and sum(map(bool, several)) > 1:
            raise NotATurn(f"Two columns give the {role}. Keep one, or rename the other.")
    texts = {role: " ".join(filter(None, several)) for role, several in cells.items()}
    box = _box(tokenize(texts.pop("box")), spellings)
    del texts["dice"]
    tokens = [token for cell in cells["dice"] for token in tokenize(_plain_numbers(cell))]
    if any("-" in cell[:1] for cell in cells["dice"]):
        raise NotATurn("A die cannot be negative. The faces are 1 to 6.")
    dice = _dice(tokens)
    numbers = {role: _cell_number(role, text) for role, text in texts.items() if tokenize(text)}
    return Turn(dice, box, numbers)


def _cell_number(role: str, text: str) -> int:
    if role == "turn":
        # "Turn 3" and "3/13" are turn 3, but a spreadsheet's "#DIV/0!" is no turn 0.
        text = next(iter(re.findall(r"(?<![/\d])\d+", _plain_numbers(text))), text)
    digits = re.sub(r"^['+]|(?<=\d) (?=\d{3}$)", "", _plain_numbers(text))
    if not (digits.isascii() and digits.isdigit()) or len(digits) > _LONGEST_NUMBER:
        raise NotATurn(f"The {role} is `{text}`. Write a whole number, or leave it empty.")
    return int(digits)


def _plain_numbers(text: str, commas_too: bool = True) -> str:
    """Undoes a spreadsheet's formatting: 30.0 is 30, and 1,050 is 1050."""
    if commas_too:
        text = re.sub(r"(?<![\d,])(\d+),(00?|\d{3})(?![\d,])", r"\1.\2", text)
    return _THOUSANDS.sub(r"\1\2", _NO_FRACTION.sub(r"\1", text))


def free_tokens(text: str) -> list[Token]:
    """The tokens of a line that no header cuts into cells."""
    text = re.sub(r'"[\d,.]+"', lambda quoted: _plain_numbers(quoted[0]), text)
    commas_are_free = text.count(",") == 1 or any(mark in text for mark in ";\t|")
    return tokenize(_plain_numbers(text, commas_are_free))


def read_free(text: str, spellings: Spellings, numbered: bool, roles: Sequence[str]) -> Turn:
    """A line in which the words are the box, five digits the dice, and other numbers `roles`.

    In a `numbered` sheet, a small number that starts the line is the turn's.
    """
    numbers = {}
    marked = _MARKED_NUMBER.match(text)
    if marked and (not marked[1] or spellings.column(tokenize(marked[1])) == "turn"):
        numbers["turn"] = int(marked[2] or marked[3])
        text, numbered = text[marked.end() :], False
    tokens = free_tokens(text)
    if numbered and tokens and tokens[0].is_number and len(tokens[0].text) <= 2:
        numbers["turn"] = int(tokens.pop(0).text)
    if any(token.is_number and _NEGATIVE.search(token.gap) for token in tokens):
        raise NotATurn("A number is negative. Remove the minus, or put a space after it.")

    failures = []
    for start, end in _box_spans(tokens, spellings):
        try:
            box = _box(tokens[start:end], spellings)
            dice, spare = _dice_and_spare(tokens[:start], tokens[end:])
            return Turn(dice, box, numbers | _by_role(spare, roles))
        except NotATurn as failure:
            failures.append(failure)
    raise failures[0]


def _box_spans(tokens: list[Token], spellings: Spellings) -> list[tuple[int, int]]:
    """Where the box may stand, best first. A name can start or end with a number."""
    words = [index for index, token in enumerate(tokens) if not token.is_number]
    if not words:
        return [(len(tokens), len(tokens))]
    first, last = words[0], words[-1] + 1
    starts = [first - 1] if first and _INSIDE_A_NAME.fullmatch(tokens[first].gap) else []
    ends = [last + 1] if tokens[last:] and _INSIDE_A_NAME.fullmatch(tokens[last].gap) else []
    spans = [(start, end) for start in [*starts, first] for end in [*ends, last]]
    return [span for span in spans if spellings.meanings(tokens[slice(*span)])] or spans[-1:]


def _box(tokens: list[Token], spellings: Spellings) -> str:
    choices = f"The boxes are: {', '.join(spellings.boxes)}."
    if not tokens:
        raise NotATurn(f"The box is missing. {choices}")
    meant = spellings.meanings(tokens)
    if len(meant) == 1:
        return meant[0]
    written = (tokens[0].text + "".join(gap + text for gap, text in tokens[1:]))[:60]
    if meant:
        raise NotATurn(f"`{written}` could be {' or '.join(meant)}. Write which.")
    if any(spellings.meanings(tokens[:end]) for end in range(1, len(tokens))):
        raise NotATurn(f"`{written}` is more than a box. Give each turn a line, and a remark a #.")
    if any(spellings.meanings(tokens[start:]) for start in range(1, len(tokens))):
        raise NotATurn(f"`{written}` is more than a box. Write the dice as five digits.")
    nearest = spellings.nearest_box(tokens)
    hint = f"Did you mean `{nearest}`? " if nearest else ""
    raise NotATurn(f"`{written}` is not a box of this rule set. {hint}{choices}")


def _dice(tokens: Sequence[Token]) -> list[int]:
    digits = "".join(token.text for token in tokens)
    written = " ".join(token.text for token in tokens)[:60]
    if not digits:
        raise NotATurn("The dice are missing. Write all five, as in `1 2 3 3 4`.")
    for digit in digits:
        if digit not in map(str, FACES):
            raise NotATurn(f"`{digit}` in `{written}` is not a die's face. The faces are 1 to 6.")
    if len(digits) != DICE_COUNT:
        raise NotATurn(f"`{written}` makes {len(digits)} dice. Write exactly five.")
    if len(tokens) not in (1, DICE_COUNT):
        raise NotATurn(f"`{written}` is unclear. Write the five dice all together or all apart.")
    return list(map(int, digits))


def _dice_and_spare(before: list[Token], after: list[Token]) -> tuple[list[int], list[Token]]:
    """Picks the dice from the numbers on either side of the box."""
    found = [
        (
            run[start:end],
            run[:start] + run[end:] + after if run is before else before + run[:start] + run[end:],
        )
        for run in (before, after)
        for start, end in _dice_spans(run, dice_lead=run is after)
    ]
    if len(found) > 1:
        raise NotATurn("There is more than one set of dice. Give only the five that were scored.")
    dice, spare = found[0] if found else (max(before, after, key=_digit_count), [])
    if (
        any(_EMPTY_CELL.search(token.gap) for token in dice[1:])
        and len({t.gap for t in dice[1:]}) > 1
    ):
        raise NotATurn("There is an empty cell among the dice. Write all five.")
    return _dice(dice), spare


def _digit_count(tokens: list[Token]) -> int:
    return sum(len(token.text) for token in tokens)


def _dice_spans(run: list[Token], dice_lead: bool) -> Iterator[tuple[int, int]]:
    """Five digits together, or five apart that no further digit could belong with.

    With `dice_lead`, a sixth digit may follow: it is a small total.
    """
    for start, token in enumerate(run):
        end = start + DICE_COUNT
        five = run[start:end]
        if len(token.text) == DICE_COUNT:
            yield start, start + 1
        elif len(five) == _digit_count(five) == DICE_COUNT:
            inner = {_spacing(die) for die in five[1:]}
            even = len({die.gap.strip(" ") for die in five[1:]}) == 1
            runs_in = start and len(run[start - 1].text) == 1 and _spacing(token) in inner
            runs_on = run[end:] and len(run[end].text) == 1 and _spacing(run[end]) in inner
            if not runs_in and (dice_lead or not runs_on) and (even or run == five):
                yield start, end


def _spacing(token: Token) -> str:
    return token.gap.strip(" ") or token.gap[:2]


def _by_role(spare: list[Token], roles: Sequence[str]) -> dict[str, int]:
    written = " and ".join(token.text for token in spare)[:60]
    if spare and len(spare) != len(roles):
        raise NotATurn(
            f"It is unclear what {written} stand{'s' * (len(spare) == 1)} for. Give only the "
            "running total, or name the columns in a header such as `turn,dice,box,points,total`."
        )
    return {role: _cell_number(role, token.text) for role, token in zip(roles, spare, strict=False)}


def turn_number(text: str, spellings: Spellings, roles: Sequence[str]) -> int | None:
    """The number that starts the line, if the rest is a turn without it."""
    with suppress(NotATurn):
        return read_free(text, spellings, True, roles).numbers.get("turn")
    return None
