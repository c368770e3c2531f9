"""Random play with loaded dice: whole games, and the button-mashing of a state machine."""

from collections.abc import Iterator, Sequence
from random import Random

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.cases import (
    ENTER,
    NEW_GAME,
    ON,
    SELECT,
    SETTLE,
    TICK,
    UP,
    Case,
    Dice,
    Player,
    is_legal,
)
from yahtzee_oracle.conformance.loading import FACES, Style
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import DIE, NOTHING_HELD, values

# More throws than any turn allows.
TOO_MANY_THROWS = 8


class Gambler:
    """A player with a style. Each public method is something that a person might do next."""

    def __init__(self, machine: Machine, level: Level, random: Random) -> None:
        self.player = Player(machine, level)
        self._machine, self._level, self._random = machine, level, random
        self._boxes = machine.spec.boxes
        self._style = Style(machine, random)

    def play_turn(self) -> None:
        """A legal turn, in as many throws as it likes. Those before the last are often rare."""
        player, random = self.player, self._random
        if self._level > Level.CARD and player.sees("throws"):
            self._choose(legal=True)
        elif chosen := next(self._style.legal_entries(player.position), None):
            dice, box = chosen
            if self._level == Level.CARD:
                player.turn(dice, self._boxes[box])
                return
            for _ in range(random.randrange(3)):
                self._throw_toward(self._style.any_entry()[0])
            self._throw_toward(dice)
            self._choose(legal=True, wanted=box)

    def try_refused_box(self) -> None:
        player = self.player
        if self._level == Level.GAME:
            if not player.sees("throws"):
                player.throw(self._style.any_entry()[0])
            self._choose(legal=False)
            return
        dice, box = self._style.any_entry()
        if not is_legal(self._machine, player.position, dice, box):
            player.turn(dice, self._boxes[box])

    def choose_before_throwing(self) -> None:
        if not self.player.sees("throws"):
            self.player.choose(self._random.choice(self._boxes))

    def throw_too_often(self) -> None:
        refused = len(self.player.case.refusals)
        for _ in range(TOO_MANY_THROWS):
            self._throw_toward(self._style.any_entry()[0])
            if len(self.player.case.refusals) > refused:
                break

    def try_refused_box_and_throw_on(self) -> None:
        """A refusal must neither cost a throw nor give one back."""
        for _ in range(self._random.randrange(4)):
            self.throw_once()
        self.try_refused_box()
        self.throw_too_often()

    def throw_once(self) -> None:
        self._throw_toward(self._style.any_entry()[0])

    def press_any_button(self) -> None:
        random, send = self._random, self.player.send
        faces = list(self._style.any_entry()[0])
        match random.choices(range(9), (3, 3, 3, 4, 4, 2, 0.3, 0.1, 1))[0]:
            case 0:
                send({"op": "press", "button": "roll", "faces": faces})
            case 1:
                send({"op": "down", "button": "roll", "faces": faces})
            case 2:
                send(UP)
            case 3:
                send({"op": "press", "button": f"hold{random.choice(values(DIE))}"})
            case other:
                send((SELECT, ENTER, ON, NEW_GAME, TICK)[other - 4])

    def wait(self) -> None:
        ticks = self._random.choice((0, 0, 0, 1, 2, 3, 7, 14))
        self.player.perform([TICK] * ticks or [SETTLE])

    def mash(self) -> None:
        for _ in range(self._random.randrange(1, 12)):
            self.press_any_button() if self._random.random() < 0.7 else self.wait()

    def mash_through_a_count(self) -> None:
        """Enters a box, and goes on pressing while its points are counted."""
        if self._press_enter():
            self.mash()

    def hurry_a_count(self) -> None:
        """Holds ROLL down for some of a count, or until it is long over."""
        player, random = self.player, self._random
        if self._press_enter():
            push = {"op": "down", "button": "roll", "faces": list(self._style.any_entry()[0])}
            for button, most in ((push, 4), (UP, 12)):
                player.perform([*[TICK] * random.randrange(most), button])
            self.wait()

    def lean_on_roll(self) -> None:
        """Pushes ROLL after any number of throws, and keeps it down through ENTER and the count."""
        for _ in range(self._random.randrange(5)):
            self.throw_once()
        push = {"op": "down", "button": "roll", "faces": list(self._style.any_entry()[0])}
        self.player.perform([push, SETTLE, SELECT, ENTER, TICK, TICK, UP, SETTLE])

    def hold_all_five(self) -> None:
        self.throw_once()
        self.player.throw(self._style.any_entry()[0], (True,) * DIE.high)

    def start_again(self) -> None:
        self.player.perform([UP, ON, NEW_GAME])

    def close(self) -> Case:
        """Lets go of ROLL, or fills the card."""
        if self._level == Level.DEVICE:
            return self.player.perform([SETTLE, UP]).case
        return self.player.finish().case

    def _press_enter(self) -> bool:
        """Plays a turn, and does not wait for its count."""
        player = self.player
        if chosen := next(self._style.legal_entries(player.position), None):
            player.throw(chosen[0])
            if player.point_at(self._boxes[chosen[1]]):
                player.send(ENTER)
                return True
        return False

    def _throw_toward(self, wanted: Dice) -> None:
        """Holds some dice that are right already. Their entries in `faces` are decoys."""
        player, random = self.player, self._random
        hold: Sequence[bool] = NOTHING_HELD
        if player.sees("throws"):
            pairs = zip(player.sees("dice"), wanted, strict=True)
            hold = [shown == face and random.random() < 0.8 for shown, face in pairs]
            hold = NOTHING_HELD if all(hold) else hold
        decoyed = zip(hold, wanted, strict=True)
        player.throw([random.choice(FACES) if held else face for held, face in decoyed], hold)

    def _choose(self, legal: bool, wanted: int | None = None) -> None:
        player, dice = self.player, self.player.sees("dice")
        boxes = [wanted] if wanted is not None else []
        boxes += self._random.sample(range(len(self._boxes)), len(self._boxes))
        for box in boxes:
            if is_legal(self._machine, player.position, dice, box) == legal:
                player.choose(self._boxes[box])
                break


