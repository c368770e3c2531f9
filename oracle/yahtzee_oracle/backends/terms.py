"""Terms: formulas over unknown integers and booleans, as the solvers and compilers take them.

A constant is a plain `int` or `bool`. The functions here fold constants and share equal terms, so
two terms are the same formula exactly when they are the same object.
"""

from collections.abc import Container, Iterable
from typing import Any, Literal, NoReturn, TypeAlias
from weakref import WeakValueDictionary

# `sum` has a constant, then a coefficient and a term, and so on. `div` and `mod` round down.
Op: TypeAlias = Literal["var", "not", "and", "or", "=", "<=", "ite", "sum", "*", "div", "mod"]


class Formula:
    __slots__ = ("__weakref__", "args", "is_bool", "op")

    def __init__(self, op: Op, args: tuple["Term", ...], is_bool: bool) -> None:
        self.op = op
        self.args = args
        self.is_bool = is_bool

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula is neither true nor false: an `if` on it would lose a branch")


class Variable(Formula):
    """An unknown. Its `domain` is assumed in every query in which it occurs."""

    __slots__ = ("domain", "fallback", "name")

    def __init__(self, name: str, is_bool: bool = False) -> None:
        super().__init__("var", (), is_bool)
        self.name = name
        self.domain: Term = True
        self.fallback: int = False if is_bool else 0  # its value where a model leaves it free


Term: TypeAlias = bool | int | Formula

_SHARED: WeakValueDictionary[tuple[Op, tuple[Term, ...]], Formula] = WeakValueDictionary()


def _formula(op: Op, args: tuple[Term, ...], is_bool: bool) -> Formula:
    found = _SHARED.get((op, args))
    if found is None:
        found = _SHARED[op, args] = Formula(op, args, is_bool)
    return found


def is_bool(term: Term) -> bool:
    return term.is_bool if isinstance(term, Formula) else isinstance(term, bool)


def not_(term: Term) -> Term:
    if not isinstance(term, Formula):
        return not term
    return term.args[0] if term.op == "not" else _formula("not", (term,), True)


def and_(*terms: Term) -> Term:
    return all_of(terms)


def or_(*terms: Term) -> Term:
    return any_of(terms)


def all_of(terms: Iterable[Term]) -> Term:
    return _connect("and", terms, decisive=False)


def any_of(terms: Iterable[Term]) -> Term:
    return _connect("or", terms, decisive=True)


def _connect(op: Op, terms: Iterable[Term], decisive: bool) -> Term:
    """Stops at a decisive constant, so that a generator of terms is evaluated no further."""
    kept: dict[Formula, None] = {}
    for term in terms:
        if isinstance(term, Formula):
            kept[term] = None
        elif term == decisive:
            return decisive
    if any(term.op == "not" and term.args[0] in kept for term in kept):
        return decisive
    if op == "and":
        kept = {term: None for term in kept if not _is_implied(term, kept)}
    if len(kept) > 1:
        return _formula(op, tuple(kept), True)
    return next(iter(kept), not decisive)


def _is_implied(term: Formula, others: Container[object]) -> bool:
    """`not (a and b)` adds nothing to `not a`, as with a game that is over once all is filled."""
    inner = term.args[0] if term.op == "not" else None
    if not (isinstance(inner, Formula) and inner.op == "and"):
        return False
    return any(_SHARED.get(("not", (part,))) in others for part in inner.args)


def implies(premise: Term, conclusion: Term) -> Term:
    return or_(not_(premise), conclusion)


def ite(test: Term, then: Term, otherwise: Term) -> Term:
    if not isinstance(test, Formula):
        return then if test else otherwise
    if then == otherwise:
        return then
    if not is_bool(then):
        return _formula("ite", (test, then, otherwise), False)
    if isinstance(then, bool):
        return or_(test, otherwise) if then else and_(not_(test), otherwise)
    if isinstance(otherwise, bool):
        return implies(test, then) if otherwise else and_(test, then)
    return _formula("ite", (test, then, otherwise), True)


def equal(a: Term, b: Term) -> Term:
    if is_bool(a):
        if isinstance(b, bool):
            a, b = b, a
        return ite(a, b, not_(b)) if isinstance(a, bool) else a is b or _formula("=", (a, b), True)
    gap = minus(a, b)
    return _formula("=", (a, b), True) if isinstance(gap, Formula) else gap == 0


def at_most(a: Term, b: Term) -> Term:
    gap = minus(a, b)
    return _formula("<=", (a, b), True) if isinstance(gap, Formula) else gap <= 0


def less(a: Term, b: Term) -> Term:
    return not_(at_most(b, a))


def between(low: Term, term: Term, high: Term) -> Term:
    return and_(at_most(low, term), at_most(term, high))


def total(terms: Iterable[Term]) -> Term:
    return linear((1, term) for term in terms)


def minus(a: Term, b: Term) -> Term:
    if isinstance(a, int) and isinstance(b, int):
        return a - b
    return linear(((1, a), (-1, b)))


def linear(products: Iterable[tuple[int, Term]]) -> Term:
    """A sum of multiples, with like terms collected so that they cancel."""
    constant = 0
    coefficients: dict[Term, int] = {}
    for factor, term in products:
        if isinstance(term, int):
            constant += factor * term
            continue
        own_constant, parts = addends(term)
        constant += factor * own_constant
        for coefficient, part in parts:
            coefficients[part] = coefficients.get(part, 0) + factor * coefficient
    args = [arg for part, factor in coefficients.items() if factor for arg in (factor, part)]
    if not args:
        return constant
    if len(args) == 2 and args[0] == 1 and constant == 0:
        return args[1]
    return _formula("sum", (constant, *args), False)


def addends(term: Term) -> tuple[int, Iterable[tuple[int, Formula]]]:
    """A number as a constant and multiples of terms that are no sums."""
    if not isinstance(term, Formula):
        return term, ()
    if term.op != "sum":
        return 0, ((1, term),)
    args: tuple[Any, ...] = term.args
    return args[0], zip(args[1::2], args[2::2], strict=True)


def times(a: Term, b: Term) -> Term:
    if isinstance(a, int):
        return a * b if isinstance(b, int) else linear([(a, b)])
    return linear([(b, a)]) if isinstance(b, int) else _formula("*", (a, b), False)


def divide(a: Term, divisor: int) -> Term:
    return _formula("div", (a, divisor), False) if isinstance(a, Formula) else a // divisor


def remainder(a: Term, divisor: int) -> Term:
    return _formula("mod", (a, divisor), False) if isinstance(a, Formula) else a % divisor


def in_order(roots: Iterable[Term], with_domains: bool = False) -> list[Formula]:
    """Every formula within the roots, once, each after its arguments."""
    done: dict[Formula, None] = {}
    stack = [root for root in roots if isinstance(root, Formula)][::-1]
    while stack:
        top = stack[-1]
        waiting = [arg for arg in top.args if isinstance(arg, Formula) and arg not in done]
        if waiting:
            stack += waiting[::-1]
        elif stack.pop() not in done:
            done[top] = None
            if with_domains and isinstance(top, Variable) and isinstance(top.domain, Formula):
                stack.append(top.domain)
    return list(done)
