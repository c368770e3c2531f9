"""The examples of the manual answer seeded games as the reference does."""

import itertools
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.running import shipped
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.check.checker import check
from yahtzee_oracle.cli.reference import ReferenceResponder
from yahtzee_oracle.game.replies import differences
from yahtzee_oracle.game.steps import NEW, Choose, Enter, Roll, Score
from yahtzee_oracle.targets import Target, command_target, python_target
from yahtzee_ref import BOXES

EXAMPLES = Path(__file__).parents[3] / "docs/examples"


def enter(digits, box):
    return Enter(tuple(map(int, digits)), box)


def game(seed, level, five_alike=0.5):
    """Loaded dice, with illegal moves throughout."""
    rng = random.Random(seed)

    def dice():
        loaded = rng.random() < five_alike
        return [rng.randint(1, 6)] * 5 if loaded else rng.sample([*range(1, 7)] * 4, 5)

    script = [NEW]
    for box in ["yahtzee", *rng.sample(BOXES * 2, 26), *BOXES]:
        if level == "card":
            script.append(enter(dice(), box))
            continue
        for _ in range(rng.choice([0, 1, 1, 2, 4])):
            hold = rng.sample([False] * rng.choice([1, 50]) + [True] * 4, 5)
            script.append(Roll(tuple(hold), tuple(dice())))
        script.append(Choose(box))
    return script


def assert_like_the_reference(launch, rules, scripts):
    reference = ReferenceResponder(rules)
    with Target(launch, shipped(rules).spec) as target:
        for script, replies, trouble, _ in target.run(scripts):
            assert trouble is None
            for request, reply in zip(script, replies, strict=True):
                expected = reference.answer(request)
                assert differences(expected, reply) == ()
                assert "total" in reply.as_json() or not expected.as_json().get("over")


@pytest.fixture(params=["node", "cc"])
def example(request, tmp_path):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    if request.param == "node":
        return command_target(["node", str(EXAMPLES / "yahtzee.js")])
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic"]
    subprocess.run(["cc", *flags, "-o", tmp_path / "yahtzee", EXAMPLES / "yahtzee.c"], check=True)
    return command_target([str(tmp_path / "yahtzee")])


def test_a_program_plays_the_handheld(example):
    rolls = itertools.combinations_with_replacement(range(6, 0, -1), 5)
    scores = [[Score(dice, box)] for dice in rolls for box in BOXES]
    games = [game(seed, level) for seed in range(200) for level in ("card", "game")]
    assert_like_the_reference(example, "handheld", scores + games)


@pytest.mark.slow
def test_a_program_passes_the_whole_check(example):
    with Target(example, shipped("handheld").spec) as target:
        result = check(Suite(shipped("handheld")), target)
    assert (result.findings, result.levels) == ([], ["score", "card", "game", "dice"])


@pytest.mark.parametrize(("name", "rules"), [("Official", "official"), ("FreeJoker", "free-joker")])
def test_yatzy_solver_agrees(name, rules):
    launch = python_target(f"{EXAMPLES}/yatzy_solver_adapter.py:{name}")
    assert_like_the_reference(launch, rules, [game(seed, "card") for seed in range(200)])


def test_yatzy_solver_takes_the_boxes_of_yatzy():
    with Target(
        python_target(f"{EXAMPLES}/yatzy_solver_adapter.py:Yatzy"), shipped("yatzy").spec
    ) as target:
        script = [NEW, enter("33341", "one_pair"), enter("11111", "yatzy"), enter("11234", "ones")]
        assert [reply.total for reply in target.run_one(script).replies] == [0, 6, 56, 58]


PYHTZEE = python_target(f"{EXAMPLES}/pyhtzee_adapter.py:Adapter")
ROLL = Roll((False,) * 5, (1, 2, 3, 4, 6))


def test_the_pyhtzee_adapter_lets_the_real_faults_show():
    upper = [
        enter(f"{face}{face}{face}{face % 6 + 1}{face % 6 + 1}", BOXES[face - 1])
        for face in range(1, 7)
    ]
    scripts = [
        [NEW, *upper],
        [NEW, enter("11111", "large_straight")],
        [NEW, ROLL, Choose("chance"), *[ROLL] * 4],
    ]
    with Target(PYHTZEE, shipped("free-joker").spec) as target:
        bonus, joker, fourth = (outcome.replies[-1] for outcome in target.run(scripts))
    assert (bonus.total, joker.total, fourth.ok) == (63, 40, True)


def test_the_pyhtzee_adapter_adds_no_fault_of_its_own():
    def clear_of_its_faults(script):
        """No five alike, no upper bonus and no fourth throw, save in the first turn."""
        reference, kept, throws, turns = ReferenceResponder("free-joker"), [], 0, 0
        for request in script:
            if request.op == "roll" and throws == 3 and turns:
                continue
            reply = reference.answer(request).as_json()
            if len(set(reply.get("dice", ()))) == 1 or reply.get("upper_subtotal", 0) >= 58:
                break
            if reply["ok"] and request.op != "new":
                throws, turns = (throws + 1, turns) if "dice" in reply else (0, turns + 1)
            kept.append(request)
        return kept

    games = [game(seed, level, five_alike=0) for seed in range(50) for level in ("card", "game")]
    assert_like_the_reference(PYHTZEE, "free-joker", map(clear_of_its_faults, games))
