"""Works out when ROLL is down, from a mouse that says so and a keyboard that does not."""

from yahtzee_ref.terminal.session import Session

TICKS_PER_SECOND = 20

# How long after a key event we still expect a repeat. A keyboard pauses before its first one,
# usually for 0.25 to 0.66 s. A count may end within that pause, and taking the repeat for a new
# push would then start the next turn, so there we allow for the slowest settings.
FIRST_REPEAT = round(0.75 * TICKS_PER_SECOND)
FIRST_REPEAT_IN_A_COUNT = round(1.1 * TICKS_PER_SECOND)
NEXT_REPEAT = round(0.3 * TICKS_PER_SECOND)


class RollButton:
    """A terminal sends no key release, so the key counts as down until its repeats stop.

    Waits are in ticks and not by the clock: a stalled program must not mistake that for a release.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mouse_is_down = False
        self._pushed = False
        self._key_ticks_left = 0
        self.refusal: str | None = None  # why the latest push threw nothing

    @property
    def is_down(self) -> bool:
        return self._mouse_is_down or self._key_ticks_left > 0

    def key(self) -> None:
        if self._key_ticks_left:
            self._key_ticks_left = NEXT_REPEAT
        else:
            self._let_go_of_mouse()
            counting = self._session.display.counting
            self._key_ticks_left = FIRST_REPEAT_IN_A_COUNT if counting else FIRST_REPEAT
        self._pass_on()

    def other_key(self) -> None:
        """Any other key ends a repeat, so the next ROLL is a new push."""
        self._key_ticks_left = 0
        self._pass_on()

    def mouse(self, *, down: bool) -> None:
        if down:
            self._let_go_of_mouse()
        self._mouse_is_down = down
        self._pass_on()

    def tick(self) -> None:
        if self._key_ticks_left:
            self._key_ticks_left -= 1
            self._pass_on()

    def _let_go_of_mouse(self) -> None:
        """Before a new push, since a release outside the window is never reported."""
        self._mouse_is_down = self._pushed = False
        self._session.roll_up()

    def _pass_on(self) -> None:
        if not self.is_down:
            self._session.roll_up()
        elif not self._pushed:
            self.refusal = self._session.roll_down()
        self._pushed = self.is_down
