"""From all the mismatches of a check to one finding for each cause."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from yahtzee_oracle.conformance.blame import TrackRecord
from yahtzee_oracle.conformance.cases import Case
from yahtzee_oracle.conformance.causes import SIDE_EFFECT, Cause, Detective
from yahtzee_oracle.conformance.comparing import Mismatch
from yahtzee_oracle.conformance.examiner import Examiner
from yahtzee_oracle.conformance.findings import Citation, Finding
from yahtzee_oracle.conformance.leaks import leak_finding
from yahtzee_oracle.conformance.shrinking import shrink, size
from yahtzee_oracle.conformance.tracing import traced
from yahtzee_oracle.conformance.twists import Rank
from yahtzee_oracle.conformance.variants import Variant, house_rules, shipped_rule_sets
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.messages import Reply
from yahtzee_oracle.protocol.narration import describe
from yahtzee_oracle.targets import TroubleKind

# Other starts may end shorter, but are not worth their time once a case is tiny, or if it is long.
STARTS_OF_SHRINKING = 3
LONG_GAME = 20
LOSSES_IN_SHRINKING = 16
# A hang has had its full time once. While it is being cut down, this share is enough.
PATIENCE_IN_SHRINKING = 0.15
COMPARED_WITH_A_VARIANT = 150

CHANGES_SOMETHING = "The move is rightly refused, but it must also change nothing, and it does."
ONLY_AT_THE_END = (
    "The target shows its total only at the end, so dull turns fill the card, and the count of "
    "cases is an estimate."
)


@dataclass
class Evidence:
    history: list[Case]
    """Every case, in the order of sending."""
    failures: list[list[Mismatch]]
    """The mismatches of each case that has any."""
    passes: list[tuple[Case, Sequence[Reply]]]
    """Some cases that went well, with the replies."""
    record: TrackRecord


class _Draft(NamedTuple):
    finding: Finding
    witness: Mismatch
    mismatches: list[Mismatch]
    alone: list[Mismatch]
    """Those in which no other cause has had a hand."""


def diagnose(examiner: Examiner, evidence: Evidence) -> list[Finding]:
    """The findings, those with the simplest games first."""
    timeout = examiner.subject.timeout
    detective = Detective(examiner, evidence.record)
    drafts, unrepeated = [], []
    causes = detective.causes(traced(examiner, evidence.failures))
    for cause in causes:
        draft = _draft(examiner, detective, cause)
        examiner.subject.timeout = timeout
        drafts += [draft] if draft else []
        unrepeated += [] if draft else cause.mismatches
    drafts.sort(key=lambda d: (d.witness.case.level, size(d.witness), _place(examiner, d)))
    drafts = _joined(drafts, _share_a_rule)
    drafts = _joined(drafts, partial(_are_kin, examiner))
    drafts = _joined(_explained(examiner, evidence, drafts), _share_a_house_rule)
    findings = [_counted(draft.finding, draft.mismatches) for draft in drafts]
    if unrepeated or not findings:
        findings.insert(0, _unrepeated(examiner, evidence, unrepeated))
    return findings


def _draft(examiner: Examiner, detective: Detective, cause: Cause) -> _Draft | None:
    """The cause's shortest game, if a fresh process repeats it."""
    is_box = cause.name in examiner.machine.spec.boxes

    def is_pure(mismatch: Mismatch) -> bool:
        return is_box or not detective.blame.has_box_error(mismatch)

    pure = [each for each in cause.studied if is_pure(each.mismatch)]
    studied = [each.mismatch for each in pure or cause.studied]
    studied.sort(key=lambda m: (bool(m.earlier), m.case.level, size(m)))
    first, limit = studied[0], examiner.losses + LOSSES_IN_SHRINKING
    hangs = first.trouble and first.trouble.kind is TroubleKind.HANG
    examiner.subject.timeout *= PATIENCE_IN_SHRINKING if hangs else 1

    def fails(case: Case) -> Mismatch | None:
        [found] = examiner.mismatches([case]) if examiner.losses < limit else [[]]
        found = [m for m in found if not pure or is_pure(m)]
        return next(
            (m for m in found if cause.name in (s.rule for s in detective.suspects(m))), None
        )

    starts = [m for m in studied[:STARTS_OF_SHRINKING] if m.case.level == first.case.level]
    smallest = first
    for start in starts:
        smallest = min(smallest, shrink(examiner.machine, start, fails), key=size)
        if not 2 < smallest.index < LONG_GAME:
            break
    for witness in dict.fromkeys([smallest, first]):
        if shown := _repeated(examiner, witness):
            # Cut down with less patience, its message would name the wrong time.
            shown = replace(shown, trouble=first.trouble) if hangs else shown
            finding = _finding(examiner, detective, cause, witness, shown)
            exact = [each for each in pure if each.suspects[0].rank < Rank.IN_PLAY] or pure
            alone = [m for each in exact for m in each.alike if not m.earlier]
            return _Draft(finding, witness, cause.mismatches, alone)
    return None


