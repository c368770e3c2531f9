"""Points a finding at lines of a Python target, by spectrum-based fault localization.

The host traces a finding's failing cases, and cases that differ from them only in the box or only
in the dice. The first show which lines belong to the faulty box, and the second which of those
lines go with failing.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf

from msgspec import structs

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.lines.ranking import rank_for_box, rank_for_rule
from yahtzee_oracle.check.lines.source import Line, mentions, quoted, read_afresh, words_for
from yahtzee_oracle.check.lines.tracing import Script, Tracing
from yahtzee_oracle.game.oracle import points_of
from yahtzee_oracle.game.steps import NEW, Dice, Enter, Roll, Score, Throw, box_of
from yahtzee_oracle.reporting.finding import Finding
from yahtzee_oracle.targets import Launch

MOST_LINES = 3
_FAILING_CASES = 5
_FEW_ROLLS, _MANY_ROLLS = 15, 250
_DRAWING_WORDS = ("random", "randint", "randrange", "choice", "choices", "sample", "integers")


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
    read_afresh()
    accused = {rule for finding in findings for rule in finding.rules}
    located = []
    with Tracing(launch, machine, timeout, deadline) as tracing:
        for finding in findings:
            first, *others = (
                _locate(rule, scripts, tracing, machine, accused, words_for(rule, calls or {}))
                for rule, scripts in _cases_by_rule(finding, machine.spec.boxes).items()
            )
            # One slip may have been made in the code of two boxes.
            lines = [*first[:1], *(each[0] for each in others if each), *first[1:]]
            lines = list(dict.fromkeys(lines))
            # A ranking from part of the traces would mislead.
            shown = lines[:MOST_LINES] if tracing.is_whole else []
            located.append(replace(finding, lines=tuple(map(quoted, shown))))
    return located


def _cases_by_rule(finding: Finding, boxes: Collection[str]) -> dict[str, list[Script]]:
    """The failing cases of its own rule, and of any few other boxes that the same fault spoils."""
    scripts: list[Script] = list(finding.failing[:_FAILING_CASES])
    if steps := finding.steps:
        scripts.insert(0, steps if isinstance(steps[0], Score) else [NEW, *steps])
    found = {finding.rule.name: scripts}
    if scripts and len(finding.rules) <= MOST_LINES and set(finding.rules) <= set(boxes):
        scripts = [script for script in scripts if box_of(script[-1])]
        found |= {box: [_with_box(script, box) for script in scripts] for box in finding.also}
    return found


def _locate(
    rule: str,
    scripts: Sequence[Script],
    tracing: Tracing,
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
        return [line for line in reversed(failing[0].lines) if mentions(line, _DRAWING_WORDS)]
    if rule not in machine.spec.boxes or not box_of(first[-1]):
        earlier = [script[:end] for script in scripts[:2] for end in range(2, len(script))[-15:]]
        others = tracing.run([*_with_other_dice(first, machine, _FEW_ROLLS), *earlier])
        return rank_for_rule(failing, [t for t in others if t.kind == failing[0].kind], words)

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
    return rank_for_box(failing, other_dice, other_boxes, accused, words)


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
