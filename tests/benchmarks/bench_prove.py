"""Whole runs of `prove`, `diff` and `--help`. None of them keeps anything in the cache."""

import sys
from pathlib import Path

from tests.benchmarks.measuring import print_table, run_process
from yahtzee_oracle.language.files import shipped_names

COMMAND = Path(sys.executable).with_name("yahtzee-spec")
CALLS = [
    ["--help"],
    *(["prove", "--rules", name] for name in shipped_names()),
    ["prove", "--claim", "bonuses == 2 implies total >= 265"],
    ["prove", "--claim", "over implies total != 673"],
    ["prove", "--rules", "official", "--claim", "total != 1574"],
    ["diff", "handheld", "official"],
    ["diff", "handheld", "handheld"],
]


def main():
    rows = []
    for call in CALLS:
        run = run_process([COMMAND, *call], statuses=(0, 1), repeat=2)
        shown = " ".join(f"'{word}'" if " " in word else word for word in call)
        rows.append([f"`{shown}`", f"{run.seconds:.2f}", f"{run.megabytes:.0f}"])
    print_table(["yahtzee-spec", "seconds", "MB"], rows)


if __name__ == "__main__":
    main()
