"""`serve`: the reference, or the oracle, behind the protocol."""

import argparse
import sys

from yahtzee_oracle.cli.common import Status, add_rules_option
from yahtzee_oracle.protocol.server import OracleResponder, Responder, serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_option(parser)
    parser.add_argument(
        "--oracle", action="store_true", help="answer from the rule file, not from the reference"
    )


def run(args: argparse.Namespace) -> Status:
    responder: Responder
    if args.oracle:
        from yahtzee_oracle.backends.python import Machine
        from yahtzee_oracle.language.load import load_spec

        spec = load_spec(args.rules)
        responder, name = OracleResponder(Machine(spec)), spec.name
    else:
        from yahtzee_oracle.cli.reference import ReferenceResponder

        responder, name = ReferenceResponder(args.rules), args.rules
    if sys.stdin.isatty():
        print('Type one request a line, such as {"op":"new"}. Ctrl-D ends.', file=sys.stderr)
    # Opened anew, so that PYTHONUNBUFFERED cannot make each reply a write of its own.
    with open(0, "rb", closefd=False) as source, open(1, "wb", closefd=False) as sink:
        serve(responder, name, source, sink)
    return Status.SUCCESS
