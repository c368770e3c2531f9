"""Copies a program to a temporary folder: all that it needs, but never a whole home folder."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from yahtzee_oracle.errors import InputError

MOST_BYTES = 20 << 20
MOST_FILES = 500
MOST_SOURCES = 80
_MOST_ENTRIES = 5000
LARGEST_FILE = 2 << 20
_NEVER = {"__pycache__", "node_modules", "site-packages", "venv", "env", "build", "dist"}
_TESTING = re.compile(rb"unittest|pytest|assert|def test")
_ADAPTER = re.compile(rb"^from yahtzee_oracle\.programs import .*\bProgram\b", re.MULTILINE)
_NOT_THE_GAME = {"test", "tests", "conftest", "setup", "spec", "docs"}


@dataclass(frozen=True)
class Copy:
    origin: Path
    folder: Path
    sources: list[str]
    """The files to search, from the folder. What they import is searched too."""


def copy_program(path: Path, into: Path) -> Copy:
    if not path.exists():
        raise InputError(f"There is no file or folder `{path}`.")
    if not path.is_dir() and path.suffix not in (".py", ".pyw"):
        raise InputError(
            f"`{path}` is not a Python file. For another language, put the command that runs it "
            "after `--`, and see `yahtzee-spec adapt --language`."
        )
    full = Path(os.path.abspath(path))
    origin = full if path.is_dir() else full.parent
    while (origin / "__init__.py").exists() and (origin.parent / "__init__.py").exists():
        origin = origin.parent
    files = sorted(_files(origin), key=lambda file: file.suffix != ".py")
    if path.is_dir():
        sources = [f for f in files if f.suffix == ".py" and full in f.parents and is_game(f, full)]
        if not sources:
            raise InputError(
                f"There is no Python file in `{path}`, apart from tests, hidden folders, and "
                "folders such as `build` and `dist`. If the game is in one of those, name its file."
            )
        if len(sources) > MOST_SOURCES:
            raise InputError(
                f"`{path}` has more than {MOST_SOURCES} Python files. "
                "Name the game's own folder, or the file that scores the dice."
            )
    else:
        sources = [full]
    folder, room = into / (origin.name or "program"), MOST_BYTES
    for file in list(dict.fromkeys(sources + files))[:MOST_FILES]:
        try:
            size = file.stat().st_size
            if size <= min(room, LARGEST_FILE):
                target = folder / file.relative_to(origin)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
                room -= size
            elif file in sources:
                raise InputError(f"`{file}` is too large to check: {size:,} bytes.")
        except OSError as error:
            if file in sources:
                raise InputError(f"Cannot read `{file}`: {error.strerror or error}.") from None
    return Copy(origin, folder, [file.relative_to(origin).as_posix() for file in sources])


def _files(origin: Path) -> Iterator[Path]:
    """The nearest first. Links and hidden files stay behind."""
    folders, seen = [origin], 0
    for folder in folders:
        with suppress(OSError):
            for entry in sorted(os.scandir(folder), key=lambda e: (e.name[-3:] != ".py", e.name)):
                seen += 1
                if seen > _MOST_ENTRIES:
                    return
                path = Path(entry.path)
                if entry.name.startswith(".") or entry.name in _NEVER:
                    continue
                if entry.is_file(follow_symlinks=False):
                    yield path
                elif entry.is_dir(follow_symlinks=False) and not _is_environment(path):
                    folders.append(path)


def _is_environment(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate")
    return any(os.path.exists(folder / mark) for mark in marks)


def is_game(file: Path, folder: Path) -> bool:
    parts = file.relative_to(folder).with_suffix("").parts
    words = {word for part in parts for word in part.lower().replace("-", "_").split("_")}
    if words & _NOT_THE_GAME:
        return False
    with suppress(OSError), file.open("rb") as opened:
        text = opened.read(LARGEST_FILE)
        # Students also give such a name to the file that tries out, and holds, their game.
        may_be_test = file.stem.lower().startswith("test") or file.stem.endswith("Test")
        return not (_ADAPTER.search(text) or (may_be_test and _TESTING.search(text)))
    return True
