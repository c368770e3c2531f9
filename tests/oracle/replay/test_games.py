"""Many games and players in one file."""

import pytest

from tests.oracle.replay.sheets import TURNS, found, games, rows, totals

LINES = rows("{dice} {box} {total}")
TABLE = ["Dice,Box,Points", *rows("{dice},{box},{points}")]


def interleaved(*lists):
    return [line for lines in zip(*lists, strict=True) for line in lines]


@pytest.mark.parametrize(
    ("sheet", "right"),
    [
        ([*LINES, *LINES], [303, 303]),
        (["Monday", *LINES, "Tuesday", *LINES[:2]], [303, 9]),
        ([*LINES[:3], "Total 18", *LINES[:2]], [18, 9]),
        ([*TABLE[:4], *TABLE[:3]], [18, 9]),
        (["Game 1", *LINES[:3], "Game 2", *LINES[:2]], [18, 9]),
        (["Game,Dice,Box", "1,11123,Ones", "2,11123,Ones", "1,22245,Twos"], [9, 3]),
        (["Game,Dice,Box", "1,11123,Ones", ",22245,Twos", "2,11123,Ones"], [9, 3]),
        (rows("{n} {dice} {box} {total}") * 2, [303, 303]),
        (["12334 ss 30", "Total 30", "66666 yahtzee 50", "Total 50"], [30, 50]),
        (["Ones 3", "Total 3", "Twos 6", "Total 6"], [3, 6]),
        (["## Ann", *TABLE[:2], "## Bob", TABLE[0], TABLE[2]], [3, 6]),
        (["Ann", *TABLE[:2], "Bob", TABLE[0], TABLE[2]], [3, 6]),
        # A total or a header within a game ends nothing.
        (["12334 ss 30", "Total 30", "66666 yahtzee 80", "Total 80"], [80]),
        ([*TABLE[:7], TABLE[0], *TABLE[7:]], [303]),
        ([*TABLE[:7], "Total,,63", *TABLE[7:], *TABLE[1:3]], [303, 9]),
        (["## Numbers", *TABLE[:7], "## Combinations", TABLE[0], *TABLE[7:]], [303]),
        (["Ones 3", "Total 3", "Chance 20", "Total 23"], [23]),
    ],
)
def test_where_a_new_game_starts(replay, sheet, right):
    assert totals(replay(sheet, "--json")) == right


@pytest.mark.parametrize(
    ("sheet", "line"),
    [
        ([*LINES[:3], "", LINES[0]], 5),
        (["Player,Dice,Box", "A,11123,Ones", "B,11123,Ones", "A,11123,Ones"], 4),
        (["Game,Dice,Box", *rows("1,{dice},{box}"), "1,11123,Ones"], 15),
    ],
)
def test_anywhere_else_a_repeated_box_is_a_fault(replay, sheet, line):
    assert found(replay(sheet, "--json")) == [(line, "box_open")]


