"""Broken devices, each the oracle with one line of its rules changed."""

import shutil

import pytest

from tests.oracle.check.helpers import checked, oracle, rules_of, suite_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.steps import NEW_GAME, ON, UP, Down
from yahtzee_oracle.language.files import SHIPPED
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level

BROKEN = {
    "a hold survives ENTER": (
        "do choose(arrow)\n  held := false",
        "do choose(arrow)",
        "press_enter",
    ),
    "a fourth throw": ("throws < 3", "throws < 4", "throw_left"),
    "a count overshoots": (
        "min(shown_total + (5 if roll_down else 1), total)",
        "shown_total + (0 if not counting else 5 if roll_down else 1)",
        "tick",
    ),
    "ROLL throws during a count": (
        "playing and at_rest and a",
        "playing and not rolling and a",
        "push_roll",
    ),
    "ON ends a game": ("on_wakes_once: not on", "on_wakes_once: true", "on_wakes_once"),
    "a fourth bonus": ("bonuses < 3", "bonuses < 4", "earns_bonus"),
    "a forced zero pays": ("0 if box in upper_row", "1 if box in upper_row", "joker_points"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_device(name, tmp_path):
    right, wrong, rule = BROKEN[name]
    for path in shutil.copytree(SHIPPED, tmp_path / "spec").rglob("*.rules"):
        path.write_text(path.read_text().replace(right, wrong))
    device = oracle(Machine(load_spec(tmp_path / "spec" / "handheld.rules")), "device")
    assert rules_of(checked(suite_of("handheld"), device)) == [rule]


def test_roll_is_never_held_across_a_new_game_or_let_go_unpushed():
    pushes = 0
    for part in suite_of("handheld").parts([Level.DEVICE]):
        for case in part:
            is_down = False
            for step in case.script:
                assert (
                    is_down
                    if step == UP
                    else not (is_down and (step in (ON, NEW_GAME) or getattr(step, "faces", None)))
                )
                is_down = isinstance(step, Down) or (is_down and step != UP)
                pushes += isinstance(step, Down)
            assert not is_down
    assert pushes > 100
