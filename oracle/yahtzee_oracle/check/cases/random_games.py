"""Random games with loaded dice, in which the player also tries what the rules forbid."""

from collections.abc import Callable, Iterator
from random import Random

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import (
    MOST_THROWS,
    Case,
    CaseBuilder,
    is_legal,
    throws_of_first_turn,
)
from yahtzee_oracle.check.cases.loaded_dice import LoadedDice
from yahtzee_oracle.game.steps import (
    ENTER,
    NEW_GAME,
    ON,
    SELECT,
    SETTLE,
    TICK,
    UP,
    Dice,
    Down,
    Press,
    hold_button,
)
from yahtzee_oracle.language.tree import Level


class RandomPlayer:
    """Plays on from where a builder stands. Each public method is something a person might do."""

    def __init__(self, builder: CaseBuilder, random: Random) -> None:
        self.builder, self._random = builder, random
        self._machine, self._level = builder.machine, builder.level
        self._spec = builder.machine.spec
        self._loaded = LoadedDice(builder.machine, random)

    def play_turn(self, throws: int | None = None) -> None:
        """A legal turn, by default in any number of throws. It ends one that is under way."""
        builder = self.builder
        if self._level > Level.CARD and builder.sees("throws"):
            self._choose(allowed=True)
        elif entry := next(self._loaded.legal_entries(builder.position), None):
            if self._level == Level.CARD:
                builder.turn(entry)
                return
            throws = throws or self._random.randint(1, throws_of_first_turn(self._machine))
            for _ in range(throws - 1):
                self.throw_once()
            self._throw_toward(entry.dice)
            self._choose(allowed=True, wanted=entry.box)

    def throw_once(self) -> None:
        self._throw_toward(self._any_dice())

    def try_refused_box(self) -> None:
        builder = self.builder
        if self._level == Level.GAME:
            if not builder.sees("throws"):
                self.throw_once()
            self._choose(allowed=False)
        elif not is_legal(self._machine, builder.position, entry := self._loaded.any_entry()):
            builder.turn(entry)

    def choose_before_throwing(self) -> None:
        if not self.builder.sees("throws"):
            self.builder.choose(self._random.choice(self._spec.boxes))

    def throw_too_often(self) -> None:
        """Throws until the rules refuse."""
        for _ in range(MOST_THROWS):
            before = self.builder.sees("throws")
            self.throw_once()
            if self.builder.sees("throws") == before:
                break

    def try_refused_box_and_throw_on(self) -> None:
        """A refusal must neither cost a throw nor give one back."""
        self._throw_a_few_times()
        self.try_refused_box()
        self.throw_too_often()

    def press_buttons(self) -> None:
        """Any buttons, with short waits between some of them."""
        for _ in range(self._random.randrange(1, 12)):
            self._press_any_button() if self._random.random() < 0.7 else self.wait()

    def wait(self) -> None:
        ticks = self._random.choice((0, 0, 0, 1, 2, 3, 7, 14))
        self.builder.play([TICK] * ticks or [SETTLE])

    def press_buttons_during_count(self) -> None:
        if self._start_count():
            self.press_buttons()

    def hurry_count(self) -> None:
        """Holds ROLL down for some of a count, or until it is long over."""
        if self._start_count():
            for button, most_ticks in ((Down("roll", self._any_dice()), 4), (UP, 12)):
                self.builder.play([*[TICK] * self._random.randrange(most_ticks), button])
            self.wait()

    def keep_roll_down(self) -> None:
        """Pushes ROLL after any number of throws, and keeps it down through ENTER and the count."""
        self._throw_a_few_times()
        push = Down("roll", self._any_dice())
        self.builder.play([push, SETTLE, SELECT, ENTER, TICK, TICK, UP, SETTLE])

    def hold_every_die(self) -> None:
        self.throw_once()
        self.builder.throw(self._any_dice(), (True,) * self._spec.dice.count)

    def start_again(self) -> None:
        self.builder.play([UP, ON, NEW_GAME])

    def _any_dice(self) -> Dice:
        return self._loaded.any_entry().dice

    def _throw_a_few_times(self) -> None:
        for _ in range(self._random.randint(0, throws_of_first_turn(self._machine) + 1)):
            self.throw_once()

    def _press_any_button(self) -> None:
        faces, die = self._any_dice(), self._random.randint(1, self._spec.dice.count)
        steps = [
            *[hold_button(die), SELECT] * 4,
            *[Press("roll", faces), Down("roll", faces), UP] * 3,
        ]
        steps += [ENTER, ENTER, TICK]
        # NEW GAME is rare, as it throws away the game so far.
        is_rare = self._random.random() < 0.02
        self.builder.send(self._random.choice([ON, ON, NEW_GAME] if is_rare else steps))

    def _start_count(self) -> bool:
        """Plays a turn on the device, and does not wait until its points have been counted."""
        builder = self.builder
        if entry := next(self._loaded.legal_entries(builder.position), None):
            builder.throw(entry.dice)
            if builder.select(entry.box):
                builder.send(ENTER)
                return True
        return False

    def _throw_toward(self, wanted: Dice) -> None:
        """Holds some of the dice that are right already, and sends other faces for them."""
        builder, random, dice = self.builder, self._random, self._spec.dice
        hold = dice.nothing_held
        if builder.sees("throws"):
            pairs = zip(builder.sees("dice"), wanted, strict=True)
            hold = tuple([shown == face and random.random() < 0.8 for shown, face in pairs])
            hold = dice.nothing_held if all(hold) else hold
        faces = zip(hold, wanted, strict=True)
        builder.throw(tuple([random.choice(dice.faces) if h else face for h, face in faces]), hold)

    def _choose(self, allowed: bool, wanted: str | None = None) -> None:
        """Chooses a box that the rules allow, or one that they refuse, if there is any."""
        builder, boxes = self.builder, self._spec.boxes
        if wanted and builder.may_choose(wanted) == allowed:
            builder.choose(wanted)
            return
        for box in self._random.sample(boxes, len(boxes)):
            if builder.may_choose(box) == allowed:
                builder.choose(box)
                break


