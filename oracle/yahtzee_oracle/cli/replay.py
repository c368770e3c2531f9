"""`replay`: a score sheet or saved steps, against a rule set."""

import argparse
from contextlib import suppress
from typing import TYPE_CHECKING

from yahtzee_oracle.cli.common import Status, add_json_option, print_json
from yahtzee_oracle.errors import InputError

if TYPE_CHECKING:
    from yahtzee_oracle.language.tree import Spec
    from yahtzee_oracle.records import Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a score sheet, or saved steps")
    parser.add_argument(
        "--rules",
        metavar="NAME_OR_PATH",
        help="a shipped rule set or your own rule file "
        "(default: the one that a saved `hello` names, or else handheld)",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.replay.report import Replay

    spec, record = _read(args.file, args.rules)
    replay = Replay(args.file, Machine(spec), record)
    if args.json:
        print_json(replay.as_json())
    else:
        print(replay.as_text())
    return Status.FAILURE if replay.findings else Status.SUCCESS


def _read(path: str, rules: str | None) -> "tuple[Spec, Record]":
    from yahtzee_oracle.language.files import DEFAULT, shipped_names
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.records import read_record

    spec = load_spec(DEFAULT if rules is None else rules)
    try:
        record = read_record(path, spec.boxes)
    except InputError as error:
        # Its boxes may be those of another rule set.
        for other in map(load_spec, shipped_names() if rules is None else ()):
            with suppress(InputError):
                record = read_record(path, other.boxes)
                break
        else:
            raise
        if record.rules is None:
            raise InputError(f"{error}\nIt reads well with `--rules {other.name}`.") from None
    if rules is not None or record.rules in (None, spec.name):
        return spec, record
    if record.rules not in shipped_names():
        raise InputError(
            f"{path} was recorded under the rule set {record.rules!r}, which is not a shipped one. "
            "Give its file with `--rules`."
        )
    return _read(path, record.rules)
