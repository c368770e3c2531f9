"""All the cases of a check, in parts. They depend on the rule set, the levels and the seed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import product, tee
from random import Random

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cache import cached_json
from yahtzee_oracle.conformance.aiming import Aimed, aimed_games
from yahtzee_oracle.conformance.cases import UP, Case, Dice, Player, case_of, is_legal
from yahtzee_oracle.conformance.loading import FACES
from yahtzee_oracle.conformance.sampling import loaded_games, short_mashes
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.language.types import DIE, ROLLS
from yahtzee_oracle.protocol.messages import Request

ORDERED_ROLLS = sorted(
    product(FACES, repeat=DIE.high), key=lambda dice: dice != tuple(sorted(dice))
)
HOLDS = [hold for hold in product((False, True), repeat=DIE.high) if not all(hold)]
LOADED_GAMES = {Level.CARD: 800, Level.GAME: 400, Level.DEVICE: 80}
SHORT_MASHES = 200

EXHAUSTIVE, AIMED, SAMPLED = "exhaustive", "aimed", "sampled"


class Part:
    """Cases of one level and kind. They are made as they are first read, and then kept."""

    def __init__(
        self, level: Level, method: str, what: str, make: Callable[[], Iterable[Case]]
    ) -> None:
        self.level, self.method, self.what = level, method, what
        self._cases: Iterator[Case] = (case for _ in [None] for case in make())

    def __iter__(self) -> Iterator[Case]:
        self._cases, cases = tee(self._cases)
        return cases


class Suite:
    """With `every_order`, the lowest level checked is swept with each order of the dice.

    Other levels are swept with one order, and so is the device, as it takes too many presses.
    """

    def __init__(self, machine: Machine, seed: int = 0, every_order: bool = True) -> None:
        self.machine, self.seed, self._every_order = machine, seed, every_order
        self.levels = (Level.SCORE, *machine.spec.levels)
        self._parts: dict[tuple[Level, bool], list[Part]] = {}

    @cached_property
    def aimed(self) -> Aimed:
        return aimed_games(self.machine)

    def parts(self, levels: Sequence[Level]) -> list[Part]:
        swept = min(levels) if self._every_order else None
        keys = [(level, level == swept != Level.DEVICE) for level in levels]
        for key in keys:
            if key not in self._parts:
                self._parts[key] = list(self._parts_at(*key))
        return [part for key in keys for part in self._parts[key]]

    def _parts_at(self, level: Level, every_order: bool) -> Iterator[Part]:
        machine, seed, random = self.machine, self.seed, Random(self.seed)
        rolls = ORDERED_ROLLS if every_order else [tuple(random.sample(r, len(r))) for r in ROLLS]
        swept = f"all {len(rolls):,} {'ordered' if every_order else 'unordered'} rolls in every box"
        if level == Level.SCORE:
            # A part for each box, as a part ends early when the target keeps crashing.
            for box in machine.spec.boxes:
                yield Part(level, EXHAUSTIVE, swept, partial(_scores, machine, rolls, box))
            return
        sweep = _values_shown if level == Level.DEVICE else _rolls_entered
        yield Part(level, EXHAUSTIVE, swept, partial(sweep, machine, level, rolls))
        if level == Level.GAME:
            yield Part(level, EXHAUSTIVE, "every pair of holds", partial(_holds, machine, seed))
        yield Part(level, AIMED, "games aimed at the rules", partial(self._aimed_cases, level))
        loaded = partial(loaded_games, machine, level, seed, LOADED_GAMES[level])
        yield Part(level, SAMPLED, "games with loaded dice", loaded)
        yield Part(level, SAMPLED, "runs of a state machine", partial(self._stateful, level))
        if level == Level.DEVICE:
            mashes = partial(short_mashes, machine, seed, SHORT_MASHES)
            yield Part(level, SAMPLED, "bursts of buttons", mashes)

    def _aimed_cases(self, level: Level) -> Iterator[Case]:
        """Each game without its illegal entries, and then with those of one guard at a time."""
        for entries in self.aimed["games"]:
            if level == Level.DEVICE:
                yield Player(self.machine, level).begin().perform(entries).case
                continue
            refusals = case_of(self.machine, Level.CARD, entries).refusals
            for guard in (None, *dict.fromkeys(refusals.values())):
                kept = [e for at, e in enumerate(entries, 1) if refusals.get(at) in (None, guard)]
                yield Player(self.machine, level).perform(kept).finish().case

    def _stateful(self, level: Level) -> Iterator[Case]:
        def generate() -> list[list[Request]]:
            from yahtzee_oracle.conformance.stateful import state_machine_games

            return state_machine_games(self.machine, level, self.seed)

        key = f"{self.machine.spec.digest} {level} {self.seed}"
        for steps in cached_json("sampled", key, generate):
            yield case_of(self.machine, level, [*steps, UP])


def _scores(machine: Machine, rolls: Sequence[Dice], box: str) -> Iterator[Case]:
    points, number = machine.definition("points"), machine.spec.boxes.index(box)
    replies: dict[int, list[dict[str, int]]] = {}
    no_refusals: dict[int, str] = {}
    for dice in rolls:
        earned = points(machine.start, dice, number)
        request = {"op": "score", "dice": list(dice), "box": box}
        expected = replies.setdefault(earned, [{"points": earned}])
        yield Case(Level.SCORE, [request], expected, no_refusals)


def _rolls_entered(machine: Machine, level: Level, rolls: Sequence[Dice]) -> Iterator[Case]:
    """A game enters one roll in every box. Where the card so far would matter, it starts afresh."""
    points, boxes = machine.definition("points"), machine.spec.boxes
    for number, dice in enumerate(rolls):
        player = Player(machine, level)
        for box in ((number + turn) % len(boxes) for turn in range(len(boxes))):
            is_plain = points(player.position, dice, box) == points(machine.start, dice, box)
            if not (is_plain and is_legal(machine, player.position, dice, box)):
                yield player.finish().case
                player = Player(machine, level)
            player.turn(dice, boxes[box])
        yield player.finish().case


def _values_shown(machine: Machine, level: Level, rolls: Sequence[Dice]) -> Iterator[Case]:
    """The device shows each box's points as SELECT goes round."""
    for dice in rolls:
        player = Player(machine, level).begin()
        player.throw(dice)
        player.point_at("")
        yield player.case


def _holds(machine: Machine, seed: int) -> Iterator[Case]:
    random = Random(seed)
    player = Player(machine, Level.GAME)
    for holds in product(HOLDS, repeat=2):
        if player.sees("over"):
            yield player.case
            player = Player(machine, Level.GAME)
        # Each position shows another face at each throw, so no slip goes unseen.
        faces = [random.sample(FACES, 3) for _ in range(DIE.high)]
        for thrown, hold in zip(zip(*faces, strict=True), (HOLDS[0], *holds), strict=True):
            player.throw(thrown, hold)
        dice = player.sees("dice")
        for number, box in enumerate(machine.spec.boxes):
            if is_legal(machine, player.position, dice, number):
                player.choose(box)
                break
    yield player.finish().case
