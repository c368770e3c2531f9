"""Workbooks, saves, other languages, other dice, and logs with every throw."""

from pathlib import Path

import pytest

from tests.oracle.replay.sheets import TURNS, found, games, rows, totals
from tests.oracle.replay.workbooks import Raw, ods, xlsx
from yahtzee_oracle.records import limits
from yahtzee_oracle.replay.report import replay as replay_file

VERSION_1_SAVE = Path(__file__).parents[2] / "impl/terminal/version_1/handheld.json"
LOG = [["Dice", "Box", "Total"], *([int(dice), box, total] for dice, box, _, total in TURNS)]
CARDS = [["", "Ann", "Bob"], *([box, points, points] for _, box, points, _ in TURNS)]


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_workbooks(replay, workbook):
    assert totals(replay(workbook({"Sheet1": LOG}), "--json")) == [303]
    wrong = [[], ["", "Sunday"], [], ["", *LOG[0]], ["", 66666, "Yahtzee", 55]]
    assert found(replay(workbook({"Sheet1": wrong}), "--json")) == [(5, "yahtzee")]

    run = replay(workbook({"May": LOG, "Wins": [["Ann", 3]], "June": CARDS, "Blank": []}), "--json")
    assert [name for name, _, _ in games(run)] == ["May", "June, Ann", "June, Bob"]
    assert run.json["ignored"] == [{"line": 1, "text": "Ann\t3", "sheet": "Wins"}]
    run = replay(workbook({"May": LOG, "June": [LOG[0], [6666, "Yahtzee", 50]]}))
    assert (run.status, "sheet `June`, line 2: `6666` makes 4 dice" in run.err) == (2, True)


def never_worked_out(sheets):
    return xlsx(sheets, '<calcPr fullCalcOnLoad="1"/>')


@pytest.mark.parametrize(
    ("workbook", "formula"),
    [
        (xlsx, Raw("", "<f>3*4</f><v/>")),
        (xlsx, Raw('t="e"', "<f>1/0</f><v>#DIV/0!</v>")),
        (never_worked_out, Raw("", "<f>3*4</f><v>0</v>")),
        (ods, Raw('table:formula="of:=3*4"')),
        (ods, Raw('table:formula="of:=1/0" calcext:value-type="error"', "<text:p>Err</text:p>")),
    ],
)
def test_a_formula_without_a_result_is_no_empty_cell(replay, workbook, formula):
    start = [[], ["", "Box", "Ann"], ["", "Ones", 3]]
    run = replay(workbook({"S": [*start, ["", "Fives", formula]]}))
    assert (run.status, "line 4: The entry under `Ann` is `#formula!`" in run.err) == (2, True)
    run = replay(workbook({"S": [*start, ["", "Total", formula]]}), "--json")
    assert (totals(run), [row["line"] for row in run.json["ignored"]]) == ([3], [4])


@pytest.mark.parametrize(
    ("workbook", "cell", "total"),
    [
        (xlsx, Raw("", "<f>0.1*30</f><v>3.0000000000000004</v>"), 7),
        (xlsx, Raw("", "<f>3*0</f><v>0</v>"), 4),
        (xlsx, Raw('t="str"', '<f>""</f><v></v>'), 4),
        (ods, Raw("", "<text:p>3</text:p>"), 7),
    ],
)
def test_a_cell_counts_as_a_spreadsheet_shows_it(replay, workbook, cell, total):
    run = replay(workbook({"S": [["Box", "Ann"], ["Ones", cell], ["Twos", 4]]}), "--json")
    assert (totals(run), run.json["ignored"]) == ([total], [])


def test_a_table_that_a_program_has_drawn(replay):
    sheet = ["┌──┬──┐", "│ Category │ Score │", "│ Ones │ 3 │", "│ Twos │ open │", "│ TOTAL │ 4 │"]
    assert found(replay(sheet, "--json")) == [(5, "total")]


