"""Points a finding at lines of a Python target, by spectrum-based fault localization.

The host traces a finding's failing cases, and cases that differ from them only in the box or only
in the dice. The first show which lines belong to the faulty box, and the second which of those
lines go with failing.
"""

import ast
import json
import linecache
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple, TypeAlias

from msgspec import structs

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.oracle import points_of, replies
from yahtzee_oracle.game.steps import NEW, Dice, Enter, Hello, Roll, Score, Step, Throw, box_of
from yahtzee_oracle.protocol.requests import PROTOCOL
from yahtzee_oracle.reporting.finding import Finding, SourceLine
from yahtzee_oracle.targets import Launch
from yahtzee_oracle.targets.process import Process

Script: TypeAlias = Sequence[Step]
Line: TypeAlias = tuple[str, int]

MOST_LINES = 3
_FAILING_CASES = 5
_FEW_ROLLS, _MANY_ROLLS = 15, 250
_START_UP_SECONDS = 5.0
# A line goes with failing if this much more of the failing cases run it than of the passing ones.
_CLEAR_CONTRAST = 0.5
_MOST_WORDS = 0.5
_ROW_OF_A_TABLE = re.compile(r"[:=,].*\b[1-9]")
_WIDEST_LINE = 200
_DRAWING_WORDS = ("random", "randint", "randrange", "choice", "choices", "sample", "integers")


class Trace(NamedTuple):
    """What the last step of a case did."""

    lines: Sequence[Line]
    """In the order in which they first ran."""
    is_right: bool
    kind: tuple[type[Step], bool | None]
    """The step's type, and whether the target accepted it."""
    box: str | None
    pays: bool | None
    """Whether it gave points, if it was a `Score`."""
    crashed_at: Line | None
    returning: Collection[Line]
    """The lines that returned the very number that it gave as points."""


def with_lines(
    findings: Sequence[Finding],
    launch: Launch,
    machine: Machine,
    timeout: float,
    calls: Mapping[str, str] | None = None,
    deadline: float = inf,
) -> list[Finding]:
    """The findings, with `lines` filled where tracing gives a lead.

    `calls` has a bound program's call for each box, and so the program's own words for it.
    """
    if not launch.is_python or not findings:
        return list(findings)
    accused = {rule for finding in findings for rule in finding.rules}
    located = []
    with _Tracing(launch, machine, timeout, deadline) as tracing:
        for finding in findings:
            first, *others = (
                _locate(rule, scripts, tracing, machine, accused, _words(rule, calls or {}))
                for rule, scripts in _cases_by_rule(finding, machine.spec.boxes).items()
            )
            # One slip may have been made in the code of two boxes.
            lines = [*first[:1], *(each[0] for each in others if each), *first[1:]]
            lines = list(dict.fromkeys(lines))
            # A ranking from part of the traces would mislead.
            shown = lines[:MOST_LINES] if tracing.is_whole else []
            located.append(replace(finding, lines=tuple(map(_quoted, shown))))
    return located


def _cases_by_rule(finding: Finding, boxes: Collection[str]) -> dict[str, list[Script]]:
    """The failing cases of its own rule, and of any few other boxes that the same fault spoils."""
    scripts: list[Script] = list(finding.failing[:_FAILING_CASES])
    if steps := finding.steps:
        scripts.insert(0, steps if isinstance(steps[0], Score) else [NEW, *steps])
    found = {finding.rule.name: scripts}
    if scripts and len(finding.rules) <= MOST_LINES and set(finding.rules) <= set(boxes):
        scripts = [script for script in scripts if box_of(script[-1])]
        found = {box: [_with_box(script, box) for script in scripts] for box in finding.rules}
    return found


def _locate(
    rule: str,
    scripts: Sequence[Script],
    tracing: "_Tracing",
    machine: Machine,
    accused: set[str],
    words: set[str],
) -> list[Line]:
    failing = [trace for trace in tracing.run(scripts) if not trace.is_right]
    if not failing:
        return []
    if crashed_at := failing[0].crashed_at:
        return [crashed_at]
    first = scripts[0]
    if isinstance(first[-1], Throw):
        return [line for line in reversed(failing[0].lines) if _mentions(line, _DRAWING_WORDS)]
    if rule not in machine.spec.boxes or not box_of(first[-1]):
        earlier = [script[:end] for script in scripts[:2] for end in range(2, len(script))[-15:]]
        others = tracing.run([*_with_other_dice(first, machine, _FEW_ROLLS), *earlier])
        return _rank_for_rule(failing, [t for t in others if t.kind == failing[0].kind], words)

    elsewhere = []
    for box in machine.spec.boxes:
        if box != failing[0].box:
            elsewhere += [_with_box(script, box) for script in scripts if box_of(script[-1])]
            elsewhere += _with_other_dice(_with_box(first, box), machine, 1)
    # A box that a bound program lacks runs none of its lines.
    other_boxes = [trace for trace in tracing.run(elsewhere) if trace.lines]
    has_own_lines = set(failing[0].lines).difference(*(trace.lines for trace in other_boxes))
    rolls = _FEW_ROLLS if has_own_lines else _MANY_ROLLS
    other_dice = tracing.run(list(_with_other_dice(first, machine, rolls)))
    return _rank_for_box(failing, other_dice, other_boxes, accused, words)


