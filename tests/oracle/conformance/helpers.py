from functools import cache

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.checker import check
from yahtzee_oracle.conformance.comparing import agrees
from yahtzee_oracle.conformance.subjects import InProcess
from yahtzee_oracle.conformance.suite import Suite
from yahtzee_oracle.language.load import load_spec, spec_from
from yahtzee_oracle.language.source import Source
from yahtzee_oracle.protocol.oracle import OracleResponder, replies


@cache
def suite_of(rules, every_order=False):
    return Suite(Machine(load_spec(rules)), every_order=every_order)


def variant(text):
    return Machine(spec_from(Source("variant.rules", text)))


def oracle(machine, *levels):
    """Makes the oracle as a responder that offers only these levels."""

    def make():
        responder = OracleResponder(machine)
        responder.levels = list(levels) or responder.levels
        return responder

    return make


def checked(suite, make, **options):
    """The result, once each finding's steps have been seen to go wrong in a fresh responder."""
    result = check(suite, InProcess(make), **options)
    for finding in result.findings:
        responder, steps = make(), finding.steps
        if steps[0]["op"] != "score":
            responder.answer({"op": "reset" if "on" in finding.expected else "new"})
        *_, last = map(responder.answer, steps)
        right = replies(suite.machine, steps)[-1]
        assert last == finding.actual
        assert agrees(right, finding.expected)
        assert not agrees(finding.expected, last)
    return result


def rules_of(result):
    return [finding.rule.name for finding in result.findings]
