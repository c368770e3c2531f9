"""The exhaustive check of an engine, and its report."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.oracle import steps_of
from yahtzee_oracle.language.files import shipped_names, shipped_path
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Rule
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.reporting.finding import Citation, Finding
from yahtzee_oracle.reporting.report import Report
from yahtzee_oracle.reporting.text import report_blocks
from yahtzee_oracle.sweeps.compiled_rules import compile_rules
from yahtzee_oracle.sweeps.engine_comparison import (
    Divergence,
    Engine,
    arguments_of,
    compare,
    state_after,
)
from yahtzee_oracle.sweeps.reachable import Reachable, find_reachable

ReplyJson: TypeAlias = dict[str, Any]  # `ok`, `points` and `total`, as in the protocol

TARGET = "The reference engine"
NOT_CHECKED = ("the order of the dice", "the turn", "the device")


@dataclass
class ExhaustiveReport(Report):
    reachable: int = 0
    summaries: int = 0  # in which every case agreed
    cases: int = 0

    def as_json(self) -> dict[str, Any]:
        findings = [{**found.as_json(), "note": " ".join(found.notes)} for found in self.findings]
        counts = {"summaries": self.summaries, "cases": self.cases}
        return {**super().as_json(), "findings": findings, **counts}

    def as_text(self) -> str:
        blocks, spec = report_blocks(self), self.machine.spec
        if self.findings:
            stopped = f"Stopped after {self.summaries:,} of {self.reachable:,} summaries."
            return "\n\n".join([*blocks, stopped])
        return (
            f"{blocks[0]}\nCompared legality, points and next state in all {self.cases:,} cases:\n"
            f"{self.summaries:,} reachable summaries x {len(spec.dice.rolls)} rolls"
            f" x {len(spec.boxes)} boxes."
        )


def check_every_state(machine: Machine, engine: Engine, progress: Progress) -> ExhaustiveReport:
    """The engine must number the boxes and the rolls as the rule set lists them."""
    reachable = _reachable_cards(machine, progress)
    result = compare(reachable, engine, progress)
    report = ExhaustiveReport(TARGET, machine, not_checked=list(NOT_CHECKED))
    report.reachable, report.summaries, report.cases = (
        reachable.count,
        result.summaries,
        result.cases,
    )
    if divergence := result.divergence:
        report.findings.append(_finding(machine, engine, divergence))
    if divergence and "state" not in report.findings[0].actual:
        others = (load_spec(shipped_path(n)) for n in shipped_names() if n != machine.spec.name)
        alike = (Machine(other) for other in others if other.boxes == machine.spec.boxes)
        report.matches = [m.spec.name for m in alike if _follows(m, engine, divergence, progress)]
    return report


def _reachable_cards(machine: Machine, progress: Progress) -> Reachable:
    progress("Preparing the rules", 0, 1)
    rules = compile_rules(machine)
    if not rules.choices_are_entries or rules.depends_on_throw or machine.spec.carried_states:
        raise InputError(
            f"--exhaustive checks the card alone, but under `{machine.spec.name}` the turn has a"
            " say in what an entry does. Use `check` without that flag."
        )
    return find_reachable(machine, rules, progress)


def _follows(machine: Machine, engine: Engine, divergence: Divergence, progress: Progress) -> bool:
    # The game that failed rules out most others without a sweep.
    if _spec_reply(machine, divergence.game) != _engine_reply(engine, machine, divergence.game):
        return False
    return compare(_reachable_cards(machine, progress), engine, progress).divergence is None


def _spec_reply(machine: Machine, game: list[Move]) -> ReplyJson:
    before = machine.after(machine.start, *game[:-1])
    if machine.refusal(before, game[-1]):
        return {"ok": False}
    after = machine.after(before, game[-1])
    points = machine.observe(after, "score")[game[-1].arguments[1]]
    return {"ok": True, "points": points, "total": machine.observe(after, "total")}


def _engine_reply(engine: Engine, machine: Machine, game: list[Move]) -> ReplyJson:
    state, total = engine.start, machine.observe(machine.start, "total")
    for move in game:
        arguments = engine.table, state, *arguments_of(machine.spec, move)
        legal, gain, state = engine.step(*arguments)
        total += int(gain)
    if legal:
        return {"ok": True, "points": int(engine.points(*arguments)), "total": total}
    return {"ok": False, "total": total} if gain else {"ok": False}


def _finding(machine: Machine, engine: Engine, divergence: Divergence) -> Finding:
    game, games, note = divergence.game, divergence.games_with_one_summary, ""
    expected, actual = _spec_reply(machine, game), _engine_reply(engine, machine, game)
    rule = _broken_rule(machine, game, expected, actual)
    if expected == actual:  # so it is the engine's state that is wrong
        other = games[1] if games else game[:-1]
        expected["state"] = state_after(machine.spec, engine, other)
        actual["state"] = state_after(machine.spec, engine, game)
    if games:
        note = (
            f"The engine's state is wrong by turn {len(games[0])}: another game with the"
            " same summary leaves it in a different one."
        )
        note += "" if divergence.has_wrong_answer else " No later answer was seen to be wrong."
    steps, notes = steps_of(machine, game), (note,) if note else ()
    return Finding(Citation.of(rule), steps, expected, actual, notes=notes, levels=("card",))


def _broken_rule(
    machine: Machine, game: list[Move], expected: ReplyJson, actual: ReplyJson
) -> Rule:
    spec = machine.spec
    if guard := machine.refusal(machine.after(machine.start, *game[:-1]), game[-1]):
        return guard.rule
    for key, name in (("ok", "enter"), ("points", "points"), ("total", "total")):
        if expected[key] != actual[key]:
            return spec.rules[name]
    assert spec.summary
    return spec.summary.rule
