import json
from dataclasses import replace
from math import sqrt

import numba
import pytest
from pytest import approx

from tests.oracle.sweeps.small_games import (
    ONE_BOX,
    THREE_BOXES,
    BruteForce,
    spec_of,
    with_throws,
    write_rules,
)
from tests.oracle.sweeps.whole_games import SAVED_THROWS, SERVED, TINY, WholeGames, slow
from yahtzee_oracle import cache
from yahtzee_oracle.analysis import optimal
from yahtzee_oracle.analysis.optimal import solve
from yahtzee_oracle.analysis.values import load_values, stored_values
from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.cli.main import main
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.sweeps import chunks, reachable

EXACT = {"abs": 1e-10, "rel": 0}
SIX_DECIMALS = {"abs": 5e-7, "rel": 0}
ROLL = "extend action roll(hold: Die -> bool, faces: Dice)\n## A rule.\n"
CHOOSE = "extend action choose(box: Box)\n## A rule.\n"
BIG_NUMBERS = """
## Small, but worked out from large numbers.
override def bonus =
  1001 * ((1000000000000000 if upper_subtotal >= 20 else 999999999999999) - 999999999999999)
"""
WIDE_RANGES = """
## The sixes of the last turn.
state last: -99999999..99999999 = 0
## And of the turn before.
state before: -99999999..99999999 = 0
extend action enter(dice: Dice, box: Box)
  last := showing(dice, 3) - 1
  before := last
## The summary.
override summary filled, last, before, [1000000 * score[b] for b in Box]
"""
ENTER = "extend action enter(dice: Dice, box: Box)\n## A rule.\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "mean"),
    [
        ("handheld", 250.732354),
        ("handheld-joker-earns-bonus", 254.477381),
        ("handheld-joker-after-zero", 250.841660),
        ("official", 254.587729),
        ("free-joker", 254.589609),
        ("plain", 245.870775),
        ("yatzy", 248.439989),
        ("crag", 149.847593),
        ("generala", 149.113255),
        ("forced-yatzy", 150.216797),
        ("yacht-dice", 191.774369),
    ],
)
def test_known_means(rules, mean):
    solution = solve(load_spec(rules))
    assert solution.mean == approx(mean, **SIX_DECIMALS)
    assert sum(solution.boxes.values()) + sum(solution.bonuses.values()) == approx(mean)
    assert sum(total * chance for total, chance in solution.distribution.items()) == approx(mean)


@pytest.mark.slow
def test_published_standard_deviation():
    assert round(solve(load_spec("free-joker")).sd, 2) == 59.61


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "count"), [("handheld", 761_536), ("official", 536_448)])
def test_known_numbers_of_summaries(rules, count):
    assert solve(load_spec(rules)).summaries == count


@pytest.mark.parametrize("throws", [1, 2, 3, 4])
def test_the_number_of_throws_comes_from_the_rules(tmp_path, throws):
    mean, square = 21 / 6, 91 / 6
    for _ in range(throws - 1):
        square = sum(face**2 if face > mean else square for face in range(1, 7)) / 6
        mean = sum(max(face, mean) for face in range(1, 7)) / 6
    solution = solve(spec_of(tmp_path, ONE_BOX, with_throws(throws)))
    assert solution.mean == approx(5 * mean, **EXACT)
    assert solution.sd == approx(sqrt(5 * (square - mean**2)), **EXACT)


def test_variances_add_up_over_turns(tmp_path):
    one = solve(spec_of(tmp_path, ONE_BOX))
    second = "## A row.\nrow lower_row = again\n## The same.\nbox again(dice) = pips(dice)"
    two = solve(spec_of(tmp_path, ONE_BOX, second))
    assert (two.mean, two.sd) == approx((2 * one.mean, sqrt(2) * one.sd), **EXACT)


def test_the_allowed_holds_come_from_the_rules(tmp_path):
    change = f"{with_throws(2)}\n{ROLL}require no_holds: not any(hold[die] for die in Die)"
    sums = [0]
    for _ in range(5):
        sums = [total + face for total in sums for face in range(1, 7)]
    expected = sum(max(total, 17.5) for total in sums) / len(sums)
    assert solve(spec_of(tmp_path, ONE_BOX, change)).mean == approx(expected, **EXACT)


