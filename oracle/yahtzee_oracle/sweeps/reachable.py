"""Finds every position that a game can reach, turn by turn. Those after one turn make a *layer*."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.backends.symbolic import leaves
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.chunks import Chunk, map_chunks, table_of
from yahtzee_oracle.sweeps.compiled_rules import CompiledRules
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.key_table import NO_KEY, KeyTable, Numbers
from yahtzee_oracle.sweeps.keys import OUT_OF_RANGE, position_states
from yahtzee_oracle.sweeps.lanes import (
    LANES,
    Floats,
    Indices,
    Rows,
    Table,
    broadcast,
    empty,
    maximum,
    read,
    store,
    where,
)
from yahtzee_oracle.sweeps.programs import run
from yahtzee_oracle.sweeps.refusals import TooLarge
from yahtzee_oracle.sweeps.transitions import Turn, turn_from

MOST_POSITIONS = 10_000_000  # about 1 GB
LARGEST_TOTAL = 10**9  # Beyond this, rounding would show in the six decimals of a mean.
SAMPLED_ORDERS = 3


@dataclass(frozen=True)
class Layer:
    """Its positions are numbered in order of key, so that neighbours have the same boxes open."""

    table: KeyTable
    positions: NDArray[np.signedinteger]  # one in each column
    lowest: Floats  # by position: the lowest total with which a game gets there
    highest: Floats

    def __len__(self) -> int:
        return len(self.lowest)


@dataclass(frozen=True)
class Reachable:
    spec: Spec
    rules: CompiledRules
    layers: list[Layer]  # the last is empty
    starts: Numbers  # the number of each position from which the search began

    @property
    def count(self) -> int:
        return sum(map(len, self.layers))

    def turn(self, turns: int, chunk: Chunk) -> tuple[Turn, Numbers]:
        """The turn from these positions, and the number of each destination in the next layer."""
        turn = turn_from(self.spec, self.rules, self.layers[turns].positions.take(chunk, axis=1))
        return turn, self.layers[turns + 1].table.numbers_of(turn.keys)


def find_reachable(
    machine: Machine,
    rules: CompiledRules,
    progress: Progress,
    starts: Sequence[Position] = (),
    estimate_first: bool = False,
) -> Reachable:
    """From the empty card, or from these positions. Raises `TooLarge` as early as it can.

    The size is estimated once the layers look too large, or at once with `estimate_first`.
    """
    spec = machine.spec
    first, numbers = _first_layer(machine, rules, starts or [machine.start])
    layers, room, estimate = [first], MOST_POSITIONS - len(first), None
    boxes = list(machine.observe((starts or [machine.start])[0], "filled")).count(False)
    while len(layers[-1]):
        turns = len(layers) - 1
        progress("Finding every position", turns, boxes + 1)
        _require_exact_totals(layers[-1])
        # If every set of filled boxes had as many positions as those so far, would they fit?
        looks_too_large = len(layers[-1]) << boxes > MOST_POSITIONS * comb(boxes, turns)
        if estimate is None and (estimate_first or looks_too_large):
            estimate = _estimate_size(spec, rules, first)
            if estimate > 3 * MOST_POSITIONS:
                raise _too_large(spec, estimate)
        layers.append(_next_layer(spec, rules, layers[-1], room))
        room -= len(layers[-1])
        if room < 0:
            raise _too_large(spec, estimate or 0)
    return Reachable(spec, rules, layers, numbers)


def _too_large(spec: Spec, estimate: int) -> TooLarge:
    assert spec.summary
    size = f"more than the {MOST_POSITIONS:,} positions between turns that fit in memory"
    if estimate > MOST_POSITIONS:
        rounded = round(estimate, 2 - len(str(estimate)))
        size = f"an estimated {rounded:,} positions between turns"
        size += f", and only {MOST_POSITIONS:,} fit in memory"
    return TooLarge(
        f"`{spec.name}` is too large to solve",
        size,
        f"Fewer boxes make a game smaller, and so does a summary ({spec.summary.rule.place}) that"
        " caps each number with `min`.",
    )


def _require_exact_totals(layer: Layer) -> None:
    if max(-layer.lowest.min(), layer.highest.max()) > LARGEST_TOTAL:
        raise InputError(
            f"a total can pass {LARGEST_TOTAL:,}, and then the solver's means would not be exact to"
            " six decimals. Use smaller numbers."
        )


def _estimate_size(spec: Spec, rules: CompiledRules, first: Layer) -> int:
    """Follows a few random orders of the boxes, each standing for all (Knuth's estimator).

    One order reaches no more positions with a set of boxes than all orders do, so this errs low.
    """
    random, found = Random(0), 0.0
    for _ in range(SAMPLED_ORDERS):
        layer, sets_of_boxes, turns = first, 1.0, 0
        while 0 < len(layer) < MOST_POSITIONS // 100:
            sample = turn_from(spec, rules, layer.positions[:, :LANES])
            legal = (sample.gains > -np.inf).any(axis=1)
            boxes = sorted(set(np.compress(legal, rules.box_of).tolist()))
            if not boxes:
                break
            layer = _next_layer(spec, rules, layer, MOST_POSITIONS // 100, random.choice(boxes))
            turns += 1
            sets_of_boxes *= len(boxes) / turns
            found += sets_of_boxes * len(layer)
    return round(found / SAMPLED_ORDERS)


def _first_layer(
    machine: Machine, rules: CompiledRules, starts: Sequence[Position]
) -> tuple[Layer, Numbers]:
    slots = list(map(machine.spec.states.index, position_states(machine.spec)))
    columns = [list(leaves(tuple(start[slot] for slot in slots))) for start in starts]
    positions = np.array(columns, np.int64).T
    keys = run(rules.key, table_of(positions))[:, : len(starts)]
    _require_in_range(machine.spec, keys)
    table = KeyTable(np.unique(keys, axis=1))
    numbers = table.numbers_of(keys)[0]
    examples = np.unique(numbers, return_index=True)[1]
    totals = np.array([machine.observe(start, "total") for start in starts], np.float64)
    lowest, highest = totals[examples], totals[examples]
    np.minimum.at(lowest, numbers, totals)
    np.maximum.at(highest, numbers, totals)
    return Layer(table, positions[:, examples], lowest, highest), numbers


def _next_layer(
    spec: Spec, rules: CompiledRules, layer: Layer, room: int, only_box: int | None = None
) -> Layer:
    """All that one more turn leads to. It stops short once that is more than there is room for."""
    table = KeyTable(layer.table.keys[:, :0], room=len(layer))
    starts, scratch = np.array(rules.destination_starts, np.uint32), empty(2, LANES)
    positions, lowest, highest = [layer.positions[:, :0]], np.empty(0), np.empty(0)

    def turn_of(chunk: Chunk) -> Turn:
        return turn_from(spec, rules, layer.positions.take(chunk, axis=1), only_box)

    for chunk, turn in map_chunks(turn_of, len(layer)):
        count, first_seen = table.keys.shape[1], np.empty(turn.keys.size, np.int64)
        later = table.numbers_of(turn.keys, first_seen)
        if added := table.keys.shape[1] - count:
            positions.append(_successors(rules, turn.inputs, first_seen[:added]))
        if count + added > len(lowest):
            more = np.full(count + added, np.inf)
            lowest, highest = np.append(lowest, more), np.append(highest, -more)
        before = table_of(np.array([layer.lowest[chunk], layer.highest[chunk]]))
        _widen_total_ranges(turn.gains, starts, later, before, lowest, highest, scratch)
        if table.keys.shape[1] > room:
            break
    _require_in_range(spec, table.keys)
    order = np.lexsort(table.keys[::-1])
    found = np.concatenate(positions[1:] or positions, axis=1).take(order, axis=1)
    return Layer(KeyTable(table.keys[:, order]), found, lowest[order], highest[order])


def _successors(rules: CompiledRules, inputs: Table, places: NDArray[Any]) -> NDArray[Any]:
    """The positions at these flat places of a table of destinations."""
    destinations, columns = np.divmod(places, inputs.shape[1])
    parents = inputs.take(columns, axis=1)
    parents[-1] = destinations
    numbers = run(rules.successor, table_of(parents))
    smallest_type = np.min_scalar_type(-1 - int(max(numbers.max(), -numbers.min())))
    return numbers[:, : len(destinations)].astype(smallest_type)


def _require_in_range(spec: Spec, keys: Floats) -> None:
    if (keys == OUT_OF_RANGE).any():
        assert spec.summary
        raise InputError(
            f"a part of the summary at {spec.summary.rule.place}, or a state of the turn,"
            " leaves its declared range. Run `yahtzee-spec prove` on this rule set to see a"
            " game, and widen the range."
        )


@kernel
def _widen_total_ranges(
    gains: Table,
    destination_starts: Indices,
    later: Numbers,
    before: Table,
    lowest: Floats,
    highest: Floats,
    scratch: Rows,
) -> None:
    """Makes the next layer's ranges of totals hold `before`, lowest and highest, plus each gain."""
    for destination in range(later.shape[0]):
        for block in range(later.shape[1] // LANES):
            first = block * LANES
            least, most = broadcast(np.inf), broadcast(-np.inf)
            for outcome in range(
                destination_starts[destination], destination_starts[destination + 1]
            ):
                gain = read(gains, outcome, first)
                least = where((gain > broadcast(-np.inf)) * (least > gain), gain, least)
                most = maximum(gain, most)
            store(scratch, 0, read(before, 0, first % before.shape[1]) + least)
            store(scratch, 1, read(before, 1, first % before.shape[1]) + most)
            for lane in range(LANES):
                number = later[destination, first + lane]
                if number != NO_KEY:
                    low, high = lowest[number], highest[number]
                    lowest[number] = scratch[0, lane] if scratch[0, lane] < low else low
                    highest[number] = scratch[1, lane] if scratch[1, lane] > high else high
