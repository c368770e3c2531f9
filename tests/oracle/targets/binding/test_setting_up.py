"""What a program makes as its game starts is there when its scorer is called."""

import pytest

from tests.oracle.targets.binding.shapes import program, verdict, written, wrong_boxes
from yahtzee_oracle.programs import Program
from yahtzee_oracle.targets.binding import bind

MAIN = 'if __name__ == "__main__":\n'


@pytest.mark.parametrize(
    ("text", "card"),
    [
        (MAIN + "  card = {}\n  card['Chance'] = None", {"Chance": None}),
        (MAIN + "  try:\n    card = [0]\n  except KeyboardInterrupt:\n    pass", [0]),
        ("card = [0]\n" + MAIN + "  card[0] = 50", [50]),
        ("card = [0]\ndef enter(n): card[0] = n\n" + MAIN + "  card[0] = 50", [0]),
        ("card = [0]\n" + MAIN + "  card = sorted([50])", [0]),
        ("while input('Play?'):\n  card = [0, 0]\n  card[0] = 50", [0, 0]),
        ("card = []\nfor _ in range(1):\n  card.append([input('Name?')])", [["1"]]),
    ],
)
def test_what_sets_the_game_up_is_run_and_what_plays_it_is_not(text, card, tmp_path):
    written(tmp_path, text)
    assert Program(tmp_path).load("game.py").card == card


def test_a_class_is_a_die_if_the_dice_are_a_list_of_it(tmp_path):
    game = """
        class Sprite:
            def __init__(self, x, value, y): self.x, self.value, self.y = x, value, y
        def start():
            dice = [Sprite(40 * at, 1, 0) for at in range(5)]
        def score(dice, category):
            d = [each.value for each in dice]
            if category == {name!r}: return {points}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_a_die_may_have_no_face_until_it_is_thrown(tmp_path):
    game = """
        import random
        class Die:
            def roll(self): self.face = random.randint(1, 6)
            def read(self): return self.face
        def {identifier}(dice): d = [each.read() for each in dice]; return {points}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_an_environment_is_reset_although_its_library_is_not_installed(tmp_path):
    game = """
        import no_such_gym
        class Env(no_such_gym.Env):
            def reset(self, seed=None):
                super().reset(seed=seed)
                self.dice, self.card = self.np_random.integers(1, 7, 5), [-1] * 13
            def step(self, action):
                d = list(self.dice)
                if action == 31 + {index}: self.card[{index}] = {points}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_a_hand_is_made_with_as_many_dice_as_the_game_has(tmp_path):
    game = """
        class Hand:
            def __init__(self, number_of_dice): self.size, self.dice = number_of_dice, []
            def points(self, category):
                d = self.dice[:self.size]
                if category == {name!r}: return {points}
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_a_game_gets_a_first_player(tmp_path):
    game = """
        class Game:
            def __init__(self): self.players, self.dice = [], [0] * 5
            def join(self): self.players.append({{"name": input(), "used": []}})
            def options(self):
                d, used, found = self.dice, self.players[0]["used"], {{}}
                if {name!r} not in used: found[{name!r}] = {points}
                return found
    """
    with bind(written(tmp_path, program(game, "full_house"))) as binding:
        assert "players.append(" in binding.calls["chance"]
        assert wrong_boxes(binding) == {"full_house"}
