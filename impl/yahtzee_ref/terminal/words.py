"""What both front ends say."""

import shlex
import subprocess
import sys
from collections.abc import Iterable

from yahtzee_ref.terminal.session import Session

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
STUCK = "these rules allow neither a box nor a throw here. Start a new game."


def title(box: str) -> str:
    return box.replace("_", " ").capitalize()


def faces(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))


def turn(session: Session) -> str:
    turns = session.rules.turns
    return f"Turn {session.position.turn}" + (f" of {turns}" if turns else "")


def last_entry(session: Session) -> str:
    """What the latest turn earned, bonuses included; nothing before the first."""
    if not session.position.entries:
        return ""
    game, (_, box) = session.game, session.position.entries[-1]
    text = f"{title(box)}: {game.scores.get(box, 0)}"
    for now, before in zip(game.bonuses, session.before_last_entry.bonuses, strict=True):
        if gain := now.points - before.points:
            name = f"the {now.title.lower()}" if now.times is None else f"a {now.title}"
            text += f", {'plus' if gain > 0 else 'minus'} {name} of {abs(gain)}"
    return f"{text}."


def game_over(session: Session) -> str:
    record = " A new high score!" if session.new_high_score else ""
    return f"Game over: {session.game.total} points.{record}"


def farewell(session: Session) -> str:
    rules, seed = session.rules, session.saves.seed
    if not session.in_progress:
        return "Goodbye."
    if not session.saves.saving:
        return "This game was not saved."
    command = ["yahtzee-spec", "play"]
    if rules.file or rules.name != "handheld":
        command += ["--rules", rules.file or rules.name]
    if seed is not None:
        command += ["--seed", str(seed)]
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return f"Saved. To resume: {quoted(command)}"
