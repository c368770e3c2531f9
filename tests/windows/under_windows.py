"""The commands on Windows. `make windows` runs this under Wine; on Windows, give it to pytest."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
COMMAND = [sys.executable, "-m", "yahtzee_oracle"]
SCORER = """
from yahtzee_ref import score as right
def score(dice, box):
    if box == "full_house":
        return 25 * (len(set(dice)) == 2)
    return right(dice, box)
"""
UNRULY = """
import json, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
with open("pids", "a") as pids:
    print(child.pid, file=pids)
for line in sys.stdin:
    if json.loads(line)["op"] == "hello":
        print('{"protocol":1,"levels":["score"]}', flush=True)
    else:
        %s
"""


@pytest.fixture(autouse=True)
def in_a_folder_with_an_awkward_name(tmp_path, monkeypatch):
    assert sys.platform == "win32"
    (folder := tmp_path / "Jürgen's games").mkdir()
    (tmp_path / "temp").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(folder))


def run(*words, typed=b"", **environment):
    command, variables = [*COMMAND, *map(str, words)], os.environ | environment
    done = subprocess.run(command, input=typed, capture_output=True, env=variables, timeout=600)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


def write(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding, newline="\r\n")
    return Path(name).absolute()


def has_ended(pid):
    kernel, synchronize = ctypes.WinDLL("kernel32"), 0x00100000
    handle = kernel.OpenProcess(synchronize, False, int(pid))
    return not handle or kernel.WaitForSingleObject(handle, 10_000) == 0


def test_a_target_named_with_its_drive_letter():
    path = write("mine.py", SCORER)
    assert path.drive
    status, text = run("check", f"{path}:score", "--json", "--python", sys.prefix)
    [finding] = json.loads(text)["findings"]
    assert (status, finding["rule"], finding["lines"][0]["line"]) == (1, "full_house", 5)


def test_a_program_is_bound_and_a_class_is_checked(tmp_path):
    for name in ("ann", "bob"):
        shutil.copy(EXAMPLES / "their_game.py", f"{name}.py")
    status, text = run("check", "*.py", "--json")
    wrong_boxes = [report["wrong_boxes"] for report in json.loads(text)["targets"]]
    assert (status, wrong_boxes) == (1, [["small_straight"]] * 2), text
    assert os.listdir(tmp_path / "temp") == []


def test_whole_games_through_a_command():
    write("game.cmd", f"@{subprocess.list2cmdline(COMMAND)} serve --oracle --rules crag\n")
    status, text = run("check", "--rules", "crag", "--timeout", "30", "--", r".\game")
    assert (status, "conforms to crag" in text) == (0, True), text


@pytest.mark.parametrize(
    ("misdeed", "kind"),
    [
        ("time.sleep(600)", "hang"),
        ("sys.stdout.close(); import os; os._exit(3)", "exit"),
        ("while True: print('x' * 9999, end='')", "noise"),
    ],
)
def test_an_unruly_target_is_a_finding_and_leaves_no_child(misdeed, kind):
    path = write("unruly.py", UNRULY % misdeed)
    status, text = run("check", "--json", "--timeout", "5", "--", sys.executable, path)
    assert (status, [f["actual"]["kind"] for f in json.loads(text)["findings"]]) == (1, [kind])
    pids = Path("pids").read_text().split()
    assert pids and all(map(has_ended, pids))


def test_no_child_outlives_a_checker_that_is_killed():
    path = write("unruly.py", UNRULY % "time.sleep(600)")
    words = ["check", "--timeout", "600", "--", sys.executable, str(path)]
    with subprocess.Popen([*COMMAND, *words], stdin=subprocess.DEVNULL) as checker:
        while checker.poll() is None and not (Path("pids").exists() and Path("pids").read_text()):
            time.sleep(0.1)
        checker.kill()
    assert has_ended(Path("pids").read_text())


def test_the_workers_end_their_targets_when_the_checker_is_killed():
    source = "import os, time\nopen(f'{os.getpid()}.pid', 'w')\ntime.sleep(600)\n"
    targets = [f"{write(name, source)}:score" for name in ("ann.py", "bob.py")]
    words = ["check", "--timeout", "600", *targets]
    with subprocess.Popen([*COMMAND, *words], stdin=subprocess.DEVNULL) as checker:
        while checker.poll() is None and not any(Path().glob("*.pid")):
            time.sleep(0.1)
        checker.kill()
    pids = [path.stem for path in Path().glob("*.pid")]
    assert pids and all(map(has_ended, pids))


def test_proving_a_file_from_notepad_on_a_console_without_unicode():
    text = "extends crag\n## Très bon ⚀.\ntheorem modest: total <= 244\n"
    path = write("mine.rules", text, "utf-16")
    status, text = run("prove", "--rules", path, "--timeout", "300", PYTHONIOENCODING="cp437")
    assert (status, "bon \\u2680" in text) == (0, True), text


def test_a_score_sheet_from_a_spreadsheet():
    path = write("spiel.csv", "Dice;Box;Points\n55512;Fünfer;15\n23456;Große Straße;30\n", "cp1252")
    status, text = run("replay", path, "--json")
    assert (status, [f["rule"] for f in json.loads(text)["findings"]]) == (1, ["large_straight"])


def test_a_plain_game_is_played_and_resumed():
    play = ["play", "--plain", "--seed", "3"]
    assert "Chance: 17. Total 17." in run(*play, typed=b"roll\r\nenter chance\r\n")[1]
    assert "Resuming your saved game" in run(*play)[1]
