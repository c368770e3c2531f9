"""Runs the search in a process of its own."""

import json
import os
import subprocess
from pathlib import Path
from time import monotonic
from typing import Any

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.targets.binding.search.question import Answer, CardCode

SECONDS = 60
"""The search counts its work and needs a few seconds. This is for code that blocks."""
_SEARCH = str(Path(__file__).with_name("search") / "__main__.py")


class OutOfTime(Exception):
    """The caller's deadline came before the search had ended."""


def ask(question: dict[str, Any], python: str, label: str, deadline: float) -> Answer:
    seconds = min(SECONDS, deadline - monotonic())
    try:
        done = subprocess.run(
            [python, _SEARCH],
            input=json.dumps(question).encode(),
            capture_output=True,
            cwd=question["folder"],
            # As in the check, or a list that is made from a set would come in another order there.
            env={"PYTHONHASHSEED": "0", **os.environ},
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        if seconds < SECONDS:
            raise OutOfTime from None
        raise InputError(
            f"`{label}` was still busy or waiting after {SECONDS} seconds, and was stopped. "
            'Put the code that runs the game under `if __name__ == "__main__":`.'
        ) from None
    except OSError as error:
        raise InputError(f"Cannot start `{python}`: {error.strerror}.") from None
    try:
        data = json.loads(done.stdout)
    except ValueError:
        said = done.stderr.decode(errors="replace").strip()[-2000:]
        raise InputError(
            f"Python ended with status {done.returncode} while `{label}` was searched for its "
            f"scoring code.\n{said}".rstrip()
        ) from None
    return Answer(**data | {"card": data["card"] and CardCode(**data["card"])})
