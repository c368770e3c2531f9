"""`solve`: the mean and spread of optimal play, and where its points come from."""

import argparse
from dataclasses import asdict

from yahtzee_oracle.cli.common import (
    Status,
    add_json_option,
    add_rules_option,
    print_json,
    progress_bar,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_option(parser)
    parser.add_argument(
        "--fresh", action="store_true", help="ignore stored results; compiled code is still reused"
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.analysis.optimal import solve
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.protocol.narration import table

    spec = load_spec(args.rules)
    with progress_bar() as progress:
        solution = solve(spec, args.fresh, progress)
    if args.json:
        print_json({"rules": spec.name, **asdict(solution)})
        return Status.SUCCESS

    parts = [*solution.boxes.items(), *solution.bonuses.items()]
    if solution.other:
        parts.append(("the rest of the total", solution.other))
    rows = [[name, f"{points:.6f}"] for name, points in parts]
    print(f"Optimal play of {spec.name}, over all {solution.summaries:,} reachable summaries:\n")
    totals = [["mean", f"{solution.mean:.6f}"], ["standard deviation", f"{solution.sd:.6f}"]]
    lines = table([*totals, ["", ""], ["from", "mean points"], *rows], right={1})
    print("\n".join(f"  {line}".rstrip() for line in lines))
    return Status.SUCCESS
