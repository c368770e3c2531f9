"""Finds out why a reply did not come. The process is of no further use afterwards."""

import signal
from time import monotonic

from yahtzee_oracle.reporting.printable import printable
from yahtzee_oracle.targets.launch import HOST
from yahtzee_oracle.targets.process import Process
from yahtzee_oracle.targets.replies import quote
from yahtzee_oracle.targets.trouble import Trouble, TroubleKind

_LAST_WORDS_SECONDS = 0.5
_TAIL_LINES = 15
_TAIL_WIDTH = 200
_WINDOWS_CRASH = 0xC0000000
_STACK_HEADING = "(most recent call first):"
_IF_SLOW = "If it is only slow, raise `--timeout`."


def explain_silence(process: Process, waited: float, is_host: bool) -> Trouble:
    unfinished = process.unfinished
    status = process.exit_status(_LAST_WORDS_SECONDS if process.output_ended else 0)
    if status is not None or process.output_ended:
        cause = f"It {_ending(status)} before it replied."
        fix = "Keep answering, one line for each request, until standard input ends."
        if is_host:
            fix = "Look for `os._exit`, a fault in an extension module, or runaway memory."
        elif unfinished:
            cause += f" Its last output, {quote(unfinished)}, has no newline."
        return Trouble(TroubleKind.EXIT, cause, fix, stderr_tail(process))

    cause = f"It hung: no reply came within {waited:g} s."
    fix = f"Look for an endless loop, or a request that it never answers. {_IF_SLOW}"
    detail = stderr_tail(process)
    if is_host:
        fix = f"Look for an endless loop, or a wait for something that never comes. {_IF_SLOW}"
        detail = _stack(process)
    elif unfinished:
        cause = f"It printed {quote(unfinished)}, and no newline within {waited:g} s."
        fix = "End each reply with a newline, then flush. Prompts go to standard error."
    elif _speaks_at_end_of_input(process):
        cause = "Its reply came only once its input was closed, so its output is buffered."
        fix = (
            "Flush standard output after each reply (C: `fflush(stdout)`; Python: `flush=True`), "
            "and answer each line as it comes instead of reading all input first."
        )
    return Trouble(TroubleKind.HANG, cause, fix, detail)


def stderr_tail(process: Process) -> str:
    lines = process.stderr_tail.decode(errors="replace").strip("\r\n").splitlines()
    return "\n".join(printable(line[:_TAIL_WIDTH].rstrip()) for line in _own(lines)[-_TAIL_LINES:])


def _own(lines: list[str]) -> list[str]:
    """Drops our frames, which are the outermost, from a stack that `faulthandler` printed."""
    for index, line in enumerate(lines):
        if HOST in line:
            return [line for line in lines[:index] if "<frozen " not in line]
    return lines


def _ending(status: int | None) -> str:
    if status is None:
        return "closed its standard output"
    if status >= _WINDOWS_CRASH:
        return f"crashed with the Windows error 0x{status:X}"
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"


def _speaks_at_end_of_input(process: Process) -> bool:
    process.close_input()
    process.wait_for_lines(1, _LAST_WORDS_SECONDS)
    return b"".join([*process.lines, process.unfinished]).count(b"{") > 0


def _stack(process: Process) -> str:
    """Asks the host's `faulthandler` where the target is."""
    process.stderr_tail = b""
    if not process.ask_for_its_stack():
        return ""
    deadline = monotonic() + _LAST_WORDS_SECONDS
    while HOST.encode() not in process.stderr_tail and monotonic() < deadline:
        process.pump(deadline - monotonic())
    _, found, stack = process.stderr_tail.decode(errors="replace").partition(_STACK_HEADING)
    frames = _own(stack.splitlines()[1:])[:_TAIL_LINES]
    return "\n".join([f"It was here {_STACK_HEADING}", *frames]) if found and frames else ""
