"""The typed tree that every back end reads.

Names are resolved to the objects that they mean, and each `for` is written out, so a back end needs
no scopes but a rule's parameters.
"""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, TypeAlias

from yahtzee_oracle.language.once import cached_property
from yahtzee_oracle.language.source import Place, Source
from yahtzee_oracle.language.types import DiceSet, Enum, Map, Range, Type, Value


class Level(IntEnum):
    """Each level sees the state of those below it. SCORE has none."""

    SCORE = 0
    CARD = 1
    GAME = 2
    DEVICE = 3

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Rule:
    """What people are told about a declaration."""

    name: str
    sentence: str
    readings: tuple[str, ...]
    place: Place


# ---- Expressions


@dataclass(frozen=True, eq=False)
class Node:
    type: Type
    place: Place = field(repr=False)

    @property
    def children(self) -> tuple["Expr", ...]:
        return ()

    @property
    def uses(self) -> tuple["Expr", ...]:
        """The children, and the expressions of the definitions and actions named here."""
        return self.children

    @cached_property
    def level(self) -> Level:
        """The highest level whose state this reads."""
        return max((part.level for part in self.uses), default=Level.SCORE)

    @cached_property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.uses), default=0)

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.uses)


class Leaf(Node):
    level = Level.SCORE
    depth = size = 1


@dataclass(frozen=True, eq=False)
class Constant(Leaf):
    value: Value


@dataclass(frozen=True, eq=False)
class Local(Leaf):
    """A parameter of the rule that this stands in."""

    name: str


@dataclass(frozen=True, eq=False)
class Read(Node):
    state: "State"

    @cached_property
    def level(self) -> Level:
        return self.state.level


