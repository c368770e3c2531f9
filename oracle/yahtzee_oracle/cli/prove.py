"""`prove`: a rule set's properties, or the user's own claims."""

import argparse
from pathlib import Path

from yahtzee_oracle.cli.common import (
    Status,
    add_json_option,
    add_rules_option,
    print_json,
    progress_bar,
    seconds,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_option(parser)
    parser.add_argument(
        "--claim",
        action="append",
        default=[],
        metavar="EXPR",
        help="prove this instead, such as 'over implies total >= 5'; may be repeated",
    )
    add_timeout_option(parser, "property")
    parser.add_argument(
        "--smtlib",
        type=Path,
        metavar="FOLDER",
        help="write each obligation of each proof there, for another solver to confirm",
    )
    add_json_option(parser)


def add_timeout_option(parser: argparse.ArgumentParser, each: str) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help=f"the time allowed for each {each} (default: a fixed amount of the solver's work,"
        " about a minute's worth)",
    )


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.proving import report
    from yahtzee_oracle.proving.session import prove_all

    spec = load_spec(args.rules)
    if args.smtlib:
        report.prepare_folder(args.smtlib)
    with progress_bar() as progress:
        session = prove_all(spec, args.claim, args.timeout, progress)
    if args.smtlib:
        report.write_obligations(session, args.smtlib)
    if args.json:
        print_json(report.as_json(session))
    else:
        print(report.as_text(session))
    verdicts = {result.verdict for result in session.results}
    if "refuted" in verdicts:
        return Status.FAILURE
    return Status.UNDECIDED if "unknown" in verdicts else Status.SUCCESS
