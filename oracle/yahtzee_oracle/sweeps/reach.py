"""Finds every summary that a game can reach, turn by turn, with a real card to stand for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.backends.symbolic import World
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Summary
from yahtzee_oracle.language.types import ROLLS
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.sweeps.blocks import new_registers, run_if_open, start_block
from yahtzee_oracle.sweeps.compiling import inlined, kernel
from yahtzee_oracle.sweeps.entries import Entries, Indices, card_numbers, compile_entries
from yahtzee_oracle.sweeps.keys import OUT_OF_RANGE, key_of, too_large
from yahtzee_oracle.sweeps.lanes import LANES, Rows

MOST_BYTES = 1_500_000_000
BYTES_BESIDE_A_CARD = 64
ABSENT = 2**32 - 1
LARGEST_ON_A_CARD = 2**31 - 1
SPREAD = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
RUN_BITS = 7  # A block's keys are close together, and so get slots that are close together.
# Why a search stops early.
NO_ROOM, BAD_KEY, BAD_CARD = -1, -2, -3


class Layer(NamedTuple):
    """The summaries after so many turns, numbered as they were found."""

    slots: Indices  # a hash table of those numbers
    keys: NDArray[np.int64]
    cards: NDArray[np.int32]
    parent: Indices  # in the layer before
    outcome: Indices  # that led here from the parent
    order: Indices  # by key, so that the cards of a block have much the same boxes open


@dataclass(frozen=True)
class Reachable:
    entries: Entries
    layers: list[Layer]  # the last is empty

    @property
    def count(self) -> int:
        return sum(len(layer.keys) for layer in self.layers)


def game_to(entries: Entries, layers: Sequence[Any], number: int) -> list[Move]:
    """The entries that lead to a summary of the last layer, by `parent` and `outcome`."""
    moves = []
    for layer in layers[:0:-1]:
        outcome, number = layer.outcome[number], layer.parent[number]
        roll = entries.rolls[entries.roll_starts[outcome]]
        moves.append(Move("enter", (ROLLS[roll], int(entries.box[outcome]))))
    return moves[::-1]


def reach(machine: Machine, progress: Progress) -> Reachable:
    spec = machine.spec
    progress("Preparing the rules", 0, 1)
    summary, entries = compile_entries(machine)
    start = World({}).start(spec.states)
    card = np.array([card_numbers(spec, start)], np.int64)
    if abs(card).max() > LARGEST_ON_A_CARD:
        raise _refusal(summary, BAD_CARD)
    key = np.array([key_of(summary, map(start.value, summary.parts))], np.int64)
    zero = np.zeros(1, np.uint32)
    layers = [Layer(zero, key, card.astype(np.int32), zero, zero, zero)]
    room = MOST_BYTES // (layers[0].cards.nbytes + BYTES_BESIDE_A_CARD)
    while len(layers[-1].keys):
        progress("Finding every summary", len(layers) - 1, len(spec.boxes) + 1)
        layers.append(_next_layer(summary, entries, layers[-1], room))
        room -= len(layers[-1].keys)
    return Reachable(entries, layers)


def _next_layer(summary: Summary, entries: Entries, layer: Layer, room: int) -> Layer:
    size = min(4 * len(layer.keys), room)
    while True:
        slots = np.full(2 << size.bit_length(), ABSENT, np.uint32)
        keys = np.empty(size, np.int64)
        cards = np.empty((size, layer.cards.shape[1]), np.int32)
        parent, outcome = np.empty((2, size), np.uint32)
        found = Layer(slots, keys, cards, parent, outcome, order=parent[:0])
        count = _search(entries, new_registers(entries), layer, found)
        if count >= 0:
            order = np.argsort(keys[:count]).astype(np.uint32)
            return Layer(slots, keys[:count], cards[:count], parent[:count], outcome[:count], order)
        if count != NO_ROOM or size == room:
            raise _refusal(summary, count)
        size = min(4 * size, room)


def _refusal(summary: Summary, why: int) -> InputError:
    if why == BAD_KEY:
        return InputError(
            f"a part of the summary at {summary.rule.place} leaves its declared range. Run"
            " `yahtzee-spec prove` on this rule set to see a game, and widen the range."
        )
    if why == BAD_CARD:
        return InputError(f"a number on the card passes {LARGEST_ON_A_CARD:,}. Use smaller ones.")
    return too_large(summary)


@inlined
def slot_of(layer: Layer, key: int) -> int:
    """The slot with the number of this key's summary, or else the free one where it belongs."""
    last = np.uint64(len(layer.slots) - 1)
    slot = (np.uint64(key >> RUN_BITS) * SPREAD >> np.uint64(32)) + np.uint64(key) & last
    while layer.slots[slot] != ABSENT and layer.keys[layer.slots[slot]] != key:
        slot = slot + np.uint64((1 << RUN_BITS) + 1) & last
    return slot  # type: ignore[return-value]


@kernel
def _search(entries: Entries, registers: Rows, layer: Layer, found: Layer) -> int:
    """Fills `found` with all that one more turn leads to. Returns how many, or why it stopped."""
    count = 0
    for first in range(0, len(layer.order), LANES):
        block = layer.order[first : first + LANES]
        start_block(entries, registers, layer.cards, block)
        for box in range(len(entries.filled)):
            if not run_if_open(entries, registers, box):
                continue
            waiting = 0  # a bit for each lane that has yet to try the outcome's next summary
            for outcome in range(entries.box_starts[box], entries.box_starts[box + 1]):
                key_at, legal_at = entries.key[outcome], entries.legal[outcome]
                if outcome == entries.box_starts[box] or key_at != entries.key[outcome - 1]:
                    waiting = (1 << len(block)) - 1
                for lane in range(len(block) if waiting else 0):
                    if not (waiting >> lane & 1 and registers[legal_at, lane]):
                        continue
                    waiting ^= 1 << lane
                    key = int(registers[key_at, lane])
                    slot = slot_of(found, key)
                    if found.slots[slot] != ABSENT or registers[entries.over, lane]:
                        continue
                    if key == OUT_OF_RANGE:
                        return BAD_KEY
                    if count == len(found.keys):
                        return NO_ROOM
                    for place in range(found.cards.shape[1]):
                        number = registers[entries.card[outcome, place], lane]
                        if abs(number) > LARGEST_ON_A_CARD:
                            return BAD_CARD
                        found.cards[count, place] = number
                    found.slots[slot], found.keys[count] = count, key
                    found.parent[count], found.outcome[count] = block[lane], outcome
                    count += 1
    return count
