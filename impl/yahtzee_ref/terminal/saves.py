"""The saved game and the high score. Trouble with either is a notice, never the end of play."""

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from yahtzee_ref.terminal import files
from yahtzee_ref.terminal.interface import Rules
from yahtzee_ref.terminal.position import Position
from yahtzee_ref.terminal.recorder import Recorder

_LONGEST_NAME = 50


def data_folder() -> Path:
    return user_data_path("yahtzee-spec", appauthor=False)


class Saves:
    """Each choice of rules and seed has its own saved game, so that no choice displaces another."""

    def __init__(self, folder: Path, rules: Rules, seed: int | None) -> None:
        self.rules = rules
        self.seed = seed
        self.saving = False
        name = re.sub(r"[^\w-]", "_", rules.name)[:_LONGEST_NAME]
        stem = f"{name}.{rules.fingerprint}" if rules.fingerprint else name
        ending = ".json" if seed is None else f"-seed-{seed}.json"
        self._game = folder / f"{stem}{ending}"
        self._same_name = f"{name}.{'?' * len(rules.fingerprint)}{ending}"
        self._high_score = folder / f"{stem}-high-score.json"
        self._finished = folder / f"{stem}-last-game.json"
        self._ours = False
        self._locks = ExitStack()
        self._notices: list[str] = []

    def close(self) -> None:
        self._locks.close()

    def take_notices(self) -> list[str]:
        """What the player has yet to be told."""
        notices, self._notices = self._notices, []
        return notices

    def open_game(self) -> Recorder | None:
        """Claims the saved game for this copy of the program, and returns it if there is one."""

        def parse(document: dict[str, Any]) -> Recorder:
            return Recorder.restored(self.rules, Position.from_json(document, self.rules))

        try:
            self._locks.enter_context(files.lock(self._game, wait=False))
        except BlockingIOError:
            self._not_saving("another running copy has the saved game")
            return None
        except OSError as error:
            self._not_saving(_cause(error))
            return self._read_only(self._game, parse)
        try:
            game = self._read(self._game, parse)
        except OSError as error:
            self._not_saving(_cause(error))
            return None
        self._ours = self.saving = True
        if game is None and self.rules.fingerprint:
            self._mention_other_versions()
        return game

    def save_game(self, position: Position | None) -> None:
        """None means that there is nothing to resume. After a failure, each move tries again."""
        if not self._ours:
            return
        try:
            if position is None:
                self._game.unlink(missing_ok=True)
            else:
                self._write(self._game, position)
        except OSError as error:
            if self.saving:
                self._not_saving(_cause(error))
        else:
            self.saving = True

    def keep_finished_game(self, position: Position) -> None:
        """For the player to look at later, until the next game of these rules ends."""
        with suppress(OSError), files.lock(self._finished, wait=True):
            self._write(self._finished, position)

    def high_score(self) -> int:
        return self._read_only(self._high_score, _total) or 0

    def offer_high_score(self, total: int) -> int:
        """Keeps the total if it is the highest. Returns the score that it had to beat."""
        try:
            # Read again under the lock: another copy may have set a record since we started.
            with files.lock(self._high_score, wait=True):
                to_beat = self._read(self._high_score, _total) or 0
                if total > to_beat:
                    files.write(self._high_score, {"total": total})
        except OSError as error:
            self._notices.append(f"The high score is not being saved: {_cause(error)}.")
            return self.high_score()
        return to_beat

    def _write(self, path: Path, position: Position) -> None:
        source = {"file": self.rules.file} if self.rules.file else {}
        files.write(path, asdict(position) | source)

    def _mention_other_versions(self) -> None:
        with suppress(OSError):
            if other := next(self._game.parent.glob(self._same_name), None):
                self._notices.append(
                    f"This is a new game: your saved game of {self.rules.name} was played by other"
                    f" rules. It is kept as {other}, and resumes with the rule file as it was."
                )

    def _read(self, path: Path, parse: Callable[[dict[str, Any]], files.T]) -> files.T | None:
        try:
            return files.read(path, parse)
        except files.Damaged:
            aside = files.set_aside(path)
            self._notices.append(f"A save was damaged. It has been set aside as {aside}")
            return None

    @staticmethod
    def _read_only(path: Path, parse: Callable[[dict[str, Any]], files.T]) -> files.T | None:
        with suppress(OSError, files.Damaged):
            return files.read(path, parse)
        return None

    def _not_saving(self, cause: str) -> None:
        self.saving = False
        self._notices.append(
            f"This game is not being saved: {cause}. What was saved before is left as it is."
        )


def _cause(error: OSError) -> str:
    if not error.strerror:
        return str(error)
    return error.strerror.lower() + (f" ({error.filename})" if error.filename else "")


def _total(document: dict[str, Any]) -> int:
    total = document["total"]
    if type(total) is not int or not 0 <= total < 10**100:
        raise ValueError("not a high score")
    return total
