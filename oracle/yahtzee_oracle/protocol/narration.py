"""Steps as people read them: a scorecard, or a list of what was done and what followed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from yahtzee_oracle.backends.playing import bonuses_between
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.protocol.messages import ON_DEVICE, Reply, Request
from yahtzee_oracle.protocol.oracle import answer, display, moves_of

WIDTH = 100


def narrate(machine: Machine, steps: Sequence[Request]) -> list[str]:
    """The lines that show steps made from the start, with what the rules make of each."""
    if not steps:
        return ["(before any move)"]
    if all(step["op"] == "enter" for step in steps):
        return _scorecard(machine, steps)
    rows, position = [], machine.start
    shown = display(machine, position) if "on" in machine.spec.observed else {}
    for step, times in _runs(steps):
        before = position
        for _ in range(times):
            reply, position = answer(machine, position, step)
        if "on" in reply:
            outcome, shown = facts({k: v for k, v in reply.items() if v != shown[k]}), reply
        else:
            brief: Reply = {key: reply[key] for key in ("points", "dice", "total") if key in reply}
            outcome = facts(brief) or _refusal(machine, before, step)
        rows.append([describe(step) + (f", {times} times" if times > 1 else ""), outcome])
    return table(rows)


def _runs(steps: Sequence[Request]) -> Iterator[tuple[Request, int]]:
    """The steps, with a button or a tick that is repeated counted as one run."""
    for step, group in groupby(steps):
        times = len(list(group))
        yield from [(step, times)] if step["op"] in ON_DEVICE else [(step, 1)] * times


def _scorecard(machine: Machine, steps: Sequence[Request]) -> list[str]:
    rows, position = [["turn", "dice", "box", "points", "total", ""]], machine.start
    for turn, step in enumerate(steps, 1):
        before = position
        reply, position = answer(machine, position, step)
        row = [str(turn), faces(step["dice"]), step["box"]]
        if reply["ok"]:
            points = machine.observe(position, "score")[machine.spec.boxes.index(step["box"])]
            gains = bonuses_between(machine, before, position)
            paid = ", ".join(f"{gain:+} {name}" for name, gain in gains.items())
            rows.append([*row, str(points), str(reply["total"]), paid])
        else:
            rows.append([*row, "", "", _refusal(machine, before, step)])
    return table(rows, right={0, 3, 4})


def _refusal(machine: Machine, position: Position, step: Request) -> str:
    guards = (machine.refusal(position, move) for move in moves_of(machine, position, step))
    return next((f"refused by {guard.rule.name}" for guard in guards if guard), "refused")


def describe(step: Request) -> str:
    """One request, in words."""
    match step["op"]:
        case "score" | "enter":
            return f"{step['op']} {faces(step['dice'])} in {step['box']}"
        case "roll":
            pairs = zip(step["hold"], step["faces"], strict=True)
            return "throw " + " ".join("held" if held else str(face) for held, face in pairs)
        case "choose":
            return f"choose {step['box']}"
        case "press" | "down" | "up":
            verb = {"press": "press", "down": "hold down", "up": "let go of"}[step["op"]]
            thrown = f" ({faces(step['faces'])})" if "faces" in step else ""
            return f"{verb} {step['button'].upper().replace('_', ' ')}{thrown}"
    return str(step["op"])


def facts(reply: Reply) -> str:
    """The keys of a reply, in words."""
    return ", ".join(_fact(key, value) for key, value in reply.items())


def _fact(key: str, value: object) -> str:
    if key == "ok":
        return "accepted" if value else "refused"
    if isinstance(value, bool):
        return key if value else f"not {key}"
    if key == "held" and isinstance(value, list):
        value = [f"die {number}" for number, held in enumerate(value, 1) if held]
    if value is None or value == []:
        return f"no {key}"
    return f"{key} {faces(value) if isinstance(value, list) else value}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def faces(dice: Iterable[object]) -> str:
    return " ".join(map(str, dice))


def table(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """Rows with their columns lined up, on the left but for those numbered in `right`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(widths[i]) if i in right else cell.ljust(widths[i])
            for i, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]
