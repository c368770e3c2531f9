"""Small edits to the rules, each of which might be what a target does in their place."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, cast

from yahtzee_oracle.backends.edited import Edit
from yahtzee_oracle.check.cases.case import MACHINES_REMEMBERED
from yahtzee_oracle.check.rewriting import inlined
from yahtzee_oracle.language import build
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import (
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
    Operator,
    Reset,
    Spec,
    When,
    statements,
    walk,
)
from yahtzee_oracle.language.types import BOOL, Range
from yahtzee_oracle.reporting.finding import AsIf, Citation

COMPARISONS: tuple[Operator, ...] = ("==", "!=", "<", "<=", ">", ">=")
OPPOSITES: dict[str, Operator] = {"and": "or", "or": "and", "min": "max", "max": "min", "*": "+"}
# Leaving out one part of a longer sum or condition is not tried.
MOST_PARTS = 24


class Rank(IntEnum):
    """Of two explanations that fit equally well, the one that comes first here is given."""

    GUARD = 0
    """A guard never refuses."""
    DEFINITION = 1
    """A named condition comes out otherwise."""
    BRANCH = 2
    """The test of an `if` or a `when` comes out otherwise."""
    DETAIL = 3
    """A number, an operator, or a part left out."""
    STUCK = 4
    """A condition of the turn or the device never changes, or a guard always refuses."""
    FAR_FETCHED = 5
    """A condition holds although the dice alone rule that out."""
    VARIANT = 6
    """A house rule, or another rule set."""
    TABLE = 7
    """The points that the target was seen to pay, roll by roll."""


@dataclass(frozen=True, eq=False)
class Explanation:
    rule: str
    rank: Rank
    edit: Edit
    level: Level
    """The highest level whose state the rule reads or changes."""
    as_if: AsIf | None = None
    variant: Citation | None = None


class _Change(NamedTuple):
    new: Expr
    words: str
    """Completes "It behaves as if ...". Copies that a `for` has written out share their words."""
    rank: Rank = Rank.DETAIL
    blames: str | None = None
    """Another rule than the one in which the change is made."""
    part: int = 0


@lru_cache(MACHINES_REMEMBERED)
def explanations(spec: Spec) -> list[Explanation]:
    """One for each small slip that could be made in a rule that play depends on."""
    found = [*_of_total(spec)]
    for name, level, root, rank in _roots(spec):
        sites: dict[Hashable, list[tuple[Expr, _Change]]] = defaultdict(list)
        for node, change in _changes(spec, root, rank, None):
            sites[node.place.start, change.words, change.part].append((node, change))
        for site in sites.values():
            (first, change), replaced = site[0], {node: each.new for node, each in site}
            edit, as_if = Edit((name,), replaced), AsIf(name, str(first.place), change.words)
            found.append(Explanation(change.blames or name, change.rank, edit, level, as_if))
    for name, action in spec.actions.items():
        for statement in statements(action.body):
            if isinstance(statement, Assign | Do | Reset):
                as_if = AsIf(name, str(action.rule.place), f"`{name}` {_omission(statement)}")
                edit = Edit((name,), statements={statement: ()})
                found.append(Explanation(name, Rank.DETAIL, edit, action.level, as_if))
    return found


def other_amounts(spec: Spec, error: int, total: int | None) -> Iterator[Explanation]:
    """Each amount that a rule pays, changed by just this error; and a cap at this total."""
    if total and error < 0 and (own := spec.definitions.get("total")):
        place = own.body.place
        capped = build.arithmetic("min", [own.body, build.number(total, place)], place)
        yield _other_total(own, capped, f"the total stopped at {total}")
    for name, level, root, _ in _roots(spec):
        for node in _editable_nodes(root):
            if _is_written_number(node) and abs(error) > 1 and (amount := _value(node)) > 1:
                change = _other_number(node, amount + error)
                edit = Edit((name,), {node: change.new})
                as_if = AsIf(name, str(node.place), change.words)
                yield Explanation(name, Rank.DETAIL, edit, level, as_if)


def _other_total(total: Definition, new: Expr, words: str) -> Explanation:
    as_if, edit = AsIf("total", str(total.rule.place), words), Edit(("total",), {total.body: new})
    return Explanation("total", Rank.DETAIL, edit, Level.CARD, as_if)


@lru_cache(MACHINES_REMEMBERED)
def _roots(spec: Spec) -> list[tuple[str, Level, Expr, Rank]]:
    """Each expression that play depends on: its rule, that rule's level, and its part in it."""
    roots = []
    for name, action in spec.actions.items():
        for statement in statements(action.body):
            match statement:
                case Guard(rule, condition, checked=True):
                    roots.append((rule.name, action.level, condition, Rank.GUARD))
                case When(condition):
                    roots.append((name, action.level, condition, Rank.BRANCH))
                case Assign(value=value):
                    roots.append((name, action.level, value, Rank.DETAIL))
    of_actions, roots = roots, []
    waiting: list[Expr] = [*spec.observed.values(), *(root for _, _, root, _ in of_actions)]
    waiting += [spec.definitions["points"].body]
    used, seen = {"points", *spec.boxes}, set()
    while waiting:
        if (expr := waiting.pop()) not in seen:
            seen.add(expr)
            used.update([expr.definition.rule.name] if isinstance(expr, Call) else [])
            waiting += expr.uses
    # A definition says more than those that it uses, so it comes before them.
    for name, definition in sorted(spec.definitions.items(), key=lambda item: -item[1].body.depth):
        if name in used:
            level = max(definition.body.level, Level.CARD if name == "points" else Level.SCORE)
            roots.append((name, level, definition.body, Rank.DEFINITION))
    return (
        roots + of_actions + [(s.rule.name, s.level, s.initial, Rank.DETAIL) for s in spec.states]
    )


