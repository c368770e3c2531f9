"""The handheld in a terminal: on the full screen, or line by line."""

import os
import signal
import sys
from contextlib import closing

from yahtzee_ref.engine.tables import table_of
from yahtzee_ref.terminal.hints import Advisor
from yahtzee_ref.terminal.plain import PlainGame
from yahtzee_ref.terminal.saves import Saves, data_folder
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import farewell

__all__ = ["Advisor", "play"]


def play(
    rules: str = "handheld",
    *,
    seed: int | None = None,
    plain: bool = False,
    advisor: Advisor | None = None,
) -> bool:
    """Resumes or starts a game, and plays until the player quits. False if the screen crashed."""
    table_of(rules)  # refuses unknown rules before they name a file
    with closing(Saves(data_folder(), rules, seed)) as saves:
        session = Session(saves)
        if plain or not _has_screen():
            PlainGame(session, advisor).run()
        else:
            from yahtzee_ref.terminal.app import HandheldApp  # Textual is slow to load

            # Being asked to end should restore the terminal, as an interrupt does.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            app = HandheldApp(session, advisor)
            app.run()
            if app.return_code:
                return False
        print(farewell(session))
    return True


def _has_screen() -> bool:
    streams = (sys.stdin, sys.stdout, sys.stderr)  # Textual draws on standard error
    return all(stream and stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"
