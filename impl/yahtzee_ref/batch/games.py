"""The batch engine's Python side: it checks input, shares out the work and reads the results."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from yahtzee_ref.batch import loops
from yahtzee_ref.batch.loops import ACTION_COUNT, NO_DICE, THROW, WAIT, Array
from yahtzee_ref.engine.boxes import BOXES
from yahtzee_ref.engine.card import IllegalMove
from yahtzee_ref.engine.compiled import table_array
from yahtzee_ref.engine.dice import DICE_COUNT, FACES, random_bytes
from yahtzee_ref.engine.kernel import ALL_BOXES, BOX_COUNT, UPPER_BOX_COUNT, YAHTZEE_BONUS

Numbers = NDArray[np.int32]
Flags = NDArray[np.bool_]

# With fewer moves than this to make, a thread costs more to start than it saves.
_MOVES_PER_THREAD = 50_000
_MOVES_PER_GAME = 30


class Batch:
    """`count` games under one of RULE_SETS, which each take one action a step.

    A turn's first throw is made for the player, so every step is a decision. The same `seed`
    and actions give the same games, whatever the number of `threads` (by default, every core).
    Each observation is a fresh array with one row a game.
    """

    def __init__(
        self,
        count: int,
        rules: str = "handheld",
        *,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        self._table = table_array(rules)
        self._rules = rules
        self._threads = _cores() if threads is None else _at_least(1, threads, "threads")
        self._games = np.zeros(_at_least(0, count, "count"), dtype=loops.GAME)
        loops.seed(self._games, np.frombuffer(random_bytes(seed, 8), dtype="<u8")[0])
        self.reset()

    def reset(self, where: ArrayLike | None = None, faces: ArrayLike | None = None) -> None:
        """Start all games afresh, or those `where` is true. `faces` sets their first throw."""
        chosen = np.ones(len(self), dtype=np.bool_) if where is None else np.array(where)
        if chosen.dtype != np.bool_:
            raise TypeError(f"where must be booleans, one for each game, not {chosen.dtype}")
        _check_shape(chosen, "where", (len(self),))
        self._share(loops.reset, chosen, self._packed(faces))

    def step(self, actions: ArrayLike, faces: ArrayLike | None = None) -> Numbers:
        """Take one action in each game, and return what each total gains.

        `faces`, when given, is what each position shows if this step throws it: in a further
        throw, or in the first throw of the next turn. If any action is illegal, no game moves.
        """
        chosen = _whole_numbers(actions, "actions", (len(self),), range(ACTION_COUNT))
        packed = self._packed(faces)
        legal = np.empty(len(self), dtype=np.bool_)
        self._share(loops.check, chosen, legal)
        if not legal.all():
            raise self._refusal(chosen, np.flatnonzero(~legal))
        gains = np.empty(len(self), dtype=np.int32)
        self._share(loops.act, chosen, packed, gains)
        return gains

    def legal_actions(self) -> Flags:
        """A mask of shape (games, ACTION_COUNT). No row is empty: a finished game may WAIT."""
        legal = np.empty((len(self), ACTION_COUNT), dtype=np.bool_)
        self._share(loops.mark_legal, legal)
        return legal

    def random_actions(self) -> Numbers:
        """A legal action for each game, all equally likely. It stays the same until a move."""
        actions = np.empty(len(self), dtype=np.int32)
        self._share(loops.pick_at_random, actions)
        return actions

    def play_out(self) -> Numbers:
        """Finish every game as stepping with `random_actions` would, and return the totals."""
        self._share(loops.play_out, moves=_MOVES_PER_GAME)
        return self.total

    @property
    def rules(self) -> str:
        """The name of the rule set."""
        return self._rules

    @property
    def dice(self) -> Numbers:
        """The faces, of shape (games, 5). A finished game shows zeros."""
        return loops.DICE_OF.take(self._games["dice"], axis=0).astype(np.int32)

    @property
    def throws(self) -> Numbers:
        """How many throws this turn has had: 1 to 3, or 0 in a finished game."""
        return self._games["throws"].astype(np.int32)

    @property
    def filled(self) -> Flags:
        """Which boxes are filled, of shape (games, 13)."""
        filled: Flags = loops.FLAGS_OF.take(self._games["summary"] & ALL_BOXES, axis=0)
        return filled

    @property
    def scores(self) -> Numbers:
        """Each box's own points, of shape (games, 13). An open box shows zero."""
        return self._games["scores"].astype(np.int32)

    @property
    def total(self) -> Numbers:
        """All points so far, bonuses included."""
        return self._games["total"].astype(np.int32)

    @property
    def upper_subtotal(self) -> Numbers:
        """The sum of the upper row, without any bonus."""
        return self._sum_of_first(UPPER_BOX_COUNT)

    @property
    def bonuses(self) -> Numbers:
        """How many Yahtzee bonuses have been paid."""
        return (self.total - self._sum_of_first(BOX_COUNT)) // YAHTZEE_BONUS

    @property
    def over(self) -> Flags:
        """Whether every box is filled."""
        over: Flags = self._games["throws"] == 0
        return over

    def copy(self) -> Self:
        """Independent games with the same dice to come."""
        games = self._games.view(np.uint8).copy().view(loops.GAME)  # quicker than by fields
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _games=games)
        return twin

    __copy__ = copy

    def __len__(self) -> int:
        return len(self._games)

    def __repr__(self) -> str:
        return f"<Batch {self._rules}: {len(self)} games, {self.over.sum()} over>"

    def _sum_of_first(self, boxes: int) -> Numbers:
        sums: Numbers = np.einsum("gb->g", self._games["scores"][:, :boxes], dtype=np.int32)
        return sums

    def _packed(self, faces: ArrayLike | None) -> Array:
        if faces is None:
            return np.full(len(self), NO_DICE, dtype=np.uint16)
        return loops.pack(_whole_numbers(faces, "faces", (len(self), DICE_COUNT), FACES))

    def _share(self, loop: Callable[..., None], *arrays: Array, moves: int = 1) -> None:
        """Run a loop over the games, one slice a thread."""
        threads = min(self._threads, len(self) * moves // _MOVES_PER_THREAD)
        if threads <= 1:
            loop(self._table, self._games, *arrays)
            return

        def run(start: int, stop: int) -> None:
            loop(self._table, self._games[start:stop], *(array[start:stop] for array in arrays))

        # Plain threads, since Numba's own pools are unsafe under either fork or threads.
        mine, *others = pairwise(len(self) * share // threads for share in range(threads + 1))
        with ThreadPoolExecutor(len(others)) as pool:
            pending = [pool.submit(run, *bounds) for bounds in others]
            run(*mine)
            for work in pending:
                work.result()

    def _refusal(self, actions: Array, refused: Array) -> IllegalMove:
        game = refused[0]
        action = actions[game]
        if self.over[game]:
            why = f"the game is over, so it can only WAIT (action {WAIT})"
        elif action == WAIT:
            why = "only a finished game may WAIT"
        elif action >= THROW:
            why = "this turn has had its three throws"
        elif self.filled[game, action]:
            why = f"{BOXES[action]} is already filled"
        else:
            why = f"{BOXES[action]} may not take this further Yahtzee"
        return IllegalMove(
            f"game {game} may not take action {action}: {why}. No game has moved "
            f"({len(refused)} of {len(self)} actions are illegal): choose from legal_actions()"
        )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _at_least(lowest: int, number: int, name: str) -> int:
    if not isinstance(number, int | np.integer):
        raise TypeError(f"{name} must be a whole number, not {number!r}")
    if number < lowest:
        raise ValueError(f"{name} must be at least {lowest}, not {number}")
    return int(number)


def _check_shape(array: Array, name: str, shape: tuple[int, ...]) -> None:
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, one row a game, not {array.shape}")


def _whole_numbers(given: ArrayLike, name: str, shape: tuple[int, ...], allowed: range) -> Numbers:
    """A checked private copy, since the compiled loops trust what they are given."""
    array = np.asarray(given)
    _check_shape(array, name, shape)
    expected = f"{name} must be whole numbers from {allowed[0]} to {allowed[-1]}"
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{expected}, not {array.dtype}")
    if array.size and (array.min() < allowed[0] or array.max() > allowed[-1]):
        game = np.nonzero((array < allowed[0]) | (array > allowed[-1]))[0][0]
        raise ValueError(f"{expected}, but game {game} has {array[game].tolist()}")
    return array.astype(np.int32, order="C")
