"""The kernel as machine code. These are the functions of `kernel.py` themselves, not copies."""

import pickle
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from yahtzee_ref.engine import kernel
from yahtzee_ref.engine.tables import table_of

try:
    from numba import config, njit, types
    from numba.extending import intrinsic, register_jitable
except ImportError as error:
    raise ImportError(
        f"the batch engine needs the compiler Numba, which cannot be loaded here ({error}). Try"
        " `pip install numba`, or play one game at a time with `yahtzee_ref.Game`."
    ) from None
if config.DISABLE_JIT:
    raise ImportError(
        "the batch engine needs the compiler Numba, and NUMBA_DISABLE_JIT switches it off. Unset"
        " that variable: these loops rely on machine integers, which wrap around."
    )

__all__ = ["SOURCE_DIGEST", "inlined", "jit", "pointer_to", "points", "step", "table_array"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba renews cached code when the function's own file changes, but not when something that it
# calls does. Whoever caches code that calls the kernel must put this in the key.
SOURCE_DIGEST = sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:16]

_OPTIONS = {"nogil": True, "forceinline": True}


def inlined(function: Function) -> Function:
    """Let compiled code call a plain function, which stays as it is for Python."""
    register_jitable(**_OPTIONS)(function)
    return function


def _pointer_to(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), emit


# For a table that compiled code hands to the rules. Numba would count an array's references up and
# down in every call of a rule, which takes longer than the rule does.
pointer_to: Callable[[NDArray[Any]], Any] = intrinsic(_pointer_to)


def _compile(function: Function) -> Function:
    try:
        compiled = njit(function, cache=True, **_OPTIONS)
        _forget_damaged(Path(compiled.stats.cache_path), function.__qualname__)
    except (RuntimeError, OSError):  # neither the install folder nor the user's cache is writable
        compiled = njit(function, **_OPTIONS)
    return cast(Function, compiled)


def _forget_damaged(folder: Path, name: str) -> None:
    """Numba fails on a cached file that was cut short, but compiles again if it is missing."""
    for path in folder.glob(f"*.{name}-*.nb[ci]"):
        if not path.read_bytes().endswith(pickle.STOP):
            path.unlink(missing_ok=True)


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
