from itertools import compress
from random import Random

import numpy as np
import pytest
from pytest import approx

from tests.oracle.analysis.every_way import TINY, VARIANTS, EveryWay, random_game
from tests.oracle.sweeps.small_games import (
    ONE_BOX,
    THREE_BOXES,
    BruteForce,
    throws_from,
    with_throws,
    write_rules,
)
from tests.running import spec_of
from yahtzee_oracle import InputError, advise, cache, load_rules, odds
from yahtzee_oracle.analysis import values
from yahtzee_oracle.analysis.advice import Adviser
from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language.load import load_spec

SIXES = ((6, 1, 6, 2, 6), "sixes")
ONES = ((1, 1, 2, 3, 4), "ones")


def game_at(rules, entries, dice, throws):
    game = rules.new_game()
    for entry in entries:
        game.enter(*entry)
    for _ in range(throws):
        game.roll(None, dice)
    return game


def means(*position):
    return {option.choice: option.mean for option in advise(game_at(*position))}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_rules(tmp_path_factory.mktemp("rules"), THREE_BOXES)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return load_rules(write_rules(tmp_path_factory.mktemp("tiny"), TINY))


def positions_of(machine, games):
    found = (position for n in range(games) for position, _ in random_game(machine, Random(n)))
    return [position for position in found if machine.observe(position, "throws")]


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_option_has_the_mean_that_brute_force_finds(variant):
    machine = Machine(spec_of(TINY + variant))
    adviser, slow = Adviser(machine, values.load_values(machine.spec)), EveryWay(machine)
    for position in positions_of(machine, 15):
        options, expected = adviser.options(position), slow.options(position)
        assert {option.choice: option.mean for option in options} == approx(expected, rel=1e-12)
        costs = sorted(max(expected.values()) - mean for mean in expected.values())
        assert [option.cost for option in options] == approx(costs, abs=1e-9)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
@pytest.mark.parametrize("target", [14, 23])
def test_every_option_has_the_chance_that_brute_force_finds(variant, target):
    machine = Machine(spec_of(TINY + variant))
    adviser = Adviser(machine, values.load_values(machine.spec))
    slow = EveryWay(machine, prize=lambda total: total >= target)
    for position in positions_of(machine, 2):
        options, expected = adviser.options(position, target), slow.options(position)
        assert {option.choice: option.chance for option in options} == approx(expected, abs=1e-12)
        assert [option.chance for option in options] == approx(sorted(expected.values())[::-1])


@pytest.mark.parametrize(("target", "chance"), [(-1, 1), (10**30, 0)])
def test_equal_chances_are_ranked_by_mean(tiny, target, chance):
    game = game_at(tiny, [], (3, 1), 1)
    options = advise(game, target)
    assert [option.choice for option in options] == [option.choice for option in advise(game)]
    assert [option.chance for option in options] == approx([chance] * len(options))


@pytest.mark.slow
@pytest.mark.parametrize("entries", [[], [SIXES], [SIXES, ONES]])
def test_every_legal_option_is_rated_as_by_brute_force(path, entries):
    rules, slow = load_rules(path), BruteForce(load_spec(path))
    moves = [Move("enter", (dice, slow.machine.spec.boxes.index(box))) for dice, box in entries]
    card = slow.machine.after(slow.machine.start, *moves)
    for dice in [(6, 1, 1, 3, 6), (1, 1, 1, 5, 1)]:
        for throws in (1, 2, 3):
            expected = slow.options(card, tuple(sorted(dice)), throws)
            assert means(rules, entries, dice, throws) == approx(expected, rel=1e-12)


def test_the_turn_comes_from_the_rules(tmp_path):
    rules = load_rules(write_rules(tmp_path, ONE_BOX, with_throws(2)))
    assert means(rules, [], (6, 6, 6, 6, 1), 1)[6, 6, 6, 6] == approx(27.5)
    assert means(rules, [], (6, 6, 6, 6, 1), 2) == {"chance": 25}


def test_a_hold_flags_the_dice_that_it_keeps(path):
    dice = (6, 1, 6, 3, 1)
    holds = [option for option in advise(game_at(load_rules(path), [], dice, 1)) if not option.box]
    assert len(holds) == 3 * 3 * 2 - 1
    assert all(tuple(sorted(compress(dice, each.hold))) == each.keep for each in holds)


