"""Each starter is built and checked: as it comes, and with its gaps filled in."""

import shlex
import shutil
import subprocess

import pytest

from tests.running import command, shipped, spec_of
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.targets.starters import LANGUAGES, starter

RULES = """
extends card
override type Die = 1..2
override type Face = 1..4
row upper_row = both
row lower_row = pair
## Both dice.
box both(dice) = pips(dice)
## A pair pays 7 on the first throw, and 5 later.
box pair(dice) = 5 if alike(dice, 2) else 0
override def points(dice: Dice, box: Box, throw: 1..3) =
  7 if box == pair and throw == 1 and alike(dice, 2) else value(dice, box)
"""
TOOLS = {"javascript": "node", "java": "javac", "c": "cc"}
THROWERS = {
    "javascript": ("return null;", "return [0, 0].map(() => 1 + Math.floor(Math.random() * 4));"),
    "java": ("return null;", "return new java.util.Random().ints(2, 1, 5).toArray();"),
    "c": ("return false;", "dice[0] = rand() % 4 + 1, dice[1] = rand() % 4 + 1; return true;"),
}


def check(folder, language, monkeypatch, fill_in):
    if not shutil.which(TOOLS[language]):
        pytest.skip(f"{TOOLS[language]} is not installed")
    monkeypatch.chdir(folder)
    (folder / "mine.rules").write_text(RULES)
    made = starter(language, spec_of(RULES))
    (folder / made.file_name).write_text(fill_in(made.text))
    *build, run = made.check_command.split(" && ")
    for line in build:
        subprocess.run([*shlex.split(line), "-Wall", "-Wextra", "-Werror", "-pedantic"], check=True)
    _, name, *words = shlex.split(run)
    return command(name, "--json", "--timeout", "30", *words).json


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_as_it_comes_every_box_is_wrong(tmp_path, monkeypatch, language):
    report = check(tmp_path, language, monkeypatch, str)
    assert (report["wrong_boxes"], report["levels"]) == (["both", "pair"], ["score"])
    assert not any(finding["trouble"] for finding in report["findings"])


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_filled_in_its_scoring_conforms_and_its_dice_are_tested(tmp_path, monkeypatch, language):
    def fill_in(text):
        throw = "throw_number" if language == "c" else "throwNumber"
        for points in ("dice[0] + dice[1]", f"dice[0] != dice[1] ? 0 : {throw} == 1 ? 7 : 5"):
            text = text.replace("return 0; // TODO", f"return {points};", 1)
        return text.replace(*THROWERS[language])

    report = check(tmp_path, language, monkeypatch, fill_in)
    assert (report["error"], report["levels"]) == (None, ["score", "dice"])
    # The C one never calls `srand`.
    assert [finding["rule"] for finding in report["findings"]] == ["fair_dice"] * (language == "c")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_has_a_gap_for_each_box_and_a_throw_only_where_it_counts(language):
    plain, generala = (starter(language, shipped(name).spec) for name in ("plain", "generala"))
    assert plain.text.count("// TODO") == 13
    assert "--rules plain --" in plain.check_command and plain.check_command in plain.text
    assert ["0 means the last" in made.text for made in (plain, generala)] == [False, True]
    assert "$" not in plain.text.replace("${", "") and "<<" not in plain.text


def test_its_command_finds_a_rule_file_in_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "course").mkdir()
    (tmp_path / "course/mine.rules").write_text(RULES)
    run = command("adapt", "--language", "c", "--rules", "course/mine.rules")
    assert "check --rules course/mine.rules -- ./adapter" in run.out


def test_an_unknown_language():
    with pytest.raises(InputError, match="Choose javascript, java, c"):
        starter("cobol", shipped("plain").spec)
