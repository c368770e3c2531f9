from functools import cache

from tests.running import shipped, spec_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.check.checker import Options, check
from yahtzee_oracle.check.run.subject import InProcess
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.game.replies import MoveReply, Points
from yahtzee_oracle.game.steps import NEW, RESET, Choose, Enter, Roll, Score
from yahtzee_oracle.protocol.server import OracleResponder


@cache
def suite_of(rules, every_order=False):
    return Suite(shipped(rules), every_order=every_order)


def variant(text):
    return Machine(spec_of(text))


def oracle(machine, *levels):
    """Makes the oracle as a responder that offers only these levels."""

    def make():
        responder = OracleResponder(machine)
        responder.levels = list(levels) or responder.levels
        return responder

    return make


class Speaker:
    """A class like `Miniature` as a responder, with only these levels and observations."""

    name = "miniature"

    def __init__(self, kind, levels, shows=("total", "upper_subtotal", "over")):
        self.kind, self.levels, self.shows, self.game = kind, levels, shows, None

    def answer(self, step):
        ok, dice = True, None
        match step:
            case Score():
                return Points(self.kind().value(list(step.dice), step.box))
            case Enter():
                ok = self.game.enter(list(step.dice), step.box)
            case Choose():
                ok = self.game.choose(step.box)
            case Roll():
                ok = self.game.roll(step.hold, step.faces)
                dice = tuple(self.game.dice) if ok else None
            case _:
                self.game = self.kind()
        shows = {*self.shows, "total"} if len(self.game.scores) == 13 else self.shows
        return MoveReply(ok, dice, **{key: getattr(self.game, key)() for key in shows})


def agrees(expected, actual):
    return all(actual.get(key, value) == value for key, value in expected.items())


def checked(suite, make, **options):
    """The report, once each finding's steps have been seen to go wrong in a fresh responder."""
    report = check(suite, InProcess(make), Options(**options))
    for finding in report.findings:
        responder, steps = make(), finding.steps
        if not isinstance(steps[0], Score):
            responder.answer(RESET if "on" in finding.expected else NEW)
        *_, last = map(responder.answer, steps)
        assert last.as_json() == finding.actual
        assert agrees(replies(suite.machine, steps)[-1].as_json(), finding.expected)
        assert not agrees(finding.expected, finding.actual)
    return report


def rules_of(report):
    return [finding.rule.name for finding in report.findings]
