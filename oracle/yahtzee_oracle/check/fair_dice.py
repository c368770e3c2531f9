"""Tests a target's own dice for range, fairness and independence.

Each test counts an event in trials that are independent if the dice are fair. By Chernoff's bound,
a count strays as far as the one seen, on either side, with a chance of at most 2 exp(-n D), where n
is the number of trials and D the relative entropy of the share seen to the fair one. A count fails
if that chance is under FALSE_ALARM divided by the number of tests. So by the union bound, fair dice
fail some test with a chance under FALSE_ALARM. The two tests for a repeated run add under 1e-14.

A program may list its dice in any order: sorted, say, or with the pairs first. So no verdict rests
on what shows in which place of one throw. Such counts only put a fault into plainer words.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from math import factorial, inf, log, prod
from operator import eq
from time import monotonic, sleep
from typing import NamedTuple

from yahtzee_oracle.check.run.subject import Subject
from yahtzee_oracle.game.replies import Thrown
from yahtzee_oracle.game.steps import Dice, Throw
from yahtzee_oracle.language.types import DiceSet
from yahtzee_oracle.reporting.finding import FAIR_DICE, Finding
from yahtzee_oracle.reporting.layout import counted, listed
from yahtzee_oracle.targets import Trouble

THROWS = 30_000
FALSE_ALARM = 5e-7
# Two runs of this many fair throws are equal with a chance of at most 2 ** -64, even if sorted.
RUN = 64
_THROWS_A_SCRIPT = 100
_CLOCK_SEED_SECONDS = 1.1

_UNFAIR_DICE = Finding(FAIR_DICE, (), {}, {}, levels=("dice",), failing=[[Throw()]])
_UNFAIR = "Draw each die with equal chances, as `random.randint(1, {faces})` does."
_DEPENDENT = "Draw each die by itself. `[die] * 5` copies one, and `sample` never repeats a face."
_REMEMBERS = "Draw afresh for each throw, and seed the generator at most once."


class DiceResult(NamedTuple):
    throws: int
    """How many were looked at."""
    finding: Finding | None


class _Count(NamedTuple):
    event: str
    """Completes "... in 5 of 9 throws"."""
    seen: int
    trials: int
    unit: str
    chance: float
    is_evidence: bool = True
    """False if the bound may not hold for fair dice that are listed in some order."""

    @property
    def surprise(self) -> float:
        """The exponent of Chernoff's bound."""
        sides = ((self.seen, self.chance), (self.trials - self.seen, 1 - self.chance))
        return sum(count * log(count / (self.trials * chance)) for count, chance in sides if count)

    def __str__(self) -> str:
        fair = self.trials * self.chance
        return (
            f"{self.event} in {self.seen:,} of {self.trials:,} {self.unit}. "
            f"With fair dice it would be about {fair:,.{0 if fair >= 10 else 1}f}."
        )


def check_dice(target: Subject, dice: DiceSet, deadline: float = inf) -> DiceResult:
    """At the `deadline`, by the monotonic clock, it judges the throws that it has."""
    throws, trouble = _throw(target, THROWS, deadline)
    if trouble:
        return DiceResult(len(throws), replace(_UNFAIR_DICE, trouble=trouble.explain()))
    finding = judge(throws, dice) or _fixed_seed(throws, lambda: _throw(target, RUN, deadline)[0])
    return DiceResult(len(throws), finding)


