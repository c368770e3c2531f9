import pytest

from tests.mutants import judging
from tests.mutants.judging import Fate, fate_of
from tests.mutants.mutating import mutants_of
from tests.running import shipped
from yahtzee_oracle.check.cases.coverage import rules_in_play
from yahtzee_oracle.check.cases.suite import Suite


@pytest.fixture(scope="module")
def suite():
    return Suite(shipped("plain"))


def mutant(rule, old, new):
    mutants = mutants_of(shipped("plain").spec)
    return next(m for m in mutants if (m.rule, m.place.text, m.text) == (rule, old, new))


def test_what_play_depends_on_is_mutated_and_nothing_else():
    spec = shipped("handheld").spec
    mutants = mutants_of(spec)
    mutated = {m.rule for m in mutants}
    assert mutated <= {*rules_in_play(spec, spec.levels), *(s.rule.name for s in spec.states)}
    assert mutated >= {"upper_bonus", "earns_bonus", "joker_points", "roll", "tick", "held"}
    lines = {m.place.source.text.split("\n")[m.place.line - 1].strip() for m in mutants}
    assert not [line for line in lines if line.startswith(("unchecked", "example", "theorem"))]
    assert "override def total = box_points + upper_bonus" not in lines
    guards = [g for action in spec.actions.values() for g in action.guards if g.checked]
    assert sum(m.kind == "dropped guard" for m in mutants) == len(guards)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "fate"),
    [
        (("upper_bonus", "63", "62"), Fate.KILLED),
        (("yahtzee", "5", "6"), Fate.ILL_FORMED),
        (("dice", "1", "2"), Fate.EQUIVALENT),
    ],
)
def test_fates(suite, change, fate):
    assert fate_of(mutant(*change), suite) is fate


def test_a_mutant_that_a_weak_check_passes_is_a_survivor(suite, monkeypatch):
    monkeypatch.setattr(judging, "passes", lambda *_: True)
    assert fate_of(mutant("upper_bonus", "63", "62"), suite) is Fate.SURVIVED
