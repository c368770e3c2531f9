"""The cases that leave nothing to chance: every roll in every box, and every way to hold dice."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product
from random import Random

from msgspec.structs import replace

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import Case, CaseBuilder, is_legal, throws_of_first_turn
from yahtzee_oracle.check.cases.dice_order import Orders, ignores_order
from yahtzee_oracle.game.oracle import is_mid_turn, points_of
from yahtzee_oracle.game.replies import MoveReply, Points, Reply
from yahtzee_oracle.game.steps import Dice, Enter, Hold, Roll, Score, Step
from yahtzee_oracle.language.tree import Level

MOST_HOLD_PAIRS = 1_000


def scores(machine: Machine, orders: Orders, box: str, throw: int | None) -> Case:
    """Each roll in one box, all in one script."""
    alike: Iterable[list[Dice]] = filter(None, orders.values())
    if not ignores_order(machine.spec, Level.CARD):
        alike = ([dice] for each_order in alike for dice in each_order)
    whole = Case(Level.SCORE, [], [], {})
    for rolls in alike:
        points = points_of(machine, machine.start, Score(rolls[0], box, throw))
        whole.script.extend([Score(dice, box, throw) for dice in rolls])
        whole.expected.extend([Points(points)] * len(rolls))
    return whole


def rolls_entered(
    machine: Machine, level: Level, orders: Orders, throw: int | None
) -> Iterator[Case]:
    """Games that enter one roll in every box. Where its order cannot matter, they are copied."""
    is_order_ignored = ignores_order(machine.spec, level)
    boxes = machine.spec.boxes
    for number, each_order in enumerate(orders.values()):
        # Each box comes first in some games, and last in others.
        rotated = boxes[number % len(boxes) :] + boxes[: number % len(boxes)]
        games: list[Case] = []
        for dice in each_order:
            if games and is_order_ignored:
                yield from (_reordered(game, each_order[0], dice) for game in games)
            else:
                games = [*_games_with(machine, level, [Enter(dice, b, throw) for b in rotated])]
                yield from games


def _games_with(machine: Machine, level: Level, waiting: list[Enter]) -> Iterator[Case]:
    """Makes each entry on a card where it is allowed, and earns what it would on an empty one."""
    on_empty_card = {entry: points_of(machine, machine.start, entry) for entry in waiting}

    def fits(entry: Enter) -> bool:
        position = builder.position
        is_allowed = is_legal(machine, position, entry)
        return is_allowed and points_of(machine, position, entry) == on_empty_card[entry]

    while left := len(waiting):
        builder = CaseBuilder(machine, level)
        for _ in machine.spec.boxes:
            if entry := next(filter(fits, waiting), None):
                waiting.remove(entry)
                builder.turn(entry)
            # Other entries may open a box, as when the boxes must be filled in order.
            if not entry or is_mid_turn(machine, builder.position):
                builder.play_plain_turn()
        if len(waiting) == left:
            break
        yield builder.finish().case
    for entry in waiting:
        yield CaseBuilder(machine, level).play([entry]).finish().case


def _reordered(game: Case, old: Dice, new: Dice) -> Case:
    if game.level == Level.CARD:
        script: list[Step] = [
            Enter(new, step.box, step.throw) if type(step) is Enter and step.dice == old else step
            for step in game.script
        ]
        return Case(game.level, script, game.expected, game.refusals)
    throw = Roll((False,) * len(new), new)
    script = [throw if type(step) is Roll and step.faces == old else step for step in game.script]
    expected: list[Reply] = [
        replace(reply, dice=new) if type(reply) is MoveReply and reply.dice == old else reply
        for reply in game.expected
    ]
    return Case(game.level, script, expected, game.refusals)


def rolls_displayed(machine: Machine, orders: Orders, throw: int | None) -> Iterator[Case]:
    """The device shows each box's points as SELECT goes round."""
    for dice in (dice for each_order in orders.values() for dice in each_order):
        builder = CaseBuilder(machine, Level.DEVICE).begin()
        builder.throw_for(Enter(dice, machine.spec.boxes[0], throw))
        builder.select(None)
        yield builder.case


def holds_to_try(machine: Machine, seed: int) -> tuple[Sequence[tuple[Hold, ...]], str]:
    """For each of some turns, the holds after its first throw; and that in words."""
    every_hold = product((False, True), repeat=machine.spec.dice.count)
    holds = [hold for hold in every_hold if not all(hold)]
    throws = throws_of_first_turn(machine)
    if throws < 3:
        return [(hold,) for hold in holds if throws == 2], "every hold"
    if len(holds) ** 2 <= MOST_HOLD_PAIRS:
        return [*product(holds, repeat=2)], "every pair of holds"
    # Each hold comes first equally often, and second equally often.
    shuffled = Random(seed).sample(holds, len(holds))
    pairs = [
        (first, shuffled[(number + shift) % len(holds)])
        for shift in range(max(1, MOST_HOLD_PAIRS // len(holds)))
        for number, first in enumerate(holds)
    ]
    return pairs, f"{len(pairs):,} of the {len(holds) ** 2:,} pairs of holds"


def turns_with_holds(
    machine: Machine, turns: Iterable[tuple[Hold, ...]], seed: int
) -> Iterator[Case]:
    random, dice = Random(seed), machine.spec.dice
    builder = CaseBuilder(machine, Level.GAME)
    for holds in turns:
        if builder.sees("over") or builder.sees("throws"):
            yield builder.case
            builder = CaseBuilder(machine, Level.GAME)
        # Each die is sent another face at each throw, so that a wrong hold always shows.
        faces = [cycle(random.sample(dice.faces, len(dice.faces))) for _ in range(dice.count)]
        for hold in (dice.nothing_held, *holds):
            builder.throw(tuple(map(next, faces)), hold)
        builder.play_plain_turn()
    yield builder.finish().case
