"""Many targets side by side: as a table, as a spreadsheet, and as a file for each."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from yahtzee_oracle.check.report import CheckReport
from yahtzee_oracle.files import write_whole
from yahtzee_oracle.reporting.layout import WIDTH, table
from yahtzee_oracle.reporting.printable import one_line

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
_STARTS_A_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_LONGEST_NAME = 50


def summary_table(reports: Sequence[CheckReport]) -> str:
    """A column for each broken rule if they fit, and otherwise a list of each target's."""
    names = ["target", "verdict", "rules", "levels"]
    if len({report.machine.spec.name for report in reports if not report.error}) < 2:
        names.remove("rules")
    facts = list(map(_facts, reports))
    rules = _broken_rules(reports)
    rows = [
        [*(known[name] for name in names), *map(report.outcome_of, rules)]
        for report, known in zip(reports, facts, strict=True)
    ]
    lines = table([[*names, *rules], *([cell or "-" for cell in row] for row in rows)])
    if max(map(len, lines)) > WIDTH:
        names.append("findings")
        lines = table([names, *([known[name] or "-" for name in names] for known in facts)])
    return "\n".join(lines)


def as_csv(reports: Sequence[CheckReport]) -> bytes:
    rules, text = _broken_rules(reports), io.StringIO()
    rows = [[*_facts(reports[0]), *rules]]
    for report in reports:
        outcomes = (report.outcome_of(rule).replace("-", "") for rule in rules)
        rows.append([*_facts(report).values(), *outcomes])
    csv.writer(text).writerows([_STARTS_A_FORMULA.sub("'", cell) for cell in row] for row in rows)
    # Without the byte order mark, Excel takes it for another encoding.
    return text.getvalue().encode("utf-8-sig")


def write_reports(reports: Sequence[CheckReport], folder: Path) -> None:
    """A text file for each, named after the target."""
    taken: Counter[str] = Counter()
    for report in reports:
        name = re.sub(r"[^\w.-]+", "_", report.target)[-_LONGEST_NAME:].strip("._-") or "target"
        # Some systems take `Ann` and `ann` for one file.
        taken[name.casefold()] += 1
        number = f"~{taken[name.casefold()]}" if taken[name.casefold()] > 1 else ""
        write_whole(folder / f"{name}{number}.txt", f"{report.as_text()}\n".encode())


def _facts(report: CheckReport) -> dict[str, str]:
    facts = {
        "target": report.target,
        "verdict": "not checked" if report.error else str(report.verdict),
        "rules": "" if report.error else report.machine.spec.name,
        "levels": " ".join(report.levels),
        "findings": " ".join(dict.fromkeys(finding.rule.name for finding in report.findings)),
        "wrong_boxes": " ".join(report.wrong_boxes),
        "not_checked": "; ".join(report.not_checked),
        "error": report.error,
    }
    return {name: one_line(text) for name, text in facts.items()}


def _broken_rules(reports: Sequence[CheckReport]) -> list[str]:
    """In the order of the rule sets."""
    broken = {rule for r in reports for f in (*r.findings, *r.accepted) for rule in f.rules}
    return [rule for rule in dict.fromkeys(n for r in reports for n in r.rules) if rule in broken]
