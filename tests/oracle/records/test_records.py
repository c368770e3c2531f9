import json
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.oracle.records.reading import all_turns, read_from, turns
from tests.running import shipped
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.records.reader import RecordFile
from yahtzee_oracle.records.spellings import listed
from yahtzee_oracle.replay.columns import settle
from yahtzee_oracle.replay.stated import as_stated
from yahtzee_oracle.replay.witnesses import WitnessSearch
from yahtzee_ref import BOXES

UPPER = ("ones", *BOXES[1:6])
YATZY = (*UPPER, "one_pair", "two_pairs", *BOXES[6:12], "yatzy")
YACHT = (
    *UPPER,
    "full_house",
    "four_of_a_kind",
    "little_straight",
    "big_straight",
    "choice",
    "yacht",
)
TURNS = [
    ("12334", "small_straight", 30),
    ("66666", "yahtzee", 80),
    ("33312", "three_of_a_kind", 92),
]
SHEET = "1 2 3 3 4   small straight   30\n66666  Yahtzee  80\n3 3 3 1 2 3 of a Kind 92\n"
ENTER = {"op": "enter", "dice": [6] * 5, "box": "yahtzee"}


@pytest.fixture
def read(tmp_path):
    return partial(read_from, tmp_path)


def laid_out(pattern, header=""):
    rows = [
        pattern.format(*dice, dice=dice, box=box.replace("_", " ").title(), total=total, n=n)
        for n, (dice, box, total) in enumerate(TURNS, 1)
    ]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    ("pattern", "header"),
    [
        ("{dice} {box} {total}", ""),
        ("{dice} {box} {total}", "# dice box total"),
        ("{0}-{1}-{2}-{3}-{4} - {box} - {total}", ""),
        ("{0},{1},{2},{3},{4},{box},{total},,,", ""),
        ("{0},{1},{2},{3},{4},{box},{total}", "dice,box,total"),
        ("{0},{1},{2},{3},{4},{box},{total}", "Dice,,,,,Box,Total"),
        ("{0};{1};{2};{3};{4};{box};{total},00", "sep=;\nDie 1;Die 2;Die 3;Die 4;Die 5;Box;Total"),
        ('"{0},{1},{2},{3},{4}","{box}","{total}"', '"Roll","Category","Score"'),
        ("{0}.0\t{1}.0\t{2}.0\t{3}.0\t{4}.0\t{box}\t{total}.0", ""),
        ('"{0}{1},{2}{3}{4}",{box},{total}', ""),
        ("[{0}, {1}, {2}, {3}, {4}] > {box} = {total}  # well played", ""),
        ("| {n} | {dice} | {box} | {total} |", "| # | Dice | Box | Total |\n|---|---|---|---|"),
        ("{n} {0} {1} {2} {3} {4} {box} {total}", ""),
        ("{n},{box},{0},{1},{2},{3},{4},{total}", ""),
        ("{n}. {dice} {box} ({total})", ""),
        ("Turn #{n} {dice} {box} {total} // not 12345 chance", "  # 12345 chance"),
        ("game #7,{box},{dice},{total}", "Notes,Box,Dice,Total"),
        ("#{n} {dice} {box} {total}", ""),
        ("Turn {n}: {dice}, {box}, {total}", ""),
        ("{box}: {0}  {1} {2} {3} {4} {total}", ""),
        ("{total},{box},{dice}", ""),
        ("{total},2 of us,{box},{n},{dice}", "Running total,Notes,Box,Round,Dice"),
        ("{dice}\u00a0{box}\u200b\u00a0{total}", ""),
    ],
)
def test_layouts(read, pattern, header):
    assert turns(read(laid_out(pattern, header))) == TURNS


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
)
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, newline):
    record = read(f"Zoë\u2019s game\n\n{SHEET}".replace("\n", newline).encode(encoding))
    assert turns(record) == TURNS
    assert [step.line for step in all_turns(record)] == [3, 4, 5]


@pytest.mark.parametrize(
    "title",
    [
        "Yahtzee",
        "Yahtzee,,",
        "My Yahtzee score sheet, game 2",
        "Yahtzee #3",
        "Two players, game three",
        "Yahtzee 1995",
        "Yahtzee 2024-12-25 18:30",
        "Played on 25/12/2024, page 1 of 1",
    ],
)
def test_a_title_is_passed_over_and_reported(read, title):
    record = read(f"{title}\n{SHEET}")
    assert (turns(record), record.unread_lines) == (TURNS, [(1, title, "")])


