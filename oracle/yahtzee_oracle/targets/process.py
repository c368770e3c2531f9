"""A child process, read by lines, that never blocks us and never fills our memory."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from time import monotonic, sleep

from yahtzee_oracle.protocol.requests import LINE_LIMIT
from yahtzee_oracle.targets.system import Child

_STDERR_KEPT = 1 << 14
# Waking for each line of a long batch would cost both sides more than the work itself.
_WORTH_A_NAP = 100
_NAP_SECONDS = 0.0005


class Process(Child):
    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None = None
    ) -> None:
        super().__init__(command, environment, folder)
        self.lines: list[bytes] = []
        """The complete lines of standard output that the caller has not yet taken away."""
        self.unfinished = b""
        """What follows the last newline."""
        self.stderr_tail = b""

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
        """Waits at most this long for any output, and takes in what has come."""
        output, errors = self.receive(max(seconds, 0))
        if output:
            *lines, self.unfinished = (self.unfinished + output).split(b"\n")
            self.lines += lines
        if errors:
            self.stderr_tail = (self.stderr_tail + errors)[-_STDERR_KEPT:]

    def exit_status(self, patience: float) -> int | None:
        """Its status, negative for a signal, or None if it still runs after `patience` seconds."""
        deadline = monotonic() + patience
        while self.process.poll() is None and monotonic() < deadline:
            self.pump(0.002)
            self.lines.clear()
            self.unfinished = b""
        self.pump(0)
        return self.process.returncode
