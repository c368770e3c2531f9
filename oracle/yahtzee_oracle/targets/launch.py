"""How to start a target."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.targets.system import command_line

HOST = str(Path(__file__).with_name("host"))
"""The folder of the host's files."""
_PYTHON_IN_AN_ENVIRONMENT = (["bin", "python"], ["Scripts", "python.exe"], ["python.exe"])


@dataclass(frozen=True)
class Launch:
    """A picklable recipe for a process that speaks the protocol."""

    label: str
    """The target as the user wrote it."""
    command: tuple[str, ...]
    is_python: bool = False
    """Whether the process is our host, speaking for a Python function or class."""
    environment: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Variables to set, over those that it inherits."""
    folder: Path | None = None
    """Where it starts, if not in the current folder."""


def names_python_object(text: str) -> bool:
    """Whether it ends in `:NAME`. The colon of a Windows drive starts no name."""
    source, _, name = text.rpartition(":")
    return bool(source and name) and not name.endswith(".py") and not {"/", "\\"} & set(name)


def python_target(
    text: str, python: str | None = None, folder: Path | None = None, origin: Path | None = None
) -> Launch:
    """For `path/to/file.py:NAME` or `package.module:NAME`. Nothing is loaded yet.

    If `folder` is a copy of `origin`, then tracebacks and faulty lines name the files there.
    """
    if not names_python_object(text):
        whole = text.rstrip(":")
        if whole.endswith(".py"):
            raise InputError(f"`{text}` names no function or class. Write `{whole}:NAME`.")
        raise InputError(
            f"`{text}` is not a Python target. Write `path/to/file.py:NAME` or "
            "`package.module:NAME`, or put a program's command line after `--`."
        )
    source, _, name = text.rpartition(":")
    command = [find_python(python), os.path.join(HOST, "__main__.py"), source, name]
    if origin:
        command.append(os.path.abspath(origin))
    return Launch(text, tuple(command), is_python=True, folder=folder)


def find_python(python: str | None) -> str:
    """The full path of an interpreter, given as a path, a command or a virtual environment."""
    if python is None:
        return sys.executable
    inside = (os.path.join(python, *way) for way in _PYTHON_IN_AN_ENVIRONMENT)
    for place in (python, f"{python}.exe", *inside):
        if found := shutil.which(place):
            # Following a link would lead out of a virtual environment.
            return os.path.abspath(found)
    raise InputError(
        f"There is no Python at `{python}`. "
        "Give `--python` an interpreter, such as `.venv/bin/python`, or its virtual environment."
    )


def command_target(command: Sequence[str], folder: Path | None = None) -> Launch:
    """For a program that speaks the protocol itself. No shell is involved."""
    if not command:
        raise InputError("There is no command after `--`. Write, say, `-- node game.js`.")
    return Launch(command_line(command), tuple(command), folder=folder)
