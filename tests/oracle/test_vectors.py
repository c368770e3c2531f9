import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec import convert

from tests.running import command, shipped
from yahtzee_oracle.cache import FOLDER_VARIABLE
from yahtzee_oracle.cli.reference import ReferenceResponder
from yahtzee_oracle.game.steps import AnyStep
from yahtzee_oracle.protocol.server import OracleResponder

VERSION_1 = Path(__file__).with_name("vectors-version-1.json")


def wrong_cases(vectors, responder):
    """As docs/testing.md tells a test suite to use them."""

    def is_right(request, expected):
        reply = responder.answer(convert(request, AnyStep)).as_json()
        return all(expected[key] == value for key, value in reply.items())

    return [
        case
        for case in vectors["cases"]
        if not all(map(is_right, case["requests"], case["replies"]))
    ]


@pytest.fixture(scope="module")
def handheld():
    run = command("vectors")
    assert run.status == 0
    return run.json


@pytest.mark.slow
def test_the_reference_gives_every_reply(handheld):
    levels = dict.fromkeys(case["level"] for case in handheld["cases"])
    assert list(levels) == handheld["levels"] == ["score", "card", "game", "device"]
    assert all(len(case["requests"]) == len(case["replies"]) for case in handheld["cases"])
    assert wrong_cases(handheld, ReferenceResponder("handheld")) == []


@pytest.mark.slow
def test_other_rules_do_not(handheld):
    cards = {"cases": [case for case in handheld["cases"] if case["level"] == "card"]}
    assert wrong_cases(cards, ReferenceResponder("official"))


@pytest.mark.slow
def test_one_level_in_a_file_is_part_of_the_whole(handheld, tmp_path):
    path = tmp_path / "new" / "card.json"
    assert command("vectors", "--level", "card", "--output", path) == (0, "", "")
    cases = [case for case in handheld["cases"] if case["level"] == "card"]
    assert json.loads(path.read_text()) == handheld | {"levels": ["card"], "cases": cases}


@pytest.mark.slow
def test_the_format_is_still_that_of_version_1(handheld):
    old = json.loads(VERSION_1.read_text())
    assert wrong_cases(old, ReferenceResponder("handheld")) == []
    assert all(handheld[key] == value for key, value in old.items() if key != "cases")
    for case in old["cases"]:
        new = next(each for each in handheld["cases"] if each["level"] == case["level"])
        assert new.keys() >= case.keys()
        assert new["replies"][0].keys() >= case["replies"][0].keys()


@pytest.mark.slow
def test_the_bytes_are_the_same_from_a_cold_cache_and_a_warm_one(tmp_path):
    def written(cache, hash_seed, *options):
        words = ["-m", "yahtzee_oracle", "vectors", "--rules", "yatzy", "--level", "card", *options]
        environment = os.environ | {FOLDER_VARIABLE: str(tmp_path / cache)}
        environment["PYTHONHASHSEED"] = hash_seed
        return subprocess.check_output([sys.executable, *words], env=environment)

    first = written("a", "1")
    assert written("a", "2") == first
    assert written("b", "3") == first
    assert json.loads(written("a", "1", "--seed", "1"))["cases"] != json.loads(first)["cases"]


def test_the_heading_gives_the_dice_and_the_cases_follow_them():
    crag = command("vectors", "--rules", "crag").json
    assert (crag["version"], crag["dice"], crag["faces"]) == (1, 3, 6)
    assert {case["level"] for case in crag["cases"]} == {"score", "card", "game"}
    assert wrong_cases(crag, OracleResponder(shipped("crag"))) == []


def test_a_run_that_is_cut_short_keeps_the_old_file(tmp_path, monkeypatch):
    def interrupted(*_):
        yield b"{"
        raise KeyboardInterrupt

    monkeypatch.setattr("yahtzee_oracle.vectors.vectors", interrupted)
    (path := tmp_path / "cases.json").write_text("old")
    assert command("vectors", "--level", "score", "--output", path).status == 130
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_bad_usage_exits_with_2(tmp_path):
    run = command("vectors", "--rules", "plain", "--level", "device")
    assert (run.status, run.out) == (2, "")
    assert "Its levels are: score, card, game" in run.err
    run = command("vectors", "--rules", "crag", "--level", "score", "--output", tmp_path)
    assert run.status == 2
    assert f"cannot write {tmp_path}" in run.err
