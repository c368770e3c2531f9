"""JUnit XML, in the form that Jenkins' junit-10.xsd allows."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from yahtzee_oracle.reporting.printable import one_line, printable


class Outcome(StrEnum):
    FAILURE = "failure"
    ERROR = "error"
    SKIPPED = "skipped"


class TestCase(NamedTuple):
    name: str
    outcome: Outcome | None = None
    """None for a test that passes."""
    message: str = ""
    text: str = ""


def junit(suites: Sequence[tuple[str, Sequence[TestCase]]]) -> bytes:
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites", name="yahtzee-spec check")
    for name, cases in suites:
        suite = ElementTree.SubElement(root, "testsuite", name=one_line(name))
        for case in cases:
            test = ElementTree.SubElement(
                suite, "testcase", classname=one_line(name), name=case.name
            )
            if case.outcome:
                told = ElementTree.SubElement(
                    test, str(case.outcome), message=one_line(case.message)
                )
                told.text = printable(case.text)
    counts = {"tests": "testcase", "failures": "failure", "errors": "error"}
    for group in (root, *root):
        tags = counts if group is root else counts | {"skipped": "skipped"}
        group.attrib |= {name: str(len(list(group.iter(tag)))) for name, tag in tags.items()}
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
