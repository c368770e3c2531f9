"""The rules' answer to a step. A step is what a player does, and a move is a rule file's action."""

from collections.abc import Iterable
from itertools import compress, groupby
from typing import Any

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.game.replies import OBSERVATIONS, REFUSED, Display, MoveReply, Points, Reply
from yahtzee_oracle.game.steps import (
    SETTLE,
    TICK,
    UP,
    Choose,
    Down,
    Enter,
    New,
    Press,
    Reset,
    Roll,
    Score,
    Settle,
    Step,
    Tick,
    Up,
    hold_button,
)
from yahtzee_oracle.language.tree import Guard, Spec

TICK_MOVE = Move("tick")
RELEASE_MOVE = Move("release_roll")
# A variant's device may never come to rest.
MOST_TICKS = 10_000
_ON_DISPLAY = (
    *("on", "rolling", "counting", "over", "dice", "dice_shown", "held"),
    *("arrow", "flashing", "filled", "upper_subtotal", "shown_total"),
)


def answer(machine: Machine, position: Position, step: Step) -> tuple[Reply, Position]:
    """The reply, and the position that follows. A refused step gives the very same position."""
    # A check asks this hundreds of thousands of times, so the commonest steps take a short way.
    dice = None
    if type(step) is Roll:
        after = machine.after(position, Move("roll", (step.hold, step.faces)))
        dice = machine.observe(after, "dice")
    elif type(step) is Enter:
        if is_mid_turn(machine, position):
            return REFUSED, position
        after = machine.after(position, Move("enter", entry_arguments(machine.spec, step)))
    elif type(step) is Choose:
        after = machine.after(position, Move("choose", (machine.spec.boxes.index(step.box),)))
    elif type(step) is Score:
        return Points(points_of(machine, machine.start, step)), position
    elif type(step) is New:
        return MoveReply(True, None, *observations(machine, machine.start).values()), machine.start
    else:
        after = _on_device(machine, position, step)
        return display(machine, after), after
    if after is position:
        return REFUSED, position
    return MoveReply(True, dice, *machine.observer(*OBSERVATIONS)(after).values()), after


def _on_device(machine: Machine, position: Position, step: Step) -> Position:
    if isinstance(step, Reset):
        return machine.start
    if isinstance(step, Settle):
        return settle(machine, position)[1]
    return machine.after(position, *moves_of(machine, position, step))


def replies(machine: Machine, steps: Iterable[Step]) -> list[Reply]:
    """The replies to steps that are made from the start."""
    found, position = [], machine.start
    for step in steps:
        reply, position = answer(machine, position, step)
        found.append(reply)
    return found


def is_mid_turn(machine: Machine, position: Position) -> bool:
    """`Enter` plays a whole turn, so it is refused once dice are on the table."""
    return "throws" in machine.spec.observed and machine.observe(position, "throws") != 0


def refusal(machine: Machine, position: Position, step: Step) -> Guard | None:
    """The guard that refuses the step, if one does."""
    moves = [] if isinstance(step, Settle) else moves_of(machine, position, step)
    return machine.refusal(position, moves[0]) if moves else None


def entry_arguments(spec: Spec, entry: Enter | Score) -> tuple[Any, ...]:
    """The arguments of the action `enter`, and of the definition `points`."""
    if throws := spec.scoring_throws:
        return entry.dice, spec.boxes.index(entry.box), entry.throw or throws[-1]
    return entry.dice, spec.boxes.index(entry.box)


def points_of(machine: Machine, position: Position, entry: Enter | Score) -> int:
    """What the dice would earn in the box, without any bonus."""
    points: int = machine.definition("points")(position, *entry_arguments(machine.spec, entry))
    return points


def entry_made_by(machine: Machine, position: Position, step: Step) -> Enter | None:
    """What the step tries to put on the card, at whatever level it is made."""
    match step:
        case Enter():
            return step
        case Score(dice, box, throw):
            return Enter(dice, box, throw)
        case Choose(box) if is_mid_turn(machine, position):
            return entry_on_table(machine, position, box)
        case Press("enter") if machine.observe(position, "flashing"):
            box = machine.spec.boxes[machine.observe(position, "arrow")]
            return entry_on_table(machine, position, box)
    return None


