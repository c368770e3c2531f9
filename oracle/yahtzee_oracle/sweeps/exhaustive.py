"""The exhaustive check of an engine, and its report."""

from dataclasses import asdict, dataclass
from textwrap import wrap

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language.files import shipped_names
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Rule
from yahtzee_oracle.language.types import ROLLS
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.protocol.messages import Reply, Request
from yahtzee_oracle.protocol.narration import WIDTH, facts, narrate
from yahtzee_oracle.protocol.oracle import steps_of
from yahtzee_oracle.sweeps.comparison import Engine, Fault, arguments_of, compare, state_after
from yahtzee_oracle.sweeps.reach import reach


@dataclass(frozen=True)
class Finding:
    rule: str
    where: str
    sentence: str
    steps: list[Request]
    expected: Reply
    actual: Reply
    note: str


@dataclass(frozen=True)
class Report:
    machine: Machine
    reachable: int
    summaries: int
    cases: int
    findings: list[Finding]
    matches: list[str]

    def as_json(self) -> dict[str, object]:
        return {
            "verdict": "fails" if self.findings else "conforms",
            "findings": list(map(asdict, self.findings)),
            "matches": self.matches,
            "rules": self.machine.spec.name,
            "summaries": self.summaries,
            "cases": self.cases,
        }

    def as_text(self) -> str:
        name, boxes = self.machine.spec.name, len(self.machine.spec.boxes)
        if not self.findings:
            return (
                f"The reference engine conforms to {name}, in every state.\n"
                f"Compared legality, points and next state in {self.cases:,} cases:\n"
                f"{self.summaries:,} reachable summaries x {len(ROLLS)} rolls x {boxes} boxes."
            )
        lines = [f"The reference engine does not conform to {name}."]
        for finding in self.findings:
            lines += ["", f"{finding.rule} [{finding.where}]", *wrap(finding.sentence, WIDTH), ""]
            lines += [f"  {line}" for line in narrate(self.machine, finding.steps)]
            lines += ["", f"  expected: {facts(finding.expected)}"]
            lines += [f"  actual:   {facts(finding.actual)}", "", *wrap(finding.note, WIDTH)]
        lines.append(f"Stopped after {self.summaries:,} of {self.reachable:,} summaries.")
        if self.matches:
            lines.append(f"In every state, it follows {' and '.join(self.matches)} instead.")
        return "\n".join(lines)


def check_every_state(machine: Machine, engine: Engine, progress: Progress) -> Report:
    """The engine must number the boxes as the rule set lists them."""
    reachable = reach(machine, progress)
    result = compare(reachable, engine, progress)
    fault, matches = result.fault, []
    findings = [_finding(machine, engine, fault)] if fault else []
    if fault and "state" not in findings[0].actual:
        others = (Machine(load_spec(name)) for name in shipped_names() if name != machine.spec.name)
        matches = [
            other.spec.name
            for other in others
            if other.spec.boxes == machine.spec.boxes and _follows(other, engine, fault, progress)
        ]
    return Report(machine, reachable.count, result.summaries, result.cases, findings, matches)


def _follows(machine: Machine, engine: Engine, fault: Fault, progress: Progress) -> bool:
    # The game that failed rules out most others without a sweep.
    if _spec_reply(machine, fault.game) != _engine_reply(engine, machine, fault.game):
        return False
    return compare(reach(machine, progress), engine, progress).fault is None


def _spec_reply(machine: Machine, game: list[Move]) -> Reply:
    before = machine.after(machine.start, *game[:-1])
    if machine.refusal(before, game[-1]):
        return {"ok": False}
    after = machine.after(before, game[-1])
    points = machine.observe(after, "score")[game[-1].arguments[1]]
    return {"ok": True, "points": points, "total": machine.observe(after, "total")}


def _engine_reply(engine: Engine, machine: Machine, game: list[Move]) -> Reply:
    state, total = engine.start, machine.observe(machine.start, "total")
    for move in game:
        arguments = engine.table, state, *arguments_of(move)
        legal, gain, state = engine.step(*arguments)
        total += int(gain)
    if legal:
        return {"ok": True, "points": int(engine.points(*arguments)), "total": total}
    return {"ok": False, "total": total} if gain else {"ok": False}


def _finding(machine: Machine, engine: Engine, fault: Fault) -> Finding:
    game, note = fault.game, ""
    expected, actual = _spec_reply(machine, game), _engine_reply(engine, machine, game)
    rule = _broken_rule(machine, game, expected, actual)
    if expected == actual:  # so it is the engine's state that is wrong
        expected["state"] = state_after(engine, fault.twins[1] if fault.twins else game[:-1])
        actual["state"] = state_after(engine, game)
    if fault.twins:
        note = (
            f"The engine's state is wrong by turn {len(fault.twins[0])}: another game with the"
            " same summary leaves it in a different one."
        )
        note += "" if fault.shows else " No later answer was seen to be wrong."
    steps = steps_of(machine, game)
    return Finding(rule.name, str(rule.place), rule.sentence, steps, expected, actual, note)


def _broken_rule(machine: Machine, game: list[Move], expected: Reply, actual: Reply) -> Rule:
    spec = machine.spec
    if guard := machine.refusal(machine.after(machine.start, *game[:-1]), game[-1]):
        return guard.rule
    for key, name in (("ok", "enter"), ("points", "points"), ("total", "total")):
        if expected[key] != actual[key]:
            return spec.rules[name]
    assert spec.summary
    return spec.summary.rule
