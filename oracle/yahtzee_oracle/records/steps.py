"""Saved steps: one request a line, a JSON list of requests, or an object with `steps`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from yahtzee_oracle.protocol.messages import BadRequest, validate_request
from yahtzee_oracle.records.record import Mistake, Record, Step

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_STRUCTURE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[{}\n]')
_COMMENT = re.compile(r"\s*(#|//)")
_ONE_A_LINE = 'Write one request a line, such as {"op":"new"}.'


class _Placed(dict[str, Any]):
    """A JSON object that knows the line on which it starts."""

    line: int


def read_steps(lines: Sequence[str], boxes: Sequence[str]) -> Record:
    steps, rules = [], None
    text = "\n".join("" if _COMMENT.match(line) else line for line in lines)
    for outer_line, value in _values(text):
        for item in _requests(value, outer_line):
            line = item.line if isinstance(item, _Placed) else outer_line
            try:
                request = dict(validate_request(item, boxes))
            except BadRequest as error:
                raise Mistake(line, str(error)) from None
            if request["op"] != "hello":
                steps.append(Step(line, request))
            elif isinstance(request.get("rules"), str):
                rules = request["rules"]
    return Record(tuple(steps), rules)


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
