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


class Turn(NamedTuple):
    # These have a column for each position.
    over: Flags
    allowed: Flags  # by throw: whether a box may be chosen, then whether 0, 1, ... dice may be held
    # If what a box does depends on the throw, these have all the columns again for each throw.
    open_boxes: Flags  # by box and block: whether it is open in any position there
    inputs: Table  # of the programs that give the rest
    gains: Table  # by outcome; minus infinity if it is refused
    keys: Table  # by destination; likewise


def turn_from(
    spec: Spec, rules: CompiledRules, positions: NDArray[Any], only_box: int | None = None
) -> Turn:
    inputs = table_of(positions, spare_rows=1)
    status = run(rules.status, inputs) != 0
    over, filled = status[0], status[1:]
    if only_box is not None:
        filled[np.arange(len(filled)) != only_box] = True
    open_boxes = _any_in_block(~(filled | over))

    allowed, by_throw = [], []
    for options in _throws(spec, rules, inputs, ~over):
        allowed.append(options)
        if rules.depends_on_throw:
            inputs[-1] = options[0]
            by_throw.append(inputs.copy())
    inputs[-1] = ~over
    if by_throw:
        inputs, open_boxes = np.hstack(by_throw), np.tile(open_boxes, len(by_throw))
    results, outcomes = run(rules.entry, inputs, open_boxes, -np.inf), len(rules.box_of)
    return Turn(over, np.array(allowed), open_boxes, inputs, results[:outcomes], results[outcomes:])


def _any_in_block(flags: Flags) -> Flags:
    # Eight flags at a time, which is many times quicker than `any`.
    words = flags.view(np.uint64)
    return np.any([words[:, part :: LANES // 8] for part in range(LANES // 8)], axis=0)  # type: ignore[no-any-return]


def _throws(spec: Spec, rules: CompiledRules, inputs: Table, playing: Flags) -> Iterator[Flags]:
    """What is allowed after each throw. It keeps the turn's state in `inputs` up to date."""
    options = spec.dice.count + 2
    declared = spec.observed["throws"].type
    most = max(MOST_THROWS, declared.high if isinstance(declared, Range) else 0)
    results = run(rules.throw, inputs)
    allowed = (results[:options] != 0) & playing
    if not np.count_nonzero(allowed) == np.count_nonzero(allowed[1]) == np.count_nonzero(playing):
        raise cannot_model(spec, "roll", "a turn does not start with a throw of all the dice")
    for _ in range(most):
        inputs[: len(results) - options] = results[options:]
        results = run(rules.throw, inputs)
        allowed = (results[:options] != 0) & playing
        thrown, playing = np.count_nonzero(playing), allowed[1:].any(axis=0)
        if np.count_nonzero(playing | allowed[0]) < thrown:
            raise cannot_model(spec, "choose", "no box may be chosen after the last throw")
        yield allowed
        if not np.count_nonzero(playing):
            return
    raise cannot_model(spec, "roll", f"a turn may have more than {most} throws")
