from pathlib import Path

import pytest

from tests.running import command, shipped
from yahtzee_oracle.language.files import shipped_names

PAGE = Path(__file__).parents[3] / "docs/rulebook.md"


def test_the_rulebook_in_the_docs_is_current():
    assert PAGE.read_text() == command("rules", "handheld").out, "run `make docs`"


def test_the_list_describes_each_rule_set():
    listed = command("rules", "--json").json["rule_sets"]
    assert [entry["name"] for entry in listed] == shipped_names()
    assert all(entry["description"].endswith(".") for entry in listed)


@pytest.mark.parametrize("name", shipped_names())
def test_a_rulebook_has_every_box_guard_reading_and_theorem(name):
    spec, book = shipped(name).spec, " ".join(command("rules", name).out.split())
    guards = [guard.rule for action in spec.actions.values() for guard in action.guards]
    for rule in (*map(spec.rules.get, spec.boxes), *guards, *(p.rule for p in spec.properties)):
        assert f"`{rule.name}`: {rule.sentence}" in book
    for rule in spec.rules.values():
        assert all(reading in book for reading in rule.readings)


def test_a_variant_drops_the_inherited_examples_that_it_changes():
    assert "yahtzee, enter 4 4 4 4 4 in large_straight" in command("rules", "handheld").out
    assert "then `total == 50`" in " ".join(command("rules", "handheld").out.split())
    assert "then `total == 50`" not in " ".join(command("rules", "handheld-forced-box").out.split())
