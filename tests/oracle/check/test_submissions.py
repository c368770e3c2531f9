"""`check` on a class's submissions, and the options that choose how a target is run."""

import csv
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.oracle.check.scorers import SHAPES
from tests.oracle.targets.binding.shapes import NAMES, SCORER, program
from tests.running import command, shipped
from yahtzee_oracle.check.class_reports import as_csv, summary_table, write_reports
from yahtzee_oracle.check.report import CheckReport
from yahtzee_oracle.reporting.finding import Citation, Finding
from yahtzee_oracle.reporting.text import headline

RIGHT = SHAPES["chain"]
WRONG = RIGHT.replace("return 25", "return 26")
SERVER = """
import json, sys
from game import score
for line in sys.stdin:
    request = json.loads(line)
    hello = {"protocol": 1, "name": "the same for all", "levels": ["score"]}
    reply = {"points": score(request["dice"], request["box"])} if "box" in request else hello
    print(json.dumps(reply), flush=True)
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(texts):
        for name, text in texts.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)

    return files


def report(target, *rules, **more):
    findings = [Finding(Citation(rule, "", ""), (), {}, {}) for rule in rules]
    return CheckReport(target, shipped("plain"), findings, levels=["score"], **more)


def test_no_cell_can_be_taken_for_a_formula():
    names = ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "\r=a", "a;=b", "\uff1da"]
    text = as_csv([report(name, error=name) for name in names]).decode("utf-8-sig")
    rows = list(csv.reader(text.splitlines()))
    assert [row[0] for row in rows[1:3]] == ["'=1+1", "'+a"] and len(rows) == len(names) + 1
    cells = [part.strip() for row in rows for cell in row for part in cell.split(";")]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\uff1d"))]


def test_each_report_gets_its_own_file_within_the_folder(tmp_path):
    names = ["../a/game.py", "a/game.py", "A/game.py", "."]
    write_reports(list(map(report, names)), tmp_path / "out")
    written = {path.name: path.read_text().split()[0] for path in tmp_path.rglob("*.txt")}
    files = ["a_game.py.txt", "a_game.py~2.txt", "A_game.py~3.txt", "target.txt"]
    assert written == dict(zip(files, [*names[:-1], "This"], strict=True))


def test_the_verdict_on_a_dot_names_the_folder():
    assert headline(report(".")) == "This folder conforms to plain."


def test_the_table_lists_the_findings_when_a_column_for_each_would_not_fit():
    boxes = shipped("plain").spec.boxes
    narrow, wide = (
        summary_table([report("a\x1b", *rules), report("b")]).splitlines()
        for rules in (boxes[:2], boxes)
    )
    assert narrow[0].split() == ["target", "verdict", "levels", "aces", "twos"]
    assert wide[0].split() == ["target", "verdict", "levels", "findings"]
    assert wide[1].split() == ["a\\x1b", "fails", "score", *boxes]


def test_a_file_is_bound_and_its_faulty_line_is_shown(write):
    write({"game.py": WRONG + "input('Play? ')"})
    run = command("check", "game.py")
    assert run.status == 1
    assert "game.py does not conform to official: 1 finding." in run.out
    assert f"game.py:{WRONG[: WRONG.index('return 26')].count(chr(10)) + 1}  return 26" in run.out
    assert "score(dice, 'full_house')" in run.out.replace('"', "'")


def test_a_report_claims_only_the_boxes_that_were_bound(write):
    write({"game.py": program(SCORER, names=NAMES[:-1])})
    run = command("check", "game.py", "--json")
    assert (run.status, run.json["not_checked"][0]) == (3, "chance")
    assert run.json["checked"][0]["what"] == "all 7,776 ordered rolls in every box that was bound"


@pytest.mark.slow
def test_a_call_in_another_python(write):
    write({"game.py": WRONG + "def other(dice, box): return score(dice, box) * 2"})
    words = ["--call", "score(dice, box)", "--python", sys.executable, "--rules", "plain"]
    found = command("check", "game.py", "--json", *words).json
    assert (found["rules"], found["wrong_boxes"]) == ("plain", ["full_house"])
    assert len(found["binding"]) == 13
    assert found["findings"][0]["lines"][0]["file"] == "game.py"


@pytest.mark.slow
def test_a_class_with_every_kind_of_submission(write):
    ends_its_worker = "import os\nos.kill(os.getppid(), 9)"
    write({"ann/game.py": RIGHT, "bo.py": WRONG, "cy.py": "def (", "di.py": ends_its_worker})
    targets = ["di.py:score", "ann", "[bc]*.py", "absent.py"]
    run = command("check", *targets, "--csv", "all.csv", "--reports", "out")
    assert run.status == 2
    assert [line.split() for line in run.out.splitlines()] == [
        ["target", "verdict", "levels", "full_house"],
        ["di.py:score", "not", "checked", "-", "-"],
        ["ann", "conforms", "score", "ok"],
        ["bo.py", "fails", "score", "FAILS"],
        ["cy.py", "not", "checked", "-", "-"],
        ["absent.py", "not", "checked", "-", "-"],
    ]
    rows = list(csv.DictReader(Path("all.csv").read_text("utf-8-sig").splitlines()))
    assert "was killed" in rows[0]["error"]
    assert (rows[2]["rules"], rows[2]["wrong_boxes"]) == ("official", "full_house")
    assert "return 26" in Path("out/bo.py.txt").read_text()
    assert len(os.listdir("out")) == 5


@pytest.mark.slow
def test_a_command_runs_in_each_folder(write):
    write({"ann/game.py": RIGHT, "ann/main.py": SERVER, "bo/game.py": WRONG, "bo/main.py": SERVER})
    found = command("check", "ann", "bo", "cy", "--each", "--json", "--", sys.executable, "main.py")
    assert [(one["target"], one["wrong_boxes"]) for one in found.json["targets"]] == [
        ("ann", []),
        ("bo", ["full_house"]),
        ("cy", []),
    ]
    assert "`cy` is none" in found.json["targets"][2]["error"]


def test_a_budget_that_is_spent_leaves_targets_undecided(write):
    write({"game.py": WRONG})
    run = command("check", "game.py", "game.py:score", "--budget", "0.001", "--json")
    assert (run.status, run.json["verdict"]) == (3, "undecided")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_or_copy_outlives_the_check(write, tmp_path, ending):
    hangs = "def score(dice, box):\n    open('started', 'w').close()\n    while True: pass"
    write({"game.py": hangs, "temporary/keep": ""})
    environment = os.environ | {"OF_THIS_TEST": str(tmp_path), "TMPDIR": f"{tmp_path}/temporary"}

    def family():
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            try:
                found += [path] * (f"OF_THIS_TEST={tmp_path}\0".encode() in path.read_bytes())
            except OSError:
                continue
        return found

    def soon(condition):
        return any(condition() or time.sleep(0.1) for _ in range(600))

    words = ["check", "game.py:score", "game.py", "game.py:score", "--timeout", "600"]
    with subprocess.Popen(
        [sys.executable, "-m", "yahtzee_oracle", *words],
        env=environment,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as check:
        assert soon(Path("started").exists) and len(family()) > 2
        # Ctrl-C goes to the whole process group.
        (os.killpg if ending == signal.SIGINT else os.kill)(check.pid, ending)
        assert check.stderr.read() == b""
    assert check.returncode == (130 if ending == signal.SIGINT else -ending)
    assert soon(lambda: not family())
    assert os.listdir("temporary") == ["keep"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--each", "--", "node"], "`--each` needs folders and a command"),
        ([".", "--each"], "`--each` needs folders and a command"),
        (["game.py:score", "--call", "score(dice, box)"], "with no `:NAME`"),
        (["--python", sys.executable], "is for Python targets"),
        (["game.py", "--python", "nowhere"], "no Python at `nowhere`"),
        (["absent.py"], "There is no `absent.py`"),
        (["game.ipynb"], "is a notebook"),
        (["game.js"], "after `--`"),
        (["game.py", "--accept", "chanse"], "Did you mean `chance`?"),
    ],
)
def test_bad_usage_leaves_no_stale_file(write, words, message):
    write({"game.py": RIGHT, "game.ipynb": "{}", "all.csv": "all is well"})
    run = command("check", "--csv", "all.csv", *words)
    assert run.status == 2
    assert message in run.err
    assert "not checked" in Path("all.csv").read_text()


@pytest.mark.parametrize("flag", ["--csv", "--junit"])
def test_a_forgotten_file_name_overwrites_no_program(write, flag):
    write({"ann.py": RIGHT, "bo.py": WRONG})
    run = command("check", flag, "ann.py", "bo.py")
    assert (run.status, Path("ann.py").read_text()) == (2, RIGHT)
    assert "would overwrite `ann.py`" in run.err


def test_a_file_in_another_language_is_pointed_to_the_starters(write):
    write({"Game.java": "class Game {}"})
    run = command("check", "Game.java")
    assert run.status == 2
    assert "adapt --language" in run.err


def test_a_budget_stops_the_search_for_the_scoring_code(write):
    write({"game.py": "import threading\nthreading.Event().wait()\n"})
    run = command("check", "game.py", "--budget", "1", "--json")
    assert (run.status, run.json["not_checked"]) == (3, ["everything"])
