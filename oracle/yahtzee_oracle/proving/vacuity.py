"""Warns of what is true, or harmless, only because it never comes up."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from yahtzee_oracle.language import build
from yahtzee_oracle.language.source import Place
from yahtzee_oracle.language.tree import Action, After, Expr, Operation, Property, Spec
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.goals import Goal
from yahtzee_oracle.proving.sample import Sample
from yahtzee_oracle.proving.search import Search

# Warnings are a courtesy, so each gets only a little of the time that a verdict does.
SHARE_OF_TIME = 0.1


def vacuities(
    search: Search, properties: Iterable[Property], actions: Iterable[Action], seconds: float | None
) -> Iterator[str]:
    """Each warning is proved: no game reaches what it speaks of."""
    suspects = [suspect for property in properties for suspect in _premises(property)]
    suspects += [suspect for action in actions for suspect in _uses(action)]
    sample = Sample(search.machine)
    for goal, warning in suspects:
        budget = Budget.of(seconds).share(SHARE_OF_TIME)
        if not sample.meets(goal) and search.is_ruled_out(goal, budget):
            yield warning


def unused_definitions(spec: Spec) -> Iterator[str]:
    """Such as a bonus that `total` does not add. Only the rule set's own file is held to this."""
    code = re.sub("#.*", "", "\n".join(source.text for source in spec.sources))
    mentions = Counter(re.findall(r"\w+", code))
    for name, definition in spec.definitions.items():
        place, is_read_by_tools = definition.rule.place, name in (*spec.observed, "points")
        if place.source == spec.sources[-1] and mentions[name] == 1 and not is_read_by_tools:
            yield f"{place}: no rule uses `{name}`, so it has no effect on the game"


def _premises(property: Property) -> Iterator[tuple[Goal, str]]:
    # A `for` writes one implication out many times, and one live copy is enough.
    copies: dict[Place, list[Expr]] = {}
    for premise, context in _implications(property.condition, ()):
        reached = build.condition("and", (*context, premise), premise.place)
        copies.setdefault(premise.place, []).append(reached)
    for place, premises in copies.items():
        goal = Goal(build.condition("or", premises, place), property.level, property.parameters)
        yield goal, f"{place}: no game reaches `{place.text}`, so what it implies is never tested"


def _implications(expr: Expr, context: tuple[Expr, ...]) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
    """The premises within an expression, each with the premises that it stands under."""
    if isinstance(expr, Operation) and expr.operator == "implies":
        premise, conclusion = expr.operands
        yield premise, context
        yield from _implications(conclusion, (*context, premise))
    elif isinstance(expr, After):
        for premise, inner in _implications(expr.value, ()):
            later = build.condition("and", (*inner, premise), premise.place)
            yield build.after(expr.move, later, premise.place), context
    else:
        for child in expr.children:
            yield from _implications(child, context)


def _uses(action: Action) -> Iterator[tuple[Goal, str]]:
    rule = action.rule
    happens = Goal(build.move(action), action.level, action.parameters)
    yield happens, f"{rule.place}: the action `{rule.name}` can never happen"
    for guard in action.guards:
        place = guard.rule.place
        refuses = Goal(build.negation(guard.condition), action.level, action.parameters)
        yield refuses, f"{place}: the guard `{guard.rule.name}` never refuses a move"
