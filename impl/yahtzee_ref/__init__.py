"""The reference implementation: Yahtzee as an ordinary Python library.

Importing it loads neither NumPy nor Numba. `yahtzee_ref.batch`, for many games at once, does.
"""

from yahtzee_ref.device import Device
from yahtzee_ref.engine.boxes import BOXES
from yahtzee_ref.engine.card import Card, IllegalMove
from yahtzee_ref.engine.game import Game
from yahtzee_ref.engine.scoring import score
from yahtzee_ref.engine.tables import RULE_SETS

__all__ = ["BOXES", "RULE_SETS", "Card", "Device", "Game", "IllegalMove", "score"]
