"""The commands that need Numba. `make versions` runs this where it is installed."""

from pytest import approx

from tests.running import command
from yahtzee_ref.batch import Batch


def test_solving():
    assert command("solve", "--rules", "crag", "--json").json["mean"] == approx(
        149.847593, abs=1e-6
    )


def test_odds():
    run = command("odds", "total >= 150 and score[crag] == 0", "--rules", "crag")
    assert "0.4053%" in run.out and "11.6510%" in run.out, run


def test_advice():
    run = command("advise", "--rules", "official", "--dice", "11346", "--throw", "1")
    assert "keep 4 249.8793 best" in " ".join(run.out.split()), run


def test_the_exhaustive_check():
    run = command("check", "--exhaustive", "--rules", "official", "--json")
    assert (run.status, run.json["findings"]) == (0, []), run
    assert run.json["cases"] > 0


def test_the_batch_engine():
    assert Batch(100_000, seed=1).play_out().mean() == approx(46, abs=0.5)
