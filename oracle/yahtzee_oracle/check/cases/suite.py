"""All the cases of a check, in parts. They depend on the rule set, the levels and the seed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum, auto
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Literal

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases import exhaustive, random_games, stored
from yahtzee_oracle.check.cases.case import Case
from yahtzee_oracle.check.cases.coverage import Coverage, rules_in_play
from yahtzee_oracle.check.cases.dice_order import Orders, shuffled_rolls, unsorted_orders
from yahtzee_oracle.check.cases.directed import Directed, Director
from yahtzee_oracle.language.tree import Level

if TYPE_CHECKING:
    from yahtzee_oracle.check.cases.prefetch import Prefetch

# As reports name them: every case of a kind, directed games, and random games.
Method = Literal["exhaustive", "aimed", "sampled"]
EXHAUSTIVE: Method = "exhaustive"
AIMED: Method = "aimed"
SAMPLED: Method = "sampled"
EVERY_BOX = "every box"

_Maker = Callable[[], Iterable[Case]]

WHOLE_GAMES = {Level.CARD: 300, Level.GAME: 150, Level.DEVICE: 56}
ABANDONED_GAMES = 24
BURSTS = 150
# The other orders of so many rolls make a part, so that no part takes long to make.
ROLLS_A_PART = 64


class _Rank(IntEnum):
    """The most telling parts come first, in case there is no time for them all."""

    EACH_ROLL = auto()
    DIRECTED_GAMES = auto()
    RANDOM_GAMES = auto()
    HOLDS = auto()
    OTHER_ORDERS = auto()


class Part:
    """Cases of one level and kind. They are made when they are first read, and then kept.

    Parts with the same level and `what` are one line of a report.
    """

    def __init__(
        self,
        level: Level,
        method: Method,
        what: str,
        make: _Maker,
        wait: Callable[[float], bool] = lambda _: True,
    ) -> None:
        self.level, self.method, self.what = level, method, what
        self._make, self._wait = make, wait

    @cached_property
    def cases(self) -> list[Case]:
        return list(self._make())

    @cached_property
    def as_one(self) -> Case | None:
        """At the level `score`, all the cases as one script, which is far quicker to handle."""
        return None

    def __iter__(self) -> Iterator[Case]:
        return iter(self.cases)

    def is_ready(self, seconds: float = 0) -> bool:
        """False if reading it would mean waiting for `Suite.prefetch`. Waits up to `seconds`."""
        return self._wait(seconds)


class _Scores(Part):
    def __init__(self, what: str, make_one: Callable[[], Case]) -> None:
        super().__init__(Level.SCORE, EXHAUSTIVE, what, self._split)
        self._make_one = make_one

    @cached_property
    def as_one(self) -> Case:
        return self._make_one()

    def _split(self) -> Iterator[Case]:
        level, script, expected, no_refusals = self.as_one
        for step, reply in zip(script, expected, strict=True):
            yield Case(level, [step], [reply], no_refusals)


class Suite:
    """With `every_order`, the lowest level checked gets each roll in each order of its dice.

    Other levels get one order, and so does the device, where more would take too many presses.
    """

    def __init__(self, machine: Machine, seed: int = 0, every_order: bool = True) -> None:
        self.machine, self.seed, self._every_order = machine, seed, every_order
        self.levels = (Level.SCORE, *machine.spec.levels)
        self._director = Director(machine)
        self._prefetch: Prefetch | None = None
        self._parts: dict[tuple[Level, bool], list[tuple[_Rank, Part]]] = {}

    def parts(self, levels: Sequence[Level]) -> list[Part]:
        """The parts of all these levels, the most telling first."""
        lowest = min(levels) if self._every_order else None
        keys = [(level, level == lowest != Level.DEVICE) for level in levels]
        for key in keys:
            if key not in self._parts:
                self._parts[key] = [*self._rolls(*key), *self._games(key[0])]
        ranked = [part for key in keys for part in self._parts[key]]
        return [part for _, part in sorted(ranked, key=lambda each: each[0])]

    def coverage(self, levels: Sequence[Level]) -> Coverage:
        """What the directed games of these levels reach. The level `score` has none."""
        if not (searched := _searched(levels)):
            return Coverage()
        missed = [goal for level in searched for goal in self._directed(level).coverage.missed]
        return self._directed(Level.CARD).coverage._replace(missed=tuple(missed))

    def rules_exercised(self, levels: Sequence[Level]) -> list[str]:
        """The rules that some case of these levels puts to the test, in the rule set's order."""
        spec = self.machine.spec
        exercised: set[str] = set()
        for level in levels:
            idle = self._directed(level).idle_rules if level > Level.SCORE else ()
            exercised |= set(rules_in_play(spec, [level])).difference(idle)
        return [rule for rule in spec.rules if rule in exercised]

    @contextmanager
    def prefetch(self, levels: Sequence[Level]) -> Iterator[None]:
        """Meanwhile, a second process searches for any directed games that are not cached."""
        missing = [level for level in _searched(levels) if not self._director.has(level)]
        if not missing or self._prefetch:
            yield
            return
        from yahtzee_oracle.check.cases.prefetch import Prefetch

        with suppress(OSError):
            self._prefetch = Prefetch(self.machine.spec, missing, self._director.found)
        try:
            yield
        finally:
            prefetch, self._prefetch = self._prefetch, None
            if prefetch:
                prefetch.close()

    def _wait(self, level: Level, seconds: float | None = None) -> bool:
        return not self._prefetch or self._prefetch.wait(level, seconds)

    def _directed(self, level: Level) -> Directed:
        self._wait(level)
        return self._director.at(level)

    def _rolls(self, level: Level, every_order: bool) -> Iterator[tuple[_Rank, Part]]:
        spec, first = self.machine.spec, partial(self._sweep, _Rank.EACH_ROLL, level)
        one_order = shuffled_rolls(spec.dice, self.seed)
        what = f"all {len(one_order):,} unordered rolls in {EVERY_BOX}"
        if every_order:
            yield from self._ordered_rolls(level, what)
        elif level <= Level.CARD or not spec.scoring_throws:
            # Only `score` and `enter` can leave the throw unsaid.
            yield from first(what, one_order)
        for throw in spec.scoring_throws:
            yield from first(f"{what}, on each throw", one_order, throw)

    def _ordered_rolls(self, level: Level, what: str) -> Iterator[tuple[_Rank, Part]]:
        dice = self.machine.spec.dice
        others = unsorted_orders(dice, self.seed)
        sent, ordered = len(others) + sum(map(len, others.values())), len(dice.faces) ** dice.count
        what += f", in {sent:,} of their {ordered:,} orders"
        if sent == ordered:
            what = f"all {ordered:,} ordered rolls in {EVERY_BOX}"
        yield from self._sweep(_Rank.EACH_ROLL, level, what, {roll: [roll] for roll in others})
        size = len(others) if level == Level.SCORE else ROLLS_A_PART
        for start in range(0, len(others), size):
            some = dict(islice(others.items(), start, start + size))
            yield from self._sweep(_Rank.OTHER_ORDERS, level, what, some)

    def _sweep(
        self, rank: _Rank, level: Level, what: str, orders: Orders, throw: int | None = None
    ) -> Iterator[tuple[_Rank, Part]]:
        machine = self.machine
        if level == Level.SCORE:
            # A part for each box, as a part ends early when the target keeps crashing.
            for box in machine.spec.boxes:
                yield rank, _Scores(what, partial(exhaustive.scores, machine, orders, box, throw))
            return
        make: _Maker = partial(exhaustive.rolls_entered, machine, level, orders, throw)
        if level == Level.DEVICE:
            make = partial(exhaustive.rolls_displayed, machine, orders, throw)
        # Other orders are copies, which are quicker to make than to read from a file.
        if rank != _Rank.OTHER_ORDERS:
            make = self._stored(level, f"{what} {throw}", make)
        yield rank, Part(level, EXHAUSTIVE, what, make)

    def _games(self, level: Level) -> Iterator[tuple[_Rank, Part]]:
        machine, seed = self.machine, self.seed
        if level == Level.SCORE:
            return
        directed, wait = partial(self._directed_cases, level), partial(self._wait, level)
        yield _Rank.DIRECTED_GAMES, Part(level, AIMED, "games aimed at the rules", directed, wait)
        kinds = [
            ("games with loaded dice", random_games.whole_games, WHOLE_GAMES[level]),
            ("unfinished games", random_games.abandoned_games, ABANDONED_GAMES),
            *[("bursts of buttons", random_games.button_bursts, BURSTS)] * (level == Level.DEVICE),
        ]
        for what, games, count in kinds:
            make = self._stored(level, what, partial(games, machine, level, seed, count))
            yield _Rank.RANDOM_GAMES, Part(level, SAMPLED, what, make)
        holds, what = exhaustive.holds_to_try(machine, seed) if level == Level.GAME else ((), "")
        if holds:
            make = partial(exhaustive.turns_with_holds, machine, holds, seed)
            yield _Rank.HOLDS, Part(level, EXHAUSTIVE, what, self._stored(level, what, make))

    def _directed_cases(self, level: Level) -> Iterable[Case]:
        self._wait(level)
        make = partial(self._director.cases, level)
        if self._directed(Level.CARD).coverage.undecided:
            return make()
        return stored.cases(level, f"{self.machine.spec.digest} directed", make)

    def _stored(self, level: Level, name: str, make: _Maker) -> _Maker:
        return partial(stored.cases, level, f"{self.machine.spec.digest} {self.seed} {name}", make)


def _searched(levels: Sequence[Level]) -> list[Level]:
    """The levels whose directed games these need: the card's are played at every level above it."""
    return sorted({Level.CARD, *levels} - {Level.SCORE}) if max(levels) > Level.SCORE else []
