"""Draws the scorecard as text. An open box shows, in brackets, what the dice would earn there."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from rich.text import Text

from yahtzee_ref.terminal.lcd import spread
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import title

WIDTH = 21
_FAINT = "#7a7466"


class _Need(IntEnum):
    """What a card that is too long for the screen leaves out, from first to last."""

    RULING = auto()
    IDLE_BOX = auto()
    FILLED_BOX = auto()
    BONUS = auto()
    PAYING_BOX = auto()
    ALWAYS = auto()


class Line(NamedTuple):
    text: Text
    need: _Need
    box: str | None = None


def lines(session: Session, height: int | None = None) -> list[Line]:
    """The card, cut down to a height if one is given."""
    card = list(_whole_card(session))
    if height is None or len(card) <= height:
        return card
    least_needed = sorted(range(len(card)), key=lambda place: (card[place].need, -place))
    left_out, note = least_needed[: len(card) - height], []
    if card[left_out[-1]].need > _Need.RULING:
        left_out = least_needed[: len(left_out) + 1]
        hidden = sum(card[place].need > _Need.RULING for place in left_out)
        note = [_line(f"{hidden} more: press C", "", _Need.ALWAYS, f"italic {_FAINT}")]
    return [line for place, line in enumerate(card) if place not in left_out] + note


def draw(card: Sequence[Line]) -> Text:
    return Text("\n", no_wrap=True).join(line.text for line in card)


def _whole_card(session: Session) -> Iterator[Line]:
    rules, game, display = session.rules, session.game, session.display
    ruling = Line(Text("─" * WIDTH, "#b5ad98"), _Need.RULING)
    bonuses = [_line(bonus.title, f"{bonus.points} ", _Need.BONUS) for bonus in game.bonuses]
    for number, row in enumerate(rules.rows, 1):
        yield from (_box_line(session, box) for box in row)
        if number == 1 and rules.upper_goal:
            yield _line("Sub-Total", f"{game.upper_subtotal}/{rules.upper_goal} ", _Need.BONUS)
            yield bonuses.pop(0)
        if number == len(rules.rows):
            yield from bonuses
        yield ruling
    # A record is not given away before the count reaches it.
    record = "" if session.new_high_score and display.counting else session.high_score
    yield _line("Total", f"{display.total} ", _Need.ALWAYS, "bold")
    yield _line("High score", f"{record} ", _Need.BONUS)


def _box_line(session: Session, box: str) -> Line:
    offer = session.offers.get(box)
    points = "" if offer is None else f"({offer})"
    if box in session.game.scores:
        line = _line(title(box), f"{session.game.scores[box]} ", _Need.FILLED_BOX, "bold")
    elif box == session.display.arrow:
        line = _line(title(box), points, _Need.ALWAYS, "reverse")
    elif offer:
        line = _line(title(box), points, _Need.PAYING_BOX, "#1d5fa8")
    else:
        line = _line(title(box), points, _Need.IDLE_BOX, _FAINT)
    return line._replace(box=box)


def _line(name: str, points: str, need: _Need, style: str = "") -> Line:
    text = spread(Text(name), Text(points), WIDTH)
    text.stylize(style)
    return Line(text, need)
