"""The search finds the code that the game uses, and calls it as the game does."""

import pytest

from tests.oracle.targets.binding.shapes import (
    NAMES,
    SCORER,
    SHAPES,
    YAHTZEE,
    program,
    verdict,
    written,
    wrong_boxes,
)
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.targets.binding import bind


@pytest.mark.parametrize("shape", SHAPES)
def test_seeded_faults_are_found_in_each_shape(shape, tmp_path):
    faults = {"three_of_a_kind", "full_house", "small_straight"}
    assert verdict(tmp_path, program(SHAPES[shape], *faults)) == faults


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("faults", [(), ("fours", "four_of_a_kind")])
def test_faults_that_look_like_other_code_are_found(shape, faults, tmp_path):
    assert verdict(tmp_path, program(SHAPES[shape], *faults)) == set(faults)


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["names", "functions of five dice", "a card that is written"])
def test_a_box_that_never_pays_is_a_fault(shape, tmp_path):
    assert verdict(tmp_path, program(SHAPES[shape], "yahtzee")) == {"yahtzee"}


@pytest.mark.parametrize(("used", "unused"), [(["full_house"], []), ([], ["full_house"])])
def test_a_scorer_that_the_game_never_calls_is_a_decoy(used, unused, tmp_path):
    decoy = program(SCORER, *unused).replace("def score", "def calculate")
    assert verdict(tmp_path, decoy + program(SHAPES["names"], *used)) == set(used)


def test_the_outermost_scorer_is_checked_though_its_helper_is_right(tmp_path):
    outer = "def pay(d, category):\n    return min(score(d, category), 40)\n"
    assert verdict(tmp_path, program(SCORER) + outer) == {"yahtzee"}


def test_a_box_that_two_scorers_disagree_on_is_not_checked(tmp_path):
    other = program(SCORER, "full_house").replace("def score", "def calculate")
    with bind(written(tmp_path, program(SCORER) + other)) as binding:
        assert binding.unbound_boxes == ("full_house",)
        assert "either may be the game's" in " ".join(binding.not_checked)


@pytest.mark.parametrize(("kept", "wrong"), [("sorted", set()), ("list", {"large_straight"})])
def test_dice_are_sorted_only_if_the_game_sorts_them(kept, wrong, tmp_path):
    roller = f"import random\ndef roll(): return {kept}(random.randint(1, 6) for _ in range(5))\n"
    game = "print(score(roll(), input()))\n"
    assert verdict(tmp_path, program(SCORER, "large_straight") + roller + game) == wrong


def test_code_that_compares_with_tuples_is_given_a_tuple(tmp_path):
    points = [
        *YAHTZEE[:10],
        "40 * (counts in ((0, 1, 1, 1, 1, 1), (1, 1, 1, 1, 1, 0)))",
        *YAHTZEE[11:],
    ]
    template = """
        def score(counts, index):
            d = [n + 1 for n in range(6) for _ in range(counts[n])]
            if index == {index}: return {points}
    """
    assert verdict(tmp_path, program(template, points=points)) == set()


@pytest.mark.slow
def test_an_unfinished_game_is_told_by_its_name(tmp_path):
    three = "max([3 * n for n in d if d.count(n) >= 3], default=0)"
    text = program(SCORER, names=NAMES[:7], points=[*YAHTZEE[:6], three])
    with bind(written(tmp_path, text, "yatzy.py")) as binding:
        assert (binding.rules.name, wrong_boxes(binding)) == ("yatzy", set())


UNTESTED = [*YAHTZEE[:6], "sum(d)", "sum(d)", "25", "30", "40", "50", "sum(d)"]


def test_a_test_that_the_game_makes_first_is_made_too(tmp_path):
    test = "def is_allowed(d, category):\n    if category == {name!r}: return bool({points})"
    text = program(SCORER, points=UNTESTED) + program(test, "full_house")
    assert verdict(tmp_path, text) == {"full_house"}


