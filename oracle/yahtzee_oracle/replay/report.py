"""The verdict on a recorded game, for people and for programs."""

from collections.abc import Iterator
from textwrap import indent
from typing import Any

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.protocol.messages import LEVEL_OPS
from yahtzee_oracle.protocol.narration import counted, narrate
from yahtzee_oracle.records import Record
from yahtzee_oracle.replay.audit import audit
from yahtzee_oracle.replay.judging import findings_of, first_foreign_step, rule_sets_followed


class Replay:
    def __init__(self, name: str, machine: Machine, record: Record) -> None:
        if step := first_foreign_step(machine.spec, record):
            op = step.request["op"]
            level = next(level for level, ops in LEVEL_OPS.items() if op in ops)
            raise InputError(
                f"{name}, line {step.line}: `{op}` is of the level `{level}`, which "
                f"`{machine.spec.name}` lacks. Try other `--rules`."
            )
        self._name, self._machine, self._record = name, machine, record
        self._audit = audit(machine, record)
        self.findings = findings_of(self._audit, record)
        self.matches = rule_sets_followed(record) if self.findings else []

    def as_json(self) -> dict[str, Any]:
        played = sorted((p for game in self._audit.games for p in game), key=lambda p: p.step.line)
        return {
            "verdict": "fails" if self.findings else "conforms",
            "rules": self._machine.spec.name,
            "total": self._audit.total,
            "over": self._audit.over,
            "matches": self.matches,
            "findings": [{"line": line, **finding.as_json()} for line, finding in self.findings],
            "played": [
                {"line": p.step.line, "request": p.step.request, "reply": p.reply} for p in played
            ],
            "ignored": [{"line": line, "text": text} for line, text in self._record.ignored],
        }

    def as_text(self) -> str:
        return "\n\n".join(self._blocks())

    def _blocks(self) -> Iterator[str]:
        name, rules, count = self._name, self._machine.spec.name, len(self.findings)
        if self.findings:
            verdict = f"{name} does not conform to {rules}: {counted(count, 'finding')}."
            if self.matches:
                verdict += f"\nIt does follow {', '.join(self.matches)}."
                verdict += f" If that is meant, add `--rules {self.matches[0]}`."
            yield verdict
        else:
            yield f"{name} conforms to {rules}."
            for game in self._audit.games:
                lines = narrate(self._machine, [played.step.request for played in game])
                yield indent("\n".join(lines), "    ")
        for line, finding in self.findings:
            yield f"Line {line}: " + indent(finding.as_text(self._machine), "   ").lstrip()
        if ignored := self._record.ignored:
            lines = [f"    line {line}: {_printable(text)}" for line, text in ignored]
            yield "\n".join(["Not read as turns, and not checked:", *lines])
        unfinished = "" if self._audit.over else " so far. The game is not over"
        yield f"The rules give a total of {self._audit.total}{unfinished}."


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
