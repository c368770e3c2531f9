"""From the runs of a check to its findings: each fault once, with its shortest typical game."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.check.diagnose import extent
from yahtzee_oracle.check.diagnose.blame import Blame
from yahtzee_oracle.check.diagnose.fault import Fault
from yahtzee_oracle.check.diagnose.fitting import spread, varied_sample
from yahtzee_oracle.check.diagnose.layers import Layers
from yahtzee_oracle.check.diagnose.leaks import LeakSearch
from yahtzee_oracle.check.diagnose.model import Mismatch
from yahtzee_oracle.check.diagnose.readings import deciding_readings
from yahtzee_oracle.check.diagnose.shrinking import shrink, size, steps_with_other_faults
from yahtzee_oracle.check.run.hidden_totals import finished, with_totals
from yahtzee_oracle.check.run.sending import Evidence
from yahtzee_oracle.check.run.session import Run, Session
from yahtzee_oracle.check.run.turns import entries_in
from yahtzee_oracle.game.oracle import points_of, refusal
from yahtzee_oracle.game.replies import differences
from yahtzee_oracle.game.steps import Dice, Enter, Step, box_of
from yahtzee_oracle.language.tree import Action, Call, Level, Spec, walk
from yahtzee_oracle.reporting.finding import FRESH_START, PROTOCOL_RULES, Citation, Finding
from yahtzee_oracle.reporting.layout import listed
from yahtzee_oracle.targets import TroubleKind

# Other starts may shrink further. They are not worth their time for a tiny case, or a long one.
STARTS_OF_SHRINKING = 3
LONG_GAME = 20
LOSSES_IN_SHRINKING = 16
# A hang has had its full time once. While it is being cut down, this share is enough.
PATIENCE_WITH_A_HANG = 0.15
MOST_AS_IFS = 3
FAILING_KEPT = 24

ONLY_AT_THE_END = "The target shows its total only at the end, so plain turns fill the card."
OTHER_FAULT = "Another of the target's faults affects this game too."
REFUSED_BY_AN_ERROR = (
    "A ValueError counts as refusing the move, and the rules allow this one. If you did not mean "
    "to raise it, the last line above is where your code slipped."
)
LEAKS = (
    "The last step is answered rightly in a fresh process, but not after those before it. Look for "
    "state in a global, a class attribute, a default argument or a cache."
)
NOT_TRIED_AGAIN = "`--budget` left no time to find the cause of this."
UNREPEATABLE = (
    "This did not happen again in a fresh process, even after the same requests. Look for dice or "
    "choices of the target's own, or for replies that depend on timing."
)


class Diagnosis(NamedTuple):
    findings: list[Finding]
    """Those with the simplest games first."""
    wrong_boxes: list[str]
    may_hide_faults: bool
    """Whether mending these findings could well bring others to light."""


def diagnose(session: Session, evidence: Evidence) -> Diagnosis:
    spec, faults = session.machine.spec, list[Fault]()
    by_level: dict[Level, list[Run]] = defaultdict(list)
    for run in evidence.runs:
        by_level[run.case.level].append(run)
    hidden, may_hide_faults = set(), False
    for level in sorted({run.case.level for run in evidence.failures}):
        failing = [run for run in evidence.failures if run.case.level == level]
        layers = Layers(session, by_level[level], failing, faults, max(by_level) > Level.SCORE)
        layers.diagnose()
        may_hide_faults |= layers.may_hide_faults
        hidden |= {level} if layers.hides_total else set()
    same_rule: dict[Hashable, list[Fault]] = defaultdict(list)
    for fault in (fault for fault in faults if fault.mismatches):
        fault.rules = fault.rules or [_rule_of_edit(spec, fault)]
        same_rule[fault.rules[0], fault.symptom].append(fault)
    writer = _Writer(session, by_level, hidden)
    findings, wrong_boxes, unrepeated = [], set[str](), list[Mismatch]()
    for group in same_rule.values():
        if finding := writer.finding(group):
            findings.append(finding)
            wrong_boxes.update(box for fault in group for box in _wrong_boxes(session, fault))
        else:
            unrepeated += [mismatch for fault in group for mismatch in fault.mismatches]
    places = {name: place for place, name in enumerate(spec.rules)}
    findings.sort(
        key=lambda f: (Level[f.levels[0].upper()], len(f.steps), places.get(f.rule.name, -1))
    )
    if unrepeated or not findings:
        findings.insert(0, _leak(session, evidence, unrepeated))
    wrong_boxes.update(box_of(m.step) or "" for m in unrepeated if m.level == Level.SCORE)
    boxes = [box for box in spec.boxes if box in wrong_boxes]
    return Diagnosis(findings, boxes, may_hide_faults or session.is_out_of_time)


def _rule_of_edit(spec: Spec, fault: Fault) -> str:
    """The rule that was edited, unless another name tells the user more."""
    best, sample = fault.explanations[0], varied_sample(fault.mismatches)[:40]
    edited = sample[0].model.edited(best.edit).machine
    guards = {
        (m.guard or refusal(edited, m.before, m.step)) if "ok" in m.wrong else None
        for m in sample
        if m.level < Level.DEVICE
    }
    if len(guards) == 1 and (guard := guards.pop()):
        *outer, last = walk(guard.condition)
        # A guard that only passes on a definition says in its sentence what is forbidden.
        if not outer and isinstance(last, Call) and last.definition.rule.name == best.rule:
            return guard.rule.name
    if best.level == Level.DEVICE and best.rule in spec.definitions.keys() - spec.observed.keys():
        # The same goes for a button, and a definition that only this button uses.
        users = [name for name, action in spec.actions.items() if _names(action, best.rule)]
        if len(users) == 1:
            return users[0]
    if best.variant:
        blame = Blame(sample[0].model)
        suspects = (s.rule for m in sample for s in blame.suspects(m)[:1])
        named = Counter(
            rule for rule in suspects if len(best.edit.rules) > 1 or best.rule in spec.actions
        )
        return named.most_common(1)[0][0] if named else best.rule
    return best.rule


def _names(action: Action, definition: str) -> bool:
    nodes = (node for expr in action.expressions for node in walk(expr))
    return any(isinstance(node, Call) and node.definition.rule.name == definition for node in nodes)


def _wrong_boxes(session: Session, fault: Fault) -> set[str]:
    """The boxes in which this fault shows on an empty card, and not just in the total."""
    if fault.entries or not fault.explanations:
        return {entry.box for entry in fault.entries if fault.rules[0] != "total"}
    rules, edited = session.machine, fault.mismatches[0].model.edited(fault.explanations[0].edit)
    probes = (m.entry for m in fault.mismatches if m.run.has_one_turn)
    return {
        entry.box
        for entry in probes
        if entry
        and points_of(edited.machine, edited.machine.start, entry)
        != points_of(rules, rules.start, entry)
    }


class _Writer:
    def __init__(
        self, session: Session, by_level: dict[Level, list[Run]], hidden: set[Level]
    ) -> None:
        self._session, self._by_level, self._hidden = session, by_level, hidden
        self._machine, self._spec = session.machine, session.machine.spec

    def finding(self, faults: list[Fault]) -> Finding | None:
        """One finding for these faults of one rule. None if a fresh process does not repeat it."""
        lead = min(faults, key=lambda f: (not f.entries, f.mismatches[0].level, -len(f.mismatches)))
        examples = self._typical_entries(lead) if lead.entries else self._shortest(lead)
        for example in examples:
            if run := self._repeated(example):
                break
        else:
            return None
        mismatches = [mismatch for fault in faults for mismatch in fault.mismatches]
        rules = list(dict.fromkeys(rule for fault in faults for rule in fault.rules))
        finding = finding_of(self._citation(rules[0]), run)
        notes = list(lead.notes)
        notes += [f"The same fault shows in {listed(rules[1:])}."] * (len(rules) > 1)
        notes += [ONLY_AT_THE_END] * (len(run.case.script) > example.at + 1)
        notes += [OTHER_FAULT] * bool(steps_with_other_faults(example))
        spoiled = {id(m.run.case): m.level for m in mismatches if m.run.is_of_the_suite}
        # What one edit reproduces is told as that edit, but only if it is the whole story.
        is_whole = all(f.is_exact and f.explanations == lead.explanations for f in faults)
        fitting = lead.explanations if is_whole else []
        as_ifs = {each.as_if.rule: each.as_if for each in reversed(fitting) if each.as_if}
        blamed = [*rules, *as_ifs]
        return replace(
            finding,
            extent=self._extent(lead, example, mismatches, len(spoiled)),
            notes=tuple(dict.fromkeys(notes)),
            readings=deciding_readings(self._spec, blamed, finding.steps, finding.actual),
            also=tuple(rules[1:]),
            levels=tuple(map(str, sorted({mismatch.level for mismatch in mismatches}))),
            cases=max(1, len(spoiled)),
            as_if=tuple(
                sorted(as_ifs.values(), key=[e.as_if for e in fitting].index)[:MOST_AS_IFS]
            ),
            explained_by=next((each.variant for each in fitting if each.variant), None),
            failing=self._failing(lead, example),
        )

    def _citation(self, name: str) -> Citation:
        own = {rule.name: rule for rule in PROTOCOL_RULES}
        return Citation.of(self._spec.rules[name]) if name in self._spec.rules else own[name]

    def _typical_entries(self, fault: Fault) -> list[Mismatch]:
        """The plainest entry of the commonest kind, and after it that of any kind."""
        in_lead = {e: m for e, m in fault.entries.items() if e.box == fault.rules[0]}
        entries = in_lead or fault.entries
        patterns = {dice: extent.pattern(dice) for dice in {entry.dice for entry in entries}}
        counts = Counter(patterns[entry.dice] for entry in entries)

        def plainness(entry: Enter) -> tuple[bool, int, tuple[int, ...]]:
            return (
                list(entry.dice) != sorted(entry.dice),
                self._spec.boxes.index(entry.box),
                entry.dice,
            )

        typical = min(entries, key=lambda e: (-counts[patterns[e.dice]], plainness(e)))
        return [entries[typical], next(iter(entries.values()))]

    def _shortest(self, fault: Fault) -> list[Mismatch]:
        """The smallest game that shrinking finds, and after it the one that it started from."""
        level, session = fault.mismatches[0].level, self._session
        model, limit = fault.mismatches[0].model, session.losses + LOSSES_IN_SHRINKING
        trouble = fault.mismatches[0].trouble
        patience = PATIENCE_WITH_A_HANG if trouble and trouble.kind is TroubleKind.HANG else 1

        def fails(case: Case) -> Mismatch | None:
            run = session.run_one(case, patience=patience) if session.losses < limit else None
            if run and level in self._hidden:
                run = with_totals(session, model.machine, run)
            found = model.mismatch(run) if run else None
            return found if found and _is_wrong(found) and fault.explains(found) else None

        own = [m for m in fault.mismatches if m.level == level]
        starts = sorted(filter(_is_wrong, spread(own)), key=lambda m: m.at)[:200] or own
        starts.sort(key=size)
        if level in self._hidden and not trouble:
            starts = [fails(m.run.case) or m for m in starts[:STARTS_OF_SHRINKING]]
        smallest = starts[0]
        for start in starts[:STARTS_OF_SHRINKING]:
            smallest = min(smallest, shrink(self._machine, start, fails), key=size)
            if not 2 < smallest.at < LONG_GAME:
                break
        return [smallest, starts[0]]

    def _repeated(self, example: Mismatch) -> Run | None:
        """The example as a fresh process plays it, if it goes wrong in the last step again."""
        case, session = example.run.case.until(example.at), self._session
        if session.is_out_of_time:
            return example.run._replace(case=case)
        cases = [case]
        if example.level in self._hidden and "total" in example.wrong and len(example.wrong) == 1:
            # A turn may look wrong only because it takes the place of a plain turn that is wrong.
            cases = [finished(self._machine, each) for each in (case, case.until(example.at - 1))]
        hangs = example.trouble and example.trouble.kind is TroubleKind.HANG
        for case in cases:
            run = session.run_one(case, True, PATIENCE_WITH_A_HANG if hangs else 1)
            if run is None:
                return example.run._replace(case=example.run.case.until(example.at))
            if run.trouble or differences(case.expected[-1], run.replies[-1]):
                return run
        return None

    def _extent(
        self, lead: Fault, example: Mismatch, mismatches: Sequence[Mismatch], spoiled: int
    ) -> str:
        entry = example.entry
        if entry and (lead.entries or example.level == Level.SCORE):
            return self._rolls_spoiled(lead, entry, example.level)
        levels = {mismatch.level for mismatch in mismatches}
        played = sum(len(self._by_level[level]) for level in levels)
        games = [m for m in mismatches if m.level == example.level]
        is_traced = example.level in self._hidden
        return extent.of_games([] if is_traced else spread(games, 600), max(1, spoiled), played)

    def _rolls_spoiled(self, fault: Fault, example: Enter, level: Level) -> str:
        """In the example's own box, and on its own throw."""
        last_throw = len(self._spec.scoring_throws)

        def rolls(entries: Iterable[Enter]) -> set[Dice]:
            own = (entry for entry in entries if entry.box == example.box)
            return {e.dice for e in own if (e.throw or last_throw) == (example.throw or last_throw)}

        wrong = [*fault.entries] or [
            m.entry for m in fault.mismatches if m.level == level and m.entry
        ]
        swept = (run.case for run in self._by_level[level] if run.is_sweep)
        # At the level `score`, most cases can be told to be of another box without reading them.
        swept = (case for case in swept if box_of(case.script[0]) in (None, example.box))
        tried = (entry for case in swept for _, entry in entries_in(case, self._spec, True))
        where = [f"in {example.box}"] * any(entry.box != example.box for entry in wrong)
        where += [f"on throw {example.throw}"] * (example.throw not in (None, last_throw))
        count = extent.of_rolls(self._machine, example.box, rolls(wrong), rolls(tried))
        return " ".join(["Wrong", *where, count])

    def _failing(self, fault: Fault, example: Mismatch) -> list[list[Step]]:
        own = fault.entries.values() if fault.entries else fault.mismatches
        others = [m for m in own if m.level == example.level]
        shown = [example, *spread(others, FAILING_KEPT)]
        return [mismatch.run.case.script[: mismatch.at + 1] for mismatch in shown]


