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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "condition",
        metavar="CONDITION",
        help="about the finished game, in quotes: 'total >= 300 and score[yahtzee] == 0'",
    )
    add_rules_option(parser)
    add_fresh_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.analysis.odds import odds
    from yahtzee_oracle.analysis.odds_report import in_words
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.reporting.layout import table
    from yahtzee_oracle.reporting.printable import one_line

    spec = load_spec(args.rules)
    with progress_bar() as progress:
        found = odds(spec, args.condition, args.fresh, progress)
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
