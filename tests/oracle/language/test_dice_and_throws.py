"""Rule sets that choose their dice, score by the throw, or carry state from turn to turn."""

import pytest

from tests.running import shipped, spec_of
from yahtzee_oracle import InputError, Refused, Rules
from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.language.load import claim_from

ONE_BOX = "extends card, turn\nrow upper_row = chance\nbox chance(dice) = pips(dice)\n"
EARLY_BIRD = (
    "override def points(dice: Dice, box: Box, throw: 1..2) = value(dice, box) * (3 - throw)\n"
)
ROLL = (1, 2, 3, 4, 6)


def rules_of(text):
    return Rules(Machine(spec_of(text)))


@pytest.mark.parametrize(
    ("count", "faces", "rolls"), [(2, 2, 3), (3, 6, 56), (5, 9, 1287), (8, 6, 1287), (7, 7, 1716)]
)
def test_a_rule_set_chooses_its_dice(count, faces, rolls):
    spec = spec_of(f"{ONE_BOX}override type Die = 1..{count}\noverride type Face = 1..{faces}")
    assert (spec.dice.count, spec.dice.faces[-1], len(spec.dice.rolls)) == (count, faces, rolls)
    machine = Machine(spec)
    assert machine.definition("best")((), 0) == count * faces
    game = Rules(machine).new_game()
    game.roll(None, [faces] * count)
    game.roll([True] * (count - 1) + [False], [1] * count)
    game.choose("chance")
    assert game.total == faces * (count - 1) + 1
    with pytest.raises(InputError, match=f"whole numbers from 1 to {faces}"):
        game.points([faces + 1] * count, "chance")


def test_inherited_examples_for_other_dice_are_left_out():
    assert spec_of("extends plain\noverride type Die = 1..6").examples == ()


def test_the_device_has_a_hold_button_for_each_die():
    machine = Machine(spec_of("extends handheld\noverride type Die = 1..6"))
    start = [Move("press_on"), Move("press_new_game"), Move("push_roll", ((*ROLL, 6),))]
    end = machine.after(machine.start, *start, *[Move("tick")] * 12, Move("press_hold", (6,)))
    assert machine.observe(end, "held") == (False,) * 5 + (True,)


def test_six_alike_find_their_own_box():
    game = rules_of("extends official\noverride type Die = 1..6").new_game()
    game.enter([1] * 6, "yahtzee")
    assert game.legal_boxes([4] * 6) == ("fours",)


def test_only_a_rule_set_that_scores_by_the_throw_has_that_parameter():
    for name, throws, parameters in [("plain", [], 2), ("generala", [1, 2, 3], 3)]:
        spec = shipped(name).spec
        assert list(spec.scoring_throws) == throws
        assert len(spec.actions["enter"].parameters) == parameters
        assert len(spec.definitions["points"].parameters) == parameters


@pytest.mark.parametrize(("throws", "points"), [(1, 32), (2, 16), (3, 16)])
def test_a_throw_past_the_range_counts_as_the_last(throws, points):
    game = rules_of(ONE_BOX + EARLY_BIRD).new_game()
    for _ in range(throws):
        game.roll(None, ROLL)
    game.choose("chance")
    assert game.total == points


def test_the_device_shows_the_points_of_the_current_throw():
    machine = Machine(spec_of(ONE_BOX.replace("turn", "device") + EARLY_BIRD))
    throw = [Move("push_roll", (ROLL,)), Move("release_roll"), *[Move("tick")] * 12]
    first = machine.after(machine.start, Move("press_on"), Move("press_new_game"), *throw)
    second = machine.after(first, *throw)
    assert [machine.observe(at, "roll_value") for at in (first, second)] == [32, 16]


def test_an_inherited_theorem_speaks_of_every_throw():
    spec = shipped("generala").spec
    parameters = {p.rule.name: [local.name for local in p.parameters] for p in spec.properties}
    assert parameters["total_never_falls"] == ["dice", "box", "throw"]
    assert parameters["maximum_score"] == []


def test_an_extension_that_leaves_the_throw_out_passes_it_on_and_keeps_the_name_free():
    game = rules_of(f"""{ONE_BOX}{EARLY_BIRD}
        override state bonuses: 0..999 = 0
        def throw = 100
        extend action enter(dice: Dice, box: Box)
          bonuses := points(dice, box) + throw""").new_game()
    game.enter(ROLL, "chance", throw=1)
    assert game.bonuses == 132


def test_a_guard_may_depend_on_the_throw():
    game = rules_of("""extends generala
        extend action enter(dice: Dice, box: Box, throw: 1..3)
          require generala_is_served: box == generala implies throw == 1""").new_game()
    assert "generala" in game.legal_boxes(ROLL, throw=1)
    with pytest.raises(Refused, match="generala_is_served"):
        game.enter(ROLL, "generala")


def test_a_claim_must_say_which_throw_it_means():
    machine = shipped("generala")
    claim = claim_from(machine.spec, "total after enter([1, 2, 3, 4, 5], straight, 1) == 25")
    assert machine.function(claim.condition)(machine.start) is True
    with pytest.raises(InputError, match="points depend on the throw"):
        claim_from(machine.spec, "allowed enter([1, 2, 3, 4, 5], straight)")


@pytest.mark.parametrize("summary", ["", "override summary filled, saved"])
def test_what_a_turn_carries_over_is_part_of_the_summary_listed_or_not(summary):
    spec = spec_of(f"{ONE_BOX}level game\nstate saved: 0..2 = 0\n{summary}")
    assert [state.rule.name for state in spec.carried_states] == ["saved"]
    assert [part.place.text for part in spec.summary.parts] == ["filled"]
    assert shipped("handheld").spec.carried_states == ()
