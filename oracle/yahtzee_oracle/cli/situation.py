"""The position that `advise` is asked about, from its flags and its record."""

import argparse
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from yahtzee_oracle.analysis.turn_plan import after_step, after_throws
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.errors import InputError, did_you_mean
from yahtzee_oracle.game.oracle import is_mid_turn
from yahtzee_oracle.game.positions import with_state
from yahtzee_oracle.game.steps import Dice, Enter
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.language.types import Bool, Enum, Range, Type, values
from yahtzee_oracle.proving.parameters import written
from yahtzee_oracle.reporting.layout import listed
from yahtzee_oracle.reporting.printable import one_line

if TYPE_CHECKING:
    from yahtzee_oracle.replay.verdicts import GameVerdict

NUMBER = "[0-9]{1,18}"


class Situation(NamedTuple):
    machine: Machine
    card: Position  # before the turn's first throw
    position: Position
    notes: list[str]  # on what had to be assumed


def situation_of(args: argparse.Namespace) -> Situation:
    """Raises `InputError` for a position that no game has."""
    if args.record and args.record.isdigit() and not os.path.exists(args.record):
        raise InputError(f"there is no file {args.record}. For dice, write --dice {args.record}")
    if args.record and args.filled:
        raise InputError("give the card so far by a record or by --filled, not both")
    if args.total is not None and not args.filled:
        raise InputError("--total is the total of the boxes in --filled, so it needs those")
    if args.game is not None and not args.record:
        raise InputError("--game picks a game of a record, so it needs one")
    if args.throw is not None and args.dice is None:
        raise InputError("--throw says which throw gave --dice, so it needs those")
    machine, game = _recorded(args.record, args.rules, args.game) if args.record else _typed(args)
    if Level.GAME not in machine.spec.levels:
        raise InputError(f"`{machine.spec.name}` has no throws to advise on. Let it extend `turn`.")
    card = position = machine.start
    for _, step in game.steps if game else ():
        position = after_step(machine, position, step)
        card = card if is_mid_turn(machine, position) else position
    if machine.observe(card, "over"):
        raise InputError("this game is over, so there is nothing to decide")
    card = _with_carried(machine, card, args.carried)
    if args.dice is not None:
        dice, throws = _dice(machine.spec, args.dice), 1 if args.throw is None else args.throw
    elif is_mid_turn(machine, position):
        dice, throws = machine.observe(position, "dice"), machine.observe(position, "throws")
    elif game and game.on_table:
        dice, throws = game.on_table
    else:
        sample = "".join(map(str, machine.spec.dice.sample))
        raise InputError(f"there are no dice on the table: give them, as in --dice {sample}")
    notes = list(_assumptions(machine, game, card, args)) if game else []
    return Situation(machine, card, after_throws(machine, card, throws, dice), notes)


def _recorded(path: str, rules: str | None, name: str | None) -> "tuple[Machine, GameVerdict]":
    from yahtzee_oracle.replay.report import replay

    report = replay(path, rules)
    games = report.games
    named = [game for game in games if name and game.name.casefold() == name.casefold()]
    numbered = [game for number, game in enumerate(games, 1) if str(number) == name]
    if name is not None:
        chosen = named or numbered
    elif games[-1].game.is_saved_steps:
        chosen = [report.last_game]
    else:
        chosen = [game for game in games if not game.over] or games[-1:]
    if len(chosen) != 1:
        problem = "has several unfinished games" if name is None else f"has no one game {name!r}"
        names = [f"{number} ({one_line(game.name)})" for number, game in enumerate(games[:12], 1)]
        raise InputError(f"{path} {problem}. Pick one with --game: {listed(names, 'or')}.")
    _require_possible(report.machine, chosen[0], path)
    return report.machine, chosen[0]