@pytest.mark.parametrize(
    "dice",
    [
        "11 123",
        "11,123.00",
        "11.123,00",
        "11'123",
        "11\u00a0123",
        "1.1123E4",
        "1,1123E+04",
        "11123.0",
    ],
)
@pytest.mark.parametrize(
    "sheet", ['Dice,Box,Points\n"{}",Ones,3 pts', "{};Ones;3 pts", "{}  Ones  3 points"]
)
def test_dice_that_a_spreadsheet_took_for_a_number(replay, dice, sheet):
    assert totals(replay(sheet.format(dice), "--json")) == [3]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Dice,Box\n1.11E4,Ones", "line 2: `0` in `11100` is not a die's face"),
        ("Dice,Box\n2001-02-03,Ones", "line 2: The dice are `2001-02-03`: a spreadsheet took"),
        ("Box,Ann,Bob\nOnes,3,2\nTwoes,4,6", "line 3: `twoes` is not a box"),
        ("Box,Ann,Bob\nOnes,3,2\nTwos,4,six", "line 3: The entry under `Bob` is `six`"),
        ("Box,Ann\nSingles,3\nTwos,4", "line 2: `singles` is not a box"),
        ("Box,Ann\nOnes,3\nPairs of twos,4", "line 3: `pairs of twos` is not a box"),
        ("Ones 3 2\nTwos 4 6\nThrees 9", "line 3: This row does not line up"),
        ("Ones 3\nPoker hand 24\nTwos 4", "line 2: `poker hand` is not a box"),
        ("Ones,Twos,Threes\n3,4,9\n3,4.5,9", "line 3: The entry under `Twos` is `4.5`"),
        ("Throw,Dice,Box\n1,12346,\n1,22346,Twos\n", "line 3: This throw is numbered 1"),
        ("Turn,Dice,Box\n1,12346,\n2,22346,Twos\n", "line 2: The box is missing"),
        ("Roll 1,Keep 1,Roll 2,Box\n12346,55,55346,Fives", "line 2: `55` is kept, but the dice"),
        ("Roll 1,Keep 1,Roll 2,Box\n12346,55,,Sixes", "line 2: `55` is kept, but the dice"),
        ("Box,Ann,Bob\nOnes,-1,2\nTwos,-1,4", "line 2: The entry under `Ann` is `-1`, but"),
        ("Box,Ann,Bob\nOnes,3,2\nTwos,?,4", "line 3: The entry under `Ann` is `?`"),
        ("Ones,Twos,Full house\n3,4,✓", "line 2: The entry under `Full house` is `✓`"),
        ("Ones,Twos,Threes,Foors,Total\n3,4,6,8,21", "line 1: `foors` is not a box"),
        ("Ones,Twos,Threes,Two pairs,Total\n3,4,6,8,21", "line 1: `two pairs` is not a box"),
        ("Ann\nOnes 3\nBob\nTwos 4", "write `Player: Bob`"),
        ('{"version": 1, "total": 312}', "holds no game"),
        ('{"version": 2, "entries": []}', "version 2"),
        ('{"version": 1, "entries": [[1]]}', "damaged"),
    ],
)
def test_what_cannot_be_read_gets_its_line_and_cause(replay, sheet, cause):
    run = replay(sheet)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize(
    "sheet",
    [
        "12346 Yahtzee -\n11123 Ones 3\n12346 Full house X",
        "12346 Yahtzee - 0\n11123 Ones 3 3\n12346 Full house X 3",
        "Yahtzee X\n11123 Ones 3\n22346 Sixes 6\nFull house -\n22346 Fives 0",
        "Ones,11123,3\nTwos,,\nThrees,12456,0",
        "Yahtzee -\nOnes 3\nTwos\nFull house x",
    ],
)
def test_scratched_and_unfilled_boxes(replay, sheet):
    assert totals(replay(sheet, "--json")) == [9 if "Sixes" in sheet else 3]


def test_a_scratched_box_must_be_worth_nothing(replay):
    assert found(replay("Dice,Box,Points\n66666,Yahtzee,-", "--json")) == [(2, "yahtzee")]
    assert found(replay("11123 Ones 3\n22245 Twos 6\n66666 Yahtzee X", "--json")) == [
        (3, "yahtzee")
    ]


LANGUAGES = [
    "Spieler;Würfel;Feld;Punkte|Einser|Zwei Paare|Kleine Straße|Kniffel|Summe",
    "Joueur;Dés;Combinaison;Points|As|Double paire|Petite suite|Yam's|Total général",
    "Speler;Worp;Categorie;Punten|Enen|Twee paar|Kleine straat|Yahtzee|Totaal",
    "Jugador;Dados;Categoría;Puntos|Unos|Doble pareja|Escalera pequeña|Generala|Suma",
    "Spelare;Tärningar;Kategori;Poäng|Ettor|Två par|Liten stege|Yatzy|Summa",
    "Spiller;Terninger;Felt;Point|1'ere|To par|Lille straight|Yatzy|I alt",
    "Spiller;Terninger;Rute;Poeng|Enere|To par|Liten straight|Yatzy|Totalsum",
    "Pelaaja;Nopat;Yhdistelmä;Pisteet|Ykköset|Kaksi paria|Pieni suora|Jatsi|Yhteensä",
]


