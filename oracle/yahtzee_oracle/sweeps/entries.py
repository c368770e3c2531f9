"""A rule set's `enter`, compiled: what each roll does in each box, on any card.

Rolls that do the same in a box, whatever the card, make one *outcome*. A box has few of them.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle import cache
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.batch import Assembler
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.backends.symbolic import Symbolic, UnknownDice, World, choose, leaves, same
from yahtzee_oracle.backends.terms import Term
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.tree import Level, Spec, Summary
from yahtzee_oracle.language.types import ROLLS
from yahtzee_oracle.proving.summary import require_proved_summary
from yahtzee_oracle.sweeps.keys import key_of
from yahtzee_oracle.sweeps.premises import Premises

Indices: TypeAlias = NDArray[np.uint32]

# Of the stages of a program: the one that comes first, and that of box 0.
SHARED, FIRST_BOX = 0, 1


class Entries(NamedTuple):
    """A program whose inputs are the numbers on a card, and where it leaves its results."""

    initial: NDArray[np.float64]  # by register
    code: Indices
    stage_starts: Indices
    # The outcomes of a box lie together, and within those the ones that share a next summary.
    box_starts: Indices
    outcome_of: Indices  # by roll and box
    box: Indices  # by outcome
    roll_starts: Indices  # by outcome: where its rolls start in `rolls`
    rolls: Indices
    # The rest are registers. From `legal` on, they are by outcome.
    over: int
    filled: Indices  # by box
    legal: Indices
    points: Indices
    gain: Indices  # of the total
    key: Indices  # of the next summary
    bonuses: Indices  # the gain of each bonus part
    card: Indices  # each number on the next card


def compile_entries(machine: Machine) -> tuple[Summary, Entries]:
    """Raises `InputError` unless summaries and sorted rolls are proved to miss nothing."""
    spec, summary = machine.spec, require_proved_summary(machine)
    fields = cache.cached_json("entries", spec.digest, lambda: _compile(spec, summary))
    arrays: dict[str, Any] = {
        name: np.array(field, np.float64 if name == "initial" else np.uint32)
        for name, field in fields.items()
    }
    return summary, Entries(**arrays | {"over": fields["over"]})


def card_numbers(spec: Spec, world: World) -> tuple[Term, ...]:
    return tuple(leaves(tuple(world.state[state] for state in spec.states_of(Level.CARD))))


def _effect(spec: Spec, summary: Summary, before: World, after: World, box: int) -> dict[str, Any]:
    def gain(part: Any) -> Term:
        return terms.minus(after.value(part), before.value(part))

    return {
        "points": after.value(spec.observed["score"])[box],
        "gain": gain(spec.observed["total"]),
        "key": key_of(summary, map(after.value, summary.parts)),
        "bonuses": tuple(map(gain, spec.bonus_parts.values())),
    }


def _compile(spec: Spec, summary: Summary) -> dict[str, Any]:
    premises = Premises(spec)
    _require_any_order(spec, summary, premises)
    anywhere = premises.anywhere
    assembler = Assembler(card_numbers(spec, anywhere))

    def registers(value: Symbolic) -> Any:
        return (
            tuple(map(registers, value)) if isinstance(value, tuple) else assembler.register(value)
        )

    shown = {name: registers(anywhere.value(spec.observed[name])) for name in ("over", "filled")}
    wanted = [list(leaves(tuple(shown.values())))]
    outcomes: list[dict[str, Any]] = []
    outcome_of = [[0] * len(spec.boxes) for _ in ROLLS]
    rolls_of: list[list[int]] = []
    box_starts = [0]
    for box in range(len(spec.boxes)):
        alike: dict[tuple[Term, tuple[Term, ...]], tuple[World, list[int]]] = {}
        for roll, dice in enumerate(ROLLS):
            legal, after = anywhere.step(spec.actions["enter"], (dice, box))
            alike.setdefault((legal, card_numbers(spec, after)), (after, []))[1].append(roll)
        found = []
        for (legal, card), (after, rolls) in alike.items():
            effect = {"legal": legal, "card": card, **_effect(spec, summary, anywhere, after, box)}
            found.append(({name: registers(value) for name, value in effect.items()}, rolls))
        for results, rolls in sorted(found, key=lambda pair: pair[0]["key"]):
            for roll in rolls:
                outcome_of[roll][box] = len(outcomes)
            outcomes.append({**results, "box": box})
            rolls_of.append(rolls)
        box_starts.append(len(outcomes))
        wanted.append(list(leaves(tuple(tuple(results.values()) for results, _ in found))))

    stages = assembler.stages(wanted)  # type: ignore[arg-type]
    return {
        "initial": assembler.initial,
        "code": [instruction for stage in stages for instruction in stage],
        "stage_starts": list(accumulate(map(len, stages), initial=0)),
        "box_starts": box_starts,
        "outcome_of": outcome_of,
        "roll_starts": list(accumulate(map(len, rolls_of), initial=0)),
        "rolls": [roll for rolls in rolls_of for roll in rolls],
        **shown,
        **{name: [outcome[name] for outcome in outcomes] for name in outcomes[0]},
    }


def _require_any_order(spec: Spec, summary: Summary, premises: Premises) -> None:
    anywhere, dice = premises.anywhere, UnknownDice("dice")

    def result(faces: Sequence[Term], box: int) -> Symbolic:
        legal, after = anywhere.step(spec.actions["enter"], (faces, box))
        effect = tuple(leaves(tuple(_effect(spec, summary, anywhere, after, box).values())))
        return legal, choose(legal, effect, (0,) * len(effect))

    for box, name in enumerate(spec.boxes):
        as_thrown = result(dice, box)
        if set(dice).isdisjoint(terms.in_order(leaves(as_thrown))):
            continue  # it only counts faces
        # A swap and a rotation lead to every order.
        for other in ((dice[1], dice[0], *dice[2:]), (*dice[1:], dice[0])):
            if not premises.proved(same(as_thrown, result(other, box))):
                raise InputError(
                    f"under `{spec.name}`, an entry in `{name}` may depend on the order of the"
                    " dice, and only sorted rolls are tried. State its rules with `showing`."
                )
