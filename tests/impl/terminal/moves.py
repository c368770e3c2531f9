"""Positions and moves that the terminal's tests share."""

from yahtzee_ref import BOXES
from yahtzee_ref.terminal.coach import Coach
from yahtzee_ref.terminal.position import Position

SOLVER = "yahtzee_oracle.cli.coaching"

SIXES = (6,) * 5
RUN = (1, 2, 3, 4, 5)

# A joker, which the handheld keeps out of the upper row.
JOKER = Position("handheld", 3, ((SIXES, "yahtzee"), (SIXES, "sixes")), SIXES, throws=1)


def last_turn(dice):
    """100 points on the card, and only the Yahtzee box open, with the arrow under it."""
    entries = tuple((RUN, box) for box in BOXES[:-1])
    return Position("handheld", 3, entries, dice, throws=1, arrow="yahtzee")


def throw(session):
    session.roll_down()
    session.roll_up()
    session.settle()
    return session


def fake_advice(position):
    """For the dice 2 4 5 3 3, which seed 3 throws first."""
    return {(): 240.0, (2, 3, 4, 5): 255.25, (2, 5): 243.0, "aces": 235.0, "small_straight": 250.0}


FAKE_COACH = Coach(
    fake_advice,
    review=lambda game: [f"A review of {len(game.entries)} turns."],
    percentile=lambda total: f"The percentile of {total}.",
)
