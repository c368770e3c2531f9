import asyncio
from contextlib import asynccontextmanager
from functools import wraps
from threading import Event

import pytest
from textual import events

from tests.docs.screenshot import screenshot
from tests.impl.terminal.games import rules_of
from tests.impl.terminal.moves import FAKE_COACH, JOKER, SIXES, fake_advice, last_turn, throw
from yahtzee_ref import BOXES, Card
from yahtzee_ref.terminal.app import HandheldApp
from yahtzee_ref.terminal.coach import Coach
from yahtzee_ref.terminal.position import Position, Roll


def in_event_loop(test):
    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


@pytest.fixture(autouse=True)
def colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)


@asynccontextmanager
async def running(session, coach=None, size=(80, 24)):
    async with HandheldApp(session, coach or Coach(), clock=False).run_test(size=size) as pilot:
        await pilot.pause()
        yield pilot


def tick(pilot, ticks):
    for _ in range(ticks):
        pilot.app.handheld.tick()


async def strips(pilot):
    await pilot.pause()
    return pilot.app.screen._compositor.render_strips()


async def shown(pilot):
    return "\n".join(strip.text for strip in await strips(pilot))


async def click_on(pilot, text):
    lines = (await shown(pilot)).splitlines()
    y = next(y for y, line in enumerate(lines) if text in line)
    await pilot.click(offset=(lines[y].index(text), y))


@pytest.mark.slow
@in_event_loop
async def test_a_whole_game_by_keyboard(start):
    session, card = start(), Card()
    async with running(session) as pilot:
        for box in BOXES:
            await pilot.press("space")
            tick(pilot, 12)
            await pilot.press("s")
            card.enter(session.display.dice, box)
            await pilot.press("enter")
            tick(pilot, card.total - session.display.total)
        assert f"Game over: {card.total} points. A new high score!" in await shown(pilot)
        await pilot.press("n")
        assert "Turn 1 of 13" in await shown(pilot)
    assert start().high_score == card.total > 0


@pytest.mark.slow
@in_event_loop
async def test_a_turn_by_mouse_with_roll_held_through_the_count(start):
    session = start()
    async with running(session) as pilot:
        await pilot.click("#roll")
        tick(pilot, 12)
        await pilot.click("#hold5")
        await click_on(pilot, "●")
        assert session.display.held == (True, False, False, False, True)
        assert (await shown(pilot)).count("HELD") == 2
        for text, box in (
            ("SELECT", "aces"),
            ("YAHTZEE", "yahtzee"),
            ("SIXES", "sixes"),
            ("Small straight", "small_straight"),
        ):
            await click_on(pilot, text)
            assert session.display.arrow == box
        await pilot.click("#enter")
        await pilot.mouse_down("#roll")
        tick(pilot, 2)
        await pilot.mouse_up("#card")
        tick(pilot, 2)
        assert session.display.total == 12
        await pilot.mouse_down("#roll")
        tick(pilot, 60)
        await pilot.mouse_up("#roll")
        assert (session.display.total, session.position.throws) == (30, 0)


@pytest.mark.slow
@in_event_loop
async def test_a_repeating_key_speeds_the_count_and_does_not_throw(start):
    session = start(JOKER)
    async with running(session) as pilot:
        await pilot.press("left", "enter", "space")
        tick(pilot, 6)
        assert session.display.total == 210
        for _ in range(6):
            await pilot.press("space")
            tick(pilot, 5)
        assert session.position.throws == 0


@in_event_loop
async def test_dice_tumble_without_giving_the_throw_away(start):
    async with running(start()) as pilot:
        await pilot.press("r")
        first = await shown(pilot)
        tick(pilot, 11)
        last = await shown(pilot)
        assert first != last
        assert "(30)" not in first + last
        tick(pilot, 1)
        assert "(30)" in await shown(pilot)


@in_event_loop
async def test_one_arrow_flashes_and_the_others_are_steady(start):
    async with running(start(JOKER)) as pilot:
        await pilot.press("tab")
        assert (await shown(pilot)).count("▲") == 3
        tick(pilot, 8)
        assert (await shown(pilot)).count("▲") == 2


@pytest.mark.slow
@in_event_loop
async def test_the_highest_game_fits_the_screen(start):
    entries = [(SIXES, "yahtzee"), *(((n,) * 5, box) for n, box in enumerate(BOXES[:6], 1))]
    entries += [(SIXES, box) for box in BOXES[6:11]]
    session = start(Position("official", 3, tuple(entries), SIXES, throws=1))
    async with running(session) as pilot:
        await pilot.press("s", "enter")
        assert "Chance: 30, plus a Yahtzee bonus of 100." in await shown(pilot)
        tick(pilot, 130)
        screen = await shown(pilot)
    for text in ("BONUS +35 +100 x12", "GAME OVER", "╹╺━┛  ╹╺━┛  │", "1575"):
        assert text in screen


@pytest.mark.slow
@in_event_loop
async def test_new_game_asks_first(start):
    session = throw(start())
    async with running(session) as pilot:
        await pilot.press("n")
        assert "Discard the game in progress" in await shown(pilot)
        await pilot.press("1", "space", "n", "n", "enter")
        roll = Roll(1, (False,) * 5, (2, 4, 5, 3, 3))
        assert session.position == Position("handheld", 3, dice=roll.dice, throws=1, rolls=(roll,))
        await pilot.click("#new-game")
        await pilot.click("#yes")
        assert not session.in_progress


