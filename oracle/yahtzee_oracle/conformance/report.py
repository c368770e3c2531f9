"""The results of a check, for people and for programs."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import fill, indent
from typing import Any
from xml.etree import ElementTree

from yahtzee_oracle.conformance.checker import Result, Tally
from yahtzee_oracle.conformance.suite import EXHAUSTIVE
from yahtzee_oracle.protocol.narration import WIDTH, counted, table


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    each = [_one_as_json(result) for result in results]
    if len(each) == 1:
        return each[0]
    return {
        "verdict": "conforms" if all(result.conforms for result in results) else "fails",
        "findings": [{"target": one["target"], **f} for one in each for f in one["findings"]],
        "matches": [],
        "targets": each,
    }


def _one_as_json(result: Result) -> dict[str, Any]:
    return {
        "verdict": "conforms" if result.conforms else "fails",
        "target": result.target,
        "rules": result.machine.spec.name,
        "levels": list(map(str, result.levels)),
        "matches": result.matches,
        "findings": [finding.as_json() for finding in result.findings],
        "accepted": [finding.as_json() for finding in result.accepted],
        "no_longer_found": result.no_longer_found,
        "error": result.error or None,
        "checked": [
            {"level": str(t.level), "method": t.method, "what": t.what, "cases": t.cases}
            | {"whole": t.is_whole}
            for t in result.tallies
        ],
        "goals": result.aimed and {k: v for k, v in result.aimed.items() if k != "games"},
        "covered": result.rules,
    }


def as_text(results: Sequence[Result]) -> str:
    if len(results) == 1:
        return "\n\n".join([*_verdict(results[0]), _coverage(results[0])])
    sections = [block for result in results for block in _verdict(result)]
    return "\n\n".join([*sections, _by_rule(results)])


def _verdict(result: Result) -> list[str]:
    rules, count = result.machine.spec.name, len(result.findings)
    if result.error:
        return [f"{result.target} could not be checked.\n{indent(result.error, '   ')}"]
    blocks = [f"{result.target} conforms to {rules}."]
    if count:
        blocks = [f"{result.target} does not conform to {rules}: {counted(count, 'finding')}."]
    elif result.accepted:
        blocks = [f"{result.target} conforms to {rules}, but for what you have accepted."]
    if result.matches:
        blocks = [f"{_follows(result)}\n{blocks[0]}"]
    for number, finding in enumerate(result.findings, 1):
        label = f"{number}. "
        blocks.append(label + indent(finding.as_text(result.machine), " " * len(label)).lstrip())
    notices = [f"Accepted: {f.rule.name} ({counted(f.cases, 'case')})." for f in result.accepted]
    notices += [
        f"{name} no longer has a finding: drop `--accept {name}`."
        for name in result.no_longer_found
    ]
    if not result.is_whole:
        notices.append("The target's trouble cut the check short. Mend that, and check again.")
    return blocks + ["\n".join(notices)] * bool(notices)


def _follows(result: Result) -> str:
    first, *others = result.matches
    text = f"{result.target} follows {first}, not {result.machine.spec.name}."
    text += f" If that is meant, check it with `--rules {first}`."
    if others:
        also = f"At the levels checked, it also follows: {', '.join(others)}."
        text += "\n" + fill(also, WIDTH, break_on_hyphens=False)
    return text


def _coverage(result: Result) -> str:
    rows = []
    for level, tallies in groupby(result.tallies, lambda tally: tally.level):
        for line, (method, same) in enumerate(groupby(tallies, lambda tally: tally.method)):
            rows.append(["" if line else str(level), method, ", ".join(map(_extent, same))])
    lines = ["Checked:", *(f"  {row}" for row in table(rows))]
    if aimed := result.aimed:
        rest = f", and no game can reach the other {aimed['unreachable']}" * bool(
            aimed["unreachable"]
        )
        if aimed["undecided"]:
            rest = f"; {aimed['unreachable']} are out of reach, {aimed['undecided']} undecided"
        sides = f"{aimed['reached']} sides of the rules' conditions and boundaries"
        lines.append(fill(f"The aimed games reach {sides}{rest}.", WIDTH))
    if result.is_whole:
        lines.append(f"{len(result.rules)} rules are covered; `--json` lists them.")
    return "\n".join(lines)


def _extent(tally: Tally) -> str:
    extent = tally.what if tally.method == EXHAUSTIVE else f"{tally.cases:,} {tally.what}"
    return extent if tally.is_whole else f"{extent} (cut short)"


def _by_rule(results: Sequence[Result]) -> str:
    blamed = {rule for r in results for f in (*r.findings, *r.accepted) for rule in f.rules}
    rules = [rule for rule in dict.fromkeys(n for r in results for n in r.rules) if rule in blamed]
    rows = [["target", "verdict", *rules]]
    for result in results:
        verdict = "not checked" if result.error else "conforms" if result.conforms else "fails"
        rows.append([result.target, verdict, *(_cell(result, rule) for rule in rules)])
    return "\n".join(table(rows))


def _cell(result: Result, rule: str) -> str:
    if any(rule in finding.rules for finding in result.findings):
        return "FAILS"
    if any(rule in finding.rules for finding in result.accepted):
        return "accepted"
    return "ok" if rule in result.rules and result.is_whole else "-"


def as_junit(results: Sequence[Result]) -> bytes:
    """A test suite for each target, and in it a test case for each rule."""
    root = ElementTree.Element("testsuites", name="yahtzee-spec check")
    for result in results:
        target = _printable(result.target)
        suite = ElementTree.SubElement(root, "testsuite", name=target)
        for rule in result.rules or ["hello"]:
            case = ElementTree.SubElement(suite, "testcase", classname=target, name=rule)
            if outcome := _outcome(result, rule):
                tag, message, text = outcome
                ElementTree.SubElement(case, tag, message=_printable(message)).text = _printable(
                    text
                )
    for group in (root, *root):
        counts = {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }
        group.attrib |= {name: str(len(list(group.iter(tag)))) for name, tag in counts.items()}
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _outcome(result: Result, rule: str) -> tuple[str, str, str] | None:
    if result.error:
        return "error", "could not be checked", result.error
    if found := [finding for finding in result.findings if rule in finding.rules]:
        text = "\n\n".join(finding.as_text(result.machine) for finding in found)
        return "failure", found[0].rule.sentence, text
    cell = _cell(result, rule)
    return None if cell == "ok" else ("skipped", "cut short" if cell == "-" else cell, "")


def _printable(text: str) -> str:
    """XML cannot hold every character that a target may print."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
