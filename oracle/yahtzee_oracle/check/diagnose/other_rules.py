"""Finds the shipped rule sets that a failing target does follow."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import SAMPLED, Suite
from yahtzee_oracle.check.diagnose.fitting import spread
from yahtzee_oracle.check.diagnose.model import Model
from yahtzee_oracle.check.diagnose.variants import (
    Outline,
    outlines,
    points_digest,
    shipped_rule_set,
)
from yahtzee_oracle.check.run.sending import Evidence
from yahtzee_oracle.check.run.session import Session
from yahtzee_oracle.language import files
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level

RUNS_COMPARED = 200


def rule_sets_followed(
    session: Session,
    suite: Suite,
    evidence: Evidence,
    unknown_boxes: Collection[str],
) -> list[str]:
    """The target passes each one's own exhaustive and directed cases, at the levels checked."""
    if any(run.trouble and run.trouble.kind.is_fatal for run in evidence.failures):
        return []
    levels = sorted({tally.level for tally in evidence.tallies})
    ours, points = session.machine, points_digest(session.machine)
    followed = []
    # A rule set comes before its own variants.
    for outline in sorted(outlines(), key=lambda outline: len(outline.ancestors)):
        if outline.dice != str(ours.spec.dice):
            continue
        if foreign := set(ours.spec.boxes) - set(outline.boxes):
            # Only a target that seems not to know our boxes is sent the names of others.
            is_likely = foreign <= set(unknown_boxes)
        elif unknown_boxes and outline.points == points:
            is_likely = False
        else:
            is_likely = _may_follow(ours, shipped_rule_set(outline.name).machine, evidence)
        if is_likely and _follows(session, suite, outline, levels):
            followed.append(outline.name)
    return followed


def _may_follow(ours: Machine, other: Machine, evidence: Evidence) -> bool:
    """Whether the replies so far are right under the other rule set."""
    if other.spec.digest == ours.spec.digest:
        return False
    levels, model = (Level.SCORE, *other.spec.levels), Model(other)
    failing = [run for run in spread(evidence.failures, RUNS_COMPARED) if run.case.level in levels]
    others = (run for run in spread(evidence.runs, RUNS_COMPARED) if run.case.level in levels)
    mismatches = filter(None, map(model.mismatch, chain(failing, others)))
    return bool(failing) and not any(m.guard is None or m.guard.checked for m in mismatches)


def _follows(session: Session, suite: Suite, outline: Outline, levels: Sequence[Level]) -> bool:
    # With the same points for every roll, the orders of the dice have been tried already.
    every_order = outline.points != points_digest(suite.machine)
    machine = Machine(load_spec(files.shipped_path(outline.name)))
    other = Suite(machine, suite.seed, every_order)
    shared = [level for level in levels if level in other.levels]
    parts = [part for part in other.parts(shared) if part.method != SAMPLED] if shared else []
    theirs = replace(session, machine=machine)
    runs = theirs.run(chain.from_iterable(parts))
    passes = bool(parts) and all(run.first_wrong() is None for run in runs)
    return passes and not theirs.is_out_of_time and not other.coverage(shared).undecided
