from pathlib import Path

import pytest

from tests.running import command, spec_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.oracle import replies
from yahtzee_oracle.language.load import claim_from
from yahtzee_oracle.protocol.requests import Vocabulary, step_from
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.prover import all_properties, prove
from yahtzee_oracle.proving.report import as_json
from yahtzee_oracle.proving.search import Search
from yahtzee_oracle.proving.session import ProverRun

SMALL = f'extends "{Path(__file__).with_name("small.rules")}"\n'


def replies_to(machine, steps):
    """The oracle's replies to steps, both as JSON."""
    vocabulary = Vocabulary.of(machine.spec)
    return [r.as_json() for r in replies(machine, [step_from(s, vocabulary) for s in steps])]


def proved(tmp_path, text, *options):
    """What `prove` says of a rule file, as JSON, by name."""
    (tmp_path / "mine.rules").write_text(text)
    run = command("prove", "--json", "--rules", tmp_path / "mine.rules", *options)
    return {result["name"]: result for result in run.json["results"]}


def decided(text, name):
    """The same for one theorem or claim, without the others."""
    search = Search(Machine(spec_of(text)))
    stated = {property.rule.name: property for property in all_properties(search)}
    result = prove(search, stated.get(name) or claim_from(search.spec, name), Budget())
    return as_json(ProverRun(search, [result], [], 0))["results"][0]


def played_out(text, result):
    """The last reply to a result's game, which must be legal throws and choices."""
    assert {step["op"] for step in result["played"]} <= {"roll", "choose"}
    answers = replies_to(Machine(spec_of(text)), result["played"])
    assert all(reply["ok"] for reply in answers)
    return answers[-1]


def slow(*values, id=None):
    return pytest.param(*values, id=id, marks=pytest.mark.slow)
