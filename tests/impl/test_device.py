from dataclasses import asdict

import pytest

from yahtzee_ref.device import BUTTONS, Device
from yahtzee_ref.engine.boxes import BOXES

RUN = (1, 2, 3, 4, 5)
SIXES = (6,) * 5
EVERY_OTHER_BUTTON = set(BUTTONS) - {"new_game"}


def started(rules="handheld"):
    device = Device(rules)
    device.press("on")
    device.press("new_game")
    return device


def throw(device, faces):
    device.press("roll", faces)
    device.settle()
    return device


def select(device, box):
    for _ in BOXES:
        device.press("select")
        if device.display.arrow == box:
            return device
    raise AssertionError(f"SELECT never reaches {box}")


def enter(device, faces, box):
    select(throw(device, faces), box).press("enter")
    return device


def ignored(device):
    """Presses every button but NEW GAME, and returns those that changed nothing."""
    unchanged = set()
    for button in EVERY_OTHER_BUTTON:
        before = device.display
        device.press(button, SIXES)
        if device.display == before:
            unchanged.add(button)
    return unchanged


def test_starts_off_and_blank():
    assert asdict(Device().display) == {
        "on": False,
        "rolling": False,
        "counting": False,
        "over": False,
        "dice": None,
        "held": (False,) * 5,
        "arrow": None,
        "scored": (),
        "roll_value": None,
        "upper_subtotal": 0,
        "total": 0,
    }


def test_a_game_needs_on_and_then_new_game():
    device = Device()
    device.press("new_game")
    device.press("roll", RUN)
    assert device.display == Device().display
    device.press("on")
    assert device.display.on
    assert ignored(device) == EVERY_OTHER_BUTTON
    device.press("new_game")
    assert throw(device, RUN).display.dice == RUN


def test_a_throw_rests_after_twelve_ticks_and_ignores_buttons_meanwhile():
    device = started()
    device.press("roll", RUN)
    for _ in range(12):
        assert (device.display.rolling, device.display.dice) == (True, None)
        assert ignored(device) == EVERY_OTHER_BUTTON
        device.tick()
    assert (device.display.rolling, device.display.dice) == (False, RUN)


def test_holds_toggle_and_stay_until_enter():
    device = started()
    device.press("hold5")
    throw(device, RUN)
    for button in ("hold1", "hold2", "hold3", "hold2"):
        device.press(button)
    assert throw(device, SIXES).display.dice == (1, 6, 3, 6, 6)
    assert device.display.held == (True, False, True, False, False)
    select(device, "chance").press("enter")
    assert (device.display.held, device.display.dice) == ((False,) * 5, None)


def test_the_third_throw_ends_holding_and_throwing():
    device = throw(throw(throw(started(), RUN), RUN), RUN)
    before = device.display
    device.press("hold1")
    assert throw(device, SIXES).display == before


def test_roll_with_all_held_uses_no_throw():
    device = select(throw(started(), RUN), "aces")
    for number in range(1, 6):
        device.press(f"hold{number}")
    throw(device, SIXES)
    assert (device.game.throws, device.display.arrow) == (1, "aces")


def test_select_steps_through_open_boxes_and_wraps():
    device = enter(started(), RUN, "twos")
    device.settle()
    device.press("select")
    assert device.display.arrow is None
    throw(device, RUN)
    seen = []
    for _ in BOXES:
        device.press("select")
        seen.append(device.display.arrow)
    assert seen == [box for box in BOXES if box != "twos"] + ["aces"]


def test_a_throw_removes_the_arrow_and_enter_needs_one():
    device = select(throw(started(), RUN), "large_straight")
    assert device.display.roll_value == 40
    throw(device, RUN).press("enter")
    assert (device.display.arrow, device.display.roll_value) == (None, None)
    assert device.display.scored == ()


def test_only_the_total_lags_during_a_count():
    device = enter(started(), (4, 4, 4, 1, 2), "fours")
    assert (device.display.upper_subtotal, device.display.scored) == (12, ("fours",))
    for shown in range(12):
        assert (device.display.counting, device.display.total) == (True, shown)
        assert ignored(device) == EVERY_OTHER_BUTTON
        device.tick()
    assert (device.display.counting, device.display.total) == (False, 12)


def test_a_zero_has_no_count():
    assert not enter(started(), RUN, "yahtzee").display.counting


def test_roll_held_down_speeds_the_count_and_never_starts_the_next_turn():
    device = enter(started(), (4, 4, 4, 1, 2), "fours")
    device.down("roll", RUN)
    totals = []
    for _ in range(4):
        device.tick()
        totals.append(device.display.total)
    assert totals == [5, 10, 12, 12]
    device.press("roll", RUN)  # Already down, so this only lets go.
    assert device.game.throws == 0
    assert throw(device, RUN).display.dice == RUN


def test_roll_stays_down_through_power_and_new_game():
    device = Device()
    device.down("roll", RUN)
    device.press("on")
    device.press("new_game")
    device.down("roll", RUN)
    assert not device.display.rolling
    device.up("roll")
    device.down("roll", RUN)
    assert device.display.rolling


def test_new_game_starts_afresh_during_a_throw_or_a_count():
    rolling = started()
    rolling.press("roll", RUN)
    for device in (rolling, enter(started(), RUN, "chance")):
        device.press("new_game")
        assert device.display == started().display


def test_a_bonus_is_counted_but_is_no_part_of_the_roll_value():
    device = enter(started(), SIXES, "yahtzee")
    device.settle()
    assert select(throw(device, SIXES), "sixes").display.roll_value == 30
    device.press("enter")
    device.settle()
    assert (device.display.total, device.display.upper_subtotal) == (180, 30)
    assert device.display.scored == ("sixes", "yahtzee")
    throw(device, SIXES).press("select")
    assert device.display.arrow == "three_of_a_kind"  # A joker must go in the lower row.


def test_the_game_is_over_at_the_last_push_of_enter():
    device = started()
    for box in reversed(BOXES):
        device.settle()
        assert not device.display.over
        enter(device, RUN, box)
    assert (device.display.over, device.display.counting) == (True, True)
    device.settle()
    assert (device.display.total, device.display.scored) == (100, tuple(BOXES))
    assert ignored(device) == EVERY_OTHER_BUTTON


def test_changing_the_games_copy_leaves_the_device_alone():
    device = throw(started(), RUN)
    device.game.choose("chance")
    assert device.display.scored == ()


@pytest.mark.parametrize(
    "faces",
    [None, 5, "12345", RUN[:4], (*RUN, 6), (0, 1, 2, 3, 4), (3, 4, 5, 6, 7), [1.5] * 5],
)
def test_bad_faces_change_nothing(faces):
    device = started()
    with pytest.raises(ValueError, match="five whole numbers"):
        device.down("roll", faces)
    assert throw(device, RUN).display.dice == RUN


def test_bad_buttons_are_named():
    device = started()
    with pytest.raises(ValueError, match="'hold6' is not a button"):
        device.press("hold6")
    with pytest.raises(ValueError, match="not 'enter'"):
        device.down("enter", RUN)
    with pytest.raises(ValueError, match="not 'select'"):
        device.up("select")
