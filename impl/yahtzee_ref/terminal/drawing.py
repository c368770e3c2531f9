"""Draws the LCD and the scorecard as text. Colour only decorates: shapes carry the meaning."""

from collections.abc import Iterable
from random import Random

from rich.text import Text

from yahtzee_ref.device import Display
from yahtzee_ref.engine.boxes import BOXES, UPPER_BOXES
from yahtzee_ref.engine.dice import FACES, THROWS_PER_TURN
from yahtzee_ref.engine.kernel import UPPER_BONUS_AT, YAHTZEE_BONUS
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import NAMES

_LOWER_BOXES = BOXES[len(UPPER_BOXES) :]
_BOX_ROWS = (UPPER_BOXES, _LOWER_BOXES)

_LCD_WIDTH = 49
_CARD_WIDTH = 21
_DIE_WIDTH = 9
_BOX_WIDTH = 7

_LABELS = {box: box.upper() for box in BOXES} | {
    "three_of_a_kind": "3-KIND",
    "four_of_a_kind": "4-KIND",
    "full_house": "HOUSE",
    "small_straight": "SM-STR",
    "large_straight": "LG-STR",
}

# Three rows of each digit from 0 to 9, three columns wide.
_SEGMENTS = (
    "┏━┓  ╻╺━┓╺━┓╻ ╻┏━╸┏━╸╺━┓┏━┓┏━┓",
    "┃ ┃  ┃┏━┛╺━┫┗━┫┗━┓┣━┓  ┃┣━┫┗━┫",
    "┗━┛  ╹┗━╸╺━┛  ╹╺━┛┗━┛  ╹┗━┛╺━┛",
)
_PIPS = {
    None: ("     ", "     ", "     "),
    1: ("     ", "  ●  ", "     "),
    2: ("●    ", "     ", "    ●"),
    3: ("●    ", "  ●  ", "    ●"),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}
_OUTLINE = ("╭───────╮", "│", "╰───────╯")
_HELD_OUTLINE = ("┏━━━━━━━┓", "┃", "┗━━━━━━━┛")
_TILTED_OUTLINE = ("╭╌╌╌╌╌╌╌╮", "╎", "╰╌╌╌╌╌╌╌╯")

_TICKS_PER_TUMBLE = 2
TICKS_PER_FLASH = 8


def lcd(session: Session, ticks: int) -> Text:
    """`ticks` since the last button drives the tumble and the flash, so a new arrow starts lit."""
    display = session.display
    lit = ticks // TICKS_PER_FLASH % 2 == 0
    lines = [
        *_figures(session),
        *(line for boxes in _BOX_ROWS for line in _box_row(boxes, display, lit)),
        *_dice(session, ticks // _TICKS_PER_TUMBLE),
    ]
    return _lines(lines)


def _figures(session: Session) -> Iterable[Text]:
    display, card = session.display, session.game.card
    throw = f"THROW {session.position.throws or '-'}/{THROWS_PER_TURN}"
    value = "--" if display.roll_value is None else display.roll_value
    bonuses = Text("BONUS")
    if card.upper_bonus:
        bonuses.append(" ").append(f"+{card.upper_bonus}", "bold reverse")
    if card.bonuses:
        times = f" x{card.bonuses}" if card.bonuses > 1 else ""
        bonuses.append(" ").append(f"+{YAHTZEE_BONUS}{times}", "bold reverse")
    left = [
        Text.from_markup(f"ROLL VALUE [b]{value:>3}[/]   {'GAME OVER' if display.over else throw}"),
        Text.from_markup(f"SUB-TOTAL  [b]{display.upper_subtotal:>3}[/]"),
        bonuses if card.upper_bonus or card.bonuses else Text(),
    ]
    for line, label, segments in zip(left, ("", "TOTAL", ""), _SEGMENTS, strict=True):
        digits = "".join(segments[int(digit) * 3 :][:3] for digit in str(display.total))
        yield _spread(line, Text(f"{label} {digits}"), _LCD_WIDTH)


def _box_row(boxes: Iterable[str], display: Display, lit: bool) -> tuple[Text, Text]:
    labels, arrows = Text(), Text()
    for box in boxes:
        chosen = box == display.arrow
        label = Text(_LABELS[box], "bold reverse" if chosen else "")
        mark = "▲" if box in display.scored or (chosen and lit) else ""
        indent = " " * ((_BOX_WIDTH - len(label)) // 2)
        labels.append(indent).append(label).append(" " * (_BOX_WIDTH - len(label) - len(indent)))
        arrows.append(mark.center(_BOX_WIDTH))
    return labels, arrows


def _dice(session: Session, frame: int) -> Iterable[Text]:
    display, dice = session.display, session.position.dice
    blur = Random(frame)
    columns = []
    for place, held in enumerate(display.held):
        face = dice[place] if dice else None
        top, side, bottom = _HELD_OUTLINE if held else _OUTLINE
        if display.rolling and not held:
            face = blur.choice(FACES)
            top, side, bottom = _TILTED_OUTLINE
        rows = [top, *(f"{side} {pips} {side}" for pips in _PIPS[face]), bottom]
        columns.append([*rows, ("HELD" if held else "").center(_DIE_WIDTH)])
    return (Text(" ".join(row), "bold") for row in zip(*columns, strict=True))


def on_lcd(x: int, y: int) -> str | int | None:
    """What is drawn here: a box's label or arrow, or a die, counted from 1."""
    row = (y - len(_SEGMENTS)) // 2
    if row < 0:
        return None
    if row < len(_BOX_ROWS):
        return dict(enumerate(_BOX_ROWS[row])).get(x // _BOX_WIDTH)
    return x // (_DIE_WIDTH + 1) + 1


def scorecard(session: Session) -> Text:
    """An open box shows, in brackets, what the dice would earn there."""
    display, card, offers = session.display, session.game.card, session.offers

    def row(name: str, points: object, style: str = "") -> Text:
        line = _spread(Text(name), Text(str(points)), _CARD_WIDTH)
        line.stylize(style)
        return line

    def box_row(box: str) -> Text:
        if box in card.scores:
            return row(NAMES[box], f"{card.scores[box]} ", "bold")
        offer = f"({offers[box]})" if box in offers else ""
        paying = "#1d5fa8" if offers.get(box) else "#7a7466"
        return row(NAMES[box], offer, "reverse" if box == display.arrow else paying)

    rule = Text("─" * _CARD_WIDTH, "#b5ad98")
    # A record is not given away before the count reaches it.
    record = "" if session.new_high_score and display.counting else session.high_score
    return _lines(
        [
            *map(box_row, UPPER_BOXES),
            row("Sub-Total", f"{card.upper_subtotal}/{UPPER_BONUS_AT} "),
            row("Upper bonus", f"{card.upper_bonus} "),
            rule,
            *map(box_row, _LOWER_BOXES),
            row("Yahtzee bonus", f"{card.bonuses * YAHTZEE_BONUS} "),
            rule,
            row("Total", f"{display.total} ", "bold"),
            row("High score", f"{record} "),
        ]
    )


def on_scorecard(y: int) -> str | None:
    """The box on this line."""
    return dict(enumerate((*UPPER_BOXES, None, None, None, *_LOWER_BOXES))).get(y)


def _spread(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(left, " " * (width - len(left) - len(right)), right)


def _lines(lines: Iterable[Text]) -> Text:
    return Text("\n", no_wrap=True).join(lines)
