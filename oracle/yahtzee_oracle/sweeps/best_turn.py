"""The best play of one turn, given what each outcome is worth.

A *keep* is a set of dice that are held, and a roll is a keep of all the dice. Dice are added to a
keep and taken from it one at a time, which is far less work than listing each keep's rolls.

Of options that are worth the same, a box comes before a keep, an earlier box before a later one,
and a keep before any part of it.
"""

from collections.abc import Callable
from functools import cache
from itertools import accumulate, combinations_with_replacement
from typing import Any, NamedTuple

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
    broadcast,
    empty,
    load,
    maximum,
    read,
    store,
    where,
    write,
)


class Options(NamedTuple):
    """What a `Turn` offers. An outcome is worth its gain plus its destination's future value."""

    allowed: Flags
    open_boxes: Flags
    gains: Table
    futures: Table


class TurnSolver:
    def __init__(self, dice: DiceSet, rules: CompiledRules) -> None:
        sizes = range(dice.count + 1)
        keeps = [keep for n in sizes for keep in combinations_with_replacement(dice.faces, n)]
        number = {keep: place for place, keep in enumerate(keeps)}
        partial = keeps[: -len(dice.rolls)]
        fewer = [sorted({number[k[:i] + k[i + 1 :]] for i in range(len(k))}) for k in keeps]
        tables: tuple[Any, ...] = (
            rules.outcome_of,
            rules.box_starts,
            rules.destination_of,
            np.searchsorted(list(map(len, keeps)), range(dice.count + 2)),
            [[number[tuple(sorted((*keep, face)))] for face in dice.faces] for keep in partial],
            [keep for some in fewer for keep in some],
            list(accumulate(map(len, fewer), initial=0)),
        )
        self._tables = [np.array(table, np.uint32) for table in tables]
        self._keeps, self._faces = len(keeps), tuple(dice.faces)

    def values(self, options: Options, if_stuck: float) -> Floats:
        """What the turn is worth in each position. A roll that fits no box is worth `if_stuck`."""
        results = empty(2, options.allowed.shape[2])
        self._solve_turn(options, if_stuck, results, empty(0, 0))
        return results[0]  # type: ignore[no-any-return]

    def follow(self, options: Options, chance: Floats) -> tuple[Table, float]:
        """Under the best play, the chance of each outcome, and the variance of their worth.

        Both are multiplied by the chance of being in the position.
        """
        results, chances = empty(2, len(chance)), empty(*options.gains.shape)
        results[1] = chance
        self._solve_turn(options, -np.inf, results, chances)
        return chances, float(results[1].sum())

    def _solve_turn(
        self, options: Options, if_stuck: float, results: Table, chances: Table
    ) -> None:
        allowed, open_boxes, gains, futures = options
        throws, _, columns = allowed.shape
        penalties = np.where(allowed, 0.0, -np.inf).reshape(-1, columns)
        outcomes, keeps = gains.size // columns, self._keeps
        sizes = outcomes, keeps, keeps, (throws + 1) * keeps, 2 * keeps + outcomes
        scratch = [np.empty(len(open_boxes), np.uint32), *(empty(size, LANES) for size in sizes)]
        inputs = throws, penalties, open_boxes, gains, futures, if_stuck
        play = _kernel_for(len(self._faces))
        play(self._faces, *self._tables, *inputs, *scratch, results, chances)


@cache
def _kernel_for(face_count: int) -> Callable[..., None]:
    """The length of a tuple is part of its type, which lets Numba unroll the loops over faces."""
    return kernel(_solve_turn)


