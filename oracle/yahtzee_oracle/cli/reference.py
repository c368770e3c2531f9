"""The reference implementation as a responder, for the protocol's server."""

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.replies import OBSERVATIONS, REFUSED, Display, MoveReply, Points, Reply
from yahtzee_oracle.game.steps import (
    DEVICE_STEPS,
    Choose,
    Down,
    Enter,
    New,
    Press,
    Reset,
    Roll,
    Score,
    Settle,
    Step,
    Tick,
    Up,
)
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.requests import Vocabulary
from yahtzee_ref import BOXES, RULE_SETS, Device, Game, IllegalMove, score

_DEVICE_RULES = "handheld"


class ReferenceResponder:
    name = "yahtzee_ref"
    vocabulary = Vocabulary(BOXES, dice=5, faces=6)

    def __init__(self, rules: str) -> None:
        if rules not in RULE_SETS:
            raise InputError(
                f"The reference does not play `{rules}`, only {', '.join(RULE_SETS)}. "
                "`serve --oracle` plays any rule set."
            )
        has_device = rules == _DEVICE_RULES
        self.levels = [str(level) for level in Level if level < Level.DEVICE or has_device]
        self._rules = rules
        self._game = Game(rules)
        self._device = Device(rules)

    def answer(self, step: Step) -> Reply:
        if isinstance(step, Score):
            return Points(score(step.dice, step.box))
        if isinstance(step, DEVICE_STEPS):
            return self._operate(step)
        try:
            return self._play(step)
        except IllegalMove:
            return REFUSED

    def _play(self, step: Step) -> MoveReply:
        shown = None
        match step:
            case New():
                self._game = Game(self._rules)
            case Enter() if self._game.throws:
                # The engine has no move that plays a whole turn, so it cannot refuse this itself.
                return REFUSED
            case Enter(dice, box):
                self._game.card.enter(dice, box)
            case Roll(hold, faces):
                shown = tuple(self._game.roll(hold, faces))
            case Choose(box):
                self._game.choose(box)
        return MoveReply(True, shown, *(getattr(self._game, key) for key in OBSERVATIONS))

    def _operate(self, step: Step) -> Display:
        match step:
            case Reset():
                self._device = Device(self._rules)
            case Press(button, faces):
                self._device.press(button, faces)
            case Down(button, faces):
                self._device.down(button, faces)
            case Up(button):
                self._device.up(button)
            case Tick():
                self._device.tick()
            case Settle():
                self._device.settle()
        display = self._device.display
        return Display(*(getattr(display, key) for key in Display.__struct_fields__))
