"""The best play of one turn, given what each outcome is worth.

A *keep* is a set of dice that are held, and a roll is a keep of all the dice. Dice are added to a
keep and taken from it one at a time, which is far less work than listing each keep's rolls.
"""

from itertools import accumulate, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from yahtzee_oracle.language.types import DiceSet
from yahtzee_oracle.sweeps.compiled_rules import CompiledRules
from yahtzee_oracle.sweeps.compiling import inlined, kernel
from yahtzee_oracle.sweeps.lanes import (
    LANES,
    Flags,
    Floats,
    Indices,
    Rows,
    Table,
    any_lane,
    empty,
    every,
    larger,
    load,
    read,
    store,
    where,
    write,
)


class Followed(NamedTuple):
    """Where the best play leads. Both are multiplied by the chance of each position."""

    chances: Table  # of each outcome, laid out as its worth is
    variance: float  # of the worth of the outcome


class TurnSolver:
    """`worth` has a row for each outcome, in one table for each throw or in one for all.

    `allowed` and `open_boxes` are those of a `Turn`. Of options that are worth the same, a box
    comes before a keep, the first box before the others, and a keep before any part of it.
    """

    def __init__(self, dice: DiceSet, rules: CompiledRules) -> None:
        sizes = range(dice.count + 1)
        keeps = [keep for n in sizes for keep in combinations_with_replacement(dice.faces, n)]
        number = {keep: place for place, keep in enumerate(keeps)}
        partial = keeps[: -len(dice.rolls)]
        fewer = [sorted({number[k[:i] + k[i + 1 :]] for i in range(len(k))}) for k in keeps]
        tables = (
            rules.outcome_of,
            [1 + len(keep) for keep in keeps],
            [[number[tuple(sorted((*keep, face)))] for face in dice.faces] for keep in partial],
            [keep for some in fewer for keep in some],
            list(accumulate(map(len, fewer), initial=0)),
        )
        self._tables = [np.array(table, np.uint32) for table in tables]
        self._keeps = len(keeps)

    def values(self, worth: Floats, allowed: Flags, open_boxes: Flags, if_stuck: float) -> Floats:
        """What the turn is worth in each column. A roll that fits no box is worth `if_stuck`."""
        results = empty(2, worth.shape[2])
        self._play(worth, allowed, open_boxes, if_stuck, results, empty(0, 0))
        return results[0]  # type: ignore[no-any-return]

    def follow(self, worth: Floats, allowed: Flags, open_boxes: Flags, chance: Floats) -> Followed:
        results, chances = empty(2, worth.shape[2]), np.zeros(worth.shape)
        results[1] = chance
        flat = chances.reshape(-1, worth.shape[2])
        self._play(worth, allowed, open_boxes, -np.inf, results, flat)
        return Followed(chances, float(results[1].sum()))

    def _play(
        self, worth: Floats, allowed: Flags, open_boxes: Flags, if_stuck: float, *outputs: Table
    ) -> None:
        throws, options, columns = allowed.shape
        bars = np.where(allowed, 0.0, -np.inf).reshape(-1, columns)  # to add to an option's worth
        # Following needs every throw's tables. Otherwise one does for all, and stays in the cache.
        step = self._keeps if outputs[1].size else 0
        kept = empty(self._keeps + step * throws, LANES)
        scratch = empty(len(kept), LANES), kept, empty(len(kept), LANES) if step else kept
        flows = empty(2 * self._keeps, LANES)
        shape = worth.shape[1], len(worth) > 1, throws, options, step
        boxes = open_boxes, np.empty(len(open_boxes), np.uint32)
        inputs = worth.reshape(-1, columns), bars, if_stuck, *boxes
        _play(*self._tables, *shape, *inputs, *scratch, flows, *outputs)


