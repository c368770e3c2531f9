"""The game line by line, for pipes and screen readers: plain ASCII, and nothing moves."""

import sys
from collections.abc import Callable
from difflib import get_close_matches
from io import TextIOWrapper
from itertools import compress

from yahtzee_ref.engine.boxes import BOXES
from yahtzee_ref.engine.dice import DICE_COUNT, FACES, THROWS_PER_TURN
from yahtzee_ref.engine.kernel import UPPER_BONUS_AT, YAHTZEE_BONUS
from yahtzee_ref.terminal import words
from yahtzee_ref.terminal.hints import Advisor, Hints
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import NAMES

HELP = """\
roll (r): throw the dice that are not held.
hold 1 4 (h): hold just the first and fourth dice. Alone, it holds none.
keep 6 6 (k): hold just two sixes.
enter BOX (e): fill a box. The start of its name will do. Alone, it fills the selected box.
select BOX (s): pick a box without filling it. Alone, it steps to the next.
dice (d): repeat the dice and what they would earn.
card (c): read the scorecard.
hint: the best play, and what your holds or selected box would cost.
new: start a new game.
rules: the rules in short.
quit (q): stop. The game is saved at every move."""

_SHORT = {name[0]: name for name in ("roll", "hold", "keep", "enter", "select", "dice", "card")}
_SHORT |= {"q": "quit", "exit": "quit", "score": "enter", "?": "help"}
_SPELLINGS = {name.lower(): box for box, name in NAMES.items()}
_SPELLINGS |= {"ones": "aces", "3 of a kind": "three_of_a_kind", "4 of a kind": "four_of_a_kind"}


class _Refused(Exception):
    """The line changed nothing, for this reason."""


