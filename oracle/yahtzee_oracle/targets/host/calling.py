"""Works out from a target's signatures which levels it offers, and how to call it."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from .crashes import Unusable

WHAT_A_TARGET_IS = (
    "A target is a function `(dice, box) -> int`, or a class with `enter(dice, box)` "
    "or with `roll(hold, faces)`, `choose(box)` and `dice`."
)
_WHAT_A_DICT_HOLDS = (
    'Write any part of `{"score": function, "card": Class, "game": Class, "dice": function}`.'
)
_METHODS = {"card": ["enter"], "game": ["roll", "choose"]}
_DICE_WORDS = {"dice", "dices", "roll", "rolls", "hand", "faces"}
_BOX_WORDS = {"box", "category", "cat", "field", "slot"}


class Calls:
    """What the target offers. Raises `Unusable` if that is nothing, or it cannot be called."""

    def __init__(self, target: object, name: str) -> None:
        self.levels: list[str] = []
        self.score: Any = None
        self.game_class: Any = None
        self.enter: Any = None
        self.throw: Any = None
        self._cannot_take_throw: dict[str, str] = {}
        if isinstance(target, dict):
            self._read_dict(target, name)
        elif isinstance(target, type):
            self._read_class(target, name, _levels_of_class(target))
        else:
            self._read_scorer(target, name)

    def require_throw(self, op: str) -> None:
        if name := self._cannot_take_throw.get(op):
            raise Unusable(
                f"These rules score by the throw, and `{name}` has no parameter `throw`.",
                "Add `throw=None` to its parameters. It is 1 for dice that are scored after "
                "a turn's first throw, and so on. None means the last throw.",
            )

    def _read_dict(self, target: dict[str, Any], name: str) -> None:
        if not target or not target.keys() <= {"score", "dice", *_METHODS}:
            raise Unusable(f"`{name}` is a dict, but not one of levels.", _WHAT_A_DICT_HOLDS)
        if "score" in target:
            self._read_scorer(target["score"], f'{name}["score"]')
        if levels := [level for level in _METHODS if level in target]:
            if target[levels[0]] is not target[levels[-1]]:
                raise Unusable(
                    f"`{name}` gives `card` and `game` different classes.",
                    "Give both the same class, or make two targets.",
                )
            self._read_class(target[levels[0]], f'{name}["{levels[0]}"]', levels)
        if "dice" in target:
            self.throw = target["dice"]
            if not callable(self.throw) or not _takes(self.throw, 0):
                raise Unusable(
                    f'`{name}["dice"]` cannot be called without arguments.',
                    "Make it a function that returns one throw of all the dice, as a list.",
                )
            self.levels.append("dice")

    def _read_scorer(self, function: Any, name: str) -> None:
        if not callable(function):
            raise Unusable(f"`{name}` is neither a function nor a class.", WHAT_A_TARGET_IS)
        if not _takes(function, 2):
            fix = WHAT_A_TARGET_IS
            if _takes(function, 2, throw=1):
                fix = "Write `throw=None`: without a throw, the dice are those of the last one."
            raise Unusable(f"`{name}` cannot be called as `{name}(dice, box)`.", fix)
        if not _takes(function, 2, throw=1):
            self._cannot_take_throw["score"] = name
        self.score = function
        if _is_reversed(_parameters(function), name):
            self.score = lambda dice, box, **more: function(box, dice, **more)
        self.levels.append("score")

    def _read_class(self, target: Any, name: str, levels: list[str]) -> None:
        if not levels or not set(levels) <= set(_levels_of_class(target)):
            wanted = " and ".join(f"`{level}`" for level in levels) or "every level"
            raise Unusable(f"The class `{name}` lacks the methods of {wanted}.", WHAT_A_TARGET_IS)
        if not _takes(target, 0):
            raise Unusable(
                f"The class `{name}` cannot be called without arguments.",
                "Give its parameters defaults, or name a subclass that supplies them.",
            )
        self.game_class = target
        self.levels += levels
        if "card" in levels:
            self._read_enter(target, f"{name}.enter")

    def _read_enter(self, target: Any, name: str) -> None:
        selves = int(inspect.isfunction(inspect.getattr_static(target, "enter", None)))
        if not _takes(target.enter, selves + 2, throw=1):
            self._cannot_take_throw["enter"] = name
        if _is_reversed(_parameters(target.enter)[selves:], name):
            self.enter = lambda game, dice, box, **more: game.enter(box, dice, **more)
        else:
            self.enter = lambda game, dice, box, **more: game.enter(dice, box, **more)


def _levels_of_class(target: object) -> list[str]:
    return [
        level
        for level, needed in _METHODS.items()
        if all(callable(getattr(target, method, None)) for method in needed)
    ]


def _is_reversed(parameters: list[str], name: str) -> bool:
    """Whether the names say `(box, dice)`. Raises `Unusable` if only one of the two says so."""
    if len(parameters) < 2:
        return False
    first, second = (set(parameter.lower().split("_")) for parameter in parameters[:2])
    if first & _DICE_WORDS or second & _BOX_WORDS:
        return False
    box_first, dice_second = bool(first & _BOX_WORDS), bool(second & _DICE_WORDS)
    if box_first != dice_second:
        raise Unusable(
            f"`{name}` takes `({', '.join(parameters[:2])})`, which looks like the wrong order.",
            "Put the dice first and the box second, or name the two `box` and `dice`.",
        )
    return box_first


def _signature(function: Callable[..., object]) -> inspect.Signature | None:
    try:
        return inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):
        return None  # Compiled code may not say.


def _parameters(function: Callable[..., object]) -> list[str]:
    signature = _signature(function)
    return list(signature.parameters) if signature else []


def _takes(function: Callable[..., object], count: int, **keywords: object) -> bool:
    try:
        if signature := _signature(function):
            signature.bind(*range(count), **keywords)
    except TypeError:
        return False
    return True