BOB = [*TURNS[:-1], ("66554", "Chance", 26, 305)]
SIDE_BY_SIDE = list(
    zip(rows("{dice},{box},{total}"), rows("{dice},{box},{total}", BOB), strict=True)
)
POINTS = list(zip(rows("{box}"), rows("{points}"), rows("{points}", BOB), strict=True))
TWO_PLAYERS = {
    "rows": [
        "Player,Turn,Dice,Box,Total",
        *interleaved(
            rows("Ann,{n},{dice},{box},{total}"), rows("Bob,{n},{dice},{box},{total}", BOB)
        ),
    ],
    "rows without commas": [
        "Player Dice Box Total",
        *interleaved(rows("Ann {dice} {box} {total}"), rows("Bob {dice} {box} {total}", BOB)),
    ],
    "in turn": ["Player: Ann", *LINES, "Player: Bob", *rows("{dice} {box} {total}", BOB)],
    "columns": ["Box,Ann,Bob", *map(",".join, POINTS), "Total,303,305"],
    "empty corner": [";Ann;Bob", *map(";".join, POINTS)],
    "title in the corner": ["Yahtzee\tAnn\tBob", *map("\t".join, POINTS)],
    "spaces": ["        Ann  Bob", *map(" ".join, POINTS), "Total 303 305"],
    "markdown": [
        "| | Ann | Bob |",
        "|-|-:|-:|",
        *("| **{}** | {} | {} |".format(*p) for p in POINTS),
    ],
    "named scores": ["Category,Ann's score,Bob's score", *map(",".join, POINTS)],
    "side by side": [
        "Ann dice,Ann box,Ann total,Bob dice,Bob box,Bob total",
        *map(",".join, SIDE_BY_SIDE),
    ],
    "the boxes twice": ["Box,Ann,,Box,Bob", *("{0},{1},,{0},{2}".format(*p) for p in POINTS)],
    "the boxes last": ["Ann,Bob,Box,Notes", *("{1},{2},{0},ok".format(*p) for p in POINTS)],
    "names over the header": ["Ann,,,Bob,,", "Dice,Box,Total," * 2, *map(",".join, SIDE_BY_SIDE)],
    "names over dice and points": [
        ",Ann,,Bob,",
        "Box,Dice,Points,Dice,Points",
        *map("{},{}".format, rows("{box},{dice},{points}"), rows("{dice},{points}", BOB)),
    ],
    "in halves": [
        "Upper,Ann,Bob,,Lower,Ann,Bob",
        *(
            ",".join([*left, "", *right])
            for left, right in zip(POINTS[:6], POINTS[6:], strict=False)
        ),
        "Bonus,35,35,," + ",".join(POINTS[12]),
        "Upper total,98,98,,Total,303,305",
    ],
    "a row each": [
        ",".join(["Player", *rows("{box}")]),
        ",".join(["Ann", *rows("{points}")]),
        ",".join(["Bob", *rows("{points}", BOB)]),
    ],
}


@pytest.mark.parametrize("sheet", TWO_PLAYERS.values(), ids=TWO_PLAYERS)
def test_two_players_and_their_winner(replay, sheet):
    run = replay(sheet, "--json")
    assert games(run) == [("Ann", "conforms", 303), ("Bob", "conforms", 305)]
    assert [result["winners"] for result in run.json["results"]] == [["Bob"]]
    assert replay(sheet).out.endswith("Bob wins with 305.\n")


def test_games_side_by_side_have_no_winner(replay):
    for sheet in (
        ["Dice,Box,Total,Dice,Box,Total", *map(",".join, SIDE_BY_SIDE)],
        ["Box,1,2,3", *map(",".join, POINTS)],
        list(map(",".join, POINTS)),
    ):
        run = replay(sheet, "--json")
        assert games(run) == [("Game 1", "conforms", 303), ("Game 2", "conforms", 305)]
        assert run.json["results"] == []


def test_the_winner_is_found_by_the_right_totals(replay):
    sheet = ["Box,Ann,Bob", *map(",".join, POINTS), "Total,303,270"]
    run = replay(sheet, "--json")
    assert games(run) == [("Ann", "conforms", 303), ("Bob", "fails", 305)]
    assert (run.json["verdict"], run.json["results"][0]["winners"]) == ("fails", ["Bob"])
    assert "Line 15 (Bob): upper_bonus" in replay(sheet).out


def test_a_tie_and_no_winner(replay):
    assert (
        "Ann and Bob tie with 303." in replay(["Box,Ann,Bob", *rows("{box},{points},{points}")]).out
    )
    assert "No winner" in replay(["Box,Ann,Bob", "Fives,10,12"]).out


def test_each_game_of_the_same_players_has_its_winner(replay):
    sheet = ["game,player,category,score"]
    sheet += ["1,A,ones,3", "1,B,ones,2", "2,B,ones,4", "2,A,ones,1"]
    results = replay(sheet, "--json").json["results"]
    assert [(r["name"], r["winners"]) for r in results] == [("Game 1", ["A"]), ("Game 2", ["B"])]


