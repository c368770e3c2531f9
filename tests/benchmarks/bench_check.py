"""Wall time and peak memory of default checks, with an empty cache and with a full one."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import print_table, run_process
from yahtzee_oracle.cache import FOLDER_VARIABLE

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
# Each with the exit status that it must give.
CHECKS = {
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
}


def main():
    rows = []
    for name, (status, words) in CHECKS.items():
        command = [sys.executable, "-m", "yahtzee_oracle", "check", *words]
        with TemporaryDirectory() as cache:
            cold, warm = (
                run_process(command, env={FOLDER_VARIABLE: cache}, statuses=[status])
                for _ in range(2)
            )
        peak = max(cold.megabytes, warm.megabytes)
        rows.append([name, f"{cold.seconds:.1f} s", f"{warm.seconds:.1f} s", f"{peak:.0f} MB"])
    print_table(["check", "cold cache", "warm cache", "peak memory"], rows)


if __name__ == "__main__":
    main()
