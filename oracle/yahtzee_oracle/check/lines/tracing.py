"""Asks the host which lines each case runs."""

import json
import os
from collections.abc import Collection, Sequence
from time import monotonic
from typing import Any, NamedTuple, TypeAlias

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.lines.source import Line
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.game.steps import Hello, Step, Throw, box_of
from yahtzee_oracle.protocol.requests import PROTOCOL
from yahtzee_oracle.targets import Launch
from yahtzee_oracle.targets.process import Process

Script: TypeAlias = Sequence[Step]
_START_UP_SECONDS = 5.0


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


class Tracing:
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

    def __enter__(self) -> "Tracing":
        spec = self._machine.spec
        hello = Hello(PROTOCOL, spec.name, spec.dice.count, len(spec.dice.faces))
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
