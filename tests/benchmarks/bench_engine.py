"""The engine beside yatzy-solver and pyhtzee: scoring, games step by step, and games in batch.

Every side plays by the same policy: at each decision it lists the legal moves and takes one of
the legal boxes or the 31 holds, all equally likely. The mean totals are printed to show it. The
rules are `official`, except that pyhtzee has only a free joker. "All cores" means threads for
our batch engine, and one process a core for everything that runs under Python's lock.
"""

import multiprocessing
import sys
import tempfile
import time
from functools import partial
from itertools import compress, product
from random import Random

import yatzy_solver
from pyhtzee import Pyhtzee
from pyhtzee.maps import CATEGORY_ACTION_OFFSET, category_to_scoring_function_map

from tests.benchmarks.measuring import CORES, best_of_each, print_table, run_process
from yahtzee_ref import BOXES, Game, score
from yahtzee_ref.batch import Batch
from yahtzee_ref.engine.dice import FACES, ROLLS, THROWS

HOLDS = [hold for hold in product((False, True), repeat=5) if not all(hold)]
DICE = [list(dice) for dice in THROWS]
VARIANT = yatzy_solver.Variant("american+forced-joker")

# What yatzy-solver's side of the policy needs, worked out before the clock starts. It takes dice
# fastest as bytes, lists its boxes before its keeps, and merges holds that keep the same faces.
DICE_BYTES = [bytes(dice) for dice in THROWS]
OUTCOMES = [[bytes(dice) for dice in product(FACES, repeat=5 - kept)] for kept in range(5)]
BOX_OF_ACTION = {f"score {box}": box for box in VARIANT.categories}
DICE_AND_THROWS = len("dice 1 2 3 4 5 | rolls 2")


def keeps_by_situation():
    found = {}
    for dice, throws_left in product(ROLLS, range(3)):
        kept = [bytes(compress(dice, hold)) for hold in HOLDS if throws_left]
        actions = ["keep " + (" ".join(map(str, keep)) or "-") for keep in kept]
        situation = f"dice {' '.join(map(str, dice))} | rolls {throws_left}"
        found[situation] = kept, actions, len(set(kept))
    return found


KEEPS = keeps_by_situation()
DICE_OF = {situation: bytes(map(int, situation.split()[1:6])) for situation in KEEPS}


