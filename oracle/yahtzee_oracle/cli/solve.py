"""`solve`: the final total under optimal play, and where its points come from."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import (
    Status,
    add_json_option,
    add_rules_option,
    print_json,
    progress_bar,
)
from yahtzee_oracle.errors import InputError

if TYPE_CHECKING:
    from yahtzee_oracle.analysis.optimal import Solution

NO_DISTRIBUTION = "the totals of this rule set lie too far apart for their chances to fit in memory"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_option(parser)
    add_fresh_option(parser)
    parser.add_argument(
        "--csv", type=Path, metavar="FILE", help="write the chance of each final total to this file"
    )
    add_json_option(parser)


def add_fresh_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fresh", action="store_true", help="ignore stored results; compiled code is still reused"
    )


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.analysis.odds_report import as_csv
    from yahtzee_oracle.analysis.optimal import solve
    from yahtzee_oracle.files import write_whole
    from yahtzee_oracle.language.load import load_spec

    spec = load_spec(args.rules)
    with progress_bar() as progress:
        solution = solve(spec, args.fresh, progress)
    if args.csv:
        if not solution.distribution:
            raise InputError(f"there is no table to write: {NO_DISTRIBUTION}")
        write_whole(args.csv, as_csv(solution.distribution).encode())
    if args.json:
        print_json({"rules": spec.name, **asdict(solution)})
    else:
        print(_as_text(spec.name, solution))
    return Status.SUCCESS


def _as_text(name: str, solution: "Solution") -> str:
    from yahtzee_oracle.analysis.odds_report import histogram
    from yahtzee_oracle.reporting.layout import table
    from yahtzee_oracle.reporting.printable import one_line

    parts = [*solution.boxes.items(), *solution.bonuses.items()]
    if solution.other:
        parts.append(("the rest of the total", solution.other))
    rows = [[name, f"{points:.6f}"] for name, points in parts]
    totals = [["mean", f"{solution.mean:.6f}"], ["standard deviation", f"{solution.sd:.6f}"]]
    lines = [*table([*totals, ["", ""], ["from", "mean points"], *rows], right={1}), ""]
    if percentiles := solution.percentiles:
        rows = [["percentile", *map(str, percentiles)], ["total", *map(str, percentiles.values())]]
        lines += table(rows, right=range(1, len(rows[0])))
        lines += ["", *histogram(solution.distribution, percentiles)]
    else:
        lines.append(f"No distribution: {NO_DISTRIBUTION}.")
    summaries = f"{solution.summaries:,} reachable summaries"
    heading = f"Optimal play of {one_line(name)}, over all {summaries}:\n"
    return "\n".join([heading, *(f"  {line}".rstrip() for line in lines)])