@pytest.mark.parametrize(
    ("sheet", "winners"),
    [
        (
            [",Game 1,,Game 2,", "Box,Ann,Bob,Ann,Bob", "Ones,3,2,1,4"],
            {"Game 1": ["Ann"], "Game 2": ["Bob"]},
        ),
        (
            [",Ann,,Bob,", "Box,Game 1,Game 2,Game 1,Game 2", "Ones,3,2,1,4"],
            {"Game 1": ["Ann"], "Game 2": ["Bob"]},
        ),
        (
            ["Date,Name,1s,2s,3s", "May,A,1,2,3", "May,B,2,2,3", "June,B,1,2,3", "June,C,5,2,3"],
            {"May": ["B"], "June": ["C"]},
        ),
        (
            ["Box,Ann,Bob", "Ones,3,2", "Total,3,2", "Box,Ann,Cy", "Ones,1,4"],
            {"Game 1": ["Ann"], "Game 2": ["Cy"]},
        ),
        (
            ["## Game 1", "|Box|A|B|", "|Ones|3|2|", "## Game 2", "|Box|A|B|", "|Twos|2|4|"],
            {"Game 1": ["A"], "Game 2": ["B"]},
        ),
        (["Box,Ann", "Ones,3", "Box,Bob", "Ones,4"], {"": ["Bob"]}),
        (["Box,Score 1,Score 2", "Ones,3,2"], {"": ["Score 1"]}),
        (["Name,1s,2s,3s", "A,1,2,3", "B,2,2,3", "B,1,2,3", "C,5,2,3"], {}),
        (["Box,2024-01-05,2024-01-06", "Ones,3,2"], {}),
        (["Kniffel;;1. Spiel;2. Spiel", "1er;nur Einser zählen;3;2"], {}),
    ],
)
def test_who_played_whom(replay, sheet, winners):
    run = replay(sheet, "--json")
    assert len(totals(run)) > 1
    assert {result["name"]: result["winners"] for result in run.json["results"]} == winners


@pytest.mark.parametrize(
    ("sheet", "names"),
    [
        (["Box,Max,Ann", "Ones,3,2", "Fives,25,10"], ["Max", "Ann"]),
        (["Box,Max,Ann", "Ones,5,2", "Fives,25,10"], ["Ann"]),
        (["Name,1s,2s,3s", "Ann,1,4,3", "Max,2,2,3"], ["Ann", "Max"]),
        (["Name,1s,2s,3s", "Ann,1,4,3", "Bob,2,2,3", "Max,2,4,3"], ["Ann", "Bob"]),
        (["Box,D,M", "Ones,3,2"], ["D", "M"]),
    ],
)
def test_a_name_that_is_also_a_heading(replay, sheet, names):
    run = replay(sheet, "--json")
    assert [name for name, _, _ in games(run)] == names
    is_unread = bool(run.json["unread_columns"] or run.json["ignored"])
    assert is_unread == ("Max" in "".join(sheet) and "Max" not in names)


@pytest.mark.parametrize(("label", "above"), [("Lower", 2), ("Combinations", 6), ("Part two", 2)])
def test_a_label_within_a_card_is_no_player(replay, label, above):
    lines = rows("{box} {points}")
    assert totals(replay([*lines[:above], label, *lines[above:]], "--json")) == [303]


def test_output_stays_in_proportion(replay):
    wrong = [*LINES[:-1], "66543 Chance 304"]
    assert len(replay(wrong * 100).out.splitlines()) < len(wrong) * 100 / 2
    never_full = ["11123 Ones"] * 400
    assert len(replay(never_full).out.splitlines()) < 2 * len(never_full)
    assert max(len(f["steps"]) for f in replay(never_full, "--json").json["findings"]) < 60


def test_a_name_in_another_case_is_the_same_player(replay):
    sheet = ["Game,Player,Dice,Box", "1,Zoë,11123,Ones", "1.0,ZOE,22245,Twos"]
    assert games(replay(sheet, "--json")) == [("Zoë", "conforms", 9)]


@pytest.mark.parametrize(
    ("name", "row"),
    [("rows", "Total,,,,608"), ("a row each", "Average" + ",4.5" * 13), ("columns", "Wins,0,1")],
)
def test_a_row_about_all_the_players_is_unread(replay, name, row):
    run = replay([*TWO_PLAYERS[name], row], "--json")
    assert (totals(run), [line["text"] for line in run.json["ignored"]]) == ([303, 305], [row])
