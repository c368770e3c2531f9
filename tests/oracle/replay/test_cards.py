"""Cards without dice."""

from itertools import product
from random import Random

import pytest

from tests.oracle.replay.sheets import TURNS, card, found, rows, totals
from tests.running import shipped
from yahtzee_oracle.check.cases.random_games import whole_games
from yahtzee_oracle.game.oracle import answer
from yahtzee_oracle.game.steps import Enter
from yahtzee_oracle.language.files import shipped_names
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.replay.conflicts import smallest_conflict
from yahtzee_oracle.replay.witnesses import WitnessSearch

FIVE_ALIKE = {"Ones": 5, "Twos": 10, "Threes": 15, "Fours": 20}


def conflict(run):
    [finding] = run.json["findings"]
    return [entry["text"] for entry in finding["entries"]]


@pytest.fixture(params=["oracle first", pytest.param("solver alone", marks=pytest.mark.slow)])
def either_way(request, monkeypatch):
    if request.param == "solver alone":
        monkeypatch.setattr(WitnessSearch, "likely_games", lambda *_: iter(()))


@pytest.mark.parametrize(
    ("sheet", "rules", "total"),
    [
        (card(Total=303), "handheld", 303),
        (card(FIVE_ALIKE), "handheld", 323),
        (card(FIVE_ALIKE, Yahtzee_bonus=300), "handheld", 623),
        (card(FIVE_ALIKE, Yahtzee_bonus=2), "handheld", 523),
        (card(FIVE_ALIKE, Total=423), "handheld", 423),
        (card(FIVE_ALIKE, Yahtzee_bonus=400), "official", 723),
        (card({"Sixes": None, "Chance": None, "Yahtzee": "-"}, Total=176), "handheld", 176),
    ],
)
def test_a_possible_card_comes_with_a_game_that_ends_in_it(replay, either_way, sheet, rules, total):
    run = replay(sheet, "--json", "--rules", rules)
    assert totals(run) == [total]
    again = replay(run.json["games"][0]["witness"], "--json", "--rules", rules)
    assert (totals(again), again.json["over"]) == ([total], run.json["over"])


@pytest.mark.parametrize(
    ("sheet", "finding", "entries"),
    [
        (card({"Fives": 12}, Total=265), (6, "fives"), ["Fives 12"]),
        (card({"Fives": 12}, Bonus=35, Total=303), (6, "fives"), ["Fives 12"]),
        (card({"Chance": 0}), (14, "chance"), ["Chance 0"]),
        (card(FIVE_ALIKE, Yahtzee_bonus=400), (15, "earns_bonus"), ["Yahtzee bonus 400"]),
        (card(Yahtzee_bonus=50), (15, "yahtzee_bonus"), ["Yahtzee bonus 50"]),
        (
            card(FIVE_ALIKE | {"Yahtzee": 0}, Yahtzee_bonus=100),
            (15, "earns_bonus"),
            ["Yahtzee 0", "Yahtzee bonus 100"],
        ),
        (
            card(Yahtzee_bonus=100, Total=403),
            (15, "earns_bonus"),
            [
                "Aces 3",
                "Twos 6",
                "Threes 9",
                "Fours 12",
                "Fives 15",
                "Sixes 18",
                "Yahtzee bonus 100",
            ],
        ),
        (
            card({"Fours": 20, "Fives": 25, "Sixes": 30}, Bonus=0),
            (15, "upper_bonus"),
            None,
        ),
        (
            card({"Sixes": None, "Fives": None}, Bonus=35),
            (15, "upper_bonus"),
            ["Fives still open", "Sixes still open", "Bonus 35"],
        ),
    ],
)
def test_an_impossible_card_names_the_smallest_conflict(replay, sheet, finding, entries):
    run = replay(sheet, "--json")
    assert (found(run), run.json["games"][0]["witness"]) == ([finding], None)
    assert conflict(run) == entries if entries else len(conflict(run)) == 4


