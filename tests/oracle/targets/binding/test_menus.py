"""How a console game's menu is read."""

import pytest

from tests.oracle.targets.binding.console_game import MENU, WRITING, game, outcome
from tests.oracle.targets.binding.shapes import NAMES, program, written

OPTIONS = """
    import random
    def offer(d):
        options = []
        if {points}: options.append([{name!r}, {points}])
        for number, (name, points) in enumerate(options, 1):
            print(f"{{number}}: {{name}} ==> {{points}} points")
        name, points = options[int(input()) - 1]
        card[name] = points
    card = {{}}
    while True:
        offer([random.randint(1, 6) for _ in range(5)])
"""


def test_a_menu_whose_numbers_change_with_the_dice_is_read_for_each_roll(tmp_path):
    unbound, _, wrong = outcome(written(tmp_path, program(OPTIONS, "three_of_a_kind")))
    assert (unbound, wrong) == (set(), {"three_of_a_kind"})


@pytest.mark.parametrize("row", ["{number}/ {name}", "{number})  [{name}]"])
def test_a_moving_row_is_read_whatever_stands_after_its_number(row, tmp_path):
    text = program(OPTIONS).replace("{number}: {name}", row)
    text = text.replace("card[name] = points", "card[name] = points + (name == 'Full House')")
    assert outcome(written(tmp_path, text))[::2] == (set(), {"full_house"})


def test_a_last_row_that_moves_is_not_blamed(tmp_path):
    removal = "if not yahtzee(d): del NAMES[11], SCORERS[11]"
    text = game(**{MENU: f"{removal}\n    {MENU}"})
    assert outcome(written(tmp_path, text))[::2] == (set(), set())


BY_NAME = """
    import random
    card = {{}}
    while True:
        d = [random.randint(1, 6) for _ in range(5)]
        print("Type 2 to keep one die, or Sm. Straight and so on.")
        word = input()
        if word == {name!r}: card[word] = {points}
"""


@pytest.mark.parametrize("five_alike", ["cinq_pareils", "cinco"])
def test_a_word_that_only_looks_like_a_box_is_not_taken_for_it(five_alike, tmp_path):
    names = [*"123456", *NAMES[6:11], five_alike, "Chance"]
    assert outcome(written(tmp_path, program(BY_NAME, names=names)))[::2] == (set(), set())


def test_a_menu_in_colour_is_read(tmp_path):
    slips = {
        "import random": "import random\nfrom colours_not_installed import Ink",
        "{number}. {name}": "\\x1b[1m{number}\\x1b[0m. {Ink.RED}{name}",
        "small_straight, large_straight": "large_straight, small_straight",
        "dict.fromkeys(NAMES)": "[0] * 13",
        "card[NAMES[at]]": "card[at]",
    }
    assert outcome(written(tmp_path, game(**slips)))[2] == {"small_straight", "large_straight"}


def test_a_help_text_is_not_taken_for_a_row_of_the_menu(tmp_path):
    slips = {
        "def throw": f"print('Press [Q] to quit')\nKEYS = {list('abcdefghijklm')}\ndef throw",
        "{number}. {name}": "{name}: {KEYS[number - 1]}",
        'int(input("Which box? ")) - 1': "input()\n    at = exit() if at=='Q' else KEYS.index(at)",
        "print(f": "if number != 10: print(f",
    }
    assert outcome(written(tmp_path, game(**slips))) == (set(), set(), set())


def test_a_name_that_we_do_not_know_is_typed_if_it_is_listed_with_the_boxes(tmp_path):
    asking = {'int(input("Which box? ")) - 1': 'NAMES.index(input("Which box? "))'}
    text = game(**asking, **{"'Ones'": "'Singles'", 'print(f"{number}. {name}")': "pass"})
    assert outcome(written(tmp_path, text)) == (set(), set(), set())


def test_a_choice_is_known_by_the_row_that_it_fills(tmp_path):
    slips = {WRITING: f"{WRITING} * (at not in (8, 9))", 'print(f"{number}. {name}")': "pass"}
    wrong = {"full_house", "small_straight"}
    assert outcome(written(tmp_path, game(**slips))) == (set(), wrong, wrong)


def test_a_name_that_the_menu_takes_is_believed_beside_names_that_it_only_prints(tmp_path):
    names = [*(f"count {face}" for face in range(1, 7)), *NAMES[6:]]
    text = program(BY_NAME.replace("card[word]", "card[{index}]"), names=names)
    text = text.replace("card = {}", f"card = {{}}\nprint({NAMES[:6]})")
    text = text.replace("40 if sorted(d) in", "30 if sorted(d) not in")
    assert outcome(written(tmp_path, text))[::2] == (set(), {"large_straight"})
