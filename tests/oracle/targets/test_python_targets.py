"""Functions and classes, as the host presents them."""

import pytest

from tests.oracle.targets.requests import CHOOSE, ENTER, NEW, ROLL, score, trouble_at_the_three
from tests.running import shipped
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.replies import MoveReply, Points
from yahtzee_oracle.targets import Target, TroubleKind, python_target
from yahtzee_oracle.targets.launch import HOST

FUNCTION = """
import ctypes, os, sys
def it(dice, box):
    if dice[0] == 3:
        {fault}
    return dice[0]
"""
CLASS = """
class it:
    total = 0
    def enter(self, dice, box): {enter}
    {more}
"""


def run(target, *script):
    with target:
        return target.run_one(script)


def test_prints_and_changed_arguments_disturb_nothing(hosted):
    source = """
        import os, sys
        print("Welcome!")
        def it(dice, box):
            print('{"points": 0}', "\\ud800")
            os.write(1, b"below Python\\n")
            print("x" * 1000, file=sys.stderr)
            assert os.read(0, 99) == b""
            return dice.pop(0)
    """
    outcome = run(hosted(source), *[score(4)] * 1000)
    assert outcome.replies == [Points(4)] * 1000


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("raise ValueError('three')", "crash", ['mine.py", line 5, in it', "ValueError: three"]),
        ("it(dice, box)", "crash", ["RecursionError"]),
        ("raise KeyboardInterrupt", "crash", ["KeyboardInterrupt"]),
        ("input('Again? ')", "crash", ["`input()`", "line 5"]),
        ("exit()", "crash", ["`exit()`", "line 5"]),
        ("os._exit(7)", "exit", ["status 7"]),
        ("ctypes.string_at(0)", "exit", ["signal 11", "line 5 in it"]),
        ("while True: print('again')", "hang", ["endless loop", 'mine.py", line 5 in it']),
        ("return None", "bad_reply", ["returned None"]),
        ("return True", "bad_reply", ["returned True"]),
        ("return 2.5", "bad_reply", ["returned 2.5"]),
        ("return float('nan')", "bad_reply", ["returned nan"]),
        ("return '3'", "bad_reply", ["returned '3'"]),
        ("return {3}", "bad_reply", ["<set object>"]),
    ],
)
def test_an_unruly_function(hosted, fault, kind, words):
    trouble = trouble_at_the_three(hosted(FUNCTION.format(fault=fault), timeout=0.9))
    assert trouble.kind == kind
    assert all(word in trouble.explain() for word in words), trouble
    assert HOST not in trouble.explain()


def test_observations_of_every_form_and_numpy_values(hosted):
    source = """
        import numpy as np
        class it:
            def __init__(self): self.total = np.int8(5)
            def roll(self, hold, faces): self.dice = np.array(faces)
            def choose(self, box): return np.False_
            def enter(self, dice, box): return 0
            def bonuses(self): return 1.0
            upper_subtotal = property(lambda self: np.float32(2))
            over = np.True_
    """
    target = hosted(source)
    seen = {"total": 5, "upper_subtotal": 2, "bonuses": 1, "over": True}
    assert run(target, NEW, ENTER, ROLL, CHOOSE).replies == [
        MoveReply(True, **seen),
        MoveReply(True, **seen),
        MoveReply(True, ROLL.faces, **seen),
        MoveReply(False, **seen),
    ]
    assert target.levels == ("card", "game")


def test_a_refusal_shows_what_it_changed_and_why(hosted):
    target = hosted(CLASS.format(enter="self.total += 1; raise ValueError('taken')", more=""))
    _, refusal, fresh = run(target, NEW, ENTER, NEW).replies
    assert (refusal.ok, refusal.reason, refusal.total) == (False, "ValueError: taken", 1)
    assert 'mine.py", line 4, in enter' in refusal.traceback
    assert fresh == MoveReply(True, total=0)
    assert target.levels == ("card",)


@pytest.mark.parametrize(
    ("enter", "more", "answered", "words"),
    [
        ("{}[box]", "", 1, "KeyError: 'chance'"),
        ("pass", "def __init__(self): int('x')", 0, "ValueError"),
        ("pass", "def over(self): int('x')", 0, "ValueError"),
        ("pass", "over = property(lambda self: self.typo)", 0, "AttributeError"),
    ],
)
def test_a_crash_is_never_a_refusal(hosted, enter, more, answered, words):
    outcome = run(hosted(CLASS.format(enter=enter, more=more)), NEW, ENTER, ENTER)
    assert (len(outcome.replies), outcome.trouble.kind) == (answered, TroubleKind.CRASH)
    assert words in outcome.trouble.detail


def test_input_after_exit_is_still_a_crash(hosted):
    source = CLASS.format(enter="next(self.acts)()", more="acts = iter([exit, input])")
    with hosted(source) as target:
        first, second = target.run([[NEW, ENTER]] * 2)
    assert "exit()" in first.trouble.cause
    assert "input()" in second.trouble.cause


def test_a_file_imports_its_neighbours_whatever_its_own_name(hosted, tmp_path):
    (tmp_path / "process.py").write_text("POINTS = 9")
    source = "import json, process\ndef it(dice, box): return json.loads(str(process.POINTS))"
    assert run(hosted(source, file="json.py"), score(1)).replies == [Points(9)]
    assert not (tmp_path / "__pycache__").exists()


def test_a_module_is_found_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/game.py").write_text("class Rules:\n    def it(dice, box): return 8")
    monkeypatch.chdir(tmp_path)
    target = Target(python_target("pack.game:Rules.it"), shipped("handheld").spec)
    assert run(target, score(1)).replies == [Points(8)]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def it(:", "SyntaxError"),
        ("import no_such_package", "no_such_package'\nInstall"),
        ("from . import cards", "package.module:NAME"),
        ("name = input()", "__main__"),
        ("raise SystemExit", "__main__"),
        ("def its(dice, box): ...", "Did you mean `its`?"),
        ("def points(dice, box): ...", "It has: points."),
        ("it = 3", "neither a function nor a class"),
        ("def it(dice): ...", "cannot be called as"),
        ("class it:\n def roll(self): ...", "lacks the methods"),
        (CLASS.format(enter="...", more="def __init__(self, name): ..."), "without arguments"),
    ],
)
def test_a_target_that_does_not_load(hosted, source, words):
    with pytest.raises(InputError, match="does not load") as raised, hosted(source):
        pass
    assert words in str(raised.value)
    assert HOST not in str(raised.value)
    assert "importlib" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("game.py", "Write `game.py:NAME`"),
        ("game.js", "after `--`"),
        ("missing.py:it", "no file `missing.py`"),
        ("missing.module:it", "no module `missing`"),
    ],
)
def test_a_target_that_is_not_there(text, words):
    with (
        pytest.raises(InputError, match=words),
        Target(python_target(text), shipped("handheld").spec),
    ):
        pass
