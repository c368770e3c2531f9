"""A running target, and the conversation with it.

Requests go out in batches, and a batch counts only when each request has had exactly one line in
reply. When a batch loses the process, the blame is uncertain: replies may have died in a buffer,
or have slipped by a line. So a fresh process is sent that batch again, a request at a time.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from time import monotonic
from typing import NamedTuple, Self

from msgspec.json import Encoder

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.replies import Greeting, Reply
from yahtzee_oracle.game.steps import Hello, Step
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.protocol.requests import LEVELS, PROTOCOL
from yahtzee_oracle.targets.launch import Launch
from yahtzee_oracle.targets.process import Process
from yahtzee_oracle.targets.replies import ONLY_REPLIES, quote, read_reply
from yahtzee_oracle.targets.silence import explain_silence, stderr_tail
from yahtzee_oracle.targets.trouble import Trouble, TroubleKind

Script = Sequence[Step]
Batch = list[Script]

DEFAULT_TIMEOUT = 3.0
_START_UP_SECONDS = 5.0
_GOODBYE_SECONDS = 0.25
_SURPLUS_SECONDS = 0.02
# A batch and its replies fit in the pipes, so the target works on while the caller does.
_LARGEST_BATCH = 1000
# A slow target gets small batches, so that the caller can stop in time.
_FIRST_BATCH = 4
_BATCH_SECONDS = 0.2
_REMEMBERED_REPLIES = 4096
_REMEMBERED_BYTES = 8192
_NOT_AGAIN = (
    "It did not happen again when a fresh process was sent one request at a time. Either it "
    "depends on earlier requests, or the target mishandles several lines that arrive together."
)


_encode_lines = Encoder().encode_lines


class Outcome(NamedTuple):
    script: Script
    replies: list[Reply]
    """One for each step, up to the trouble."""
    trouble: Trouble | None
    """What happened in place of the reply to `script[len(replies)]`. It ends the script."""
    process: int
    """Which process ran it, counting from 1. State can leak only within one process."""


class Target:
    """Entering starts it and says `hello`, or raises `InputError`. Leaving ends its processes.

    `timeout` is the seconds allowed for each reply; start-up gets a few more.
    """

    def __init__(self, launch: Launch, spec: Spec, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.launch = launch
        self.name = launch.label
        self.levels: tuple[str, ...] = ()
        """Those that it offers, in the order of `LEVELS`."""
        rules = spec.name.encode(errors="replace").decode()
        self._hello = Hello(PROTOCOL, rules, spec.dice.count, len(spec.dice.faces))
        self._dice = spec.dice.count
        self.timeout = timeout
        self._process: Process | None = None
        self._starts = 0
        self._waited_for: set[object] = set()
        self._batch_size = _FIRST_BATCH
        self._in_flight: Batch | None = None
        self._known: dict[type[Step], dict[bytes | None, Reply | Trouble]] = defaultdict(dict)

    def __enter__(self) -> Self:
        try:
            if (trouble := self._start()) and not self._answers_a_bare_hello(trouble):
                failed = "does not load" if self.launch.is_python else "does not answer `hello`"
                raise InputError(f"`{self.launch.label}` {failed}. {trouble.explain()}")
        except BaseException:
            self.restart()
            raise
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if self._process and not error_type:
                # A moment to end by itself, as a profiler or a container needs.
                self._process.close_input()
                self._process.exit_status(_GOODBYE_SECONDS)
        finally:
            self.restart()

    def restart(self) -> None:
        """Ends the process. The next script gets a fresh one, which has seen only `hello`."""
        process, self._process, self._in_flight = self._process, None, None
        if process:
            process.kill()

    def run(self, scripts: Iterable[Script], patience: float = 1.0) -> Iterator[Outcome]:
        """Yields each script's outcome, in order. A script is not empty, and relies on no other.

        `scripts` is read lazily, two batches ahead. The caller may stop at any
        time, or start another run meanwhile; if requests were in flight, that costs a restart.
        Trouble never stops the run, so stop when there has been enough: see `is_fatal`.
        `patience` is the share of `timeout` that each reply is allowed.
        """
        batches, timeout = self._batches(scripts), patience * self.timeout
        batch = next(batches, None)
        while batch:
            following = next(batches, None)
            outcomes, lost = self._collect(batch, following, timeout)
            if lost:
                yield from self._retrace(batch, outcomes, timeout)
            else:
                self._send_ahead(following)
                yield from outcomes
            batch = following

    def run_one(self, script: Script, fresh: bool = False) -> Outcome:
        """One script's outcome; with `fresh`, from a process that has seen nothing else."""
        if fresh:
            self.restart()
        return next(self.run([script]))

    def _answers_a_bare_hello(self, trouble: Trouble) -> bool:
        """A program written before `hello` had `dice` may take that number for a list, and fail."""
        if self.launch.is_python or trouble.kind is TroubleKind.HANG:
            return False
        self._hello = Hello(self._hello.protocol, self._hello.rules)
        return not self._start()

    def _start(self) -> Trouble | None:
        """Makes sure of a process that has answered `hello` and owes no reply."""
        if self._in_flight:
            self.restart()
        if self._process:
            return None
        # With a fixed hash seed, a Python target's sets keep their order from run to run.
        environment = {"PYTHONHASHSEED": "0", **os.environ, **self.launch.environment}
        self._starts += 1
        try:
            self._process = process = Process(self.launch.command, environment, self.launch.folder)
        except OSError as error:
            return _cannot_start(self.launch.command[0], error)
        reply = self._ask(self._hello, self.timeout + _START_UP_SECONDS)
        if isinstance(reply, Trouble):
            self.restart()
            return replace(reply, detail=reply.detail or stderr_tail(process))
        assert isinstance(reply, Greeting)
        self.levels = tuple(level for level in LEVELS if level in reply.levels)
        self.name = reply.name or self.name
        return None

    def _send_ahead(self, batch: Batch | None) -> None:
        if batch and batch is not self._in_flight and not self._start():
            assert self._process
            self._process.send(_encode_lines(chain.from_iterable(batch)))
            self._in_flight = batch

    def _collect(
        self, batch: Batch, following: Batch | None, timeout: float
    ) -> tuple[list[Outcome], bool]:
        """The outcomes, and whether the process was lost. If so, the last one says how."""
        self._send_ahead(batch)
        if self._in_flight is not batch:
            return [], True
        assert self._process
        count, began = sum(map(len, batch)), monotonic()
        lines = self._take_lines(count, timeout)
        in_time = int(count * _BATCH_SECONDS / max(monotonic() - began, 1e-6))
        self._batch_size = max(1, min(in_time, 2 * self._batch_size, _LARGEST_BATCH))
        self._in_flight = None
        if self.launch.is_python and len(lines) == count:
            # The host never prints a line too many, so it need not wait while we read these.
            self._send_ahead(following)
        return self._read_batch(batch, lines)

    def _read_batch(self, batch: Batch, lines: list[bytes]) -> tuple[list[Outcome], bool]:
        outcomes: list[Outcome] = []
        known, unread = self._known, iter(lines)
        kinds: set[object] = set()
        for script in batch:
            replies: list[Reply] = []
            trouble = None
            for step in script:
                line = next(unread, None)
                reply = known[type(step)].get(line) or self._read(step, line, self.timeout)
                if isinstance(reply, Trouble):
                    trouble = trouble or reply
                    if reply.kind.is_fatal:
                        return [*outcomes, Outcome(script, replies, trouble, self._starts)], True
                    kinds.add(reply.kind)
                elif not trouble:
                    replies.append(reply)
            outcomes.append(Outcome(script, replies, trouble, self._starts))
        if not self.launch.is_python:
            kinds.update(map(type, chain.from_iterable(batch)))
        if surplus := self._surplus(list(unread), kinds):
            last = outcomes[-1]
            replies = last.replies[: len(last.script) - 1]
            outcomes[-1] = last._replace(replies=replies, trouble=surplus)
        return outcomes, surplus is not None

    def _batches(self, scripts: Iterable[Script]) -> Iterator[Batch]:
        batch: Batch = []
        size = 0
        for script in scripts:
            batch.append(script)
            size += len(script)
            if size >= self._batch_size:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _retrace(self, batch: Batch, first_try: list[Outcome], timeout: float) -> Iterator[Outcome]:
        """Runs a batch that lost its process again, a request at a time."""
        suspect = first_try[-1].trouble if first_try else None
        if suspect and len(batch) == len(batch[0]) == 1:
            yield from first_try
            return
        # A hang has had its full time once already.
        hung = suspect and suspect.kind is TroubleKind.HANG
        patience = min(timeout, self.timeout / 3) if hung else timeout
        outcomes: list[Outcome] = []
        for script in batch:
            outcomes.append(outcome := self._step_through(script, patience))
            if outcome.trouble and outcome.trouble.kind.is_fatal:
                break
        else:
            if suspect and not outcomes[len(first_try) - 1].trouble:
                once = replace(suspect, fix=_NOT_AGAIN)
                outcomes[len(first_try) - 1] = first_try[-1]._replace(trouble=once)
        yield from outcomes
        for script in batch[len(outcomes) :]:
            yield self._step_through(script, timeout)

    def _step_through(self, script: Script, patience: float) -> Outcome:
        replies: list[Reply] = []
        if trouble := self._start():
            return Outcome(script, replies, trouble, self._starts)
        for step in script:
            reply = self._ask(step, patience)
            if isinstance(reply, Trouble):
                return Outcome(script, replies, reply, self._starts)
            replies.append(reply)
        return Outcome(script, replies, None, self._starts)

    def _ask(self, step: Step, patience: float) -> Reply | Trouble:
        assert self._process
        self._process.send(_encode_lines([step]))
        lines = self._take_lines(1, patience)
        reply = self._read(step, lines[0] if lines else None, max(patience, self.timeout))
        if self._process and (surplus := self._surplus(lines[1:], {type(step)})):
            return replace(reply, kind=surplus.kind) if isinstance(reply, Trouble) else surplus
        return reply

    def _take_lines(self, count: int, patience: float) -> list[bytes]:
        assert self._process
        self._process.wait_for_lines(count, patience)
        lines, self._process.lines = self._process.lines, []
        return lines

    def _read(self, step: Step, line: bytes | None, waited: float) -> Reply | Trouble:
        """Makes sense of a line, or of its absence. After fatal trouble the process is gone."""
        assert self._process
        reply: Reply | Trouble
        if line is None:
            reply = explain_silence(self._process, waited, self.launch.is_python)
        else:
            reply = read_reply(step, line, self._dice, self.launch.is_python)
        if isinstance(reply, Trouble) and reply.kind.is_fatal:
            self.restart()
        elif line and len(line) < _REMEMBERED_BYTES:
            known = self._known[type(step)]
            if len(known) == _REMEMBERED_REPLIES:
                known.clear()
            known[line] = reply
        return reply

    def _surplus(self, lines: list[bytes], occasions: set[object]) -> Trouble | None:
        """Looks for a line too many, which would put every later reply out of step.

        It may come a moment late, so each kind of request or trouble is worth one short wait.
        """
        if not lines and not self.launch.is_python:
            lines = self._take_lines(1, 0 if occasions <= self._waited_for else _SURPLUS_SECONDS)
            self._waited_for |= occasions
        if not lines:
            return None
        self._waited_for.clear()
        self.restart()
        cause = f"It printed a line too many: {quote(lines[0])}."
        return Trouble(TroubleKind.NOISE, cause, ONLY_REPLIES)


def _cannot_start(program: str, error: OSError) -> Trouble:
    cause = f"`{program}` cannot be started: {error.strerror}."
    fix = "Make it executable, or put its interpreter first, as in `-- node game.js`."
    if isinstance(error, FileNotFoundError):
        cause = f"The command `{program}` was not found."
        fix = "Check its spelling, and that it is installed and on the PATH."
        if os.path.exists(program):
            fix = f"Write `./{program}`, or put its interpreter first."
            if os.sep in program:
                fix = "The file is there, so check the interpreter that its first line names."
        elif " " in program:
            fix = "Give the command and its arguments as separate words, without quotes."
    return Trouble(TroubleKind.EXIT, cause, fix)