def test_a_turn_may_forbid_an_early_choice(tmp_path):
    late = f"{with_throws(2)}\n{CHOOSE}require last_throw: throws == 2"
    free = solve(spec_of(tmp_path, ONE_BOX, with_throws(2))).mean
    # Five good dice must give up their lowest, for a mean of 3.5.
    lowest_of_all_good = (4 * (3**5 - 2**5) + 5 * (2**5 - 1) + 6) / 6**5
    loss = lowest_of_all_good - 3.5 / 2**5
    assert solve(spec_of(tmp_path, ONE_BOX, late)).mean == approx(free - loss, **EXACT)
    all_held = f"{late}\nwithdraw some_die_is_thrown"
    assert solve(spec_of(tmp_path, ONE_BOX, all_held)).mean == approx(free, **EXACT)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        "",
        "## Two turns.\noverride def over = turns >= 2",
        "## A penalty.\noverride def total = 7 + bonus - 2 * box_points",
        "## Finer than it needs to be.\noverride summary upper_subtotal, score[triple], filled",
    ],
)
def test_agrees_with_brute_force(tmp_path, change):
    spec = spec_of(tmp_path, THREE_BOXES, change)
    slow, solution = BruteForce(spec), solve(spec)
    assert solution.mean == approx(slow.worth(slow.machine.start, (), 0), **EXACT)
    assert bool(solution.other) == ("penalty" in change)


@pytest.mark.parametrize(
    "change",
    [
        "",
        SERVED,
        slow(SAVED_THROWS),
        slow(WIDE_RANGES),
        slow("## The whole card.\noverride summary card"),
        slow("## More throws as the game goes on.\noverride def throw_left = throws < 1 + turns"),
        f"{CHOOSE}require served: box != chance or throws == 1 or turns == 3",
        f"{CHOOSE}require no_top: box != pair or pips(dice) < 6 or turns == 3",
        f"{ROLL}require late_holds: turns > 1 or not any(hold[die] for die in Die)",
    ],
)
def test_every_value_agrees_with_whole_games(tmp_path, change):
    games = WholeGames(spec_of(tmp_path, TINY, change))
    machine, values = games.machine, load_values(games.machine.spec)
    for position in (machine.start, *games.positions_after(2), *games.positions_after(4)):
        found = machine.observe(position, "total") + values.to_come(position)
        assert found == approx(games.mean(position), **EXACT)


def test_a_card_that_no_game_reaches_has_no_value(tmp_path):
    games = WholeGames(
        spec_of(tmp_path, TINY, f"{CHOOSE}require ones_first: box == ones or turns > 0")
    )
    spec, machine = games.machine.spec, games.machine
    assert stored_values(spec) is None
    assert load_values(spec).to_come(machine.start) == approx(games.mean(machine.start))
    with pytest.raises(InputError, match="no game"):
        stored_values(spec).to_come(machine.after(machine.start, Move("enter", ((3, 3), 1))))


def test_it_says_why_a_rule_set_is_unsolvable(tmp_path):
    with pytest.raises(InputError, match="not proved"):
        load_values(spec_of(tmp_path, TINY, "## So.\noverride summary filled"))


def test_a_bonus_contributes_its_chance_times_its_points(tmp_path):
    change = """
## Ten for five alike.
override box chance(dice) = 10 if alike(dice, 5) else 0
## And three more.
def extra = 3 if score[chance] > 0 else 0
## The total.
override def total = box_points + extra
## The summary.
override summary filled, score[chance]
"""
    solution, chance = solve(spec_of(tmp_path, ONE_BOX, change)), 2_783_176 / 6**10
    assert solution.boxes == approx({"chance": 10 * chance}, **EXACT)
    assert solution.bonuses == approx({"extra": 3 * chance}, **EXACT)
    assert solution.sd == approx(13 * sqrt(chance * (1 - chance)), **EXACT)


