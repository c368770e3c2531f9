"""A child process on three pipes that never blocks us, never fills our memory and never stays."""

import os
import select
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import IO

from yahtzee_oracle.protocol.requests import LINE_LIMIT

_CHUNK = 1 << 16
_STDERR_KEPT = 1 << 14
# Waking for each line of a long batch would cost both sides more than the work itself.
_WORTH_A_NAP = 100
_NAP_SECONDS = 0.0005
# Waits for us to end, by whatever means, and then kills the process group that it is given.
_GUARD = ("/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"')


class Process:
    """Raises `OSError` if the command cannot be started."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None
    ) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._child = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=environment,
            cwd=folder,
            start_new_session=True,
        )
        self._guard = subprocess.Popen(
            [*_GUARD, str(self._child.pid)],
            stdin=pipe,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )
        self._stdin, self._stdout, self._stderr = (
            _unblocked(stream)
            for stream in (self._child.stdin, self._child.stdout, self._child.stderr)
        )
        self._unsent = b""
        self._family: set[int] = set()
        self.lines: list[bytes] = []
        """The complete lines of standard output that the caller has not yet taken away."""
        self.unfinished = b""
        """What follows the last newline."""
        self.stderr_tail = b""

    @property
    def output_ended(self) -> bool:
        return self._stdout.closed

    def send(self, data: bytes) -> None:
        """Writes what the pipe will take now. The rest goes while we wait for replies."""
        self._unsent += data
        self._write()

    def wait_for_lines(self, count: int, patience: float) -> None:
        """Returns when `lines` has `count`, output ends, or no line comes for `patience` seconds.

        A line that passes the limit counts as complete, and ends the wait.
        """
        deadline = monotonic() + patience
        while len(self.lines) < count and not self.output_ended:
            had, left = len(self.lines), deadline - monotonic()
            self.pump(left)
            if count - len(self.lines) > _WORTH_A_NAP:
                sleep(_NAP_SECONDS)
            if len(self.unfinished) > LINE_LIMIT:
                self.lines.append(self.unfinished)
                self.unfinished = b""
                return
            if len(self.lines) > had:
                deadline = monotonic() + patience
            elif left <= 0:
                return

    def pump(self, seconds: float) -> None:
        """Waits at most this long for any pipe to be ready, and serves each that is."""
        poll = select.poll()
        for stream in (self._stdout, self._stderr):
            if not stream.closed:
                poll.register(stream, select.POLLIN)
        if self._unsent:
            poll.register(self._stdin, select.POLLOUT)
        ready = dict(poll.poll(min(max(seconds, 0), 60) * 1000))
        self._write()
        if chunk := _read(self._stdout, ready):
            *lines, self.unfinished = (self.unfinished + chunk).split(b"\n")
            self.lines += lines
        if chunk := _read(self._stderr, ready):
            self.stderr_tail = (self.stderr_tail + chunk)[-_STDERR_KEPT:]

    def close_input(self) -> None:
        # Its children can be traced only while it lives, and this is its cue to exit.
        self._family |= _descendants(self._child.pid)
        self._unsent = b""
        self._stdin.close()

    def signal(self, number: int) -> None:
        self._child.send_signal(number)

    def exit_status(self, patience: float) -> int | None:
        """Its status, negative for a signal, or None if it still runs after `patience` seconds."""
        deadline = monotonic() + patience
        while self._child.poll() is None and monotonic() < deadline:
            self.pump(0.002)
            self.lines.clear()
            self.unfinished = b""
        self.pump(0)
        return self._child.returncode

    def kill(self) -> None:
        """Ends it and all that it started."""
        self.close_input()
        for pid in (-self._child.pid, *self._family):
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        for process in (self._child, self._guard):
            with process:
                process.kill()

    def _write(self) -> None:
        try:
            if self._unsent:
                self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            # It has stopped reading. The replies that never come will tell.
            self._unsent = b""


def _unblocked(stream: IO[bytes] | None) -> IO[bytes]:
    assert stream is not None
    os.set_blocking(stream.fileno(), False)
    return stream


def _read(stream: IO[bytes], ready: dict[int, int]) -> bytes:
    if stream.closed or stream.fileno() not in ready:
        return b""
    chunk = os.read(stream.fileno(), _CHUNK)
    if not chunk:
        stream.close()
    return chunk


def _descendants(pid: int) -> set[int]:
    """Finds even those that left the process group, where the system has Linux's /proc."""
    found: set[int] = set()
    with suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, listing.read_text().split()):
                found |= {child} | _descendants(child)
    return found
