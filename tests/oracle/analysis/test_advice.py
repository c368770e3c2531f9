import pytest
from pytest import approx

from tests.oracle.sweeps.small_games import (
    ONE_BOX,
    THREE_BOXES,
    BruteForce,
    throws_from,
    with_throws,
    write_rules,
)
from yahtzee_oracle import cache, load_rules
from yahtzee_oracle.analysis import values
from yahtzee_oracle.analysis.advice import Adviser
from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec

SIXES = ((6, 1, 6, 2, 6), "sixes")
ONES = ((1, 1, 2, 3, 4), "ones")


def advisor(name):
    """A function of the turns so far, the dice and the throws made, which rates each option."""
    rules = load_rules(name)
    adviser = Adviser(rules._machine, values.load_values(rules._machine.spec))

    def advise(entries, dice, throws):
        game = rules.new_game()
        for entry in entries:
            game.enter(*entry)
        for _ in range(throws):
            game.roll(None, dice)
        return {option.choice: option.mean for option in adviser.options(game._position)}

    return advise


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    return str(write_rules(tmp_path_factory.mktemp("rules"), THREE_BOXES))


@pytest.mark.parametrize("entries", [[], [SIXES], [SIXES, ONES]])
def test_every_legal_option_is_rated_as_by_brute_force(rules, entries):
    advise, slow = advisor(rules), BruteForce(load_spec(rules))
    moves = [Move("enter", (dice, slow.machine.spec.boxes.index(box))) for dice, box in entries]
    card = slow.machine.after(slow.machine.start, *moves)
    for dice in [(6, 1, 1, 3, 6), (1, 1, 1, 5, 1)]:
        for throws in (1, 2, 3):
            expected = slow.options(card, tuple(sorted(dice)), throws)
            assert advise(entries, dice, throws) == approx(expected, rel=1e-12)


def test_the_turn_comes_from_the_rules(tmp_path):
    advise = advisor(str(write_rules(tmp_path, ONE_BOX, with_throws(2))))
    assert advise([], (6, 6, 6, 6, 1), 1)[6, 6, 6, 6] == approx(27.5)
    assert advise([], (6, 6, 6, 6, 1), 2) == {"chance": 25}


def test_a_refusal_comes_through_from_the_solver(tmp_path):
    with pytest.raises(InputError, match=r"^the solver cannot model the turn"):
        advisor(str(write_rules(tmp_path, ONE_BOX, "withdraw throw_first")))


def test_damaged_values_are_rebuilt(rules):
    before = advisor(rules)([], (1, 2, 3, 4, 5), 1)
    entry = cache.entry_path(values.KIND, load_spec(rules).digest)
    entry.write_bytes(entry.read_bytes()[:-100])
    assert advisor(rules)([], (1, 2, 3, 4, 5), 1) == before
    assert cache.load(values.KIND, load_spec(rules).digest)


@pytest.mark.parametrize(
    ("entries", "dice", "throws", "message"),
    [
        ([], (1, 2, 3, 4, 7), 1, "from 1 to 6"),
        ([], (1, 2, 3, 4, 5), 0, "no dice on the table"),
        ([((1, 2, 3, 4, 5), "")], (1, 2, 3, 4, 5), 1, "no box"),
        ([SIXES, SIXES], (1, 2, 3, 4, 5), 1, "box_open"),
        ([SIXES, ONES, ((1, 2, 3, 4, 5), "triple")], (1, 2, 3, 4, 5), 1, "over"),
    ],
)
def test_refuses_a_position_that_no_game_has(rules, entries, dice, throws, message):
    with pytest.raises(ValueError, match=message):
        advisor(rules)(entries, dice, throws)


@pytest.mark.slow
def test_the_best_first_moves_average_to_the_known_mean():
    advise = advisor("handheld")
    mean = sum(chance * max(advise([], roll, 1).values()) for roll, chance in throws_from(()))
    assert mean == approx(250.732354, abs=5e-7)
