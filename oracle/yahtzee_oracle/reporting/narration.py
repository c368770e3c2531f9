"""Steps as people read them: a scorecard, or a list of what was done and what followed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.game.oracle import answer, bonuses_between, display, refusal
from yahtzee_oracle.game.replies import Display
from yahtzee_oracle.game.steps import (
    DEVICE_STEPS,
    Choose,
    Down,
    Enter,
    Press,
    Roll,
    Score,
    Step,
    Up,
)
from yahtzee_oracle.reporting.layout import table


def narrate(machine: Machine, steps: Sequence[Step]) -> list[str]:
    """The lines that show steps made from the start, with what the rules make of each."""
    if not steps:
        return ["(before any move)"]
    entries = [step for step in steps if isinstance(step, Enter)]
    if len(entries) == len(steps):
        return _scorecard(machine, entries)
    rows, position = [], machine.start
    shown = display(machine, position).as_json() if "on" in machine.spec.observed else {}
    for step, times in _repeats(steps):
        before = position
        for _ in range(times):
            reply, position = answer(machine, position, step)
        now = reply.as_json()
        if isinstance(reply, Display):
            outcome, shown = facts({k: v for k, v in now.items() if v != shown[k]}), now
        else:
            brief: dict[str, object] = {
                key: now[key] for key in ("points", "dice", "total") if key in now
            }
            outcome = facts(brief) or _refused(machine, before, step)
        rows.append([describe(step) + (f", {times} times" if times > 1 else ""), outcome])
    return table(rows)


def _repeats(steps: Sequence[Step]) -> Iterator[tuple[Step, int]]:
    """The steps, with a button or a tick that is repeated given once, and how often."""
    for step, group in groupby(steps):
        times = len(list(group))
        yield from [(step, times)] if isinstance(step, DEVICE_STEPS) else [(step, 1)] * times


def _scorecard(machine: Machine, entries: Sequence[Enter]) -> list[str]:
    rows, position = [["turn", "dice", "box", "points", "total", ""]], machine.start
    for turn, entry in enumerate(entries, 1):
        before, position = position, answer(machine, position, entry)[1]
        row = [str(turn), faces(entry.dice) + _on_throw(entry), entry.box]
        if position is before:
            rows.append([*row, "", "", _refused(machine, before, entry)])
            continue
        points = machine.observe(position, "score")[machine.spec.boxes.index(entry.box)]
        gains = bonuses_between(machine, before, position)
        paid = ", ".join(f"{gain:+} {name}" for name, gain in gains.items())
        rows.append([*row, str(points), str(machine.observe(position, "total")), paid])
    return table(rows, right={0, 3, 4})


def _refused(machine: Machine, position: Position, step: Step) -> str:
    guard = refusal(machine, position, step)
    return f"refused by {guard.rule.name}" if guard else "refused"


def _on_throw(entry: Enter | Score) -> str:
    return f" on throw {entry.throw}" if entry.throw else ""


def describe(step: Step) -> str:
    """One step, in words."""
    match step:
        case Score(dice, box) | Enter(dice, box):
            return f"{step.op} {faces(dice)}{_on_throw(step)} in {box}"
        case Roll(hold, thrown):
            pairs = zip(hold, thrown, strict=True)
            return "throw " + " ".join("held" if held else str(face) for held, face in pairs)
        case Choose(box):
            return f"choose {box}"
        case Press(button, None):
            return f"press {button.upper().replace('_', ' ')}"
        case Press(button, tuple(thrown)):
            return f"press {button.upper()} ({faces(thrown)})"
        case Down(button, thrown):
            return f"hold down {button.upper()} ({faces(thrown)})"
        case Up(button):
            return f"let go of {button.upper()}"
    return step.op


def facts(shown: Mapping[str, object]) -> str:
    """Some fields of a reply, in words."""
    return ", ".join(_fact(key, value) for key, value in shown.items())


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


def faces(dice: Iterable[object]) -> str:
    return " ".join(map(str, dice))
