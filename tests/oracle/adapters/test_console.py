import sys
import threading
import time
import traceback
from textwrap import dedent

import pytest

from yahtzee_oracle.adapters import Console


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def console(source):
        (tmp_path / "game.py").write_text(dedent(source))
        return Console(tmp_path / "game.py")

    yield console
    Console(lambda: None)


def test_it_waits_for_lines_and_for_dice(start):
    outside = (sys.stdin, sys.stdout, time.sleep)
    game = start("""
        import os, random, sys
        from time import sleep
        if __name__ == "__main__":
            count = int(input("\\x1b[31mHow many?"))
            sleep(9999), os.system("cls")
            print("Dice:", [random.randint(1, 6) for _ in range(count)], "for 1-2, at -3")
            sys.stdin.readline()
            exit()
    """)
    assert (game.screen, game.wants_line) == ("How many?", True)
    assert (game.type(3), game.wants_dice) == ("", True)
    assert (game.supply([6]), game.wants_dice) == ("", True)
    assert game.supply([2, 5, 1]).startswith("Dice: [6, 2, 5]")
    game.type("")
    assert (game.ended, game.variables["count"]) == (True, 3)
    assert (game.numbers(r"\[(.*)\]"), game.numbers("for.*")) == ([6, 2, 5], [1, 2, -3])
    assert (game.number("at .*"), game.number("Total", default=0)) == (-3, 0)
    assert (sys.stdin, sys.stdout, time.sleep) == outside


def test_a_call_at_the_wrong_time_says_what_the_program_was_doing(start):
    game = start("import random\nrandom.randint(0, 6)\ninput('Keep? ')")
    with pytest.raises(RuntimeError, match=r"waits for a line.*Keep\?.*`randint\(0, 6\)`"):
        game.supply([1])
    with pytest.raises(RuntimeError, match="No number matches 'Total'"):
        game.number("Total")
    with pytest.raises(RuntimeError, match=r"Cannot type 'b'. The program has ended"):
        game.type("a", "b")


def test_a_value_error_is_a_crash_with_the_programs_own_line(start):
    with pytest.raises(RuntimeError, match="crashed with ValueError") as raised:
        start("\nint(input())").type("x")
    assert traceback.extract_tb(raised.tb)[-1][1:] == (2, "<module>", "int(input())")


def test_each_game_starts_afresh_in_its_other_files_too(start, tmp_path):
    (tmp_path / "its_card.py").write_text("card = []")
    source = "from its_card import card\ncard.append(1)\ninput(card)"
    assert [start(source).screen for _ in range(2)] == ["[1]", "[1]"]


@pytest.mark.parametrize(("handler", "left_asleep"), [("print('Again')", 0), ("pass", 1)])
def test_a_bare_except_cannot_keep_an_old_game_running(start, handler, left_asleep):
    before = set(threading.enumerate())
    old = start(f"while True:\n try: input()\n except: {handler}")
    (thread,) = set(threading.enumerate()) - before
    assert Console(lambda: print("new")).screen == "new\n"
    thread.join(0.05 if left_asleep else 30)
    assert (old.ended, thread.is_alive()) == (True, bool(left_asleep))
