"""Explains why the solver cannot run where Numba is missing or switched off."""

from collections.abc import Iterator
from contextlib import contextmanager

from yahtzee_oracle.errors import InputError

_NEEDED = "optimal play, odds, hints and `check --exhaustive` need the compiler Numba"


@contextmanager
def importing_numba() -> Iterator[None]:
    """Goes around the imports of Numba and of llvmlite, which comes with it."""
    try:
        import numba

        yield
    except ImportError as error:
        raise InputError(
            f"{_NEEDED}, which cannot be loaded here ({error}). Try `pip install numba`. All else"
            " works without it."
        ) from None
    if numba.config.DISABLE_JIT:
        raise InputError(
            f"{_NEEDED}, and NUMBA_DISABLE_JIT switches it off. Unset that variable: these use"
            " vector instructions, which plain Python cannot run."
        )