# A game has at most one kind of mischief, so that a fault in one hides none in another.
MISCHIEF = {
    Level.CARD: [None, None, Gambler.try_refused_box],
    Level.GAME: [
        *(None, None, Gambler.try_refused_box),
        *(Gambler.choose_before_throwing, Gambler.throw_too_often),
        Gambler.try_refused_box_and_throw_on,
    ],
    Level.DEVICE: [
        *(None, Gambler.mash, Gambler.mash_through_a_count, Gambler.hurry_a_count),
        *(Gambler.throw_too_often, Gambler.hold_all_five, Gambler.lean_on_roll),
    ],
}


def loaded_games(machine: Machine, level: Level, seed: int, count: int) -> Iterator[Case]:
    random = Random(f"{seed} {level}")
    for _ in range(count):
        gambler = Gambler(machine, level, random)
        mischief, rate = random.choice(MISCHIEF[level]), random.choice((0.1, 0.4, 0.9))
        gambler.player.begin()
        for _ in machine.spec.boxes:
            if mischief and random.random() < rate:
                mischief(gambler)
            gambler.play_turn()
        if mischief:
            mischief(gambler)
        yield gambler.close()


def short_mashes(machine: Machine, seed: int, count: int) -> Iterator[Case]:
    """Buttons at random: while off, before the first game, and around a NEW GAME."""
    random = Random(f"{seed} mash")
    for _ in range(count):
        gambler = Gambler(machine, Level.DEVICE, random)
        gambler.player.perform([ON, NEW_GAME][: random.choice((0, 1, 2, 2, 2))])
        random.choice((gambler.mash, gambler.throw_once, gambler.hurry_a_count))()
        gambler.mash()
        if random.random() < 0.5:
            gambler.start_again()
            gambler.wait()
            random.choice((gambler.throw_too_often, gambler.play_turn))()
        gambler.mash()
        yield gambler.close()