@pytest.mark.parametrize("words", LANGUAGES)
def test_languages(replay, words):
    sheet = "{}\nA;11123;{};3\nA;33552;{};16\nA;12345;{};15\nA;66666;{};50\nA;;{};84"
    run = replay(sheet.format(*words.split("|")), "--json", "--rules", "yatzy")
    assert games(run) == [("A", "conforms", 84)]
    assert (run.json["unread_columns"], run.json["ignored"]) == ([], [])


def test_a_released_save_of_play(replay):
    assert totals(replay(VERSION_1_SAVE.read_bytes(), "--json")) == [180]
    assert replay_file(VERSION_1_SAVE).games[0].on_table == ((2, 2, 5, 5, 5), 2)


def test_a_save_with_its_throws_and_its_own_rule_file(replay, tmp_path):
    rules = tmp_path / "mine.rules"
    rules.write_text("extends generala")
    rolls = [{"turn": 1, "held": [False] * 5, "dice": [1, 2, 3, 4, 5]}]
    save = {"version": 1, "rules": "mine", "file": str(rules), "rolls": rolls, "dice": None}
    save["entries"] = [[[1, 2, 3, 4, 5], "straight"]]
    assert totals(replay([save], "--json")) == [25]
    assert "Give its file with `--rules`" in replay([save | {"file": "gone.rules"}]).err


ROLLS_AND_HOLDS = "Roll 1,Keep 1,Roll 2,Keep 2,Roll 3,Box\n"
THROW_LOGS = {
    "columns": "Roll 1,Roll 2,Roll 3,Box,Points\n12366,66614,66646,Sixes,24\n12345,,,ls,40",
    "final dice": "Roll 1,Roll 2,Roll 3,Final dice,Box\n"
    "12366,66614,66646,46666,Sixes\n12345,,,12345,ls",
    "a column a die": "roll1_d1,roll1_d2,roll1_d3,roll1_d4,roll1_d5,roll2_d1,roll2_d2,roll2_d3,"
    "roll2_d4,roll2_d5,box\n1,2,3,6,6,6,6,6,4,6,Sixes\n1,2,3,4,5,,,,,,ls",
    "arrows": "12366 > 66614 > 66646 Sixes 24\n12345 ls 64",
    "spaced": "1 2 3 6 6 / 6 6 6 4 6 Sixes 24\n1 2 3 4 6 / 1 2 3 4 5 ls 64",
    "rows": "Turn,Roll,Dice,Box\n1,1,12366,\n1,2,66614,\n1,3,66646,Sixes\n2,1,12345,ls",
    "box on each row": "Throw,Dice,Box\n0,12366,Sixes\n1,66646,Sixes\n0,12345,ls",
    "box on its own row": "Turn,Dice,Box\n1,12366,\n1,66646,\n1,,Sixes\n2,12345,ls",
    "throws counted": "Dice,Throws used,Box\n66646,3,Sixes\n12345,1,ls",
}
HOLD_LOGS = {
    "columns": ROLLS_AND_HOLDS + "12366,66,14666,666,46666,Sixes\n12345,,,,,ls",
    "only the new dice": ROLLS_AND_HOLDS + "12366,66,146,666,46,Sixes\n12345,,,,,ls",
    "stood": ROLLS_AND_HOLDS + "12366,66,14666,666,46666,Sixes\n12345,12345,12345,12345,12345,ls",
    "rows": "Throw,Dice,Kept,Box\n1,12366,6 6,\n2,14666,6 6 6,\n3,46666,,Sixes\n1,12345,,ls",
    "masks": "Throw,Dice,Held,Box\n"
    "1,12366,00000,\n2,14666,00011,\n3,46666,00111,Sixes\n1,12345,00000,ls",
}


@pytest.mark.parametrize("sheet", THROW_LOGS.values(), ids=THROW_LOGS)
def test_logs_with_every_throw(replay, sheet):
    run = replay(sheet, "--json")
    assert (totals(run), run.json["unread_columns"]) == ([64], [])
    assert run.json["played"][0]["request"]["op"] == "roll"


@pytest.mark.parametrize("sheet", HOLD_LOGS.values(), ids=HOLD_LOGS)
def test_logs_with_holds(replay, tmp_path, sheet):
    assert totals(replay(sheet, "--json")) == [64]
    steps = [step for _, step in replay_file(tmp_path / "game.txt").games[0].steps]
    assert [step.op for step in steps] == ["roll"] * 3 + ["choose", "roll", "choose"]
    assert [sum(step.hold) for step in steps[:3]] == [0, 2, 3]


