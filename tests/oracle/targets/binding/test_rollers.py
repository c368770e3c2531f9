"""The code that throws the dice is found, and nothing else is tested in its place."""

import pytest

from tests.oracle.targets.binding.shapes import SCORER, program, replies, written
from tests.running import command
from yahtzee_oracle.cli.main import main
from yahtzee_oracle.targets.binding import bind

ROLL = "def roll_dice(): return [random.randint(1, 5) for _ in range(5)]"
IN_A_LOOP = """
while True:
    hand = [random.randint(1, 5) for _ in range(5)]
    print(score(hand, input()))
"""
FAIR = IN_A_LOOP.replace("1, 5", "1, 6")
NO_SIXES = {
    "a function": ROLL,
    "a line of the game's loop": IN_A_LOOP,
    "a function that is told what to keep": """
def roll_dice(dice, keep):
    for at in range(5):
        if not keep[at]:
            dice[at] = random.randint(1, 5)
""",
    "a function that is told what to throw": """
def roll_dice(dice, wanted):
    at = 0
    while at < 5:
        if wanted[at] is True:
            dice[at] = random.randrange(1, 6)
        at += 1
""",
    "a function that throws one die unless told": """
def shake(how_many=1, sides=5):
    return [random.randint(1, sides) for _ in range(how_many)]
""",
    "a variable for each die": """
def turn():
"""
    + "".join(f"    d{at} = random.randint(1, 5)\n" for at in range(5))
    + "    input()\n",
    "a global list that grows": """
cup = []
def turn():
    for _ in range(5):
        cup.append(random.choice([1, 2, 3, 4, 5]))
    input()
""",
    "die objects that roll themselves": """
class Die:
    def roll(self): self.up = random.randint(1, 5)
cup = [Die() for _ in range(5)]
while True:
    for die in cup:
        die.roll()
    input()
""",
    "a generator": """
def faces(n):
    for _ in range(n):
        yield random.randint(1, 5)
while True:
    hand = list(faces(5))
    input()
""",
    "a throw beside a die that says who starts": "def roll(): return random.randint(1, 6)\nroll()"
    + IN_A_LOOP,
    "faces that are shifted on the next line": IN_A_LOOP.replace("1, 5", "0, 4").replace(
        "    print", "    hand = [die + 1 for die in hand]\n    print"
    ),
    "an environment": """
import numpy
class Env:
    def __init__(self): self.rng, self.dice = numpy.random.default_rng(), None
    def reset(self):
        self.dice = self.rng.integers(1, 6, size=5)
""",
    "two functions that draw alike": f"{ROLL}\n{ROLL.replace('roll_', 'throw_')}",
}
NO_ROLLERS = {
    "one die's reroll": """
class Cup:
    def __init__(self, dice): self.dice = dice
    def roll(self, place): self.dice[place - 1] = random.randint(1, 6)
""",
    "a number that is the sides": "def roll(n): return [random.randint(1, n) for _ in range(5)]",
    "a choice of dice to keep": "def think(): return [random.randint(0, 1) for _ in range(5)]",
    "flags under a roller's name": "def dice_to_roll(): return random.choices([0, 1], k=5)",
    "an animation": "def spin(): shown = [random.randint(1, 5) for _ in range(5)]",
    "a choice of places": "def think(): return [random.randrange(5) for _ in range(5)]",
    "a computer player's trial": "def simulate(): return [random.randint(1, 5) for _ in range(5)]",
    "code that the game never runs": f"{ROLL}\nwhile True: print(random.random(), input())",
}


def game(folder, code):
    return written(folder, f"import random\n{program(SCORER)}{code}\n")


def faces_thrown(binding):
    if "dice" not in replies(binding, [])[0]["levels"]:
        return None
    return {face for each in replies(binding, [{"op": "throw"}] * 100)[1:] for face in each["dice"]}


@pytest.mark.parametrize("code", NO_SIXES.values(), ids=NO_SIXES)
def test_the_games_own_dice_are_offered(code, tmp_path):
    with bind(game(tmp_path, code)) as binding:
        assert faces_thrown(binding) == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("code", NO_ROLLERS.values(), ids=NO_ROLLERS)
