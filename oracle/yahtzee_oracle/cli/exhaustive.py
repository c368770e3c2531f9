"""`check --exhaustive`: the reference engine against the rules, in every state."""

import argparse
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import Status, print_json, progress_bar
from yahtzee_oracle.errors import InputError

if TYPE_CHECKING:
    from yahtzee_oracle.sweeps.engine_comparison import Engine


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_ref import BOXES, RULE_SETS
    from yahtzee_ref.engine.dice import ROLLS

    spec = load_spec(args.rules)
    if spec.name not in RULE_SETS or spec.boxes != BOXES or spec.dice.rolls != ROLLS:
        raise InputError(
            f"--exhaustive checks the reference engine, which does not have `{args.rules}`. It has"
            f" {', '.join(RULE_SETS)}."
        )

    from yahtzee_oracle.sweeps.exhaustive import check_every_state

    with progress_bar() as progress:
        report = check_every_state(Machine(spec), reference_engine(spec.name), progress)
    if args.json:
        print_json(report.as_json())
    else:
        print(report.as_text())
    return Status.FAILURE if report.findings else Status.SUCCESS


def reference_engine(rules: str) -> "Engine":
    """The very functions that the library and `play` call. Importing `compiled` lets Numba, too."""
    from yahtzee_oracle.sweeps.engine_comparison import Engine
    from yahtzee_ref.engine import compiled, kernel

    table = compiled.table_array(rules)
    return Engine(kernel.step, kernel.points, compiled.SOURCE_DIGEST, table, start=0)
