"""A run of the prover, written out: for people, as JSON, and as SMT-LIB."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from yahtzee_oracle.backends.python import Machine, Move
from yahtzee_oracle.backends.smtlib import script
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.files import write_whole
from yahtzee_oracle.game.oracle import steps_of
from yahtzee_oracle.proving.results import Result
from yahtzee_oracle.proving.session import ProverRun
from yahtzee_oracle.reporting.layout import WIDTH, wrapped
from yahtzee_oracle.reporting.narration import narrate
from yahtzee_oracle.reporting.printable import one_line, printable

INDENT = " " * len("refuted  ")
VERDICTS = ("proved", "unknown", "refuted")


def as_text(run: ProverRun) -> str:
    # What needs attention comes last, where a terminal leaves it in view.
    results = sorted(run.results, key=lambda result: VERDICTS.index(result.verdict))
    lines = [line for result in results for line in _paragraph(run, result)]
    lines += [f"warning  {warning}" for warning in run.warnings]
    lines += _advice_on_inherited(run)
    counts: Counter[str] = Counter(result.verdict for result in results)
    tally = [f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict]]
    if held := run.examples_that_hold:
        tally.append("1 worked example holds" if held == 1 else f"{held} worked examples hold")
    closing = f"{run.search.spec.name}: {', '.join(tally)}."
    if counts["unknown"]:
        closing += " An unknown is neither true nor false so far; --timeout allows more time."
    return printable(re.sub(r"\n{3,}", "\n\n", "\n".join([*lines, "", closing])))


def _advice_on_inherited(run: ProverRun) -> list[str]:
    spec = run.search.spec
    refuted = [result.rule for result in run.results if result.verdict == "refuted"]
    broken = [
        p for p in spec.properties if p.rule in refuted and p.rule.place.source != spec.sources[-1]
    ]
    if not broken:
        return []
    kind, name = "invariant" if broken[0].kind == "invariant" else "theorem", broken[0].rule.name
    advice = (
        "A rule set must keep the theorems and invariants that it inherits. If you mean to break"
        f" one, restate it in your file, as in `override {kind} {name}`, or `withdraw {name}`."
    )
    return ["", *wrapped(advice).splitlines()]


def _paragraph(run: ProverRun, result: Result) -> list[str]:
    machine, rule = run.search.machine, result.rule
    where = f" [{rule.place}]" if result.verdict != "proved" and rule.sentence else ""
    body = [*_wrapped(rule.sentence + where), *_wrapped(result.note)]
    for game in result.games:
        body += ["", *(f"  {line}" for line in narrate(machine, steps_of(machine, game)))]
    heading = f"{result.verdict:{len(INDENT)}}{one_line(rule.name)}  ({result.method})"
    return [heading, *(f"{INDENT}{line}".rstrip() for line in body), *[""] * bool(result.games)]


def _wrapped(text: str) -> list[str]:
    return wrapped(one_line(text), WIDTH - len(INDENT)).splitlines()


def as_json(run: ProverRun) -> dict[str, object]:
    machine = run.search.machine
    results = []
    for result in run.results:
        steps, *others = [_steps(machine, game) for game in result.games] or [[]]
        results.append(
            {
                "name": result.rule.name,
                "verdict": result.verdict,
                "steps": steps,
                **({"other_steps": others[0]} if others else {}),
                "played": _steps(machine, result.played),
                **({"unreached": result.unreached} if result.unreached else {}),
                "method": result.method,
                "sentence": result.rule.sentence,
                "where": str(result.rule.place),
                "note": result.note,
            }
        )
    return {"rules": machine.spec.name, "results": results, "warnings": run.warnings}


def _steps(machine: Machine, moves: Iterable[Move]) -> list[object]:
    return [step.as_json() for step in steps_of(machine, moves)]


def prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    if any(folder.glob("*.smt2")):
        raise InputError(f"{folder} already holds .smt2 files. Name a new or empty folder.")


def write_obligations(run: ProverRun, folder: Path) -> None:
    """One file for each obligation. Every one must be `unsat` for the proofs to stand."""
    # A claim's proof assumes lemmas that are not among the results.
    proofs = {p.rule.name: proof.obligations for p, proof in run.search.lemmas.proofs.items()}
    proofs |= {result.rule.name: result.obligations for result in run.results}
    for number, (name, obligations) in enumerate(proofs.items(), 1):
        for part, obligation in enumerate(obligations, 1):
            path = folder / f"{number:02}-{re.sub('[^A-Za-z0-9]+', '_', name)[:60]}-{part}.smt2"
            heading = f"; {one_line(name)}: obligation {part} of {len(obligations)}\n"
            write_whole(path, (heading + script(obligation).text).encode())
