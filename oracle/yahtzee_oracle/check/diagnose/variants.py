"""House rules and other shipped rule sets, as explanations of what a target does."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from yahtzee_oracle.backends.edited import Edit
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.case import MACHINES_REMEMBERED
from yahtzee_oracle.check.diagnose.explanations import Explanation, Rank
from yahtzee_oracle.language import files
from yahtzee_oracle.language.load import load_spec, spec_from
from yahtzee_oracle.language.source import RuleError
from yahtzee_oracle.language.tree import Expr, Guard, Level, Spec, Statement
from yahtzee_oracle.language.types import DiceSet
from yahtzee_oracle.reporting.finding import Citation

HOUSE = files.SHIPPED / "house"


class Variant(NamedTuple):
    citation: Citation
    machine: Machine


@lru_cache(MACHINES_REMEMBERED)
def house_rules(spec: Spec) -> list[Variant]:
    """The rule set under each house rule that applies to it."""
    found = []
    for path in sorted(HOUSE.glob(f"*{files.SUFFIX}")):
        source = files.source_at(path)
        with suppress(RuleError):
            variant = spec_from(*spec.sources, source)
            citation = Citation(path.stem, _heading(source.text), source.name, "house rule")
            found.append(Variant(citation, Machine(variant)))
    return found


@lru_cache(MACHINES_REMEMBERED)
def shipped_rule_set(name: str) -> Variant:
    spec = load_spec(files.shipped_path(name))
    return Variant(
        Citation(name, spec.description, spec.sources[-1].name, "rule set"), Machine(spec)
    )


def shipped_rule_sets(dice: DiceSet | None = None) -> list[Variant]:
    """All of them, or those that are played with these dice."""
    variants = map(shipped_rule_set, files.shipped_names())
    return [variant for variant in variants if dice in (None, variant.machine.spec.dice)]


def _heading(text: str) -> str:
    lines = takewhile(lambda line: line.startswith("##"), text.splitlines())
    return " ".join(line.lstrip("# ") for line in lines)


@lru_cache(MACHINES_REMEMBERED)
def variant_explanations(spec: Spec) -> list[Explanation]:
    """Each house rule, and each shipped rule set that extends this one, as an edit of it."""
    variants = [*house_rules(spec), *_rivals(spec)]
    return [each for variant in variants if (each := _as_explanation(spec, variant))]


def _rivals(spec: Spec) -> Iterator[Variant]:
    own = spec.sources[-1]
    for name in files.shipped_names():
        parsed = files.with_ancestors(files.source_at(files.shipped_path(name)))
        if own.text in (file.place.source.text for file in parsed[:-1]):
            yield shipped_rule_set(name)


def _as_explanation(spec: Spec, variant: Variant) -> Explanation | None:
    """None for a variant that changes more than an edit can: the state, the boxes or the dice."""
    other = variant.machine.spec
    if _outline(other) != _outline(spec):
        return None
    rules: list[str] = []
    expressions: dict[Expr, Expr] = {}
    statements: dict[Statement, tuple[Statement, ...]] = {}
    level = Level.SCORE
    for name, ours in spec.definitions.items():
        theirs = other.definitions.get(name, ours)
        if theirs.rule.place != ours.rule.place:
            names = [[parameter.name for parameter in each.parameters] for each in (ours, theirs)]
            if names[0] != names[1] or theirs.body.level > ours.body.level:
                return None
            rules.append(name)
            expressions[ours.body] = theirs.body
            level = max(level, ours.body.level)
    for name, action in spec.actions.items():
        new = other.actions[name]
        places = [[guard.rule.place for guard in each.guards] for each in (action, new)]
        if places[0] != places[1]:
            rules.append(name)
            statements |= dict.fromkeys(action.guards, ())
            first = action.body[0]
            statements[first] = (*new.guards, *([] if isinstance(first, Guard) else [first]))
            level = max(level, action.level)
    if not rules:
        return None
    edit = Edit(tuple(rules), expressions, statements)
    return Explanation(rules[0], Rank.VARIANT, edit, level, variant=variant.citation)


def _outline(spec: Spec) -> object:
    states = [state.rule.name for state in spec.states]
    return states, spec.boxes, spec.dice, spec.scoring_throws, list(spec.actions)
