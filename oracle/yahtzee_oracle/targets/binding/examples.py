"""Puts rule sets to the search as examples: rolls with their points, and whole games."""

import random
import tomllib
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cache import cached_json
from yahtzee_oracle.game import oracle
from yahtzee_oracle.game.steps import Dice, Enter, Score
from yahtzee_oracle.language.files import SHIPPED
from yahtzee_oracle.language.tree import Spec
from yahtzee_oracle.records.spellings import box_spellings, squeeze
from yahtzee_oracle.targets.binding.search.question import Question, RuleSet, SampleGame

_MOST_ROLLS = 500
_PAYING_SAMPLES = 4
_OTHER_SAMPLES = 8
_RARE = 5
_GAMES_TRIED = 40

_Table = dict[str, dict[Dice, int]]


def question_about(specs: Sequence[Spec]) -> dict[str, Any]:
    """A `Question` as JSON, with no program yet. All the rule sets must have the same dice."""
    words = (path.read_text("utf-8") for path in sorted(SHIPPED.glob("*.toml")))
    key = "\0".join([*(spec.name + spec.digest for spec in specs), *words])
    return cached_json("binding", key, lambda: asdict(_question(specs)))


def _question(specs: Sequence[Spec]) -> Question:
    chance = random.Random(0)
    every = specs[0].dice.rolls
    machines = [Machine(spec) for spec in specs]
    tables = [
        {
            box: {
                dice: oracle.points_of(machine, machine.start, Score(dice, box)) for dice in every
            }
            for box in machine.spec.boxes
        }
        for machine in machines
    ]
    columns = [column for table in tables for column in table.values()]
    probes = _probes(every, columns)
    samples = dict.fromkeys(probes)
    for column in columns:
        paying = [dice for dice in every if column[dice]]
        if _RARE * len(paying) < len(every):
            samples |= dict.fromkeys(paying[:1])  # A fault may spare the probes, which are high.
        lacking = min(len(paying), _PAYING_SAMPLES) - sum(bool(column[dice]) for dice in samples)
        samples |= dict.fromkeys(chance.sample(paying, max(0, lacking)))
    samples |= dict.fromkeys(chance.sample(every, min(len(every), _OTHER_SAMPLES)))
    rolls = list(samples | dict.fromkeys(chance.sample(every, min(len(every), _MOST_ROLLS))))
    rule_sets = [
        RuleSet(
            machine.spec.name,
            {box: [column[dice] for dice in rolls] for box, column in table.items()},
            _spellings(machine.spec.boxes),
            _games(machine, table, chance),
            list(machine.spec.rules),
        )
        for machine, table in zip(machines, tables, strict=True)
    ]
    return Question(
        list(specs[0].dice.faces),
        [chance.sample(dice, len(dice)) for dice in rolls],
        len(probes),
        len(samples),
        rule_sets,
        identifiers()["words"],
    )


def _probes(every: Sequence[Dice], columns: list[dict[Dice, int]]) -> list[Dice]:
    """A few rolls that pay, between them, in every box."""
    probes: list[Dice] = []
    paying = [{dice for dice in every if column[dice]} for column in columns]
    # Code for four alike may overlook five alike, so a rare box gets a roll of its own too.
    unpaid = [rolls for rolls in paying if rolls] + [
        own
        for rolls in paying
        if _RARE * len(rolls) < len(every)
        if (own := rolls.difference(*(other for other in paying if other < rolls)))
    ]
    while unpaid or len(probes) < min(len(every), _PAYING_SAMPLES):
        left = [dice for dice in reversed(every) if dice not in probes]
        probes.append(max(left, key=lambda dice: sum(dice in rolls for rolls in unpaid)))
        unpaid = [rolls for rolls in unpaid if probes[-1] not in rolls]
    return probes


@cache
def identifiers() -> dict[str, Any]:
    return tomllib.loads((SHIPPED / "identifiers.toml").read_text("utf-8"))


def _spellings(boxes: Sequence[str]) -> dict[str, str]:
    usual = box_spellings(boxes)
    found = {squeeze(name): box for box, names in usual.items() for name in names}
    for known, names in identifiers()["boxes"].items():
        if box := found.get(squeeze(known)):
            found = dict.fromkeys(map(squeeze, names), box) | found
    # A bare number is a position on the card, which programs count in many ways.
    return {name: box for name, box in found.items() if not name.isdigit()}


def _games(machine: Machine, table: _Table, chance: random.Random) -> list[SampleGame]:
    """A game without a bonus, and then one for each bonus alone, as far as luck finds them."""
    found: dict[tuple[str, ...], SampleGame] = {}
    wanted = [(), *((name,) for name in machine.spec.bonus_parts)]
    for attempt in range(_GAMES_TRIED):
        position, game = machine.start, SampleGame([], [])
        boxes = chance.sample(list(table), len(table))
        repeated: Dice | None = None
        for box in boxes:
            rolls = list(table[box])
            # By turns: poor rolls, the best rolls, and the rarest roll that pays thrown twice.
            dice = max(chance.sample(rolls, min(3, len(rolls))), key=table[box].__getitem__)
            is_rare = sum(map(bool, table[box].values())) <= len(machine.spec.dice.faces)
            if attempt % 3 == 1 or (attempt % 3 == 2 and is_rare):
                best = sorted(rolls, key=table[box].__getitem__)
                dice = best[-1] if is_rare else best[-min(2, len(best))]
                repeated = dice if is_rare and attempt % 3 == 2 else None
            elif repeated and not oracle.refusal(machine, position, Enter(repeated, box)):
                dice, repeated = repeated, None
            if not oracle.refusal(machine, position, Enter(dice, box)):
                position = oracle.answer(machine, position, Enter(dice, box))[1]
                game.turns.append((list(dice), box))
                game.bonuses.append(
                    machine.observe(position, "total") - machine.observe(position, "box_points")
                )
        if machine.observe(position, "over"):
            found.setdefault(tuple(oracle.bonuses_between(machine, machine.start, position)), game)
        if all(key in found for key in wanted):
            return [found[key] for key in wanted]
    return []
