"""The product of two rule sets, which makes each move under both.

A difference between them is then an ordinary goal for the prover. On the card, the two play on
after a difference, as others may lie behind it. Above the card they play only while *in step*, that
is while they show the same, so that one cause is reported once, and at its own level.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from yahtzee_oracle.game.replies import OBSERVATIONS
from yahtzee_oracle.language import build
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import (
    Action,
    Allowed,
    Constant,
    Definition,
    Do,
    Expr,
    Guard,
    Level,
    Local,
    Operation,
    Property,
    Reset,
    Rule,
    Spec,
    Statement,
    When,
)
from yahtzee_oracle.language.types import Enum, Map, Range, join, values

# An expression for both sides, or the name of what each side observes for itself.
Argument: TypeAlias = Expr | str


def clamped(throws: range, throw: Expr) -> Expr:
    place = throw.place
    at_most = build.arithmetic("min", [throw, build.number(throws[-1], place)], place)
    return build.arithmetic("max", [at_most, build.number(throws[0], place)], place)


@dataclass(frozen=True)
class Side:
    """One of the two rule sets, seen through the boxes that both have, now or after a move."""

    spec: Spec
    shared: Enum
    place: Place
    made: Allowed | None = None

    def own(self, argument: Argument) -> Expr:
        """The argument in this side's terms: a shared box gets this rule set's number for it."""
        if isinstance(argument, str):
            return self.spec.observed[argument]
        if argument.type != self.shared or self.shared == self.spec.box_type:
            return argument
        boxes = tuple(map(self.spec.boxes.index, self.shared.members))
        table = Constant(Map(self.shared, self.spec.box_type), self.place, boxes)
        return build.index(table, argument, self.place)

    def move(self, action: str, arguments: Iterable[Argument]) -> Allowed:
        declared = self.spec.actions[action]
        return build.move(declared, self.arguments_for(declared.parameters, arguments))

    def points(self, arguments: Iterable[Argument]) -> Expr:
        points = self.spec.definitions["points"]
        return build.call(points, self.arguments_for(points.parameters, arguments), self.place)

    def on_an_empty_card(self, expr: Expr) -> Expr:
        wipe = Reset(self.spec.states_of(Level.CARD))
        new_card = Action(Rule("new_card", "", (), self.place), (), (wipe,), Level.CARD)
        return build.after(build.move(new_card), expr, self.place)

    def arguments_for(
        self, parameters: Sequence[Local], arguments: Iterable[Argument]
    ) -> list[Expr]:
        """Each argument as `own` gives it. This side may tell fewer throws apart, or none."""
        given = [self.own(argument) for _, argument in zip(parameters, arguments, strict=False)]
        if len(given) > 2:
            given[2] = clamped(self.spec.scoring_throws, given[2])
        return given

    def then(self, expr: Expr) -> Expr:
        """The expression's value after the move `made`, if there is one."""
        return build.after(self.made, expr, self.place) if self.made else expr

    def observed_value(self, name: str) -> Expr:
        """An observed value; one that speaks of boxes does so in the shared ones."""
        expr, place = self.spec.observed[name], self.place
        boxes = [Constant(self.shared, place, box) for box in values(self.shared)]
        if isinstance(expr.type, Map) and expr.type.key == self.spec.box_type:
            entries = tuple(build.index(expr, self.own(box), place) for box in boxes)
            expr = Operation(Map(self.shared, expr.type.value), place, "tuple", entries)
        elif expr.type == self.spec.box_type != self.shared:
            arms = [(build.equal(expr, self.own(box)), box) for box in boxes]
            expr = build.cases(arms[1:], boxes[0], place)
        return self.then(expr)

    def previews_points(self) -> Expr:
        """ROLL VALUE is what ENTER would write."""
        move = self.move("choose", ["arrow"])
        written = build.index(self.own("score"), self.own("arrow"), self.place)
        previewed = build.equal(build.after(move, written, self.place), self.own("roll_value"))
        return self.then(build.condition("and", (move, previewed), self.place))