def _is_wrong(mismatch: Mismatch) -> bool:
    """Two faults can cancel out, and then the step shows neither."""
    actual = mismatch.actual
    return actual is None or bool(differences(mismatch.run.case.expected[mismatch.at], actual))


def finding_of(rule: Citation, run: Run) -> Finding:
    """The last step of the run, or its trouble. Only what the target shows is given as expected."""
    last = min(len(run.case.script) - 1, len(run.replies))
    steps, expected = run.case.until(last).steps, run.case.expected[last].as_json()
    if run.trouble and last == len(run.replies):
        trouble = run.trouble
        actual = {"error": trouble.cause, "kind": str(trouble.kind), "detail": trouble.detail}
        return Finding(rule, steps, expected, actual, trouble=trouble.explain())
    actual = run.replies[last].as_json()
    traceback, _ = actual.pop("traceback", ""), actual.pop("place", "")
    if expected.get("ok") == actual.get("ok"):
        return Finding(rule, steps, {k: v for k, v in expected.items() if k in actual}, actual)
    if not expected["ok"]:
        return Finding(rule, steps, {"ok": False}, actual)
    raised = f"It raised ValueError.\n{_indented(traceback)}\n{REFUSED_BY_AN_ERROR}"
    return Finding(rule, steps, expected, actual, trouble=raised if traceback else "")


def _indented(text: str) -> str:
    return "\n".join(f"    {line}" for line in text.splitlines())


def _leak(session: Session, evidence: Evidence, mismatches: Sequence[Mismatch]) -> Finding:
    spoiled = {id(mismatch.run.case) for mismatch in mismatches}
    failures = [run for run in evidence.failures if id(run.case) in spoiled] or evidence.failures
    first = failures[0]
    case = first.case.until(first.first_wrong() or 0)
    sent = next(number for number, run in enumerate(evidence.runs) if run is first)
    search = LeakSearch(session)
    search.search(case, [run.case for run in evidence.runs[:sent]])
    if search.run:
        finding = finding_of(FRESH_START, search.run._replace(case=search.cases[-1]))
        script = [step for each in search.cases for step in each.script]
        finding = replace(
            finding, steps=search.cases[0]._replace(script=script).steps, notes=(LEAKS,)
        )
    else:
        note = NOT_TRIED_AGAIN if session.is_out_of_time else UNREPEATABLE
        finding = replace(finding_of(FRESH_START, first._replace(case=case)), notes=(note,))
    levels = tuple(map(str, sorted({run.case.level for run in failures})))
    return replace(finding, levels=levels, cases=len(failures))