Detour = Callable[[RandomPlayer], None]

# What a player may do besides playing a turn.
DETOURS: dict[Level, list[Detour]] = {
    Level.CARD: [RandomPlayer.try_refused_box],
    Level.GAME: [
        RandomPlayer.try_refused_box,
        RandomPlayer.choose_before_throwing,
        RandomPlayer.throw_too_often,
        RandomPlayer.try_refused_box_and_throw_on,
    ],
    Level.DEVICE: [
        RandomPlayer.press_buttons,
        RandomPlayer.press_buttons_during_count,
        RandomPlayer.hurry_count,
        RandomPlayer.throw_too_often,
        RandomPlayer.hold_every_die,
        RandomPlayer.keep_roll_down,
    ],
}
# Games without any detour, for each game with one kind of them.
STRAIGHT_GAMES = {Level.CARD: 2, Level.GAME: 2, Level.DEVICE: 1}


def whole_games(machine: Machine, level: Level, seed: int, count: int) -> Iterator[Case]:
    """Each game has at most one kind of detour, so that a fault in one hides none in another."""
    random = Random(f"{seed} {level}")
    kinds: list[Detour | None] = [*[None] * STRAIGHT_GAMES[level], *DETOURS[level]]
    for number in range(count):
        player = RandomPlayer(CaseBuilder(machine, level).begin(), random)
        detour, rate = kinds[number % len(kinds)], random.choice((0.1, 0.4, 0.9))
        for _ in machine.spec.boxes:
            if player.builder.sees("over"):
                break
            if detour and random.random() < rate:
                detour(player)
            player.play_turn()
        if detour:
            detour(player)
        yield player.builder.close()


def abandoned_games(machine: Machine, level: Level, seed: int, count: int) -> Iterator[Case]:
    """They mix all the detours and stop anywhere, so the next game must clear a turn under way."""
    random = Random(f"{seed} {level} abandoned")
    choices: list[Detour] = [*DETOURS[level], *[RandomPlayer.play_turn] * len(DETOURS[level]) * 2]
    if level > Level.CARD:
        choices += [RandomPlayer.throw_once] * 2
    for _ in range(count):
        player = RandomPlayer(CaseBuilder(machine, level).begin(), random)
        for act in random.choices(choices, k=random.randint(1, 2 * len(machine.spec.boxes))):
            act(player)
        if level > Level.CARD and random.random() < 0.5:
            player.throw_once()
        yield player.builder.play([UP] * player.builder.roll_is_down).case


def button_bursts(machine: Machine, level: Level, seed: int, count: int) -> Iterator[Case]:
    """Buttons at random: while the device is off, before the first game, and around NEW GAME."""
    random = Random(f"{seed} buttons")
    for _ in range(count):
        player = RandomPlayer(CaseBuilder(machine, level), random)
        player.builder.play([ON, NEW_GAME][: random.choice((0, 1, 2, 2, 2))])
        random.choice((player.press_buttons, player.throw_once, player.hurry_count))()
        player.press_buttons()
        if random.random() < 0.5:
            player.start_again()
            player.wait()
            player.throw_too_often() if random.random() < 0.5 else player.play_turn()
        player.press_buttons()
        yield player.builder.close()
