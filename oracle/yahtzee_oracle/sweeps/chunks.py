"""Shares positions out among the cores, in chunks whose tables stay in the processor's cache."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.sweeps.availability import importing_numba
from yahtzee_oracle.sweeps.lanes import LANES, Table, empty

with importing_numba():
    import numba

T = TypeVar("T")
Chunk: TypeAlias = NDArray[np.intp]  # which columns of an array

# An odd number of blocks, or the rows of a table would compete for the same few cache lines.
CHUNK = 63 * LANES


def map_chunks(work: Callable[[Chunk], T], columns: Chunk | int) -> Iterator[tuple[Chunk, T]]:
    """Each chunk of these columns, or of so many, with its result.

    They come in order, so sums are the same to the last bit with any number of threads.
    """
    all_columns = np.arange(columns) if isinstance(columns, int) else columns
    threads = numba.config.NUMBA_NUM_THREADS
    if threads == 1 or len(all_columns) <= CHUNK:
        yield from ((chunk, work(chunk)) for chunk in split(all_columns))
        return
    started: deque[tuple[Chunk, Future[T]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for chunk in split(all_columns):
            started.append((chunk, pool.submit(work, chunk)))
            if len(started) > threads + 1:  # results are large, so few may wait
                oldest, result = started.popleft()
                yield oldest, result.result()
        yield from ((chunk, result.result()) for chunk, result in started)


def split(columns: Chunk) -> Iterator[Chunk]:
    return (columns[first : first + CHUNK] for first in range(0, len(columns), CHUNK))


def table_of(numbers: NDArray[Any], spare_rows: int = 0) -> Table:
    """The numbers as a table. Its last block is made whole by repeating the last column."""
    rows, columns = numbers.shape
    table = empty(rows + spare_rows, columns + -columns % LANES)
    table[:rows, :columns] = numbers
    table[:rows, columns:] = numbers[:, -1:]
    return table