def _rank_for_box(
    failing: Sequence[Trace],
    other_dice: Sequence[Trace],
    other_boxes: Sequence[Trace],
    accused: Collection[str],
    words: Collection[str],
) -> list[Line]:
    """First come the lines that the fewest sound boxes run."""
    contrast = _contrast(failing, other_dice)
    users = {line: {t.box for t in other_boxes if line in t.lines} for line in contrast}
    sound = {line: len(boxes - set(accused)) for line, boxes in users.items()}
    deciding = _deciding_lines([*failing, *other_dice])
    answering = _answering_functions([*failing, *other_dice], other_boxes)

    def clues(line: Line) -> float:
        """For a program that works out every box at once, and so runs the same lines for all."""
        if not sound[line]:
            return 0
        return _mentions(line, words) + (line in deciding) + 2 * (_function_of(line) in answering)

    def rank(line: Line) -> tuple[float, ...]:
        shared_with_a_faulty_box = bool(users[line]) and not sound[line]
        weak = shared_with_a_faulty_box and contrast[line] < _CLEAR_CONTRAST
        return sound[line], weak, -clues(line), -contrast[line]

    # A line that is not this box's own is worth showing only if something else speaks for it.
    every_box = len({trace.box for trace in other_boxes} - set(accused)) or None
    fewest = min(sound.values(), default=0)
    ranked = [
        line
        for line in sorted(contrast, key=rank)
        if contrast[line] >= _CLEAR_CONTRAST
        or (sound[line] == fewest and (fewest != every_box or clues(line)))
    ]
    if fewest and not any(_mentions(line, words) > _MOST_WORDS for line in ranked):
        # With no code of its own, the box may be a row of a table that was made at the start.
        return [*_table_rows({file for file, _ in contrast}, words)[:2], *ranked]
    return ranked


def _table_rows(files: set[str], words: Collection[str]) -> list[Line]:
    """The lines outside any function that name the box and hold a number."""
    rows = [
        (file, number)
        for file in sorted(files)
        for number, text in enumerate(linecache.getlines(file), 1)
        if number not in _functions(file) and _ROW_OF_A_TABLE.search(text.partition("#")[0])
    ]
    return [row for row in rows if _mentions(row, words) > _MOST_WORDS]


def _rank_for_rule(
    failing: Sequence[Trace], others: Sequence[Trace], words: Collection[str]
) -> list[Line]:
    """For a bonus, the total or the turn: lines that name the rule, or that go with failing."""
    compared = any(trace.is_right for trace in others)
    score = {
        line: _mentions(line, words) + (contrast if compared and contrast >= _CLEAR_CONTRAST else 0)
        for line, contrast in _contrast(failing, others).items()
    }
    return sorted((line for line in score if score[line]), key=lambda line: -score[line])


def _contrast(failing: Sequence[Trace], others: Sequence[Trace]) -> dict[Line, float]:
    """The share of failing cases that run each line, less that of passing ones.

    Later lines come first, so that a tie goes to the line nearest the result.
    """
    passing = [set(trace.lines) for trace in others if trace.is_right]
    return {
        line: sum(line in trace.lines for trace in failing) / len(failing)
        - sum(line in lines for lines in passing) / (len(passing) or 1)
        for line in dict.fromkeys(line for trace in failing for line in reversed(trace.lines))
    }


def _deciding_lines(traces: Sequence[Trace]) -> set[Line]:
    """The lines that run exactly when the box pays, each with the test that leads to it."""
    paying = [trace.lines for trace in traces if trace.pays]
    others = [trace.lines for trace in traces if trace.pays is False]
    if not paying or not others:
        return set()
    found = set(paying[0]).intersection(*paying).difference(*others)
    return found | {paying[0][paying[0].index(line) - 1] for line in found}


def _answering_functions(traces: Sequence[Trace], other_boxes: Sequence[Trace]) -> set[object]:
    """The functions that always return this box's points, and do not always return another's."""

    def always(some: Sequence[Trace]) -> set[object]:
        found: list[set[object]] = [set(map(_function_of, trace.returning)) for trace in some]
        return set.intersection(*found) if found else set()

    return always(traces) - always(other_boxes)


def _function_of(line: Line) -> tuple[str, str]:
    return line[0], _functions(line[0]).get(line[1], "")


def _split(text: str) -> set[str]:
    """Its words of three letters or more, however they are joined."""
    return set(re.findall(r"[^\W\d_]{3,}", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower()))


