"""Tests that a program makes before it calls a scorer that would pay for any dice."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from yahtzee_oracle.targets.binding.search.columns import CRASHED, RESULT, Call, Column
from yahtzee_oracle.targets.binding.search.places import Listed
from yahtzee_oracle.targets.binding.search.source import last_name
from yahtzee_oracle.targets.binding.search.workbench import Workbench

_FEWEST = 3


@dataclass(eq=False)
class Gate:
    column: Column
    is_status: bool = False
    """Whether 0 means yes, as it does in an exit status."""

    @property
    def passes(self) -> list[bool]:
        return [said == (0 if self.is_status else 1) for said in self.column.values]

    def ever_passes(self, points: Sequence[int]) -> bool:
        return any(passed and due for passed, due in zip(self.passes, points))

    def applied_to(self, scorer: Column) -> Column:
        values = [value if passed else 0 for value, passed in zip(scorer.values, self.passes)]
        return replace(scorer, values=values, _pays=[])

    def statements(self, bench: Workbench) -> list[str]:
        *before, test = self.column.statements(bench)
        return [*before, f"({test}) == 0" if self.is_status else test]


def gates_among(bench: Workbench, columns: list[Column]) -> list[Gate]:
    tests: dict[Call, list[Column]] = defaultdict(list)
    for column in columns:
        # An excerpt gives its variables, and a box's name in one of those is no verdict.
        is_variable = column.call.is_excerpt and getattr(column.place[-1], "in_values", False)
        is_test = column.is_test and not column.is_default and not is_variable
        if is_test:
            tests[column.call].append(column)
    for call, alike in tests.items():
        # Flags that it sets may be its verdicts, if they depend on the dice. `filled` does not.
        flags = [each for each in alike if each.place[0] != RESULT[0]]
        gives_points = any(each.call is call and any(each.pays) for each in columns)
        if gives_points and _picks_one(alike):
            tests[call] = []
        elif call.has_box or sum(len(set(each.values)) > 1 for each in flags) < _FEWEST:
            tests[call] = [each for each in alike if each not in flags]
    return _negative_statuses(bench, columns) + [
        Gate(each, _is_mostly_one(alike) and _may_be_a_status(bench, call))
        for call, alike in tests.items()
        for each in alike
    ]


def _negative_statuses(bench: Workbench, columns: list[Column]) -> list[Gate]:
    """Tests that give 0 for yes and -1 for no, both of which read as no points."""
    return [
        Gate(replace(each, values=[int(at in each.negatives) for at in rolls], _pays=[]), True)
        for each in columns
        if each.place == RESULT and set(each.values) == {0}
        if 0 < len(each.negatives) < len(rolls := range(len(each.values)))
        if _may_be_a_status(bench, each.call, ("0", "-1"))
    ]


def _picks_one(tests: list[Column]) -> bool:
    """Whether it never names more than one box, as in `return points, best_box`."""
    is_listed = all(isinstance(each.place[-1], Listed) and not each.token for each in tests)
    rolls = zip(*(each.values for each in tests))
    return is_listed and all(sum(said is True for said in roll) <= 1 for roll in rolls)


def _is_mostly_one(tests: list[Column]) -> bool:
    """Most boxes refuse most rolls, so a number that is mostly 1 for most boxes may mean no."""
    mostly_one = [each for each in tests if 2 * sum(each.pays) > len(each.values)]
    return len(mostly_one) >= _FEWEST and 2 * len(mostly_one) > len(tests)


def _may_be_a_status(bench: Workbench, test: Call, codes: Sequence[str] = ("0",)) -> bool:
    """Unless its callers compare it with a code, it may be a test that is the wrong way round."""
    name = test.callee.unit.name if test.callee.unit else ""
    sites = bench.source.call_sites.get(name, [])
    results = {name} | {
        variable
        for variable, values in bench.source.assigned.items()
        if any(value is call for value, _ in values for call, _ in sites)
    }
    return not sites or any(
        isinstance(node, ast.Compare)
        and last_name(getattr(node.left, "func", node.left)) in results
        and ast.unparse(node.comparators[0]) in codes
        for _, caller in sites
        for node in caller.nodes
    )


def never_declines(column: Column, points: Sequence[int]) -> bool:
    """Whether it pays, or crashes, for nearly all the dice that do not qualify."""
    wrong = [value for value, due in zip(column.values, points) if not due]
    is_careless = 5 * sum(map(bool, wrong)) > 4 * len(wrong)
    return is_careless and (any(column.pays) or CRASHED not in wrong)
