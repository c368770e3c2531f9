"""Each box is matched with the code that is meant for it, and with no other."""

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
from yahtzee_oracle.targets.binding import bind

ALIKE = "max([{0} * n for n in d if d.count(n) >= {0}], default=0)".format
TWO_PAIRS = "2 * sum(p) if len(p := {n for n in d if d.count(n) > 1}) == 2 else 0"


def test_a_computer_player_does_not_stand_for_the_scorer_that_it_calls(tmp_path):
    player = f"""
def take(d, category):
    best = max({NAMES!r}, key=lambda name: score(d, name))
    return {{best: score(d, best)}} if category else None
"""
    assert verdict(tmp_path, program(SCORER, "full_house") + player) == {"full_house"}


def test_a_name_that_a_library_has_dropped_is_not_blamed(tmp_path):
    points = [*YAHTZEE[:-1], "math.old_sum(d)"]
    with bind(written(tmp_path, "import math" + program(SCORER, points=points))) as binding:
        assert binding.unbound_boxes == ("chance",)


def test_a_class_that_never_pays_is_called_as_the_other_boxes_classes_are(tmp_path):
    classes = "class Row_{identifier}:|    def points(self, d): return {points}"
    text = program(classes, "yahtzee").replace("|", "\n")
    assert verdict(tmp_path, text) == {"yahtzee"}


@pytest.mark.parametrize("sums", [1, 3])
def test_a_menu_may_number_the_sums_between_its_sections(sums, tmp_path):
    menu = f"""
        def score(d, choice):
            if choice == {{number}} + {sums} * ({{number}} > 6): return {{points}}
    """
    faults = {"four_of_a_kind", "full_house", "yahtzee"}
    assert verdict(tmp_path, program(menu, *faults)) == faults


def test_a_box_of_another_game_is_not_taken_for_one_that_it_sounds_like(tmp_path):
    text = program(SCORER, names=["Two Pairs", *NAMES], points=[TWO_PAIRS, *YAHTZEE])
    assert verdict(tmp_path, text) == set()


def test_the_boxes_on_the_card_tell_the_game_when_the_points_are_a_mixture(tmp_path):
    names = [*"123456", "kolmoset", "neloset", *NAMES[8:], "Pair", "Two Pairs"]
    points = [*YAHTZEE[:6], ALIKE(3), ALIKE(4), *YAHTZEE[8:], ALIKE(2), TWO_PAIRS]
    with bind(written(tmp_path, program(SCORER, names=names, points=points))) as binding:
        assert (binding.rules.name, binding.unbound_boxes) == ("yatzy", ())
        assert wrong_boxes(binding) == {"full_house", "small_straight", "large_straight"}


def test_a_throw_that_is_scored_before_it_is_sorted_counts(tmp_path):
    turn = """
import random
def turn():
    dice = [random.randint(1, 6) for _ in range(5)]
    points = score(dice, input())
    dice.sort()
    print(dice, points)
turn()
"""
    assert verdict(tmp_path, program(SCORER, "large_straight") + turn) == {"large_straight"}


def test_a_global_is_worked_out_from_the_dice_as_the_game_does(tmp_path):
    game = """
        import random
        def analyse(dice): return ("seen", list(dice))
        def score(category):
            d = pattern[1]
            if category == {name!r}: return {points}
        while True:
            hand = [random.randint(1, 6) for _ in range(5)]
            pattern = analyse(hand)
            print(score(input()))
    """
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_a_player_who_is_asked_to_confirm_says_yes_in_the_programs_word(tmp_path):
    game = "def fill_{identifier}(d): return input('Zeker?') == 'Ja' and ({points})"
    assert verdict(tmp_path, program(game, "full_house")) == {"full_house"}


def test_a_box_that_is_written_before_a_question_is_not_read_as_refused(tmp_path):
    game = """
        card = dict.fromkeys({names!r}, 0)
        def enter(d, category):
            if category == {name!r}: card[category] = {points}
            if not card[category] or (category == "Large Straight" and 1 in d): input("Again?")
    """
    with bind(written(tmp_path, program(game))) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("large_straight",), set())


@pytest.mark.parametrize(
    ("subject", "wrong"),
    [("player.hand", set()), ("player_dice", set()), ("dice_players", {"large_straight"})],
)
def test_the_last_word_of_a_name_says_whether_dice_are_sorted(subject, wrong, tmp_path):
    show = f"""
def show(): {subject}.sort()
while input(): show(); print(score([1, 2, 3, 4, 5], input()))
"""
    assert verdict(tmp_path, program(SCORER, "large_straight") + show) == wrong


def test_a_menu_says_what_its_codes_stand_for(tmp_path):
    codes = "mlkjihgfedcba"
    menu = "\n".join(f"{code}) {name}" for code, name in zip(codes, NAMES, strict=True))
    faults = {"fours", "yahtzee"}
    text = program(SCORER, *faults, names=list(codes)) + f"print({menu!r})"
    assert verdict(tmp_path, text) == faults


