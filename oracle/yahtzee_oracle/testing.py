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
from yahtzee_oracle.conformance.checker import Result, check, require_level, require_rules
from yahtzee_oracle.conformance.coverage import rules_covered
from yahtzee_oracle.conformance.findings import FRESH_START
from yahtzee_oracle.conformance.suite import Suite
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.targets import DEFAULT_TIMEOUT, Launch, Target, command_target, python_target
from yahtzee_oracle.targets.host import Unusable
from yahtzee_oracle.targets.host import _levels as levels_offered

__all__ = ["rule_tests"]

# The test that fails for a finding whose rule has no test, such as an `unchecked` guard.
_THE_REST = "any_other_rule"

Implementation = Callable[..., object] | str | Sequence[str | os.PathLike[str]]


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

    `target` is a function or a class, `"file.py:NAME"` or `"module:NAME"`, or a command as a list
    of words. The other arguments are the options of `yahtzee-spec check`. The check runs once, when
    the first of these tests does.
    """
    __tracebackhide__ = True
    spec = load_spec(rules)
    accepted = [accept] if isinstance(accept, str) else list(accept)
    require_rules(spec, accepted)
    if not timeout > 0:
        raise InputError(f"`timeout` must be a positive number of seconds, not {timeout!r}.")
    levels = _levels(spec, target, level)
    names = [*dict.fromkeys([*rules_covered(spec, levels), *accepted, FRESH_START.name])]
    results: list[Result] = []

    @pytest.mark.parametrize("rule", [*names, _THE_REST])
    def test(request: pytest.FixtureRequest, rule: str) -> None:
        if not results:
            suite = Suite(Machine(spec), seed)
            try:
                with Target(_launch(target, request), spec.name, timeout) as subject:
                    results.append(check(suite, subject, levels[0] if level else None, accepted))
            except InputError as error:
                results.append(Result("", suite.machine, error=str(error)))
        _judge(results[0], rule, names)

    # The target's own process finds it here, so it needs no name: a lambda will do.
    test.target = target  # type: ignore[attr-defined]
    return test


def _levels(spec: Spec, target: Implementation, wanted: str | None) -> list[Level]:
    """The levels that may be checked, as far as that shows without starting the target."""
    if wanted is not None:
        return [require_level(spec, wanted)]
    levels = [Level.SCORE, *spec.levels]
    if isinstance(target, str | list | tuple):
        return levels
    try:
        offered = levels_offered(target, _label(target))
    except Unusable as error:
        raise InputError(" ".join(error.args)) from None
    return [level for level in levels if str(level) in offered]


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
    command = ("env", f"PYTHONPATH={os.pathsep.join(map(str, folders))}", *launch.command)
    return replace(launch, command=command)


def _importable(file: Path) -> tuple[Path, str]:
    """A folder, and the file as imported from there: as a module, if it is part of a package."""
    root = file.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root = root.parent
    module = ".".join(file.relative_to(root).with_suffix("").parts)
    return root, module if root != file.parent else str(file)


def _judge(result: Result, rule: str, tested: Collection[str]) -> None:
    if result.error:
        pytest.fail(result.error, pytrace=False)
    broken = [
        finding.as_text(result.machine)
        for finding in result.findings
        if rule in finding.rules or (rule == _THE_REST and finding.rule.name not in tested)
    ]
    if broken:
        follows = [
            f'It follows {name}. If that is meant: rules="{name}".' for name in result.matches
        ]
        pytest.fail("\n\n".join([*follows, *broken]), pytrace=False)
    if any(rule in finding.rules for finding in result.accepted):
        pytest.xfail("an accepted finding")
    if not result.is_whole:
        pytest.skip("the target's trouble cut the check short")
    if rule in result.no_longer_found:
        warnings.warn(f"{rule} no longer has a finding: drop it from `accept`.", stacklevel=1)
    if rule not in (*result.rules, _THE_REST):
        pytest.skip(f"not a rule of the levels checked: {', '.join(map(str, result.levels))}")
