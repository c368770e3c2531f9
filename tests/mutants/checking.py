"""The check of a mutant, which answers in this process, without the rest of a report."""

from collections.abc import Sequence
from functools import partial

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.check.diagnose.findings import diagnose
from yahtzee_oracle.check.run.sending import Sender
from yahtzee_oracle.check.run.session import Session
from yahtzee_oracle.check.run.subject import InProcess
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_oracle.protocol.server import OracleResponder
from yahtzee_oracle.reporting.finding import Finding


def passes(suite: Suite, spec: Spec, first: Level = Level.SCORE) -> bool:
    """The default check's verdict. No case depends on another, so any level may go first."""
    parts = sorted(suite.parts(suite.levels), key=lambda part: part.level != first)
    session = _session(suite, spec)
    return all(run.first_wrong() is None for part in parts for run in session.run(part))


def findings_of(suite: Suite, spec: Spec, levels: Sequence[Level]) -> list[Finding]:
    session = _session(suite, spec)
    evidence = Sender(session).send(suite.parts(levels))
    return diagnose(session, evidence).findings if evidence.failures else []


def _session(suite: Suite, spec: Spec) -> Session:
    return Session(suite.machine, InProcess(partial(OracleResponder, Machine(spec))))
