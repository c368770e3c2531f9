"""`play`: any rule set on the handheld in the terminal, with the solver as its coach."""

import argparse
from collections.abc import Sequence
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import Status, add_rules_option
from yahtzee_oracle.errors import InputError

if TYPE_CHECKING:
    from yahtzee_oracle.cli.coaching import SolverCoach
    from yahtzee_oracle.language.tree import Spec
    from yahtzee_ref.terminal.coach import Coach

# A seed is part of its save's file name.
SEED_LIMIT = 10**20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_option(parser)
    parser.add_argument(
        "--seed", type=int, metavar="N", help="fix the dice; each seed has its own saved game"
    )
    parser.add_argument(
        "--plain",
        action="store_true",
        help="play line by line, for screen readers; pipes always get this",
    )


def run(args: argparse.Namespace) -> Status:
    from yahtzee_ref import RULE_SETS
    from yahtzee_ref.terminal import play_by
    from yahtzee_ref.terminal.engine_rules import engine_rules

    if args.seed is not None and abs(args.seed) >= SEED_LIMIT:
        raise InputError("--seed is too long: give a whole number of up to 20 digits")
    if args.rules in RULE_SETS:
        spec, rules = None, engine_rules(args.rules)
    else:
        from yahtzee_oracle.cli.playable import playable
        from yahtzee_oracle.language.load import load_spec

        spec = load_spec(args.rules)
        rules = playable(spec)
    ended_well = play_by(
        rules,
        _coach(args.rules, spec),
        seed=args.seed,
        plain=args.plain,
        short_forms=partial(_boxes_short_for, rules.boxes),
    )
    return Status.SUCCESS if ended_well else Status.COULD_NOT_RUN


def _coach(rules: str, spec: "Spec | None") -> "Coach":
    """It loads the solver at the first question, so that the game starts without it."""
    from yahtzee_ref.terminal.coach import Coach

    if find_spec("numba") is None:
        return Coach(absence="There are no hints or reviews: they need Numba, which is missing.")

    @cache
    def solver() -> "SolverCoach":
        from yahtzee_oracle.cli.coaching import SolverCoach

        return SolverCoach(rules, spec)

    return Coach(
        advise=lambda game: solver().advise(game),
        review=lambda game: solver().review(game),
        percentile=lambda total: solver().percentile(total),
        is_prepared=lambda: solver().is_prepared(),
    )


def _boxes_short_for(boxes: Sequence[str], typed: str) -> list[str]:
    from yahtzee_oracle.records.spellings import box_spellings, squeeze

    spellings = box_spellings(boxes, english_only=True)
    return [box for box in boxes if squeeze(typed) in map(squeeze, spellings[box])]
