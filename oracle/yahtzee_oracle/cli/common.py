"""What the commands share: exit statuses, options and output."""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from yahtzee_oracle.progress import Progress, unreported
from yahtzee_oracle.reporting.printable import printable


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1
    COULD_NOT_RUN = 2
    UNDECIDED = 3


def add_rules_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        default="handheld",
        metavar="NAME_OR_PATH",
        help="a shipped rule set or your own rule file (default: %(default)s)",
    )


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of text")


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, default=0, help="picks the sampled games (default: %(default)s)"
    )


def seconds(text: str) -> float:
    """An argparse type for time limits."""
    limit = float(text)
    if not 0 < limit < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number of seconds")
    return limit


def print_json(document: object) -> None:
    # `json.dumps` escapes all that a terminal might act on, but is slow to indent.
    from msgspec import MsgspecError
    from msgspec.json import format as indented

    try:
        print(indented(json.dumps(document), indent=2))
    except MsgspecError:  # such as half of a surrogate pair
        print(json.dumps(document, indent=2))


def tell(notice: str) -> None:
    """For what should not wait for the report, nor be part of it."""
    print(printable(notice), file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yields `report(what, done, total)`, which draws on standard error if that is a terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield unreported
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda what, done, total: bar.update(
            task, description=escape(printable(what)), completed=done, total=total
        )