def test_asides_and_the_final_total(read):
    record = read(
        f"{SHEET}Yahtzee bonus 100\n11123 aces\n,,\nGrand Total:\t1,095 points\nSigned, Ann"
    )
    assert turns(record) == [*TURNS, ("11123", "aces", None)]
    final = record.games[0].sums[-1]
    assert (final.kind, *final.numbers.values(), final.line) == ("total", 1095, 7)
    assert [aside.line for aside in (*record.sum_lines, *record.unread_lines)] == [4, 8]


@pytest.mark.parametrize(
    ("sheet", "stated"),
    [
        ("dice,box,points\n12345,ls,40\n12345,ss,30", [(40, None), (30, None)]),
        ("dice  box  score  total\n12345 ls 40 40\n12345 ss 30 70", [(40, 40), (30, 70)]),
        (
            "dice,box,score\n12345,ls,40\n12345,ss,30\n12345,1s,1",
            [(40, None), (30, None), (1, None)],
        ),
        ("dice,box,points,total\n12345,ls,,40\n12345,ss,30", [(None, 40), (30, None)]),
        ("aces 1 1 1 2 3 3\ntwos 2 2 1 3 4 7", [(None, 3), (None, 7)]),
        ("1 2 3 3 4 ss\n2 2 2 3 3 fh\n3 3 3 3 3 3s", [(None, None)] * 3),
        ("1s 11123\n2s 22234\n3s 33345", [(None, None)] * 3),
        ("1 66666 sixes", [(None, None)]),
    ],
)
def test_which_number_is_which(read, sheet, stated):
    [game], readings = settle(WitnessSearch(shipped("handheld")), read(sheet))
    found = [
        (*(t.points or [None]), *(t.totals or [None])) for t in as_stated(game, readings).turns
    ]
    assert found == stated


@pytest.mark.parametrize(
    ("written", "boxes", "box"),
    [
        ("Ones", BOXES, "aces"),
        ("Aces", YATZY, "ones"),
        ("6's", BOXES, "sixes"),
        ("Sm. Straight", BOXES, "small_straight"),
        ("Sm. Straight", YACHT, "little_straight"),
        ("LG STR", YACHT, "big_straight"),
        ("4-of-a-kind", BOXES, "four_of_a_kind"),
        ("ThreeOfAKind", BOXES, "three_of_a_kind"),
        ("YAHTZEE!", YATZY, "yatzy"),
        ("Chance", YACHT, "choice"),
        ("pair", YATZY, "one_pair"),
        ("2 pair", YATZY, "two_pairs"),
        ("Sum 15", ("sum_15", "chance"), "sum_15"),
        ("ones", ("ones", "aces"), "ones"),
        ("big straight", ("big_straight", "large_straight"), "big_straight"),
    ],
)
def test_spellings(read, written, boxes, box):
    assert turns(read(f"1 1 2 2 2 {written} 9", boxes)) == [("11222", box, 9)]


@pytest.mark.parametrize("boxes", [BOXES, YATZY, YACHT])
def test_every_listed_spelling_means_its_box_and_no_other(read, boxes):
    groups = [[name, *others] for name, others in listed("boxes").items()]
    pairs = [(box, box) for box in boxes]
    pairs += [(name, box) for box in boxes for group in groups if box in group for name in group]
    record = read("\n".join(f"1 1 2 2 2 {name}" for name, _ in pairs), boxes)
    assert turns(record) == [("11222", box, None) for _, box in pairs]
    record = read("\n".join(["Box,Points", *(f"{name},0" for name, _ in pairs)]), boxes)
    assert turns(record) == [("", box, 0) for _, box in pairs]


MISTYPED = [
    ("1 2 3 3 small straight 30", "4 dice"),
    ("6666 Yahtzee 50", "4 dice"),
    ("666 yahtzee", "3 dice"),
    ("1 2 3 3 4 5 chance", "6 dice"),
    ("12337 chance", "`7`"),
    ("1 2 3 3 0 chance", "`0`"),
    ("1 2 3 3 -4 chance", "negative"),
    ("l2334 small straight", "five digits"),
    ("chance,1,2,3,3,,5", "empty cell"),
    ("#REF!,chance,13", "five digits"),
    ("####,chance,13", "`13`"),
    ("small straight", "dice are missing"),
    ("Yahtzee 50", "`50`"),
    ("12334", "box is missing"),
    ("12334,,30", "box is missing"),
    ("12334 smal straigt 30", "Did you mean `small_straight`?"),
    ("xx chanse", "not a box"),
    ("12334 straight", "not a box"),
    ("11234 one pair", "not a box of this rule set"),
    ("12334 chance 13 66666 yahtzee 63", "each turn a line"),
    ("12334 12335 chance", "more than one set"),
    ("12334 chance 13 13", "13 and 13"),
    ("12334 chance 13.5", "unclear"),
    ("66666 total 30", "not a box"),
]


