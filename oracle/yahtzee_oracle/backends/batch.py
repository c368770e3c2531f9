"""Terms as a straight-line program, which a sweep runs on many cards at once.

Every rule set runs on the same machine code this way, so a new one waits for no compiler. A
register holds a double: a condition is 0 or 1, and the language keeps numbers small enough to be
exact.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.terms import Formula, Term

# An instruction is (operation, a, b, c, result), the last four being registers.
MULTIPLY_ADD = 0  # a * b + c
SELECT = 1  # b if a else c
AT_MOST = 2  # a <= b
EQUAL = 3  # a == b
DIVIDE = 4  # a // b

Instruction = tuple[int, ...]


class Assembler:
    """Gives each term a register. The first registers are the inputs."""

    def __init__(self, inputs: Sequence[Term]) -> None:
        self.initial = [0] * len(inputs)  # what each register holds before a run
        self._registers = {term: register for register, term in enumerate(inputs)}
        self._results: dict[Instruction, int] = {}
        self._zero, self._one = self.register(0), self.register(1)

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

    def _new(self, value: int) -> int:
        self.initial.append(value)
        return len(self.initial) - 1
