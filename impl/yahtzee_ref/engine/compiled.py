"""The kernel as machine code. These are the functions of `kernel.py` themselves, not copies."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from yahtzee_ref.engine import kernel
from yahtzee_ref.engine.tables import table_of

__all__ = ["SOURCE_DIGEST", "inlined", "jit", "points", "step", "table_array"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba renews cached code when the function's own file changes, but not when something that it
# calls does. Whoever caches code that calls the kernel must put this in the key.
SOURCE_DIGEST = sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:16]

# Nothing here allocates, so Numba's reference counting can go. It would count the table up and
# down in every call of a rule, which takes longer than the rule does.
_OPTIONS = {"nogil": True, "forceinline": True, "_nrt": False}


def inlined(function: Function) -> Function:
    """Let compiled code call a plain function, which stays as it is for Python."""
    register_jitable(**_OPTIONS)(function)
    return function


def _compile(function: Function) -> Function:
    try:
        return cast(Function, njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # neither the install folder nor the user's cache can be written
        return cast(Function, njit(function, **_OPTIONS))


def jit(function: Function) -> Function:
    """Compile a function that uses the engine, and cache it until either of them changes."""
    function.__qualname__ += f"_{SOURCE_DIGEST}"  # Numba names the cache file after this
    return _compile(function)


for _rule in (kernel.legal_holds, kernel.legal_boxes, kernel.points, kernel.step):
    inlined(_rule)

step = _compile(kernel.step)
points = _compile(kernel.points)


def table_array(rules: str) -> NDArray[np.int32]:
    """A rule set's table, as the compiled functions take it."""
    return np.array(table_of(rules), dtype=np.int32)
