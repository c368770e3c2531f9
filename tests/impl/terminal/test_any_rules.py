import json
import re
from random import Random

import pytest

from tests.impl.terminal.games import TINY, rules_of, write
from tests.impl.terminal.moves import throw
from tests.running import command
from yahtzee_oracle import load_rules
from yahtzee_oracle.language.files import shipped_names
from yahtzee_ref.terminal import lcd, scorecard
from yahtzee_ref.terminal.engine_rules import engine_rules

pytestmark = pytest.mark.usefixtures("fake_solver")

WHOLE_GAME = "; ".join(["r; h 1; r; s; e; r; s; s; e"] * 10)
QUICK = ("generala", "maxi-yatzy")


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n in QUICK else pytest.mark.slow) for n in shipped_names()]
)
def test_every_shipped_rule_set_is_played_to_the_total_that_the_oracle_gives(play, folder, name):
    out = play(WHOLE_GAME, "--rules", name)
    kept = json.loads((folder / f"{name}-last-game.json").read_text())
    game = load_rules(name).new_game()
    for turn, (_, box) in enumerate(kept["entries"], 1):
        for roll in (roll for roll in kept["rolls"] if roll["turn"] == turn):
            game.roll(roll["held"], roll["dice"])
        game.choose(box)
    assert game.over
    assert f"Game over: {game.total} points." in out


@pytest.mark.parametrize("name", ["official", "handheld"])
def test_the_oracles_buttons_behave_as_the_reference_device(name):
    devices = rules_of(name).new_device(), engine_rules(name).new_device()
    random, finished = Random(1), 0
    for device in devices:
        device.press("on")
        device.press("new_game")
    for _ in range(1200):
        faces = tuple(random.choices((5, 6), (1, 4), k=5))
        button = random.choice(["select", "enter", f"hold{random.randint(1, 5)}"])
        if devices[1].display.over:
            button, finished = "new_game", finished + 1
        moves = [("push_roll", faces)], [("release_roll",)], [("press", button)], [("tick",)] * 9
        for move, *arguments in random.choices(moves, (1, 1, 3, 2))[0]:
            for device in devices:
                getattr(device, move)(*arguments)
        assert devices[0].display == devices[1].display
    assert finished


@pytest.mark.parametrize(
    ("name", "typed", "answer"),
    [
        ("maxi-yatzy", "r; e chance; r", "Turn 2 of 20, throw 1 of 5:"),
        ("maxi-yatzy", "r; h 123456; r", "All six dice are held."),
        ("crag", "r; r; r", "That was the last throw."),
        ("crag", "r; h 4", "places from 1 to 3"),
        ("crag", "rules", "Thirteen: "),
        ("yatzy", "r; e aces; card", "Sub-Total: 0 of 63\nUpper bonus: 0\n"),
        ("forced-yatzy", "r; e chance", "top to bottom"),
    ],
)
def test_each_line_gets_the_answer_of_its_rules(play, name, typed, answer):
    assert answer in play(typed, "--rules", name)


def test_a_served_roll_earns_more_also_after_resuming(start):
    rules = rules_of("generala")
    seed = next(n for n in range(99) if throw(start(rules=rules, seed=n)).offers["straight"])
    session = start(rules=rules, seed=seed)
    session.select("straight")
    session.enter()
    assert start(rules=rules, seed=seed).game.scores == {"straight": 25}


@pytest.mark.parametrize(
    ("change", "typed", "answer"),
    [
        ("", "r; keep 0", "faces from 1 to 9"),
        ("override def over = turns >= 2", "r; e low; r; e high", "Turn 2. Type roll."),
        ("override def over = turns >= 2", "r; e low; r; e high", "Double: open\nTotal"),
        ("def fine = 0 - 30 * turns\noverride def total = box_points + fine", "r; e d", "minus"),
        ("override def throw_left = true\noverride state throws: 0..999 = 0", "r", "throw 1: "),
        ("extend action choose(box: Box)\n  require never: false", "r; r; r", "Stuck: "),
        ("extend action choose(box: Box)\n  ## A\x1b[2J.\n  require no: false", "r", "A\\x1b[2J."),
    ],
)
def test_a_players_own_rules(play, tmp_path, change, typed, answer):
    assert answer in play(typed, "--rules", write(tmp_path, f"{TINY}\n{change}"))


