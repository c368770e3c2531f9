"""Compiles kernels with Numba, and keeps their machine code in our cache folder.

Numba's own cache misses a change in another file, and fails on a damaged entry. So each kernel has
a folder that is named after all the source it is made from, and holds a checksum of its files.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from yahtzee_oracle import cache
from yahtzee_oracle.backends import batch
from yahtzee_oracle.sweeps import lanes
from yahtzee_oracle.sweeps.availability import importing_numba

with importing_numba():
    import numba
    from numba.extending import register_jitable

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

KIND = "kernels"
_OPTIONS = {"nogil": True, "error_model": "numpy"}
_COMPILING = Lock()


def kernel(function: Callable[..., T]) -> Callable[..., T]:
    """For a function that Python calls, always with the same types. Other threads run meanwhile.

    It may use its own file, `lanes` and `backends.batch`. If it uses more, its `__qualname__` must
    end in a digest of that code.
    """
    compiled = None

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            with _COMPILING:
                compiled = compiled or compile_for(function, arguments)
        return compiled(*arguments)

    return call


def inlined(function: Function) -> Function:
    """For a function that kernels call."""
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


def compile_for(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """The function as machine code for the types of these arguments, from the cache if possible."""
    signature = tuple(map(numba.typeof, arguments))
    usual_folder = numba.config.CACHE_DIR
    try:
        with suppress(OSError):  # a cache that cannot be written only costs time
            folder = _checked_folder(function, signature)
            numba.config.CACHE_DIR = str(folder)
            compiled = numba.njit(signature, cache=True, **_OPTIONS)(function)
            (folder / "checksum").write_bytes(_checksum(folder))
            return compiled
    finally:
        numba.config.CACHE_DIR = usual_folder
    return numba.njit(signature, **_OPTIONS)(function)


def _checked_folder(function: Callable[..., Any], signature: tuple[Any, ...]) -> Path:
    """The kernel's folder, emptied if anything in it is damaged."""
    files = [inspect.getfile(function), lanes.__file__, batch.__file__, __file__]
    made_from = [function.__qualname__, signature, numba.__version__, sys.version, files]
    digest = hashlib.sha256(repr(made_from).encode())
    for file in files:
        digest.update(Path(file).read_bytes())
    folder = cache.cache_folder() / KIND / digest.hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "checksum").touch()
    if (folder / "checksum").read_bytes() != _checksum(folder):
        for path in _machine_code(folder):
            path.unlink(missing_ok=True)
    return folder


def _machine_code(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*.nb[ci]"))


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in _machine_code(folder))).digest()
