"""Type-checks expressions, and writes out each `for`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Protocol, cast

from yahtzee_oracle.errors import did_you_mean
from yahtzee_oracle.language import build, limits
from yahtzee_oracle.language.parser import Syntax
from yahtzee_oracle.language.requirements import (
    NUMBER,
    check_size,
    expect,
    expect_within,
    whole_number,
    within_limit,
)
from yahtzee_oracle.language.tree import (
    Action,
    Allowed,
    Constant,
    Definition,
    Expr,
    Leaf,
    Level,
    Local,
    Operation,
    Operator,
)
from yahtzee_oracle.language.types import (
    BOOL,
    DiceSet,
    Enum,
    Map,
    Range,
    Scalar,
    Type,
    describe,
    values,
)

FOLDS = ("sum", "count", "all", "any", "min", "max", "first")


class Names(Protocol):
    """What the names of a rule set mean."""

    nesting: int
    written_out: int

    @property
    def dice(self) -> DiceSet: ...
    def meaning(self, name: Syntax, locals: Sequence[str] = ()) -> Expr | Definition: ...
    def action(self, name: Syntax) -> Action: ...
    def type(self, syntax: Syntax) -> Type: ...
    def row(self, name: str) -> list[Constant] | None: ...


@dataclass(frozen=True)
class Scope:
    names: Names
    locals: Mapping[str, Expr]
    level: Level = Level.CARD  # that of the declaration
    throw: Expr | None = None  # what `enter` and `points` get here, if a call leaves it out

    def check(self, syntax: Syntax, wanted: Type | None = None) -> Expr:
        """The typed expression. Only its kind of type must be the wanted one, not its range."""
        self.names.written_out += 1
        self.names.nesting += 1
        try:
            within_limit(syntax, self.names.nesting, limits.DEPTH, "levels of definitions")
            within_limit(syntax, self.names.written_out, limits.WRITTEN_OUT, "parts")
            handler: Callable[..., Expr] = getattr(self, f"_{syntax.kind}")
            expr = handler(syntax, *syntax.parts)
        finally:
            self.names.nesting -= 1
        if not isinstance(expr, Leaf):
            check_size(syntax, expr)
        if wanted is not None:
            expect(expr, wanted)
        return expr

    def check_within(self, syntax: Syntax, wanted: Type) -> Expr:
        """The typed expression, whose every possible value must be of the wanted type."""
        return expect_within(self.check(syntax, wanted), wanted, syntax)

    def move(self, syntax: Syntax) -> Allowed:
        name, *given = syntax.parts
        action = self.names.action(name)
        arguments = self._arguments(name, action.parameters, given)
        return Allowed(BOOL, syntax.place, action, arguments)

    def _arguments(
        self, name: Syntax, parameters: Sequence[Local], given: Sequence[Syntax]
    ) -> tuple[Expr, ...]:
        if name.text in ("enter", "points") and (len(given), len(parameters)) == (2, 3):
            throw = self._implied_throw(name, cast(Range, parameters[2].type))
            return (*self._arguments(name, parameters[:2], given), throw)
        if len(given) != len(parameters):
            listed = f"({', '.join(p.name for p in parameters)})" if parameters else ""
            raise name.error(
                f"`{name.text}` takes {len(parameters)} in brackets, not {len(given)}",
                f"Write `{name.text}{listed}`.",
            )
        return tuple(self.check_within(g, p.type) for g, p in zip(given, parameters, strict=True))

    def _implied_throw(self, call: Syntax, throws: Range) -> Expr:
        """Lets rules that know nothing of the throw serve a rule set that scores by it."""
        if "throw" in self.locals:
            word = Syntax("NAME", (), call.place, "throw")
            return self.check_within(Syntax("name", (word,), call.place, "throw"), throws)
        if self.level >= Level.GAME:
            word = Syntax("NAME", (), call.place, "throws")
            return build.clamped(self.check(Syntax("name", (word,), call.place), NUMBER), throws)
        if self.throw is None:
            raise call.error(
                f"points depend on the throw, so `{call.text}` needs to know it here",
                f"Write `{call.text}(dice, box, throw)`, with a throw in {throws}.",
            )
        return self.throw

    def _alike(self, syntaxes: Sequence[Syntax]) -> list[Expr]:
        first = self.check(syntaxes[0])
        return [first, *(self.check(syntax, first.type) for syntax in syntaxes[1:])]

    def _collection(self, syntax: Syntax) -> Sequence[Expr]:
        if syntax.kind == "choices":
            return self._alike(syntax.parts)
        if syntax.text == "Roll":
            dice_type = self.names.dice.type
            return [Constant(dice_type, syntax.place, roll) for roll in self.names.dice.rolls]
        if row := self.names.row(syntax.text):
            return row
        type = self.names.type(syntax)
        if not isinstance(type, Range | Enum):
            raise syntax.error(
                f"`{syntax.text}` cannot be run through",
                "Use a row, a range, or `Box`, `Die`, `Face` or `Roll` (the sorted rolls).",
            )
        within_limit(syntax, type.high - type.low + 1, limits.VALUES, "values")
        if isinstance(type, Enum):
            return [Constant(type, syntax.place, value) for value in values(type)]
        return [build.number(value, syntax.place) for value in values(type)]

    def _each(self, variable: Syntax, collection: Syntax) -> list["Scope"]:
        members = self._collection(collection)
        bound = ({**self.locals, variable.text: member} for member in members)
        return [Scope(self.names, locals, self.level, self.throw) for locals in bound]

    # One method for each kind of expression in the grammar.

    def _integer(self, at: Syntax, digits: Syntax) -> Expr:
        return build.number(whole_number(digits), at.place)

    def _truth(self, at: Syntax, word: Syntax) -> Expr:
        return build.truth(word.kind == "TRUE", at.place)

    def _name(self, at: Syntax, name: Syntax) -> Expr:
        if name.text in self.locals:
            local = self.locals[name.text]
            # These two are by far the commonest, and `replace` is slow.
            if isinstance(local, Constant):
                return Constant(local.type, at.place, local.value)
            if isinstance(local, Local):
                return Local(local.type, at.place, local.name)
            return replace(local, place=at.place)
        return self._call(at, name)

    def _call(self, at: Syntax, name: Syntax, *given: Syntax) -> Expr:
        if name.text in ("min", "max") and len(given) > 1:
            operands = [self.check(syntax, NUMBER) for syntax in given]
            return build.arithmetic(cast(Operator, name.text), operands, at.place)
        if name.text == "showing":
            wanted = (
                Local(self.names.dice.type, at.place, "dice"),
                Local(NUMBER, at.place, "face"),
            )
            dice, face = self._arguments(name, wanted, given)
            return build.showing(dice, face, at.place)
        if name.text in FOLDS:
            raise name.error(
                f"`{name.text}` runs through several values",
                f"Write it with `for`, in the form `{name.text}(... for box in Box)` or"
                f" `{name.text}(... dice[die] ... for die in Die)`.",
            )
        found = self.locals.get(name.text) or self.names.meaning(name, list(self.locals))
        if isinstance(found, Definition):
            return build.call(found, self._arguments(name, found.parameters, given), at.place)
        if at.kind == "call":
            fix = f"{name.text}[...]" if isinstance(found.type, Map) else name.text
            raise name.error(f"`{name.text}` takes nothing in round brackets", f"Write `{fix}`.")
        return found

    def _cases(self, at: Syntax, *parts: Syntax) -> Expr:
        *results, otherwise = self._alike(parts[::2])
        conditions = [self.check(part, BOOL) for part in parts[1::2]]
        return build.cases(list(zip(conditions, results, strict=True)), otherwise, at.place)

    def _logic(self, op: Operator, at: Syntax, parts: Sequence[Syntax]) -> Expr:
        return build.condition(op, [self.check(part, BOOL) for part in parts], at.place)

    def _implies(self, at: Syntax, *parts: Syntax) -> Expr:
        return self._logic("implies", at, parts)

    def _disjunction(self, at: Syntax, *parts: Syntax) -> Expr:
        return self._logic("or", at, parts)

    def _conjunction(self, at: Syntax, *parts: Syntax) -> Expr:
        return self._logic("and", at, parts)

    def _negate(self, at: Syntax, *parts: Syntax) -> Expr:
        return self._logic("not", at, parts)

    def _comparison(self, at: Syntax, *parts: Syntax) -> Expr:
        links = []
        for sign, (left, right) in zip(parts[1::2], pairwise(self._alike(parts[::2])), strict=True):
            if sign.text not in ("==", "!=") and not isinstance(left.type, Range | Enum):
                raise sign.error(
                    f"`{sign.text}` cannot put {describe(left.type)} in order",
                    "Compare numbers, or use `==` or `!=`.",
                )
            place = replace(at.place, start=left.place.start, end=right.place.end)
            links.append(build.condition(cast(Operator, sign.text), (left, right), place))
        if len(links) == 1:
            return replace(links[0], place=at.place)
        return build.condition("and", links, at.place)

    def _membership(self, at: Syntax, item: Syntax, negated: Syntax | None, among: Syntax) -> Expr:
        members = self._collection(among)
        sought = self.check(item, members[0].type)
        tests = [build.condition("==", (sought, member), at.place) for member in members]
        found = build.condition("or", tests, at.place)
        return build.negation(found) if negated else found

    def _sum(self, at: Syntax, *parts: Syntax) -> Expr:
        terms = [self.check(parts[0], NUMBER)]
        for sign, part in zip(parts[1::2], parts[2::2], strict=True):
            terms.append(
                self._minus(part, sign, part) if sign.text == "-" else self.check(part, NUMBER)
            )
        return build.arithmetic("+", terms, at.place)

    def _minus(self, at: Syntax, _sign: Syntax, operand: Syntax) -> Expr:
        return build.arithmetic("negative", [self.check(operand, NUMBER)], at.place)

    def _product(self, at: Syntax, left: Syntax, sign: Syntax, right: Syntax) -> Expr:
        operands = [self.check(left, NUMBER), self.check(right, NUMBER)]
        # Python and the solvers agree on division only for these divisors.
        if sign.text != "*" and (right.kind != "integer" or not whole_number(right)):
            raise right.error(
                f"`{sign.text}` needs a positive number, written out, on its right",
                f"Write, for one, `{sign.text} 5`.",
            )
        return build.arithmetic(cast(Operator, sign.text), operands, at.place)

    def _allowed(self, at: Syntax, move: Syntax) -> Expr:
        return self.move(move)

    def _after(self, at: Syntax, value: Syntax, moves: Syntax) -> Expr:
        expr = self.check(value)
        while True:
            expr = build.after(self.move(moves.parts[-1]), expr, at.place)
            if len(moves.parts) == 1:
                return expr
            moves = moves.parts[0]

    def _index(self, at: Syntax, map: Syntax, key: Syntax) -> Expr:
        expr = self.check(map)
        if not isinstance(expr.type, Map):
            raise map.error(
                f"`{map.text}` is {describe(expr.type)}, which has no entries",
                "Leave out the square brackets.",
            )
        return build.index(expr, self.check_within(key, expr.type.key), at.place)

    def _listing(self, at: Syntax, *items: Syntax) -> Expr:
        dice = self.names.dice
        if len(items) != dice.count:
            raise at.error(
                f"a list has one entry for each of the {dice.count} dice, not {len(items)}",
                f"Write dice as `{list(dice.sample)}`, and a choice as `box in (this, that)`.",
            )
        return _map_of(dice.die_type, self._alike(items), at)

    def _mapping(self, at: Syntax, item: Syntax, variable: Syntax, keys: Syntax) -> Expr:
        key = None if keys.kind == "choices" else self.names.type(keys)
        if not isinstance(key, Range | Enum):
            raise keys.error("a map cannot have these keys", "Use a range, `Die`, `Face` or `Box`.")
        return _map_of(key, [scope.check(item) for scope in self._each(variable, keys)], at)

    def _fold(
        self,
        at: Syntax,
        name: Syntax,
        item: Syntax,
        variable: Syntax,
        collection: Syntax,
        filter: Syntax | None,
        otherwise: Syntax | None,
    ) -> Expr:
        kind, place = name.text, at.place
        _check_fold(at, name, filter, otherwise)
        scopes = self._each(variable, collection)
        wanted = {"count": BOOL, "all": BOOL, "any": BOOL, "first": None}.get(kind, NUMBER)
        items = [scope.check(item, wanted) for scope in scopes]
        tests = [scope.check(filter, BOOL) for scope in scopes] if filter else []

        def or_else(neutral: Expr) -> list[Expr]:
            pairs = zip(tests, items, strict=False)
            return [build.cases([pair], neutral, place) for pair in pairs] or items

        if kind in ("all", "any"):
            operands = or_else(build.truth(kind == "all", place))
            return build.condition("and" if kind == "all" else "or", operands, place)
        if kind in ("sum", "count"):
            zero, one = build.number(0, place), build.number(1, place)
            if kind == "count":
                items = [build.cases([(holds, one)], zero, place) for holds in items]
            return build.arithmetic("+", or_else(zero), place)
        if otherwise is None:
            return (
                items[0]
                if kind == "first"
                else build.arithmetic(cast(Operator, kind), items, place)
            )
        fallback = self.check(otherwise, items[0].type)
        if kind == "first":
            return build.cases(list(zip(tests, items, strict=True)), fallback, place)
        span = cast(Range, build.common_type(items))
        neutral = build.number(span.low if kind == "max" else span.high, place)
        extreme = build.arithmetic(cast(Operator, kind), or_else(neutral), place)
        return build.cases([(build.condition("or", tests, place), extreme)], fallback, place)


def _check_fold(at: Syntax, name: Syntax, filter: Syntax | None, otherwise: Syntax | None) -> None:
    if name.text not in FOLDS:
        raise name.error(
            f"`{name.text}` cannot be used with `for`",
            did_you_mean(name.text, FOLDS) or f"Use one of: {', '.join(FOLDS)}.",
        )
    may_be_empty = filter is not None and name.text in ("min", "max", "first")
    if may_be_empty and otherwise is None:
        raise at.error(
            f"`{name.text}` has no value if nothing passes its `if`",
            "Say what it is then, by adding `, otherwise ...` before the closing bracket.",
        )
    if otherwise is not None and not may_be_empty:
        raise otherwise.error("this `otherwise` would never be used", "Remove it.")


def _map_of(key: Range | Enum, items: Sequence[Expr], at: Syntax) -> Expr:
    value = build.common_type(items)
    if not isinstance(value, Scalar):
        raise at.error(f"a map cannot hold {describe(value)}", "Let it hold single values.")
    return Operation(Map(key, value), at.place, "tuple", tuple(items))
