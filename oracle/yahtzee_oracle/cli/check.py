"""`check`: an implementation, or the reference, against a rule set."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import (
    Status,
    add_json_option,
    add_rules_option,
    add_seed_option,
    print_json,
    progress_bar,
    seconds,
    write_file,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.protocol.messages import LEVELS

if TYPE_CHECKING:
    from yahtzee_oracle.conformance.checker import Result
    from yahtzee_oracle.conformance.suite import Suite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "For a program in any language, end with its command line: -- COMMAND ARG..."
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="a Python function or class, as file.py:NAME or module:NAME (default: the reference)",
    )
    add_rules_option(parser)
    parser.add_argument("--level", choices=LEVELS, help="check only this level")
    add_seed_option(parser)
    parser.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="RULE",
        help="let the finding for this rule pass; may be repeated",
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help="the time allowed for each reply (default: 3)",
    )
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML there")
    parser.add_argument(
        "--exhaustive", action="store_true", help="check the reference in every state of the game"
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    if args.exhaustive:
        if args.targets or args.target_command is not None:
            raise InputError(
                "`--exhaustive` is for the reference alone. Leave out it or the target."
            )
        if args.level or args.accept or args.junit:
            raise InputError("`--exhaustive` goes with `--rules` and `--json` only.")
        from yahtzee_oracle.cli import exhaustive

        return exhaustive.run(args)

    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.conformance import report
    from yahtzee_oracle.conformance.checker import Result, require_rules
    from yahtzee_oracle.conformance.suite import Suite
    from yahtzee_oracle.language.load import load_spec

    suite = Suite(Machine(load_spec(args.rules)), args.seed)
    require_rules(suite.machine.spec, args.accept)
    targets: list[str | list[str] | None] = [*args.targets]
    targets += [] if args.target_command is None else [args.target_command]
    results = []
    with progress_bar() as progress:
        for target in targets or [None]:
            try:
                results.append(_check(suite, target, args, progress))
            except InputError as error:
                if len(targets) < 2:
                    raise
                label = target if isinstance(target, str) else " ".join(target or [])
                results.append(Result(label, suite.machine, error=str(error)))
    if args.json:
        print_json(report.as_json(results))
    else:
        print(report.as_text(results))
    if args.junit:
        write_file(args.junit, report.as_junit(results))
    if any(result.error for result in results):
        return Status.COULD_NOT_RUN
    return Status.SUCCESS if all(result.conforms for result in results) else Status.FAILURE


def _check(
    suite: "Suite", target: str | list[str] | None, args: argparse.Namespace, progress: Progress
) -> "Result":
    from yahtzee_oracle.conformance.checker import check
    from yahtzee_oracle.language.tree import Level
    from yahtzee_oracle.targets import DEFAULT_TIMEOUT, Target, command_target, python_target

    rules = suite.machine.spec.name
    if target is None:
        from yahtzee_ref import RULE_SETS

        if rules not in RULE_SETS:
            raise InputError(
                f"The reference does not play `{rules}`, only {', '.join(RULE_SETS)}. "
                "Name a target to check against it."
            )
        launch = command_target(
            [sys.executable, "-P", "-m", "yahtzee_oracle", "serve", "--rules", rules]
        )
        launch = replace(launch, label="the reference")
    else:
        launch = python_target(target) if isinstance(target, str) else command_target(target)
    level = Level[args.level.upper()] if args.level else None
    with Target(launch, rules, args.timeout or DEFAULT_TIMEOUT) as subject:
        return check(suite, subject, level, args.accept, progress)
