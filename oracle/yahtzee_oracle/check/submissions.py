"""From what the user named to its report: one target here, or a whole class on all cores."""

import gc
import io
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from math import ceil, inf
from pathlib import Path
from textwrap import indent
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.check.checker import Options, check, require_rules
from yahtzee_oracle.check.report import CheckReport, call_lines
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec, spec_from
from yahtzee_oracle.language.source import Source
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.reporting.layout import WIDTH, wrapped
from yahtzee_oracle.reporting.printable import printable
from yahtzee_oracle.targets import DEFAULT_TIMEOUT, Launch, Target
from yahtzee_oracle.targets.system import cores

if TYPE_CHECKING:
    from yahtzee_oracle.targets.binding import Binding

DEFAULT_RULES = "handheld"
# The rest of a Python target's time is for finding the faulty lines.
_SHARE_OF_THE_CHECK = 0.9
_DIED = "The process that was checking it was killed, perhaps for want of memory."


class Submission(NamedTuple):
    label: str
    source: Launch | Path | InputError
    """How to start it, or a program to bind, or why it is neither."""
    keeps_label: bool = False
    """Whether its label counts for more than the name that it gives itself."""


@dataclass(frozen=True)
class Settings:
    rules: str | None = None
    seed: int = 0
    level: str | None = None
    accept: tuple[str, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
    deadline: float = inf
    """By the monotonic clock, which all processes share."""
    call: str | None = None
    python: str | None = None


@dataclass
class BoundReport(CheckReport):
    """It also shows how the program was called, so that its author can see that this is fair."""

    how: Sequence[str] = ()
    not_bound: Sequence[str] = ()

    @classmethod
    def of(cls, report: CheckReport, binding: "Binding") -> "BoundReport":
        bound = cls(**vars(report), how=binding.notes, not_bound=binding.not_checked)
        bound.binding = binding.calls
        bound.notices += filter(None, [binding.why])
        return bound

    def as_text(self) -> str:
        calls = list(call_lines(self.binding))
        blocks = [super().as_text()]
        for heading, rows, notes in (
            ("How it was called", calls, self.how),
            ("What was left out", [], self.not_bound),
        ):
            lines = [*rows, *(printable(wrapped(note, WIDTH - 2, "  ")) for note in notes)]
            blocks += [f"{heading}:\n" + indent("\n".join(lines), "  ")] * bool(lines)
        return "\n\n".join(blocks)

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"binding_notes": [*self.how, *self.not_bound]}


