"""The properties that a rule set claims just by its declarations."""

from collections.abc import Iterator

from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import (
    Action,
    Constant,
    Do,
    Expr,
    Index,
    Level,
    Property,
    Reset,
    Rule,
    Spec,
    statements,
)
from yahtzee_oracle.language.types import Map, Range, Type, values


def ranges(spec: Spec) -> Iterator[Property]:
    """Each state that holds numbers keeps them within its declared range."""
    for state in spec.states:
        name, place, type = state.rule.name, state.rule.place, state.type
        if bounds := _bounds(build.read(state, place), type):
            sentence = f"`{name}` stays within {type.value if isinstance(type, Map) else type}."
            rule = Rule(f"range_of_{name}", sentence, (), place)
            yield Property(
                rule, "invariant", (), build.condition("and", bounds, place), state.level
            )


def _bounds(expr: Expr, type: Type) -> list[Expr]:
    """That each number in the value is within the type's range."""
    place = expr.place
    if isinstance(type, Map):
        positions = (build.number(key - type.key.low, place) for key in values(type.key))
        entries = (Index(type.value, place, expr, position) for position in positions)
        return [bound for entry in entries for bound in _bounds(entry, type.value)]
    if not isinstance(type, Range):
        return []
    low, high = build.number(type.low, place), build.number(type.high, place)
    return [build.condition("<=", pair, place) for pair in ((low, expr), (expr, high))]


def follows(spec: Spec, level: Level) -> Property:
    """Each move of the level makes at most one legal move below, or starts a new game there.

    So whatever holds in every game of the level below holds at this level too.
    """
    rule = spec.levels[level]
    assert rule is not None
    place, below = rule.place, Level(level - 1)
    states = spec.states_of(below)
    now = build.snapshot(str(below), (build.read(state, place) for state in states), place)
    start = build.snapshot(str(below), (state.initial for state in states), place)

    def is_legal_below(action: Action) -> Expr:
        result = build.after(build.move(action), now, place)
        matches: list[Expr] = [build.equal(result, now)]
        for statement in statements(action.body):
            if isinstance(statement, Do):
                move = statement.move
                # The level below is proved only for arguments of the declared types.
                given = zip(move.arguments, move.action.parameters, strict=True)
                valid = [bound for argument, p in given for bound in _bounds(argument, p.type)]
                made = build.equal(result, build.after(move, now, place))
                matches.append(build.condition("and", [*valid, made], place))
            elif isinstance(statement, Reset):
                matches.append(build.equal(result, start))
        return build.condition("or", matches, place)

    actions = spec.moves_of(level)
    parameters = {p.name: p for action in actions for p in action.parameters}
    condition = build.condition("and", map(is_legal_below, actions), place)
    return Property(rule, "always", tuple(parameters.values()), condition, level)


def each_box_once(spec: Spec) -> Property:
    """No game enters a box twice: it must be open, it is then filled, and it stays so."""
    enter, filled = spec.actions["enter"], spec.observed["filled"]
    place, move, box = enter.rule.place, build.move(enter), enter.parameters[1]

    def implies(premise: Expr, conclusion: Expr) -> Expr:
        return build.condition("implies", (premise, conclusion), place)

    chosen = build.index(filled, box, place)
    parts = [implies(move, build.negation(chosen))]
    parts.append(implies(move, build.after(move, chosen, place)))
    for number in values(spec.box_type):
        other = build.index(filled, Constant(spec.box_type, place, number), place)
        parts.append(implies(other, build.after(move, other, place)))
    rule = Rule("each_box_once", "No game enters a box twice.", (), place)
    condition = build.condition("and", parts, place)
    return Property(rule, "always", enter.parameters, condition, Level.CARD)
