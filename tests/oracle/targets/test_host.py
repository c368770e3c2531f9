"""The host by itself, as lines in and lines out."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.targets.host import Calls, Unusable
from yahtzee_oracle.targets.launch import HOST, find_python, names_python_object, python_target

HELLO = {"op": "hello", "protocol": 1, "rules": "plain", "dice": 5, "faces": 6}
NEW = {"op": "new"}
SCORE = {"op": "score", "dice": [1, 2, 3, 4, 6], "box": "chance"}
ENTER = SCORE | {"op": "enter"}


def converse(launch, *requests):
    lines = "".join(json.dumps(request) + "\n" for request in [HELLO, *requests])
    done = subprocess.run(
        launch.command, input=lines, cwd=launch.folder, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def ask(tmp_path):
    def replies(source, *requests, name="it", python=None):
        (tmp_path / "mine.py").write_text(dedent(source))
        return converse(python_target(f"{tmp_path / 'mine.py'}:{name}", python), *requests)

    return replies


def test_a_refusal_and_a_crash_say_where_in_the_users_code(ask, tmp_path):
    source = """
        import fractions
        class it:
            def enter(self, dice, box):
                fractions.Fraction(box if dice[0] == 1 else None)
    """
    *_, refusal, crash = ask(source, NEW, ENTER, ENTER | {"dice": [2] * 5})
    assert (refusal["ok"], crash["error"]) == (False, "It raised TypeError.")
    for reply in refusal, crash:
        assert reply["place"] == f"{tmp_path / 'mine.py'}:5"
        assert "fractions.Fraction(box" in reply["traceback"]
        assert HOST not in reply["traceback"]


def test_a_copy_is_reported_under_the_originals_name(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real/game.py").write_text("def points(d): return call(d)\ncall = len")
    copy = Path(shutil.copytree(tmp_path / "real", tmp_path / "copy"))
    (copy / "glue.py").write_text(
        "import game\ngame.call = lambda d: 1 / 0\ndef it(dice, box): return game.points(dice)"
    )
    _, crash = converse(python_target("glue.py:it", folder=copy, origin=tmp_path / "real"), SCORE)
    assert crash["place"] == f"{tmp_path / 'real/game.py'}:1"
    assert "in it" not in crash["traceback"]


def test_the_order_of_box_and_dice_follows_their_names(ask):
    source = """
        def it(category, dice_list): return len(category) * 100 + sum(dice_list)
        def unsure(x, dice): ...
        class Card:
            def enter(self, box, dice): self.total = it(box, dice)
    """
    assert ask(source, SCORE)[1] == {"points": 616}
    assert ask(source, NEW, ENTER, name="Card")[2] == {"ok": True, "total": 616}
    assert "`(x, dice)`, which looks like the wrong order" in ask(source, name="unsure")[0]["error"]


def test_the_throw_goes_to_targets_that_take_it(ask):
    source = """
        def it(dice, box, throw=None): return throw or 9
        def without(dice, box): return 0
        class Card:
            def enter(self, dice, box, throw=3): self.total = throw
        class Without:
            def enter(self, dice, box): ...
    """
    first = {"throw": 1}
    assert ask(source, SCORE | first, SCORE)[1:] == [{"points": 1}, {"points": 9}]
    replies = ask(source, NEW, ENTER | first, ENTER, name="Card")
    assert [reply["total"] for reply in replies[2:]] == [1, 3]
    assert "`without` has no parameter" in ask(source, SCORE | first, name="without")[1]["error"]
    assert "`throw=None`" in ask(source, NEW, ENTER | first, name="Without")[2]["fix"]


def test_a_dict_offers_the_levels_that_it_names(ask):
    source = """
        class Card:
            def enter(self, dice, box): self.total = 8
            def roll(self, hold, faces): ...
            def choose(self, box): ...
            def throw(self): ...
        it = {"dice": lambda: (6, 5, 4, 3, 3), "card": Card, "score": lambda dice, box: 7}
    """
    hello, thrown, points, _, entered = ask(source, {"op": "throw"}, SCORE, NEW, ENTER)
    assert hello["levels"] == ["score", "card", "dice"]
    assert (thrown, points, entered["total"]) == ({"dice": [6, 5, 4, 3, 3]}, {"points": 7}, 8)
    assert ask(source, name="Card")[0]["levels"] == ["card", "game"]


@pytest.mark.parametrize(
    ("levels", "words"),
    [
        ({"aces": 1}, "not one of levels"),
        ({"dice": lambda count: []}, "without arguments"),
        ({"game": int}, "lacks the methods of `game`"),
        ({"card": int, "game": str}, "different classes"),
    ],
)
def test_a_dict_that_is_no_target(levels, words):
    with pytest.raises(Unusable, match=words):
        Calls(levels, "it")


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """The oldest Python that is allowed, if this machine has it, with nothing installed."""
    found = [*Path.home().glob(".pyenv/versions/3.9*/bin/python"), shutil.which("python3.9")]
    folder = tmp_path_factory.mktemp("bare")
    for python in filter(None, [*found, sys.executable]):
        if not subprocess.run([python, "-m", "venv", "--without-pip", folder]).returncode:
            break
    return str(folder)


def test_another_python_needs_nothing_of_ours_and_gets_nothing_but_the_kit(ask, bare_python):
    source = """
        import random
        from yahtzee_oracle.adapters import Console, supplied_dice
        def it(dice, box):
            if box == "chance":
                game = Console(lambda: print(sum(random.choices(range(1, 7), k=5))))
                game.supply(dice)
                return game.number(".+")
            import msgspec
    """
    _, points, crash = ask(source, SCORE, SCORE | {"box": "aces"}, python=bare_python)
    assert points == {"points": 16}
    assert "No module named 'msgspec'" in crash["traceback"]


def test_a_python_that_is_not_there():
    with pytest.raises(InputError, match="no Python at `nowhere`"):
        find_python("nowhere")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (r"C:\work\game.py:Card", True),
        ("C:/work/game.py:Rules.score", True),
        ("game:score", True),
        (r"C:\work\game.py", False),
        ("C:/work", False),
        ("C:game.py", False),
        ("game.py:", False),
    ],
)
def test_a_drive_letter_is_no_module(text, named):
    assert names_python_object(text) is named
