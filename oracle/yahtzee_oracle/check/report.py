"""What a check adds to a report: what was sent, and which rules that covers."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from yahtzee_oracle.check.cases.coverage import Coverage
from yahtzee_oracle.check.cases.suite import EXHAUSTIVE
from yahtzee_oracle.check.run.sending import Tally
from yahtzee_oracle.protocol.requests import DICE_LEVEL
from yahtzee_oracle.reporting.finding import FAIR_DICE, FRESH_START
from yahtzee_oracle.reporting.junit import Outcome, TestCase, junit
from yahtzee_oracle.reporting.layout import counted, table, wrapped
from yahtzee_oracle.reporting.printable import one_line, printable
from yahtzee_oracle.reporting.report import Report, Verdict
from yahtzee_oracle.reporting.text import finding_text, not_checked, report_blocks


@dataclass
class CheckReport(Report):
    levels: list[str] = field(default_factory=list)
    wrong_boxes: list[str] = field(default_factory=list)
    """Those that go wrong or crash for some roll on an empty card."""
    no_longer_found: list[str] = field(default_factory=list)
    """Accepted rules that have no finding."""
    tallies: list[Tally] = field(default_factory=list)
    dice_tally: Tally | None = None
    coverage: Coverage | None = None
    covered: list[str] = field(default_factory=list)
    """The rules that some case exercised."""
    binding: Mapping[str, str] = field(default_factory=dict)
    """For a program that was bound automatically, the call for each box."""
    notices: list[str] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return all(tally.is_whole for _, tally in self.sent)

    @property
    def sent(self) -> list[tuple[str, Tally]]:
        """Each tally, with the name of its level."""
        of_dice = [(DICE_LEVEL, self.dice_tally)] if self.dice_tally else []
        return [*((str(tally.level), tally) for tally in self.tallies), *of_dice]

    @property
    def rules(self) -> list[str]:
        """The rules covered, and any other that a finding names."""
        own = [FRESH_START.name] * bool(self.tallies) + [FAIR_DICE.name] * bool(self.dice_tally)
        blamed = (name for finding in (*self.findings, *self.accepted) for name in finding.rules)
        return list(dict.fromkeys([*self.covered, *own, *blamed]))

    def outcome_of(self, rule: str) -> str:
        """A cell of the table of targets by rule."""
        if any(rule in finding.rules for finding in self.findings):
            return "FAILS"
        if any(rule in finding.rules for finding in self.accepted):
            return "accepted"
        return "ok" if rule in self.rules and self.is_whole else "-"

    def as_json(self) -> dict[str, Any]:
        goals = self.coverage and self.coverage._asdict()
        return super().as_json() | {
            "levels": self.levels,
            "wrong_boxes": self.wrong_boxes,
            "no_longer_found": self.no_longer_found,
            "checked": [
                {"level": level, "method": tally.method, "what": tally.what}
                | {"cases": tally.cases, "whole": tally.is_whole}
                for level, tally in self.sent
            ],
            "goals": goals and {name: goals[name] for name in goals if name != "missed"},
            "covered": self.rules,
            "notices": self.notices,
            **({"binding": dict(self.binding)} if self.binding else {}),
        }

    def verdict_blocks(self) -> list[str]:
        notices = [f"Accepted: {f.rule.name} ({counted(f.cases, 'case')})." for f in self.accepted]
        notices += [
            f"{name} no longer has a finding: drop `--accept {name}`."
            for name in self.no_longer_found
        ]
        # Without findings, the verdict's own lines have said these.
        notices += [*self.notices, *(self.undecided if self.findings else ())]
        said = printable("\n".join(map(wrapped, notices)))
        is_undecided = self.verdict is Verdict.UNDECIDED and not self.error
        return [*report_blocks(self._in_lines() if is_undecided else self), *filter(None, [said])]

    def _in_lines(self) -> Report:
        """An undecided verdict claims nothing, so what it leaves out can follow on other lines."""
        reasons = " ".join(self.undecided)
        rest = replace(self, not_checked=[each for each in self.not_checked if each not in reasons])
        lines = filter(None, [*self.undecided, not_checked(rest)])
        return replace(self, not_checked=[], undecided=list(map(wrapped, lines)))

    def as_text(self) -> str:
        blocks = self.verdict_blocks()
        if self.error or not self.levels:
            return "\n\n".join(blocks)
        return "\n\n".join([*blocks, "\n".join(self._what_was_checked())])

    def _what_was_checked(self) -> Iterator[str]:
        rows = []
        for level, sent in groupby(self.sent, lambda each: each[0]):
            tallies = sorted((tally for _, tally in sent), key=lambda t: t.method != EXHAUSTIVE)
            for line, (method, same) in enumerate(groupby(tallies, lambda tally: tally.method)):
                rows.append(["" if line else level, method, ", ".join(map(_amount, same))])
        yield from ["Checked:", *(f"  {row}" for row in table(rows))]
        if self.coverage:
            reached, undecided = self.coverage.reached, self.coverage.undecided
            branches = f"all {reached:,} reachable branches of the card's rules"
            if undecided:
                branches = f"{reached:,} branches of the card's rules, with {undecided} undecided"
            yield f"Rule coverage: {branches}."
        if self.findings and self.not_checked:
            yield printable(wrapped(not_checked(self)))


def _amount(tally: Tally) -> str:
    amount = tally.what if tally.method == EXHAUSTIVE else f"{tally.cases:,} {tally.what}"
    if tally.is_whole:
        return amount
    return f"{amount} (cut short{f' after {tally.cases:,}' * (tally.method == EXHAUSTIVE)})"


def call_lines(calls: Mapping[str, str]) -> Iterator[str]:
    """Each box with its call. Statements that several calls start with are shown once."""
    steps = {box: tuple(map(ast.unparse, ast.parse(call).body)) for box, call in calls.items()}
    starts = Counter(each[:end] for each in steps.values() for end in range(len(each)))
    rows: dict[tuple[str, ...], list[list[str]]] = {(): []}
    for box, each in steps.items():
        end = max(end for end in range(len(each)) if not end or starts[each[:end]] > 2)
        rows.setdefault(each[:end], []).append([box, one_line("; ".join(each[end:]))])
    yield from table(rows.pop(()))
    for setup, boxes in rows.items():
        yield from ["First:", *(f"  {one_line(step)}" for step in setup)]
        yield from ["and then, for each box:", *(f"  {row}" for row in table(boxes))]


def as_json(reports: Sequence[CheckReport]) -> dict[str, Any]:
    each = [report.as_json() for report in reports]
    if len(each) == 1:
        return each[0]
    verdicts = {report.verdict for report in reports}
    worst = (Verdict.FAILS, Verdict.UNDECIDED, Verdict.CONFORMS)
    return {
        "verdict": str(min(verdicts, key=worst.index)),
        "findings": [{"target": one["target"], **f} for one in each for f in one["findings"]],
        "matches": [],
        "wrong_boxes": list(dict.fromkeys(box for one in each for box in one["wrong_boxes"])),
        "targets": each,
    }


def as_junit(reports: Sequence[CheckReport]) -> bytes:
    """A test suite for each target, and in it a test case for each rule."""
    return junit([(report.target, test_cases(report)) for report in reports])


def test_cases(report: CheckReport) -> list[TestCase]:
    if report.error:
        return could_not_run(report.error)
    cases = []
    for rule in report.rules:
        outcome = report.outcome_of(rule)
        if found := [finding for finding in report.findings if rule in finding.rules]:
            text = "\n\n".join(finding_text(finding, report.machine) for finding in found)
            cases.append(TestCase(rule, Outcome.FAILURE, found[0].rule.sentence, text))
        elif outcome == "ok":
            cases.append(TestCase(rule))
        else:
            cases.append(
                TestCase(rule, Outcome.SKIPPED, "cut short" if outcome == "-" else outcome)
            )
    if report.verdict is Verdict.UNDECIDED:
        cases.append(TestCase("verdict", Outcome.ERROR, "undecided", "\n".join(report.undecided)))
    return cases


def could_not_run(error: str) -> list[TestCase]:
    return [TestCase("hello", Outcome.ERROR, "could not be checked", error)]
