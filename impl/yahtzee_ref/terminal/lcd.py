"""Draws the LCD as text. Colour only decorates: shapes carry the meaning."""

from collections.abc import Iterable, Sequence
from random import Random

from rich.text import Text

from yahtzee_ref.device import Display
from yahtzee_ref.terminal.interface import Bonus, Rules
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import NUMBERS

WIDTH = 49
TICKS_PER_FLASH = 8
_TICKS_PER_TUMBLE = 2

_BOX_WIDTH = 7
_BOXES_A_LINE = WIDTH // _BOX_WIDTH
_BOX_LINES = 4
_MOST_DIGITS = 4

_SHORT_WORDS = {"small": "sm", "large": "lg", "of": "", "a": ""}
_SHORT_WORDS |= {word: str(number) for number, word in enumerate(NUMBERS) if number}

# Three rows of each digit from 0 to 9, three columns wide.
_SEGMENTS = (
    "┏━┓  ╻╺━┓╺━┓╻ ╻┏━╸┏━╸╺━┓┏━┓┏━┓",
    "┃ ┃  ┃┏━┛╺━┫┗━┫┗━┓┣━┓  ┃┣━┫┗━┫",
    "┗━┛  ╹┗━╸╺━┛  ╹╺━┛┗━┛  ╹┗━┛╺━┛",
)
# By face, from none to nine.
_PIPS = (
    ("   ", "   ", "   "),
    ("   ", " ● ", "   "),
    ("●  ", "   ", "  ●"),
    ("●  ", " ● ", "  ●"),
    ("● ●", "   ", "● ●"),
    ("● ●", " ● ", "● ●"),
    ("● ●", "● ●", "● ●"),
    ("● ●", "●●●", "● ●"),
    ("●●●", "● ●", "●●●"),
    ("●●●", "●●●", "●●●"),
)
# The four corners, the top and bottom edge, and the side.
_OUTLINE, _HELD_OUTLINE, _TILTED_OUTLINE = "╭╮╰╯─│", "┏┓┗┛━┃", "╭╮╰╯╌╎"


def die_width(rules: Rules) -> int:
    return next(width for width in (9, 7, 5) if (width + 1) * rules.dice_count <= WIDTH + 1)


def dice_indent(rules: Rules) -> int:
    return (WIDTH + 1 - (die_width(rules) + 1) * rules.dice_count) // 2


