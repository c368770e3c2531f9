"""Tells apart the games in one folder, such as a console version and a windowed one."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from yahtzee_oracle.targets.binding.search.source import Source, Unit


class Versions:
    """A game is a file with all that it imports. Imports are matched by name alone."""

    def __init__(self, trees: dict[Path, ast.Module], source: Source) -> None:
        self._source = source
        self._imports = {file: set(_imported(file, trees)) for file in trees}
        self._uses = {file: self._closure(file) for file in trees}
        self.scripts = {unit.file for unit in source.units if unit.calls and not unit.is_function}
        """The files that do something when they are run."""

    def is_imported(self, file: Path) -> bool:
        return any(file in imported for imported in self._imports.values())

    def are_together(self, one: Path, other: Path) -> bool:
        """Whether some game uses both files."""
        return any({one, other} <= used for used in self._uses.values())

    def main_files(self, files: set[Path]) -> set[Path]:
        """For each file, the one game that uses it and none of the others. Else the file itself."""
        mains = [each for each in self.scripts if not self.is_imported(each)]
        users = {f: [main for main in mains if self._uses[main] & files == {f}] for f in files}
        return {some[0] if len(some) == 1 else file for file, some in users.items()}

    def of_other_games(self, script: Path, units: Iterable[Unit], is_old: bool) -> list[Unit]:
        """Those that this game does not have, and that another game runs or that replace it."""
        if is_old:
            return [unit for unit in units if unit.file not in self._uses[script]]
        others = [self._uses[each] for each in self.scripts if script not in self._uses[each]]
        files = set().union(*others) - self._uses[script]
        return [unit for unit in units if unit.file in files and unit in self._source.live]

    def _closure(self, file: Path) -> set[Path]:
        found = [file]
        for each in found:
            found += self._imports[each].difference(found)
        return set(found)


def imported_names(tree: ast.Module) -> set[str]:
    """Each part of each name in its imports. `from . import x` also names `__init__`."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names.update((node.module or "__init__").split("."))
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            names.update(part for alias in node.names for part in alias.name.split("."))
    return names


def _imported(file: Path, trees: dict[Path, ast.Module]) -> Iterator[Path]:
    for name in imported_names(trees[file]):
        named = [each for each in trees if each != file and _module_name(each) == name]
        # Each version may have its own `dice.py`.
        yield from [each for each in named if each.parent == file.parent] or named


def _module_name(file: Path) -> str:
    return file.parent.name if file.stem == "__init__" else file.stem
