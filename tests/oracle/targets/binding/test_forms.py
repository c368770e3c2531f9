"""Rarer forms of the dice, the card and the scorer's object."""

import pytest

from tests.oracle.targets.binding.shapes import NAMES, SCORER, YAHTZEE, program, verdict

FORMS = {
    "rows for the boxes that pay, on a card that only the scorer shows": """
        def offers(d, sheet):
            found = []
            if sheet[{index}] == "" and ({points}): found.append(({number}, {points}, "button"))
            return found, False
    """,
    "several offers for a box, the least first": """
        def offers(d):
            found = {{}}
            if {points}: found[{name!r}] = sorted({{min(d), {points}}})
            return found
    """,
    "dice beside their holds": """
        def score_{identifier}(dice): d = list(dice[1]); return {points}
    """,
    "a result that has the roll in it, or None": """
        class Result:
            def __init__(self, roll, points): self.roll, self.points = roll, points
        def result(d, points): return Result(d, points) if points else None
        SCORERS = {{
            {name!r}: lambda d: result(d, {points}),
        }}
    """,
    "flags that the game works out from dice with an unknown name": """
        import random
        aaa, ooo, xxx, got = [0] * 5, [False] * 13, [False] * 13, 0
        def fff(flags, d):
            flags[{index}] = bool({points})
            return flags
        def ggg(uuu_list, vvv, www, got):
            at = uuu_list.index(True)
            if at == 0: got = vvv.count(1)
            if at == 1: got = vvv.count(2) * 2
            if at == 2: got = vvv.count(3) * 3
            if 2 < at < 6: got = vvv.count(at + 1) * (at + 1)
            if at > 5: got = www[at] * [sum(vvv), sum(vvv), 25, 30, 40, 50, sum(vvv)][at - 6]
            return got
        while True:
            for n in range(5): aaa[n] = random.randint(1, 6)
            ooo = fff(ooo, aaa)
            got = ggg(xxx, aaa, ooo, got)
    """,
    "a window that is slow to build": """
        import tkinter
        class Window:
            def __init__(self, root):
                self.dice = [1] * 5
                for n in range(600): tkinter.Label(root, text=n).grid(row=n)
            def score(self, category):
                d = self.dice
                if category == {name!r}: return {points}
    """,
    "an environment for a Gymnasium that is not installed": """
        import gym
        class Env(gym.Env):
            def __init__(self): self.action_space = gym.spaces.Discrete(13)
            def reset(self):
                self.card = [None] * self.action_space.n
                self.dice = self.np_random.integers(1, 7, size=5)
            def step(self, action):
                assert self.action_space.contains(action)
                d = self.dice.tolist()
                if action == {index}: self.card[action] = {points}
    """,
    "dice as dicts": """
        def score_{identifier}(dice): d = [die["value"] for die in dice]; return {points}
    """,
    "counts that only some boxes compare as an array": """
        import numpy as np
        def score(dice_count, category):
            d = [n + 1 for n in range(6) for _ in range(dice_count[n])]
            if category in (6, 7) and not np.any(dice_count >= 3): return 0
            if category == {index}: return {points}
    """,
    "a constructor that plays a whole game": """
        import random
        class Game:
            def __init__(self):
                for _ in range(13): self.dice = [random.randint(1, 6) for _ in range(5)]
            def score_{identifier}(self): d = self.dice; return {points}
    """,
    "a card that a method lays out": """
        class Card:
            def __init__(self): self.rows = {{}}
            def reset(self): self.rows = dict.fromkeys({names!r}, 0)
            def score_{identifier}(self, d): return self.rows[{name!r}] or ({points})
    """,
    "a sound with the name of a method": """
        import pygame, random
        roll = pygame.mixer.Sound("roll.wav")
        class Cup:
            def __init__(self): self.dice = [1] * 5
            def roll(self): self.dice = [random.randint(1, 6) for _ in self.dice]
            def score_{identifier}(self): d = self.dice; return {points}
    """,
    "a row of the card as the box": """
        rows = [{{"title": title, "points": 0}} for title in {names!r}]
        def fill(row, d):
            if row["title"] == {name!r}: row["points"] = {points}
    """,
    "a row of the object's own card as the box": """
        class Row:
            def __init__(self, title): self.title = title
        class Card:
            def __init__(self): self.rows = [Row(title) for title in {names!r}]
            def score(self, row, d):
                if row.title == {name!r}: return {points}
    """,
    "a constructor that takes a cup": """
        import random
        class Cup:
            def shake(self): self.up = [random.randint(1, 6) for _ in range(5)]
            def roll(self): self.shake()
            def look(self): return self.up
        class Result:
            def __init__(self, shaker):
                d = shaker.look()
                self.{identifier} = {points}
    """,
    "a hand that is told how many dice it has": """
        import random
        class Hand:
            def __init__(self, n=1): self.__up = tuple(random.randint(1, 6) for _ in range(n))
            def score_{identifier}(self): d = list(self.__up); return {points}
    """,
    "a hand that is a Counter": """
        import collections
        class Hand(collections.Counter):
            def faces(self): return list(self.elements())
        def score_{identifier}(hand): d = hand.faces(); return {points}
    """,
    "five variables without numbers": """
        import random
        def shake():
            global v, w, x, y, z
            v = random.randint(1, 6); w = random.randint(1, 6); x = random.randint(1, 6)
            y = random.randint(1, 6); z = random.randint(1, 6); input()
        v = w = x = y = z = 1
        def score_{identifier}(): d = [v, w, x, y, z]; return {points}
    """,
    "a global list of dicts": """
        cup = [{{"held": False, "value": 1}} for _ in range(5)]
        def score_{identifier}(): d = [die["value"] for die in cup]; return {points}
    """,
    "dice and points in Tk's variables": """
        from tkinter import *
        dice = [IntVar() for _ in range(5)]
        shown = {{name: StringVar() for name in {names!r}}}
        def press(name):
            d = [die.get() for die in dice]
            if name == {name!r}: shown[name].set({points})
        Tk().mainloop()
    """,
    "dice and points on Tk's labels": """
        import tkinter as tk
        class Game(tk.Frame):
            def __init__(self):
                self.dice = [tk.Button(self, text="?") for _ in range(5)]
                self.labels = [tk.Label(self) for _ in range(13)]
                self.labels[0].grid(row=0)
            def score(self, index):
                d = [int(die["text"]) for die in self.dice]
                if self.dice[0].cget("state") != "normal": return
                if index == {index}: self.labels[index].config(text=str({points}))
    """,
    "functions that are only numbered": """
        def button{number}(d): return {points}
    """,
    "an inherited list of dice": """
        class Table:
            saved = []
        class Card(Table):
            def score_{identifier}(self): d = self.saved; return {points}
    """,
    "the box as the round, in a global": """
        turn = 0
        def score(d):
            if turn == {number}: return {points}
    """,
    "dice as pairs of a face and a flag": """
        cup = [[1, False] for _ in range(5)]
        def score_{identifier}(): d = [die[0] for die in cup]; return {points}
    """,
    "an array of dice that are numbered from 0": """
        import numpy as np
        class Table:
            def __init__(self): self.dice = np.zeros(5, dtype=int)
            def score(self, index):
                d = [int(face) + 1 for face in self.dice]
                if index == {index}: return {points}
    """,
    "a constructor that takes the box and the dice": """
        class Turn:
            def __init__(self, option, hand): self.wanted, self.hand = option, hand
            def score(self):
                d, name = self.hand, self.wanted
                if name == {name!r}: return {points}
    """,
    "an abstract player": """
        import abc
        class Player(abc.ABC):
            @abc.abstractmethod
            def choose(self): pass
            def score_{identifier}(self, d): return {points}
    """,
    "counts in an array of the game's": """
        import numpy as np
        class Game:
            def __init__(self): self.dice = np.zeros(6, int)
            def faces(self): return [n + 1 for n in range(6) for _ in range(self.dice[n])]
            def score_{identifier}(self): d = self.faces(); return {points}
    """,
    "a list as the card": """
        def mark(d, category, marks):
            if len(marks) < 13: return
            if category == {name!r}: marks[{index}] = {points}
    """,
    "a flag beside each row": """
        p1 = [0] * 13
        r{number} = [0]  # {points}
        def mark(d, choice):
            if 0 < choice < 14: p1[choice - 1] = 1
            if choice == {number}: r{number}[0] = {points}
    """,
}


