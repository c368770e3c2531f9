"""The solver beside yatzy-solver, on `official`; the odds; and the exhaustive check.

Like for like, both sides find every reachable state and its value, in double precision, with as
many threads. Ours has its code compiled and no values stored. yatzy-solver works out no
distribution and no contributions, so their cost is a row of its own. A whole `solve` includes them.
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
    from yahtzee_oracle.analysis.values import reachable_positions
    from yahtzee_oracle.backends.python import Machine
    from yahtzee_oracle.language.load import load_spec
    from yahtzee_oracle.progress import unreported
    from yahtzee_oracle.sweeps.distribution import follow_best_play
    from yahtzee_oracle.sweeps.mean_values import find_mean_values

    def find_values():
        return find_mean_values(reachable_positions(machine, unreported), unreported)

    def follow():
        follow_best_play(values, lambda *_: None, unreported)

    machine = Machine(load_spec("official"))
    values = find_values()
    print(best_of(find_values, 3), best_of(follow, 2), values.to_come[0][0])


def time_the_odds(env):
    """In this order, as a later question may use what an earlier one has stored."""

    def odds(condition, rules="official"):
        return [*COMMAND, "odds", condition, "--rules", rules]

    run_process(odds("total >= 100", "crag"), env=env)  # compiles the last kernel
    commands = {
        "`solve --rules official --fresh`, with the distribution": [*SOLVE, "--fresh"],
        "`odds 'total >= 300' --rules official`": odds("total >= 300"),
        "then any lower target": odds("total >= 250"),
        "`odds 'score[yahtzee] > 0' --rules official`": odds("score[yahtzee] > 0"),
        "`odds 'total >= 675'`": odds("total >= 675", "handheld"),
    }
    runs = {name: run_process(command, env=env) for name, command in commands.items()}
    refused = [*COMMAND, "solve", "--rules", "maxi-yatzy"]
    runs["`solve --rules maxi-yatzy`, refused"] = run_process(refused, env=env, statuses=(2,))
    one_solve = next(iter(runs.values())).seconds
    return [
        [name, f"{run.seconds:.1f} s", f"{run.seconds / one_solve:.1f}x", f"{run.megabytes:.0f} MB"]
        for name, run in runs.items()
    ]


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
        ["then the distribution and contributions", threads, f"{shares:.2f} s", "", ""],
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
        odds_rows = time_the_odds(env)
    print_table(["solving `official`", "threads", "ours", "yatzy-solver", "ratio"], rows)
    print_table(
        ["whole process, code compiled", "time", "times one `solve`", "peak memory"], odds_rows
    )

    with tempfile.TemporaryDirectory() as folder:
        for name in ("`check --exhaustive` of `handheld`, empty cache", "again, code compiled"):
            runs[name] = run_process(EXHAUSTIVE, env={FOLDER_VARIABLE: folder})
    rows = [[name, f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB"] for name, run in runs.items()]
    print_table(["whole process", "time", "peak memory"], rows)


if __name__ == "__main__":
    time_our_passes() if sys.argv[1:] == ["passes"] else main()
