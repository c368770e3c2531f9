"""From a request on the wire to a step, with a plain error for one that is not well formed."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from yahtzee_oracle.errors import InputError, did_you_mean
from yahtzee_oracle.game.steps import (
    STEPS_OF_LEVEL,
    Choose,
    Dice,
    Down,
    Enter,
    Hold,
    Press,
    Roll,
    Score,
    Step,
    Throw,
    Up,
    hold_button,
)
from yahtzee_oracle.language.tree import Level, Spec

PROTOCOL = 1
LINE_LIMIT = 1 << 16
DICE_LEVEL = "dice"
"""A target that lists this level throws its own dice on request. It is no level of the rules."""
LEVELS = (*map(str, Level), DICE_LEVEL)
STEP_TYPES = {kind.__name__.lower(): kind for kinds in STEPS_OF_LEVEL.values() for kind in kinds}
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class BadRequest(InputError):
    """A request that is not well formed. An illegal move is well formed, and is refused instead."""


class Vocabulary(NamedTuple):
    """What the requests of one rule set may name."""

    boxes: Collection[str]
    dice: int
    faces: int
    scoring_throws: int = 0

    @classmethod
    def of(cls, spec: Spec) -> "Vocabulary":
        return cls(spec.boxes, spec.dice.count, len(spec.dice.faces), len(spec.scoring_throws))


def show(value: object, limit: int = 120) -> str:
    """A value as it stands on the wire, cut to a length that suits a message."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=repr)
    text = text.encode(errors="backslashreplace").decode()
    return text if len(text) <= limit else text[:limit] + "..."


def in_words(number: int) -> str:
    return _NUMBER_WORDS[number] if 0 <= number < len(_NUMBER_WORDS) else str(number)


def is_hello(request: object) -> bool:
    return isinstance(request, dict) and request.get("op") == "hello"


def step_from(request: object, vocabulary: Vocabulary) -> Step:
    """For any request but `hello`. Raises `BadRequest`."""
    if not isinstance(request, dict):
        raise BadRequest(f'A request is a JSON object such as {{"op":"new"}}, not {show(request)}.')
    if request.get("op") == "throw":
        return Throw()
    op = _name(request, "op", ("hello", *STEP_TYPES))
    match op:
        case "score" | "enter":
            dice = _dice(request, "dice", vocabulary)
            box, throw = _name(request, "box", vocabulary.boxes), _throw(request, vocabulary)
            return Score(dice, box, throw) if op == "score" else Enter(dice, box, throw)
        case "roll":
            return Roll(_hold(request, vocabulary), _dice(request, "faces", vocabulary))
        case "choose":
            return Choose(_name(request, "box", vocabulary.boxes))
        case "press":
            holds = (hold_button(die + 1).button for die in range(vocabulary.dice))
            button = _name(request, "button", ("on", "new_game", "roll", *holds, "select", "enter"))
            return Press(button, _dice(request, "faces", vocabulary) if button == "roll" else None)
        case "down":
            return Down(_name(request, "button", ("roll",)), _dice(request, "faces", vocabulary))
        case "up":
            return Up(_name(request, "button", ("roll",)))
    return STEP_TYPES[op]()


def _name(request: Mapping[str, Any], key: str, known: Collection[str]) -> str:
    name = request.get(key)
    if isinstance(name, str) and name in known:
        return name
    mistake = f"`{key}` cannot be {show(name)}." if key in request else f"`{key}` is missing."
    nearest = did_you_mean(name[:100], known) if isinstance(name, str) else ""
    raise BadRequest(f"{mistake} {nearest or 'Use one of: ' + ', '.join(known) + '.'}")


def _dice(request: Mapping[str, Any], key: str, vocabulary: Vocabulary) -> Dice:
    dice, count, faces = request.get(key), vocabulary.dice, vocabulary.faces
    if _is_list_of(dice, int, count) and min(request[key]) >= 1 and max(request[key]) <= faces:
        return tuple(request[key])
    example = [min(face, faces) for face in (1, 2, 3, 3, 4, 5, 5, 6)[:count]]
    wanted = f"{in_words(count)} whole numbers from 1 to {faces}, such as {show(example)}"
    raise _not_a_list(request, key, wanted)


def _hold(request: Mapping[str, Any], vocabulary: Vocabulary) -> Hold:
    if _is_list_of(request.get("hold"), bool, vocabulary.dice):
        return tuple(request["hold"])
    example = [die == 0 for die in range(vocabulary.dice)]
    wanted = f"{in_words(vocabulary.dice)} booleans, such as {show(example)}"
    raise _not_a_list(request, "hold", wanted)


def _throw(request: Mapping[str, Any], vocabulary: Vocabulary) -> int | None:
    """Where the throw does not matter, it is one more unknown key, and is ignored."""
    if "throw" not in request or not vocabulary.scoring_throws:
        return None
    throw, last = request["throw"], vocabulary.scoring_throws
    if type(throw) is not int or not 1 <= throw <= last:
        raise BadRequest(f"`throw` must be a whole number from 1 to {last}, not {show(throw)}.")
    return throw


def _is_list_of(value: object, kind: type, count: int) -> bool:
    return type(value) is list and len(value) == count and set(map(type, value)) == {kind}


def _not_a_list(request: Mapping[str, Any], key: str, wanted: str) -> BadRequest:
    if key not in request:
        return BadRequest(f"`{key}` is missing. It is a list of {wanted}.")
    return BadRequest(f"`{key}` must be a list of {wanted}, not {show(request[key])}.")
