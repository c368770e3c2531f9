"""Wall time and peak memory of default checks, with an empty cache and with a full one."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import print_table, run_process
from yahtzee_oracle.cache import FOLDER_VARIABLE

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
FUNCTION = "a Python scoring function"
SERVE = [sys.executable, "-m", "yahtzee_oracle", "serve", "--oracle"]
# Each with the exit status that it must give.
CHECKS = {
    FUNCTION: (0, ["yahtzee_ref:score"]),
    "the reference, all four levels": (0, []),
    "yatzy-solver, a card that conforms": (
        0,
        [f"{EXAMPLES}/yatzy_solver_adapter.py:Official", "--rules", "official"],
    ),
    "pyhtzee, a game that fails": (
        1,
        [f"{EXAMPLES}/pyhtzee_adapter.py:Adapter", "--rules", "free-joker"],
    ),
    "node, a game that conforms": (0, ["--", "node", EXAMPLES / "yahtzee.js"]),
    "node, a game that follows other rules": (
        1,
        ["--rules", "official", "--", "node", EXAMPLES / "yahtzee.js"],
    ),
    "the oracle, as maxi-yatzy": (
        0,
        ["--rules", "maxi-yatzy", "--", *SERVE, "--rules", "maxi-yatzy"],
    ),
}


BARE_LOOP = """
from itertools import product
from yahtzee_ref import BOXES, score
for box in BOXES:
    for dice in product(range(1, 7), repeat=5):
        score(list(dice), box)
"""


def main():
    rows, warm_seconds = [], {}
    for name, (status, words) in CHECKS.items():
        command = [sys.executable, "-m", "yahtzee_oracle", "check", *words]
        with TemporaryDirectory() as cache:
            cold, warm = (
                run_process(command, env={FOLDER_VARIABLE: cache}, statuses=[status], repeat=repeat)
                for repeat in (1, 2)
            )
        peak, warm_seconds[name] = max(cold.megabytes, warm.megabytes), warm.seconds
        rows.append([name, f"{cold.seconds:.1f} s", f"{warm.seconds:.2f} s", f"{peak:.0f} MB"])
    print_table(["check", "cold cache", "warm cache", "peak memory"], rows)
    loop = run_process([sys.executable, "-c", BARE_LOOP], repeat=3).seconds
    ratio = warm_seconds[FUNCTION] / loop
    print_table(
        ["a bare loop over the same calls", "the check"], [[f"{loop:.2f} s", f"{ratio:.1f}x"]]
    )


if __name__ == "__main__":
    main()
