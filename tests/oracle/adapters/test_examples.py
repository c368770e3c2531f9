"""The manual's console game and learning environment, as they are and with seeded faults."""

import random
import shutil
import sys
from pathlib import Path

import pytest

from tests.running import shipped
from yahtzee_oracle.adapters import Console
from yahtzee_oracle.game.playing import Player
from yahtzee_oracle.game.steps import NEW, Choose, Roll
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.targets.host.answering import Host
from yahtzee_oracle.targets.host.files import UserFiles

EXAMPLES = Path(__file__).parents[3] / "docs/examples"
GAMES = {"console": "console_game.py", "environment": "environment.py"}
# The example, a change to it, and what then goes wrong first.
FAULTS = [
    ("console", "35 if", "30 if", "total"),
    ("console", "throws < 3", "throws < 4", "ok"),
    ("console", "len(card) < len(BOXES)", "len(card) < len(BOXES) - 1", "over"),
    ("console", " and word not in card", "", "ok"),
    ("console", "int(place) - 1]", "int(place) - 2]", "dice"),
    ("environment", "before < 63 <= self.upper", "63 <= self.upper", "total"),
    ("environment", "self.throws < 3", "self.throws < 2", "ok"),
    ("environment", "may_throw), self.open]", "may_throw), self.open | True]", "ok"),
    ("environment", "not self.open.any(), False", "False, False", "over"),
]


@pytest.fixture
def adapter(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", [])

    def seeded(example, right="", wrong=""):
        source = (EXAMPLES / GAMES[example]).read_text()
        assert right in source
        (tmp_path / GAMES[example]).write_text(source.replace(right, wrong))
        return str(shutil.copy(EXAMPLES / f"{example}_adapter.py", tmp_path))

    yield seeded
    Console(lambda: None)
    sys.modules.pop("environment", None)


def games():
    """With holds, illegal moves, and dice that earn the upper bonus."""
    rng, machine = random.Random(0), shipped("plain")
    for _ in range(10):
        player = Player(machine, Level.GAME)
        player.send(NEW)
        for box in rng.sample(machine.spec.boxes * 2, 26):
            faces = [*range(1, 7), *[machine.spec.boxes.index(box) % 6 + 1] * 20]
            for _ in range(rng.randrange(5)):
                held = rng.randrange(5) if player.sees("throws") else 0
                hold = rng.sample([True] * held + [False] * (5 - held), 5)
                player.send(Roll(tuple(hold), tuple(rng.choices(faces, k=5))))
            player.send(Choose(box))
        yield from zip(player.steps, player.replies, strict=True)


def first_difference(file):
    host = Host(file, "Adapter", UserFiles(""))
    host.reply({"op": "hello"})
    for step, expected in games():
        reply = host.reply(step.as_json())
        for key, value in expected.as_json().items():
            if reply.get(key, value) != value:
                return key
        assert reply.keys() >= {"ok", "total", "over"}
    return None


@pytest.mark.parametrize("example", GAMES)
def test_an_example_plays_by_the_rules(adapter, example):
    assert first_difference(adapter(example)) is None


@pytest.mark.parametrize(("example", "right", "wrong", "key"), FAULTS)
def test_the_adapter_lets_a_fault_show(adapter, example, right, wrong, key):
    assert first_difference(adapter(example, right, wrong)) == key


def test_the_manual_shows_the_adapter_as_it_is():
    source = (EXAMPLES / "console_adapter.py").read_text()
    assert source[source.index("class Adapter") :] in (EXAMPLES.parent / "adapters.md").read_text()
