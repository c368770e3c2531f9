"""The engine's rule sets, played on the reference device."""

from functools import partial

from yahtzee_ref.device import Device, Display
from yahtzee_ref.engine.boxes import BOXES, UPPER_BOXES
from yahtzee_ref.engine.dice import DICE_COUNT, FACES, THROWS_PER_TURN, Dice
from yahtzee_ref.engine.kernel import UPPER_BONUS, UPPER_BONUS_AT, YAHTZEE_BONUS
from yahtzee_ref.engine.tables import table_of
from yahtzee_ref.terminal.interface import Bonus, GameView, Rules
from yahtzee_ref.terminal.words import title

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


def engine_rules(name: str) -> Rules:
    """Raises ValueError unless the engine has this rule set."""
    table_of(name)
    return Rules(
        name,
        dice_count=DICE_COUNT,
        face_count=len(FACES),
        rows=(UPPER_BOXES, BOXES[len(UPPER_BOXES) :]),
        turns=len(BOXES),
        upper_goal=UPPER_BONUS_AT,
        text=f"{_TURN}\n\n{_BOXES}\n\n{_FURTHER_YAHTZEES[name]}",
        new_device=partial(_ReferenceDevice, name),
    )


class _ReferenceDevice:
    def __init__(self, rules: str) -> None:
        self._device = Device(rules)

    @property
    def view(self) -> GameView:
        game = self._device.game
        card, dice = game.card, game.dice
        scores = card.scores
        offers = {box: card.points(dice or (), box) for box in game.legal_boxes()}
        closed = [box for box in BOXES if dice and box not in offers and box not in scores]
        cheer = "Yahtzee!" if dice and len(set(dice)) == 1 else ""
        return GameView(
            dice=dice,
            throws=game.throws,
            last_throw=THROWS_PER_TURN,
            offers=offers,
            closed={box: f"The joker rule keeps these dice out of {title(box)}." for box in closed},
            remark=f"{cheer} The joker rule limits where it may go." if closed else cheer,
            scores=scores,
            upper_subtotal=card.upper_subtotal,
            bonuses=(
                Bonus("Upper bonus", card.upper_bonus),
                Bonus("Yahtzee bonus", card.bonuses * YAHTZEE_BONUS, card.bonuses),
            ),
            total=card.total,
            over=card.over,
        )

    @property
    def display(self) -> Display:
        return self._device.display

    def press(self, button: str) -> None:
        self._device.press(button)

    def push_roll(self, faces: Dice) -> None:
        self._device.down("roll", faces)

    def release_roll(self) -> None:
        self._device.up("roll")

    def tick(self) -> None:
        self._device.tick()
