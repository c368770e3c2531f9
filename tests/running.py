"""Shared by the tests: rule sets made from text, and the command run in this process."""

import json
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from typing import NamedTuple

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cli.main import main
from yahtzee_oracle.language.load import load_spec, spec_from
from yahtzee_oracle.language.source import Source


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def command(*words):
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        status = main([str(word) for word in words])
    return Run(status, out.getvalue(), err.getvalue())


def spec_of(text):
    return spec_from(Source("mine.rules", text))


@cache
def shipped(name):
    return Machine(load_spec(name))
