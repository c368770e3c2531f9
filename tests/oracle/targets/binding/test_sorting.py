"""Dice are sorted first where the game sorts them in a less usual way."""

from pathlib import Path

import pytest

from tests.oracle.targets.binding.shapes import (
    SCORER,
    YAHTZEE,
    program,
    verdict,
    written,
    wrong_boxes,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.targets.binding import bind, draft
from yahtzee_oracle.targets.binding.copying import copy_program
from yahtzee_oracle.targets.binding.importers import find_importers

THROW = "import random\ndef throw(): return [random.randint(1, 6) for _ in range(5)]\n"
SWAPS = """
def ranger(main):
    for i in range(5):
        for j in range(4):
            if main[j] %s main[j + 1]: main[j], main[j + 1] = main[j + 1], main[j]
def press(name):
    d = throw()
    ranger(d)
    print(score(d, name))
press("Chance")
"""


@pytest.mark.parametrize(
    ("sign", "straight"), [(">", [[1, 2, 3, 4, 5], [2, 3, 4, 5, 6]]), ("<", [[6, 5, 4, 3, 2]])]
)
def test_a_sort_that_is_written_out_counts(sign, straight, tmp_path):
    rolls = straight if sign == ">" else [*straight, [5, 4, 3, 2, 1]]
    points = [*YAHTZEE[:10], f"40 * (d in {rolls})", *YAHTZEE[11:]]
    text = program(SCORER, "fours", points=points) + THROW + SWAPS % sign
    assert verdict(tmp_path, text) == {"fours"}


@pytest.mark.parametrize(
    ("use", "wrong"), [("shown.set", set()), ("print", {"large_straight"})], ids=["kept", "shown"]
)
def test_a_sort_inside_a_join_counts_if_it_is_kept(use, wrong, tmp_path):
    game = f"""
from tkinter import StringVar
shown = StringVar()
def press(name):
    dice = throw()
    {use}("".join(sorted(map(str, dice))))
    return score([int(face) for face in shown.get()] or dice, name)
button = Button(command=press)
"""
    text = program(SCORER, "large_straight") + THROW + game
    assert verdict(tmp_path, text, call="score(dice, box)") == wrong


def test_dice_that_are_sorted_and_then_reversed_are_given_highest_first(tmp_path):
    points = [*YAHTZEE[:10], "40 * (d in ([6, 5, 4, 3, 2], [5, 4, 3, 2, 1]))", *YAHTZEE[11:]]
    game = """
def faces(dice):
    dice.sort()
    dice.reverse()
    return dice
def press(name): return score(faces(table), name)
table = []
button = Button(command=press)
"""
    assert verdict(tmp_path, program(SCORER, "fours", points=points) + game) == {"fours"}


def test_dice_that_are_only_shown_in_reverse_are_given_lowest_first(tmp_path):
    game = """
def press(name):
    dice = throw()
    dice.sort()
    print(*reversed(dice))
    return score(dice, name)
button = Button(command=press)
"""
    assert verdict(tmp_path, program(SCORER, "large_straight") + THROW + game) == set()


@pytest.mark.parametrize(
    "use",
    [
        "seen[tuple(sorted(dice))] = score(dice, 'Ones')",
        "dice.sort(key=dice.copy().count); score(dice, 'Ones')",
    ],
)
def test_a_sort_that_only_makes_a_key_or_groups_the_dice_does_not_count(use, tmp_path):
    game = f"seen = {{}}\nwhile True: dice = throw(); {use}"
    assert verdict(tmp_path, program(SCORER, "large_straight") + THROW + game) == {"large_straight"}


MAIN = f"import game\n{THROW}dice = throw()\n%s\nprint(game.score(dice, input()))\n"


@pytest.mark.parametrize("downwards", [False, True])
def test_a_file_is_not_blamed_for_orders_that_its_importer_may_sort_away(downwards, tmp_path):
    straights = [sorted(range(low, low + 5), reverse=downwards) for low in (1, 2)]
    points = [*YAHTZEE[:10], f"40 * (d in {straights})", *YAHTZEE[11:]]
    written(tmp_path, MAIN % f"dice.sort(reverse={downwards})", "main.py")
    with bind(written(tmp_path, program(SCORER, "fours", points=points))) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("large_straight",), {"fours"})
        reason, _, step = binding.not_checked[:3]
    assert reason.endswith("main.py may sort them first.")
    assert step.endswith(f"run `yahtzee-spec check {tmp_path}`.")
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), {"fours"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.py", MAIN % "pass"),
        ("test_game.py", MAIN % "assert sorted(dice)"),
        ("other/main.py", MAIN % "dice.sort()"),
        ("main.py", "import pygame  # A game.\nsorted([])"),
    ],
    ids=["no sort", "a test", "another folder", "no importer"],
)
def test_other_files_excuse_no_order(name, text, tmp_path):
    written(tmp_path, text, name)
    assert verdict(tmp_path, program(SCORER, "large_straight")) == {"large_straight"}


SORTS = "\ndice.sort()"
GAMES_THAT_SORT = {
    "in a third file": ("game.py", {"main.py": "import cup, game", "cup.py": SORTS}),
    "by swaps": ("game.py", {"main.py": "import game\nd[0], d[1] = d[1], d[0]"}),
    "after a byte order mark": ("game.py", {"main.py": "\ufeffimport game" + SORTS}),
    "after a semicolon": ("game.py", {"main.py": "import random; import game" + SORTS}),
    "beside a package": ("box/game.py", {"box/__init__.py": "", "main.py": "import box" + SORTS}),
    "above another importer": (
        "box/game.py",
        {
            "box/__init__.py": "",
            "box/demo.py": "from . import (\n    game,\n)",
            "run.py": "from box import game" + SORTS,
        },
    ),
}


@pytest.mark.parametrize(("name", "files"), GAMES_THAT_SORT.values(), ids=GAMES_THAT_SORT)
def test_a_sort_may_be_anywhere_in_the_game_around_a_file(name, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, text in files.items():
        written(tmp_path / "-old", text, file)
    with bind(written(Path("-old"), program(SCORER, "large_straight"), name)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("large_straight",), set())
        assert "To search both, run `yahtzee-spec check ./-old`." in " ".join(binding.not_checked)


@pytest.mark.parametrize(
    ("name", "text"),
    [("__init__.py", "from . import score"), ("würfel.py", "# coding: latin-1\nimport würfel")],
)
def test_an_importer_need_not_spell_the_name_of_the_file(name, text, tmp_path):
    (tmp_path / "main.py").write_text(text, encoding="latin-1")
    assert find_importers(written(tmp_path, "", name)).outermost == tmp_path / "main.py"


def test_a_drafted_adapter_is_no_part_of_the_game(tmp_path):
    path = written(tmp_path, program(SCORER, "fours"))
    written(tmp_path, draft(path, tmp_path / "adapter.py", None, None, None).text, "adapter.py")
    assert copy_program(tmp_path, tmp_path / ".copy").sources == ["game.py"]


def test_a_file_with_no_scorer_leads_to_the_folder_of_its_importer(tmp_path):
    written(tmp_path, "from cup.dice import throw\n", "cup/main.py")
    with pytest.raises(InputError) as error, bind(written(tmp_path, THROW, "cup/dice.py")):
        pass
    assert f"Try searching both:\n  yahtzee-spec check {tmp_path / 'cup'}\n" in str(error.value)
