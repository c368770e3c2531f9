"""Measures the check's strength: `python -m tests.mutants`. See docs/testing.md."""

import argparse
import gc
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from tests.mutants.judging import Fate, fate_of, passes
from tests.mutants.mutating import Mutant, mutants_of
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.check.cases.suite import Suite
from yahtzee_oracle.cli.common import Status, add_rules_option, progress_bar
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.reporting.layout import table

# Workers are forked once this is filled, so that they share the cases.
_trials: list[tuple[Mutant, Suite]] = []


def main() -> Status:
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    add_rules_option(parser)
    parser.add_argument("--beyond", metavar="RULES", help="skip the mutants of this other rule set")
    args = parser.parse_args()
    spec = load_spec(args.rules)
    skipped = set(map(str, mutants_of(load_spec(args.beyond)))) if args.beyond else set()
    mutants = [mutant for mutant in mutants_of(spec) if str(mutant) not in skipped]

    suite = Suite(Machine(spec))
    if not passes(suite, load_spec(args.rules)):
        raise InputError(f"`{spec.name}` fails its own check, so a kill would mean nothing.")
    _trials.extend((mutant, suite) for mutant in mutants)
    gc.freeze()
    fates = {}
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        judged = pool.map(_judge, range(len(mutants)))
        with progress_bar() as progress:
            for mutant, fate in zip(mutants, judged, strict=True):
                fates[mutant] = fate
                progress("mutants", len(fates), len(mutants))
    print(_report(spec.name, fates))
    is_strong = not {Fate.SURVIVED, Fate.UNDECIDED} & set(fates.values())
    return Status.SUCCESS if is_strong else Status.FAILURE


def _judge(number: int) -> Fate:
    return fate_of(*_trials[number])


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
