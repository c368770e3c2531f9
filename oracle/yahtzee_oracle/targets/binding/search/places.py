"""Places inside a value, such as `card.upper['ones']`, where points or dice may be."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from typing import Any, NamedTuple

from yahtzee_oracle.programs.limits import meter
from yahtzee_oracle.programs.widgets import CONTENT, Holder
from yahtzee_oracle.targets.binding.search.workbench import Workbench

Place = tuple[Any, ...]
"""A variable's name, and then keys, `Attribute`s, `Paired`s, `Listed`s and `Offered`s."""

_DEPTH = 6
_WIDTH = 40
_MOST = 500
_LEAVES = (int, str, float, type(None))


class Attribute(str):
    __slots__ = ()


class Paired(NamedTuple):
    """The partner of this name, in a list of pairs or in two lists side by side."""

    name: str
    way: str


class Listed(NamedTuple):
    """Whether this name is among the texts in a list, or among a dict's values."""

    name: str
    in_values: bool


class Offered(NamedTuple):
    """The most points that are offered for this box, of which there may be none or several."""

    name: Any
    in_rows: bool
    """True for `[("pair", 8, ...), ("pair", 12, ...)]`, and false for `{"pair": [8, 12]}`."""


_PAIRINGS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "name first": (iter, "{}"),
    "name second": (lambda pairs: map(reversed, pairs), "map(reversed, {})"),
    "two lists": (lambda lists: zip(*lists), "zip(*{})"),
}


def parts_of(bench: Workbench, value: Any) -> list[tuple[Any, Any]]:
    """The keys and values directly inside a value."""
    parts: list[tuple[Any, Any]] = []
    if type(value).__module__ == "numpy":
        value = value.tolist() if getattr(value, "size", _MOST + 1) <= _MOST else None
    if isinstance(value, Mapping) and len(value) <= _WIDTH:
        parts += value.items()
    elif isinstance(value, (list, tuple)) and len(value) <= _WIDTH:
        parts += _pairs(value) or enumerate(value)
    if isinstance(value, type) and bench.is_own(value):
        # An enum's `_member_names_` and the like would look like dice if it has five members.
        own = ((k, v) for k, v in vars(value).items() if k[:2] != "__" and not k[0] == k[-1] == "_")
        named = [(k, v) for k, v in own if not callable(v)]
    elif bench.is_own(type(value)) and not isinstance(value, Enum):
        slots = [
            (name, getattr(value, name, None)) for name in vars(type(value)).get("__slots__", ())
        ]
        named = [*getattr(value, "__dict__", {}).items(), *slots]
    elif isinstance(value, Holder):
        named = [(CONTENT, value.tk_content)]
    else:
        return parts
    return parts + [(Attribute(name), part) for name, part in named]


def _pairs(items: Any) -> list[tuple[Paired, Any]]:
    if not items or not all(isinstance(item, (list, tuple)) for item in items):
        return []
    for way, (pair_up, _) in _PAIRINGS.items():
        pairs = [tuple(pair) for pair in pair_up(items)]
        if all(len(p) == 2 and type(p[0]) is str and not isinstance(p[1], str) for p in pairs):
            return [(Paired(name, way), value) for name, value in pairs]
    return []


def leaves(bench: Workbench, roots: list[Place], depth: int = _DEPTH) -> dict[Place, Any]:
    """Every number, text and `None` under these places in the trial's variables."""
    found: dict[Place, Any] = {}
    seen: set[int] = set()
    pending = [(root, read(bench, root)) for root in roots]
    for place, value in pending:
        if isinstance(value, _LEAVES):
            found[place] = value
        elif getattr(type(value), "__module__", "") == "numpy" and not value.shape:
            found[place] = value.item()
        elif id(value) not in seen and len(place) < depth and len(pending) < _MOST:
            seen.add(id(value))
            pending += [((*place, key), part) for key, part in parts_of(bench, value)]
            if place == ("result",):
                found.update({(*place, key): True for key in _listed(bench, value)})
            if place[0] == "result" and len(place) <= 2:
                offers = ((*place, key) for key in _offers(bench, value))
                found.update({at: read(bench, at) for at in offers})
    meter.used += 2 * len(pending)
    return found


