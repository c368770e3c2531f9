"""The text of a check's report."""

from tests.running import shipped
from yahtzee_oracle.check.report import CheckReport
from yahtzee_oracle.reporting.layout import WIDTH, listed


def test_an_undecided_verdict_has_short_lines_and_names_each_box_once():
    boxes = listed(shipped("official").spec.boxes[3:])
    report = CheckReport("game.py", shipped("official"), not_checked=[boxes, "the turn"])
    report.undecided = [f"No code was found for {boxes}."]
    lines = report.verdict_blocks()[0].splitlines()
    assert lines[0].endswith("no fault was found, but that is no pass.")
    assert " ".join(lines[1:]) == f"No code was found for {boxes}. Not checked: the turn."
    assert max(map(len, lines)) <= WIDTH
    assert report.as_json()["not_checked"] == [boxes, "the turn"]
