"""A kit for adapters of games that throw their own dice, sort them, or talk to a player.

It runs in the target's process, so it needs only the standard library of Python 3.9.
"""

from yahtzee_oracle.adapters.console import Console
from yahtzee_oracle.adapters.supplying import supplied_dice
from yahtzee_oracle.adapters.tracking import DiceTracker

__all__ = ["Console", "DiceTracker", "supplied_dice"]
