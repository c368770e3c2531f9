"""The handheld on the full screen. It gives the device its clock, keys and mouse."""

import os
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Static

from yahtzee_ref.engine.boxes import BOXES
from yahtzee_ref.engine.dice import DICE_COUNT, THROWS_PER_TURN
from yahtzee_ref.terminal import drawing, words
from yahtzee_ref.terminal.hints import Advisor, Hints
from yahtzee_ref.terminal.roll_button import TICKS_PER_SECOND, RollButton
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.widgets import Button, Dialog, Panel

ROLL_KEYS = ("space", "r", "R")
PLACES = range(1, DICE_COUNT + 1)

MIN_WIDTH, FULL_WIDTH = 55, 80
MIN_HEIGHT, FULL_HEIGHT = 22, 24
TOO_SMALL = (
    f"The handheld needs {MIN_WIDTH}x{MIN_HEIGHT}. "
    "Enlarge the window, or press Q and play with --plain."
)


class Handheld(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-too-narrow"), (MIN_WIDTH, "-narrow"), (FULL_WIDTH, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-too-short"), (MIN_HEIGHT, "-short"), (FULL_HEIGHT, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        (",".join(ROLL_KEYS), "roll_key"),
        *((str(place), f"hold({place})") for place in PLACES),
        ("s,S,tab,right,down", "select"),
        ("shift+tab,left,up", "select_previous"),
        ("enter,e,E", "enter"),
        ("n,N", "new_game"),
        ("h,H", "hint"),
        ("question_mark,f1", "rules"),
        ("q,Q", "app.quit"),
    ]

    def __init__(self, session: Session, advisor: Advisor | None) -> None:
        super().__init__()
        self.hints = Hints(advisor)
        self._session = session
        self._roll = RollButton(session)
        self._ticks = 0
        # Kept, not looked up: a last tick can come while the screen is being taken down.
        self._device = Vertical(id="device")
        self._lcd, self._card = Panel(id="lcd"), Panel(id="card")
        self._message = Panel(id="message")
        self._roll_face = Button(
            "ROLL", "space", "roll_mouse(True)", release="roll_mouse(False)", id="roll"
        )
        self._remark = "Welcome back: your game was saved." if session.in_progress else ""

    def compose(self) -> ComposeResult:
        yield Static(TOO_SMALL, id="too-small")
        with Vertical(id="table"):
            with Horizontal():
                with self._device:
                    self._device.border_title = "Y A H T Z E E"
                    with Horizontal(id="menu"):
                        yield Button("NEW GAME", "n", "new_game", id="new-game")
                        yield Button("HINT", "h", "hint", id="hint")
                        yield Button("RULES", "?", "rules", id="rules")
                        yield Button("QUIT", "q", "app.quit", id="quit")
                    yield self._lcd
                    with Horizontal(id="holds"):
                        for n in PLACES:
                            yield Button("HOLD", str(n), f"hold({n})", id=f"hold{n}")
                    with Horizontal(id="moves"):
                        yield Button("SELECT", "← →", "select", id="select")
                        yield self._roll_face
                        yield Button("ENTER", "↵", "enter", id="enter")
                self._card.border_title = f"{self._session.position.rules} rules"
                yield self._card
            yield self._message

    def on_mount(self) -> None:
        self._draw()

    def tick(self) -> None:
        before = self._session.display
        self._ticks += 1
        self._session.tick()
        self._roll.tick()
        # At rest only the flash, a release of ROLL or a hint's arrival changes the screen.
        if before.rolling or before.counting or self._ticks % drawing.TICKS_PER_FLASH == 0:
            self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """No move is made blind, behind a dialog or in too small a window, but to let go."""
        hidden = self.has_class("-too-narrow") or self.has_class("-too-short")
        return (self.is_active and not hidden) or (action, *parameters) == ("roll_mouse", False)

    def on_key(self, event: events.Key) -> None:
        if event.key not in ROLL_KEYS:
            self._roll.other_key()

    def on_panel_touched(self, touch: Panel.Touched) -> None:
        target = None
        if touch.panel is self._lcd:
            target = drawing.on_lcd(touch.x, touch.y)
        elif touch.panel is self._card:
            target = drawing.on_scorecard(touch.y)
        if isinstance(target, int):
            self.action_hold(target)
        elif target:
            self.action_select(target)

    def action_roll_key(self) -> None:
        self._roll.key()
        self._after_button()

    def action_roll_mouse(self, down: bool) -> None:
        self._roll.mouse(down=down)
        self._after_button()

    def action_hold(self, die: int) -> None:
        self._session.hold(die)
        self._after_button()

    def action_select(self, box: str | None = None) -> None:
        self._session.select(box)
        self._ticks = 0
        self._after_button()

    def action_select_previous(self) -> None:
        if boxes := list(self._session.offers):
            arrow = self._session.display.arrow
            self.action_select(boxes[(boxes.index(arrow) if arrow else 0) - 1])

    def action_enter(self) -> None:
        self._session.enter()
        self._after_button()

    def action_new_game(self) -> None:
        def start(confirmed: bool | None) -> None:
            if confirmed:
                self._session.new_game()
                self._after_button()

        if self._session.in_progress:
            question = "Discard the game in progress and start a new one?"
            self.app.push_screen(Dialog("New game", question, question=True), start)
        else:
            start(True)

    def action_hint(self) -> None:
        if not self._session.display.over:
            self.hints.ask(self._session.position)
            self._after_button(self.hints.why_not(self._session.position))

    def action_rules(self) -> None:
        rules = self._session.position.rules
        self.app.push_screen(Dialog(f"The {rules} rules", words.rules_text(rules)))

    def _after_button(self, remark: str = "") -> None:
        self._remark = remark
        self._draw()

    def _draw(self) -> None:
        session = self._session
        self._lcd.show(drawing.lcd(session, self._ticks))
        self._card.show(drawing.scorecard(session))
        self._message.show(Text("\n".join(self._message_lines())))
        self._roll_face.set_class(self._roll.is_down, "-down")
        warning = None if session.saves.saving else "NOT SAVED"
        if self._device.border_subtitle != warning:
            self._device.border_subtitle = warning
        if notices := session.saves.take_notices():
            self.app.push_screen(Dialog("Saving", "\n\n".join(notices)))

    def _message_lines(self) -> list[str]:
        session, display = self._session, self._session.display
        if display.rolling:
            return []
        if display.counting:
            return [words.last_entry(session), "Hold ROLL down to count faster."]
        if display.over:
            return [words.game_over(session), "Press N for a new game."]
        news = words.about_the_dice(session) if display.dice else words.last_entry(session)
        turn = f"Turn {len(display.scored) + 1} of {len(BOXES)}"
        lines = self.hints.lines(session.position) or [self._remark or news]
        return [*lines, f"{turn}: {self._next_step()}"][:2]

    def _next_step(self) -> str:
        display = self._session.display
        if display.dice is None:
            return "ROLL the dice."
        if display.arrow:
            return f"ENTER puts {display.roll_value} in {words.NAMES[display.arrow]}."
        if self._session.position.throws == THROWS_PER_TURN:
            return "that was the last throw. SELECT a box."
        if all(display.held):
            return "free a die to ROLL, or SELECT a box."
        return "HOLD and ROLL again, or SELECT a box."


class HandheldApp(App[None]):
    """Without its `clock`, time passes only when `handheld.tick` is called."""

    TITLE = "Yahtzee"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, session: Session, advisor: Advisor | None, *, clock: bool = True) -> None:
        # Under NO_COLOR Textual still paints in greys, unless it is told to use ANSI colours.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.handheld = Handheld(session, advisor)
        self._clock = clock

    async def on_mount(self) -> None:
        await self.push_screen(self.handheld)
        if self._clock:
            self.set_interval(1 / TICKS_PER_SECOND, self.handheld.tick)
