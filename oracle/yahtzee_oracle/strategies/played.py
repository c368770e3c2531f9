"""What the strategies give: legal turns, and games that remember theirs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import MOST_THROWS, plainest_rolls
from yahtzee_oracle.game.steps import Dice, Hold
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.library import Game, Refused


@dataclass(frozen=True, repr=False)
class Turn:
    """These dice fill this box."""

    dice: Dice
    box: str
    throw: int | None = None
    """The throw on which they are scored, if the rule set scores by the throw."""
    rolls: tuple[tuple[Hold, Dice], ...] = ()
    """The `hold` and `faces` of each throw that leads to the dice."""

    def __post_init__(self) -> None:
        if not self.rolls:
            whole = ((False,) * len(self.dice), self.dice)
            object.__setattr__(self, "rolls", (whole,) * (self.throw or 1))

    def play_on(self, game: Any) -> None:
        """Calls the game's `enter` or, if it has none, its `roll` and `choose`."""
        if not hasattr(game, "enter"):
            self._throw_on(game)
        if self._fill(game, self.box) is False:
            raise AssertionError(f"{type(game).__name__} refuses {self}, which is legal.")

    def _throw_on(self, game: Any) -> None:
        for hold, faces in self.rolls:
            if game.roll(list(hold), list(faces)) is False:
                raise AssertionError(f"{type(game).__name__} refuses a legal throw of {self}.")

    def _fill(self, game: Any, box: str) -> object:
        if not hasattr(game, "enter"):
            return game.choose(box)
        return game.enter(list(self.dice), box, **({"throw": self.throw} if self.throw else {}))

    def __repr__(self) -> str:
        more = f", throw={self.throw}" if self.throw else ""
        if self != Turn(self.dice, self.box, self.throw):
            more += f", rolls={self.rolls}"
        return f"Turn({self.dice}, {self.box!r}{more})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would print every field."""
        printer.text(repr(self))


class PlayedGame(Game):
    """A game of the oracle, between turns, with the `turns` that led to it."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.turns: tuple[Turn, ...] = ()

    def play_on(self, game: Any) -> None:
        """Makes all these turns in another game."""
        for turn in self.turns:
            turn.play_on(game)

    def __repr__(self) -> str:
        return "\n    ".join([f"<game of {self.total} points:", *map(repr, self.turns)]) + ">"


def played(machine: Machine, turns: Iterable[Turn], to_the_end: bool) -> PlayedGame:
    """Skips the turns that the rules refuse, so that any of them can be dropped in shrinking."""
    game = PlayedGame(machine)

    def play_first_legal(turns: Iterable[Turn]) -> None:
        if turn := next(filter(None, (made_legal(game, turn) for turn in turns)), None):
            play_in_oracle(game, turn)
            game.turns += (turn,)

    for turn in turns:
        play_first_legal([turn])
    for _ in machine.spec.boxes:
        if to_the_end and not game.over:
            play_first_legal(_plainest_turns(game))
    return game


def _plainest_turns(game: Game) -> Iterator[Turn]:
    filled, throw = game.scores, len(game._machine.spec.scoring_throws) or None
    for box, rolls in plainest_rolls(game._machine).items():
        if box not in filled:
            yield from (Turn(dice, box, throw) for dice in rolls)


def play_in_oracle(game: Game, turn: Turn) -> None:
    """As throws where the rules have any, so that saved throws are counted."""
    if Level.GAME in game._machine.spec.levels:
        turn._throw_on(game)
        game.choose(turn.box)
    else:
        turn.play_on(game)


def made_legal(game: Game, turn: Turn) -> Turn | None:
    """The turn, if the rules allow it; or the same dice in as few throws as they do allow."""
    spec = game._machine.spec
    if turn.box in game.scores:
        return None
    if Level.GAME not in spec.levels:
        return turn if turn.box in game.legal_boxes(turn.dice, throw=turn.throw) else None
    with suppress(Refused):
        play_in_oracle(game.copy(), turn)
        return turn
    whole, trial = (spec.dice.nothing_held, turn.dice), game.copy()
    with suppress(Refused):
        for throws in range(1, MOST_THROWS):
            trial.roll(*whole)
            if turn.box in trial.legal_boxes():
                throw = min(throws, len(spec.scoring_throws)) or None
                return Turn(turn.dice, turn.box, throw, (whole,) * throws)
    return None
