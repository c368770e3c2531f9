"""Targets that restate what public programs do, through the command."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.running import command

CARDS = Path(__file__).with_name("cards.py")


def check(name, *words):
    return command("check", "--rules", "official", f"{CARDS}:{name}", *words)


def findings(name, *words):
    run = check(name, "--json", *words)
    assert run.status == 1
    return run.json["findings"]


def test_the_typical_case_leads_and_no_reading_is_mentioned():
    [finding] = findings("two_faces")
    assert (finding["steps"][0]["dice"], finding["cases"]) == ([1, 1, 1, 1, 2], 156)
    assert "156 of 7,776 rolls: those with four alike and one other, or" in finding["extent"]
    assert (finding["readings"], finding["explained_by"]) == ([], None)


def test_three_faults_are_three_findings():
    report = check("three_faults", "--json").json
    counts = {finding["rule"]: finding["cases"] for finding in report["findings"]}
    assert counts == {"aces": 240 * 12, "four_of_a_kind": 6, "full_house": 1200}
    assert len(report["wrong_boxes"]) == 12 and "large_straight" not in report["wrong_boxes"]


def test_a_box_with_another_name_is_no_fault_and_the_first_line_says_what_is_left():
    run = check("says_ones")
    first = run.out.splitlines()[0]
    assert run.status == 0
    assert "conforms to official. Not checked: the total and the bonuses; the turn" in first
    assert "`aces` as `ones`" in run.out


@pytest.mark.slow
def test_accepting_one_fault_does_not_excuse_another():
    report = check("HouseAndJoker", "--json", "--accept", "joker").json
    assert [finding["rule"] for finding in report["findings"]] == ["full_house"]
    assert [finding["rule"] for finding in report["accepted"]] == ["joker"]
    assert (report["verdict"], report["wrong_boxes"]) == ("fails", ["full_house"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"), [("UpperTwice", "`upper_row` twice"), ("AlwaysZero", "never moved")]
)
def test_a_plain_mistake_in_the_total_is_one_finding(name, words):
    report = check(name, "--json").json
    [finding] = report["findings"]
    assert (finding["rule"], len(finding["steps"]), report["wrong_boxes"]) == ("total", 1, [])
    assert words in finding["as_if"][0]["change"]


@pytest.mark.slow
def test_a_slip_that_raises_value_error_shows_its_traceback_and_true_count():
    [finding] = findings("Crashes")
    assert finding["rule"] == "full_house"
    assert "ValueError" in finding["trouble"] and "_three, _two = set(dice)" in finding["trouble"]
    assert f"{6**5 - 15 * (2**5 - 2):,} of 7,776 rolls" in finding["extent"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rule", "words"),
    [
        ("Sorts", "dice_in_place", "the dice have moved"),
        ("OwnDice", "given_faces", "ignores `faces`"),
    ],
)
def test_dice_that_are_not_where_they_were_put(name, rule, words):
    report = check(name, "--json", "--accept", rule).json
    [finding] = report["accepted"]
    assert (finding["rule"], len(finding["steps"])) == (rule, 1)
    # A target that throws its own dice has not been checked at all.
    assert report["verdict"] == ("undecided" if name == "OwnDice" else "conforms")
    assert words in finding["notes"][0] and "adapter" in finding["notes"][0]


@pytest.mark.slow
def test_a_cap_that_only_the_best_games_reach():
    assert [finding["rule"] for finding in findings("Capped")] == ["total"]


def test_accepting_wrong_points_does_not_excuse_a_crash_in_the_same_box(tmp_path):
    (tmp_path / "both.py").write_text(
        "from yahtzee_ref import score as right\n"
        "def score(dice, box):\n"
        "    if box == 'chance' and dice == [1, 2, 3, 4, 6]: raise KeyError\n"
        "    return right(dice, box) + (box == 'chance' and len(set(dice)) == 1)\n"
    )
    accept = ["--accept", "chance", "--accept", "joker"]
    report = command("check", f"{tmp_path}/both.py:score", "--json", *accept).json
    assert [finding["actual"]["kind"] for finding in report["findings"]] == ["crash"]
    assert (len(report["accepted"]), report["no_longer_found"]) == (1, [])


@pytest.mark.parametrize("rules", ["official", "no-such-rules"])
def test_a_check_that_cannot_start_leaves_no_green_result(tmp_path, rules):
    stale = tmp_path / "report.xml"
    stale.write_text("<testsuites/>")
    run = command("check", "--rules", rules, f"{CARDS}:missing", "--json", "--junit", stale)
    assert (run.status, run.json["verdict"], run.json["findings"]) == (2, "fails", [])
    assert run.json["error"].splitlines()[0] in run.err
    root = ElementTree.parse(stale).getroot()
    assert (root.get("errors"), root.get("skipped")) == ("1", None)


def test_escape_codes_from_a_target_or_a_rule_file_stay_text(tmp_path):
    (tmp_path / "loud.py").write_text("def score(dice, box): raise KeyError('\\x1b[2J' + chr(7))")
    (tmp_path / "loud.rules").write_text(
        "extends crag\n## \x1b[31mRed.\noverride box ones(dice) = showing(dice, 1)"
    )
    target, xml = f"{tmp_path}/loud.py:score", tmp_path / "out.xml"
    run = command("check", "--rules", tmp_path / "loud.rules", target, "--junit", xml)
    assert "\\x1b[31mRed." in run.out
    assert not {"\x1b", "\x07"} & set(run.out + xml.read_text())
    assert ElementTree.parse(xml).find(".//failure") is not None