def _changes(
    spec: Spec, node: Expr, rank: Rank, outer: Place | None
) -> Iterator[tuple[Expr, _Change]]:
    # One piece of text may be written out as several nodes. The outermost stands for it.
    if node.place != outer or isinstance(node, Constant):
        is_condition = node.type == BOOL and not isinstance(node, Constant)
        changes = [*(_of_condition(spec, node, rank) if is_condition else ()), *_of_details(node)]
        yield from ((node, change) for change in changes)
    tests = [test for test, _ in node.arms] if isinstance(node, Cases) else []
    for child in _editable_children(node):
        yield from _changes(spec, child, Rank.BRANCH if child in tests else Rank.DETAIL, node.place)


def _editable_children(node: Expr) -> tuple[Expr, ...]:
    """An index must stay within its map, and a divisor above zero."""
    if isinstance(node, Index):
        key = node.position
        while _operator(key) in ("+", "min", "max") and key.children[0].place == key.place:
            key = key.children[0]
        return (node.map,) if isinstance(key, Constant) else (node.map, *key.children)
    return node.children[:1] if _operator(node) in ("/", "%") else node.children


def _editable_nodes(node: Expr) -> Iterator[Expr]:
    yield node
    for child in _editable_children(node):
        yield from _editable_nodes(child)


def _of_condition(spec: Spec, node: Expr, rank: Rank) -> Iterator[_Change]:
    place, text = node.place, f"`{node.place.text}`"
    rank = Rank.DETAIL if node.level == Level.SCORE and rank != Rank.GUARD else rank
    is_named = isinstance(node, Call) and node.level > Level.SCORE
    of_dice = _asked_of_dice(spec, node) if is_named or Rank.GUARD < rank < Rank.DETAIL else None
    rank = Rank.STUCK if rank == Rank.DEFINITION and node.level > Level.CARD else rank
    always = Rank.FAR_FETCHED if of_dice and rank != Rank.GUARD else rank
    yield _Change(build.truth(True, place), f"{text} were always true", always)
    never = Rank.STUCK if rank == Rank.GUARD else rank
    yield _Change(build.truth(False, place), f"{text} were never true", never)
    if of_dice:
        callee = node.definition.rule.name if isinstance(node, Call) else None
        yield _Change(
            of_dice,
            f"{text} looked only at the dice, and not at the card",
            min(rank, Rank.BRANCH),
            callee,
        )
    if rank == Rank.BRANCH or node.level == Level.SCORE or _operator(node) == "not":
        yield _Change(build.negation(node), f"{text} were the other way round")