@dataclass(frozen=True)
class Pair:
    a: Side
    b: Side

    @classmethod
    def of(cls, a: Spec, b: Spec) -> "Pair":
        shared = Enum("Box", tuple(box for box in a.boxes if box in b.boxes))
        place = a.actions["enter"].rule.place
        return cls(Side(a, shared, place), Side(b, shared, place))

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.a, self.b

    @property
    def levels(self) -> list[Level]:
        a, b = self.a.spec, self.b.spec
        # A display lists the boxes, so devices with different ones are not compared.
        top = Level.DEVICE if set(a.boxes) == set(b.boxes) else Level.GAME
        return [level for level in a.levels if level in b.levels and level <= top]

    def parameters(self, action: str) -> tuple[Local, ...]:
        spec = max(self.a.spec, self.b.spec, key=lambda spec: len(spec.scoring_throws))
        own, declared = spec.box_type, spec.actions[action].parameters
        return tuple(replace(p, type=self.a.shared) if p.type == own else p for p in declared)

    def after(self, action: str, arguments: Sequence[Argument]) -> "Pair":
        """The two, once each has made the move or refused it."""
        return Pair(*(replace(side, made=side.move(action, arguments)) for side in self.sides))

    # ---- Conditions on the two

    def all_of(self, conditions: Iterable[Expr]) -> Expr:
        return build.condition("and", (build.truth(True, self.a.place), *conditions), self.a.place)

    def any_of(self, conditions: Iterable[Expr]) -> Expr:
        return build.condition("or", (build.truth(False, self.a.place), *conditions), self.a.place)

    def alike(self, value: Callable[[Side], Expr]) -> Expr:
        return build.equal(value(self.a), value(self.b))

    def agree(self, *names: str) -> Expr:
        return self.all_of(
            build.equal(self.a.observed_value(name), self.b.observed_value(name)) for name in names
        )

    def in_step(self, level: Level) -> Expr:
        """The two show the same, at this level and below."""
        conditions = [self.agree("filled", "score", *OBSERVATIONS)]
        if level >= Level.GAME:
            conditions += [self.agree("throws"), self._if_thrown(self.agree("dice"))]
        if level >= Level.DEVICE:
            # Where both preview the points, a different ROLL VALUE is a matter of the card.
            previewed = self.all_of(side.previews_points() for side in self.sides)
            value = self.any_of([previewed, self.agree("roll_value")])
            conditions += [
                self.agree("on", "rolling", "counting", "held", "flashing", "shown_total"),
                self.agree("dice_shown"),
                self._if("dice_shown", self.agree("dice")),
                self._if("flashing", self.all_of([self.agree("arrow"), value])),
            ]
        return self.all_of(conditions)

    def stay_in_step(self, action: str, arguments: Sequence[Argument]) -> Expr:
        level = self.a.spec.actions[action].level
        afterwards = self.after(action, arguments).in_step(level)
        # The device shows no refusal: it matters only by what it leaves undone.
        if level == Level.DEVICE:
            return afterwards
        return self.all_of([self._allow_alike(action, arguments), afterwards])

    def agree_below(self, action: str) -> Expr:
        """The two are in step, and the level below answers alike whatever this move asks of it."""
        parameters, below = self.parameters(action), []
        match action:
            case "choose":
                below = [
                    self._if_thrown(self.stay_in_step("enter", ("dice", *parameters, "throws")))
                ]
            case "push_roll":
                below = [self.stay_in_step("roll", ("held", *parameters))]
            case "press_enter":
                below = [self._if("flashing", self.stay_in_step("choose", ["arrow"]))]
            case "press_select":
                boxes = (Constant(self.a.shared, self.a.place, n) for n in values(self.a.shared))
                below = [self._allow_alike("choose", [box]) for box in boxes]
        return self.all_of([self.in_step(self.a.spec.actions[action].level), *below])

    def _allow_alike(self, action: str, arguments: Sequence[Argument]) -> Expr:
        return self.alike(lambda side: side.move(action, arguments))

    def _if(self, flag: str, condition: Expr) -> Expr:
        return self.any_of([build.negation(self.a.observed_value(flag)), condition])

    def _if_thrown(self, condition: Expr) -> Expr:
        between_turns = build.equal(self.a.observed_value("throws"), build.number(0, self.a.place))
        return self.any_of([between_turns, condition])

    # ---- The two as one rule set

    def as_spec(self) -> Spec:
        a, b, top = self.a.spec, self.b.spec, self.levels[-1]
        entry = self.parameters("enter")
        return replace(
            a,
            definitions={"points": Definition(a.rules["points"], entry, self.a.points(entry))},
            sources=a.sources + b.sources,
            box_type=self.a.shared,
            levels={level: a.levels[level] for level in self.levels},
            states=a.states_of(top) + b.states_of(top),
            actions={
                n: self._joint(action) for n, action in a.actions.items() if action.level <= top
            },
            observed={
                n: self.a.observed_value(n) for n, expr in a.observed.items() if expr.level <= top
            },
            properties=tuple(self._candidate_invariants()),
            examples=(),
            summary=None,
        )

    def _joint(self, action: Action) -> Action:
        name, parameters = action.rule.name, self.parameters(action.rule.name)
        moves = [side.move(name, parameters) for side in self.sides]
        body: list[Statement] = [When(m, (Do(m),)) for m in moves]
        conditions: list[Expr] = [] if action.level == Level.DEVICE else [*moves]
        if action.level > Level.CARD:
            conditions += [self.agree_below(name), self.stay_in_step(name, parameters)]
        guard = Guard(action.rule, self.all_of(conditions), checked=True)
        return Action(action.rule, parameters, (guard, *body), action.level)

    def _candidate_invariants(self) -> Iterator[Property]:
        """States of one name may stay equal. Induction keeps the candidates that are true."""
        top, place = self.levels[-1], self.a.place
        others = {state.rule.name: state for state in self.b.spec.states_of(top)}
        for state in self.a.spec.states_of(top):
            if (other := others.get(state.rule.name)) and join(state.type, other.type):
                both = build.read(state, place), build.read(other, place)
                guesses: list[Expr] = [build.equal(*both)]
                if isinstance(state.type, Range):
                    # Or they differ only once they have run out, as a countdown may.
                    low = build.number(state.type.low, place)
                    spent = self.all_of(build.condition("<=", (one, low), place) for one in both)
                    guesses.append(self.any_of([guesses[0], spent]))
                rule = Rule(f"same_{state.rule.name}", "", (), place)
                yield from (
                    Property(rule, "invariant", (), guess, guess.level) for guess in guesses
                )
