"""A position's key: its carried state and its summary, packed into as few numbers as hold them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import Symbolic, leaves
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.language.tree import Expr, Level, Read, Spec, State
from yahtzee_oracle.language.types import Bool, Map, Range, Snapshot, Type, values

WORD_LIMIT = 2**48  # well within what a double holds exactly
OUT_OF_RANGE = -1
ANY_NUMBER = Range(-(2**40), 2**40)  # for a digit that has no declared range


def position_states(spec: Spec) -> list[State]:
    """The turn's state and then the card's. The dice are left out, as each turn throws anew."""
    dice = spec.observed.get("dice")
    table = dice.state if isinstance(dice, Read) else None
    states = (state for state in spec.states_of(Level.GAME) if state is not table)
    return sorted(states, key=lambda state: -state.level)


def key_parts(spec: Spec) -> list[Expr]:
    """The turn's state leads, so that positions in order of key have turns of the same length."""
    assert spec.summary, "a rule set without one is refused first"
    of_turn = [state for state in position_states(spec) if state.level == Level.GAME]
    return [*(Read(state.type, state.rule.place, state) for state in of_turn), *spec.summary.parts]


def key_of(
    parts: Sequence[Expr], value: Callable[[Expr], Symbolic], more: Iterable[Term] = ()
) -> list[Term]:
    """The words of the key, for values known or unknown. `more` are further digits."""
    digits = [digit for part in parts for digit in _digits(part.type, value(part))]
    words: list[list[tuple[Range, Term]]] = [[]]
    size = 1
    for span, digit in (*digits, *(_digit(ANY_NUMBER, digit) for digit in more)):
        size *= len(values(span))
        if size > WORD_LIMIT and words[-1]:
            words.append([])
            size = len(values(span))
        words[-1].append((span, digit))
    return list(map(_packed, words))


def _packed(digits: list[tuple[Range, Term]]) -> Term:
    word: Term = 0
    within: list[Term] = []
    for span, digit in digits:
        if terms.is_bool(digit):
            digit = terms.ite(digit, 1, 0)
        else:  # a declared range may be false
            within.append(terms.between(span.low, digit, span.high))
        word = terms.linear([(len(values(span)), word), (1, digit), (-1, span.low)])
    return terms.ite(terms.all_of(within), word, OUT_OF_RANGE)


def _digits(type: Type, value: Symbolic) -> Iterator[tuple[Range, Term]]:
    scalar = type.value if isinstance(type, Map) else type
    span = ANY_NUMBER if isinstance(scalar, Bool | Snapshot) else Range(scalar.low, scalar.high)
    return (_digit(span, digit) for digit in leaves(value))


def _digit(span: Range, digit: Term) -> tuple[Range, Term]:
    return Range(0, 1) if terms.is_bool(digit) else span, digit
