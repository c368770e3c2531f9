"""A folder may hold several games. One's code is never passed off as another's."""

import pytest

from tests.oracle.targets.binding.console_game import SCORERS, WRITING, game
from tests.oracle.targets.binding.shapes import (
    NAMES,
    SCORER,
    YAHTZEE,
    program,
    written,
    wrong_boxes,
)
from yahtzee_oracle.targets.binding import bind

WINDOW = "import tkinter\ntkinter.Button(command=lambda: score(cup, 'Ones')).mainloop()\n"
# Its points are worked out where no call or excerpt reaches them.
CONSOLE = f"""
import random
card = {{}}
while True:
    d = [random.randint(1, 6) for _ in range(5)]
    name = input("Which box? ")
    card[name] = eval({dict(zip(NAMES, YAHTZEE, strict=True))!r}[name])
"""


def test_a_console_version_does_not_overrule_a_windowed_one(tmp_path):
    written(tmp_path, program(SCORER) + WINDOW, "window.py")
    written(tmp_path, CONSOLE.replace("25 if", "20 if"), "console.py")
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("full_house",), set())
        assert "console.py and window.py score differently" in binding.not_checked[0]
        assert f"`yahtzee-spec check {tmp_path / 'console.py'}`" in binding.not_checked[1]


def test_the_command_for_a_version_names_its_main_file(tmp_path):
    for version, faults in {"first": [], "second": ["fours"]}.items():
        written(tmp_path, program(SCORER, *faults), f"{version}/scoring.py")
        written(tmp_path, f"from scoring import score\n{WINDOW}", f"{version}/main.py")
    with bind(tmp_path) as binding:
        assert binding.unbound_boxes == ("fours",)
        for version in ("first", "second"):
            assert f"check {tmp_path / version / 'main.py'}`" in binding.not_checked[1]


def test_the_report_says_that_no_turn_was_played_in_a_folder_of_two_games(tmp_path):
    scorers, turn = game().split("import random")
    written(tmp_path, scorers, "scorers.py")
    for name in ("solo.py", "duel.py"):
        written(tmp_path, f"from scorers import *\nimport random{turn}", name)
    with bind(tmp_path) as binding:
        assert "solo.py" in binding.not_checked[0]
        assert any(note.startswith("No turn was played") for note in binding.notes)


def test_a_game_overrules_a_scorer_that_it_imports(tmp_path):
    scorers, turn = game(**{WRITING: f"{WRITING} + (at == 12)"}).split("import random")
    written(tmp_path, f"{scorers}print(chance([1] * 5))", "scorers.py")
    written(tmp_path, f"from scorers import *\nimport random{turn}", "main.py")
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), {"chance"})


def test_another_version_does_not_fill_a_gap(tmp_path):
    written(tmp_path, program(SCORER, names=NAMES[:-1], points=YAHTZEE[:-1]) + WINDOW, "window.py")
    other = program(SCORER, names=NAMES[-4:], points=YAHTZEE[-4:]).replace("score", "worth")
    written(tmp_path, f"{other}print(worth([1] * 5, input()))", "second.py")
    with bind(tmp_path) as binding:
        assert binding.unbound_boxes == ("chance",)
        assert "another version than window.py" in binding.not_checked[0]


def test_two_files_may_each_have_half_of_a_card(tmp_path):
    written(tmp_path, program(SCORER, names=NAMES[:6], points=YAHTZEE[:6]), "upper.py")
    written(tmp_path, program(SCORER, names=NAMES[6:], points=YAHTZEE[6:]), "lower.py")
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), set())


@pytest.mark.parametrize("file", ["train.py", "original/game.py"])
def test_the_only_game_is_not_set_aside_for_its_name(file, tmp_path):
    written(tmp_path, game("fours"), file)
    written(tmp_path, program(SCORER), "utils.py")
    with bind(tmp_path) as binding:
        assert wrong_boxes(binding) == {"fours"}


def test_the_original_gives_way_to_a_newer_game(tmp_path):
    written(tmp_path, game("fours"), "original/game.py")
    written(tmp_path, game(), "game.py")
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), set())


def test_an_old_games_turn_does_not_overrule_the_new_scorer(tmp_path):
    written(tmp_path, program(SCORERS, "fours"), "scoring.py")
    written(tmp_path, game(), "old/game.py")
    with bind(tmp_path) as binding:
        assert binding.unbound_boxes == ("fours",)


def test_a_version_is_not_chosen_for_naming_a_few_more_boxes_alike(tmp_path):
    written(tmp_path, program(SCORERS, "small_straight"), "first.py")
    second = program(SCORERS)
    for name in ("full_house", "chance", "yahtzee"):
        second = second.replace(f"def {name}", f"def score_{name}")
    written(tmp_path, second, "second.py")
    with bind(tmp_path) as binding:
        assert ("small_straight" in binding.unbound_boxes, wrong_boxes(binding)) == (True, set())


def test_a_function_that_two_versions_share_is_no_second_scorer(tmp_path):
    turn = """
        import random
        class Turn:
            def __init__(self, sheet): self.sheet = sheet; self.roll()
            def roll(self):
                self.dice = d = [random.randint(1, 6) for _ in range(5)]
                self.worth = [
                    ({points}) if self.sheet[{index}] == -7 else 0,
                ]
    """
    environment = """
class Game:
    def __init__(self): self.sheet = [-7] * 13; self.turn = Turn(self.sheet[:])
    def action(self, choice): self.sheet[choice] = self.turn.worth[choice]
Game().action(0)
"""
    written(tmp_path, program(turn, "fours") + environment, "first.py")
    written(tmp_path, program(turn, "fours") + "print(Turn(list(b'x' * 13)).worth)", "second.py")
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), {"fours"})
        assert "program.lines" not in binding.calls["fours"]


def test_another_games_test_of_the_dice_does_not_hide_a_box_that_pays_for_any(tmp_path):
    points = [*YAHTZEE[:10], "40", *YAHTZEE[11:]]
    written(tmp_path, program(SCORER, points=points) + WINDOW, "window.py")
    odds = f"def is_large_straight(d): return bool({YAHTZEE[10]})\n"
    written(tmp_path, odds + "print(is_large_straight([1] * 5))", "odds.py")
    with bind(tmp_path) as binding:
        assert wrong_boxes(binding) == {"large_straight"}


def test_what_is_typed_in_another_game_is_not_taken_for_this_games_box(tmp_path):
    scorer = "def score(d, row):\n    if row == {index}: return {points}"
    window = "import tkinter\ndef click(row): print(score(cup, row))\ntkinter.Button(command=click)"
    written(tmp_path, program(scorer, "fours") + window, "window.py")
    written(tmp_path, "while True:\n    row = input('Row? ')", "connect_four.py")
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), {"fours"})
