"""`vectors`: the check's cases as JSON, for test suites that cannot call this tool."""

import argparse
import sys
from pathlib import Path

from yahtzee_oracle.cli.common import Status, add_rules_option, progress_bar
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.protocol.messages import LEVELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_option(parser)
    parser.add_argument("--level", choices=LEVELS, help="write only this level's cases")
    parser.add_argument(
        "--seed", type=int, default=0, help="picks the sampled games (default: %(default)s)"
    )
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
        return Status.SUCCESS
    try:
        args.output.parent.mkdir(parents=True, exist_ok=True)
        args.output.write_bytes("".join(lines).encode())
    except OSError as error:
        raise InputError(f"cannot write {args.output}: {error.strerror}") from None
    return Status.SUCCESS
