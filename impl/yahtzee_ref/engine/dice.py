"""Dice and holds, and the look-ups that read them.

Input is checked by looking it up: only what is valid has an entry. A valid call so pays
nothing for validation, and the `*_error` functions explain a failed look-up afterwards.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import combinations_with_replacement, product
from operator import itemgetter
from typing import Any

Dice = tuple[int, ...]

DICE_COUNT = 5
FACES = range(1, 7)
THROWS_PER_TURN = 3

# The 252 ways that the dice can fall when order is ignored, and the 7,776 when it is not.
ROLLS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, DICE_COUNT))
THROWS: tuple[Dice, ...] = tuple(product(FACES, repeat=DICE_COUNT))

# A hold -> what picks the dice after a throw out of `dice before + faces thrown`.
HOLDS: dict[tuple[bool, ...], Callable[[Dice], Dice]] = {
    hold: itemgetter(*(die if held else die + DICE_COUNT for die, held in enumerate(hold)))
    for hold in product((False, True), repeat=DICE_COUNT)
}
HOLD_NONE = HOLDS[(False,) * DICE_COUNT]
HOLD_ALL = HOLDS[(True,) * DICE_COUNT]

# What a failed look-up of dice, a hold or a name raises.
LOOKUP_FAILED = (KeyError, TypeError, ValueError)

_FACE = {face: face for face in FACES}


def by_dice(values: Sequence[object]) -> Any:
    """Nest one value a roll so that `result[a][b][c][d][e]` finds it from dice in any order.

    Five look-ups of small ints beat sorting the dice or hashing them as a tuple. They are
    dicts because a list would take -1 for a face.
    """
    level: dict[Dice, Any] = dict(zip(ROLLS, values, strict=True))
    for size in reversed(range(DICE_COUNT)):
        level = {
            seen: {face: level[tuple(sorted((*seen, face)))] for face in FACES}
            for seen in combinations_with_replacement(FACES, size)
        }
    return level[()]


ROLL_INDEX = by_dice(range(len(ROLLS)))


def roll_of(dice: Sequence[int]) -> int:
    """The index in ROLLS of five dice in any order."""
    try:
        a, b, c, d, e = dice
        roll: int = ROLL_INDEX[a][b][c][d][e]
    except LOOKUP_FAILED:
        raise dice_error(dice) from None
    return roll


def as_dice(faces: Sequence[int], what: str) -> Dice:
    """Five faces as a tuple of plain ints."""
    try:
        a, b, c, d, e = faces
        return _FACE[a], _FACE[b], _FACE[c], _FACE[d], _FACE[e]
    except LOOKUP_FAILED:
        raise dice_error(faces, what) from None


def dice_error(dice: object, what: str = "dice") -> Exception:
    """What to raise for something that is not five dice."""
    return _five_error(dice, _FACE, f"{what} must be five whole numbers from 1 to 6")


def hold_error(hold: object) -> Exception:
    """What to raise for something that is not a hold."""
    return _five_error(hold, {False, True}, "hold must be five booleans, True for each die to keep")


def _five_error(given: object, allowed: Collection[object], expected: str) -> Exception:
    if isinstance(given, str) or not isinstance(given, Collection):
        return TypeError(f"{expected}, in a list or tuple, not {given!r}")
    try:
        count = len(given)
    except TypeError:  # a NumPy array without dimensions only claims to be a collection
        count = 1
    if count != DICE_COUNT:
        return ValueError(f"{expected}, but got {count} of them")
    for position, item in enumerate(given, 1):
        if item.__hash__ is None or item not in allowed:
            return ValueError(f"{expected}, but number {position} is {item!r}")
    return ValueError(f"{expected}, not {given!r}")
