"""A scorecard. The kernel decides every entry; the card only adds up."""

from collections.abc import Mapping, Sequence
from typing import Self

from yahtzee_ref.engine.boxes import BOX_NAMES, BOXES, UPPER_BOXES, box_of
from yahtzee_ref.engine.dice import ROLLS, roll_of
from yahtzee_ref.engine.kernel import BOX_COUNT, YAHTZEE_BONUS, legal_boxes, points, step
from yahtzee_ref.engine.tables import table_of

GAME_OVER = "the game is over: every box is filled"


class IllegalMove(ValueError):
    """A well-formed move that the rules do not allow now. Nothing has changed."""


class Card:
    """A scorecard under one of RULE_SETS, for dice thrown elsewhere."""

    __slots__ = ("_rules", "_scores", "_summary", "_table", "_total")

    def __init__(self, rules: str = "handheld") -> None:
        self._table = table_of(rules)
        self._rules = rules
        self._summary = 0
        self._total = 0
        self._scores: dict[str, int] = {}

    def enter(self, dice: Sequence[int], box: str) -> int:
        """Fill a box, and return what the total gains, bonuses included."""
        return self._enter(roll_of(dice), box)

    def points(self, dice: Sequence[int], box: str) -> int:
        """What these dice are worth in a box, legal or not: as a joker too, without bonuses."""
        return points(self._table, self._summary, roll_of(dice), box_of(box))

    def legal_boxes(self, dice: Sequence[int]) -> tuple[str, ...]:
        """The boxes that these dice may fill, in display order."""
        return BOX_NAMES[legal_boxes(self._table, self._summary, roll_of(dice))]

    @property
    def rules(self) -> str:
        """The name of the rule set."""
        return self._rules

    @property
    def scores(self) -> Mapping[str, int]:
        """A snapshot of the filled boxes and their own points, in display order."""
        return {box: self._scores[box] for box in BOXES if box in self._scores}

    @property
    def total(self) -> int:
        """All points so far, bonuses included."""
        return self._total

    @property
    def upper_subtotal(self) -> int:
        """The sum of the upper row, without any bonus."""
        return sum(self._scores.get(box, 0) for box in UPPER_BOXES)

    @property
    def upper_bonus(self) -> int:
        """The points that the upper bonus has paid."""
        return self._bonus_points() % YAHTZEE_BONUS

    @property
    def bonuses(self) -> int:
        """How many Yahtzee bonuses have been paid."""
        return self._bonus_points() // YAHTZEE_BONUS

    @property
    def over(self) -> bool:
        """Whether every box is filled."""
        return len(self._scores) == BOX_COUNT

    def copy(self) -> Self:
        """An independent card with the same entries."""
        twin = object.__new__(type(self))
        twin._table = self._table
        twin._rules = self._rules
        twin._summary = self._summary
        twin._total = self._total
        twin._scores = self._scores.copy()
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<Card {self._rules}: {len(self._scores)} of {BOX_COUNT} boxes, total {self.total}>"

    def _bonus_points(self) -> int:
        # The upper bonus is smaller than one Yahtzee bonus, so division tells the two apart.
        return self._total - sum(self._scores.values())

    def _enter(self, roll: int, name: str) -> int:
        box = box_of(name)
        legal, gain, after = step(self._table, self._summary, roll, box)
        if not legal:
            raise self._refusal(roll, name)
        self._scores[name] = points(self._table, self._summary, roll, box)
        self._summary = after
        self._total += gain
        return gain

    def _refusal(self, roll: int, box: str) -> IllegalMove:
        if self.over:
            return IllegalMove(GAME_OVER)
        why = "is already filled" if box in self._scores else "may not take this further Yahtzee"
        return IllegalMove(f"{box} {why}: choose {' or '.join(self.legal_boxes(ROLLS[roll]))}")