class PlainGame:
    def __init__(self, session: Session, advisor: Advisor | None) -> None:
        self._session = session
        self._hints = Hints(advisor)
        self._with_argument: dict[str, Callable[[str], None]] = {
            "hold": self._hold,
            "keep": self._keep,
            "enter": self._enter,
            "select": self._select,
        }
        self._alone: dict[str, Callable[[], None]] = {
            "roll": self._roll,
            "dice": self._say_position,
            "card": self._say_card,
            "hint": self._hint,
            "new": self._new_game,
            "rules": lambda: print(words.rules_text(session.position.rules)),
            "help": lambda: print(HELP),
        }

    def run(self) -> None:
        """Plays until `quit` or the end of the input."""
        if isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        print(f"Yahtzee, {self._session.position.rules} rules. Type help for the commands.")
        self._say_notices()
        if self._session.in_progress:
            print(f"Resuming your saved game. Total {self._session.game.total}.")
        self._say_position()
        while (line := _read_line()) is not None:
            word, _, argument = line.partition(" ")
            command = _SHORT.get(word, word)
            if command == "quit":
                return
            try:
                self._obey(command, argument)
            except _Refused as refusal:
                print(refusal)
            self._say_notices()

    def _obey(self, command: str, argument: str) -> None:
        if command in self._with_argument:
            self._need_dice()
            self._with_argument[command](argument)
        elif command in self._alone:
            if argument and (command, argument) != ("new", "game"):
                raise _Refused(f"Type {command} alone, or help for the commands.")
            self._alone[command]()
        elif command:
            near = get_close_matches(command, [*self._with_argument, *self._alone, "quit"], n=1)
            fix = f"Did you mean {near[0]}?" if near else "Type help for the commands."
            raise _Refused(f"There is no command {command!a}. {fix}")

    def _need_game(self) -> None:
        if self._session.display.over:
            raise _Refused("The game is over. Type new for another.")

    def _need_dice(self) -> None:
        self._need_game()
        if self._session.display.dice is None:
            raise _Refused("Roll first.")

    def _need_throw(self) -> None:
        if self._session.position.throws == THROWS_PER_TURN:
            raise _Refused("That was the last throw. Enter a box.")

    def _roll(self) -> None:
        self._need_game()
        self._need_throw()
        if all(self._session.display.held):
            raise _Refused("All five dice are held. Hold fewer, or enter a box.")
        self._session.roll_down()
        self._session.roll_up()
        self._session.settle()
        self._say_position()

    def _hold(self, argument: str) -> None:
        mistake = "Hold takes places from 1 to 5, as in hold 1 4. For faces, use keep."
        self._hold_just(set(_digits(argument, range(1, DICE_COUNT + 1), mistake)))

    def _keep(self, argument: str) -> None:
        dice = self._session.display.dice or ()
        places: set[int] = set()
        for face in _digits(argument, FACES, "Keep takes faces from 1 to 6, as in keep 6 6."):
            free = {place for place, die in enumerate(dice, 1) if die == face} - places
            if not free:
                raise _Refused(f"The dice are {words.faces(dice)}: too few show {face}.")
            places.add(min(free))
        self._hold_just(places)

    def _hold_just(self, places: set[int]) -> None:
        self._need_throw()
        for place, held in enumerate(self._session.display.held, 1):
            if held != (place in places):
                self._session.hold(place)
        print(self._holding() or "Holding nothing.")

    def _select(self, argument: str) -> None:
        self._session.select(self._legal_box(argument) if argument else None)
        print(self._selected())

    def _enter(self, argument: str) -> None:
        if argument:
            self._session.select(self._legal_box(argument))
        elif self._session.display.arrow is None:
            raise _Refused("Name a box, as in enter chance, or select one first.")
        self._session.enter()
        self._session.settle()
        print(f"{words.last_entry(self._session)} Total {self._session.display.total}.")
        if self._session.display.over:
            self._say_card()
        self._say_position()

    def _legal_box(self, typed: str) -> str:
        offers = self._session.offers
        box = _box_named(typed)
        if box in self._session.display.scored:
            raise _Refused(f"{NAMES[box]} is already filled. {self._choices()}")
        if box not in offers:
            raise _Refused(
                f"The joker rule keeps these dice out of {NAMES[box]}. {self._choices()}"
            )
        return box

    def _hint(self) -> None:
        self._need_game()
        position = self._session.position
        if reason := self._hints.why_not(position):
            raise _Refused(reason)
        self._hints.ask(position)
        if sys.stdin.isatty() and not self._hints.wait(seconds=1):
            print(*self._hints.lines(position), sep="\n", flush=True)
        self._hints.wait()
        print(*self._hints.lines(position), sep="\n")

    def _new_game(self) -> None:
        if self._session.in_progress:
            print("Discard the game in progress? Type yes or no.")
            if _read_line() not in ("y", "yes"):
                raise _Refused("The game goes on.")
        self._session.new_game()
        self._say_position()

    def _say_position(self) -> None:
        session, display = self._session, self._session.display
        turn = f"Turn {len(display.scored) + 1} of {len(BOXES)}"
        if display.over:
            print(f"{words.game_over(session)} Type new or quit.")
        elif display.dice is None:
            print(f"{turn}. Type roll.")
        else:
            throw = f"throw {session.position.throws} of {THROWS_PER_TURN}"
            dice = f"{turn}, {throw}: {words.faces(display.dice)}."
            remarks = (words.about_the_dice(session), self._holding(), self._selected())
            print(dice, *filter(None, remarks))
            print(self._choices())

    def _holding(self) -> str:
        display = self._session.display
        kept = tuple(compress(display.dice or (), display.held))
        return f"Holding {words.faces(kept)}." if kept else ""

    def _selected(self) -> str:
        display = self._session.display
        return f"Selected {NAMES[display.arrow]}: {display.roll_value}." if display.arrow else ""

    def _choices(self) -> str:
        offers = self._session.offers.items()
        paying = ", ".join(f"{NAMES[box]} {points}" for box, points in offers if points)
        zero = ", ".join(NAMES[box] for box, points in offers if not points)
        groups = (("Points", paying), ("Zero", zero))
        return " ".join(f"{title}: {boxes}." for title, boxes in groups if boxes)

    def _say_card(self) -> None:
        card = self._session.game.card
        for box in BOXES:
            print(f"{NAMES[box]}: {card.scores.get(box, 'open')}")
        print(f"Sub-Total: {card.upper_subtotal} of {UPPER_BONUS_AT}")
        print(f"Upper bonus: {card.upper_bonus}")
        print(f"Yahtzee bonus: {card.bonuses * YAHTZEE_BONUS}")
        print(f"Total: {card.total}")
        print(f"High score: {self._session.high_score}")

    def _say_notices(self) -> None:
        for notice in self._session.saves.take_notices():
            sys.stdout.flush()
            print(notice, file=sys.stderr)


def _read_line() -> str | None:
    """The next line in lower case and single spaces, or None at the end of the input."""
    if sys.stdin is None:
        return None
    typing = sys.stdin.isatty()
    # Flushed, for a program that waits for our answer before it sends its next line.
    print("> " if typing else "", end="", flush=True)
    line = sys.stdin.readline()
    if typing and not line:
        print()
    return " ".join(line.removeprefix("\ufeff").lower().split()) if line else None


def _digits(text: str, allowed: range, mistake: str) -> list[int]:
    digits = text.replace(",", "").replace(" ", "")
    if not set(digits) <= set(map(str, allowed)):
        raise _Refused(mistake)
    return [int(digit) for digit in digits]


def _box_named(typed: str) -> str:
    start = typed.replace("_", " ").replace("-", " ")
    fits = list(dict.fromkeys(box for name, box in _SPELLINGS.items() if name.startswith(start)))
    # A lone digit could as well mean an upper box as `3 of a kind`.
    if len(fits) == 1 and not start.isdigit():
        return fits[0]
    if len(fits) > 1:
        raise _Refused(f"Which one: {' or '.join(NAMES[box] for box in fits)}?")
    raise _Refused(f"There is no box {typed!a}. The boxes: {', '.join(NAMES.values())}.")
