"""Takes terms apart and puts them together again."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.symbolic import Symbolic, leaves
from yahtzee_oracle.backends.terms import Formula, Term

_CONSTRUCTORS: dict[str, Callable[..., Term]] = {
    "not": terms.not_,
    "and": terms.and_,
    "or": terms.or_,
    "=": terms.equal,
    "<=": terms.at_most,
    "ite": terms.ite,
    "sum": lambda first, *rest: terms.linear(
        [(1, first), *zip(rest[::2], rest[1::2], strict=True)]
    ),
    "*": terms.times,
    "div": terms.divide,
    "mod": terms.remainder,
}


def conjuncts(term: Term) -> list[Term]:
    """The conditions that must all hold."""
    if isinstance(term, Formula) and term.op == "and":
        return [part for argument in term.args for part in conjuncts(argument)]
    return [] if term is True else [term]


def mentions(value: Symbolic, variables: Iterable[Term]) -> bool:
    return not set(variables).isdisjoint(terms.in_order(leaves(value)))


def substitute(term: Term, changes: Mapping[Term, Term]) -> Term:
    done: dict[Any, Term] = {}
    for formula in terms.in_order([term]):
        if formula in changes or formula.op == "var":
            done[formula] = changes.get(formula, formula)
        else:
            done[formula] = _CONSTRUCTORS[formula.op](*(done.get(a, a) for a in formula.args))
    return done.get(term, term)


def parts_that_read_only(value: Symbolic, variables: Iterable[Term]) -> list[Term]:
    """The largest parts of a value in which no other variable occurs."""
    pure: set[Term] = set(variables)
    found: dict[Term, None] = {}
    for formula in terms.in_order(leaves(value)):
        arguments = [argument for argument in formula.args if isinstance(argument, Formula)]
        if arguments and pure.issuperset(arguments):
            pure.add(formula)
        elif formula.op == "sum":
            addends = terms.addends(formula)[1]
            found[terms.linear((factor, part) for factor, part in addends if part in pure)] = None
        else:
            found.update((argument, None) for argument in arguments if argument in pure)
    found.update((leaf, None) for leaf in leaves(value) if leaf in pure)
    return [part for part in found if isinstance(part, Formula)]
