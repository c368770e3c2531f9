"""The rule set with a switch for each condition, which makes that condition come out otherwise.

If a target's wrong reply is the one that the rules give with one switch thrown, then that
condition's rule explains it.
"""

from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.conformance.rewriting import inlined, rewriter
from yahtzee_oracle.language import build
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import (
    Action,
    Assign,
    Call,
    Cases,
    Definition,
    Expr,
    Guard,
    Level,
    Local,
    Operation,
    Rule,
    Spec,
    State,
    When,
    statements,
    walk,
)
from yahtzee_oracle.language.types import BOOL, DICE, Range

MOST_SWITCHES = 1 << 20


class Rank(IntEnum):
    """Of two rules that explain as much, the one that comes first here is blamed."""

    BOX = 0
    GUARD = 1
    DEFINITION = 2
    BRANCH = 3
    COUNTER = 4
    MOVE = 5
    """The action, which allows a move that the target refuses."""
    IN_PLAY = 6
    FAR_FETCHED = 7
    """A condition holds although the dice alone rule that out."""


class Suspect(NamedTuple):
    rank: Rank
    rule: str
    switch: int = 0


class Twisted:
    def __init__(self, spec: Spec) -> None:
        self.suspects: list[Suspect] = []
        self._spec = spec
        place = spec.actions["enter"].rule.place
        self._switch = State(
            Rule("switch", "", (), place),
            Range(0, MOST_SWITCHES),
            build.number(0, place),
            Level.CARD,
        )
        self._numbers: dict[tuple[Rank, str, object], int] = {}
        rewrite = rewriter(
            self._twist, lambda item: not isinstance(item, Call) or _is_of_game(item)
        )
        self.machine = Machine(
            replace(
                spec,
                states=(*spec.states, self._switch),
                actions=rewrite(spec.actions),
                definitions=rewrite({"points": spec.definitions["points"]}),
                observed=rewrite(spec.observed),
            )
        )
        self._counters = {
            self._number(Rank.COUNTER, rule, (state, step)): (spec.states.index(state), step)
            for state, rule in _counters(spec).items()
            for step in (-1, 3, 2, 1)
        }

    def thrown(self, position: Position, suspect: Suspect | None) -> Position:
        """A position of the rule set as one of `machine`, with the suspect's switch thrown."""
        switch = suspect.switch if suspect else 0
        values = [*position, switch]
        if switch in self._counters:
            slot, step = self._counters[switch]
            values[slot] += step
        return tuple(values)

    def _number(self, rank: Rank, rule: str, site: object) -> int:
        if (rank, rule, site) not in self._numbers:
            self._numbers[rank, rule, site] = len(self.suspects) + 1
            self.suspects.append(Suspect(rank, rule, len(self.suspects) + 1))
        return self._numbers[rank, rule, site]

    def _is_thrown(self, rank: Rank, rule: str, place: Place, value: bool) -> Expr:
        number = build.number(self._number(rank, rule, (place, value)), place)
        return build.condition("==", (build.read(self._switch, place), number), place)

    def _switched(self, rank: Rank, rule: str, condition: Expr, plausible: Expr | None) -> Expr:
        place = condition.place
        true, false = build.truth(True, place), build.truth(False, place)
        arms: list[tuple[Expr, Expr]] = [
            (self._is_thrown(rank, rule, place, False), false),
            (self._is_thrown(rank, rule, place, True), plausible or true),
        ]
        if plausible:
            arms.append((self._is_thrown(Rank.FAR_FETCHED, rule, place, True), true))
        return build.cases(arms, condition, place)

    def _twist(self, old: Any, new: Any) -> Any:
        if isinstance(old, Guard):
            dropped = self._is_thrown(Rank.GUARD, old.rule.name, old.rule.place, True)
            return replace(
                new, condition=build.condition("or", (dropped, new.condition), old.rule.place)
            )
        if isinstance(old, Definition) and old.body.type == BOOL and _has_switch(old.body):
            body = self._switched(Rank.DEFINITION, old.rule.name, new.body, _of_dice(old.body))
            return replace(new, body=body)
        if isinstance(old, Cases):
            arms = zip(old.arms, new.arms, strict=True)
            return replace(new, arms=tuple((self._branch(a[0], b[0]), b[1]) for a, b in arms))
        if isinstance(old, When):
            return replace(new, condition=self._branch(old.condition, new.condition))
        return new

    def _branch(self, old: Expr, new: Expr) -> Expr:
        rule = self._rule_around(old.place)
        if rule is None or old.level == Level.SCORE:
            return new
        return self._switched(Rank.BRANCH, rule, new, _of_dice(old))

    def _rule_around(self, place: Place) -> str | None:
        for name, rule in self._spec.rules.items():
            around = rule.place
            if around.source is place.source and around.start <= place.start < around.end:
                return name
        return None


def _is_of_game(call: Call) -> bool:
    return call.level > Level.SCORE


def _has_switch(body: Expr) -> bool:
    # With one of the device's own conditions stuck, it might never come to rest.
    return Level.SCORE < body.level < Level.DEVICE


def _of_dice(condition: Expr) -> Expr | None:
    """What a condition asks of the dice alone."""
    if isinstance(condition, Call) and condition.definition.body.level > Level.SCORE:
        return _of_dice(inlined(condition))
    if isinstance(condition, Operation) and condition.operator == "and":
        parts = [part for part in map(_of_dice, condition.operands) if part]
        return build.condition("and", parts, condition.place) if parts else None
    types = {part.type for part in walk(condition) if isinstance(part, Local)}
    return condition if condition.level == Level.SCORE and types == {DICE} else None


def _counters(spec: Spec) -> dict[State, str]:
    """Each number on the card that an entry changes under a named condition, with that name."""
    enter: Action = spec.actions["enter"]
    return {
        write.state: block.condition.definition.rule.name
        for block in statements(enter.body)
        if isinstance(block, When) and isinstance(block.condition, Call)
        for write in block.body
        if isinstance(write, Assign) and isinstance(write.state.type, Range)
    }
