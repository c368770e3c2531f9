"""One cause of wrong replies, as JSON and as text."""

from dataclasses import dataclass
from textwrap import fill, indent
from typing import Any, NamedTuple

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.cases import NEW, RESET
from yahtzee_oracle.conformance.comparing import Mismatch
from yahtzee_oracle.language.tree import Rule
from yahtzee_oracle.protocol.messages import Reply, Request
from yahtzee_oracle.protocol.narration import WIDTH, counted, facts, narrate


class Citation(NamedTuple):
    name: str
    sentence: str
    where: str
    readings: tuple[str, ...] = ()

    @classmethod
    def of(cls, rule: Rule) -> "Citation":
        return cls(rule.name, rule.sentence, str(rule.place), rule.readings)


# The protocol's own rule, which no rule file states.
FRESH_START = Citation(
    "fresh_start",
    "No reply depends on an earlier game, or on an earlier `score`.",
    "docs/protocol.md",
)


@dataclass(frozen=True)
class Finding:
    rule: Citation
    steps: list[Request]
    """To be sent after `new` or `reset`. The last one goes wrong."""
    expected: Reply
    actual: Reply
    levels: tuple[str, ...] = ()
    cases: int = 1
    """How many of the check's cases it spoils."""
    also: tuple[str, ...] = ()
    """Other rules that the same cause breaks."""
    notes: tuple[str, ...] = ()
    trouble: str = ""
    """What the target did in place of a reply, with its own traceback and the likely fix."""
    explained_by: Citation | None = None
    """A house rule or another shipped rule set that gives the target's replies."""

    @classmethod
    def of(cls, rule: Citation, mismatch: Mismatch, **more: Any) -> "Finding":
        """The mismatch's own step. Only what the target shows is quoted as expected."""
        steps, actual = mismatch.case.until(mismatch.index).steps, dict(mismatch.actual)
        if trouble := mismatch.trouble:
            actual = {"error": trouble.cause, "kind": str(trouble.kind), "detail": trouble.detail}
            return cls(rule, steps, mismatch.expected, actual, trouble=trouble.explain(), **more)
        shown = actual.keys() if "ok" not in mismatch.wrong else mismatch.expected.keys()
        expected = {key: value for key, value in mismatch.expected.items() if key in shown}
        return cls(
            rule,
            steps,
            expected if expected.get("ok", True) or not actual["ok"] else {"ok": False},
            actual,
            **more,
        )

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.rule.name, *self.also)

    def as_json(self) -> dict[str, Any]:
        rule, variant = self.rule, self.explained_by
        return {
            "rule": rule.name,
            "where": rule.where,
            "sentence": rule.sentence,
            "readings": list(rule.readings),
            "steps": self.steps,
            "expected": self.expected,
            "actual": self.actual,
            "levels": list(self.levels),
            "cases": self.cases,
            "also": list(self.also),
            "notes": list(self.notes),
            "trouble": self.trouble or None,
            "explained_by": variant
            and {"name": variant.name, "sentence": variant.sentence, "where": variant.where},
        }

    def outcomes(self) -> tuple[str, str]:
        """What the rules say and what the target does, as far as they differ."""
        expected, actual = self.expected, self.actual
        keys = [key for key in expected if actual.get(key, expected[key]) != expected[key]]
        if "ok" in keys:
            reason = f" ({actual['reason']})" if "reason" in actual else ""
            return facts({"ok": expected["ok"]}), facts({"ok": actual["ok"]}) + reason
        return facts({k: expected[k] for k in keys}), facts({k: actual[k] for k in keys})

    def as_text(self, machine: Machine) -> str:
        rule, variant = self.rule, self.explained_by
        lines = [f"{rule.name} ({rule.where})", _wrapped(rule.sentence), ""]
        lines += [indent(line, "    ") for line in _games(machine, self.steps)]
        readings = () if self.trouble else rule.readings
        if self.trouble:
            lines += ["", self.trouble]
        else:
            expected, actual = self.outcomes()
            lines += ["", f"    expected: {expected}", f"    actual:   {actual}", ""]
        notes = list(self.notes)
        if readings:
            # The finding may lie in the rule's settled part, so this claims no more than it knows.
            first, *rest = readings
            said = " ".join([first, *(text[:1].upper() + text[1:] for text in rest)])
            notes.append(f"Our reading, where the manual is silent on this rule: {said}")
        if variant:
            kind = "house rule" if "/house/" in variant.where else "rule set"
            notes.append(f"This matches the {kind} `{variant.name}`: {variant.sentence}")
        if self.levels:
            cases = counted(self.cases, "case")
            at = f"level{'s' * (len(self.levels) > 1)} {', '.join(self.levels)}"
            notes.append(f"It spoils {cases}, at the {at}.")
        return "\n".join([*lines, *map(_wrapped, notes)]).rstrip()


def _wrapped(text: str) -> str:
    return fill(text, WIDTH - 4, break_on_hyphens=False, break_long_words=False)


def _games(machine: Machine, steps: list[Request]) -> list[str]:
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