@pytest.mark.slow
@in_event_loop
async def test_a_burst_of_keys_opens_and_closes_one_dialog(start):
    async with running(throw(start())) as pilot:
        for key, screen in (("n", "Discard the game"), ("escape", "Turn 1 of 13: HOLD")):
            for _ in range(3):
                pilot.app.post_message(events.Key(key, None))
            await pilot.pause()
            assert screen in await shown(pilot)
        assert pilot.app.screen is pilot.app.handheld


@pytest.mark.slow
@in_event_loop
async def test_a_dialog_lets_go_of_roll(start):
    session = start(JOKER)
    async with running(session) as pilot:
        await pilot.press("left", "enter")
        await pilot.mouse_down("#roll")
        await pilot.press("question_mark")
        tick(pilot, 2)
        assert session.display.total == 182


@in_event_loop
async def test_the_rules_fit_on_one_screen(start):
    async with running(start()) as pilot:
        await pilot.press("question_mark")
        screen = await shown(pilot)
        assert all(text in screen for text in ("Throw five dice", "for zero.", "CLOSE"))


@in_event_loop
async def test_play_goes_on_while_a_hint_is_worked_out(start):
    go = Event()
    async with running(throw(start()), Coach(lambda at: go.wait() and fake_advice(at))) as pilot:
        await pilot.press("h", "1", "3")
        assert "Working out" in await shown(pilot)
        go.set()
        pilot.app.handheld.coaching.wait()
        tick(pilot, 8)
        assert "Keeping 2 5 costs 12.25 points." in await shown(pilot)


@in_event_loop
async def test_a_hint_marks_the_dice_and_one_key_takes_it(start):
    session = throw(start())
    session.hold(4)
    session.hold(5)
    async with running(session, FAKE_COACH) as pilot:
        pilot.app.handheld.action_hint()
        pilot.app.handheld.coaching.wait()
        tick(pilot, 8)
        assert "KEEP KEEP KEEP HELD FREE" in " ".join((await shown(pilot)).split())
        await pilot.press("t")
        assert session.display.held == (True, True, True, True, False)
        assert "Keeping 2 3 4 5 is best." in await shown(pilot)


@in_event_loop
async def test_the_end_of_a_game_shows_its_review_and_percentile(start):
    async with running(start(last_turn(SIXES)), FAKE_COACH) as pilot:
        pilot.app.handheld.action_enter()
        pilot.app.handheld.coaching.wait()
        assert "A review" not in await shown(pilot)
        tick(pilot, 50)
        assert "A review of 13 turns." in await shown(pilot)
        await pilot.press("escape")
        tick(pilot, 8)
        screen = await shown(pilot)
        assert "The percentile of 150." in screen
        assert "A review" not in screen


@in_event_loop
async def test_a_long_card_shows_what_pays_and_a_tall_window_shows_it_all(start):
    session = throw(start(rules=rules_of("maxi-yatzy")))
    async with running(session) as pilot:
        screen = await shown(pilot)
        assert all(
            text in screen for text in ("5 more: press C", "MAX-YA", "Chance           (20)")
        )
        await click_on(pilot, "Chance")
        await pilot.press("6", "7")
        assert (session.display.arrow, session.display.held[5]) == ("chance", True)
        await pilot.resize_terminal(80, 40)
        assert "Maxi yatzy" in await shown(pilot)


@in_event_loop
async def test_a_second_copy_says_that_it_is_not_saved(start):
    start()
    async with running(start(beside=True)) as pilot:
        assert "another running copy" in await shown(pilot)
        await pilot.press("escape")
        assert "NOT SAVED" in await shown(pilot)


@pytest.mark.parametrize(
    ("size", "scorecard"), [((80, 23), True), ((55, 22), False), ((200, 60), True)]
)
@pytest.mark.slow
@in_event_loop
async def test_other_sizes_show_the_whole_device(start, size, scorecard):
    async with running(start(), size=size) as pilot:
        screen = await shown(pilot)
    assert all(text in screen for text in ("NEW GAME", "YAHTZEE", "ENTER", "Turn 1"))
    assert ("High score" in screen) == scorecard


@pytest.mark.slow
@in_event_loop
async def test_a_window_that_is_too_small_takes_no_moves(start):
    session = start(last_turn(SIXES))
    async with running(session, size=(40, 12)) as pilot:
        await pilot.press("enter")
        assert "--plain" in await shown(pilot)
        assert not session.display.over
        await pilot.resize_terminal(80, 24)
        await pilot.press("enter")
        assert session.display.over


@pytest.mark.parametrize("keys", [["q"], ["ctrl+c"], ["question_mark", "ctrl+c"]])
@pytest.mark.slow
@in_event_loop
async def test_quitting(start, keys):
    async with running(start(), size=(40, 24) if keys == ["q"] else (80, 24)) as pilot:
        await pilot.press(*keys)
        assert pilot.app.return_code == 0


@in_event_loop
async def test_no_color(start, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(start(JOKER)) as pilot:
        styles = [segment.style for strip in await strips(pilot) for segment in strip]
    colours = {colour for style in styles if style for colour in (style.color, style.bgcolor)}
    assert {colour.name for colour in colours if colour} == {"default"}


def test_the_screenshot_is_repeatable_and_self_contained():
    svg = screenshot()
    assert svg == screenshot()
    assert "ROLL VALUE" in svg
    assert "http" not in svg.replace('xmlns="http://www.w3.org/2000/svg"', "")
