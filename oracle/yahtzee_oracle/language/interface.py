"""The few names through which a rule set presents a game. The tools know no others."""

from yahtzee_oracle.language.expressions import NUMBER
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import BOOL, DICE, DIE, HOLD, Enum, Map, Type


def observed(box: Enum) -> dict[Level, dict[str, Type]]:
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
        Level.GAME: {"dice": DICE, "throws": NUMBER},
        Level.DEVICE: {
            "on": BOOL,
            "rolling": BOOL,
            "counting": BOOL,
            "dice_shown": BOOL,
            "held": HOLD,
            "flashing": BOOL,
            "arrow": box,
            "roll_value": NUMBER,
            "shown_total": NUMBER,
        },
    }


def moves(box: Enum) -> dict[Level, dict[str, dict[str, Type]]]:
    """The actions of each level, with their parameters."""
    return {
        Level.CARD: {"enter": {"dice": DICE, "box": box}},
        Level.GAME: {"roll": {"hold": HOLD, "faces": DICE}, "choose": {"box": box}},
        Level.DEVICE: {
            "press_on": {},
            "press_new_game": {},
            "push_roll": {"faces": DICE},
            "release_roll": {},
            "press_hold": {"die": DIE},
            "press_select": {},
            "press_enter": {},
            "tick": {},
        },
    }
