"""Programs, run by the sweeps' kernel, against terms folded with the same numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.batch import assemble, evaluate
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.sweeps.chunks import table_of
from yahtzee_oracle.sweeps.lanes import LANES
from yahtzee_oracle.sweeps.programs import run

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


@given(st.lists(RECIPES, min_size=2, max_size=4))
def test_each_stage_needs_only_the_first(recipes):
    outputs, stages = [recipe(INPUTS) for recipe in recipes], range(len(recipes))
    expected = [[recipe(card) for card in CARDS.tolist()] for recipe in recipes]
    assert evaluate(INPUTS, outputs, CARDS.T) == expected
    program = assemble(INPUTS, outputs, stages)
    for stage in stages:
        needed = np.array([[other == stage] for other in stages[1:]])
        results = run(program, table_of(CARDS.T), needed, otherwise=0.5).tolist()
        assert results == [expected[s] if s in (0, stage) else [0.5] * LANES for s in stages]


def test_arithmetic_is_exact_or_refused():
    a, b, c = INPUTS
    program = assemble(INPUTS, [terms.minus(terms.times(a, b), terms.times(a, c))])
    assert run(program, table_of(np.array([[1001], [10**12], [10**12 - 1]])))[0, 0] == 1001
    with pytest.raises(InputError, match="exactly"):
        run(program, table_of(np.array([[1001], [10**15], [10**15 - 1]])))