@pytest.mark.parametrize(
    ("total", "rule"), [(268, "upper_bonus"), (304, "total"), (403, "earns_bonus")]
)
def test_a_wrong_total_says_what_the_card_adds_up_to(replay, total, rule):
    run = replay(card(Total=total), "--json")
    assert (found(run), run.json["total"]) == ([(15, rule)], 303)
    assert "268 in the boxes and 35 for upper_bonus" in replay(card(Total=total)).out


def test_a_card_that_breaks_our_reading_names_the_rival_that_it_follows(replay):
    run = replay(card({"Chance": 30}, Yahtzee_bonus=100), "--json")
    assert {"handheld-joker-earns-bonus", "official"} <= set(run.json["matches"])


def test_a_box_twice(replay):
    run = replay(["Box,Points", "Ones,3", "Twos,6", "Ones,2"], "--json")
    assert (found(run), conflict(run)) == ([(4, "box_open")], ["Aces 3", "Aces 2"])


def test_boxes_that_cannot_be_filled_in_this_order(replay):
    run = replay(["Box,Points", "Ones,3", "Threes,9"], "--json", "--rules", "forced-yatzy")
    assert (run.status, conflict(run)) == (1, ["Twos still open", "Threes 9"])
    assert run.json["findings"][0]["rule"] not in ("threes", "enter")


def test_running_totals_give_the_order_of_play(replay, either_way):
    assert totals(replay(["Box,Total", *rows("{box},{total}")], "--json")) == [303]
    assert totals(replay(["Box,Total", "Yahtzee,50", "Fours,170"], "--json")) == [170]
    assert found(replay(["Box,Total", "Fours,120", "Yahtzee,170"], "--json"))[0][0] == 2
    slip = ["Box,Total", "Ones,3", "Twos,8", "Threes,18", "Fours,30"]
    assert found(replay(slip, "--json")) == [(3, "twos")]
    carried = ["Box,Total", "Ones,3", "Twos,8", "Threes,17", "Fours,29", "Total,29"]
    assert found(replay(carried, "--json")) == [(3, "twos")]


@pytest.mark.parametrize(
    ("header", "pattern", "status"),
    [
        ("Turn,Box,Points", "{n},{box},{points}", 1),
        ("", "Turn {n} {box} {points}", 1),
        ("#,Box,Points", "{n},{box},{points}", 0),
        ("", "{n}. {box} {points}", 0),
    ],
)
def test_turns_give_the_order_of_play_and_a_list_does_not(replay, header, pattern, status):
    turns = [*TURNS[:3], ("44444", "Fours", 20, 0), *TURNS[4:]]
    bonus = ",Yahtzee bonus,100" if header else "Yahtzee bonus 100"
    assert replay([header, *rows(pattern, turns), bonus]).status == status


def test_some_dice_may_be_missing(replay, either_way):
    sheet = ["Box,Dice,Points", "Ones,11123,3", "Twos,,6", "Yahtzee,,X"]
    assert totals(replay(sheet, "--json")) == [9]
    sheet[1] = "Ones,11123,4"
    assert found(replay(sheet, "--json")) == [(2, "aces")]


def test_a_printed_card_with_dice_need_not_be_in_the_order_of_play(replay):
    turns = [*TURNS[:3], ("44444", "Fours", 20, 0), *TURNS[4:]]
    sheet = ["Box,Dice,Points", *rows("{box},{dice},{points}", turns), "Yahtzee bonus,,100"]
    assert totals(replay(sheet, "--json")) == [411]
    log = ["Dice,Box,Points", *rows("{dice},{box},{points}", turns), "Total,,411"]
    assert found(replay(log, "--json"))


def test_what_the_solver_leaves_open_is_undecided(replay):
    run = replay(card({"Ones": 2}, Yahtzee_bonus=100), "--json", "--timeout", "1e-9")
    assert (run.status, run.json["verdict"], run.json["findings"]) == (3, "undecided", [])
    assert run.json["games"][0]["verdict"] == "undecided"


