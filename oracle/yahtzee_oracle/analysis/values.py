"""What each summary will still gain under optimal play, kept for hints.

A process of its own works this out. A game asks from a daemon thread, and Python can hang on exit
while such a thread is inside Numba's compiler.
"""

import atexit
import io
import json
import subprocess
import sys
from typing import Any

import numpy as np

from yahtzee_oracle import cache
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.sweeps.keys import key_of

KIND = "values"


class StoredValues:
    def __init__(self, rules: str, spec: Spec) -> None:
        content = cache.load(KIND, spec.digest) or _from_another_process(rules)
        self._arrays = dict(np.load(io.BytesIO(content)))
        # After each throw: whether a box may be chosen, and how many dice may be kept.
        self.turn: list[tuple[bool, list[int]]] = json.loads(str(self._arrays["turn"]))

    def to_come(self, turns: int, key: object) -> float:
        place = self._arrays[f"keys{turns}"].searchsorted(key)
        return float(self._arrays[f"to_come{turns}"][place])


class Values:
    """The mean points still to come from each position between turns."""

    def __init__(self, spec: Spec, content: bytes) -> None:
        self._machine, self._arrays = Machine(spec), dict(np.load(io.BytesIO(content)))

    def to_come(self, position: Position) -> float:
        machine, summary = self._machine, self._machine.spec.summary
        assert summary
        key: Any = key_of(summary, tuple(machine.function(p)(position) for p in summary.parts))
        turns = sum(machine.observe(position, "filled"))
        place = self._arrays[f"keys{turns}"].searchsorted(key)
        if key not in self._arrays[f"keys{turns}"][place : place + 1]:
            raise InputError(f"no game of `{machine.spec.name}` reaches this card")
        return float(self._arrays[f"to_come{turns}"][place])


def stored_values(spec: Spec) -> Values | None:
    content = cache.load(KIND, spec.digest)
    return Values(spec, content) if content else None


def load_values(spec: Spec, progress: Progress = unreported) -> Values:
    return stored_values(spec) or Values(spec, _solve(spec))


def values_from_another_process(rules: str) -> Values:
    spec = load_spec(rules)
    return stored_values(spec) or Values(spec, _from_another_process(rules))


def _from_another_process(rules: str) -> bytes:
    command = [sys.executable, "-P", "-m", __name__, rules]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe)
    atexit.register(process.kill)
    content, complaint = process.communicate()
    atexit.unregister(process.kill)
    if process.returncode:
        why = complaint.decode(errors="replace").strip()
        raise InputError(why or f"the solver ended with status {process.returncode}")
    return content


def _solve(spec: Spec) -> bytes:
    from yahtzee_oracle.sweeps.solving import find_values

    found = find_values(Machine(spec), lambda *_: None)
    arrays: dict[str, Any] = {"turn": json.dumps(found.turn)}
    for turns, layer in enumerate(found.reachable.layers):
        arrays[f"keys{turns}"] = layer.keys[layer.order]
        arrays[f"to_come{turns}"] = found.to_come[turns][layer.order]
    np.savez(archive := io.BytesIO(), **arrays)
    cache.store(KIND, spec.digest, archive.getvalue())
    return archive.getvalue()


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(_solve(load_spec(sys.argv[1])))
    except Exception as error:  # the game shows a line, not a traceback
        sys.exit(str(error) or repr(error))