def entry_on_table(machine: Machine, position: Position, box: str) -> Enter:
    throws = machine.spec.scoring_throws
    throw = max(1, min(machine.observe(position, "throws"), throws[-1])) if throws else None
    return Enter(machine.observe(position, "dice"), box, throw)


def moves_of(machine: Machine, position: Position, step: Step) -> list[Move]:
    """The moves that a step makes. `New`, `Reset` and `Score` make none."""
    match step:
        case Enter():
            return [Move("enter", entry_arguments(machine.spec, step))]
        case Roll(hold, faces):
            return [Move("roll", (hold, faces))]
        case Choose(box):
            return [Move("choose", (machine.spec.boxes.index(box),))]
        case Press("roll", faces):
            return [Move("push_roll", (faces,)), RELEASE_MOVE]
        case Press(button) if button.startswith("hold"):
            return [Move("press_hold", (int(button.removeprefix("hold")),))]
        case Press(button):
            return [Move(f"press_{button}")]
        case Tick():
            return [TICK_MOVE]
        case Settle():
            return ticks_to_rest(machine, position)
        case Up():
            return [RELEASE_MOVE]
        case Down(_, faces):
            return [Move("push_roll", (faces,))]
    return []


def step_of(machine: Machine, move: Move) -> Step:
    boxes = machine.spec.boxes
    match move:
        case Move("enter", (dice, box, *throw)):
            return Enter(tuple(dice), boxes[box], *throw)
        case Move("roll", (hold, faces)):
            return Roll(tuple(map(bool, hold)), tuple(faces))
        case Move("choose", (box,)):
            return Choose(boxes[box])
        case Move("push_roll", (faces,)):
            return Down("roll", tuple(faces))
        case Move("release_roll"):
            return UP
        case Move("press_hold", (die,)):
            return hold_button(die)
        case Move("tick"):
            return TICK
    return Press(move.action.removeprefix("press_"))


def steps_of(machine: Machine, moves: Iterable[Move]) -> list[Step]:
    """Steps that make these moves from the start, with `Press` and `Settle` where they fit."""
    steps: list[Step] = []
    position = machine.start
    for move, group in groupby(moves):
        run = list(group)
        if move == TICK_MOVE and run == ticks_to_rest(machine, position):
            steps.append(SETTLE)
        elif run == [RELEASE_MOVE] and steps and isinstance(push := steps[-1], Down):
            steps[-1] = Press(push.button, push.faces)
        else:
            steps += [step_of(machine, move)] * len(run)
        position = machine.after(position, *run)
    return steps


def observations(machine: Machine, position: Position) -> dict[str, Any]:
    return machine.observer(*OBSERVATIONS)(position)


def bonuses_between(machine: Machine, before: Position, after: Position) -> dict[str, int]:
    """What each bonus has added to the total, leaving out those that have added nothing."""
    parts = {name: machine.function(part) for name, part in machine.spec.bonus_parts.items()}
    return {name: gain for name, part in parts.items() if (gain := part(after) - part(before))}


def display(machine: Machine, position: Position) -> Display:
    shown, boxes = machine.observer(*_ON_DISPLAY)(position), machine.spec.boxes
    return Display(
        on=shown["on"],
        rolling=shown["rolling"],
        counting=shown["counting"],
        over=shown["over"],
        dice=shown["dice"] if shown["dice_shown"] else None,
        held=shown["held"],
        arrow=boxes[shown["arrow"]] if shown["flashing"] else None,
        scored=tuple(compress(boxes, shown["filled"])),
        roll_value=machine.observe(position, "roll_value") if shown["flashing"] else None,
        upper_subtotal=shown["upper_subtotal"],
        total=shown["shown_total"],
    )


def settle(machine: Machine, position: Position) -> tuple[int, Position]:
    """How many ticks pass until nothing moves, and the position then."""
    motion, ticks = machine.observer("rolling", "counting"), 0
    while ticks < MOST_TICKS and True in motion(position).values():
        before, position = position, machine.after(position, TICK_MOVE)
        ticks += 1
        if position == before:
            break
    return ticks, position


def ticks_to_rest(machine: Machine, position: Position) -> list[Move]:
    return [TICK_MOVE] * settle(machine, position)[0]
