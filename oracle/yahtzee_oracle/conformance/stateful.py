"""A Hypothesis state machine that mixes legal play with every kind of mischief.

It runs in the oracle alone and only records its games: a target is then sent them in batches, and
the first fault does not end the search.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from random import Random
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, settings, strategies
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from yahtzee_oracle.backends.python import Machine
from yahtzee_oracle.conformance.sampling import MISCHIEF, Gambler
from yahtzee_oracle.language.tree import Level
from yahtzee_oracle.protocol.messages import Request

SETTINGS = settings(
    max_examples=20,
    stateful_step_count=20,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


def state_machine_games(machine: Machine, level: Level, seed: int) -> list[list[Request]]:
    """The steps of each run. Some leave a game, or a turn, unfinished for the next `new`."""
    games = []

    class Play(RuleBasedStateMachine):
        gambler: Gambler | None = None

        @initialize(style=strategies.integers(0, 1 << 30))
        def sit_down(self, style: int) -> None:
            self.gambler = Gambler(machine, level, Random(f"{seed} {style}"))
            self.gambler.player.begin()

        @rule(turns=strategies.integers(1, 3))
        def play(self, turns: int) -> None:
            for _ in range(turns):
                self.do(Gambler.play_turn)

        @rule(mischief=strategies.sampled_from([*dict.fromkeys(filter(None, MISCHIEF[level]))]))
        def do(self, mischief: Callable[[Gambler], None]) -> None:
            assert self.gambler
            mischief(self.gambler)

        @precondition(lambda _: level > Level.CARD)
        @rule()
        def throw(self) -> None:
            self.do(Gambler.throw_once)

        def teardown(self) -> None:
            if self.gambler:
                games.append(self.gambler.player.case.script[1:])

    with _without_local_constants():
        run_state_machine_as_test(hypothesis.seed(seed)(Play), settings=SETTINGS)
    return games


def _without_local_constants() -> ExitStack:
    """Hypothesis would draw on constants from whichever modules are loaded, and keep them in a
    folder of its own. Then a cold cache would give other games than a warm one.

    It has no setting for this. Should its internals move, the check still works.
    """
    stack, providers = ExitStack(), "hypothesis.internal.conjecture.providers"
    with suppress(ImportError, AttributeError):
        from hypothesis.internal.constants_ast import Constants

        stack.enter_context(patch(f"{providers}._get_local_constants", Constants))
        stack.enter_context(patch(f"{providers}.CONSTANTS_CACHE", {}))
    return stack
