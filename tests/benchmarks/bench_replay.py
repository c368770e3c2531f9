"""Whole runs of `replay`: long logs with dice, and cards without them."""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import print_table, run_process
from yahtzee_ref import BOXES, Card

COMMAND = Path(sys.executable).with_name("yahtzee-spec")
# Three of each face in the upper row, so no Yahtzee bonus can have been earned.
CARD = dict(zip(BOXES, (3, 6, 9, 12, 15, 18, 18, 18, 25, 30, 40, 24, 50), strict=True))


def random_game(random):
    """Its turns and its card. One roll in six is five alike, so bonuses and jokers are common."""
    card, turns = Card("handheld"), []
    for _ in BOXES:
        dice = random.choices(range(1, 7), k=5)
        dice = tuple(dice[:1] * 5 if random.random() < 1 / 6 else dice)
        box = max(
            card.legal_boxes(dice), key=lambda box: card.points(dice, box) + 9 * random.random()
        )
        card.enter(dice, box)
        turns.append(("".join(map(str, dice)), box, card.scores[box], card.total))
    return turns, card


def log(games, pattern, header=""):
    rows = (pattern.format(n, *turn) for n, (turns, _) in enumerate(games, 1) for turn in turns)
    return "\n".join([header, *rows])


def cards(*entries):
    """Side by side, as on a printed sheet."""
    header = ",".join(["Box", *(f"Game {n + 1}" for n in range(len(entries)))])
    rows = (",".join([label, *(str(each[label]) for each in entries)]) for label in entries[0])
    return "\n".join([header, *rows])


def entries_of(card, **errors):
    sums = {"Bonus": card.upper_bonus, "Yahtzee bonus": 100 * card.bonuses, "Total": card.total}
    right = dict(card.scores) | sums
    return {label: value + errors.get(label.replace(" ", "_"), 0) for label, value in right.items()}


def sheets():
    random = Random(0)
    games = [random_game(random) for _ in range(10_000)]
    hundred = [card for _, card in games[:100]]
    errors = [{"Total": 1}, {"Bonus": 35}, {"fives": 2}, {"Yahtzee_bonus": 100, "Total": 100}]
    wrong = [entries_of(card, **errors[n % 4]) for n, card in enumerate(hundred)]
    # The hardest: each conflict is some few of the upper boxes, and many sets must be tried.
    slips = [-35 if card.upper_bonus else 35 for card in hundred]
    bonuses = [entries_of(card, Bonus=n, Total=n) for card, n in zip(hundred, slips, strict=True)]
    table = log(games, "{},{},{},{},{}", "game,dice,box,points,total")
    return [
        ("one possible card", cards(CARD | {"Total": 303}), []),
        ("one card that forgets its upper bonus", cards(CARD | {"Bonus": 0, "Total": 268}), []),
        ("one card with a 100 that no box earned", cards(CARD | {"Yahtzee bonus": 100}), []),
        ("100 possible cards", cards(*map(entries_of, hundred)), []),
        ("100 cards, each with a number changed", cards(*wrong), []),
        ("100 cards, each with a wrong upper bonus", cards(*bonuses), []),
        ("10,000 games with dice, as CSV", table, []),
        ("the same, with `--json`", table, ["--json"]),
        ("the same, as text without a header", log(games, "{1}  {2}  {4}"), []),
    ]


def main():
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "sheet.csv"
        for number, (name, text, options) in enumerate(sheets()):
            path.write_text(text)
            command = [COMMAND, "replay", path, *options]
            run = run_process(command, statuses=(0, 1), repeat=2 if number < 3 else 1)
            rows.append([name, run.status, f"{run.seconds:.2f}", f"{run.megabytes:.0f}"])
    print_table(["yahtzee-spec replay", "exit status", "seconds", "MB"], rows)


if __name__ == "__main__":
    main()
