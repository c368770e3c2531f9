"""The smallest set of claims that no game meets."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from yahtzee_oracle.replay.claims import Claim

# None if no game meets the given claims, and otherwise all the claims that one such game meets.
Test: TypeAlias = Callable[[Sequence[Claim]], list[Claim] | None]


def smallest_conflict(culprit: Claim, others: Sequence[Claim], test: Test) -> list[Claim]:
    """Those of the others, which can all stand together, that rule out the culprit.

    Each game that meets the culprit breaks some of the others, and any conflict must hold one of
    these. So the smallest set that does this for all the games so far is tried next.
    """
    test = _remembering(test)
    if test([culprit]) is None:
        return []
    chosen: list[Claim] = []
    broken: list[list[Claim]] = []
    while True:
        # Claims that no game has had to break seldom matter, so they are tried all at once.
        suspects = [claim for claim in others if any(claim in group for group in broken)]
        bystanders = [claim for claim in others if claim not in suspects]
        met = test([culprit, *chosen, *bystanders]) or test([culprit, *chosen])
        if met is None:
            return [claim for claim in others if claim in chosen]
        met = _with_more(met, list(others), test)
        broken.append([claim for claim in others if claim not in met])
        size = len(chosen)
        while (hitting := _one_of_each(broken, size)) is None:
            size += 1
        chosen = hitting


def _remembering(test: Test) -> Test:
    """Spares the solver whatever follows from its earlier answers."""
    conflicts: list[set[Claim]] = []
    games: list[list[Claim]] = []

    def remembering(claims: Sequence[Claim]) -> list[Claim] | None:
        asked = set(claims)
        if any(conflict <= asked for conflict in conflicts):
            return None
        if known := next((met for met in games if asked.issubset(met)), None):
            return known
        if (met := test(claims)) is None:
            conflicts.append(asked)
        else:
            games.append(met)
        return met

    return remembering


def _with_more(met: list[Claim], more: list[Claim], test: Test) -> list[Claim]:
    """As many more claims as can be met too: the fewer a game breaks, the more it tells."""
    more = [claim for claim in more if claim not in met]
    if found := test([*met, *more]) if more else met:
        return found
    half = len(more) // 2
    return _with_more(_with_more(met, more[:half], test), more[half:], test) if half else met


def _one_of_each(groups: list[list[Claim]], most: int) -> list[Claim] | None:
    """At most so many claims, among which is one of each group."""
    if not groups or not most:
        return None if groups else []
    for claim in min(groups, key=len):
        rest = _one_of_each([group for group in groups if claim not in group], most - 1)
        if rest is not None:
            return [claim, *rest]
    return None