def _repeated(examiner: Examiner, witness: Mismatch) -> Mismatch | None:
    """The mismatch as a fresh process shows it, in the last step of a case."""
    cases = [witness.case.until(witness.index)]
    if witness.case.level in examiner.hides_total and witness.wrong == ("total",):
        # If the step does no harm, then it spares a dull turn that does.
        cases = [examiner.finished(witness.case.until(witness.index - n)) for n in (0, 1)]
    for case in cases:
        found = examiner.as_seen(case, fresh=True)
        if found and (found[-1].index == len(case.script) - 1 or found[-1].trouble):
            return found[-1]
    return None


def _finding(
    examiner: Examiner, detective: Detective, cause: Cause, witness: Mismatch, shown: Mismatch
) -> Finding:
    rules, name, notes = examiner.machine.spec.rules, cause.name, []
    also: tuple[str, ...] = ()
    if name == SIDE_EFFECT.rule:
        is_at_once = witness.case.level < Level.DEVICE and "ok" not in witness.wrong
        refusals = witness.case.until(witness.index - (not is_at_once)).refusals
        name = list(refusals.values())[-1]
        notes.append(CHANGES_SOMETHING)
    elif witness.trouble:
        name = detective.blame.suspects(witness)[0].rule
        boxes = {mismatch.request.get("box") for mismatch in cause.mismatches}
        if witness.actual:
            name = "total"
        elif len(boxes) == 1 and name in examiner.machine.spec.actions:
            name = boxes.pop() or name
        elif witness.case.level == Level.SCORE and len(boxes) > 1:
            also = tuple(box for box in examiner.machine.spec.boxes if box in boxes - {name})
            notes.append(f"The same happens in {', '.join(also)}.")
    if shown.index > witness.index:
        notes.append(ONLY_AT_THE_END)
    if witness.earlier:
        notes.append("An earlier step of this game goes wrong too, for another finding's cause.")
    return Finding.of(Citation.of(rules[name]), shown, notes=tuple(notes), also=also)


def _unrepeated(examiner: Examiner, evidence: Evidence, mismatches: list[Mismatch]) -> Finding:
    spoiled = {id(mismatch.case) for mismatch in mismatches}
    firsts = [found[0] for found in evidence.failures]
    firsts = [m for m in firsts if id(m.case) in spoiled] or firsts
    first = firsts[0]
    if not mismatches and (found := examiner.as_seen(first.case, fresh=True)):
        # It is wrong in every game alike, so no step can be blamed.
        return _counted(
            Finding.of(Citation.of(examiner.machine.spec.rules["total"]), found[0]), firsts
        )
    sent = next(at for at, case in enumerate(evidence.history) if case is first.case)
    return _counted(leak_finding(examiner, first, evidence.history[:sent]), firsts)


def _counted(finding: Finding, mismatches: Collection[Mismatch]) -> Finding:
    levels = tuple(map(str, sorted({mismatch.case.level for mismatch in mismatches})))
    return replace(
        finding, levels=levels, cases=sum({id(m.case): m.stands_for for m in mismatches}.values())
    )


def _place(examiner: Examiner, draft: _Draft) -> int:
    return list(examiner.machine.spec.rules).index(draft.finding.rule.name)


def _joined(
    drafts: list[_Draft], belong_together: Callable[[_Draft, _Draft], bool]
) -> list[_Draft]:
    """Each draft that shares the cause of an earlier one becomes a note on that one."""
    kept: list[_Draft] = []
    for draft in drafts:
        at = next((at for at, lead in enumerate(kept) if belong_together(lead, draft)), None)
        if at is None:
            kept.append(draft)
            continue
        lead, other = kept[at], draft.finding
        step = describe(draft.witness.request)
        note = "Likewise {} ({}): expected {}, actual {}.".format(
            other.rule.name, step, *other.outcomes()
        )
        notes = (*lead.finding.notes, note, *(n for n in other.notes if n.startswith("Likewise")))
        finding = replace(lead.finding, also=(*lead.finding.also, *other.rules), notes=notes)
        finding = lead.finding if other.rule == lead.finding.rule else finding
        kept[at] = lead._replace(finding=finding, mismatches=lead.mismatches + draft.mismatches)
    return kept


