"""Binding and checking programs as they stand: one, and a class of 100."""

import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import CORES, print_table, run_process
from tests.oracle.check.scorers import SHAPES, seeded_faults
from tests.oracle.targets.binding.console_game import WRITING, game
from tests.oracle.targets.binding.shapes import written
from yahtzee_oracle.cache import FOLDER_VARIABLE

CHECK = [sys.executable, "-m", "yahtzee_oracle", "check", "--json"]
PROGRAMS = 100


def write_class(folder):
    """Programs of each shape in turn, every other one with a seeded fault."""
    rng, shapes, paths = random.Random(0), list(SHAPES.values()), []
    for number in range(PROGRAMS):
        source = shapes[number % len(shapes)]
        paths.append(folder / f"student{number}" / "game.py")
        paths[-1].parent.mkdir()
        paths[-1].write_text(rng.choice([*seeded_faults(source)])[1] if number % 2 else source)
    return paths


def main():
    with TemporaryDirectory() as place:
        right, faulty, *_ = paths = write_class(Path(place))
        env = {FOLDER_VARIABLE: f"{place}/cache"}
        console = written(Path(place), game(), "console/game.py")
        slip = {WRITING: f"{WRITING} * (at != 9 or 2 in d)"}
        played = written(Path(place), game(**slip), "played/game.py")
        runs = {
            "one right program, with an empty cache": ([right], 5),
            "one right program": ([right], 5),
            "one faulty program, with its lines": ([faulty], 5),
            "a right console game, whose turn is played too": ([console], 5),
            "a console game with one faulty box that is checked by playing": ([played], 5),
            f"{PROGRAMS} programs, half with a seeded fault, on {CORES} cores": (paths, 180),
        }
        rows = []
        for name, (targets, limit) in runs.items():
            run = run_process([*CHECK, *targets], env=env, statuses=range(4))
            report = json.loads(run.output)
            bound = sum("binding" in each for each in report.get("targets", [report]))
            figures = [f"{run.seconds:.1f} s", f"{limit} s", f"{run.megabytes:.0f} MB"]
            rows.append([name, f"{bound} of {len(targets)}", *figures])
    print_table(["bind and check", "bound", "time", "to be within", "largest process"], rows)


if __name__ == "__main__":
    main()
