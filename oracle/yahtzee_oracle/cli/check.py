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
    tell,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.files import write_whole
from yahtzee_oracle.progress import Progress
from yahtzee_oracle.protocol.requests import LEVELS

if TYPE_CHECKING:
    from yahtzee_oracle.check.cases.suite import Suite
    from yahtzee_oracle.check.report import CheckReport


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
    parser.add_argument(
        "--budget",
        type=seconds,
        metavar="SECONDS",
        help="send the most telling cases first, and stop within this time",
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
        if args.level or args.accept or args.junit or args.budget:
            raise InputError("`--exhaustive` goes with `--rules` and `--json` only.")
        from yahtzee_oracle.cli import exhaustive

        return exhaustive.run(args)

    from yahtzee_oracle.check import report

    targets: list[str | list[str] | None] = [*args.targets]
    targets += [] if args.target_command is None else [args.target_command]
    try:
        reports = _reports(targets or [None], args)
    except InputError as error:
        _leave_no_stale_result(", ".join(map(_label, targets or [None])), str(error), args)
        raise
    if args.junit:
        write_whole(args.junit, report.as_junit(reports))
    if args.json:
        print_json(report.as_json(reports))
    else:
        print(report.as_text(reports))
    if any(each.error for each in reports):
        return Status.COULD_NOT_RUN
    if any(each.findings for each in reports):
        return Status.FAILURE
    return Status.SUCCESS if all(each.conforms for each in reports) else Status.UNDECIDED


def _leave_no_stale_result(label: str, error: str, args: argparse.Namespace) -> None:
    """A program that reads the JSON or the JUnit file must learn that nothing was checked."""
    from yahtzee_oracle.check.report import could_not_run
    from yahtzee_oracle.reporting.junit import junit

    if args.junit:
        write_whole(args.junit, junit([(label, could_not_run(error))]))
    if args.json:
        lists = ("findings", "accepted", "matches", "levels", "wrong_boxes", "checked", "covered")
        nothing: dict[str, object] = {key: [] for key in (*lists, "no_longer_found")}
        told = {"verdict": "fails", "target": label, "rules": args.rules, "error": error}
        print_json(told | nothing | {"goals": None, "not_checked": ["everything"]})


def _label(target: str | list[str] | None) -> str:
    return target if isinstance(target, str) else " ".join(target or ["the reference"])


def _reports(
    targets: list[str | list[str] | None], args: argparse.Namespace
) -> "list[CheckReport]":
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.check.cases.suite import Suite
    from yahtzee_oracle.check.checker import require_rules
    from yahtzee_oracle.check.report import CheckReport
    from yahtzee_oracle.language.load import load_spec

    suite = Suite(Machine(load_spec(args.rules)), args.seed)
    require_rules(suite.machine.spec, args.accept)
    reports = []
    with progress_bar() as progress:
        for target in targets:
            try:
                reports.append(_check(suite, target, args, progress))
            except InputError as error:
                if len(targets) < 2:
                    raise
                reports.append(CheckReport(_label(target), suite.machine, error=str(error)))
    return reports


def _check(
    suite: "Suite", target: str | list[str] | None, args: argparse.Namespace, progress: Progress
) -> "CheckReport":
    from yahtzee_oracle.check.checker import Options, check
    from yahtzee_oracle.targets import DEFAULT_TIMEOUT, Target, command_target, python_target

    spec = suite.machine.spec
    if target is None:
        from yahtzee_ref import RULE_SETS

        if spec.name not in RULE_SETS:
            raise InputError(
                f"The reference does not play `{spec.name}`, only {', '.join(RULE_SETS)}. "
                "Name a target to check against it."
            )
        launch = command_target(
            [sys.executable, "-P", "-m", "yahtzee_oracle", "serve", "--rules", spec.name]
        )
        launch = replace(launch, label="the reference")
    else:
        launch = python_target(target) if isinstance(target, str) else command_target(target)
    options = Options(args.level, args.accept, budget=args.budget, tell=tell)
    with Target(launch, spec, args.timeout or DEFAULT_TIMEOUT) as subject:
        return check(suite, subject, options, progress)
