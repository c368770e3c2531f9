from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.oracle.proving.helpers import SMALL
from tests.running import command, shipped
from yahtzee_oracle.analysis.rulebook import rulebook
from yahtzee_oracle.language.files import shipped_names
from yahtzee_oracle.proving.budget import Budget

PAGE = Path(__file__).parents[3] / "docs/rulebook.md"


def test_the_rulebook_in_the_docs_is_current():
    assert PAGE.read_text() == command("rules", "handheld").out, "run `make docs`"


def test_the_list_describes_each_rule_set():
    listed = command("rules", "--json").json["rule_sets"]
    assert [entry["name"] for entry in listed] == shipped_names()
    assert all(entry["description"].endswith(".") for entry in listed)


def test_the_list_has_the_house_rules():
    listed = command("rules", "--json").json["house_rules"]
    assert {"name": "no-bonuses", "description": "There are no bonuses at all."} in listed
    text = command("rules").out
    assert all(entry["name"] in text for entry in listed)
    assert "extends official, no-joker" in command("rules", "no-joker").err
    assert "extends official, no-joker" in command("solve", "--rules", "no-joker").err


def test_a_refuted_theorem_is_not_listed_as_true(tmp_path):
    (tmp_path / "mine.rules").write_text(f"{SMALL}## At most 44.\ntheorem most: total <= 44")
    found = command("rules", tmp_path / "mine.rules", "--json").json
    true, false = found["rulebook"].split("## Theorems")[1].split("## Refuted statements")
    assert "never_stuck" in true and "At most 44." not in true
    assert "`most` (**refuted**): At most 44." in false
    assert found["theorems"]["most"] == "refuted"


def test_an_undecided_theorem_is_neither_listed_as_true_nor_remembered(tmp_path, monkeypatch):
    (tmp_path / "mine.rules").write_text(f"{SMALL}theorem most: highest total is 45")
    with monkeypatch.context() as patch:
        patch.setattr("yahtzee_oracle.proving.session.Budget", lambda: Budget(work=0))
        assert "`most` (**unknown**)" in command("rules", tmp_path / "mine.rules").out
    assert "unknown" not in command("rules", tmp_path / "mine.rules").out


def test_a_sentence_stays_text(tmp_path):
    sentence = "<b>Bold</b> \x1b[31m" + " `a <script> b` - 1. # [x](y)" * 12
    (tmp_path / "mine.rules").write_text(
        f"## {sentence}\n{SMALL}# ---- <i>\n## {sentence}\noverride box aces(dice) = 1\n"
        "example 11111 in aces gives total # `<u>\n == 1"
    )
    book = command("rules", tmp_path / "mine.rules").out
    assert "&lt;b&gt;Bold&lt;/b&gt; " in book and "\x1b" not in book
    tokens = MarkdownIt().parse(book)
    kinds = {each.type for token in tokens for each in (token, *(token.children or ()))}
    assert not kinds & {"html_block", "html_inline", "link_open", "ordered_list_open"}


@pytest.mark.parametrize("name", shipped_names())
def test_a_rulebook_has_every_box_guard_reading_and_theorem(name):
    spec = shipped(name).spec
    stated = [*filter(None, spec.levels.values()), *(p.rule for p in spec.properties)]
    book = " ".join(rulebook(shipped(name), {rule.name: "proved" for rule in stated}).split())
    guards = [guard.rule for action in spec.actions.values() for guard in action.guards]
    for rule in (*map(spec.rules.get, spec.boxes), *guards, *(p.rule for p in spec.properties)):
        assert f"`{rule.name}`: {rule.sentence}" in book
    for rule in spec.rules.values():
        assert all(reading in book for reading in rule.readings)


def test_a_variant_drops_the_inherited_examples_that_it_changes():
    assert "yahtzee, enter 4 4 4 4 4 in large_straight" in command("rules", "handheld").out
    assert "then `total == 50`" in " ".join(command("rules", "handheld").out.split())
    assert "then `total == 50`" not in " ".join(rulebook(shipped("handheld-forced-box")).split())
