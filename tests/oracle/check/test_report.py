"""The text of a check's report."""

from tests.running import shipped
from yahtzee_oracle.check.report import CheckReport
from yahtzee_oracle.check.submissions import BoundReport
from yahtzee_oracle.reporting.layout import WIDTH, listed


def test_an_undecided_verdict_has_short_lines_and_names_each_box_once():
    boxes = listed(shipped("official").spec.boxes[3:])
    report = CheckReport("game.py", shipped("official"), not_checked=[boxes, "the turn"])
    report.undecided = [f"It is not certain how it scores {boxes}."]
    lines = report.verdict_blocks()[0].splitlines()
    assert lines[0].endswith("no fault was found, but that is no pass.")
    assert " ".join(lines[1:]) == f"It is not certain how it scores {boxes}. Not checked: the turn."
    assert max(map(len, lines)) <= WIDTH
    assert report.as_json()["not_checked"] == [boxes, "the turn"]


def test_a_shared_set_up_is_shown_once_and_stays_in_the_json():
    setup = "card = Card('a; b'); rig(dice)"
    calls = {box: f"{setup}; card.mark({at}); card[{at}]" for at, box in enumerate("abc")}
    calls["chance"] = "total = sum(dice); total"
    report = BoundReport("game.py", shipped("official"), binding=calls)
    assert report.as_text().partition("How it was called:\n")[2].splitlines() == [
        "  chance  total = sum(dice); total",
        "  First:",
        "    card = Card('a; b')",
        "    rig(dice)",
        "  and then, for each box:",
        "    a  card.mark(0); card[0]",
        "    b  card.mark(1); card[1]",
        "    c  card.mark(2); card[2]",
    ]
    assert report.as_json()["binding"] == calls
