"""Checks a rule set's choice of dice: its types `Die` and `Face`."""

from math import comb

from yahtzee_oracle.language import limits
from yahtzee_oracle.language.source import Place, RuleError
from yahtzee_oracle.language.types import DiceSet, Range, Type

COUNTED = {"Die": ("dice", limits.DICE), "Face": ("faces", limits.FACES)}


def counted_from_one(name: str, type: Type, place: Place) -> Range:
    """`Die` or `Face`, as a range that keeps its name for messages."""
    things, allowed = COUNTED[name]
    if not isinstance(type, Range) or type.low != 1:
        raise RuleError(
            place,
            f"`{name}` numbers the {things}, so it must be a range from 1",
            f"For 4 {things}, write `override type {name} = 1..4`.",
        )
    if type.high not in allowed:
        raise RuleError(
            place,
            f"the number of {things} must be from {allowed[0]} to {allowed[-1]}, not {type.high}",
            f"Write, for one, `override type {name} = 1..{allowed[-1 if type.high > 1 else 0]}`.",
        )
    return Range(1, type.high, name)


def dice_set(die: Range, face: Range, place: Place) -> DiceSet:
    dice = DiceSet(die, face)
    if (rolls := _rolls(die.high, face.high)) > limits.ROLLS:
        most_dice = max(n for n in limits.DICE if _rolls(n, face.high) <= limits.ROLLS)
        most_faces = max(n for n in limits.FACES if _rolls(die.high, n) <= limits.ROLLS)
        raise RuleError(
            place,
            f"{dice} make {rolls:,} different rolls, more than the limit of {limits.ROLLS:,}",
            f"Use at most {most_dice} of these dice, or give them at most {most_faces} faces.",
        )
    return dice


def _rolls(dice: int, faces: int) -> int:
    """How many rolls differ in more than their order."""
    return comb(dice + faces - 1, dice)
