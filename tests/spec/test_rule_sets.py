"""The shipped rule files: complete in their sentences, and in agreement with outside sources."""

import re
from pathlib import Path

import pytest
import yatzy_solver

from tests.running import shipped
from yahtzee_oracle import load_rules
from yahtzee_oracle.language.files import SHIPPED, shipped_names
from yahtzee_oracle.proving.examples import holds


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


@pytest.mark.parametrize("name", shipped_names())
def test_every_example_of_its_own_holds(name):
    machine = shipped(name)
    own = [example for example in machine.spec.examples if not example.inherited]
    assert own
    assert [str(example.place) for example in own if not holds(machine, example)] == []


def test_the_sentences_of_the_parts_suit_any_dice():
    texts = [path.read_text() for path in (SHIPPED / "parts").glob("*.rules")]
    assert re.findall(r"(?i)\b(?:five|six|252)\b", " ".join(texts)) == []


@pytest.mark.parametrize("name", [n for n in shipped_names() if not n.startswith("handheld-")])
def test_the_manuals_table_has_the_figures_of_the_rule_file(name):
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    [row] = [line for line in page.splitlines() if line.startswith(f"| [`{name}`]")]
    dice, _, boxes, _, lowest, highest = row.split(" | ")[1:7]
    spec = shipped(name).spec
    bounds = {property.rule.name: property.bound for property in spec.properties}
    stated = [spec.dice.count, len(spec.boxes), bounds["minimum_score"], bounds["maximum_score"]]
    assert list(map(int, (dice, boxes, lowest, highest))) == stated


def test_yatzy_scores_every_roll_as_yatzy_solver_does():
    ours, theirs = load_rules("yatzy"), yatzy_solver.Variant("yatzy-scandinavian")
    rolls = shipped("yatzy").spec.dice.rolls
    for box, category in zip(ours.boxes, theirs.categories, strict=True):
        expected = [theirs.score(category, list(roll)) for roll in rolls]
        assert [ours.score(roll, box) for roll in rolls] == expected, box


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
