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
from yahtzee_oracle.language.types import Map, Range, values


def ranges(spec: Spec) -> Iterator[Property]:
    """Each state that holds numbers keeps them within its declared range."""
    for state in spec.states:
        name, place, type = state.rule.name, state.rule.place, state.type
        cells: list[Expr] = [build.read(state, place)]
        if isinstance(type, Map):
            positions = (build.number(key - type.key.low, place) for key in values(type.key))
            cells = [Index(type.value, place, cells[0], position) for position in positions]
            type = type.value
        if isinstance(type, Range):
            low, high = build.number(type.low, place), build.number(type.high, place)
            pairs = (pair for cell in cells for pair in ((low, cell), (cell, high)))
            within = build.condition("and", (build.condition("<=", p, place) for p in pairs), place)
            rule = Rule(f"range_of_{name}", f"`{name}` stays within {type}.", (), place)
            yield Property(rule, "invariant", (), within, state.level)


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
        outcomes: list[Expr] = [now]
        for statement in statements(action.body):
            if isinstance(statement, Do):
                outcomes.append(build.after(statement.move, now, place))
            elif isinstance(statement, Reset):
                outcomes.append(start)
        result = build.after(build.move(action), now, place)
        matches = (build.equal(result, outcome) for outcome in outcomes)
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
