"""A summary as one number, its key."""

from math import prod

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import Symbolic, leaves
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Summary
from yahtzee_oracle.language.types import Bool, Map, Range, Snapshot, Type, values

MOST_KEYS = 2**53  # that a double holds exactly
OUT_OF_RANGE = -1


def too_large(summary: Summary) -> InputError:
    return InputError(
        f"the summary at {summary.rule.place} tells too many cards apart to fit in memory. Keep"
        " only what the rest of a game depends on, and cap each number with `min`."
    )


def key_of(summary: Summary, parts: Symbolic) -> Term:
    """The key for these values of the summary's parts, known or unknown."""
    digits = [digit for part in summary.parts for digit in _digits(part.type)]
    if prod(len(values(digit)) for digit in digits) > MOST_KEYS:
        raise too_large(summary)
    key: Term = 0
    within: list[Term] = []
    for digit, value in zip(digits, leaves(tuple(parts)), strict=True):
        if terms.is_bool(value):
            value = terms.ite(value, 1, 0)
        else:  # a declared range may be false
            within.append(terms.between(digit.low, value, digit.high))
        key = terms.linear([(len(values(digit)), key), (1, value), (-1, digit.low)])
    return terms.ite(terms.all_of(within), key, OUT_OF_RANGE)


def _digits(type: Type) -> list[Range]:
    match type:
        case Map():
            return _digits(type.value) * len(values(type.key))
        case Bool():
            return [Range(0, 1)]
        case Snapshot():  # a whole card is no summary
            return [Range(0, MOST_KEYS)]
    return [Range(type.low, type.high)]
