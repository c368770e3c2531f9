"""Holds `prove`, `diff`, `solve` and `check` to brute force, on small generated rule sets.

A command may say that it cannot tell, but only seldom. It may never be wrong.
"""

import re
import sys
from functools import cache
from random import Random

import pytest

from tests.brute_force.playing import BruteForce, State, play_alike, score_alike
from tests.brute_force.small_rules import BOXES, CHOICES, SmallRules
from tests.brute_force.theorems import theorems_about
from tests.running import command

QUICK, SLOW = range(2), range(2, 14)
BATCHES = [pytest.param(QUICK, id="quick"), pytest.param(SLOW, id="more", marks=pytest.mark.slow)]


@cache
def games(seed):
    """A rule set, and a variant of it."""
    random = Random(seed)
    rules = SmallRules.drawn(random)
    return BruteForce(rules), BruteForce(rules.varied(random))


@pytest.fixture
def written(tmp_path):
    def write(name, text):
        path = tmp_path / f"{name}.rules"
        path.parent.mkdir(exist_ok=True)
        path.write_text(str(text))
        return path

    return write


def test_the_seeds_cover_every_kind_of_rule():
    drawn = [game.rules for seed in (*QUICK, *SLOW) for game in games(seed)]
    for name in ("served", "over", "may_enter", "may_choose", "may_roll", "streak", "saved"):
        assert {getattr(rules, name) for rules in drawn} == set(CHOICES[name])


# ---- prove


def assert_shown_by_its_game(game, theorem, result):
    """The game can be played as throws and choices, and shows what the note says."""
    reply, state = game.replay(result["played"])
    assert reply is not None
    assert game.replay(result["steps"])[1].scores == state.scores
    value = None
    if theorem.parameter:
        word = re.findall(rf"{theorem.parameter} = (\w+)", result["note"])[-1]
        value = word if word in BOXES else int(word)
    assert theorem.holds_at(game, state, value) == (theorem.kind != "always")
    if theorem.measure:
        extreme = theorem.extreme(game, value)
        assert game.value(theorem.measure, state, **{theorem.parameter: value}) == extreme
        assert result["verdict"] == "proved" or f" is {extreme}, not " in result["note"]
    elif "A shortest game" in result["note"]:
        wanted = theorem.kind != "always"
        alike = (s for s in game.states if theorem.holds_at(game, s, value) == wanted)
        assert game.value("turns", state) == min(game.value("turns", s) for s in alike)


def assert_right(game, theorem, result):
    failing = theorem.failing_values(game)
    assert result["verdict"] == ("refuted" if failing else "proved")
    if theorem.kind == "sometimes" and theorem.parameter and "not decided" not in result["note"]:
        assert [each["n"] for each in result.get("unreached", [])] == failing
    if result["method"].endswith("by a game"):
        assert_shown_by_its_game(game, theorem, result)


@pytest.mark.parametrize("seeds", BATCHES)
def test_prove(seeds, written):
    verdicts = []
    for seed in seeds:
        game, _ = games(seed)
        theorems = {f"t{n}": each for n, each in enumerate(theorems_about(game, Random(seed)))}
        stated = "".join(theorem.declared(name) for name, theorem in theorems.items())
        run = command("prove", "--json", "--rules", written(seed, f"{game.rules}{stated}"))
        results = {result["name"]: result for result in run.json["results"]}
        for name, theorem in theorems.items():
            print(seed, theorem.declared(name), results[name])
            if results[name]["verdict"] != "unknown":
                assert_right(game, theorem, results[name])
        for name, most in (("throws", 5), ("streak", 3)):
            is_within = all(getattr(state, name) <= most for state in game.states)
            assert results[f"range_of_{name}"]["verdict"] != ("refuted" if is_within else "proved")
        verdicts += [result["verdict"] for result in results.values()]
    assert {"proved", "refuted"} <= set(verdicts)
    assert verdicts.count("unknown") <= 0.02 * len(verdicts)


# ---- diff


@pytest.mark.parametrize("seeds", BATCHES)
def test_diff(seeds, written):
    verdicts = []
    for seed in seeds:
        a, b = games(seed)
        found = command("diff", written("a", a.rules), written("b", b.rules), "--json").json
        print(seed, a.rules, b.rules, found)
        is_same = score_alike(a, b) and play_alike(a, b)
        assert found["verdict"] in ("unknown", "same" if is_same else "different")
        for difference in found["differences"]:
            assert a.replay(difference["steps"])[0] != b.replay(difference["steps"])[0]
        verdicts.append(found["verdict"])
    assert verdicts.count("unknown") <= 0.1 * len(verdicts)


# ---- solve


@pytest.mark.slow
@pytest.mark.parametrize("seeds", BATCHES)
def test_solve(seeds, written):
    solved = 0
    for seed in seeds:
        game, _ = games(seed)
        run = command("solve", "--json", "--rules", written(seed, game.rules))
        print(seed, game.rules, run)
        if run.status == 2:
            # The solver tries only sorted rolls, and holds that are allowed whatever the faces.
            assert (
                "dice[" in game.rules.may_choose or "dice" in game.rules.may_roll or is_stuck(game)
            )
            assert "fault" not in run.err
        else:
            assert run.json["mean"] == pytest.approx(game.mean(State()), abs=1e-9)
            solved += 1
    assert solved >= len(seeds) / 2


def is_stuck(game):
    return any(not game.value("over", state) and not game.moves(state) for state in game.states)


# ---- check


@pytest.mark.parametrize("seeds", BATCHES)
def test_check(seeds, written):
    """The target is the oracle of the variant, so it conforms just if the two play alike."""
    statuses = []
    for seed in seeds:
        a, b = games(seed)
        target = [sys.executable, "-m", "yahtzee_oracle", "serve", "--oracle", "--rules"]
        target.append(written("variant/a", b.rules))
        run = command("check", "--rules", written("a", a.rules), "--level", "game", "--", *target)
        print(seed, a.rules, b.rules, run)
        assert run.status in (3, 0 if play_alike(a, b) else 1)
        statuses.append(run.status)
    assert statuses.count(3) <= 0.1 * len(statuses)