def test_boxes_that_may_be_tested_elsewhere_are_not_blamed(tmp_path):
    with bind(written(tmp_path, program(SCORER, points=UNTESTED))) as binding:
        assert "full_house" in binding.unbound_boxes
        assert wrong_boxes(binding) == set()


def test_a_raise_is_a_refusal_and_a_slip_is_a_crash(tmp_path):
    points = [*YAHTZEE[:8], f"({YAHTZEE[8]}) or refuse()", *YAHTZEE[9:]]
    points[5] = "6 * d[d.index(6):].count(6)"
    text = program(SCORER, points=points) + "def refuse(): raise ValueError('no')\n"
    assert verdict(tmp_path, text) == {"sixes"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        "Einser,Zweier,Dreier,Vierer,Fünfer,Sechser,Dreierpasch,Viererpasch,Full House,"
        "Kleine Straße,Große Straße,Kniffel,Chance",
        "q,w,e,r,t,z,u,i,o,p,a,s,j",
    ],
)
def test_names_in_any_language_are_matched(names, tmp_path):
    text = program(SCORER, "full_house", names=names.split(","))
    assert verdict(tmp_path, text) == {"full_house"}


def test_yatzy_is_told_from_yahtzee(tmp_path):
    alike = "max([{0} * n for n in d if d.count(n) >= {0}], default=0)".format
    points = [*YAHTZEE[:6], alike(3), alike(4), YAHTZEE[8].replace("25", "sum(d)")]
    points += ["15 * (sorted(d) == [1, 2, 3, 4, 5])", "20 * (sorted(d) == [2, 3, 4, 5, 6])"]
    text = program(SCORER, names=[*NAMES, "Pair"], points=[*points, *YAHTZEE[11:], alike(2)])
    with bind(written(tmp_path, text)) as binding:
        assert (binding.rules.name, binding.unbound_boxes) == ("yatzy", ("two_pairs",))
        assert "Yatzy" in binding.why
        assert wrong_boxes(binding) == set()


@pytest.mark.slow
def test_a_rule_set_with_other_dice_can_be_named(tmp_path):
    roller = "import random\ndef roll(): return [random.randint(1, 6) for _ in range(3)]\n"
    names, points = [*NAMES[:6], "Thirteen"], [*YAHTZEE[:6], "26 if sum(d) >= 13 else 0"]
    path = written(tmp_path, roller + program(SCORER, names=names, points=points))
    with pytest.raises(InputError, match=r"3 dice(.|\n)*--rules crag"), bind(path):
        pass
    with bind(path, load_spec("crag")) as binding:
        assert wrong_boxes(binding) == {"thirteen"}


@pytest.mark.slow
def test_a_package_in_a_folder_is_bound(tmp_path):
    written(tmp_path, "", "game/__init__.py")
    written(tmp_path, program(SCORER, "full_house"), "game/rules.py")
    written(tmp_path, "from .rules import score\nscore([], input())\n", "game/__main__.py")
    written(tmp_path, program(SCORER), "tests/test_rules.py")
    with bind(tmp_path) as binding:
        assert binding.calls["aces"] == "rules.score(dice, 'Ones')"
        assert wrong_boxes(binding) == {"full_house"}


LOCKED = """
    def score(d, category, key):
        assert key == 7 * 191
        if category == {name!r}: return {points}
"""


def test_when_unsure_it_gives_the_next_step_and_that_step_works(tmp_path):
    text = program(LOCKED, "full_house")
    with pytest.raises(InputError) as caught, bind(written(tmp_path, text)):
        pass
    assert "`score(d, category, key)` at game.py:2" in str(caught.value)
    assert '--call "game.score(dice, box, ' in str(caught.value)
    assert "yahtzee-spec adapt" in str(caught.value)
    assert verdict(tmp_path, text, call="score(dice, box, 1337)") == {"full_house"}


