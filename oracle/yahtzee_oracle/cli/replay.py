"""`replay`: score sheets and saved games, against a rule set."""

import argparse
from typing import TYPE_CHECKING, Any

from yahtzee_oracle.cli.common import Status, add_json_option, print_json, progress_bar, seconds
from yahtzee_oracle.errors import InputError

if TYPE_CHECKING:
    from yahtzee_oracle.analysis.review import Review
    from yahtzee_oracle.progress import Progress
    from yahtzee_oracle.replay.report import ReplayReport

_STATUS = {"conforms": Status.SUCCESS, "fails": Status.FAILURE, "undecided": Status.UNDECIDED}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a score sheet, a workbook, saved steps or a save of `play`"
    )
    parser.add_argument(
        "--rules",
        metavar="NAME_OR_PATH",
        help="a shipped rule set or your own rule file "
        "(default: the one that the file names, or else handheld)",
    )
    parser.add_argument(
        "--review",
        action="store_true",
        help="say what each decision cost, and split the result into luck and skill",
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help="the solver's time for each card without dice (default: a fixed amount of work)",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.replay.report import replay
    from yahtzee_oracle.replay.text import report_text

    with progress_bar() as progress:
        report = replay(args.file, args.rules, args.timeout, progress)
        reviews = _reviews(report, progress) if args.review else []
    if args.json:
        print_json(_with_reviews(report.as_json(), reviews))
    else:
        print(report_text(report))
        _print_reviews(report, reviews)
    return _STATUS[report.verdict]


def _reviews(report: "ReplayReport", progress: "Progress") -> "list[Review | None]":
    """None for a game whose decisions are not known."""
    from yahtzee_oracle.analysis.advice import Adviser
    from yahtzee_oracle.analysis.review import review_with
    from yahtzee_oracle.analysis.values import load_values

    if all(game.is_witness for game in report.games):
        raise InputError(
            f"{report.target} cannot be reviewed: that needs the dice of each turn, in the order "
            "of play. Leave out `--review` to check the card."
        )
    adviser = Adviser(report.machine, load_values(report.machine.spec, progress))
    reviews = []
    for done, game in enumerate(report.games):
        progress("reviewing", done, len(report.games))
        reviews.append(None if game.is_witness else review_with(adviser, game.steps))
    return reviews


def _with_reviews(document: dict[str, Any], reviews: "list[Review | None]") -> dict[str, Any]:
    """As with `total`, the top level has the last game's."""
    for game, review in zip(document["games"], reviews, strict=False):
        game["review"] = review and review.as_json()
        document["review"] = game["review"] or document.get("review")
    return document


def _print_reviews(report: "ReplayReport", reviews: "list[Review | None]") -> None:
    from yahtzee_oracle.reporting.printable import one_line

    for game, review in zip(report.games, reviews, strict=False):
        name = f"{one_line(game.name)}\n" if len(reviews) > 1 else ""
        lines = review.lines() if review else ["No review: its dice or their order are not known."]
        print(f"\n{name}" + "\n".join(lines))