def _typed(args: argparse.Namespace) -> "tuple[Machine, GameVerdict | None]":
    machine = Machine(load_spec(DEFAULT if args.rules is None else args.rules))
    if not args.filled:
        return machine, None

    from yahtzee_oracle.records.spellings import box_spellings, squeeze
    from yahtzee_oracle.replay.verdicts import judge_points

    boxes, points = machine.spec.boxes, dict[str, int]()
    spellings = box_spellings(boxes)
    for name, number in _pairs(
        "--filled", args.filled, NUMBER, f"numbers from 0 up, as in {boxes[0]}=3"
    ):
        meant = [box for box in boxes if squeeze(name) in map(squeeze, spellings[box])]
        if name not in boxes and len(meant) != 1:
            fix = did_you_mean(name, boxes) or f"The boxes are: {', '.join(boxes)}."
            raise InputError(f"--filled: there is no box {name!r}. {fix}")
        if (box := name if name in boxes else meant[0]) in points:
            raise InputError(f"--filled gives {box} twice")
        points[box] = int(number)
    game = judge_points(machine, points, args.total)
    _require_possible(machine, game, None)
    return machine, game


def _require_possible(machine: Machine, game: "GameVerdict", path: str | None) -> None:
    from yahtzee_oracle.reporting.text import finding_text

    if game.findings:
        finding = game.findings[0]
        what = f"{path}, line {finding.sheet_line}" if path else "--filled"
        raise InputError(
            f"{what}: no game of `{machine.spec.name}` has this card.\n\n"
            + finding_text(finding, machine)
        )
    if game.undecided:
        raise InputError(f"it is not known whether this card is possible. {game.undecided}")


def _with_carried(machine: Machine, card: Position, given: Sequence[str]) -> Position:
    states = {state.rule.name: state for state in machine.spec.carried_states}
    for name, text in _pairs(
        "--carried", given, rf"-?{NUMBER}|[a-zA-Z_]\w*", "values, as in saved=2"
    ):
        if name not in states:
            carried = f"only {listed(states)}" if states else "nothing"
            raise InputError(f"--carried: `{machine.spec.name}` carries {carried} between turns")
        if (value := _value(states[name].type, text)) is None:
            raise InputError(
                f"--carried: `{name}` is of the type {states[name].type}, so not {text}"
            )
        card = with_state(machine, card, name, value)
    return card


def _value(kind: Type, text: str) -> int | None:
    if isinstance(kind, Bool):
        return {"false": False, "0": False, "true": True, "1": True}.get(text)
    if isinstance(kind, Enum) and text in kind.members:
        return kind.members.index(text)
    if isinstance(kind, Range) and text.lstrip("-").isdigit() and int(text) in values(kind):
        return int(text)
    return None


def _assumptions(
    machine: Machine, game: "GameVerdict", card: Position, args: argparse.Namespace
) -> Iterator[str]:
    spec = machine.spec
    has_total = args.total is not None or any(row.kind == "total" for row in game.game.sums)
    # Without the dice, the boxes' points do not show how many bonuses were earned.
    may_hide_bonuses = any(state.rule.name == "bonuses" for state in spec.states)
    if game.is_witness and may_hide_bonuses and not has_total:
        bonuses = machine.observe(card, "bonuses")
        how = "add a Total line" if args.record else "give --total"
        yield f"The card is taken to have bonuses = {bonuses}. If it has not, {how}."
    if not args.carried and any(isinstance(step, Enter) for _, step in game.steps):
        for state in spec.carried_states:
            value = written(state.type, card[spec.states.index(state)])
            yield (
                f"Not every throw is known, so `{state.rule.name}` is taken to be {value}."
                " If it is not, give --carried."
            )


def _pairs(flag: str, given: Iterable[str], value: str, what: str) -> Iterator[tuple[str, str]]:
    """Each NAME=VALUE of a flag. `value` is a pattern, and `what` says it in words."""
    for pair in (pair for text in given for pair in text.strip(", ").split(",")):
        if not (match := re.fullmatch(rf"\s*([^=]*?)\s*=\s*({value})\s*", pair)):
            raise InputError(f"{flag} takes names with {what}, not {pair!r}")
        yield match[1], match[2]


def _dice(spec: Spec, text: str) -> Dice:
    digits, dice = re.sub(r"[\s,-]", "", text), spec.dice
    if len(digits) != dice.count or not set(digits) <= set(map(str, dice.faces)):
        raise InputError(
            f"`{spec.name}` is played with {dice}: give a digit for each, as in"
            f" --dice {''.join(map(str, dice.sample))}, not {text!r}"
        )
    return tuple(map(int, digits))