def test_other_random_numbers_are_not_taken_for_dice(code, tmp_path):
    with bind(game(tmp_path, code)) as binding:
        assert faces_thrown(binding) is None


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (ROLL.replace("1, 5", "0, 5"), "`roll_dice` (game.py:17) gives faces from 0 to 5"),
        (ROLL.replace("return", "random.seed(1); return"), "the game calls `seed` at game.py:17"),
        (
            "def mix(): random.seed(SEED)" + IN_A_LOOP.replace("hand =", "mix()\n    hand ="),
            "the game calls `seed` at game.py:17",
        ),
        (
            f"{ROLL}\n{ROLL.replace('roll_', 'throw_').replace('1, 5', '1, 6')}",
            "`roll_dice` (game.py:17) and `throw_dice` (game.py:18) draw differently",
        ),
        (
            "def roll_animation(): return random.sample(range(1, 7), 5)"
            + FAIR.replace("hand =", "roll_animation()\n    hand ="),
            "`roll_animation` (game.py:17) and the code at game.py:20 draw differently",
        ),
        (
            FAIR + "    hand = kept + [random.randint(1, 5) for _ in range(5 - len(kept))]",
            "the code at game.py:19 and `random.randint(1, 5)` (game.py:21) draw differently",
        ),
        (FAIR.replace("range(5)", "range(int(input()))"), "no code was found that can throw"),
        (IN_A_LOOP.replace("1, 5", "1, 4"), "the code at game.py:19 gives only 1, 2, 3, 4"),
        (
            "def roll(dice=[]):\n    for _ in range(5):\n"
            "        dice.append(random.randint(1, 6))\n    return dice[:5]",
            "`roll` (game.py:17) returned the same dice at every call",
        ),
        (
            IN_A_LOOP.replace("1, 5", "1, 12")
            + "    for at in range(5): hand[at] = hand[at] % 6 + 1",
            "the code at game.py:19 can give 7, but the code at game.py:21 may put that right",
        ),
        (
            "def roll(): return random.randint(0, 6)\nhand = []\nwhile len(hand) < 5:\n"
            "    die = roll()\n    if die > 0: hand.append(die)",
            "`roll` (game.py:17) can give 0, but the code at game.py:21 may put that right",
        ),
    ],
)
def test_the_report_says_why_an_odd_roller_is_not_tested(code, reason, tmp_path):
    with bind(game(tmp_path, code)) as binding:
        assert faces_thrown(binding) is None
        assert f"The dice were not tested, since {reason}" in " ".join(binding.not_checked)


@pytest.mark.parametrize("test", ["hand[0] == 3", "len(hand) > 0", "turn > 13"])
def test_other_comparisons_excuse_no_seven(test, tmp_path):
    code = IN_A_LOOP.replace("1, 5", "1, 7") + f"    if {test}: break"
    with bind(game(tmp_path, code)) as binding:
        assert faces_thrown(binding) == {1, 2, 3, 4, 5, 6, 7}


def test_a_test_of_one_die_is_not_given_as_one_of_the_whole_throw(tmp_path):
    code = (
        "def roll(): return random.randint(1, 6)\nwhile True:\n    dice = [1] * 5\n"
        "    for at in range(4): dice[at] = roll()\n    input()"
    )
    with bind(game(tmp_path, code)) as binding:
        assert faces_thrown(binding) == {1, 2, 3, 4, 5, 6}
        assert "Only `roll` (game.py:17) was tested" in " ".join(binding.not_checked)


def test_one_die_that_is_copied_five_times_is_offered_as_it_is(tmp_path):
    code = (
        "def roll(): return random.randint(1, 6)\nwhile True:\n    dice = [roll()] * 5\n    input()"
    )
    with bind(game(tmp_path, code)) as binding:
        throws = replies(binding, [{"op": "throw"}] * 20)[1:]
        assert {len(set(each["dice"])) for each in throws} == {1}


def test_a_seed_that_the_game_never_gives_is_no_reason(tmp_path):
    code = "def roll_dice(seed=None):\n    if seed: random.seed(seed)\n    "
    with bind(game(tmp_path, code + ROLL.partition(": ")[2])) as binding:
        assert faces_thrown(binding) == {1, 2, 3, 4, 5}


def test_the_report_names_a_reroll_that_draws_in_another_way(tmp_path):
    code = FAIR + "    hand[int(input())] = random.randint(1, 5)"
    with bind(game(tmp_path, code)) as binding:
        assert faces_thrown(binding) == {1, 2, 3, 4, 5, 6}
        assert "`random.randint(1, 5)` (game.py:21), which was not" in " ".join(binding.not_checked)


@pytest.mark.slow
def test_dice_in_the_games_loop_are_blamed_with_their_line_by_a_draft_too(tmp_path):
    path, adapter = game(tmp_path, IN_A_LOOP), tmp_path / "adapter.py"
    (finding,) = command("check", path, "--json").json["findings"]
    assert (finding["rule"], finding["lines"][0]["line"]) == ("fair_dice", 19)
    assert main(["adapt", str(path), "--output", str(adapter)]) == 0
    (finding,) = command("check", f"{adapter}:target", "--json").json["findings"]
    assert finding["rule"] == "fair_dice"


def test_lines_that_throw_among_many_parameters_do_not_use_up_the_memory(tmp_path):
    names = [f"sprite{number}" for number in range(12)]
    throw = f"    hand = [random.randint(1, 5) for _ in range(5) if ({', '.join(names)})]\n"
    code = f"def turn({', '.join(names)}):\n{throw}    print(score(hand, input()))\n"
    with bind(game(tmp_path, f"{code}turn(*range(12))")) as binding:
        assert binding.unbound_boxes == ()
