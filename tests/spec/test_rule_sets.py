"""The shipped rule files: complete in their sentences, and in agreement with outside sources."""

from pathlib import Path

import pytest
import yatzy_solver

from tests.running import shipped
from yahtzee_oracle import load_rules
from yahtzee_oracle.language.files import shipped_names
from yahtzee_oracle.language.types import ROLLS
from yahtzee_oracle.proving.examples import holds

RELEASED_NAMES = Path(__file__).with_name("released-names.txt")


def all_rules(name):
    spec = shipped(name).spec
    return [*spec.rules.values(), *(property.rule for property in spec.properties)]


@pytest.mark.parametrize("name", shipped_names())
def test_every_rule_has_a_sentence(name):
    assert [r.name for r in all_rules(name) if not r.sentence.rstrip(")").endswith(".")] == []


@pytest.mark.parametrize("name", ["plain", "handheld", "official"])
def test_these_keep_every_example_that_they_inherit(name):
    machine = shipped(name)
    assert sum(example.inherited for example in machine.spec.examples) > 0
    assert all(holds(machine, example) for example in machine.spec.examples)


def test_the_declared_names_are_those_released():
    """A user's file may use any of these names, and may declare any other."""
    declared = {rule.name for name in shipped_names() for rule in all_rules(name)}
    assert sorted(declared) == RELEASED_NAMES.read_text().split()


def test_yatzy_scores_every_roll_as_yatzy_solver_does():
    ours, theirs = load_rules("yatzy"), yatzy_solver.Variant("yatzy-scandinavian")
    for box, category in zip(ours.boxes, theirs.categories, strict=True):
        expected = [theirs.score(category, list(roll)) for roll in ROLLS]
        assert [ours.score(roll, box) for roll in ROLLS] == expected, box


@pytest.mark.parametrize(
    ("dice", "box", "points"),
    [
        ("21611", "ones", 3),
        ("62662", "full_house", 22),
        ("44444", "full_house", 0),
        ("52555", "four_of_a_kind", 20),
        ("66666", "four_of_a_kind", 24),
        ("42513", "little_straight", 30),
        ("23456", "little_straight", 0),
        ("62435", "big_straight", 30),
        ("13456", "big_straight", 0),
        ("13466", "choice", 20),
        ("22222", "yacht", 50),
    ],
)
def test_yacht(dice, box, points):
    assert load_rules("yacht").score(map(int, dice), box) == points
