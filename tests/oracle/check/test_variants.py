"""Other rule sets, readings and house rules, as explanations."""

import pytest

from tests.oracle.check.helpers import checked, oracle, suite_of, variant
from yahtzee_oracle.language.files import HOUSE
from yahtzee_oracle.reporting.text import finding_text

HOUSE_RULES = {
    "all-matching-dice": "official",
    "five-alike-full-house": "official",
    "joker-is-forced": "free-joker",
    "joker-is-free": "official",
    "joker-may-go-up": "handheld",
    "matching-dice-only": "official",
    "no-bonuses": "official",
    "no-joker": "handheld",
    "no-joker-or-forced-box": "official",
    "no-yahtzee-bonus": "handheld",
    "upper-bonus-at-the-end": "handheld",
    "upper-bonus-when-row-full": "official",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in HOUSE.glob("*.rules")))
def test_a_house_rule_is_one_finding_that_names_it(name):
    rules = HOUSE_RULES[name]
    [finding] = checked(
        suite_of(rules), oracle(variant(f"extends {rules}, {name}\n"), "card")
    ).findings
    assert finding.explained_by.name == name


@pytest.mark.slow
def test_the_rule_set_that_a_target_follows_is_said_first():
    result = checked(suite_of("handheld"), oracle(suite_of("official").machine, "card"))
    assert result.matches == ["official"]
    assert "`--rules official`" in result.as_text().splitlines()[0]


@pytest.mark.slow
def test_a_near_miss_of_another_rule_set_is_no_match():
    nearly = variant("extends official\noverride def yahtzee_bonus = 100 * min(bonuses, 11)\n")
    assert checked(suite_of("handheld"), oracle(nearly, "card")).matches == []


@pytest.mark.slow
def test_a_rival_reading_is_named():
    rival = "handheld-joker-at-cap"
    result = checked(suite_of("handheld"), oracle(suite_of(rival).machine, "card"))
    [finding] = result.findings
    assert result.matches == [rival] == [finding.explained_by.name]
    assert "Our reading" in finding_text(finding, result.machine)
