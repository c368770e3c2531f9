"""A whole check: send every case, diagnose what fails, and say what was not checked."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from time import monotonic

from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.check.cases.suite import AIMED, EVERY_BOX, SAMPLED, Suite
from yahtzee_oracle.check.report import CheckReport
from yahtzee_oracle.check.run.sending import Evidence, Sender, Tally
from yahtzee_oracle.check.run.session import Session
from yahtzee_oracle.check.run.subject import Renamed, Subject
from yahtzee_oracle.errors import InputError, did_you_mean
from yahtzee_oracle.game.steps import box_of
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.protocol.requests import DICE_LEVEL
from yahtzee_oracle.reporting.finding import PROTOCOL_RULES, Finding
from yahtzee_oracle.reporting.layout import counted, listed

WHAT_A_LEVEL_ADDS = {
    Level.CARD: "the total and the bonuses",
    Level.GAME: "the turn",
    Level.DEVICE: "the device",
}
MAY_HIDE_FAULTS = "Other faults may lie behind what was found. Mend that, and check again."


@dataclass(frozen=True)
class Options:
    level: str | None = None
    """Check only this level."""
    accept: Collection[str] = ()
    boxes: Collection[str] | None = None
    """Check only these boxes, as the target has no code for the others."""
    legal_only: bool = False
    """Send no illegal move, as the target leaves it to other code to refuse them."""
    budget: float | None = None
    """The seconds that the check may take."""
    not_checked: Sequence[str] = ()
    """More for the report's own list."""
    tell: Callable[[str], None] = lambda _: None
    """Is given what the user should know before the check ends."""


def check(
    suite: Suite, subject: Subject, options: Options | None = None, progress: Progress = unreported
) -> CheckReport:
    """Checks each level that the subject and the rule set share."""
    options, spec = options or Options(), suite.machine.spec
    names = _level_names(spec, subject, options)
    levels = [level for level in Level if str(level) in names]
    deadline = inf if options.budget is None else monotonic() + options.budget
    session = Session(suite.machine, subject, deadline, options.legal_only)
    report = CheckReport(subject.name, suite.machine, levels=names)
    if levels:
        with suite.prefetch(levels):
            _check_rules(suite, session, levels, options, progress, report)
    if DICE_LEVEL in names:
        progress("throwing the target's own dice", 0, 1)
        _check_dice(session, report)
    _note_what_is_left(spec, levels, options, report)
    found = report.findings
    report.accepted = _accepted(found, options.accept)
    report.findings = [finding for finding in found if finding not in report.accepted]
    if report.is_whole:
        blamed = {name for finding in found for name in finding.rules}
        gone = (name for name in options.accept if name not in blamed)
        report.no_longer_found = [name for name in gone if name in report.rules]
    elif not report.undecided:
        report.undecided.append("The target's trouble cut the check short. Mend that first.")
    return report


def _accepted(findings: list[Finding], names: Collection[str]) -> list[Finding]:
    """Where a rule has wrong replies and also a crash, its name does not excuse the crash."""
    plain = {finding.rule.name for finding in findings if not finding.trouble}
    named = (finding for finding in findings if finding.rule.name in names)
    return [finding for finding in named if not (finding.trouble and finding.rule.name in plain)]


def _check_rules(
    suite: Suite,
    session: Session,
    levels: list[Level],
    options: Options,
    progress: Progress,
    report: CheckReport,
) -> None:
    is_limited = options.legal_only or options.boxes is not None
    wanted = partial(_is_wanted, options) if is_limited else None
    evidence = Sender(session, wanted, progress, options.tell).send(suite.parts(levels))
    if evidence.failures:
        evidence = _diagnose(suite, session, evidence, wanted, options, progress, report)
    report.tallies = evidence.tallies
    if evidence.ran_out_of_time and not all(tally.is_whole for tally in evidence.tallies):
        report.undecided.append(f"`--budget` left out {_left_out(evidence.tallies)}.")
    # Asking for the coverage means waiting for the search for directed games.
    aimed = [tally for tally in evidence.tallies if tally.method == AIMED]
    if all(tally.is_whole for tally in aimed) or all(tally.cases for tally in aimed):
        report.coverage = suite.coverage(levels) if max(levels) > Level.SCORE else None
        report.covered = _covered(suite, levels, options)
    if report.coverage:
        report.not_checked += report.coverage.missed
        if undecided := report.coverage.undecided:
            report.undecided.append(
                f"For {counted(undecided, 'branch')} of the card's rules, the solver neither found "
                "a game that gets there nor showed that there is none."
            )


