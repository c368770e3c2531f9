"""From a name or a path to a checked `Spec`, and from a claim's text to a `Property`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Literal, cast
from weakref import WeakKeyDictionary

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language import build, files, interface, limits
from yahtzee_oracle.language.expressions import NUMBER, Scope, whole_number
from yahtzee_oracle.language.merge import Declaration, Merged, comment_above
from yahtzee_oracle.language.names import Resolver, stay_within
from yahtzee_oracle.language.parser import Syntax, parse
from yahtzee_oracle.language.source import Place, RuleError, Source
from yahtzee_oracle.language.tree import (
    Action,
    Allowed,
    Constant,
    Definition,
    Example,
    Expr,
    Level,
    Property,
    Rule,
    Spec,
    Summary,
)
from yahtzee_oracle.language.types import BOOL, DICE, DIE, FACE, Range, Type, describe, join, values

_RESOLVERS: WeakKeyDictionary[Spec, Resolver] = WeakKeyDictionary()


def load_spec(name_or_path: str | Path) -> Spec:
    return spec_from(files.source_at(files.find(name_or_path)))


def spec_from(*sources: Source) -> Spec:
    """The rule set of these files, each laid over those before it. The last gives its name."""
    parsed = files.with_ancestors(*sources)
    merged = Merged()
    for file in parsed:
        merged.add_file(file)
    try:
        return _checked(merged, parsed)
    except RuleError as error:
        raise _at_its_cause(error, merged, [file.place.source for file in parsed]) from None


def _at_its_cause(error: RuleError, merged: Merged, sources: list[Source]) -> RuleError:
    """An inherited rule that stops making sense is the fault of the change that it uses."""
    later = sources[sources.index(error.place.source) + 1 :]
    for name in re.findall(r"\w+", error.place.text):
        found = merged.declarations.get(name)
        place = found.rule.place if found else merged.withdrawn.get(name)
        if place and place.source in later:
            if found:
                problem = f"this `{name}` does not fit its use at {error.place}: {error.problem}"
                fix = "Keep the parameters and the kind of value, or override that rule too."
            else:
                problem = f"`{name}` is withdrawn, but the rule at {error.place} needs it"
                fix = "Override or withdraw that rule too."
            return RuleError(place, problem, fix)
    return error


def _checked(merged: Merged, parsed: list[Syntax]) -> Spec:
    own = parsed[-1]
    start = Place(own.place.source, 0, 0)
    names = Resolver(merged, start)
    checked = {
        declaration.rule.name: names.checked(declaration)
        for declaration in merged.of_kind("type", "state", "box", "def", "action")
    }
    actions = {name: item for name, item in checked.items() if isinstance(item, Action)}
    observed = _check_interface(names, actions, start)
    heading = [part.place for part in own.parts if part.kind == "extends"]
    spec = Spec(
        name=Path(start.source.name).stem,
        description=comment_above(heading[0]) if heading else "",
        sources=tuple(file.place.source for file in parsed),
        box_type=names.box_type,
        rows=names.rows,
        levels=dict(sorted(merged.levels.items())),
        states=tuple(checked[state.rule.name] for state in merged.of_kind("state")),
        definitions={name: item for name, item in checked.items() if isinstance(item, Definition)},
        actions=actions,
        observed=observed,
        properties=tuple(_property(names, d) for d in merged.of_kind("invariant", "theorem")),
        examples=tuple(_examples(names, start.source)),
        summary=next((_summary(names, found) for found in merged.of_kind("summary")), None),
    )
    _RESOLVERS[spec] = names
    return spec


def claim_from(spec: Spec, text: str) -> Property:
    if len(text) > limits.FILE_BYTES:
        raise InputError(f"the claim is longer than the limit of {limits.FILE_BYTES:,} characters")
    syntax = parse(Source("claim", text), "claim")
    names = _RESOLVERS[spec]
    names.written_out = 0
    condition = Scope(names, {}).check(syntax.parts[0], BOOL)
    rule = Rule(text, "", (), syntax.place)
    return Property(rule, "always", (), condition, max(Level.CARD, condition.level))


def _check_interface(names: Resolver, actions: dict[str, Action], start: Place) -> dict[str, Expr]:
    levels = [level for level in Level if Level.CARD <= level <= max(names.merged.levels)]
    for level in levels:
        if level not in names.merged.levels:
            raise RuleError(start, f"the level `{level}` is missing", "Add `extends turn`.")
    moves = {
        name: (level, parameters)
        for level in levels
        for name, parameters in interface.moves(names.box_type)[level].items()
    }
    for name in actions.keys() - moves.keys():
        raise RuleError(
            actions[name].rule.place,
            f"`{name}` is not a move that a player can make",
            f"Use `extend action` on one of: {', '.join(moves)}.",
        )
    for name, (level, parameters) in moves.items():
        _check_signature(names, "action", name, parameters, level, start)
    wanted: dict[str, Type] = {"dice": DICE, "box": names.box_type}
    points = _check_signature(names, "def", "points", wanted, Level.CARD, start)
    _check_result(cast(Definition, points).body, NUMBER, "points", Level.CARD)

    observed = {}
    for level in levels:
        for name, type in interface.observed(names.box_type)[level].items():
            found = names.merged.declarations.get(name)
            if found and found.kind == "state":
                expr: Expr = build.read(names.checked(found), found.rule.place)
            else:
                definition = cast(
                    Definition, _check_signature(names, "def", name, {}, level, start)
                )
                expr = build.call(definition, (), definition.rule.place)
            _check_result(expr, type, name, level)
            observed[name] = expr
    return observed


def _check_signature(
    names: Resolver, kind: str, name: str, parameters: dict[str, Type], level: Level, start: Place
) -> Action | Definition:
    listed = ", ".join(f"{parameter}: {type}" for parameter, type in parameters.items())
    heading = f"{kind} {name}({listed})" if listed else f"{kind} {name}"
    found = names.merged.declarations.get(name)
    if found and found.kind == kind:
        item: Action | Definition = names.checked(found)
        given = [(parameter.name, parameter.type) for parameter in item.parameters]
        if given == list(parameters.items()) and (kind == "def" or found.level == level):
            return item
    raise RuleError(
        found.rule.place if found else names.merged.withdrawn.get(name, start),
        f"the level `{level}` needs `{heading}`",
        "Declare it just so, or inherit it: `extends card, turn` brings the card and the turn.",
    )


def _check_result(expr: Expr, wanted: Type, name: str, level: Level) -> None:
    if join(expr.type, wanted) is None:
        problem = f"`{name}` is {describe(expr.type)}, but must be {describe(wanted)}"
        raise RuleError(expr.place, problem, "Give this another name.")
    stay_within(expr, level, f"`{name}`", f"Use only the state of the level `{level}`.")


def _property(names: Resolver, declaration: Declaration) -> Property:
    rule, parts = declaration.rule, declaration.syntax.parts
    if declaration.kind == "invariant":
        condition = Scope(names, {}).check(parts[1], BOOL)
        return Property(rule, "invariant", (), condition, max(Level.CARD, condition.level))
    locals = names.parameters(parts[1])
    scope, body, parameters = Scope(names, locals), parts[2], tuple(locals.values())
    if body.kind != "extreme":
        condition = scope.check(body.parts[0], BOOL)
        return Property(rule, body.kind, parameters, condition, max(Level.CARD, condition.level))
    word, measured, bound, when = body.parts
    measure = scope.check(measured, Range(0, 0))
    condition = scope.check(when, BOOL) if when else build.truth(True, body.place)
    level = max(Level.CARD, condition.level, measure.level)
    kind = cast(Literal["highest", "lowest"], word.text)
    return Property(rule, kind, parameters, condition, level, measure, whole_number(bound))


def _summary(names: Resolver, declaration: Declaration) -> Summary:
    parts = tuple(Scope(names, {}).check(part) for part in declaration.syntax.parts)
    for part in parts:
        stay_within(part, Level.CARD, "the summary", "It describes the card between turns.")
    return Summary(declaration.rule, parts)


def _examples(names: Resolver, own: Source) -> list[Example]:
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
    scope = Scope(names, {})
    *steps, ending = syntax.parts
    moves = tuple(scope.move(s) if s.kind == "move" else _entry(names, s) for s in steps)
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


def _entry(names: Resolver, syntax: Syntax) -> Allowed:
    digits, box = syntax.parts
    faces = tuple(map(int, digits.text))
    if len(faces) != DIE.high or not set(faces) <= set(values(FACE)):
        raise digits.error(
            "these are not five dice", "Write five faces from 1 to 6, as in `12334`."
        )
    names.declaration(box, ("box",))
    enter = names.checked(names.merged.declarations["enter"])
    arguments = (Constant(DICE, digits.place, faces), cast(Expr, names.meaning(box)))
    return Allowed(BOOL, syntax.place, enter, arguments)
