"""The game line by line, for pipes and screen readers: plain ASCII, and nothing moves."""

import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from io import TextIOWrapper
from itertools import compress

from yahtzee_ref.terminal import words
from yahtzee_ref.terminal.coach import Coach, Coaching
from yahtzee_ref.terminal.session import Session
from yahtzee_ref.terminal.words import title

# What was typed -> the boxes that it is short for.
ShortForms = Callable[[str], Sequence[str]]

HELP = """\
roll (r): throw the dice that are not held.
hold 1 2 (h): hold just the first and second dice. Alone, it holds none.
keep 6 6 (k): hold just two sixes.
enter BOX (e): fill a box. Its start or a short form will do. Alone, it fills the selected box.
select BOX (s): pick a box without filling it. Alone, it steps to the next.
dice (d): repeat the dice and what they would earn.
card (c): read the scorecard.
hint: the best play, and what your holds or selected box would cost.
take (t): hold the dice or select the box that is best.
review: what your choices cost, once the game is over.
new: start a new game.
rules: the rules in short.
quit (q): stop. The game is saved at every move."""

_SHORT = {name[0]: name for name in ("roll", "hold", "keep", "enter", "select", "dice", "card")}
_SHORT |= {"t": "take", "q": "quit", "exit": "quit", "score": "enter", "?": "help"}
_OTHER_NAMES = {"ones": "aces", "3 of a kind": "three_of_a_kind", "4 of a kind": "four_of_a_kind"}


class _Refused(Exception):
    """The line changed nothing, for this reason."""


