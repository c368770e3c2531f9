import pytest

from tests.impl.terminal.moves import throw
from yahtzee_ref.terminal.roll_button import TICKS_PER_SECOND, RollButton


def wait(session, button, seconds):
    for _ in range(round(seconds * TICKS_PER_SECOND)):
        session.tick()
        button.tick()


def keep_key_down(session, button, first_repeat):
    button.key()
    wait(session, button, first_repeat)
    for _ in range(40):
        button.key()
        wait(session, button, 0.1)


def counting(start):
    session = throw(start())
    session.select("small_straight")
    session.enter()
    return session, RollButton(session)


@pytest.mark.parametrize("first_repeat", [0.25, 0.5, 0.66])
def test_a_key_kept_down_throws_once(start, first_repeat):
    session = start()
    keep_key_down(session, RollButton(session), first_repeat)
    assert session.position.throws == 1


@pytest.mark.parametrize("first_repeat", [0.25, 0.5, 0.66, 1.0])
def test_a_key_kept_down_through_a_count_never_starts_the_next_turn(start, first_repeat):
    session, button = counting(start)
    keep_key_down(session, button, first_repeat)
    assert (session.display.total, session.position.throws) == (30, 0)
    wait(session, button, 0.3)
    button.key()
    assert session.display.rolling


def test_another_key_shows_that_roll_was_let_go(start):
    session = start()
    button = RollButton(session)
    button.key()
    wait(session, button, 0.6)
    button.other_key()
    button.key()
    assert session.position.throws == 2


@pytest.mark.parametrize("push", [RollButton.key, lambda button: button.mouse(down=True)])
def test_a_push_throws_even_if_the_last_release_went_unheard(start, push):
    session, button = counting(start)
    button.mouse(down=True)
    wait(session, button, 5)
    assert session.position.throws == 0
    push(button)
    assert session.position.throws == 1