def _of_details(node: Expr) -> Iterator[_Change]:
    text = node.place.text
    if _is_written_number(node):
        value = _value(node)
        steps = (1, -1, 2, -2, 3, -3, -value) if value > 10 else (1, -1)
        yield from (_other_number(node, value + step) for step in steps)
    elif isinstance(node, Constant) and text in ("true", "false"):
        opposite = text == "false"
        yield _Change(_refilled(node, opposite), _as_written(node.place, str(opposite).lower()))
    if not isinstance(node, Operation) or _is_a_bound(node):
        return
    operator, operands = node.operator, node.operands
    if operator in COMPARISONS and node.operands[0].type != BOOL:
        for other in (other for other in COMPARISONS if other != operator):
            written = f"{operands[0].place.text} {other} {operands[1].place.text}"
            yield _Change(replace(node, operator=other), f"`{text}` were `{written}`")
    if swapped := OPPOSITES.get(operator):
        yield _Change(replace(node, operator=swapped), f"`{text}` had `{swapped}` for `{operator}`")
    if operator in ("and", "or", "+", "*") and 1 < len(operands) <= MOST_PARTS:
        is_written_out = len({operand.place for operand in operands}) < len(operands)
        for number, operand in enumerate(operands):
            part = "one of its parts" if is_written_out else f"`{operand.place.text}`"
            before, after = operands[:number], operands[number + 1 :]
            without = replace(node, operands=(*before, *after))
            yield _Change(without, f"`{text}` left out {part}", part=number)
            if operator == "+" and number and not is_written_out:
                minus = build.arithmetic("negative", [operand], operand.place)
                turned = replace(node, operands=(*before, minus, *after))
                yield _Change(turned, f"`{text}` gave {part} the other sign")


def _is_a_bound(node: Operation) -> bool:
    """Whether the type checker added it, to keep a value within its range. Nobody wrote that."""
    is_unwritten = node.operands[0].place == node.place and isinstance(node.operands[-1], Constant)
    return is_unwritten and node.operator in ("min", "max", "+")


def _of_total(spec: Spec) -> Iterator[Explanation]:
    """The plain mistakes in a total: it never moves, or a part is missing or counted twice."""
    total = spec.definitions.get("total")
    if total is None:
        return
    body, place = total.body, total.body.place

    yield _other_total(total, build.number(0, place), "the total never moved from 0")
    parts = {f"`{name}`": part for name, part in spec.bonus_parts.items()}
    parts["the points in the boxes"] = spec.observed["box_points"]
    for name, row in spec.rows.items():
        boxes = (Constant(spec.box_type, place, spec.boxes.index(box)) for box in row)
        scores = [build.index(spec.observed["score"], box, place) for box in boxes]
        parts[f"the boxes of `{name}`"] = build.arithmetic("+", scores, place)
    for name, part in parts.items():
        minus = build.arithmetic("negative", [part], place)
        twice, without = (build.arithmetic("+", [body, p], place) for p in (part, minus))
        yield _other_total(total, twice, f"the total counted {name} twice")
        yield _other_total(total, without, f"the total left out {name}")


def _asked_of_dice(spec: Spec, condition: Expr) -> Expr | None:
    """What a condition asks of the dice alone."""
    if isinstance(condition, Call) and condition.definition.body.level > Level.SCORE:
        return _asked_of_dice(spec, inlined(condition))
    if _operator(condition) == "and":
        parts = [part for each in condition.children if (part := _asked_of_dice(spec, each))]
        return build.condition("and", parts, condition.place) if parts else None
    types = {part.type for part in walk(condition) if isinstance(part, Local)}
    return condition if condition.level == Level.SCORE and types == {spec.dice.type} else None


def _omission(statement: Assign | Do | Reset) -> str:
    if isinstance(statement, Assign):
        return f"left `{statement.state.rule.name}` as it was"
    if isinstance(statement, Do):
        return f"did not make the move `{statement.move.action.rule.name}`"
    return "did not reset the game"


def _operator(node: Expr) -> str | None:
    return node.operator if isinstance(node, Operation) else None


def _is_written_number(node: Expr) -> bool:
    """A `for` writes its variable out as numbers too, but nobody wrote those."""
    return isinstance(node, Constant) and node.place.text.isdigit()


def _value(number: Expr) -> int:
    return int(number.place.text)


def _other_number(node: Expr, value: int) -> _Change:
    new = _refilled(cast(Constant, node), value)
    new = replace(new, type=Range(value, value)) if isinstance(new.type, Range) else new
    return _Change(new, _as_written(node.place, str(value)))


def _as_written(place: Place, new: str) -> str:
    """A number or a truth value says little by itself, so the words beside it are quoted too."""
    text = place.source.text
    before = text[text.rfind("\n", 0, place.start) + 1 : place.start]
    after = text[place.end :].partition("\n")[0].partition("#")[0]
    before = re.split(r"\b(?:if|else|and|or|implies|for)\b|[^:<>=!]= ", before)[-1].lstrip()
    after = re.split(r"\b(?:else|and|or|implies|for)\b", after)[0].rstrip()
    return f"`{before}{place.text}{after}` were `{before}{new}{after}`"


def _refilled(node: Constant, value: int) -> Constant:
    """A single value may stand for a whole map of it."""
    is_map = isinstance(node.value, tuple)
    return replace(node, value=(value,) * len(cast(tuple[int], node.value)) if is_map else value)
