"""What each position will still gain under optimal play. Once stored, this needs no Numba."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from yahtzee_oracle import cache
from yahtzee_oracle.analysis import solver_process
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.proving.parameters import written
from yahtzee_oracle.sweeps.keys import key_of, key_parts
from yahtzee_oracle.sweeps.refusals import TooLarge

if TYPE_CHECKING:
    from yahtzee_oracle.sweeps.mean_values import MeanValues
    from yahtzee_oracle.sweeps.reachable import Reachable

KIND, TOO_LARGE = "values", "too-large"


class Values:
    """The mean points still to come from each position between turns."""

    def __init__(self, spec: Spec, content: bytes) -> None:
        self._machine, self._parts = Machine(spec), key_parts(spec)
        self._functions = list(map(self._machine.function, self._parts))
        # For each layer, a row for each word of the keys, which are in order, and one of values.
        self._layers = list(np.load(io.BytesIO(content)).values())
        self._look_up = lru_cache(1 << 16)(self._value_of)

    def to_come(self, position: Position) -> float:
        found = self._look_up(*(function(position) for function in self._functions))
        if found is None:
            spec = self._machine.spec
            carried = ", ".join(
                f"{state.rule.name} = {written(state.type, position[spec.states.index(state)])}"
                for state in spec.carried_states
            )
            raise InputError(
                f"no game of `{spec.name}` reaches this card{carried and ' with '}{carried}"
            )
        return found

    def _value_of(self, *parts: Any) -> float | None:
        key = key_of(self._parts, dict(zip(self._parts, parts, strict=True)).__getitem__)
        for layer in self._layers:
            for row, word in enumerate(key):
                assert isinstance(word, int)
                first, end = layer[row].searchsorted([word, word + 1.0])
                layer = layer[:, first:end]
            if layer.size:
                return float(layer[-1, 0])
        return None


def stored_values(spec: Spec) -> Values | None:
    content = cache.load(KIND, spec.digest)
    return Values(spec, content) if content else None


def load_values(spec: Spec, progress: Progress = unreported) -> Values:
    """Solves the rule set if need be. Raises `InputError` if it cannot be solved exactly."""
    return stored_values(spec) or Values(spec, find_and_store(Machine(spec), progress)[1])


def values_from_another_process(rules: str) -> Values:
    """Like `load_values`, for a daemon thread."""
    spec = load_spec(rules)
    return stored_values(spec) or Values(spec, solver_process.output_of(__name__, rules))


def reachable_positions(machine: Machine, progress: Progress) -> "Reachable":
    if refusal := cache.load(TOO_LARGE, _name_and_digest(machine.spec)):
        raise InputError(refusal.decode())
    # Only now, as a stored result needs neither Numba nor z3.
    from yahtzee_oracle.sweeps.compiled_rules import compile_rules
    from yahtzee_oracle.sweeps.reachable import find_reachable

    progress("Preparing the rules", 0, 1)
    try:
        return find_reachable(machine, compile_rules(machine), progress)
    except TooLarge as too_large:
        cache.store(TOO_LARGE, _name_and_digest(machine.spec), str(too_large).encode())
        raise


def _name_and_digest(spec: Spec) -> str:
    return f"{spec.name} {spec.digest}"


def find_and_store(machine: Machine, progress: Progress) -> tuple["MeanValues", bytes]:
    reachable = reachable_positions(machine, progress)
    from yahtzee_oracle.sweeps.mean_values import find_mean_values

    values = find_mean_values(reachable, progress)
    layers = zip(reachable.layers, values.to_come, strict=True)
    np.savez(archive := io.BytesIO(), *(np.vstack((a.table.keys, b)) for a, b in layers))
    cache.store(KIND, machine.spec.digest, archive.getvalue())
    return values, archive.getvalue()


if __name__ == "__main__":
    solver_process.serve(lambda spec: find_and_store(Machine(spec), unreported)[1])
