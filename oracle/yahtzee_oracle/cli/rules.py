"""`rules`: the list of rule sets, or one of them as a rulebook."""

import argparse
from textwrap import fill

from yahtzee_oracle.cli.common import Status, add_json_option, print_json
from yahtzee_oracle.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a shipped rule set or a rule file; without one, list those that ship",
    )
    parser.add_argument("--rules", metavar="NAME_OR_PATH", help="the same as NAME")
    add_json_option(parser)


def run(args: argparse.Namespace) -> Status:
    if args.name is not None and args.rules not in (None, args.name):
        raise InputError("name the rule set once: as NAME, or with --rules")
    name = args.rules if args.name is None else args.name
    if name is None:
        _list(args.json)
    else:
        _print_rulebook(name, args.json)
    return Status.SUCCESS


def _list(as_json: bool) -> None:
    from yahtzee_oracle.language.files import shipped_names
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.protocol.narration import WIDTH

    specs = [load_spec(name) for name in shipped_names()]
    if as_json:
        print_json({"rule_sets": [{"name": s.name, "description": s.description} for s in specs]})
        return
    column = max(len(spec.name) for spec in specs) + 2
    for spec in specs:
        name = spec.name.ljust(column)
        print(fill(spec.description, WIDTH, initial_indent=name, subsequent_indent=" " * column))


def _print_rulebook(name: str, as_json: bool) -> None:
    from yahtzee_oracle.analysis.rulebook import rulebook
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.language.load import load_spec

    spec = load_spec(name)
    book = rulebook(Machine(spec))
    if as_json:
        about = {"name": spec.name, "description": spec.description, "boxes": spec.boxes}
        print_json({**about, "rulebook": book})
    else:
        print(book)
