import subprocess
import sys
from pathlib import Path

import pytest

from tests.running import shipped, spec_of
from yahtzee_oracle import InputError, Refused, Rules, load_rules
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language.load import load_spec, spec_from
from yahtzee_oracle.proving.session import prove_all

HOUSE = """\
## Généreux.
extends plain

## Any dice earn double.
## Reading: café rules.
override box chance(dice) =
  2 * pips(dice)
"""
SAVED = {
    "utf-8": HOUSE.encode(),
    "bom": HOUSE.encode("utf-8-sig"),
    "crlf": HOUSE.replace("\n", "\r\n").encode(),
    "cr": HOUSE.replace("\n", "\r").encode(),
    "tabs": HOUSE.replace(" ", "\t").encode(),
    "no-break spaces": HOUSE.replace(" ", "\xa0").encode(),
    "utf-16": HOUSE.encode("utf-16"),
    "cp1252": HOUSE.encode("cp1252"),
    "no last newline": HOUSE.rstrip().encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(form, tmp_path):
    path = tmp_path / "house.rules"
    path.write_bytes(SAVED[form])
    spec = load_spec(path)
    rule = spec.rules["chance"]
    assert (spec.name, spec.description) == ("house", "Généreux.")
    assert (rule.sentence, rule.readings) == ("Any dice earn double.", ("café rules.",))
    assert rule.place.line == 6
    assert load_rules(path).score([1, 2, 3, 4, 6], "chance") == 32


def test_a_rule_without_a_sentence_is_described_by_its_own_text():
    spec = spec_of("extends plain\noverride box chance(dice) =\n  7  # lucky")
    assert spec.rules["chance"].sentence == "override box chance(dice) = 7"


def test_a_parent_is_found_beside_the_child_or_by_a_path(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/house.rules").write_text(HOUSE)
    (tmp_path / "base/middle.rules").write_text("extends house")
    (tmp_path / "top.rules").write_text("extends base/middle.rules, plain  # each is read once")
    assert load_rules(tmp_path / "top.rules").score([1] * 5, "chance") == 10


def test_a_file_may_take_the_name_of_the_rule_set_that_it_extends(tmp_path):
    (tmp_path / "plain.rules").write_text(HOUSE)
    assert load_rules(tmp_path / "plain.rules").score([1] * 5, "chance") == 10


def test_a_circle_of_parents_is_named(tmp_path):
    (tmp_path / "a.rules").write_text("extends b")
    (tmp_path / "b.rules").write_text("extends a")
    with pytest.raises(InputError, match=r"b.rules:1:9: .* a extends b extends a"):
        load_rules(tmp_path / "a.rules")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends handhold", "(?s)1:9: there is no rule set `handhold`.*`handheld`"),
        ("extends", "names nothing"),
        ("extends a\0b", "no rule set"),
        ("", "(?s)no boxes.*extends plain"),
        ("extends card", "no boxes"),
    ],
)
def test_a_missing_parent_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        spec_of(text)


@pytest.mark.parametrize("name", ["oficial", "", ".", "x" * 5000, "no/such.rules"])
def test_an_unknown_rule_set_lists_those_that_ship(name):
    with pytest.raises(InputError, match=r"(?s)no rule set or rule file.*official"):
        load_rules(name)


def test_a_guard_can_be_overridden_or_withdrawn(tmp_path):
    def refusal(change):
        (tmp_path / "mine.rules").write_text("extends official\n" + change)
        game = load_rules(tmp_path / "mine.rules").new_game()
        game.enter([1] * 5, "yahtzee")
        try:
            game.enter([2] * 5, "chance")
        except Refused as refused:
            return refused.sentence

    assert refusal("") == "A repeat Yahtzee must take its own upper box if that is open."
    assert refusal("withdraw own_box_first") is None
    changed = "extend action enter(dice: Dice, box: Box)\n## No.\noverride require own_box_first: "
    assert refusal(changed + "box != chance") == "No."
    assert refusal(changed + "true") is None


def test_the_digest_follows_the_text_of_every_file():
    digests = {spec_of(f"extends {parent}").digest for parent in ("plain", "plain", "official")}
    assert len(digests | {shipped("plain").spec.digest}) == 3


def test_a_file_in_version_1_of_the_language_still_means_the_same():
    """It uses every construct. Later versions of the language must read it unchanged."""
    session = prove_all(load_spec(Path(__file__).with_name("version-1.rules")))
    assert {result.verdict for result in session.results} == {"proved"}
    assert {"streak_is_short", "streak_pays"} <= {result.rule.name for result in session.results}


def test_a_file_that_was_read_before_is_loaded_without_lark_and_an_edit_is_seen(tmp_path):
    path = tmp_path / "house.rules"
    script = (
        "import sys, yahtzee_oracle\n"
        "points = yahtzee_oracle.load_rules(sys.argv[1]).score([1] * 5, 'chance')\n"
        "print(points, 'lark' in sys.modules)"
    )

    def load(factor):
        path.write_text(f"{HOUSE.replace('2 *', f'{factor} *')}# {tmp_path}", encoding="utf-8")
        return subprocess.check_output([sys.executable, "-c", script, path], text=True).split()

    assert [load(2), load(2), load(3)] == [["10", "True"], ["10", "False"], ["15", "True"]]


def test_a_rule_set_for_play_only_has_just_what_play_uses():
    whole = shipped("official").spec
    spec = spec_from(*whole.sources, play_only=True)
    assert (spec.properties, spec.examples, spec.summary) == ((), (), None)
    assert whole.rules.keys() - spec.rules.keys() == {"turns", "worst", "swapped"}
    game = Rules(Machine(spec)).new_game()
    for face, box in [(6, "yahtzee"), (4, "fours"), (4, "large_straight")]:
        game.enter([face] * 5, box)
    assert game.total == 50 + 20 + 100 + 40 + 100