def test_a_refusal_comes_through_from_the_solver(tmp_path):
    rules = load_rules(write_rules(tmp_path, ONE_BOX, "withdraw throw_first"))
    with pytest.raises(InputError, match=r"^the solver cannot model the turn"):
        means(rules, [], (1, 2, 3, 4, 5), 1)


def test_damaged_values_are_rebuilt(path):
    before = means(load_rules(path), [], (1, 2, 3, 4, 5), 1)
    entry = cache.entry_path(values.KIND, load_spec(path).digest)
    entry.write_bytes(entry.read_bytes()[:-100])
    assert means(load_rules(path), [], (1, 2, 3, 4, 5), 1) == before
    assert cache.load(values.KIND, load_spec(path).digest)


@pytest.mark.parametrize(
    ("entries", "dice", "throws", "message"),
    [
        ([], (1, 2, 3, 4, 7), 1, "from 1 to 6"),
        ([], (1, 2, 3, 4, 5), 0, "no dice on the table"),
        ([((1, 2, 3, 4, 5), "")], (1, 2, 3, 4, 5), 1, "no box"),
        ([SIXES, SIXES], (1, 2, 3, 4, 5), 1, "box_open"),
        ([SIXES, ONES, ((1, 2, 3, 4, 5), "triple")], (1, 2, 3, 4, 5), 0, "the game is over"),
    ],
)
def test_refuses_a_position_that_no_game_has(path, entries, dice, throws, message):
    with pytest.raises(ValueError, match=message):
        means(load_rules(path), entries, dice, throws)


def test_the_librarys_odds_are_those_of_brute_force(tiny):
    machine = Machine(spec_of(TINY))
    found = odds(tiny, "total >= 20")
    best = EveryWay(machine, prize=lambda total: total >= 20).worth(machine.start)
    assert 0 < found.usual <= found.best == approx(best)


def test_a_target_may_be_a_numpy_integer(tiny):
    game = game_at(tiny, [], (3, 1), 1)
    assert advise(game, np.int64(20)) == advise(game, 20)


def test_the_library_names_a_wrong_argument(tiny):
    game = game_at(tiny, [], (1, 2), 1)
    for call in (lambda: advise(tiny), lambda: advise(game, "300"), lambda: odds("plain", "over")):
        with pytest.raises(InputError):
            call()


@pytest.mark.slow
def test_the_best_first_moves_average_to_the_known_mean():
    machine = Machine(load_spec("handheld"))
    plan = Adviser(machine, values.load_values(machine.spec)).plan(machine.start)
    mean = sum(chance * max(plan.choices(1, roll).values()) for roll, chance in throws_from(()))
    assert mean == approx(250.732354, abs=5e-7)


@pytest.mark.slow
def test_every_option_has_the_value_that_yatzy_solver_gives():
    from yatzy_solver import Game, Solver, Variant

    variant, names = Variant("american+forced-joker"), {"aces": "ones", "yahtzee": "five_of_a_kind"}
    solver, rules, random = Solver.build(variant), load_rules("official"), Random(1)

    def their_name(option):
        if option.box:
            return f"score {names.get(option.box, option.box)}"
        return f"keep {' '.join(map(str, option.keep)) or '-'}"

    def dice():  # often five alike, for the bonuses and jokers
        return random.choices(random.choices(range(1, 7), k=random.choice([1, 3, 6])), k=5)

    for first_box in ("yahtzee", "aces"):
        ours, theirs = rules.new_game(), Game(variant)
        ours.enter([4] * 5, first_box)
        theirs.score([4] * 5, names[first_box])
        while not ours.over:
            for left in (2, 1, 0):
                ours.roll(None, dice())
                shown = " ".join(map(str, sorted(ours.dice)))
                expected = solver.option_values(f"dice {shown} | rolls {left} | {theirs.state}")
                found = {their_name(option): option.mean - ours.total for option in advise(ours)}
                assert found == approx(dict(expected), abs=1e-9)
            box = random.choice(ours.legal_boxes())
            theirs.score(ours.dice, names.get(box, box))
            ours.choose(box)
