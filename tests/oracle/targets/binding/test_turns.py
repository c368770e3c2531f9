"""A console game's own first turn is played, and has the last word over a call of its scorer."""

import subprocess
import sys

import pytest

from tests.oracle.targets.binding.console_game import GAME, MENU, WRITING, game, outcome
from tests.oracle.targets.binding.shapes import NAMES, program, written
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.programs import Program
from yahtzee_oracle.targets.binding import bind


def test_calls_that_the_game_bears_out_are_kept(tmp_path):
    path = written(tmp_path, game("small_straight"))
    assert outcome(path) == (set(), set(), {"small_straight"})


@pytest.mark.parametrize(
    ("slip", "wrong"),
    [
        (
            {"small_straight, large_straight": "large_straight, small_straight"},
            {"small_straight", "large_straight"},
        ),
        ({WRITING: f"{WRITING} * (at != 9 or 2 in d)"}, {"small_straight"}),
        ({WRITING: f"{WRITING}\n    if at == 12: card['Chance'] //= 2"}, {"chance"}),
        ({WRITING: f"{WRITING} if earned or at != 8 else None + 1"}, {"full_house"}),
    ],
    ids=["a table out of order", "a second test", "points changed later", "a crash"],
)
def test_a_fault_around_a_right_scorer_is_found(slip, wrong, tmp_path):
    assert outcome(written(tmp_path, game(**slip))) == (set(), wrong, wrong)


def test_a_scorer_is_not_blamed_for_what_the_game_puts_right(tmp_path):
    text = game("full_house", **{WRITING: f"{WRITING} * (at != 8 or max(map(d.count, d)) == 3)"})
    assert outcome(written(tmp_path, text)) == (set(), {"full_house"}, set())


def test_the_report_says_how_the_game_and_the_call_differ(tmp_path):
    text = game(**{WRITING: f"{WRITING} + (at == 12)"})
    with bind(written(tmp_path, text)) as binding:
        (note,) = (each for each in binding.notes if each.startswith("The box chance"))
    assert "the game gives 21 when '13' is typed, while `game.chance(dice)` gives 20" in note


def test_points_that_go_to_another_box_are_not_passed(tmp_path):
    text = game(**{"card[NAMES[at]]": "card[NAMES[at - (at == 10)]]"})
    assert outcome(written(tmp_path, text)) == ({"large_straight"}, set(), set())


def test_a_faulty_scorer_is_blamed_wherever_its_points_go(tmp_path):
    text = game("large_straight", **{"card[NAMES[at]]": "card[NAMES[at - (at == 10)]]"})
    assert outcome(written(tmp_path, text)) == (set(), set(), {"large_straight"})


def test_a_box_that_the_menu_offers_and_never_fills_is_blamed(tmp_path):
    text = game(**{"    earned =": "    if at == 11: return\n    earned ="})
    assert outcome(written(tmp_path, text)) == (set(), {"yahtzee"}, {"yahtzee"})


SURE = "if {} and input('Sure? ') != 'yes': return turn(card)\n    "


@pytest.mark.parametrize(
    "question",
    [
        SURE.format("not earned"),
        SURE.format("earned < 12"),
        "if at == 12 and yahtzee(d) and input('Yahtzee instead? ') == 'yes': at = 11\n    ",
        "if at == 8 and earned: input('Lucky you! ')\n    ",
        "if at == 6 and earned: int(input('Three of which face? '))\n    ",
    ],
)
def test_a_further_question_is_not_taken_for_no_points(question, tmp_path):
    assert outcome(written(tmp_path, game(**{WRITING: question + WRITING}))) == (set(),) * 3


def test_a_fault_behind_a_further_question_is_found(tmp_path):
    text = game(**{WRITING: SURE.format(True) + WRITING + " - 5 * (earned == 40)"})
    assert outcome(written(tmp_path, text)) == (set(), {"large_straight"}, {"large_straight"})


@pytest.mark.parametrize(
    ("again", "unbound", "wrong"),
    [
        ("while True:\n        at = int(input()) - 1\n        if {}: break", set(), {"fours"}),
        (
            "at = int(input()) - 1\n    while not ({}): at = int(input('No. ')) - 1",
            {"fours"},
            set(),
        ),
    ],
)
def test_a_menu_that_turns_down_good_dice_is_not_passed(again, unbound, wrong, tmp_path):
    asking = again.format("SCORERS[at](d) and (at != 3 or d.count(4) < 3)")
    text = game(**{'at = int(input("Which box? ")) - 1': asking})
    assert outcome(written(tmp_path, text))[::2] == (unbound, wrong)


