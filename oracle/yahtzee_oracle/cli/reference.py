"""The reference implementation as a responder, for the protocol's server."""

from yahtzee_oracle.errors import InputError
from yahtzee_oracle.protocol.messages import (
    DISPLAY_KEYS,
    LEVELS,
    OBSERVATIONS,
    ON_DEVICE,
    Reply,
    Request,
)
from yahtzee_ref import BOXES, RULE_SETS, Device, Game, IllegalMove, score

_DEVICE_RULES = "handheld"


class ReferenceResponder:
    name = "yahtzee_ref"
    boxes = BOXES

    def __init__(self, rules: str) -> None:
        if rules not in RULE_SETS:
            raise InputError(
                f"The reference does not play `{rules}`, only {', '.join(RULE_SETS)}. "
                "`serve --oracle` plays any rule set."
            )
        self.levels = [level for level in LEVELS if level != "device" or rules == _DEVICE_RULES]
        self._rules = rules
        self._game = Game(rules)
        self._device = Device(rules)

    def answer(self, request: Request) -> Reply:
        if request["op"] == "score":
            return {"points": score(request["dice"], request["box"])}
        if request["op"] in ON_DEVICE:
            return self._operate(request)
        try:
            return self._play(request)
        except IllegalMove:
            return {"ok": False}

    def _play(self, request: Request) -> Reply:
        reply: Reply = {"ok": True}
        match request["op"]:
            case "new":
                self._game = Game(self._rules)
            case "enter" if self._game.throws:
                return {"ok": False}
            case "enter":
                self._game.card.enter(request["dice"], request["box"])
            case "roll":
                reply["dice"] = list(self._game.roll(request["hold"], request["faces"]))
            case "choose":
                self._game.choose(request["box"])
        for key in OBSERVATIONS:
            reply[key] = getattr(self._game, key)
        return reply

    def _operate(self, request: Request) -> Reply:
        match request["op"]:
            case "reset":
                self._device = Device(self._rules)
            case "press":
                self._device.press(request["button"], request.get("faces"))
            case "down":
                self._device.down(request["button"], request["faces"])
            case "up":
                self._device.up(request["button"])
            case "tick":
                self._device.tick()
            case "settle":
                self._device.settle()
        display = self._device.display
        shown = ((key, getattr(display, key)) for key in DISPLAY_KEYS)
        return {key: list(value) if type(value) is tuple else value for key, value in shown}
