"""The rules, as pure functions of integers that Numba compiles unchanged.

The arguments:

    table     a rule set, as the flat sequence that `tables.py` builds
    summary   all that the future of a card depends on; 0 is the empty card
    roll      an index into the 252 sorted rolls
    box       an index into BOXES

Nothing is validated here. This file imports nothing of the engine, so that compiled code
depends on this file alone.
"""

from collections.abc import Sequence

Table = Sequence[int]

BOX_COUNT = 13
ROLL_COUNT = 252
UPPER_BOX_COUNT = 6
YAHTZEE_BOX = 12

UPPER_BONUS = 35
UPPER_BONUS_AT = 63
YAHTZEE_BONUS = 100
THROWS_PER_TURN = 3

# A hold has one bit for each die that is kept.
HOLD_NONE = 0
HOLD_ALL = 0b11111

# A set of boxes has one bit for each.
ALL_BOXES = (1 << BOX_COUNT) - 1
LOWER_ROW = ALL_BOXES >> UPPER_BOX_COUNT << UPPER_BOX_COUNT
YAHTZEE_FILLED = 1 << YAHTZEE_BOX

# A summary, from its lowest bit: the set of filled boxes, the Sub-Total up to 63, whether the
# Yahtzee box holds its 50 and, only under a cap, the number of Yahtzee bonuses paid.
SUBTOTAL_SHIFT = 13
SUBTOTAL_MASK = 0b111111
YAHTZEE_SCORED = 1 << 19
BONUSES_SHIFT = 20

# A table starts with one entry a roll: for five alike, the set of just the upper box of that
# face, and otherwise 0. The settings follow, then two blocks of points by roll and box.
JOKER_NEEDS = ROLL_COUNT
OWN_BOX_FORCED = ROLL_COUNT + 1
LOWER_ROW_FORCED = ROLL_COUNT + 2
BONUS_IN_ANY_BOX = ROLL_COUNT + 3
BONUS_CAP = ROLL_COUNT + 4
ORDINARY_POINTS = ROLL_COUNT + 5
JOKER_POINTS = ORDINARY_POINTS + ROLL_COUNT * BOX_COUNT


def legal_holds(summary: int, throws: int) -> int:
    """After so many throws in a turn, a throw is legal if its hold is below this number."""
    if throws == THROWS_PER_TURN or summary & ALL_BOXES == ALL_BOXES:
        return 0
    return HOLD_ALL if throws else HOLD_NONE + 1


def legal_boxes(table: Table, summary: int, roll: int) -> int:
    """The set of boxes that this roll may fill."""
    open_boxes = ~summary & ALL_BOXES
    own_box = table[roll]
    if own_box and summary & table[JOKER_NEEDS]:
        if open_boxes & own_box:
            if table[OWN_BOX_FORCED]:
                return own_box
        elif table[LOWER_ROW_FORCED] and open_boxes & LOWER_ROW:
            return open_boxes & LOWER_ROW
    return open_boxes


def points(table: Table, summary: int, roll: int, box: int) -> int:
    """The box's own points: a joker's included, bonuses not."""
    if summary & table[roll] and summary & table[JOKER_NEEDS]:
        return table[JOKER_POINTS + roll * BOX_COUNT + box]
    return table[ORDINARY_POINTS + roll * BOX_COUNT + box]


def step(table: Table, summary: int, roll: int, box: int) -> tuple[bool, int, int]:
    """Enter a roll in a box: (legal, gain with bonuses, next summary).

    An illegal entry gains nothing and leaves the summary as it was.
    """
    this_box = 1 << box
    if not legal_boxes(table, summary, roll) & this_box:
        return False, 0, summary

    gain = points(table, summary, roll, box)
    after = summary + this_box

    if box < UPPER_BOX_COUNT:
        missing = UPPER_BONUS_AT - (summary >> SUBTOTAL_SHIFT & SUBTOTAL_MASK)
        if gain < missing:
            after += gain << SUBTOTAL_SHIFT
        elif missing:
            after += missing << SUBTOTAL_SHIFT
            gain += UPPER_BONUS
    elif box == YAHTZEE_BOX and gain:
        after += YAHTZEE_SCORED

    own_box = table[roll]
    if own_box and summary & YAHTZEE_SCORED and (own_box == this_box or table[BONUS_IN_ANY_BOX]):
        if not table[BONUS_CAP]:
            gain += YAHTZEE_BONUS
        elif summary >> BONUSES_SHIFT < table[BONUS_CAP]:
            gain += YAHTZEE_BONUS
            after += 1 << BONUSES_SHIFT

    return True, gain, after
