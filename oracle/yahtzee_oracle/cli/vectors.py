"""`vectors`: the check's cases as JSON, for test suites that cannot call this tool."""

import argparse
import sys
from pathlib import Path

from yahtzee_oracle.cli.common import Status, add_rules_option, add_seed_option, progress_bar
from yahtzee_oracle.files import write_whole
from yahtzee_oracle.protocol.requests import LEVELS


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
    from yahtzee_oracle.check.cases.suite import Suite
    from yahtzee_oracle.check.checker import require_level
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.vectors import vectors

    spec = load_spec(args.rules)
    suite = Suite(Machine(spec), args.seed)
    levels = [require_level(spec, args.level)] if args.level else suite.levels
    with suite.prefetch(levels), progress_bar() as progress:
        content = b"".join(vectors(suite, levels, progress))
    if args.output is None:
        sys.stdout.write(content.decode())
    else:
        write_whole(args.output, content)
    if undecided := suite.coverage(levels).undecided:
        print(f"warning: z3 left {undecided} of the card's goals undecided.", file=sys.stderr)
    return Status.SUCCESS