def _are_kin(examiner: Examiner, a: _Draft, b: _Draft) -> bool:
    """Two boxes that are written alike and go wrong alike, or give the same wrong points."""
    spec = examiner.machine.spec
    names = a.finding.rule.name, b.finding.rule.name
    if not set(names) <= set(spec.boxes) or a.finding.trouble or b.finding.trouble:
        return False
    ours, theirs = (_wrong_points(draft, name) for draft, name in zip((a, b), names, strict=True))
    wordings = {re.sub(r"\d+( \* )?", "", spec.definitions[n].body.place.text) for n in names}
    if len(wordings) == 1 and _slips(ours.values()) == _slips(theirs.values()):
        return True
    shared = ours.keys() & theirs.keys()
    is_most = 2 * len(shared) > min(len(ours), len(theirs))
    return is_most and all(ours[dice] == theirs[dice] and sum(ours[dice]) for dice in shared)


def _wrong_points(draft: _Draft, box: str) -> dict[tuple[int, ...], tuple[int, int]]:
    """The right points and the error, for each roll that the box gets wrong."""
    found: dict[tuple[int, ...], tuple[int, int]] = {}
    for m in draft.mismatches:
        before = m.case.expected[m.index - 1]
        dice = tuple(sorted(m.request.get("dice") or before.get("dice") or ()))
        key = next((k for k in ("points", "roll_value", "total") if k in m.wrong), None)
        if key and (m.request.get("box") or m.expected.get("arrow")) == box:
            right = m.expected[key] - (before[key] if key == "total" else 0)
            found.setdefault(dice, (right, m.error(key)))
    return found


def _slips(errors: Iterable[tuple[int, int]]) -> set[tuple[bool, bool]]:
    """Which of these happen: points for a miss, none for a hit, or the wrong number."""
    return {(right == 0, right + error == 0) for right, error in errors}


def _explained(examiner: Examiner, evidence: Evidence, drafts: list[_Draft]) -> list[_Draft]:
    """Each with the variant, among those that explain it, that explains most."""
    options = [_explanations(examiner, evidence, draft) for draft in drafts]
    counts = Counter(chain.from_iterable(options))
    best = (max(found, key=counts.__getitem__, default=None) for found in options)
    return [
        draft._replace(finding=replace(draft.finding, explained_by=variant))
        for draft, variant in zip(drafts, best, strict=True)
    ]


def _explanations(examiner: Examiner, evidence: Evidence, draft: _Draft) -> list[Citation]:
    """The variants that give the target's replies, both where it fails thus and where not."""
    if draft.finding.trouble:
        return []
    spec = examiner.machine.spec
    spoiled = [_as_shown(examiner, m) for m in (draft.witness, *_spread(draft.alone))]

    def explains(variant: Variant) -> bool:
        # A house rule may leave the bonuses unpaid, whether or not the target counts them.
        trials = (*spoiled, *evidence.passes)
        return all(variant.gives(case, replies, "bonuses") for case, replies in trials)

    rivals = (v for v in shipped_rule_sets() if spec.sources[-1].text in _texts(v)[:-1])
    return [variant.citation for variant in (*house_rules(spec), *rivals) if explains(variant)]


def _as_shown(examiner: Examiner, mismatch: Mismatch) -> tuple[Case, Sequence[Reply]]:
    """The game up to the mismatch, or on to the end if only there does the total show."""
    case = mismatch.case.until(mismatch.index)
    if case.level not in examiner.hides_total or mismatch.wrong != ("total",):
        return case, mismatch.replies
    case = examiner.finished(case)
    total = case.expected[-1]["total"] + mismatch.actual["total"] - mismatch.expected["total"]
    return case, [*[{}] * (len(case.script) - 1), {"total": total}]


def _texts(variant: Variant) -> list[str]:
    return [source.text for source in variant.machine.spec.sources]


def _spread(mismatches: Sequence[Mismatch]) -> Sequence[Mismatch]:
    return mismatches[:: len(mismatches) // COMPARED_WITH_A_VARIANT + 1]


def _share_a_rule(a: _Draft, b: _Draft) -> bool:
    return a.finding.rule == b.finding.rule and not a.finding.trouble and not b.finding.trouble


def _share_a_house_rule(a: _Draft, b: _Draft) -> bool:
    return a.finding.explained_by is not None and a.finding.explained_by == b.finding.explained_by