def _solve_turn(
    faces: tuple[int, ...],
    outcome_of: Indices,  # by roll and box
    box_starts: Indices,  # in the outcomes
    destination_of: Indices,
    size_starts: Indices,  # in the keeps, which are in order of size
    more: Indices,  # by keep and face: the keep with that die added
    fewer: Indices,  # the keeps with one die less
    fewer_starts: Indices,
    throws: int,
    penalties: Table,  # by throw and option: minus infinity if it is not allowed, or else 0
    open_boxes: Flags,
    gains: Table,
    futures: Table,
    if_stuck: float,
    boxes: Indices,  # This and the next five are scratch, for one block.
    worth: Rows,  # by outcome, for each throw if that matters
    scored: Rows,  # by roll, numbered as a keep: the worth of its best box
    kept: Rows,  # by keep: its worth at the throw in hand
    picks: Rows,  # by throw and keep, and then by roll for its box: the best row of `flows`
    flows: Rows,  # chances: of each keep, of each roll, and of each outcome
    results: Table,  # the turn's value; and when following, the position's chance, then variance
    chances: Table,  # empty unless following
) -> None:
    keeps, outcomes, columns = kept.shape[0], destination_of.shape[0], penalties.shape[1]
    # `following` is the forward pass of `TurnSolver.follow`, which also records the best options.
    following, tables = chances.shape[0] > 0, gains.shape[1] // columns
    for block in range(columns // LANES):
        column, count = block * LANES, 0
        for box in range(open_boxes.shape[0]):
            boxes[count] = box
            count += open_boxes[box, block]

        for left in range(throws):  # the throws that could still follow
            if left < tables:  # so just once, unless what a box does depends on the throw
                table = tables - 1 - left
                at, first = table * columns + column, table * outcomes
                for place in range(count):
                    for outcome in range(box_starts[boxes[place]], box_starts[boxes[place] + 1]):
                        future = read(futures, destination_of[outcome], at)
                        store(worth, first + outcome, read(gains, outcome, at) + future)
                _best_boxes(
                    outcome_of, boxes, count, worth, first, if_stuck, scored, picks, following
                )
            _best_options(
                size_starts,
                fewer,
                fewer_starts,
                throws - 1 - left,
                left > 0,
                penalties,
                column,
                scored,
                kept,
                picks,
                following,
            )
            _average(faces, more, kept)
        write(results, 0, column, load(kept, 0))

        if following:
            for row in range(flows.shape[0]):
                store(flows, row, broadcast(0))
            store(flows, 0, read(results, 1, column))
            for throw in range(throws):
                _throw_and_pick(faces, more, keeps, picks, throw * keeps, flows)
            variance = broadcast(0)
            for row in range(worth.shape[0]):
                chance = load(flows, 2 * keeps + row)
                write(chances, row % outcomes, row // outcomes * columns + column, chance)
                deviation = where(chance, load(worth, row) - load(kept, 0), broadcast(0))
                variance = variance + chance * deviation * deviation
            write(results, 1, column, variance)


@inlined
def _best_boxes(
    outcome_of: Indices,
    boxes: Indices,
    count: int,
    worth: Rows,
    first: int,
    if_stuck: float,
    scored: Rows,
    picks: Rows,
    following: bool,
) -> None:
    """For each roll, the best of the open boxes. Their outcomes start at row `first`."""
    keeps, rolls = scored.shape[0], outcome_of.shape[0]
    for roll in range(rolls):
        best, pick = broadcast(if_stuck), broadcast(2 * keeps)
        for place in range(count):
            row = first + outcome_of[roll, boxes[place]]
            if following:
                pick = where(load(worth, row) > best, broadcast(2 * keeps + row), pick)
            best = maximum(load(worth, row), best)
        store(scored, keeps - rolls + roll, best)
        if following:
            store(picks, picks.shape[0] - rolls + roll, pick)


@inlined
def _best_options(
    size_starts: Indices,
    fewer: Indices,
    fewer_starts: Indices,
    throw: int,
    has_throw_left: bool,
    penalties: Table,
    column: int,
    scored: Rows,
    kept: Rows,
    picks: Rows,
    following: bool,
) -> None:
    """The maximum step: a keep gets its best subset's worth, and a roll its best option's."""
    dice, keeps = size_starts.shape[0] - 2, kept.shape[0]
    first_option, keep_picks, box_picks = throw * (dice + 2), throw * keeps, picks.shape[0] - keeps
    may_score = read(penalties, first_option, column)
    for size in range(0 if has_throw_left else dice, dice + 1):
        may_hold = read(penalties, first_option + 1 + size, column)
        for keep in range(size_starts[size], size_starts[size + 1]):
            best = load(kept, keep) + may_hold if has_throw_left else broadcast(-np.inf)
            pick = broadcast(keep)
            if size == dice:
                score = load(scored, keep) + may_score
                if following:
                    pick = where(best > score, pick, load(picks, box_picks + keep))
                best = maximum(best, score)
            for place in range(fewer_starts[keep], fewer_starts[keep + has_throw_left]):
                part = load(kept, fewer[place])
                if following:
                    pick = where(part > best, load(picks, keep_picks + fewer[place]), pick)
                best = maximum(part, best)
            store(kept, keep, best)
            if following:
                store(picks, keep_picks + keep, pick)


@inlined
def _average(faces: tuple[int, ...], more: Indices, kept: Rows) -> None:
    """The expectation step: each keep gets the mean worth of the rolls that it can become."""
    share = broadcast(1 / len(faces))
    for back in range(more.shape[0]):
        keep = more.shape[0] - 1 - back
        total = load(kept, more[keep, 0])
        for face in range(1, len(faces)):
            total = total + load(kept, more[keep, face])
        store(kept, keep, total * share)


@inlined
def _throw_and_pick(
    faces: tuple[int, ...], more: Indices, keeps: int, picks: Rows, first_pick: int, flows: Rows
) -> None:
    """Spreads each keep's chance over its rolls, and moves each roll's to its best option."""
    share = broadcast(1 / len(faces))
    for keep in range(keeps):
        chance = load(flows, keep)
        store(flows, keep, broadcast(0))
        if keep >= more.shape[0]:
            store(flows, keeps + keep, chance)
        elif any_lane(chance):
            for face in range(len(faces)):
                store(flows, more[keep, face], load(flows, more[keep, face]) + chance * share)
    for roll in range(more.shape[0], keeps):
        for lane in range(LANES):
            pick = np.uint32(picks[np.uint32(first_pick + roll), lane])
            flows[pick, lane] += flows[np.uint32(keeps + roll), lane]
