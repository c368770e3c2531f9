"""Branch goals: both sides of each condition in the rules, and the values around each boundary.

A condition counts only where it decides the outcome: the rest of its `and` holds, the rest of its
`or` does not, and the `if` around it has taken its branch. So `upper_subtotal >= 63` gives five
goals: true, false, and a Sub-Total of 62, 63 and 64.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from yahtzee_oracle.check.cases.coverage import rules_behind, rules_in_play
from yahtzee_oracle.check.rewriting import inlined
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import (
    Action,
    Allowed,
    Assign,
    Call,
    Cases,
    Constant,
    Definition,
    Do,
    Expr,
    Guard,
    Index,
    Level,
    Local,
    Operation,
    Read,
    Spec,
    Statement,
    When,
)
from yahtzee_oracle.language.types import BOOL, Enum, Map, Range, Type, Value, values

# Conditions that must all hold.
Context = tuple[Expr, ...]

# For each comparison, the differences of left and right between which its outcome changes.
COMPARISONS = {"==": (0,), "!=": (0,), "<": (-1, 0), ">=": (-1, 0), "<=": (0, 1), ">": (0, 1)}
# What a target shows at each level, as far as the rules work it out.
SHOWN = {
    Level.CARD: ("total", "upper_subtotal", "bonuses", "over"),
    Level.GAME: (),
    Level.DEVICE: ("on", "rolling", "counting", "dice_shown", "shown_total"),
}
# Each value of a number that the card keeps is a goal, if there are no more than these.
FEW_VALUES = 20


class BranchGoal(NamedTuple):
    action: Action | None
    """The move that is to be tried. With None, the goal is a position."""
    condition: Expr
    """On the position, and on the parameters of the action."""
    branch: Expr
    """The part of the condition that this goal is about. The rest lets it decide the outcome."""
    rules: frozenset[str]
    """The rules that are exercised by reaching this goal, and that a game may do without."""
    wording: str
    """Completes "a game in which ..."."""
    is_essential: bool
    """Whether a report should say so if no game reaches it. The others are often out of reach."""

    @property
    def is_boundary(self) -> bool:
        return isinstance(self.branch, Operation) and self.branch.operator == "=="


class _Branch(NamedTuple):
    context: Context
    """It ends with the branch itself."""
    rules: frozenset[str]
    wording: str = ""
    is_essential: bool = False


def goals_of(spec: Spec, level: Level) -> list[BranchGoal]:
    """The goals of a level's own rules."""
    below = rules_in_play(spec, [lower for lower in spec.levels if lower < level])
    # What the card shows has goals of its own, and needs no more for each guard that reads it.
    in_actions = _Walk(level, [*below, *SHOWN[level]] if level == Level.CARD else below)
    found: dict[Action | None, list[_Branch]] = {
        action: [*in_actions.action(action)] for action in spec.moves_of(level)
    }
    walk = _Walk(level, below)
    found[None] = [b for name in SHOWN[level] for b in walk.expression(spec.observed[name], ())]
    if level == Level.CARD:
        found[None] += _values_of_counters(spec)
    always = {name for each in found.values() for b in each if not b.context for name in b.rules}
    goals = [
        _goal(action, same, always)
        for action, branches in found.items()
        for same in _grouped(branches, level)
    ]
    return [goal for goal in goals if goal.wording or goal.rules]


def theorem_goals(spec: Spec) -> Iterator[Expr]:
    """The cards that the theorems say some game reaches, such as one with the highest total.

    A theorem speaks of every value of its parameters, so each is a goal. Of many, a few are taken.
    """
    for theorem in spec.properties:
        if theorem.level > Level.CARD or theorem.kind not in ("sometimes", "highest", "lowest"):
            continue
        place, condition = theorem.rule.place, theorem.condition
        if theorem.measure is not None:
            at_bound = build.equal(theorem.measure, build.number(theorem.bound, place))
            condition = build.condition("and", (condition, at_bound), place)
        definition = Definition(theorem.rule, theorem.parameters, condition)
        choices = [[Constant(p.type, place, v) for v in _some(p.type)] for p in theorem.parameters]
        for arguments in islice(product(*choices), FEW_VALUES):
            yield build.call(definition, arguments, place)