def _diagnose(
    suite: Suite,
    session: Session,
    evidence: Evidence,
    wanted: Callable[[Case], bool] | None,
    options: Options,
    progress: Progress,
    report: CheckReport,
) -> Evidence:
    """Returns the evidence that the findings rest on."""
    # Imported here, so that a check that passes never loads them.
    from yahtzee_oracle.check.diagnose.box_names import own_box_names
    from yahtzee_oracle.check.diagnose.findings import diagnose
    from yahtzee_oracle.check.diagnose.other_rules import rule_sets_followed

    levels, theirs = sorted({tally.level for tally in evidence.tallies}), session
    if names := own_box_names(session, levels[0]) if levels[0] < Level.DEVICE else {}:
        own = listed(f"`{box}` as `{name}`" for box, name in names.items())
        report.notices.append(f"It knows {own}, so the check used the target's own names.")
        theirs = replace(session, subject=Renamed(session.subject, names))
        evidence = Sender(theirs, wanted, progress, options.tell).send(suite.parts(levels))
    if evidence.failures:
        progress("finding the causes", 0, 2)
        report.findings, report.wrong_boxes, may_hide_faults = diagnose(theirs, evidence)
        report.undecided += [MAY_HIDE_FAULTS] * may_hide_faults
    if any(finding.rule.name not in options.accept for finding in report.findings):
        progress("trying the other rule sets", 1, 2)
        unknown = [*report.wrong_boxes, *names]
        if options.boxes is None or len(options.boxes) == len(suite.machine.spec.boxes):
            report.matches = rule_sets_followed(session, suite, evidence, unknown)
    return evidence


def _check_dice(session: Session, report: CheckReport) -> None:
    from yahtzee_oracle.check import fair_dice

    throws, finding = fair_dice.check_dice(
        session.subject, session.machine.spec.dice, session.deadline
    )
    report.findings += [finding] if finding else []
    is_whole = finding is not None or throws >= fair_dice.THROWS
    report.dice_tally = Tally(Level.SCORE, SAMPLED, "throws of its own dice", throws, is_whole)
    if not is_whole:
        report.undecided.append("`--budget` left out throws of the target's own dice.")


def _is_wanted(options: Options, case: Case) -> bool:
    if options.legal_only and case.refusals:
        return False
    boxes = options.boxes
    return boxes is None or case.level > Level.SCORE or box_of(case.script[0]) in boxes


def _covered(suite: Suite, levels: list[Level], options: Options) -> list[str]:
    spec = suite.machine.spec
    if options.boxes is not None and len(options.boxes) < len(spec.boxes):
        return [box for box in spec.boxes if box in options.boxes]
    guards = {g.rule.name for action in spec.actions.values() for g in action.guards}
    untried = guards if options.legal_only else set()
    return [rule for rule in suite.rules_exercised(levels) if rule not in untried]


def _left_out(tallies: Sequence[Tally]) -> str:
    levels = list(dict.fromkeys(f"`{tally.level}`" for tally in tallies if not tally.is_whole))
    return f"cases of the level{'s' * (len(levels) > 1)} {listed(levels)}"


def _note_what_is_left(
    spec: Spec, levels: list[Level], options: Options, report: CheckReport
) -> None:
    left = []
    if options.boxes is not None and (boxes := [b for b in spec.boxes if b not in options.boxes]):
        left.append(listed(boxes))
        for tally in report.tallies:
            tally.what = tally.what.replace(EVERY_BOX, f"{EVERY_BOX} that was bound")
        report.undecided.append(f"It is not certain whether or how it scores {listed(boxes)}.")
    left += [] if levels else ["the points in the boxes"]
    highest = max(levels, default=Level.SCORE)
    left += [WHAT_A_LEVEL_ADDS[level] for level in spec.levels if level > highest]
    left += ["illegal moves"] * (options.legal_only and highest > Level.SCORE)
    left += ["whether the dice are fair"] * (DICE_LEVEL not in report.levels)
    report.not_checked = list(dict.fromkeys([*left, *options.not_checked, *report.not_checked]))


def require_rules(spec: Spec, names: Collection[str]) -> None:
    known = [*spec.rules, *(rule.name for rule in PROTOCOL_RULES)]
    for name in (name for name in names if name not in known):
        fix = did_you_mean(name, known) or "Give the name with which a finding starts."
        raise InputError(f"`{spec.name}` has no rule `{name}` to accept. {fix}")


def require_level(spec: Spec, name: str) -> Level:
    levels = {str(level): level for level in (Level.SCORE, *spec.levels)}
    if name not in levels:
        known = ", ".join(levels)
        raise InputError(f"`{spec.name}` has no level `{name}`. Its levels are: {known}.")
    return levels[name]


def _level_names(spec: Spec, subject: Subject, options: Options) -> list[str]:
    wanted, offered = options.level, ", ".join(subject.levels)
    has_every_box = options.boxes is None or set(spec.boxes) <= set(options.boxes)
    possible = [*map(str, (Level.SCORE, *(spec.levels if has_every_box else ()))), DICE_LEVEL]
    shared = [name for name in possible if name in subject.levels]
    if wanted not in (None, DICE_LEVEL):
        require_level(spec, str(wanted))
    if wanted is not None and wanted not in shared:
        raise InputError(f"`{subject.name}` does not offer the level `{wanted}`, only: {offered}.")
    if not shared:
        raise InputError(
            f"`{subject.name}` offers only `{offered}`, which `{spec.name}` lacks. "
            "Try other `--rules`."
        )
    return shared if wanted is None else [wanted]
