"""`advise` and the review on `official`, also as multiples of one `solve`.

Each row is a whole process with its code compiled. The solver's values are stored, but for the
row of `solve` itself, and no chance of a target is. yatzy-solver keeps no values between runs
unless a table is built, so its row is one position rated in a process that has solved already.
"""

import json
import sys
import tempfile
from pathlib import Path
from random import Random

from tests.benchmarks.measuring import best_of_each, print_table, run_process
from yahtzee_oracle.cache import FOLDER_VARIABLE

COMMAND = [sys.executable, "-m", "yahtzee_oracle"]
OFFICIAL = ["--rules", "official", "--json"]
ADVISE = [*COMMAND, "advise", *OFFICIAL, "--dice", "11346", "--throw", "1"]
TURNS = [
    *("66612 sixes", "12345 large_straight", "33324 threes", "22555 full_house", "11236 aces"),
    *("44412 fours", "23456 small_straight", "55526 fives", "66645 three_of_a_kind"),
]


def best_game():
    """The steps of a game under the best play, one JSON object a line."""
    from yahtzee_oracle import advise, load_rules

    game, random, hold = load_rules("official").new_game(), Random(1), [False] * 5
    while not game.over:
        game.roll(hold, faces := random.choices(range(1, 7), k=5))
        print(json.dumps({"op": "roll", "hold": hold, "faces": faces}))
        best = advise(game)[0]
        hold = best.hold or [False] * 5
        if best.box:
            game.choose(best.box)
            print(json.dumps({"op": "choose", "box": best.box}))


def one_position():
    from yatzy_solver import Solver, Variant

    from yahtzee_oracle import advise, load_rules

    game, peer = load_rules("official").new_game(), Solver.build(Variant("american+forced-joker"))
    game.roll(None, [1, 1, 3, 4, 6])
    situation = "dice 1 1 3 4 6 | rolls 2 | upper 0 | filled -"
    assert abs(advise(game)[0].mean - peer.best_options(situation)[0][1]) < 1e-9
    print(*best_of_each([lambda: advise(game), lambda: peer.option_values(situation)]))


def main():
    with tempfile.TemporaryDirectory() as folder:
        env = {FOLDER_VARIABLE: folder}

        def written(name, text):
            (path := Path(folder, name)).write_text(text)
            return path

        def own(job):
            return run_process([sys.executable, "-m", __spec__.name, job], env=env).output

        sheets = {n: written(f"{n}.txt", "\n".join(TURNS[:n])) for n in (3, 6, 9)}
        run_process([*ADVISE, sheets[9], "--target", 250], env=env)  # compiles
        runs = {
            "`solve --fresh`": run_process([*COMMAND, "solve", *OFFICIAL, "--fresh"], env=env),
            "`advise`, empty card": run_process(ADVISE, env=env, repeat=3),
            "`advise`, a sheet of 6 turns": run_process([*ADVISE, sheets[6]], env=env, repeat=3),
        }
        for turns, record in [(0, []), *((n, [sheet]) for n, sheet in sheets.items())]:
            command = [*ADVISE, *record, "--target", 300]
            runs[f"`advise --target 300`, after {turns} turns"] = run_process(command, env=env)
        review = [*COMMAND, "replay", *OFFICIAL, "--review", written("game.jsonl", own("game"))]
        reviewed = runs["`replay --review`, every throw"] = run_process(review, env=env, repeat=2)
        assert json.loads(reviewed.output)["review"]["cost"] == 0
        ours, theirs = map(float, own("position").split())
    solve = runs["`solve --fresh`"].seconds
    rows = [
        [name, f"{run.seconds:.2f} s", f"{run.seconds / solve:.2f}", f"{run.megabytes:.0f} MB"]
        for name, run in runs.items()
    ]
    print_table(["whole process, `official`", "time", "in `solve`s", "peak memory"], rows)
    row = ["every option of a first throw", f"{ours * 1e3:.0f} ms", f"{theirs * 1e3:.2f} ms"]
    print_table(["in a running program", "ours", "yatzy-solver"], [row])


if __name__ == "__main__":
    {"game": best_game, "position": one_position}.get("".join(sys.argv[1:]), main)()