def our_scoring(calls):
    function, boxes = score, BOXES
    for _ in range(calls // (len(DICE) * len(boxes))):
        for dice in DICE:
            for box in boxes:
                function(dice, box)


def solver_scoring(all_dice, calls):
    function, boxes = VARIANT.score, VARIANT.categories
    for _ in range(calls // (len(DICE) * len(boxes))):
        for dice in all_dice:
            for box in boxes:
                function(box, dice)


def pyhtzee_scoring(calls):
    functions = [Pyhtzee().scoring_functions[box] for box in category_to_scoring_function_map]
    for _ in range(calls // (len(DICE) * len(functions))):
        for dice in DICE:
            for function in functions:
                function(dice)


def our_games(count):
    random, points = Random(1).random, 0
    for seed in range(count):
        game = Game("official", seed=seed)
        for _ in BOXES:
            game.roll()
            while True:
                boxes = game.legal_boxes()
                holds = 31 if game.throws < 3 else 0
                pick = int(random() * (holds + len(boxes)))
                if pick >= holds:
                    break
                game.roll(HOLDS[pick])
            game.choose(boxes[pick - holds])
        points += game.total
    return points / count


def solver_games(count):
    random, points = Random(1).random, 0
    for _ in range(count):
        state = "upper 0 | filled -"
        for _ in BOXES:
            situation = VARIANT.start_turn(state, DICE_BYTES[int(random() * 7776)])
            while True:
                actions = VARIANT.legal_actions(situation)
                keeps, _, distinct = KEEPS[situation[:DICE_AND_THROWS]]
                holds = len(keeps)
                pick = int(random() * (holds + len(actions) - distinct))
                if pick >= holds:
                    break
                outcomes = OUTCOMES[len(keeps[pick])]
                thrown = outcomes[int(random() * len(outcomes))]
                situation = VARIANT.apply_keep(situation, keeps[pick], thrown)
            dice = DICE_OF[situation[:DICE_AND_THROWS]]
            state, gain = VARIANT.apply_score(state, dice, BOX_OF_ACTION[actions[pick - holds]])
            points += gain
    return points / count


def pyhtzee_games(count):
    random, points = Random(1).random, 0
    for seed in range(1, count + 1):
        game = Pyhtzee(seed)
        for _ in BOXES:
            game.sub_round = 1  # or it would allow a fourth throw
            while True:
                actions = game.get_possible_actions()
                action = actions[int(random() * len(actions))]
                game.take_action(action)
                if action >= CATEGORY_ACTION_OFFSET:
                    break
        points += game.get_total_score()
    return points / count


def our_batch(count, threads=1):
    return Batch(count, "official", seed=1, threads=threads).play_out().mean()


def our_stepped_batch(count, threads=1):
    games = Batch(count, "official", seed=1, threads=threads)
    while not games.over.all():
        games.legal_actions()
        games.step(games.random_actions())
    return games.total.mean()


def solver_batch(solver, count):
    random = Random(1).random

    def policy(situation, actions, _):
        _, keeps, distinct = KEEPS[situation[:DICE_AND_THROWS]]
        holds = len(keeps)
        pick = int(random() * (holds + len(actions) - distinct))
        return keeps[pick] if pick < holds else actions[pick - holds]

    return solver.simulate(count, seed=1, policy=policy)["scores"].mean()


def in_processes(work, count):
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=work, args=[count // CORES]) for _ in range(CORES)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
        assert worker.exitcode == 0


def compare(name, sides):
    """Rows for `sides`: (who, work, how much of it). The first is the peer to beat."""
    means = [work(count) for _, work, count in sides]  # which also warms them up
    alone = [partial(work, count) for _, work, count in sides]
    counts = [count for _, _, count in sides]
    together = [
        partial(work, count * CORES, threads=CORES)
        if work in (our_batch, our_stepped_batch)
        else partial(in_processes, work, count * CORES)
        for _, work, count in sides
    ]
    one = [n / s for n, s in zip(counts, best_of_each(alone, 9, time.process_time), strict=True)]
    every = [n * CORES / s for n, s in zip(counts, best_of_each(together, 3), strict=True)]
    for place, (who, _, _) in enumerate(sides):
        rates = [f"{rate[place]:,.0f}/s ({rate[place] / rate[0]:.1f}x)" for rate in (one, every)]
        yield name, who, *rates, "" if means[place] is None else f"{means[place]:.1f}"


def throughput():
    calls = 4 * len(DICE) * len(BOXES)
    yield from compare(
        "one scoring call",
        [
            ("yatzy-solver, dice as bytes", partial(solver_scoring, DICE_BYTES), calls),
            ("yatzy-solver, dice as a list", partial(solver_scoring, DICE), calls),
            ("pyhtzee", pyhtzee_scoring, calls // 2),
            ("ours, dice as a list", our_scoring, calls),
        ],
    )
    yield from compare(
        "games, step by step",
        [
            ("yatzy-solver", solver_games, 1000),
            ("pyhtzee", pyhtzee_games, 300),
            ("ours", our_games, 4000),
        ],
    )
    solver = yatzy_solver.Solver.build(VARIANT)  # it simulates only once it has solved
    yield from compare(
        "games, in batch",
        [
            ("yatzy-solver", partial(solver_batch, solver), 1000),
            ("ours, `play_out`", our_batch, 500_000),
            ("ours, mask and `step`", our_stepped_batch, 100_000),
        ],
    )


def whole_processes():
    batch = "from yahtzee_ref.batch import Batch; Batch(1_000_000).play_out()"
    with tempfile.TemporaryDirectory() as folder:
        cache = {"NUMBA_CACHE_DIR": folder}
        for name, code, repeat in [
            ("Python alone", "pass", 5),
            (
                "yatzy-solver: import, score once",
                "import yatzy_solver as y; y.Variant('american').score('chance', [1] * 5)",
                5,
            ),
            (
                "pyhtzee: import, score once",
                "import pyhtzee; pyhtzee.scoring.score_chance([1] * 5)",
                5,
            ),
            ("ours: import, score once", "import yahtzee_ref as y; y.score([1] * 5, 'chance')", 5),
            ("ours: a million games in batch, compiling first", batch, 1),
            ("ours: a million games in batch, code cached", batch, 3),
        ]:
            run = run_process([sys.executable, "-c", code], env=cache, repeat=repeat)
            yield name, f"{run.seconds:.2f} s", f"{run.megabytes:.0f} MB"


if __name__ == "__main__":
    print_table(["work", "by", "one thread", f"{CORES} cores", "mean total"], list(throughput()))
    print_table(["whole process", "wall time", "peak memory"], list(whole_processes()))
