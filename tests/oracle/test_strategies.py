import pytest
from hypothesis import Phase, find, given, settings
from hypothesis.stateful import rule, run_state_machine_as_test

from tests.oracle.check.cases import small_rules
from tests.oracle.check.cases.small_rules import small
from yahtzee_oracle import InputError, Rules
from yahtzee_oracle.strategies import OracleStateMachine, Turn, cards, dice, games
from yahtzee_ref import Card, Game

FEW = settings(max_examples=15, phases=[Phase.generate])
UNSHRUNK = settings(max_examples=500, phases=[Phase.generate])
VARIANTS = ["SAVED_THROWS", "NO_TRIPLE", "LATE_CHANCE", "THREE_TURNS", "IN_ORDER", "SERVED"]


class Entering:
    """The oracle, with only `enter`."""

    def __init__(self, machine):
        self.game = Rules(machine).new_game()

    def enter(self, dice, box, throw=None):
        self.game.enter(dice, box, throw=throw)

    def total(self):
        return self.game.total


class Throwing:
    """A game, with only `roll` and `choose`."""

    def __init__(self, game):
        self.game, self.roll, self.choose = game, game.roll, game.choose

    def total(self):
        return self.game.total


def run(new_game, rules, examples=FEW, base=OracleStateMachine, **more):
    machine = type("Mine", (base,), {"rule_set": rules, "new_game": lambda _: new_game(), **more})
    run_state_machine_as_test(machine, settings=settings(examples, stateful_step_count=8))


def test_dice_are_those_of_the_rule_set_in_any_order():
    roll = find(dice("maxi-yatzy"), lambda d: len(set(d)) == 6 and d[0] > d[1], settings=UNSHRUNK)
    assert sorted(roll) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("name", VARIANTS)
def test_games_are_whole_and_legal_as_entries_and_as_throws(name):
    machine = small(getattr(small_rules, name))

    @FEW
    @given(games(Rules(machine)))
    def test(game):
        for other in (Entering(machine), Throwing(Rules(machine).new_game())):
            game.play_on(other)
            assert (other.game.over, other.game.scores) == (True, game.scores)

    test()


def test_a_card_shrinks_to_the_turns_that_matter():
    card = find(cards(Rules(small())), lambda card: card.scores.get("triple") == 20)
    assert card.turns == (Turn((1, 1, 1), "triple"),)
    assert repr(card) == "<game of 20 points:\n    Turn((1, 1, 1), 'triple')>"


@pytest.mark.slow
@pytest.mark.parametrize(
    "is_rare",
    [
        lambda game: game.upper_subtotal == 63,
        lambda game: game.total == 1575,
        lambda game: game.bonuses == 3,
        lambda game: any(len({*t.dice}) == 1 and t.box == "large_straight" for t in game.turns),
    ],
)
def test_games_get_to_the_rare_rules(is_rare):
    game = find(games("official"), is_rare, settings=UNSHRUNK)
    game.play_on(card := Card("official"))
    assert card.total == game.total


@pytest.mark.slow
@pytest.mark.parametrize("new_game", [Card, lambda: Throwing(Game())])
def test_the_reference_keeps_in_step(new_game):
    run(new_game, "handheld", settings(FEW, max_examples=50))


@pytest.mark.parametrize("name", ["SERVED", "NO_TRIPLE"])
def test_a_right_game_keeps_in_step(name):
    machine = small(getattr(small_rules, name))
    run(lambda: Entering(machine), Rules(machine))
    run(lambda: Throwing(Rules(machine).new_game()), Rules(machine))


def test_a_wrong_total_is_found():
    with pytest.raises(AssertionError, match=r"`total` is \d+, but the rules give"):
        run(lambda: Entering(small(small_rules.FIRST_DIE)), Rules(small()))


def test_a_box_that_must_be_refused_is_tried_unless_that_is_turned_off():
    strict = Rules(small(small_rules.IN_ORDER))
    with pytest.raises(AssertionError, match=r"must be refused\. in_order"):
        run(lambda: Entering(small()), strict)
    run(lambda: Entering(small()), strict, tries_refused_boxes=False)


def test_a_rule_of_ones_own_can_take_the_oracle_back():
    class Undoing(OracleStateMachine):
        rule_set = Rules(small())

        @rule()
        def undo(self):
            if self.earlier:
                self.oracle = self.earlier.pop()
                self.take_back()

    def properly(self):
        self.game.game = self.oracle.copy()

    run(lambda: Entering(small()), Rules(small()), base=Undoing, take_back=properly)
    with pytest.raises(AssertionError, match="`total` is"):
        run(lambda: Entering(small()), Rules(small()), base=Undoing, take_back=lambda _: None)


def test_a_game_without_a_total_is_refused():
    with pytest.raises(InputError, match="no `total`"):
        run(object, Rules(small()))
