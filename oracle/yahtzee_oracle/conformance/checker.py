"""A whole check: send every case, diagnose what fails, and see what else the target follows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.aiming import Aimed
from yahtzee_oracle.conformance.blame import TrackRecord
from yahtzee_oracle.conformance.cases import Case, worth
from yahtzee_oracle.conformance.comparing import compare
from yahtzee_oracle.conformance.coverage import rules_covered
from yahtzee_oracle.conformance.diagnosis import Evidence, diagnose
from yahtzee_oracle.conformance.examiner import Examiner
from yahtzee_oracle.conformance.findings import FRESH_START, Finding
from yahtzee_oracle.conformance.head_start import head_start
from yahtzee_oracle.conformance.subjects import Subject
from yahtzee_oracle.conformance.suite import AIMED, SAMPLED, Part, Suite
from yahtzee_oracle.conformance.variants import Variant, shipped_rule_sets
from yahtzee_oracle.errors import InputError, did_you_mean
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.targets import Outcome

# A part ends after so many crashes, or so many losses of the process, and the check after so many.
CRASHES_A_PART = 100
LOSSES_A_PART = 1
LOSSES_A_CHECK = 8
PASSES_KEPT = 250
# The last place in a script at which a game's first box is filled.
FIRST_TURN = 2


@dataclass
class Tally:
    level: Level
    method: str
    what: str
    cases: int = 0
    is_whole: bool = True
    """False if trouble with the target cut it short."""


@dataclass
class Result:
    target: str
    machine: Machine
    levels: list[Level] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    accepted: list[Finding] = field(default_factory=list)
    """Findings that the user knows of. They do not fail the check."""
    no_longer_found: list[str] = field(default_factory=list)
    """Accepted rules that have no finding."""
    matches: list[str] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    aimed: Aimed | None = None
    error: str = ""
    """Why the target could not be checked at all."""

    @property
    def conforms(self) -> bool:
        return not self.findings and not self.error

    @property
    def is_whole(self) -> bool:
        return all(tally.is_whole for tally in self.tallies)

    @property
    def rules(self) -> list[str]:
        """The rules covered, and any other that a finding names."""
        if not self.levels:
            return []
        own = [FRESH_START.name]
        blamed = (name for finding in (*self.findings, *self.accepted) for name in finding.rules)
        return list(dict.fromkeys([*rules_covered(self.machine.spec, self.levels), *own, *blamed]))


def check(
    suite: Suite,
    subject: Subject,
    level: Level | None = None,
    accept: Collection[str] = (),
    progress: Progress = unreported,
) -> Result:
    """Checks each level that the subject and the rule set share, or only `level`."""
    levels = _levels(suite, subject, level)
    examiner = Examiner(suite.machine, subject)
    result = Result(subject.name, suite.machine, levels)
    evidence = Evidence([], [], [], TrackRecord())
    spec, parts = suite.machine.spec, suite.parts(levels)
    tallies = {(part.level, part.what): Tally(part.level, part.method, part.what) for part in parts}
    result.tallies = list(tallies.values())
    with head_start(spec if max(levels) > Level.SCORE else None) as wait:
        for done, part in enumerate(sorted(parts, key=lambda part: part.method == AIMED)):
            progress(f"{part.level}: {part.what}", done, len(parts) + 2)
            if part.method == AIMED:
                wait()
            _send(examiner, part, evidence, tallies[part.level, part.what])
    if any(tally.method == AIMED and tally.cases for tally in result.tallies):
        result.aimed = suite.aimed

    found = []
    if evidence.failures:
        progress("cutting the failing games down", len(parts), len(parts) + 2)
        others = [v.machine for v in shipped_rule_sets() if _may_follow(spec, v, evidence)]
        with head_start(others[0].spec if others and result.aimed else None) as wait:
            found = diagnose(examiner, evidence)
            result.accepted = [finding for finding in found if finding.rule.name in accept]
            result.findings = [finding for finding in found if finding.rule.name not in accept]
            if result.findings:
                progress("trying the other rule sets", len(parts) + 1, len(parts) + 2)
                wait()
                result.matches = [
                    m.spec.name for m in others if _follows(suite, subject, m, levels)
                ]
    blamed = {name for finding in found for name in finding.rules}
    if result.is_whole:
        result.no_longer_found = [name for name in accept if name not in blamed]
    return result


def conforms(suite: Suite, subject: Subject, levels: Sequence[Level] | None = None) -> bool:
    """Only the verdict, which the first wrong reply settles."""
    return _passes(suite, subject, suite.parts(levels or _levels(suite, subject, None)))


def require_rules(spec: Spec, names: Collection[str]) -> None:
    known = [*spec.rules, FRESH_START.name]
    for name in (name for name in names if name not in known):
        fix = did_you_mean(name, known) or "Give the name with which a finding starts."
        raise InputError(f"`{spec.name}` has no rule `{name}` to accept. {fix}")


def require_level(spec: Spec, name: str) -> Level:
    levels = {str(level): level for level in (Level.SCORE, *spec.levels)}
    if name not in levels:
        known = ", ".join(levels)
        raise InputError(f"`{spec.name}` has no level `{name}`. Its levels are: {known}.")
    return levels[name]


def _levels(suite: Suite, subject: Subject, wanted: Level | None) -> list[Level]:
    name, offered = suite.machine.spec.name, ", ".join(subject.levels)
    shared = [level for level in suite.levels if str(level) in subject.levels]
    if wanted is not None:
        require_level(suite.machine.spec, str(wanted))
    if wanted is not None and wanted not in shared:
        raise InputError(f"`{subject.name}` does not offer the level `{wanted}`, only: {offered}.")
    if not shared:
        raise InputError(
            f"`{subject.name}` offers only `{offered}`, which `{name}` lacks. Try other `--rules`."
        )
    return shared if wanted is None else [wanted]


def _send(examiner: Examiner, part: Part, evidence: Evidence, tally: Tally) -> None:
    losses, crashes, passes = examiner.losses, 0, 0
    if losses >= LOSSES_A_CHECK:
        tally.is_whole = False
        return
    for case, outcome in examiner.run(_recorded(part, evidence.history)):
        tally.cases += 1
        mismatches = compare(case, outcome.replies, outcome.trouble)
        if case.refusals:
            until = mismatches[0].index if mismatches else len(case.script)
            evidence.record.guards.update(
                guard for at, guard in case.refusals.items() if at < until
            )
        if case.expected[-1].get("over") and all("ok" not in m.wrong for m in mismatches):
            evidence.record.has_filled_a_card = True
        if mismatches:
            evidence.failures.append(mismatches)
            if _hides_total(case, outcome):
                examiner.hides_total.add(case.level)
        elif _is_worth_keeping(part, case, passes):
            evidence.passes.append((case, outcome.replies))
            passes += 1
        crashes += bool(mismatches and mismatches[-1].trouble)
        if crashes >= CRASHES_A_PART or examiner.losses - losses >= LOSSES_A_PART:
            tally.is_whole = False
            return


def _recorded(part: Part, history: list[Case]) -> Iterator[Case]:
    for case in part:
        history.append(case)
        yield case


def _is_worth_keeping(part: Part, case: Case, kept: int) -> bool:
    return kept < PASSES_KEPT and (case.level == Level.SCORE or part.method == AIMED)


def _hides_total(case: Case, outcome: Outcome) -> bool:
    turns = zip(case.script, outcome.replies, strict=False)
    shown = ["total" in reply for step, reply in turns if "box" in step and reply.get("ok")]
    return any(shown) and not all(shown)


def _may_follow(spec: Spec, other: Variant, evidence: Evidence) -> bool:
    """Whether what has gone wrong so far is right under the other rule set."""
    if other.machine.spec.digest == spec.digest:
        return False
    if foreign := set(spec.boxes) - set(other.machine.spec.boxes):
        # Only a target that seems not to know our boxes is sent the names of others.
        firsts = (found[0] for found in evidence.failures if found[0].index <= FIRST_TURN)
        return foreign <= {mismatch.request.get("box") for mismatch in firsts}
    levels = (Level.SCORE, *other.machine.spec.levels)
    shared = [found[-1] for found in evidence.failures if found[-1].case.level in levels]
    if not shared or any(m.trouble for m in shared):
        return False
    seen = [*((m.case, m.replies) for m in shared), *evidence.passes]
    return all(other.gives(case, replies) for case, replies in seen if case.level in levels)


def _follows(suite: Suite, subject: Subject, machine: Machine, levels: list[Level]) -> bool:
    """With the same points for every roll, the sweep just made serves for the other one too."""
    other = Suite(machine, suite.seed, every_order=worth(machine) != worth(suite.machine))
    shared = [level for level in levels if level in other.levels]
    parts = [part for part in other.parts(shared) if part.method != SAMPLED] if shared else []
    return bool(parts) and _passes(other, subject, parts)


def _passes(suite: Suite, subject: Subject, parts: Sequence[Part]) -> bool:
    run = Examiner(suite.machine, subject).run
    return not any(
        compare(case, outcome.replies, outcome.trouble)
        for part in parts
        for case, outcome in run(part)
    )
