import itertools
import random
from math import comb, exp

import pytest

from tests.running import command, shipped
from yahtzee_oracle.check import fair_dice
from yahtzee_oracle.check.fair_dice import THROWS, judge

FACES = range(1, 7)


def fair(rng, count=5):
    return rng.choices(FACES, k=count)


def verdict(throw, rules="plain", throws=THROWS // 5):
    """`throw` takes a generator and the throw before."""
    rng, made = random.Random(1), [(1, 2, 3, 4, 5)]
    for _ in range(throws):
        made.append(tuple(throw(rng, made[-1])))
    finding = judge(made[1:], shipped(rules).spec.dice)
    assert not finding or finding.rule.name == "fair_dice"
    return finding and finding.extent


def commonest_first(dice):
    return sorted(dice, key=dice.count, reverse=True)


def highest_first(dice):
    return [dice.pop(dice.index(max(dice))), *dice]


@pytest.mark.parametrize(
    ("throw", "rules"),
    [
        (lambda rng, _: commonest_first(fair(rng)), "plain"),
        (lambda rng, _: highest_first(fair(rng)), "plain"),
        (lambda rng, _: [*sorted(fair(rng, 3)), *fair(rng, 2)], "plain"),
        (lambda rng, _: fair(rng), "plain"),
        (lambda rng, _: sorted(fair(rng)), "plain"),
        (lambda rng, _: sorted(fair(rng), reverse=True), "plain"),
        (lambda rng, _: fair(rng, 3), "crag"),
        (lambda rng, _: fair(rng, 6), "maxi-yatzy"),
    ],
)
def test_fair_dice_pass_in_any_order_and_number(throw, rules):
    assert verdict(throw, rules) is None


def unlike_before(rng, before):
    return [rng.choice([face for face in FACES if face != old]) for old in before]


def sticky(rng, before):
    return sorted(before if rng.random() < 0.03 else fair(rng))


CYCLE = itertools.cycle([fair(random.Random(seed)) for seed in range(700)])


@pytest.mark.parametrize(
    ("throw", "words"),
    [
        (lambda rng, _: rng.choices(range(1, 6), k=5), "A die shows 6 in 0 of 30,000 dice"),
        (lambda rng, _: rng.choices(range(1, 8), k=5), "A die shows 7 in "),
        (lambda rng, _: rng.choices(range(6), k=5), "A die shows 0 in "),
        (lambda rng, _: [round(rng.uniform(1, 6)) for _ in range(5)], "would be about 5,000"),
        (lambda rng, _: [*rng.choices(FACES, [5] * 5 + [9]), *fair(rng, 4)], "shows 6"),
        (lambda rng, _: rng.sample(FACES, 5), "No two dice are alike in 6,000 of 6,000"),
        (lambda rng, _: sorted(rng.sample([*FACES] * 5, 5)), "alike"),
        (lambda rng, _: [*(four := fair(rng, 4)), 7 - four[0]], "die 5 are alike in 0 of"),
        (unlike_before, "of the next throw, are alike in 0 of"),
        (lambda rng, before: [before[-1], *fair(rng, 4)], "Die 5, and die 1 of the next throw"),
        (lambda rng, _: sorted([*(four := fair(rng, 4)), 7 - four[0]]), "Both "),
        (lambda rng, before: commonest_first([*sticky(rng, before)]), "A roll comes twice"),
        (sticky, "A roll comes twice in a row"),
        (lambda *_: fair(random.Random(42)), "repeat themselves after 1 throw:"),
        (lambda *_: next(CYCLE), "repeat themselves after 700 throws"),
    ],
)
def test_crooked_dice_are_described(throw, words):
    assert words in verdict(throw)


def test_the_whole_sample_shows_a_mild_bias_and_a_missing_yahtzee():
    def mild(rng, _):
        return rng.choices(FACES, [16.5] * 5 + [17.5], k=5)

    def never_five_alike(rng, _):
        return next(dice for dice in iter(lambda: fair(rng), None) if len(set(dice)) > 1)

    assert "A die shows 6" in verdict(mild, throws=THROWS)
    assert "just 5 alike in 0 of" in verdict(never_five_alike, throws=THROWS)


@pytest.mark.parametrize(("trials", "chance"), [(64, 1 / 2), (300, 1 / 6), (900, 1 / 1296)])
def test_the_bound_is_no_less_than_the_exact_chance(trials, chance):
    exact = [comb(trials, n) * chance**n * (1 - chance) ** (trials - n) for n in range(trials + 1)]
    surprises = [fair_dice._Count("", n, trials, "", chance).surprise for n in range(trials + 1)]
    for limit in (2, 10, 22):
        alarms = sum(p for p, surprise in zip(exact, surprises, strict=True) if surprise > limit)
        assert 0 < alarms <= 2 * exp(-limit)


def test_a_seed_is_fixed_only_if_it_outlasts_the_clock(monkeypatch):
    monkeypatch.setattr(fair_dice, "sleep", lambda _: None)

    def run(seed):
        rng = random.Random(seed)
        return [tuple(fair(rng)) for _ in range(fair_dice.RUN)]

    def found(*seeds):
        return fair_dice._fixed_seed(run(1), map(run, seeds).__next__)

    assert (found(2), found(1, 2)) == (None, None)
    assert "it throws the same dice" in found(1, 1).extent


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "die", "words"),
    [
        ("", "randint(1, 6)", None),
        ("", "randint(1, 7)", "A die shows 7"),
        ("seed(1)", "randint(1, 6)", "it throws the same dice"),
        ("", "choice([])", "IndexError"),
    ],
)
def test_a_targets_own_dice(tmp_path, start, die, words):
    source = f"from random import *\n{start}\nit = dict(dice=lambda: [{die} for _ in range(5)])"
    (tmp_path / "mine.py").write_text(source)
    run = command("check", f"{tmp_path / 'mine.py'}:it")
    assert run.status == bool(words)
    assert (words or "30,000 throws") in run.out
    assert ("Look at:" in run.out) == (words in ("A die shows 7", "IndexError"))
