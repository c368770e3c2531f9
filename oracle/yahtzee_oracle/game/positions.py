"""Positions that are set up directly, and not reached by moves."""

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.language.types import Value


def with_state(machine: Machine, position: Position, name: str, value: Value) -> Position:
    """The position, with another value in the state of this name, if there is such a state."""
    for slot, state in enumerate(machine.spec.states):
        if state.rule.name == name:
            return (*position[:slot], value, *position[slot + 1 :])
    return position
