"""Tells the user's own source files from libraries and from ours."""

from __future__ import annotations

import importlib
import os

OUR_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_MACHINERY = (OUR_PACKAGE + os.sep, os.path.dirname(importlib.__file__) + os.sep, "<frozen ")
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "yahtzee_ref"}


def is_machinery(file: str) -> bool:
    """Whether it is part of what loads and calls the target, which no report shows."""
    return file.startswith(_MACHINERY)


class UserFiles:
    """With an `origin`, the current folder is a copy of it, and reports name the originals."""

    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._start = os.path.join(os.getcwd(), "")
        self._homes: tuple[str, ...] = ()

    def include(self, file: str) -> None:
        """Counts the target's file, and its package if it has one, even if they are installed."""
        folder = os.path.dirname(file)
        in_package = os.path.exists(os.path.join(folder, "__init__.py"))
        self._homes += (folder + os.sep if in_package else file,)

    def original(self, file: str) -> str:
        if self._origin and file.startswith(self._start):
            original = os.path.join(self._origin, file[len(self._start) :])
            return original if os.path.exists(original) else file
        return file

    def is_own(self, file: str) -> bool:
        if is_machinery(file) or not os.path.isfile(file):
            return False
        if self._origin:
            inside = self.original(file).startswith(os.path.join(self._origin, ""))
            return inside and (self.original(file) != file or not file.startswith(self._start))
        if file.startswith(self._homes):
            return True
        is_library = file.startswith(_STANDARD_LIBRARY) or _LIBRARY_FOLDERS & {*file.split(os.sep)}
        return not is_library
