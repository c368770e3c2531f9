"""Tk's variables and simplest widgets, without a window. Games keep dice and points in them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from yahtzee_oracle.programs.limits import step

TOOLKITS = ("tkinter", "Tkinter", "customtkinter", "ttkbootstrap")
CONTENT = "tk_content"
"""The attribute of a `Holder`. A program's subclass may have a `value` or a `text` of its own."""
_VARIABLES = {"IntVar": int, "StringVar": str, "BooleanVar": bool, "DoubleVar": float}
_WIDGETS = ("Label", "Button", "Entry")


class Holder:
    """Keeps one value or text. Whatever else it is asked goes to a stand-in that does nothing."""

    tk_content: Any
    _stand_in: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stand_in, name)


class _Variable(Holder):
    _kind: Callable[..., Any]

    def __init__(self, master: object = None, value: object = None, name: object = None) -> None:
        self.tk_content = self._kind() if value is None else value

    def get(self) -> Any:
        return self._kind(self.tk_content)

    def set(self, value: object) -> None:
        self.tk_content = value


class _Widget(Holder):
    def __init__(self, *_: object, **options: Any) -> None:
        self.tk_content = ""
        self._tk_options: dict[str, Any] = {"state": "normal"}
        _Widget.configure(self, **options)

    @property
    def _tk_holder(self) -> Holder:
        """Its text is in its variable, if it has one."""
        variable = self._tk_options.get("textvariable")
        return variable if isinstance(variable, Holder) else self

    def configure(self, options: Any = (), /, **more: Any) -> None:
        step(4)
        self._tk_options.update(options, **more)
        self.tk_content = self._tk_options.pop("text", self.tk_content)

    def cget(self, option: str) -> Any:
        if option == "text":
            return self._tk_holder.tk_content
        return self._tk_options.get(option, self._stand_in)

    def get(self) -> str:
        return str(self._tk_holder.tk_content)

    def insert(self, index: object, text: object) -> None:
        old, at = _Widget.get(self), self._tk_position(index)
        self._tk_holder.tk_content = f"{old[:at]}{text}{old[at:]}"

    def delete(self, first: object, last: object = None) -> None:
        old, start = _Widget.get(self), self._tk_position(first)
        end = start + 1 if last is None else self._tk_position(last)
        self._tk_holder.tk_content = old[:start] + old[end:]

    def _tk_position(self, index: object) -> int:
        """Anything but a number, such as `END`, is the end of the text."""
        return int(str(index)) if str(index).isdecimal() else len(_Widget.get(self))

    def __setitem__(self, option: str, value: object) -> None:
        _Widget.configure(self, {option: value})

    config, __getitem__ = configure, cget


def class_named(name: str, stand_in: object) -> type | None:
    if name in _VARIABLES:
        return type(name, (_Variable,), {"_kind": _VARIABLES[name], "_stand_in": stand_in})
    is_widget = name.removeprefix("CTk") in _WIDGETS
    return type(name, (_Widget,), {"_stand_in": stand_in}) if is_widget else None