def test_a_box_that_no_answer_reaches_is_not_passed(tmp_path):
    text = game(
        **{"enumerate(NAMES, 1)": "enumerate(NAMES[:12], 1)", "SCORERS[at]": "SCORERS[:12][at]"}
    )
    assert outcome(written(tmp_path, text)) == ({"chance"}, set(), set())


def test_a_box_that_the_menu_takes_for_a_wrong_answer_is_not_passed(tmp_path):
    asking = "while at > 11: at = int(input('Again: ')) - 1\n    earned ="
    assert outcome(written(tmp_path, game(**{"earned =": asking}))) == ({"chance"}, set(), set())


def test_a_total_counts_and_not_the_variable_that_is_added_to_it(tmp_path):
    adding = "global total; total += 25 if at == 8 else earned"
    text = "total = 0\n" + game(**{WRITING: adding})
    assert outcome(written(tmp_path, text))[::2] == (set(), {"full_house"})


def test_calls_that_the_game_mostly_disagrees_with_get_no_verdict(tmp_path):
    text = game(**{WRITING: f"{WRITING} * (d[0] != 4)"})
    with pytest.raises(InputError, match="may use other code or other dice"):
        outcome(written(tmp_path, text))


# No function scores, and no call can give the lines that do their dice.
CLOSURE = """
    import {{module}}
    def main():
        class Cup:
            def __init__(self): self.faces = " ".join(str({{die}}) for _ in range(5))
        card = [None] * 13
        while None in card:
            cup = Cup()
            print("({number}) {name}")  # {points}
            choice = input()
            if choice == "{number}": card[{index}] = (lambda d: {points})(eval(f"[{{{{cup.faces.replace(' ', ',')}}}}]"))
    main()
"""  # noqa: E501


@pytest.mark.parametrize(
    ("module", "die"),
    [
        ("random", "random.randrange(1, 6)"),
        pytest.param("numpy", "numpy.random.randint(1, 7)", marks=pytest.mark.slow),
    ],
)
def test_a_game_whose_scoring_cannot_be_called_is_played(module, die, tmp_path):
    text = program(CLOSURE, "four_of_a_kind").replace("{module}", module).replace("{die}", die)
    unbound, played, wrong = outcome(written(tmp_path, text.replace("{{", "{").replace("}}", "}")))
    assert (unbound, len(played), wrong) == (set(), 13, {"four_of_a_kind"})


def test_a_hold_that_depends_on_the_faces_is_not_taken_for_a_fault(tmp_path):
    hold = "input('The ones go again. '); d = [f if f > 1 else random.randint(1, 6) for f in d]"
    text = game(**{MENU: f"{hold}\n    {MENU}"})
    assert outcome(written(tmp_path, text)) == (set(), set(), set())


def test_one_of_two_games_is_not_taken_for_the_program(tmp_path):
    written(tmp_path, game(), "new.py")
    written(tmp_path, game(**{WRITING: f"{WRITING} + (at == 12)"}), "old.py")
    assert outcome(tmp_path)[1:] == (set(), set())


def test_each_play_starts_afresh_and_ends_at_the_next_throw(tmp_path):
    loaded = Program(written(tmp_path, game()).parent)
    loaded.load("game.py")
    for choice, name, points in [(9, "Full House", 25), (6, "Sixes", 18)]:
        cards = loaded.play("game.py", [6, 2, 6, 2, 6], "Ann", "Bo", "nope", choice)["cards"]
        assert {box: each for box, each in cards["Ann"].items() if each} == {name: points}
        assert not any(cards["Bo"].values())


