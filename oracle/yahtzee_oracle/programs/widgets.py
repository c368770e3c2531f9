"""Tk's variables and simplest widgets, without a window. Games keep dice and points in them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from yahtzee_oracle.programs.limits import step

TOOLKITS = ("tkinter", "Tkinter", "customtkinter", "ttkbootstrap")
_VARIABLES = {"IntVar": int, "StringVar": str, "BooleanVar": bool, "DoubleVar": float}
_WIDGETS = ("Label", "Button", "Checkbutton", "Radiobutton", "Entry")


class Holder:
    """Keeps one `value`. Whatever else it is asked goes to a stand-in that does nothing."""

    value: Any
    _stand_in: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stand_in, name)


class _Variable(Holder):
    _kind: Callable[..., Any]

    def __init__(self, master: object = None, value: object = None, name: object = None) -> None:
        self.value = self._kind() if value is None else value

    def get(self) -> Any:
        return self._kind(self.value)

    def set(self, value: object) -> None:
        self.value = value


class _Widget(Holder):
    """Its `value` is its text."""

    def __init__(self, *_: object, **options: Any) -> None:
        self.value = ""
        self._options: dict[str, Any] = {"state": "normal"}
        _Widget.configure(self, **options)

    def configure(self, options: Any = (), /, **more: Any) -> None:
        step(4)
        self._options.update(options, **more)
        self.value = self._options.pop("text", self.value)

    def cget(self, option: str) -> Any:
        if option == "text":
            return self.get() if "textvariable" in self._options else self.value
        return self._options.get(option, self._stand_in)

    def get(self) -> Any:
        return self._options.get("textvariable", self).value or self.value

    def insert(self, _: object, text: object) -> None:
        self.value = f"{self.value}{text}"

    def delete(self, *_: object) -> None:
        self.value = ""

    def __setitem__(self, option: str, value: object) -> None:
        self.configure({option: value})

    config, __getitem__ = configure, cget


def class_named(name: str, stand_in: object) -> type | None:
    if name in _VARIABLES:
        return type(name, (_Variable,), {"_kind": _VARIABLES[name], "_stand_in": stand_in})
    is_widget = name.removeprefix("CTk") in _WIDGETS
    return type(name, (_Widget,), {"_stand_in": stand_in}) if is_widget else None
