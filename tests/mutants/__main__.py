"""Measures the check and its diagnosis: `python -m tests.mutants`. See docs/testing.md."""

import argparse
import gc
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from tests.mutants.blaming import Blame, Separation, blame_of, diagnosed, groups_of, separation_of
from tests.mutants.checking import passes
from tests.mutants.judging import Fate, fate_of
from tests.mutants.mutating import Mutant, mutants_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.cli.common import Status, add_rules_option, progress_bar
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.reporting.layout import table

PAIRS, TRIPLES = 40, 20
LEAST_BLAMED_RIGHTLY = 0.95
LEAST_SEPARATED = 0.9

# Workers are forked once this is filled, so that they share the cases.
_jobs: list[Callable[[], object]] = []


def main() -> Status:
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    add_rules_option(parser)
    parser.add_argument("--beyond", metavar="RULES", help="skip the mutants of this other rule set")
    parser.add_argument("--diagnose", action="store_true", help="measure the diagnosis too")
    args = parser.parse_args()
    gc.set_threshold(200_000)
    spec = load_spec(args.rules)
    skipped = set(map(str, mutants_of(load_spec(args.beyond)))) if args.beyond else set()
    mutants = [mutant for mutant in mutants_of(spec) if str(mutant) not in skipped]

    suite = Suite(Machine(spec))
    if not passes(suite, load_spec(args.rules)):
        raise InputError(f"`{spec.name}` fails its own check, so a kill would mean nothing.")
    fates = dict(zip(mutants, _each(lambda m: fate_of(m, suite), mutants, "mutants"), strict=True))
    print(_report(spec.name, fates), flush=True)
    is_good = not {Fate.SURVIVED, Fate.UNDECIDED} & set(fates.values())
    if args.diagnose:
        # No mutant can tell one order of the dice from another in its score, so one order will do.
        killed = [mutant for mutant in mutants if fates[mutant] is Fate.KILLED]
        is_good &= _measure_diagnosis(Suite(suite.machine, every_order=False), killed)
    return Status.SUCCESS if is_good else Status.FAILURE


def _measure_diagnosis(suite: Suite, mutants: list[Mutant]) -> bool:
    passes(suite, suite.machine.spec)  # makes the cases, once for all workers
    found = _each(lambda mutant: diagnosed(suite, [mutant]), mutants, "blame")
    alone = dict(zip(mutants, found, strict=True))
    blames = {mutant: blame_of(mutant, findings) for mutant, findings in alone.items()}
    print("\nNot blamed on the mutated rule:")
    for mutant in (mutant for mutant in mutants if blames[mutant] is Blame.WRONG):
        print(f"  {mutant}\n    found: {', '.join(map(str, alone[mutant]))}")
    print("", *_shares("single mutants", Blame, list(blames.values())), sep="\n", flush=True)

    def separation(group):
        findings = diagnosed(suite, group)
        return separation_of(suite, group, findings, alone), findings

    groups = [*groups_of(mutants, suite, 2, PAIRS), *groups_of(mutants, suite, 3, TRIPLES)]
    results = _each(separation, groups, "pairs and triples")
    print("\nNot one finding each:")
    for group, (outcome, findings) in zip(groups, results, strict=True):
        if outcome is not Separation.ONE_EACH:
            print(*(f"  {mutant}" for mutant in group), sep="\n")
            print(f"    {outcome}: {', '.join(map(str, findings))}")
    outcomes = [outcome for outcome, _ in results]
    print("", *_shares(f"{PAIRS} pairs and {TRIPLES} triples", Separation, outcomes), sep="\n")
    rightly = sum(blame is not Blame.WRONG for blame in blames.values())
    return (
        rightly >= LEAST_BLAMED_RIGHTLY * len(blames)
        and outcomes.count(Separation.ONE_EACH) >= LEAST_SEPARATED * len(outcomes)
        and Separation.HIDDEN not in outcomes
    )


def _each(function: Callable, items: Sequence, what: str) -> list:
    """The function of each item, on all cores."""
    _jobs[:] = [lambda item=item: function(item) for item in items]
    gc.freeze()
    results = []
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        done = pool.map(_do, range(len(items)))
        with progress_bar() as progress:
            for result in done:
                results.append(result)
                progress(what, len(results), len(items))
    return results


def _do(number: int) -> object:
    return _jobs[number]()


def _shares(heading: str, kinds, outcomes: list) -> list[str]:
    counts = Counter(outcomes)
    rows = [[kind, str(counts[kind]), f"{counts[kind] / len(outcomes):.1%}"] for kind in kinds]
    return table([[heading, str(len(outcomes)), ""], *rows], right=(1, 2))


def _report(name: str, fates: dict[Mutant, Fate]) -> str:
    lines = []
    for fate in (Fate.ILL_FORMED, Fate.EQUIVALENT, Fate.UNDECIDED, Fate.SURVIVED):
        if listed := [f"  {mutant}" for mutant in fates if fates[mutant] is fate]:
            lines += [f"{fate.capitalize()}:", *listed, ""]
    counts = Counter((kind, fate) for m, fate in fates.items() for kind in (m.kind, "all"))
    kinds = [*sorted({mutant.kind for mutant in fates}), "all"]
    rows = [[name, *Fate], *([kind, *(str(counts[kind, f]) for f in Fate)] for kind in kinds)]
    return "\n".join([*lines, *table(rows, right=range(1, len(Fate) + 1))])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(Status.COULD_NOT_RUN)
