"""Whether the diagnosis finds the mutated rules: of one mutant, and of several at once."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import permutations
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from tests.mutants.checking import findings_of
from tests.mutants.mutating import Mutant, applied
from yahtzee_oracle.analysis.difference import compare
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.game import oracle
from yahtzee_oracle.language.source import RuleError
from yahtzee_oracle.language.tree import Level

# A mutant's device may never come to rest, and each `settle` would then run to the limit. No count
# of the handheld's takes this long.
MOST_TICKS = 300


class Named(NamedTuple):
    """The rules that a finding names."""

    broken: tuple[str, ...]
    """Its `rule`, and then its `also`."""
    as_if: tuple[str, ...]

    def __str__(self) -> str:
        return "/".join(self.broken) + (f" (as if {'/'.join(self.as_if)})" if self.as_if else "")


class Blame(StrEnum):
    FIRST = "the only finding names the mutated rule first"
    EQUAL = "it names it among rules that no reply tells apart"
    WRONG = "anything else"


class Separation(StrEnum):
    ONE_EACH = "exactly one finding each"
    OTHERWISE = "all found, but split, joined or misnamed"
    HIDDEN = "one is hidden"


def diagnosed(suite: Suite, mutants: Sequence[Mutant]) -> list[Named]:
    """The device is by far the slowest level, so it is checked only if a mutant lies there."""
    highest = max(Level.GAME, *(mutant.level for mutant in mutants))
    levels = [level for level in suite.levels if level <= highest]
    with patch.object(oracle, "MOST_TICKS", MOST_TICKS):
        findings = findings_of(suite, applied(suite.machine.spec, mutants), levels)
    return [Named(f.rules, tuple(each.rule for each in f.as_if)) for f in findings]


def blame_of(mutant: Mutant, findings: Sequence[Named]) -> Blame:
    if len(findings) != 1:
        return Blame.WRONG
    [(broken, as_if)] = findings
    if mutant.rule in (broken[0], *as_if[:1]):
        return Blame.FIRST
    return Blame.EQUAL if mutant.rule in as_if else Blame.WRONG


def groups_of(mutants: Sequence[Mutant], suite: Suite, size: int, count: int) -> list[list[Mutant]]:
    """Seeded draws of mutants in different rules, which together still make a rule set."""
    random, groups = Random(size), []
    for _ in range(20 * count):
        group = random.sample(mutants, min(size, len(mutants)))
        if len(groups) < count and len({mutant.rule for mutant in group}) == size:
            try:
                applied(suite.machine.spec, group)
                groups.append(group)
            except RuleError:
                continue
    return groups


def separation_of(
    suite: Suite,
    group: Sequence[Mutant],
    findings: Sequence[Named],
    alone: Mapping[Mutant, Sequence[Named]],
) -> Separation:
    """A finding is a mutant's if it names its rule, or the rule blamed for that mutant alone."""

    def is_its(finding: Named, mutant: Mutant) -> bool:
        names = {mutant.rule, *(each.broken[0] for each in alone[mutant])}
        return bool(names & {*finding.broken, *finding.as_if})

    def is_one_each(mutants: Sequence[Mutant]) -> bool:
        orders = permutations(findings) if len(findings) == len(mutants) else ()
        return any(all(map(is_its, order, mutants)) for order in orders)

    if is_one_each(group):
        return Separation.ONE_EACH
    visible = list(group)
    for mutant in sorted(group, key=lambda m: any(is_its(f, m) for f in findings)):
        others = [other for other in visible if other is not mutant]
        if len(findings) < len(visible) and _play_alike(suite, visible, others):
            visible = others
    if is_one_each(visible):
        return Separation.ONE_EACH
    unnamed = [mutant for mutant in visible if not any(is_its(f, mutant) for f in findings)]
    spare = [finding for finding in findings if not any(is_its(finding, m) for m in visible)]
    is_hidden = len(findings) < len(visible) and len(unnamed) > len(spare)
    return Separation.HIDDEN if is_hidden else Separation.OTHERWISE


def _play_alike(suite: Suite, some: Sequence[Mutant], others: Sequence[Mutant]) -> bool:
    """Whether `diff` proves it, for every game."""
    specs = [applied(suite.machine.spec, mutants) for mutants in (some, others)]
    one, other = map(Machine, specs)
    # Where the check's own cases tell them apart, the solver need not look for a game.
    scripts = (case.script for part in suite.parts(suite.levels) for case in part)
    with patch.object(oracle, "MOST_TICKS", MOST_TICKS):
        if any(oracle.replies(one, each) != oracle.replies(other, each) for each in scripts):
            return False
    return compare(*specs).verdict == "same"
