"""Tells whether one of our readings of the manual decides a case. See spec/readings.toml."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import MACHINES_REMEMBERED
from yahtzee_oracle.game.oracle import answer, points_of
from yahtzee_oracle.game.steps import Enter, Step
from yahtzee_oracle.language import files
from yahtzee_oracle.language.load import spec_from
from yahtzee_oracle.language.source import RuleError, Source
from yahtzee_oracle.language.tree import Spec

READINGS = files.SHIPPED / "readings.toml"


class Reading(NamedTuple):
    rule: str
    number: int = 1
    rival: str = ""
    """A rule file's text that takes the other reading."""
    shows_in: Sequence[str] = ()
    """In place of a rival: the fields of the display that rest on the reading alone."""
    decides: Sequence[str] = ()
    """The rules that a finding may name for it, beside its own."""


@cache
def known_readings() -> list[Reading]:
    text = READINGS.read_text(encoding="utf-8")
    return [Reading(**reading) for reading in tomllib.loads(text)["reading"]]


def deciding_readings(
    spec: Spec, rules: str | Collection[str], steps: Sequence[Step], actual: Mapping[str, Any]
) -> tuple[str, ...]:
    """The readings without which `actual` would be a right reply to the last step."""
    blamed = {rules} if isinstance(rules, str) else set(rules)
    found = []
    for reading in known_readings():
        rule = spec.rules.get(reading.rule)
        if not steps or not rule or not blamed & {reading.rule, *reading.decides}:
            continue
        path = rule.place.source.path
        is_ours = path and path.resolve().is_relative_to(files.SHIPPED)
        if is_ours and len(rule.readings) >= reading.number:
            wrong = _wrong_fields(_machine(spec), steps, actual)
            rival = _rival(spec, reading.rival) if reading.rival else None
            is_rival = rival and not _wrong_fields(rival, steps, actual)
            if wrong and (is_rival or wrong <= set(reading.shows_in)):
                found.append(rule.readings[reading.number - 1])
    return tuple(dict.fromkeys(found))


def _wrong_fields(machine: Machine, steps: Sequence[Step], actual: Mapping[str, Any]) -> set[str]:
    position = machine.start
    for step in steps:
        before, (reply, position) = position, answer(machine, position, step)
    right = reply.as_json()
    if isinstance(step, Enter):
        right["points"] = points_of(machine, before, step)
    return {name for name in right if actual.get(name, right[name]) != right[name]}


@lru_cache(MACHINES_REMEMBERED)
def _machine(spec: Spec) -> Machine:
    return Machine(spec)


@lru_cache(MACHINES_REMEMBERED)
def _rival(spec: Spec, text: str) -> Machine | None:
    """None if the rival does not fit this rule set."""
    # With a path, its syntax tree is cached.
    rival = Source("rival.rules", text, READINGS)
    try:
        return Machine(spec_from(*spec.sources, rival, play_only=True))
    except RuleError:
        return None
