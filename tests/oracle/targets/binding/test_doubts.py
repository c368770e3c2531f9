"""A box is left unchecked where the verdict might come of how it is called."""

from textwrap import dedent

import pytest

from tests.oracle.targets.binding.shapes import (
    NAMES,
    SCORER,
    YAHTZEE,
    program,
    verdict,
    written,
    wrong_boxes,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.programs import Program
from yahtzee_oracle.targets.binding import bind

TALLIED = """
    def tally(dice): return [dice.count(face) for face in range({first}, {first} + 6)]
    def faces(counts): return [n + 1 for n in range(6) for _ in range(counts[n])]
    def {identifier}(counts): d = faces(counts); return {points}
    def turn(dice): input(); print({identifier}(tally(dice)), "{points}")
"""


def test_a_true_count_does_not_hide_a_fault_in_the_games_own(tmp_path):
    assert verdict(tmp_path, program(TALLIED.replace("{first}", "1"), "fours")) == {"fours"}
    broken = program(TALLIED.replace("{first}", "7"))
    with pytest.raises(InputError, match=r"with the game's `game.tally\(dice\)`"):
        verdict(tmp_path, broken)


def test_a_helper_is_not_blamed_for_a_box_that_it_only_resembles(tmp_path):
    helper = "def repeats(d, n): return sum(d) if n in map(d.count, d) else 0"
    text = program(SCORER, names=[*NAMES[:6], "Yahtzee"], points=[*YAHTZEE[:6], YAHTZEE[11]])
    with bind(written(tmp_path, text + helper)) as binding:
        assert ("chance" in binding.unbound_boxes, wrong_boxes(binding)) == (True, set())


def test_a_computer_player_that_also_gives_its_points_is_not_the_scorer(tmp_path):
    player = f"""
class Card:
    def __init__(self): self.card = dict.fromkeys({NAMES!r}, -1)
    def score_best(self, d):
        best = max(self.card, key=lambda name: score(d, name))
        self.card[best] = score(d, best)
        return self.card[best], best
while True: Card().score_best([1, 2, 3, 4, int(input())])
"""
    assert verdict(tmp_path, program(SCORER, "fours") + player) == {"fours"}


def test_a_scorers_caller_is_tried_although_the_search_has_used_up_its_work(tmp_path):
    slow = "".join(
        f"def score_{n}(dice, box):\n for _ in range(19_000): pass\n return 25 * sum(dice)\n"
        for n in range(12)
    )
    caller = "def enter(d, category): return score(d, category) + (category == 'Chance')"
    text = program(SCORER) + slow + caller
    with bind(written(tmp_path, text)) as binding:
        assert "stopped before it had tried every function" in " ".join(binding.notes)
        assert wrong_boxes(binding) == {"chance"}


def test_a_function_that_is_off_by_one_is_not_passed_under_other_numbers(tmp_path):
    upper = "def upper(d, row): return row * d.count(row) if row < 6 else None"
    text = program(SCORER, names=NAMES[6:], points=YAHTZEE[6:])
    with bind(written(tmp_path, text + upper)) as binding:
        assert binding.unbound_boxes == binding.rules.boxes[:6]


@pytest.mark.parametrize(("at", "slip"), [(5, "6 * d.count(5)"), (0, "d.count(0)")])
def test_dice_numbered_from_0_do_not_hide_a_box_that_counts_the_wrong_face(at, slip, tmp_path):
    points = [*YAHTZEE[:at], slip, *YAHTZEE[at + 1 :]]
    text = program("def {identifier}(d): return {points}", points=points)
    assert verdict(tmp_path, text) == {"sixes" if at else "aces"}


def test_a_module_that_asks_for_sorted_dice_is_not_blamed_for_other_orders(tmp_path):
    text = program(SCORER, "large_straight", "fours")
    assert verdict(tmp_path, text) == {"large_straight", "fours"}
    with bind(written(tmp_path, "# The dice come sorted.\n" + text)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("large_straight",), {"fours"})


def test_a_turn_does_not_settle_what_two_scorers_disagree_on(tmp_path):
    turn = """
    def turn(d, card):
        category = input()
        input("Ready?")
        if category == {name!r}: card[category] = {points}
    turn([1, 2, 3, 4, 5], {{}})
    """
    other = program(SCORER, "fours").replace("def score", "def points")
    text = program(SCORER) + other + "score([1], 'Ones'), points([1], 'Ones')\n" + program(turn)
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("fours",)


@pytest.mark.parametrize(
    ("slip", "is_blamed"),
    [("numbers[category]", True), ("int(category[0])", True), ("(d == 1).sum()", False)],
)
def test_a_row_of_crashes_is_blamed_unless_our_dice_may_be_the_cause(slip, is_blamed, tmp_path):
    with bind(written(tmp_path, program(SCORER, points=[slip] * 6 + YAHTZEE[6:]))) as binding:
        counts = len(wrong_boxes(binding)), len(binding.unbound_boxes)
    assert counts == ((6, 0) if is_blamed else (0, 6))


def test_the_scorer_of_jokers_is_no_rival(tmp_path):
    joker = program(SCORER, points=[*YAHTZEE[:8], 25, 30, 40, *YAHTZEE[11:]])
    text = program(SCORER, "full_house") + joker.replace("def score", "def score_joker")
    assert verdict(tmp_path, text) == {"full_house"}


def test_places_on_the_card_are_not_taken_for_the_faces_that_a_scorer_wants(tmp_path):
    constants = [name.upper().replace(" ", "_") for name in NAMES]
    written(tmp_path, program("{name} = {index}  # {points}", names=constants), "rows.py")
    lower = "def is_{identifier}(d, results): return ({points}) if results[0] == -1 else -1"
    text = """
import rows
def new_card(): return [-1 for _ in range(13)]
def is_upper(d, results, number):
    return number * d.count(number) if results[number - 1] == results[rows.YAHTZEE] else -1
results = new_card()
"""
    written(tmp_path, text + program(lower, names=NAMES[6:], points=YAHTZEE[6:]))
    with bind(tmp_path) as binding:
        assert wrong_boxes(binding) == set()


def test_a_list_that_lacks_a_box_is_not_blamed_for_the_boxes_after_it(tmp_path):
    rows = (f"lambda d: {points}" for points in YAHTZEE[:5] + YAHTZEE[6:9])
    with bind(written(tmp_path, f"ROWS = [{', '.join(rows)}]")) as binding:
        assert wrong_boxes(binding) == set()
        assert "fives" in binding.calls


def test_a_count_of_the_ones_is_not_passed_as_the_only_upper_box(tmp_path):
    text = "def tally(d): return d.count(1)\n"
    text += program("def {identifier}(d): return {points}", names=NAMES[6:], points=YAHTZEE[6:])
    with bind(written(tmp_path, text)) as binding:
        assert "aces" in binding.unbound_boxes


def test_an_array_that_a_trial_changes_is_put_back(tmp_path):
    written(tmp_path, "import numpy\nFACES = numpy.arange(1, 7)")
    loaded = Program(tmp_path)
    faces = loaded.load("game.py").FACES
    faces[0] = 4
    assert loaded.has_changed()
    loaded.reset()
    assert list(faces) == [1, 2, 3, 4, 5, 6]


def test_a_box_is_not_bound_by_what_other_trials_have_left_behind(tmp_path):
    hidden = """
def score_chance_odds(dice, seen=[]):
    seen.append(dice)
    return 25 * sum(dice)
def chance(d): return sum(d) + (not score_chance_odds.__defaults__[0])
"""
    template = "def {identifier}(d): return {points}"
    text = hidden + program(template, names=NAMES[:12], points=YAHTZEE[:12])
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("chance",)
        assert "does not always give the same dice the same points" in binding.not_checked[0]


def test_a_helper_is_no_chance_box_for_a_number_that_it_never_gets(tmp_path):
    helper = "def alike(d, n): return sum(d) if max(map(d.count, d)) >= n else 0\n"
    points = [*YAHTZEE[:6], "alike(d, 3)", "alike(d, 4)", *YAHTZEE[8:12]]
    text = helper + program(SCORER, names=NAMES[:12], points=points)
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("chance",)


RARELY_WRONG = [*YAHTZEE[:12], "sum(d) + (sorted(d) == [2, 2, 4, 4, 5])"]


def test_two_scorers_that_differ_on_one_roll_leave_the_box_unchecked(tmp_path):
    second = program(SCORER, points=RARELY_WRONG).replace("def score", "def points")
    with bind(written(tmp_path, program(SCORER) + second)) as binding:
        assert binding.unbound_boxes == ("chance",)


def test_an_old_copy_of_the_game_is_no_rival(tmp_path):
    written(tmp_path, program(SCORER, "fours"), "backup/game.py")
    written(tmp_path, program(SCORER, "full_house"))
    with bind(tmp_path) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), {"full_house"})


