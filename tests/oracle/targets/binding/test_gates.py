"""Scorers that pay for any dice, as the game has tested the dice before it calls them."""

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
from yahtzee_oracle.targets.binding import bind

PAYS = """
        PAID = [n * d.count(n) for n in range(1, 7)] + [sum(d), sum(d), 25, 30, 40, 50, sum(d)]
"""
GATED = {
    "a status in which 0 means yes": f"""
    def refusal(d, category):
        if category == {{name!r}}: return 0 if ({{points}}) else 1
        return -1
    def score(d, category):{PAYS}
        return PAID[{{names!r}}.index(category)]
    """,
    "a status of 0 or -1": f"""
    def status(d, category):
        if category == {{name!r}}: return 0 if ({{points}}) else -1
    def score(d, category):{PAYS}
        return PAID[{{names!r}}.index(category)]
    """,
    "a list of tests, and a card in two sections": f"""
    def qualifies(d):
        found = []
        found.append(bool({{points}}))
        return found
    class Card:
      def __init__(self): self.upper, self.lower = [0] * 6, [0] * 7
      def write_score(self, row, d):{PAYS}
        if row < 6: self.upper[row] = PAID[row]
        else: self.lower[row - 6] = PAID[row]
    """,
    "a test beside each scorer of a table": f"""
    def amount(d, row):{PAYS}
        return PAID[row]
    def sheet():
      return [
        dict(id={{name!r}}, fits=lambda d: bool({{points}}), pays=lambda d: amount(d, {{index}})),
      ]
    def turn(d, row):
        return sheet()[row]["fits"](d) and input()
    """,
}


@pytest.mark.parametrize("shape", GATED)
def test_a_fault_in_the_test_is_found(shape, tmp_path):
    faults = {"full_house", "small_straight"}
    assert verdict(tmp_path, program(GATED[shape], *faults)) == faults


@pytest.mark.parametrize(
    ("use", "unbound"),
    [("refusal(d, box) == 0", 0), ("status == 0", 0), ("refusal(d, box)", 7), ("status", 7)],
)
def test_0_means_yes_only_if_the_game_reads_it_so(use, unbound, tmp_path):
    turn = f"""
def turn(d, box):
    status = refusal(d, box)
    if {use}: print(score(d, box))
while True: turn([1, 2, 3, 4, 5], input())
"""
    with bind(written(tmp_path, program(GATED["a status in which 0 means yes"]) + turn)) as binding:
        assert (len(binding.unbound_boxes), wrong_boxes(binding)) == (unbound, set())


def test_a_test_that_some_boxes_need_is_made_for_the_others_too(tmp_path):
    text = program(GATED["a status in which 0 means yes"])
    careless = text.replace("25, 30, 40", "25 * (len(set(d)) <= 3), 30, 40")
    assert careless != text
    assert verdict(tmp_path, careless) == set()


def test_a_right_scorer_is_not_passed_behind_a_wrong_test(tmp_path):
    turn = """
def is_full_house(d): return d.count(max(d)) == 3 and len(set(d)) == 2 and sum(d) > 22
def turn(d):
    if is_full_house(d): print(full_house(d))
    print(ones, twos, threes, fours, fives, sixes, three_of_a_kind, four_of_a_kind)
    print(small_straight, large_straight, yahtzee, chance)
turn([1, 2, 3, 4, 5])
"""
    text = program("def {identifier}(d): return {points}") + turn
    with bind(written(tmp_path, text)) as binding:
        assert binding.unbound_boxes == ("full_house",)


def test_a_loose_scorer_is_not_blamed_for_dice_that_the_game_refuses_elsewhere(tmp_path):
    test = """
        def is_valid(d, category):
            if category == {name!r}: return bool({points})
        def ask(d):
            while not is_valid(d, category := input()): pass
            return category
        while True: print(score([1, 2, 3, 4, 5], ask([1, 2, 3, 4, 5])))
    """
    with bind(written(tmp_path, program(SCORER, "full_house") + program(test))) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == (("full_house",), set())


