"""The oracle as a library: load a rule set, start a game, and make moves."""

from collections.abc import Iterable
from copy import copy
from operator import index
from pathlib import Path

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.errors import InputError, did_you_mean
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level, Rule
from yahtzee_oracle.language.types import DIE, FACE, NOTHING_HELD, values


def load_rules(name_or_path: str | Path = DEFAULT) -> "Rules":
    """A shipped rule set, or a rule file. A mistake in it raises `InputError`."""
    return Rules(Machine(load_spec(name_or_path)))


class Refused(ValueError):
    """A move that the rules do not allow, with the `rule`, its `sentence` and `where` it stands."""

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        self.rule = rule.name
        self.sentence = rule.sentence
        self.where = str(rule.place)

    def __str__(self) -> str:
        return f"{self.rule}: {self.sentence} ({self.where})"


class Rules:
    """A rule set, from `load_rules`."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.name = machine.spec.name
        self.boxes = machine.spec.boxes

    def score(self, dice: Iterable[int], box: str) -> int:
        """The points of a roll in a box, on an empty card."""
        return self.new_game().points(dice, box)

    def new_game(self) -> "Game":
        return Game(self._machine)


class Game:
    """One player's game, from `Rules.new_game`. The caller supplies every die.

    An illegal move raises `Refused`, and a malformed one `InputError`. Neither changes anything.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._position = machine.start

    def copy(self) -> "Game":
        return copy(self)

    def legal_boxes(self, dice: Iterable[int] | None = None) -> tuple[str, ...]:
        """The boxes that these dice may fill; by default, the dice on the table."""
        faces = self.dice if dice is None else _dice(dice)
        return tuple(
            box
            for number, box in enumerate(self._machine.spec.boxes)
            if faces and not self._machine.refusal(self._position, Move("enter", (faces, number)))
        )

    def points(self, dice: Iterable[int], box: str) -> int:
        """What the dice would earn in the box on this card, without any bonus."""
        points: int = self._machine.definition("points")(
            self._position, _dice(dice), self._box(box)
        )
        return points

    def enter(self, dice: Iterable[int], box: str) -> None:
        """Plays a whole turn."""
        if self.throws:
            raise InputError("a turn is under way: end it with `choose`")
        self._make(Move("enter", (_dice(dice), self._box(box))))

    def roll(self, hold: Iterable[bool] | None, faces: Iterable[int]) -> None:
        """Throws the dice that are not held, which then show their entry of `faces`."""
        held = NOTHING_HELD if hold is None else tuple(hold) if isinstance(hold, Iterable) else ()
        if len(held) != DIE.high or not all(flag in (True, False) for flag in held):
            raise InputError(f"`hold` must be five booleans or None, not {hold!r}")
        self._make(Move("roll", (tuple(map(bool, held)), _dice(faces))))

    def choose(self, box: str) -> None:
        """Enters the dice on the table in the box."""
        self._make(Move("choose", (self._box(box),)))

    @property
    def dice(self) -> tuple[int, ...] | None:
        """The dice on the table, or None before a turn's first throw."""
        return self._machine.observe(self._position, "dice") if self.throws else None

    @property
    def throws(self) -> int:
        return self._number("throws") if Level.GAME in self._machine.spec.levels else 0

    @property
    def scores(self) -> dict[str, int]:
        """The points in each filled box."""
        filled, score = (self._machine.observe(self._position, n) for n in ("filled", "score"))
        return {box: score[i] for i, box in enumerate(self._machine.spec.boxes) if filled[i]}

    @property
    def total(self) -> int:
        return self._number("total")

    @property
    def upper_subtotal(self) -> int:
        return self._number("upper_subtotal")

    @property
    def bonuses(self) -> int:
        return self._number("bonuses")

    @property
    def over(self) -> bool:
        return bool(self._machine.observe(self._position, "over"))

    def _number(self, name: str) -> int:
        return int(self._machine.observe(self._position, name))

    def _box(self, name: str) -> int:
        boxes = self._machine.spec.boxes
        if name not in boxes:
            fix = did_you_mean(str(name), boxes) or f"The boxes are: {', '.join(boxes)}."
            raise InputError(f"there is no box {name!r}. {fix}")
        return boxes.index(name)

    def _make(self, move: Move) -> None:
        if move.action not in self._machine.spec.actions:
            raise InputError("this rule set has no throws: use `enter`, or let it extend `turn`")
        if guard := self._machine.refusal(self._position, move):
            raise Refused(guard.rule)
        self._position = self._machine.after(self._position, move)


def _dice(given: Iterable[int]) -> tuple[int, ...]:
    try:
        dice = tuple(0 if isinstance(die, bool) else index(die) for die in given)
    except TypeError:
        dice = ()
    if len(dice) != DIE.high or not set(dice) <= set(values(FACE)):
        raise InputError(f"dice are five whole numbers from 1 to 6, not {given!r}")
    return dice