def _listed(bench: Workbench, value: Any) -> list[Listed]:
    """The boxes in a list of those that the dice qualify for."""
    is_dict = isinstance(value, dict)
    items = value.values() if is_dict else value if isinstance(value, (list, tuple, set)) else ()
    texts = sorted(item for item in items if type(item) is str)
    return [Listed(text, is_dict) for text in texts if bench.question.box_in(text)]


def _offers(bench: Workbench, value: Any) -> list[Offered]:
    if type(value) is dict:
        lists = (k for k, v in value.items() if type(v) is list and {*map(type, v)} == {int})
        return [Offered(key, False) for key in lists if bench.question.box_in(name_of(key))]
    rows = value if type(value) is list and len(value) <= _WIDTH and not _pairs(value) else []
    are_rows = all(type(row) is tuple and len(row) > 1 and type(row[1]) is int for row in rows)
    return [Offered(row[0], True) for row in rows if are_rows and bench.text_of(row[0])]


def read(bench: Workbench, place: Place) -> Any:
    """What is there now, or `None` if there is no such place."""
    value: Any = bench.scope.get(place[0])
    with suppress(Exception):
        for key in place[1:]:
            if isinstance(key, Attribute):
                value = getattr(value, key)
            elif isinstance(key, Paired):
                value = dict(_PAIRINGS[key.way][0](value))[key.name]
            elif isinstance(key, Offered) and key.in_rows:
                value = max((row[1] for row in value if row[0] == key.name), default=0)
            elif isinstance(key, Offered):
                value = max(value.get(key.name) or [0])
            elif isinstance(key, Listed):
                value = key.name in (value.values() if key.in_values else value)
            else:
                value = value[key]
        return value
    return None


def missing_at(bench: Workbench, place: Place) -> int:
    """Which of the place's keys is missing, or 0. A dict may lack it, or the result be `None`."""
    is_attribute = len(place) == 2 and isinstance(place[1], Attribute)
    if is_attribute and place[0] == "result" and read(bench, place[:1]) is None:
        return 1
    for depth in range(1, len(place)):
        holder = read(bench, place[:depth])
        if (
            isinstance(holder, dict)
            and not isinstance(place[depth], Attribute)
            and place[depth] not in holder
        ):
            return depth
    return 0


def text_of(bench: Workbench, place: Place, root: str = "", optional: int = 0) -> str:
    """The place as Python, or "" if it cannot be written. The key at `optional` may be missing."""
    text, test = root or str(place[0]), ""
    for depth, key in enumerate(place[1:], 1):
        if isinstance(key, Attribute):
            test += f" if {text} is not None else 0" * (depth == optional)
            text = f"{text}.{key}"
        elif isinstance(key, Paired):
            text = f"dict({_PAIRINGS[key.way][1].format(text)}).get({key.name!r})"
        elif isinstance(key, Offered) and key.in_rows:
            points = f"row[1] for row in {text} if row[0] == {bench.text_of(key.name)}"
            text = f"max(({points}), default=0)"
        elif isinstance(key, Offered):
            text = f"max({text}.get({bench.text_of(key.name)}) or [0])"
        elif isinstance(key, Listed):
            text = f"({key.name!r} in {text}{'.values()' * key.in_values})"
        elif not (written := bench.text_of(key)):
            return ""
        elif depth == optional == len(place) - 1:
            text += f".get({written})"
        else:
            test += f" if {written} in {text} else 0" * (depth == optional)
            text += f"[{written}]"
    return text + test


def name_of(key: object) -> str:
    """The words in a key."""
    key = key.name if isinstance(key, Offered) else key
    return (
        key.name if isinstance(key, (Enum, Paired, Listed)) else key if isinstance(key, str) else ""
    )


def number_of(key: object) -> int | None:
    """A key as a position on the card."""
    key = key.name if isinstance(key, Offered) else key
    if isinstance(key, Enum):
        return list(type(key)).index(key) if key in list(type(key)) else None
    if isinstance(key, Paired):
        key = key.name
    if isinstance(key, str):
        found = re.fullmatch("[A-Za-z_ ]*([0-9]{1,2})", key)
        return int(found[1]) if found else None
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
