"""`yahtzee-spec check`, with targets in processes of their own."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.running import shipped
from yahtzee_oracle.cache import FOLDER_VARIABLE
from yahtzee_oracle.cli.main import main
from yahtzee_oracle.game.steps import NEW
from yahtzee_oracle.protocol.requests import Vocabulary, step_from
from yahtzee_oracle.targets import Target, python_target

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
TARGETS = """
import os, runpy
Miniature = runpy.run_path({miniature!r})["Miniature"]
right = Miniature().value
def wrong(dice, box): return right(dice, box) + (box == "chance" and dice[0] == 6)
def crashes(dice, box): return 1 // (box != "chance") * right(dice, box) + (box == "aces")
def exits(dice, box): os._exit(3)
def hangs(dice, box):
    while box == "aces": pass
class Leaks(Miniature):
    scores = {{}}
    def __init__(self): self.bonuses = self.throws = 0
class ShowsNoTotal:
    def __init__(self): self.game = Miniature()
    def enter(self, dice, box): return self.game.enter(dice, box)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    miniature = str(Path(__file__).with_name("miniature.py"))
    (tmp_path / "my.py").write_text(TARGETS.format(miniature=miniature))

    def run(*words):
        status = main(["check", *map(str, words)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in words else out + err

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        [],
        [f"{EXAMPLES}/yatzy_solver_adapter.py:Official", "--rules", "official"],
        ["--level", "card", "--", "node", EXAMPLES / "yahtzee.js"],
    ],
    ids=["the reference", "yatzy-solver", "node"],
)
def test_conforms(run, words):
    status, report = run("--json", *words)
    assert (status, report["verdict"], report["findings"]) == (0, "conforms", [])


@pytest.mark.slow
def test_pyhtzee_cold_and_warm(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    command = [sys.executable, "-m", "yahtzee_oracle", "check", "--json", "--rules", "free-joker"]
    command.append(f"{EXAMPLES}/pyhtzee_adapter.py:Adapter")
    cold, warm = (subprocess.run(command, cwd=tmp_path, capture_output=True) for _ in range(2))
    assert (cold.returncode, cold.stdout) == (1, warm.stdout)
    found = [(f["rule"], len(f["steps"])) for f in json.loads(cold.stdout)["findings"]]
    assert found == [("joker", 1), ("upper_bonus", 3), ("three_throws", 6)]
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]


def test_a_crash_shows_its_traceback_and_hides_no_other_fault(run):
    status, report = run("my.py:crashes", "--json")
    wrong, crash = sorted(report["findings"], key=lambda finding: finding["rule"])
    assert (status, wrong["rule"], crash["rule"]) == (1, "aces", "chance")
    assert "ZeroDivisionError" in crash["trouble"]
    assert 'my.py", line 6' in crash["trouble"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "kind"), [("exits", "exit"), ("hangs", "hang")])
def test_a_lost_process_is_one_finding(run, name, kind):
    status, report = run(f"my.py:{name}", "--json", "--timeout", "1")
    assert (status, [f["actual"]["kind"] for f in report["findings"]]) == (1, [kind])
    assert sum(part["cases"] for part in report["checked"]) <= 8


@pytest.mark.slow
def test_total_is_required_once_the_card_is_full(run):
    [finding] = run("my.py:ShowsNoTotal", "--json", "--rules", "official")[1]["findings"]
    assert (finding["rule"], len(finding["steps"])) == ("total", 13)


@pytest.mark.slow
def test_a_leak_comes_with_steps_that_repeat_it(run):
    [finding] = run("my.py:Leaks", "--json", "--rules", "official", "--level", "card")[1][
        "findings"
    ]
    assert (finding["rule"], len(finding["steps"])) == ("fresh_start", 2)
    spec = shipped("official").spec
    steps = [step_from(step, Vocabulary.of(spec)) for step in finding["steps"]]
    with Target(python_target("my.py:Leaks"), spec) as target:
        last = target.run_one([NEW, *steps]).replies[-1]
    assert last.as_json() == finding["actual"] != finding["expected"]


def test_an_accepted_finding_passes_and_one_that_is_gone_is_told(run):
    status, text = run("my.py:wrong", "--accept", "chance", "--accept", "aces")
    assert status == 0
    assert "Accepted: chance (1,296 cases)." in text
    assert "drop `--accept aces`" in text


def test_several_targets_as_a_table_and_as_junit(run):
    status, text = run("my.py:missing", "my.py:wrong", "my.py:right", "--junit", "out/report.xml")
    assert status == 2
    assert [line.split() for line in text.splitlines()[-4:]] == [
        ["target", "verdict", "levels", "chance"],
        ["my.py:missing", "not", "checked", "-", "-"],
        ["my.py:wrong", "fails", "score", "FAILS"],
        ["my.py:right", "conforms", "score", "ok"],
    ]
    suites = ElementTree.parse("out/report.xml").getroot()
    assert [s.get("errors") + s.get("failures") for s in suites] == ["10", "01", "00"]
    assert suites.find(".//failure/..").get("name") == "chance"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["my.py:right", "--exhaustive"], "for the reference alone"),
        (["--rules", "yatzy"], "The reference does not play `yatzy`"),
        (["my.py:right", "--level", "card"], "does not offer the level `card`"),
        (["--rules", "official", "--level", "device"], "`official` has no level `device`"),
        (["my.py:right", "--accept", "chanse"], "Did you mean `chance`?"),
        (["my.py:missing"], "does not load"),
    ],
)
def test_bad_usage(run, words, message):
    status, text = run(*words)
    assert status == 2
    assert message in text
