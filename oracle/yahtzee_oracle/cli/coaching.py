"""The solver as the terminal's coach. It is called from a thread, so it solves in a process."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from math import inf

from yahtzee_oracle.analysis.advice import Adviser
from yahtzee_oracle.analysis.optimal import solution_from_another_process, stored_solution
from yahtzee_oracle.analysis.review import percentile, review_with
from yahtzee_oracle.analysis.turn_plan import Choice, after_throws
from yahtzee_oracle.analysis.values import stored_values, values_from_another_process
from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.playing import Player
from yahtzee_oracle.game.steps import Choose, Enter, Roll, Step
from yahtzee_oracle.language.load import load_spec
from yahtzee_oracle.language.tree import Level, Spec
from yahtzee_ref.terminal.position import Position

_COSTLIEST_SHOWN = 5


class SolverCoach:
    def __init__(self, rules: str, spec: Spec | None) -> None:
        self._rules, self._spec = rules, spec or load_spec(rules)
        self._has_advised = False

    def advise(self, game: Position) -> Mapping[Choice, float]:
        adviser = self._adviser
        machine, player = adviser.machine, Player(adviser.machine, Level.CARD)
        position = player.play(_finished_turns(game)).position
        options = adviser.options(after_throws(machine, position, game.throws, game.dice or ()))
        self._has_advised = True
        return {option.choice: option.mean for option in options if option.mean > -inf}

    def review(self, game: Position) -> list[str]:
        return review_with(self._adviser, enumerate(_finished_turns(game))).lines(_COSTLIEST_SHOWN)

    def percentile(self, total: int) -> str:
        solution = stored_solution(self._spec) or solution_from_another_process(self._unchanged())
        if not solution.distribution:
            raise InputError("these rules have too many totals to work out their distribution")
        return percentile(solution.distribution, total)

    def is_prepared(self) -> bool:
        # After a hint only the percentile is left to work out, which is worth its short wait.
        return self._has_advised or bool(stored_solution(self._spec) and stored_values(self._spec))

    @cached_property
    def _adviser(self) -> Adviser:
        values = stored_values(self._spec) or values_from_another_process(self._unchanged())
        return Adviser(Machine(self._spec), values)

    def _unchanged(self) -> str:
        """The rule set's name or path, for another process to load."""
        if load_spec(self._rules).digest != self._spec.digest:
            raise InputError("the rule file has changed since this game was started")
        return self._rules


def _finished_turns(game: Position) -> Iterator[Step]:
    for turn, (dice, box) in enumerate(game.entries, 1):
        rolls = game.rolls_of(turn)
        yield from (Roll(roll.held, roll.dice) for roll in rolls)
        yield Choose(box) if rolls else Enter(dice, box)
