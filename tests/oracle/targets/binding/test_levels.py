"""The card, and the adapter that `adapt` drafts."""

import pytest

from tests.oracle.targets.binding.shapes import SHAPES, program, replies, written
from tests.running import command
from yahtzee_oracle.cli.main import main
from yahtzee_oracle.targets.binding import bind

CARD = """
    class Card:
        def __init__(self):
            self.rows, self.extra = dict.fromkeys({names!r}), 0
        def fill(self, category, d):
            if self.rows[category] is not None: raise ValueError("taken")
            EXTRA
            if category == {name!r}: self.rows[category] = {points}
        def total(self):
            points = [each or 0 for each in self.rows.values()]
            return TOTAL + self.extra
"""
RIGHT = "sum(points) + (35 if sum(points[:6]) >= 63 else 0)"
BONUS = "self.extra += 100 * (self.rows['Yahtzee'] == 50 and len(set(d)) == 1)"


def card(total=RIGHT, extra="pass"):
    return program(CARD).replace("TOTAL", total).replace("EXTRA", extra)


def levels(binding):
    return replies(binding, [])[0]["levels"]


def checked(*arguments):
    run = command("check", *arguments, "--json")
    return run.status, run.json


@pytest.mark.parametrize(("extra", "rules"), [("pass", "plain"), (BONUS, "official")])
def test_a_card_is_checked_under_the_rules_whose_bonuses_it_pays(extra, rules, tmp_path):
    with bind(written(tmp_path, card(extra=extra))) as binding:
        entry = {"op": "enter", "dice": [2, 2, 3, 3, 3], "box": "full_house"}
        *_, first, second = replies(binding, [{"op": "new"}, entry, entry])
        assert (binding.rules.name, binding.legal_only) == (rules, False)
        assert (first, second["ok"]) == ({"ok": True, "total": 25}, False)


TABLE = """
    class Sheet:
        def __init__(self): self.rows = dict.fromkeys({names!r}, 0)
        def total(self): points = list(self.rows.values()); return TOTAL
    class Player:
        def __init__(self): self.sheet = Sheet()
    class Game:
        def __init__(self): self.players = [Player(), Player()]
        def fill(self, category, d):
            if category == {name!r}: self.players[0].sheet.rows[category] = {points}
"""
BY_SEAT = "    def total(self, player): points = list(self.players[player].sheet.rows.values()); "
CONSTANTS = "def {identifier}_score(): return 1  # {points}"


@pytest.mark.parametrize(
    ("text", "total"),
    [
        (program(TABLE), "game.players[0].sheet.total()"),
        (program(TABLE).replace("def total", "def show") + BY_SEAT + "return TOTAL", "total(0)"),
        (program(CONSTANTS) + program(CONSTANTS.replace("_score", "_sum")) + card(), ".total()"),
    ],
    ids=["deep in the game", "for a player's number", "after many other names like it"],
)
def test_the_total_is_found(text, total, tmp_path):
    with bind(written(tmp_path, text.replace("TOTAL", RIGHT))) as binding:
        assert "card" in levels(binding)
        assert binding.notes[0].endswith(f"{total}`.")


def test_a_card_whose_bonus_may_be_paid_elsewhere_is_not_blamed(tmp_path):
    end = "def finish(card):\n    input()\n    print(card.total() + 35)\n"
    with bind(written(tmp_path, card("sum(points)") + end)) as binding:
        assert levels(binding) == ["score"]
        assert "may pay a bonus" in " ".join(binding.not_checked)


@pytest.mark.parametrize(
    "claim",
    [
        "def claim_bonus(self): self.extra += 100",
        "def claim(self):\n        if self.rows['Yahtzee']: self.extra += 100",
        "def claim_bonus(self): self.earned.append(100)",
        "def show(self): print('and a bonus of', 100 * self.count)",
        "bonus = lambda count: max(0, 100 * count)",
        "PRICES = {'Yahtzee': 50, 'Bonus Yahtzee': 100}",
        "ROWS = [{'name': 'Bonus', 'points': 100}]",
    ],
)
def test_a_card_with_a_bonus_that_we_cannot_earn_is_not_said_to_have_none(claim, tmp_path):
    text = f"{card()}    {claim}\n"
    with bind(written(tmp_path, text)) as binding:
        assert (binding.rules.name, levels(binding)) == ("official", ["score"])
        place = f"game.py:{len(text.splitlines())} seems meant to pay a Yahtzee bonus"
        assert place in " ".join(binding.not_checked)


@pytest.mark.parametrize(
    "line",
    [
        "title = '-' * 100 + 'Yahtzee, with a bonus'",
        "window.label('Upper bonus').place(y=100)",
        "bonus_rate = hits / games * 100",
        "YAHTZEE_WIDTH = 100",
        "draw('Bonus', 100, 20); simulate_yahtzee(100)",
        "window = {'title': 'Yahtzee', 'width': 100}",
    ],
)
def test_another_100_is_not_taken_for_a_yahtzee_bonus(line, tmp_path):
    with bind(written(tmp_path, f"{card()}    def show(self): {line}\n")) as binding:
        assert (binding.rules.name, levels(binding)) == ("plain", ["score", "card"])


@pytest.mark.slow
def test_a_card_that_refuses_nothing_is_shown_only_legal_games(tmp_path):
    text = card(extra=BONUS).replace('raise ValueError("taken")', "pass")
    _, report = checked(written(tmp_path, text))
    assert report["findings"]
    assert all(each["expected"].get("ok", True) for each in report["findings"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("total", "rules"),
    [
        (RIGHT, []),
        (RIGHT.replace(">=", ">"), ["upper_bonus"]),
        (RIGHT + " + sum(points[:6])", ["total"]),
    ],
)
def test_faults_of_the_total_are_found(total, rules, tmp_path):
    status, report = checked(written(tmp_path, card(total)))
    assert "card" in report["levels"]
    assert (status, [each["rule"] for each in report["findings"]]) == (int(bool(rules)), rules)


@pytest.mark.slow
def test_a_drafted_adapter_runs_and_its_gap_can_be_filled(tmp_path, capsys):
    text = program(SHAPES["functions of five dice"], "full_house")
    path = written(tmp_path, text.replace("def score_chance", "# "), "src/game.py")
    adapter = tmp_path / "adapter.py"
    assert main(["adapt", str(path), "--output", str(adapter)]) == 0
    assert "fill in each TODO (chance)" in capsys.readouterr().out
    target = [f"{adapter}:target", "--rules", "official"]
    assert checked(*target)[1]["wrong_boxes"] == ["full_house", "chance"]
    assert main(["check", *target]) == 1
    shown = capsys.readouterr().out
    assert "fill in `score_chance` in the adapter.\n" in shown
    assert "Traceback" not in shown
    adapter.write_text(adapter.read_text().replace("raise NotImpl", "return sum(dice)  # "))
    assert checked(*target)[1]["wrong_boxes"] == ["full_house"]


def test_adapt_writes_over_nothing(tmp_path, capsys):
    path = written(tmp_path, "mine = 1\n")
    assert main(["adapt", str(path), "--output", str(path)]) == 2
    assert "exists" in capsys.readouterr().err
    assert path.read_text() == "mine = 1\n"


def test_adapt_needs_a_program_or_a_language(capsys):
    assert main(["adapt"]) == 2
    assert main(["adapt", "--language", "java"]) == 0
    assert "class Adapter" in capsys.readouterr().out
