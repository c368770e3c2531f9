"""How to start a target."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from yahtzee_oracle.errors import InputError

HOST = str(Path(__file__).with_name("host.py"))


@dataclass(frozen=True)
class Launch:
    """A picklable recipe for a process that speaks the protocol."""

    label: str
    """The target as the user wrote it."""
    command: tuple[str, ...]
    is_python: bool = False
    """Whether the process is our host, speaking for a Python function or class."""


def python_target(text: str) -> Launch:
    """For `path/to/file.py:NAME` or `package.module:NAME`. Nothing is loaded yet."""
    source, _, name = text.rpartition(":")
    if not source or not name:
        whole = text.rstrip(":")
        if whole.endswith(".py"):
            raise InputError(f"`{text}` names no function or class. Write `{whole}:NAME`.")
        raise InputError(
            f"`{text}` is not a Python target. Write `path/to/file.py:NAME` or "
            "`package.module:NAME`, or put a program's command line after `--`."
        )
    # -P keeps the host's own folder off the target's import path.
    return Launch(text, (sys.executable, "-P", HOST, source, name), is_python=True)


def command_target(command: Sequence[str]) -> Launch:
    """For a program that speaks the protocol itself. No shell is involved."""
    if not command:
        raise InputError("There is no command after `--`. Write, say, `-- node game.js`.")
    return Launch(shlex.join(command), tuple(command))
