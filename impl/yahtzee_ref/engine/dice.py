"""Dice and holds, and the look-ups that read them.

Input is checked by looking it up: only what is valid has an entry. A valid call so pays
nothing for validation, and the `*_error` functions explain a failed look-up afterwards.
"""

import os
from collections.abc import Callable, Collection, Sequence
from hashlib import shake_128
from itertools import combinations_with_replacement, product
from operator import index, itemgetter
from typing import Any

from yahtzee_ref.engine.kernel import THROWS_PER_TURN as THROWS_PER_TURN

Dice = tuple[int, ...]

DICE_COUNT = 5
FACES = range(1, 7)

# The 252 ways that the dice can fall when order is ignored, and the 7,776 when it is not.
ROLLS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, DICE_COUNT))
THROWS: tuple[Dice, ...] = tuple(product(FACES, repeat=DICE_COUNT))

# Five booleans -> the kernel's hold.
HOLD_OF = {
    held: sum(kept << die for die, kept in enumerate(held))
    for held in product((False, True), repeat=DICE_COUNT)
}
# By hold, what picks the dice after a throw out of `dice before + faces thrown`.
PICKERS: tuple[Callable[[Dice], Dice], ...] = tuple(
    itemgetter(*(die if hold >> die & 1 else DICE_COUNT + die for die in range(DICE_COUNT)))
    for hold in range(len(HOLD_OF))
)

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


def random_bytes(seed: int | None, count: int) -> bytes:
    """Bytes that depend on the seed alone, on any machine; without a seed, fresh ones."""
    if seed is None:
        return os.urandom(count)
    try:
        return shake_128(b"%x" % index(seed)).digest(count)
    except TypeError:
        raise TypeError(f"seed must be a whole number or None, not {seed!r}") from None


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
