"""The largest record that is read."""

import os

from yahtzee_oracle.errors import InputError

MOST_BYTES = 64 << 20
MOST_LINES = 1_000_000
MOST_GAMES = 100_000
MOST_CELLS = 10_000_000
# A workbook spends about 40 bytes on a cell.
MOST_UNPACKED_BYTES = 400 << 20


def too_large(path: str | os.PathLike[str], how: str) -> InputError:
    return InputError(f"{path} {how}. Split it into several files.")
