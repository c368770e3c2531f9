"""A device in a player's hands: it gets dice, is saved at every move and keeps a high score."""

from random import Random, SystemRandom

from yahtzee_ref.device import Display
from yahtzee_ref.engine.dice import THROWS, Dice
from yahtzee_ref.engine.game import Game
from yahtzee_ref.terminal.position import Entry, Position, select
from yahtzee_ref.terminal.saves import Saves


class Session:
    """Both front ends play through this. It starts with the device on and a game ready."""

    def __init__(self, saves: Saves) -> None:
        self.saves = saves
        saved = saves.open_game()
        seed = SystemRandom().getrandbits(48) if saves.seed is None else saves.seed
        self.position = saved or Position(saves.rules, seed)
        self.high_score = saves.high_score()
        self.new_high_score = False
        self._device = self.position.device()

    @property
    def display(self) -> Display:
        return self._device.display

    @property
    def game(self) -> Game:
        return self._device.game

    @property
    def in_progress(self) -> bool:
        """Whether there is a game that NEW GAME would discard."""
        return bool(self.position.entries or self.position.throws) and not self.display.over

    @property
    def offers(self) -> dict[str, int]:
        """The boxes that the dice on show may fill, each with its ROLL VALUE."""
        dice, card = self.display.dice, self.game.card
        return {box: card.points(dice, box) for box in card.legal_boxes(dice)} if dice else {}

    def new_game(self) -> None:
        self._device.press("new_game")
        self.position = Position(self.position.rules, self.position.seed + 1)
        self.new_high_score = False
        self.saves.save_game(None)

    def roll_down(self) -> None:
        self._device.down("roll", self._next_faces())
        self._record(self.position.entries)

    def roll_up(self) -> None:
        self._device.up("roll")

    def hold(self, die: int) -> None:
        """Toggles a die, counted from 1."""
        self._device.press(f"hold{die}")
        self._record(self.position.entries)

    def select(self, box: str | None = None) -> None:
        """Presses SELECT once or, for a box that the dice may fill, until the arrow is there."""
        if box is None:
            self._device.press("select")
        elif box in self.offers:
            select(self._device, box)
        self._record(self.position.entries)

    def enter(self) -> None:
        before = self.display
        if before.dice is None or before.arrow is None:
            return
        self._device.press("enter")
        if self.display.over:
            total = self.game.total
            to_beat = max(self.high_score, self.saves.offer_high_score(total))
            self.new_high_score = total > to_beat
            self.high_score = max(total, to_beat)
        self._record((*self.position.entries, (before.dice, before.arrow)))

    def tick(self) -> None:
        self._device.tick()

    def settle(self) -> None:
        self._device.settle()

    def _record(self, entries: tuple[Entry, ...]) -> None:
        position = self.position.after(self._device, entries)
        if position != self.position:
            self.position = position
            self.saves.save_game(position if self.in_progress else None)

    def _next_faces(self) -> Dice:
        """Fixed by the seed, the turn and the throw, so that neither quitting nor holding
        changes the dice to come. Python keeps `random()`, and only that, the same for ever.
        """
        at = self.position
        return THROWS[
            int(Random(f"{at.seed}/{len(at.entries)}/{at.throws}").random() * len(THROWS))
        ]