def _some(type: Type) -> Sequence[Value]:
    """All the values of a small type, and the two ends of a large one."""
    if isinstance(type, Map):
        return [(value,) * len(values(type.key)) for value in _some(type.value)]
    if isinstance(type, Range | Enum):
        return values(type) if type.high - type.low < FEW_VALUES else (type.low, type.high)
    return (False, True)


def _grouped(branches: Iterable[_Branch], level: Level) -> Iterable[list[_Branch]]:
    """The branches that make one goal.

    A `for` is written out, so one condition of the text becomes many. On the card each is a goal,
    as each box may have a fault of its own. Above the card, any one of them will do.
    """
    groups: dict[Hashable, list[_Branch]] = {}
    for branch in (branch for branch in branches if branch.context):
        if level == Level.CARD:
            key: Hashable = frozenset(map(_shape, branch.context))
        else:
            key = branch.wording or branch.rules
        groups.setdefault(key, []).append(branch)
    return groups.values()


def _goal(action: Action | None, same: list[_Branch], always: set[str]) -> BranchGoal:
    branch = same[0].context[-1]
    contexts = {frozenset(map(_shape, each.context)): each.context for each in same}
    # Cheap conditions come first, as most goals fail at once.
    ways = [build.condition("and", sorted(c, key=_cost), branch.place) for c in contexts.values()]
    rules = frozenset(name for each in same for name in each.rules) - always
    condition = ways[0] if len(ways) == 1 else build.condition("or", ways, branch.place)
    wording = next((each.wording for each in same if each.wording), "")
    return BranchGoal(action, condition, branch, rules, wording, same[0].is_essential)


class _Walk:
    """Goes through a level's rules. Those in `rules_below` have goals at a lower level already."""

    def __init__(self, level: Level, rules_below: Collection[str]) -> None:
        self._level, self._rules_below = level, set(rules_below)

    def action(self, action: Action) -> Iterator[_Branch]:
        allowed = build.move(action)
        yield _Branch((allowed,), frozenset([action.rule.name]), "it is allowed", True)
        moves = [statement.move for statement in action.body if isinstance(statement, Do)]
        needed = [*(guard.condition for guard in action.guards), *moves]
        for guard in (guard for guard in action.guards if guard.checked):
            others = tuple(other for other in needed if other is not guard.condition)
            yield _Branch((*others, build.negation(guard.condition)), _named(guard))
            yield from self.expression(guard.condition, others)
        for move in moves:
            yield from _refusals(move, tuple(other for other in needed if other is not move))
        yield from self._statements(action.body, (allowed,))

    def _statements(self, body: Iterable[Statement], context: Context) -> Iterator[_Branch]:
        for statement in body:
            if isinstance(statement, When):
                yield from self.expression(statement.condition, context)
                yield from self._statements(statement.body, (*context, statement.condition))
            elif isinstance(statement, Assign):
                yield from self.expression(statement.value, context)

    def expression(
        self, expr: Expr, context: Context, rules: frozenset[str] = frozenset()
    ) -> Iterator[_Branch]:
        """`rules` are the definitions whose body this is."""
        if isinstance(expr, Call) and self._looks_into(expr.definition):
            yield from self.expression(inlined(expr), context, rules | {expr.definition.rule.name})
            return
        # What depends on the dice and the box alone is tried for every roll, and needs no goals.
        is_swept = self._level == Level.CARD and expr.level == Level.SCORE
        if is_swept or isinstance(expr, Call):
            rules |= rules_behind([expr]) - self._rules_below
        if expr.type == BOOL and not isinstance(expr, Constant):
            for side, truth in ((expr, "true"), (build.negation(expr), "false")):
                yield _Branch((*context, side), rules, f"{_quoted(expr)} is {truth}", True)
        elif rules:
            yield _Branch(context, rules)
        if isinstance(expr, Allowed):
            yield from _refusals(expr, context)
        if not is_swept:
            yield from _around_boundary(expr, context)
            for part, needed in _deciding_parts(expr):
                yield from self.expression(part, (*context, *needed))

    def _looks_into(self, definition: Definition) -> bool:
        return definition.body.level > Level.SCORE and definition.rule.name not in self._rules_below


