"""The oracle's side of the protocol: requests as moves, moves as requests, and its replies."""

from collections.abc import Iterable
from itertools import compress, groupby

from yahtzee_oracle.backends.playing import TICK, settle, ticks_to_rest
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.messages import OBSERVATIONS, ON_DEVICE, Reply, Request

RELEASE = Move("release_roll")
ON_DISPLAY = (
    *("on", "rolling", "counting", "over", "dice", "dice_shown", "held"),
    *("arrow", "flashing", "filled", "upper_subtotal", "shown_total"),
)


def moves_of(machine: Machine, position: Position, request: Request) -> list[Move]:
    """The moves that a well-formed request makes. `new` and `reset` make none."""
    match request["op"], request.get("button"):
        case "enter", _:
            return [Move("enter", (tuple(request["dice"]), _box(machine, request)))]
        case "roll", _:
            return [Move("roll", (tuple(request["hold"]), tuple(request["faces"])))]
        case "choose", _:
            return [Move("choose", (_box(machine, request),))]
        case "tick", _:
            return [TICK]
        case "settle", _:
            return ticks_to_rest(machine, position)
        case "up", _:
            return [RELEASE]
        case "down", _:
            return [Move("push_roll", (tuple(request["faces"]),))]
        case "press", "roll":
            return [Move("push_roll", (tuple(request["faces"]),)), RELEASE]
        case "press", str(button) if button.startswith("hold"):
            return [Move("press_hold", (int(button[-1]),))]
        case "press", button:
            return [Move(f"press_{button}")]
    return []


def steps_of(machine: Machine, moves: Iterable[Move]) -> list[Request]:
    """Requests that make these moves from the start, with `press` and `settle` where they fit."""
    steps: list[Request] = []
    position = machine.start
    for move, group in groupby(moves):
        run = list(group)
        if move == TICK and run == ticks_to_rest(machine, position):
            steps.append({"op": "settle"})
        elif run == [RELEASE] and steps and steps[-1]["op"] == "down":
            steps[-1]["op"] = "press"
        else:
            steps += [request_of(machine, move) for _ in run]
        position = machine.after(position, *run)
    return steps


def request_of(machine: Machine, move: Move) -> Request:
    boxes = machine.spec.boxes
    match move:
        case Move("enter", (dice, box)):
            return {"op": "enter", "dice": list(dice), "box": boxes[box]}
        case Move("roll", (hold, faces)):
            return {"op": "roll", "hold": list(hold), "faces": list(faces)}
        case Move("choose", (box,)):
            return {"op": "choose", "box": boxes[box]}
        case Move("push_roll", (faces,)):
            return {"op": "down", "button": "roll", "faces": list(faces)}
        case Move("release_roll"):
            return {"op": "up", "button": "roll"}
        case Move("press_hold", (die,)):
            return {"op": "press", "button": f"hold{die}"}
        case Move("tick"):
            return {"op": "tick"}
    return {"op": "press", "button": move.action.removeprefix("press_")}


def answer(machine: Machine, position: Position, request: Request) -> tuple[Reply, Position]:
    """What the rules reply to a well-formed request, and the position that it leads to."""
    op = request["op"]
    if op == "score":
        points = machine.definition("points")
        dice, box = tuple(request["dice"]), _box(machine, request)
        return {"points": points(machine.start, dice, box)}, position
    if op in ("new", "reset"):
        position = machine.start
    elif op == "settle":
        _, position = settle(machine, position)
    elif (
        op == "enter" and "throws" in machine.spec.observed and machine.observe(position, "throws")
    ):
        return {"ok": False}, position
    else:
        before, position = position, machine.after(position, *moves_of(machine, position, request))
        if position is before and op not in ON_DEVICE:
            return {"ok": False}, position
    if op in ON_DEVICE:
        return display(machine, position), position
    dice_shown = {"dice": list(machine.observe(position, "dice"))} if op == "roll" else {}
    return {"ok": True, **dice_shown, **observations(machine, position)}, position


def replies(machine: Machine, steps: Iterable[Request]) -> list[Reply]:
    """The replies to steps that are made from the start."""
    found, position = [], machine.start
    for request in steps:
        reply, position = answer(machine, position, request)
        found.append(reply)
    return found


def observations(machine: Machine, position: Position) -> Reply:
    return machine.observer(*OBSERVATIONS)(position)


def display(machine: Machine, position: Position) -> Reply:
    shown, boxes = machine.observer(*ON_DISPLAY)(position), machine.spec.boxes
    return {
        "on": shown["on"],
        "rolling": shown["rolling"],
        "counting": shown["counting"],
        "over": shown["over"],
        "dice": list(shown["dice"]) if shown["dice_shown"] else None,
        "held": list(shown["held"]),
        "arrow": boxes[shown["arrow"]] if shown["flashing"] else None,
        "scored": list(compress(boxes, shown["filled"])),
        "roll_value": machine.observe(position, "roll_value") if shown["flashing"] else None,
        "upper_subtotal": shown["upper_subtotal"],
        "total": shown["shown_total"],
    }


def _box(machine: Machine, request: Request) -> int:
    return machine.spec.boxes.index(request["box"])


class OracleResponder:
    """The oracle as a target. Its card and its device are two games."""

    def __init__(self, machine: Machine) -> None:
        self.name = f"yahtzee-spec oracle ({machine.spec.name})"
        self.levels = [str(level) for level in (Level.SCORE, *machine.spec.levels)]
        self.boxes = machine.spec.boxes
        self._machine = machine
        self._positions = {False: machine.start, True: machine.start}

    def answer(self, request: Request) -> Reply:
        on_device = request["op"] in ON_DEVICE
        position = self._positions[on_device]
        reply, self._positions[on_device] = answer(self._machine, position, request)
        return reply
