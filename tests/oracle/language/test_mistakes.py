"""Each mistake stands beside its diagnostic. A `»` marks where that must point."""

import pytest

from tests.running import command, spec_of
from yahtzee_oracle.language import limits
from yahtzee_oracle.language.source import RuleError

ENTER = "extend action enter(dice: Dice, box: Box)\n"
POINTS = "override def points(dice: Dice, box: Box, "

MISTAKES = [
    # Syntax
    ("def a = 1 +»\ndef b = 2", "something is missing after `+`", "an expression"),
    ("def a = (1 + 2»", "something is missing after `2`", "`)`"),
    ("def a = 1\n»theorm t: true", "`theorm` is not a keyword", "`theorem`"),
    (ENTER + "  »requir g: true", "`requir` is not a keyword", "`require`"),
    ("theorem t: total »= 5", "`=` is not expected", "`==`"),
    (ENTER + "  bonuses »= 1", "`=` is not expected", "`:=`"),
    ("theorem t: over »&& over", "'&' has no meaning", "`and`"),
    ("theorem t: over »|| over", "`|` is not expected", "`or`"),
    ("theorem t »over", "`over` is not expected", "`:`"),
    ("def »end = 1", "`end` is not expected", "is a keyword"),
    ("def a = full »house", "`house` is not expected", "`full_house`"),
    ("def a = __import__(»'os')", "has no meaning", "no quotes"),
    ("def a = 1».5", "'.' has no meaning", "whole"),
    # Names
    ("def a = »totl", "`totl` is not known", "`total`"),
    ("def a = score[»full_hous]", "`full_hous` is not known", "`full_house`"),
    ("def a(d: »dice) = 1", "`dice` is the state", "`Dice`"),
    ("def a(n: »int) = n", "every number has a range", "`0..100`"),
    ("def a = »enter", "`enter` is the action", "`allowed enter(...)`"),
    ("def »total = 1", "already declared", "`override def total`"),
    ("override def »totl = 1", "no inherited `totl`", "`total`"),
    ("def a = 1\ndef »a = 2", "declared twice", "Rename"),
    ("def »sum = 1", "built in", "another name"),
    ("withdraw »jokr", "no `jokr` to withdraw", "`joker`"),
    ("withdraw »joker", "the rule at spec/handheld.rules", "that rule too"),
    ("extend action »entr(dice: Dice, box: Box)", "no action `entr`", "`enter`"),
    ("extend action »enter(box: Box)", "not the parameters", "enter(dice: Dice, box: Box)"),
    ("type T = red | »aces", "`aces` is taken", "another name"),
    ("def a(x: Die, »x: Die) = 1", "two parameters", "Rename"),
    ("level »turn", "no level `turn`", "card, game, device"),
    ("»action dance", "not a move", "`extend action`"),
    ("example 12345 in chance is refused by »box_opn", "not known", "`box_open`"),
    # Recursion
    ("def a = b\ndef b = »a", "a uses b uses a", "recursive"),
    ("override def upper_bonus = 1 + »upper_bonus", "depends on itself", "restate it whole"),
    ("type A = B\ntype B = »A", "A uses B uses A", "recursive"),
    # Types
    ("theorem t: »total", "is a number, but a condition", "`total > 0`"),
    ("def a = 1 + »over", "is a condition", "`(1 if over else 0)`"),
    ("def a = »score + 1", "is a map", "`score[...]`"),
    ("theorem t: yahtzee == »50", "is a number, but a Box", "`score[BOX]`"),
    ("def a = »aces + 1", "is a Box, but a number", "`score[aces]`"),
    ("def a(dice: Dice) = »sum(dice)", "runs through several", "for die in Die"),
    ("def a = score[»1]", "is a number, but a Box", "Put a Box"),
    ("def a = 1 if over else »aces", "is a Box, but a number", "Put a number"),
    ("def a = over »< over", "cannot put", "`==`"),
    ("def a(d: Dice) = d[»6]", "outside 1..5", "`min`"),
    ("def a = pips(»[1, 2, 3, 4, 7])", "outside 1..6", "range"),
    ("def a = pips(»[1, 2, 3])", "each of the 5 dice", "[1, 2, 3, 3, 4]"),
    ("def a = »pips", "takes 1", "`pips(dice)`"),
    ("def a = »score(aces)", "round brackets", "`score[...]`"),
    ("def a = »total[1]", "no entries", "square brackets"),
    ("def a = total / »bonuses", "positive number", "`/ 5`"),
    ("def a = total % »0", "positive number", "`% 5`"),
    ("def a = »max(f for f in Face if over)", "no value", "otherwise"),
    ("def a = sum(f for f in Face, otherwise »0)", "never be used", "Remove"),
    ("def a = »summ(f for f in Face)", "cannot be used with `for`", "`sum`"),
    ("def a = sum(1 for d in »Dice)", "cannot be run through", "`Roll`"),
    ("state s: »5..1 = 0", "empty", "`1..5`"),
    ("»override def over = 1", "`over` is a number", "kind of value"),
    ("»override def points(box: Box) = 1", "its use at spec/parts/card.rules", "Keep"),
    ("withdraw »roll_value, roll_value_is_entered", "needs `def roll_value`", "inherit"),
    ("example »12347 in chance gives over", "not five dice", "12334"),
    # Boxes and levels
    ("box »pair(dice) = 1", "in no row", "`override row`"),
    ("row third = »aces", "listed twice", "one place"),
    ("row third = »pair", "`pair` is not known", "box"),
    ("override box chance(dice) = »own\nstate own: 0..1 = 0", "cannot depend on `own`", "points"),
    (ENTER + "  require g: »throws > 0", "cannot depend on `throws`", "parameter"),
    (ENTER + "  »throws := 0", "belongs to the level `game`", "`do`"),
    ("extend action tick\n  do »enter(dice, aces)", "cannot move the level `card`", "just below"),
    ("withdraw »game_not_over", "every game stops", "override `over`"),
    (ENTER + "  override require »game_not_over: true", "every game stops", "override `over`"),
    ("override summary filled, min(»throws, 1)", "cannot depend on `throws`", "whole states"),
    # Dice
    ("type »Die = 1..3", "already declared", "`override type Die`"),
    ("override type »Dice = 1..3", "built in", "`override type Die = 1..3`"),
    ("override def »Die = 3", "has the type `Die`", "`override type Die = 1..3`"),
    ("withdraw »Face", "has the type `Face`", "`override type"),
    ("override type Face = »0..5", "a range from 1", "`override type Face = 1..4`"),
    ("override type Face = »red | blue", "a range from 1", "`override type Face = 1..4`"),
    ("override type Die = »1..1", "from 2 to 8, not 1", "`override type Die = 1..2`"),
    ("override type Die = »1..1000000", "from 2 to 8", "`override type Die = 1..8`"),
    ("override type Face = »1..20", "from 2 to 9, not 20", "`override type Face = 1..9`"),
    ("»override type Die = 1..8\noverride type Face = 1..9", "12,870", "at most 5 of these"),
    ("»override type Die = 1..4", "inherited `yahtzee`, `repeat_yahtzee`.", "`extends card, turn`"),
    ("»override type Face = 1..8", "do not suit the inherited `own_box`.", "Override those"),
    ("def a(d: Dice) = alike(d, »6)", "outside 1..5", "5 dice, which `override type Die`"),
    ("def a(d: Dice) = run(d, 3, »7)", "outside 1..6", "6 faces, which `override type Face`"),
    ("override type Die = 1..6\nexample »12345 in chance gives over", "not six", "`123345`"),
    ("override type Die = 3»", "missing after `3`", "`1..3`"),
    ("override type Face = 1..9\n»override type Die = 1..6", "3,003", "at most 8 faces"),
    # The throw
    ("override box chance(dice», throw) = 1", "`,` is not expected", "`override def points("),
    ("override box chance(dice) = »throws", "depend on `throws`", "`override def points("),
    ("state n: 0..1 = 0\nextend action choose(box: Box)\n»n := 1", "level `card`", "`level game`"),
    (POINTS + "»n: 1..3) = 1", "is the throw", "`throw: 1..3`"),
    (POINTS + "»throw: 0..3) = 1", "is the throw", "`throw: 1..3`"),
    (POINTS + "throw: 1..3) = 1\ndef a(d: Dice) = »points(d, aces)", "on the throw", "box, throw)"),
    (ENTER.replace(")", ", »throw: 1..3)"), "parameters of `points`", "`override def points("),
    (POINTS + "throw: 1..3) = 1\n" + ENTER.replace(")", ", »throw: 1..2)"), "not one", "1..3"),
    (ENTER + "  require g: »throw == 1", "`throw` is not known", "`override def points("),
    # Limits
    ("def a = »" + "9" * 5000, "limit of 1,000,000,000,000,000", "smaller"),
    ("def a = 999999999\ndef b = »a * a", "limit of 1,000,000,000,000,000", "smaller"),
    ("def a = sum(n for n in »1..5000)", "limit of 1,000 values", "smaller"),
    ("state s: »1..5000 -> bool = false", "limit of 1,000 keys", "fewer"),
]


