"""One ordinary game at each level. Most goals are met somewhere in it, which spares the solver."""

from functools import cache
from itertools import accumulate, islice, product

from yahtzee_oracle.backends.python import Machine, Move, Position
from yahtzee_oracle.game.playing import lift
from yahtzee_oracle.language import build
from yahtzee_oracle.language.tree import Level, Property
from yahtzee_oracle.proving.explore import default_dice, some_arguments
from yahtzee_oracle.proving.goals import Goal
from yahtzee_oracle.proving.implicit import candidate_constants

ARGUMENTS_TRIED = 30


class Sample:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._dice = default_dice(machine.spec.dice)
        self._positions = cache(self._play)

    def meets(self, goal: Goal) -> bool:
        holds = self._machine.function(goal.condition, goal.parameters)
        choices = some_arguments(self._machine.spec, goal.parameters, self._dice)
        tried = product(islice(choices, ARGUMENTS_TRIED), self._positions(goal.level))
        return any(holds(position, *arguments) for arguments, position in tried)

    def constants(self) -> list[Property]:
        """Guesses at invariants: where this game gets stuck, some states may never change."""
        spec = self._machine.spec
        levels = (level for level in spec.levels if level > Level.CARD)
        stuck = (level for level in levels if not self.meets(Goal(spec.observed["over"], level)))
        guesses = (guess for level in stuck for guess in candidate_constants(spec, level))
        return [g for g in guesses if not self.meets(Goal(build.negation(g.condition), g.level))]

    def _play(self, level: Level) -> list[Position]:
        machine, throw = self._machine, self._machine.spec.scoring_throws[-1:]
        boxes = range(len(machine.spec.boxes))
        entries = [Move("enter", (self._dice[0], box, *throw)) for box in boxes]
        return list(accumulate(lift(machine, entries, level), machine.after, initial=machine.start))
