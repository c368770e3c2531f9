"""`advise`: every hold and box in a position, ranked by mean or by the chance of a target."""

import argparse
from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import Status, add_json_option, print_json, progress_bar

if TYPE_CHECKING:
    from yahtzee_oracle.analysis.advice import Option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "record",
        nargs="?",
        metavar="RECORD",
        help="a score sheet or a save of `play`, with the card so far (default: an empty card)",
    )
    parser.add_argument(
        "--dice", metavar="FACES", help="the dice on the table, as in 11346 (default: the record's)"
    )
    parser.add_argument(
        "--throw", type=int, metavar="N", help="which throw of the turn gave --dice (default: 1)"
    )
    parser.add_argument(
        "--target", type=int, metavar="N", help="rank by the chance of a final total of at least N"
    )
    parser.add_argument(
        "--filled",
        action="append",
        default=[],
        metavar="BOX=POINTS,...",
        help="the card so far, in place of a record",
    )
    parser.add_argument(
        "--total", type=int, metavar="N", help="the total of --filled, which settles its bonuses"
    )
    parser.add_argument(
        "--carried",
        action="append",
        default=[],
        metavar="STATE=VALUE,...",
        help="what earlier turns carry over, such as saved throws",
    )
    parser.add_argument(
        "--game", metavar="NAME", help="which of the record's games, by its name or its number"
    )
    parser.add_argument(
        "--rules",
        metavar="NAME_OR_PATH",
        help="a shipped rule set or your own rule file "
        "(default: the one that the record names, or else handheld)",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.analysis.advice import Adviser
    from yahtzee_oracle.analysis.values import load_values
    from yahtzee_oracle.cli.situation import situation_of
    from yahtzee_oracle.reporting.layout import wrapped
    from yahtzee_oracle.reporting.narration import faces
    from yahtzee_oracle.reporting.printable import one_line

    machine, card, position, notes = situation_of(args)
    with progress_bar() as progress:
        adviser = Adviser(machine, load_values(machine.spec, progress))
        adviser.mean(card)  # refuses a card that no game reaches
        options = adviser.options(position, args.target, progress)
    seen = machine.observer("dice", "throws", "total", "filled")(position)
    name, turn = machine.spec.name, sum(seen["filled"]) + 1
    if args.json:
        print_json(
            {
                "rules": name,
                "turn": turn,
                "throw": seen["throws"],
                "dice": seen["dice"],
                "total": seen["total"],
                "target": args.target,
                "notes": notes,
                "options": [option.as_json() for option in options],
            }
        )
        return Status.SUCCESS
    where = f"{one_line(name)}, turn {turn}, total {seen['total']}"
    print(f"{where}. Throw {seen['throws']} shows {faces(seen['dice'])}.")
    print(*map(wrapped, notes), _legend(options, args.target), "", sep="\n")
    print(*(f"  {line}" for line in _table(options)), sep="\n")
    return Status.SUCCESS


def _legend(options: Sequence["Option"], target: int | None) -> str:
    if target is None:
        return "The final total to expect from each move, with the best play after it:"
    if not options[0].chance:
        return f"No play reaches {target} any more. The moves are ranked by their mean:"
    return f"The best chance of at least {target} after each move, and the best mean:"


def _table(options: Sequence["Option"]) -> list[str]:
    from yahtzee_oracle.analysis.odds_report import in_words
    from yahtzee_oracle.reporting.layout import table

    rows = [["move", "mean", "cost"] if options[0].chance is None else ["move", "chance", "mean"]]
    for option in options:
        mean, cost = f"{option.mean:.4f}", f"{option.cost:.4f}" if option.cost else "best"
        if option.mean == -inf:
            mean, cost = "may get stuck", ""
        if option.chance is None:
            rows.append([str(option), mean, cost])
        else:
            rows.append([str(option), in_words(option.chance), mean])
    return table(rows, right={1, 2})
