"""A dice game on the handheld in a terminal: on the full screen, or line by line."""

import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing

from yahtzee_ref.engine.dice import Dice
from yahtzee_ref.terminal.coach import Coach, Option
from yahtzee_ref.terminal.engine_rules import engine_rules
from yahtzee_ref.terminal.interface import Rules
from yahtzee_ref.terminal.plain import PlainGame, ShortForms
from yahtzee_ref.terminal.position import Entry
from yahtzee_ref.terminal.saves import Saves, data_folder
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import farewell

__all__ = ["Advisor", "play"]

# (the turns so far, the dice, this turn's throws) -> each option's expected final score.
Advisor = Callable[[Sequence[Entry], Dice, int], Mapping[Option, float]]


def play(
    rules: str = "handheld",
    *,
    seed: int | None = None,
    plain: bool = False,
    advisor: Advisor | None = None,
) -> bool:
    """Resumes or starts a game, and plays until the player quits. False if the screen crashed."""
    coach = Coach(lambda at: advisor(at.entries, at.dice or (), at.throws)) if advisor else Coach()
    return play_by(engine_rules(rules), coach, seed=seed, plain=plain)


def play_by(
    rules: Rules,
    coach: Coach,
    *,
    seed: int | None,
    plain: bool,
    short_forms: ShortForms = lambda typed: (),
) -> bool:
    """As `play`, for any game."""
    with closing(Saves(data_folder(), rules, seed)) as saves:
        session = Session(saves)
        if plain or not _has_screen():
            PlainGame(session, coach, short_forms).run()
        else:
            from yahtzee_ref.terminal.app import HandheldApp  # Textual is slow to load

            # Being asked to end should restore the terminal, as an interrupt does.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            app = HandheldApp(session, coach)
            app.run()
            if app.return_code:
                return False
        print(farewell(session))
    return True


def _has_screen() -> bool:
    streams = (sys.stdin, sys.stdout, sys.stderr)  # Textual draws on standard error
    return all(stream and stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"