class PlainGame:
    def __init__(self, session: Session, coach: Coach, short_forms: ShortForms) -> None:
        self._session, self._rules = session, session.rules
        self._coaching = Coaching(session, coach)
        self._coach = coach
        self._short_forms = short_forms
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
            "take": self._take,
            "review": self._review,
            "new": self._new_game,
            "rules": lambda: print(session.rules.text),
            "help": lambda: print(HELP),
        }

    def run(self) -> None:
        """Plays until `quit` or the end of the input."""
        if isinstance(sys.stdin, TextIOWrapper):
            # A Windows pipe would be read in the system's code page, which hides a byte order mark.
            sys.stdin.reconfigure(encoding="utf-8", errors="replace")
        print(f"Yahtzee, {self._rules.name} rules. Type help for the commands.")
        if self._coach.absence:
            print(self._coach.absence)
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
        if not self._session.throw_left:
            raise _Refused("That was the last throw. Enter a box.")

    def _roll(self) -> None:
        self._need_game()
        self._need_throw()
        session, before = self._session, self._session.position
        refusal = session.roll_down()
        session.roll_up()
        session.settle()
        if session.position.entries != before.entries:
            self._say_entry()
        elif session.position != before:
            self._say_position()
        elif all(before.held):
            dice = words.NUMBERS[self._rules.dice_count]
            raise _Refused(f"All {dice} dice are held. Hold fewer, or enter a box.")
        else:
            raise _Refused(refusal or "The device ignores ROLL now.")

    def _hold(self, argument: str) -> None:
        last = self._rules.dice_count
        mistake = f"Hold takes places from 1 to {last}, as in hold 1 2. For faces, use keep."
        self._hold_just(set(_digits(argument, last, mistake)))

    def _keep(self, argument: str) -> None:
        dice = self._session.display.dice or ()
        places: set[int] = set()
        top = self._rules.face_count
        mistake = f"Keep takes faces from 1 to {top}, as in keep {top} {top}."
        for face in _digits(argument, top, mistake):
            free = {place for place, die in enumerate(dice, 1) if die == face} - places
            if not free:
                raise _Refused(f"The dice are {words.faces(dice)}: too few show {face}.")
            places.add(min(free))
        self._hold_just(places)

    def _hold_just(self, places: set[int]) -> None:
        self._need_throw()
        held = [place in places for place in range(1, self._rules.dice_count + 1)]
        self._say_holds(self._session.hold_just(held))

    def _say_holds(self, refusal: str | None) -> None:
        print(*filter(None, (refusal, self._holding() or "Holding nothing.")))

    def _select(self, argument: str) -> None:
        refusal = self._session.select(self._legal_box(argument) if argument else None)
        print(refusal or self._selected() or "No box takes these dice.")

    def _enter(self, argument: str) -> None:
        session, turn = self._session, self._session.position.turn
        if argument:
            refusal = session.select(box := self._legal_box(argument))
            if session.display.arrow != box:
                raise _Refused(refusal or f"The arrow does not stop under {title(box)}.")
        elif session.display.arrow is None:
            example = title(next(iter(session.offers), self._rules.boxes[0])).lower()
            raise _Refused(f"Name a box, as in enter {example}, or select one first.")
        refusal = session.enter()
        session.settle()
        if session.position.turn == turn:
            raise _Refused(refusal or "The device ignores ENTER now.")
        self._say_entry()

    def _say_entry(self) -> None:
        print(f"{words.last_entry(self._session)} Total {self._session.display.total}.")
        if self._session.display.over:
            if self._coach.review and self._coach.is_prepared():
                self._review()
            elif self._coach.review:
                print("Type review to see what your choices cost. The first can take a while.")
            self._say_card()
        self._say_position()

    def _review(self) -> None:
        if self._coach.review is None:
            raise _Refused(self._coach.absence or "There are no reviews in this game.")
        if not self._session.display.over:
            raise _Refused("The review comes when the game is over. Until then, type hint.")
        self._coaching.follow_game()
        self._wait("Working out the review. The first one can take a while.")
        print(*self._coaching.review_lines(), sep="\n")

    def _legal_box(self, typed: str) -> str:
        box, game = self._box_named(typed), self._session.game
        if box not in game.offers:
            reason = game.closed.get(box, f"{title(box)} is already filled.")
            raise _Refused(f"{reason} {self._choices()}")
        return box

    def _box_named(self, typed: str) -> str:
        boxes = self._rules.boxes
        names = {title(box).lower(): box for box in boxes}
        names = {name: box for name, box in _OTHER_NAMES.items() if box in boxes} | names
        start = typed.replace("_", " ").replace("-", " ")
        if start in names:
            return names[start]
        fits = list(dict.fromkeys(box for name, box in names.items() if name.startswith(start)))
        # A lone digit could as well mean an upper box as `3 of a kind`.
        if start.isdigit():
            fits = []
        elif len(fits) < 2:
            fits = list(self._short_forms(typed)) or fits
        if len(fits) > 1:
            raise _Refused(f"Which one: {' or '.join(map(title, fits))}?")
        if not fits:
            raise _Refused(f"There is no box {typed!a}. The boxes: {', '.join(map(title, boxes))}.")
        return fits[0]

    def _hint(self) -> None:
        self._await_hint()
        print(*self._coaching.hint_lines(), sep="\n")

    def _take(self) -> None:
        self._await_hint()
        print(self._coaching.hint_lines()[0])
        refusal = self._coaching.take_hint()
        if self._coaching.best_hold:
            self._say_holds(refusal)
        elif self._coaching.best:
            print(refusal or self._selected())

    def _await_hint(self) -> None:
        self._need_game()
        if reason := self._coaching.why_no_hint():
            raise _Refused(reason)
        self._coaching.ask_for_hint()
        self._wait("Working out the best play. The first hint can take a while.")

    def _wait(self, notice: str) -> None:
        sys.stdout.flush()
        if sys.stdin.isatty() and not self._coaching.wait(seconds=1):
            print(notice, flush=True)
        # In short waits, as Windows lets Ctrl-C into none.
        while not self._coaching.wait(seconds=0.2):
            pass

    def _new_game(self) -> None:
        if self._session.in_progress:
            print("Discard the game in progress? Type yes or no.")
            if _read_line() not in ("y", "yes"):
                raise _Refused("The game goes on.")
        self._session.new_game()
        self._say_position()

    def _say_position(self) -> None:
        session, display = self._session, self._session.display
        turn = words.turn(session)
        if display.over:
            print(f"{words.game_over(session)} Type new or quit.")
        elif display.dice is None:
            print(f"{turn}. Type roll.")
        else:
            game = session.game
            throw = f"throw {game.throws}" + (f" of {game.last_throw}" if game.last_throw else "")
            dice = f"{turn}, {throw}: {words.faces(display.dice)}."
            remarks = (game.remark, self._holding(), self._selected())
            print(dice, *filter(None, remarks))
            print(self._choices())

    def _holding(self) -> str:
        display = self._session.display
        kept = tuple(compress(display.dice or (), display.held))
        return f"Holding {words.faces(kept)}." if kept else ""

    def _selected(self) -> str:
        display = self._session.display
        return f"Selected {title(display.arrow)}: {display.roll_value}." if display.arrow else ""

    def _choices(self) -> str:
        offers = self._session.offers.items()
        paying = ", ".join(f"{title(box)} {points}" for box, points in offers if points)
        zero = ", ".join(title(box) for box, points in offers if not points)
        groups = (("Points", paying), ("Zero", zero))
        if not offers:
            return "No box yet. Type roll." if self._session.throw_left else f"Stuck: {words.STUCK}"
        return " ".join(f"{heading}: {boxes}." for heading, boxes in groups if boxes)

    def _say_card(self) -> None:
        game, goal = self._session.game, self._rules.upper_goal
        for box in self._rules.boxes:
            print(f"{title(box)}: {game.scores.get(box, 'open')}")
        if goal:
            print(f"Sub-Total: {game.upper_subtotal} of {goal}")
        for bonus in game.bonuses:
            print(f"{bonus.title}: {bonus.points}")
        print(f"Total: {game.total}")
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
    # Windows PowerShell writes files as UTF-16: here two unreadable bytes, then a NUL a letter.
    text = line.removeprefix("\ufeff").removeprefix("\ufffd\ufffd").replace("\0", "")
    return " ".join(text.lower().split()) if line else None


def _digits(text: str, highest: int, mistake: str) -> list[int]:
    digits = text.replace(",", "").replace(" ", "")
    if not set(digits) <= set(map(str, range(1, highest + 1))):
        raise _Refused(mistake)
    return [int(digit) for digit in digits]
