"""The parts of the screen: panels, buttons and dialogs."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import Static


class Panel(Static):
    """Text of a fixed size, which may be offered at every tick and is repainted on a change."""

    class Touched(Message):
        def __init__(self, panel: "Panel", x: int, y: int) -> None:
            super().__init__()
            self.panel, self.x, self.y = panel, x, y

    def show(self, text: Text) -> None:
        if text != self.content:
            self.update(text, layout=False)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if spot := event.get_content_offset(self):
            self.post_message(self.Touched(self, spot.x, spot.y))


class Button(Static):
    """Like a rubber key, it acts as it goes down. Its label names the key that does the same."""

    def __init__(self, label: str, key: str, action: str, *, id: str, release: str = "") -> None:
        gap = " " if label else ""
        super().__init__(Text.assemble((label, "bold"), gap, (key, "italic")), id=id)
        self._action = action
        self._release = release

    async def on_mouse_down(self) -> None:
        if self._release:
            self.capture_mouse()  # to hear of the release wherever the pointer has gone
        await self.app.run_action(self._action, self.screen)

    async def on_mouse_up(self) -> None:
        self.release_mouse()

    async def on_mouse_release(self) -> None:
        await self.app.run_action(self._release, self.screen)


class Dialog(ModalScreen[bool]):
    """Something to read. As a question, only Y answers yes: a repeating key cannot."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("y,Y", "answer(True)"),
        ("escape,enter,n,N,q,Q,c,C,v,V,question_mark", "answer(False)"),
    ]

    def __init__(self, title: str, text: str | Text, *, question: bool = False) -> None:
        super().__init__()
        self._title, self._text, self._question = title, text, question

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="dialog") as frame:
            frame.border_title = Text(self._title)
            yield Static(self._text, markup=False)
            with Horizontal():
                if self._question:
                    yield Button("DISCARD", "y", "answer(True)", id="yes")
                    yield Button("KEEP PLAYING", "n", "answer(False)", id="no")
                else:
                    yield Button("CLOSE", "esc", "answer(False)", id="close")

    def action_answer(self, yes: bool) -> None:
        # A second answer, already on its way, would close the screen behind this one.
        if self.is_active:
            self.dismiss(yes)
