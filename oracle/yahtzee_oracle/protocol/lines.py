"""One line in, one line out: the loop under both the server and the host of Python targets."""

import json
from collections.abc import Callable
from io import BufferedIOBase
from time import monotonic

LINE_LIMIT = 1 << 16
# Replies to requests that arrived together are written together, unless that takes this long.
_FLUSH_SECONDS = 0.02

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def answer_lines(
    answer: Callable[[bytes], str], source: BufferedIOBase, sink: BufferedIOBase
) -> None:
    """Writes `answer(line)` for each line, and never waits for input with a reply unwritten.

    A line longer than `LINE_LIMIT` may reach `answer` cut short, though still over the limit.
    """
    unfinished = b""
    while chunk := source.read1(LINE_LIMIT):
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        unfinished = unfinished[: LINE_LIMIT + 1]
        due = monotonic() + _FLUSH_SECONDS
        for line in lines:
            sink.write(f"{answer(line)}\n".encode())
            if monotonic() > due:
                sink.flush()
                due = monotonic() + _FLUSH_SECONDS
        sink.flush()
    if unfinished:
        sink.write(f"{answer(unfinished)}\n".encode())
        sink.flush()