@pytest.mark.parametrize(("mistyped", "words"), MISTYPED)
@pytest.mark.parametrize("place", [0, 1, 3])
def test_a_mistyped_turn_is_never_a_title_or_a_footer(read, mistyped, words, place):
    lines = SHEET.splitlines()
    lines.insert(place, mistyped)
    with pytest.raises(InputError, match=f"line {place + 1}: ") as raised:
        read("\n".join(lines))
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("12334 chance\noops\n66666 yahtzee", "line 2: .*start it with #"),
        ("1 12334 chance\n2 66666 yahtzee\n4 11123 aces", "line 3: .*numbered 4, where 3"),
        ("1 2 3 3 4 5 chance", "line 1: .*6 dice"),
        ("dice,box,total\n12334,,13", "line 2: The box is missing"),
        ("dice,box,total\n,yahtzee,", "holds no turn"),
        ("dice,box,total\n12334,chance,#REF!", "line 2: The total is"),
        ("turn,dice,box\n#DIV/0!,12334,chance", "line 2: The turn is `#div/0!`"),
        ("dice,box,total,sum\n12334,chance,13,14", "line 2: Two columns"),
        ('dice,box,notes\n12334,chance,"oh\n1234,aces,', "line 3"),
        pytest.param("1 " * 5000, "line 1: .*too long", id="long"),
        ("", "no turn"),
        ("Yahtzee\ndice,box\n# 12334 chance", "no turn"),
        (b"PK\x03\x04 a workbook", "export it as CSV"),
        (bytes(range(256)), "not plain text"),
        ('{"op":"new"}', "no turn"),
        ("[]", "no turn"),
        ('{"op":"new"}\n{"op":"tick"\n{"op":"tick"}', "line 2: This is not JSON"),
        ('{"op":"new"}\n12334 chance', "line 2: A request is a JSON object"),
        ('{"op":"new"}\n\n{"op":"choose","box":""}', 'line 3: `box` cannot be ""'),
        ('[\n{"op":"new"},\n{"op":"roll"}\n]', "line 3: `hold` is missing"),
        ('{"op":"new","op":"tick"}', "line 1: A key appears twice"),
        ('{"findings":[{"steps":[]}]}', "whole report"),
        pytest.param('{"a":' * 9999, "too deep", id="deep"),
    ],
)
def test_bad_records(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_a_spelling_of_two_boxes_is_ambiguous(read):
    with pytest.raises(InputError, match="could be yacht or yatzy"):
        read("66666 five of a kind", ("yacht", "yatzy"))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        RecordFile(tmp_path / "nothing")


def test_saved_steps(read, tmp_path):
    press = {"op": "press", "button": "on", "note": "}{"}
    saved = [{"op": "hello", "rules": "official"}, {"op": "new"}, press, ENTER]
    record = read("# a comment\n" + "\n\n".join(map(json.dumps, saved)))
    assert [[(turn.line, turn.step.as_json()) for turn in game.turns] for game in record.games] == [
        [(6, {"op": "press", "button": "on"})],
        [(8, ENTER)],
    ]
    assert RecordFile(tmp_path / "game.txt").rules() == ("official", None)


@pytest.mark.parametrize(
    ("document", "lines"),
    [([ENTER] * 2, [2, 13]), ({"expected": {}, "steps": [ENTER] * 2}, [4, 15])],
)
def test_steps_in_a_json_document(read, document, lines):
    record = read(json.dumps(document, indent=2))
    assert [(t.line, t.step.as_json()) for t in all_turns(record)] == [(n, ENTER) for n in lines]


SAMPLES = [
    SHEET,
    laid_out("{n},{dice},{box},{total}", "turn,dice,box,total"),
    json.dumps({"steps": [ENTER] * 3}, indent=1),
]
EDITS = st.tuples(
    st.integers(0, 200), st.integers(0, 3), st.text('0126 ,;"-.\n{}[]xé²٣\t', max_size=3)
)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=400,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(SAMPLES), st.lists(EDITS, min_size=1, max_size=2))
def test_a_mangled_record_keeps_every_turn_or_is_an_input_error(read, text, edits):
    for place, length, new in edits:
        place %= len(text)
        text = text[:place] + new + text[place + length :]
    try:
        record = read(text)
    except InputError:
        return
    assert len(all_turns(record)) == 3
