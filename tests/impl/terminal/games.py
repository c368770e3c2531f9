"""Rule sets that the oracle runs for the terminal."""

from yahtzee_oracle.cli.playable import playable
from yahtzee_oracle.language.load import load_spec

TINY = """
## Two dice of nine faces.
extends card, turn
override type Die = 1..2
override type Face = 1..9
row upper_row = low, high
row lower_row = double
## The lower die.
box low(dice) = min(dice[1], dice[2])
## The higher die.
box high(dice) = max(dice[1], dice[2])
## Two alike earn 20.
box double(dice) = 20 if alike(dice, 2) else 0
"""


def rules_of(name):
    return playable(load_spec(name))


def write(folder, text, name="mine"):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.rules").write_text(text, encoding="utf-8")
    return folder / f"{name}.rules"
