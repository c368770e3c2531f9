"""Places inside a value, such as `card.upper['ones']`, where points or dice may be."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from typing import Any, NamedTuple

from yahtzee_oracle.programs.limits import meter
from yahtzee_oracle.targets.binding.search.workbench import Workbench

Place = tuple[Any, ...]
"""A variable's name, and then keys, `Attribute`s and `Paired`s."""

_DEPTH = 6
_WIDTH = 40
_MOST = 500
_LEAVES = (int, str, float, type(None))


class Attribute(str):
    __slots__ = ()


class Paired(NamedTuple):
    """The partner of this name, in a list of pairs."""

    name: str
    name_is_first: bool


def parts_of(bench: Workbench, value: Any) -> list[tuple[Any, Any]]:
    """The keys and values directly inside a value."""
    parts: list[tuple[Any, Any]] = []
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if isinstance(value, Mapping) and len(value) <= _WIDTH:
        parts += value.items()
    elif isinstance(value, (list, tuple)) and len(value) <= _WIDTH:
        parts += _pairs(value) or enumerate(value)
    if isinstance(value, type) and bench.is_own(value):
        named = [(k, v) for k, v in vars(value).items() if k[:2] != "__" and not callable(v)]
    elif bench.is_own(type(value)) and not isinstance(value, Enum):
        slots = [
            (name, getattr(value, name, None)) for name in vars(type(value)).get("__slots__", ())
        ]
        named = [*getattr(value, "__dict__", {}).items(), *slots]
    else:
        return parts
    return parts + [(Attribute(name), part) for name, part in named]


def _pairs(items: Any) -> list[tuple[Paired, Any]]:
    if all(isinstance(item, (list, tuple)) and len(item) == 2 for item in items):
        for first in (True, False):
            if all(
                isinstance(item[not first], str) > isinstance(item[first], str) for item in items
            ):
                return [(Paired(item[not first], first), item[first]) for item in items]
    return []


def leaves(bench: Workbench, roots: list[Place]) -> dict[Place, Any]:
    """Every number, text and `None` under these places in the trial's variables."""
    found: dict[Place, Any] = {}
    seen: set[int] = set()
    pending = [(root, read(bench, root)) for root in roots]
    for place, value in pending:
        if isinstance(value, _LEAVES):
            found[place] = value
        elif getattr(type(value), "__module__", "") == "numpy" and not value.shape:
            found[place] = value.item()
        elif id(value) not in seen and len(place) < _DEPTH and len(pending) < _MOST:
            seen.add(id(value))
            pending += [((*place, key), part) for key, part in parts_of(bench, value)]
    meter.used += 2 * len(pending)
    return found


def read(bench: Workbench, place: Place) -> Any:
    """What is there now, or `None` if there is no such place."""
    value: Any = bench.scope.get(place[0])
    with suppress(Exception):
        for key in place[1:]:
            if isinstance(key, Attribute):
                value = getattr(value, key)
            elif isinstance(key, Paired):
                value = dict(pair[:: 1 if key.name_is_first else -1] for pair in value)[key.name]
            else:
                value = value[key]
        return value
    return None


def text_of(bench: Workbench, place: Place, root: str = "", optional: bool = False) -> str:
    """The place as Python, or "" if it cannot be written. An `optional` one may be missing."""
    text = root or str(place[0])
    for depth, key in enumerate(place[1:], 2):
        if isinstance(key, Attribute):
            text = f"{text}.{key}"
        elif isinstance(key, Paired):
            pairs = text if key.name_is_first else f"map(reversed, {text})"
            text = f"dict({pairs}).get({key.name!r})"
        elif not (written := bench.text_of(key)):
            return ""
        else:
            text += f".get({written})" if optional and depth == len(place) else f"[{written}]"
    return text


def name_of(key: object) -> str:
    """The words in a key."""
    return key.name if isinstance(key, (Enum, Paired)) else key if isinstance(key, str) else ""


def number_of(key: object) -> int | None:
    """A key as a position on the card."""
    if isinstance(key, Enum):
        return list(type(key)).index(key) if key in list(type(key)) else None
    if isinstance(key, Paired):
        key = key.name
    if isinstance(key, str):
        return int(key) if key.isascii() and key.isdecimal() else None
    return key if type(key) is int else None


def title_of(bench: Workbench, thing: object) -> str:
    """The box's name that a row of a card holds, or that its function or class has."""
    own = getattr(thing, "__name__", "") if callable(thing) else ""
    texts = [name_of(part) for _, part in parts_of(bench, thing)]
    kind = type(thing).__name__ if bench.is_own(type(thing)) else ""
    named = [text for text in texts if bench.question.box_in(text)]
    if len({bench.question.box_in(text) for text in named}) == 1:
        return named[0]
    return next((name for name in (own, kind) if type(name) is str and name), "")
