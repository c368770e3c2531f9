"""One ordinary game at each level. Most goals are met somewhere in it, which spares the solver."""

from functools import cache
from itertools import accumulate, islice, product

from yahtzee_oracle.backends.playing import lift
from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.proving.explore import SPARE_DICE, options
from yahtzee_oracle.proving.goals import Goal

ARGUMENTS_TRIED = 30


class Sample:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._positions = cache(self._play)

    def meets(self, goal: Goal) -> bool:
        holds = self._machine.function(goal.condition, goal.parameters)
        choices = product(*(options(parameter.type, SPARE_DICE) for parameter in goal.parameters))
        tried = product(islice(choices, ARGUMENTS_TRIED), self._positions(goal.level))
        return any(holds(position, *arguments) for arguments, position in tried)

    def _play(self, level: Level) -> list[Position]:
        machine = self._machine
        entries = [Move("enter", (SPARE_DICE[0], box)) for box in range(len(machine.spec.boxes))]
        return list(accumulate(lift(machine, entries, level), machine.after, initial=machine.start))