def test_a_crash_that_may_come_of_a_guessed_argument_is_not_blamed(tmp_path):
    template = """
        extra = {{}}
        def score(d, category, player):
            if category == "Yahtzee" and len(set(d)) == 1 == d[0] and extra[player]: return 150
            if category == {name!r}: return {points}
    """
    with bind(written(tmp_path, program(template))) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("yahtzee",), set())


def test_a_list_that_is_sorted_by_points_is_not_read_by_position(tmp_path):
    template = """
        class Option:
            def __init__(self, name, points): self.name, self.points = name, points
        def options(d):
            found = []
            found.append(Option({name!r}, {points}))
            return sorted(found[:6], key=lambda each: each.points) + found[6:]
    """
    with bind(written(tmp_path, program(template, "full_house"))) as binding:
        assert wrong_boxes(binding) == {"full_house"}


def test_a_last_else_does_not_give_a_game_the_boxes_that_it_lacks(tmp_path):
    names = [*"123456", "small straight", "large straight", "chance"]
    straights = [f"{n} * (sorted(d) == [*range({a}, {a + 5})])" for n, a in ((15, 1), (20, 2))]
    text = program(SCORER, names=names, points=[*YAHTZEE[:6], *straights, "sum(d)"])
    with bind(written(tmp_path, f"{text}    return {YAHTZEE[11]}", "yatzy.py")) as binding:
        assert {"one_pair", "two_pairs"} <= set(binding.unbound_boxes)
        assert wrong_boxes(binding) == set()


