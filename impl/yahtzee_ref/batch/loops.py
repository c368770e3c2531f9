"""The compiled loops of the batch engine. They keep the books; the kernel decides each move.

Each loop takes the rule set's table, then arrays with one entry a game, so that any slice of
the games can go to a thread of its own. Nothing is validated here.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from yahtzee_ref.engine import kernel
from yahtzee_ref.engine.compiled import inlined, jit, pointer_to
from yahtzee_ref.engine.dice import DICE_COUNT, THROWS, roll_of
from yahtzee_ref.engine.kernel import ALL_BOXES, BOX_COUNT, HOLD_ALL

Array = NDArray[Any]
Record = Any  # one element of an array of GAME

THROW = BOX_COUNT
WAIT = THROW + HOLD_ALL
ACTION_COUNT = WAIT + 1

GAME = np.dtype(
    [
        ("luck", np.uint64),  # the state of the game's own random generator
        ("summary", np.int32),
        ("total", np.int16),
        ("dice", np.uint16),  # packed
        ("throws", np.uint8),
        ("scores", np.uint8, BOX_COUNT),
    ],
    align=True,
)

# Five dice are packed into one number, three bits each, so that a hold is a bit mask.
NO_DICE = 0
_DIE_MASK = 0b111
_DIE_SHIFTS = 3 * np.arange(DICE_COUNT, dtype=np.uint16)


def pack(dice: Array) -> Array:
    packed: Array = dice.astype(np.uint16) @ (1 << _DIE_SHIFTS)
    return packed


def _bits(count: int, width: int) -> Array:
    """For each number below `count`, a row of its bits as booleans."""
    flags: Array = np.arange(count)[:, None] >> np.arange(width) & 1 == 1
    return flags


# By packed dice: their faces, and their index in ROLLS.
DICE_OF = np.arange(1 << 3 * DICE_COUNT, dtype=np.uint16)[:, None] >> _DIE_SHIFTS & _DIE_MASK
_THROWS = pack(np.array(THROWS))
_ROLL_OF = np.zeros(len(DICE_OF), dtype=np.uint8)
_ROLL_OF[_THROWS] = [roll_of(dice) for dice in THROWS]

# By hold: the bits of packed dice that it keeps.
_KEPT_BY = pack(_bits(HOLD_ALL, DICE_COUNT) * _DIE_MASK)

# By set of boxes: a flag for each box, how many are set, and the boxes with its members first.
FLAGS_OF = _bits(ALL_BOXES + 1, BOX_COUNT)
_SIZE_OF = FLAGS_OF.sum(axis=1, dtype=np.uint8)
_MEMBERS_OF = np.argsort(~FLAGS_OF, axis=1, kind="stable").astype(np.uint8)

# The generator is SplitMix64. A move uses one of its numbers: the high half for the dice, and
# the low half for the choice, if that is random too.
_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(0xFFFFFFFF)


@inlined
def _mix(luck: np.uint64) -> np.uint64:
    luck = (luck ^ luck >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    luck = (luck ^ luck >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return luck ^ luck >> np.uint64(31)


@inlined
def _below(limit: int, half: np.uint64) -> Any:
    """Scale 32 random bits to a number from 0 to limit - 1."""
    return np.int64(half * np.uint64(limit) >> _HALF)


@inlined
def _throw(game: Record, hold: int, faces: int) -> None:
    """Throw the dice that are not held, to the given faces or, with NO_DICE, at random."""
    if faces == NO_DICE:
        faces = _THROWS[_below(len(_THROWS), _mix(game.luck) >> _HALF)]
    game.luck += _STRIDE
    kept = _KEPT_BY[hold]
    game.dice = game.dice & kept | faces & ~kept
    game.throws += 1


@inlined
def _choices(table: Any, game: Record) -> tuple[int, int]:
    """The set of legal boxes, and the number of legal holds."""
    boxes = kernel.legal_boxes(table, game.summary, _ROLL_OF[game.dice])
    return boxes, kernel.legal_holds(game.summary, game.throws)


@inlined
def _is_legal(action: int, boxes: int, holds: int) -> bool:
    if action < THROW:
        return boxes >> action & 1 == 1
    if action < WAIT:
        return action - THROW < holds
    return not boxes


@inlined
def _random_action(table: Any, game: Record) -> Any:
    boxes, holds = _choices(table, game)
    if not boxes:
        return WAIT
    pick = _below(holds + _SIZE_OF[boxes], _mix(game.luck) & _LOW_HALF)
    return THROW + pick if pick < holds else _MEMBERS_OF[boxes, pick - holds]


@inlined
def _act(table: Any, game: Record, action: int, faces: int) -> int:
    """Take a legal action, and return what the total gains."""
    if action >= THROW:
        if action != WAIT:
            _throw(game, action - THROW, faces)
        return 0
    roll = _ROLL_OF[game.dice]
    game.scores[action] = kernel.points(table, game.summary, roll, action)
    _, gain, game.summary = kernel.step(table, game.summary, roll, action)
    game.total += gain
    game.throws = 0
    game.dice = NO_DICE
    if kernel.legal_holds(game.summary, 0):
        _throw(game, 0, faces)
    return gain


@jit
def seed(games: Array, key: np.uint64) -> None:
    """Give each game a generator that depends only on the key and the game's place."""
    for i in range(len(games)):
        games[i].luck = _mix(key + np.uint64(i) * _STRIDE)


@jit
def reset(table: Array, games: Array, where: Array, faces: Array) -> None:
    for i in range(len(games)):
        if where[i]:
            game = games[i]
            game.summary = game.total = game.throws = 0
            for box in range(BOX_COUNT):
                game.scores[box] = 0
            _throw(game, 0, faces[i])


@jit
def mark_legal(table: Array, games: Array, legal: Array) -> None:
    for i in range(len(games)):
        boxes, holds = _choices(pointer_to(table), games[i])
        for action in range(ACTION_COUNT):
            legal[i, action] = _is_legal(action, boxes, holds)


@jit
def check(table: Array, games: Array, actions: Array, legal: Array) -> None:
    for i in range(len(games)):
        boxes, holds = _choices(pointer_to(table), games[i])
        legal[i] = _is_legal(actions[i], boxes, holds)


@jit
def act(table: Array, games: Array, actions: Array, faces: Array, gains: Array) -> None:
    for i in range(len(games)):
        gains[i] = _act(pointer_to(table), games[i], actions[i], faces[i])


@jit
def pick_at_random(table: Array, games: Array, actions: Array) -> None:
    for i in range(len(games)):
        actions[i] = _random_action(pointer_to(table), games[i])


@jit
def play_out(table: Array, games: Array) -> None:
    for i in range(len(games)):
        game = games[i]
        while game.throws:
            _act(pointer_to(table), game, _random_action(pointer_to(table), game), NO_DICE)
