"""`diff`: where two rule sets differ in meaning."""

import argparse
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import (
    Status,
    add_json_option,
    print_json,
    progress_bar,
)
from yahtzee_oracle.cli.prove import add_timeout_option
from yahtzee_oracle.progress import Progress

if TYPE_CHECKING:
    from yahtzee_oracle.language.tree import Spec

STATUSES = {"same": Status.SUCCESS, "different": Status.FAILURE, "unknown": Status.UNDECIDED}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a shipped rule set or a rule file")
    parser.add_argument("b", metavar="B", help="another")
    parser.add_argument(
        "--worth", action="store_true", help="also say what the change is worth under optimal play"
    )
    add_timeout_option(parser, "rule")
    add_json_option(parser)


def _mean(spec: "Spec", progress: Progress) -> float:
    from yahtzee_oracle.analysis.advice import Adviser
    from yahtzee_oracle.analysis.values import load_values
    from yahtzee_oracle.backends.python import Machine

    machine = Machine(spec)
    return Adviser(machine, load_values(spec, progress)).mean(machine.start)


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.analysis import difference_report
    from yahtzee_oracle.analysis.difference import compare
    from yahtzee_oracle.language.load import load_spec

    a, b = load_spec(args.a), load_spec(args.b)
    names = [a.name, b.name] if a.name != b.name else [args.a, args.b]
    means = []
    with progress_bar() as progress:
        if args.worth:
            means = [_mean(spec, progress) for spec in (a, b)]
        comparison = compare(a, b, args.timeout, progress)
    if args.json:
        worth = {"means": means, "worth": means[1] - means[0]} if means else {}
        print_json(difference_report.as_json(comparison, names) | worth)
    else:
        print(difference_report.as_text(comparison, names))
        if means:
            print(
                f"Under optimal play the change is worth {means[1] - means[0]:+.6f} points a game:"
                f" from {means[0]:.6f} to {means[1]:.6f}."
            )
    return STATUSES[comparison.verdict]