def test_a_test_that_the_scorer_forgets_to_call_is_not_made_for_it(tmp_path):
    test = "def is_large_straight(d): return max(d) - min(d) == 4 == len(set(d)) - 1\n"
    points = [*YAHTZEE[:10], "40 if is_large_straight else 0", *YAHTZEE[11:]]
    text = test + program(SCORER, points=points) + "print(score([1] * 5, input()))"
    assert verdict(tmp_path, text) == {"large_straight"}


def test_a_test_may_give_its_verdicts_in_a_list_of_flags(tmp_path):
    template = """
        def offer(flags, d):
            flags[{index}] = {index} < 6 or bool({points})
        def pay(d, at):
            upper = [n * d.count(n) for n in range(1, 7)]
            return [*upper, sum(d), sum(d), 25, 30, 40, 50, sum(d)][at]
        def press(at, d):
            flags = [False] * 13
            offer(flags, d)
            if flags[at]: print(pay(d, at))
        button = Button(command=press)
    """
    assert verdict(tmp_path, program(template, "full_house")) == {"full_house"}


def test_a_scorer_may_give_its_test_beside_the_points(tmp_path):
    template = """
        def score(d, category):
            fixed = {{"Full House": 25, "Small Straight": 30, "Large Straight": 40, "Yahtzee": 50}}
            if category == {name!r}: p = {points}
            return p > 0, fixed.get(category, p)
    """
    with bind(written(tmp_path, program(template, "full_house"))) as binding:
        assert (binding.unbound_boxes, wrong_boxes(binding)) == ((), {"full_house"})
        assert "program.lines" not in binding.calls["full_house"]


@pytest.mark.parametrize(("owner", "unbound"), [("ComputerPlayer", 7), ("GameVsComputer", 0)])
def test_what_a_computer_player_thinks_worth_taking_is_no_test(owner, unbound, tmp_path):
    template = f"""
    def score(d, category):{PAYS}
        return PAID[{{names!r}}.index(category)]
    class {owner}:
      def is_worth_taking(self, d, category):
        if category == {{name!r}}: return ({{points}}) > 0
    def turn(window, d):
        if window.is_human or {owner}().is_worth_taking(d, window.box):
            window.show(score(d, window.box))
    turn(Tk(), [1, 2, 3, 4, 5])
    """
    with bind(written(tmp_path, program(template))) as binding:
        assert (len(binding.unbound_boxes), wrong_boxes(binding)) == (unbound, set())


def test_a_strategys_choice_is_no_test(tmp_path):
    strategy = """
        class Game:
            def __init__(self): self.dice, self.card = [1] * 5, dict.fromkeys({names!r})
            def mark(self, name): self.card[name] = score(self.dice, name) or 0
        def choose(game):
            offers = {{name: score(game.dice, name) or 0 for name in game.card}}
            return list(offers.values())[:2], max(offers, key=offers.get)
        def turn(game): game.mark(choose(game)[1]); input()
        turn(Game())
    """
    assert verdict(tmp_path, program(SCORER, "fours") + program(strategy)) == {"fours"}


def test_a_test_that_guards_another_files_code_is_not_put_before_the_scorer(tmp_path):
    planner = """
        def is_worth_it(d, category):
            if category == "Three of a Kind": return max(map(d.count, d)) >= 3
            if category == "Chance": return sum(d) > 20
            return False
        def three_of_a_kind(d): return sum(d)
    """
    written(tmp_path, program(planner), "planner.py")
    others = [at for at, name in enumerate(NAMES) if name != "Three of a Kind"]
    names, points = [NAMES[at] for at in others], [YAHTZEE[at] for at in others]
    written(tmp_path, program(SCORER, names=names, points=points))
    with bind(tmp_path) as binding:
        assert wrong_boxes(binding) == set()
