from random import Random

import pytest
from pytest import approx

from tests.oracle.analysis.every_way import CARRYING, RISKY, TINY, VARIANTS, EveryWay, random_game
from tests.running import spec_of
from yahtzee_oracle.analysis.advice import Adviser
from yahtzee_oracle.analysis.review import percentile, review_with
from yahtzee_oracle.analysis.values import load_values
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.oracle import step_of
from yahtzee_oracle.game.playing import Player
from yahtzee_oracle.game.steps import NEW, Choose, Enter, Roll
from yahtzee_oracle.language.tree import Level

NOTHING, FIRST = (False, False), (True, False)


def review(machine, steps):
    return review_with(Adviser(machine, load_values(machine.spec)), steps)


@pytest.fixture(scope="module")
def machine():
    return Machine(spec_of(TINY))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_costs_and_luck_are_as_by_brute_force_and_add_up(variant):
    machine = Machine(spec_of(TINY + variant))
    slow = EveryWay(machine)
    for seed in range(10):
        steps, costs, luck = [], {}, 0
        for line, (position, move) in enumerate(random_game(machine, Random(seed)), 1):
            step, end = step_of(machine, move), machine.after(position, move)
            steps.append((line, step))
            dice = machine.observe(position, "dice")
            if isinstance(step, Roll):
                keep = tuple(sorted(die for die, held in zip(dice, step.hold, strict=True) if held))
            played = slow.options(position)[keep if isinstance(step, Roll) else step.box]
            luck += slow.worth(end) - played
            if machine.observe(position, "throws"):
                costs[line] = slow.worth(position) - played
        found = review(machine, steps)
        assert {each.line: each.cost for each in found.decisions} == approx(costs, abs=1e-9)
        assert (found.luck, found.result) == (approx(luck), machine.observe(end, "total"))
        assert found.mean + found.luck - found.cost == approx(found.result, abs=1e-9)
        mean, luck, skill, total = (round(100 * float(x.split()[-1])) for x in found.lines()[-4:])
        assert mean + luck + skill == total


def test_with_only_final_dice_the_box_is_reviewed_and_it_says_so(machine):
    found = review(machine, [(7, Enter((3, 3), "ones"))])
    slow = EveryWay(machine)
    last_throw = Player(machine, Level.GAME).play([Roll(NOTHING, (3, 3))] * 3).position
    boxes = slow.options(last_throw)
    [decision] = found.as_json()["decisions"]
    assert (decision["line"], decision["played"]["box"]) == (7, "ones")
    assert decision["best"]["box"] == max(boxes, key=boxes.get)
    assert decision["cost"] == approx(max(boxes.values()) - boxes["ones"])
    assert found.mean + found.luck - found.cost == approx(found.result) == boxes["ones"]
    text = "\n".join(found.lines())
    assert "Only the final dice of 1 turn are known" in text
    assert "the final total to expect now" in text


@pytest.mark.parametrize(
    ("variant", "throw", "throws_made"),
    [
        (VARIANTS["saved"], None, 2),
        (VARIANTS["saved"] + VARIANTS["served"], 1, 1),
        (CARRYING, None, 2),
        (RISKY, None, 2),
    ],
    ids=["none saved", "served and so saved", "state from the dice", "not on the last throw"],
)
def test_final_dice_are_reviewed_as_the_last_throw_that_fits(variant, throw, throws_made):
    machine = Machine(spec_of(TINY + variant))
    moment = Player(machine, Level.GAME).play([Roll(NOTHING, (1, 3))] * throws_made).position
    options = EveryWay(machine).options(moment)
    found = review(machine, [(1, Enter((1, 3), "double" if throw is None else "ones", throw))])
    [decision] = found.decisions
    assert found.result == approx(options[decision.played.box])
    assert decision.best.mean == approx(max(options[box] for box in machine.spec.boxes))


@pytest.mark.parametrize(
    ("variant", "last", "message"),
    [
        (RISKY, [Roll(NOTHING, (1, 2))] * 3, "keep nothing risks a last throw that no box takes"),
        (RISKY.replace("throws < 3", "false"), [], "can get stuck"),
        (RISKY.replace("throws < 3", "turns == 2").replace("double", "ones"), [], "no throws"),
    ],
)
def test_a_move_without_a_mean_is_not_reviewed(variant, last, message):
    steps = [Enter((1, 2), "ones"), Enter((1, 2), "threes"), *last]
    with pytest.raises(InputError, match=message):
        review(Machine(spec_of(TINY + variant)), enumerate(steps))


def test_buttons_are_reviewed_as_the_throws_that_they_make():
    machine = Machine(spec_of(TINY.replace("card, turn", "card, device")))
    player = Player(machine, Level.DEVICE).begin()
    player.throw((2, 3))
    player.throw((2, 1), FIRST)
    player.choose("threes")
    moves = [Roll(NOTHING, (2, 3)), Roll(FIRST, (2, 1)), Choose("threes")]
    by_buttons, by_moves = (
        review(machine, [(1, s) for s in steps]) for steps in (player.steps, moves)
    )
    assert by_buttons == by_moves
    assert [str(decision.played) for decision in by_moves.decisions] == ["keep 2", "threes"]


def test_new_starts_the_review_again_and_an_illegal_move_is_an_error(machine):
    entry = Enter((1, 1), "ones")
    assert len(review(machine, enumerate([entry, NEW, entry])).decisions) == 1
    with pytest.raises(InputError, match=r"line 2 cannot be reviewed.*filled once"):
        review(machine, enumerate([entry, entry], 1))


def test_the_short_review_keeps_the_costliest(machine):
    found = review(machine, enumerate([Enter((3, 3), "ones"), Enter((3, 3), "threes")]))
    worst = max(found.decisions, key=lambda decision: decision.cost)
    short = found.lines(costliest=1)
    assert len(short) == len(found.lines()) - 1
    assert short[3].endswith(f"{worst.cost:.2f}")


@pytest.mark.parametrize(
    ("total", "share"), [(1, "0.0"), (2, "under 0.1"), (3, "25.0"), (4, "over 99.9")]
)
def test_the_percentile_counts_lower_totals(total, share):
    assert f"less in {share}% of" in percentile({1: 1e-5, 2: 0.25, 3: 0.74998, 4: 1e-5}, total)
