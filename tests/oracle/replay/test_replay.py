from random import Random

import pytest

from tests.oracle.replay.sheets import found
from tests.running import shipped
from yahtzee_oracle.check.cases.random_games import whole_games
from yahtzee_oracle.language.tree import Level

# The dice, the box, its points and the running total. Turn 2 earns 100, 3 is a joker, 5 earns 35.
GAME = [
    ("66666", "yahtzee", 50, 50),
    ("66666", "sixes", 30, 180),
    ("66666", "large_straight", 40, 220),
    ("55551", "fives", 20, 240),
    ("44441", "fours", 16, 291),
    ("12334", "small_straight", 30, 321),
    ("22333", "full_house", 25, 346),
    ("11123", "aces", 3, 349),
    ("22134", "twos", 4, 353),
    ("33124", "threes", 6, 359),
    ("44412", "three_of_a_kind", 15, 374),
    ("12456", "four_of_a_kind", 0, 374),
    ("23456", "chance", 20, 394),
]
NOTHING = [False] * 5


def totals(errors=None, slips=None):
    """The sheet with running totals. `errors` are carried on from their turn, `slips` are not."""
    carried, lines = 0, []
    for turn, (dice, box, _, total) in enumerate(GAME, 1):
        carried += (errors or {}).get(turn, 0)
        lines.append(f"{dice} {box} {total + carried + (slips or {}).get(turn, 0)}")
    return lines


def points(errors=None):
    turns = enumerate(GAME, 1)
    lines = [f"{d},{box},{n + (errors or {}).get(turn, 0)}" for turn, (d, box, n, _) in turns]
    return ["Dice,Box,Points", *lines]


def test_a_right_sheet_conforms_and_shows_what_was_not_read(replay):
    sheet = ["Sunday's game", *totals(), "Total 394", "Well played"]
    run = replay(sheet, "--json")
    assert (found(run), run.json["total"], run.json["over"]) == ([], 394, True)
    assert [line["line"] for line in run.json["ignored"]] == [1, 16]
    text = replay(sheet).out
    assert "line 1: Sunday's game" in text
    assert "+100 yahtzee_bonus" in text
    assert text.endswith("The rules give a total of 394.\n")


@pytest.mark.parametrize(
    ("errors", "findings"),
    [
        ({6: -30}, [(6, "small_straight")]),
        ({1: 1}, [(1, "yahtzee")]),
        ({13: 2}, [(13, "chance")]),
        ({2: -100}, [(2, "earns_bonus")]),
        ({3: -40}, [(3, "joker")]),
        ({3: -10}, [(3, "joker_points")]),
        ({5: -35}, [(5, "upper_bonus")]),
        ({5: -35, 13: 35}, [(5, "upper_bonus")]),
        ({2: -100, 7: 5, 11: -3}, [(2, "earns_bonus"), (7, "full_house"), (11, "three_of_a_kind")]),
        # Five points too few put the bonus off until the Sub-Total has caught up.
        ({4: -5, 5: -35, 8: 35}, [(4, "fives")]),
        ({4: -5, 5: -35, 7: 1, 8: 35}, [(4, "fives"), (7, "full_house")]),
    ],
)
def test_a_wrong_total_is_one_finding_with_its_line_and_rule(replay, errors, findings):
    run = replay(totals(errors), "--json")
    assert found(run) == findings
    assert run.json["total"] == 394


def test_a_finding_holds_the_steps_and_both_totals(replay):
    [finding] = replay(totals({2: -100}), "--json").json["findings"]
    assert finding["steps"][-1] == {"op": "enter", "dice": [6] * 5, "box": "sixes"}
    assert (finding["expected"], finding["actual"]) == ({"total": 180}, {"total": 80})
    assert finding["where"].startswith("spec/handheld.rules:")
    assert "Line 2: earns_bonus (spec/handheld.rules:" in replay(totals({2: -100})).out


def test_a_slip_of_the_pen_is_blamed_on_the_total(replay):
    assert found(replay(totals(slips={7: 18}), "--json")) == [(7, "total")]
    assert found(replay(totals({6: 1}, {8: 9}), "--json")) == [(6, "small_straight"), (8, "total")]


def test_every_wrong_number_is_found_on_its_own_line(replay):
    random = Random(0)
    for turn in range(1, len(GAME) + 1):
        errors = {turn: random.choice((1, 2))}
        assert [line for line, _ in found(replay(totals(errors), "--json"))] == [turn]
        assert [line for line, _ in found(replay(points(errors), "--json"))] == [turn + 1]


def test_points_may_count_bonuses_in_or_leave_them_out(replay):
    assert found(replay([*points(), "Total,,394"], "--json")) == []
    assert found(replay([*points({2: 100, 5: 35}), "Total,,394"], "--json")) == []
    assert found(replay(points({6: 100}), "--json"))[0][0] == 7


