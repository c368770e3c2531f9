"""Every number on a sheet is checked, or named as unread."""

import re

import pytest

from tests.oracle.replay.sheets import SAMPLES, TURNS, card, found, rows, totals


@pytest.mark.parametrize(
    ("name", "right", "findings"),
    [
        ("unknown-headings.csv", [3], [(2, "aces"), (2, "total")]),
        ("quoted-hash.csv", [50], [(2, "yahtzee")]),
        ("two-players.csv", [41, 46], []),
        ("points-as-score.csv", [18], []),
        ("two-games.txt", [303, 303], []),
        ("bot-log.csv", [47], []),
        ("paper-two-games.csv", [303, 303], []),
        ("no-dice-impossible.csv", [60], [(3, "fives"), (4, "yahtzee")]),
        ("german.txt", [303], []),
        ("scratched.csv", [3], []),
        ("unfilled-row.csv", [12], []),
        ("quoted-line-break.csv", [80], []),
        ("markdown-table.md", [8], []),
    ],
)
def test_samples(replay, name, right, findings):
    run = replay((SAMPLES / name).read_bytes(), "--json")
    assert found(run) == findings
    assert [game["total"] for game in run.json["games"]] == right


@pytest.mark.parametrize(
    ("heading", "number", "reading"),
    [
        ("Score", "{points}", "points"),
        ("Score", "{total}", "total"),
        ("Score", "303", "final"),
        ("Total score", "{points}", "points"),
        ("total_score", "303", "final"),
        ("My points so far", "{total}", "total"),
        ("Ergebnis", "{points}", "points"),
    ],
)
def test_a_vague_heading_takes_the_reading_that_fits(replay, heading, number, reading):
    sheet = [f"Dice,Box,{heading}", *rows("{dice},{box}," + number)]
    run = replay(sheet, "--json")
    assert (totals(run), run.json["columns"]) == ([303], {heading: reading})
    assert f"`{heading}` was read as the " in replay(sheet).out


@pytest.mark.parametrize(
    "pattern", ["{points}", "{total}", "{points} {total}", "{total} {points}", "{points} 303"]
)
def test_so_do_numbers_without_a_heading(replay, pattern):
    assert totals(replay(rows("{dice} {box} " + pattern), "--json")) == [303]


@pytest.mark.parametrize(
    ("heading", "number"),
    [("Total", "{points}"), ("Running total", "303"), ("Points", "{total}"), ("Score", "{n}")],
)
def test_a_clear_heading_keeps_its_meaning_and_no_fit_is_no_pass(replay, heading, number):
    assert found(replay([f"Dice,Box,{heading}", *rows("{dice},{box}," + number)], "--json"))


def test_a_wrong_final_total_on_every_row_is_one_finding(replay):
    sheet = ["dice,box,score,game_total", *rows("{dice},{box},{points},268")]
    assert found(replay(sheet, "--json")) == [(2, "upper_bonus")]


@pytest.mark.parametrize(
    "sheet",
    [
        ["Seconds,Dice,Box,Total,Luck", *rows("{n}7,{dice},{box},{total},{n}")],
        ["Box,Seconds,Points,Luck", *rows("{box},{n}7,{points},{n}")],
        ["Dice   Box   Seconds   Total   Luck", *rows("{dice} {box} {n}7 {total} {n}")],
    ],
)
def test_any_other_column_is_named_and_changes_no_verdict(replay, sheet):
    run = replay(sheet, "--json")
    assert (totals(run), run.json["unread_columns"]) == ([303], ["Seconds", "Luck"])
    assert "`Seconds` and `Luck`" in replay(sheet).out.splitlines()[0]


def test_a_column_without_a_heading_and_a_comment_are_named_too(replay):
    run = replay([",Dice,Box,Total", "7,66666,Yahtzee,50  # or 55?", "# was 99"], "--json")
    assert (totals(run), run.json["unread_columns"]) == ([50], ["column 1"])
    assert [comment["line"] for comment in run.json["comments"]] == [2, 3]


PRINTED_CARD = [
    "Upper section,How to score,Ann,Bob",
    *rows("{box},Add them up,{points},{points}", TURNS[:6]),
    "Total score,,63,63",
    "Bonus (63 or more),Score 35,35,35",
    "Total,,98,98",
    "Lower section,,,",
    *rows("{box},As printed,{points},{points}", TURNS[6:]),
    "Yahtzee bonus,,0,-",
    "Total of lower section,,205,205",
    "Total of upper section,,98,98",
    "Grand total,,303,303",
]
LOG = [
    "Player,Round,Dice,Box,Points,Total",
    *rows("Ann,{n},{dice},{box},{points},{total}")[:6],
    "Ann,,,Bonus,35,98",
    *rows("Ann,{n},{dice},{box},{points},{total}")[6:],
    "Total,,,,,303",
]
ROW_A_CARD = [
    "Name," + ",".join(rows("{box}")) + ",Bonus,Total",
    "Ann," + ",".join(rows("{points}")) + ",35,303",
]


