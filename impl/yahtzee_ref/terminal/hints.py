"""Hints, from an advisor that may be slow and may fail."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from threading import Event, Thread

from yahtzee_ref.engine.dice import DICE_COUNT, THROWS_PER_TURN, Dice
from yahtzee_ref.terminal.position import Entry, Position
from yahtzee_ref.terminal.words import NAMES, faces

# A box to fill, or the sorted faces to keep before throwing again.
Option = Dice | str

# (the turns so far, the dice, this turn's throws) -> each option's expected final score.
Advisor = Callable[[Sequence[Entry], Dice, int], Mapping[Option, float]]

# Less than this many points is rounding, not a worse choice.
_TIE = 1e-6


class Hints:
    """Answers for one throw at a time, and calls the advisor from one thread at a time."""

    def __init__(self, advisor: Advisor | None) -> None:
        self._advisor = advisor
        self._latest: _Question | None = None

    def ask(self, position: Position) -> None:
        """Returns at once. Asking again after a failure tries again."""
        if self._advisor and position.dice:
            asked = self._about(position)
            if asked is None or asked.failure:
                self._latest = _Question(self._advisor, position, position.dice, self._latest)

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the answer came in time."""
        return self._latest is None or self._latest.answered.wait(seconds)

    def why_not(self, position: Position) -> str:
        """Why asking would be of no use, if so."""
        if self._advisor is None:
            return "There are no hints in this game."
        return "" if position.dice else "A hint needs dice: roll first."

    def lines(self, position: Position) -> list[str]:
        """The hint for the holds and arrow as they are now; none unless asked for this throw."""
        question = self._about(position)
        if question is None:
            return []
        if not question.answered.is_set():
            return ["Working out the best play. The first hint can take a while."]
        if question.failure:
            return [f"No hint: {question.failure}"]
        return _advice(question.values, position, question.dice)

    def _about(self, position: Position) -> "_Question | None":
        latest = self._latest
        return latest if latest and latest.throw == _throw_of(position) else None


class _Question:
    def __init__(
        self, advisor: Advisor, position: Position, dice: Dice, previous: "_Question | None"
    ) -> None:
        self.throw = _throw_of(position)
        self.dice = dice
        self.values: dict[Option, float] = {}
        self.failure = ""
        self.answered = Event()
        # A daemon, unlike an executor's thread, does not hold up quitting.
        Thread(target=self._answer, args=(advisor, position, previous), daemon=True).start()

    def _answer(self, advisor: Advisor, position: Position, previous: "_Question | None") -> None:
        if previous:
            previous.answered.wait()
        try:
            values = advisor(position.entries, self.dice, position.throws)
            self.values = {
                option: float(value) for option, value in values.items() if _playable(option)
            }
            _advice(self.values, position, self.dice)  # nonsense fails here, not on the screen
        except (Exception, SystemExit) as error:
            self.failure = str(error).strip().partition("\n")[0] or type(error).__name__
        self.answered.set()


def _throw_of(position: Position) -> object:
    return position.seed, position.entries, position.dice, position.throws


def _playable(option: Option) -> bool:
    """The device ignores ROLL with every die held."""
    return isinstance(option, str) or len(option) < DICE_COUNT


def _advice(values: Mapping[Option, float], position: Position, dice: Dice) -> list[str]:
    best = max(values, key=values.__getitem__)
    own: list[Option] = []
    if position.throws < THROWS_PER_TURN and (any(position.held) or not position.arrow):
        own.append(tuple(sorted(compress(dice, position.held))))
    if position.arrow:
        own.append(position.arrow)
    costs = [_cost(option, values[best] - values[option]) for option in own if option in values]
    return [
        f"Best: {_move(best)} (expected total {values[best]:.1f}).",
        " ".join(costs) or "Select a box to see what it would cost.",
    ]


def _move(option: Option) -> str:
    if isinstance(option, str):
        return f"score {NAMES[option]}"
    return f"keep {faces(option)} and roll" if option else "roll all five again"


def _cost(option: Option, cost: float) -> str:
    if isinstance(option, str):
        choice = NAMES[option]
    else:
        choice = f"Keeping {faces(option)}" if option else "Keeping nothing"
    if cost < _TIE:
        return f"{choice} is best."
    return f"{choice} costs {max(cost, 0.01):.2f} points."
