"""`vectors`: the check's cases as JSON, for test suites that cannot call this tool."""

import argparse
import sys
from pathlib import Path

from yahtzee_oracle.cli.common import (
    Status,
    add_rules_option,
    add_seed_option,
    progress_bar,
    write_file,
)
from yahtzee_oracle.protocol.messages import LEVELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_option(parser)
    parser.add_argument("--level", choices=LEVELS, help="write only this level's cases")
    add_seed_option(parser)
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="write there instead of to standard output"
    )
    parser.add_argument("--json", action="store_true", help="changes nothing: it is JSON anyway")


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.conformance.suite import Suite
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.vectors import vectors

    suite = Suite(Machine(load_spec(args.rules)), args.seed)
    with progress_bar() as progress:
        lines = list(vectors(suite, args.level, progress))
    if args.output is None:
        sys.stdout.writelines(lines)
    else:
        write_file(args.output, "".join(lines).encode())
    return Status.SUCCESS
