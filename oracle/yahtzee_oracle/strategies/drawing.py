"""The strategies.

Hypothesis shrinks each draw toward 0, so the plainest choice comes first. It shrinks best when a
turn is a few numbers that mean the same on any card, so turns are drawn without regard to it.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import TypeAlias

from hypothesis import strategies as st

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import (
    MACHINES_REMEMBERED,
    case_of,
    plainest_rolls,
    throws_of_first_turn,
)
from yahtzee_oracle.check.cases.directed import Director
from yahtzee_oracle.check.cases.loaded_dice import hardest_boxes, rolls_by_points
from yahtzee_oracle.game.steps import AnyStep, Dice, Enter, Hold
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.library import Rules
from yahtzee_oracle.strategies.played import PlayedGame, Turn, played

RuleSet: TypeAlias = str | Path | Rules

# A turn of a directed game is dropped once in so many draws.
TURNS_FOR_ONE_DROPPED = 64
# The ways to order a turn's dice, and to throw for them. In the first they are sorted and served.
WAYS_TO_THROW = 100
# The first few directed games each serve a theorem or a boundary, and are drawn more often.
FIRST_GAMES = 8

_machines: dict[str, Machine] = {}


def dice(rules: RuleSet = DEFAULT) -> st.SearchStrategy[Dice]:
    """A roll, as a tuple in any order. Rolls that earn a box come far more often than by chance."""
    return _dice(machine_of(rules))


def cards(rules: RuleSet = DEFAULT) -> st.SearchStrategy[PlayedGame]:
    """A card that legal play reaches, from the empty one to a finished one."""
    machine = machine_of(rules)
    return _games(machine, openings(machine), to_the_end=False)


def games(rules: RuleSet = DEFAULT) -> st.SearchStrategy[PlayedGame]:
    """A legal game that is over. The turns that do not matter shrink to the plainest dice."""
    machine = machine_of(rules)
    return _games(machine, openings(machine), to_the_end=True)


def machine_of(rules: RuleSet) -> Machine:
    """One for each text, as what is derived from a machine is remembered with it."""
    spec = rules._machine.spec if isinstance(rules, Rules) else load_spec(rules)
    if spec.digest not in _machines:
        _machines[spec.digest] = Machine(spec)
    return _machines[spec.digest]


@st.composite
def _dice(draw: st.DrawFn, machine: Machine) -> Dice:
    return draw(turns(machine)).dice


@st.composite
def _games(
    draw: st.DrawFn, machine: Machine, opening: st.SearchStrategy[list[Turn]], to_the_end: bool
) -> PlayedGame:
    own_turns = st.lists(turns(machine), max_size=2 * len(machine.spec.boxes))
    return played(machine, draw(opening) + draw(own_turns), to_the_end)


@lru_cache(MACHINES_REMEMBERED)
def turns(machine: Machine) -> st.SearchStrategy[Turn]:
    """Any turn, which a given card may refuse."""
    spec = machine.spec
    all_alike = [(face,) * spec.dice.count for face in spec.dice.faces]
    kinds = {
        box: (plainest_rolls(machine)[box], [r for g in groups[1:] or groups for r in g], all_alike)
        for box, groups in rolls_by_points(machine).items()
    }
    boxes = st.sampled_from([*spec.boxes, *hardest_boxes(machine) * (len(spec.boxes) // 4)])
    kind, number = st.integers(0, 2), st.integers(0, len(spec.dice.rolls) - 1)
    way = st.integers(0, WAYS_TO_THROW)

    @st.composite
    def turn(draw: st.DrawFn) -> Turn:
        rolls = kinds[box := draw(boxes)][draw(kind)]
        return _thrown(machine, rolls[draw(number) % len(rolls)], box, draw(way))

    return turn()


def _thrown(machine: Machine, roll: Dice, box: str, way: int) -> Turn:
    spec = machine.spec
    if not way:
        return Turn(roll, box, 1 if spec.scoring_throws else None)
    random, has_turn = Random(f"{way} {roll}"), Level.GAME in spec.levels
    most = throws_of_first_turn(machine) if has_turn else len(spec.scoring_throws) or 1
    wanted, throws = tuple(random.sample(roll, len(roll))), random.randint(1, most)
    earlier = [tuple(random.choices(spec.dice.faces, k=len(roll))) for _ in range(throws - 1)]
    throw = min(throws, len(spec.scoring_throws)) or None
    return Turn(wanted, box, throw, tuple(_rolls_toward(wanted, earlier)))


def _rolls_toward(wanted: Dice, earlier: list[Dice]) -> Iterator[tuple[Hold, Dice]]:
    """Each throw holds the dice that are right already, unless all are."""
    hold = nothing = (False,) * len(wanted)
    for faces in (*earlier, wanted):
        yield hold, faces
        hold = tuple(held or a == b for held, a, b in zip(hold, faces, wanted, strict=True))
        hold = nothing if all(hold) else hold


@lru_cache(MACHINES_REMEMBERED)
def openings(machine: Machine) -> st.SearchStrategy[list[Turn]]:
    """No turns, or most of the turns of one of the check's directed games.

    Those reach what chance does not, such as the boundary of a bonus, or the highest total. They
    are searched for now: during a test, Hypothesis would take that for a slow draw.
    """
    directed = [_legal_turns(machine, game) for game in Director(machine).at(Level.CARD).games]
    sources = st.sampled_from([directed[:0], directed[:FIRST_GAMES], directed])
    number, is_kept = st.integers(0, len(directed)), st.integers(0, TURNS_FOR_ONE_DROPPED - 1)

    @st.composite
    def opening(draw: st.DrawFn) -> list[Turn]:
        source = draw(sources) or [[]]
        return [turn for turn in source[draw(number) % len(source)] if draw(is_kept)]

    return opening()


def _legal_turns(machine: Machine, game: list[AnyStep]) -> list[Turn]:
    case, last = case_of(machine, Level.CARD, game), len(machine.spec.scoring_throws) or None
    return [
        Turn(step.dice, step.box, step.throw or last)
        for at, step in enumerate(case.script)
        if isinstance(step, Enter) and at not in case.refusals
    ]
