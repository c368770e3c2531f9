from dataclasses import replace
from threading import Event

import pytest

from tests.impl.terminal.moves import FAKE_COACH, JOKER, SIXES, fake_advice, last_turn, throw
from yahtzee_ref.terminal.coach import Coach, Coaching
from yahtzee_ref.terminal.position import Position

FIRST = Position("handheld", 3, dice=(2, 4, 5, 3, 3), throws=1)


@pytest.fixture
def answered(start):
    def answered(advise, position=FIRST):
        coaching = Coaching(start(position), Coach(advise))
        coaching.ask_for_hint()
        coaching.wait()
        return coaching

    return answered


@pytest.mark.parametrize(
    ("places", "arrow", "cost"),
    [
        ("", None, "Keeping nothing costs 15.25 points."),
        ("1235", None, "Keeping 2 3 4 5 is best."),
        ("", "small_straight", "Small straight costs 5.25 points."),
        ("13", "aces", "Keeping 2 5 costs 12.25 points. Aces costs 20.25 points."),
        ("12345", None, "Select a box to see what it would cost."),
    ],
)
def test_the_cost_follows_the_players_choice(answered, places, arrow, cost):
    choice = replace(FIRST, held=tuple(place in places for place in "12345"), arrow=arrow)
    best = "Best: keep 2 3 4 5 and roll (expected total 255.2)."
    assert answered(fake_advice, choice).hint_lines() == [best, cost]


def test_keeping_all_five_is_never_the_advice(answered):
    hints = answered(lambda *_: {SIXES: 400.0, "chance": 400.0}, JOKER)
    assert hints.hint_lines()[0].startswith("Best: score Chance")


def test_a_slow_answer_is_asked_for_once_and_never_shown_for_a_later_throw(start):
    go, questions = Event(), []

    def slow(game):
        questions.append((game.entries, game.dice, game.throws))
        go.wait()
        return {"chance": 400.0}

    session = start(JOKER)
    hints = Coaching(session, Coach(slow))
    hints.ask_for_hint()
    hints.ask_for_hint()
    assert hints.hint_lines()[0].startswith("Working out")
    go.set()
    hints.wait()
    assert questions == [(JOKER.entries, SIXES, 1)]
    throw(session)
    assert hints.hint_lines() == []


@pytest.mark.parametrize("answer", [None, {}, {"pair": 1.0}, {"aces": "many"}, {3: 1.0}])
def test_nonsense_is_no_hint(answered, answer):
    assert answered(lambda *_: answer).hint_lines()[0].startswith("No hint: ")


def test_asking_again_after_a_failure_tries_again(answered):
    answers = [{"aces": 1.0}, None]
    hints = answered(lambda *_: answers.pop())
    hints.ask_for_hint()
    hints.wait()
    assert hints.hint_lines()[0].startswith("Best: score Aces")


@pytest.mark.parametrize(("held", "wanted"), [("", "1234"), ("5", "1235"), ("145", "1234")])
def test_taking_a_hint_holds_just_its_dice_and_prefers_those_held(start, held, wanted):
    session = start(replace(FIRST, held=tuple(place in held for place in "12345")))
    coaching = Coaching(session, FAKE_COACH)
    coaching.ask_for_hint()
    coaching.wait()
    coaching.take_hint()
    assert session.display.held == tuple(place in wanted for place in "12345")


def fail(_):
    raise ValueError("too large. See this:\nmore")


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        ({}, ["A review of 13 turns.", "The percentile of 150."]),
        ({"percentile": fail}, ["A review of 13 turns.", "No percentile: too large."]),
        ({"review": fail}, ["No review: too large."]),
    ],
)
def test_a_review_belongs_to_the_game_that_has_just_ended(start, change, lines):
    session = start(last_turn(SIXES))
    coaching = Coaching(session, replace(FAKE_COACH, **change))
    for move, expected in ((session.settle, []), (session.enter, lines), (session.new_game, [])):
        move()
        coaching.follow_game()
        coaching.wait()
        assert coaching.review_lines() == expected