def test_a_file_that_is_only_named_like_a_test_is_searched(tmp_path):
    written(tmp_path, program(SCORER, "fours"), "testYahtzee.py")
    with bind(tmp_path) as binding:
        assert wrong_boxes(binding) == {"fours"}


def test_a_set_keeps_its_order_when_the_program_is_put_back(tmp_path):
    written(tmp_path, "ROWS = set(range(40))\nROWS -= set(range(40)) - {1, 8}")
    loaded = Program(tmp_path)
    rows = loaded.load("game.py").ROWS
    before = list(rows)
    loaded.reset()
    assert list(rows) == before


@pytest.mark.parametrize("draw", ["random.randint(0, 6)", "random.Random().randrange(6)"])
def test_right_boxes_are_not_blamed_for_dice_that_are_thrown_from_0(draw, tmp_path):
    text = program(SCORER) + (
        "import random\n"
        "class Game:\n"
        f"    def __init__(self): self.text = ''.join(chr(65 + {draw}) for _ in 'abcde')\n"
        "    def points(self, box): return score([ord(n) - 65 for n in self.text], box)\n"
        "print(Game().points(input()))\n"
    )
    with bind(written(tmp_path, text)) as binding:
        assert wrong_boxes(binding) == set()
        assert "thrown from 0" in binding.not_checked[0]


def test_a_slow_constructor_is_not_skipped_if_it_sets_the_points(tmp_path):
    window = """
        import tkinter
        class Window:
            house = 20
            def __init__(self, root):
                self.dice, self.house = [1] * 5, 25
                for n in range(200): tkinter.Label(root, text=n).grid(row=n)
            def {identifier}(self): d = self.dice; return {points}
    """
    with bind(written(tmp_path, program(window).replace("25 if", "self.house if"))) as binding:
        assert "__new__" not in binding.calls["full_house"]


def test_a_bare_number_among_objects_is_not_read_as_none(tmp_path):
    results = """
        from types import SimpleNamespace
        class Result(SimpleNamespace): pass
        def score(d, category):
            if category == "Full House" and len(set(d)) == 1: return 25
            if category == {name!r} and ({points}): return Result(points={points})
    """
    with bind(written(tmp_path, program(results))) as binding:
        assert binding.unbound_boxes == ("full_house",)


def test_a_helper_that_adds_up_the_dice_is_not_taken_for_chance(tmp_path):
    text = program(SCORER, names=NAMES[:8], points=YAHTZEE[:8]) + "def pips(d): return sum(d)\n"
    with bind(written(tmp_path, text)) as binding:
        assert "chance" in binding.unbound_boxes