def test_points_may_be_members_of_an_enum(tmp_path):
    enum = "import enum\nPoints = enum.IntEnum('Points', {'NONE': 0, 'MOST': 50})"
    points = [*YAHTZEE[:11], "Points.MOST if len(set(d)) == 1 else Points.NONE", YAHTZEE[12]]
    assert verdict(tmp_path, enum + program(SCORER, points=points)) == set()


def test_lines_that_the_game_never_runs_do_not_stand_beside_its_scorer(tmp_path):
    draft = """
        def draft(d):
            found = {{}}
            if 3 in map(d.count, d): found["Three of a Kind"] = sum(d)
            if max(map(d.count, d)) > 3: found["Four of a Kind"] = sum(d)
            if sorted(map(d.count, set(d))) == [2, 3]: found["Full House"] = 25
            if sorted(d) in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]): found["Large Straight"] = 40
            if len(set(d)) == 1: found["Yahtzee"] = 50
            to_do()
        def score(d, face): return face * d.count(face)
        while True: print(score([1, 2, 3, 4, 5], int(input())))
    """
    with bind(written(tmp_path, program(draft))) as binding:
        assert (len(binding.calls), wrong_boxes(binding)) == (6, set())


def test_a_box_that_needs_sorted_dice_is_left_if_they_are_scored_on_both_sides_of_a_sort(tmp_path):
    turn = """
import random
def turn():
    dice = [random.randint(1, 6) for _ in range(5)]
    if score(dice, "Yahtzee"): print("Hooray!")
    dice.sort()
    print(score(dice, input()))
turn()
"""
    with bind(written(tmp_path, program(SCORER, "large_straight", "fours") + turn)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("large_straight",), {"fours"})


def test_a_function_that_is_named_for_an_unbound_box_is_pointed_out(tmp_path):
    text = program("def {identifier}(d): return {points}", names=NAMES[:-1])
    with bind(written(tmp_path, text + "def chance(d): raise NotImplementedError")) as binding:
        assert binding.not_checked[0] == (
            "The box chance: `chance(d)` at game.py:13 is not written yet."
        )


def test_a_given_call_is_known_by_its_functions_name(tmp_path):
    path = written(tmp_path, f"def three_kind(d): return {ALIKE(3)}")
    with bind(path, load_spec("plain"), call="three_kind(dice)") as binding:
        assert wrong_boxes(binding) == {"three_of_a_kind"}


def test_so_many_of_a_kind_is_named_by_the_number_that_the_game_passes(tmp_path):
    helper = """
def n_of_a_kind(d, n): return sum(d) if n in map(d.count, d) else 0
def show(d): print(n_of_a_kind(d, 3), n_of_a_kind(d, 4))
"""
    with bind(written(tmp_path, program(SCORER, names=NAMES[:6]) + helper)) as binding:
        assert wrong_boxes(binding) == {"three_of_a_kind", "four_of_a_kind"}
        assert len(binding.calls) == 8


def test_no_game_is_claimed_for_boxes_that_every_game_has(tmp_path):
    with bind(written(tmp_path, program(SCORER, names=NAMES[:6]))) as binding:
        assert binding.why.startswith("The boxes that were bound earn the same in Yahtzee, Yatzy,")


def test_keys_that_all_spell_one_box_are_told_apart_by_their_points(tmp_path):
    names = [*(f"ones_to_sixes_{face}" for face in range(1, 7)), *NAMES[6:]]
    table = """
        def scores(d):
            found = {{}}
            found[{name!r}] = {points}
            return found
    """
    assert verdict(tmp_path, program(table, "full_house", names=names)) == {"full_house"}


def test_a_class_method_is_named_after_its_class(tmp_path):
    classes = "class Row_{identifier}:|    @classmethod|    def measure(cls, d): return {points}"
    faults = {"fours", "yahtzee"}
    assert verdict(tmp_path, program(classes, *faults).replace("|", "\n")) == faults


def test_a_games_amounts_outweigh_the_name_of_its_file(tmp_path):
    names = [*NAMES[:6], "Choice", "Four of a Kind", "Full House", *NAMES[9:12]]
    points = [*YAHTZEE[:6], "sum(d)", YAHTZEE[7], f"sum(d) * bool({YAHTZEE[8]})"]
    points += [f"({YAHTZEE[9]}) // 2", f"30 * bool({YAHTZEE[10]})", YAHTZEE[11]]
    path = written(tmp_path, program(SCORER, names=names, points=points), "yahtzee.py")
    with bind(path) as binding:
        assert (binding.rules.name, binding.unbound_boxes) == ("yacht-dice", ())


def test_an_unknown_code_among_a_sections_codes_is_the_box_that_is_left(tmp_path):
    names = [*NAMES[:6], "dp", "vp", "fh", "ks", "gs", "kn", "ch"]
    points = [*YAHTZEE[:6], "max(3 * n * (d.count(n) > 2) for n in d)", *YAHTZEE[7:]]
    upper = program(SCORER, names=names[:6], points=points[:6]).replace("score", "upper")
    text = upper + program(SCORER, names=names[6:], points=points[6:])
    assert verdict(tmp_path, text) == {"three_of_a_kind"}


