"""JSON: one request a line, a list of requests, an object with `steps`, or a save of `play`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from yahtzee_oracle.game.steps import DEVICE_STEPS, NEW, Choose, New, Reset, Step
from yahtzee_oracle.protocol.requests import BadRequest, Vocabulary, is_hello, show, step_from
from yahtzee_oracle.records.record import Game, Mistake, OnTable, Record, Turn

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_STRUCTURE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[{}\n]')
_COMMENT = re.compile(r"\s*(#|//)")
_ONE_A_LINE = 'Write one request a line, such as {"op":"new"}.'


class _Placed(dict[str, Any]):
    """A JSON object that knows the line on which it starts."""

    line: int


def read_steps(lines: Sequence[str], vocabulary: Vocabulary) -> Record:
    record = Record()
    # As in the protocol, the card and the device are two games.
    current: dict[bool, Game] = {}
    for line, item in _items(lines):
        try:
            if is_hello(item):
                continue
            steps = (
                _steps_of_save(item, vocabulary)
                if _is_save(item)
                else [step_from(item, vocabulary)]
            )
        except BadRequest as error:
            raise Mistake(line, str(error)) from None
        for step in steps:
            on_device = isinstance(step, DEVICE_STEPS)
            if isinstance(step, New | Reset):
                current.pop(on_device, None)
                continue
            if on_device not in current:
                record.games.append(current.setdefault(on_device, Game(is_saved_steps=True)))
            current[on_device].turns.append(Turn(line, step))
        if _is_save(item) and item.get("dice"):
            if False not in current:
                record.games.append(current.setdefault(False, Game(is_saved_steps=True)))
            current[False].on_table = OnTable(tuple(item["dice"]), item["throws"])
    return record


def rules_named(lines: Sequence[str]) -> tuple[str | None, str | None]:
    """The rule set that a saved `hello` or a save of `play` names, and its file if known."""
    name = file = None
    if any('"rules"' in line for line in lines):
        for _, item in _items(lines):
            if (is_hello(item) or _is_save(item)) and isinstance(item.get("rules"), str):
                name, file = item["rules"], item.get("file")
    return name, file if isinstance(file, str) else None


def _items(lines: Sequence[str]) -> Iterator[tuple[int, Any]]:
    text = "\n".join("" if _COMMENT.match(line) else line for line in lines)
    for outer_line, value in _values(text):
        for item in _requests(value, outer_line):
            yield item.line if isinstance(item, _Placed) else outer_line, item


def _is_save(item: object) -> bool:
    return isinstance(item, dict) and "op" not in item and "version" in item


def _steps_of_save(save: dict[str, Any], vocabulary: Vocabulary) -> list[Step]:
    """A turn whose throws the save holds is played as throws, and any other as one entry."""
    if save["version"] != 1:
        raise BadRequest(f"This save is of version {show(save['version'])}. Upgrade yahtzee-spec.")
    if "entries" not in save:
        raise BadRequest("This file of `play` holds no game. Is it the high score?")

    def step(**request: object) -> Step:
        return step_from(request, vocabulary)

    steps: list[Step] = [NEW]
    try:
        rolls: dict[int, list[Step]] = {}
        for roll in save.get("rolls") or ():
            rolled = step(op="roll", hold=roll["held"], faces=roll["dice"])
            rolls.setdefault(roll["turn"], []).append(rolled)
        for turn, (dice, box) in enumerate(save["entries"], 1):
            entry = step(op="enter", dice=dice, box=box)
            steps += [*rolls[turn], Choose(box)] if turn in rolls else [entry]
        if save.get("dice"):
            step(op="roll", hold=[False] * vocabulary.dice, faces=save["dice"])
            range(1, 1 << 16).index(save["throws"])
        return steps + rolls.get(len(save["entries"]) + 1, [])
    except (KeyError, TypeError, ValueError):
        raise BadRequest("This save of `play` is damaged.") from None


def _requests(value: Any, line: int) -> list[object]:
    if isinstance(value, dict) and "op" not in value:
        if "steps" in value:
            value = value["steps"]
        elif any(isinstance(inner, list) and "steps" in str(inner) for inner in value.values()):
            raise Mistake(line, "This is a whole report. Save one of its `steps` lists to replay.")
    return value if isinstance(value, list) else [value]


def _values(text: str) -> Iterator[tuple[int, object]]:
    """Each top-level JSON value, with its line."""
    starts = _object_lines(text)

    def place(pairs: list[tuple[str, Any]]) -> _Placed:
        placed = _Placed(pairs)
        placed.line = next(starts)
        if len(placed) < len(pairs):
            raise Mistake(placed.line, f"A key appears twice in one object. {_ONE_A_LINE}")
        return placed

    decoder = json.JSONDecoder(object_pairs_hook=place)
    line, counted, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, end = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            # A request that is cut short is noticed only on the next line.
            one_line = text[counted:].partition("\n")[0].lstrip("{ ").startswith('"op"')
            where = line if one_line else error.lineno
            raise Mistake(where, f"This is not JSON: {error.msg}. {_ONE_A_LINE}") from None
        except (ValueError, RecursionError):
            raise Mistake(line, f"This JSON is too long or too deep. {_ONE_A_LINE}") from None
        yield line, value


def _object_lines(text: str) -> Iterator[int]:
    """The line on which each object starts, in the order in which the objects end."""
    line, open_objects = 1, []
    for token in _STRUCTURE.finditer(text):
        if token[0] == "\n":
            line += 1
        elif token[0] == "{":
            open_objects.append(line)
        elif token[0] == "}":
            yield open_objects.pop()
