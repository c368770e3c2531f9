"""For a target that shows only its final total: finds the steps that made that total wrong."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from yahtzee_oracle.conformance.cases import Case, case_of, entry, worth
from yahtzee_oracle.conformance.comparing import Mismatch
from yahtzee_oracle.conformance.examiner import Examiner
from yahtzee_oracle.language.tree import Level

# Tracing takes a game for each step, so a few games of each error stand for the rest.
TRACED_OF_AN_ERROR = 6
MOST_TRACED = 100


def traced(examiner: Examiner, failures: Iterable[list[Mismatch]]) -> list[Mismatch]:
    """All the mismatches, with each of a final total replaced by those that led to it."""
    found: list[Mismatch] = []
    by_error: dict[tuple[Level, int], list[Case]] = defaultdict(list)
    for mismatches in failures:
        last = mismatches[-1]
        if last.case.level in examiner.hides_total and last.wrong == ("total",):
            by_error[last.case.level, last.error("total")].append(last.case)
        else:
            found += mismatches
    chosen: list[tuple[Case, int]] = []
    for cases in list(by_error.values())[:MOST_TRACED]:
        shares = max(1, min(len(cases), TRACED_OF_AN_ERROR, MOST_TRACED // len(by_error)))
        ends = [share * len(cases) // shares for share in range(shares + 1)]
        chosen += [(cases[start], end - start) for start, end in pairwise(ends)]
    for level in sorted({level for level, _ in by_error}):
        chosen += [(case, 1) for case in _best_entries(examiner, level)]
    each = examiner.mismatches([case for case, _ in chosen])
    for mismatches, (_, count) in zip(each, chosen, strict=True):
        found += [replace(mismatch, stands_for=count) for mismatch in mismatches]
    return found


def _best_entries(examiner: Examiner, level: Level) -> list[Case]:
    """A fault in a dull turn itself shows only where a better one takes its place."""
    machine = examiner.machine
    return [
        case_of(machine, level, [entry(max(points, key=points.__getitem__), box)])
        for box, points in zip(machine.spec.boxes, worth(machine), strict=True)
    ]