@pytest.mark.parametrize(
    ("sheet", "finding"),
    [
        ("12366 > 12366 > 12366 > 66646 Sixes 24\n12345 ls 64", (1, "three_throws")),
        ("Dice,Throws used,Box\n66646,4,Sixes\n12345,1,ls", (2, "three_throws")),
        ("Roll 1,Keep 1,Roll 2,Box\n12355,55,66646,Sixes\n12345,,,ls", (2, "roll")),
        ("12366 > 66646 Sixes\n12366 > 66646 Sixes\n12344 > 12345 ls", (2, "box_open")),
    ],
)
def test_a_wrong_throw_is_one_finding(replay, sheet, finding):
    run = replay(sheet, "--json")
    assert (found(run), run.json["total"]) == ([finding], 64)


@pytest.mark.parametrize(
    ("rules", "sheet", "total"),
    [
        ("crag", "661 Crag 50\n4 4 5 Thirteen 76\n123 Low straight 96\n666 Trips 121", 121),
        ("crag", "Dice,Box,Score\n661,Crag,50\n135,odd straight,20", 70),
        ("crag", "Crag 661 50\nSixes 666 68\nThirteen 553 94\nTrips 222 119", 119),
        ("maxi-yatzy", 'Dice,Box,Points\n"666,666",Yatzy,100\n555551,5 of a kind,25', 125),
        ("generala", "Dados,Jugada,Puntos\n12345,Escalera,25\n22333,Full,30", 55),
        ("generala", "12345 straight 25\n22333 full 55\n44441 poker 100", 100),
        ("generala", "12345 straight\n22333 full\nTotal 55", 55),
        ("generala", "Escalera 25\nFull 30\n6 12\nTotal 67".replace(" ", ","), 67),
    ],
)
def test_other_dice_and_served_rolls(replay, rules, sheet, total):
    assert totals(replay(sheet, "--json", "--rules", rules)) == [total]


def test_a_served_roll_needs_the_first_throw(replay):
    sheet = "Dice,Throw no,Box,Points\n12345,{},straight,25"
    assert totals(replay(sheet.format(1), "--json", "--rules", "generala")) == [25]
    assert found(replay(sheet.format(2), "--json", "--rules", "generala"))[0][0] == 2


def test_throws_that_were_saved_can_be_spent(replay):
    sheet = "Dice,Throws,Box\n111234,1,Ones\n222345,{},Twos"
    assert totals(replay(sheet.format(5), "--json", "--rules", "maxi-yatzy")) == [9]
    assert found(replay(sheet.format(6), "--json", "--rules", "maxi-yatzy")) == [
        (3, "throw_in_hand")
    ]


def test_dice_of_another_game_suggest_its_rules(replay):
    assert "`--rules crag`" in replay("661 Crag 50").err


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("MOST_BYTES", "12345 ls\n" * 9),
        ("MOST_LINES", "12345 ls\n" * 9),
        ("MOST_CELLS", xlsx({"A": LOG})),
        ("MOST_UNPACKED_BYTES", xlsx({"A": LOG})),
        ("MOST_GAMES", "12345 ls\nTotal 40\n" * 9),
    ],
    ids=["bytes", "lines", "cells", "unpacked", "games"],
)
def test_limits(replay, monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, 8)
    run = replay(content, "--rules", "handheld")
    assert (run.status, "Split" in run.err) == (2, True)


@pytest.mark.slow
def test_review(replay):
    rules = ("--rules", "yacht")
    run = replay("Roll 1,Keep 1,Roll 2,Box\n66661,1,12346,Ones", "--review", "--json", *rules)
    decisions = run.json["review"]["decisions"]
    assert [decision["line"] for decision in decisions] == [2, 2]
    assert decisions[0]["cost"] > 0
    assert run.json["review"]["cost"] == pytest.approx(sum(d["cost"] for d in decisions))
    assert "just the box is reviewed" in replay("66661 Ones", "--review", *rules).out
    assert "cannot be reviewed" in replay("Box,Points\nOnes,1", "--review", *rules).err


def test_a_sheets_text_stays_text(replay):
    out = replay(["Box,A\x1b[2J,B,Notes\x1b[2J", *rows("{box},{points},{points},x y")]).out
    assert ("\x1b" in out, "A\\x1b[2J" in out) == (False, True)