@pytest.mark.parametrize("form", FORMS)
def test_faults_are_found_in_each_form(form, tmp_path):
    faults = {"full_house", "three_of_a_kind"}
    assert verdict(tmp_path, program(FORMS[form], *faults)) == faults


def test_a_box_is_called_by_its_own_name_before_any_other(tmp_path):
    names, points = ["Five of a Kind", *NAMES], ["sum(d) * (len(set(d)) == 1)", *YAHTZEE]
    assert verdict(tmp_path, program(SCORER, names=names, points=points)) == set()


def test_a_box_that_never_pays_is_found_on_a_card_that_starts_empty(tmp_path):
    card = """
        def mark(d, category, card):
            if category == {name!r}: card[category] = {points}
    """
    points = [*YAHTZEE[:10], "40 if [1, 2, 3, 4, 5] in d else 0", *YAHTZEE[11:]]
    assert verdict(tmp_path, program(card, points=points)) == {"large_straight"}


@pytest.mark.parametrize("thrown", ["which", "(at for at in range(5) if which[at])"])
def test_a_roller_may_be_told_which_dice_to_throw(thrown, tmp_path):
    game = f"""
        import random
        class Game:
            def __init__(self): self.shown, self.text = [0] * 5, ""
            def roll(self, which):
                for at in {thrown}: self.shown[at] = random.randint(1, 6)
                self.text = "".join(map(str, self.shown))
            def {{identifier}}(self): d = list(map(int, self.text)); return {{points}}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


@pytest.mark.parametrize(
    ("generator", "throw"),
    [
        ("np.random.default_rng()", "self.luck.integers(1, 7, 5).tolist()"),
        ("None", "[int(np.random.randint(1, 7)) for _ in range(5)]"),
        ("random.Random()", "[self.luck.randint(1, 6) for _ in range(5)]"),
    ],
)
def test_a_roller_with_a_generator_of_its_own_is_rigged(generator, throw, tmp_path):
    game = f"""
        import random
        import numpy as np
        class Game:
            def __init__(self): self.luck, self.text = {generator}, ""
            def roll(self): self.text = " ".join(map(str, {throw})).encode().hex()
            def shown(self): return list(map(int, bytes.fromhex(self.text).split()))
            def {{identifier}}(self): d = self.shown(); return {{points}}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_the_dice_are_not_also_given_where_the_card_belongs(tmp_path):
    game = """
        class State:
            def __init__(self, filled): self.filled = filled
            def reward(self, category, dice_counts):
                d = [n + 1 for n in range(6) for _ in range(dice_counts[n])]
                if category < len(self.filled) and self.filled[category] == 1: return 0
                if category == {index}: return {points}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_points_may_be_alone_in_a_list(tmp_path):
    game = """
        def options(d):
            found = {{}}
            if {points}: found[{name!r}] = [{points}]
            return found
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_a_row_may_be_added_up_without_any_sum_or_product(tmp_path):
    upper = """
def row(roll):
    found = []
    for face in range(1, 7):
        earned = 0
        for die in roll:
            if die == face: earned = earned + die
        found.append(earned)
    return found
"""
    assert verdict(tmp_path, upper + program(SCORER, names=NAMES[6:], points=YAHTZEE[6:])) == set()


