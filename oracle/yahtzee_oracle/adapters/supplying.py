"""Makes `random` and NumPy's generators throw the faces that the checker asks for.

A draw is a die if it picks among as many options as a die has sides, and the first option is the
face 1. The generators' methods are wrapped once, and act as ever while no dice are supplied.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from importlib import import_module
from types import BuiltinMethodType, MethodType, ModuleType
from typing import Any

SIDES = 6
"""Of a die, unless the caller says otherwise."""


class Supply:
    """Where the dice come from. `next_face` may raise, or wait."""

    current: Supply | None = None
    may_get_numpy = True
    """Whether the game may yet import NumPy, so that it must be loaded and wrapped beforehand."""

    def __init__(self, next_face: Callable[[], int], sides: int) -> None:
        self.next_face, self.sides = next_face, sides
        self.other_draw = ""
        """The latest draw that was not a die, as it was called."""
        _wrap_generators(self.may_get_numpy)

    def faces_among(self, options: Any) -> Any:
        """The option for each face, or `None` if a draw among these is no die."""
        if len(options[: self.sides + 1]) != self.sides:
            return None
        return sorted(options) if all(type(option) is int for option in options) else options

    def explain_other_draw(self) -> str:
        return f"It called {self.other_draw}, which is not a die with {self.sides} sides."


@contextmanager
def supplied_dice(faces: Iterable[int], sides: int = SIDES) -> Iterator[None]:
    """Within the block, each die that is drawn shows the next of these faces."""
    wanted = list(faces)
    left = wanted[::-1]

    def next_face() -> int:
        if not left:
            raise RuntimeError(
                f"The game drew more than the {len(wanted)} dice that were supplied. "
                "Supply a face for each die that it throws, in the order in which it throws them."
            )
        return left.pop()

    before, supply = Supply.current, Supply(next_face, sides)
    Supply.current = supply
    try:
        yield
    finally:
        Supply.current = before
    if wanted and len(left) == len(wanted) and supply.other_draw:
        raise RuntimeError(f"The game drew none of its dice. {supply.explain_other_draw()}")


# Each of these takes the arguments of a method, and gives the options that the method picks among.


def _randint(a: int, b: int) -> range:
    return range(int(a), int(b) + 1)


def _randrange(start: int, stop: int | None = None, step: int = 1) -> range:
    return range(int(start)) if stop is None else range(int(start), int(stop), int(step))


def _choice(seq: Sequence[object]) -> Sequence[object]:
    return seq


def _choices(population: Sequence[object], *_: object, **__: object) -> Sequence[object]:
    return population


def _fractions(*_: object, **__: object) -> list[float]:
    assert Supply.current
    return [(face + 0.5) / Supply.current.sides for face in range(Supply.current.sides)]


def _integers(low: Any, high: Any = None, *_: object, endpoint: bool = False, **__: object) -> Any:
    low, high = (0, low) if high is None else (low, high)
    if not (_numpy().isscalar(low) and _numpy().isscalar(high)):
        return ()
    return range(int(low), int(high) + endpoint)


def _numpy_choice(a: Any, *_: object, **__: object) -> Any:
    return range(a) if _numpy().isscalar(a) else a if _numpy().ndim(a) == 1 else ()


def _wrap(name: str, method: Any, options_of: Callable[..., Any]) -> Any:
    @wraps(method)
    def wrapper(self: object, *arguments: object, **keywords: object) -> object:
        # The real method checks the arguments and shapes the result. Its own draws are no dice.
        supply, Supply.current = Supply.current, None
        try:
            result = method(self, *arguments, **keywords)
        finally:
            Supply.current = supply
        if supply is None:
            return result
        options = supply.faces_among(options_of(*arguments, **keywords))
        if options is None:
            supply.other_draw = f"`{name}({', '.join(map(repr, arguments))[:60]})`"
            return result
        if name == "choices":
            return [options[supply.next_face() - 1] for _ in result]
        if isinstance(self, random.Random):
            return options[supply.next_face() - 1]
        if isinstance(result, _numpy().ndarray):
            result.flat = [options[supply.next_face() - 1] for _ in range(result.size)]
            return result
        return type(result)(options[supply.next_face() - 1])

    return wrapper


@cache
def _numpy() -> Any:
    try:
        import_module("numpy.random")
    except ImportError:
        return None
    return sys.modules["numpy"]


class _Wrappers:
    """Made once. NumPy's classes cannot be changed, so they get subclasses."""

    def __init__(self) -> None:
        self.modules_seen: dict[str, object] = {}
        self._replacements: dict[int, object] = {}
        self._methods: dict[type, dict[str, Any]] = {}
        self._generators: tuple[Any, Any] | None = None
        options: dict[str, Callable[..., Any]] = {"randint": _randint, "randrange": _randrange}
        options |= {"choice": _choice, "choices": _choices, "random": _fractions}
        for name, method in self._wrap_methods(random.Random, options).items():
            setattr(random.Random, name, method)

    def include_numpy(self) -> None:
        if not self._generators and _numpy():
            self._subclass(_numpy().random)
            self.modules_seen = {}

    def _wrap_methods(self, owner: type, options: dict[str, Callable[..., Any]]) -> dict[str, Any]:
        methods = {name: _wrap(name, getattr(owner, name), options[name]) for name in options}
        self._methods[owner] = methods
        return methods

    def _subclass(self, module: Any) -> None:
        shared: dict[str, Callable[..., Any]] = {"choice": _numpy_choice, "random": _fractions}
        old, new, default_rng = module.RandomState, module.Generator, module.default_rng
        # Without `__reduce__`, a copy of a generator would be of NumPy's own class.
        methods = self._wrap_methods(old, {"randint": _integers, **shared})
        methods = {**methods, "__reduce__": lambda self: (type(self), (), self.get_state())}
        legacy = type(old.__name__, (old,), {**methods, "__module__": module.__name__})
        methods = self._wrap_methods(new, {"integers": _integers, **shared})
        methods = {**methods, "__reduce__": lambda self: (type(self), (self.bit_generator,))}
        generator = type(new.__name__, (new,), {**methods, "__module__": module.__name__})
        self._generators = (new, generator)
        self._replacements = {
            id(old): legacy,
            id(new): generator,
            id(default_rng): lambda seed=None: generator(default_rng(seed).bit_generator),
        }

    def replacement(self, value: Any) -> object:
        """What should stand in a module's variable that has this value."""
        if type(value) is MethodType or type(value) is BuiltinMethodType:
            for owner, methods in self._methods.items():
                if isinstance(value.__self__, owner) and getattr(value, "__name__", "") in methods:
                    return MethodType(methods[value.__name__], value.__self__)
        elif self._generators and type(value) is self._generators[0]:
            return self._generators[1](value.bit_generator)
        return self._replacements.get(id(value), value)


_wrappers = cache(_Wrappers)


def _wrap_generators(may_get_numpy: bool) -> None:
    """Reaches into loaded modules, since `from random import randint` has its own reference."""
    wrappers = _wrappers()
    if may_get_numpy or "numpy" in sys.modules:
        wrappers.include_numpy()
    if wrappers.modules_seen == sys.modules:
        return
    for name, module in list(sys.modules.items()):
        is_numpys_own = name.startswith("numpy.") and name != "numpy.random"
        if wrappers.modules_seen.get(name) is not module and not is_numpys_own:
            variables = vars(module) if type(module) is ModuleType else {}
            for key, value in list(variables.items()):
                if (replacement := wrappers.replacement(value)) is not value:
                    variables[key] = replacement
    wrappers.modules_seen = dict(sys.modules)
