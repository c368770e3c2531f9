"""Small versioned JSON files that survive a kill, a full disk and a second writer."""

import json
import os
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

VERSION = 1

T = TypeVar("T")


class Damaged(Exception):
    """The file is not what we wrote."""


class TooNew(OSError):
    """The file may be sound, but a later version wrote it."""


def read(path: Path, parse: Callable[[dict[str, Any]], T]) -> T | None:
    """What `parse` makes of the file, or None if there is no file."""
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        document = json.loads(content)
        if document["version"] > VERSION:
            raise TooNew(f"{path} needs a newer yahtzee-spec")
        if document["version"] != VERSION:
            raise Damaged
        return parse(document)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise Damaged from error


def write(path: Path, document: dict[str, Any]) -> None:
    """Replaces the file in one step. The caller holds its lock."""
    draft = path.with_suffix(".draft")
    with draft.open("w", encoding="utf-8") as file:
        print(json.dumps({"version": VERSION, **document}), file=file, flush=True)
        os.fsync(file.fileno())
    draft.replace(path)


def set_aside(path: Path) -> Path:
    """Moves the file to a name that is not taken. The caller holds its lock."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def lock(path: Path, *, wait: bool) -> BinaryIO:
    """The right to change a file, until the result is closed or the process ends in any way.

    Without `wait`, raises BlockingIOError when someone else has it.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.with_suffix(".lock").open("ab")
    try:
        _lock_file(file, wait)
    except OSError:
        file.close()
        raise
    return file


if sys.platform == "win32":
    import msvcrt

    def _lock_file(file: BinaryIO, wait: bool) -> None:
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
        except PermissionError as error:
            raise BlockingIOError(*error.args) from None

else:
    import fcntl

    def _lock_file(file: BinaryIO, wait: bool) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