class Checker:
    """Checks one submission after another, and makes each rule set's cases only once."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.machine = Machine(load_spec(settings.rules or DEFAULT_RULES))
        """The rules, but for a program whose binding chooses others."""
        self._suites = {self.machine.spec.digest: Suite(self.machine, settings.seed)}

    def check(
        self,
        submission: Submission,
        deadline: float,
        progress: Progress = unreported,
        tell: Callable[[str], None] = lambda _: None,
    ) -> CheckReport:
        """Raises `InputError` if it cannot be checked."""
        settings = self.settings
        with self._launched(submission, deadline, progress) as (launch, binding):
            if launch is None:
                return self.left_out(submission)
            spec = binding.rules if binding else self.machine.spec
            if spec.digest not in self._suites:
                self._suites[spec.digest] = Suite(Machine(spec), settings.seed)
            suite = self._suites[spec.digest]
            options = Options(settings.level, settings.accept, tell=tell)
            if binding:
                options = replace(options, boxes=binding.calls, legal_only=binding.legal_only)
            with Target(launch, spec, settings.timeout) as target:
                if deadline < inf:
                    share = _SHARE_OF_THE_CHECK if launch.is_python else 1
                    options = replace(options, budget=share * max(0, deadline - monotonic()))
                report = check(suite, target, options, progress)
            if binding:
                report = BoundReport.of(report, binding)
            if report.findings and launch.is_python:
                from yahtzee_oracle.check.lines import with_lines

                progress("finding the lines to look at", 0, 1)
                report.findings = with_lines(
                    report.findings,
                    launch,
                    suite.machine,
                    settings.timeout,
                    report.binding,
                    deadline,
                )
        if submission.keeps_label:
            report.target = submission.label
        return report

    def left_out(self, submission: Submission) -> CheckReport:
        report = CheckReport(submission.label, self.machine)
        report.undecided, report.not_checked = ["`--budget` left it out."], ["everything"]
        return report

    def require_accepted_rules(self, submissions: Sequence[Submission]) -> None:
        """A name must be a rule of some rule set that may be used."""
        specs = [self.machine.spec]
        accept = self.settings.accept
        if (
            accept
            and not self.settings.rules
            and any(isinstance(s.source, Path) for s in submissions)
        ):
            from yahtzee_oracle.targets.binding.binding import GAMES

            specs += map(load_spec, GAMES)
        require_rules(
            specs[0], [name for name in accept if all(name not in s.rules for s in specs)]
        )

    @contextmanager
    def _launched(
        self, submission: Submission, deadline: float, progress: Progress
    ) -> Iterator[tuple[Launch | None, "Binding | None"]]:
        """There is no launch if the time is up before a program is bound."""
        source, settings = submission.source, self.settings
        if isinstance(source, InputError):
            raise source
        if isinstance(source, Launch):
            yield source, None
            return
        from yahtzee_oracle.targets.binding import OutOfTime, bind

        progress("finding the scoring code", 0, 1)
        rules = self.machine.spec if settings.rules else None
        try:
            with bind(source, rules, settings.call, settings.python, deadline) as binding:
                yield binding.launch, binding
        except OutOfTime:
            yield None, None


def check_all(
    checker: Checker, submissions: Sequence[Submission], progress: Progress = unreported
) -> list[CheckReport]:
    """Their reports, in order. One that cannot be checked has an `error`, and stops no other."""
    from yahtzee_oracle.check.workers import in_parallel

    count = len(submissions)
    # Each gets an equal part of the time that is left when it starts.
    jobs = [(each, ceil((count - place) / cores())) for place, each in enumerate(submissions)]
    reports = [CheckReport(each.label, checker.machine, error=_DIED) for each in submissions]
    progress(f"checking {count} targets", 0, count)
    with closing(in_parallel(partial(_check_in_worker, checker.settings), jobs)) as results:
        for done, (place, result) in enumerate(results, 1):
            if result is not None:
                reports[place] = _ReportUnpickler(io.BytesIO(result)).load()
            progress(f"checking {count} targets", done, count)
    return reports


@cache
def _workers_checker(settings: Settings) -> Checker:
    gc.set_threshold(200_000)
    return Checker(settings)


def _check_in_worker(settings: Settings, job: tuple[Submission, int]) -> bytes:
    checker, (submission, rounds_left) = _workers_checker(settings), job
    report = CheckReport(submission.label, checker.machine)
    seconds = (settings.deadline - monotonic()) / rounds_left
    try:
        if seconds > 0:
            report = checker.check(submission, monotonic() + seconds)
        else:
            report = checker.left_out(submission)
    except (InputError, OSError) as error:
        report.error = str(error)
    except Exception as error:
        report.error = f"This is a fault in yahtzee-spec itself, and no verdict: {error!r}"
    pickled = io.BytesIO()
    _ReportPickler(pickled).dump(report)
    return pickled.getvalue()


class _ReportPickler(pickle.Pickler):
    """A machine is compiled code, so its rule files travel in its place."""

    def persistent_id(self, value: object) -> object:
        return value.spec.sources if isinstance(value, Machine) else None


class _ReportUnpickler(pickle.Unpickler):
    def persistent_load(self, sources: Any) -> Machine:
        return _machine_of(sources)


@cache
def _machine_of(sources: tuple[Source, ...]) -> Machine:
    return Machine(spec_from(*sources))
