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

from yahtzee_ref.terminal import lcd, scorecard, words
from yahtzee_ref.terminal.coach import Coach, Coaching
from yahtzee_ref.terminal.roll_button import TICKS_PER_SECOND, RollButton
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.widgets import Button, Dialog, Panel

ROLL_KEYS = ("space", "r", "R")

MIN_WIDTH, FULL_WIDTH = 55, 80
MIN_HEIGHT, FULL_HEIGHT = 22, 24
AROUND_THE_CARD = 4  # lines: its frame and the message
TOO_SMALL = (
    f"The handheld needs {MIN_WIDTH}x{MIN_HEIGHT}. "
    "Enlarge the window, or press Q and play with --plain."
)


class Handheld(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-too-narrow"), (MIN_WIDTH, "-narrow"), (FULL_WIDTH, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-too-short"), (MIN_HEIGHT, "-short"), (FULL_HEIGHT, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        (",".join(ROLL_KEYS), "roll_key"),
        *((str(place), f"hold({place})") for place in range(1, 10)),
        ("s,S,tab,right,down", "select"),
        ("shift+tab,left,up", "select_previous"),
        ("enter,e,E", "enter"),
        ("n,N", "new_game"),
        ("h,H", "hint"),
        ("t,T", "take"),
        ("c,C", "card"),
        ("v,V", "review"),
        ("question_mark,f1", "rules"),
        ("q,Q", "app.quit"),
    ]

    def __init__(self, session: Session, coach: Coach) -> None:
        super().__init__()
        self.coaching = Coaching(session, coach)
        self._session = session
        self._roll = RollButton(session)
        self._ticks = 0
        # Kept, not looked up: a last tick can come while the screen is being taken down.
        self._table, self._device = Vertical(id="table"), Vertical(id="device")
        self._lcd, self._card = Panel(id="lcd"), Panel(id="card")
        self._message = Panel(id="message")
        self._roll_face = Button(
            "ROLL", "space", "roll_mouse(True)", release="roll_mouse(False)", id="roll"
        )
        self._card_lines: list[scorecard.Line] = []
        self._card_height = FULL_HEIGHT - AROUND_THE_CARD
        self._review_shown: object = None
        self._remark = "Welcome back: your game was saved." if session.in_progress else ""

    def compose(self) -> ComposeResult:
        yield Static(TOO_SMALL, id="too-small")
        with self._table:
            with Horizontal():
                with self._device:
                    self._device.border_title = "Y A H T Z E E"
                    with Horizontal(id="menu"):
                        yield Button("NEW GAME", "n", "new_game", id="new-game")
                        yield Button("HINT", "h", "hint", id="hint")
                        yield Button("TAKE", "t", "take", id="take")
                        yield Button("RULES", "?", "rules", id="rules")
                        yield Button("QUIT", "q", "app.quit", id="quit")
                    yield self._lcd
                    yield self._hold_buttons()
                    with Horizontal(id="moves"):
                        yield Button("SELECT", "← →", "select", id="select")
                        yield self._roll_face
                        yield Button("ENTER", "↵", "enter", id="enter")
                self._card.border_title = Text(f"{self._session.rules.name} rules")
                yield self._card
            yield self._message

    def _hold_buttons(self) -> Horizontal:
        """One under each die."""
        rules = self._session.rules
        width, places = lcd.die_width(rules), range(1, rules.dice_count + 1)
        label = "HOLD" if width >= len("|HOLD 1|") else ""
        buttons = [Button(label, str(n), f"hold({n})", id=f"hold{n}") for n in places]
        for button in buttons:
            button.styles.width = width
        row = Horizontal(*buttons, id="holds")
        row.styles.padding = (0, 0, 0, 1 + lcd.dice_indent(rules))
        return row

    def on_mount(self) -> None:
        self._draw()

    def on_resize(self, event: events.Resize) -> None:
        """A long card gets what height the window has."""
        wanted = len(scorecard.lines(self._session)) + AROUND_THE_CARD
        height = min(wanted, event.size.height)
        self._table.styles.height = height if height > FULL_HEIGHT else None
        self._card_height = max(height, FULL_HEIGHT) - AROUND_THE_CARD
        self._draw()

    def tick(self) -> None:
        before = self._session.display
        self._ticks += 1
        self._session.tick()
        self._roll.tick()
        # At rest only the flash, a release of ROLL or an answer's arrival changes the screen.
        if before.rolling or before.counting or self._ticks % lcd.TICKS_PER_FLASH == 0:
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
            target = lcd.drawn_at(self._session, touch.x, touch.y)
        elif touch.panel is self._card and touch.y < len(self._card_lines):
            target = self._card_lines[touch.y].box
        if isinstance(target, int):
            self.action_hold(target)
        elif target:
            self.action_select(target)

    def action_roll_key(self) -> None:
        self._roll.key()
        self._after_button(self._roll.refusal)

    def action_roll_mouse(self, down: bool) -> None:
        self._roll.mouse(down=down)
        self._after_button(self._roll.refusal)

    def action_hold(self, die: int) -> None:
        if die <= self._session.rules.dice_count:
            self._after_button(self._session.hold(die))

    def action_select(self, box: str | None = None) -> None:
        self._ticks = 0
        self._after_button(self._session.select(box))

    def action_select_previous(self) -> None:
        if boxes := list(self._session.offers):
            arrow = self._session.display.arrow
            self.action_select(boxes[(boxes.index(arrow) if arrow in boxes else 0) - 1])

    def action_enter(self) -> None:
        self._after_button(self._session.enter())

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
        if self._session.display.over:
            self.action_review()
        else:
            self.coaching.ask_for_hint()
            self._after_button(self.coaching.why_no_hint())

    def action_take(self) -> None:
        if self.coaching.best is None or self._session.display.dice is None:
            self.action_hint()
        else:
            self._ticks = 0
            self._after_button(self.coaching.take_hint())

    def action_card(self) -> None:
        self.app.push_screen(
            Dialog("The whole card", scorecard.draw(scorecard.lines(self._session)))
        )

    def action_review(self) -> None:
        if lines := self.coaching.review_lines():
            self._review_shown = self.coaching.review
            self.app.push_screen(Dialog("Review", "\n".join(lines)))

    def action_rules(self) -> None:
        rules = self._session.rules
        self.app.push_screen(Dialog(f"The {rules.name} rules", rules.text))

    def _after_button(self, remark: str | None = None) -> None:
        self._remark = remark or ""
        self._draw()

    def _draw(self) -> None:
        session, coaching = self._session, self.coaching
        coaching.follow_game()
        hinted = coaching.best_hold if session.display.dice else None
        self._lcd.show(lcd.draw(session, self._ticks, hinted))
        self._card_lines = scorecard.lines(session, self._card_height)
        self._card.show(scorecard.draw(self._card_lines))
        self._message.show(Text("\n".join(self._message_lines())))
        self._roll_face.set_class(self._roll.is_down, "-down")
        warning = None if session.saves.saving else "NOT SAVED"
        if self._device.border_subtitle != warning:
            self._device.border_subtitle = warning
        if notices := session.saves.take_notices():
            self.app.push_screen(Dialog("Saving", "\n\n".join(notices)))
        unseen = coaching.review and coaching.review.value and coaching.review != self._review_shown
        if unseen and self.is_active and not session.display.counting:
            self.action_review()

    def _message_lines(self) -> list[str]:
        session, display = self._session, self._session.display
        if display.rolling:
            return []
        if display.counting:
            return [words.last_entry(session), "Hold ROLL down to count faster."]
        if display.over:
            return self._closing_lines()
        news = session.game.remark if display.dice else words.last_entry(session)
        lines = self.coaching.hint_lines() or [self._remark or news]
        if self.coaching.best is not None:
            lines = [f"{lines[0]} T takes it.", self._remark or lines[1]]
        return [*lines, f"{words.turn(session)}: {self._next_step()}"][:2]

    def _closing_lines(self) -> list[str]:
        review, percentile = self.coaching.review, self.coaching.percentile
        over, new_game = words.game_over(self._session), "Press N for a new game."
        if review is None:
            return [over, new_game]
        if not review.ready.is_set():
            return [f"{over} {new_game}", "Working out the review. The first can take a while."]
        if review.failure:
            return [f"{over} {new_game}", *self.coaching.review_lines()]
        rank = self.coaching.percentile_line() or "Working out the percentile." * bool(percentile)
        return [f"{over} N: new game. V: review.", rank]

    def _next_step(self) -> str:
        session, display = self._session, self._session.display
        if display.dice is None:
            return "ROLL the dice."
        if display.arrow:
            return f"ENTER puts {display.roll_value} in {words.title(display.arrow)}."
        if not session.offers:
            return "no box yet. HOLD and ROLL again." if session.throw_left else words.STUCK
        if not session.throw_left:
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

    def __init__(self, session: Session, coach: Coach, *, clock: bool = True) -> None:
        # Under NO_COLOR Textual still paints in greys, unless it is told to use ANSI colours.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.handheld = Handheld(session, coach)
        self._clock = clock

    async def on_mount(self) -> None:
        await self.push_screen(self.handheld)
        if self._clock:
            self.set_interval(1 / TICKS_PER_SECOND, self.handheld.tick)
