"""What both front ends say."""

from yahtzee_ref.engine.boxes import BOXES
from yahtzee_ref.engine.card import Card
from yahtzee_ref.engine.dice import Dice
from yahtzee_ref.engine.kernel import UPPER_BONUS, UPPER_BONUS_AT, YAHTZEE_BONUS
from yahtzee_ref.terminal.session import Session

NAMES = {box: box.replace("_", " ").capitalize() for box in BOXES}

_TURN = (
    "Throw five dice up to three times, holding any between throws. Then fill one of the "
    "13 boxes, with zero if need be. The game ends when all are filled."
)
_BOXES = f"""\
Aces to Sixes          the sum of the dice showing that face
Three, Four of a kind  the sum of all five dice
Full house             25, for three of one face and two of another
Small, Large straight  30 for four faces in a row, 40 for five
Chance                 the sum of any five dice
Yahtzee                50, for five alike
Upper bonus            {UPPER_BONUS}, when Aces to Sixes reach {UPPER_BONUS_AT}"""
_FURTHER_YAHTZEES = {
    "handheld": (
        f"With 50 in the Yahtzee box, another Yahtzee earns {YAHTZEE_BONUS} more in the upper box "
        "of its face, up to three times. If that box is filled, it is a joker: it must go in a "
        "lower box, at full value, or with none open in an upper box for zero."
    ),
    "official": (
        f"With 50 in the Yahtzee box, every further Yahtzee earns {YAHTZEE_BONUS} more. Once that "
        "box is filled, even with zero, a Yahtzee must take the upper box of its face; failing "
        "that a lower box, at full value; failing that an upper box, for zero."
    ),
    "free-joker": (
        f"With 50 in the Yahtzee box, every further Yahtzee earns {YAHTZEE_BONUS} more. It may go "
        "in any open box. When the Yahtzee box and the upper box of its face are both filled, it "
        "earns the full value of any lower box."
    ),
}


def rules_text(rules: str) -> str:
    return f"{_TURN}\n\n{_BOXES}\n\n{_FURTHER_YAHTZEES[rules]}"


def faces(dice: Dice) -> str:
    return " ".join(map(str, dice))


def last_entry(session: Session) -> str:
    """What the latest turn earned, bonuses included; nothing before the first."""
    if not session.position.entries:
        return ""
    *earlier, (dice, box) = session.position.entries
    card = Card(session.position.rules)
    for entry in earlier:
        card.enter(*entry)
    before = card.copy()
    card.enter(dice, box)
    text = f"{NAMES[box]}: {card.scores[box]}"
    if card.upper_bonus > before.upper_bonus:
        text += f", plus the upper bonus of {card.upper_bonus}"
    if card.bonuses > before.bonuses:
        text += f", plus a Yahtzee bonus of {YAHTZEE_BONUS}"
    return f"{text}."


def about_the_dice(session: Session) -> str:
    """Cheers five alike, and explains why an open box may be closed to them."""
    dice = session.display.dice
    if dice is None or len(set(dice)) > 1:
        return ""
    if len(session.offers) + len(session.display.scored) < len(BOXES):
        return "Yahtzee! The joker rule limits where it may go."
    return "Yahtzee!"


def game_over(session: Session) -> str:
    record = " A new high score!" if session.new_high_score else ""
    return f"Game over: {session.game.total} points.{record}"


def farewell(session: Session) -> str:
    saves = session.saves
    if not session.in_progress:
        return "Goodbye."
    if not saves.saving:
        return "This game was not saved."
    rules = "" if saves.rules == "handheld" else f" --rules {saves.rules}"
    seed = "" if saves.seed is None else f" --seed {saves.seed}"
    return f"Saved. To resume: yahtzee-spec play{rules}{seed}"
