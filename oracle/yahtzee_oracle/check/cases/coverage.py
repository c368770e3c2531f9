"""Which rules a check depends on, and how much of them its games reach."""

from collections.abc import Iterable
from typing import NamedTuple

from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Allowed, Call, Expr, Level, Spec

# What the replies show. Each level above the card shows the card's values too.
OBSERVED_ON_CARD = ("filled", "score", "box_points", "total", "upper_subtotal", "bonuses", "over")
OBSERVED_ON_DEVICE = ("on", "rolling", "counting", "dice_shown", "roll_value", "shown_total")


class Coverage(NamedTuple):
    """The counts are of the card's goals, for which z3 can prove that no game reaches one."""

    reached: int = 0
    unreachable: int = 0
    undecided: int = 0
    """Neither reached nor ruled out. A check with any of these cannot say "conforms"."""
    pairs: int = 0
    """The pairs of goals that some one entry reaches together."""
    missed: tuple[str, ...] = ()
    """A sentence for each goal of the turn or the device that is neither reached nor ruled out."""


def rules_in_play(spec: Spec, levels: Iterable[Level]) -> list[str]:
    """The definitions, boxes, actions and guards that these levels' replies depend on.

    An `unchecked` guard is never among them. They come in the rule set's own order.
    """
    roots = [spec.definitions[box].body for box in spec.boxes]
    for level in levels:
        if level > Level.SCORE:
            roots += [spec.observed[name] for name in OBSERVED_ON_CARD]
        if level == Level.DEVICE:
            roots += [spec.observed[name] for name in OBSERVED_ON_DEVICE]
        roots += map(build.move, spec.moves_of(level))
    names = {*spec.boxes, *rules_behind(roots)}
    return [name for name in spec.rules if name in names]


def rules_behind(roots: Iterable[Expr]) -> set[str]:
    """The names of the rules that these expressions use, directly or through others."""
    names: set[str] = set()
    seen: set[Expr] = set()
    waiting = list(roots)
    while waiting:
        if (expr := waiting.pop()) not in seen:
            seen.add(expr)
            waiting += expr.uses
            if isinstance(expr, Call):
                names.add(expr.definition.rule.name)
            elif isinstance(expr, Allowed):
                names.add(expr.action.rule.name)
                names.update(guard.rule.name for guard in expr.action.guards if guard.checked)
    return names