def test_a_box_that_needs_a_missing_library_is_not_blamed_under_another_name(tmp_path):
    table = """
        import not_installed
        BOX_{identifier} = {index}  # {points}
        def score(category, d):
            return TABLE[category](d) if "Full House" else 0
        TABLE = {{
            {index}: lambda d: {points},
        }}
    """
    text = program(table).replace("25 if sorted(", "25 if not_installed.counts(")
    with bind(written(tmp_path, text)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("full_house",), set())


@pytest.mark.parametrize("other_use", ["", "print(add_up([1] * 5))"])
def test_a_sum_that_other_boxes_use_is_not_taken_for_chance(other_use, tmp_path):
    text = program("def {identifier}(d): return {points}", names=NAMES[:12], points=YAHTZEE[:12])
    text = text.replace("sum(d)", "add_up(d)") + "def add_up(d): return sum(d)\n" + other_use
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("chance",)


def test_a_rule_set_of_two_boxes_can_be_bound(tmp_path):
    rules = """
        extends card, turn
        row upper_row = three_of_a_kind, chance
        ## Three alike earn the sum of the dice.
        box three_of_a_kind(dice) = pips(dice) if alike(dice, 3) else 0
        ## Any dice earn their sum.
        box chance(dice) = pips(dice)
    """
    spec = load_spec(written(tmp_path, dedent(rules), "tiny.rules"))
    text = "def of_a_kind(d, n): return sum(d) * (max(map(d.count, d)) >= n)\n"
    text += "def chance(d): return sum(d)\nprint(of_a_kind([1] * 5, 3))\n"
    with bind(written(tmp_path, text), spec) as binding:
        assert set(binding.calls) == {"three_of_a_kind", "chance"}


def test_a_tally_that_a_function_hands_back_is_no_box(tmp_path):
    text = program(SCORER, names=NAMES[6:], points=YAHTZEE[6:])
    text += "".join(f"{name.upper()} = {at}\n" for at, name in enumerate(NAMES[:6]))
    text += "def pad(counts, size): return counts[:6] + [0] * size\n"
    with bind(written(tmp_path, text)) as binding:
        assert (len(binding.calls), wrong_boxes(binding)) == (7, set())


def test_a_count_of_the_ones_is_not_passed_beside_those_of_the_other_faces(tmp_path):
    counts = [f"d.count({face})" for face in range(1, 7)]
    with bind(written(tmp_path, program(SCORER, points=counts + YAHTZEE[6:]))) as binding:
        assert binding.unbound_boxes == ("aces", "twos", "threes", "fours", "fives", "sixes")


def test_our_name_for_a_box_does_not_take_the_place_of_the_codes_own(tmp_path):
    card = """
        class Card:
            def __init__(self): self.rows = {{}}
            def enter(self, category, d):
                if category == {name!r}: self.rows[category] = {points}; return
                self.rows[category] = sum(d)
    """
    text = program(card, points=["[][1]", *YAHTZEE[1:]], names=["Einser", *NAMES[1:]])
    with bind(written(tmp_path, text)) as binding:
        assert "'Einser'" in binding.calls["aces"] and wrong_boxes(binding) == {"aces"}


@pytest.mark.parametrize("key", ["choice", "choice.title()"])
def test_a_row_for_a_name_that_we_made_up_is_no_box(key, tmp_path):
    names = [*NAMES[:8], "boat", *NAMES[9:11], "jackpot", "Chance"]
    text = program(SCORER, names=names) + "    return sum(d)\ncard, hand = {}, [1] * 5\n"
    text += f"def pick(choice): card[{key}] = score(hand, choice)\nwhile True: pick(input())\n"
    with bind(written(tmp_path, text)) as binding:
        assert wrong_boxes(binding) == set()


def test_a_helper_with_a_vague_name_does_not_rival_the_boxs_own_function(tmp_path):
    text = "def short(d): return len(set(d))\n"
    text += program("def {identifier}(d): return {points}", "small_straight")
    assert verdict(tmp_path, text) == {"small_straight"}


def test_none_is_not_passed_for_0_in_one_box_among_boxes_that_give_0(tmp_path):
    points = [*YAHTZEE[:5], f"{YAHTZEE[5]} or None", *YAHTZEE[6:]]
    with bind(written(tmp_path, program(SCORER, points=points))) as binding:
        assert binding.unbound_boxes == ("sixes",)
        assert "gives `None` for the dice" in binding.not_checked[0]
    assert verdict(tmp_path, program(SCORER.replace("{points}", "({points}) or None"))) == set()