# `+ and or min max` take any number of operands. `/` and `%` have a positive constant divisor.
# `showing` is how many of the dice show a face. `tuple` makes a map or a snapshot.
Operator: TypeAlias = Literal[
    "not", "and", "or", "implies",
    "==", "!=", "<", "<=", ">", ">=",
    "+", "negative", "*", "/", "%", "min", "max",
    "showing", "tuple",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Operation(Node):
    operator: Operator
    operands: tuple["Expr", ...]

    @property
    def children(self) -> tuple["Expr", ...]:
        return self.operands


@dataclass(frozen=True, eq=False)
class Cases(Node):
    """The value of the first condition that holds."""

    arms: tuple[tuple["Expr", "Expr"], ...]
    otherwise: "Expr"

    @property
    def children(self) -> tuple["Expr", ...]:
        return (*(part for arm in self.arms for part in arm), self.otherwise)

    @cached_property
    def size(self) -> int:
        taken = max(self.otherwise.size, *(value.size for _, value in self.arms))
        return 1 + taken + sum(condition.size for condition, _ in self.arms)


@dataclass(frozen=True, eq=False)
class Index(Node):
    """An entry of a map, by its position from 0, which is always within the map."""

    map: "Expr"
    position: "Expr"

    @property
    def children(self) -> tuple["Expr", ...]:
        return (self.map, self.position)


@dataclass(frozen=True, eq=False)
class Call(Node):
    definition: "Definition"
    arguments: tuple["Expr", ...]

    @property
    def children(self) -> tuple["Expr", ...]:
        return self.arguments

    @property
    def uses(self) -> tuple["Expr", ...]:
        return (*self.arguments, self.definition.body)

    @cached_property
    def size(self) -> int:
        # The back ends remember a call that reads no state, and these have few different ones.
        few = all(
            isinstance(a, Constant | Local) and isinstance(a.type, Enum) for a in self.arguments
        )
        is_remembered = few and self.level == Level.SCORE
        return 1 if is_remembered else 1 + sum(part.size for part in self.uses)


@dataclass(frozen=True, eq=False)
class Allowed(Node):
    """Whether no guard refuses a move. It also stands for the move itself, in `After` and `Do`."""

    action: "Action"
    arguments: tuple["Expr", ...]

    @property
    def children(self) -> tuple["Expr", ...]:
        return self.arguments

    @property
    def uses(self) -> tuple["Expr", ...]:
        return (*self.arguments, *self.action.expressions)

    @cached_property
    def level(self) -> Level:
        return max((self.action.level, *(argument.level for argument in self.arguments)))


@dataclass(frozen=True, eq=False)
class After(Node):
    """The value in the state that a move leads to. A refused move leaves the state as it is."""

    move: Allowed
    value: "Expr"

    @property
    def children(self) -> tuple["Expr", ...]:
        return (self.move, self.value)


Expr: TypeAlias = Constant | Local | Read | Operation | Cases | Index | Call | Allowed | After


def walk(expr: Expr) -> Iterator[Expr]:
    """The expression and all within it, outermost first, without entering definitions."""
    yield expr
    for child in expr.children:
        yield from walk(child)


# ---- Statements. All read the state before the move; of two writes to one place, the later wins.


@dataclass(frozen=True, eq=False)
class Guard:
    rule: Rule
    condition: Expr
    checked: bool  # False if a check must never try a move that this refuses


@dataclass(frozen=True, eq=False)
class Assign:
    state: "State"
    position: Expr | None
    value: Expr


@dataclass(frozen=True, eq=False)
class Do:
    """Another action's guards and effects."""

    move: Allowed


@dataclass(frozen=True, eq=False)
class When:
    condition: Expr
    body: tuple["Statement", ...]


@dataclass(frozen=True, eq=False)
class Reset:
    states: tuple["State", ...]


Statement: TypeAlias = Guard | Assign | Do | When | Reset


def statements(body: tuple[Statement, ...]) -> Iterator[Statement]:
    """The statements of a body, with those inside its `when` blocks."""
    for statement in body:
        yield statement
        if isinstance(statement, When):
            yield from statements(statement.body)


# ---- Declarations


@dataclass(frozen=True, eq=False)
class State:
    rule: Rule
    type: Type
    initial: Expr
    level: Level


@dataclass(frozen=True, eq=False)
class Definition:
    rule: Rule
    parameters: tuple[Local, ...]
    body: Expr


@dataclass(frozen=True, eq=False)
class Action:
    rule: Rule
    parameters: tuple[Local, ...]
    body: tuple[Statement, ...]
    level: Level

    @property
    def guards(self) -> tuple[Guard, ...]:
        return tuple(statement for statement in self.body if isinstance(statement, Guard))

    @cached_property
    def expressions(self) -> tuple[Expr, ...]:
        found: list[Expr] = []
        for statement in statements(self.body):
            match statement:
                case Guard(condition=expr) | When(condition=expr) | Do(move=expr):
                    found.append(expr)
                case Assign(_, position, value):
                    found += [value] if position is None else [position, value]
        return tuple(found)


@dataclass(frozen=True, eq=False)
class Property:
    """A condition on every reachable state of a level, for all values of the parameters.

    `sometimes` needs one state and one choice of values. `highest` and `lowest` say that among the
    states that meet the condition, `measure` goes as far as `bound` and no further.
    """

    rule: Rule
    kind: Literal["invariant", "always", "sometimes", "highest", "lowest"]
    parameters: tuple[Local, ...]
    condition: Expr
    level: Level
    measure: Expr | None = None
    bound: int = 0


@dataclass(frozen=True, eq=False)
class Example:
    """Moves from the start, and then a condition that holds or the guard that refuses the last."""

    place: Place
    moves: tuple[Allowed, ...]
    outcome: Expr | Guard
    inherited: bool


@dataclass(frozen=True, eq=False)
class Summary:
    rule: Rule
    parts: tuple[Expr, ...]  # of the card; `Spec.carried_states` completes them


@dataclass(frozen=True, eq=False)
class Spec:
    """A whole rule set, with what it inherits merged in."""

    name: str
    description: str
    sources: tuple[Source, ...]  # parents before their children
    box_type: Enum
    rows: Mapping[str, tuple[str, ...]]
    levels: Mapping[Level, Rule | None]  # from CARD up, each with its `level` line
    states: tuple[State, ...]
    definitions: Mapping[str, Definition]  # a box's, too, under the name of the box
    actions: Mapping[str, Action]
    observed: Mapping[str, Expr]  # the values that `interface.py` names
    properties: tuple[Property, ...]
    examples: tuple[Example, ...]
    summary: Summary | None

    @property
    def boxes(self) -> tuple[str, ...]:
        return self.box_type.members

    @cached_property
    def dice(self) -> DiceSet:
        type = self.actions["enter"].parameters[0].type
        assert isinstance(type, Map)
        assert isinstance(type.key, Range) and isinstance(type.value, Range)
        return DiceSet(type.key, type.value)

    @cached_property
    def scoring_throws(self) -> range:
        """The throws on which dice can be scored, if points depend on that; otherwise empty."""
        throw = [parameter.type for parameter in self.actions["enter"].parameters[2:]]
        return range(1, throw[0].high + 1) if throw and isinstance(throw[0], Range) else range(0)

    @cached_property
    def carried_states(self) -> tuple[State, ...]:
        """What a turn hands on to later turns: the state of its level, but for dice and throws."""
        shown = [self.observed.get(name) for name in ("dice", "throws")]
        own = [expr.state for expr in shown if isinstance(expr, Read)]
        return tuple(s for s in self.states if s.level == Level.GAME and s not in own)

    @cached_property
    def digest(self) -> str:
        """A hash of all the text that the rule set is made from."""
        texts = "\0".join(source.text for source in self.sources)
        return hashlib.sha256(texts.encode(errors="replace")).hexdigest()

    @cached_property
    def rules(self) -> Mapping[str, Rule]:
        """Every state, definition, box, action and guard, by name."""
        guards = [guard for action in self.actions.values() for guard in action.guards]
        named: list[State | Definition | Action | Guard]
        named = [*self.states, *self.definitions.values(), *self.actions.values(), *guards]
        return {item.rule.name: item.rule for item in named}

    @cached_property
    def bonus_parts(self) -> Mapping[str, Expr]:
        """The definitions that `total` adds up, beside the sum of the boxes."""
        total = self.observed["total"]
        body = total.definition.body if isinstance(total, Call) else total
        added = body.operands if isinstance(body, Operation) and body.operator == "+" else ()
        named = {part.definition.rule.name: part for part in added if isinstance(part, Call)}
        return {name: part for name, part in named.items() if name != "box_points"}

    def moves_of(self, level: Level) -> tuple[Action, ...]:
        return tuple(action for action in self.actions.values() if action.level == level)

    def states_of(self, level: Level) -> tuple[State, ...]:
        """The state that a level sees: its own, and that of the levels below."""
        return tuple(state for state in self.states if state.level <= level)
