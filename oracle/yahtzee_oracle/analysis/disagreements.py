"""The ways in which two rule sets can answer a move differently, rule by rule."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

from yahtzee_oracle.analysis.pairing import Pair, Side, clamped
from yahtzee_oracle.game.replies import OBSERVATIONS
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Constant, Definition, Expr, Level
from yahtzee_oracle.proving.goals import with_arguments


@dataclass(frozen=True)
class Disagreement:
    """When the action, made with its own parameters, shows that the rule differs."""

    rule: str
    action: str
    condition: Expr


def disagreements(
    pair: Pair, level: Level, unlike_boxes: Collection[str]
) -> Iterator[Disagreement]:
    """Between them, they cover the first move of the level to which the replies differ.

    `unlike_boxes` are known to differ on an empty card already.
    """
    for action in (action.rule.name for action in pair.a.spec.moves_of(level)):
        ways = {} if level == Level.DEVICE else _refusals(pair, action)
        if level == Level.CARD:
            # Once only one game is over, its refusals follow from that difference.
            ways = {rule: pair.all_of([pair.agree("over"), way]) for rule, way in ways.items()}
            ways |= _entries(pair, unlike_boxes)
        else:
            unexplained = [*ways.values(), pair.stay_in_step(action, pair.parameters(action))]
            ways[action] = build.negation(pair.any_of(unexplained))
            ways = {
                rule: pair.all_of([pair.agree_below(action), way]) for rule, way in ways.items()
            }
        for rule, condition in ways.items():
            yield Disagreement(rule, action, condition)


def cards_diverge(pair: Pair) -> Disagreement:
    """An entry leaves two equal cards unequal, whether or not a reply shows that."""
    stays = pair.stay_in_step("enter", pair.parameters("enter"))
    parts = pair.all_of([pair.in_step(Level.CARD), build.negation(stays)])
    return Disagreement("what the card holds", "enter", parts)


def during_a_turn(pair: Pair, way: Disagreement) -> Expr:
    """A disagreement of the card, for the dice on the table and a box that a side may choose."""
    [box], entry = pair.parameters("choose"), pair.parameters("enter")
    given: list[Expr] = [pair.a.observed_value("dice"), box]
    if throws := max((side.spec.scoring_throws for side in pair.sides), key=len):
        given.append(clamped(throws, pair.a.observed_value("throws")))
    may_choose = pair.any_of(side.move("choose", [box]) for side in pair.sides)
    return pair.all_of([may_choose, with_arguments(way.condition, entry, given)])


def _refusals(pair: Pair, action: str) -> dict[str, Expr]:
    """One side allows the move, and this guard is the first of the other's to refuse it."""
    parameters = pair.parameters(action)
    ways: dict[str, list[Expr]] = {}
    for side, other in (pair.sides, pair.sides[::-1]):
        declared = side.spec.actions[action]
        holds: list[Expr] = [other.move(action, parameters)]
        for guard in declared.guards:
            test = Definition(guard.rule, declared.parameters, guard.condition)
            holds.append(
                build.call(test, side.arguments_for(test.parameters, parameters), side.place)
            )
            refuses = pair.all_of([*holds[:-1], build.negation(holds[-1])])
            ways.setdefault(guard.rule.name, []).append(refuses)
    return {rule: pair.any_of(conditions) for rule, conditions in ways.items()}


def _entries(pair: Pair, unlike_boxes: Collection[str]) -> dict[str, Expr]:
    """Both allow the entry, and it earns other points, another bonus, or something else."""
    dice, box, *_ = parameters = pair.parameters("enter")
    place, after = pair.a.place, pair.after("enter", parameters)

    def call(name: str, arguments: list[Expr], side: Side) -> Expr:
        return build.call(side.spec.definitions[name], map(side.own, arguments), place)

    def gain(name: str, side: Side) -> Expr:
        part = side.spec.bonus_parts.get(name)
        return build.gain(side.move("enter", parameters), part) if part else build.number(0, place)

    def is_reported_by(name: str) -> Expr:
        """The entry is in this box, and differs in its value or just as on an empty card."""
        chosen = build.equal(box, Constant(box.type, place, pair.a.shared.members.index(name)))
        unlike_value = build.negation(pair.alike(partial(call, name, [dice])))
        return pair.all_of([chosen, pair.any_of([unlike_value, as_on_an_empty_card])])

    as_on_an_empty_card = pair.all_of(
        build.equal(side.points(parameters), side.on_an_empty_card(side.points(parameters)))
        for side in pair.sides
    )
    same_points = pair.alike(lambda side: side.points(parameters))
    explained = pair.any_of([same_points, *map(is_reported_by, unlike_boxes)])
    ways: dict[str, Expr] = {"points": build.negation(explained)}
    same_so_far = [pair.agree("score"), same_points]
    bonuses = dict.fromkeys(name for side in pair.sides for name in side.spec.bonus_parts)
    same_gains = {name: pair.alike(partial(gain, name)) for name in bonuses}
    for name in OBSERVATIONS:
        parted = [pair.agree(name), build.negation(after.agree(name))]
        ways[name] = pair.all_of([*same_so_far, *same_gains.values(), *parted])
    for name, same_gain in same_gains.items():
        ways[name] = pair.all_of([*same_so_far, build.negation(same_gain)])
    shows: list[Expr] = [side.move("enter", parameters) for side in pair.sides]
    shows.append(build.negation(after.agree(*OBSERVATIONS)))
    return {rule: pair.all_of([*shows, condition]) for rule, condition in ways.items()}
