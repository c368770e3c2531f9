"""One roll in one box, without a card."""

from collections.abc import Sequence

from yahtzee_ref.engine import kernel
from yahtzee_ref.engine.boxes import BOX_INDEX, box_error
from yahtzee_ref.engine.dice import LOOKUP_FAILED, ROLLS, by_dice, dice_error
from yahtzee_ref.engine.tables import table_of

# The kernel's answers for an empty card, on which the rule sets agree.
_TABLE = table_of("handheld")
_POINTS: dict[int, dict[int, dict[int, dict[int, dict[int, dict[str, int]]]]]] = by_dice(
    [
        {name: kernel.points(_TABLE, 0, roll, box) for name, box in BOX_INDEX.items()}
        for roll in range(len(ROLLS))
    ]
)


def score(dice: Sequence[int], box: str) -> int:
    """The points that five dice, in any order, earn in a box of an empty card."""
    try:
        a, b, c, d, e = dice
        by_box = _POINTS[a][b][c][d][e]
    except LOOKUP_FAILED:
        raise dice_error(dice) from None
    try:
        return by_box[box]
    except LOOKUP_FAILED:
        raise box_error(box) from None