def test_a_game_without_numpy_is_played_without_it(tmp_path):
    script = f"""
import sys
from yahtzee_oracle.programs import Program
loaded = Program({str(written(tmp_path, game()).parent)!r})
loaded.load("game.py")
cards = loaded.play("game.py", [6] * 5, "Ann", "Bo", "nope", 6)["cards"]
print(cards["Ann"]["Sixes"], "numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "30 False\n"


def test_a_play_changes_no_file(tmp_path):
    saving = game(**{WRITING: f"{WRITING}; open('scores.txt', 'w')"})
    loaded = Program(written(tmp_path, saving).parent)
    loaded.load("game.py")
    with pytest.raises(PermissionError, match="does not allow"):
        loaded.play("game.py", [1, 2, 3, 4, 5], "Ann", "Bo", "nope", 1)
    assert [each.name for each in tmp_path.iterdir()] == ["game.py"]


CHANCE_HALVED = {WRITING: f"{WRITING} // (1 + (at == 12))"}
LOBBY = """
    while input("1 Add a player, 2 Start? ") != "2" or not cards:
        if input("Sure? ") == "y": cards["Ann"] = dict.fromkeys(NAMES)
    while not cards:"""


@pytest.mark.parametrize(
    "change",
    [
        {"\n    while len(cards) < 2:": LOBBY},
        {"print(f": "import sys; sys.stdout.write(f", '{name}")': '{name}\\n")'},
        {"    d = throw()": "    import subprocess; subprocess.call(['clear']); d = throw()"},
        {"[random.randint(1, 6) for _ in range(5)]": "random.sample(range(1, 7), 5)"},
    ],
    ids=["a lobby", "sys.stdout", "a command that clears the screen", "dice that never repeat"],
)
def test_a_turn_is_followed_through(change, tmp_path):
    path = written(tmp_path, game(**CHANCE_HALVED, **change))
    assert outcome(path) == (set(), {"chance"}, {"chance"})


def test_a_box_whose_turn_always_crashes_is_blamed(tmp_path):
    text = game(**{"earned = SCORERS[at](d)": "earned = (SCORERS[at] if at != 8 else ful)(d)"})
    assert outcome(written(tmp_path, text)) == (set(), {"full_house"}, {"full_house"})


def test_a_turn_that_leaves_a_box_out_of_the_total_is_not_passed(tmp_path):
    adding = f"{WRITING}\n    card['total'] = card.get('total', 0) + earned * (at != 12)"
    assert outcome(written(tmp_path, game(**{WRITING: adding}))) == ({"chance"}, set(), set())


def test_a_box_that_adds_nothing_to_the_only_total_is_blamed(tmp_path):
    adding = "card['sum'] = card.get('sum', 0) + earned"
    text = game(**{WRITING: f"earned *= at != 11\n    {adding}"})
    assert outcome(written(tmp_path, text)) == (set(), {"yahtzee"}, {"yahtzee"})
    text = game(**{WRITING: f"{adding} * (at != 11)"})
    assert outcome(written(tmp_path, text)) == ({"yahtzee"}, set(), set())


def test_a_way_to_the_menu_that_suits_only_some_dice_is_not_taken(tmp_path):
    asking = GAME[GAME.index("        if input(f") : GAME.index("    for number")]
    keeping = """\
        kept = input("Keep which faces? ")
        d = [face if str(face) in kept else random.randint(1, 6) for face in d]