@pytest.mark.slow
def test_a_card_that_no_throws_can_play_does_not_pass(replay, tmp_path):
    rules = tmp_path / "never-fifty.rules"
    rules.write_text(
        "extends plain\nlevel game\nextend action choose(box: Box)\n"
        "  require no_fifty: box == yahtzee implies not alike(dice, 5)"
    )
    run = replay(["Box,Points", "Ones,3", "Yahtzee,50"], "--json", "--rules", rules)
    assert (found(run), conflict(run)) == ([(3, "no_fifty")], ["Yahtzee 50"])
    assert replay(["Box,Points", "Yahtzee,0"], "--rules", rules).status == 0


@pytest.mark.slow
def test_a_guard_on_the_turn_may_ask_for_other_dice_than_the_plainest(replay, tmp_path):
    rules = tmp_path / "pairs-only.rules"
    rules.write_text(
        "extends plain\nlevel game\nextend action choose(box: Box)\n"
        "  require needs_three: box == chance implies alike(dice, 3)"
    )
    assert totals(replay(["Box,Points", "Chance,17"], "--json", "--rules", rules)) == [17]


@pytest.mark.slow
@pytest.mark.parametrize("rules", shipped_names())
def test_the_card_of_any_legal_game_is_possible(replay, rules):
    machine = shipped(rules)
    for case in whole_games(machine, Level.CARD, 0, 2):
        position = machine.start
        for step in case.steps:
            position = answer(machine, position, step)[1]
        seen = machine.observer("score", "total")(position)
        sheet = [f"{box},{n}" for box, n in zip(machine.spec.boxes, seen["score"], strict=True)]
        run = replay(["Box,Points", *sheet, f"Total,{seen['total']}"], "--json", "--rules", rules)
        assert totals(run) == [seen["total"]]


@pytest.mark.slow
def test_the_verdict_is_that_of_brute_force(replay, tmp_path):
    """Every game of three boxes, against cards with and without a bonus."""
    machine, boxes = shipped("handheld"), ("fours", "large_straight", "yahtzee")
    positions = {machine.start}
    for _ in boxes:
        moves = list(product(positions, machine.spec.dice.rolls, boxes))
        after = ((p, answer(machine, p, Enter(roll, box))[1]) for p, roll, box in moves)
        positions = {then for before, then in after if then is not before}
    reached = set()
    for position in positions:
        score = dict(zip(machine.spec.boxes, machine.observe(position, "score"), strict=True))
        reached.add((*(score[box] for box in boxes), machine.observe(position, "total")))
    for *points, bonus in product((0, 6, 16, 20), (0, 30, 40), (0, 50), (0, 100, 200)):
        total = sum(points) + bonus
        sheet = ["Box,Points", *map("{},{}".format, boxes, points), f"Total,{total}"]
        assert replay(sheet).status == ((*points, total) not in reached), sheet


def test_the_conflict_is_the_smallest_and_not_just_one_that_cannot_shrink():
    others, conflicts = list("abcdef"), [set("abc"), set("cde"), set("af")]

    def test(claims):
        return None if any(each <= set(claims) for each in conflicts) else list(claims)

    assert smallest_conflict("x", others, test) == ["a", "f"]


@pytest.mark.parametrize("seed", range(30))
def test_no_smaller_conflict_exists(seed):
    random, others = Random(seed), list("abcdefgh")
    conflicts = [set(random.sample(others, random.randint(1, 5))) for _ in range(3)]

    def test(claims):
        return None if any(each <= set(claims) for each in conflicts) else list(claims)

    smallest = set(smallest_conflict("x", others, test))
    assert smallest in conflicts
    assert len(smallest) == min(map(len, conflicts))


@pytest.mark.parametrize(("second", "status"), [(100, 0), (200, 0), (300, 1)])
def test_a_row_for_each_bonus(replay, second, status):
    sheet = [*card(FIVE_ALIKE), "Yahtzee bonus,100", f"Yahtzee bonus,{second}", "Total,523"]
    assert replay(sheet).status == status
