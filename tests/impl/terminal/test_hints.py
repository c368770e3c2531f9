from dataclasses import replace
from threading import Event

import pytest

from tests.impl.terminal.moves import JOKER, SIXES, fake_advisor
from yahtzee_ref.terminal.hints import Hints
from yahtzee_ref.terminal.position import Position

FIRST = Position("handheld", 3, dice=(2, 4, 5, 3, 3), throws=1)


def answered(advisor, position=FIRST):
    hints = Hints(advisor)
    hints.ask(position)
    hints.wait()
    return hints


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
def test_the_cost_follows_the_players_choice(places, arrow, cost):
    choice = replace(FIRST, held=tuple(place in places for place in "12345"), arrow=arrow)
    best = "Best: keep 2 3 4 5 and roll (expected total 255.2)."
    assert answered(fake_advisor).lines(choice) == [best, cost]


def test_keeping_all_five_is_never_the_advice():
    hints = answered(lambda *_: {SIXES: 400.0, "chance": 400.0}, JOKER)
    assert hints.lines(JOKER)[0].startswith("Best: score Chance")


def test_a_slow_answer_is_asked_for_once_and_never_shown_for_a_later_throw():
    go, questions = Event(), []

    def slow(*question):
        questions.append(question)
        go.wait()
        return {"chance": 400.0}

    hints = Hints(slow)
    hints.ask(JOKER)
    hints.ask(JOKER)
    assert hints.lines(JOKER)[0].startswith("Working out")
    go.set()
    hints.wait()
    assert questions == [(JOKER.entries, SIXES, 1)]
    assert hints.lines(replace(JOKER, throws=2)) == []


@pytest.mark.parametrize("answer", [None, {}, {"pair": 1.0}, {"aces": "many"}, {3: 1.0}])
def test_nonsense_is_no_hint(answer):
    assert answered(lambda *_: answer).lines(FIRST)[0].startswith("No hint: ")


def test_asking_again_after_a_failure_tries_again():
    answers = [{"aces": 1.0}, None]
    hints = answered(lambda *_: answers.pop())
    hints.ask(FIRST)
    hints.wait()
    assert hints.lines(FIRST)[0].startswith("Best: score Aces")
