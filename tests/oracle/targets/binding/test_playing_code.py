"""Scoring code that is mixed with playing is bound without playing."""

import pytest

from tests.oracle.targets.binding.shapes import (
    YAHTZEE,
    program,
    verdict,
    written,
    wrong_boxes,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.programs import Program
from yahtzee_oracle.targets.binding import bind

SHAPES = {
    "a script": """
        import random
        total = 0
        for turn in range(13):
            d = []
            input("Ready?")
            while len(d) < 5: d.append(random.randint(1, 6))
            word = input("Where? ")
            number = int(word)
            gain = 0
            if number == {number}: gain = {points}
            total += gain + 100 * (len(set(d)) == 1)
    """,
    "a turn": """
        from random import randint
        def play(sheet):
            while True:
                n1, n2, n3, n4, n5 = [randint(1, 6) for _ in range(5)]
                if input("Again? ") != "y": break
            d = [n1, n2, n3, n4, n5]
            wish = input("Where? ")
            if wish == {name!r}: sheet[wish] = {points}
            input("Next?")
        play(dict.fromkeys({names!r}))
    """,
    "functions that only show their points": """
        import tkinter
        label = tkinter.Label()
        def on_{identifier}(d): points = {points}; label.config(text=points)
    """,
    "a constructor that plays": """
        import random, tkinter
        class Window(tkinter.Frame):
            def __init__(self, master):
                tkinter.Frame.__init__(self, master)
                self.rows = dict.fromkeys({names!r})
                while True: input()
                self.xs = []
            def shake(self, how, many):
                self.xs.append(random.randint(1, 6))
            def mark(self, row):
                d = self.xs
                if row == {name!r}: self.rows[row] = {points}
        Window(None)
    """,
    "a list of players": """
        players, turn = [], 0
        class Player:
            def __init__(self, name): self.rows = dict.fromkeys({names!r})
        def mark(d, row):
            if row == {name!r}: players[turn].rows[row] = {points}
        def main():
            while name := input(): players.append(Player(name))
    """,
    "a card of dice": """
        class Card:
            def __init__(self): self.kept = [None] * 13
            def scores(self):
                rows = []
                d = self.kept[{index}]; rows.append(({points}) if d else 0)
                return rows
    """,
    "a question for dice that do not qualify": """
        sheet = dict.fromkeys({names!r})
        def pay(points):
            return points if points or input("Take a zero? ") == "ok" else None
        def mark(d):
            word = input("Where? ")
            if word == {name!r}: sheet[word] = pay({points})
    """,
}
# Right, and never used.
DECOY = """
def demonstration():
    d, category = eval(input())
    if category == {name!r}: points = {points}
"""


@pytest.mark.parametrize("shape", SHAPES)
def test_seeded_faults_are_found_in_each_shape(shape, tmp_path):
    faults = {"three_of_a_kind", "full_house"}
    assert verdict(tmp_path, program(SHAPES[shape], *faults)) == faults


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_a_right_program_is_not_blamed(shape, tmp_path):
    assert verdict(tmp_path, program(SHAPES[shape])) == set()


@pytest.mark.slow
def test_lines_that_the_game_never_runs_are_a_decoy(tmp_path):
    text = program(DECOY) + program(SHAPES["a script"], "full_house")
    assert verdict(tmp_path, text) == {"full_house"}


@pytest.mark.slow
def test_lines_are_not_blamed_for_a_test_that_was_cut_short(tmp_path):
    points = [*YAHTZEE[:8], "25", *YAHTZEE[9:]]
    asking = 'word = input("Where? ")'
    testing = f"{asking}\n    while word == '9' and len(set(d)) != 2: {asking}"
    text = program(SHAPES["a script"], points=points).replace(asking, testing)
    with bind(written(tmp_path, text)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("full_house",), set())


@pytest.mark.slow
def test_a_question_for_some_dice_that_qualify_is_no_refusal(tmp_path):
    points = [*YAHTZEE[:6], f"input('Joker?') if d == [6] * 5 else {YAHTZEE[6]}", *YAHTZEE[7:]]
    text = program(SHAPES["a question for dice that do not qualify"], points=points)
    with bind(written(tmp_path, text)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("three_of_a_kind",), set())


@pytest.mark.slow
def test_a_list_of_the_boxes_that_qualify_is_a_test(tmp_path):
    offers = """
        def offers(d):
            found = []
            if {points}: found.append({name!r})
            return found
    """
    marking = """
        sheet = dict.fromkeys({names!r})
        def mark(d, row):
            if row == {name!r}: sheet[row] = {points}
    """
    untested = [*YAHTZEE[:6], "sum(d)", "sum(d)", "25", "30", "40", "50", "sum(d)"]
    text = program(offers, "full_house") + program(marking, points=untested)
    assert verdict(tmp_path, text) == {"full_house"}


def test_a_guessed_number_is_not_opened_as_a_file(tmp_path):
    text = "def save_score(dice, number):\n    with open(number) as file: return sum(dice)\n"
    with pytest.raises(InputError, match="Could not tell"), bind(written(tmp_path, text)):
        pass


def test_lines_run_after_what_leads_to_them(tmp_path):
    text = """\
def play(bonus):
    hand = roll()
    hand.sort()
    word = input()
    if word == "low":
        gain = hand[0] + bonus
    input()
"""
    written(tmp_path, text)
    loaded = Program(tmp_path)
    loaded.load("game.py")
    assert loaded.lines("game.py", 5, 6)(hand=[4, 2], word="low", bonus=10) == {"gain": 12}
    with pytest.raises(ValueError, match="line 40"):
        loaded.lines("game.py", 40, 41)
