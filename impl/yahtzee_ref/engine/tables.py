"""What each box pays and how the rule sets differ, laid out as the kernel reads it."""

from yahtzee_ref.engine import kernel
from yahtzee_ref.engine.boxes import BOXES, UPPER_BOXES
from yahtzee_ref.engine.dice import FACES, ROLLS, Dice

_SETTINGS = {
    "handheld": {
        kernel.JOKER_NEEDS: kernel.YAHTZEE_SCORED,
        kernel.OWN_BOX_FORCED: False,
        kernel.LOWER_ROW_FORCED: True,
        kernel.BONUS_IN_ANY_BOX: False,
        kernel.BONUS_CAP: 3,
    },
    "official": {
        kernel.JOKER_NEEDS: kernel.YAHTZEE_FILLED,
        kernel.OWN_BOX_FORCED: True,
        kernel.LOWER_ROW_FORCED: True,
        kernel.BONUS_IN_ANY_BOX: True,
        kernel.BONUS_CAP: 0,  # no cap
    },
    "free-joker": {
        kernel.JOKER_NEEDS: kernel.YAHTZEE_FILLED,
        kernel.OWN_BOX_FORCED: False,
        kernel.LOWER_ROW_FORCED: False,
        kernel.BONUS_IN_ANY_BOX: True,
        kernel.BONUS_CAP: 0,
    },
}
RULE_SETS = tuple(_SETTINGS)


def _offers(dice: Dice) -> list[tuple[bool, int]]:
    """For each box in display order: whether the dice qualify, and what it pays if they do."""
    counts = [dice.count(face) for face in FACES]
    most_alike = max(counts)
    shown = "".join("x" if count else " " for count in counts)
    longest_run = max(map(len, shown.split()))
    offers = {
        "three_of_a_kind": (most_alike >= 3, sum(dice)),
        "four_of_a_kind": (most_alike >= 4, sum(dice)),
        "full_house": (3 in counts and 2 in counts, 25),
        "small_straight": (longest_run >= 4, 30),
        "large_straight": (longest_run >= 5, 40),
        "chance": (True, sum(dice)),
        "yahtzee": (most_alike == 5, 50),
    }
    for box, face, count in zip(UPPER_BOXES, FACES, counts, strict=True):
        offers[box] = (True, face * count)
    return [offers[box] for box in BOXES]


def _tables() -> dict[str, tuple[int, ...]]:
    own_boxes = [1 << FACES.index(dice[0]) if len(set(dice)) == 1 else 0 for dice in ROLLS]
    offers = [offer for dice in ROLLS for offer in _offers(dice)]
    ordinary = [points if qualifies else 0 for qualifies, points in offers]
    # A joker need not qualify. Its own upper box is filled, so any other upper box pays it zero.
    joker = [points for _, points in offers]
    places = range(len(own_boxes), kernel.ORDINARY_POINTS)
    return {
        rules: (*own_boxes, *(int(settings[place]) for place in places), *ordinary, *joker)
        for rules, settings in _SETTINGS.items()
    }


_TABLES = _tables()


def table_of(rules: str) -> tuple[int, ...]:
    """The kernel's table for a rule set."""
    try:
        return _TABLES[rules]
    except (KeyError, TypeError):
        raise ValueError(
            f"the engine has no rule set {rules!r}: it plays {', '.join(RULE_SETS)}"
        ) from None