@pytest.mark.parametrize(("text", "problem", "fix"), MISTAKES, ids=[m[0][:40] for m in MISTAKES])
def test_a_mistake_is_located_and_explained(text, problem, fix):
    text = "extends handheld\n" + text
    with pytest.raises(RuleError) as caught:
        spec_of(text.replace("»", ""))
    error = caught.value
    assert problem in error.problem
    assert fix in error.fix
    assert (error.place.source.name, error.place.start) == ("mine.rules", text.index("»"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("row upper_row = a box a(dice) = pips(dice)", "mine.rules:1:.*`extends card, turn`"),
        ("extends crag\ndef a = exactly([1, 1, 2], 2)", "mine.rules:2:.*in spec/plain.rules"),
        (
            "extends card\nrow top = a box a(dice) = 1",
            "mine.rules:1:1: there is no row `upper_row`",
        ),
    ],
)
def test_a_name_that_is_not_inherited_is_traced(text, message):
    with pytest.raises(RuleError, match=f"(?s){message}"):
        spec_of(text)


def test_too_many_rolls_are_blamed_on_the_later_choice():
    with pytest.raises(RuleError, match=r"^mine.rules:2:1: 6 dice of 9 faces make 3,003"):
        spec_of("extends maxi-yatzy\noverride type Face = 1..9")


