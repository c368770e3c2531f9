"""Writes docs/screenshot.svg from the real screen: `python -m tests.docs.screenshot`."""

import asyncio
import os
import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from yahtzee_ref.terminal.app import HandheldApp
from yahtzee_ref.terminal.coach import Coach
from yahtzee_ref.terminal.engine_rules import engine_rules
from yahtzee_ref.terminal.position import Position
from yahtzee_ref.terminal.saves import Saves
from yahtzee_ref.terminal.session import Session

TARGET = Path(__file__).parents[2] / "docs" / "screenshot.svg"

MID_GAME = Position(
    "handheld",
    seed=1,
    entries=(
        ((2, 3, 4, 5, 6), "large_straight"),
        ((5, 5, 5, 5, 2), "fives"),
        ((4, 4, 4, 4, 4), "yahtzee"),
        ((1, 1, 3, 4, 6), "aces"),
        ((6, 6, 6, 6, 6), "sixes"),
        ((3, 6, 6, 6, 5), "three_of_a_kind"),
    ),
    dice=(4, 3, 4, 3, 4),
    throws=2,
    held=(True, False, True, False, True),
)


BLOCKS = re.compile(
    r'<text (class="\S+" x="\S+") y="(\S+)" textLength="(\S+)"[^>]*>([▄█▀])+</text>'
)


def _as_rectangle(text):
    """Block characters leave seams in a font whose lines are shorter than Rich's."""
    place, baseline, width, block = text.groups()
    top = float(baseline) - (6.3 if block == "▄" else 18.5)
    height = 24.65 if block == "█" else 12.45
    size = f'width="{width}" height="{height}"'
    return f'<rect {place} y="{top:.1f}" {size} shape-rendering="crispEdges"/>'


async def _photograph(session):
    app = HandheldApp(session, Coach(), clock=False)
    async with app.run_test(size=(80, 24)) as pilot:
        app.handheld.action_select("full_house")
        await pilot.pause()
        return app.export_screenshot(title="yahtzee-spec play", simplify=True)


def screenshot():
    rules = engine_rules(MID_GAME.rules)
    with TemporaryDirectory() as folder, patch.dict(os.environ):
        os.environ.pop("NO_COLOR", None)
        with closing(Saves(Path(folder), rules, None)) as saves:
            saves.open_game()
            saves.save_game(MID_GAME)
            saves.offer_high_score(312)
        with closing(Saves(Path(folder), rules, None)) as saves:
            svg = asyncio.run(_photograph(Session(saves)))
    # Rich links a web font and its own site, and names the styles after a hash.
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")
    svg = re.sub(r"terminal-\d+", "terminal", svg)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ').replace("&#160;", " ")
    svg = svg.replace("font-size: 20px;", "font-size: 20.26px; white-space: pre;")
    svg = BLOCKS.sub(_as_rectangle, svg)
    return "".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip())


if __name__ == "__main__":
    TARGET.write_text(screenshot(), encoding="utf-8")
