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
        # A total or a header within a game ends nothing.
        (["12334 ss 30", "Total 30", "66666 yahtzee 80", "Total 80"], [80]),
        ([*TABLE[:7], TABLE[0], *TABLE[7:]], [303]),
        ([*TABLE[:7], "Total,,63", *TABLE[7:], *TABLE[1:3]], [303, 9]),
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
