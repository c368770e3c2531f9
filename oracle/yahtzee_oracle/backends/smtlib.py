"""Terms as SMT-LIB. z3 is given this very text, so an exported proof is the one that was run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.terms import Formula, Term, Variable

LONGEST_INLINE = 120


@dataclass(frozen=True)
class Script:
    text: str
    variables: dict[str, Variable]


def script(assertions: Sequence[Term], known: Mapping[str, Variable] | None = None) -> Script:
    """Asks whether the assertions, and the domains of their variables, can all hold.

    The `known` variables of an earlier script keep their names.
    """
    formulas = terms.in_order(assertions, with_domains=True)
    domains = dict.fromkeys(f.domain for f in formulas if isinstance(f, Variable))
    asserted = [term for term in (*domains, *assertions) if term is not True]
    uses = Counter([*asserted, *(arg for formula in formulas for arg in formula.args)])
    # The linear logic has no `div` or `mod`, not even by a constant.
    nonlinear = any(formula.op in ("*", "div", "mod") for formula in formulas)

    lines = [f"(set-logic {'QF_NIA' if nonlinear else 'QF_LIA'})"]
    variables = dict(known or {})
    names = {variable: name for name, variable in variables.items()}
    written: dict[Term, str] = {}

    def write(term: Term) -> str:
        if isinstance(term, Formula):
            return written[term]
        return str(term).lower() if term >= 0 else f"(- {-term})"

    for formula in formulas:
        sort = "Bool" if formula.is_bool else "Int"
        if isinstance(formula, Variable):
            # The `$` keeps a rule file's names apart from those of SMT-LIB.
            text = names.get(formula) or f"${formula.name}"
            text += f"~{len(variables)}" if variables.get(text, formula) is not formula else ""
            variables[text] = formula
            lines.append(f"(declare-const {text} {sort})")
        else:
            text = _application(formula, [write(arg) for arg in formula.args])
            if uses[formula] > 1 or len(text) > LONGEST_INLINE:
                lines.append(f"(define-fun t{len(lines)} () {sort} {text})")
                text = f"t{len(lines) - 1}"
        written[formula] = text
    lines += [f"(assert {write(term)})" for term in asserted]
    return Script("\n".join([*lines, "(check-sat)", ""]), variables)


def _application(formula: Formula, args: list[str]) -> str:
    if formula.op != "sum":
        return f"({formula.op} {' '.join(args)})"
    pairs = zip(args[1::2], args[2::2], strict=True)
    parts = [part if factor == "1" else f"(* {factor} {part})" for factor, part in pairs]
    parts += [] if args[0] == "0" else [args[0]]
    return parts[0] if len(parts) == 1 else f"(+ {' '.join(parts)})"
