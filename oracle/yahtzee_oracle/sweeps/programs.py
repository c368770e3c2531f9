"""Runs a straight-line program of `backends.batch` on every column of a table."""

import numpy as np

from yahtzee_oracle.backends.batch import AT_MOST, EQUAL, MULTIPLY_ADD, SELECT, Program
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.lanes import (
    LANES,
    Flags,
    Floats,
    Indices,
    Rows,
    Table,
    any_lane,
    broadcast,
    empty,
    load,
    maximum,
    read,
    store,
    where,
    write,
)

LARGEST_EXACT = 2.0**52  # A double holds every whole number up to twice this.


def run(
    program: Program, inputs: Table, needed: Flags | None = None, otherwise: float = 0.0
) -> Table:
    """The program's outputs, one in each row.

    `needed` tells, by stage after the first and by block, whether to run that stage. The outputs
    of a stage that is skipped are `otherwise`.
    """
    initial, read_inputs, code, code_starts, outputs, output_starts = program.arrays
    runs = np.ones((len(code_starts) - 1, inputs.shape[1] // LANES), np.bool_)
    if needed is not None:
        runs[1:] = needed
    registers, results = empty(len(initial), LANES), empty(len(outputs), inputs.shape[1])
    stages = code, code_starts, outputs, output_starts
    if _run(initial, read_inputs, *stages, runs, otherwise, inputs, registers, results):
        raise InputError(
            "the arithmetic of these rules needs numbers of more than 15 digits, which the solver"
            " cannot hold exactly. Use smaller numbers."
        )
    return results


@kernel
def _run(
    initial: Floats,
    read_inputs: Indices,
    code: Indices,
    code_starts: Indices,
    outputs: Indices,
    output_starts: Indices,
    runs: Flags,
    otherwise: float,
    inputs: Table,
    registers: Rows,
    results: Table,
) -> bool:
    """Returns whether some number was too large to be exact."""
    for register in range(initial.shape[0]):
        store(registers, register, broadcast(initial[register]))
    largest_square = broadcast(0)
    for block in range(runs.shape[1]):
        for place in range(read_inputs.shape[0]):
            store(registers, read_inputs[place], read(inputs, read_inputs[place], block * LANES))
        for stage in range(runs.shape[0]):
            is_run = runs[stage, block]
            for step in range(code_starts[stage], code_starts[stage + is_run]):
                operation = code[step, 0]
                a, b = load(registers, code[step, 1]), load(registers, code[step, 2])
                if operation == MULTIPLY_ADD:
                    product = a * b
                    result = product + load(registers, code[step, 3])
                    largest_square = maximum(product * product + result * result, largest_square)
                elif operation == SELECT:
                    result = where(a, b, load(registers, code[step, 3]))
                elif operation == AT_MOST:
                    result = a <= b
                elif operation == EQUAL:
                    result = a == b
                else:
                    result = a // b
                store(registers, code[step, 4], result)
            for output in range(output_starts[stage], output_starts[stage + 1]):
                result = load(registers, outputs[output, 0]) if is_run else broadcast(otherwise)
                write(results, outputs[output, 1], block * LANES, result)
    return any_lane(largest_square > broadcast(LARGEST_EXACT * LARGEST_EXACT))
