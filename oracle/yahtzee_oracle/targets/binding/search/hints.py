"""What a program's words and numbers say of which game it plays, where its points cannot tell."""

from __future__ import annotations

from yahtzee_oracle.targets.binding.search.question import RuleSet, words_of
from yahtzee_oracle.targets.binding.search.workbench import Workbench


def prior_of(bench: Workbench, rules: RuleSet) -> float:
    """In boxes: one that pays just as the rule set does counts as 1."""
    question, units = bench.question, bench.source.units
    names = [*question.files, *(unit.name for unit in units)]
    names += [each for texts in bench.source.lists for each in texts]
    constants = {each for unit in units for each in unit.constants}
    # A game is named after its last box.
    is_named = any(list(rules.points)[-1] in words_of(name) for name in names)
    is_usual = rules is question.rule_sets[0]
    lacks_its_bonus = not _bonuses(rules) and any(
        amount in constants and amount not in question.fixed_points
        for other in question.rule_sets
        for amount in _bonuses(other)
    )
    texts = [*names, *(each for each in constants if isinstance(each, str))]
    has_own_box = any(
        box in "_".join(words_of(text)) for box in _own_boxes(bench, rules) for text in texts
    )
    return is_named + 0.7 * is_usual + 0.5 * has_own_box - lacks_its_bonus


def _bonuses(rules: RuleSet) -> set[int]:
    """What its first bonus pays. A later one's amount, such as 100, is too common a number."""
    return {game.bonuses[-1] for game in rules.games[1:2]}


def _own_boxes(bench: Workbench, rules: RuleSet) -> list[str]:
    """Those of several words that no other rule set calls so, such as `little_straight`."""
    others = [each for each in bench.question.rule_sets if each is not rules]
    return [box for box in rules.points if "_" in box if all(box not in o.points for o in others)]
