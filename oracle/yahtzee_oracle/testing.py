"""One pytest test for each rule:

    from yahtzee_oracle.testing import rule_tests

    test_rules = rule_tests(Card, rules="official")

This module is no plugin, and only it imports pytest.
"""

import os
import sys
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.coverage import rules_in_play
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.check.checker import Options, check, require_level, require_rules
from yahtzee_oracle.check.report import CheckReport
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.protocol.requests import DICE_LEVEL
from yahtzee_oracle.reporting.finding import FAIR_DICE, FRESH_START
from yahtzee_oracle.reporting.printable import printable
from yahtzee_oracle.reporting.text import finding_text
from yahtzee_oracle.targets import DEFAULT_TIMEOUT, Launch, Target, command_target, python_target
from yahtzee_oracle.targets.host import Calls, Unusable

__all__ = ["rule_tests"]

# The test that fails for a finding whose rule has no test, such as an `unchecked` guard.
_THE_REST = "any_other_rule"
_NO_ENTRY_AFTER_THE_END = "game_not_over"

Implementation = Callable[..., object] | dict[str, Any] | str | Sequence[str | os.PathLike[str]]


def rule_tests(
    target: Implementation,
    *,
    rules: str | Path = DEFAULT,
    level: str | None = None,
    seed: int = 0,
    accept: Collection[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Callable[..., None]:
    """A parametrized test. Assign it to a name that starts with `test`, at a test file's top level.

    `target` is a function, a class or a dict of them by level; `"file.py:NAME"` or `"module:NAME"`;
    or a command as a list of words. The other arguments are the options of `yahtzee-spec check`.
    The check runs once, when the first of these tests does.
    """
    __tracebackhide__ = True
    spec = load_spec(rules)
    accepted = [accept] if isinstance(accept, str) else list(accept)
    require_rules(spec, accepted)
    if not timeout > 0:
        raise InputError(f"`timeout` must be a positive number of seconds, not {timeout!r}.")
    names = [*dict.fromkeys([*_rules_to_test(spec, target, level), *accepted])]
    reports: list[CheckReport] = []

    @pytest.mark.parametrize("rule", [*names, _THE_REST])
    def test(request: pytest.FixtureRequest, rule: str) -> None:
        if not reports:
            suite = Suite(Machine(spec), seed)
            try:
                with Target(_launch(target, request), spec, timeout) as subject:
                    reports.append(check(suite, subject, Options(level, accepted)))
            except InputError as error:
                reports.append(CheckReport("", suite.machine, error=str(error)))
        _judge(reports[0], rule, names)

    # The target's own process finds it here, so it needs no name: a lambda will do.
    test.target = target  # type: ignore[attr-defined]
    return test


def _rules_to_test(spec: Spec, target: Implementation, wanted: str | None) -> list[str]:
    """Those of the levels that may be checked, as far as that shows without starting the target."""
    if wanted is not None:
        offered = [wanted if wanted == DICE_LEVEL else str(require_level(spec, wanted))]
    elif isinstance(target, str | list | tuple):
        offered = [*map(str, Level), DICE_LEVEL]
    else:
        try:
            offered = Calls(target, _label(target)).levels
        except Unusable as error:
            raise InputError(" ".join(error.args)) from None
    levels = [level for level in (Level.SCORE, *spec.levels) if str(level) in offered]
    names = [*rules_in_play(spec, levels), FRESH_START.name] if levels else []
    # Its only test would be skipped in every game that ends when the card is full.
    names = [name for name in names if name != _NO_ENTRY_AFTER_THE_END]
    return names + [FAIR_DICE.name] * (DICE_LEVEL in offered)


def _label(target: object) -> str:
    return getattr(target, "__name__", type(target).__name__)


def _launch(target: Implementation, request: pytest.FixtureRequest) -> Launch:
    if isinstance(target, list | tuple):
        return command_target(list(map(os.fspath, target)))
    folders = [*sys.path]
    if isinstance(target, str):
        if ":" not in target:
            raise InputError(
                f'Write a target as "file.py:NAME", or a command as a list: {target.split()}.'
            )
        launch = python_target(target)
    else:
        root, source = _importable(request.path)
        folders.insert(0, str(root))
        node: Any = request.node
        launch = replace(
            python_target(f"{source}:{node.originalname}.target"), label=_label(target)
        )
    # It imports what the tests can, with all that pytest's settings and conftest.py have added.
    path = os.pathsep.join(map(str, folders))
    return replace(launch, environment={**launch.environment, "PYTHONPATH": path})


def _importable(file: Path) -> tuple[Path, str]:
    """A folder, and the file as imported from there: as a module, if it is part of a package."""
    root = file.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root = root.parent
    module = ".".join(file.relative_to(root).with_suffix("").parts)
    return root, module if root != file.parent else str(file)


def _judge(report: CheckReport, rule: str, tested: Collection[str]) -> None:
    if report.error:
        pytest.fail(printable(report.error), pytrace=False)
    broken = [
        finding_text(finding, report.machine)
        for finding in report.findings
        if rule in finding.rules or (rule == _THE_REST and finding.rule.name not in tested)
    ]
    if broken:
        follows = [
            f'It follows {name}. If that is meant: rules="{name}".' for name in report.matches
        ]
        pytest.fail(printable("\n\n".join([*follows, *broken])), pytrace=False)
    if any(rule in finding.rules for finding in report.accepted):
        pytest.xfail("an accepted finding")
    if not report.is_whole:
        pytest.skip("the target's trouble cut the check short")
    if rule == _THE_REST and report.undecided:
        pytest.fail(" ".join(["The check is undecided.", *report.undecided]), pytrace=False)
    if rule in report.no_longer_found:
        warnings.warn(f"{rule} no longer has a finding: drop it from `accept`.", stacklevel=1)
    if rule not in (*report.rules, _THE_REST):
        pytest.skip(f"no case exercises it at the levels checked: {', '.join(report.levels)}")
