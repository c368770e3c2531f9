"""`rules`: the list of rule sets, or one of them as a rulebook."""

import argparse

from yahtzee_oracle.cli.common import Status, add_json_option, print_json, progress_bar
from yahtzee_oracle.errors import InputError

HOUSE_RULE_IN_USE = "extends official, five-alike-full-house"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a shipped rule set or a rule file; without one, list the rule sets and house rules",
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
    from yahtzee_oracle.language.files import (
        house_rule_paths,
        shipped_names,
        shipped_path,
        source_at,
    )
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.reporting.layout import wrapped

    lists = {
        "rule_sets": {name: load_spec(shipped_path(name)).description for name in shipped_names()},
        "house_rules": {name: source_at(path).heading for name, path in house_rule_paths().items()},
    }
    if as_json:
        print_json(
            {
                key: [{"name": name, "description": text} for name, text in listed.items()]
                for key, listed in lists.items()
            }
        )
        return
    column = max(len(name) for listed in lists.values() for name in listed) + 2
    rule_sets, house_rules = (
        "\n".join(wrapped(f"{n:{column}}{text}", hanging=" " * column) for n, text in each.items())
        for each in lists.values()
    )
    how = f"House rules go on top of a rule set, in a file of your own: `{HOUSE_RULE_IN_USE}`."
    print(rule_sets, wrapped(how), house_rules, sep="\n\n")


def _print_rulebook(name: str, as_json: bool) -> None:
    from yahtzee_oracle.analysis.rulebook import rulebook
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.proving.session import theorem_verdicts

    spec = load_spec(name)
    with progress_bar() as progress:
        verdicts = theorem_verdicts(spec, progress)
    book = rulebook(Machine(spec), verdicts)
    if as_json:
        about = {"name": spec.name, "description": spec.description, "boxes": spec.boxes}
        print_json({**about, "rulebook": book, "theorems": verdicts})
    else:
        print(book)
