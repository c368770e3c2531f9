"""The game's code that a call leaves out, such as its menu, may change what a box earns."""

import pytest

from tests.oracle.targets.binding.shapes import (
    NAMES,
    SCORER,
    YAHTZEE,
    program,
    verdict,
    written,
    wrong_boxes,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.targets.binding import bind

FUNCTIONS = "def {identifier}(d): return {points}"
# The search cannot follow this turn, as its card is in a window.
TURN = """
    import tkinter
    def turn(d, window):
        if window.ready():
            pass
        elif window.box == {name!r}: window.card[{name!r}] = {identifier}(d)  # {points}
    turn([1, 2, 3, 4, 5], tkinter.Tk())
"""


def outcome(path):
    with bind(path) as binding:
        return set(binding.unbound_boxes), wrong_boxes(binding)


@pytest.mark.parametrize(
    ("right", "wrong", "unbound"),
    [
        ("", "", set()),
        ("card['Large Straight']", "card['Chance']", {"large_straight", "chance"}),
        ("= large_straight(d)", "= small_straight(d)", {"large_straight", "small_straight"}),
        ("= large_straight(d)", "= 0", {"large_straight"}),
    ],
)
def test_a_box_that_the_menu_mixes_up_or_leaves_out_is_not_passed(right, wrong, unbound, tmp_path):
    text = program(FUNCTIONS, "fours") + program(TURN).replace(right, wrong)
    assert outcome(written(tmp_path, text)) == (unbound, {"fours"})


def test_the_user_is_sent_to_a_doubted_menu_before_an_adapter(tmp_path):
    menu = program(TURN).replace("card['Large Straight']", "card['Chance']")
    with bind(written(tmp_path, program(FUNCTIONS) + menu)) as binding:
        assert any(line.startswith("Look at that code first") for line in binding.not_checked)
    no_chance = program(FUNCTIONS, names=NAMES[:-1], points=YAHTZEE[:-1])
    with bind(written(tmp_path, no_chance)) as binding:
        assert binding.not_checked[0].startswith("To add the boxes that are left")


NUMBERED = """
    def upper(d, face): return face * d.count(face)
    card = [0] * 13
    while True:
        d = [int(input()) for _ in range(5)]
        print("{number}. {name}")  # {points}
        choice = int(input())
        if choice == {number}: card[{index}] = {identifier}(d)  # {points}
"""


@pytest.mark.parametrize(
    ("slips", "unbound"),
    [
        ({}, set()),
        ({"card[11]": "card[10]"}, {"yahtzee", "large_straight"}),
        ({"choice == 11": "choice == 10"}, {"small_straight", "large_straight"}),
        ({"upper(d, 5)": "upper(d, 4)"}, {"fours", "fives"}),
        ({'"12. Y': '"13. Y', '"13. C': '"12. C'}, {"yahtzee", "chance"}),
    ],
)
def test_a_slip_in_a_numbered_menu_is_not_passed(slips, unbound, tmp_path):
    menu = program(NUMBERED)
    for face, name in enumerate(NAMES[:6], 1):
        menu = menu.replace(f"= {name.lower()}(d)", f"= upper(d, {face})")
    for right, wrong in slips.items():
        menu = menu.replace(right, wrong)
    lower = program(FUNCTIONS, names=NAMES[6:], points=YAHTZEE[6:])
    assert outcome(written(tmp_path, lower + menu)) == (unbound, set())


def test_two_boxes_written_in_one_place_are_not_passed_as_lines_of_a_turn(tmp_path):
    scorer = """
        def score(choice, d, card):
            if choice == {number}: card[{index}] = {points}
        score(int(input()), [1, 2, 3, 4, 5], [0] * 13)
    """
    text = program(scorer).replace("card[11]", "card[10]")
    assert outcome(written(tmp_path, text)) == ({"yahtzee", "large_straight"}, set())


def test_a_box_that_the_scorer_spells_otherwise_than_the_menu_is_not_passed(tmp_path):
    turn = f"BOXES = {NAMES!r}\nwhile True: score([1, 2, 3, 4, 5], BOXES[int(input())])"
    text = program(SCORER).replace("Full House", "Full house") + turn
    assert outcome(written(tmp_path, text)) == ({"full_house"}, set())


def test_right_points_that_are_written_in_another_box_are_not_passed(tmp_path):
    text = "".join(
        f"def {name.lower().replace(' ', '_')}(d, rows=None):\n"
        f"    if rows: rows[{name!r}] = {points}\n"
        f"    return {points}\n"
        for name, points in zip(NAMES, YAHTZEE, strict=True)
    )
    assert outcome(written(tmp_path, text)) == (set(), set())
    text = text.replace("rows['Large Straight']", "rows['Small Straight']")
    assert outcome(written(tmp_path, text)) == ({"large_straight"}, set())


def test_points_under_a_misspelt_key_are_not_passed(tmp_path):
    scorer = f"""
        def score(d):
            card = dict.fromkeys({NAMES!r}, 0)
            card[{{name!r}}] = {{points}}
            return card
    """
    text = program(scorer).replace("card['Chance']", "card['Chances']")
    assert outcome(written(tmp_path, text)) == ({"chance"}, set())


@pytest.mark.parametrize(("choice", "unbound"), [("input()", 6), ("ask()", 0)])
def test_numbered_boxes_are_not_passed_if_the_game_gives_only_text(choice, unbound, tmp_path):
    text = program(SCORER, "full_house")
    for face, name in enumerate(NAMES[:6], 1):
        text = text.replace(repr(name), str(face))
    text += f"while True:\n    choice = {choice}\n    score([1, 2, 3, 4, 5], choice)"
    left, wrong = outcome(written(tmp_path, text))
    assert (len(left), wrong) == (unbound, {"full_house"})


def test_a_help_screen_is_no_second_scorer(tmp_path):
    screen = "def show_help(): house = 25; short = 30; long = 40\nshow_help()"
    assert verdict(tmp_path, program(FUNCTIONS, "fours") + screen) == {"fours"}


WINDOW = """
import tkinter
def click(window):
    if window.is_house(): window.points = 25
    elif window.is_short_run(): window.points = 30
    elif window.is_long_run(): window.points = 40
click(tkinter.Tk())
"""


def test_a_draft_is_not_checked_in_place_of_a_scorer_that_cannot_be_called(tmp_path):
    with pytest.raises(InputError) as raised:
        verdict(tmp_path, program(FUNCTIONS, "fours") + WINDOW)
    message = str(raised.value)
    assert " ".join(message.split()).count("the code at game.py:16 pays points too") == 1
    assert all(len(line) <= 100 for line in message.splitlines() if str(tmp_path) not in line)


def test_the_other_version_of_a_game_is_checked_once_its_file_is_named(tmp_path):
    written(tmp_path, WINDOW, "window.py")
    console = written(tmp_path, program(FUNCTIONS, "fours") + program(TURN))
    with pytest.raises(InputError, match=r"the code at window.py:3 pays points too"):
        outcome(tmp_path)
    assert outcome(console) == (set(), {"fours"})


@pytest.mark.parametrize(("face", "unbound"), [("face", 6), ("int(face)", 0)])
def test_an_upper_scorer_that_needs_a_number_is_not_passed_if_it_gets_text(face, unbound, tmp_path):
    text = f"def upper(d, face): return sum(die for die in d if die == {face})\n"
    text += program(FUNCTIONS, names=NAMES[6:], points=YAHTZEE[6:])
    text += "while True:\n    choice = input()\n    upper([1, 2, 3, 4, 5], choice)\n"
    left, wrong = outcome(written(tmp_path, text))
    assert (len(left), wrong) == (unbound, set())


def test_a_function_that_is_looked_up_by_another_spelling_is_not_passed(tmp_path):
    rows = [name.lower().replace(" ", "_") for name in NAMES]
    text = program(FUNCTIONS).replace("def yahtzee", "def yahtze")
    text += f"ROWS = {rows}\nwhile True: globals()[ROWS[int(input())]]([1, 2, 3, 4, 5])\n"
    assert outcome(written(tmp_path, text)) == ({"yahtzee"}, set())


def test_a_typed_name_does_not_make_a_worked_out_number_a_text(tmp_path):
    text = program("def score(d, at):\n    if at == {index}: return {points}")
    text += "ann, bo = input(), input()\nwhile True: score([1, 2, 3, 4, 5], int(input()) - 1)\n"
    assert outcome(written(tmp_path, text)) == (set(), set())


METHODS = """
    import numpy
    class Card:
        def turn(self, window, d):
            window.show(self.{identifier}(d))  # {points}
        def {identifier}(self, d): return {points}
    Card().turn(Tk(), [1, 2, 3, 4, 5])
"""


@pytest.mark.parametrize(
    ("right", "wrong", "unbound"),
    [
        ("", "", set()),
        ("    def chance", "def chance", {"chance"}),
        ("def chance(self, d)", "def chance(d)", {"chance"}),
        ("self.chance(d)", "self.chance()", {"chance"}),
        ("self.chance(d)", "self.chance(d, window)", {"chance"}),
        ("self.chance(d)", "self.chance(dice=d)", {"chance"}),
        ("self.chance(d)", "chance(d)", {"chance"}),
        ("self.chance(d)", "Card().chance(self, d)", {"chance"}),
        ("self.chance(d)", "self.chance(d), self.chance()", {"chance"}),
        ("self.chance(d)", "self.chance(d=d)", set()),
        ("self.ones(d)", "self.ones(d), numpy.ones((5,), bool, 'C')", set()),
        ("self.chance(d)", "Card.chance(self, d)", set()),
        ("def chance(self, d)", "def chance(self, d, unused=0)", set()),
        ("def chance(self, d)", "@staticmethod\n    def chance(d)", set()),
    ],
)
def test_a_scorer_that_the_games_own_call_does_not_fit_is_not_passed(
    right, wrong, unbound, tmp_path
):
    text = program(METHODS)
    assert right in text
    assert outcome(written(tmp_path, text.replace(right, wrong))) == (unbound, set())


@pytest.mark.parametrize(("given", "spoilt"), [("self.dice", 0), ("self.dice[:4] + [1]", 12)])
def test_a_caller_that_cannot_be_run_may_spoil_the_points_as_its_fellows_do(
    given, spoilt, tmp_path
):
    template = """
        import tkinter
        def {identifier}(d): return {points}
        class Window:
            def __init__(self): self.dice, self.card = [1] * 5, {{}}
            def put_{identifier}(self): self.card[{name!r}] = {identifier}(GIVEN)  # {points}
            def lay_out(self):
                tkinter.Button(command=self.put_{identifier})  # {points}
        Window().lay_out()
    """
    text = program(template).replace("chance(GIVEN)", "chance(GIVEN) if tkinter.ask() else 0")
    unbound, wrong = outcome(written(tmp_path, text.replace("GIVEN", given)))
    assert (unbound, len(wrong)) == ({"chance"} if spoilt else set(), spoilt)


@pytest.mark.parametrize("receiver", ["Rules", "Rules()"])
def test_a_method_that_the_game_calls_on_its_class_is_not_passed(receiver, tmp_path):
    rules = "class Rules:\n    def score(self, row, d):\n        if row == {index}: return {points}"
    text = program(rules) + f"while True:\n    score = {receiver}.score(int(input()), [1] * 5)"
    if receiver == "Rules":
        wrapped = r"cannot be called as the game does at game\.py:17".replace(" ", r"\s+")
        with pytest.raises(InputError, match=wrapped):
            outcome(written(tmp_path, text))
    else:
        assert outcome(written(tmp_path, text)) == (set(), set())


def test_a_row_of_scorers_that_the_game_never_calls_is_not_passed(tmp_path):
    turn = program(TURN)
    upper = {"aces", "twos", "threes", "fours", "fives", "sixes"}
    for name in NAMES[:6]:
        turn = turn.replace(f"= {name.lower()}(d)", "= window.count(d)")
    assert outcome(written(tmp_path, program(FUNCTIONS) + turn)) == (upper, set())


def test_a_trainers_rewards_are_not_taken_for_the_games_points(tmp_path):
    rewards = """
def reward(state):
    if state.a: return 25
    if state.b: return 30
    if state.c: return 40
while True: reward(input())
"""
    written(tmp_path, rewards, "training.py")
    written(tmp_path, program(FUNCTIONS, "fours") + program(TURN))
    assert outcome(tmp_path) == (set(), {"fours"})


def test_a_joker_that_cannot_be_run_leaves_its_boxes_unchecked(tmp_path):
    joker = """
def earned(state):
    got = score(state.roll, state.open[0])
    if len(set(state.roll)) == 1:
        if state.open[0] == "Full House": got = 25
        if state.open[0] == "Small Straight": got = 30
        if state.open[0] == "Large Straight": got = 40
    return got
while True: earned(eval(input()))
"""
    unbound = {"full_house", "small_straight", "large_straight"}
    assert outcome(written(tmp_path, program(SCORER, "fours") + joker)) == (unbound, {"fours"})


def test_calls_that_only_look_wrong_are_trusted(tmp_path):
    rules = """
        class Rules:
            def score(cls, row, d):
                if row == {index}: return {points}
            score = classmethod(score)
        while True:
            row = {names!r}.index(input())
            score = Rules.score(row, [1] * 5)
    """
    assert outcome(written(tmp_path, program(rules, "fours"))) == (set(), {"fours"})


@pytest.mark.parametrize(
    "typing",
    [
        "at = input().split()[0]",
        "at = input() or '13'",
        "at = ask()",
        "at = ask(); at = at.strip()",
    ],
)
def test_a_number_that_is_left_as_text_is_not_passed(typing, tmp_path):
    text = program("def score(d, at):\n    if at == {number}: return {points}")
    text += f"def ask(): return input()\nwhile True: {typing}; score([1, 2, 3, 4, 5], at)\n"
    with pytest.raises(InputError, match=r"the text that is typed(.|\n)*mend it and check again"):
        outcome(written(tmp_path, text))


def test_a_windows_sizes_are_not_taken_for_a_jokers_points(tmp_path):
    window = """
import pygame
def main():
    margin = 25
    row_height = 30
    top = 40
    for event in pygame.event.get():
        if event.type == pygame.KEYUP:
            score(event.dice, event.name)
main()
"""
    assert verdict(tmp_path, program(SCORER, "small_straight") + window) == {"small_straight"}


def test_a_scorer_that_spells_a_box_otherwise_than_its_constant_is_not_passed(tmp_path):
    text = program("C_{identifier} = {name!r}  # {points}").upper().replace("C_", "")
    names = [name.upper() for name in NAMES]
    text += program(SCORER, names=names).replace("'THREES'", "'THREE'")
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("threes",)