def test_dice_may_be_read_by_position_if_their_order_does_not_matter(tmp_path):
    change = "## The sum.\noverride box chance(dice) = sum(dice[die] for die in Die)"
    assert solve(spec_of(tmp_path, ONE_BOX, change)).mean == approx(70 / 3, **EXACT)


def test_threads_do_not_change_a_bit(tmp_path, monkeypatch):
    spec, found = spec_of(tmp_path, THREE_BOXES), []
    monkeypatch.setattr(chunks, "CHUNK", 16)
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        found.append(solve(spec, fresh=True))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("## Later.\noverride def bonus = 10 if upper_subtotal >= 25 else 0", "not proved to lose"),
        ("## First.\noverride box ones(dice) = dice[1]", "`ones` may depend on the order"),
        (f"{ENTER}require small: pips(dice) < 30 or turns < 2", "(?s)6 6 6 6 6 after.*turn"),
        (f"{ROLL}require no_six: not any(hold[d] and dice[d] == 6 for d in Die)", "more than how"),
        (f"{ROLL}require not_first: not hold[1]", "where the held dice lie"),
        ("## For ever.\noverride def throw_left = true", "more than 20 throws"),
        ("withdraw throw_first", "does not start with a throw"),
        (f"{CHOOSE}require early: throws < 3", "after the last throw"),
        (f"{CHOOSE}require picky: box != triple or score[sixes] < 30", "only on the summary"),
        (BIG_NUMBERS, "cannot hold exactly"),
        ("## Huge.\noverride def total = 1000000000 * box_points", "six decimals"),
        (f"{ROLL.splitlines()[0]}\ndice[1] := 6", "does not just change the free dice"),
        (
            "## False.\noverride state score: Box -> 0..5 = 0",
            "leaves its declared range",
        ),
    ],
)
def test_refuses_what_it_cannot_model(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        solve(spec_of(tmp_path, THREE_BOXES, change))


def test_refuses_a_game_without_a_summary(tmp_path):
    with pytest.raises(InputError, match="declares no summary"):
        solve(replace(spec_of(tmp_path, ONE_BOX), summary=None), fresh=True)


def test_refuses_a_game_without_throws(tmp_path):
    with pytest.raises(InputError, match="no throws"):
        solve(spec_of(tmp_path, ONE_BOX.replace("card, turn", "card")))


def test_refuses_more_summaries_than_memory_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(reachable, "MOST_POSITIONS", 30)
    with pytest.raises(InputError, match="fit in memory"):
        solve(spec_of(tmp_path, THREE_BOXES, "# too large"), fresh=True)


@pytest.mark.slow
def test_maxi_yatzy_is_refused_with_its_size():
    with pytest.raises(InputError, match=r"estimated (\d{3},|\d,\d{3},)000,000 positions"):
        solve(load_spec("maxi-yatzy"))


def test_results_are_stored_by_content_and_rebuilt_when_damaged(tmp_path):
    spec, steps = spec_of(tmp_path, THREE_BOXES), []

    def works(spec, fresh=False):
        steps.clear()
        assert solve(spec, fresh, lambda *step: steps.append(step)).mean > 0
        return bool(steps)

    assert works(spec, fresh=True)
    assert not works(spec)
    assert works(spec, fresh=True)
    entry = cache.entry_path(optimal.KIND, spec.digest)
    entry.write_bytes(entry.read_bytes().replace(b'"mean":', b'"mean":-'))
    assert works(spec)
    assert not works(spec)
    assert works(spec_of(tmp_path, THREE_BOXES, f"{with_throws(5)} # the same file, edited"))


def test_the_command(tmp_path, capsys):
    rules = str(write_rules(tmp_path, ONE_BOX))
    assert main(["solve", "--rules", rules, "--json", "--fresh"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [printed["mean"], printed["boxes"]["chance"]] == approx([70 / 3] * 2)
    assert main(["solve", "--rules", rules]) == 0
    assert f"{printed['sd']:.6f}" in capsys.readouterr().out
    write_rules(tmp_path, ONE_BOX, "## Too little.\noverride summary 0")
    assert main(["solve", "--rules", rules]) == 2
    assert "summary" in capsys.readouterr().err
