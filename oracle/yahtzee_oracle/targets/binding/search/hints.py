"""What a program's words and numbers say of which game it plays, where its points cannot tell."""

from __future__ import annotations

from functools import cache

from yahtzee_oracle.targets.binding.search.question import RuleSet, words_of
from yahtzee_oracle.targets.binding.search.workbench import Workbench


@cache
def prior_of(bench: Workbench, rules: RuleSet) -> float:
    """How much speaks for the rule set, on the scale on which a box with just its points is 1."""
    question, units = bench.question, bench.source.units
    names = [*question.files, *(unit.name for unit in units)]
    names += [each for texts in bench.source.lists for each in texts]
    texts = names + [each for unit in units for each in unit.constants if isinstance(each, str)]
    # A game is named after its last box.
    is_named = any(list(rules.points)[-1] in words_of(name) for name in names)
    is_usual = rules is question.rule_sets[0]
    own_boxes = _own_boxes(bench, rules)
    has_own_box = any(box in "_".join(words_of(text)) for box in own_boxes for text in texts)
    has_foreign_bonus = not rules.games[1:] and _pays_a_bonus(bench, texts)
    return is_named + 0.7 * is_usual + 0.5 * has_own_box - has_foreign_bonus


def _pays_a_bonus(bench: Workbench, texts: list[str]) -> bool:
    """Whether it speaks of a bonus, and has the amount of one that is no box's points."""
    question, units = bench.question, bench.source.units
    # A rule set's second sample game earns its first bonus. A later one's 100 is too common.
    amounts = {game.bonuses[-1] for each in question.rule_sets for game in each.games[1:2]}
    has_amount = any((amounts - question.fixed_points) & unit.constants.keys() for unit in units)
    words = (*texts, *bench.source.assigned)
    return has_amount and any(question.suggests(each, "bonus") for each in words)


def _own_boxes(bench: Workbench, rules: RuleSet) -> list[str]:
    """Those of several words that no other rule set calls so, such as `little_straight`."""
    others = [each for each in bench.question.rule_sets if each is not rules]
    return [box for box in rules.points if "_" in box if all(box not in o.points for o in others)]
