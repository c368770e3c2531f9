"""The files that import the code that the user named. They are read, but never run."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from yahtzee_oracle.targets.binding.copying import LARGEST_FILE, MOST_SOURCES, is_game
from yahtzee_oracle.targets.binding.search.versions import imported_names

_SORTS_OR_SWAPS = re.compile(rb"sort\w*\(|\b(\w+)\[[^\]\n]+\] *= *\1\[", re.IGNORECASE)


class Importers(NamedTuple):
    outermost: Path | None
    """The importer whose folder holds the most of the game, as seen from the working folder."""
    sorting: list[Path]
    """If there is an importer, the files around the named code that may sort dice."""


def find_importers(path: Path) -> Importers:
    """Looks beside a file, in each package around it, and beside the outermost of those."""
    named = Path(os.path.abspath(path))
    folders = [] if named.is_dir() else [named.parent]
    packages: list[Path] = []
    for folder in [named] * named.is_dir() + list(named.parents):
        if not os.path.exists(folder / "__init__.py"):
            break
        packages.append(folder)
        folders.append(folder.parent)
    texts = {file: text for folder in folders for file, text in _texts(folder) if file != named}
    importers = []
    for file, text in texts.items():
        # A package may pass on what the named file defines.
        names = {each.name for each in packages if each not in file.parents} | {named.stem}
        if _imports_any(text, names):
            importers.append(file)
    if not importers:
        return Importers(None, [])
    outermost = min(importers, key=lambda file: len(file.parts))
    as_typed = os.path.normpath(path / os.path.relpath(outermost, named))
    return Importers(
        Path(as_typed), [f for f, text in texts.items() if _SORTS_OR_SWAPS.search(text)]
    )


def _texts(folder: Path) -> Iterator[tuple[Path, bytes]]:
    for file in sorted(folder.glob("*.py"))[:MOST_SOURCES]:
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= LARGEST_FILE and is_game(file, folder):
                yield file, file.read_bytes()


def _imports_any(text: bytes, names: set[str]) -> bool:
    # Parsing is slow, and the folder may hold a whole class's work. An import spells out its
    # name, unless it is `from . import x` or the file may have another encoding.
    if all(name.isascii() and name != "__init__" and name.encode() not in text for name in names):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return bool(names & imported_names(tree))