def test_a_function_for_the_same_face_is_not_for_so_many_alike(tmp_path):
    upper = "def same_number(n, d): return n * d.count(n)\n"
    assert verdict(tmp_path, upper + program(SCORER, names=NAMES[6:], points=YAHTZEE[6:])) == set()


def test_a_boxs_function_may_also_count_the_round_and_set_flags(tmp_path):
    game = """
        class Game:
            def __init__(self):
                self.dice, self.earned, self.round, self.throws, self.done = [1] * 5, 0, 0, 0, False
            def end(self, earned):
                self.earned, self.round, self.throws, self.done = earned, 1, 3, True
            def {identifier}(self): d = self.dice; self.end({points})
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_an_environments_boxes_may_follow_its_ways_to_keep_dice(tmp_path):
    game = """
        class Table:
            def __init__(self): self.dice, self.used = [1] * 5, [False] * 13
            def reward(self, action):
                d = self.dice
                if self.used[action - 32]: return 0
                if action - 32 == {index}: return {points}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_a_card_that_is_empty_with_none_is_tried_beside_one_of_zeros(tmp_path):
    cards = """
        def offer(sheet, d):
            found = {{name: 0 for name in {names!r}}}
            if sheet[{name!r}] is None or {index} > 5: found[{name!r}] = {points}
            return found
        def practice(d): sheet = {{name: 0 for name in {names!r}}}; offer(sheet, d); input()
        def play(d): mine = {{name: None for name in {names!r}}}; offer(mine, d); input()
    """
    assert verdict(tmp_path, program(cards, "fours", names=[*"123456", *NAMES[6:]])) == {"fours"}


def test_an_enum_of_five_members_is_not_taken_for_dice(tmp_path):
    game = """
        import enum
        class Game:
            class Stage(enum.Enum): A, B, C, D, E = range(5)
            def __init__(self): self.stage, self.dice = Game.Stage.A, [1] * 5
            def score_bonus(self): return 25 * (self.stage is Game.Stage.E)
            def {identifier}(self): d = self.dice; return {points}
        class Table:
            def __init__(self): self.stage = Game.Stage.B
            def score(self): return 25 * (self.stage is Game.Stage.E)
    """
    assert verdict(tmp_path, program(game, "fours")) == {"fours"}
