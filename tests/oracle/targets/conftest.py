import sys
from textwrap import dedent, indent

import pytest

from tests.running import shipped
from yahtzee_oracle.targets import Target, command_target, python_target

# A well-behaved program. `fault` runs before each reply, and may change `reply`.
PROGRAM = """
import json, os, subprocess, sys, time
def say(text): print(text, flush=True)
{start}
for line in sys.stdin:
    request = json.loads(line)
    first = request["dice"][0] if request["op"] == "score" else 0
    reply = {{"points": first, "ok": True}}
    if request["op"] == "hello":
        reply = {{"protocol": 1, "name": "mini", "levels": ["card", "telepathy", "score"]}}
{fault}
    say(json.dumps(reply))
"""


@pytest.fixture
def program(tmp_path):
    def make(fault="", start="", **options):
        path = tmp_path / "program.py"
        path.write_text(PROGRAM.format(start=dedent(start), fault=indent(dedent(fault), "    ")))
        command = [sys.executable, "-I", "-S", str(path)]
        return Target(command_target(command), shipped("handheld").spec, **options)

    return make


@pytest.fixture
def hosted(tmp_path):
    def make(source, name="it", file="mine.py", **options):
        (tmp_path / file).write_text(dedent(source), encoding="utf-8")
        return Target(
            python_target(f"{tmp_path / file}:{name}"), shipped("handheld").spec, **options
        )

    return make