def _words(rule: str, calls: Mapping[str, str]) -> set[str]:
    """The words of a rule's name, and those of its call that not every box's call has."""
    shared = set.intersection(*map(_split, calls.values())) if len(calls) > 1 else set()
    return _split(rule) | _split(calls.get(rule, "")) - shared


def _mentions(line: Line, words: Collection[str]) -> float:
    """The share of the words that stand in the line, or in the name of its function."""

    def share(text: str) -> float:
        theirs = _split(text)
        joined = {a + b for a in words for b in words} & theirs  # as in `fullhouse`
        return 1.0 if joined else len(theirs.intersection(words)) / (len(words) or 1)

    code = linecache.getline(*line).partition("#")[0]
    # A function that is named after the rule is a better lead than a line that calls it.
    return max(share(code), 1.1 * share(_function_of(line)[1]))


@lru_cache(32)
def _functions(file: str) -> dict[int, str]:
    """For each line, the name of the innermost function that holds it."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):  # It may be written for a newer Python.
        return {}
    return {
        line: node.name
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }


def _quoted(line: Line) -> SourceLine:
    file, number = line
    path = Path(file)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return SourceLine(str(shown), number, linecache.getline(file, number).strip()[:_WIDEST_LINE])


def _with_box(script: Script, box: str) -> Script:
    return [*script[:-1], structs.replace(script[-1], box=box)]


def _with_other_dice(script: Script, machine: Machine, count: int) -> Iterator[Script]:
    """The case with other dice at its end: up to `count` rolls that pay, and as many others."""
    *before, last = script
    box = box_of(last)
    if box is None:
        return
    for rolls in _paying_and_not(machine, box):
        for roll in rolls[:: -(-len(rolls) // count)]:
            if isinstance(last, Score | Enter):
                yield [*before, structs.replace(last, dice=roll)]
            elif before and isinstance(before[-1], Roll):
                yield [*before[:-1], Roll(machine.spec.dice.nothing_held, roll), last]


@lru_cache(64)
def _paying_and_not(machine: Machine, box: str) -> list[list[Dice]]:
    kinds: dict[bool, list[Dice]] = {}
    for roll in machine.spec.dice.rolls:
        kinds.setdefault(points_of(machine, machine.start, Score(roll, box)) > 0, []).append(roll)
    return list(kinds.values())


class _Tracing:
    """A host of its own. If that fails in any way, there are simply no more traces."""

    def __init__(self, launch: Launch, machine: Machine, timeout: float, deadline: float) -> None:
        self._machine, self._timeout, self._deadline = machine, timeout, deadline
        environment = {"PYTHONHASHSEED": "0", **os.environ, **launch.environment}
        self._process = Process(launch.command, environment, launch.folder)
        self._lost = False

    @property
    def is_whole(self) -> bool:
        """Whether every request so far has been answered."""
        return not self._lost

    def __enter__(self) -> "_Tracing":
        spec = self._machine.spec
        hello = Hello(PROTOCOL, spec.name, spec.dice.count, len(spec.dice.faces))
        linecache.checkcache()
        _functions.cache_clear()
        self._ask([hello.as_json()], self._timeout + _START_UP_SECONDS)
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()

    def run(self, scripts: Sequence[Script]) -> list[Trace]:
        requests = [{"op": "trace", "steps": [step.as_json() for step in s]} for s in scripts]
        answers = self._ask(requests, self._timeout)
        pairs = zip(scripts, answers, strict=False)
        return [self._read(script, answer) for script, answer in pairs if "lines" in answer]

    def _ask(self, requests: list[dict[str, Any]], patience: float) -> list[dict[str, Any]]:
        patience = min(patience, self._deadline - monotonic())
        self._lost |= patience <= 0
        if self._lost or not requests:
            return []
        self._process.send("".join(json.dumps(request) + "\n" for request in requests).encode())
        self._process.wait_for_lines(len(requests), patience)
        lines, self._process.lines = self._process.lines, []
        self._lost = len(lines) != len(requests)
        try:
            return list(map(json.loads, lines))
        except ValueError:
            self._lost = True
            return []

    def _read(self, script: Script, answer: dict[str, Any]) -> Trace:
        reply, is_right = answer["reply"], False
        # Dice are traced only once they have been found unfair.
        if "error" not in reply and not isinstance(script[-1], Throw):
            expected = replies(self._machine, script)[-1].as_json()
            is_right = all(reply.get(key, value) == value for key, value in expected.items())
        returned = {(answer["files"][file], at): value for file, at, value in answer["lines"]}
        lines = list(returned)
        returning = [line for line in lines if returned[line] == reply.get("points", "")]
        # A refusal that the rules do not make has a place too, if it came from a ValueError.
        crashed_at = {f"{file}:{at}": (file, at) for file, at in lines}.get(reply.get("place", ""))
        pays = bool(reply["points"]) if "points" in reply else None
        return Trace(
            lines,
            is_right,
            (type(script[-1]), reply.get("ok")),
            box_of(script[-1]),
            pays,
            crashed_at,
            returning,
        )
