"""The values of a theorem's parameters: counted, listed, as a formula and in words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from math import prod
from typing import Any

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.language.tree import Local
from yahtzee_oracle.language.types import Enum, Map, Range, Type, Value, values


def each_value(type: Type) -> Iterator[Value]:
    if isinstance(type, Map):
        return each_choice([type.value] * len(values(type.key)))
    return iter(values(type) if isinstance(type, Range | Enum) else (False, True))


def each_choice(types: Sequence[Type]) -> Iterator[tuple[Value, ...]]:
    """A value of each type, in every way. Unlike `product`, this never lists a huge type."""
    for number in range(count_choices(types)):
        yield _choice(types, number)


def count_choices(types: Iterable[Type]) -> int:
    return prod(map(_size, types))


def _size(type: Type) -> int:
    if isinstance(type, Map):
        return count_choices([type.value] * len(values(type.key)))
    return type.high - type.low + 1 if isinstance(type, Range | Enum) else 2


def _choice(types: Sequence[Type], number: int) -> tuple[Value, ...]:
    chosen: list[Value] = []
    for type in reversed(types):
        number, digit = divmod(number, _size(type))
        if isinstance(type, Map):
            chosen.append(_choice([type.value] * len(values(type.key)), digit))
        else:
            chosen.append(type.low + digit if isinstance(type, Range | Enum) else bool(digit))
    return tuple(reversed(chosen))


def among(unknowns: Sequence[Term], rows: Collection[Sequence[Term]]) -> Term:
    """That the unknowns have the values of one of the rows. Rows that end alike share a term."""
    if not unknowns or not rows:
        return bool(rows)
    rests: defaultdict[Term, list[Sequence[Term]]] = defaultdict(list)
    for row in rows:
        rests[row[0]].append(row[1:])
    firsts: defaultdict[Term, list[Term]] = defaultdict(list)
    for first, rest in rests.items():
        firsts[among(unknowns[1:], rest)].append(terms.equal(unknowns[0], first))
    return terms.any_of(terms.and_(terms.any_of(tests), rest) for rest, tests in firsts.items())


def written(type: Type, value: Value) -> str:
    """A value as a rule file would write it."""
    if isinstance(type, Map) and isinstance(value, tuple):
        return f"[{', '.join(written(type.value, entry) for entry in value)}]"
    if isinstance(type, Enum) and isinstance(value, int):
        return type.members[value]
    return str(value).lower()


def as_json(type: Type, value: Value) -> object:
    if isinstance(type, Map) and isinstance(value, tuple):
        return [as_json(type.value, entry) for entry in value]
    return written(type, value) if isinstance(type, Enum) else value


def named(parameters: Sequence[Local], choice: Sequence[Value]) -> str:
    pairs = zip(parameters, choice, strict=True)
    return ", ".join(f"{p.name} = {written(p.type, value)}" for p, value in pairs)


def listed(parameters: Sequence[Local], choices: Iterable[Sequence[Value]]) -> Iterator[str]:
    """Rising choices in words, with those that differ only in the last parameter put together."""
    *leading, last = parameters
    for start, group in groupby(choices, key=lambda choice: choice[:-1]):
        ends = [choice[-1] for choice in group]
        words = (
            _runs(ends) if isinstance(last.type, Range) else (written(last.type, v) for v in ends)
        )
        yield f"{named(leading, start)}{' and ' * bool(leading)}{last.name} = {', '.join(words)}"


def _runs(numbers: Sequence[Any]) -> Iterator[str]:
    for _, group in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in group]
        yield from [f"{run[0]}..{run[-1]}"] if len(run) > 2 else map(str, run)