@pytest.mark.slow
@pytest.mark.parametrize("sheet", [PRINTED_CARD, LOG, ROW_A_CARD], ids=["card", "log", "row"])
def test_no_number_can_change_unnoticed(replay, sheet):
    assert set(totals(replay(sheet, "--json"))) == {303}
    changed = 0
    for at, line in enumerate(sheet):
        for number in list(re.finditer(r"(?<=,)\d{1,3}(?=,|$)", line))[-1:]:
            wrong = f"{line[: number.start()]}{int(number[0]) + 1}{line[number.end() :]}"
            assert replay([*sheet[:at], wrong, *sheet[at + 1 :]]).status in (1, 2), wrong
            changed += 1
    assert changed >= len(sheet) - 3


def test_a_bonus_row_among_the_turns_is_checked(replay):
    lines = rows("{dice} {box} {total}")
    run = replay([*lines[:6], "Bonus 35", "Subtotal 63", *lines[6:]], "--json")
    assert (totals(run), [line["checked"] for line in run.json["ignored"]]) == ([303], [True] * 2)
    assert found(replay([*lines[:6], "Bonus 30", *lines[6:]], "--json")) == [(7, "upper_bonus")]
    assert found(replay([*lines, "Yahtzee bonus 100"], "--json")) == [(14, "earns_bonus")]


def test_a_forgotten_bonus_is_one_finding_in_its_row_and_the_total(replay):
    with_dice = ["Dice,Box,Points", *rows("{dice},{box},{points}"), ",Bonus,0", ",Total,268"]
    for sheet in (with_dice, card(Bonus=0, Total=268)):
        run = replay(sheet, "--json")
        assert (found(run), run.json["total"]) == ([(15, "upper_bonus")], 303)


@pytest.mark.parametrize(
    "sheet",
    [
        "66666 Yahtzee 50\nTotal 99 50",
        "66666 Yahtzee 50\nBonus 99 0",
        "Total 99\n66666 Yahtzee 50",
        "Dice,Box,Points,Total\n66666,Yahtzee,50,50\nTotal,99,50,50",
        "Dice,Box\n66666,Yahtzee,99",
        "Dice,Box\n66666,Yahtzee (99)",
        "1. Ones 3\n99. Twos 6",
        "Box,Ann\nYahtzee,50\nTotal (or 99),50",
        "66666 Yahtzee 50\nTotal (or 99) 50",
        "Box,Ann\nOnes,3\nBonus if 63 or more,35",
    ],
)
def test_a_stray_number_fails_or_is_named(replay, sheet):
    run = replay(sheet, "--json")
    named = run.json["ignored"] + run.json["comments"]
    assert found(run) or any("99" in line["text"] for line in named)


def test_a_total_is_checked_wherever_its_label_stands(replay):
    sheet = ["Box,Ann,Bob,Section", "Ones,3,2,Upper", ",3,4,Total"]
    assert found(replay(sheet, "--json")) == [(3, "total")]


def test_a_negative_total_is_not_taken_for_the_right_one(replay):
    [line] = replay("66666 Yahtzee 50\nTotal -50", "--json").json["ignored"]
    assert line == {"line": 2, "text": "Total -50"}


@pytest.mark.parametrize(
    "sheet",
    [
        "Dice,Box,Seconds\n11123,Ones,99\nTotal,,99",
        "Ones,Twos,Threes,Total,High score\n3,4,6,13,310",
        "Dice,Box,Notes\n11123,Category.ONES,ok\nTotal,,3",
        "Dice,Box,Upper total\n12345,Yahtzee,0\n11123,Ones,3\n12346,ls,3\n11123,Twos,",
    ],
)
def test_sums_of_other_things_change_no_verdict(replay, sheet):
    assert found(replay(sheet, "--json")) == []


def test_a_wrong_subtotal_is_held_against_its_nearest_meaning(replay):
    sheet = [line.replace("Total,,98,98", "Total,,98,99") for line in PRINTED_CARD]
    [finding] = replay(sheet, "--json").json["findings"]
    assert (finding["game"], finding["expected"]) == ("Bob", {"subtotal": 98})
