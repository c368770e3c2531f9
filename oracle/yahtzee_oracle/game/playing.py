"""Plays a card's entries at any level: as they are, as throws and choices, or as buttons."""

from collections.abc import Iterable
from typing import Any, Self

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.game.oracle import answer, moves_of, step_of
from yahtzee_oracle.game.replies import Reply
from yahtzee_oracle.game.steps import (
    ENTER,
    NEW_GAME,
    ON,
    SELECT,
    SETTLE,
    Choose,
    Dice,
    Enter,
    Hold,
    Press,
    Roll,
    Step,
    hold_button,
)
from yahtzee_oracle.language.tree import Level


class Player:
    """Makes steps of one level in the oracle, and keeps them with their replies."""

    def __init__(self, machine: Machine, level: Level) -> None:
        self.machine, self.level = machine, level
        self.position: Position = machine.start
        self.steps: list[Step] = []
        self.replies: list[Reply] = []

    def sees(self, name: str) -> Any:
        return self.machine.observe(self.position, name)

    def send(self, step: Step) -> None:
        reply, self.position = answer(self.machine, self.position, step)
        self.steps.append(step)
        self.replies.append(reply)

    def begin(self) -> Self:
        """Gets ready for the first turn."""
        return self.play([ON, NEW_GAME] if self.level == Level.DEVICE else [])

    def play(self, steps: Iterable[Step]) -> Self:
        """Sends the steps, but plays those of a lower level as steps of this one."""
        for step in steps:
            if isinstance(step, Enter):
                self.turn(step)
            elif self.level == Level.DEVICE and isinstance(step, Roll):
                self.throw(step.faces, step.hold)
            elif self.level == Level.DEVICE and isinstance(step, Choose):
                self.choose(step.box)
            else:
                self.send(step)
        return self

    def turn(self, entry: Enter) -> None:
        """Throws the dice, as often as the entry says, and tries to fill the box with them."""
        if self.level == Level.CARD:
            self.send(entry)
            return
        scoring_throws = self.machine.spec.scoring_throws
        for _ in range(entry.throw or len(scoring_throws) or 1):
            self.throw(entry.dice)
        self.choose(entry.box)

    def throw(self, faces: Dice, hold: Hold | None = None) -> None:
        hold = hold or self.machine.spec.dice.nothing_held
        if self.level == Level.GAME:
            self.send(Roll(hold, faces))
            return
        self.settle()
        for die, (held, wanted) in enumerate(zip(self.sees("held"), hold, strict=True), 1):
            if held != wanted:
                self.send(hold_button(die))
        self.send(Press("roll", faces))
        self.settle()

    def choose(self, box: str) -> None:
        if self.level == Level.GAME:
            self.send(Choose(box))
        elif self.select(box):
            self.send(ENTER)
            self.settle()

    def select(self, box: str | None) -> bool:
        """Presses SELECT until the arrow is under the box, or has gone round without it."""
        seen = set()
        while True:
            arrow = self.machine.spec.boxes[self.sees("arrow")] if self.sees("flashing") else ""
            if arrow == box or arrow in seen:
                return arrow == box
            seen.add(arrow)
            self.send(SELECT)

    def settle(self) -> None:
        if self.sees("rolling") or self.sees("counting"):
            self.send(SETTLE)


def lift(machine: Machine, entries: Iterable[Move], level: Level) -> list[Move]:
    """The moves of a level that make these entries from the start."""
    player = Player(machine, level).begin().play(step_of(machine, entry) for entry in entries)
    moves: list[Move] = []
    position = machine.start
    for step in player.steps:
        made = moves_of(machine, position, step)
        moves += made
        position = machine.after(position, *made)
    return moves
