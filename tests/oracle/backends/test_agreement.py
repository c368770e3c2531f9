"""The Python back end and z3, held to each other."""

import random
import re
from itertools import product

import pytest

from tests.running import shipped
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.backends.symbolic import UnknownDice, World, leaves, same, unknown_arguments
from yahtzee_oracle.game.playing import lift
from yahtzee_oracle.language.files import shipped_names
from yahtzee_oracle.language.load import claim_from
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.parameters import each_value
from yahtzee_oracle.proving.solver import satisfy

HANDHELD = shipped("handheld")


def is_forced(premises, conclusion):
    """z3 finds the premises possible, and the conclusion true whenever they hold."""
    budget = Budget()
    return (
        satisfy(premises, budget) is not None
        and satisfy([*premises, terms.not_(conclusion)], budget) is None
    )


def pinned(machine, position):
    """A world of unknowns, so that nothing is folded before z3 sees it, and what fixes them."""
    world = World({}).anywhere(machine.spec.states)
    return world, same(tuple(world.state.values()), position)


@pytest.mark.parametrize("name", ["handheld", "yatzy", "yacht", "crag"])
def test_every_roll_in_every_box(name):
    machine, dice = shipped(name), UnknownDice("dice", shipped(name).spec.dice)
    points, start = machine.definition("points"), World({}).start(machine.spec.states)
    boxes, rolls = range(len(machine.spec.boxes)), machine.spec.dice.rolls
    row = tuple(start.call(machine.spec.definitions["points"], (dice, box)) for box in boxes)
    expected = {roll: tuple(points(machine.start, roll, box) for box in boxes) for roll in rolls}
    for ordered in product(range(1, 7), repeat=len(dice)):
        python = tuple(points(machine.start, ordered, box) for box in boxes)
        assert python == expected[tuple(sorted(ordered))]
    cases = (
        terms.and_(same(dice.counts, tuple(map(roll.count, range(1, 7)))), same(row, scores))
        for roll, scores in expected.items()
    )
    assert is_forced([], terms.any_of(cases))


def test_the_counts_of_unknown_dice_are_those_of_their_faces():
    dice = UnknownDice("dice", HANDHELD.spec.dice)
    assert is_forced([same(dice, (6, 2, 6, 1, 6))], same(dice.counts, (1, 1, 0, 0, 0, 3)))


def loaded_entries(machine, rng, turns):
    spec, position, entries = machine.spec, machine.start, []
    while len(entries) < min(turns, len(spec.boxes)):
        alike = (rng.choice(spec.dice.faces),) * spec.dice.count
        dice = alike if rng.random() < 0.6 else rng.choice(spec.dice.rolls)
        throw = [rng.choice(spec.scoring_throws)] if spec.scoring_throws else []
        move = Move("enter", (dice, rng.randrange(len(spec.boxes)), *throw))
        if not machine.refusal(position, move):
            position = machine.after(position, move)
            entries.append(move)
    return entries


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_names())
def test_every_action_in_random_positions(name):
    machine, rng = shipped(name), random.Random(name)
    rolls = machine.spec.dice.rolls
    for action in machine.spec.actions.values():
        arguments = unknown_arguments(action.parameters)
        for _ in range(3):
            moves = lift(machine, loaded_entries(machine, rng, rng.randint(1, 12)), action.level)
            # Stop just before a move of this action, if there is one, so that most are allowed.
            stops = [n for n, move in enumerate(moves) if move.action == action.rule.name]
            position = machine.after(
                machine.start, *moves[: rng.choice(stops or range(len(moves)))]
            )
            given = tuple(
                rng.choice(rolls if p.name in ("dice", "faces") else [*each_value(p.type)])
                for p in action.parameters
            )
            move = Move(action.rule.name, given)
            world, here = pinned(machine, position)
            allowed, moved = world.step(action, list(arguments.values()))
            agreed = terms.not_(allowed)
            if not machine.refusal(position, move):
                result = same(tuple(moved.state.values()), machine.after(position, move))
                agreed = terms.and_(allowed, result)
            assert is_forced([here, same(tuple(arguments.values()), given)], agreed), move


# For each sort of expression: its leaves, and its forms. `a|b` is a choice of words.
GRAMMAR = {
    "BOX": (
        "`aces|sixes|yahtzee|arrow`",
        ["own_box(DICE)", "first(b for b in Box if score[b] > NUMBER, otherwise BOX)"],
    ),
    "DICE": (
        "`dice|[6, 6, 6, 6, 6]|[3, 1, 4, 2, 5]`",
        ["swapped(DICE, min(max(NUMBER, 1), 5))", "DICE if TRUTH else DICE"],
    ),
    "NUMBER": (
        "`total|bonuses|upper_subtotal|throws|0|3|(7 - total)`",
        [
            "NUMBER `+|-|*` NUMBER",
            "-NUMBER `/|%` `1|4|7`",
            "`min|max`(NUMBER, NUMBER)",
            "NUMBER if TRUTH else NUMBER if TRUTH else NUMBER",
            "score[BOX]",
            "showing(DICE, NUMBER)",
            "points(DICE, BOX)",
            "NUMBER after enter(DICE, BOX)",
            "sum(n * throws for n in -9..9 if n % 3 == bonuses) + NUMBER",
            "first(n for n in 0..40 if n > upper_subtotal, otherwise NUMBER)",
            "`min|max`(score[b] for b in Box if filled[b] and b > arrow, otherwise NUMBER)",
        ],
    ),
    "TRUTH": (
        "`over|flashing|counting|true|false`",
        [
            "NUMBER `==|!=|<|<=|>|>=` NUMBER",
            "TRUTH `and|or|implies|==|!=` TRUTH",
            "TRUTH if TRUTH else TRUTH",
            "not TRUTH",
            "DICE `==|!=` DICE",
            "BOX `in|not in` lower_row",
            "allowed enter(DICE, BOX)",
        ],
    ),
}


def generate(sort, depth, rng):
    leaf, forms = GRAMMAR[sort]
    form = rng.choice(forms) if depth else leaf
    form = re.sub(r"`(.*?)`", lambda choice: rng.choice(choice[1].split("|")), form)
    return (
        f"({re.sub('[A-Z]{3,}', lambda part: generate(part[0], rng.randrange(depth), rng), form)})"
    )


@pytest.mark.parametrize(
    "seed", [*range(40), *(pytest.param(n, marks=pytest.mark.slow) for n in range(40, 200))]
)
def test_generated_expressions(seed):
    rng = random.Random(seed)
    text = generate(rng.choice(["NUMBER", "TRUTH"]), 4, rng)
    expr = claim_from(HANDHELD.spec, f"{text} == {text}").condition.operands[0]
    moves = lift(HANDHELD, loaded_entries(HANDHELD, rng, rng.randint(1, 13)), Level.DEVICE)
    position = HANDHELD.after(HANDHELD.start, *moves[: rng.randint(0, len(moves))])
    expected = HANDHELD.function(expr)(position)
    world, here = pinned(HANDHELD, position)
    assert is_forced([here], same(world.value(expr), expected))
    folded = World(dict(zip(HANDHELD.spec.states, position, strict=True))).value(expr)
    assert list(leaves(folded)) == [expected]


def test_python_cannot_branch_on_a_formula():
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(terms.Variable("x", is_bool=True))
