"""`adapt`: an adapter for a Python program, or a starter in another language."""

import argparse
import shlex
import sys
from pathlib import Path

from yahtzee_oracle.cli.common import Status
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.files import write_whole
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.reporting.printable import printable
from yahtzee_oracle.targets.binding import draft
from yahtzee_oracle.targets.binding.adapter import GAP, NAME
from yahtzee_oracle.targets.starters import LANGUAGES, starter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", type=Path, metavar="PATH", help="a Python file, or a folder of them"
    )
    parser.add_argument(
        "--language",
        type=str.lower,
        choices=LANGUAGES,
        help="in place of PATH: write a starter that speaks the protocol",
    )
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="a new file to write (default: print it)"
    )
    parser.add_argument(
        "--rules",
        metavar="NAME_OR_PATH",
        help=f"the rule set (default: the one that PATH is most like, or {DEFAULT} for a starter)",
    )
    parser.add_argument("--call", metavar="EXPR", help="how to call the program, as for `check`")
    parser.add_argument("--python", metavar="PATH", help="the Python to load the program in")


def run(args: argparse.Namespace) -> Status:
    if (args.path is None) == (args.language is None):
        raise InputError(
            "Give either a Python program, as in `adapt game.py`, or a language, "
            "as in `adapt --language java`."
        )
    if args.output and args.output.is_file():
        raise InputError(f"`{args.output}` exists, and may hold your work. Name a new file.")
    text, next_step = _starter(args) if args.language else _adapter(args)
    if args.output:
        write_whole(args.output, text.encode())
        print(printable(f"Wrote {args.output}. {next_step}"))
    else:
        print(printable(text), end="")
        print(printable(next_step), file=sys.stderr)
    return Status.SUCCESS


def _starter(args: argparse.Namespace) -> tuple[str, str]:
    if args.call or args.python:
        raise InputError("`--call` and `--python` are for a Python program, not for `--language`.")
    found = starter(args.language, load_spec(args.rules or DEFAULT))
    is_named = args.output and args.output.name == found.file_name
    save = "Fill" if is_named else f"Save it as {found.file_name}, fill"
    return found.text, f"{save} in the scoring, and then run:\n  {found.check_command}"


def _adapter(args: argparse.Namespace) -> tuple[str, str]:
    rules = load_spec(args.rules) if args.rules else None
    found = draft(args.path, args.output, rules, args.call, args.python)
    command = ["yahtzee-spec", "check", f"{args.output or 'adapter.py'}:{NAME}"]
    command += ["--rules", args.rules or found.rules]
    command += ["--python", args.python] * bool(args.python)
    steps = ["save it here as adapter.py"] * (not args.output)
    steps += [f"fill in each {GAP} ({', '.join(found.gaps)})"] * bool(found.gaps)
    lead = f"Next, {', '.join(steps)}, and run" if steps else "Every box is bound. To check it, run"
    return found.text, f"{lead}:\n  {shlex.join(command)}"
