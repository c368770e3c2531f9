import random
import re

import pytest

from tests.oracle.check.scorers import SHAPES, seeded_faults
from tests.running import shipped
from yahtzee_oracle.check.lines import with_lines
from yahtzee_oracle.game.oracle import points_of
from yahtzee_oracle.game.steps import Enter, Score
from yahtzee_oracle.reporting.finding import Citation, Finding
from yahtzee_oracle.targets import python_target


def failing_cases(source, box):
    machine, names = shipped("plain"), {}
    exec(source, names)
    for dice in machine.spec.dice.rolls:
        step = Score(dice, box)
        try:
            if names["score"](list(dice), box) != points_of(machine, machine.start, step):
                yield [step]
        except IndexError:
            yield [step]


def lines_of(folder, source, rule, failing, name="score", calls=None, also=()):
    (folder / "mine.py").write_text(source)
    finding = Finding(Citation(rule, "", ""), failing[0], {}, {}, also=also, failing=failing[1:])
    launch = python_target(f"{folder / 'mine.py'}:{name}")
    return with_lines([finding], launch, shipped("plain"), 30, calls)[0].lines


@pytest.mark.slow
def test_the_first_line_is_in_the_faulty_box_nine_times_in_ten(tmp_path):
    rng, hits = random.Random(0), []
    for shape, source in SHAPES.items():
        owners = [line.partition("  # ")[2] for line in source.splitlines()]
        for box, faulty in seeded_faults(source):
            if failing := list(failing_cases(faulty, box)):
                lines = lines_of(tmp_path, faulty, box, rng.sample(failing, min(5, len(failing))))
                hits.append(bool(lines) and owners[lines[0].line - 1] == box)
                if not hits[-1]:
                    print(shape, box, [line.text for line in lines])
    print(f"{sum(hits)} of {len(hits)}")
    assert sum(hits) >= 0.9 * len(hits) > 200


@pytest.mark.parametrize("shape", SHAPES)
def test_the_line_that_pays_too_much_comes_first(tmp_path, shape):
    source = re.sub("  # .*", "", SHAPES[shape]).replace("25", "26")
    lines = lines_of(tmp_path, source, "full_house", list(failing_cases(source, "full_house")))
    assert "26" in lines[0].text


def test_a_crash_leads_with_the_line_that_raised(tmp_path):
    source = SHAPES["methods"].replace("run + 1 if", "run + 1 // (face - 1) if")
    lines = lines_of(
        tmp_path, source, "large_straight", [[Score((1, 1, 1, 1, 1), "large_straight")]]
    )
    assert "1 // (face - 1)" in lines[0].text


def test_an_endless_loop_is_shown(tmp_path):
    source = "def score(dice, box):\n while box == 'chance':\n  dice.sort()\n return 0"
    lines = lines_of(tmp_path, source, "chance", [[Score((1, 1, 1, 1, 1), "chance")]])
    assert lines[0].line in (2, 3)


def test_a_bound_programs_own_word_for_the_box_is_a_clue(tmp_path):
    source = SHAPES["table"].replace('"chance": sum', '"Rest": max')
    source = source.replace("}[box]", "}[NAMES.get(box, box)]") + "NAMES = {'chance': 'Rest'}"
    calls = {"chance": "score(dice, 'Rest')", "aces": "score(dice, 'aces')"}
    lines = lines_of(tmp_path, source, "chance", [[Score((1, 1, 1, 1, 2), "chance")]], calls=calls)
    assert lines[0].text.startswith('"Rest"')


def test_a_fault_of_the_card_is_not_laid_on_the_box_that_shows_it(tmp_path):
    source = SHAPES["chain"] + (
        "class Card:\n"
        "    def __init__(self): self.filled = {}\n"
        "    def enter(self, dice, box): self.filled[box] = score(dice, box)\n"
        "    def total(self):\n"
        "        bonus = 35 * (sum(self.filled.values()) > 63)\n"
        "        return sum(self.filled.values()) + bonus\n"
    )
    game = [Enter((6, 6, 6, 6, 6), "sixes"), Enter((5, 5, 5, 5, 5), "fives")]
    game.append(Enter((4, 4, 1, 1, 1), "fours"))
    lines = lines_of(tmp_path, source, "upper_bonus", [game], name="Card")
    assert any("> 63" in line.text for line in lines)
    assert "bonus" in lines[0].text


def test_a_box_that_is_only_a_row_of_a_table(tmp_path):
    source = (
        "RUNS = {\n"
        "    'small_straight': (4, 30),\n"
        "    'large_straight': (5, 45),\n"
        "}\n"
        "def score(dice, box):\n"
        "    length, points = RUNS.get(box, (9, 0))\n"
        "    faces = ''.join('x' if face in dice else ' ' for face in range(1, 7))\n"
        "    return points * ('x' * length in faces)\n"
    )
    failing = list(failing_cases(source, "large_straight"))
    assert lines_of(tmp_path, source, "large_straight", failing)[0].line == 3


def test_a_slip_that_was_made_in_two_boxes_shows_both(tmp_path):
    source = re.sub(r"(>= \d:).*\n.*", r"\1\n            return 1", SHAPES["chain"])
    failing = [[Score((2, 2, 2, 2, 1), "three_of_a_kind")]]
    lines = lines_of(tmp_path, source, "three_of_a_kind", failing, also=("four_of_a_kind",))
    assert [line.text for line in lines[:2]] == ["return 1", "return 1"]