def _refusals(move: Allowed, context: Context) -> Iterator[_Branch]:
    """Each guard refuses the move of a lower level. The level above may well prevent that."""
    action = move.action

    def in_callers_terms(expr: Expr) -> Expr:
        wrapped = Definition(action.rule, action.parameters, expr)
        return inlined(build.call(wrapped, move.arguments, move.place))

    for statement in action.body:
        if isinstance(statement, Guard):
            passes = in_callers_terms(statement.condition)
            if statement.checked:
                yield _Branch((*context, build.negation(passes)), _named(statement))
            context = (*context, passes)
        elif isinstance(statement, Do):
            inner = in_callers_terms(statement.move)
            assert isinstance(inner, Allowed)
            yield from _refusals(inner, context)


def _named(guard: Guard) -> frozenset[str]:
    return frozenset([guard.rule.name])


def _quoted(expr: Expr) -> str:
    return f"`{' '.join(expr.place.text.split())}` ({expr.place})"


def _deciding_parts(expr: Expr) -> Iterator[tuple[Expr, Context]]:
    """Each part, with what must hold for its value to matter."""
    match expr:
        case Operation(operator="and" | "or" as operator, operands=operands):
            for part in operands:
                others = [other for other in operands if other is not part]
                yield part, tuple(others if operator == "and" else map(build.negation, others))
        case Operation(operator="implies", operands=(premise, conclusion)):
            yield premise, (build.negation(conclusion),)
            yield conclusion, (premise,)
        case Cases(arms=arms, otherwise=otherwise):
            passed: Context = ()
            for test, value in arms:
                yield test, passed
                yield value, (*passed, test)
                passed += (build.negation(test),)
            yield otherwise, passed
        case Operation() | Index() | Call():
            yield from ((child, ()) for child in expr.children)


def _around_boundary(expr: Expr, context: Context) -> Iterator[_Branch]:
    """For a comparison of numbers: the left is one below the right, equal to it, and one above."""
    if not (isinstance(expr, Operation) and expr.operator in COMPARISONS):
        return
    (left, right), place = expr.operands, expr.place
    if isinstance(left.type, Range) and isinstance(right.type, Range):
        for step, words in ((-1, "one below"), (0, "equal to"), (1, "one above")):
            if left.type.low - right.type.high <= step <= left.type.high - right.type.low:
                beside = build.arithmetic("+", [right, build.number(step, place)], place)
                side = build.condition("==", (left, beside), place)
                wording = f"the left side of {_quoted(expr)} is {words} the right"
                is_essential = step in COMPARISONS[expr.operator]
                yield _Branch((*context, side), frozenset(), wording, is_essential)


def _values_of_counters(spec: Spec) -> Iterator[_Branch]:
    for state in spec.states_of(Level.CARD):
        type, place = state.type, state.rule.place
        if isinstance(type, Range) and type.high - type.low < FEW_VALUES:
            for value in range(type.low, type.high + 1):
                has_value = build.equal(build.read(state, place), build.number(value, place))
                yield _Branch((has_value,), frozenset(), f"`{state.rule.name}` is {value}")


def _cost(expr: Expr) -> tuple[bool, int]:
    return expr.level > Level.SCORE, expr.size


def _shape(expr: Expr) -> Hashable:
    """Equal for two expressions that say the same in the same way."""
    own: Hashable = None
    match expr:
        case Operation(operator="not", operands=(Operation(operator="not", operands=(twice,)),)):
            return _shape(twice)
        case Constant(value=own) | Local(name=own) | Read(state=own) | Operation(operator=own):
            pass
        case Call(definition=own) | Allowed(action=own):
            pass
    return type(expr).__name__, own, tuple(map(_shape, expr.children))
