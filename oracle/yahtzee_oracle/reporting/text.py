"""Verdicts and findings, for people."""

from collections.abc import Sequence
from textwrap import indent

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.steps import NEW, RESET, Step
from yahtzee_oracle.reporting.finding import Finding
from yahtzee_oracle.reporting.layout import WIDTH, counted, listed, table, wrapped
from yahtzee_oracle.reporting.narration import facts, narrate
from yahtzee_oracle.reporting.printable import one_line, printable
from yahtzee_oracle.reporting.report import Report

_INDENT = "    "


def report_blocks(report: Report) -> list[str]:
    """The verdict, and then each finding. Join them with empty lines."""
    blocks = [headline(report)]
    for number, finding in enumerate(report.findings, 1):
        label = f"{number}. " if finding.sheet_line is None else f"Line {finding.sheet_line}: "
        text = finding_text(finding, report.machine)
        blocks.append(label + indent(text, " " * len(f"{number}. ")).lstrip())
    return blocks


def headline(report: Report) -> str:
    target, rules = one_line(_subject(report)), one_line(report.machine.spec.name)
    if report.error:
        return f"{target} could not be checked.\n{indent(printable(report.error), '   ')}"
    if report.findings:
        count = counted(len(report.findings), "finding")
        return "\n".join([*_follows(report), f"{target} does not conform to {rules}: {count}."])
    if report.undecided:
        verdict = f"{target} is undecided under {rules}: no fault was found, but that is no pass."
    elif report.accepted:
        verdict = f"{target} conforms to {rules}, but for what you have accepted."
    else:
        verdict = f"{target} conforms to {rules}."
    # On the same line, so that nobody takes the verdict for more than it is.
    return printable("\n".join([f"{verdict} {not_checked(report)}".strip(), *report.undecided]))


def not_checked(report: Report) -> str:
    return f"Not checked: {'; '.join(report.not_checked)}." if report.not_checked else ""


def _subject(report: Report) -> str:
    """A sentence that starts with a dot reads as the end of another."""
    return {".": "This folder", "..": "The folder above"}.get(report.target, report.target)


def _follows(report: Report) -> list[str]:
    if not report.matches:
        return []
    first, *others = report.matches
    follows = (
        f"{_subject(report)} follows {first}, not {report.machine.spec.name}. "
        f"If that is meant, check it with `--rules {first}`."
    )
    also = [wrapped(f"In what was checked, it also follows {listed(others)}.")] if others else []
    return [one_line(follows), *also]


def finding_text(finding: Finding, machine: Machine) -> str:
    rule = finding.rule
    blocks = [f"{rule.name} ({rule.where})\n{_paragraph(rule.sentence)}"]
    if finding.steps:
        blocks.append(indent("\n".join(_games(machine, finding.steps)), _INDENT))
    expected, actual = outcomes(finding)
    if expected:
        blocks.append(f"{_INDENT}expected: {expected}\n{_INDENT}actual:   {actual}")
    blocks.append(finding.trouble)
    blocks.append("\n".join(map(_paragraph, _remarks(finding))))
    if finding.lines:
        rows = [[f"{line.file}:{line.line}", line.text.strip()] for line in finding.lines]
        blocks.append("\n".join(["Look at:", *(_INDENT + row for row in table(rows))]))
    return printable("\n\n".join(filter(None, blocks)))


def outcomes(finding: Finding) -> tuple[str, str]:
    """What the rules say and what the target does, as far as they differ."""
    expected, actual = finding.expected, finding.actual
    keys = [key for key in expected if actual.get(key, expected[key]) != expected[key]]
    if "ok" in keys:
        reason = f" ({one_line(actual['reason'])})" if "reason" in actual else ""
        return facts({"ok": expected["ok"]}), facts({"ok": actual["ok"]}) + reason
    return facts({k: expected[k] for k in keys}), facts({k: actual[k] for k in keys})


def _remarks(finding: Finding) -> list[str]:
    remarks = [finding.extent, *finding.notes]
    if finding.as_if and not finding.explained_by:
        changes = (f"{each.change} ({each.rule}, {each.where})" for each in finding.as_if)
        remarks.append(f"It behaves as if {', or as if '.join(changes)}.")
    remarks += [f"Our reading of the manual decides this case: {r}" for r in finding.readings]
    if variant := finding.explained_by:
        remarks.append(f"This matches the {variant.kind} `{variant.name}`: {variant.sentence}")
    return list(filter(None, remarks))


def _paragraph(text: str) -> str:
    return wrapped(text, WIDTH - len(_INDENT))


def _games(machine: Machine, steps: Sequence[Step]) -> list[str]:
    """Steps that may run over several games, of which only the last two are shown."""
    starts = [at for at, step in enumerate(steps) if step in (NEW, RESET)]
    if not starts:
        return narrate(machine, steps)
    *earlier, last = starts
    before, after = steps[earlier[-1] + 1 if earlier else 0 : last], steps[last + 1 :]
    return [
        *([f"(after {len(earlier):,} more, which `--json` lists)"] if earlier else []),
        *(narrate(machine, before) if before else []),
        "(a new game)" if steps[last] == NEW else "(new batteries)",
        *(narrate(machine, after) if after else []),
    ]
