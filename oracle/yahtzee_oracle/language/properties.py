"""Checks what a rule set says about its own games: theorems, the summary and worked examples."""

from contextlib import suppress
from typing import cast

from yahtzee_oracle.language import build
from yahtzee_oracle.language.expressions import Scope
from yahtzee_oracle.language.merge import Declaration
from yahtzee_oracle.language.names import Resolver
from yahtzee_oracle.language.parser import Syntax
from yahtzee_oracle.language.requirements import NUMBER, stay_within, whole_number
from yahtzee_oracle.language.source import RuleError, Source
from yahtzee_oracle.language.tree import (
    Allowed,
    Constant,
    Example,
    Expr,
    Level,
    Local,
    Property,
    Read,
    Summary,
    walk,
)
from yahtzee_oracle.language.types import BOOL


def property_from(names: Resolver, declaration: Declaration) -> Property:
    rule, parts = declaration.rule, declaration.syntax.parts
    if declaration.kind == "invariant":
        condition = Scope(names, {}, declaration.level).check(parts[1], BOOL)
        return Property(rule, "invariant", (), condition, max(Level.CARD, condition.level))
    locals, body = names.parameters(parts[1]), parts[2]
    # A theorem that leaves the throw out of `enter` or `points` speaks of every throw.
    throw = Local(names.throw_type, rule.place, "throw") if names.throw_type else None
    scope = Scope(names, locals, declaration.level, throw)
    if body.kind == "extreme":
        word, measured, number, when = body.parts
        kind, bound, measure = word.text, whole_number(number), scope.check(measured, NUMBER)
        condition = scope.check(when, BOOL) if when else build.truth(True, body.place)
    else:
        kind, bound, measure = body.kind, 0, None
        condition = scope.check(body.parts[0], BOOL)
    stated = [condition, measure] if measure else [condition]
    parameters = tuple(locals.values())
    if throw and any(part is throw for expr in stated for part in walk(expr)):
        parameters += (throw,)
    level = max(Level.CARD, *(expr.level for expr in stated))
    return Property(rule, kind, parameters, condition, level, measure, bound)


def summary_from(names: Resolver, declaration: Declaration) -> Summary:
    listed = [Scope(names, {}).check(part) for part in declaration.syntax.parts]
    # What a turn carries over is always part of the summary, whether or not it is listed.
    parts = tuple(p for p in listed if not (isinstance(p, Read) and p.level == Level.GAME))
    for part in parts:
        fix = "It describes the card between turns. Of the turn, list only whole states."
        stay_within(part, Level.CARD, "the summary", fix)
    return Summary(declaration.rule, parts)


def examples_from(names: Resolver, own: Source) -> list[Example]:
    examples = []
    for syntax in names.merged.examples:
        if syntax.place.source is own:
            examples.append(_example(names, syntax, inherited=False))
        else:
            # An inherited example may name a box or a guard that this rule set has withdrawn.
            with suppress(RuleError):
                examples.append(_example(names, syntax, inherited=True))
    return examples


def _example(names: Resolver, syntax: Syntax, inherited: bool) -> Example:
    last_throw = build.number(names.throw_type.high, syntax.place) if names.throw_type else None
    scope = Scope(names, {}, throw=last_throw)
    *steps, ending = syntax.parts
    moves = tuple(
        scope.move(s) if s.kind == "move" else _entry(names, s, last_throw) for s in steps
    )
    for move in moves:
        if move.action.level != moves[0].action.level:
            raise RuleError(
                move.place, "this move is of another level than the first", "Keep to one level."
            )
    if ending.kind == "gives":
        return Example(syntax.place, moves, scope.check(ending.parts[0], BOOL), inherited)
    name = names.declaration(ending.parts[0], ("require",)).rule.name
    actions = [names.checked(action) for action in names.merged.of_kind("action")]
    guard = next(g for action in actions for g in action.guards if g.rule.name == name)
    return Example(syntax.place, moves, guard, inherited)


def _entry(names: Resolver, syntax: Syntax, throw: Expr | None) -> Allowed:
    digits, box = syntax.parts
    faces = tuple(map(int, digits.text))
    dice, count = names.dice, names.dice.count_in_words
    if len(faces) != dice.count or not set(faces) <= set(dice.faces):
        sample = "".join(map(str, dice.sample))
        raise digits.error(
            f"these are not {count} dice",
            f"Write {count} faces from 1 to {dice.faces[-1]}, as in `{sample}`.",
        )
    names.declaration(box, ("box",))
    enter = names.checked(names.merged.declarations["enter"])
    arguments = (Constant(dice.type, digits.place, faces), cast(Expr, names.meaning(box)))
    return Allowed(BOOL, syntax.place, enter, (*arguments, throw) if throw else arguments)