@pytest.mark.parametrize(
    ("name", "text", "call", "said"),
    [
        ("game.py", "print 'hello'", None, r"Python 3\.\d+ cannot read game.py:1(.|\n)*--python"),
        ("game.py", "", "score(dice, box)", "has no `score`"),
        ("game.py", program(SCORER), "score(box, dice)", r"right order.*\n.* check \S+$"),
        ("game.py", "", "score(dice,", "one Python expression"),
        ("game.py", "", "score(box)", "must use `dice`"),
        ("game.js", "", None, "not a Python file"),
    ],
)
def test_bad_input_is_explained(name, text, call, said, tmp_path):
    with pytest.raises(InputError, match=said), bind(written(tmp_path, text, name), call=call):
        pass


def test_a_call_that_scores_every_box_is_made_once_for_a_roll(tmp_path):
    counting = "found = {{}}; open('calls', 'a').write('.')"
    text = program(SHAPES["every box at once"].replace("found = {{}}", counting), "full_house")
    with bind(written(tmp_path, text)) as binding:
        assert wrong_boxes(binding) == {"full_house"}
        assert len((binding.copy / "calls").read_text()) == len(binding.rules.dice.rolls)


@pytest.mark.slow
def test_a_box_is_read_from_its_own_place_though_a_call_writes_in_another(tmp_path):
    template = """
        sheet = dict.fromkeys(reversed({names!r}))
        def mark(d, row):
            if len(set(d)) == 1: sheet["Yahtzee"] = 50
            if row == {name!r}: sheet[row] = {points}
    """
    assert verdict(tmp_path, program(template, "full_house")) == {"full_house"}


@pytest.mark.slow
def test_a_list_of_dice_is_known_by_what_is_put_in_it(tmp_path):
    template = """
        import random
        xs = []
        def go(a, b):
            x = random.randint(1, 6)
            xs.append(x)
        def on_{identifier}(): d = xs; return {points}
    """
    assert verdict(tmp_path, program(template, "full_house")) == {"full_house"}


@pytest.mark.slow
def test_a_box_that_overlooks_five_alike_is_found_among_all_the_boxes(tmp_path):
    points = [*YAHTZEE[:7], "sum(d) if 4 in map(d.count, d) else 0", *YAHTZEE[8:]]
    text = program(SHAPES["every box at once"], points=points)
    assert verdict(tmp_path, text) == {"four_of_a_kind"}


@pytest.mark.slow
def test_code_that_picks_the_box_itself_is_not_blamed_for_the_others(tmp_path):
    template = """
        sheet = dict.fromkeys({names!r})
        def enter_best(d):
            if {points}: sheet[{name!r}] = {points}; return
    """
    rarest_first = [11, 10, 9, 8, 7, 6, 12]
    names, points = ([each[at] for at in rarest_first] for each in (NAMES, YAHTZEE))
    text = program(template, names=names, points=points)
    text += program(SCORER, names=NAMES[:6], points=YAHTZEE[:6])
    with bind(written(tmp_path, text)) as binding:
        assert (len(binding.calls), wrong_boxes(binding)) == (6, set())
        assert "picks the box itself" in " ".join(binding.not_checked)


@pytest.mark.slow
def test_an_argument_is_worked_out_from_the_dice_as_the_game_does(tmp_path):
    tests = """
        def qualifying(d):
            found = []
            found.append(bool({points}))
            return found
        def turn(player):
            player.ticks = qualifying(player.hand)
            return pay(int(input()), player.hand, player.ticks)
    """
    paying = """
        def pay(index, d, ticks):
            if index == {index} and ticks[index]: return {points}
    """
    text = program(tests, "full_house") + program(paying, points=UNTESTED)
    assert verdict(tmp_path, text) == {"full_house"}


