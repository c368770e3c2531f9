"""A Hypothesis state machine that plays the user's game and the oracle side by side."""

from contextlib import suppress
from typing import Any, ClassVar

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.errors import InputError
from yahtzee_oracle.game.replies import OBSERVATIONS
from yahtzee_oracle.language.files import DEFAULT
from yahtzee_oracle.library import Game, Refused
from yahtzee_oracle.strategies.drawing import RuleSet, machine_of, openings, turns
from yahtzee_oracle.strategies.played import Turn, made_legal, play_in_oracle

# Fewer than Hypothesis would make, as a run may open late in a game, and short runs shrink quickly.
STEPS = 15

_RUNNING: st.SearchStrategy[Any] = st.runner()
_OPENINGS = _RUNNING.flatmap(lambda running: openings(running._machine))
_TURNS = _RUNNING.flatmap(lambda running: turns(running._machine))


class OracleStateMachine(RuleBasedStateMachine):
    """Subclass it, define `new_game`, and add a `@rule` for whatever else your game can do.

    It plays legal turns in `self.game` and `self.oracle`, and compares the two after every rule.
    """

    rule_set: ClassVar[RuleSet] = DEFAULT
    tries_refused_boxes: ClassVar[bool] = True
    """Whether each turn first tries the boxes that the rules refuse for its dice."""
    _machine: ClassVar[Machine]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._machine = machine_of(cls.rule_set)
        openings(cls._machine)
        # To explain a failure, Hypothesis traces every line, which makes shrinking far slower.
        usual = cls.TestCase.settings
        phases = [phase for phase in usual.phases if phase is not Phase.explain]
        cls.TestCase.settings = settings(usual, stateful_step_count=STEPS, phases=phases)

    def __init__(self) -> None:
        super().__init__()
        self.game = self.new_game()
        self.oracle = Game(self._machine)
        self.earlier: list[Game] = []
        """The oracle as it was before each turn so far."""
        if not hasattr(self.game, "total"):
            raise InputError(f"{type(self.game).__name__} has no `total` to compare.")

    def new_game(self) -> Any:
        """Your game, before its first turn. It has `enter`, or `roll` and `choose`, and `total`."""
        raise InputError(f"Give {type(self).__name__} a method `new_game` that returns your game.")

    @initialize(turns=_OPENINGS)
    def open_with(self, turns: list[Turn]) -> None:
        for turn in turns:
            self.play(turn=turn)
            self.agrees_with_the_oracle()

    @rule(turn=_TURNS)
    def play(self, turn: Turn) -> None:
        """Does nothing if the card cannot take the turn."""
        if legal := made_legal(self.oracle, turn):
            self._play_in_game(legal)
            self.earlier.append(self.oracle.copy())
            play_in_oracle(self.oracle, legal)

    def _play_in_game(self, turn: Turn) -> None:
        if not hasattr(self.game, "enter"):
            turn._throw_on(self.game)
        for box, refusal in self._refused_boxes(turn).items():
            with suppress(ValueError):
                if turn._fill(self.game, box) is not False:
                    raise AssertionError(f"{turn.dice} in {box} must be refused. {refusal}")
        if turn._fill(self.game, turn.box) is False:
            raise AssertionError(f"{turn} is legal, but was refused.")

    @invariant()
    def agrees_with_the_oracle(self) -> None:
        for name in (name for name in OBSERVATIONS if hasattr(self.game, name)):
            shown, right = getattr(self.game, name), getattr(self.oracle, name)
            shown = shown() if callable(shown) else shown
            if shown != right:
                raise AssertionError(f"`{name}` is {shown!r}, but the rules give {right!r}.")

    def _refused_boxes(self, turn: Turn) -> dict[str, Refused]:
        """Leaves out what an `unchecked` guard refuses, since games may differ there."""
        spec, refused = self._machine.spec, {}
        guards = (guard for action in spec.actions.values() for guard in action.guards)
        checked = {guard.rule.name for guard in guards if guard.checked}
        thrown = self.oracle.copy()
        if not hasattr(self.game, "enter"):
            turn._throw_on(thrown)
        for box in spec.boxes if self.tries_refused_boxes else ():
            trial = thrown.copy()
            try:
                trial.choose(box) if trial.throws else trial.enter(turn.dice, box, throw=turn.throw)
            except Refused as refusal:
                if refusal.rule in checked:
                    refused[box] = refusal
        return refused
