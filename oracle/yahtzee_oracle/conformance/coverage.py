"""Which rules a check puts to the test."""

from collections.abc import Iterable

from yahtzee_oracle.language import interface
from yahtzee_oracle.language.tree import Action, Allowed, Call, Expr, Level, Spec


def rules_covered(spec: Spec, levels: Iterable[Level]) -> list[str]:
    """The definitions, boxes, actions and guards that these levels' replies depend on.

    An `unchecked` guard is never among them. They come in the rule set's own order.
    """
    names = set(spec.boxes)
    seen: set[Expr] = set()

    def enter(action: Action) -> None:
        names.update([action.rule.name, *(g.rule.name for g in action.guards if g.checked)])

    def visit(expr: Expr) -> None:
        if expr not in seen:
            seen.add(expr)
            if isinstance(expr, Call):
                names.add(expr.definition.rule.name)
            elif isinstance(expr, Allowed):
                enter(expr.action)
            for part in expr.uses:
                visit(part)

    roots = [spec.definitions[box].body for box in spec.boxes]
    for level in levels:
        if level > Level.SCORE:
            shown = interface.observed(spec.box_type)
            roots += [spec.observed[name] for name in (*shown[Level.CARD], *shown[level])]
        for action in spec.moves_of(level):
            enter(action)
            roots += action.expressions
    for root in roots:
        visit(root)
    return [name for name in spec.rules if name in names]
