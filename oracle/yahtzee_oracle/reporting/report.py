"""The verdict on one target or record, with what it rests on."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.reporting.finding import Finding


class Verdict(StrEnum):
    CONFORMS = "conforms"
    FAILS = "fails"
    UNDECIDED = "undecided"


@dataclass
class Report:
    """What the check, `replay` and the exhaustive sweep all say. Each adds fields of its own."""

    target: str
    machine: Machine
    findings: list[Finding] = field(default_factory=list)
    accepted: list[Finding] = field(default_factory=list)
    """Findings that the user knows of. They leave the verdict alone."""
    matches: list[str] = field(default_factory=list)
    """The shipped rule sets that a failing target does follow."""
    not_checked: list[str] = field(default_factory=list)
    """What the verdict says nothing about, such as "the turn". Each follows "Not checked:"."""
    undecided: list[str] = field(default_factory=list)
    """Sentences on why finding nothing is not yet a pass."""
    error: str = ""
    """Why the target could not be checked at all."""

    @property
    def verdict(self) -> Verdict:
        if self.findings or self.error:
            return Verdict.FAILS
        return Verdict.UNDECIDED if self.undecided else Verdict.CONFORMS

    @property
    def conforms(self) -> bool:
        return self.verdict is Verdict.CONFORMS

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "target": self.target,
            "rules": self.machine.spec.name,
            "matches": self.matches,
            "findings": [finding.as_json() for finding in self.findings],
            "accepted": [finding.as_json() for finding in self.accepted],
            "not_checked": self.not_checked,
            "undecided": self.undecided,
            "error": self.error or None,
        }
