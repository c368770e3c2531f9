"""`odds`: the chance that a finished game meets a condition."""

import argparse
from dataclasses import asdict

from yahtzee_oracle.cli.common import (
    Status,
    add_json_option,
    add_rules_option,
    print_json,
    progress_bar,
)
from yahtzee_oracle.cli.solve import add_fresh_option
from yahtzee_oracle.errors import InputError

USE_QUOTES = (
    'Put the whole condition in quotes, as in odds "total >= 300". Without them, the shell splits'
    " it at each space, and takes `>` to mean a file for the output."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "condition",
        metavar="CONDITION",
        help="about the finished game, in quotes: 'total >= 300 and score[yahtzee] == 0'",
    )
    # What the shell leaves of a condition without its quotes.
    parser.add_argument("more_words", nargs="*", help=argparse.SUPPRESS)
    add_rules_option(parser)
    add_fresh_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.analysis.odds import odds
    from yahtzee_oracle.analysis.odds_report import in_words
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.language.source import RuleError
    from yahtzee_oracle.reporting.layout import table
    from yahtzee_oracle.reporting.printable import one_line

    if args.more_words:
        raise InputError(f"the condition came in several pieces. {USE_QUOTES}")
    spec = load_spec(args.rules)
    try:
        with progress_bar() as progress:
            found = odds(spec, args.condition, args.fresh, progress)
    except RuleError as error:
        if "is a number, but a condition" in error.problem and not set("<=> ") & {*args.condition}:
            raise InputError(f"{error}\n{USE_QUOTES}") from None
        raise
    if args.json:
        print_json({"rules": spec.name, "condition": args.condition, **asdict(found)})
        return Status.SUCCESS
    rows = [
        ["usual", "playing for the best mean", in_words(found.usual)],
        ["best", "playing for this alone", in_words(found.best)],
    ]
    print(
        one_line(f"The chance that a game of {spec.name} ends with {args.condition}:"), end="\n\n"
    )
    print("\n".join(f"  {line}" for line in table(rows)))
    return Status.SUCCESS
