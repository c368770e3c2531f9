"""Hypothesis strategies for any rule set, and a state machine that follows your game in the oracle.

Only the names in `__all__` are public. See docs/testing.md.
"""

from yahtzee_oracle.strategies.drawing import cards, dice, games
from yahtzee_oracle.strategies.played import PlayedGame, Turn
from yahtzee_oracle.strategies.state_machine import OracleStateMachine

__all__ = ["OracleStateMachine", "PlayedGame", "Turn", "cards", "dice", "games"]
