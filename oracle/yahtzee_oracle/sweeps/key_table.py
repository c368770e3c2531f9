"""A hash table that numbers keys in the order in which they are added."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.lanes import Floats

Numbers: TypeAlias = NDArray[np.int32]

NO_KEY = -1
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # for Fibonacci hashing
_NEAR_BITS = 7  # Keys that are looked up together are close, and so get slots that are close.


class KeyTable:
    def __init__(self, keys: Floats, room: int = 0) -> None:
        """Starts with these keys, one in each column and all different."""
        words, count = keys.shape
        self._slots = np.full(2 << (count + room).bit_length(), NO_KEY, np.int32)
        self._keys = np.empty((words, count + room))
        self._count = np.zeros(1, np.int64)
        self.numbers_of(keys)

    @property
    def keys(self) -> Floats:
        return self._keys[:, : self._count[0]]

    def numbers_of(self, keys: Floats, first_seen: NDArray[np.int64] | None = None) -> Numbers:
        """The number of each key, which is added if it is new. Minus infinity gives NO_KEY.

        A key's words are in neighbouring rows. For each key that is added, `first_seen` gets its
        flat index in the result.
        """
        keys = np.ascontiguousarray(keys)
        numbers = np.empty((len(keys) // len(self._keys), keys.shape[1]), np.int32)
        seen = np.empty(0, np.int64) if first_seen is None else first_seen
        start = self._count[0]
        while not _find_or_add(keys, self._slots, self._keys, self._count, numbers, seen, start):
            roomier = KeyTable(self.keys, room=3 * self._keys.shape[1] + 1024)
            self._slots, self._keys = roomier._slots, roomier._keys
        return numbers


@kernel
def _find_or_add(
    keys: Floats,
    slots: Numbers,
    known: Floats,
    count: NDArray[np.int64],
    numbers: Numbers,
    first_seen: NDArray[np.int64],
    start: int,
) -> bool:
    """Returns False if it runs out of room."""
    words, last_slot = known.shape[0], np.uint64(slots.shape[0] - 1)
    for row in range(numbers.shape[0]):
        for column in range(numbers.shape[1]):
            number = NO_KEY
            if keys[row * words, column] != -np.inf:
                slot = np.uint64(0)
                for word in range(words):
                    bits = np.uint64(np.int64(keys[row * words + word, column]))
                    far = (bits >> np.uint64(_NEAR_BITS)) + (slot << np.uint64(20))
                    slot = (far * _GOLDEN_RATIO >> np.uint64(32)) + bits
                while True:
                    number = slots[slot & last_slot]
                    if number == NO_KEY:
                        number = count[0]
                        if number == known.shape[1]:
                            return False
                        for word in range(words):
                            known[word, number] = keys[row * words + word, column]
                        if first_seen.shape[0]:
                            first_seen[number - start] = row * numbers.shape[1] + column
                        slots[slot & last_slot], count[0] = number, number + 1
                    matches = True
                    for word in range(words):
                        matches &= known[word, number] == keys[row * words + word, column]
                    if matches:
                        break
                    slot += np.uint64((1 << _NEAR_BITS) + 1)
            numbers[row, column] = number
    return True
