"""A user's file keeps its meaning when a later release takes one of its names."""

import pytest

from tests.running import spec_of
from yahtzee_oracle import InputError, Refused, Rules, load_rules
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.language import compatibility
from yahtzee_oracle.language.load import claim_from, load_spec, spec_from
from yahtzee_oracle.language.source import Source

ENTER = "extend action enter(dice: Dice, box: Box)\n"
ROLL = [1, 2, 3, 4, 6]


@pytest.fixture
def pips_is_new(monkeypatch):
    """As if this release had added the definition `pips`, which other shipped files use."""
    added = {"declarations": {"parts/card.rules": ["pips"]}}
    monkeypatch.setattr(compatibility, "added_names", lambda: added)


def scores(spec):
    rules = Rules(Machine(spec))
    return rules.score(ROLL, "aces"), rules.score(ROLL, "chance")


@pytest.mark.parametrize(
    "own",
    [
        "def game_not_over = 1",
        "state game_not_over: bool = true",
        "type Phase = game_not_over | finished",
        "theorem game_not_over: total >= 0",
        ENTER + "require game_not_over: true",
        "def game_not_over = 1  def game_not_over_of_basics = 2",
    ],
)
def test_the_shipped_rule_still_applies_beside_a_declaration_of_its_name(own):
    spec = spec_of(f"extends plain\noverride def over = turns >= 1\n{own}")
    game = Rules(Machine(spec)).new_game()
    game.enter(ROLL, "aces")
    with pytest.raises(Refused, match="No box is filled once the game is over"):
        game.enter(ROLL, "twos")


def test_each_side_uses_its_own_declaration(pips_is_new):
    spec = spec_of("extends plain\ndef pips = 7\noverride box aces(dice) = pips")
    assert scores(spec) == (7, 16)
    assert scores(spec_from(*spec.sources)) == (7, 16)
    assert Machine(spec).function(claim_from(spec, "pips == 7").condition)(()) is True


def test_a_users_second_file_overrides_the_first_ones_declaration(pips_is_new):
    first = Source("first.rules", "extends plain\ndef pips = 7\noverride box aces(dice) = pips")
    assert scores(spec_from(first, Source("second.rules", "override def pips = 9"))) == (9, 16)


@pytest.mark.parametrize("change", ["override def", "withdraw pips\ndef"])
def test_a_new_file_may_replace_the_added_name(change, pips_is_new):
    assert scores(spec_of(f"extends plain\n{change} pips(dice: Dice) = 7")) == (1, 7)


def test_a_name_that_was_always_taken_still_needs_override(pips_is_new):
    with pytest.raises(InputError, match="write `override def turns`"):
        spec_of("extends plain\ndef turns = 1")


def test_a_name_of_a_later_rule_set_still_means_the_users_own_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crag").write_text("a program that plays Crag")
    assert load_rules("crag").dice_count == 3
    for name in ("crag", "yatzy"):
        (tmp_path / f"{name}.rules").write_text("extends plain")
    (tmp_path / "child.rules").write_text("extends crag")
    assert load_spec("crag").boxes == load_spec("child").boxes == load_spec("plain").boxes
    assert "one_pair" in load_spec("yatzy").boxes
