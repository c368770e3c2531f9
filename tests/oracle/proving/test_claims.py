import random
from functools import cache

import pytest

from tests.oracle.proving.helpers import SMALL, slow
from tests.running import command, shipped, spec_of
from yahtzee_oracle.backends import terms
from yahtzee_oracle.backends.python import Move
from yahtzee_oracle.backends.symbolic import same
from yahtzee_oracle.language.load import claim_from
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.proving.budget import Budget
from yahtzee_oracle.proving.prover import prove
from yahtzee_oracle.proving.report import as_text
from yahtzee_oracle.proving.search import Search
from yahtzee_oracle.proving.session import prove_all
from yahtzee_oracle.proving.solver import satisfy
from yahtzee_oracle.proving.vacuity import unused_definitions


@cache
def search(name):
    return Search(shipped(name))


def decide(name, text):
    return prove(search(name), claim_from(search(name).spec, text), Budget())


@pytest.mark.parametrize(
    ("name", "claim", "method"),
    [
        ("handheld", "total <= 675", "from the invariants"),
        ("handheld", "score[chance] != 3", "from the invariants"),
        ("handheld", "score[aces] * score[twos] <= 50", "from the invariants"),
        ("handheld", "score[twos] != 3", "by induction"),
        ("handheld", "bonuses > 0 implies total >= 155", None),
        ("handheld", "bonuses == 2 implies total >= 265", "over all whole games"),
        ("official", "total != 1574", "over all whole games"),
        ("yacht", "bonuses == 0", "from the invariants"),
    ],
)
def test_a_true_claim_is_proved(name, claim, method):
    result = decide(name, claim)
    assert result.verdict == "proved"
    assert method in (result.method, None)


@pytest.mark.parametrize(
    ("name", "claim", "turns"),
    [
        ("handheld", "total > 0", 0),
        ("handheld", "total < 50", 1),
        ("handheld", "bonuses == 2 implies total >= 266", 3),
        ("handheld", "upper_subtotal < 63", 3),
        ("handheld", "not (over and total == 673)", 13),
        ("official", "total < 1000", 9),
        ("yatzy", "filled[two_pairs] implies score[two_pairs] < 22", 1),
    ],
)
def test_a_false_claim_gets_a_shortest_game(name, claim, turns):
    result, machine = decide(name, claim), shipped(name)
    assert (result.verdict, len(result.games[0])) == ("refuted", turns)
    assert "shortest" in result.note
    end = machine.after(machine.start, *result.games[0])
    assert not machine.function(claim_from(machine.spec, claim).condition)(end)


@pytest.mark.parametrize("name", ["handheld", slow("official"), slow("handheld-joker-at-cap")])
def test_the_formula_of_all_games_admits_each_game_with_just_its_own_card(name):
    """If it missed a game, claims would be proved that are false."""
    machine, game, rng = shipped(name), search(name).game, random.Random(name)
    states = machine.spec.states_of(Level.CARD)
    for _ in range(15):
        position, played = machine.start, {}
        for _ in range(rng.randrange(120)):
            dice = tuple(rng.choices(rng.sample(range(1, 7), rng.choice([1, 1, 2, 6])), k=5))
            move = Move("enter", (dice, rng.randrange(13)))
            if not machine.refusal(position, move):
                position = machine.after(position, move)
                played[move.arguments[1]] = dice
        query = [*game.constraints, same(tuple(game.played), tuple(b in played for b in range(13)))]
        for time, (box, dice) in enumerate(played.items()):
            query += [same(game.turns[box].dice, dice), terms.equal(game.times[box], time)]
        card = dict(zip(machine.spec.states, position, strict=True))
        is_card = terms.all_of(same(game.end.state[state], card[state]) for state in states)
        assert satisfy(query, Budget()) is not None
        assert satisfy([*query, terms.not_(is_card)], Budget()) is None


def test_claims_replace_the_theorems_and_keep_their_order():
    run = command("prove", "--json", "--claim", "total < 50", "--claim", "total >= 0")
    assert run.status == 1
    results = [(r["name"], r["verdict"], len(r["steps"])) for r in run.json["results"]]
    assert results == [("total < 50", "refuted", 1), ("total >= 0", "proved", 0)]


def test_running_out_of_time_proves_nothing():
    run = command("prove", "--json", "--rules", "crag", "--timeout", "1e-9")
    assert run.status == 3
    assert {result["verdict"] for result in run.json["results"]} == {"unknown"}
    assert all(result["method"].startswith("tried") for result in run.json["results"])


def test_a_bad_claim_is_a_located_error():
    run = command("prove", "--claim", "score[acse] > 1")
    assert (run.status, run.out) == (2, "")
    assert run.err.startswith("error: claim:1:7: `acse` is not known")


@pytest.mark.parametrize("claim", ["sometimes total == 3", "highest total is 244"])
def test_a_theorem_given_as_a_claim_is_told_how_to_ask(claim):
    run = command("prove", "--rules", "crag", "--claim", claim)
    assert (run.status, "claim that it never does" in run.err) == (2, True)


def test_a_definition_that_no_rule_uses_is_warned_of():
    bonus = SMALL + "# The tip.\ndef tip = 10 if filled[aces] else 0\n"
    assert list(unused_definitions(spec_of(bonus))) == [
        "mine.rules:3: no rule uses `tip`, so it has no effect on the game"
    ]
    assert not list(unused_definitions(spec_of(bonus + "override def total = box_points + tip")))
    assert "no rule uses `tip`" in prove_all(spec_of(bonus)).warnings[-1]


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ("override def throw_left = throws < 2", "`override theorem at_most_three_throws`"),
        ("override def points(dice: Dice, box: Box) = 49", "`override invariant box_bounds`"),
        ("theorem mine: total == 0", None),
    ],
)
def test_a_broken_theorem_that_is_inherited_gets_advice(change, advice):
    text = " ".join(as_text(prove_all(spec_of(SMALL + change))).split())
    assert "refuted" in text
    assert advice in text if advice else "inherits" not in text


def test_a_premise_that_no_game_reaches_is_warned_of():
    run = command("prove", "--json", "--claim", "bonuses == 4 implies total == 0")
    assert run.status == 0
    [warning] = run.json["warnings"]
    assert "no game reaches `bonuses == 4`" in warning


@pytest.mark.slow
def test_an_idle_guard_and_an_impossible_action_are_warned_of():
    idle = "extend action enter(dice: Dice, box: Box) require modest: total != 1574\n"
    never = "extend action choose(box: Box) require patient: throws > 3\n"
    assert prove_all(spec_of("extends official\n" + idle + never)).warnings == [
        "mine.rules:2: the guard `modest` never refuses a move",
        "spec/parts/turn.rules:34: the action `choose` can never happen",
    ]