def _throw(target: Subject, count: int, deadline: float) -> tuple[list[Dice], Trouble | None]:
    """The first throws of a fresh process."""
    target.restart()
    throws: list[Dice] = []
    script = [Throw()] * min(count, _THROWS_A_SCRIPT)
    for outcome in target.run([script] * (count // len(script))):
        throws += [reply.dice for reply in outcome.replies if isinstance(reply, Thrown)]
        if outcome.trouble or monotonic() > deadline:
            return throws, outcome.trouble
    return throws, None


def _fixed_seed(throws: list[Dice], start_again: Callable[[], list[Dice]]) -> Finding | None:
    if len(throws) < RUN or start_again() != throws[:RUN]:
        return None
    # A generator that is seeded with the time, as in C, repeats itself within a second.
    sleep(_CLOCK_SEED_SECONDS)
    if start_again() != throws[:RUN]:
        return None
    finding = _finding(
        f"Each time that it starts, it throws the same dice: {_shown(throws[:3])}, and so on.",
        "Take out the fixed seed, as in `seed(42)`. In C, call `srand(time(NULL))` at the start.",
    )
    # No line that a throw runs is to blame.
    return replace(finding, failing=())


def judge(throws: Sequence[Dice], dice: DiceSet) -> Finding | None:
    """The plainest thing that is wrong with these throws, in the order in which they were made."""
    faces = tuple(dice.faces)
    shown = Counter(face for throw in throws for face in throw)
    unfair = _UNFAIR.format(faces=len(faces))
    if impossible := sorted(shown.keys() - set(faces)):
        cases = sum(not set(throw) <= set(faces) for throw in throws)
        strays = [*map(str, impossible[:5]), *["more"] * (len(impossible) > 5)]
        return _finding(
            f"A die shows {listed(strays, 'or')} in {cases:,} of "
            f"{counted(len(throws), 'throw')}, but the faces are 1 to {len(faces)}.",
            unfair,
            cases,
        )
    if len(throws) < RUN:
        return None

    if period := _period(throws):
        again = f"Its throws repeat themselves after {counted(period, 'throw')}"
        return _finding(f"{again}: {_shown(throws[-3:])}, and so on.", _REMEMBERS)

    columns: list[Dice] = list(zip(*throws, strict=True))
    rolls = [tuple(sorted(throw)) for throw in throws]
    is_sorted = len(set(throws)) == len(set(rolls))
    # For each piece of advice, its families of tests, the plainest first.
    tests = {
        unfair: [_face_counts(shown, faces)],
        _DEPENDENT: [
            _roll_counts(rolls, dice, _groups_in),
            [] if is_sorted else _within_throws(columns, faces),
            _roll_counts(rolls, dice, _two_faces_in),
            _roll_counts(rolls, dice, lambda roll: [f"The dice are {_shown([roll])}"]),
        ],
        _REMEMBERS: [_between_rolls(rolls, dice), _between_throws(columns, faces)],
    }
    counts = [count for families in tests.values() for family in families for count in family]
    limit = log(2 * sum(count.is_evidence for count in counts) / FALSE_ALARM)
    for advice, families in tests.items():
        failed = [[count for count in family if count.surprise > limit] for family in families]
        if any(count.is_evidence for family in failed for count in family):
            plainest = max(next(filter(None, failed)), key=lambda count: count.surprise)
            return _finding(str(plainest), advice)
    return None


def _finding(extent: str, fix: str, cases: int = 1) -> Finding:
    return replace(_UNFAIR_DICE, extent=extent, notes=(fix,), cases=cases)


def _shown(throws: Sequence[Dice]) -> str:
    return ", ".join(" ".join(map(str, throw)) for throw in throws)


def _period(throws: Sequence[Dice]) -> int:
    """After how many throws the last run of them was seen before, or 0."""
    last = throws[-RUN:]
    apart = range(len(throws) - 2 * RUN, -1, -1)
    if not any(throws[at] == last[0] and throws[at : at + RUN] == last for at in apart):
        return 0
    return next(gap for gap in range(1, len(throws)) if throws[-RUN - gap : -gap] == last)


def _face_counts(shown: Counter[int], faces: Dice) -> list[_Count]:
    trials, chance = shown.total(), 1 / len(faces)
    return [_Count(f"A die shows {face}", shown[face], trials, "dice", chance) for face in faces]


def _chances(dice: DiceSet) -> dict[Dice, float]:
    """The chance of each sorted roll."""
    each_order = factorial(dice.count) / len(dice.faces) ** dice.count
    return {roll: each_order / prod(map(factorial, Counter(roll).values())) for roll in dice.rolls}


def _roll_counts(
    rolls: list[Dice], dice: DiceSet, events_of: Callable[[Dice], Iterable[str]]
) -> list[_Count]:
    """A count for each event that `events_of` names for some sorted roll."""
    seen, times, chances = Counter(rolls), Counter[str](), defaultdict[str, float](float)
    for roll, chance in _chances(dice).items():
        for event in events_of(roll):
            times[event] += seen[roll]
            chances[event] += chance
    return [_Count(event, times[event], len(rolls), "throws", chances[event]) for event in times]


def _groups_in(roll: Dice) -> list[str]:
    sizes = sorted(Counter(roll).values(), reverse=True)
    groups = [f"{size} alike" for size in sizes if size > 1]
    return [f"There are just {listed(groups)}" if groups else "No two dice are alike"]


def _two_faces_in(roll: Dice) -> list[str]:
    return [f"Both {a} and {b} show" for a, b in combinations(sorted(set(roll)), 2)]


def _within_throws(columns: list[Dice], faces: Dice) -> list[_Count]:
    return [
        count._replace(is_evidence=False)
        for (first, one), (second, other) in combinations(enumerate(columns, 1), 2)
        for count in _pairs(f"Die {first} and die {second}", one, other, "throws", faces)
    ]


def _between_throws(columns: list[Dice], faces: Dice) -> list[_Count]:
    counts: list[_Count] = []
    for (first, one), (second, other) in product(enumerate(columns, 1), repeat=2):
        if second in (first, 1):
            who = f"Die {first}, and die {second} of the next throw,"
            # Pairs of throws that overlap would not be independent trials.
            for start in (0, 1):
                now, then = one[start:-1:2], other[start + 1 :: 2]
                counts += _pairs(who, now, then, "pairs of throws", faces)
    return counts


def _pairs(who: str, one: Dice, other: Dice, unit: str, faces: Dice) -> Iterator[_Count]:
    """Whether two dice are independent, given how often each of them shows each face.

    Then the count for a pair of faces is hypergeometric, and Chernoff's bound holds for that too.
    For their sum, the count of alike dice, it is not known to.
    """
    seen, trials = Counter(zip(one, other, strict=True)), len(one)
    firsts, seconds = Counter(one), Counter(other)
    chances = {(a, b): firsts[a] * seconds[b] / trials**2 for a, b in product(faces, repeat=2)}
    alike, chance = (sum(each[face, face] for face in faces) for each in (seen, chances))
    yield _Count(f"{who} are alike", int(alike), trials, unit, chance, is_evidence=False)
    for (a, b), chance in chances.items():
        yield _Count(f"{who} show {a} and {b}", seen[a, b], trials, unit, chance)


def _between_rolls(rolls: list[Dice], dice: DiceSet) -> list[_Count]:
    """Tests that do not depend on the order of the dice."""
    chances = _chances(dice)
    middle = dice.count * (1 + len(dice.faces)) // 2
    chance_of_high = sum(chance for roll, chance in chances.items() if sum(roll) > middle)
    chance_of_same = sum(chance**2 for chance in chances.values())
    high = [sum(roll) > middle for roll in rolls]
    counts = []
    for start in (0, 1):
        trials, unit = len(rolls[start:-1:2]), "pairs of throws"
        same = sum(map(eq, rolls[start::2], rolls[start + 1 :: 2]))
        counts.append(_Count("A roll comes twice in a row", same, trials, unit, chance_of_same))
        both = sum(map(min, high[start::2], high[start + 1 :: 2]))
        event = f"The dice add up to more than {middle} twice in a row"
        counts.append(_Count(event, both, trials, unit, chance_of_high**2))
    return counts
