"""Runs compiled entries on a block of cards, one in each lane."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends.batch import AT_MOST, EQUAL, MULTIPLY_ADD, SELECT
from yahtzee_oracle.sweeps.compiling import inlined
from yahtzee_oracle.sweeps.entries import FIRST_BOX, SHARED, Entries
from yahtzee_oracle.sweeps.lanes import LANES, Rows, load, rows, store, where


def new_registers(entries: Entries) -> Rows:
    registers = rows(len(entries.initial))
    registers[:] = entries.initial[:, None]
    return registers


@inlined
def run(code: NDArray[np.uint32], registers: Rows) -> None:
    for step in range(len(code)):
        operation = code[step, 0]
        a, b = load(registers, code[step, 1]), load(registers, code[step, 2])
        if operation == MULTIPLY_ADD:
            result = a * b + load(registers, code[step, 3])
        elif operation == SELECT:
            result = where(a, b, load(registers, code[step, 3]))
        elif operation == AT_MOST:
            result = a <= b
        elif operation == EQUAL:
            result = a == b
        else:
            result = a // b
        store(registers, code[step, 4], result)


@inlined
def run_stage(entries: Entries, registers: Rows, stage: int) -> None:
    run(entries.code[entries.stage_starts[stage] : entries.stage_starts[stage + 1]], registers)


@inlined
def start_block(
    entries: Entries, registers: Rows, cards: NDArray[Any], block: NDArray[Any]
) -> None:
    """Takes in the cards that the block numbers. Spare lanes repeat the last."""
    for lane in range(LANES):
        card = cards[block[min(lane, len(block) - 1)]]
        for place in range(len(card)):
            registers[place, lane] = card[place]
    run_stage(entries, registers, SHARED)


@inlined
def run_if_open(entries: Entries, registers: Rows, box: int) -> bool:
    """Works out a box's outcomes, unless every card has it filled, when none is legal."""
    filled = entries.filled[box]
    for lane in range(LANES):
        if not registers[filled, lane]:
            run_stage(entries, registers, FIRST_BOX + box)
            return True
    return False
