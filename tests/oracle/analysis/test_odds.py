import csv
import json

import pytest
from pytest import approx

from tests.oracle.sweeps.small_games import spec_of, write_rules
from tests.oracle.sweeps.whole_games import SAVED_THROWS, SERVED, TINY, WholeGames, slow
from yahtzee_oracle.analysis import odds_search
from yahtzee_oracle.analysis.odds import best_chances, odds
from yahtzee_oracle.analysis.odds_report import histogram, in_words
from yahtzee_oracle.analysis.optimal import solve
from yahtzee_oracle.cli.main import main
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import claim_from, load_spec
from yahtzee_oracle.sweeps import chunks, distribution, reachable
from yahtzee_oracle.sweeps.any_position import AnyPosition
from yahtzee_oracle.sweeps.conditions import Condition

EXACT = {"abs": 1e-12, "rel": 0}
EARLY_END = "## A pair ends it.\noverride def over = turns == 4 or score[pair] > 0\n"
EARLY_END += "## So.\noverride summary filled, min(upper_subtotal, 5), score[pair] > 0"
PENALTY = (
    "## Chance counts against you.\noverride def total = 9 + box_points + bonus - 4 * score[chance]"
)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return WholeGames(spec_of(tmp_path_factory.mktemp("tiny"), TINY))


def assert_agrees(games, condition):
    found, (least, most) = odds(games.machine.spec, condition), games.usual_chances(condition)
    assert found.best == approx(games.best_chance(condition)(games.machine.start), **EXACT)
    assert least - 1e-12 <= found.usual <= most + 1e-12
    return found


@pytest.mark.parametrize(
    "condition",
    [
        "total >= 52",
        "2 * total > 61",
        "total < 20",
        "total == 31",
        "25 <= total <= 30 or total > 54",
        slow("total % 2 == 0"),
        "upper_subtotal >= 5",
        "upper_subtotal >= 7",
        "score[pair] > 0",
        "score[ones] * score[chance] == 6",
        "total > 10 * score[chance]",
        "all(score[box] > 0 for box in Box)",
        "total >= 30 and score[pair] == 0",
        "bonus > 0 implies (total >= 52) == (score[ones] == 2)",
    ],
)
def test_agrees_with_brute_force(tiny, condition):
    found = assert_agrees(tiny, condition)
    assert 0 < found.usual <= found.best


@pytest.mark.slow
@pytest.mark.parametrize("change", [SAVED_THROWS, SERVED, EARLY_END, PENALTY])
def test_other_games_agree_with_brute_force(tmp_path, monkeypatch, change):
    monkeypatch.setattr(chunks, "CHUNK", 16)
    games = WholeGames(spec_of(tmp_path, TINY, change))
    for condition in ("total >= 33", "total <= 30 and score[ones] > 0", "score[threes] == 6"):
        assert 0 < assert_agrees(games, condition).best < 1


@pytest.mark.parametrize(
    ("condition", "chance"),
    [
        ("total > 56", 0),
        ("total >= 10000000000000", 0),
        ("total >= -5", 1),
        ("over", 1),
        ("1 > 2", 0),
    ],
)
def test_what_is_impossible_or_certain(tiny, condition, chance):
    found = odds(tiny.machine.spec, condition)
    assert (found.usual, found.best) == approx((chance, chance), **EXACT)


def test_one_target_answers_every_lower_one(tmp_path):
    games, steps = WholeGames(spec_of(tmp_path, TINY, "# not yet stored")), []
    odds(games.machine.spec, "total >= 50")
    for target in (49, 31, 30, 12, 2, -9):
        found = odds(games.machine.spec, f"total >= {target}", progress=lambda *s: steps.append(s))
        assert found.best == approx(games.best_chance(f"total >= {target}")(games.machine.start))
    assert not steps
    assert_agrees(games, "total >= 54")


@pytest.mark.parametrize("change", [EARLY_END, slow(""), slow(SAVED_THROWS)])
def test_the_best_chance_from_the_middle_of_a_game(tmp_path, change):
    games = WholeGames(spec_of(tmp_path, TINY, change))
    positions, best = games.positions_after(2), games.best_chance("total >= 34")
    found = best_chances(games.machine.spec, positions, 34)
    assert found == approx(list(map(best, positions)), **EXACT)
    assert len(set(found)) > 3


def test_the_distribution_agrees_with_brute_force(tiny):
    solution = solve(tiny.machine.spec)
    assert sum(solution.distribution.values()) == approx(1, **EXACT)
    for total, chance in solution.distribution.items():
        least, most = tiny.usual_chances(f"total == {total}")
        assert least - 1e-12 <= chance <= most + 1e-12
    moments = [sum(t**n * chance for t, chance in solution.distribution.items()) for n in (1, 2)]
    assert moments == approx([solution.mean, solution.mean**2 + solution.sd**2])
    for percent, total in solution.percentiles.items():
        below = sum(chance for t, chance in solution.distribution.items() if t < total)
        assert below < percent / 100 <= below + solution.distribution[total]


def test_a_condition_is_followed_no_more_finely_than_it_must_be(tiny):
    spec = tiny.machine.spec

    def tracked(text):
        return Condition(AnyPosition(spec), claim_from(spec, text).condition).tracked()

    assert tracked("total >= 30 or total == 7") == []
    assert [term.is_bool for term in tracked("score[pair] > 0 and total > 9")] == [True]
    assert len(tracked("all(score[box] > 0 for box in Box)")) == 1


