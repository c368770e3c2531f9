"""Whole runs of `prove`, `diff` and `--help`. None of them caches a proof."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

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
# Variants of `plain`, each with a theorem that is refuted.
VARIANTS = {
    "a guard on the turn": "level game\nextend action choose(box: Box)\n"
    "require no_fifty: box == yahtzee implies not alike(dice, 5)",
    "a theorem for 1,000 values": "theorem each(n: 0..999): sometimes over and total == n",
}


def with_boxes(count):
    """`plain` with more boxes, and with the theorems that they change restated."""
    names = [f"sum_{n}" for n in range(count - 13)]
    return "\n".join(
        [
            f"row extra = {', '.join(names)}",
            *(
                f"box {name}(dice) = pips(dice) if pips(dice) >= {5 + n} else 0"
                for n, name in enumerate(names)
            ),
            f"override theorem maximum_score: highest total is {375 + 30 * len(names)}",
            "override theorem minimum_score: lowest total is 10 when over",
            f"override theorem length_of_game: over == (turns == {count})",
        ]
    )


def row(label, call, statuses):
    run = run_process([COMMAND, *call], statuses=statuses, repeat=2)
    return [label, f"{run.seconds:.2f}", f"{run.megabytes:.0f}"]


def main():
    rows = []
    for call in CALLS:
        shown = " ".join(f"'{word}'" if " " in word else word for word in call)
        rows.append(row(f"`{shown}`", call, (0, 1)))
    variants = [(f"{count} boxes", with_boxes(count), 0) for count in (20, 21, 30, 39)]
    variants += [(name, text, 1) for name, text in VARIANTS.items()]
    with TemporaryDirectory() as folder:
        path = Path(folder, "variant.rules")
        for name, text, status in variants:
            path.write_text(f"extends plain\n{text}\n")
            rows.append(
                row(f"`prove`, of `plain` with {name}", ["prove", "--rules", path], [status])
            )
    print_table(["yahtzee-spec", "seconds", "MB"], rows)


if __name__ == "__main__":
    main()
