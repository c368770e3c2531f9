"""Picks the command, and turns what goes wrong into an exit status."""

import argparse
import gc
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper

from yahtzee_oracle.cli.common import Status
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.reporting.printable import printable

# Each is a module here with `add_arguments(parser)` and `run(args)`.
COMMANDS = {
    "check": "check an implementation against the rules",
    "adapt": "draft an adapter for a Python program, or a starter in another language",
    "prove": "prove a rule set's properties, or your own claims",
    "play": "play the handheld, or any rule set, in the terminal",
    "rules": "list the rule sets, or print one as a rulebook",
    "diff": "show where two rule sets differ",
    "solve": "work out optimal play",
    "odds": "work out the chance that a game ends as you say",
    "advise": "rank every hold and box in a position",
    "replay": "check a recorded game or a score sheet",
    "vectors": "write test cases for use without this tool",
    "serve": "speak the protocol, as the reference or as the oracle",
}

EXIT_STATUSES = """exit status:
  0  proved, conforms, the same
  1  refuted, does not conform, different
  2  could not run
  3  undecided: nothing was found, but not everything was tried"""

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
            command.set_defaults(run=module.run, bad_usage=command.error)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # The commands make millions of small objects and few cycles, so collect less often.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, TextIOWrapper):
        # A rule file's sentence or a target's name may hold what the terminal cannot show.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    # What follows `check --` is the target's own command line.
    split = words.index("--") if words[:1] == ["check"] and "--" in words else None
    parser = build_parser(words[0] if words else None)
    args, unknown = parser.parse_known_args(words[:split])
    if unknown:
        # The command's own usage shows what it takes, as `--rules` for `solve crag`.
        getattr(args, "bad_usage", parser.error)(f"unrecognized arguments: {' '.join(unknown)}")
    args.target_command = None if split is None else words[split + 1 :]
    try:
        if sys.stdout is None:
            raise InputError("standard output is closed, so there is nowhere to put the result")
        status = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except InputError as error:
        return _could_not_run(str(error))
    except OSError as error:
        # Such as a full disk, or a stream that cannot be written.
        _discard_output()
        what = f"use {error.filename}" if error.filename else "write the output or read the input"
        return _could_not_run(f"cannot {what}: {error.strerror or error}")
    except Exception:
        # Python's own exit status, 1, would pass for a verdict.
        fault = "this is a fault in yahtzee-spec itself, and no verdict"
        return _could_not_run(fault, traceback.format_exc())
    return int(status)


def _could_not_run(message: str, before: str = "") -> int:
    with suppress(OSError):
        if sys.stderr is not None:
            print(printable(f"{before}error: {message}"), file=sys.stderr, flush=True)
    return Status.COULD_NOT_RUN


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, which would fail again."""
    with suppress(OSError, ValueError):
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