def test_what_is_too_large_is_refused_with_the_reason(tiny, monkeypatch):
    spec = tiny.machine.spec
    monkeypatch.setattr(reachable, "MOST_POSITIONS", 100)
    with pytest.raises(InputError, match=r"question is too large.*positions"):
        odds(spec, "score[ones] * score[chance] > score[threes] + score[pair]")
    monkeypatch.setattr(odds_search, "MOST_CELLS", 100)
    with pytest.raises(InputError, match=r"question is too large.*GB"):
        odds(spec, "total == 33")


def test_a_question_far_too_large_is_refused_before_any_whole_layer(tiny, monkeypatch):
    monkeypatch.setattr(odds_search, "reachable_positions", lambda *_: None)
    monkeypatch.setattr(reachable, "_next_layer", lambda *_: pytest.fail("a layer was built"))
    monkeypatch.setattr(reachable, "_estimate_size", lambda *_: 10**9)
    with pytest.raises(InputError, match="an estimated 1,000,000,000 positions"):
        odds(tiny.machine.spec, "score[ones] * score[chance] > score[pair]")


def test_a_distribution_that_does_not_fit_leaves_the_rest(tmp_path, tiny, monkeypatch, capsys):
    whole = solve(tiny.machine.spec)
    monkeypatch.setattr(distribution, "MOST_CELLS", 100)
    rules = write_rules(tmp_path, TINY, "# too wide")
    solution = solve(load_spec(rules))
    assert (solution.mean, solution.sd, solution.boxes) == (whole.mean, whole.sd, whole.boxes)
    assert not solution.distribution and not solution.percentiles
    assert main(["solve", "--rules", str(rules)]) == 0
    assert "No distribution" in capsys.readouterr().out
    assert main(["solve", "--rules", str(rules), "--csv", str(tmp_path / "table.csv")]) == 2
    for condition in ("total >= 30", "total >= 30 and score[pair] == 0"):
        with pytest.raises(InputError, match="more totals to follow"):
            odds(load_spec(rules), condition)


@pytest.mark.parametrize(
    ("condition", "message"),
    [("throws == 1", "card of a finished game"), ("totl > 3", "`total`"), ("total", "condition")],
)
def test_a_bad_condition_is_explained(tiny, condition, message):
    with pytest.raises(InputError, match=message):
        odds(tiny.machine.spec, condition)


@pytest.mark.parametrize(
    ("words", "is_advised"),
    [
        (["total", "300"], True),  # of `odds total >= 300`
        (["total"], True),  # of `odds total > 300`
        (["'total", "==", "300'"], True),  # cmd.exe knows no single quotes
        (["totl"], False),
        (["total + 1"], False),
    ],
)
def test_a_condition_that_lost_its_quotes_gets_advice(words, is_advised, capsys):
    assert main(["odds", *words, "--rules", "crag"]) == 2
    assert ("in quotes" in capsys.readouterr().err) == is_advised


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0, "never"),
        (1 - 1e-15, "100.0000%"),
        (1 - 1e-9, "over 99.9999%"),
        (0.5, "50.0000%"),
        (0.125478, "12.5478%, or 1 in 7.97"),
        (1 / 1234, "0.0810%, or 1 in 1,230"),
        (1 / 12_345_678, "1 in 12,300,000"),
        (1 / 4.567e21, "1 in 4.57 x 10^21"),
    ],
)
def test_small_chances_are_one_in_so_many(chance, words):
    assert in_words(chance) == words


def test_the_histogram_leaves_no_game_out():
    lines = histogram({0: 0.005, 10: 0.66, 11: 0.33, 900: 0.005}, {1: 10, 99: 11})
    assert [line.split("%")[0].split() for line in lines[1:]] == [
        ["below", "10", "0.50"],
        ["10", "66.00"],
        ["11", "33.00"],
        ["12", "or", "more", "0.50"],
    ]
    assert lines[2].count("#") == 2 * lines[3].count("#")


def test_the_commands(tmp_path, tiny, capsys):
    rules, table = ["--rules", str(write_rules(tmp_path, TINY))], tmp_path / "table.csv"
    assert main(["solve", *rules, "--json", "--csv", str(table)]) == 0
    printed = json.loads(capsys.readouterr().out)
    rows = {row["total"]: row for row in csv.DictReader(table.read_text().splitlines())}
    assert {total: float(row["chance"]) for total, row in rows.items()} == printed["distribution"]
    assert str(printed["percentiles"]["50"]) in rows

    assert main(["odds", "total >= 56", *rules, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["usual"] == approx(float(rows["56"]["chance_of_at_least"]))
    assert printed["best"] == approx(tiny.best_chance("total >= 56")(tiny.machine.start))
    assert main(["odds", "total >= 56", *rules]) == 0
    assert in_words(printed["best"]) in capsys.readouterr().out


@pytest.mark.slow
def test_known_best_chances():
    yacht, plain = load_spec("yacht"), load_spec("plain")
    assert odds(yacht, "total >= 200").best == approx(0.218063, abs=5e-7)
    in_a_turn = 347897 / 7558272
    assert odds(plain, "score[yahtzee] > 0").best == approx(1 - (1 - in_a_turn) ** 13, **EXACT)
    assert odds(plain, "total >= 300").best == approx(0.125478, abs=5e-7)
    assert odds(plain, "total >= 200").best == approx(0.909943, abs=5e-7)
