"""What the type checker asks of an expression, and its advice when one falls short."""

from yahtzee_oracle.language import limits
from yahtzee_oracle.language.parser import Syntax
from yahtzee_oracle.language.source import SCORING_BY_THROW, RuleError
from yahtzee_oracle.language.tree import Expr, Level
from yahtzee_oracle.language.types import BOOL, Enum, Map, Range, Type, describe, join

NUMBER = Range(-limits.MAGNITUDE, limits.MAGNITUDE)


def expect(expr: Expr, wanted: Type) -> None:
    """Refuses a value of another kind. A number may be of any range."""
    type = expr.type
    if type is wanted or (wanted is NUMBER and isinstance(type, Range)) or join(type, wanted):
        return
    text = expr.place.text
    if isinstance(expr.type, Range) and wanted == BOOL:
        fix = f"Compare it with something, as in `{text} > 0`."
    elif expr.type == BOOL and isinstance(wanted, Range):
        fix = f"To count it, write `(1 if {text} else 0)`."
    elif isinstance(expr.type, Map) and not isinstance(wanted, Map):
        fix = f"Pick one of its entries, with `{text}[...]`."
    else:
        fix = f"Put {describe(wanted)} here."
        kinds = [kind.name if isinstance(kind, Enum) else "" for kind in (type, wanted)]
        if "Box" in kinds and any(isinstance(kind, Range) for kind in (type, wanted)):
            box = text if kinds[0] == "Box" else "BOX"
            fix += f" A box's name is not its points: for those, write `score[{box}]`."
    problem = f"`{text}` is {describe(expr.type)}, but {describe(wanted)} is needed"
    raise RuleError(expr.place, problem, fix)


def expect_within(expr: Expr, wanted: Type, syntax: Syntax) -> Expr:
    """Refuses a value of the right kind that could be outside the wanted range."""
    if expr.type is wanted or join(expr.type, wanted) == wanted:
        return expr
    allowed = wanted.value if isinstance(wanted, Map) else wanted
    fix = "Use a value in that range, or keep it there with `min` and `max`."
    match allowed:
        case Range(_, count, "Die"):
            fix = f"This rule set has {count} dice, which `override type Die` changes. {fix}"
        case Range(_, faces, "Face"):
            fix = f"These dice have {faces} faces, which `override type Face` changes. {fix}"
    raise syntax.error(f"`{syntax.text}` can be outside {allowed}", fix)


def stay_within(expr: Expr, level: Level, what: str, fix: str) -> None:
    """Refuses an expression that reads the state of a higher level."""
    if expr.level > level:
        while above := [part for part in expr.uses if part.level > level]:
            expr = above[0]
        raise RuleError(
            expr.place,
            f"{what} cannot depend on `{expr.place.text}`, which is of the level `{expr.level}`",
            f"{fix}\n{SCORING_BY_THROW}" if expr.place.text == "throws" else fix,
        )


def check_size(syntax: Syntax, expr: Expr) -> None:
    within_limit(syntax, expr.depth, limits.DEPTH, "levels of definitions")
    within_limit(syntax, expr.size, limits.EXPANDED, "steps to evaluate")
    if isinstance(expr.type, Range) and max(expr.type.high, -expr.type.low) > limits.MAGNITUDE:
        raise too_large(syntax)


def whole_number(syntax: Syntax) -> int:
    digits = syntax.text.replace(" ", "").strip("()")
    if len(digits) > len(str(-limits.MAGNITUDE)) or abs(int(digits)) > limits.MAGNITUDE:
        raise too_large(syntax)
    return int(digits)


def too_large(syntax: Syntax) -> RuleError:
    return syntax.error(
        f"this could pass the limit of {limits.MAGNITUDE:,}", "Use smaller numbers."
    )


def within_limit(syntax: Syntax, amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise syntax.error(
            f"this comes to more than the limit of {limit:,} {what}",
            "Say it more directly: with fewer definitions built on each other, or a smaller `for`.",
        )
