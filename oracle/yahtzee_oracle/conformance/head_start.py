"""Derives a rule set's aimed games in another process, while this one sends other cases.

They arrive through the cache. If that fails in any way, whoever needs them derives them after all.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from yahtzee_oracle import cache
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.aiming import CACHED_AS, aimed_games
from yahtzee_oracle.language.load import spec_from
from yahtzee_oracle.language.tree import Spec


@contextmanager
def head_start(spec: Spec | None) -> Iterator[Callable[[], object]]:
    """Yields a function that waits until the work is done."""
    if spec is None or cache.load(CACHED_AS, spec.digest):
        yield lambda: None
        return
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as process:
        try:
            assert process.stdin
            with suppress(BrokenPipeError), process.stdin:
                pickle.dump(spec.sources, process.stdin)
            yield process.wait
        finally:
            process.kill()


if __name__ == "__main__":
    aimed_games(Machine(spec_from(*pickle.load(sys.stdin.buffer))))
