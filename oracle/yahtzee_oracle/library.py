"""The oracle as a library: load a rule set, start a game, and make moves."""

from collections.abc import Iterable
from copy import copy
from operator import index
from pathlib import Path

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError, did_you_mean
from yahtzee_oracle.game.oracle import entry_on_table, is_mid_turn, moves_of, points_of, refusal
from yahtzee_oracle.game.steps import Choose, Enter, Roll
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level, Rule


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
        self.dice_count = machine.spec.dice.count
        self.faces = machine.spec.dice.faces

    def score(self, dice: Iterable[int], box: str, *, throw: int | None = None) -> int:
        """The points of a roll in a box, on an empty card."""
        return self.new_game().points(dice, box, throw=throw)

    def new_game(self) -> "Game":
        return Game(self._machine)


class Game:
    """One player's game, from `Rules.new_game`. The caller supplies every die.

    An illegal move raises `Refused`, and a malformed one `InputError`. Neither changes anything.
    Where points depend on the throw, `throw` says on which the dice are scored. By default that is
    the last one or, while a turn is under way, the one just made.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._position = machine.start

    def copy(self) -> "Game":
        return copy(self)

    def legal_boxes(
        self, dice: Iterable[int] | None = None, *, throw: int | None = None
    ) -> tuple[str, ...]:
        """The boxes that these dice may fill; by default, the dice on the table."""
        boxes = self._machine.spec.boxes
        steps: list[Enter | Choose] = []
        if dice is not None:
            faces = self._dice(dice)
            steps += [self._entry(faces, box, throw) for box in boxes]
        elif self.throws:
            steps += map(Choose, boxes)
        return tuple(step.box for step in steps if not refusal(self._machine, self._position, step))

    def points(self, dice: Iterable[int], box: str, *, throw: int | None = None) -> int:
        """What the dice would earn in the box on this card, without any bonus."""
        return points_of(self._machine, self._position, self._entry(dice, box, throw))

    def enter(self, dice: Iterable[int], box: str, *, throw: int | None = None) -> None:
        """Plays a whole turn."""
        if is_mid_turn(self._machine, self._position):
            raise InputError("a turn is under way: end it with `choose`")
        self._make(self._entry(dice, box, throw))

    def roll(self, hold: Iterable[bool] | None, faces: Iterable[int]) -> None:
        """Throws the dice that are not held, which then show their entry of `faces`."""
        kind = self._machine.spec.dice
        held = (
            kind.nothing_held if hold is None else tuple(hold) if isinstance(hold, Iterable) else ()
        )
        if len(held) != kind.count or not all(flag in (True, False) for flag in held):
            raise InputError(f"`hold` must be {kind.count_in_words} booleans or None, not {hold!r}")
        self._make(Roll(tuple(map(bool, held)), self._dice(faces)))

    def choose(self, box: str) -> None:
        """Enters the dice on the table in the box."""
        self._make(Choose(self._box(box)))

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

    def _entry(self, dice: Iterable[int], box: str, throw: int | None) -> Enter:
        faces, name = self._dice(dice), self._box(box)
        if throw is not None:
            return Enter(faces, name, self._throw(throw))
        if is_mid_turn(self._machine, self._position):
            return Enter(faces, name, entry_on_table(self._machine, self._position, name).throw)
        return Enter(faces, name)

    def _dice(self, given: Iterable[int]) -> tuple[int, ...]:
        kind, dice = self._machine.spec.dice, _whole_numbers(given)
        if len(dice) != kind.count or not all(die in kind.faces for die in dice):
            raise InputError(
                f"dice are {kind.count_in_words} whole numbers from 1 to {kind.faces[-1]},"
                f" not {given!r}"
            )
        return dice

    def _box(self, name: str) -> str:
        boxes = self._machine.spec.boxes
        if name not in boxes:
            fix = did_you_mean(str(name), boxes) or f"The boxes are: {', '.join(boxes)}."
            raise InputError(f"there is no box {name!r}. {fix}")
        return name

    def _throw(self, given: int) -> int:
        throws = self._machine.spec.scoring_throws
        [throw] = _whole_numbers([given]) or [0]
        if throw < 1 or (throws and throw not in throws):
            upper_end = f" to {throws[-1]}" if throws else ""
            raise InputError(f"`throw` is a whole number from 1{upper_end}, not {given!r}")
        return throw

    def _make(self, step: Enter | Roll | Choose) -> None:
        [move] = moves_of(self._machine, self._position, step)
        if move.action not in self._machine.spec.actions:
            raise InputError("this rule set has no throws: use `enter`, or let it extend `turn`")
        if guard := self._machine.refusal(self._position, move):
            raise Refused(guard.rule)
        self._position = self._machine.after(self._position, move)


def _whole_numbers(given: Iterable[int]) -> tuple[int, ...]:
    """Takes NumPy's integers too. Anything else gives 0 or nothing, which the caller refuses."""
    try:
        return tuple(0 if isinstance(number, bool) else index(number) for number in given)
    except TypeError:
        return ()