@pytest.mark.slow
def test_a_solver_that_lists_sorted_rolls_is_given_sorted_dice(tmp_path):
    solver = """
from itertools import combinations_with_replacement
best = [score(list(roll), "Chance") for roll in combinations_with_replacement(range(1, 7), 5)]
"""
    assert verdict(tmp_path, program(SCORER, "large_straight", "fours") + solver) == {"fours"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reading", "upper"),
    [
        ("d = [dice[key] for key in dice]", "{0} * d.count({0})"),
        ("d = [int(face) for face in dice]", "{0} * np.count_nonzero(dice == {0})"),
    ],
)
def test_dice_come_in_the_form_that_the_code_uses(reading, upper, tmp_path):
    template = f"""
        import numpy as np
        def scores(dice):
            {reading}
            found = []
            found.append({{points}})
            return found
    """
    points = [*map(upper.format, range(1, 7)), *YAHTZEE[6:]]
    assert verdict(tmp_path, program(template, "full_house", points=points)) == {"full_house"}


@pytest.mark.slow
def test_a_row_for_the_bonus_is_not_taken_for_the_box_after_it(tmp_path):
    template = """
        def scores(d):
            found = []
            found.append({points})
            return found
    """
    points = [*YAHTZEE[:12], "100 * (len(set(d)) == 1)", YAHTZEE[12]]
    text = program(template, "full_house", names=[*NAMES, "Bonus"], points=points)
    assert verdict(tmp_path, text) == {"full_house"}


def test_an_order_is_not_blamed_if_the_program_makes_up_its_own_rolls(tmp_path):
    solver = """
def rolls(size, low):
    return [[n, *rest] for n in range(low, 7) for rest in rolls(size - 1, n)] if size else [[]]
best = max(score(roll, "Chance") for roll in rolls(5, 1))
"""
    scorer = program(SCORER, "large_straight", "fours")
    with bind(written(tmp_path, scorer + solver)) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("large_straight",), {"fours"})
        assert "right only for sorted dice" in " ".join(binding.not_checked)
    assert verdict(tmp_path, scorer) == {"large_straight", "fours"}


def test_no_box_is_blamed_if_most_have_two_scorers(tmp_path):
    points = [f"({each}) and 1 + ({each})" for each in YAHTZEE]
    other = program(SCORER, points=[*YAHTZEE[:4], *points[4:]], names=NAMES)
    first = program(SCORER, points=[points[0], *YAHTZEE[1:]])
    text = first + other.replace("def score", "def calculate").replace(YAHTZEE[0], points[0])
    with bind(written(tmp_path, text), load_spec("official")) as binding:
        assert (list(binding.calls), wrong_boxes(binding)) == (["twos", "threes", "fours"], set())
        assert "most boxes have two scorers" in " ".join(binding.not_checked)


def test_a_question_mark_may_name_a_box(tmp_path):
    text = program(SHAPES["a typed choice"], "full_house", names=[*NAMES[:12], "?"])
    assert verdict(tmp_path, text) == {"full_house"}


@pytest.mark.parametrize("stale", [0, 5])
def test_a_box_is_not_blamed_for_a_tally_that_another_call_updates(stale, tmp_path):
    template = f"""
        class Sheet:
            def __init__(self): self.most = {stale}
            def show(self, d): self.most = max(map(d.count, d))
            def score(self, d, category):
                if category == {{name!r}}: return {{points}}
        sheet, d = Sheet(), eval(input())
        sheet.show(d)
        print(sheet.score(d, input()))
    """
    points = [*YAHTZEE[:6], "sum(d) if self.most >= 3 else 0", *YAHTZEE[7:]]
    with bind(written(tmp_path, program(template, "full_house", points=points))) as binding:
        assert binding.unbound_boxes == ("three_of_a_kind",)
        assert wrong_boxes(binding) == {"full_house"}
        assert "tests `most`" in " ".join(binding.not_checked)


def test_hopeless_functions_leave_work_for_the_scorer(tmp_path):
    drawing = """
        def spin(*_):
            for _ in range(600): pass
        def draw_{identifier}(dice, x, y): spin(dice, x, y)  # {points}
        def paint_{identifier}(dice, x, y): spin(dice, x, y)  # {points}
    """
    scorer = "def worth(d, row):\n    if row == {index}: return {points}"
    with bind(written(tmp_path, program(drawing) + program(scorer))) as binding:
        assert binding.calls["chance"] == "game.worth(dice, 12)"
