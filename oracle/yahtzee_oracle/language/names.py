"""Resolves names, checking each declaration the first time that it is needed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from yahtzee_oracle.errors import did_you_mean
from yahtzee_oracle.language import build, limits
from yahtzee_oracle.language.dice import COUNTED, counted_from_one, dice_set
from yahtzee_oracle.language.expressions import Scope
from yahtzee_oracle.language.merge import BUILT_IN, LEVEL_NAMES, Declaration, Merged, level_named
from yahtzee_oracle.language.parser import Syntax
from yahtzee_oracle.language.requirements import NUMBER, expect, stay_within, whole_number
from yahtzee_oracle.language.source import SCORING_BY_THROW, Place, RuleError
from yahtzee_oracle.language.tree import (
    Action,
    Assign,
    Constant,
    Definition,
    Do,
    Expr,
    Guard,
    Level,
    Local,
    Operation,
    Reset,
    Rule,
    Spec,
    State,
    Statement,
    When,
)
from yahtzee_oracle.language.types import (
    BOOL,
    DiceSet,
    Enum,
    Map,
    Range,
    Scalar,
    Type,
    values,
)

KINDS = {"require": "guard", "def": "definition"}


class Resolver:
    def __init__(self, merged: Merged, start: Place) -> None:
        self.merged = merged
        self.nesting = 0
        self.written_out = 0
        self._checked: dict[str, Any] = {}
        self._under_way: list[str] = []
        self.rows = {
            row.rule.name: tuple(box.text for box in row.syntax.parts[1:])
            for row in merged.of_kind("row")
        }
        self.box_type = self._box_type(start)
        self._members = dict.fromkeys(self.box_type.members, self.box_type)
        for declaration in merged.of_kind("type"):
            if declaration.syntax.parts[1].kind == "members":
                self._add_members(declaration)

    def adopt(self, spec: Spec) -> None:
        """Makes names mean the very declarations of a rule set that was checked before."""
        states = {state.rule.name: state for state in spec.states}
        self._checked |= {**states, **spec.definitions, **spec.actions}

    @cached_property
    def dice(self) -> DiceSet:
        die, face = (self.merged.declarations[name] for name in COUNTED)
        return dice_set(self.checked(die), self.checked(face), die.rule.place)

    @cached_property
    def throw_type(self) -> Range | None:
        """That of the third parameter of `points`, by which a rule set scores by the throw."""
        points = self.merged.declarations.get("points")
        if not points or points.kind != "def" or len(points.syntax.parts[1].parts) < 3:
            return None
        parameter = points.syntax.parts[1].parts[2]
        type = self.type(parameter.parts[1])
        is_throw = parameter.parts[0].text == "throw"
        if is_throw and isinstance(type, Range) and type.low == 1 and type.high in limits.THROWS:
            return type
        raise parameter.error(
            "the third parameter of `points` is the throw on which the dice are scored",
            f"Write `throw: 1..3`, ending with the last throw (2 to {limits.THROWS[-1]}).",
        )

    def add_last_guards(self) -> None:
        """Makes `enter` stop at `over`.

        This is a step of its own because `over` may ask whether the other guards allow an entry.
        """
        enter, over = map(self.merged.declarations.get, ("enter", "over"))
        if enter and enter.kind == "action" and over:
            action, scope = self.checked(enter), Scope(self, {})
            last = (self._statement(guard, scope, enter.level) for guard in self.merged.last_guards)
            self._checked["enter"] = replace(action, body=(*action.body, *last))

    def checked(self, declaration: Declaration, use: Syntax | None = None) -> Any:
        """What a type, state, def, box or action comes to."""
        if (name := declaration.rule.name) in self._checked:
            return self._checked[name]
        check: Callable[..., Any] = getattr(self, f"_check_{declaration.kind}")
        return self._once(
            name,
            use or declaration.syntax,
            lambda: check(declaration, *declaration.syntax.parts[1:]),
        )

    def checked_so_far(self, *kinds: str) -> dict[str, Any]:
        names = (declaration.rule.name for declaration in self.merged.of_kind(*kinds))
        return {name: self._checked[name] for name in names if name in self._checked}

    def _once(self, name: str, use: Syntax, check: Callable[[], Any]) -> Any:
        if name in self._under_way:
            circle = " uses ".join([*self._under_way[self._under_way.index(name) :], name])
            raise use.error(
                f"`{name}` depends on itself: {circle}",
                "Rules cannot be recursive. An override replaces the old rule: restate it whole.",
            )
        if len(self._under_way) > limits.DEPTH // 2:
            raise use.error(
                f"this is more than the limit of {limits.DEPTH // 2} declarations deep",
                "Say it more directly, with fewer declarations built on each other.",
            )
        if name not in self._checked:
            self._under_way.append(name)
            try:
                self._checked[name] = check()
            finally:
                self._under_way.pop()
        return self._checked[name]

    # ---- Looking names up

    def meaning(self, name: Syntax, locals: Sequence[str] = ()) -> Expr | Definition:
        text, place = name.text, name.place
        if text in self._members:
            enum = self._members[text]
            return Constant(enum, place, enum.members.index(text))
        if text in self.rows:
            boxes = tuple(map(self.box_type.members.index, self.rows[text]))
            return Constant(Map(Range(1, len(boxes)), self.box_type), place, boxes)
        if text in LEVEL_NAMES:
            states = self._states_of(LEVEL_NAMES[text], name)
            return build.snapshot(text, (build.read(state, place) for state in states), place)
        if text == "value":
            value: Definition = self._once(text, name, self._value)
            return value
        others = [*locals, *self._members, *self.rows, "value", "showing"]
        found = self.declared(name, ("def", "state"), others)
        return build.read(found, place) if isinstance(found, State) else found

    def action(self, name: Syntax) -> Action:
        action: Action = self.declared(name, ("action",))
        return action

    def row(self, name: str) -> list[Constant] | None:
        if name not in self.rows:
            return None
        place, boxes = self.merged.declarations[name].rule.place, self.box_type
        return [Constant(boxes, place, boxes.members.index(box)) for box in self.rows[name]]

    def type(self, syntax: Syntax) -> Type:
        if syntax.kind == "range":
            low, high = map(whole_number, syntax.parts)
            if low > high:
                raise syntax.error("this range is empty", f"Write `{high}..{low}`.")
            return Range(low, high)
        if syntax.kind == "map_type":
            key, value = map(self.type, syntax.parts)
            if not (isinstance(key, Range | Enum) and isinstance(value, Scalar)):
                raise syntax.error(
                    "a map leads from a range or named values to single values",
                    "Write, for one, `Box -> bool` or `Face -> 0..5`.",
                )
            if key.high - key.low >= limits.VALUES:
                raise syntax.error(
                    f"this has more than the limit of {limits.VALUES:,} keys", "Use fewer."
                )
            return Map(key, value)
        if syntax.text == "int":
            raise syntax.error("every number has a range", "Write one, such as `0..100`.")
        match syntax.text:
            case "bool":
                return BOOL
            case "Box":
                return self.box_type
            case "Dice":
                return self.dice.type
        found: Type = self.declared(syntax, ("type",), ("bool", "Box", "Dice"))
        return found

    def declared(self, name: Syntax, kinds: tuple[str, ...], others: Sequence[str] = ()) -> Any:
        return self.checked(self.declaration(name, kinds, others), name)

    def declaration(
        self, name: Syntax, kinds: tuple[str, ...], others: Sequence[str] = ()
    ) -> Declaration:
        text = name.text
        found = self.merged.declarations.get(text)
        if found and found.kind in kinds:
            return found
        wanted = " or ".join(KINDS.get(kind, kind) for kind in kinds)
        known = [*others, *(known.rule.name for known in self.merged.of_kind(*kinds))]
        if found:
            raise name.error(
                f"`{text}` is the {KINDS.get(found.kind, found.kind)} at {found.rule.place}",
                f"Write `allowed {text}(...)` to ask whether the move is legal."
                if found.kind == "action" and "def" in kinds
                else f"Name a {wanted} here. {did_you_mean(text, known, closeness=0.9)}".strip(),
            )
        if text in self.merged.withdrawn:
            raise name.error(
                f"`{text}` was withdrawn at {self.merged.withdrawn[text]}",
                "Override or withdraw this rule too.",
            )
        if text == "throw":
            raise name.error("`throw` is not known here", self._how_to_get_the_throw())
        raise name.error(
            f"`{text}` cannot stand here" if text in BUILT_IN else f"`{text}` is not known",
            did_you_mean(text, known) or f"Check the spelling, or declare it as a {wanted}.",
        )

    def _how_to_get_the_throw(self) -> str:
        if self.throw_type:
            return f"List it as a parameter: `throw: {self.throw_type}`."
        return SCORING_BY_THROW

    def parameters(self, syntax: Syntax) -> dict[str, Local]:
        found: dict[str, Local] = {}
        for name, type in (parameter.parts for parameter in syntax.parts):
            if name.text in found:
                raise name.error(f"there are two parameters `{name.text}`", "Rename one.")
            found[name.text] = Local(self.type(type), name.place, name.text)
        return found

    def _states_of(self, level: Level, use: Syntax) -> tuple[State, ...]:
        return tuple(self.checked(s, use) for s in self.merged.of_kind("state") if s.level <= level)

    # ---- Boxes and other named values

    def _box_type(self, start: Place) -> Enum:
        boxes: list[str] = []
        for row in self.merged.of_kind("row"):
            for name in row.syntax.parts[1:]:
                self.declaration(name, ("box",))
                if name.text in boxes:
                    raise name.error(f"`{name.text}` is listed twice", "A box has one place.")
                boxes.append(name.text)
        for box in self.merged.of_kind("box"):
            if box.rule.name not in boxes:
                raise box.syntax.parts[0].error(
                    f"the box `{box.rule.name}` is in no row",
                    "List it in a row, with `override row`, or withdraw it.",
                )
        if not boxes:
            raise RuleError(
                start, "this rule set has no boxes", "Start it with a line such as `extends plain`."
            )
        return Enum("Box", tuple(boxes))

    def _add_members(self, declaration: Declaration) -> None:
        members = declaration.syntax.parts[1].parts
        enum = Enum(declaration.rule.name, tuple(member.text for member in members))
        for member in members:
            if member.text in {*self._members, *self.merged.declarations, *BUILT_IN}:
                raise member.error(f"`{member.text}` is taken", "Choose another name.")
            self._members[member.text] = enum

    def _value(self) -> Definition:
        """`value(dice, box)`, which hands the dice to that box's own declaration."""
        boxes = [self.checked(self.merged.declarations[name]) for name in self.box_type.members]
        place = boxes[0].rule.place
        dice, box = Local(self.dice.type, place, "dice"), Local(self.box_type, place, "box")
        arms = [
            (
                build.condition("==", (box, Constant(self.box_type, place, number)), place),
                build.call(definition, [dice], place),
            )
            for number, definition in enumerate(boxes)
        ]
        rule = Rule("value", "What the dice are worth in a box.", (), place)
        return Definition(rule, (dice, box), build.cases(arms[:-1], arms[-1][1], place))

    # ---- One method for each kind of declaration that a name can refer to

    def _check_type(self, declaration: Declaration, body: Syntax) -> Type:
        type = self._members[body.parts[0].text] if body.kind == "members" else self.type(body)
        name = declaration.rule.name
        return counted_from_one(name, type, body.place) if name in COUNTED else type

    def _check_box(self, declaration: Declaration, dice: Syntax, body: Syntax) -> Definition:
        parameter = Local(self.dice.type, dice.place, dice.text)
        expr = Scope(self, {dice.text: parameter}).check(body, NUMBER)
        stay_within(expr, Level.SCORE, "a box's value", "Let `points` look at the card instead.")
        return Definition(declaration.rule, (parameter,), expr)

    def _check_def(self, declaration: Declaration, parameters: Syntax, body: Syntax) -> Definition:
        locals = self.parameters(parameters)
        expr = Scope(self, locals, declaration.level).check(body)
        return Definition(declaration.rule, tuple(locals.values()), expr)

    def _check_state(self, declaration: Declaration, type: Syntax, initial: Syntax) -> State:
        state_type = self.type(type)
        expr = _spread(Scope(self, {}).check(initial), state_type)
        stay_within(expr, Level.SCORE, "a starting value", "Use a constant.")
        return State(declaration.rule, state_type, expr, declaration.level)

    def _check_action(self, declaration: Declaration, parameters: Syntax, _: Syntax) -> Action:
        locals, level, throw = self.parameters(parameters), declaration.level, None
        if declaration.rule.name == "enter" and self.throw_type:
            throw = locals.setdefault("throw", Local(self.throw_type, parameters.place, "throw"))
        in_force = {guard.syntax for guard in self.merged.of_kind("require")}
        body = []
        for part in (declaration.syntax, *declaration.extensions):
            _name, listed, block = part.parts
            scope = Scope(self, self._listed(listed, locals), level, throw)
            kept = (s for s in block.parts if s.kind != "require" or s in in_force)
            body += [self._statement(statement, scope, level) for statement in kept]
        action = Action(declaration.rule, tuple(locals.values()), tuple(body), level)
        for expr in action.expressions:
            stay_within(expr, level, f"`{action.rule.name}`", "Pass what it needs as a parameter.")
        return action

    def _listed(self, listed: Syntax, parameters: dict[str, Local]) -> dict[str, Local]:
        """Those of an action's parameters that one of its extensions lists."""
        given = self.parameters(listed)
        for name, local in given.items():
            if name not in parameters or local.type != parameters[name].type:
                raise RuleError(
                    local.place,
                    "`enter` has the parameters of `points`, and this is not one of them",
                    self._how_to_get_the_throw(),
                )
        return {name: parameters[name] for name in given}

    def _statement(self, syntax: Syntax, scope: Scope, level: Level) -> Statement:
        first, *rest = syntax.parts
        match syntax.kind:
            case "require":
                rule = self.merged.declarations[rest[0].text].rule
                return Guard(rule, scope.check(rest[1], BOOL), "unchecked" not in first.text)
            case "when":
                body = tuple(self._statement(statement, scope, level) for statement in rest)
                return When(scope.check(first, BOOL), body)
            case "do":
                move = scope.move(first)
                _just_below(move.action.level, level, first)
                return Do(move)
            case "reset":
                _just_below(level_named(first), level, first)
                return Reset(self._states_of(level_named(first), first))
        state: State = self.declared(first, ("state",))
        key, value = rest
        if state.level != level:
            raise first.error(
                f"`{first.text}` belongs to the level `{state.level}`, and this to `{level}`",
                "An action assigns only its own level's state. It moves the level below with `do`."
                f"\nFor a state of this level, write `level {level}` above its `state` line.",
            )
        if key is None:
            return Assign(state, None, _spread(scope.check(value), state.type))
        if not isinstance(state.type, Map):
            raise first.error(f"`{first.text}` has no entries", "Leave out the square brackets.")
        position = build.position(state.type, scope.check_within(key, state.type.key))
        return Assign(state, position, scope.check(value, state.type.value))


def _spread(expr: Expr, wanted: Type) -> Expr:
    """A single value given to a map stands for each of its entries."""
    if isinstance(wanted, Map) and isinstance(expr.type, Scalar):
        expect(expr, wanted.value)
        entries = (expr,) * len(values(wanted.key))
        return Operation(replace(wanted, value=expr.type), expr.place, "tuple", entries)
    expect(expr, wanted)
    return expr


def _just_below(moved: Level, level: Level, at: Syntax) -> None:
    if moved != level - 1:
        raise at.error(
            f"the level `{level}` cannot move the level `{moved}`",
            "`do` and `reset` are for the level just below.",
        )
