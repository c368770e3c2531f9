import json
from functools import cache

import pytest

from tests.running import command
from yahtzee_oracle.replay import report

# What is derived from a rule set is remembered only for the very same object.
LOAD_ONCE = cache(report.load_spec)
SEARCH_ONCE = cache(lambda spec, new=report.WitnessSearch: new(report.Machine(spec)))


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "load_spec", LOAD_ONCE)
    monkeypatch.setattr(report, "WitnessSearch", lambda machine: SEARCH_ONCE(machine.spec))

    def run(content, *options):
        """The content is text, bytes, or a list of lines and JSON objects."""
        if isinstance(content, list):
            content = "\n".join(c if isinstance(c, str) else json.dumps(c) for c in content)
        path = tmp_path / "game.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return command("replay", path, *options)

    return run