def draw(session: Session, ticks: int, hinted: Sequence[bool] | None) -> Text:
    """`ticks` since the last button drives the tumble and the flash, so a new arrow starts lit."""
    lit = ticks // TICKS_PER_FLASH % 2 == 0
    lines = [
        *_figures(session),
        *(_box_line(boxes, session.display, lit, part) for boxes, part in _box_lines(session)),
        *_dice(session, ticks // _TICKS_PER_TUMBLE, hinted),
    ]
    return Text("\n", no_wrap=True).join(lines)


def drawn_at(session: Session, x: int, y: int) -> str | int | None:
    """What is drawn here: a box's label or arrow, or a die, counted from 1."""
    rules, line = session.rules, y - len(_SEGMENTS)
    if line < 0:
        return None
    if line < _BOX_LINES:
        boxes, _ = _box_lines(session)[line]
        return dict(enumerate(boxes)).get(x // _BOX_WIDTH)
    die = (x - dice_indent(rules)) // (die_width(rules) + 1) + 1
    return die if 1 <= die <= rules.dice_count else None


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of a line. The left one gives way."""
    room = max(width - len(right), 0)
    left.truncate(room if len(left) <= room - 1 else max(room - 1, 1), overflow="ellipsis")
    return Text.assemble(left, " " * (room - len(left)), right)


def _figures(session: Session) -> Iterable[Text]:
    display, game = session.display, session.game
    throw = f"THROW {game.throws or '-'}" + (f"/{game.last_throw}" if game.last_throw else "")
    value = "--" if display.roll_value is None else display.roll_value
    paid = [Text(_paid(bonus), "bold reverse") for bonus in game.bonuses if bonus.points]
    left = [
        Text.from_markup(f"ROLL VALUE [b]{value:>3}[/]   {'GAME OVER' if display.over else throw}"),
        Text.from_markup(f"SUB-TOTAL  [b]{display.upper_subtotal:>3}[/]"),
        Text(" ").join([Text("BONUS"), *paid]) if paid else Text(),
    ]
    total = str(display.total)
    if total.isdigit() and len(total) <= _MOST_DIGITS:
        digits = ["".join(row[int(digit) * 3 :][:3] for digit in total) for row in _SEGMENTS]
    else:
        digits = ["", total, ""]
    for line, label, shown in zip(left, ("", "TOTAL", ""), digits, strict=True):
        yield spread(line, Text(f"{label} {shown}"), WIDTH)


def _paid(bonus: Bonus) -> str:
    if bonus.times and bonus.times > 1:
        return f"{bonus.points // bonus.times:+} x{bonus.times}"
    return f"{bonus.points:+}"


def _box_lines(session: Session) -> list[tuple[Sequence[str], str]]:
    """The boxes on each line, and what it shows of them: `labels`, `arrows` or `both`.

    Arrows move up beside their labels when room is short, and after that the lines turn into
    pages that follow the flashing arrow.
    """
    rules = session.rules
    lines = [line for row in rules.rows for line in _in_groups(row, _BOXES_A_LINE)]
    if len(lines) > _BOX_LINES:
        lines = _in_groups(rules.boxes, _BOXES_A_LINE)
    if 2 * len(lines) <= _BOX_LINES:
        shown = [(line, part) for line in lines for part in ("labels", "arrows")]
    else:
        at = next((n for n, line in enumerate(lines) if session.display.arrow in line), 0)
        shown = [(line, "both") for line in lines[at - at % _BOX_LINES :][:_BOX_LINES]]
    return shown + [((), "labels")] * (_BOX_LINES - len(shown))


def _in_groups(boxes: Sequence[str], size: int) -> list[Sequence[str]]:
    return [boxes[first : first + size] for first in range(0, len(boxes), size)]


def _box_line(boxes: Iterable[str], display: Display, lit: bool, part: str) -> Text:
    line = Text()
    for box in boxes:
        chosen = box == display.arrow
        marked = box in display.scored or (chosen and lit)
        label = Text(_label(box), "bold reverse" if chosen else "")
        if part == "both":
            cell = Text.assemble("▸" if marked else " ", label[: _BOX_WIDTH - 1])
        else:
            cell = label if part == "labels" else Text("▲" if marked else "")
            cell = Text.assemble(" " * ((_BOX_WIDTH - len(cell)) // 2), cell)
        line.append(cell).append(" " * (_BOX_WIDTH - len(cell)))
    return line


def _label(box: str) -> str:
    """A box's name in the few letters that the LCD has for it."""
    room = _BOX_WIDTH - 1
    words = [short for word in box.split("_") if (short := _SHORT_WORDS.get(word, word))] or [box]
    if box == "full_house" or len(words) == 1:
        return words[-1][: _BOX_WIDTH if len(words[-1]) == _BOX_WIDTH else room].upper()
    first = words[0][: max(3, room - 1 - len(words[-1]))]
    return f"{first}-{words[-1]}"[:room].upper()


def _dice(session: Session, frame: int, hinted: Sequence[bool] | None) -> Iterable[Text]:
    rules, display, dice = session.rules, session.display, session.position.dice
    blur, inside = Random(frame), die_width(rules) - 2
    columns = []
    for place, held in enumerate(display.held):
        face, outline = dice[place] if dice else 0, _HELD_OUTLINE if held else _OUTLINE
        if display.rolling and not held:
            face, outline = blur.randint(1, rules.face_count), _TILTED_OUTLINE
        a, b, c, d, edge, side = list(outline)
        pips = [(" ".join(row) if inside > len(row) else row).center(inside) for row in _PIPS[face]]
        rows = [a + edge * inside + b, *(side + row + side for row in pips), c + edge * inside + d]
        word = "HELD" if held != (place + 1 in session.early_holds) else ""
        advice = hinted is not None and hinted[place] != held
        if advice:
            word = "FREE" if held else "KEEP"
        below = Text(word.center(inside + 2), "reverse" if advice else "")
        columns.append([*map(Text, rows), below])
    indent = " " * dice_indent(rules)
    for row in zip(*columns, strict=True):
        yield Text.assemble(indent, Text(" ").join(row), style="bold")
