"""What one turn offers in each position of a chunk: its throws, its boxes, and where they lead."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.language.types import Range
from yahtzee_oracle.sweeps.chunks import table_of
from yahtzee_oracle.sweeps.compiled_rules import CompiledRules
from yahtzee_oracle.sweeps.lanes import LANES, Flags, Table
from yahtzee_oracle.sweeps.programs import run
from yahtzee_oracle.sweeps.throw_rules import cannot_model

MOST_THROWS = 20  # unless the rule set declares more


class Entries(NamedTuple):
    """What choosing a box does, after one throw or after any. Minus infinity is a refusal."""

    inputs: Table  # of the programs that give the rest
    gains: Table  # by outcome
    keys: Table  # by destination


class Turn(NamedTuple):
    """Each table has a column for each position."""

    over: Flags
    # By throw: whether a box may be chosen after it, then whether 0, 1, ... dice may be held.
    allowed: Flags
    open_boxes: Flags  # by box and block: whether it is open in any position there
    entries: list[Entries]  # one for each throw, or one for all


def turn_from(
    spec: Spec, rules: CompiledRules, positions: NDArray[Any], only_box: int | None = None
) -> Turn:
    numbers = table_of(positions)
    status = run(rules.status, numbers) != 0
    over, is_open = status[0], ~status[1:] & ~status[0]
    if only_box is not None:
        is_open[np.arange(len(is_open)) != only_box] = False
    open_boxes = by_block(is_open)

    def entries(numbers: Table, may_choose: Flags) -> Entries:
        inputs = np.vstack((numbers, may_choose))
        results = run(rules.entry, inputs, open_boxes, otherwise=-np.inf)
        return Entries(inputs, results[: len(rules.box_of)], results[len(rules.box_of) :])

    allowed, found = [], []
    for options in _throws(spec, rules, numbers, ~over):
        allowed.append(options)
        if rules.depends_on_throw:
            found.append(entries(numbers, options[0]))
    return Turn(over, np.array(allowed), open_boxes, found or [entries(numbers, ~over)])


def by_block(flags: Flags) -> Flags:
    """For each row and each block of columns, whether any flag is set."""
    return flags.reshape(len(flags), -1, LANES).any(axis=2)  # type: ignore[return-value]


def _throws(spec: Spec, rules: CompiledRules, numbers: Table, playing: Flags) -> Iterator[Flags]:
    """What is allowed after each throw. It keeps the turn's state in `numbers` up to date."""
    options = spec.dice.count + 2
    declared = spec.observed["throws"].type
    most = max(MOST_THROWS, declared.high if isinstance(declared, Range) else 0)
    results = run(rules.throw, numbers)
    allowed = (results[:options] != 0) & playing
    if (allowed[1] != playing).any() or allowed[0].any() or allowed[2:].any():
        raise cannot_model(spec, "roll", "a turn does not start with a throw of all the dice")
    for _ in range(most):
        numbers[: len(results) - options] = results[options:]
        results = run(rules.throw, numbers)
        allowed = (results[:options] != 0) & playing
        thrown, playing = playing, allowed[1:].any(axis=0)
        if (thrown != playing | allowed[0]).any():
            raise cannot_model(spec, "choose", "no box may be chosen after the last throw")
        yield allowed
        if not playing.any():
            return
    raise cannot_model(spec, "roll", f"a turn may have more than {most} throws")
