"""Picks the command, and turns what goes wrong into an exit status."""

import argparse
import gc
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from yahtzee_oracle.cli.common import Status
from yahtzee_oracle.errors import InputError

# Each is a module here with `add_arguments(parser)` and `run(args)`.
COMMANDS = {
    "check": "check an implementation against the rules",
    "prove": "prove a rule set's properties, or your own claims",
    "play": "play the handheld in the terminal",
    "rules": "list the rule sets, or print one as a rulebook",
    "diff": "show where two rule sets differ",
    "solve": "work out optimal play",
    "replay": "check a recorded game or a score sheet",
    "vectors": "write test cases for use without this tool",
    "serve": "speak the protocol, as the reference or as the oracle",
}

EXIT_STATUSES = """exit status:
  0  proved, conforms, the same
  1  refuted, does not conform, different
  2  could not run
  3  undecided in the time allowed"""

INTERRUPTED = 130
PIPE_CLOSED = 141


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="yahtzee-spec",
        description="The rules of Yahtzee: prove them, check a program against them, play them.",
        epilog=EXIT_STATUSES,
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    # Looked up only when asked for, as that import is slow.
    release = chosen == "--version" and import_module("importlib.metadata").version("yahtzee-spec")
    parser.add_argument("--version", action="version", version=f"%(prog)s {release}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        # An abbreviation that works today would break when a flag is added.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"yahtzee_oracle.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        # A rule file's sentence or a target's name may hold what the terminal cannot show.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    # What follows `check --` is the target's own command line.
    split = words.index("--") if words[:1] == ["check"] and "--" in words else None
    args = build_parser(words[0] if words else None).parse_args(words[:split])
    args.target_command = None if split is None else words[split + 1 :]
    # The commands make millions of small objects and few cycles, so collect less often.
    gc.set_threshold(200_000)
    try:
        status = args.run(args)
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return Status.COULD_NOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception:
        # Python's own exit status, 1, would pass for a verdict.
        traceback.print_exc()
        print("error: this is a fault in yahtzee-spec itself, and no verdict", file=sys.stderr)
        return Status.COULD_NOT_RUN
    return int(status)
