"""One fault, whether a check, a score sheet or the exhaustive sweep found it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from yahtzee_oracle.game.steps import Step
from yahtzee_oracle.language.tree import Rule


class Citation(NamedTuple):
    """A rule, a house rule or a rule set, as a report quotes it."""

    name: str
    sentence: str
    where: str
    kind: Literal["rule", "house rule", "rule set"] = "rule"

    @classmethod
    def of(cls, rule: Rule) -> "Citation":
        return cls(rule.name, rule.sentence, str(rule.place))


class AsIf(NamedTuple):
    """A change to one rule, with which the rules give the same replies as the target."""

    rule: str
    where: str
    change: str
    """Completes "It behaves as if ..."."""


class SourceLine(NamedTuple):
    """A line of the user's own code."""

    file: str
    line: int
    text: str


# The protocol's own rules, which no rule file states.
FRESH_START = Citation(
    "fresh_start",
    "No reply depends on an earlier game, or on an earlier `score`.",
    "docs/protocol.md",
)
DICE_IN_PLACE = Citation(
    "dice_in_place", "Each die keeps its position from one throw to the next.", "docs/protocol.md"
)
GIVEN_FACES = Citation(
    "given_faces",
    "The checker supplies every die: one that is thrown shows its entry in `faces`.",
    "docs/protocol.md",
)
FAIR_DICE = Citation(
    "fair_dice",
    "Every face is equally likely on every die, whatever the other dice and earlier throws show.",
    "docs/protocol.md",
)
PROTOCOL_RULES = (FRESH_START, DICE_IN_PLACE, GIVEN_FACES, FAIR_DICE)


@dataclass(frozen=True)
class Finding:
    rule: Citation
    steps: Sequence[Step]
    """To be sent after `New` or `Reset`. The last one goes wrong. There may be none."""
    expected: Mapping[str, Any]
    """What the rules say of the last step, under the names that a reply's JSON has."""
    actual: Mapping[str, Any]
    extent: str = ""
    """A sentence on which rolls or cards go wrong, and how many."""
    notes: tuple[str, ...] = ()
    readings: tuple[str, ...] = ()
    """Our readings of the manual, where one of them decides this case."""
    also: tuple[str, ...] = ()
    """Other rules that the same fault breaks."""
    levels: tuple[str, ...] = ()
    cases: int = 1
    trouble: str = ""
    """What the target did in place of a reply, with its own traceback and the likely fix."""
    explained_by: Citation | None = None
    """A house rule or another shipped rule set that gives the same replies as the target."""
    as_if: tuple[AsIf, ...] = ()
    """Several, if no reply tells them apart."""
    lines: tuple[SourceLine, ...] = ()
    """Where to look in a Python target's code, the likeliest first."""
    sheet_line: int | None = None
    """The line of a score sheet that is wrong."""
    failing: Sequence[Sequence[Step]] = field(default=(), repr=False, compare=False)
    """A few more cases that show it, each from its `New` or `Reset` to the step that goes wrong."""

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.rule.name, *self.also)

    def as_json(self) -> dict[str, Any]:
        rule, variant = self.rule, self.explained_by
        return {
            **({} if self.sheet_line is None else {"line": self.sheet_line}),
            "rule": rule.name,
            "where": rule.where,
            "sentence": rule.sentence,
            "readings": list(self.readings),
            "steps": [step.as_json() for step in self.steps],
            "expected": dict(self.expected),
            "actual": dict(self.actual),
            "extent": self.extent,
            "levels": list(self.levels),
            "cases": self.cases,
            "also": list(self.also),
            "notes": list(self.notes),
            "trouble": self.trouble or None,
            "explained_by": variant
            and {"name": variant.name, "sentence": variant.sentence, "where": variant.where},
            "as_if": [each._asdict() for each in self.as_if],
            "lines": [{"file": line.file, "line": line.line} for line in self.lines],
        }
