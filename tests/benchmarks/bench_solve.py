"""The solver beside yatzy-solver, on `official`, and the exhaustive check.

Like for like, both sides find every reachable state and its value, in double precision, with as
many threads. Ours has its code compiled and no values stored. yatzy-solver works out no standard
deviation and no contributions, so their cost is a row of its own. A whole `solve` includes them.
"""

import json
import sys
import tempfile
from math import isclose

from tests.benchmarks.measuring import CORES, best_of, print_table, run_process
from yahtzee_oracle.cache import FOLDER_VARIABLE

COMMAND = [sys.executable, "-m", "yahtzee_oracle"]
SOLVE = [*COMMAND, "solve", "--rules", "official", "--json"]
EXHAUSTIVE = [*COMMAND, "check", "--exhaustive", "--json"]

PEER = """
import time
from yatzy_solver import Solver, Variant
start = time.perf_counter()
solver = Solver.build(Variant("american+forced-joker"))
print(time.perf_counter() - start, solver.state_value("upper 0 | filled -"))
"""


def time_our_passes():
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.sweeps.shares import shares_of
    from yahtzee_oracle.sweeps.solving import find_values

    def quiet(*_):
        pass

    machine = Machine(load_spec("official"))
    values = find_values(machine, quiet)
    seconds = best_of(lambda: find_values(machine, quiet))
    print(seconds, best_of(lambda: shares_of(values, quiet)), values.to_come[0][0])


def beside_the_peer(threads, env):
    env = env | {"NUMBA_NUM_THREADS": str(threads), "RAYON_NUM_THREADS": str(threads)}
    peer = run_process([sys.executable, "-c", PEER], env=env, repeat=2)
    peer_seconds, peer_mean = map(float, peer.output.split())
    passes = run_process([sys.executable, "-m", __spec__.name, "passes"], env=env)
    values, shares, mean = map(float, passes.output.split())
    whole = run_process([*SOLVE, "--fresh"], env=env, repeat=3)
    assert isclose(mean, peer_mean) and isclose(json.loads(whole.output)["mean"], peer_mean)

    def row(work, ours, theirs):
        return [work, threads, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x"]

    return [
        row("every state's value", values, peer_seconds),
        ["then the standard deviation and contributions", threads, f"{shares:.2f} s", "", ""],
        row("whole process, `solve --fresh`", whole.seconds, peer.seconds),
        ["its peak memory", threads, f"{whole.megabytes:.0f} MB", f"{peer.megabytes:.0f} MB", ""],
    ]


def main():
    with tempfile.TemporaryDirectory() as folder:
        env = {FOLDER_VARIABLE: folder}
        commands = {
            "`solve --rules official`, empty cache": SOLVE,
            "again, with its result stored": SOLVE,
            "`solve --rules yatzy`, new to the cache": [*COMMAND, "solve", "--rules", "yatzy"],
        }
        runs = {name: run_process(command, env=env) for name, command in commands.items()}
        rows = [row for threads in sorted({1, CORES}) for row in beside_the_peer(threads, env)]
    print_table(["solving `official`", "threads", "ours", "yatzy-solver", "ratio"], rows)

    with tempfile.TemporaryDirectory() as folder:
        for name in ("`check --exhaustive` of `handheld`, empty cache", "again, code compiled"):
            runs[name] = run_process(EXHAUSTIVE, env={FOLDER_VARIABLE: folder})
    rows = [[name, f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB"] for name, run in runs.items()]
    print_table(["whole process", "time", "peak memory"], rows)


if __name__ == "__main__":
    time_our_passes() if sys.argv[1:] == ["passes"] else main()
