"""The chance that a finished game meets a condition. Stored answers need neither Numba nor z3."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from yahtzee_oracle import cache
from yahtzee_oracle.backends.python import Machine, Position
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import claim_from
from yahtzee_oracle.language.tree import Expr, Level, Spec
from yahtzee_oracle.progress import Progress, unreported

KIND = "odds"


@dataclass(frozen=True)
class Odds:
    usual: float  # under the play with the best mean
    best: float  # the highest that any play has


def odds(spec: Spec, condition: str, fresh: bool = False, progress: Progress = unreported) -> Odds:
    """Raises `InputError` for a bad condition, or one that cannot be answered exactly."""
    expr, key = _about_the_card(spec, condition), f"{spec.digest} {condition}"
    if not fresh and (stored := cache.load(KIND, key)):
        return Odds(*json.loads(stored))
    from yahtzee_oracle.analysis.odds_search import find_odds

    usual, best = find_odds(Machine(spec), expr, fresh, progress)
    # Rounding must not put a chance above 1, or the best below the usual.
    found = Odds(min(usual, 1.0), min(max(best, usual), 1.0))
    cache.store(KIND, key, json.dumps(astuple(found)).encode())
    return found


def best_chances(
    spec: Spec, positions: Sequence[Position], target: int, progress: Progress = unreported
) -> list[float]:
    """From each position between turns, the best chance of a final total of at least `target`.

    Only the games that go on from these positions are solved.
    """

    def find() -> list[float]:
        from yahtzee_oracle.analysis.odds_search import find_best_chances

        found = find_best_chances(Machine(spec), positions, target, progress)
        return [min(chance, 1.0) for chance in found]

    key = f"{spec.digest} {target} {positions!r}"
    return cache.cached_json(KIND, key, find) if positions else []


def _about_the_card(spec: Spec, condition: str) -> Expr:
    claim = claim_from(spec, condition)
    if claim.level > Level.CARD:
        raise InputError(
            "a condition is about the card of a finished game, so it cannot read the dice, the"
            " throws or the device. Try `total >= 300`, or `score[BOX] > 0` for one box."
        )
    return claim.condition
