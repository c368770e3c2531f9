"""The few names through which a rule set presents a game. The tools know no others."""

from yahtzee_oracle.language.requirements import NUMBER
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import BOOL, DiceSet, Enum, Map, Range, Type


def observed(box: Enum, dice: DiceSet) -> dict[Level, dict[str, Type]]:
    """What each level shows. Each is a `state`, or a `def` without parameters."""
    return {
        Level.CARD: {
            "filled": Map(box, BOOL),
            "score": Map(box, NUMBER),
            "box_points": NUMBER,
            "total": NUMBER,
            "upper_subtotal": NUMBER,
            "bonuses": NUMBER,
            "over": BOOL,
        },
        Level.GAME: {"dice": dice.type, "throws": NUMBER},
        Level.DEVICE: {
            "on": BOOL,
            "rolling": BOOL,
            "counting": BOOL,
            "dice_shown": BOOL,
            "held": dice.hold_type,
            "flashing": BOOL,
            "arrow": box,
            "roll_value": NUMBER,
            "shown_total": NUMBER,
        },
    }


def entry(box: Enum, dice: DiceSet, throw: Range | None) -> dict[str, Type]:
    """The parameters of `enter` and `points`."""
    return {"dice": dice.type, "box": box, **({"throw": throw} if throw else {})}


def moves(box: Enum, dice: DiceSet, throw: Range | None) -> dict[Level, dict[str, dict[str, Type]]]:
    """The actions of each level, with their parameters."""
    return {
        Level.CARD: {"enter": entry(box, dice, throw)},
        Level.GAME: {"roll": {"hold": dice.hold_type, "faces": dice.type}, "choose": {"box": box}},
        Level.DEVICE: {
            "press_on": {},
            "press_new_game": {},
            "push_roll": {"faces": dice.type},
            "release_roll": {},
            "press_hold": {"die": dice.die_type},
            "press_select": {},
            "press_enter": {},
            "tick": {},
        },
    }
