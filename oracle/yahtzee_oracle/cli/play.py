"""`play`: the handheld in the terminal, with hints from the solver."""

import argparse
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import Status
from yahtzee_oracle.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from yahtzee_ref.terminal import Advisor

Dice = tuple[int, ...]

# A seed is part of its save's file name.
SEED_LIMIT = 10**20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        default="handheld",
        metavar="NAME",
        help="a rule set that the reference engine has (default: %(default)s)",
    )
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
    from yahtzee_ref.terminal import play

    if args.rules not in RULE_SETS:
        raise InputError(
            f"`{args.rules}` cannot be played: the game runs on the reference engine, which has "
            f"{', '.join(RULE_SETS)}. {did_you_mean(args.rules, RULE_SETS)}".rstrip()
        )
    if args.seed is not None and abs(args.seed) >= SEED_LIMIT:
        raise InputError("--seed is too long: give a whole number of up to 20 digits")
    ended_well = play(args.rules, seed=args.seed, plain=args.plain, advisor=_lazy(args.rules))
    return Status.SUCCESS if ended_well else Status.COULD_NOT_RUN


def _lazy(rules: str) -> "Advisor":
    """An advisor that loads the solver at the first hint, so that the game starts without it."""

    @cache
    def load() -> "Advisor":
        from yahtzee_oracle.analysis.advice import advisor

        return advisor(rules)

    def advise(
        entries: Sequence[tuple[Dice, str]], dice: Dice, throws: int
    ) -> Mapping[Dice | str, float]:
        return load()(entries, dice, throws)

    return advise
