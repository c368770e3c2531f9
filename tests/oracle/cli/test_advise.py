import io

import pytest
from pytest import approx

from tests.oracle.analysis.every_way import CARRYING, RISKY, TINY, VARIANTS, EveryWay
from tests.running import command
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.game.playing import Player
from yahtzee_oracle.game.steps import Choose, Enter, Roll
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level

THROW = Roll((False, False), (3, 1))
BY_TWOS = "extend action roll(hold: Die -> bool, faces: Dice) throws := throws + 2"
COUNTED = """
override state bonuses: 0..3 = 0
extend action enter(dice: Dice, box: Box)
  when showing(dice, 2) == 2:
    bonuses := bonuses + 1
  end
def twos_bonus = 7 * bonuses
override def total = box_points + bonus + twos_bonus
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("yahtzee_ref.terminal.data_folder", lambda: tmp_path)
    for name, text in {
        "tiny.rules": TINY,
        "saved.rules": TINY + VARIANTS["saved"],
        "carrying.rules": TINY + CARRYING,
        "risky.rules": TINY + RISKY,
        "by-twos.rules": f"{TINY}level game override state throws: 0..4 = 0 {BY_TWOS}",
        "counted.rules": TINY.replace("override def total", "def old_total") + COUNTED,
        "no-turn.rules": TINY.replace("card, turn", "card"),
        "log.csv": "dice,box\n33,threes\n",
        "paper.csv": "box,points\nthrees,6\n",
        "wrong.csv": "dice,box,points\n33,threes,9\n",
        "full.csv": "dice,box\n33,threes\n11,ones\n22,double\n",
        "two.csv": "player,dice,box\nAda,11,ones\nBo,33,threes\n",
    }.items():
        (tmp_path / name).write_text(text)


def advise(words, rules="tiny.rules"):
    return command("advise", "--rules", rules, *words.split())


def values(run, key="mean"):
    assert run.status == 0, run.err
    return {each.get("box") or tuple(each["keep"]): each[key] for each in run.json["options"]}


def by_brute_force(steps, rules="tiny.rules", prize=float):
    machine = Machine(load_spec(rules))
    position = Player(machine, Level.CARD).play(steps).position
    return approx(EveryWay(machine, prize).options(position))


def test_without_a_record_the_card_is_empty():
    run = advise("--dice 31 --throw 1 --json")
    assert values(run) == by_brute_force([THROW])
    assert list(values(run).values()) == sorted(values(run).values(), reverse=True)
    text = advise("--dice 3,1").out
    assert f"{max(values(run).values()):.4f}    best" in text


def test_a_target_ranks_by_chance():
    run = advise("--dice 31 --throw 2 --target 20 --json")
    assert values(run, "chance") == by_brute_force([THROW] * 2, prize=lambda total: total >= 20)
    assert run.json["options"][0]["chance"] == max(values(run, "chance").values())
    assert "No play reaches 99" in advise("--dice 31 --target 99").out


@pytest.mark.parametrize(
    "card", ["log.csv", "paper.csv", "--filled 3s=6,", "two.csv --game bo", "two.csv --game 2"]
)
def test_the_card_comes_from_a_sheet_or_from_flags(card):
    run = advise(f"--dice 31 --throw 2 --json {card}")
    assert values(run) == by_brute_force([Enter((3, 3), "threes"), THROW, THROW])


def test_a_save_of_play_gives_the_rules_the_dice_and_the_saved_throws(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("r\ne ones\nr\nr\nr\nhint\n"))
    command("advise", "--rules", "saved.rules", "--dice", "11")
    played = command("play", "--rules", "saved.rules", "--seed", 1).out
    [save] = tmp_path.glob("saved.*-seed-1.json")
    run = command("advise", save, "--json")
    assert (run.json["rules"], run.json["turn"], run.json["throw"]) == ("saved", 2, 3)
    assert f"(expected total {run.json['options'][0]['mean']:.1f})" in played
    assert "keep" in command("advise", save, "--dice", "12", "--throw", 2).out


def test_the_review_of_a_save_has_no_line_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("r\ne ones\nr\ne threes\nr\ne double\n"))
    command("play", "--rules", "tiny.rules", "--seed", 1)
    [save] = tmp_path.glob("tiny.*-last-game.json")
    assert "\nturn  throw  dice" in command("replay", "--review", save).out


def test_saved_throws_are_given_or_said_to_be_assumed():
    saving = [Roll((False, False), (3, 3)), Choose("threes"), THROW, THROW]
    run = advise("log.csv --dice 31 --throw 2 --carried saved=1 --json", "saved.rules")
    assert (values(run), run.json["notes"]) == (by_brute_force(saving, "saved.rules"), [])
    assert "`saved` is taken to be 0" in advise("log.csv --dice 31", "saved.rules").out
    assert "no game of `saved`" in advise("log.csv --dice 31 --carried saved=3", "saved.rules").err


def test_a_record_of_final_dice_carries_state_as_its_turns_would():
    turn = [Roll((False, False), (3, 3)), Choose("threes"), THROW]
    run = advise("log.csv --dice 31 --json", "carrying.rules")
    assert values(run) == by_brute_force(turn, "carrying.rules")
    assert "`form` is taken to be hot" in run.json["notes"][0]
    cold = advise("--filled ones=0 --dice 31 --carried form=cold --json", "carrying.rules")
    assert values(cold) == by_brute_force(
        [Roll((False, False), (2, 3)), Choose("ones"), THROW], "carrying.rules"
    )
    unreached = advise("log.csv --dice 31 --carried form=unknown", "carrying.rules")
    assert "reaches this card with form = unknown" in unreached.err


def test_a_move_that_may_get_stuck_has_no_mean():
    words = "--filled ones=1,threes=3 --dice 31 --rules risky.rules"
    assert values(advise(f"{words} --throw 2 --json")) == {"double": 4} | dict.fromkeys(
        [(), (1,), (3,)]
    )
    assert "keep 3        may get stuck\n" in advise(f"{words} --throw 2").out
    chances = values(advise(f"{words} --throw 2 --target 16 --json"), "chance")
    assert chances == approx({"double": 0, (): 1 / 9, (1,): 0, (3,): 1 / 3})
    assert "risks a last throw that no box takes" in advise(f"{words} --throw 3").err


def test_bonuses_that_a_card_hides_are_given_or_said_to_be_assumed():
    assert "taken to have bonuses =" in advise("--filled ones=0 --dice 31", "counted.rules").out
    run = advise("--filled ones=0 --total 7 --dice 31 --json", "counted.rules")
    assert values(run) == by_brute_force([Enter((2, 2), "ones"), THROW], "counted.rules")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "no dice on the table"),
        ("12", "write --dice 12"),
        ("--dice 14", "2 dice of 3 faces"),
        ("--dice 123", "2 dice of 3 faces"),
        ("--dice 12 --throw 4", "throws 1 to 3"),
        ("--dice 12 --throw 0", "throws 1 to 3"),
        ("log.csv --throw 2", "needs those"),
        ("--dice 12 --filled threes=4", "no game of `tiny` has this card"),
        ("--dice 12 --filled threes=-3", "from 0 up"),
        ("--dice 12 --filled threes=3 --total 4", "no game of `tiny` has this card"),
        ("--dice 12 --filled threes", "as in ones=3"),
        ("--dice 12 --filled dubble=4", "`double`"),
        ("--dice 12 --filled ones=1,aces=1", "ones twice"),
        ("--dice 12 --filled ones=1 log.csv", "not both"),
        ("--dice 12 --total 3", "needs those"),
        ("--dice 12 --carried saved=1", "carries nothing"),
        ("--dice 12 --carried saved=-1 --rules saved.rules", "0..3, so not -1"),
        ("--dice 12 --carried form=2 --rules carrying.rules", "Form, so not 2"),
        ("--dice 12 --rules by-twos.rules", "add 1 to `throws`"),
        ("--dice 12 wrong.csv", "wrong.csv, line 2: no game"),
        ("--dice 12 full.csv", "this game is over"),
        ("--dice 12 two.csv", "--game: 1 (Ada) or 2 (Bo)"),
        ("--dice 12 missing.csv", "missing.csv"),
        ("--dice 12 --rules no-turn.rules", "extend `turn`"),
    ],
)
def test_an_impossible_position_gets_a_clear_error(words, message):
    run = advise(words)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


@pytest.mark.slow
def test_play_solves_in_another_process_and_its_hints_cost_nothing(tmp_path, monkeypatch):
    (tmp_path / "fresh.rules").write_text(TINY.replace("5 if upper", "6 if upper"))
    # After a hint's hold `e` is refused, and after its box `r` starts the next turn.
    monkeypatch.setattr("sys.stdin", io.StringIO("r\n" + "t\ne\nr\n" * 9))
    out = command("play", "--rules", "fresh.rules", "--seed", 1).out
    [finished] = tmp_path.glob("fresh.*-last-game.json")
    review = command("replay", "--review", "--json", finished).json["review"]
    made = len(review["decisions"])
    assert (review["cost"], review["turns_without_holds"], made > 3) == (0, 0, True)
    assert f"the best choice in {made} of {made} decisions" in out
    chances = command("solve", "--rules", "fresh.rules", "--json").json["distribution"]
    lower = sum(chance for total, chance in chances.items() if int(total) < review["result"])
    assert f"scores less in {100 * lower:.1f}% of games" in out
