"""Programs, run by the sweeps' kernel, against terms folded with the same numbers."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.batch import Assembler
from yahtzee_oracle.sweeps import blocks
from yahtzee_oracle.sweeps.compiling import kernel
from yahtzee_oracle.sweeps.lanes import LANES, rows

INPUTS = [terms.Variable(name) for name in "abc"]
SMALL = st.integers(-9, 9)
DIVISORS = st.integers(1, 7)


def applied(function, *operands):
    """A recipe is a function of the inputs, which may be unknowns or numbers."""
    return st.tuples(*operands).map(lambda parts: lambda v: function(*(p(v) for p in parts)))


def constants(numbers):
    return numbers.map(lambda number: lambda inputs: number)


def larger(numbers):
    compared = applied(terms.at_most, numbers, numbers) | applied(terms.equal, numbers, numbers)
    conditions = st.one_of(
        compared,
        applied(terms.not_, compared),
        applied(terms.and_, compared, compared, compared),
        applied(terms.or_, compared, compared, compared),
        applied(terms.equal, compared, compared),
    )
    return st.one_of(
        applied(terms.minus, numbers, numbers),
        applied(terms.times, numbers, numbers),
        applied(terms.divide, numbers, constants(DIVISORS)),
        applied(terms.remainder, numbers, constants(DIVISORS)),
        applied(terms.ite, conditions, numbers, numbers),
    )


READS = st.integers(0, len(INPUTS) - 1).map(lambda place: lambda inputs: inputs[place])
RECIPES = st.recursive(READS | constants(SMALL), larger, max_leaves=12)
CARDS = np.random.default_rng(0).integers(-9, 10, (LANES, len(INPUTS)))


@kernel
def run(code, registers):
    blocks.run(code, registers)


@given(st.lists(RECIPES, min_size=2, max_size=4))
def test_each_stage_needs_only_the_first(recipes):
    assembler = Assembler(INPUTS)
    results = [assembler.register(recipe(INPUTS)) for recipe in recipes]
    stages = assembler.stages([[result] for result in results])
    for recipe, result, stage in zip(recipes, results, stages, strict=True):
        registers = rows(len(assembler.initial))
        registers[:] = np.array(assembler.initial)[:, None]
        registers[: len(INPUTS)] = CARDS.T
        run(np.array(stages[0] + stage, np.uint32).reshape(-1, 5), registers)
        assert registers[result].tolist() == [recipe(card) for card in CARDS.tolist()]