"""
    path = written(tmp_path, game(**CHANCE_HALVED, **{asking: keeping}))
    assert outcome(path) == (set(), {"chance"}, {"chance"})


def test_a_box_that_pays_only_for_an_answer_that_we_do_not_know_is_not_blamed(tmp_path):
    asking = "if at == 6 and input('Three of what? ') not in map(str, d): earned = 0\n    "
    assert outcome(written(tmp_path, game(**{WRITING: asking + WRITING})))[2] == set()


def test_a_file_that_a_played_turn_empties_costs_no_verdict(tmp_path):
    written(tmp_path, "0", "best.txt")
    reading = "import random\nBEST = int(open('best.txt').read())"
    text = game(
        **{"import random": reading, "    cards = {}": "    cards = {}; open('best.txt', 'w')"}
    )
    path = written(tmp_path, text.replace("def chance(d): return", "def chance(d): return BEST +"))
    assert outcome(path) == (set(), set(), set())


def test_a_variable_that_only_works_out_some_boxes_is_no_running_total(tmp_path):
    text = game(**{WRITING: f"if at not in (8, 9): total = earned\n    {WRITING}"})
    assert outcome(written(tmp_path, text)) == (set(), set(), set())


def test_a_total_that_the_turn_returns_must_have_each_boxs_points(tmp_path):
    returning = f"{WRITING}\n    total = earned * (at != 12)\n    return total"
    assert outcome(written(tmp_path, game(**{WRITING: returning}))) == ({"chance"}, set(), set())


@pytest.mark.parametrize("is_numbered", [True, False])
def test_a_game_that_never_tests_the_dice_is_blamed_for_it(is_numbered, tmp_path):
    untested = "[*(n * d.count(n) for n in range(1, 7)), sum(d), sum(d), 25, 30, 40, 50, sum(d)]"
    text = GAME.replace("SCORERS[at](d)", f"{untested}[at]")
    text = "\n".join(line for line in text.splitlines() if not line.startswith("SCORERS"))
    if not is_numbered:
        text = text.replace('int(input("Which box? ")) - 1', 'NAMES.index(input("Which box? "))')
        text = text.replace(repr(NAMES[:6])[1:-1], "'a', 'b', 'c', 'd', 'e', 'f'")
    unbound, _, wrong = outcome(written(tmp_path, text))
    assert (unbound, wrong) == (set(), {name.lower().replace(" ", "_") for name in NAMES[6:12]})


def test_a_box_is_not_blamed_for_our_own_yes(tmp_path):
    trusting = "25 * (input('A full house? ') == 'yes') if at == 8 else SCORERS[at](d)"
    text = game(**{"SCORERS[at](d)": trusting})
    text = text.replace("four_of_a_kind, full_house,", "four_of_a_kind, None,")
    text = "\n".join(line for line in text.splitlines() if not line.startswith("def full_house"))
    assert outcome(written(tmp_path, text)) == ({"full_house"}, set(), set())


def test_points_under_a_misspelt_key_are_not_passed(tmp_path):
    writing = "card[NAMES[at].replace('Twos', 'Tows')] = earned"
    assert outcome(written(tmp_path, game(**{WRITING: writing}))) == ({"twos"}, set(), set())


@pytest.mark.parametrize(
    ("refusal", "unbound"),
    [
        ("choose(card, d)", {"yahtzee"}),
        ("[choose(card, d) for face in d if face != d[0]]", {"yahtzee"}),
        ("return choose(card, d)", set()),
    ],
    ids=["no return", "once for each die", "a return"],
)
@pytest.mark.parametrize("writing", [WRITING, "global total; total += earned"])
def test_dice_that_are_turned_down_and_then_paid_are_not_passed(
    refusal, unbound, writing, tmp_path
):
    slips = {
        MENU: f"choose(card, d)\ndef choose(card, d):\n    {MENU}",
        WRITING: f"if at == 11 and not earned: earned = 50; {refusal}\n    {writing}",
    }
    assert outcome(written(tmp_path, "total = 0\n" + game(**slips))) == (unbound, set(), set())


def test_a_card_is_read_although_an_outer_variable_has_its_name(tmp_path):
    slips = {
        "def main():": "card = 'Welcome'\ndef main():",
        "    for _ in NAMES:\n        for card in cards.values():\n            turn(card)": (
            "    turn(dict.fromkeys(NAMES))"
        ),
        WRITING: f"{WRITING} // (1 + (at == 12))",
    }
    with bind(written(tmp_path, game(**slips))) as binding:
        assert binding.calls["chance"].endswith("['turn.card']['Chance']")


def test_the_mark_of_a_filled_row_is_not_taken_for_its_points(tmp_path):
    slips = {
        "dict.fromkeys(NAMES)": "[[0, 0] for _ in NAMES]",
        WRITING: "card[at][1] = 1; card[2 if 2 < at < 6 else at][0] = earned",
    }
    assert "threes" not in outcome(written(tmp_path, game(**slips)))[2]


def test_the_first_players_turn_does_not_clear_the_second_players_function(tmp_path):
    second = program("def {identifier}2(d): return {points}", "full_house")
    table = ", ".join(f"{name.lower().replace(' ', '_')}2" for name in NAMES)
    slips = {"SCORERS[at](d)": f"(SCORERS if not any(card.values()) else [{table}])[at](d)"}
    assert outcome(written(tmp_path, second + game(**slips))) == ({"full_house"}, set(), set())
