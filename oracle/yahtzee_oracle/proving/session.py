"""One run of the prover: over all that a rule set states, or over the user's claims."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from yahtzee_oracle import cache
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import claim_from
from yahtzee_oracle.language.tree import Property, Spec
from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.examples import examples_in_force, failed_examples
from yahtzee_oracle.proving.prover import all_properties, prove
from yahtzee_oracle.proving.results import Result
from yahtzee_oracle.proving.search import Search
from yahtzee_oracle.proving.summary import prove_summary
from yahtzee_oracle.proving.vacuity import unused_definitions, vacuities

VERDICTS = "verdicts"


@dataclass(frozen=True)
class ProverRun:
    search: Search
    results: list[Result]
    warnings: list[str]
    examples_that_hold: int


def theorem_verdicts(spec: Spec, progress: Progress = unreported) -> dict[str, str]:
    """The verdict on each theorem and invariant that a rule set states, by name."""
    if stored := cache.load(VERDICTS, spec.digest):
        return dict(json.loads(stored))
    search = Search(Machine(spec))
    verdicts: dict[str, str] = {}
    properties = (*search.lemmas.follows.values(), *spec.properties)
    for done, property in enumerate(properties):
        progress("proving", done, len(properties))
        verdicts[property.rule.name] = prove(search, property, Budget()).verdict
    if "unknown" not in verdicts.values():
        cache.store(VERDICTS, spec.digest, json.dumps(verdicts).encode())
    return verdicts


def prove_all(
    spec: Spec,
    claims: Sequence[str] = (),
    seconds: float | None = None,
    progress: Progress = unreported,
) -> ProverRun:
    properties = [_claim(spec, claim) for claim in claims]
    search = Search(Machine(spec), seconds)
    properties = properties or all_properties(search)
    results = []
    for done, property in enumerate(properties):
        progress("proving", done, len(properties) + 1)
        results.append(prove(search, property, Budget.of(seconds)))
    progress("looking for vacuity", len(properties), len(properties) + 1)
    proved = [
        p for p, result in zip(properties, results, strict=True) if result.verdict == "proved"
    ]
    warnings = list(vacuities(search, proved, () if claims else spec.actions.values(), seconds))
    if claims:
        return ProverRun(search, results, warnings, 0)
    warnings += unused_definitions(spec)
    if spec.summary:
        results.append(prove_summary(search, spec.summary, Budget.of(seconds)))
    failed = failed_examples(search.machine)
    held = len(examples_in_force(search.machine)) - len(failed)
    return ProverRun(search, results + failed, warnings, held)


def _claim(spec: Spec, text: str) -> Property:
    if form := re.match(r"\s*(sometimes|highest|lowest)\s+[\w(]", text):
        raise InputError(
            f"`{form[1]}` works only in a theorem of a rule file. A claim says what is always true."
            " To ask whether something can happen, claim that it never does, as in"
            " `not (over and total == 100)`: a game that refutes this is your answer."
        )
    return claim_from(spec, text)
