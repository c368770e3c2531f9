"""Objects that take the place of a window, a sound or a module that is not installed."""

from __future__ import annotations

import sys
from types import FunctionType
from typing import Any

from yahtzee_oracle.programs import spaces, widgets
from yahtzee_oracle.programs.limits import Stopped, step

# These open windows, take over the terminal or are slow to load, and none is needed for scoring.
ALWAYS = frozenset(
    """tkinter Tkinter customtkinter ttkbootstrap turtle pygame pygame_gui pgzrun pyglet arcade kivy
    kivymd wx gi PyQt4 PyQt5 PyQt6 PySide2 PySide6 PySimpleGUI easygui flet streamlit curses
    webbrowser winsound playsound keyboard pynput pyautogui matplotlib seaborn plotly cv2 torch
    tensorflow keras jax sklearn numba doctest unittest pytest
    tracemalloc cProfile pdb""".split()  # noqa: SIM905
)


class Undecidable(Stopped):
    """The program's next step depends on what a stand-in cannot know."""


def _decision(result: Any) -> Any:
    """Any result will do while the program sets itself up. Later it could change the points."""

    def decide(self: StandIn, *_: object) -> Any:
        frame: Any = sys._getframe(1)
        while frame and frame.f_code.co_name not in ("__init__", "_run_statement"):
            frame = frame.f_back
        if not frame:
            raise Undecidable(f"it needs the real `{self._module}`")
        return iter(()) if result is iter else result

    return decide


class StandIn:
    """Accepts any use, and does nothing."""

    def __init__(self, module: object, *_: object, **__: object) -> None:
        # A subclass of a widget may call this again, as in `tk.Frame.__init__(self, parent)`.
        vars(self).setdefault("_module", module)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_module":
            raise AttributeError(name)
        module = vars(self).get("_module")
        if module in spaces.LIBRARIES and name == "Discrete":
            return spaces.Discrete
        is_toolkit = module in widgets.TOOLKITS
        # It is kept, since a window may be built again for every roll.
        vars(self)[name] = (is_toolkit and widgets.class_named(name, self)) or self
        return vars(self)[name]

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def __call__(self, *arguments: object, **keywords: object) -> object:
        step(4)
        is_decorator = len(arguments) == 1 and isinstance(arguments[0], (FunctionType, type))
        return arguments[0] if is_decorator and not keywords else self

    def __mro_entries__(self, bases: tuple[object, ...]) -> tuple[type, ...]:
        def nothing(*arguments: object, **keywords: object) -> None:
            pass

        def inherited(instance: object, name: str) -> Any:
            if name == "np_random" and self._module in spaces.LIBRARIES:
                return spaces.generator_of(instance)
            return self.__getattr__(name)

        def allow_super(subclass: type) -> None:
            """`super().reset()` does not go through `__getattr__`."""
            for name, member in vars(subclass).items():
                is_inherited = any(name in vars(each) for each in subclass.__mro__[1:])
                if isinstance(member, FunctionType) and not is_inherited and name[:2] != "__":
                    setattr(base, name, nothing)

        members = {"__init__": nothing, "__getattr__": inherited, "__init_subclass__": allow_super}
        base = type("StandIn", (), members)
        return (base,)

    def _same(self, *_: object) -> StandIn:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    __getitem__ = __setitem__ = __enter__ = __neg__ = __or__ = __ror__ = _same
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = _same
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = _same
    __bool__ = __contains__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _decision(False)
    __int__ = __index__ = __len__ = _decision(0)
    __float__ = _decision(0.0)
    __iter__ = _decision(iter)
    __hash__ = object.__hash__
