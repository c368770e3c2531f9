"""A device in a player's hands: it gets dice, is saved at every move and keeps a high score."""

from collections.abc import Sequence
from random import Random, SystemRandom

from yahtzee_ref.device import Display
from yahtzee_ref.engine.dice import Dice
from yahtzee_ref.terminal.interface import GameView
from yahtzee_ref.terminal.position import Position
from yahtzee_ref.terminal.recorder import Recorder
from yahtzee_ref.terminal.saves import Saves


class Session:
    """Both front ends play through this. It starts with the device on and a game ready.

    A move that the device ignores returns the reason, if the device gives one.
    """

    def __init__(self, saves: Saves) -> None:
        self.saves, self.rules = saves, saves.rules
        seed = SystemRandom().getrandbits(48) if saves.seed is None else saves.seed
        self.high_score = saves.high_score()
        self._start(saves.open_game() or Recorder(self.rules, seed))

    def _start(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._saved = recorder.position
        self.new_high_score = False
        # The dice whose HOLD was pressed during the tumble, when the device would ignore it.
        self.early_holds: set[int] = set()

    @property
    def position(self) -> Position:
        return self._recorder.position

    @property
    def display(self) -> Display:
        return self._recorder.display

    @property
    def game(self) -> GameView:
        return self._recorder.view

    @property
    def before_last_entry(self) -> GameView:
        return self._recorder.before_last_entry

    @property
    def in_progress(self) -> bool:
        """Whether there is a game that NEW GAME would discard."""
        return bool(self.position.entries or self.position.throws) and not self.display.over

    @property
    def throw_left(self) -> bool:
        return self.game.throws != self.game.last_throw

    @property
    def offers(self) -> dict[str, int]:
        """The boxes that the dice on show may fill, each with its ROLL VALUE."""
        return dict(self.game.offers) if self.display.dice else {}

    def new_game(self) -> None:
        self._start(Recorder(self.rules, self.position.seed + 1))
        self.saves.save_game(None)

    def roll_down(self) -> str | None:
        return self._moved(self._recorder.push_roll(self._next_faces()))

    def roll_up(self) -> None:
        self._recorder.release_roll()
        self._moved()

    def hold(self, die: int) -> str | None:
        """Toggles a die, counted from 1. While the dice tumble, that waits until they stop."""
        if not self.display.rolling:
            return self._moved(self._recorder.press(f"hold{die}"))
        if self.throw_left:
            self.early_holds ^= {die}
        return None

    def hold_just(self, held: Sequence[bool]) -> str | None:
        return self._moved(self._recorder.hold_just(held))

    def select(self, box: str | None = None) -> str | None:
        """Presses SELECT once or, for a box that the dice may fill, until the arrow is there."""
        if box is None:
            return self._moved(self._recorder.press("select"))
        if box in self.offers:
            return self._moved(self._recorder.select(box))
        return self.game.closed.get(box) if self.display.dice else None

    def enter(self) -> str | None:
        return self._moved(self._recorder.press("enter"))

    def tick(self) -> None:
        self._recorder.tick()
        self._moved()

    def settle(self) -> None:
        self._recorder.settle()
        self._moved()

    def _moved(self, refusal: str | None = None) -> str | None:
        if not self.display.rolling:
            while self.early_holds:
                self._recorder.press(f"hold{self.early_holds.pop()}")
        if self.position != self._saved:
            if self.display.over and self.position.entries != self._saved.entries:
                self._finish()
            self._saved = self.position
            self.saves.save_game(self.position if self.in_progress else None)
        return refusal

    def _finish(self) -> None:
        total = self.game.total
        to_beat = max(self.high_score, self.saves.offer_high_score(total))
        self.new_high_score = total > to_beat
        self.high_score = max(total, to_beat)
        self.saves.keep_finished_game(self.position)

    def _next_faces(self) -> Dice:
        """Fixed by the seed, the turn and the throw, so that neither quitting nor holding
        changes the dice to come. Python keeps `random()`, and only that, the same for ever.
        """
        at, dice, faces = self.position, self.rules.dice_count, self.rules.face_count
        number = int(Random(f"{at.seed}/{len(at.entries)}/{at.throws}").random() * faces**dice)
        return tuple(1 + number // faces**place % faces for place in reversed(range(dice)))