def test_a_variant_is_played_on_its_own_device(play, tmp_path):
    own = (
        "extend action press_hold(die: Die)\n  ## The first die is slippery.\n  require s: die > 1"
    )
    path = write(tmp_path, f"{TINY.replace('card, turn', 'card, device')}\n{own}")
    assert "The first die is slippery. Holding" in play("r; h 12; r; s", "--rules", path)
    assert re.search(
        r"throw 2 of 3: \d (\d)\. Holding \1\. Selected Low", play("", "--rules", path)
    )


def test_rules_without_a_turn_are_refused(folder, tmp_path):
    run = command("play", "--rules", write(tmp_path, TINY.replace("card, turn", "card")))
    assert (run.status, "Add `turn` to its `extends` line" in run.err) == (2, True)
    assert not folder.exists()


def test_a_changed_file_starts_afresh_and_its_old_text_resumes(play, tmp_path):
    def play_by(text, typed=""):
        return play(typed, "--rules", write(tmp_path / "my rules", text))

    assert f"--rules '{tmp_path}/my rules/mine.rules' --seed 3" in play_by(TINY, "r; e high")
    changed = play_by(TINY.replace("high", "top"), "r; e low; r; e top; r; e double")
    assert "played by other rules. It is kept" in changed
    assert "Game over" in changed
    resumed = play_by(f"# A comment changes no rule.\n{TINY.replace(' = ', '=')}", "card")
    assert "Resuming your saved game." in resumed
    assert "High score: 0" in resumed


@pytest.mark.parametrize("name", ["handheld", "handheld-high-score", "yatzy"])
def test_a_file_with_a_name_in_use_leaves_those_saves_alone(play, folder, tmp_path, name):
    play(WHOLE_GAME + "; new; r")
    play("r", "--rules", "yatzy")
    before = {path: path.read_bytes() for path in folder.glob("*.json")}
    assert "Game over" in play(WHOLE_GAME, "--rules", write(tmp_path, TINY, name))
    assert {path: path.read_bytes() for path in before} == before


def test_holds_pressed_during_the_tumble_are_applied_when_it_stops(start):
    session = start()
    session.roll_down()
    for die in (1, 3, 4, 3):
        session.hold(die)
    assert not any(session.display.held)
    for _ in range(12):
        session.tick()
    assert session.display.held == start().display.held == (True, False, False, True, False)


def test_holds_pressed_during_the_last_tumble_are_dropped(start):
    session = throw(throw(start()))
    session.roll_down()
    session.hold(1)
    session.settle()
    assert not any(session.display.held)
    assert not session.early_holds


@pytest.mark.parametrize(("dice", "faces"), [(2, 9), (6, 4), (8, 2)])
def test_any_dice_and_forty_boxes_fit_the_screen(start, tmp_path, dice, faces):
    boxes = [f"a_long_name_for_box_{n}" for n in range(40)]
    text = f"extends card, turn\noverride type Die = 1..{dice}\noverride type Face = 1..{faces}\n"
    text += f"row upper_row = {', '.join(boxes[:9])}\nrow second = {', '.join(boxes[9:])}\n"
    text += "".join(f"box {box}(dice) = 1\n" for box in boxes)
    session = throw(start(rules=rules_of(write(tmp_path, text))))
    for box in (boxes[0], boxes[-1]):
        session.select(box)
        screen = lcd.draw(session, 0, None).plain.split("\n")
        assert (len(screen), max(map(len, screen))) == (13, lcd.WIDTH)
        assert "".join(screen).count("●") == sum(session.display.dice)
        spots = [(x, y) for x in range(lcd.WIDTH) for y in range(13)]
        assert {box, *range(1, dice + 1)} <= {lcd.drawn_at(session, *spot) for spot in spots}
        card = scorecard.lines(session, 20)
        assert [len(line.text) for line in card] == [scorecard.WIDTH] * 20
        assert box in [line.box for line in card]
