"""Loading a rule set, which every command starts with, as a whole process."""

import sys
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import print_table, run_process
from yahtzee_oracle.cache import FOLDER_VARIABLE

LOAD = "import sys, yahtzee_oracle; yahtzee_oracle.load_rules(sys.argv[1])"


def seconds(code, *arguments, cache="", repeat=1):
    command = [sys.executable, "-c", code, *arguments]
    return f"{run_process(command, env={FOLDER_VARIABLE: cache}, repeat=repeat).seconds:.2f}"


def main():
    bare, rows = seconds("pass", repeat=5), []
    for name in ("handheld", "maxi-yatzy"):
        with TemporaryDirectory() as cache:
            first = seconds(LOAD, name, cache=cache)
            rows.append([f"`{name}`", first, seconds(LOAD, name, cache=cache, repeat=5), bare])
    print_table(["`load_rules`, seconds", "the first time", "cached", "Python alone"], rows)


if __name__ == "__main__":
    main()
