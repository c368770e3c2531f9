"""The properties that a rule set claims just by its declarations, and candidate invariants."""

from collections.abc import Iterator

from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import (
    Action,
    Assign,
    Constant,
    Do,
    Expr,
    Index,
    Level,
    Property,
    Reset,
    Rule,
    Spec,
    State,
    statements,
)
from yahtzee_oracle.language.types import Map, Range, Type, values

STEEPEST_GROWTH = 4


def range_of(state: State) -> Property | None:
    """A state that holds numbers keeps them within its declared range."""
    name, place, type = state.rule.name, state.rule.place, state.type
    if not (bounds := _bounds(build.read(state, place), type)):
        return None
    sentence = f"`{name}` stays within {type.value if isinstance(type, Map) else type}."
    rule = Rule(f"range_of_{name}", sentence, (), place)
    return Property(rule, "invariant", (), build.condition("and", bounds, place), state.level)


def candidate_growth_bounds(spec: Spec) -> Iterator[Property]:
    """A number that carries over may grow by at most so much a turn. Induction keeps what is true.

    Without such a bound, a solver adds up the turns of a whole game case by case.
    """
    for state in spec.carried_states:
        if not isinstance(state.type, Range):
            continue
        place, filled = state.rule.place, spec.observed["filled"]
        tests = [build.index(filled, build.number(n, place), place) for n in values(spec.box_type)]
        zero, now = build.number(0, place), build.read(state, place)
        widest = (state.type.high - state.type.low) // len(spec.boxes)
        for step in sorted({*range(1, min(widest, STEEPEST_GROWTH) + 1), widest}):
            steps = [
                build.cases([(test, build.number(step, place))], zero, place) for test in tests
            ]
            most = build.arithmetic("+", [state.initial, *steps], place)
            rule = Rule(f"{state.rule.name}_grows_by_at_most_{step}", "", (), place)
            yield Property(
                rule, "invariant", (), build.condition("<=", (now, most), place), state.level
            )


def candidate_constants(spec: Spec, level: Level) -> Iterator[Property]:
    """A state may never change, as when no move of the turn or the device can get to it."""
    for state in spec.states_of(level):
        place = state.rule.place
        rule = Rule(f"{state.rule.name}_never_changes", "", (), place)
        condition = build.equal(build.read(state, place), state.initial)
        yield Property(rule, "invariant", (), condition, level)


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


def each_box_once(spec: Spec, action: Action) -> Property:
    """The action takes no box twice: it must be open, it is then filled, and it stays so."""
    place, move, filled = action.rule.place, build.move(action), spec.observed["filled"]
    box = next(parameter for parameter in action.parameters if parameter.type == spec.box_type)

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
    return Property(rule, "always", action.parameters, condition, action.level)


def written_by(action: Action) -> Iterator[State]:
    """The states that a move can change."""
    for statement in statements(action.body):
        match statement:
            case Assign(state=state):
                yield state
            case Reset(states):
                yield from states
            case Do(move):
                yield from written_by(move.action)
