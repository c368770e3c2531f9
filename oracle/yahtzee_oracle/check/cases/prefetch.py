"""Searches for the directed games in a second process, while this one sends the other cases.

This only saves time. If that process fails in any way, whoever needs the games searches after all.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from threading import Condition, Thread

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.directed import Directed, Director
from yahtzee_oracle.language.load import spec_from
from yahtzee_oracle.language.tree import Level, Spec


class Prefetch:
    """Puts each level's games into `found` as they arrive."""

    def __init__(self, spec: Spec, levels: Sequence[Level], found: dict[Level, Directed]) -> None:
        self._found, self._has_ended, self._news = found, False, Condition()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._listener = Thread(target=self._listen, args=(spec, levels), daemon=True)
        self._listener.start()

    def wait(self, level: Level, seconds: float | None) -> bool:
        """Returns whether there is nothing more to wait for."""
        with self._news:
            return self._news.wait_for(lambda: level in self._found or self._has_ended, seconds)

    def close(self) -> None:
        self._process.kill()
        self._listener.join()
        with suppress(OSError), self._process:
            pass

    def _listen(self, spec: Spec, levels: Sequence[Level]) -> None:
        questions, answers = self._process.stdin, self._process.stdout
        assert questions and answers
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                pickle.dump((spec.sources, levels), questions)
                questions.flush()
                for level in levels:
                    directed = pickle.load(answers)
                    with self._news:
                        self._found.setdefault(level, directed)
                        self._news.notify_all()
        finally:
            with self._news:
                self._has_ended = True
                self._news.notify_all()


def _serve() -> None:
    sources, levels = pickle.load(sys.stdin.buffer)
    Thread(target=_exit_with_parent, daemon=True).start()
    director = Director(Machine(spec_from(*sources)))
    for level in levels:
        pickle.dump(director.at(level), sys.stdout.buffer)
        sys.stdout.buffer.flush()
    os._exit(0)


def _exit_with_parent() -> None:
    """Standard input ends when the parent does, even if it is killed and cannot tidy up."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    _serve()