def test_wrong_points_do_not_come_up_again_in_the_total(replay):
    assert found(replay([*points({7: 5}), "Total,,399"], "--json")) == [(8, "full_house")]
    both = ["Dice,Box,Points,Total", "12334,small straight,35,35", "12346,chance,16,51"]
    assert found(replay(both, "--json")) == [(2, "small_straight")]
    both[1:] = ["12334,small straight,30,30", "12346,chance,16,47"]
    assert found(replay(both, "--json")) == [(3, "total")]


@pytest.mark.parametrize(("final", "rule"), [(395, "total"), (359, "upper_bonus")])
def test_the_final_total_is_checked(replay, final, rule):
    bare = [f"{dice} {box}" for dice, box, *_ in GAME]
    assert found(replay([*bare, f"Total {final}"], "--json")) == [(14, rule)]
    assert found(replay([*totals(), f"Total {final}"], "--json")) == [(14, rule)]
    assert "any turn from line 1 on" in replay([*bare, f"Total {final}"]).out


def test_an_illegal_turn_is_one_finding_and_later_turns_are_still_checked(replay):
    sheet = ["12346 chance 16", "12345 chance 31", "11123 aces 34", "22134 twos 39"]
    run = replay(sheet, "--json")
    assert found(run) == [(2, "box_open"), (4, "twos")]
    assert (run.json["total"], run.json["over"]) == (23, False)


def test_it_names_the_rule_set_or_house_rule_that_a_sheet_follows(replay):
    sheet = totals({3: 100})
    run = replay(sheet, "--json")
    assert "official" in run.json["matches"]
    assert found(replay(sheet, "--json", "--rules", "official")) == []
    [finding] = replay(["33333 full house 25"], "--json").json["findings"]
    assert finding["rule"] == "full_house"
    assert finding["explained_by"]["name"] == "five-alike-full-house"


@pytest.mark.parametrize("rules", ["handheld", "official", "yatzy", "yacht"])
def test_saved_steps_of_every_level_and_rule_set(replay, rules):
    machine = shipped(rules)
    for level in machine.spec.levels:
        for case in whole_games(machine, level, 1, 3):
            run = replay([step.as_json() for step in case.steps], "--json", "--rules", rules)
            refused = [] if level == Level.DEVICE else list(case.refusals.items())
            assert found(run) == refused
            assert run.json["total"] == case.expected[-1].total


def test_a_saved_score_shows_its_points(replay):
    steps = [{"op": "score", "dice": [1, 2, 3, 3, 4], "box": "small_straight"}]
    assert replay(steps, "--json").json["played"][0]["reply"] == {"points": 30}
    assert "points 30" in replay(steps).out


def test_new_starts_another_game_and_an_entry_cannot_interrupt_a_turn(replay):
    enter = {"op": "enter", "dice": [1, 2, 3, 4, 6], "box": "chance"}
    roll = {"op": "roll", "hold": NOTHING, "faces": [1, 2, 3, 4, 6]}
    run = replay([enter, {"op": "new"}, enter, roll, enter | {"box": "aces"}], "--json")
    assert (found(run), run.json["total"]) == ([(5, "choose")], 16)


def test_a_saved_hello_picks_the_rules_unless_the_flag_does(replay):
    hello = {"op": "hello", "protocol": 1, "rules": "yatzy"}
    straight = {"op": "enter", "dice": [1, 2, 3, 4, 5], "box": "small_straight"}
    assert replay([hello, straight], "--json").json["total"] == 15
    assert replay([hello, straight | {"box": "yatzy"}], "--json").json["rules"] == "yatzy"
    assert replay([hello, straight], "--json", "--rules", "plain").json["total"] == 30


def test_a_rule_file_of_ones_own(replay, tmp_path):
    rules = tmp_path / "mine.rules"
    rules.write_text("extends plain\noverride box chance(dice) = 7")
    assert found(replay(["12346 chance 7"], "--json", "--rules", rules)) == []
    assert found(replay(["12346 chance 16"], "--json", "--rules", rules)) == [(1, "chance")]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["12334 chance", "1233 aces"], [], "line 2: `1233` makes 4 dice"),
        (["33355 two pairs 16"], [], "`--rules yatzy`"),
        ([{"op": "tick"}], ["--rules", "plain"], "line 1: `tick` is of the level `device`"),
        ([{"op": "hello", "rules": "mine"}, {"op": "tick"}], [], "Give its file with `--rules`"),
    ],
)
def test_what_cannot_be_replayed_exits_with_2(replay, lines, options, message):
    run = replay(lines, *options)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