def test_a_helper_for_so_many_alike_is_found_although_1_gives_only_a_face(tmp_path):
    helper = "def of_a_kind(d, n): return max(n * face * (d.count(face) >= n) for face in d)\n"
    upper = program(SCORER, names=NAMES[:6], points=YAHTZEE[:6])
    with bind(written(tmp_path, helper + upper, "yatzy.py")) as binding:
        assert binding.calls["four_of_a_kind"] == "yatzy.of_a_kind(dice, 4)"


def test_dice_that_are_numbered_from_0_do_not_hide_a_chance_that_forgets_it(tmp_path):
    template = """
        class Table:
            def __init__(self): self.dice = [0] * 5
            def score(self, index):
                d = [face + (index != 12) for face in self.dice]
                if index == {index}: return {points}
    """
    assert verdict(tmp_path, program(template)) == {"chance"}


def test_a_numbered_box_that_counts_the_face_below_is_not_given_dice_from_0(tmp_path):
    template = """
        cup = [1] * 5
        def button{number}(): d = cup; return {points}
    """
    points = [*YAHTZEE[:4], "5 * d.count(4)", *YAHTZEE[5:]]
    assert verdict(tmp_path, program(template, points=points)) == {"fives"}


def test_yatzys_points_on_yahtzees_card_are_not_blamed_without_asking(tmp_path):
    kinds = [f"max({n} * face * (d.count(face) >= {n}) for face in d)" for n in (3, 4)]
    points = [*YAHTZEE[:6], *kinds, f"sum(d) * bool({YAHTZEE[8]})", *YAHTZEE[9:]]
    points[9:11] = ["15 * (len(set(d)) >= 4)", "20 * (len(set(d)) == 5)"]
    path = written(tmp_path, program(SCORER, points=points), "yahtzee.py")
    with pytest.raises(InputError, match="--rules yatzy"), bind(path):
        pass


@pytest.mark.slow
def test_a_list_that_is_made_from_a_set_has_one_order_in_the_search_and_the_check(
    tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    listing = f"def scores(d): return [[n, score(d, n), 0] for n in set({NAMES})]"
    with bind(written(tmp_path, program(SCORER) + listing)) as binding:
        assert binding.calls["chance"].startswith("game.scores(dice)[")
        monkeypatch.setenv("PYTHONHASHSEED", "0")
        assert wrong_boxes(binding) == set()


def test_classes_that_are_all_named_after_the_game_are_no_boxes(tmp_path):
    parts = "".join(f"class Yahtzee{part}: pass\n" for part in ("Gui", "Die", "Menu", "Help"))
    decoy = "class YahtzeeSound:\n    def volume(self, d): return 50 * (len(set(d)) <= 2)\n"
    scorer = program(SCORER, names=NAMES[:11], points=YAHTZEE[:11])
    with bind(written(tmp_path, parts + decoy + scorer)) as binding:
        assert wrong_boxes(binding) == set()


def test_a_text_does_not_stand_in_for_a_broken_member_of_an_enum(tmp_path):
    members = """
        import enum
        class Row(enum.Enum):
            {identifier} = {name!r}  # {points}
        def score(d, category):
            if category == Row.{identifier}: return {points}
    """
    text = program(members).replace("== Row.chance", "!= Row.chance") + "    return 0\n"
    assert verdict(tmp_path, text) == {"chance"}


def test_a_box_that_never_pays_is_called_as_the_lower_boxes_are(tmp_path):
    rules = """
        class Hand:
            def __init__(self, dice): self.faces = dice
        def {identifier}(hand): d = hand.faces if {index} > 5 else hand; return {points}
    """
    assert verdict(tmp_path, program(rules, "yahtzee")) == {"yahtzee"}


SHARED = """
    import random
    def throw():
        global current
        current = [random.randint(1, 6) for _ in range(5)]
        input()
    def full_house(): return 25 * (sorted(map(current.count, set(current))) == [2, 3])
    def count_dice(number): return number * current.count(number)
    def of_a_kind(size):
        return sum(face for face in current if current.count(face) == size)
    def check_straight(is_large):
        runs = [set(range(low, low + 4 + is_large)) for low in (1, 2, 3)]
        return (30 + 10 * is_large) * any(run <= set(current) for run in runs)
    def show():
        print(of_a_kind(3), of_a_kind(4), check_straight(0), check_straight(1), full_house())
        print([count_dice(face) for face in range(1, 7)])
    while True:
        throw()
        show()
"""


def test_functions_for_two_boxes_each_are_bound_on_dice_that_are_first_made_in_play(tmp_path):
    with bind(written(tmp_path, program(SHARED))) as binding:
        assert set(binding.unbound_boxes) == {"yahtzee", "chance"}
        assert wrong_boxes(binding) == {"three_of_a_kind", "four_of_a_kind"}
