"""Terms as a straight-line program, which a sweep runs on many positions at once.

Every rule set runs on the same machine code this way, so a new one waits for no compiler. A
register holds a double, and a condition is 0 or 1.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.terms import Formula, Term, Variable

# An instruction is (operation, a, b, c, result), the last four being registers.
MULTIPLY_ADD = 0  # a * b + c
SELECT = 1  # b if a else c
AT_MOST = 2  # a <= b
EQUAL = 3  # a == b
DIVIDE = 4  # a // b

Instruction = tuple[int, ...]

# Minus infinity, for an output that does not apply. It may be selected, but not calculated with.
NOTHING = Variable("nothing")


@dataclass
class Program:
    """Instructions in stages. After the first stage, any other may be run or skipped."""

    initial: list[float]  # by register; the first registers are the inputs
    inputs: list[int]  # those that are read
    stages: list[list[Instruction]]
    outputs: list[list[tuple[int, int]]]  # by stage: a register, and its row in the results

    @cached_property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        """The same in flat arrays, each list of lists followed by where its parts start."""
        registers = np.array(self.initial, np.float64), np.array(self.inputs, np.uint32)
        return *registers, *_flat(self.stages, 5), *_flat(self.outputs, 2)


def _flat(parts: Sequence[Sequence[Instruction]], width: int) -> tuple[NDArray[Any], ...]:
    items = np.array([item for part in parts for item in part], np.uint32).reshape(-1, width)
    return items, np.array(list(accumulate(map(len, parts), initial=0)), np.uint32)


def assemble(
    inputs: Sequence[Term], outputs: Sequence[Term], stages: Sequence[int] = ()
) -> Program:
    """A program with a row of results for each output. `stages` says in which stage each is."""
    assembler = Assembler(inputs)
    staged: list[list[tuple[int, int]]] = [[] for _ in range(max(stages, default=0) + 1)]
    for row, output in enumerate(outputs):
        staged[stages[row] if stages else 0].append((assembler.register(output), row))
    code = assembler.stages([[register for register, _ in stage] for stage in staged])
    read = {register for stage in code for instruction in stage for register in instruction[1:]}
    read |= {register for stage in staged for register, _ in stage}
    initial = [float(value) for value in assembler.initial]
    return Program(initial, sorted(read.intersection(range(len(inputs)))), code, staged)


def evaluate(inputs: Sequence[Term], outputs: Sequence[Term], columns: NDArray[Any]) -> list[Any]:
    """Each output's values for a few columns of inputs, in exact integers and with no compiler."""
    assembler = Assembler(inputs)
    wanted = list(map(assembler.register, outputs))
    registers = np.array(assembler.initial, object)[:, None].repeat(columns.shape[1], axis=1)
    registers[: len(inputs)] = columns
    for operation, *operands, result in assembler.stages([wanted])[0]:
        registers[result] = _OPERATIONS[operation](*registers[operands])
    return list(registers[wanted].tolist())


_OPERATIONS: dict[int, Any] = {
    MULTIPLY_ADD: lambda a, b, c: a * b + c,
    SELECT: np.where,
    AT_MOST: lambda a, b, _: a <= b,
    EQUAL: lambda a, b, _: a == b,
    DIVIDE: lambda a, b, _: a // b,
}


class Assembler:
    """Gives each term a register. The first registers are the inputs."""

    def __init__(self, inputs: Sequence[Term]) -> None:
        self.initial: list[Any] = [0] * len(inputs)  # what each register holds before a run
        self._registers = {term: register for register, term in enumerate(inputs)}
        self._results: dict[Instruction, int] = {}
        self._zero, self._one = self.register(0), self.register(1)
        self._registers[NOTHING] = self._new(-inf)

    def register(self, term: Term) -> int:
        """Where the term's value is after a run."""
        if term not in self._registers:
            if not isinstance(term, Formula):
                self._registers[term] = self._new(int(term))
            for formula in terms.in_order([term]):
                if formula not in self._registers:
                    self._registers[formula] = self._translate(formula)
        return self._registers[term]

    def stages(self, wanted: Sequence[Iterable[int]]) -> list[list[Instruction]]:
        """The instructions for each group of registers.

        The first stage also has all that is shared, so after it any other may be run or skipped.
        """
        owners: dict[int, int] = {}

        def claim(registers: Iterable[int], stage: int) -> None:
            for register in registers:
                owners[register] = stage if owners.get(register, stage) == stage else 0

        for stage, registers in enumerate(wanted):
            claim(registers, stage)
        found: list[list[Instruction]] = [[] for _ in wanted]
        for instruction, result in reversed(self._results.items()):
            if result in owners:
                claim(instruction[1:], owners[result])
                found[owners[result]].append((*instruction, result))
        return [stage[::-1] for stage in found]

    def _translate(self, formula: Formula) -> int:
        if formula.op == "sum":
            return self._sum(formula)
        zero, one, emit = self._zero, self._one, self._emit
        match formula.op, [self.register(arg) for arg in formula.args]:
            case "not", [a]:
                return emit(EQUAL, a, zero, zero)
            case "and" | "*", factors:
                return reduce(lambda a, b: emit(MULTIPLY_ADD, a, b, zero), factors)
            case "or", options:
                return reduce(lambda a, b: emit(SELECT, a, one, b), options)
            case "ite", [test, then, otherwise]:
                is_digit = (then, otherwise) == (one, zero)
                return test if is_digit else emit(SELECT, test, then, otherwise)
            case "=", [a, b]:
                return emit(EQUAL, a, b, zero)
            case "<=", [a, b]:
                return emit(AT_MOST, a, b, zero)
            case "div", [a, b]:
                return emit(DIVIDE, a, b, zero)
            case "mod", [a, b]:
                minus_b = self.register(-self.initial[b])
                return emit(MULTIPLY_ADD, emit(DIVIDE, a, b, zero), minus_b, a)
        raise ValueError("a term has an unknown that is not among the inputs")

    def _sum(self, formula: Formula) -> int:
        constant, parts = terms.addends(formula)
        # Oldest first and the constant last, so that sums that are nearly alike share their start.
        products = sorted((self.register(part), self.register(factor)) for factor, part in parts)
        if constant:
            products.append((self.register(constant), self._one))
        total = products.pop(0)[0] if products[0][1] == self._one else self._zero
        for part, factor in products:
            total = self._emit(MULTIPLY_ADD, part, factor, total)
        return total

    def _emit(self, *instruction: int) -> int:
        if instruction not in self._results:
            self._results[instruction] = self._new(0)
        return self._results[instruction]

    def _new(self, value: float) -> int:
        self.initial.append(value)
        return len(self.initial) - 1
