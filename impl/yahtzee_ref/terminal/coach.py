"""Hints and the review of a game, from a coach that may be slow and may fail."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from yahtzee_ref.engine.dice import Dice
from yahtzee_ref.terminal.position import Position
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import NUMBERS, faces, title

T = TypeVar("T")

# A box to fill, or the sorted faces to keep before throwing again.
Option = Dice | str

# Less than this many points is rounding, not a worse choice.
_TIE = 1e-6


@dataclass(frozen=True)
class Coach:
    """The first three are called from a thread, one at a time. An exception becomes a message."""

    advise: Callable[[Position], Mapping[Option, float]] | None = None  # expected final totals
    review: Callable[[Position], Sequence[str]] | None = None  # of a finished game
    percentile: Callable[[int], str] | None = None  # of a final total, as a sentence
    is_prepared: Callable[[], bool] = lambda: True  # whether to review without being asked
    absence: str = ""  # why there is no advice, for the player


class Answer(Generic[T]):
    """What a call will return, once the `previous` one is done."""

    def __init__(self, call: Callable[[], T], previous: "Answer[Any] | None") -> None:
        self.value: T | None = None
        self.failure = ""
        self.ready = Event()
        # A daemon, unlike an executor's thread, does not hold up quitting.
        Thread(target=self._work, args=(call, previous), daemon=True).start()

    def _work(self, call: Callable[[], T], previous: "Answer[Any] | None") -> None:
        if previous:
            previous.ready.wait()
        try:
            self.value = call()
        except (Exception, SystemExit) as error:
            self.failure = _in_one_line(error)
        self.ready.set()


def _in_one_line(error: BaseException) -> str:
    line = str(error).strip().partition("\n")[0]
    if line.endswith(":") and ". " in line:  # this sentence leads into the lines that are left out
        line = f"{line.rpartition('. ')[0]}."
    return line or type(error).__name__


class Coaching:
    """Asks the coach about a session, and puts its answers into words."""

    def __init__(self, session: Session, coach: Coach) -> None:
        self._session, self._coach = session, coach
        self._latest: Answer[Any] | None = None
        self._hint: tuple[object, Answer[dict[Option, float]]] | None = None
        self._reviewed: Position | None = None
        self.review: Answer[Sequence[str]] | None = None
        self.percentile: Answer[str] | None = None

    def wait(self, seconds: float | None = None) -> bool:
        """Whether all answers came in time."""
        return self._latest is None or self._latest.ready.wait(seconds)

    def why_no_hint(self) -> str:
        """Why asking would be of no use, if so."""
        if self._coach.advise is None:
            return self._coach.absence or "There are no hints in this game."
        return "" if self._session.position.dice else "A hint needs dice: roll first."

    def ask_for_hint(self) -> None:
        """Returns at once. Asking again after a failure tries again."""
        if not self.why_no_hint() and (self.hint is None or self.hint.failure):
            self._hint = self._throw, self._ask(partial(self._advice, self._session.position))

    @property
    def hint(self) -> Answer[dict[Option, float]] | None:
        """The hint for the dice on the table, if one was asked for."""
        return self._hint[1] if self._hint and self._hint[0] == self._throw else None

    @property
    def best(self) -> Option | None:
        values = self.hint.value if self.hint else None
        if not values:
            return None
        # Of equals, a box comes first: no hint keeps every die just to throw again.
        return max(values, key=lambda option: values[option] + _TIE * isinstance(option, str))

    @property
    def best_hold(self) -> tuple[bool, ...] | None:
        """Which dice the hint keeps. Of dice alike, those already held come first."""
        best, position = self.best, self._session.position
        if not isinstance(best, tuple) or not position.dice:
            return None
        wanted, hold = list(best), [False] * len(position.dice)
        for place in sorted(range(len(hold)), key=lambda place: not position.held[place]):
            if position.dice[place] in wanted:
                wanted.remove(position.dice[place])
                hold[place] = True
        return tuple(hold)

    def take_hint(self) -> str | None:
        """Holds its dice or selects its box, and leaves ROLL or ENTER to the player."""
        if hold := self.best_hold:
            return self._session.hold_just(hold)
        return self._session.select(self.best) if isinstance(self.best, str) else None

    def hint_lines(self) -> list[str]:
        """The hint for the holds and arrow as they are now; none unless asked for this throw."""
        hint, position = self.hint, self._session.position
        if hint is None:
            return []
        if not hint.ready.is_set():
            return ["Working out the best play. The first hint can take a while."]
        values, best, dice = hint.value, self.best, position.dice
        if not values or best is None or dice is None:
            return [f"No hint: {hint.failure}"]
        own: list[Option] = []
        if self._session.throw_left and (any(position.held) or not position.arrow):
            own.append(tuple(sorted(compress(dice, position.held))))
        if position.arrow:
            own.append(position.arrow)
        costs = [_cost(option, values[best] - values[option]) for option in own if option in values]
        return [
            f"Best: {_move(best, len(dice))} (expected total {values[best]:.1f}).",
            " ".join(costs) or "Select a box to see what it would cost.",
        ]

    def follow_game(self) -> None:
        """Asks for `review` and `percentile` when a game has ended, and drops them after it."""
        session, coach = self._session, self._coach
        ended = session.position if session.display.over else None
        if ended != self._reviewed:
            self._reviewed, self.review, self.percentile = ended, None, None
            if ended and coach.review:
                self.review = self._ask(partial(coach.review, ended))
            if ended and coach.percentile:
                self.percentile = self._ask(partial(self._rank, session.game.total, self.review))

    def review_lines(self) -> list[str]:
        """As much of the review and the percentile as has come."""
        review = self.review
        if review is None or review.failure:
            return [f"No review: {review.failure}"] if review else []
        return [*(review.value or ()), *filter(None, [self.percentile_line()])]

    def percentile_line(self) -> str:
        percentile = self.percentile
        if percentile is None or not percentile.ready.is_set():
            return ""
        return percentile.value or f"No percentile: {percentile.failure}"

    def _rank(self, total: int, review: Answer[Any] | None) -> str:
        """What keeps a game from its review would only keep the player waiting again."""
        assert self._coach.percentile
        return "" if review and review.failure else self._coach.percentile(total)

    def _ask(self, call: Callable[[], T]) -> Answer[T]:
        answer = self._latest = Answer(call, self._latest)
        return answer

    @property
    def _throw(self) -> object:
        position = self._session.position
        return position.seed, position.entries, position.dice, position.throws

    def _advice(self, position: Position) -> dict[Option, float]:
        assert self._coach.advise
        values = {option: float(value) for option, value in self._coach.advise(position).items()}
        for option in values:
            if not isinstance(option, tuple) and option not in self._session.rules.boxes:
                raise ValueError(f"there is no box {option!r}")
        if not values:
            raise ValueError("no move is possible")
        return values


def _move(option: Option, dice_count: int) -> str:
    if isinstance(option, str):
        return f"score {title(option)}"
    return f"keep {faces(option)} and roll" if option else f"roll all {NUMBERS[dice_count]} again"


def _cost(option: Option, cost: float) -> str:
    if isinstance(option, str):
        choice = title(option)
    else:
        choice = f"Keeping {faces(option)}" if option else "Keeping nothing"
    if cost < _TIE:
        return f"{choice} is best."
    return f"{choice} costs {max(cost, 0.01):.2f} points."
