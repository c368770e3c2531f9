"""The little of Gymnasium that an environment's `step` needs, for a Python that lacks it."""

from __future__ import annotations

import importlib
from typing import Any

from yahtzee_oracle.programs.supplying import prepare_generators

LIBRARIES = ("gym", "gymnasium")


class Discrete:
    def __init__(self, n: int, seed: object = None, start: int = 0) -> None:
        self.n, self.start = n, start

    def contains(self, action: Any) -> bool:
        is_whole = hasattr(action, "__index__")
        return is_whole and bool(self.start <= action.__index__() < self.start + self.n)

    def seed(self, seed: object = None) -> None:
        pass

    __contains__ = contains


def generator_of(environment: object) -> Any:
    """Its `np_random`, which `rig` can reach."""
    numpy = importlib.import_module("numpy")
    prepare_generators()
    return vars(environment).setdefault("np_random", numpy.random.default_rng(0))
