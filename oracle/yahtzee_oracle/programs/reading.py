"""Reads the ways in which programs say "no points" and "not allowed"."""

from __future__ import annotations

import dis
import linecache
import random
from collections.abc import Callable, Iterable
from typing import Any

from yahtzee_oracle.programs.guards import Forbidden
from yahtzee_oracle.programs.limits import Waiting

_RAISE = dis.opmap["RAISE_VARARGS"]


def points(call: Callable[..., object], *arguments: object) -> object:
    """What the call gives, or 0 where the program says in its own way that dice do not qualify."""
    try:
        value = call(*arguments)
    except (Exception, Waiting) as error:
        if is_deliberate(error):
            return 0
        raise
    return value if type(value) is int and value >= 0 else as_points(value)


def as_points(value: Any) -> Any:
    """`None`, `False`, a negative number and a mark such as "x" are all 0."""
    if isinstance(value, str):
        return int(value) if value.strip().isdecimal() else 0
    if getattr(value, "shape", None) == ():
        value = value.item()
    if value is None or value is False or (isinstance(value, (int, float)) and value < 0):
        return 0
    is_whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
    return int(value) if is_whole and value is not True else value


def refused(call: Callable[..., object], *arguments: object) -> bool:
    """Makes the call, and says whether it gave False, or ended in a `raise` of the program's."""
    try:
        return call(*arguments) is False
    except (Exception, Waiting) as error:
        if is_deliberate(error):
            return True
        raise


def is_deliberate(error: BaseException) -> bool:
    """A `raise` in the program is a refusal. A slip such as `list.index` is a crash."""
    if isinstance(error, Waiting):
        return True
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or isinstance(error, (Forbidden, NotImplementedError)):
        return False
    frame = last.tb_frame
    return (
        "__step__" in frame.f_builtins
        and frame.f_code.co_code[last.tb_lasti] == _RAISE
        and "assert " not in linecache.getline(frame.f_code.co_filename, last.tb_lineno)
    )


def set_faces(objects: Iterable[object], attribute: Any, dice: Iterable[int]) -> Any:
    """Makes a program's die objects show these faces, and gives them back."""
    for die, face in zip(objects, dice):
        if isinstance(die, (dict, list)):
            die[attribute] = face
        else:
            setattr(die, attribute, face)
    return objects


def shuffled(dice: list[int]) -> list[int]:
    """Dice that a program has sorted would not look independent."""
    return random.SystemRandom().sample(dice, len(dice))