def chain(length, step):
    lines = [f"def d{n} = {step.format(f'd{n + 1}')}" for n in range(length)]
    return "\n".join([*lines, f"def d{length} = over"])


TOO_MUCH = {
    "nested deeper": "def a = " + "not " * 5000 + "over",
    "levels of definitions": "\n".join(reversed(chain(500, "not {0}").split("\n"))),
    "declarations deep": chain(500, "{0}"),
    "steps to evaluate": chain(30, "{0} and {0}"),
    "50,000 parts": "def a = sum(sum(sum(i for i in 1..999) for j in 1..999) for k in 1..999)",
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_what_passes_a_limit_is_refused(limit):
    with pytest.raises(RuleError, match=limit):
        spec_of("extends plain\n" + TOO_MUCH[limit])


def test_a_file_that_is_too_large_is_refused(tmp_path):
    (tmp_path / "big.rules").write_text("extends plain\n" + "#" * limits.FILE_BYTES)
    run = command("prove", "--rules", tmp_path / "big.rules")
    assert run.status == 2
    assert "larger than the limit" in run.err


def test_the_command_shows_file_line_column_the_line_and_the_fix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.rules").write_text("extends plain\n\ntheorem t:\ttotl < 9\n")
    assert command("prove", "--rules", "mine.rules") == (
        2,
        "",
        "error: mine.rules:3:12: `totl` is not known\n"
        "    theorem t: totl < 9\n"
        "               ^^^^\n"
        "Did you mean `total`?\n",
    )
