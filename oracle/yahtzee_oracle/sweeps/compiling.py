"""Compiles kernels with Numba, and keeps the machine code in our own cache.

Numba's cache misses a change in another file, and crashes on a damaged entry. Ours is keyed by all
of the package's source, and checks what it loads.
"""

import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import register_jitable

from yahtzee_oracle import cache

Function = TypeVar("Function", bound=Callable[..., Any])

KIND = "kernels"
# Kernels allocate nothing, so they can do without Numba's reference counting, which is slow.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Cache(NullCache):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, signature: object, context: Any) -> Any:
        content = cache.load(KIND, self._key(signature, context.codegen()))
        return content and CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: object, compiled: Any) -> None:
        cache.store(KIND, self._key(signature, compiled.codegen), dumps(compiled._reduce()))

    def _key(self, signature: object, codegen: Any) -> str:
        processor = codegen.magic_tuple()
        return repr((self._name, str(signature), processor, numba.__version__, sys.version))


def kernel(function: Function) -> Function:
    """For a function that Python calls. It lets other threads run meanwhile."""
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    compiled._cache = _Cache(f"{function.__module__}.{function.__qualname__}")
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """For a function that kernels call."""
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function
