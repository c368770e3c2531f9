"""The names of the boxes."""

from yahtzee_ref.engine.kernel import UPPER_BOX_COUNT

BOXES = (
    "aces",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "three_of_a_kind",
    "four_of_a_kind",
    "full_house",
    "small_straight",
    "large_straight",
    "chance",
    "yahtzee",
)
UPPER_BOXES = BOXES[:UPPER_BOX_COUNT]
BOX_INDEX = {name: index for index, name in enumerate(BOXES)}


class _Names(dict[int, tuple[str, ...]]):
    def __missing__(self, boxes: int) -> tuple[str, ...]:
        names = self[boxes] = tuple(name for name in BOXES if boxes >> BOX_INDEX[name] & 1)
        return names


# A set of boxes, one bit for each -> their names in display order. Filled on demand.
BOX_NAMES = _Names()


def box_error(box: object) -> Exception:
    """What to raise for something that names no box."""
    from difflib import get_close_matches  # slow to load, and needed only here

    choices = f"the boxes are {', '.join(BOXES)}"
    if not isinstance(box, str):
        return TypeError(f"a box is given by its name, not {box!r}: {choices}")
    if not box.strip():
        return ValueError(f"the box name is empty: {choices}")
    close = get_close_matches(box.lower(), BOXES, n=1, cutoff=0.7)
    hint = f"did you mean {close[0]!r}?" if close else choices
    return ValueError(f"there is no box {box!r}: {hint}")


def box_of(name: str) -> int:
    """The index in BOXES of a box's name."""
    try:
        return BOX_INDEX[name]
    except (KeyError, TypeError):
        raise box_error(name) from None
