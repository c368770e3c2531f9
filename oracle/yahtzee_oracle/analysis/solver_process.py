"""Runs the solver in a child process, which ends when this one does.

A game asks from a daemon thread, and Python can hang on exit while such a thread is inside Numba's
compiler.
"""

import atexit
import subprocess
import sys
from collections.abc import Callable

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Spec


def output_of(module: str, rules: str) -> bytes:
    """What the module, which calls `serve` when it is run, works out for the rule set."""
    command = [sys.executable, "-P", "-m", module, rules]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe)
    atexit.register(process.kill)
    content, complaint = process.communicate()
    atexit.unregister(process.kill)
    if process.returncode:
        why = complaint.decode(errors="replace").strip()
        raise InputError(why or f"the solver ended with status {process.returncode}")
    return content


def serve(work: Callable[[Spec], bytes]) -> None:
    try:
        sys.stdout.buffer.write(work(load_spec(sys.argv[1])))
    except Exception as error:  # the game shows a line, not a traceback
        sys.exit(str(error) or repr(error))
