"""Puts a program's global variables back as they were."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from operator import is_not
from types import ModuleType
from typing import Any

from yahtzee_oracle.programs.widgets import Holder

_LARGEST = 300
_MOST = 2000
_PLAIN = (int, float, str, type(None))


class Snapshot:
    """Restores in place, since one list may be known to several modules."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        modules = list(modules)
        self._own = {module.__name__ for module in modules}
        self._seen: set[int] = set()
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._tables: list[tuple[Any, Any]] = []
        self._arrays: list[tuple[Any, Any]] = []
        self._classes: list[tuple[type, str, object]] = []
        for module in modules:
            self._tables.append((vars(module), dict(vars(module))))
            for name, value in list(vars(module).items()):
                if not name.startswith("__"):
                    self._keep(value)

    def restore(self) -> None:
        for items, saved in self._lists:
            items[:] = saved
        for array, saved in self._arrays:
            array[...] = saved
        for table, saved in self._tables:
            if type(table) is set and table == saved:
                continue  # Filling it again could change its order.
            if len(table) != len(saved) or type(table) is not dict:
                table.clear()
            table.update(saved)
        for owner, name, value in self._classes:
            if vars(owner)[name] is not value:
                setattr(owner, name, value)

    def is_stale(self) -> bool:
        def differs(now: Any, saved: Any) -> bool:
            if isinstance(now, dict):
                now, saved = now.values(), saved.values()
            return len(now) != len(saved) or any(map(is_not, now, saved))

        if any(array.tobytes() != saved.tobytes() for array, saved in self._arrays):
            return True
        return any(differs(*each) for each in self._lists + self._tables) or any(
            vars(owner)[name] is not value for owner, name, value in self._classes
        )

    def _keep(self, value: Any) -> None:
        if isinstance(value, (*_PLAIN, Enum)) or id(value) in self._seen or len(self._seen) > _MOST:
            return
        self._seen.add(id(value))
        parts: list[Any] = []
        if isinstance(value, type):
            if value.__module__ in self._own and not issubclass(value, Enum):
                data = {k: v for k, v in vars(value).items() if k[:2] != "__" and not callable(v)}
                self._classes += [(value, name, item) for name, item in data.items()]
                parts += data.values()
        elif isinstance(value, Holder) or (
            type(value).__module__ in self._own and hasattr(value, "__dict__")
        ):
            parts.append(vars(value))
        elif type(value).__name__ == "ndarray" and value.flags.writeable and value.size <= _LARGEST:
            self._arrays.append((value, value.copy()))
        if isinstance(value, (list, tuple, dict, set)) and len(value) <= _LARGEST:
            parts += value.values() if isinstance(value, dict) else value
            if isinstance(value, list):
                self._lists.append((value, list(value)))
            elif not isinstance(value, tuple):
                self._tables.append((value, dict(value) if isinstance(value, dict) else set(value)))
        for part in parts:
            self._keep(part)