@kernel
def _play(
    outcome_of: Indices,  # by roll and box
    option_of: Indices,  # by keep: its row among a throw's options
    more: Indices,  # by keep and face: the keep with that die added
    fewer: Indices,  # the keeps with one die less
    fewer_starts: Indices,
    outcomes: int,
    depends_on_throw: bool,
    throws: int,
    options: int,
    step: int,  # between two throws' rows in `scored`, `kept` and `best`; 0 unless following
    worth: Table,
    bars: Table,
    if_stuck: float,
    open_boxes: Flags,
    boxes: Indices,
    scored: Rows,  # by roll: the worth of its best box
    kept: Rows,  # by keep: its mean worth before the throw, or for a roll its worth after it
    best: Rows,  # by keep: the best option among its parts after the throw
    flows: Rows,  # the chance of each keep, and then that of scoring each roll
    results: Table,  # the turn's value; when following, the position's chance and then variance
    chances: Table,
) -> None:
    keeps, first_roll = option_of.shape[0], more.shape[0]
    for block in range(open_boxes.shape[1]):
        column, box_count = block * LANES, 0
        for box in range(open_boxes.shape[0]):
            boxes[box_count] = box
            box_count += open_boxes[box, block]

        for left in range(throws):
            throw = throws - 1 - left
            here, scores = throw * step, throw * step * depends_on_throw
            if depends_on_throw or left == 0:
                first_outcome = throw * outcomes * depends_on_throw
                for roll in range(keeps - first_roll):
                    value = every(if_stuck)
                    for place in range(box_count):
                        outcome = first_outcome + outcome_of[roll, boxes[place]]
                        value = larger(read(worth, outcome, column), value)
                    store(scored, scores + roll, value)
            may_score = read(bars, throw * options, column)
            for keep in range(0 if left else first_roll, keeps):
                value = every(-np.inf)
                if left:
                    value = read(bars, throw * options + option_of[keep], column)
                    value = value + load(kept, here + step + keep)
                    for place in range(fewer_starts[keep], fewer_starts[keep + 1]):
                        value = larger(load(best, here + fewer[place]), value)
                if keep >= first_roll:
                    value = larger(load(scored, scores + keep - first_roll) + may_score, value)
                    if step:
                        store(kept, here + keep, value)
                store(best, here + keep, value)
            _average(more, kept, here)
        write(results, 0, column, load(kept, 0))
        if not step:
            continue

        for row in range(2 * keeps):
            store(flows, row, every(0))
        store(flows, 0, read(results, 1, column))
        variance = every(0)
        for throw in range(throws):
            here, scores = throw * step, throw * step * depends_on_throw
            _throw(more, flows)
            # Each roll's chance goes down to the option that gave it its value.
            for back in range(keeps):
                keep = keeps - 1 - back
                flow, value = load(flows, keep), load(best, here + keep)
                if not any_lane(flow):
                    continue
                if keep >= first_roll:
                    score = load(scored, scores + keep - first_roll)
                    taken = flow * (score + read(bars, throw * options, column) == value)
                    store(flows, keeps + keep, load(flows, keeps + keep) + taken)
                    flow = flow - taken
                bar = read(bars, throw * options + option_of[keep], column)
                taken = flow * (load(kept, here + step + keep) + bar == value)
                store(flows, keep, taken)
                flow = flow - taken
                for place in range(fewer_starts[keep], fewer_starts[keep + 1]):
                    taken = flow * (load(best, here + fewer[place]) == value)
                    store(flows, fewer[place], load(flows, fewer[place]) + taken)
                    flow = flow - taken
            if depends_on_throw or throw == throws - 1:
                first_outcome = throw * outcomes * depends_on_throw
                for roll in range(keeps - first_roll):
                    flow, value = (
                        load(flows, keeps + first_roll + roll),
                        load(scored, scores + roll),
                    )
                    store(flows, keeps + first_roll + roll, every(0))
                    surprise = where(flow, value - load(kept, 0), every(0))
                    variance = variance + flow * surprise * surprise
                    for place in range(box_count):
                        outcome = first_outcome + outcome_of[roll, boxes[place]]
                        taken = flow * (read(worth, outcome, column) == value)
                        write(chances, outcome, column, read(chances, outcome, column) + taken)
                        flow = flow - taken
        write(results, 1, column, variance)


@inlined
def _average(more: Indices, kept: Rows, here: int) -> None:
    """From what each roll is worth to what each keep is."""
    share = every(1 / more.shape[1])
    for back in range(more.shape[0]):
        keep = more.shape[0] - 1 - back
        total = every(0)
        for face in range(more.shape[1]):
            total = total + load(kept, here + more[keep, face])
        store(kept, here + keep, total * share)


@inlined
def _throw(more: Indices, flows: Rows) -> None:
    """From the chance of each keep to that of each roll."""
    share = every(1 / more.shape[1])
    for keep in range(more.shape[0]):
        flow = load(flows, keep) * share
        store(flows, keep, every(0))
        for face in range(more.shape[1]):
            store(flows, more[keep, face], load(flows, more[keep, face]) + flow)
