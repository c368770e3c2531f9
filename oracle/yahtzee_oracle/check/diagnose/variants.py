"""House rules and other shipped rule sets, as explanations of what a target does."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from hashlib import sha256
from typing import NamedTuple

from yahtzee_oracle.backends.edited import Edit
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.cache import cached_json
from yahtzee_oracle.check.cases.case import empty_card_points
from yahtzee_oracle.check.diagnose.explanations import Explanation, Rank
from yahtzee_oracle.language import files
from yahtzee_oracle.language.load import spec_from
from yahtzee_oracle.language.source import RuleError, Source
from yahtzee_oracle.language.tree import Expr, Guard, Level, Spec, Statement
from yahtzee_oracle.reporting.finding import Citation

VARIANTS_REMEMBERED = 128


class Variant(NamedTuple):
    citation: Citation
    machine: Machine


class Outline(NamedTuple):
    """Enough of a shipped rule set to rule it out without loading it."""

    name: str
    boxes: list[str]
    dice: str
    points: str
    """See `points_digest`."""
    ancestors: list[str]
    """The names of the files that it extends."""


def house_rules(spec: Spec) -> list[Variant]:
    """The rule set under each house rule that applies to it."""
    return [variant for source in _house_files() if (variant := _under(spec, source))]


@cache
def shipped_rule_set(name: str) -> Variant:
    source = files.source_at(files.shipped_path(name))
    spec = spec_from(source, play_only=True)
    return Variant(Citation(name, spec.description, source.name, "rule set"), Machine(spec))


def shipped_rule_sets() -> list[Variant]:
    return list(map(shipped_rule_set, files.shipped_names()))


@cache
def outlines() -> list[Outline]:
    def derive() -> list[Outline]:
        return [
            Outline(
                m.spec.name, [*m.spec.boxes], str(m.spec.dice), points_digest(m), _names(m.spec)
            )
            for _, m in shipped_rule_sets()
        ]

    paths = sorted(files.SHIPPED.rglob(f"*{files.SUFFIX}"))
    key = "".join(f"{path.name}{path.read_text(encoding='utf-8')}" for path in paths)
    return [Outline(*each) for each in cached_json("outlines", key, derive)]


def points_digest(machine: Machine) -> str:
    """The same for two rule sets that pay the same for every roll on an empty card."""
    return sha256(repr(empty_card_points(machine)).encode()).hexdigest()


def variant_explanations(spec: Spec, about: Collection[str] = ()) -> list[Explanation]:
    """Each house rule, and each shipped rule set that extends this one, as an edit of it.

    With `about`, only the house rules whose files name one of these rules.
    """
    sources = [
        s for s in _house_files() if not about or set(about) & set(re.findall(r"\w+", s.text))
    ]
    own = spec.sources[-1].name
    rivals = [] if about else [shipped_rule_set(o.name) for o in outlines() if own in o.ancestors]
    variants = [*(_under(spec, source) for source in sources), *rivals]
    return [each for variant in variants if variant and (each := _as_explanation(spec, variant))]


@cache
def _house_files() -> list[Source]:
    return list(map(files.source_at, files.house_rule_paths().values()))


@lru_cache(VARIANTS_REMEMBERED)
def _under(spec: Spec, house_rule: Source) -> Variant | None:
    try:
        variant = spec_from(*spec.sources, house_rule, play_only=True)
    except RuleError:
        return None
    return Variant(
        Citation(variant.name, house_rule.heading, house_rule.name, "house rule"), Machine(variant)
    )


def _names(spec: Spec) -> list[str]:
    return [source.name for source in spec.sources[:-1]]


@lru_cache(VARIANTS_REMEMBERED)
def _as_explanation(spec: Spec, variant: Variant) -> Explanation | None:
    """None for a variant that changes more than an edit can: the state, the boxes or the dice."""
    other = variant.machine.spec
    if _frame(other) != _frame(spec):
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


def _frame(spec: Spec) -> object:
    states = [state.rule.name for state in spec.states]
    return states, spec.boxes, spec.dice, spec.scoring_throws, list(spec.actions)
